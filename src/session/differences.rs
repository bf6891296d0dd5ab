//! The documents that say how two meshes differ. As in `documents`, their fields may only be added to.

use crate::collision::Plane;
use crate::collision::diff::Diff;
use serde::Serialize;

/// `added` and `changed` are the new mesh's indices, and `removed` the old one's.
#[derive(Serialize)]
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

#[derive(Serialize)]
pub struct DiffDocument {
    #[serde(flatten)]
    pub triangles: TriangleDiff,
    pub bounds_differ: bool,
    pub water_differs: bool,
    /// The first few of each kind.
    #[serde(skip)]
    pub examples: Vec<Difference>,
}

impl DiffDocument {
    pub fn differs(&self) -> bool {
        let TriangleDiff { added, removed, changed, .. } = &self.triangles;
        !added.is_empty() || !removed.is_empty() || !changed.is_empty() || self.bounds_differ || self.water_differs
    }
}

pub struct Difference {
    pub triangle: usize,
    /// `None` for a triangle with a bad index.
    pub centre: Option<[f32; 3]>,
    pub kind: DifferenceKind,
}

pub enum DifferenceKind {
    Changed { in_file: usize, old_plane: Plane, new_plane: Plane, surface: bool, flags: bool },
    Removed,
    Added,
}
