//! The findings of two walks compared, by where each lies.

use super::extent::{self, KnownPlace};
use super::identity::{FindingChanges, FindingsOn};
use crate::collision::{Finding, Flag, Mesh};
use rustc_hash::FxHashSet;

impl FindingChanges {
    /// Of a finding that has come or gone only in part, they have that part.
    pub fn between_walks(old: FindingsOn, new: FindingsOn) -> Self {
        if have_same_triangles(old.mesh, new.mesh) && old.mesh.water_boxes == new.mesh.water_boxes {
            return Self::default();
        }
        Self::between_extents(old.findings, new.findings)
    }

    /// The same, even for two walks of one mesh.
    pub fn between_extents(old: &[Finding], new: &[Finding]) -> Self {
        // An error that has become a warning is not new, but it is not gone either.
        let is_left_of = |known: &KnownPlace, old: &Finding| known.rule == old.rule || known.may_stand_for(old);
        Self {
            brought: parts_apart_from(new, old, KnownPlace::may_stand_for),
            removed: parts_apart_from(old, new, is_left_of),
        }
    }
}

fn parts_apart_from(these: &[Finding], others: &[Finding], counts: fn(&KnownPlace, &Finding) -> bool) -> Vec<Finding> {
    let others: Vec<KnownPlace> = others.iter().map(KnownPlace::of).collect();
    let part_of = |finding: &Finding| {
        let known = others.iter().filter(|other| counts(other, finding)).map(|other| &other.extent);
        let points = Some(extent::new_points(finding, known)).filter(|points| !points.is_empty())?;
        let mut part = finding.clone();
        part.listing.new_part = extent::middle_of_part(finding, &points);
        part.position = part.listing.new_part.unwrap_or(part.position);
        part.walked.extent = points;
        Some(part)
    };
    these.iter().filter_map(part_of).collect()
}

/// Whatever their indices.
fn have_same_triangles(old: &Mesh, new: &Mesh) -> bool {
    let [old, new] = [old, new].map(|mesh| {
        let described = mesh.triangles.iter().enumerate().filter_map(|(i, triangle)| {
            let (plane, surface) = (triangle.plane, mesh.surface(i).map(|surface| surface.0));
            Some((mesh.place(i)?, plane.normal, plane.dist, surface, Flag::names(triangle)))
        });
        described.collect::<FxHashSet<_>>()
    });
    old == new
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::{Plane, Rule, Severity, Triangle};

    /// A rim along x.
    fn found(rule: Rule, severity: Severity, [west, east]: [i16; 2]) -> Finding {
        let mut finding = Finding { severity, ..Finding::at([west.into(), 0.0, 0.0], rule, "", Default::default()) };
        finding.walked.extent = (west..=east).step_by(50).map(|x| [x.into(), 0.0, 0.0]).collect();
        finding
    }

    fn leaks(rims: &[[i16; 2]]) -> Vec<Finding> {
        rims.iter().map(|&rim| found(Rule::Leak, Severity::Error, rim)).collect()
    }

    /// The x of each finding opened and of each closed by an edit.
    fn changes(old: &[Finding], new: &[Finding]) -> [Vec<f32>; 2] {
        let mut edited = Mesh { vertices: vec![[0, 0, 0], [0, 0, 9], [9, 0, 0]], ..Mesh::default() };
        edited.triangles.push(Triangle { surface: 0, words: [0, 1, 2], plane: Plane::default() });
        let changes = FindingChanges::between_walks(
            FindingsOn { mesh: &Mesh::default(), findings: old },
            FindingsOn { mesh: &edited, findings: new },
        );
        [changes.brought, changes.removed].map(|leaks| leaks.iter().map(|leak| leak.position[0]).collect())
    }

    #[test]
    fn a_rim_that_slides_splits_or_merges_is_no_news() {
        let (whole, halves) = (leaks(&[[0, 1000]]), leaks(&[[20, 470], [530, 1030]]));
        assert_eq!(changes(&whole, &halves), [[0.0; 0]; 2]);
        assert_eq!(changes(&halves, &whole), [[0.0; 0]; 2]);
    }

    #[test]
    fn a_rim_that_grows_or_shrinks_is_news_where_it_has() {
        let (short, long) = (leaks(&[[0, 500]]), leaks(&[[0, 1000]]));
        assert_eq!(changes(&short, &long), [vec![800.0], vec![]]);
        assert_eq!(changes(&long, &short), [vec![], vec![800.0]]);
        assert_eq!(changes(&short, &leaks(&[[2000, 2100]])), [[2000.0], [0.0]]);
    }

    #[test]
    fn a_clip_is_news_once_he_falls_out_by_it_and_then_stands_for_a_leak() {
        let [harmless, grave] = [Severity::Warning, Severity::Error].map(|how| [found(Rule::Clip, how, [0, 0])]);
        assert_eq!(changes(&harmless, &grave), [vec![0.0], vec![]]);
        assert_eq!(changes(&grave, &harmless), [[0.0; 0]; 2]);
        assert_eq!(changes(&grave, &leaks(&[[0, 50]])), [[0.0; 0]; 2]);
    }
}
