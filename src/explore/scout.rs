//! What the player does from each place: he runs in eight directions as far as the next place. Where that comes to more
//! than a run, he goes back and does it from a standstill.

use super::attempt::Attempt;
use super::bins::{Bin, Bins, is_same_column};
use super::climbing;
use super::outcome::{Clip, Fall, Outcome, Played};
use super::pad::Pad;
use super::probes::WeakSpot;
use super::runner::{Ending, FRAME, JUMPS_OVER, Runner, Stance};
use super::terrain::{Terrain, direction, facing, level};
use super::trail::{Area, Recall, Record, TryKey};
use super::walk_state::{Place, Probe, WalkState};
use crate::collision::queries::{Hit, Point, Touch};
use crate::collision::{Item, Move};
use glam::Vec2;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A run that has not left its bin after this many frames is not going to.
const LONGEST_RUN: u16 = 40;
/// A frame that takes him less far than this has got him nowhere.
pub(super) const LEAST_PROGRESS: f32 = 0.5;
/// Walls that move him this much further than his own step are at odds with each other.
const JOLT: f32 = 12.0;
/// From a standstill he has made up for his run-up in so many frames, also against a slope or a conveyor.
const RUN_UP_FRAMES: u16 = 12;

/// How he gets from one place to another, if it is not by plain running, swimming or climbing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// A door, a crawlspace, a dive, the end of a climb, a lift or a teleporter.
    Built,
    /// A jump or a drop.
    Leap,
    Ledge,
    Slope,
    /// Between two walls that are nearer than he is wide.
    Squeeze,
    /// Over a wall that has no ledge.
    Hop,
    /// Off the floor, and down into water that has none.
    Overboard,
    UnderWall(usize),
    BackOfWall(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Feat {
    pub attempt: Attempt,
    pub way: Way,
    /// Where he leaves the ground, or passes the wall.
    pub at: Point,
}

/// What has come of a move. Nearly all are plain runs, so the rest are boxed.
#[derive(Clone)]
pub(super) enum Report {
    Reached(Place, Option<Box<Feat>>),
    /// With the height of the floor below him.
    Left(Ending, Option<f32>),
    Fell(Box<Fall>),
    Clipped(Box<Clip>),
    WeakSpot(Box<Probe>),
}

impl Report {
    fn reached(runner: &Runner) -> Self {
        Self::Reached(Place::of(runner), None)
    }

    pub fn weak_spot(spot: WeakSpot, runner: &Runner) -> Self {
        Self::WeakSpot(Box::new(Probe { spot, from: Place::of(runner) }))
    }
}

/// Plays moves, and collects what comes of them.
pub(super) struct Scout<'a> {
    pub terrain: &'a Terrain<'a>,
    bins: &'a Bins,
    /// For each triangle, whether he has stood on it. It is empty for moves that are no part of the walk.
    stood_on: &'a [AtomicBool],
    pub reports: Vec<Report>,
    pub frames: u64,
    /// Those of them that were taken from a trail, and not played.
    pub frames_recalled: u64,
    /// From the present place, the walls that he has touched, and those whose ledge or ladder he has tried.
    pub touched: Vec<Touch>,
    mounted: Vec<Touch>,
    recall: Option<&'a Recall<'a>>,
    /// For the trail: the floors and the space of the present try, and the records of those before it.
    floors: Vec<usize>,
    area: Area,
    records: Vec<(TryKey, Arc<Record>)>,
}

impl Drop for Scout<'_> {
    fn drop(&mut self) {
        self.recall.inspect(|recall| recall.keep(&mut self.records));
    }
}

pub(super) fn headings(count: i32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |k| direction((k * 65536 / count) as i16))
}

const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
const EIGHT_WAYS: [[f32; 2]; 8] = [
    [0.0, 1.0],
    [1.0, 0.0],
    [0.0, -1.0],
    [-1.0, 0.0],
    [DIAGONAL, DIAGONAL],
    [DIAGONAL, -DIAGONAL],
    [-DIAGONAL, -DIAGONAL],
    [-DIAGONAL, DIAGONAL],
];

impl<'a> Scout<'a> {
    pub fn new(walk: &'a WalkState, stood_on: &'a [AtomicBool]) -> Self {
        let (reports, touched, mounted, floors, records) = Default::default();
        Self {
            terrain: walk.terrain,
            bins: &walk.bins,
            stood_on,
            reports,
            frames: 0,
            frames_recalled: 0,
            touched,
            mounted,
            recall: walk.recall,
            floors,
            area: Area::NONE,
            records,
        }
    }

