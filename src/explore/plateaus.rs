//! The places, joined into stretches that the player simply walks or swims about in, and the passages between those.

use super::probes::Gap;
use super::routes::{LinkId, Links, Routes};
use super::runner::Stance;
use super::scout::Way;
use super::terrain::{apart, moved};
use super::walk_state::{Place, PlaceId, WalkState};
use crate::collision::queries::{LineTest, Moving, Point};
use glam::Vec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The normal's y of a slope of 40 degrees. Authors mean a steeper one as a wall more often than as a way.
const BANK: f32 = 0.77;
/// Gaps are looked up in squares of this size.
const SQUARE: f32 = 64.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Passage {
    pub link: LinkId,
    pub way: Way,
    pub at: Point,
}

pub(super) struct Plateaus {
    /// For each place, the number of its plateau.
    numbers: Vec<u32>,
    pub count: usize,
    /// Each leads from one plateau to another.
    pub passages: Vec<Passage>,
}

impl Way {
    /// No author means him to go this way.
    pub fn is_a_trick(self) -> bool {
        matches!(self, Self::Squeeze | Self::Hop | Self::Overboard | Self::UnderWall(_) | Self::BackOfWall(_))
    }
}

impl Plateaus {
    /// Walls that he runs through are looked for only if he passes one on his way to a place of `interest`.
    pub fn of(walk: &WalkState, leaving: &Links, routes: &Routes, interest: impl Iterator<Item = PlaceId>) -> Self {
        let mut is_on_a_route = vec![false; walk.link_count() as usize];
        for place in interest {
            routes.back_from(place).find(|&link| std::mem::replace(&mut is_on_a_route[link as usize], true));
        }
        let mut walks_on_routes = walk.walks.iter().zip(is_on_a_route).filter(|&(_, is_on)| is_on);
        let passes_walls = walks_on_routes.any(|(&ends, _)| through_a_wall(walk, ends).is_some());

        let footings: Vec<Footing> = walk.places.par_iter().map(|place| Footing::of(walk, place)).collect();
        let gaps = narrow_gaps(walk);
        let passage = |link: LinkId| {
            let [from, to] = walk.ends(link);
            let (a, b) = (walk.position(from), walk.position(to));
            let squeeze = || gaps.get(&square(a))?.iter().find(|gap| gap.lies_between(a, b));
            let changes_footing = footings[from as usize] != footings[to as usize];
            let (way, at) = match walk.feat(link) {
                Some(feat) if feat.way == Way::Built => return None,
                Some(feat) => (feat.way, feat.at),
                None => ((passes_walls || changes_footing).then(|| through_a_wall(walk, [from, to])).flatten())
                    .or_else(|| Some((Way::Squeeze, squeeze()?.at)))
                    .or(changes_footing.then_some((Way::Slope, a)))?,
            };
            Some(Passage { link, way, at })
        };
        let mut passages: Vec<Passage> = (0..walk.link_count()).into_par_iter().filter_map(passage).collect();

        let mut is_plain = vec![true; walk.link_count() as usize];
        passages.iter().for_each(|passage| is_plain[passage.link as usize] = false);
        let (numbers, count) = there_and_back(walk, leaving, &is_plain);
        let leads_elsewhere = |link: LinkId| {
            let [from, to] = walk.ends(link);
            numbers[from as usize] != numbers[to as usize]
        };
        passages.retain(|passage| leads_elsewhere(passage.link));
        for link in (0..walk.link_count()).filter(|&link| is_plain[link as usize] && leads_elsewhere(link)) {
            let start = walk.position(walk.ends(link)[0]);
            let (way, at) = match walk.feat(link) {
                Some(feat) => (feat.way, start),
                None => through_a_wall(walk, walk.ends(link)).unwrap_or((Way::Slope, start)),
            };
            passages.push(Passage { link, way, at });
        }
        Self { numbers, count, passages }
    }

    pub fn number(&self, place: PlaceId) -> usize {
        self.numbers[place as usize] as usize
    }

    /// The plateaus that a passage leads from and to.
    pub fn ends(&self, walk: &WalkState, passage: &Passage) -> [usize; 2] {
        walk.ends(passage.link).map(|place| self.number(place))
    }
}

