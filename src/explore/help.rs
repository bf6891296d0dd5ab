//! What a finding's route takes besides his own moves: items, actors, or a start that is no spawn.

use super::landmarks::Landmark;
use super::terrain::{Terrain, apart, level, nearest_on};
use super::walk_state::WalkState;
use crate::collision::queries::Point;
use crate::collision::{Finding, Item, Move, Rule};
use crate::level::{Actor, ActorKind};
use crate::text;
use glam::Vec3;

/// A route that comes this near to a barrier goes through it.
const BARRIER_SIZE: f32 = 50.0;

/// Fills in what the finding needs, and says it in its message.
pub(super) fn tell(finding: &mut Finding, walk: &WalkState, actors: &[Actor], landmarks: &[Landmark]) {
    let mut needs: Vec<Item> = finding.walked.moves.iter().filter_map(|step| step.item).collect();
    needs.sort_unstable();
    needs.dedup();
    let carriers = carriers(finding, walk.terrain, actors);
    let ends_at_it = matches!(finding.rule, Rule::Leak | Rule::Clip | Rule::Trap);
    let barriers = actors.iter().filter(|actor| ends_at_it && actor.what.kind() == ActorKind::Barrier);
    let barriers = titles(barriers.filter(|barrier| passes(&finding.route, barrier.position.map(f32::from))));
    let is_its_start = |&&(place, _): &&(_, usize)| {
        finding.route.first().is_some_and(|&first| apart(walk.position(place), first) < 1.0)
    };
    let start = walk.assumed_starts.iter().find(is_its_start).map(|&(_, landmark)| landmarks[landmark].title.clone());

    if let Some(start) = &start {
        finding.add_to_effect(&format!("The route starts at {start}, which the walk found no way to."));
    }
    let help: Vec<String> = needs.iter().map(|item| item.words()).chain(carriers.clone()).collect();
    if !help.is_empty() {
        finding.add_to_effect(&format!("It takes {}.", text::join(help, " and ")));
    }
    if !barriers.is_empty() {
        finding.add_to_effect(&format!("He must first get past {}.", text::join(&barriers, " and ")));
    }
    (finding.walked.needs, finding.walked.actors, finding.walked.start) = (needs, [carriers, barriers].concat(), start);
}

fn titles<'a>(actors: impl Iterator<Item = &'a Actor>) -> Vec<String> {
    let mut titles: Vec<String> = actors.map(|actor| actor.what.title()).collect();
    titles.sort();
    titles.dedup();
    titles
}

/// The lifts and teleporters of a route. The step of each begins where he stands before it.
fn carriers(finding: &Finding, terrain: &Terrain, actors: &[Actor]) -> Vec<String> {
    let carrier = |kind: Move, from: Point| {
        let stops = terrain.stops.iter().map(|stop| (stop.at, &terrain.lifts[stop.lift].actor));
        let teleporters = actors.iter().filter(|actor| actor.what.kind() == ActorKind::Teleporter);
        let candidates: Vec<(Point, &Actor)> = match kind {
            Move::Ride => stops.collect(),
            Move::Teleport => teleporters.map(|actor| (actor.position.map(f32::from), actor)).collect(),
            _ => return None,
        };
        candidates.into_iter().min_by(|a, b| apart(a.0, from).total_cmp(&apart(b.0, from))).map(|(_, actor)| actor)
    };
    titles(finding.walked.moves.iter().filter_map(|step| carrier(step.kind, step.from)))
}

fn passes(route: &[Point], barrier: Point) -> bool {
    route.windows(2).any(|leg| {
        let nearest = nearest_on([level(leg[0]), level(leg[1])], level(barrier));
        let part = level(leg[0]).distance(nearest) / level(leg[0]).distance(level(leg[1])).max(1.0);
        let height = Vec3::from(leg[0]).lerp(leg[1].into(), part).y;
        nearest.distance(level(barrier)) < BARRIER_SIZE && (height - barrier[1]).abs() < 2.0 * BARRIER_SIZE
    })
}
