//! The places from which no chain of moves leads to an exit, a void or a start.

use super::moves::{Attempt, headings};
use super::outcome::{MoveOutcome, Pace};
use super::points::middle;
use super::terrain::{apart, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::Groups;
use crate::collision::{Finding, Remedy, Rule};

/// With no more places than this he is wedged, and is given every chance to get free.
const WEDGED: usize = 8;
const MOST_BLAMED: usize = 12;

/// For each place, whether he can get out from it.
fn has_way_out(walk: &WalkState) -> Vec<bool> {
    // The moves into each place, as a run of `sources` that starts at `starts[place]`.
    let mut starts = vec![0u32; walk.places.len() + 1];
    walk.moves.iter().for_each(|&[_, to]| starts[to as usize] += 1);
    for place in 1..starts.len() {
        starts[place] += starts[place - 1];
    }
    let mut sources = vec![0; walk.moves.len()];
    for &[from, to] in &walk.moves {
        starts[to as usize] -= 1;
        sources[starts[to as usize] as usize] = from;
    }

    let mut is_free: Vec<bool> = walk.places.iter().map(|place| place.is_way_out).collect();
    let mut pending: Vec<usize> = (0..is_free.len()).filter(|&place| is_free[place]).collect();
    while let Some(place) = pending.pop() {
        for &source in &sources[starts[place] as usize..starts[place + 1] as usize] {
            if !std::mem::replace(&mut is_free[source as usize], true) {
                pending.push(source as usize);
            }
        }
    }
    is_free
}

/// Eight directions can miss the one way out of a nook.
fn wriggles_free(walk: &WalkState, trap: &[usize], is_free: &[bool]) -> bool {
    let mut mover = walk.mover();
    for runner in trap.iter().map(|&place| walk.places[place].runner(walk.terrain)) {
        let speed = mover.top_speed(runner.stance);
        headings(32).for_each(|heading| mover.run(Attempt::new(runner, heading, speed, Pace::Run), 6));
    }
    mover.outcomes.iter().any(|outcome| match outcome {
        MoveOutcome::Reached(runner) => {
            walk.in_bin.get(&mover.bin(runner)).is_some_and(|&place| is_free[place as usize])
        }
        MoveOutcome::Left(_) | MoveOutcome::Fell(_) => true,
        MoveOutcome::Clipped(_) | MoveOutcome::Touched(_) => false,
    })
}

/// The largest first.
pub(super) fn findings(walk: &WalkState) -> Vec<Finding> {
    let is_free = has_way_out(walk);
    let mut groups = Groups::new(is_free.len());
    for [from, to] in walk.moves.iter().map(|ends| ends.map(|place| place as usize)).filter(|&[from, _]| !is_free[from])
    {
        groups.join(from, to);
    }
    let mut traps = groups.members((0..is_free.len()).filter(|&place| !is_free[place]));
    traps.retain(|trap| trap.len() > WEDGED || !wriggles_free(walk, trap, &is_free));
    traps.sort_by_key(|trap| std::cmp::Reverse(trap.len()));
    traps.iter().filter_map(|trap| finding(walk, trap)).collect()
}

fn finding(walk: &WalkState, trap: &[usize]) -> Option<Finding> {
    let position = |place: usize| walk.places[place].position;
    let middle = middle(trap.iter().map(|&place| position(place)));
    let mut central_first = trap.to_vec();
    central_first.sort_by(|&a, &b| apart(position(a), middle).total_cmp(&apart(position(b), middle)));
    let mut triangles = Vec::new();
    for &place in central_first.iter().take(2000) {
        let floor = walk.places[place].runner(walk.terrain).floor.and_then(|floor| floor.touch.scene());
        triangles.extend(floor.filter(|floor| triangles.len() < MOST_BLAMED && !triangles.contains(floor)));
    }
    triangles.sort_unstable();
    let (effect, advice) = match trap.len() {
        ..=WEDGED => ("The player can get wedged here, and no move frees him.", "Fill the nook in, or cover it."),
        _ => (
            "The player can get in here, and no move of his leads back to a spawn, an exit or a void.",
            "Unless an actor or an item gets him out, add a ramp, a ladder or a void plane.",
        ),
    };
    let centre = *central_first.first()?;
    let finding = Finding::at(rounded(position(centre)), Rule::Trap, effect, Remedy::advice(advice));
    Some(Finding { triangles, route: walk.route(centre as PlaceId, &[]), ..finding })
}
