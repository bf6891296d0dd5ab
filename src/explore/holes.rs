//! Which falls are through one hole.

use super::falls::{Blame, Departure, FallClassifier, FallKind};
use super::outcome::Fall;
use super::points::{cell, clusters, middle, near_pairs};
use super::terrain::{Terrain, apart, level, moved};
use super::walk_state::FromPlace;
use crate::collision::queries::{Moving, Point};
use crate::collision::{Escape, EscapeWay, Groups, Move};
use glam::Vec2;
use std::collections::BTreeMap;

/// Falls that leave the floor within this of each other are classed as one.
const SAME_FALL: f32 = 24.0;
/// Falls this close are along one rim, even where that steps up or down by the second.
pub(super) const ALONG_A_RIM: f32 = 80.0;
const STEP_OF_A_RIM: f32 = 200.0;
/// Rims whose middles are this close are one hole, unless there is ground between them.
const ONE_HOLE: f32 = 200.0;
/// A few falls at the end of a rim that is this many times as long are that rim's, whatever stands there.
const FAR_LONGER: usize = 4;
/// A rim with no floor across from it within the first is the level's edge, and the second is the width of a notch in it.
const FURTHEST_SHORE: f32 = 3000.0;
const WIDEST_NOTCH: f32 = 330.0;
const MOST_IN_A_NOTCH: usize = 100;

/// The falls at one spot.
pub(super) struct Leak<'a> {
    /// The easiest is the first.
    pub falls: Vec<&'a FromPlace<Fall>>,
    pub departure: Departure,
    pub blame: Blame,
}

pub(super) struct Hole<'a> {
    pub leaks: Vec<Leak<'a>>,
    /// That of most of them.
    pub kind: FallKind,
}

impl<'a> Leak<'a> {
    pub fn of(terrain: &Terrain, classifier: &FallClassifier, mut falls: Vec<&'a FromPlace<Fall>>) -> Self {
        let order = |fall: &FromPlace<Fall>| (fall.what.difficulty(), fall.what.lost_at);
        falls.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        let fall = falls[0].what;
        let departure = Departure {
            rim: fall.rim(),
            inside: fall.rim(),
            chest: fall.lost_at[1] + terrain.body.shape.check_height,
            heading: fall.attempt.heading(),
            floor: fall.last_floor.map(|floor| floor.touch),
            was_swimming: fall.was_swimming,
        };
        Self { falls, departure, blame: classifier.blame(&departure) }
    }

    /// A flipped floor, a flipped wall and something that is missing each take their own mend.
    fn mend(&self) -> Option<FallKind> {
        Some(self.blame.kind).filter(|kind| matches!(kind, FallKind::ThroughFloor | FallKind::BehindWall))
    }

    /// Whether there is floor again at about its height, within a distance of just beyond the rim.
    fn has_floor_towards(&self, terrain: &Terrain, way: Vec2, within: f32) -> bool {
        let distances = std::iter::successors(Some(8.0), |distance| Some(distance * 1.1 + 16.0));
        distances.take_while(|&distance| distance <= within).any(|distance| {
            let ahead = moved(self.departure.rim, self.blame.outward * 8.0 + way * distance, 40.0);
            terrain.world.floor(ahead, terrain.moving).is_some_and(|floor| floor.y > ahead[1] - 80.0)
        })
    }

    pub fn escape(&self) -> Escape {
        let way = match self.blame.kind {
            _ if self.falls[0].what.attempt.kind == Move::Door => EscapeWay::Door,
            FallKind::ThroughFloor => EscapeWay::ThroughFloor,
            FallKind::BehindWall => EscapeWay::BehindWall,
            FallKind::OverWall => EscapeWay::OverWall,
            FallKind::BesideWall => EscapeWay::BetweenWalls,
            FallKind::OpenEdge => EscapeWay::OffAnEdge,
            FallKind::EndOfWater => EscapeWay::OutOfWater,
            FallKind::NoFloor => EscapeWay::Beyond,
        };
        let feet = self.falls.iter().map(|fall| fall.what.lost_at[1]).fold(self.departure.rim[1], f32::max);
        Escape { way, at: self.departure.rim.into(), outward: self.blame.outward, feet, triangle: self.blame.triangle }
    }

    fn takeoff(&self) -> Point {
        self.falls[0].what.takeoff
    }

    /// He gets here only through the air, from somewhere else.
    fn is_flown_to(&self) -> bool {
        self.falls[0].what.flight() > 20.0
    }
}

pub(super) fn holes<'a>(
    terrain: &Terrain,
    classifier: &FallClassifier,
    falls: &[&'a FromPlace<Fall>],
) -> Vec<Hole<'a>> {
    let mut spots: BTreeMap<[i32; 3], Vec<_>> = BTreeMap::new();
    falls.iter().for_each(|&fall| spots.entry(cell(fall.what.rim(), SAME_FALL)).or_default().push(fall));
    let leaks: Vec<Leak> = spots.into_values().map(|falls| Leak::of(terrain, classifier, falls)).collect();
    let mut groups = Groups::new(leaks.len());
    join_rims(terrain, &leaks, &mut groups);
    join_flights(&leaks, &mut groups);

    let hole = |leaks: Vec<Leak<'a>>| {
        let count = |kind: &FallKind| leaks.iter().filter(|leak| leak.blame.kind == *kind).count();
        let mut kinds: Vec<FallKind> = leaks.iter().map(|leak| leak.blame.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        Some(Hole { kind: kinds.into_iter().max_by_key(count)?, leaks })
    };
    groups.split(leaks).into_iter().flat_map(|rim| without_notches(terrain, rim)).filter_map(hole).collect()
}

