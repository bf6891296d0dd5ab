//! One finding for each place where walls push the player through one of them.

use super::outcome::{Clip, Outcome};
use super::points::{clusters, thinned};
use super::routes::Routes;
use super::terrain::{apart, moved, rounded};
use super::walk_state::{FromPlace, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Escape, EscapeWay, Finding, Remedy, Rule, Severity, Walked};

const SAME_PLACE: f32 = 200.0;
/// So many attempts at one place are tried for one that forgives a poor aim.
const MOST_TRIED: usize = 24;

/// The clips of each place. One that only cuts the tip of a corner leads nowhere new, and harms nobody. Nor does one in
/// a fall that ends as it would have. One at a leak is most likely the same fault, such as a flipped wall that pulls him
/// through its neighbour.
pub(super) fn places<'a>(
    walk: &WalkState,
    mut clips: Vec<&'a FromPlace<Clip>>,
    leaks: &[Finding],
) -> Vec<Vec<&'a FromPlace<Clip>>> {
    let is_at_a_leak = |p: Point| {
        let is_near = |leak: &Finding| leak.walked.extent.iter().any(|&rim| apart(rim, p) < SAME_PLACE / 2.0);
        leaks.iter().any(|leak| apart(leak.position, p) < SAME_PLACE || is_near(leak))
    };
    let leads_somewhere_new = |clip: &Clip| match clip.landing {
        _ if walk.has_reached(clip.beyond) => false,
        Some(landing) => !walk.has_reached(landing),
        None => !clip.is_in_flight,
    };
    clips.retain(|clip| (clip.what.falls_out || leads_somewhere_new(&clip.what)) && !is_at_a_leak(clip.what.before));
    clusters(clips, SAME_PLACE, |clip| clip.what.before)
}

pub(super) fn finding(walk: &WalkState, routes: &Routes, mut clips: Vec<&FromPlace<Clip>>) -> Option<Finding> {
    clips.sort_by_key(|clip| (!clip.what.falls_out, clip.what.attempt.difficulty() as u32));
    let falls_out = clips.first()?.what.falls_out;
    let is_the_same = |outcome: &Outcome| matches!(outcome, Outcome::Clipped(clip) if clip.falls_out == falls_out);
    let alike = clips.iter().filter(|clip| clip.what.falls_out == falls_out);
    let tried = alike.step_by(clips.len().div_ceil(MOST_TRIED));
    let forgiving = tried.into_iter().find(|clip| clip.what.attempt.forgives(walk.terrain, is_the_same));
    let &&FromPlace { place, what: Clip { attempt, before, beyond, .. } } = forgiving.unwrap_or(&clips[0]);

    let then = if falls_out { "falls out of the world" } else { "ends up where he cannot otherwise get" };
    let effect = format!("Going in {}, Link is pushed through this wall by another, and {then}.", attempt.words());
    let remedy = Remedy::advice(
        "Cut the corner off with a third wall, so that no two meet at less than 45 degrees or pinch him between them.",
    );
    let mut triangles: Vec<usize> = clips.iter().map(|clip| clip.what.wall).collect();
    triangles.sort_unstable();
    triangles.dedup();
    let mut route = routes.to(place);
    route.attempt(&attempt);
    let end = moved(attempt.from, attempt.heading() * (apart(attempt.from, beyond) + 60.0), 0.0);
    let ((route, moves), extent) = (route.finish(&[end]), thinned(clips.iter().map(|clip| clip.what.before)));
    let escape = |clip: &Clip| Escape {
        way: EscapeWay::Clip,
        at: clip.before.into(),
        outward: clip.attempt.heading(),
        feet: clip.before[1],
        triangle: Some(clip.wall),
    };
    let escapes = clips.iter().map(|clip| escape(&clip.what)).collect();
    Some(Finding {
        severity: Severity::error_if(falls_out),
        triangles,
        route,
        walked: Walked { moves, extent, escapes, needs_exact_aim: forgiving.is_none(), ..Walked::default() },
        ..Finding::at(rounded(before), Rule::Clip, &effect, remedy)
    })
}
