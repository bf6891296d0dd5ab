//! Where a walk has been, to tell whether a change to the mesh has shut him out of somewhere that he belongs.

use super::outlands::Outlands;
use super::points::cell;
use super::routes::{Access, Links};
use super::terrain::{level, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A new wall keeps him this much further from a place that he has stood in.
const PUSHED_OFF: f32 = 40.0;
const SQUARE: f32 = 128.0;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Foothold {
    position: Point,
    /// Of its bin.
    width: f32,
    access: Access,
    /// It is inside the level, and takes no trick.
    is_proper: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Footholds {
    places: Vec<Foothold>,
    /// Each exit that he takes, with a place that he takes it from; a proper one if there is one.
    exits: BTreeMap<u8, Foothold>,
}

/// What he no longer gets to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Loss {
    Floor(Point),
    Exit(u8),
}

impl Footholds {
    pub(super) fn of(
        walk: &WalkState,
        leaving: &Links,
        outlands: &Outlands,
        access: impl Fn(PlaceId) -> Access,
    ) -> Self {
        let (mut is_proper, mut pending) = (vec![false; walk.places.len()], walk.starts.clone());
        while let Some(place) = pending.pop() {
            if outlands.number(place).is_none() && !std::mem::replace(&mut is_proper[place as usize], true) {
                let takes_no_trick = |&&link: &&u32| walk.feat(link).is_none_or(|feat| !feat.way.is_a_trick());
                pending.extend(leaving.of(place).iter().filter(takes_no_trick).map(|&link| walk.ends(link)[1]));
            }
        }
        let foothold = |place: PlaceId| {
            let position = walk.position(place);
            let width = walk.bins.square_at(position).1;
            Foothold { position, width, access: access(place), is_proper: is_proper[place as usize] }
        };
        let mut exits = BTreeMap::new();
        for taken in &walk.exits_taken {
            let (from, rank) = (foothold(taken.place), |from: &Foothold| (!from.is_proper, from.access));
            let best = exits.entry(taken.what).or_insert(from);
            *best = std::cmp::min_by_key(*best, from, rank);
        }
        Self { places: (0..walk.places.len() as PlaceId).map(foothold).collect(), exits }
    }

    /// Something that he got to properly, and that in the `later` walk he does not get to or only with more help.
    pub fn lost_in(&self, later: &Self, may_go: impl Fn(Point) -> bool) -> Option<Loss> {
        let key = |p: Point| rounded(p).map(|value| value as i32);
        let unmoved: FxHashMap<_, Access> = later.places.iter().map(|new| (key(new.position), new.access)).collect();
        let mut squares: FxHashMap<[i32; 2], Vec<&Foothold>> = FxHashMap::default();
        for new in &later.places {
            let [x, _, z] = cell(new.position, SQUARE);
            squares.entry([x, z]).or_default().push(new);
        }
        let is_kept = |old: &Foothold| {
            let stands_for_it = |new: &&Foothold| {
                let reach = new.width / 2.0 + PUSHED_OFF;
                (level(new.position) - level(old.position)).abs().max_element() <= reach
                    && (new.position[1] - old.position[1]).abs() <= reach
                    && new.access <= old.access
            };
            let [x, _, z] = cell(old.position, SQUARE);
            let mut around = (0..9).filter_map(|k| squares.get(&[x + k % 3 - 1, z + k / 3 - 1]));
            unmoved.get(&key(old.position)).is_some_and(|&access| access <= old.access)
                || around.any(|square| square.iter().any(stands_for_it))
        };
        let is_taken = |exit: &u8, old: &Foothold| later.exits.get(exit).is_some_and(|new| new.access <= old.access);
        let exit = self.exits.iter().find(|(exit, old)| old.is_proper && !is_taken(exit, old));
        let floor = || self.places.iter().find(|old| old.is_proper && !is_kept(old) && !may_go(old.position));
        exit.map(|(&exit, _)| Loss::Exit(exit)).or_else(|| floor().map(|old| Loss::Floor(rounded(old.position))))
    }
}
