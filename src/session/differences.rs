//! The documents that say how two meshes differ. As in `documents`, their fields may only be added to.

use crate::collision::Game;
use crate::collision::changes::FieldChange;
use crate::collision::diff::Diff;
use schemars::JsonSchema;
use serde::Serialize;

/// `added` and `changed` are the new mesh's indices, and `removed` the old one's.
#[derive(Serialize, JsonSchema)]
pub struct TriangleDiff {
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
    pub changed: Vec<usize>,
    #[serde(skip)]
    pub summary: String,
}

impl TriangleDiff {
    pub fn of(diff: &Diff) -> Self {
        let changed = diff.changed.iter().map(|&(_, new)| new).collect();
        Self { added: diff.added.clone(), removed: diff.removed.clone(), changed, summary: diff.summary() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct DiffDocument {
    #[serde(flatten)]
    pub triangles: TriangleDiff,
    pub bounds_differ: bool,
    pub water_differs: bool,
    pub changed_triangles: Vec<TriangleDifference>,
    pub water_boxes: Vec<WaterDifference>,
    pub cameras: Vec<Difference>,
    #[serde(skip)]
    pub removed_triangles: Vec<TriangleDifference>,
    #[serde(skip)]
    pub added_triangles: Vec<TriangleDifference>,
    /// The one that gives the surface fields their meanings.
    #[serde(skip)]
    pub game: Game,
}

impl DiffDocument {
    pub fn triangles_differ(&self) -> bool {
        let TriangleDiff { added, removed, changed, .. } = &self.triangles;
        !added.is_empty() || !removed.is_empty() || !changed.is_empty()
    }

    pub fn differs(&self) -> bool {
        self.triangles_differ() || self.bounds_differ || self.water_differs || !self.cameras.is_empty()
    }
}

/// One thing that the file changes, adds or removes.
#[derive(Serialize, JsonSchema)]
pub struct Difference {
    /// `None` if only the file has it.
    pub index: Option<usize>,
    /// `None` if the file lacks it.
    pub in_file: Option<usize>,
    pub changes: Vec<FieldChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct TriangleDifference {
    #[serde(flatten)]
    pub difference: Difference,
    /// `None` for a triangle with a bad index.
    pub position: Option<[f32; 3]>,
}

#[derive(Serialize, JsonSchema)]
pub struct WaterDifference {
    #[serde(flatten)]
    pub difference: Difference,
    /// In the source, if it has the box; `None` for all rooms.
    pub room: Option<u8>,
}