    /// Makes a try from where he is, or takes what comes of it from the trail. `what` tells it from the other tries
    /// there, and it looks no further than `reach` before he moves.
    pub fn recall_or(
        &mut self,
        from: &Runner,
        what: impl Hash,
        reach: f32,
        play: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let Some(recall) = self.recall else { return play(self) };
        let key = TryKey::of(from, what);
        let record = match recall.find(key) {
            Some(record) => {
                self.reports.extend_from_slice(&record.reports);
                record.stood_on.iter().for_each(|&floor| self.mark_stood_on(floor));
                self.frames += record.frames;
                self.frames_recalled += record.frames;
                record
            }
            None => {
                let (first_report, first_frame) = (self.reports.len(), self.frames);
                self.floors.clear();
                self.area = Area::around(from.position, reach).with_runner(from);
                let answer = play(self);
                Arc::new(Record {
                    reports: self.reports[first_report..].into(),
                    stood_on: self.floors[..].into(),
                    frames: self.frames - first_frame,
                    answer,
                    area: self.area,
                })
            }
        };
        let answer = record.answer;
        self.records.push((key, record));
        answer
    }

    fn bin(&self, runner: &Runner) -> Bin {
        self.bins.at(runner.position, runner.stance)
    }

    pub fn is_in_bin_of(&self, runner: &Runner, p: Point) -> bool {
        self.bins.at(p, runner.stance) == self.bin(runner)
    }

    /// Him in the middle of his bin, if he can step there. So what he finds does not depend on where he came from.
    pub fn centred(&self, runner: Runner) -> Runner {
        if matches!(runner.stance, Stance::Climbing | Stance::Air) {
            return runner;
        }
        let (middle, width) = self.bins.square_at(runner.position);
        let points = [[0.0, 0.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]];
        let mut goals = points.into_iter().map(|offset| middle + Vec2::from(offset) * width * 0.3);
        goals.find_map(|goal| runner.step_to(self.terrain, goal)).unwrap_or(runner)
    }

    /// Every move that he tries from a place.
    pub fn all_from(&mut self, runner: Runner) {
        self.touched.clear();
        self.mounted.clear();
        match runner.stance {
            Stance::Climbing => return self.climb_about(runner),
            Stance::Air => return self.leave_lift(&runner),
            Stance::Ground | Stance::Water => {}
        }
        self.reports.push(Report::reached(&runner));
        let beats_the_current = runner.drift != Vec2::ZERO && runner.can(self.terrain, Move::ZoraSwim);
        let pad = Pad::of(if beats_the_current { Move::ZoraSwim } else { runner.plain_move() }, Vec2::Y, false);
        // On open ground there is nothing that a diagonal would find.
        let ways = if self.bins.is_open(runner.position) { &EIGHT_WAYS[..4] } else { &EIGHT_WAYS };
        for heading in ways.iter().copied().map(Vec2::from) {
            self.run(&runner, &Pad { heading, ..pad });
        }
        if runner.can(self.terrain, Move::Sprint) {
            headings(8).for_each(|heading| self.attempt(Attempt::new(&runner, Move::Sprint, heading, 4)));
        }
        if runner.stance == Stance::Water && self.terrain.equipment.has(Item::IronBoots) {
            self.attempt(Attempt {
                item: Some(Item::IronBoots),
                ..Attempt::new(&runner, Move::Sink, runner.heading, 0)
            });
        } else if runner.is_weighed_down(self.terrain) {
            self.attempt(Attempt {
                stance: Stance::Water,
                item: None,
                ..Attempt::new(&runner, Move::Rise, runner.heading, 0)
            });
        }
    }

    fn run(&mut self, start: &Runner, pad: &Pad) {
        let (terrain, first_bin) = (self.terrain, self.bin(start));
        let mut runner = start.under_way(terrain, pad);
        for frame in 1..=LONGEST_RUN {
            let before = runner.position;
            self.frames += 1;
            let ending = runner.frame(terrain, pad);
            self.area = self.area.with_runner(&runner);
            let (stride, rise) = (runner.speed * FRAME + runner.drift.length(), runner.position[1] - before[1]);
            if runner.wall.is_some()
                && runner.came_through.is_none()
                && (runner.progress_from(before) > stride + JOLT || rise > JUMPS_OVER)
            {
                self.reports.push(Report::weak_spot(WeakSpot::Jolt(before), start));
            }
            let is_a_step_down = runner.velocity_y <= 0.0 && runner.height_above_floor() <= JUMPS_OVER;
            let is_aloft = runner.stance == Stance::Air && !is_a_step_down;
            let is_on_a_slope = runner.is_on_a_slope(terrain);
            if let Some(way_on) = ending.filter(|_| runner.stance != Stance::Air && runner.behind.is_none()) {
                self.note_floor(runner.floor);
                return self.reports.push(Report::Left(way_on, runner.floor.map(|floor| floor.y)));
            }
            if ending.is_some() || is_aloft || is_on_a_slope || runner.behind.or(runner.came_through).is_some() {
                if is_on_a_slope && start.can(terrain, Move::GoronRoll) {
                    self.reports.push(Report::weak_spot(WeakSpot::slope(start, pad.heading), start));
                }
                return self.run_from_rest(start, pad, frame);
            }
            if runner.stance == Stance::Air {
                continue;
            }
            self.note_floor(runner.floor);
            self.try_wall(&runner);
            if runner.progress_from(before) < LEAST_PROGRESS || !is_same_column(self.bin(&runner), first_bin) {
                return self.reports.push(Report::reached(&runner));
            }
        }
    }

