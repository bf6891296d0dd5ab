//! Two lists of findings compared by rule and place, since exporters renumber triangles.

use super::{Finding, Mesh, Rule, Severity, Vertex};
use rustc_hash::FxHashMap;

/// Findings, and the mesh whose triangles they name.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub mesh: &'a Mesh,
    pub findings: &'a [Finding],
}

pub struct FindingChanges {
    /// With the new mesh's indices.
    pub brought: Vec<Finding>,
    /// With the old mesh's indices.
    pub removed: Vec<Finding>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    rule: Rule,
    is_error: bool,
    place: Place,
}

#[derive(PartialEq, Eq, Hash)]
enum Place {
    Triangles(Vec<Option<[Vertex; 3]>>),
    Point([i32; 3]),
    WholeMesh,
}

impl FindingChanges {
    pub fn between(old: Checked, new: Checked) -> Self {
        Self { brought: new.without(old), removed: old.without(new) }
    }
}

impl Checked<'_> {
    /// Each of the other's findings cancels one of these.
    fn without(self, other: Checked) -> Vec<Finding> {
        let mut unmatched: FxHashMap<Identity, usize> = FxHashMap::default();
        for finding in other.findings {
            *unmatched.entry(other.identity(finding)).or_default() += 1;
        }
        let mut rest = Vec::new();
        for finding in self.findings {
            match unmatched.get_mut(&self.identity(finding)) {
                Some(count) if *count > 0 => *count -= 1,
                _ => rest.push(finding.clone()),
            }
        }
        rest
    }

    fn identity(self, finding: &Finding) -> Identity {
        let place = if matches!(finding.rule, Rule::NodeBudget | Rule::PoolBudget) {
            Place::WholeMesh
        } else if finding.triangles.is_empty() {
            Place::Point(finding.position.map(|coordinate| coordinate.round() as i32))
        } else {
            let mut triangles: Vec<_> = finding.triangles.iter().map(|&i| self.mesh.place(i)).collect();
            triangles.sort_unstable();
            Place::Triangles(triangles)
        };
        Identity { rule: finding.rule, is_error: finding.severity == Severity::Error, place }
    }
}
