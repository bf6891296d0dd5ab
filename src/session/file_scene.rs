//! The scenes of files, as a front end is told of them.

use crate::collision::lint::Owner;
use crate::collision::queries::World;
use crate::collision::{Engine, Finding, Grid};
use crate::formats::Choice;
use crate::game::moving::Gauge;
use crate::level::Scene;
use std::path::PathBuf;

/// What it takes to read a mesh again as it was checked, beside its name and its scene's id.
#[derive(Debug, Clone)]
pub struct MeshSource {
    pub path: PathBuf,
    pub choice: Choice,
    pub engine: Option<Engine>,
    pub owner: Owner,
}

#[derive(Debug, Clone)]
pub struct ListedScene {
    pub title: String,
    pub triangles: usize,
    pub errors: usize,
    /// Housekeeping is left out.
    pub warnings: usize,
    pub(super) source: MeshSource,
}

/// A file's scene as it now is, for a front end to show.
#[derive(Debug)]
pub struct FileScene {
    /// Its place in the list of scenes.
    pub number: usize,
    pub title: String,
    /// A name for an edited copy of its file.
    pub copy_name: String,
    pub file: Scene,
    pub grid: Grid,
    pub nodes: Gauge,
    pub world: World,
    pub findings: Vec<Finding>,
    pub fingerprint: String,
}
