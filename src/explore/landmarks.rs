//! Where the player is meant to get to: doors, chests, switches, teleporters, targets and lifts. The walk starts at each
//! that it has not reached, since an actor or a puzzle that it does not know may take him there.

use super::off_mesh::DOOR_REACH;
use super::runner::{Runner, Stance};
use super::terrain::{Terrain, apart, moved};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::surface::Special;
use crate::collision::{Finding, Rule};
use crate::level::{Actor, ActorKind, DoorKind, offset};
use glam::Vec2;

/// He stands this far from an actor, and is at it if he is within the second of that spot.
const BESIDE: f32 = 35.0;
const AT_A_SPOT: f32 = 45.0;
const BY_A_DOOR: f32 = 80.0;
/// The floor before an actor is no further above or below it; before a target, which may hang on a wall, the second.
const LEVEL: f32 = 40.0;
const BELOW_A_TARGET: f32 = 150.0;

#[derive(Debug, Clone)]
pub(super) struct Landmark {
    /// Such as "En_Box in room 1".
    pub title: String,
    pub position: Point,
    /// A door has two.
    pub rooms: [Option<u8>; 2],
    pub kind: LandmarkKind,
    /// Him at each spot before it that has a floor. The first is where he would start.
    pub spots: Vec<Runner>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LandmarkKind {
    Door,
    Chest,
    Other,
}

impl Landmark {
    /// Doors come first, as their rooms are the surest. What the rules have found misplaced is left out.
    pub fn all(terrain: &Terrain, actors: &[Actor], of_the_rules: &[Finding]) -> Vec<Self> {
        let mut landmarks = Vec::new();
        for doorway in terrain.doorways.iter().filter(|way| way.door.opens() || way.door.kind == DoorKind::Other) {
            let spot = |side: usize| {
                standing_at(terrain, doorway.door.beside(side, 0.7 * DOOR_REACH), LEVEL, Some(doorway.door.room(side)?))
            };
            let landmark = |kind, spots| Self {
                title: doorway.title().to_lowercase(),
                position: doorway.origin,
                rooms: [0, 1].map(|side| doorway.door.room(side)),
                kind,
                spots,
            };
            match doorway.door.opens() {
                true => landmarks.push(landmark(LandmarkKind::Door, [1, 0].into_iter().filter_map(spot).collect())),
                false => landmarks.extend([1, 0].map(|side| landmark(LandmarkKind::Other, Vec::from_iter(spot(side))))),
            }
        }
        landmarks.extend(actors.iter().filter_map(|actor| Self::of_actor(terrain, actor)));
        for (number, lift) in terrain.lifts.iter().enumerate() {
            let stops = terrain.stops.iter().filter(|stop| stop.lift == number);
            let mut riders: Vec<Runner> =
                stops.map(|stop| Runner::new(terrain, stop.at, Stance::Air, lift.actor.room)).collect();
            // With nothing below any of its way, it is only scenery.
            riders.retain(|rider| rider.floor.is_some() || rider.water.is_some());
            let position = lift.actor.position.map(f32::from);
            landmarks.push(Self {
                title: lift.actor.title(),
                position,
                rooms: [lift.actor.room; 2],
                kind: LandmarkKind::Other,
                spots: riders,
            });
        }
        let is_misplaced =
            |at: Point| of_the_rules.iter().any(|found| (found.rule, found.position) == (Rule::MisplacedActor, at));
        landmarks.retain(|landmark| !landmark.spots.is_empty() && !is_misplaced(landmark.position));
        landmarks
    }

    fn of_actor(terrain: &Terrain, actor: &Actor) -> Option<Self> {
        let (kind, lowest) = match actor.what.kind() {
            ActorKind::Chest => (LandmarkKind::Chest, LEVEL),
            ActorKind::Switch | ActorKind::Teleporter => (LandmarkKind::Other, LEVEL),
            ActorKind::Target => (LandmarkKind::Other, BELOW_A_TARGET),
            _ => return None,
        };
        let spots = spots_around(terrain, actor, lowest);
        Some(Self {
            title: actor.title(),
            position: actor.position.map(f32::from),
            rooms: [actor.room; 2],
            kind,
            spots,
        })
    }

    /// Those of the walk's places that are at it.
    pub fn places(&self, walk: &WalkState) -> Vec<PlaceId> {
        let mut places: Vec<PlaceId> = self.spots.iter().flat_map(|spot| places_at(walk, spot)).collect();
        // A door that only lets him in is often set back in its wall.
        if self.kind == LandmarkKind::Door {
            let is_level = |&place: &PlaceId| (walk.position(place)[1] - self.position[1]).abs() < LEVEL;
            places.extend(walk.places_near(self.position, BY_A_DOOR).filter(is_level));
        }
        places
    }
}

/// Him on each side of an actor that has a floor no more than `lowest` below it. A chest opens from the first.
pub(super) fn spots_around(terrain: &Terrain, actor: &Actor, lowest: f32) -> Vec<Runner> {
    let sides = [[0.0, -BESIDE], [0.0, BESIDE], [BESIDE, 0.0], [-BESIDE, 0.0], [0.0, 0.0]];
    let spots = sides.into_iter().map(|[aside, ahead]| offset(actor.position, actor.yaw, [aside, 0.0, ahead]));
    let open_spots = spots.filter(|&spot| terrain.is_clear(actor.position.map(f32::from), spot));
    open_spots.filter_map(|spot| standing_at(terrain, spot, lowest, actor.room)).collect()
}

pub(super) fn places_at(walk: &WalkState, spot: &Runner) -> impl Iterator<Item = PlaceId> {
    walk.places_near(spot.position, AT_A_SPOT).filter(|&id| {
        let place = &walk.places[id as usize];
        (place.stance == Stance::Air) == (spot.stance == Stance::Air)
            && apart(place.position, spot.position) < AT_A_SPOT
            && walk.terrain.is_clear(place.position, spot.position)
    })
}

/// Him on the floor below a point, or afloat above that, if it is one that he can stay on.
fn standing_at(terrain: &Terrain, p: Point, lowest: f32, room: Option<u8>) -> Option<Runner> {
    let floor =
        terrain.world.floor(moved(p, Vec2::ZERO, LEVEL), terrain.moving).filter(|floor| floor.y > p[1] - lowest)?;
    let runner = Runner::new(terrain, [p[0], floor.y, p[2]], Stance::Ground, room);
    let takes_him_away =
        matches!(Special::of(runner.surface, terrain.world.engine.game()), Some(Special::Exit | Special::Void));
    let has_headroom =
        terrain.world.ceiling(runner.position, terrain.body.shape.ceiling_height, terrain.moving).is_none();
    if takes_him_away || !has_headroom || runner.is_on_a_slope(terrain) {
        return None;
    }
    // A step of no length has the walls push him to where he can be.
    runner.step_to(terrain, super::terrain::level(p)).or_else(|| runner.afloat(terrain))
}
