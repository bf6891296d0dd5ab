//! The easiest way from a start to each place, and that way as steps.

use super::attempt::Attempt;
use super::pad::Pad;
use super::runner::{FRAME, Stance};
use super::scout::{Feat, Way};
use super::terrain::{apart, level, to_a_hundredth, yaw_of};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Move, Step};
use glam::Vec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A plain way is told as one step as long as it strays no further than this part of a bin from a straight line.
const STRAIGHT_ENOUGH: f32 = 0.72;
/// Where the game moves him, it does so by about this much in a frame.
const SET_PACE: f32 = 3.0;
const NONE: u32 = u32::MAX;
/// He would rather walk this much further than take an item or an actor, and the second than start at no spawn.
const HELP: u32 = 1 << 18;
const ASSUMPTION: u32 = 1 << 24;

/// The least that it takes for him to get to a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Unaided,
    /// An item, a lift or a teleporter.
    Helped,
    /// The walk found no way there from a spawn.
    Assumed,
}

/// The walks come first, and then the feats.
pub(super) type LinkId = u32;

/// For each place, the links that leave it, or those that come to it.
pub(super) struct Links {
    starts: Vec<u32>,
    links: Vec<LinkId>,
}

impl WalkState<'_> {
    pub fn link_count(&self) -> LinkId {
        (self.walks.len() + self.feats.len()) as LinkId
    }

    pub fn ends(&self, link: LinkId) -> [PlaceId; 2] {
        self.walks.get(link as usize).copied().unwrap_or_else(|| self.feats[link as usize - self.walks.len()].0)
    }

    pub fn feat(&self, link: LinkId) -> Option<&Feat> {
        Some(&self.feats[(link as usize).checked_sub(self.walks.len())?].1)
    }
}

impl Links {
    pub fn leaving(walk: &WalkState) -> Self {
        Self::by_end(walk, 0)
    }

    pub fn arriving(walk: &WalkState) -> Self {
        Self::by_end(walk, 1)
    }

    fn by_end(walk: &WalkState, end: usize) -> Self {
        let mut starts = vec![0; walk.places.len() + 1];
        (0..walk.link_count()).for_each(|link| starts[walk.ends(link)[end] as usize] += 1);
        for place in 1..starts.len() {
            starts[place] += starts[place - 1];
        }
        let mut links = vec![0; walk.link_count() as usize];
        for link in 0..walk.link_count() {
            let start = &mut starts[walk.ends(link)[end] as usize];
            *start -= 1;
            links[*start as usize] = link;
        }
        Self { starts, links }
    }

    pub fn of(&self, place: PlaceId) -> &[LinkId] {
        &self.links[self.starts[place as usize] as usize..self.starts[place as usize + 1] as usize]
    }
}

pub(super) struct Routes<'a> {
    walk: &'a WalkState<'a>,
    /// For each place, the last link of its route.
    last_link: Vec<LinkId>,
    /// Its length, with more for each feat.
    effort: Vec<u32>,
}

impl<'a> Routes<'a> {
    /// `goes_on` is told each place, the easiest to reach first.
    pub fn from(
        walk: &'a WalkState<'a>,
        leaving: &Links,
        starts: &[PlaceId],
        mut goes_on: impl FnMut(PlaceId) -> bool,
    ) -> Self {
        let (mut last_link, mut effort) = (vec![NONE; walk.places.len()], vec![NONE; walk.places.len()]);
        for &start in starts {
            let is_assumed = walk.assumed_starts.iter().any(|&(place, _)| place == start);
            effort[start as usize] = if is_assumed { ASSUMPTION } else { 0 };
        }
        let mut pending: BinaryHeap<_> = starts.iter().map(|&start| Reverse((effort[start as usize], start))).collect();
        while let Some(Reverse((so_far, place))) = pending.pop() {
            if so_far > effort[place as usize] {
                continue;
            }
            if !goes_on(place) {
                break;
            }
            for &link in leaving.of(place) {
                let to = walk.ends(link)[1];
                let length = apart(walk.position(place), walk.position(to)) + walk.feat(link).map_or(0.0, reluctance);
                let takes_help =
                    so_far % ASSUMPTION < HELP && walk.feat(link).is_some_and(|feat| feat.attempt.is_helped());
                let total = so_far.saturating_add(length as u32 + if takes_help { HELP } else { 1 });
                if total < effort[to as usize] {
                    (last_link[to as usize], effort[to as usize]) = (link, total);
                    pending.push(Reverse((total, to)));
                }
            }
        }
        Self { walk, last_link, effort }
    }

    pub fn effort(&self, place: PlaceId) -> f32 {
        self.effort[place as usize] as f32
    }

    pub fn access(&self, place: PlaceId) -> Access {
        match self.effort[place as usize] {
            ..HELP => Access::Unaided,
            HELP..ASSUMPTION => Access::Helped,
            _ => Access::Assumed,
        }
    }

    /// The links of the route to a place, the last first.
    pub fn back_from(&self, place: PlaceId) -> impl Iterator<Item = LinkId> {
        let last_link = |place: PlaceId| Some(self.last_link[place as usize]).filter(|&link| link != NONE);
        std::iter::successors(last_link(place), move |&link| last_link(self.walk.ends(link)[0]))
    }

