//! The exits, chests and doors that no move of his gets to from a spawn.

use super::helpers::{Helper, Helpers};
use super::landmarks::{Landmark, LandmarkKind};
use super::points::{all_over, middle, thinned};
use super::routes::{Access, Links, Routes};
use super::terrain::{apart, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::{EXIT, is_crawlspace};
use crate::collision::{Finding, Game, Groups, Remedy, Rule, Walked};
use crate::level::{Actor, ActorKind, ActorTable};
use crate::text;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

/// A crawlspace this near to a place may be the child's way to it.
const AT_A_CRAWLSPACE: f32 = 80.0;
/// A puzzle that ends at a chest or a door may take up this much of its room.
const SIZE_OF_A_PUZZLE: f32 = 900.0;

pub(super) struct Unreached<'a> {
    walk: &'a WalkState<'a>,
    routes: &'a Routes<'a>,
    helpers: &'a Helpers,
}

/// Each exit that he does not take by way of a spawn, with its floors. `is_from_a_spawn` is asked about places.
pub(super) fn exits(walk: &WalkState, is_from_a_spawn: impl Fn(PlaceId) -> bool) -> Vec<(u8, Vec<usize>)> {
    let taken = walk.exits_taken.iter().filter(|exit| is_from_a_spawn(exit.place));
    let taken: FxHashSet<u8> = taken.map(|exit| exit.what).collect();
    let mut floors_by_exit: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    // Only the floor below him is asked for its exit, and the floor query finds whatever does not face down.
    for (index, _) in walk.terrain.world.faces.iter().enumerate().filter(|(_, face)| face.normal[1] > 0.1) {
        let exit = walk.terrain.field(Touch::Scene(index), EXIT);
        if walk.terrain.takes_exit(exit) && !taken.contains(&(exit as u8)) {
            floors_by_exit.entry(exit as u8).or_default().push(index);
        }
    }
    floors_by_exit.into_iter().collect()
}

/// Whether an actor of its room may be part of the way to it.
fn is_in_a_puzzle(landmark: &Landmark, actors: &[Actor]) -> bool {
    use ActorKind::{Barrier, Helper, Lift, Switch, Target, Teleporter};
    actors.iter().any(|actor| {
        matches!(actor.what.kind(), Barrier | Helper | Lift | Switch | Target | Teleporter)
            && landmark.rooms.contains(&actor.room)
            && apart(actor.position.map(f32::from), landmark.position) < SIZE_OF_A_PUZZLE
    })
}

fn are_all_the_games(actors: &[Actor], game: Game) -> bool {
    actors.iter().all(|actor| actor.what.name().is_some_and(|name| ActorTable::of(game).named(name).is_some()))
}

impl<'a> Unreached<'a> {
    pub fn new(walk: &'a WalkState<'a>, routes: &'a Routes<'a>, helpers: &'a Helpers) -> Self {
        Self { walk, routes, helpers }
    }

    /// `landmarks` are those that are to be judged. What lies together behind one missing way is one finding.
    pub fn findings(&self, leaving: &Links, landmarks: &[Landmark], actors: &[Actor]) -> Vec<Finding> {
        let mut parts = self.cut_off_parts(leaving);
        let crawled_to: FxHashSet<usize> = self.by_crawlspaces().map(|place| parts.first(place as usize)).collect();
        let mut by_part: BTreeMap<usize, (Finding, Vec<String>)> = BTreeMap::new();
        let mut findings = Vec::new();
        for (exit, triangles) in exits(self.walk, |place| self.routes.access(place) != Access::Assumed) {
            let taken = self.walk.exits_taken.iter().filter(|taken| taken.what == exit);
            let places: Vec<PlaceId> = taken.map(|taken| taken.place).collect();
            let helper = match places.is_empty() {
                true => self.helpers.near_any(&self.unwalked_floor_around(&triangles)),
                false => places.iter().find_map(|&place| self.helpers.way_to(place)),
            };
            let Some(finding) = self.of_exit(exit, triangles, helper) else { continue };
            match places.first().filter(|_| helper.is_none()).map(|&place| parts.first(place as usize)) {
                Some(part) if !by_part.contains_key(&part) => drop(by_part.insert(part, (finding, Vec::new()))),
                _ => findings.push(finding),
            }
        }
        // A hack's own actor may act from anywhere.
        let judged = if are_all_the_games(actors, self.walk.terrain.world.engine.game()) { landmarks } else { &[] };
        for landmark in
            judged.iter().filter(|landmark| landmark.kind != LandmarkKind::Other && !is_in_a_puzzle(landmark, actors))
        {
            let places = landmark.places(self.walk);
            let is_cut_off =
                |&place: &PlaceId| self.is_cut_off(place) && !crawled_to.contains(&parts.first(place as usize));
            let (true, Some(&place)) = (places.iter().all(is_cut_off), places.first()) else { continue };
            match by_part.get_mut(&parts.first(place as usize)) {
                Some((_, others)) => others.push(landmark.title.clone()),
                None => by_part
                    .extend(self.of_landmark(landmark).map(|first| (parts.first(place as usize), (first, Vec::new())))),
            }
        }
        for (mut finding, others) in by_part.into_values() {
            if !others.is_empty() {
                finding.add_to_effect(&format!("The same goes for {}.", text::join(others.iter().take(4), ", ")));
            }
            finding.walked.consequences = others.len();
            findings.push(finding);
        }
        findings
    }

