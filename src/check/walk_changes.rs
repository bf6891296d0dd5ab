//! The findings of two walks compared. Unlike one of `check`, a walked finding has no exact place: any edit can change
//! the fall that stands for a hole, and with it the position and the triangles.

use super::identity::{FindingChanges, FindingsOn};
use crate::collision::{Bounds, Finding, Flag, Mesh, Rule};
use glam::Vec3;
use rustc_hash::FxHashSet;

/// Two findings this close are at one place, and an edit this close to a finding may be about it.
const NEAR: f32 = 200.0;

struct Placed<'a> {
    finding: &'a Finding,
    mesh: &'a Mesh,
    is_near_an_edit: bool,
}

impl FindingChanges {
    pub fn between_walks(old: FindingsOn, new: FindingsOn) -> Self {
        let edits = edited_boxes(old.mesh, new.mesh);
        if edits.is_empty() && old.mesh.water_boxes == new.mesh.water_boxes {
            return Self::default();
        }
        let (old, new) = (placed(old, &edits), placed(new, &edits));
        let mut pairs = Vec::new();
        for (i, before) in old.iter().enumerate() {
            for (k, after) in new.iter().enumerate() {
                let is_at_one_place = before.is_at_the_place_of(after);
                if is_at_one_place || before.may_have_slid_to(after) {
                    pairs.push((!is_at_one_place, before.distance(after) as u32, i, k));
                }
            }
        }
        // The likeliest pairs go first and each finding is in one, so a second hole beside the first is still news.
        pairs.sort_unstable();
        let (mut is_old_paired, mut is_new_paired) = (vec![false; old.len()], vec![false; new.len()]);
        for (_, _, i, k) in pairs {
            if !is_old_paired[i] && !is_new_paired[k] {
                (is_old_paired[i], is_new_paired[k]) = (true, true);
            }
        }
        Self { brought: news(&new, &is_new_paired, &old), removed: news(&old, &is_old_paired, &new) }
    }
}

impl Placed<'_> {
    fn distance(&self, other: &Self) -> f32 {
        Vec3::from(self.finding.position).distance(other.finding.position.into())
    }

    fn is_at_the_place_of(&self, other: &Self) -> bool {
        let is_shared = |&i: &usize| other.finding.triangles.iter().any(|&k| self.mesh.place(i) == other.mesh.place(k));
        self.finding.rule == other.finding.rule
            && (self.distance(other) <= NEAR || self.finding.triangles.iter().any(is_shared))
    }

    /// A long open edge is shown wherever he gets to it first.
    fn may_have_slid_to(&self, other: &Self) -> bool {
        [self, other].iter().all(|one| one.finding.rule == Rule::Leak && !one.is_near_an_edit)
    }
}

fn placed<'a>(checked: FindingsOn<'a>, edits: &[Bounds]) -> Vec<Placed<'a>> {
    let place = |finding: &'a Finding| {
        let position = Vec3::from(finding.position);
        let is_near = |edit: &Bounds| {
            let [min, max] = [edit.min, edit.max].map(|corner| Vec3::from(corner.map(f32::from)));
            position.clamp(min, max).distance(position) <= NEAR
        };
        Placed { finding, mesh: checked.mesh, is_near_an_edit: edits.iter().any(is_near) }
    };
    checked.findings.iter().map(place).collect()
}

/// Those with no partner, except where one walk has told an unedited hole as two.
fn news(these: &[Placed], is_paired: &[bool], others: &[Placed]) -> Vec<Finding> {
    let is_told_twice = |one: &Placed| !one.is_near_an_edit && others.iter().any(|other| one.is_at_the_place_of(other));
    let unpaired = these.iter().zip(is_paired).filter(|&(one, &is_paired)| !is_paired && !is_told_twice(one));
    unpaired.map(|(one, _)| one.finding.clone()).collect()
}

/// A box around each triangle that only one of the meshes has, whatever its index.
fn edited_boxes(old: &Mesh, new: &Mesh) -> Vec<Bounds> {
    let [old, new] = [old, new].map(|mesh| {
        let described = mesh.triangles.iter().enumerate().filter_map(|(i, triangle)| {
            let (plane, surface) = (triangle.plane, mesh.surface(i).map(|surface| surface.0));
            Some((mesh.place(i)?, plane.normal, plane.dist, surface, Flag::names(triangle)))
        });
        described.collect::<FxHashSet<_>>()
    });
    old.symmetric_difference(&new).map(|(corners, ..)| Bounds::around(corners.iter().copied())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::{Plane, Triangle};

    /// A small floor at each x.
    fn floors(xs: &[i16]) -> Mesh {
        let mut mesh = Mesh::default();
        for &x in xs {
            let words = [0, 1, 2].map(|k| mesh.vertices.len() as u16 + k);
            mesh.vertices.extend([[x, 0, 0], [x, 0, 10], [x + 10, 0, 0]]);
            mesh.triangles.push(Triangle { surface: 0, words, plane: Plane::default() });
        }
        mesh
    }

    /// The x of each leak opened and of each closed, by an edit at x 0.
    fn changes(old: &[f32], new: &[f32]) -> [Vec<f32>; 2] {
        let (before, after) = (floors(&[-5000, 0]), floors(&[-5000]));
        let leak = |&x: &f32| Finding::at([x, 0.0, 0.0], Rule::Leak, "", Default::default());
        let [old, new] = [old, new].map(|xs| xs.iter().map(leak).collect::<Vec<_>>());
        let changes = FindingChanges::between_walks(
            FindingsOn { mesh: &before, findings: &old },
            FindingsOn { mesh: &after, findings: &new },
        );
        [changes.brought, changes.removed].map(|leaks| leaks.iter().map(|leak| leak.position[0]).collect())
    }

    #[test]
    fn a_leak_far_from_the_edit_may_slide_or_split() {
        assert_eq!(changes(&[1000.0], &[2000.0]), [[0.0; 0]; 2]);
        assert_eq!(changes(&[1000.0], &[900.0, 1100.0]), [[0.0; 0]; 2]);
    }

    #[test]
    fn a_leak_at_the_edit_or_newly_reached_is_news() {
        assert_eq!(changes(&[150.0], &[0.0, 150.0]), [vec![0.0], vec![]]);
        assert_eq!(changes(&[1000.0], &[0.0]), [[0.0], [1000.0]]);
        assert_eq!(changes(&[1000.0], &[1000.0, 3000.0]), [vec![3000.0], vec![]]);
    }
}
