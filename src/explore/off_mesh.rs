//! The ways on that are no part of the mesh: doors, the hookshot, lifts and teleporters. Each is a link that he takes
//! from the places near it, if he has what it needs.

use super::attempt::Attempt;
use super::equipment::chain_length;
use super::hookshot;
use super::runner::{Ending, Runner, Stance};
use super::scout::{Report, Scout};
use super::terrain::{Terrain, apart, level, moved};
use super::trail::TryKey;
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::surface::EXIT;
use crate::collision::{Item, Move};
use crate::level::{Actor, ActorKind};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;

/// A door opens from this far in front or behind, and leaves him as far on the other side.
pub(super) const DOOR_REACH: f32 = 50.0;
/// A door out of the scene takes its exit from the floor this far behind it.
const DOOR_EXIT: f32 = 22.0;
const TELEPORTER_REACH: f32 = 50.0;
/// Places at one height within this count as alike.
const STOREY: f32 = 64.0;

#[derive(Debug, Clone)]
pub(super) struct OffMeshLink {
    pub at: Point,
    /// He takes it from no further away, seen from above.
    reach: f32,
    pub needs: Option<Item>,
    pub kind: LinkKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LinkKind {
    /// One of the terrain's doorways, from one side.
    Door { doorway: usize, side: usize },
    /// With the way that its surface faces, which is zero for an actor.
    Hook(Vec3),
    /// One of the terrain's stops.
    Lift(usize),
    /// With no point, it takes him out of the scene or to somewhere that is not known.
    Teleporter(Option<Point>),
}

impl OffMeshLink {
    pub fn doors(terrain: &Terrain) -> Vec<Self> {
        let doorways = terrain.doorways.iter().enumerate().filter(|(_, doorway)| doorway.door.opens());
        let sides = doorways.flat_map(|(number, doorway)| [0, 1].map(|side| (number, doorway.origin, side)));
        let link = |(doorway, at, side)| Self {
            at,
            reach: 2.0 * DOOR_REACH,
            needs: None,
            kind: LinkKind::Door { doorway, side },
        };
        sides.map(link).collect()
    }

    /// Those of a hookshot or a longshot.
    pub fn hooks(terrain: &Terrain, item: Item) -> Vec<Self> {
        let reach = chain_length(item, terrain.world.engine.game());
        let points =
            terrain.targets.iter().map(|target| (target.at, Vec3::ZERO)).chain(hookshot::points_on_surfaces(terrain));
        points.map(|(at, normal)| Self { at, reach, needs: Some(item), kind: LinkKind::Hook(normal) }).collect()
    }

    /// All that are help to him, as a door is not.
    pub fn aids(terrain: &Terrain, actors: &[Actor]) -> Vec<Self> {
        let mut links = terrain.equipment.longest_hookshot().map_or(Vec::new(), |item| Self::hooks(terrain, item));
        for (number, stop) in terrain.stops.iter().enumerate() {
            links.push(Self { at: stop.at, reach: stop.reach(), needs: None, kind: LinkKind::Lift(number) });
        }
        for actor in actors.iter().filter(|actor| actor.what.kind() == ActorKind::Teleporter) {
            let to = actor.what.facts.as_ref().and_then(|facts| facts.to).map(|to| to.map(f32::from));
            let at = actor.position.map(f32::from);
            links.push(Self { at, reach: TELEPORTER_REACH, needs: None, kind: LinkKind::Teleporter(to) });
        }
        links
    }

    /// Whether it is worth a try from here, which takes no query to tell.
    fn is_near(&self, terrain: &Terrain, feet: Point, stance: Stance) -> bool {
        match self.kind {
            LinkKind::Door { doorway, side } => {
                let at = terrain.doorways[doorway].sees(feet);
                let is_on_its_side = usize::from(at.ahead > 0.0) == side && stance != Stance::Air;
                is_on_its_side && at.ahead.abs() <= DOOR_REACH && at.aside <= 20.0 && at.above.abs() <= 40.0
            }
            LinkKind::Hook(normal) => {
                let back = hookshot::shoulder(terrain, feet) - Vec3::from(self.at);
                matches!(stance, Stance::Ground | Stance::Air) && back.length() < self.reach && back.dot(normal) >= 0.0
            }
            LinkKind::Lift(_) => stance != Stance::Climbing,
            LinkKind::Teleporter(_) => apart(feet, self.at) < self.reach,
        }
    }

