//! The findings that are listed, worst first, and the words that say where each is.

use crate::collision::Harm;
use crate::session::documents::{CheckDocument, CheckedMesh, LocatedFinding};
use crate::text;

/// One mesh's findings of one rule and severity.
pub struct Group<'a> {
    pub mesh: &'a CheckedMesh,
    pub findings: &'a [LocatedFinding],
}

impl Group<'_> {
    pub fn first(&self) -> &LocatedFinding {
        &self.findings[0]
    }
}

/// Housekeeping is among them only if it was asked for, or makes the check fail.
pub fn worst_first(document: &CheckDocument, full: bool) -> Vec<Group<'_>> {
    let are_alike = |a: &LocatedFinding, b: &LocatedFinding| {
        a.finding.rule == b.finding.rule && a.finding.severity == b.finding.severity
    };
    let mut groups = Vec::new();
    for mesh in &document.meshes {
        groups.extend(mesh.findings.chunk_by(are_alike).map(|findings| Group { mesh, findings }));
    }
    groups.retain(|group| full || document.strict || group.first().harm != Harm::Housekeeping);
    groups.sort_by_key(|group| group.first().harm);
    groups
}

/// Such as `triangle 4 of Ledge`, `at 50 20 -30` and `(Blender 5 3 2)`. A line does not break within one.
pub fn whereabouts(located: &LocatedFinding) -> Vec<String> {
    let finding = &located.finding;
    let group = located.group.as_ref().map_or(String::new(), |group| format!(" of {}", text::one_line(group)));
    let triangles = (!finding.triangles.is_empty()).then(|| text::triangles(&finding.triangles) + &group);
    let position = format!("at {}", text::point(finding.position));
    let in_blender = format!("(Blender {})", text::point(located.blender_position));
    triangles.into_iter().chain([position, in_blender]).collect()
}
