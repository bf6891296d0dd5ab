//! How much of the floor the player has been on. A floor may be far larger than the part of it that he can get to, so
//! each is cut into small parts, and every part is asked about.

use super::body::InDeepWater;
use super::runner::Stance;
use super::scout::headings;
use super::terrain::moved;
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::{LineTest, Point};
use crate::collision::surface::Special;
use crate::collision::{Class, Flag, Game, Mesh, centre};
use crate::text;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;

/// No side of a part is longer than this, unless that would make more than about so many parts.
const LONGEST_SIDE: f32 = 48.0;
const MOST_PARTS: f32 = 40_000.0;
/// Floor that is further above or below him than this is out of his reach.
const HIGHEST_STEP: f32 = 40.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Coverage {
    /// The part of the floor's area that he has been on, from 0 to 1. Exits and void planes are no floor to stand on.
    pub share: f64,
    /// For each triangle, whether he has been on any of it.
    pub reached: Vec<bool>,
    /// For each floor that he has been on only some of, the rest of it.
    pub missed_parts: BTreeMap<usize, Vec<[Point; 3]>>,
    /// For each floor that he has been on, the parts that he has not got to unaided. They include those that he missed.
    pub helped_parts: BTreeMap<usize, Vec<[Point; 3]>>,
    /// The part of `share` that takes an item, an actor, or a start that is no spawn.
    pub helped_share: f64,
}

type FloorPart = [Vec3; 3];

impl Coverage {
    /// `has_been_at` is asked about points on the floors that are `reached`.
    pub fn measure(mesh: &Mesh, game: Game, reached: Vec<bool>, has_been_at: impl Fn(Point) -> bool + Sync) -> Self {
        let (mut floor_area, mut touched) = (0.0, Vec::new());
        for (index, triangle, corners) in mesh.whole() {
            let special = mesh.surface(index).and_then(|surface| Special::of(surface, game));
            let takes_him_away = matches!(special, Some(Special::Exit | Special::Void));
            if triangle.plane.class() != Class::Floor || Flag::IGNORE_ACTORS.on(triangle) || takes_him_away {
                continue;
            }
            let floor = corners.map(|corner| Vec3::from(corner.map(f32::from)));
            floor_area += area(floor);
            if reached[index] {
                touched.push((index, floor));
            }
        }

        let touched_area: f64 = touched.iter().map(|&(_, floor)| area(floor)).sum();
        // Slivers take many parts for their area.
        let touched_length: f32 = touched.iter().map(|&(_, floor)| side(longest_side_first(floor))).sum();
        let by_area = (8.0 * touched_area as f32 / MOST_PARTS).sqrt();
        let longest_side = LONGEST_SIDE.max(by_area).max(4.0 * touched_length / MOST_PARTS);
        let missed_of = |&(index, floor): &(usize, FloorPart)| {
            let mut missed = Vec::new();
            find_missed(floor, longest_side, &has_been_at, &mut missed);
            (index, missed)
        };
        let missed: Vec<(usize, Vec<FloorPart>)> = touched.par_iter().map(missed_of).collect();

        let (mut reached_area, mut missed_parts) = (touched_area, BTreeMap::new());
        for (index, parts) in missed.into_iter().filter(|(_, parts)| !parts.is_empty()) {
            reached_area -= parts.iter().copied().map(area).sum::<f64>();
            missed_parts.insert(index, parts.into_iter().map(|part| part.map(Point::from)).collect());
        }
        let share = if floor_area > 0.0 { (reached_area / floor_area).clamp(0.0, 1.0) } else { 0.0 };
        Self { share, reached, missed_parts, ..Self::default() }
    }

    /// Given that of the places that he gets to unaided.
    pub(super) fn with_help(self, mut unaided: Self) -> Self {
        unaided.missed_parts.retain(|floor, parts| self.missed_parts.get(floor) != Some(parts));
        Self { helped_share: (self.share - unaided.share).max(0.0), helped_parts: unaided.missed_parts, ..self }
    }

    pub fn unaided_share(&self) -> f64 {
        self.share - self.helped_share
    }

    pub fn in_words(&self) -> String {
        reach_in_words(self.share, self.unaided_share())
    }
}