/// Numbers the places so that those with one number lead to each other both ways by plain links, and counts the numbers.
/// From outside he walks back in through any wall, and that must not join the two. This is Kosaraju's method.
fn there_and_back(walk: &WalkState, leaving: &Links, is_plain: &[bool]) -> (Vec<u32>, usize) {
    let (mut is_seen, mut finished) = (vec![false; walk.places.len()], Vec::new());
    let mut path: Vec<(PlaceId, &[LinkId])> = Vec::new();
    for root in 0..walk.places.len() as PlaceId {
        path.extend((!std::mem::replace(&mut is_seen[root as usize], true)).then(|| (root, leaving.of(root))));
        while let Some((place, links)) = path.last_mut() {
            let Some(&link) = links.split_off_first() else {
                finished.push(*place);
                path.pop();
                continue;
            };
            let to = walk.ends(link)[1];
            if is_plain[link as usize] && !std::mem::replace(&mut is_seen[to as usize], true) {
                path.push((to, leaving.of(to)));
            }
        }
    }

    let (arriving, mut numbers, mut count) = (Links::arriving(walk), vec![None; walk.places.len()], 0);
    for root in finished.into_iter().rev() {
        let mut pending = Vec::from_iter(numbers[root as usize].is_none().then_some(root));
        count += pending.len();
        while let Some(place) = pending.pop() {
            if numbers[place as usize].is_none() {
                numbers[place as usize] = Some(count as u32 - 1);
                let plain = arriving.of(place).iter().filter(|&&link| is_plain[link as usize]);
                pending.extend(plain.map(|&link| walk.ends(link)[0]).filter(|&from| numbers[from as usize].is_none()));
            }
        }
    }
    (numbers.into_iter().flatten().collect(), count)
}

#[derive(PartialEq)]
enum Footing {
    Ordinary,
    Bank,
    /// Water with no floor below it.
    Bottomless,
}

impl Footing {
    fn of(walk: &WalkState, place: &Place) -> Self {
        let terrain = walk.terrain;
        match (place.stance, terrain.world.floor(moved(place.position, Vec2::ZERO, 10.0), terrain.moving)) {
            (Stance::Ground, Some(floor)) if terrain.normal(floor.touch)[1] < BANK => Self::Bank,
            (Stance::Water, None) => Self::Bottomless,
            _ => Self::Ordinary,
        }
    }
}

fn square(p: Point) -> [i32; 2] {
    [p[0], p[2]].map(|v| (v / SQUARE).floor() as i32)
}

/// Those that are narrower than he is, under their own square and those around it.
fn narrow_gaps(walk: &WalkState) -> FxHashMap<[i32; 2], Vec<Gap>> {
    let mut squares: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for gap in walk.gaps.iter().filter(|gap| gap.width < 2.0 * walk.terrain.body.shape.radius) {
        let [x, z] = square(gap.at);
        (0..9).for_each(|k| squares.entry([x + k % 3 - 1, z + k / 3 - 1]).or_default().push(*gap));
    }
    squares
}

/// The wall that his head passes through between two places, and where his feet then are.
fn through_a_wall(walk: &WalkState, ends: [PlaceId; 2]) -> Option<(Way, Point)> {
    let (terrain, [earlier, later]) = (walk.terrain, ends.map(|place| &walk.places[place as usize]));
    let is_a_step = earlier.stance == later.stance
        && earlier.stance != Stance::Climbing
        && apart(earlier.position, later.position) < 64.0;
    let head = terrain.body.shape.ceiling_height - 8.0;
    let [from, to] = [earlier, later].map(|place| moved(place.position, Vec2::ZERO, head));
    let hit =
        is_a_step.then(|| terrain.world.line(from, to, LineTest::WALLS_FROM_EITHER_SIDE, &Moving::default()))??;
    let wall = hit.touch.scene()?;
    let way = if terrain.world.faces[wall].distance(from) < 0.0 { Way::BackOfWall(wall) } else { Way::UnderWall(wall) };
    Some((way, moved(hit.at, Vec2::ZERO, -head)))
}