    /// For each direction and height, a few of the places that are `wanted`: the nearest, the furthest and one between.
    pub fn approaches(&self, walk: &WalkState, wanted: impl Fn(PlaceId) -> bool) -> Vec<Vec<PlaceId>> {
        let mut approaches: BTreeMap<(i32, i32), Vec<(f32, PlaceId)>> = BTreeMap::new();
        for id in walk.places_near(self.at, self.reach).filter(|&id| wanted(id)) {
            let place = &walk.places[id as usize];
            if self.is_near(walk.terrain, place.position, place.stance) {
                let way = level(place.position) - level(self.at);
                let eighth =
                    i32::from(way.x > 0.0) + 2 * i32::from(way.y > 0.0) + 4 * i32::from(way.x.abs() > way.y.abs());
                let storey = (place.position[1] / STOREY).floor() as i32;
                approaches.entry((eighth, storey)).or_default().push((way.length(), id));
            }
        }
        let few = |mut places: Vec<(f32, PlaceId)>| {
            places.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let mut few = [0, places.len() / 2, places.len() - 1].map(|k| places[k].1).to_vec();
            few.dedup();
            few
        };
        approaches.into_values().map(few).collect()
    }

    /// `false` if he cannot take it from there.
    pub fn take(&self, scout: &mut Scout, runner: &Runner) -> bool {
        self.take_if(scout, runner, |_| true)
    }

    /// The same, but he plays only an attempt that `is_wanted`, which must always say the same of one.
    pub fn take_if(&self, scout: &mut Scout, runner: &Runner, is_wanted: impl Fn(&Attempt) -> bool) -> bool {
        let kind = match self.kind {
            LinkKind::Door { doorway, side } => [0, doorway, side],
            LinkKind::Hook(_) => [1, 0, 0],
            LinkKind::Lift(_) => [2, 0, 0],
            LinkKind::Teleporter(_) => [3, 0, 0],
        };
        scout.recall_or(runner, (kind, TryKey::point(self.at), self.needs), self.reach, |scout| {
            if self.kind == LinkKind::Teleporter(None) {
                let is_on_it = scout.terrain.is_clear(runner.position, self.at);
                scout.reports.extend(is_on_it.then_some(Report::Left(Ending::Void, None)));
                return is_on_it;
            }
            let attempt = self.attempt(scout.terrain, runner);
            attempt.filter(is_wanted).into_iter().for_each(|attempt| scout.attempt(attempt));
            attempt.is_some()
        })
    }

    pub fn attempt(&self, terrain: &Terrain, runner: &Runner) -> Option<Attempt> {
        match self.kind {
            LinkKind::Door { doorway, side } => Some(through_door(terrain, doorway, side, runner)),
            LinkKind::Hook(_) => {
                // The shorter one is no more than he needs.
                let short =
                    Some(Item::Hookshot).filter(|&short| terrain.equipment.has(short) && self.needs != Some(short));
                short.into_iter().chain(self.needs).find_map(|item| hookshot::shot(terrain, runner, self.at, item))
            }
            LinkKind::Lift(stop) => {
                let stop = &terrain.stops[stop];
                stop.can_be_boarded_from(terrain, runner).then(|| stop.ride(terrain, runner))
            }
            LinkKind::Teleporter(to) => {
                let there =
                    Runner::new(terrain, to.filter(|_| terrain.is_clear(runner.position, self.at))?, Stance::Air, None);
                Some(Attempt::new(&there, Move::Teleport, runner.heading, 0))
            }
        }
    }
}

fn through_door(terrain: &Terrain, doorway: usize, side: usize, runner: &Runner) -> Attempt {
    let doorway = &terrain.doorways[doorway];
    let behind = |distance: f32| moved(doorway.door.beside(1 - side, distance), Vec2::ZERO, 1.0);
    let threshold = terrain.world.floor(moved(behind(DOOR_EXIT), Vec2::ZERO, 9.0), terrain.moving);
    let leads_out = threshold.is_some_and(|floor| terrain.takes_exit(terrain.field(floor.touch, EXIT)));
    let feet = behind(if leads_out { DOOR_EXIT } else { DOOR_REACH });
    let beyond = Runner::new(terrain, feet, Stance::Air, doorway.room_beyond(side, runner.room));
    Attempt::new(&beyond, Move::Door, level(feet) - level(doorway.origin), 0)
}
