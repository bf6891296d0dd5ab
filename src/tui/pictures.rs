//! The map and the 3D view, drawn from the state.

use super::layers::Layer;
use super::state::State;
use super::tab::Tab;
use crate::collision::queries::Touch;
use crate::render::map::MapView;
use crate::render::orbit::Orbit;
use crate::render::pixmap::Pixmap;
use crate::render::raster::Raster;
use crate::render::{Canvas, Drawing, Form, Paper, PlayerMark, ScreenPoint, ScreenShape, layers, pick};
use glam::Vec2;
use ratatui::layout::{Position, Rect};

#[derive(Default)]
pub struct Backdrops {
    map_cells: Option<Backdrop<Raster>>,
    orbit_cells: Option<Backdrop<Raster>>,
    map_pixels: Option<Backdrop<Pixmap>>,
    orbit_pixels: Option<Backdrop<Pixmap>>,
}

/// The still part of a picture.
struct Backdrop<S> {
    viewpoint: Viewpoint,
    surface: S,
}

/// What the still part of a picture depends on, beside the scene and its inks.
#[derive(PartialEq)]
enum Viewpoint {
    Map { map: MapView, paper: Paper },
    Orbit { orbit: Orbit, selection: Option<usize>, paper: Paper },
}

/// What a click on a picture has met.
pub struct Clicked {
    /// The triangle that is drawn there, and then the others at that place, from the viewer on.
    pub triangles: Vec<Touch>,
    /// The point of the first.
    pub point: Option<[f32; 3]>,
}

