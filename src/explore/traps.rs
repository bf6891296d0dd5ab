//! The places from which no chain of moves leads to an exit, a void or a start.

use super::helpers::Helpers;
use super::outcome::Outcome;
use super::points::{clusters, middle, thinned};
use super::routes::{Access, Links, Routes};
use super::terrain::{apart, moved, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Finding, Groups, Remedy, Rule, Walked};
use glam::Vec2;

/// With no more places than this he is wedged, and is given every chance to get free.
const WEDGED: usize = 8;
/// Wedges this close together are along one crack.
const ONE_CRACK: f32 = 200.0;
const MOST_BLAMED: usize = 12;

pub(super) struct Traps {
    /// For each place, whether he can get out from it.
    pub is_free: Vec<bool>,
    /// The places of each trap.
    groups: Vec<Vec<PlaceId>>,
}

impl Traps {
    pub fn of(walk: &WalkState) -> Self {
        let arriving = Links::arriving(walk);
        let mut is_free: Vec<bool> = walk.places.iter().map(|place| place.is_way_out).collect();
        let mut pending: Vec<PlaceId> =
            (0..is_free.len() as PlaceId).filter(|&place| is_free[place as usize]).collect();
        while let Some(place) = pending.pop() {
            let sources = arriving.of(place).iter().map(|&link| walk.ends(link)[0]);
            pending.extend(sources.filter(|&source| !std::mem::replace(&mut is_free[source as usize], true)));
        }

        let (mut groups, trapped) = (Groups::new(is_free.len()), (0..is_free.len()).filter(|&place| !is_free[place]));
        for place in trapped.clone() {
            let sources = arriving.of(place as PlaceId).iter().map(|&link| walk.ends(link)[0] as usize);
            sources.filter(|&source| !is_free[source]).for_each(|source| groups.join(source, place));
        }
        let as_ids = |trap: Vec<usize>| trap.into_iter().map(|place| place as PlaceId).collect();
        Self { groups: groups.members(trapped).into_iter().map(as_ids).collect(), is_free }
    }

    /// The places in which he has next to no room.
    pub fn tight_places(&self) -> impl Iterator<Item = PlaceId> {
        self.groups.iter().filter(|trap| trap.len() <= WEDGED).flatten().copied()
    }

    /// With the wedges along one crack as one, and the largest first.
    pub fn merged(self, walk: &WalkState) -> Vec<Trap> {
        let (wedges, pits): (Vec<_>, Vec<_>) = self.groups.into_iter().partition(|trap| trap.len() <= WEDGED);
        let cracks = clusters(wedges, ONE_CRACK, |wedge| walk.position(wedge[0]));
        let cracks = cracks.into_iter().map(|crack| Trap::new(walk, crack.concat(), true));
        let mut traps: Vec<Trap> = pits.into_iter().map(|pit| Trap::new(walk, pit, false)).chain(cracks).collect();
        traps.sort_by_key(|trap| std::cmp::Reverse(trap.places.len()));
        traps
    }
}

pub(super) struct Trap {
    /// The most central first.
    places: Vec<PlaceId>,
    is_a_wedge: bool,
}

impl Trap {
    fn new(walk: &WalkState, mut places: Vec<PlaceId>, is_a_wedge: bool) -> Self {
        let middle = middle(places.iter().map(|&place| walk.position(place)));
        places.sort_by(|&a, &b| apart(walk.position(a), middle).total_cmp(&apart(walk.position(b), middle)));
        Self { places, is_a_wedge }
    }

    /// In order.
    pub fn places(&self) -> Vec<PlaceId> {
        let mut places = self.places.clone();
        places.sort_unstable();
        places
    }

    pub fn centre(&self) -> PlaceId {
        self.places[0]
    }

    /// `consequences` are the other findings that he meets only by the same way in.
    pub fn finding(&self, walk: &WalkState, routes: &Routes, helpers: &Helpers, consequences: usize) -> Finding {
        let mut triangles = Vec::new();
        for &place in self.places.iter().take(2000) {
            let floor = walk.places[place as usize].runner(walk.terrain).floor.and_then(|floor| floor.touch.scene());
            triangles.extend(floor.filter(|floor| triangles.len() < MOST_BLAMED && !triangles.contains(floor)));
        }
        triangles.sort_unstable();
        let (effect, advice) = match self.is_a_wedge {
            true => ("Link can get wedged here, and no move frees him.", "Fill the nook in, or cover it."),
            false => (
                "Link can get in here, and no move of his leads back to a spawn, an exit or a void.",
                "Unless an actor or an item gets him out, add a ramp, a ladder or a void plane.",
            ),
        };
        let (route, moves) = routes.to(self.centre()).finish(&[]);
        let extent = thinned(self.places.iter().flat_map(|&place| all_over_the_bin(walk, walk.position(place))));
        let needs_exact_aim = self.needs_exact_aim(walk, routes);
        let walked = Walked { moves, extent, consequences, needs_exact_aim, ..Walked::default() };
        let finding = Finding::at(rounded(walk.position(self.centre())), Rule::Trap, effect, Remedy::advice(advice));
        let mut finding = Finding { triangles, route, walked, ..finding };
        if let Some(helper) = helpers.way_out_of(walk, &self.places()) {
            helper.explain(&mut finding, "get him out");
        } else if routes.access(self.centre()) == Access::Assumed {
            finding.add_to_effect("It is only housekeeping, as whatever takes him there may get him out.");
            finding.walked.explained_by = Some("its start".into());
        }
        finding
    }

    /// Whether each of the easiest ways in does.
    fn needs_exact_aim(&self, walk: &WalkState, routes: &Routes) -> bool {
        let places = self.places();
        let is_inside = |place: PlaceId| places.binary_search(&place).is_ok();
        let lands_inside = |outcome: &Outcome| match outcome {
            Outcome::Reached(runner) => walk.place_of(runner).is_some_and(is_inside),
            _ => false,
        };
        let way_in = routes.back_from(self.centre()).find(|&link| !is_inside(walk.ends(link)[0]));
        let mut leaps_in = walk.feats.iter().filter(|&&([from, to], _)| is_inside(to) && !is_inside(from)).take(24);
        way_in.is_some_and(|link| walk.feat(link).is_some())
            && !leaps_in.any(|(_, feat)| feat.attempt.forgives(walk.terrain, lands_inside))
    }
}

/// On open ground one place stands for a wide square.
fn all_over_the_bin(walk: &WalkState, p: Point) -> impl Iterator<Item = Point> {
    let across = (walk.bins.square_at(p).1 / Walked::EXTENT_SPACING).ceil() as usize;
    let offset = move |k: usize| (k as f32 - (across - 1) as f32 / 2.0) * Walked::EXTENT_SPACING;
    (0..across * across).map(move |k| moved(p, Vec2::new(offset(k % across), offset(k / across)), 0.0))
}
