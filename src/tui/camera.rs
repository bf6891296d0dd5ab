//! Where the pictures look from, and how keys and the player move that.

use super::graphics::Graphics;
use super::keys::CameraAction;
use super::layers::Layers;
use super::layout;
use super::mouse::Drag;
use super::pictures::Backdrops;
use super::state::{InputMode, State};
use super::tab::Tab;
use crate::collision::{Bounds, Class, Mesh, centre};
use crate::render::Paper;
use crate::render::map::MapView;
use crate::render::orbit::Orbit;
use crate::render::outlines::{self, Outline};
use crate::render::storeys::{self, Storey};
use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};
use std::cell::RefCell;

#[derive(Default)]
pub struct Cameras {
    /// The middle of the map, which lags behind the player so that the picture seldom has to move.
    pub centre: [f32; 2],
    /// The height that he last stood at, or where a file's scene starts. The map shows the storey of this height.
    pub ground: f32,
    /// There is a floor of his own storey over him, such as a bridge.
    pub is_covered: bool,
    /// Units of the world in the width of one cell.
    pub scale: f32,
    pub whole: WholeMap,
    pub orbit: Orbit,
    pub show_grid: bool,
    pub hide_water: bool,
    /// How the terminal shows pixels, if it does.
    pub graphics: Option<Graphics>,
    pub layers: Layers,
    pub mesh_cache: MeshCache,
    pub drag: Option<Drag>,
    /// Another click on this cell selects the next triangle there.
    pub last_click: Option<Position>,
    /// The scene's part of each picture, kept while only the player moves.
    pub backdrops: RefCell<Backdrops>,
}

/// What is worked out once for each mesh.
#[derive(Default)]
pub struct MeshCache {
    mesh: Mesh,
    pub outlines: Vec<Outline>,
    pub storeys: Vec<Storey>,
}

impl MeshCache {
    pub fn update(&mut self, mesh: &Mesh) {
        if self.storeys.is_empty() || self.mesh.triangles != mesh.triangles || self.mesh.vertices != mesh.vertices {
            *self = Self { mesh: mesh.clone(), outlines: outlines::of(mesh), storeys: storeys::of(mesh) };
        }
    }
}

/// The middle and the scale at which the map holds the whole storey.
#[derive(Default)]
pub struct WholeMap {
    pub centre: [f32; 2],
    pub scale: f32,
}

impl State {
    pub(super) fn paper(&self, canvas: Rect) -> Paper {
        let Some(Graphics { cell: [width, height], .. }) = self.graphics() else {
            return Paper::of_cells(canvas.width, canvas.height);
        };
        let size = [f32::from(canvas.width) * f32::from(width), f32::from(canvas.height) * f32::from(height)];
        Paper::of_pixels(size, (height / 14).max(1).into())
    }

    /// Pixels would cover the help or a picker, so under those the pictures are cells.
    pub(super) fn graphics(&self) -> Option<Graphics> {
        self.camera.graphics.filter(|_| !matches!(self.mode, InputMode::Help | InputMode::Picker(_)))
    }

    /// In widths of a cell.
    fn map_size(&self) -> [f32; 2] {
        let canvas = layout::canvas(layout::panes(self.screen, Tab::Map, false).map);
        let [width, height] = self.paper(canvas).size;
        [canvas.width.into(), f32::from(canvas.width) * height / width.max(1.0)]
    }

    /// The height whose storey the map shows.
    pub(super) fn height(&self) -> f32 {
        self.focus.map_or(self.camera.ground, |focus| focus[1])
    }

    /// From 0 for the lowest.
    pub(super) fn storey_number(&self) -> usize {
        self.camera.mesh_cache.storeys.iter().position(|storey| self.height() <= storey.top).unwrap_or(0)
    }

    pub(super) fn storey(&self) -> Storey {
        self.camera.mesh_cache.storeys.get(self.storey_number()).copied().unwrap_or(Storey::whole(Bounds::default()))
    }

