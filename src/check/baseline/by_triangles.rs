//! The entries that name triangles: those of the rules, and the walked ones of version 1.

use crate::check::extent::{self, TOLERANCE};
use crate::check::identity::{FindingIdentity, triangles_by_hash};
use crate::collision::geometry::distance_to_triangle;
use crate::collision::queries::Point;
use crate::collision::{Bounds, Finding, Mesh, Rule, Severity, Stage, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};

/// A walked finding of version 1 has no more triangles than this, however long it is.
const MOST_BLAMED: usize = 12;

type TriangleKey = (Rule, Severity, u32);

pub struct AcceptedTriangles<'a> {
    mesh: &'a Mesh,
    entries: Vec<(usize, &'a FindingIdentity)>,
    /// What no finding has matched yet. Each triangle counts on its own, so that mending a part of a patch does not make
    /// the rest new.
    unmatched: FxHashMap<TriangleKey, usize>,
    blamed: Vec<BlamedTriangle>,
    /// Those that any finding has, or is near.
    met: FxHashSet<(Rule, u32)>,
}

/// A triangle of a walked entry that the mesh still has.
struct BlamedTriangle {
    key: TriangleKey,
    corners: [Vertex; 3],
    around: Bounds,
    /// Its entry has only a few of the finding's triangles, so it does not tell how far that reaches.
    is_a_sample: bool,
}

impl<'a> AcceptedTriangles<'a> {
    /// `entries` come with their places in the baseline.
    pub fn of(mesh: &'a Mesh, entries: impl Iterator<Item = (usize, &'a FindingIdentity)>) -> Self {
        let entries: Vec<_> = entries.collect();
        let (mut unmatched, mut blamed, mut in_mesh) = (FxHashMap::default(), Vec::new(), None);
        for (_, FindingIdentity { rule, severity, hashes }) in &entries {
            for &hash in hashes {
                let key = (*rule, *severity, hash);
                *unmatched.entry(key).or_default() += 1;
                if rule.facts().stage == Stage::Walk
                    && let Some(&corners) = in_mesh.get_or_insert_with(|| triangles_by_hash(mesh)).get(&hash)
                {
                    let is_a_sample = hashes.len() == MOST_BLAMED || *rule == Rule::Trap;
                    blamed.push(BlamedTriangle { key, corners, around: Bounds::around(corners), is_a_sample });
                }
            }
        }
        Self { mesh, entries, unmatched, blamed, met: FxHashSet::default() }
    }

    /// Whether all of a finding's triangles are accepted. An error that has become a warning is not new, but a warning
    /// that has become an error is.
    pub fn take_same(&mut self, finding: &Finding) -> bool {
        let FindingIdentity { rule, severity, hashes } = FindingIdentity::of(self.mesh, finding);
        self.met.extend(hashes.iter().map(|&hash| (rule, hash)));
        for severity in [severity, Severity::Error] {
            let key = |hash: u32| (rule, severity, hash);
            let has_enough = |same: &[u32]| self.unmatched.get(&key(same[0])).is_some_and(|&count| count >= same.len());
            if hashes.chunk_by(|a, b| a == b).all(has_enough) {
                for &hash in &hashes {
                    self.unmatched.entry(key(hash)).and_modify(|count| *count -= 1);
                }
                return true;
            }
        }
        false
    }

    /// Takes those out of a walked finding's `points` that are near an accepted triangle, as another walk blames other
    /// triangles for the same hole. A finding that is accepted so uses them up, so a second one there is still new.
    pub fn take_near(&mut self, finding: &Finding, points: &mut Vec<Point>) {
        let is_free = |one: &&BlamedTriangle| {
            let (rule, severity, _) = one.key;
            self.unmatched[&one.key] > 0 && extent::may_stand_for((rule, severity), finding)
        };
        let free: Vec<&BlamedTriangle> = self.blamed.iter().filter(is_free).collect();
        let (mut used, mut meets_a_sample) = (FxHashSet::default(), false);
        points.retain(|&point| {
            let around = free.iter().filter(|one| extent::distance_to_box(&one.around, point) <= TOLERANCE);
            let distances = around.map(|one| (distance_to_triangle(one.corners, point), one));
            let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(distance, _)| distance <= TOLERANCE);
            let Some((_, triangle)) = nearest else { return true };
            used.insert(triangle.key);
            meets_a_sample |= triangle.is_a_sample;
            false
        });
        if meets_a_sample {
            points.clear();
        }
        for key @ (rule, _, hash) in used {
            self.met.insert((rule, hash));
            self.unmatched.entry(key).and_modify(|count| *count -= usize::from(points.is_empty()));
        }
    }

    pub fn entries_in_use(&self) -> impl Iterator<Item = usize> {
        let is_met = |known: &FindingIdentity| known.hashes.iter().any(|&hash| self.met.contains(&(known.rule, hash)));
        self.entries.iter().filter(move |(_, known)| is_met(known)).map(|&(entry, _)| entry)
    }
}