    fn is_cut_off(&self, place: PlaceId) -> bool {
        self.routes.access(place) == Access::Assumed && self.helpers.way_to(place).is_none()
    }

    /// The places that nothing gets him to, joined where he gets from one to another.
    fn cut_off_parts(&self, leaving: &Links) -> Groups {
        let mut parts = Groups::new(self.walk.places.len());
        for place in (0..self.walk.places.len() as PlaceId).filter(|&place| self.is_cut_off(place)) {
            let onward = leaving.of(place).iter().map(|&link| self.walk.ends(link)[1]);
            onward.filter(|&to| self.is_cut_off(to)).for_each(|to| parts.join(place as usize, to as usize));
        }
        parts
    }

    fn by_crawlspaces(&self) -> impl Iterator<Item = PlaceId> {
        let (terrain, world) = (self.walk.terrain, self.walk.terrain.world);
        let is_one =
            |&index: &usize| is_crawlspace(world.surface(Touch::Scene(index), terrain.moving), world.engine.game());
        let openings =
            (0..world.faces.len()).filter(is_one).map(|index| middle(world.faces[index].corners.into_iter()));
        openings.flat_map(|opening| self.walk.places_near(opening, AT_A_CRAWLSPACE))
    }

    /// Points all over the floors that he has not stood on and that hang together with these.
    fn unwalked_floor_around(&self, triangles: &[usize]) -> Vec<Point> {
        const SPACING: f32 = 150.0;
        let faces = &self.walk.terrain.world.faces;
        let is_unwalked =
            |&index: &usize| faces[index].normal[1] > 0.1 && !self.walk.stood_on[index].load(Ordering::Relaxed);
        let (mut floors, mut at_corners) = (Groups::new(faces.len()), FxHashMap::default());
        for index in (0..faces.len()).filter(is_unwalked) {
            for corner in faces[index].corners {
                floors.join(index, *at_corners.entry(corner.map(|value| value as i16)).or_insert(index));
            }
        }
        let wanted: FxHashSet<usize> = triangles.iter().map(|&index| floors.first(index)).collect();
        let around = (0..faces.len()).filter(|&index| wanted.contains(&floors.first(index)));
        around.flat_map(|index| all_over(faces[index].corners, SPACING)).collect()
    }

    /// With the route to the nearest place that he gets to from a spawn.
    fn finding(&self, rule: Rule, subject: &str, position: Point, advice: &str) -> Option<Finding> {
        let from_spawns =
            (0..self.walk.places.len() as PlaceId).filter(|&place| self.routes.access(place) != Access::Assumed);
        let distances = from_spawns.map(|place| (apart(self.walk.position(place), position), place));
        let (distance, nearest) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let effect = format!("No move of Link's reaches {subject}; he gets within {distance:.0} of it.");
        let (route, moves) = self.routes.to(nearest).finish(&[]);
        let finding = Finding::at(rounded(position), rule, &effect, Remedy::advice(advice));
        Some(Finding { route, walked: Walked { moves, ..Walked::default() }, ..finding })
    }

    fn of_exit(&self, exit: u8, triangles: Vec<usize>, helper: Option<&Helper>) -> Option<Finding> {
        let corners = |triangle: &usize| self.walk.terrain.world.faces[*triangle].corners;
        let advice = "Unless an actor or an item takes him there, add a way to it.";
        let position = middle(corners(&triangles[0]).into_iter());
        let mut finding = self.finding(Rule::UnreachableExit, &format!("exit {exit}"), position, advice)?;
        let points = triangles.iter().map(corners).flat_map(|corners| all_over(corners, Walked::EXTENT_SPACING));
        (finding.walked.extent, finding.triangles) = (thinned(points), triangles);
        helper.inspect(|helper| helper.explain(&mut finding, "take him there"));
        Some(finding)
    }

    fn of_landmark(&self, landmark: &Landmark) -> Option<Finding> {
        let advice = "No actor near it would help him. Add a way to it, or mark the ladder or the vines that lead there. \
            If it takes an item, name that with --with.";
        self.finding(Rule::UnreachableActor, &landmark.title, landmark.position, advice)
    }
}