    /// While the map follows a player who is under something, that is cut away too.
    pub(super) fn storey_as_drawn(&self) -> Storey {
        let (storey, over_him) = (self.storey(), (self.camera.ground / 20.0).ceil() * 20.0 + 40.0);
        Storey { top: if self.camera.is_covered && self.focus.is_none() { over_him } else { storey.top }, ..storey }
    }

    /// The box around the floors of the storey that is shown, or else around everything.
    fn shown_extent(&self) -> Option<Bounds> {
        let (mesh, storey) = (self.mesh()?, self.storey());
        let is_shown = |class: Class, corners| class == Class::Floor && storey.meets(corners);
        let floors = mesh.whole().filter(|(_, triangle, corners)| is_shown(triangle.plane.class(), *corners));
        let mut corners = floors.flat_map(|(.., corners)| corners).peekable();
        Some(if corners.peek().is_some() { Bounds::around(corners) } else { mesh.extent() })
    }

    fn step_storey(&mut self, by: isize) {
        let (storeys, [x, z]) = (&self.camera.mesh_cache.storeys, self.camera.centre);
        let Some(&storey) = self.storey_number().checked_add_signed(by).and_then(|next| storeys.get(next)) else {
            return self.say(match (storeys.len(), by) {
                (1, _) => "This scene has one storey.",
                (_, 1) => "This is the highest storey.",
                _ => "This is the lowest storey.",
            });
        };
        let is_fitted = (self.camera.centre, self.camera.scale) == (self.camera.whole.centre, self.camera.whole.scale);
        self.focus = Some([x, storey.middle, z]);
        // The map stays put, so that storeys can be compared, unless this one would not be on it.
        if is_fitted && !self.holds_storey() {
            self.fit();
        }
        self.camera.orbit.focus = self.floor_near_centre().unwrap_or([x, storey.middle, z]);
        let ([low, high], count) = (storey.floors, self.camera.mesh_cache.storeys.len());
        let number = self.storey_number() + 1;
        self.say(format!("Storey {number} of {count}, with floors from y {low:.0} to {high:.0}; z fits it."));
    }

