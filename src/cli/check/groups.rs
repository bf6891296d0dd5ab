//! The findings that are listed, worst first, and the words that say where each is.

use crate::check::{CheckDocument, FindingRow};
use crate::text;

/// Each group is one scene's findings of one rule and severity. Housekeeping is among them only if it was asked for, or
/// makes the check fail.
pub fn worst_first(document: &CheckDocument, full: bool) -> Vec<&[FindingRow]> {
    let are_alike = |a: &FindingRow, b: &FindingRow| (a.scene, a.rule, a.severity) == (b.scene, b.rule, b.severity);
    let mut groups: Vec<&[FindingRow]> = document.findings.chunk_by(are_alike).collect();
    groups.retain(|group| full || document.strict || !group[0].housekeeping);
    groups.sort_by_key(|group| group[0].harm);
    groups
}

/// Such as `triangle 4 of Ledge`, `at 50 20 -30` and `(Blender 5 3 2)`. A line does not break within one.
pub fn whereabouts(finding: &FindingRow) -> Vec<String> {
    let group = finding.group.as_ref().map_or(String::new(), |group| format!(" of {}", text::one_line(group)));
    let triangles = (!finding.triangles.is_empty()).then(|| text::triangles(&finding.triangles) + &group);
    let position = format!("at {}", text::point(finding.position));
    let in_blender = format!("(Blender {})", text::point(finding.blender_position));
    triangles.into_iter().chain([position, in_blender]).collect()
}
