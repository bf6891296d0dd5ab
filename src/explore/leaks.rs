//! From thousands of falls to one finding for each hole.

use super::breakout::{self, Breakout};
use super::falls::{Cause, Explanation, FallClassifier, FallKind};
use super::holes::{Leak, holes};
use super::outcome::Fall;
use super::points::middle;
use super::terrain::{apart, moved, rounded};
use super::walk_state::WalkState;
use crate::collision::{Finding, Rule, Severity, Walked};
use crate::text;

const MOST_BLAMED: usize = 12;
/// Routes that pass a wall this close together go through one hole.
const SAME_BREAKOUT: f32 = 200.0;

pub(super) fn findings(walk: &WalkState, classifier: &FallClassifier) -> Vec<Finding> {
    let leaks: Vec<Leak> = walk.falls.iter().map(|&fall| Leak::of(walk.terrain, classifier, fall)).collect();
    let (mut findings, mut breakouts) = (Vec::new(), Vec::<Breakout>::new());
    for hole in holes(walk.terrain, &leaks) {
        let hole: Vec<&Leak> = hole.into_iter().map(|leak| &leaks[leak]).collect();
        let Some(shown) = hole.iter().min_by(|a, b| awkwardness(walk, a).total_cmp(&awkwardness(walk, b))) else {
            continue;
        };
        let breakout = breakout::before(walk, shown.fall.place)
            .filter(|_| matches!(shown.blame.kind, FallKind::OpenEdge | FallKind::BesideWall));
        if breakout.is_none_or(|new| breakouts.iter().all(|known| apart(known.at, new.at) > SAME_BREAKOUT)) {
            findings.push(finding(walk, classifier, &hole, shown, breakout));
            breakouts.extend(breakout);
        }
    }
    findings
}

/// The best fall to show is easy to repeat, and comes early: that one is the nearest to where he got out.
fn awkwardness(walk: &WalkState, leak: &Leak) -> f32 {
    let askew = 1.0 - leak.fall.what.approach.heading.dot(leak.blame.outward);
    leak.fall.what.difficulty() + 100.0 * askew + 0.5 * walk.places[leak.fall.place as usize].route_length
}

fn finding(
    walk: &WalkState,
    classifier: &FallClassifier,
    hole: &[&Leak],
    shown: &Leak,
    breakout: Option<Breakout>,
) -> Finding {
    let Fall { approach, takeoff, lost_at, .. } = shown.fall.what;
    let pace = if shown.blame.kind == FallKind::EndOfWater { "swimming" } else { approach.pace.words() };
    let (triangles, effect, remedy) = match breakout {
        Some(Breakout { wall, is_from_behind, .. }) => {
            let Explanation { how, remedy, .. } = if is_from_behind {
                classifier.explain_face(wall, true)
            } else {
                Explanation::new(Cause::OpenWall, [wall], "under this wall", "Bring it down to the ground.")
            };
            let falls = format!("falls out of the world at {}, {pace}", text::point(takeoff.map(f32::round)));
            (vec![wall], format!("The player gets {how}, goes on over the ground beyond it, and {falls}."), remedy)
        }
        None => {
            let Explanation { how, remedy, width, .. } = classifier.explain(&shown.departure, shown.blame);
            let length = if width.is_some() { String::new() } else { length(hole) };
            (blamed(hole, shown), format!("The player falls out of the world {how}, {pace}.{length}"), remedy)
        }
    };
    let beyond = moved(lost_at, approach.heading * 20.0, 0.0);
    let position = breakout.map_or(takeoff, |breakout| breakout.at);
    Finding {
        severity: Severity::Error,
        triangles,
        walked: Walked { extent: hole.iter().map(|leak| rounded(leak.departure.rim)).collect(), ..Walked::default() },
        route: walk.route(shown.fall.place, &[approach.start, takeoff, beyond]),
        ..Finding::at(rounded(position), Rule::Leak, &effect, remedy)
    }
}

/// A sentence on the size of a large hole.
fn length(hole: &[&Leak]) -> String {
    let middle = middle(hole.iter().map(|leak| leak.departure.rim));
    let reach = hole.iter().map(|leak| apart(leak.departure.rim, middle)).fold(0.0, f32::max);
    match (reach / 50.0).round() * 100.0 {
        across if across > 200.0 => format!(" The opening is about {across:.0} across."),
        _ => String::new(),
    }
}

/// The triangles that are to blame in the same way, from the fall that is shown outwards.
fn blamed(hole: &[&Leak], shown: &Leak) -> Vec<usize> {
    let mut alike: Vec<&&Leak> = hole.iter().filter(|leak| leak.blame.kind == shown.blame.kind).collect();
    alike.sort_by(|a, b| {
        apart(a.departure.rim, shown.departure.rim).total_cmp(&apart(b.departure.rim, shown.departure.rim))
    });
    let mut triangles = Vec::new();
    for blamed in alike.into_iter().filter_map(|leak| leak.blame.triangle) {
        if triangles.len() < MOST_BLAMED && !triangles.contains(&blamed) {
            triangles.push(blamed);
        }
    }
    triangles.sort_unstable();
    triangles
}
