//! From thousands of falls to one finding for each hole.

use super::breakout::{self, Breakout};
use super::groups::middle;
use super::holes::{Cause, Leak, bad_floors, holes};
use super::outcome::Fall;
use super::search::Search;
use super::terrain::{apart, moved, rounded};
use crate::collision::{Finding, Remedy, Rule, Severity};
use crate::text;

const MOST_BLAMED: usize = 12;
/// Routes that pass a wall this close together go through one hole.
const SAME_BREAKOUT: f32 = 200.0;

pub(super) fn findings(search: &Search) -> Vec<Finding> {
    let bad_floors = bad_floors(search.terrain);
    let leaks: Vec<Leak> = search.falls.iter().map(|&fall| Leak::of(search.terrain, fall, &bad_floors)).collect();
    let (mut findings, mut breakouts) = (Vec::new(), Vec::<Breakout>::new());
    for hole in holes(search.terrain, &leaks) {
        let hole: Vec<&Leak> = hole.into_iter().map(|leak| &leaks[leak]).collect();
        let Some(shown) = hole.iter().min_by(|a, b| awkwardness(search, a).total_cmp(&awkwardness(search, b))) else {
            continue;
        };
        let breakout = breakout::before(search, shown.fall.place)
            .filter(|_| matches!(shown.cause, Cause::OpenEdge | Cause::BesideWall));
        if breakout.is_none_or(|new| breakouts.iter().all(|known| apart(known.at, new.at) > SAME_BREAKOUT)) {
            findings.push(finding(search, &hole, shown, breakout));
            breakouts.extend(breakout);
        }
    }
    findings
}

/// The best fall to show is easy to repeat, and comes early: that one is the nearest to where he got out.
fn awkwardness(search: &Search, leak: &Leak) -> f32 {
    let askew = 1.0 - leak.fall.what.approach.heading.dot(leak.outward);
    leak.fall.what.difficulty() + 100.0 * askew + 0.5 * search.places[leak.fall.place as usize].route_length
}

fn finding(search: &Search, hole: &[&Leak], shown: &Leak, breakout: Option<Breakout>) -> Finding {
    let Fall { approach, takeoff, lost_at, .. } = shown.fall.what;
    let pace = if shown.cause == Cause::EndOfWater { "swimming" } else { approach.pace.words() };
    let (triangles, effect, advice) = match breakout {
        Some(Breakout { wall, is_from_behind, .. }) => {
            let (how, remedy) = match is_from_behind {
                true => ("through the back of this wall", "`flip` it"),
                false => ("under this wall", "Bring it down to the ground"),
            };
            let falls = format!("falls out of the world at {}, {pace}", text::point(takeoff.map(f32::round)));
            (vec![wall], format!("The player gets {how}, goes on over the ground beyond it, and {falls}."), remedy)
        }
        None => {
            let ((how, remedy), length) = (explain(shown.cause), length(hole));
            (blamed(hole, shown), format!("The player falls out of the world {how}, {pace}.{length}"), remedy)
        }
    };
    let beyond = moved(lost_at, approach.heading * 20.0, 0.0);
    let position = breakout.map_or(takeoff, |breakout| breakout.at);
    Finding {
        severity: Severity::Error,
        triangles,
        route: search.route(shown.fall.place, &[approach.start, takeoff, beyond]),
        ..Finding::at(rounded(position), Rule::Leak, &effect, Remedy::advice(format!("{advice}.")))
    }
}

/// How he gets out, and the remedy.
fn explain(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::ThroughFloor => ("through a floor that faces down or has a wrong plane", "`flip` or `fix` it"),
        Cause::BehindWall => ("through a wall that faces away from him", "`flip` it"),
        Cause::OverWall => ("over a wall", "Raise it, or put a floor or a void plane beyond it"),
        Cause::BesideWall => {
            ("through a gap beside or under a wall", "Close the gap, and weld the wall to its neighbours")
        }
        Cause::OpenEdge => ("off an open edge", "Add the missing wall or floor, or a void plane below"),
        Cause::EndOfWater => ("where the water ends", "Put a wall around the water, or a void plane below"),
    }
}

/// A sentence on the size of a large hole.
fn length(hole: &[&Leak]) -> String {
    let middle = middle(hole.iter().map(|leak| leak.rim));
    let reach = hole.iter().map(|leak| apart(leak.rim, middle)).fold(0.0, f32::max);
    match (reach / 50.0).round() * 100.0 {
        across if across > 200.0 => format!(" The opening is about {across:.0} across."),
        _ => String::new(),
    }
}

/// The triangles that are to blame in the same way, from the fall that is shown outwards.
fn blamed(hole: &[&Leak], shown: &Leak) -> Vec<usize> {
    let mut alike: Vec<&&Leak> = hole.iter().filter(|leak| leak.cause == shown.cause).collect();
    alike.sort_by(|a, b| apart(a.rim, shown.rim).total_cmp(&apart(b.rim, shown.rim)));
    let mut triangles = Vec::new();
    for blamed in alike.into_iter().filter_map(|leak| leak.blamed) {
        if triangles.len() < MOST_BLAMED && !triangles.contains(&blamed) {
            triangles.push(blamed);
        }
    }
    triangles.sort_unstable();
    triangles
}
