//! What a plan has to reach.

use super::node_table::LookupUndo;
use crate::collision::{Grid, Lists, Mesh};
use crate::game::{LiveCollision, Stamp};

/// A mesh with the grid and the lists that the game would build if it loaded it.
pub struct FreshLoad {
    pub mesh: Mesh,
    pub grid: Grid,
    pub lists: Lists,
}

impl FreshLoad {
    pub fn of(mesh: Mesh, scene: &LiveCollision) -> Self {
        let running = scene.context.grid;
        let grid = if mesh.bounds == scene.mesh.bounds { running } else { Grid::new(mesh.bounds, running.cells) };
        let lists = Lists::build(&mesh, &grid, scene.engine());
        Self { mesh, grid, lists }
    }
}

pub struct Target {
    pub collision: FreshLoad,
    pub stamp: Stamp,
    /// The mesh is another one altogether, so it is built beside the present one and never written over it.
    pub replaces: bool,
    /// For each present triangle the target's in the same place, where that has been worked out already.
    pub successors: Option<Vec<Option<usize>>>,
    /// Set for an undo: what gives the present lookup its old bytes back.
    pub lookup_undos: Option<Vec<LookupUndo>>,
    /// Set if the mesh derives from the scene file's own by edits alone, and so belongs in that file's arrays.
    pub scene_file: Option<SceneFileTarget>,
}

pub struct SceneFileTarget {
    /// With no edits applied, this is the padding that the file came with.
    pub stamp: Stamp,
    /// As in [`Target`], for the scene file's own lookup.
    pub lookup_undos: Option<Vec<LookupUndo>>,
}
