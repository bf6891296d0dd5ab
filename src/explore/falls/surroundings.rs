//! The triangles around a fall, measured by their corners, as the stored planes may be what is wrong.

use crate::collision::geometry::{crossing, height_at};
use crate::collision::queries::Point;
use crate::collision::surface::is_crawlspace;
use crate::collision::{Flag, Vertex, cross, lint};
use crate::explore::terrain::{cut, level, nearest_on};
use crate::level::Scene;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Nothing further from the fall than this is looked at.
const REACH: f32 = 1200.0;
/// Of more triangles than this, only the nearest are.
const MOST_TRIANGLES: usize = 4000;
/// Floors this close in height are at one level.
const SAME_LEVEL: f32 = 40.0;
/// He meets walls this far above his feet.
pub const CHEST: f32 = 26.0;

#[derive(Clone, Copy)]
pub struct NearTriangle {
    pub triangle: usize,
    pub corners: [Vertex; 3],
    /// The stored normal, which is the side that the game takes for the front.
    pub front: Vec3,
    pub is_wall: bool,
    /// It has a sound plane and does not ignore actors.
    pub is_solid: bool,
}

/// A line on the plan: the side of a floor, or a wall at one height.
#[derive(Clone, Copy)]
pub struct PlanLine {
    pub triangle: usize,
    pub ends: [Vec2; 2],
    pub is_wall: bool,
}

pub struct Surroundings {
    pieces: Vec<NearTriangle>,
}

impl NearTriangle {
    /// `None` for a triangle that the mesh lacks, that has no area, or that is a wall which he is meant to pass.
    pub fn of(scene: &Scene, triangle: usize) -> Option<Self> {
        let (mesh, engine) = (&scene.mesh, scene.engine());
        let (record, corners) = (mesh.triangles.get(triangle)?, mesh.corners(triangle)?);
        let is_wall = cross(corners).try_normalize()?.y.abs() <= 0.5;
        let ignores_him = Flag::IGNORE_ACTORS.on(record);
        if is_wall && (ignores_him || is_crawlspace(mesh.surface(triangle).unwrap_or_default(), engine.game())) {
            return None;
        }
        let is_solid = !ignores_him && lint::plane_fault(mesh, triangle, engine).is_none();
        let front = Vec3::from(record.plane.normal.map(f32::from)).normalize_or_zero();
        Some(Self { triangle, corners, front, is_wall, is_solid })
    }

    pub fn points(&self) -> [Vec3; 3] {
        self.corners.map(|corner| Vec3::from(corner.map(f32::from)))
    }

    pub fn holds_him(&self) -> bool {
        self.is_solid && self.front.y > 0.0
    }

    fn sides(&self) -> [[Vec3; 2]; 3] {
        let [a, b, c] = self.points();
        [[a, b], [b, c], [c, a]]
    }

    /// Where a wall passes through a height.
    fn cut_at(&self, y: f32) -> Option<[Vec2; 2]> {
        cut(self.points().map(Point::from), y)
    }
}

impl PlanLine {
    pub fn along(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).normalize_or_zero()
    }

    pub fn nearest_to(&self, p: Vec2) -> Vec2 {
        nearest_on(self.ends, p)
    }

    /// How far a ray goes before it meets this line.
    pub fn met_after(&self, from: Vec2, heading: Vec2) -> Option<f32> {
        let (to_start, along) = (self.ends[0] - from, self.ends[1] - self.ends[0]);
        let turn = heading.perp_dot(along);
        let (distance, share) = (to_start.perp_dot(along) / turn, to_start.perp_dot(heading) / turn);
        ((0.0..REACH).contains(&distance) && (0.0..=1.0).contains(&share)).then_some(distance)
    }
}

impl Surroundings {
    pub fn of(scene: &Scene, centre: Point) -> Self {
        let distance = |corners: [Vertex; 3]| {
            let [a, b, c] = corners.map(|corner| level(corner.map(f32::from)));
            level(centre).clamp(a.min(b).min(c), a.max(b).max(c)).distance(level(centre))
        };
        let mut near: Vec<_> = scene.mesh.whole().filter(|&(_, _, corners)| distance(corners) < REACH).collect();
        if near.len() > MOST_TRIANGLES {
            near.select_nth_unstable_by(MOST_TRIANGLES, |a, b| distance(a.2).total_cmp(&distance(b.2)));
            near.truncate(MOST_TRIANGLES);
        }
        Self { pieces: near.into_iter().filter_map(|(triangle, ..)| NearTriangle::of(scene, triangle)).collect() }
    }

    pub fn piece(&self, triangle: usize) -> Option<&NearTriangle> {
        self.pieces.iter().find(|piece| piece.triangle == triangle)
    }

    fn over(&self, p: Point) -> impl Iterator<Item = (&NearTriangle, f32)> {
        self.pieces.iter().filter_map(move |piece| Some((piece, height_at(piece.corners, p)?)))
    }

    /// The highest floor that would catch him from `p`, with its height. A plane may lie a little under its corners.
    pub fn floor_below(&self, p: Point) -> Option<(&NearTriangle, f32)> {
        self.over(p).filter(|(piece, y)| piece.holds_him() && *y <= p[1] + 6.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A triangle that lies as a floor does at about the height of `p`, and either holds him or does not.
    pub fn floor_at(&self, p: Point, holds_him: bool) -> Option<&NearTriangle> {
        let mut near = self.over(p).filter(|(piece, y)| !piece.is_wall && (y - p[1]).abs() < SAME_LEVEL);
        near.find(|(piece, _)| piece.holds_him() == holds_him).map(|(piece, _)| piece)
    }

    pub fn wall_between(&self, from: Point, to: Point) -> Option<&NearTriangle> {
        self.pieces.iter().find(|piece| piece.is_wall && crossing(piece.corners, from, to).is_some())
    }

    /// What bounds a hole in the floor at the height of `p`: the sides of floors, and walls. The nearest comes first.
    pub fn borders(&self, p: Point) -> Vec<PlanLine> {
        let mut borders = Vec::new();
        for piece in &self.pieces {
            let border = |ends| PlanLine { triangle: piece.triangle, ends, is_wall: piece.is_wall };
            if piece.is_wall {
                borders.extend(piece.cut_at(p[1] + CHEST).map(border));
            } else if piece.holds_him() {
                let is_level =
                    |[a, b]: &[Vec3; 2]| a.y.min(b.y) - SAME_LEVEL < p[1] && p[1] < a.y.max(b.y) + SAME_LEVEL;
                borders.extend(piece.sides().into_iter().filter(is_level).map(|[a, b]| border([a.xz(), b.xz()])));
            }
        }
        let distance = |border: &PlanLine| border.nearest_to(level(p)).distance(level(p));
        borders.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        borders
    }
}