/// Such as "reached 98% of the floor: 61% unaided and 37% with help".
pub fn reach_in_words(share: f64, unaided: f64) -> String {
    // The parts add up as they are shown.
    let unaided = (unaided * 100.0 + 1e-9).floor() / 100.0;
    let [all, alone, helped] = [share, unaided, share - unaided].map(text::percent);
    if all == alone {
        format!("reached {all} of the floor")
    } else {
        format!("reached {all} of the floor: {alone} unaided and {helped} with help")
    }
}

/// The floor that a walk has stood on, or swum over, from the places that `count`.
pub(super) fn of_walk(walk: &WalkState, counts: &(dyn Fn(PlaceId) -> bool + Sync)) -> Coverage {
    let has_been_beside = |p: Point, stance: Stance| has_been_beside(walk, counts, p, stance);
    let (terrain, world) = (walk.terrain, walk.terrain.world);
    let swimmers = walk.places.iter().filter(|place| place.stance == Stance::Water);
    let rooms_swum_in: BTreeSet<Option<u8>> = swimmers.map(|place| place.room).collect();
    let has_swum_over = |p: Point| {
        let InDeepWater::Swims(swimming) = terrain.body.in_deep_water else { return false };
        let surfaces = rooms_swum_in.iter().filter_map(|&room| world.water(p, room, terrain.moving));
        let mut afloat = surfaces.filter(|&surface| surface > p[1]).map(|y| [p[0], y - swimming.floats_at, p[2]]);
        afloat.any(|feet| has_been_beside(feet, Stance::Water))
    };
    // On open ground his steps are far apart, and may all pass over a small floor.
    let is_reached = |triangle: usize| {
        let floor = world.mesh.corners(triangle).filter(|_| world.faces[triangle].normal[1] > 0.5);
        walk.stood_on[triangle].load(Ordering::Relaxed)
            || floor.is_some_and(|corners| has_been_beside(centre(corners), Stance::Ground))
    };
    let reached = (0..world.faces.len()).into_par_iter().map(is_reached).collect();
    let has_been_at = |p: Point| has_been_beside(p, Stance::Ground) || has_swum_over(p);
    Coverage::measure(&world.mesh, world.engine.game(), reached, has_been_at)
}

/// Walls keep him at a distance, so he has also been where he could put out a hand.
fn has_been_beside(walk: &WalkState, counts: &dyn Fn(PlaceId) -> bool, p: Point, stance: Stance) -> bool {
    let (terrain, shape) = (walk.terrain, walk.terrain.body.shape);
    let place_at = |p: Point| {
        walk.in_bin.get(&walk.bins.at(p, stance)).filter(|&&id| counts(id)).map(|&id| &walk.places[id as usize])
    };
    let is_within_reach = |feet: Point| {
        let [from, to] = [feet, p].map(|end| moved(end, Vec2::ZERO, shape.check_height));
        (feet[1] - p[1]).abs() < HIGHEST_STEP
            && terrain.world.line(from, to, LineTest::WALLS_FROM_EITHER_SIDE, terrain.moving).is_none()
    };
    place_at(p).is_some()
        || headings(8).any(|heading| {
            let beside = [0.0, 16.0, -16.0].map(|rise| moved(p, heading * (shape.radius + 14.0), rise));
            beside.into_iter().filter_map(place_at).any(|place| is_within_reach(place.position))
        })
}

/// Adds what he has missed of `part` to `missed`, in as few parts as may be. Returns whether that is all of it.
fn find_missed(
    part: FloorPart,
    longest_side: f32,
    has_been_at: &impl Fn(Point) -> bool,
    missed: &mut Vec<FloorPart>,
) -> bool {
    let [a, b, c] = longest_side_first(part);
    let known = missed.len();
    let is_all_missed = if side([a, b, c]) <= longest_side {
        !has_been_at(((a + b + c) / 3.0).into())
    } else {
        let halves = [[a, a.midpoint(b), c], [a.midpoint(b), b, c]];
        halves.map(|half| find_missed(half, longest_side, has_been_at, missed)) == [true, true]
    };
    if is_all_missed {
        missed.truncate(known);
        missed.push(part);
    }
    is_all_missed
}

fn longest_side_first([a, b, c]: FloorPart) -> FloorPart {
    let longer = |one: FloorPart, other: FloorPart| if side(one) >= side(other) { one } else { other };
    longer(longer([a, b, c], [b, c, a]), [c, a, b])
}

/// The length of the first.
fn side([a, b, _]: FloorPart) -> f32 {
    a.distance(b)
}

fn area(part: FloorPart) -> f64 {
    let [a, b, c] = part.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}
