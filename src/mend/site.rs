//! The place of a finding, and the questions that a repair asks about the mesh there.

use super::change::point;
use crate::collision::queries::{Face, LineTest, Moving, World};
use crate::collision::surface::Special;
use crate::collision::{Class, Escape, EscapeWay, Finding, Vertex};
use crate::explore::{facing, nearest_on};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// He meets walls this far above his feet as he runs.
pub(super) const CHEST: f32 = 22.0;
/// No hop or jump lifts his chest this far above the highest that his feet have been seen.
pub(super) const OUT_OF_REACH: f32 = 100.0;

pub(super) struct Site<'a> {
    pub world: &'a World,
    pub escapes: Vec<Escape>,
    /// The findings that are to be mended, and those of the rules on the triangles that they blame.
    pub faults: Vec<&'a Finding>,
}

/// A wall where it passes through one height. Its front is to the left of the way from its start to its end.
#[derive(Debug, Clone, Copy)]
pub(super) struct WallCut {
    pub triangle: usize,
    pub start: CutEnd,
    pub end: CutEnd,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CutEnd {
    pub at: Vec2,
    /// The side of the triangle that it lies on, from the lower corner to the higher.
    pub side: [Vertex; 2],
}

/// A direction in x and z.
pub(super) fn flat(way: Vec2) -> Vec3 {
    Vec3::new(way.x, 0.0, way.y)
}

pub(super) fn distance_to_line(ends: [Vec2; 2], p: Vec2) -> f32 {
    nearest_on(ends, p).distance(p)
}

impl WallCut {
    pub fn ends(&self) -> [Vec2; 2] {
        [self.start.at, self.end.at]
    }

    pub fn front(&self) -> Vec2 {
        (self.end.at - self.start.at).perp().normalize_or_zero()
    }
}

impl Site<'_> {
    pub fn escapes_by(&self, ways: &[EscapeWay]) -> impl Iterator<Item = &Escape> {
        self.escapes.iter().filter(|escape| ways.contains(&escape.way))
    }

    /// The first floor below a point, and the point on it.
    pub fn floor_below(&self, p: Vec3) -> Option<(usize, Vec3)> {
        let floor = self.world.floor(p.into(), &Moving::default())?;
        Some((floor.touch.scene()?, p.with_y(floor.y)))
    }

    /// The same, if it is no more than `within` above or below the point.
    pub fn floor_at(&self, p: Vec3, within: f32) -> Option<(usize, Vec3)> {
        self.floor_below(p + Vec3::Y * within).filter(|(_, on_it)| on_it.y > p.y - within)
    }

    /// The first wall whose front a line meets, and where.
    pub fn wall_between(&self, from: Vec3, to: Vec3) -> Option<(usize, Vec3)> {
        let hit = self.world.line(from.into(), to.into(), LineTest::WALLS, &Moving::default())?;
        Some((hit.touch.scene()?, hit.at.into()))
    }

    /// Whether a line meets the back of a wall first, and so comes from outside that wall's room.
    pub fn meets_a_back(&self, from: Vec3, to: Vec3) -> bool {
        let hit = self.world.line(from.into(), to.into(), LineTest::WALLS_FROM_EITHER_SIDE, &Moving::default());
        hit.and_then(|hit| hit.touch.scene()).is_some_and(|wall| self.world.faces[wall].distance(from.into()) < 0.0)
    }

    /// `top`, or the height of whatever lies between that and his head, so that a wall stays in its own storey.
    pub fn headroom(&self, floor: Vec3, top: f32) -> f32 {
        let test = LineTest { walls: false, ..LineTest::ANYTHING };
        let [from, to] = [floor.y + 50.0, top].map(|y| floor.with_y(y).into());
        self.world.line(from, to, test, &Moving::default()).map_or(top, |hit| hit.at[1])
    }

    pub fn is_void(&self, triangle: usize) -> bool {
        let surface = self.world.mesh.surface(triangle);
        surface.is_some_and(|surface| Special::of(surface, self.world.engine.game()) == Some(Special::Void))
    }

    /// Those whose boxes come within `reach` of a point, seen from above, with their corners.
    pub fn walls_near(&self, p: Vec2, reach: f32) -> impl Iterator<Item = (usize, &Face, [Vertex; 3])> {
        let is_near =
            move |face: &Face| p.clamp(Vec3::from(face.min).xz(), Vec3::from(face.max).xz()).distance(p) < reach;
        let near = self.world.faces.iter().enumerate().filter(move |(_, face)| !face.is_skipped && is_near(face));
        let walls = near.filter(|&(index, _)| self.world.mesh.triangles[index].plane.class() == Class::Wall);
        walls.filter_map(|(index, face)| Some((index, face, self.world.mesh.corners(index)?)))
    }

    /// The walls within `reach` of a point, at its height.
    pub fn cuts_near(&self, p: Vec3, reach: f32) -> Vec<WallCut> {
        let cut = |(triangle, face, corners): (usize, &Face, [Vertex; 3])| {
            let crossing = |k: usize| {
                let mut side = [corners[k], corners[(k + 1) % 3]];
                side.sort_by_key(|corner| corner[1]);
                let [low, high] = side.map(point);
                (low.y <= p.y && p.y < high.y)
                    .then(|| CutEnd { at: low.lerp(high, (p.y - low.y) / (high.y - low.y)).xz(), side })
            };
            let mut crossings = (0..3).filter_map(crossing);
            let cut = WallCut { triangle, start: crossings.next()?, end: crossings.next()? };
            Some(if cut.front().dot(facing(face)) > 0.0 {
                cut
            } else {
                WallCut { start: cut.end, end: cut.start, ..cut }
            })
        };
        let cuts = self.walls_near(p.xz(), reach).filter_map(cut);
        cuts.filter(|cut| distance_to_line(cut.ends(), p.xz()) < reach).collect()
    }
}
