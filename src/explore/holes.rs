//! What lets the player out at each fall, and which falls are through one hole.

use super::groups::{Groups, middle, near_pairs};
use super::outcome::Fall;
use super::search::FromPlace;
use super::terrain::{Terrain, apart, level, moved};
use crate::collision::cross;
use crate::collision::geometry::height_at;
use crate::collision::queries::{Face, LineTest, Moving, Point};
use glam::Vec2;

/// Falls this close, that leave the floor to the same side, are along one rim.
const ALONG_A_RIM: f32 = 80.0;
/// Rims whose middles are this close are one hole, unless there is ground between them.
const ONE_HOLE: f32 = 200.0;
/// So are those that touch, if none reaches further than this from its middle.
const SMALL_RIM: f32 = 230.0;

/// What lets him out, and the triangle to blame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Cause {
    ThroughFloor,
    BehindWall,
    OverWall,
    BesideWall,
    OpenEdge,
    EndOfWater,
}

pub(super) struct Leak {
    pub fall: FromPlace<Fall>,
    pub rim: Point,
    /// The side to which he leaves the floor.
    pub outward: Vec2,
    pub cause: Cause,
    pub blamed: Option<usize>,
}

impl Leak {
    pub fn of(terrain: &Terrain, fall: FromPlace<Fall>, bad_floors: &[usize]) -> Self {
        let (rim, heading) = (fall.what.rim(), fall.what.approach.heading);
        let floor = fall.what.last_floor.map(|floor| floor.touch);
        let outward = floor.map_or(heading, |floor| nearest_side(&terrain.face(floor), level(rim)));
        let (cause, blamed) = match (bad_floor_at(terrain, rim, bad_floors), wall_at(terrain, &fall.what, outward)) {
            (Some(bad_floor), _) => (Cause::ThroughFloor, Some(bad_floor)),
            (None, Some((cause, wall))) => (cause, Some(wall)),
            (None, None) if floor.is_none() => (Cause::EndOfWater, None),
            (None, None) => (Cause::OpenEdge, floor.and_then(|floor| floor.scene())),
        };
        Self { fall, rim, outward, cause, blamed }
    }

    fn is_along_a_rim_with(&self, other: &Self) -> bool {
        let is_same_side = self.cause == Cause::ThroughFloor || self.outward.dot(other.outward) > 0.6;
        let is_of_a_floor = |leak: &Self| leak.cause == Cause::ThroughFloor;
        is_same_side && is_of_a_floor(self) == is_of_a_floor(other) && apart(self.rim, other.rim) < ALONG_A_RIM
    }
}

/// The outward normal of the side of a floor that is nearest to `p`.
fn nearest_side(floor: &Face, p: Vec2) -> Vec2 {
    let corners = floor.corners.map(level);
    let side = |k: usize| {
        let (a, along) = (corners[k], corners[(k + 1) % 3] - corners[k]);
        let nearest = a + along * ((p - a).dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0);
        let normal = along.perp().normalize_or_zero();
        (nearest.distance(p), normal * -normal.dot(corners[(k + 2) % 3] - a).signum())
    };
    (0..3).map(side).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::Y, |(_, outward)| outward)
}

fn whole_corners(face: &Face) -> [[i16; 3]; 3] {
    face.corners.map(|corner| corner.map(|v| v as i16))
}

/// The triangles that lie as floors do, and that face down or have a plane which does not fit them.
pub(super) fn bad_floors(terrain: &Terrain) -> Vec<usize> {
    let is_bad = |face: &Face| {
        let fits = face.normal[1] > 0.0 && face.corners.iter().all(|&corner| face.distance(corner).abs() < 10.0);
        !face.is_skipped && !fits && cross(whole_corners(face)).normalize_or_zero().y.abs() > 0.5
    };
    terrain.world.faces.iter().enumerate().filter(|(_, face)| is_bad(face)).map(|(index, _)| index).collect()
}

fn bad_floor_at(terrain: &Terrain, rim: Point, bad_floors: &[usize]) -> Option<usize> {
    bad_floors.iter().copied().find(|&index| {
        let face = &terrain.world.faces[index];
        let is_there = || height_at(whole_corners(face), rim).is_some_and(|y| (y - rim[1]).abs() < 20.0);
        face.spans(0, rim) && face.spans(2, rim) && is_there()
    })
}

