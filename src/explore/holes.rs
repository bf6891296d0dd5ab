//! Which falls are through one hole.

use super::falls::{Blame, Departure, FallClassifier, FallKind};
use super::outcome::Fall;
use super::points::{middle, near_pairs};
use super::terrain::{Terrain, apart, moved};
use super::walk_state::FromPlace;
use crate::collision::Groups;
use crate::collision::queries::{Moving, Point};
use glam::Vec2;

/// Falls this close, that leave the floor to the same side, are along one rim.
const ALONG_A_RIM: f32 = 80.0;
/// Rims whose middles are this close are one hole, unless there is ground between them.
const ONE_HOLE: f32 = 200.0;
/// So are those that touch, if none reaches further than this from its middle.
const SMALL_RIM: f32 = 230.0;

pub(super) struct Leak {
    pub fall: FromPlace<Fall>,
    pub departure: Departure,
    pub blame: Blame,
}

impl Leak {
    pub fn of(terrain: &Terrain, classifier: &FallClassifier, fall: FromPlace<Fall>) -> Self {
        let Fall { approach, last_floor, lost_at, was_swimming, .. } = fall.what;
        let departure = Departure {
            rim: fall.what.rim(),
            inside: fall.what.rim(),
            chest: lost_at[1] + terrain.body.shape.check_height,
            heading: approach.heading,
            floor: last_floor.map(|floor| floor.touch),
            was_swimming,
        };
        Self { fall, departure, blame: classifier.blame(&departure) }
    }

    fn is_along_a_rim_with(&self, other: &Self) -> bool {
        let is_same_side =
            self.blame.kind == FallKind::ThroughFloor || self.blame.outward.dot(other.blame.outward) > 0.6;
        let is_of_a_floor = |leak: &Self| leak.blame.kind == FallKind::ThroughFloor;
        is_same_side
            && is_of_a_floor(self) == is_of_a_floor(other)
            && apart(self.departure.rim, other.departure.rim) < ALONG_A_RIM
    }
}

/// The leaks of each hole. A long rim is a hole of its own, so that a missing wall does not hide a pit beside it.
pub(super) fn holes(terrain: &Terrain, leaks: &[Leak]) -> Vec<Vec<usize>> {
    let (points, mut groups): (Vec<Point>, _) =
        (leaks.iter().map(|leak| leak.departure.rim).collect(), Groups::new(leaks.len()));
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
    let is_of_a_floor = |leak: usize| leaks[leak].blame.kind == FallKind::ThroughFloor;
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
