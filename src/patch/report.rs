//! What an edit did, or would do.

use crate::collision::delta::changed_triangles;
use crate::collision::diff::Diff;
use crate::collision::{Bounds, Mesh, Plane};
use crate::text;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub changed: Vec<usize>,
    pub skipped: Vec<Skipped>,
    pub bytes_written: usize,
    pub notes: Vec<String>,
    /// Set where triangles were matched by geometry, as their indices mean nothing across a load.
    pub diff: Option<Diff>,
    /// The changed triangles whose plane differs, where indices do mean something.
    pub planes: Vec<PlaneChange>,
    pub bounds: Option<BoundsChange>,
}

/// A triangle that was left alone, and why.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Skipped {
    pub triangle: usize,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlaneChange {
    pub triangle: usize,
    pub old: Plane,
    pub new: Plane,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoundsChange {
    pub old: Bounds,
    pub new: Bounds,
}

impl Report {
    pub(super) fn new(old: &Mesh, new: &Mesh, changed: Vec<usize>, diff: Option<Diff>) -> Self {
        let mut planes = Vec::new();
        if diff.is_none() {
            let plane_change = |&triangle: &usize| PlaneChange {
                triangle,
                old: old.triangles[triangle].plane,
                new: new.triangles[triangle].plane,
            };
            let not_new = changed.iter().filter(|&&triangle| triangle < old.triangles.len());
            planes.extend(not_new.map(plane_change).filter(|change| change.old != change.new));
        }
        let bounds = (old.bounds != new.bounds).then_some(BoundsChange { old: old.bounds, new: new.bounds });
        Self { changed, diff, planes, bounds, ..Self::default() }
    }

    /// For a move to another position of the history.
    pub(super) fn between(old: &Mesh, new: &Mesh) -> Self {
        let diff = (old.triangles.len() != new.triangles.len()).then(|| Diff::between(old, new));
        Self::new(old, new, changed_triangles(old, new), diff)
    }

    /// One line on what was done, or with `dry_run` would be.
    pub fn summary(&self, dry_run: bool) -> String {
        let is_nothing = self.changed.is_empty() && self.bytes_written == 0 && self.diff.iter().all(Diff::is_empty);
        let mut line = match &self.diff {
            _ if is_nothing => "nothing to do".into(),
            Some(diff) => diff.summary(),
            None if self.changed.is_empty() => "no triangle changed".into(),
            None => format!("{} {}", if dry_run { "would change" } else { "changed" }, text::triangles(&self.changed)),
        };
        if !self.skipped.is_empty() {
            line += &format!(", skipped {}", self.skipped.len());
        }
        if self.bytes_written > 0 {
            let verb = if dry_run { "would be written" } else { "written" };
            line += &format!("; {} {verb}", text::count(self.bytes_written, "byte"));
        }
        line
    }
}