/// The wall that stands where he leaves the floor, and how he gets by it.
fn wall_at(terrain: &Terrain, fall: &Fall, outward: Vec2) -> Option<(Cause, usize)> {
    const EITHER_SIDE: LineTest = LineTest { one_sided: false, ..LineTest::WALLS };
    let rim = fall.rim();
    let across = |aside: f32, y: f32| {
        let middle = moved([rim[0], y, rim[2]], outward.perp() * aside, 0.0);
        let [from, to] = [4.0, -30.0].map(|out| moved(middle, outward * out, 0.0));
        terrain.world.line(from, to, EITHER_SIDE, &Moving::default())?.touch.scene()
    };
    let faces_out = |wall: usize| level(terrain.world.faces[wall].normal).dot(outward) > 0.0;
    let chest = fall.lost_at[1] + terrain.body.shape.check_height;
    if let Some(wall) = across(0.0, chest).filter(|&wall| faces_out(wall) && chest > rim[1] + 1.0) {
        return Some((Cause::BehindWall, wall));
    }
    if let Some(wall) = across(0.0, rim[1] + 15.0).filter(|&wall| !faces_out(wall)) {
        let is_under = terrain.world.faces[wall].max[1] > chest;
        return Some((if is_under { Cause::BesideWall } else { Cause::OverWall }, wall));
    }
    let beside = [8.0, -8.0, 24.0, -24.0].into_iter().find_map(|aside| across(aside, chest));
    beside.map(|wall| (Cause::BesideWall, wall))
}

/// The leaks of each hole. A long rim is a hole of its own, so that a missing wall does not hide a pit beside it.
pub(super) fn holes(terrain: &Terrain, leaks: &[Leak]) -> Vec<Vec<usize>> {
    let (points, mut groups): (Vec<Point>, _) = (leaks.iter().map(|leak| leak.rim).collect(), Groups::of(leaks.len()));
    near_pairs(&points, ALONG_A_RIM, |a, b| {
        if leaks[a].is_along_a_rim_with(&leaks[b]) {
            groups.join(a, b);
        }
    });
    let rims = groups.members(0..leaks.len());
    let middles: Vec<Point> = rims.iter().map(|rim| middle(rim.iter().map(|&leak| points[leak]))).collect();
    let mut reaches = vec![0.0; leaks.len()];
    for (rim, &middle) in rims.iter().zip(&middles) {
        let reach = rim.iter().map(|&leak| apart(points[leak], middle)).fold(0.0, f32::max);
        rim.iter().for_each(|&leak| reaches[leak] = reach);
    }
    let is_of_a_floor = |leak: usize| leaks[leak].cause == Cause::ThroughFloor;
    near_pairs(&points, ALONG_A_RIM, |a, b| {
        if (reaches[a].max(reaches[b]) < SMALL_RIM || reaches[a].min(reaches[b]) == 0.0)
            && is_of_a_floor(a) == is_of_a_floor(b)
            && apart(points[a], points[b]) < ALONG_A_RIM
        {
            groups.join(a, b);
        }
    });
    near_pairs(&middles, ONE_HOLE, |a, b| {
        if is_of_a_floor(rims[a][0]) == is_of_a_floor(rims[b][0])
            && apart(middles[a], middles[b]) < ONE_HOLE
            && !is_ground_between(terrain, middles[a], middles[b])
        {
            groups.join(rims[a][0], rims[b][0]);
        }
    });
    groups.members(0..leaks.len())
}

/// Whether there is room to stand halfway between two points, at about their height.
fn is_ground_between(terrain: &Terrain, a: Point, b: Point) -> bool {
    let (halfway, radius) = (middle([a, b].into_iter()), terrain.body.shape.radius);
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(|aside| {
        let floor = terrain.world.floor(moved(halfway, aside * radius, 30.0), &Moving::default());
        floor.is_some_and(|floor| floor.y > halfway[1] - 30.0)
    })
}