    pub fn to(&self, place: PlaceId) -> Route<'a> {
        let mut links: Vec<LinkId> = self.back_from(place).collect();
        links.reverse();
        let start = links.first().map_or(place, |&link| self.walk.ends(link)[0]);
        let mut route =
            Route { walk: self.walk, steps: Vec::new(), place: start, way: vec![self.walk.position(start)] };
        links.into_iter().for_each(|link| route.follow(link));
        route
    }
}

/// How much further he would rather walk.
fn reluctance(feat: &Feat) -> f32 {
    feat.attempt.difficulty()
        + match feat.way {
            Way::Built => 0.0,
            Way::Leap | Way::Ledge | Way::Slope => 200.0,
            Way::Squeeze | Way::Hop | Way::Overboard | Way::UnderWall(_) | Way::BackOfWall(_) => 1500.0,
        }
}

pub(super) struct Route<'a> {
    walk: &'a WalkState<'a>,
    steps: Vec<Step>,
    /// Where it has got to.
    place: PlaceId,
    /// The points of the plain way that he has gone since the last step.
    way: Vec<Point>,
}

impl Route<'_> {
    pub fn follow(&mut self, link: LinkId) {
        let (walk, to) = (self.walk, self.walk.ends(link)[1]);
        match walk.feat(link) {
            Some(feat) => self.attempt(&feat.attempt),
            None if walk.places[to as usize].stance != walk.places[self.place as usize].stance => self.end_way(),
            None => {}
        }
        self.place = to;
        self.way.push(walk.position(to));
    }

    /// He goes to its start, and does it.
    pub fn attempt(&mut self, attempt: &Attempt) {
        if attempt.follows_a_set_path() {
            self.end_way();
            self.add_plain_step(attempt.kind, self.walk.position(self.place), attempt.from, SET_PACE);
        } else {
            // There is no need to go up to an edge before he goes back for the run-up.
            while let [.., earlier, last] = self.way[..]
                && apart(earlier, attempt.from) < apart(last, attempt.from)
            {
                self.way.pop();
            }
            self.way.push(attempt.from);
            self.end_way();
        }
        self.steps.extend(attempt.steps(self.walk.terrain));
        self.way.clear();
    }

    /// The number of the step with which its last attempt begins.
    pub fn last_attempt(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| step.from_rest)
    }

    /// The other starts where this one ends.
    pub fn append(&mut self, other: Self) {
        self.end_way();
        self.steps.extend(other.steps);
        (self.place, self.way) = (other.place, other.way);
    }

    /// Its points, with `ending` after the start of its last attempt, and its steps.
    pub fn finish(mut self, ending: &[Point]) -> (Vec<Point>, Vec<Step>) {
        let end = self.way.last().copied();
        self.end_way();
        let last_attempt = self.last_attempt().filter(|_| end.is_none());
        let steps = &self.steps[..last_attempt.map_or(self.steps.len(), |last| last + 1)];
        let mut points: Vec<Point> = steps.iter().map(|step| step.from).chain(end).collect();
        points.dedup_by(|next, last| apart(*last, *next) < 0.01);
        points.extend(ending);
        (points.into_iter().map(to_a_hundredth).collect(), self.steps)
    }

    fn end_way(&mut self) {
        let (terrain, way) = (self.walk.terrain, std::mem::take(&mut self.way));
        let runner = self.walk.places[self.place as usize].runner(terrain);
        let pace = runner.cruising_speed(terrain, &Pad::of(Move::Run, runner.heading, false)) * FRAME;
        let (kind, pace) = match runner.stance {
            Stance::Water => (Move::Swim, pace),
            Stance::Climbing => (Move::Climb, SET_PACE),
            Stance::Ground | Stance::Air => (Move::Run, pace),
        };
        let mut first = 0;
        for last in 1..way.len() {
            if last + 1 == way.len() || !self.is_straight(&way[first..=last + 1]) {
                self.add_plain_step(kind, way[first], way[last], pace);
                first = last;
            }
        }
        self.way.extend(way.last());
    }

    fn is_straight(&self, way: &[Point]) -> bool {
        let [from, to] = [way[0], way[way.len() - 1]].map(Vec3::from);
        let along = (to - from).normalize_or_zero();
        let stray = |p: Point| (Vec3::from(p) - from).reject_from_normalized(along).length();
        way.iter().all(|&p| stray(p) < self.walk.bins.square_at(p).1 * STRAIGHT_ENOUGH)
    }

    fn add_plain_step(&mut self, kind: Move, from: Point, to: Point, pace: f32) {
        if apart(from, to) > 0.01 {
            let (yaw, frames) = (yaw_of(level(to) - level(from)), (apart(from, to) / pace).ceil() as u16);
            self.steps.push(Step {
                kind,
                from: to_a_hundredth(from),
                yaw,
                frames,
                from_rest: false,
                is_plain_way: true,
                item: None,
                pitch: None,
            });
        }
    }
}
