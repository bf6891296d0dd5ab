//! Which points lie near each other, and their middle.

use crate::collision::queries::Point;
use glam::Vec3;
use rustc_hash::FxHashMap;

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
