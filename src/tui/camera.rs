//! Where the pictures look from, and what they show.

use super::graphics::Graphics;
use super::layers::Layers;
use crate::collision::Mesh;
use crate::render::Paper;
use crate::render::map::MapView;
use crate::render::orbit::Orbit;
use crate::render::outlines::{self, Outline};
use crate::render::pixmap::Pixmap;
use crate::render::raster::Raster;
use crate::render::storeys::{self, Storey};
use ratatui::layout::Position;
use std::cell::RefCell;

#[derive(Default)]
pub struct Camera {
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
    pub survey: Survey,
    pub drag: Option<Drag>,
    /// Another click on this cell selects the next triangle there.
    pub last_click: Option<Position>,
    /// The scene's part of each picture, kept while only the player moves.
    pub backdrops: RefCell<Backdrops>,
}

/// What is worked out once for each mesh.
#[derive(Default)]
pub struct Survey {
    mesh: Mesh,
    pub outlines: Vec<Outline>,
    pub storeys: Vec<Storey>,
}

impl Survey {
    pub fn keep_up_with(&mut self, mesh: &Mesh) {
        if self.storeys.is_empty() || self.mesh.triangles != mesh.triangles || self.mesh.vertices != mesh.vertices {
            *self = Self { mesh: mesh.clone(), outlines: outlines::of(mesh), storeys: storeys::of(mesh) };
        }
    }
}

/// Of the map and of the 3D view.
#[derive(Default)]
pub struct Backdrops {
    pub cells: [Option<Backdrop<Raster>>; 2],
    pub pixels: [Option<Backdrop<Pixmap>>; 2],
}

/// The middle and the scale at which the map holds the whole storey.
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
pub struct Backdrop<S> {
    pub viewpoint: Viewpoint,
    pub surface: S,
}

/// What the still part of a picture depends on, beside the scene and its inks.
#[derive(PartialEq)]
pub enum Viewpoint {
    Map { map: MapView, paper: Paper },
    Orbit { orbit: Orbit, selection: Option<usize>, paper: Paper },
}
