//! What may get him where the walk does not: an actor that it cannot play, or a longshot that he may have. A trap or an
//! unreached exit that one of them explains is only housekeeping.

use super::off_mesh::OffMeshLink;
use super::routes::{Access, Links, Routes};
use super::scout::{Report, Scout};
use super::terrain::apart;
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Finding, Item};
use crate::level::{Actor, ActorKind, DoorKind};
use rayon::prelude::*;

/// For an actor whose reach is not known, and one that changes the water.
const USUAL_REACH: f32 = 300.0;
const REACH_OF_WATER: f32 = 1500.0;

#[derive(Debug, Clone)]
pub(super) struct Helper {
    /// Such as "Obj_Oshihiki in room 2", or "the longshot".
    title: String,
    item: Option<Item>,
    at: Point,
    reach: f32,
}

/// A shot of the longshot, to where he comes to rest.
struct Shot {
    from: PlaceId,
    to: Option<PlaceId>,
    landing: Helper,
}

#[derive(Default)]
pub(super) struct Helpers {
    actors: Vec<Helper>,
    shots: Vec<Shot>,
    /// For each place that the walk only started at, what may take him there: one of `actors`, or after those of `shots`.
    of_places: Vec<Option<usize>>,
}

impl Helper {
    fn of(actor: &Actor, walk: &WalkState) -> Option<Self> {
        let facts = actor.what.facts.as_deref();
        let sets_water = facts.is_some_and(|facts| facts.water == Some(true));
        let helps = match actor.what.kind() {
            ActorKind::Target => walk.terrain.equipment.longest_hookshot().is_some(),
            ActorKind::Lift | ActorKind::Teleporter | ActorKind::Helper | ActorKind::Unknown => true,
            _ => sets_water,
        };
        let usual = if sets_water { REACH_OF_WATER } else { USUAL_REACH };
        let reach = facts.and_then(|facts| facts.reach).map_or(usual, f32::from);
        helps.then(|| Self { title: actor.title(), item: None, at: actor.position.map(f32::from), reach })
    }

    /// Makes a finding housekeeping. `deed` is what it may do for him.
    pub fn explain(&self, finding: &mut Finding, deed: &str) {
        finding.add_to_effect(&format!("It is only housekeeping, as {} may {deed}.", self.title));
        finding.walked.explained_by = Some(self.item.map_or(self.title.clone(), |item| item.name().into()));
    }

    fn reaches(&self, p: Point) -> bool {
        apart(self.at, p) < self.reach
    }
}

impl Helpers {
    pub fn of(walk: &WalkState, leaving: &Links, routes: &Routes, actors: &[Actor]) -> Self {
        let shots = longshots(walk);
        let mut actors: Vec<Helper> = actors.iter().filter_map(|actor| Helper::of(actor, walk)).collect();
        for doorway in walk.terrain.doorways.iter().filter(|doorway| doorway.door.kind == DoorKind::Other) {
            actors.push(Helper {
                title: doorway.title().to_lowercase(),
                item: None,
                at: doorway.origin,
                reach: USUAL_REACH,
            });
        }
        let mut helpers = Self { actors, shots, of_places: Vec::new() };
        helpers.of_places = helpers.spread(walk, leaving, routes);
        helpers
    }

    /// What gets him to one place gets him to all that he can go on to.
    fn spread(&self, walk: &WalkState, leaving: &Links, routes: &Routes) -> Vec<Option<usize>> {
        let is_assumed = |place: PlaceId| routes.access(place) == Access::Assumed;
        let (mut of_places, mut pending) = (vec![None; walk.places.len()], Vec::new());
        for (number, helper) in self.actors.iter().enumerate() {
            let near = walk.places_near(helper.at, helper.reach).filter(|&place| helper.reaches(walk.position(place)));
            pending.extend(near.filter(|&place| is_assumed(place)).map(|place| (place, number)));
        }
        loop {
            let has_a_way_to = |place: PlaceId| !is_assumed(place) || of_places[place as usize].is_some();
            let shots = self.shots.iter().zip(self.actors.len()..).filter(|(shot, _)| has_a_way_to(shot.from));
            pending.extend(shots.filter_map(|(shot, number)| Some((shot.to.filter(|&to| !has_a_way_to(to))?, number))));
            if pending.is_empty() {
                return of_places;
            }
            while let Some((place, number)) = pending.pop() {
                if is_assumed(place) && of_places[place as usize].is_none() {
                    of_places[place as usize] = Some(number);
                    pending.extend(leaving.of(place).iter().map(|&link| (walk.ends(link)[1], number)));
                }
            }
        }
    }

    /// For a place that the walk only started at.
    pub fn way_to(&self, place: PlaceId) -> Option<&Helper> {
        let number = self.of_places[place as usize]?;
        self.actors.get(number).or_else(|| Some(&self.shots[number - self.actors.len()].landing))
    }

    /// For floor that the walk has never been on.
    pub fn near_any(&self, points: &[Point]) -> Option<&Helper> {
        let landings = self.shots.iter().filter(|shot| shot.to.is_none()).map(|shot| &shot.landing);
        self.actors.iter().chain(landings).find(|helper| points.iter().any(|&p| helper.reaches(p)))
    }

    /// `trap` has its places in order.
    pub fn way_out_of(&self, walk: &WalkState, trap: &[PlaceId]) -> Option<&Helper> {
        let is_inside = |place: PlaceId| trap.binary_search(&place).is_ok();
        let leaves = |shot: &&Shot| is_inside(shot.from) && !shot.to.is_some_and(is_inside);
        let is_near = |helper: &&Helper| trap.iter().any(|&place| helper.reaches(walk.position(place)));
        self.actors.iter().find(is_near).or(self.shots.iter().find(leaves).map(|shot| &shot.landing))
    }
}

fn longshots(walk: &WalkState) -> Vec<Shot> {
    const AROUND_A_LANDING: f32 = 100.0;
    let terrain = walk.terrain;
    if !terrain.equipment.may_have_the_longshot {
        return Vec::new();
    }
    let shots_at = |hook: &OffMeshLink| {
        let mut scout = Scout::new(walk, &[]);
        let shot = |places: Vec<PlaceId>| {
            let from = places.into_iter().find(|&from| {
                let runner = walk.places[from as usize].runner(terrain);
                hook.take_if(&mut scout, &runner, |attempt| attempt.item == hook.needs)
            })?;
            let (at, to) = match scout.reports.pop()? {
                Report::Reached(place, _) => (place.position, walk.place_at(place.position, place.stance)),
                Report::Left(_, Some(floor)) => ([hook.at[0], floor, hook.at[2]], None),
                _ => return None,
            };
            let landing = Helper { title: Item::Longshot.words(), item: hook.needs, at, reach: AROUND_A_LANDING };
            Some(Shot { from, to, landing })
        };
        hook.approaches(walk, |_| true).into_iter().filter_map(shot).collect::<Vec<_>>()
    };
    // Nearly any chest can be seen from somewhere, which tells nothing of how he is meant to get to it.
    let chests = terrain.targets.iter().filter(|target| target.kind == ActorKind::Chest);
    let chests: Vec<Point> = chests.map(|chest| chest.at).collect();
    let mut hooks = OffMeshLink::hooks(terrain, Item::Longshot);
    hooks.retain(|hook| !chests.contains(&hook.at));
    hooks.par_iter().flat_map_iter(shots_at).collect()
}
