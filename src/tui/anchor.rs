//! Finding a triangle or a finding again after the mesh has changed, and perhaps been renumbered.

use crate::collision::{Finding, Mesh, Vertex};
use glam::Vec3;

/// A walk may pin the same leak this far from where the last one did.
const SAME_PLACE: f32 = 80.0;

#[derive(Debug, Clone, Copy)]
pub struct TriangleAnchor {
    index: usize,
    place: Option<[Vertex; 3]>,
    /// How many triangles the mesh had.
    among: usize,
}

impl TriangleAnchor {
    pub fn of(mesh: &Mesh, index: usize) -> Self {
        Self { index, place: mesh.place(index), among: mesh.triangles.len() }
    }

    /// The triangle in the same place. If there is none, and no triangle has come or gone, a vertex of it was moved.
    pub fn find(self, mesh: &Mesh) -> Option<usize> {
        let count = mesh.triangles.len();
        let mut candidates = Some(self.index).filter(|&index| index < count).into_iter().chain(0..count);
        candidates.find(|&i| mesh.place(i) == self.place).or((count == self.among).then_some(self.index))
    }
}

/// The finding that is `wanted`: of the same rule, and in the same place or on the same triangles.
pub fn find_finding(wanted: &Finding, findings: &[Finding]) -> Option<usize> {
    let distance = |finding: &Finding| Vec3::from(finding.position).distance(wanted.position.into());
    let is_like = |finding: &Finding| {
        let has_same_triangles = !finding.triangles.is_empty() && finding.triangles == wanted.triangles;
        // Neighbouring triangles may be nearer than that, and each have a finding of its own.
        let tolerance = if finding.route.is_empty() { 0.5 } else { SAME_PLACE };
        finding.rule == wanted.rule && (has_same_triangles || distance(finding) <= tolerance)
    };
    let alike = findings.iter().enumerate().filter(|(_, finding)| is_like(finding));
    alike.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))).map(|(k, _)| k)
}
