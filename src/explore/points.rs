//! Sets of points: which lie near each other, their middle, and their length.

use super::terrain::{apart, rounded};
use crate::collision::queries::Point;
use crate::collision::{Groups, Walked};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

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

/// Things that are less than `reach` apart go together, and so does a chain of them. They keep their order.
pub(super) fn clusters<T>(things: Vec<T>, reach: f32, position: impl Fn(&T) -> Point) -> Vec<Vec<T>> {
    let points: Vec<Point> = things.iter().map(position).collect();
    let mut groups = Groups::new(points.len());
    near_pairs(&points, reach, |a, b| {
        if apart(points[a], points[b]) < reach {
            groups.join(a, b);
        }
    });
    groups.split(things)
}

pub(super) fn middle(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f64;
    (points.map(|p| Vec3::from(p).as_dvec3()).sum::<glam::DVec3>() / count).as_vec3().into()
}

/// The cube of this size that holds a point.
pub(super) fn cell(p: Point, size: f32) -> [i32; 3] {
    p.map(|v| (v / size).floor() as i32)
}

/// One of the points in each small cube, to whole units, in an order that does not depend on theirs.
pub(super) fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut cells: BTreeMap<[i32; 3], Point> = BTreeMap::new();
    for point in points.map(rounded) {
        let kept = cells.entry(cell(point, Walked::EXTENT_SPACING)).or_insert(point);
        *kept = if point < *kept { point } else { *kept };
    }
    cells.into_values().collect()
}

/// Of the line that the points lie along, which may branch.
pub(super) fn length(points: &[Point]) -> f32 {
    const STRIDE: f32 = 64.0;
    let mut apart_enough: Vec<bool> = vec![true; points.len()];
    let mut pairs = Vec::new();
    near_pairs(points, 3.0 * STRIDE, |a, b| {
        apart_enough[b] &= !apart_enough[a] || apart(points[a], points[b]) >= STRIDE;
        if apart_enough[a] && apart_enough[b] {
            pairs.push((apart(points[a], points[b]), a, b));
        }
    });
    pairs.retain(|&(_, _, b)| apart_enough[b]);
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (mut groups, mut length) = (Groups::new(points.len()), STRIDE);
    for (distance, a, b) in pairs {
        if groups.first(a) != groups.first(b) {
            groups.join(a, b);
            length += distance;
        }
    }
    length
}

/// Points all over a triangle, about `spacing` apart unless that would make more than 16 along a side.
pub(super) fn all_over(corners: [Point; 3], spacing: f32) -> impl Iterator<Item = Point> {
    const MOST_ACROSS: f32 = 16.0;
    let [a, b, c] = corners.map(Vec3::from);
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let parts = (longest / spacing).ceil().clamp(1.0, MOST_ACROSS) as usize;
    let point = move |i: usize, k: usize| (a + ((b - a) * i as f32 + (c - a) * k as f32) / parts as f32).into();
    (0..=parts).flat_map(move |i| (0..=parts - i).map(move |k| point(i, k)))
}
