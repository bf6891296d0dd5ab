//! From thousands of falls to one finding for each hole.

use super::attempt::Attempt;
use super::falls::{Cause, Explanation, FallClassifier};
use super::holes::{Hole, Leak};
use super::outcome::{Fall, Outcome};
use super::points::{length, thinned};
use super::routes::{Route, Routes};
use super::terrain::{Terrain, apart, moved, rounded};
use super::walk_state::{FromPlace, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Finding, Move, Rule, Severity, Step, Walked};
use rustc_hash::FxHashMap;

const MOST_BLAMED: usize = 12;
/// So many falls with each move are tried for one that forgives a poor aim.
const MOST_TRIED: usize = 6;
/// A shorter rim is a hole, which its width describes.
const LONG_RIM: f32 = 200.0;

/// The fall that stands for many.
pub(super) struct ShownFall<'a> {
    pub fall: &'a FromPlace<Fall>,
    pub needs_exact_aim: bool,
}

impl ShownFall<'_> {
    /// The points and the steps of a route that has come as far as its place.
    pub fn ends(&self, mut route: Route) -> (Vec<Point>, Vec<Step>) {
        let Fall { attempt, takeoff, lost_at, .. } = self.fall.what;
        route.attempt(&attempt);
        route.finish(&[takeoff, moved(lost_at, attempt.heading() * 20.0, 0.0)])
    }
}

/// The best fall to show is easy to repeat, and comes early. Each comes with any more that counts against it.
pub(super) fn easiest<'a>(
    walk: &WalkState,
    routes: &Routes,
    falls: impl Iterator<Item = (&'a FromPlace<Fall>, f32)>,
) -> Option<ShownFall<'a>> {
    // From within a gap he has only to step out, and that does not show how he gets into it.
    let radius = walk.terrain.body.shape.radius;
    let is_in_a_gap =
        |p: Point| walk.gaps.iter().any(|gap| gap.width < 2.0 * radius && apart(gap.at, p) < radius - 1.0);
    let awkwardness = |fall: &FromPlace<Fall>| {
        let head_start = if is_in_a_gap(fall.what.attempt.from) { 5000.0 } else { 0.0 };
        head_start + fall.what.difficulty() + 0.5 * routes.effort(fall.place)
    };
    let mut falls: Vec<_> = falls.map(|(fall, more)| (more + awkwardness(fall), fall)).collect();
    falls.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut tried: FxHashMap<_, usize> = FxHashMap::default();
    let mut varied = falls.iter().map(|&(_, fall)| fall).filter(|fall| {
        let count = tried.entry((fall.what.attempt.kind, fall.what.attempt.yaw >> 13)).or_default();
        *count += 1;
        *count <= MOST_TRIED
    });
    let forgives = |fall: &&FromPlace<Fall>| {
        let is_there =
            |outcome: &Outcome| matches!(outcome, Outcome::Fell(other) if apart(other.rim(), fall.what.rim()) < 120.0);
        fall.what.attempt.forgives(walk.terrain, is_there)
    };
    match varied.find(forgives) {
        Some(fall) => Some(ShownFall { fall, needs_exact_aim: false }),
        None => Some(ShownFall { fall: falls.first()?.1, needs_exact_aim: true }),
    }
}

pub(super) fn finding(walk: &WalkState, routes: &Routes, classifier: &FallClassifier, hole: &Hole) -> Option<Finding> {
    let falls = hole.leaks.iter().flat_map(|leak| {
        let stray = if leak.blame.kind == hole.kind { 0.0 } else { 300.0 };
        let askew = move |fall: &Fall| 100.0 * (1.0 - fall.attempt.heading().dot(leak.blame.outward));
        leak.falls.iter().map(move |&fall| (fall, stray + askew(&fall.what)))
    });
    let shown = easiest(walk, routes, falls)?;
    let leak = Leak::of(walk.terrain, classifier, vec![shown.fall]);
    let by_a_door = through_a_door(walk.terrain, &shown.fall.what);
    let Explanation { how, remedy, width, finding: cause, .. } =
        by_a_door.unwrap_or_else(|| classifier.explain(&leak.departure, leak.blame));
    let extent = thinned(hole.leaks.iter().map(|leak| leak.departure.rim));
    let escapes = hole.leaks.iter().map(Leak::escape).collect();
    let mut effect = match shown.fall.what.attempt {
        Attempt { kind: Move::Door, .. } => format!("Link falls out of the world {how}."),
        attempt => format!("Link falls out of the world {how}, {}.", attempt.words()),
    };
    let length = (length(&extent) / 50.0).round() * 50.0;
    if width.is_none_or(|width| length > 6.0 * width.max(LONG_RIM)) && length > LONG_RIM {
        effect += &format!(" The open rim is about {length:.0} long.");
    }
    let (route, moves) = shown.ends(routes.to(shown.fall.place));
    Some(Finding {
        severity: Severity::Error,
        triangles: blamed(hole, &leak),
        route,
        walked: Walked { moves, extent, escapes, needs_exact_aim: shown.needs_exact_aim, cause, ..Walked::default() },
        ..Finding::at(rounded(shown.fall.what.takeoff), Rule::Leak, &effect, remedy)
    })
}

fn through_a_door(terrain: &Terrain, fall: &Fall) -> Option<Explanation> {
    let doors = terrain.doorways.iter().filter(|doorway| doorway.door.opens() && fall.attempt.kind == Move::Door);
    let door =
        doors.min_by(|a, b| apart(a.origin, fall.attempt.from).total_cmp(&apart(b.origin, fall.attempt.from)))?;
    let how = format!("as he goes through {}, which has no floor behind it", door.title().to_lowercase());
    let advice = "Put a floor or an exit behind it, or make it a door that does not open.";
    Some(Explanation::new(Cause::OpenWall, [], &how, advice))
}

/// The triangles that are to blame in the same way, from the fall that is shown outwards.
fn blamed(hole: &Hole, shown: &Leak) -> Vec<usize> {
    let mut alike: Vec<&Leak> = hole.leaks.iter().filter(|leak| leak.blame.kind == shown.blame.kind).collect();
    alike.sort_by(|a, b| {
        apart(a.departure.rim, shown.departure.rim).total_cmp(&apart(b.departure.rim, shown.departure.rim))
    });
    let mut triangles = Vec::new();
    for blamed in std::iter::once(shown).chain(alike).filter_map(|leak| leak.blame.triangle) {
        if triangles.len() < MOST_BLAMED && !triangles.contains(&blamed) {
            triangles.push(blamed);
        }
    }
    triangles.sort_unstable();
    triangles
}
