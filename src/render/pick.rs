//! What lies under a point of a picture.

use super::ScreenPoint;
use crate::collision::{Mesh, Vertex};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// The point of a triangle that is drawn nearest to a point of the picture.
#[derive(Debug, Clone, Copy)]
pub struct PickedPoint {
    pub point: [f32; 3],
    /// How far away it is drawn, in pixels.
    pub miss: f32,
    /// Greater is nearer to the viewer.
    pub depth: f32,
}

/// Of a triangle that is seen edge on, as a wall is from above, it gives the point nearest to the viewer.
pub fn hit(corners: [Vertex; 3], at: Vec2, project: &impl Fn([f32; 3]) -> ScreenPoint) -> PickedPoint {
    let corners = corners.map(|corner| Vec3::from(corner.map(f32::from)));
    let drawn = corners.map(|corner| Vec3::from(project(corner.into())).xy() - at);
    let hit_at = |point: Vec3| {
        let [x, y, depth] = project(point.into());
        PickedPoint { point: point.into(), miss: at.distance(Vec2::new(x, y)), depth }
    };
    let [a, b, c] = drawn;
    let (weights, area) = (Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)), (b - a).perp_dot(c - a));
    if area.abs() > 1e-4 && (weights / area).cmpge(Vec3::ZERO).all() {
        let [along_b, along_c] = [1, 2].map(|k| (corners[k] - corners[0]) * (weights[k] / area));
        return hit_at(corners[0] + along_b + along_c);
    }
    let [first, second, third] = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
        let side = drawn[to] - drawn[from];
        let along = (-drawn[from].dot(side) / side.length_squared().max(1e-9)).clamp(0.0, 1.0);
        hit_at(corners[from].lerp(corners[to], along))
    });
    let better = |best: PickedPoint, other: PickedPoint| {
        let is_better =
            if (other.miss - best.miss).abs() < 0.01 { other.depth > best.depth } else { other.miss < best.miss };
        if is_better { other } else { best }
    };
    [second, third].into_iter().fold(first, better)
}

/// Every triangle at a point, whichever way it faces and whatever hides it, the nearest to the viewer first.
/// One that is seen edge on counts if it is within `reach` pixels.
pub fn stack(mesh: &Mesh, at: Vec2, reach: f32, project: &impl Fn([f32; 3]) -> ScreenPoint) -> Vec<usize> {
    let under = |(i, _, corners): (usize, _, [Vertex; 3])| {
        let [a, b, c] = corners.map(|corner| Vec3::from(project(corner.map(f32::from))).xy());
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let is_thin = (b - a).perp_dot(c - a).abs() <= longest * reach;
        let hit = hit(corners, at, project);
        (hit.miss <= if is_thin { reach } else { 0.01 }).then_some((i, hit.depth))
    };
    let mut stack: Vec<(usize, f32)> = mesh.whole().filter_map(under).collect();
    stack.sort_by(|a, b| b.1.total_cmp(&a.1));
    stack.into_iter().map(|(i, _)| i).collect()
}
