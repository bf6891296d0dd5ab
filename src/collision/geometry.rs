//! Plain geometry on a triangle's corners, for what the game has no query for.

use super::touch::Point;
use super::{Vertex, cross, vector};
use glam::{DVec3, Vec3Swizzles};

pub fn widen(p: Point) -> DVec3 {
    DVec3::from_array(p.map(f64::from))
}

/// Where the vertical line through `p` meets a triangle, edges included.
pub fn height_at(corners: [Vertex; 3], p: Point) -> Option<f32> {
    let (t, q) = (corners.map(vector), widen(p).xz());
    let weights = [0, 1, 2].map(|i| (t[(i + 1) % 3].xz() - q).perp_dot(t[(i + 2) % 3].xz() - q));
    let area: f64 = weights.iter().sum();
    let over = area.abs() > 0.5 && weights.iter().all(|w| w * area >= 0.0);
    over.then(|| ((0..3).map(|i| weights[i] * t[i].y).sum::<f64>() / area) as f32)
}

/// Whether the line from `from` to `to` passes through a triangle, by its corners alone.
/// `Some(true)` if it comes from the side that the winding faces.
pub fn crossing(corners: [Vertex; 3], from: Point, to: Point) -> Option<bool> {
    let (t, n, from, to) = (corners.map(vector), cross(corners), widen(from), widen(to));
    let (before, after) = (n.dot(from - t[0]), n.dot(to - t[0]));
    if (before > 0.0) == (after > 0.0) {
        return None;
    }
    let q = from + (to - from) * (before / (before - after));
    (0..3).all(|i| (t[(i + 1) % 3] - t[i]).cross(q - t[i]).dot(n) >= 0.0).then_some(before > 0.0)
}

/// To the nearest point of a triangle, which may have no area.
pub fn distance_to_triangle(corners: [Vertex; 3], p: Point) -> f32 {
    let (t, n, p) = (corners.map(vector), cross(corners), widen(p));
    let sides = [0, 1, 2].map(|i| (t[(i + 1) % 3] - t[i], p - t[i]));
    if sides.iter().all(|(side, to_p)| side.cross(*to_p).dot(n) > 0.0) {
        return n.normalize().dot(p - t[0]).abs() as f32;
    }
    let to_side = |(side, to_p): (DVec3, DVec3)| {
        to_p.distance(side * (to_p.dot(side) / side.length_squared().max(1.0)).clamp(0.0, 1.0))
    };
    sides.into_iter().map(to_side).fold(f64::MAX, f64::min) as f32
}
