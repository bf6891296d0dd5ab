//! Two meshes compared by geometry, since exporters renumber vertices and triangles.

use super::Mesh;
use crate::text::count;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Diff {
    /// Indices in the new mesh.
    pub added: Vec<usize>,
    /// Indices in the old mesh.
    pub removed: Vec<usize>,
    /// Old and new index of each triangle in the same place with another plane, winding, surface or flags.
    pub changed: Vec<(usize, usize)>,
    /// For each old triangle, the new one in the same place.
    pub successor: Vec<Option<usize>>,
}

impl Diff {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let mut diff = Self { successor: vec![None; old.triangles.len()], ..Self::default() };
        diff.added = (0..new.triangles.len()).collect();
        // Exact twins pair off first, so that a two-sided wall is not taken for two changed ones.
        diff.pair(|i| whole(old, i), |i| whole(new, i));
        diff.changed = diff.pair(|i| old.place(i), |i| new.place(i));
        diff.removed = (0..old.triangles.len()).filter(|&i| diff.successor[i].is_none()).collect();
        diff
    }

    /// Pairs the unmatched triangles that have equal keys, in order. The table holds only indices, as a map of the
    /// keys themselves outgrows the CPU's cache.
    fn pair<K: Hash + Eq>(&mut self, old: impl Fn(usize) -> K, new: impl Fn(usize) -> K) -> Vec<(usize, usize)> {
        const NONE: u32 = u32::MAX;
        let count = self.successor.len();
        let buckets = (2 * count).next_power_of_two();
        // The link after each old triangle, and then the first link of each bucket.
        let mut links = vec![NONE; count + buckets];
        let bucket = |key: &K| count + FxBuildHasher.hash_one(key) as usize % buckets;
        for i in (0..count).rev().filter(|&i| self.successor[i].is_none()) {
            links[i] = std::mem::replace(&mut links[bucket(&old(i))], i as u32);
        }
        let mut pairs = Vec::new();
        self.added.retain(|&j| {
            let key = new(j);
            let mut link = bucket(&key);
            while links[link] != NONE && old(links[link] as usize) != key {
                link = links[link] as usize;
            }
            if links[link] == NONE {
                return true;
            }
            // The match leaves its bucket, so that it is paired only once.
            let i = links[link] as usize;
            links[link] = links[i];
            self.successor[i] = Some(j);
            pairs.push((i, j));
            false
        });
        pairs
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    pub fn summary(&self) -> String {
        format!(
            "{} added, {} removed, {} changed",
            count(self.added.len(), "triangle"),
            self.removed.len(),
            self.changed.len()
        )
    }
}

/// Everything about a triangle but its numbers and which corner comes first.
fn whole(mesh: &Mesh, i: usize) -> impl Hash + Eq + use<> {
    let wound = mesh.corners(i).and_then(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min());
    (wound, mesh.triangles[i].plane, mesh.triangles[i].flag_bits(), mesh.surface(i))
}
