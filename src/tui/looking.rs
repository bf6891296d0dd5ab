//! Moving the cameras.

use super::camera::WholeMap;
use super::keys::CameraAction;
use super::layout;
use super::state::State;
use super::tab::Tab;
use crate::render::map::MapView;
use crossterm::event::KeyCode;

impl State {
    fn map_size(&self) -> [f32; 2] {
        let canvas = layout::canvas(layout::panes(self.screen, Tab::Map, false).map);
        [canvas.width.into(), 2.0 * f32::from(canvas.height)]
    }

    pub(super) fn fit(&mut self) {
        let Some(extent) = self.mesh().map(|mesh| mesh.extent()) else { return };
        let whole = MapView::fitting(extent, self.map_size());
        self.camera.whole = WholeMap { centre: whole.centre, scale: whole.scale };
        self.camera.centre = whole.centre;
        self.camera.scale = whole.scale;
        self.camera.orbit.focus = [whole.centre[0], self.camera.ground, whole.centre[1]];
    }

    /// Moves the cameras once the player nears the edge of a picture.
    pub(super) fn follow(&mut self) {
        let Some(player) = self.player().copied().filter(|_| self.focus.is_none()) else { return };
        let [x, y, z] = player.position;
        self.camera.ground = if player.on_ground { y } else { self.camera.ground.max(y) };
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
                self.focus = Some([
                    self.camera.centre[0],
                    self.focus.map_or(self.camera.ground, |focus| focus[1]),
                    self.camera.centre[1],
                ]);
            }
            _ => {
                self.camera.orbit.yaw += right as f32 * 0.04;
                self.camera.orbit.pitch = (self.camera.orbit.pitch - down as f32 * 0.03).clamp(-1.5, 1.5);
            }
        }
    }

    pub(super) fn enter_scene(&mut self) {
        let position = self.player().map(|player| player.position);
        self.camera.ground = position.map_or(0.0, |p| p[1]);
        self.fit();
        // A whole field at once shows nothing, so a large scene starts around the player.
        self.camera.scale = if position.is_some() { self.camera.scale.min(48.0) } else { self.camera.scale };
    }

    /// The mesh, its findings or its colours are new.
    pub(super) fn scene_has_changed(&mut self) {
        self.camera.backdrops = Default::default();
    }

    pub(super) fn camera_key(&mut self, action: CameraAction, code: KeyCode) {
        let tab = self.tab;
        match action {
            CameraAction::Zoom => self.zoom(tab, if code == KeyCode::Char('-') { 1.0 / 0.7 } else { 0.7 }),
            CameraAction::Fit => {
                self.fit();
                self.focus = Some(self.camera.orbit.focus).filter(|_| self.focus.is_some() || self.player().is_none());
            }
            CameraAction::Storey => {
                let [x, z] = self.camera.centre;
                let height = self.focus.map_or(self.camera.ground, |focus| focus[1]);
                self.focus = Some([x, height + if code == KeyCode::Char(']') { 120.0 } else { -120.0 }, z]);
            }
            CameraAction::Layers => self.camera.hide_water ^= true,
            CameraAction::Grid => self.camera.show_grid ^= true,
            CameraAction::Water => self.camera.hide_water ^= true,
        }
    }
}