    fn run_from_rest(&mut self, start: &Runner, pad: &Pad, frames: u16) {
        let run_up = start.cruising_speed(self.terrain, pad) * 3.0;
        let back = start.step_towards(self.terrain, level(start.position) - pad.heading * run_up);
        self.attempt(Attempt::new(&back, pad.kind, pad.heading, frames + RUN_UP_FRAMES));
    }

    /// Whatever the wall that he touches offers: a weak spot, a climb, a crawlspace, a ledge, or a way under it.
    fn try_wall(&mut self, runner: &Runner) {
        let (terrain, Some(wall)) = (self.terrain, runner.wall) else { return };
        if !self.touched.contains(&wall) {
            self.touched.push(wall);
            WeakSpot::along_wall(terrain, runner, |spot| self.reports.push(Report::weak_spot(spot, runner)));
        }
        let Some(ahead) = runner.wall_ahead.filter(|ahead| !self.mounted.contains(&ahead.touch)) else { return };
        let inward = -facing(&terrain.face(ahead.touch));
        if inward.dot(runner.heading) < 0.7 {
            return;
        }
        self.mounted.push(ahead.touch);
        match climbing::way_on(terrain, ahead, runner) {
            Some(climber) if climber.stance == Stance::Climbing => self.reports.push(Report::reached(&climber)),
            Some(beyond) => self.attempt(Attempt::new(&beyond, Move::Crawl, inward, 0)),
            None if runner.ledge_ahead(terrain).is_some() => {
                self.attempt(Attempt::new(runner, runner.plain_move(), inward, 20))
            }
            None if runner.stance == Stance::Water => {
                for item in std::iter::once(None).chain(terrain.equipment.scales().map(Some)) {
                    self.attempt(Attempt { item, ..Attempt::new(runner, Move::Dive, inward, 0) });
                }
            }
            None => {}
        }
    }

    fn climb_about(&mut self, climber: Runner) {
        for (rise, aside) in [(16.0, 0.0), (-16.0, 0.0), (0.0, 12.0), (0.0, -12.0)] {
            let steps = std::iter::successors(Some(climber), |last| climbing::climb(self.terrain, last, rise, aside));
            match steps.take(5).find(|next| self.bin(next) != self.bin(&climber)) {
                Some(next) if next.stance == Stance::Climbing => self.reports.push(Report::reached(&next)),
                Some(next) => self.attempt(Attempt::new(&next, Move::Climb, climber.heading, 0)),
                None => {}
            }
        }
        self.attempt(Attempt::new(&climber, Move::LetGo, -climber.heading, 0));
    }

    /// Plays it, and reports what comes of it.
    pub fn attempt(&mut self, attempt: Attempt) {
        let played = self.play(&attempt);
        self.report(attempt, played, None);
    }

    pub fn play(&mut self, attempt: &Attempt) -> Played {
        attempt.play(self.terrain, |runner, _, _| {
            self.frames += 1;
            self.area = self.area.with_runner(runner);
            self.note_floor(runner.floor.filter(|_| runner.stance != Stance::Air && runner.behind.is_none()));
        })
    }

    /// `trick` is the way and the spot by which he has got there, if the attempt was aimed at one.
    pub fn report(&mut self, attempt: Attempt, played: Played, trick: Option<(Way, Point)>) {
        match played.outcome {
            Outcome::Reached(runner) => {
                let way = match played.takeoff {
                    _ if attempt.follows_a_set_path()
                        || matches!(attempt.kind, Move::Dive | Move::Sink | Move::Rise) =>
                    {
                        Way::Built
                    }
                    _ if attempt.stance == Stance::Air || attempt.kind == Move::Hookshot => Way::Leap,
                    Some(_) if runner.is_adrift() => Way::Overboard,
                    Some(_) if played.has_climbed => Way::Ledge,
                    Some(_) => Way::Leap,
                    None => Way::Slope,
                };
                let through = played.came_through.map(|(wall, at)| (Way::BackOfWall(wall), at));
                let (way, at) = through.or(trick).unwrap_or((way, played.takeoff.unwrap_or(attempt.from)));
                self.reports.push(Report::Reached(Place::of(&runner), Some(Box::new(Feat { attempt, way, at }))));
            }
            Outcome::Left(ending, floor) => {
                self.note_floor(floor);
                self.reports.push(Report::Left(ending, floor.map(|floor| floor.y)));
            }
            Outcome::Fell(fall) => self.reports.push(Report::Fell(fall.into())),
            Outcome::Clipped(clip) => self.reports.push(Report::Clipped(clip.into())),
            Outcome::Nothing => {}
        }
    }

    fn note_floor(&mut self, floor: Option<Hit>) {
        let Some(floor) = floor.and_then(|floor| floor.touch.scene()) else { return };
        self.mark_stood_on(floor);
        if self.recall.is_some() && !self.floors.contains(&floor) {
            self.floors.push(floor);
        }
    }

    fn mark_stood_on(&self, floor: usize) {
        if let Some(flag) = self.stood_on.get(floor).filter(|flag| !flag.load(Ordering::Relaxed)) {
            flag.store(true, Ordering::Relaxed);
        }
    }
}
