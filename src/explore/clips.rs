//! One finding for each place where walls push the player through one of them.

use super::breakout;
use super::terrain::{apart, moved, rounded};
use super::walk_state::WalkState;
use crate::collision::{Finding, Remedy, Rule, Severity};

const SAME_PLACE: f32 = 200.0;

/// A clip at a leak is most likely the same fault, such as a flipped wall that pulls him through its neighbour.
pub(super) fn findings(walk: &WalkState, leaks: &[Finding]) -> Vec<Finding> {
    // Cutting the tip of a corner leads nowhere new, and harms nobody.
    let mut clips: Vec<_> = walk.clips.iter().filter(|clip| !walk.has_reached(clip.what.beyond)).collect();
    let is_at_a_leak = |p| leaks.iter().any(|leak| apart(leak.position, p) < SAME_PLACE);
    let is_outside_already = |place| breakout::before(walk, place).is_some_and(|breakout| is_at_a_leak(breakout.at));
    clips.retain(|clip| !is_at_a_leak(clip.what.before) && !is_outside_already(clip.place));
    clips.sort_by_key(|clip| (!clip.what.falls_out, clip.what.approach.pace));
    let mut findings: Vec<Finding> = Vec::new();
    for from in clips {
        let clip = from.what;
        if let Some(known) = findings.iter_mut().find(|known| apart(known.position, clip.before) < SAME_PLACE) {
            if let Err(place) = known.triangles.binary_search(&clip.wall) {
                known.triangles.insert(place, clip.wall);
            }
            continue;
        }
        let (pace, heading) = (clip.approach.pace.words(), clip.approach.heading);
        let then = if clip.falls_out { "falls out of the world" } else { "ends up where he cannot otherwise get" };
        let effect = format!("Going in {pace}, the player is pushed through this wall by another, and {then}.");
        let remedy = Remedy::advice(
            "Cut the corner off with a third wall, so that no two meet at less than 45 degrees or pinch him between them.",
        );
        let start = clip.approach.start;
        let end = moved(start, heading * (apart(start, clip.beyond) + 60.0), 0.0);
        findings.push(Finding {
            severity: Severity::error_if(clip.falls_out),
            triangles: vec![clip.wall],
            route: walk.route(from.place, &[start, end]),
            ..Finding::at(rounded(clip.before), Rule::Clip, &effect, remedy)
        });
    }
    findings
}