    /// Somewhere on the storey for the 3D view to look at.
    fn floor_near_centre(&self) -> Option<[f32; 3]> {
        let (storey, [x, z]) = (self.storey(), self.camera.centre);
        let floors = self.mesh()?.whole().filter(|(_, triangle, _)| triangle.plane.class() == Class::Floor);
        let distance = |point: &[f32; 3]| (point[0] - x).hypot(point[2] - z);
        let points = floors.map(|(.., corners)| centre(corners)).filter(|point| storey.holds(point[1]));
        points.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn holds_storey(&self) -> bool {
        let (Some(extent), size) = (self.shown_extent(), self.map_size()) else { return true };
        let is_in =
            |k: usize, at: i16| (f32::from(at) - self.camera.centre[k]).abs() <= size[k] * self.camera.scale / 2.0;
        [extent.min, extent.max].iter().all(|&[x, _, z]| is_in(0, x) && is_in(1, z))
    }

    pub(super) fn fit(&mut self) {
        let Some(extent) = self.shown_extent() else { return };
        let whole = MapView::fitting(extent, self.map_size());
        self.camera.whole = WholeMap { centre: whole.centre, scale: whole.scale };
        self.camera.centre = whole.centre;
        self.camera.scale = whole.scale;
        self.camera.orbit.focus = [whole.centre[0], self.height(), whole.centre[1]];
    }

    /// Moves the cameras once the player nears the edge of a picture.
    pub(super) fn follow(&mut self) {
        let Some(player) = self.player().copied().filter(|_| self.focus.is_none()) else { return };
        let [x, y, z] = player.position;
        self.camera.ground = if player.on_ground { y } else { self.camera.ground.max(y) };
        let from_above = [x, self.storey().top.min(32767.0), z];
        let highest = self.shown.as_ref().and_then(|shown| shown.checked.world.floor(from_above, &Default::default()));
        self.camera.is_covered = highest.is_some_and(|floor| floor.y > self.camera.ground + 60.0);
        let [width, height] = self.map_size().map(|pixels| pixels * self.camera.scale * 0.38);
        let is_near = |k: usize, at: f32, reach: f32| (at - self.camera.whole.centre[k]).abs() <= reach * 1.3;
        if self.camera.scale >= self.camera.whole.scale && is_near(0, x, width) && is_near(1, z, height) {
            self.camera.centre = self.camera.whole.centre;
        } else if (x - self.camera.centre[0]).abs() > width || (z - self.camera.centre[1]).abs() > height {
            self.camera.centre = [x, z];
        }
        if glam::Vec3::from(self.camera.orbit.focus).distance([x, self.camera.ground, z].into())
            > self.camera.orbit.radius * 0.35
        {
            self.camera.orbit.focus = [x, self.camera.ground, z];
        }
    }

    pub(super) fn look_at(&mut self, point: [f32; 3]) {
        self.focus = Some(point);
        self.camera.centre = [point[0], point[2]];
        self.camera.orbit.focus = point;
    }

    pub(super) fn zoom(&mut self, tab: Tab, by: f32) {
        match tab {
            Tab::Orbit => self.camera.orbit.radius = (self.camera.orbit.radius * by).clamp(20.0, 40000.0),
            _ => self.camera.scale = (self.camera.scale * by).clamp(0.05, 2000.0),
        }
    }

    /// Pans the map by pixels, or orbits.
    pub(super) fn pan(&mut self, tab: Tab, right: i32, down: i32) {
        match tab {
            Tab::Map => {
                self.camera.centre = [
                    self.camera.centre[0] + right as f32 * self.camera.scale,
                    self.camera.centre[1] + down as f32 * self.camera.scale,
                ];
                self.focus = Some([self.camera.centre[0], self.height(), self.camera.centre[1]]);
            }
            _ => {
                self.camera.orbit.yaw += right as f32 * 0.04;
                self.camera.orbit.pitch = (self.camera.orbit.pitch - down as f32 * 0.03).clamp(-1.5, 1.5);
            }
        }
    }

    pub(super) fn enter_scene(&mut self) {
        let position = self.player().map(|player| player.position);
        let Some(shown) = &self.shown else { return };
        self.camera.mesh_cache.update(shown.mesh());
        self.camera.layers.live_actors.clear();
        self.camera.is_covered = false;
        let spawn = shown.checked.scene.level.headers.first().and_then(|header| header.spawns.as_ref()?.first());
        let start = position.or(spawn.map(|spawn| spawn.position.map(f32::from)));
        let widest = self.camera.mesh_cache.storeys.iter().max_by_key(|storey| storey.area);
        self.camera.ground = start.map_or(widest.map_or(0.0, |storey| storey.middle), |start| start[1]);
        self.fit();
        self.camera.orbit.focus = start.unwrap_or(self.camera.orbit.focus);
        // A whole field at once shows nothing, so a large scene starts around the player.
        self.camera.scale = if position.is_some() { self.camera.scale.min(48.0) } else { self.camera.scale };
    }

    pub(super) fn camera_key(&mut self, action: CameraAction, code: KeyCode) {
        let tab = self.tab;
        match action {
            CameraAction::Zoom => self.zoom(tab, if code == KeyCode::Char('-') { 1.0 / 0.7 } else { 0.7 }),
            CameraAction::Fit => {
                self.fit();
                self.focus = Some(self.camera.orbit.focus).filter(|_| self.focus.is_some() || self.player().is_none());
            }
            CameraAction::Storey => self.step_storey(if code == KeyCode::Char(']') { 1 } else { -1 }),
            CameraAction::Layers => {
                self.camera.layers.show_next();
                self.refresh_scene();
                if let Some(shown) = &self.shown {
                    self.say(self.camera.layers.describe(shown));
                }
            }
            CameraAction::Grid => self.camera.show_grid ^= true,
            CameraAction::Water => self.camera.hide_water ^= true,
        }
    }
}
