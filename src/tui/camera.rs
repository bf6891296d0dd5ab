//! Where the pictures look from, and what they show.

use crate::render::map::MapView;
use crate::render::orbit::Orbit;
use crate::render::raster::Raster;
use ratatui::layout::{Position, Rect};
use std::cell::RefCell;

#[derive(Default)]
pub struct Camera {
    /// The middle of the map, which lags behind the player so that the picture seldom has to move.
    pub centre: [f32; 2],
    /// The height that he last stood at; the storeys above it are cut away.
    pub ground: f32,
    pub scale: f32,
    pub whole: WholeMap,
    pub orbit: Orbit,
    pub show_grid: bool,
    pub hide_water: bool,
    pub drag: Option<Drag>,
    /// The scene's part of each picture, kept while only the player moves.
    pub backdrops: RefCell<[Option<Backdrop>; 2]>,
}

/// The middle and the scale at which the map holds the whole scene.
#[derive(Default)]
pub struct WholeMap {
    pub centre: [f32; 2],
    pub scale: f32,
}

/// The left mouse button is down in a picture.
pub struct Drag {
    /// Where the mouse last was.
    pub at: Position,
    pub has_moved: bool,
}

/// The still part of a picture.
pub struct Backdrop {
    pub viewpoint: Viewpoint,
    pub raster: Raster,
}

/// What the still part of a picture depends on, beside the scene and its inks.
#[derive(PartialEq)]
pub enum Viewpoint {
    Map { map: MapView, canvas: Rect },
    Orbit { orbit: Orbit, selection: Option<usize>, canvas: Rect },
}
