//! The findings that are listed, worst first, and the words that say where each is.

use crate::check::{CheckDocument, FindingRow};
use crate::text;

/// Each group is one scene's findings of one rule and rank. Housekeeping is among them only if it was asked for, or
/// makes the check fail. A leak's cause is not, as it is shown with the leak.
pub fn worst_first(document: &CheckDocument, full: bool) -> Vec<Vec<&FindingRow>> {
    let rank = |row: &FindingRow| (row.harm, row.needs_exact_aim());
    let group_of = |row: &FindingRow| (rank(row), row.scene, row.rule);
    let mut items: Vec<&FindingRow> = document.items().collect();
    items.retain(|row| full || document.strict || !row.housekeeping);
    items.sort_by_key(|row| group_of(row));
    items.chunk_by(|a, b| group_of(a) == group_of(b)).map(<[_]>::to_vec).collect()
}

/// Such as `triangle 4 of Ledge`, `at 50 20 -30`, `(Blender 5 3 2)` and `id 3fa2c1`. A line does not break within one.
pub fn whereabouts(finding: &FindingRow) -> Vec<String> {
    let group = finding.group.as_ref().map_or(String::new(), |group| format!(" of {}", text::one_line(group)));
    let group = finding.slot.map_or(group, |slot| format!(" of slot {slot}"));
    let triangles = (!finding.triangles.is_empty()).then(|| text::triangles(&finding.triangles) + &group);
    let position = format!("at {}", text::point(finding.position));
    let in_blender = format!("(Blender {})", text::point(finding.blender_position));
    triangles.into_iter().chain([position, in_blender, format!("id {}", finding.id)]).collect()
}
