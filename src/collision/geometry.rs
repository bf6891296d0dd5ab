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

/// The point of a triangle that is nearest to `p`. The triangle may have no area.
pub fn nearest_on_triangle(corners: [Point; 3], p: Point) -> DVec3 {
    let ([a, b, c], p) = (corners.map(widen), widen(p));
    let (normal, sides) = ((b - a).cross(c - a), [(a, b - a), (b, c - b), (c, a - c)]);
    if sides.iter().all(|&(from, side)| side.cross(p - from).dot(normal) > 0.0) {
        return a + (p - a).reject_from(normal);
    }
    let on_side = |(from, side): (DVec3, DVec3)| {
        from + side * ((p - from).dot(side) / side.length_squared().max(1.0)).clamp(0.0, 1.0)
    };
    sides.map(on_side).into_iter().min_by(|one, other| one.distance(p).total_cmp(&other.distance(p))).unwrap_or(a)
}

pub fn distance_to_triangle(corners: [Vertex; 3], p: Point) -> f32 {
    nearest_on_triangle(corners.map(|corner| corner.map(f32::from)), p).distance(widen(p)) as f32
}