impl State {
    /// A draft is drawn as it would be.
    fn drawing(&self) -> Option<Drawing<'_>> {
        let shown = self.shown.as_ref()?;
        let of_the_scene = self.draft().filter(|draft| draft.slot.is_none());
        let drafted = of_the_scene.and_then(|draft| draft.outcome.as_ref().ok()).map(|edited| &edited.mesh);
        let path = self.incident.and_then(|k| self.incidents.get(k)).map(|incident| &incident.path[..]);
        Some(Drawing {
            selection: self.selection,
            moving_selection: self.moving_selection.and_then(|moving| self.corners_in_world(moving)),
            player: shown.player().map(|player| PlayerMark { position: player.position, facing: player.facing }),
            trail: path.unwrap_or(&self.trail),
            route: self.route(),
            ruler: &self.ruler.ends,
            coverage: self
                .walk_result()
                .filter(|_| self.camera.layers.shown == Layer::Reach)
                .map(|walk| &walk.coverage),
            ..Drawing::new(
                drafted.unwrap_or(shown.mesh()),
                &self.camera.mesh_cache.outlines,
                &self.inks.each,
                shown.moving(),
            )
        })
    }

    /// The way to the selected finding.
    pub(super) fn route(&self) -> &[[f32; 3]] {
        self.finding.and_then(|k| self.findings().get(k)).map_or(&[], |finding| &finding.route)
    }

    fn map_view(&self, paper: Paper, canvas: Rect) -> MapView {
        MapView {
            centre: self.camera.centre,
            scale: self.camera.scale * f32::from(canvas.width) / paper.size[0].max(1.0),
            storey: self.storey_as_drawn(),
            water: !self.camera.hide_water,
            grid: self.shown.as_ref().filter(|_| self.camera.show_grid).map(|current| current.checked.grid),
        }
    }

    fn projection(&self, tab: Tab, paper: Paper, canvas: Rect) -> impl Fn([f32; 3]) -> ScreenPoint {
        let (map, orbit) = (self.map_view(paper, canvas), self.camera.orbit.projection(paper.size));
        move |point| if tab == Tab::Map { map.project(paper.size, point) } else { orbit(point) }
    }

    fn draw_scene(&self, tab: Tab, paper: Paper, canvas: Rect, draw: &mut impl FnMut(ScreenShape)) {
        match (tab, self.drawing()) {
            (Tab::Map, Some(drawing)) => self.map_view(paper, canvas).draw_scene(&drawing, paper, draw),
            (_, Some(drawing)) => self.camera.orbit.draw_scene(&drawing, paper, draw),
            (_, None) => {}
        }
    }

    fn draw_actors(&self, tab: Tab, paper: Paper, canvas: Rect, draw: &mut impl FnMut(ScreenShape)) {
        let Some(drawing) = self.drawing() else { return };
        let (map, orbit) = (self.map_view(paper, canvas), self.camera.orbit);
        let pins = self.camera.layers.pins.iter().filter(|pin| match tab {
            Tab::Map => map.storey.holds(pin.position[1]),
            _ => orbit.reaches(pin.position),
        });
        match tab {
            Tab::Map => map.draw_platforms(&drawing, paper, draw),
            _ => orbit.draw_platforms(&drawing, paper, draw),
        }
        let project = self.projection(tab, paper, canvas);
        layers::draw(pins, paper, &project, draw);
        drawing.overlay(paper, &project, draw);
    }

    pub(super) fn picture_in_cells(&self, tab: Tab, canvas: Rect) -> Raster {
        let mut backdrops = self.camera.backdrops.borrow_mut();
        let kept = if tab == Tab::Map { &mut backdrops.map_cells } else { &mut backdrops.orbit_cells };
        self.picture(tab, Paper::of_cells(canvas.width, canvas.height), canvas, kept)
    }

    pub(super) fn picture_in_pixels(&self, tab: Tab, canvas: Rect) -> Pixmap {
        let mut backdrops = self.camera.backdrops.borrow_mut();
        let kept = if tab == Tab::Map { &mut backdrops.map_pixels } else { &mut backdrops.orbit_pixels };
        self.picture(tab, self.paper(canvas), canvas, kept)
    }

    fn picture<S: Canvas>(&self, tab: Tab, paper: Paper, canvas: Rect, kept: &mut Option<Backdrop<S>>) -> S {
        let viewpoint = match tab {
            Tab::Map => Viewpoint::Map { map: self.map_view(paper, canvas), paper },
            _ => Viewpoint::Orbit { orbit: self.camera.orbit, selection: self.selection, paper },
        };
        let is_drafted = self.draft().is_some();
        let still = match kept.take() {
            Some(backdrop) if backdrop.viewpoint == viewpoint && !is_drafted => backdrop.surface,
            _ => {
                let mut surface = S::blank(paper);
                self.draw_scene(tab, paper, canvas, &mut |shape| surface.draw(shape));
                surface.finish_scene();
                surface
            }
        };
        let mut surface = still.clone();
        if !is_drafted {
            *kept = Some(Backdrop { viewpoint, surface: still });
        }
        self.draw_actors(tab, paper, canvas, &mut |shape| surface.draw(shape));
        surface
    }

    pub(super) fn clicked(&self, tab: Tab, canvas: Rect, at: Position) -> Clicked {
        let Some(shown) = &self.shown else { return Clicked { triangles: Vec::new(), point: None } };
        let (mesh, moving) = (shown.mesh(), shown.moving());
        let paper = self.paper(canvas);
        let cell = Vec2::from(paper.size) / Vec2::new(canvas.width.into(), canvas.height.into());
        let corner = Vec2::new((at.x - canvas.x).into(), (at.y - canvas.y).into()) * cell;
        // Only the one cell is drawn.
        let mut raster = Raster::new(1, 1);
        let into_cell = |[x, y, depth]: ScreenPoint| [(x - corner.x) / cell.x, 2.0 * (y - corner.y) / cell.y, depth];
        self.draw_scene(tab, paper, canvas, &mut |shape| {
            // The arrows of the 3D view stand off their triangles, so a ruler passes through them.
            if !(self.ruler.is_on && tab == Tab::Orbit) || matches!(shape.form, Form::Face(_)) {
                raster.draw(ScreenShape { form: shape.form.moved(into_cell), ..shape });
            }
        });
        let (middle, project) = (corner + cell / 2.0, self.projection(tab, paper, canvas));
        let drawn = raster.triangle_at(0, 0);
        let others = pick::stack(mesh, middle, cell.x / 2.0, &project).into_iter().filter(|&i| Some(i) != drawn);
        let picked = |touch: &Touch| {
            let corners = match *touch {
                Touch::Scene(i) => mesh.corners(i),
                Touch::Moving { triangle, .. } => moving.pool.corners(triangle),
            };
            corners.map(|corners| pick::hit(corners, middle, &project))
        };
        let of_scene: Vec<Touch> = drawn.into_iter().chain(others).map(Touch::Scene).collect();
        let (behind, storey) = (of_scene.first().and_then(picked), self.storey_as_drawn());
        let is_in_front = |touch: &Touch| {
            let is_drawn = |y: f32| tab != Tab::Map || storey.holds(y);
            picked(touch)
                .is_some_and(|hit| is_drawn(hit.point[1]) && behind.is_none_or(|behind| hit.depth >= behind.depth))
        };
        let of_actors =
            pick::stack(&moving.pool, middle, cell.x / 2.0, &project).into_iter().filter_map(|i| moving.touch(i));
        let (in_front, hidden): (Vec<Touch>, Vec<Touch>) = of_actors.partition(is_in_front);
        let triangles = [in_front, of_scene, hidden].concat();
        Clicked { point: triangles.first().and_then(picked).map(|hit| hit.point), triangles }
    }
}
