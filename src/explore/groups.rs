//! Gathering points and places into groups.

use crate::collision::queries::Point;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// Which group each item is in, as groups are joined.
pub(super) struct Groups(Vec<u32>);

impl Groups {
    pub fn of(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// The members of each group that has any of `items`, in order.
    pub fn members(&mut self, items: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut members: std::collections::BTreeMap<usize, Vec<usize>> = Default::default();
        items.for_each(|item| members.entry(self.root(item)).or_default().push(item));
        members.into_values().collect()
    }
}

/// Calls `visit` for each pair of points that may be within `reach`.
pub(super) fn near_pairs(points: &[Point], reach: f32, mut visit: impl FnMut(usize, usize)) {
    let mut squares: FxHashMap<[i32; 2], Vec<usize>> = FxHashMap::default();
    for (index, point) in points.iter().enumerate() {
        let [x, z] = [point[0], point[2]].map(|v| (v / reach).floor() as i32);
        for square in (0..9).map(|k| [x + k % 3 - 1, z + k / 3 - 1]) {
            squares.get(&square).into_iter().flatten().for_each(|&other| visit(other, index));
        }
        squares.entry([x, z]).or_default().push(index);
    }
}

pub(super) fn middle(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f64;
    (points.map(|p| Vec3::from(p).as_dvec3()).sum::<glam::DVec3>() / count).as_vec3().into()
}
