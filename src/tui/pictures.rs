//! The map and the 3D view, drawn from the state.

use super::camera::{Backdrop, Viewpoint};
use super::shown::Shown;
use super::state::State;
use super::tab::Tab;
use crate::render::map::MapView;
use crate::render::raster::Raster;
use crate::render::{Drawing, PlayerMark};
use ratatui::layout::Rect;

impl State {
    pub(super) fn map_view(&self) -> MapView {
        let level = self.focus.map(|focus| focus[1]).or(self.player().map(|_| self.camera.ground));
        let grid = self.shown.as_ref().filter(|_| self.camera.show_grid).map(Shown::grid);
        let cut = level.map_or(f32::MAX, |y| (y / 20.0).ceil() * 20.0 + 120.0);
        MapView { centre: self.camera.centre, scale: self.camera.scale, cut, water: !self.camera.hide_water, grid }
    }

    /// A picture at the size of `canvas`. A draft is drawn as it would be.
    pub(super) fn picture(&self, tab: Tab, canvas: Rect) -> Raster {
        let Some(shown) = &self.shown else { return Raster::new(canvas.width, canvas.height) };
        let drafted = self.draft().and_then(|draft| draft.outcome.as_ref().ok()).map(|edited| &edited.mesh);
        let path = self.incident.and_then(|k| self.incidents.get(k)).map(|incident| &incident.path[..]);
        let drawing = Drawing {
            mesh: drafted.unwrap_or(shown.mesh()),
            inks: &self.inks.each,
            moving: shown.moving(),
            selection: self.selection,
            player: shown.player().map(|player| PlayerMark { position: player.position, facing: player.facing }),
            trail: path.unwrap_or(&self.trail),
        };
        let map = self.map_view();
        let size = [f32::from(canvas.width), 2.0 * f32::from(canvas.height)];
        let viewpoint = match tab {
            Tab::Map => Viewpoint::Map { map, canvas },
            _ => Viewpoint::Orbit { orbit: self.camera.orbit, selection: self.selection, canvas },
        };
        let kept = &mut self.camera.backdrops.borrow_mut()[tab as usize];
        let still = match kept.take() {
            Some(backdrop) if backdrop.viewpoint == viewpoint && drafted.is_none() => backdrop.raster,
            _ => {
                let mut raster = Raster::new(canvas.width, canvas.height);
                let draw = &mut |shape| raster.draw(shape);
                match tab {
                    Tab::Map => map.draw_scene(&drawing, size, 1.6, draw),
                    _ => self.camera.orbit.draw_scene(&drawing, size, draw),
                }
                raster
            }
        };
        let mut raster = still.clone();
        if drafted.is_none() {
            *kept = Some(Backdrop { viewpoint, raster: still });
        }
        let draw = &mut |shape| raster.draw(shape);
        match tab {
            Tab::Map => map.draw_actors(&drawing, size, 1.6, draw),
            _ => self.camera.orbit.draw_actors(&drawing, size, draw),
        }
        raster
    }
}
