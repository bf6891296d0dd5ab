//! What the hookshot does for him at a surface, and between two points.

use super::words::{Why, WhyVerdict, passes};
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::HOOKSHOT;
use crate::collision::{Class, Item};
use crate::explore::attempt::Attempt;
use crate::explore::hookshot;
use crate::explore::off_mesh::OffMeshLink;
use crate::explore::outcome::Outcome;
use crate::explore::runner::Runner;
use crate::explore::terrain::{Terrain, apart, level};

/// So many of the points that it takes hold of are tried, the nearest to the goal.
const MOST_TRIED: usize = 24;
/// He steps back from a wall by this much to aim at its top.
const A_GOOD_VIEW: f32 = 150.0;

/// Adds to what is said of a surface.
pub(super) fn at_surface(terrain: &Terrain, touch: Touch, at: Point, why: Why) -> Why {
    let Some(item) = terrain.equipment.longest_hookshot().filter(|_| terrain.field(touch, HOOKSHOT) != 0) else {
        return why;
    };
    let face = terrain.face(touch);
    let is_a_wall_that_stops = super::walls::class(&face) == Class::Wall && why.verdict == WhyVerdict::Stops;
    let gets_on_top = |runner: Runner| {
        let top = super::walls::near_the_top(&face, at);
        let landed = landing(terrain, &hookshot::shot(terrain, &runner, top, item)?)?;
        Some(landed.position[1] - runner.position[1]).filter(|_| landed.position[1] >= top[1])
    };
    let stander = is_a_wall_that_stops.then(|| super::walls::in_front(terrain, &face, at)).flatten();
    let further_back =
        stander.map(|runner| runner.step_towards(terrain, level(runner.position) - runner.heading * A_GOOD_VIEW));
    match further_back.and_then(gets_on_top) {
        Some(rise) => passes(format!("a ledge {rise:.0} up, which he grabs after a shot of the hookshot at its top")),
        None => Why { words: format!("{}; the hookshot takes hold of it", why.words), ..why },
    }
}

/// The item with which one shot brings him to where `gets_on` from.
pub(super) fn towards(
    terrain: &Terrain,
    start: &Runner,
    goal: Point,
    gets_on: impl Fn(Runner) -> bool,
) -> Option<Item> {
    let mut hooks = OffMeshLink::hooks(terrain, terrain.equipment.longest_hookshot()?);
    hooks.sort_by(|a, b| apart(a.at, goal).total_cmp(&apart(b.at, goal)));
    let shots = hooks.iter().filter_map(|hook| hook.attempt(terrain, start)).take(MOST_TRIED);
    shots.filter(|shot| landing(terrain, shot).is_some_and(&gets_on)).filter_map(|shot| shot.item).min()
}

fn landing(terrain: &Terrain, shot: &Attempt) -> Option<Runner> {
    match shot.outcome(terrain) {
        Outcome::Reached(runner) => Some(runner),
        _ => None,
    }
}