/// A piece of floor that is missing at a level's open edge is a fault of its own, which a wall along that edge does not
/// mend. This gives each such notch, and then the rest of the rim.
fn without_notches<'a>(terrain: &Terrain, rim: Vec<Leak<'a>>) -> Vec<Vec<Leak<'a>>> {
    let is_edge = |leak: &&Leak| leak.mend().is_none() && !leak.departure.was_swimming && !leak.is_flown_to();
    let sample: Vec<&Leak> = rim.iter().filter(is_edge).step_by(rim.len().div_ceil(16)).collect();
    let looks_out = |leak: &&&Leak| !leak.has_floor_towards(terrain, leak.blame.outward, FURTHEST_SHORE);
    if 2 * sample.iter().filter(looks_out).count() <= sample.len() {
        return vec![rim];
    }
    let is_enclosed = |leak: &Leak| {
        let has_floor = |way: Vec2| leak.has_floor_towards(terrain, way, WIDEST_NOTCH);
        let outward = leak.blame.outward;
        is_edge(&leak) && (has_floor(outward) || (has_floor(outward.perp()) && has_floor(-outward.perp())))
    };
    let (enclosed, mut rest): (Vec<Leak>, Vec<Leak>) = rim.into_iter().partition(is_enclosed);
    let pieces = clusters(enclosed, ALONG_A_RIM, |leak| leak.departure.rim);
    // A bay of the outline narrows, and a notch has two sides that face each other.
    let is_a_notch = |piece: &Vec<Leak>| {
        let faces = |one: &Leak| piece.iter().any(|other| one.blame.outward.dot(other.blame.outward) < -0.98);
        piece.len() <= MOST_IN_A_NOTCH && piece.iter().filter(|one| faces(one)).count() >= 6
    };
    let (mut holes, bays): (Vec<_>, Vec<_>) = pieces.into_iter().partition(is_a_notch);
    rest.extend(bays.into_iter().flatten());
    holes.push(rest);
    holes
}

fn join_rims(terrain: &Terrain, leaks: &[Leak], groups: &mut Groups) {
    let points: Vec<Point> = leaks.iter().map(|leak| leak.departure.rim).collect();
    let mut unlike = Vec::new();
    near_pairs(&points, ALONG_A_RIM, |a, b| {
        let is_beside = level(points[a]).distance(level(points[b])) < ALONG_A_RIM;
        match is_beside && (points[a][1] - points[b][1]).abs() < STEP_OF_A_RIM {
            true if leaks[a].mend() == leaks[b].mend() => groups.join(a, b),
            true => unlike.push([a, b]),
            false => {}
        }
    });
    let rims = groups.members(0..leaks.len());
    let mut sizes = vec![0; leaks.len()];
    rims.iter().for_each(|rim| sizes[rim[0]] = rim.len());
    // Each joins one rim only, so that it makes no bridge between two.
    let mut strays = BTreeMap::new();
    for [a, b] in unlike.into_iter().map(|pair| pair.map(|leak| groups.first(leak))) {
        let [small, large] = if sizes[a] < sizes[b] { [a, b] } else { [b, a] };
        let is_a_floor = leaks[small].blame.kind == FallKind::ThroughFloor;
        if !is_a_floor && (sizes[small] * FAR_LONGER <= sizes[large] || sizes[small] <= 2) {
            strays.entry(small).or_insert(large);
        }
    }
    strays.into_iter().for_each(|(small, large)| groups.join(small, large));

    let middles: Vec<Point> = rims.iter().map(|rim| middle(rim.iter().map(|&leak| points[leak]))).collect();
    near_pairs(&middles, ONE_HOLE, |a, b| {
        if leaks[rims[a][0]].mend() == leaks[rims[b][0]].mend()
            && apart(middles[a], middles[b]) < ONE_HOLE
            && !is_ground_between(terrain, middles[a], middles[b])
        {
            groups.join(rims[a][0], rims[b][0]);
        }
    });
}

/// Where he only flies to, the fault is where he takes off. So such a rim goes with another that he leaves for there.
fn join_flights(leaks: &[Leak], groups: &mut Groups) {
    let mut is_flown_to = vec![true; leaks.len()];
    for (k, leak) in leaks.iter().enumerate() {
        is_flown_to[groups.first(k)] &= leak.is_flown_to();
    }
    let takeoffs: Vec<Point> = leaks.iter().map(Leak::takeoff).collect();
    let mut joins = BTreeMap::new();
    near_pairs(&takeoffs, ALONG_A_RIM, |a, b| {
        let [one, other] = [a, b].map(|leak| groups.first(leak));
        if one != other && apart(takeoffs[a], takeoffs[b]) < ALONG_A_RIM {
            for (flown_to, rim) in [(one, other), (other, one)].into_iter().filter(|&(rim, _)| is_flown_to[rim]) {
                joins.entry(flown_to).or_insert(rim);
            }
        }
    });
    joins.into_iter().for_each(|(flown_to, rim)| groups.join(flown_to, rim));
}

/// Whether there is room to stand halfway between two points, at about their height.
fn is_ground_between(terrain: &Terrain, a: Point, b: Point) -> bool {
    let (halfway, radius) = (middle([a, b].into_iter()), terrain.body.shape.radius);
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(|aside| {
        let floor = terrain.world.floor(moved(halfway, aside * radius, 30.0), &Moving::default());
        floor.is_some_and(|floor| floor.y > halfway[1] - 30.0)
    })
}
