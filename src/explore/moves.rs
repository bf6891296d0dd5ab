//! What the player can do from one place, played out frame by frame.

use super::bins::{Bin, Bins};
use super::climbing;
use super::outcome::{Approach, Clip, Fall, MoveOutcome, Pace};
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, direction, moved};
use crate::collision::queries::{Hit, Point};
use glam::Vec2;
use std::sync::atomic::{AtomicBool, Ordering};

/// A run that has not left its bin after this many frames is not going to.
const LONGEST_RUN: usize = 40;
/// From the top of the world to the void takes fewer.
const LONGEST_FLIGHT: usize = 1500;
/// Having come through a wall, he runs on for this long to see whether he falls out.
const BEYOND_A_WALL: usize = 30;
/// A frame that takes him less far than this has got him nowhere.
pub(super) const LEAST_PROGRESS: f32 = 0.5;
pub(super) const SLOW_JUMP: f32 = 3.5;
pub(super) const DROP: f32 = 1.5;

/// Plays moves, and collects what comes of them.
pub(super) struct Mover<'a> {
    pub terrain: &'a Terrain<'a>,
    pub bins: &'a Bins,
    /// For each triangle, whether he has stood on it.
    pub stood_on: &'a [AtomicBool],
    pub outcomes: Vec<MoveOutcome>,
    pub frames: u64,
}

/// One move under way.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub runner: Runner,
    pub approach: Approach,
    last_floor: Option<Hit>,
    was_swimming: bool,
    lost_at: Option<Point>,
    /// The wall that he had been pushed behind when he lost the floor.
    lost_behind: Option<usize>,
    /// His last position in front of every wall.
    in_front: Point,
}

impl Attempt {
    pub fn new(mut runner: Runner, heading: Vec2, speed: f32, pace: Pace) -> Self {
        (runner.heading, runner.speed) = (heading, speed);
        let last_floor = runner.floor.filter(|_| runner.stance != Stance::Water);
        let approach = Approach { start: runner.position, heading, pace };
        let was_swimming = runner.stance == Stance::Water;
        Self { runner, approach, last_floor, was_swimming, lost_at: None, lost_behind: None, in_front: runner.position }
    }

    fn from_rest(runner: Runner) -> Self {
        Self::new(runner, runner.heading, 0.0, Pace::Walk)
    }
}

pub(super) fn headings(count: i32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |k| direction((k * 65536 / count) as i16))
}

const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The axes come first, so that routes follow them where they can.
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

impl Mover<'_> {
    pub fn bin(&self, runner: &Runner) -> Bin {
        self.bins.at(runner.position, runner.stance)
    }

    pub fn top_speed(&self, stance: Stance) -> f32 {
        self.terrain.body.run_speed * if stance == Stance::Water { 0.8 } else { 1.0 }
    }

    /// Every move that he tries from a place.
    pub fn all_from(&mut self, runner: Runner) {
        if runner.stance == Stance::Climbing {
            return self.climb_about(runner);
        }
        for heading in EIGHT_WAYS.map(Vec2::from) {
            self.run(Attempt::new(runner, heading, self.top_speed(runner.stance), Pace::Run), 0);
        }
        for beyond in climbing::through_doors(self.terrain, &runner) {
            self.settle(beyond);
        }
    }

    /// Lets him come to rest from wherever he has been put.
    pub fn settle(&mut self, runner: Runner) {
        match runner.stance {
            Stance::Climbing => self.reach(runner),
            _ => self.fly(Attempt::from_rest(runner)),
        }
    }

    fn reach(&mut self, mut runner: Runner) {
        runner.room = climbing::room(self.terrain, &runner);
        self.outcomes.push(MoveOutcome::Reached(runner));
    }

    fn frame(&mut self, attempt: &mut Attempt) -> Option<Ending> {
        self.frames += 1;
        let ending = attempt.runner.frame(self.terrain);
        let runner = &attempt.runner;
        if runner.floor.is_some() || runner.stance == Stance::Water {
            attempt.last_floor = runner.floor.filter(|_| runner.stance != Stance::Water);
            attempt.was_swimming = runner.stance == Stance::Water;
            attempt.lost_at = None;
        } else if attempt.lost_at.is_none() {
            attempt.lost_at = Some(runner.position);
            attempt.lost_behind = runner.behind;
        }
        if runner.behind.is_none() && attempt.lost_at.is_none() {
            attempt.in_front = runner.position;
        }
        ending
    }

    /// Plays one frame. `false` if the move has come to an end in it.
    pub fn goes_on(&mut self, attempt: &mut Attempt) -> bool {
        let ending = self.frame(attempt);
        let runner = &attempt.runner;
        let is_through = |&wall: &usize| {
            let chest = moved(runner.position, Vec2::ZERO, self.terrain.body.shape.check_height);
            runner.wall.and_then(|touch| touch.scene()) != Some(wall)
                && self.terrain.world.faces[wall].distance(chest) < -4.0
        };
        // Less than 4 behind a wall he is pushed back, unless he has dropped out under it by then.
        let dropped_behind = attempt.lost_behind.filter(|_| ending == Some(Ending::FellOut));
        if let Some(wall) = runner.behind.filter(is_through).or(dropped_behind) {
            self.follow_through(*attempt, wall, ending);
            return false;
        }
        let stood_on = runner
            .floor
            .and_then(|floor| floor.touch.scene())
            .filter(|_| runner.stance != Stance::Air || ending.is_some());
        if let Some(flag) = stood_on.map(|floor| &self.stood_on[floor]).filter(|flag| !flag.load(Ordering::Relaxed)) {
            flag.store(true, Ordering::Relaxed);
        }
        match ending {
            None => return true,
            Some(Ending::FellOut) => self.outcomes.push(MoveOutcome::Fell(Fall {
                approach: attempt.approach,
                takeoff: runner.takeoff,
                last_floor: attempt.last_floor,
                was_swimming: attempt.was_swimming,
                lost_at: attempt.lost_at.unwrap_or(runner.position),
            })),
            Some(way_on) => self.outcomes.push(MoveOutcome::Left(way_on)),
        }
        false
    }

    /// The walk does not go on from behind a wall. This only finds out whether he falls out from there.
    fn follow_through(&mut self, mut attempt: Attempt, wall: usize, mut ending: Option<Ending>) {
        let (before, beyond) = (attempt.in_front, attempt.runner.position);
        for frame in 0..LONGEST_FLIGHT {
            if ending.is_some() || (frame > BEYOND_A_WALL && attempt.runner.stance != Stance::Air) {
                break;
            }
            ending = self.frame(&mut attempt);
        }
        let falls_out = ending == Some(Ending::FellOut);
        self.outcomes.push(MoveOutcome::Clipped(Clip { approach: attempt.approach, wall, before, beyond, falls_out }));
    }

    /// Runs or swims straight on for `at_least` so many frames, and then until he is in another bin or can get no further.
    pub fn run(&mut self, mut attempt: Attempt, at_least: usize) {
        let (first_bin, wanted) = (self.bin(&attempt.runner), attempt.runner.speed);
        let mut has_met_a_wall = false;
        for frame in 1..=at_least + LONGEST_RUN {
            let before = attempt;
            if !self.goes_on(&mut attempt) {
                return;
            }
            let runner = &mut attempt.runner;
            if runner.stance == Stance::Air {
                if before.runner.stance == Stance::Ground && runner.height_above_floor() > 20.0 {
                    self.leave_slowly(before);
                }
                return self.fly(attempt);
            }
            let is_stopped = runner.progress_from(before.runner.position) < LEAST_PROGRESS;
            if runner.wall.is_some() && (!std::mem::replace(&mut has_met_a_wall, true) || (is_stopped && at_least == 0))
            {
                self.try_wall(attempt);
            }
            attempt.runner.speed_up(self.terrain, wanted);
            let may_end = frame >= at_least && attempt.runner.behind.is_none();
            if may_end && (is_stopped || self.bin(&attempt.runner) != first_bin) {
                return self.reach(attempt.runner);
            }
        }
    }

    /// From the last step before an edge: a short jump, and a drop.
    fn leave_slowly(&mut self, before: Attempt) {
        for (speed, pace) in [(SLOW_JUMP, Pace::Jog), (DROP, Pace::Walk)] {
            let mut attempt = before;
            (attempt.runner.speed, attempt.approach.pace) = (speed, pace);
            for _ in 0..12 {
                if !self.goes_on(&mut attempt) {
                    break;
                }
                if attempt.runner.stance != Stance::Ground {
                    self.fly(attempt);
                    break;
                }
            }
        }
    }

    /// Whatever the wall that he touches offers: a ledge, a climb, a crawlspace, or a way under it.
    fn try_wall(&mut self, attempt: Attempt) {
        let runner = attempt.runner;
        if runner.behind.is_some() {
            return;
        }
        self.outcomes.push(MoveOutcome::Touched(runner));
        if let Some(way) = climbing::way_on(self.terrain, &runner) {
            return self.settle(way);
        }
        if let Some(ledge) = runner.ledge_ahead(self.terrain) {
            let mut onto = attempt;
            onto.runner.take(ledge, self.terrain);
            self.fly(onto);
        } else if runner.stance == Stance::Water {
            self.dive_under(attempt);
        }
    }

    /// He goes down the wall as deep as he can, and if it ends above that, swims on under it and comes up.
    fn dive_under(&mut self, mut attempt: Attempt) {
        let wall = attempt.runner.wall.map(|wall| self.terrain.face(wall));
        let is_head_on = wall.is_some_and(|wall| super::terrain::facing(&wall).dot(attempt.runner.heading) < -0.9);
        if !is_head_on {
            return;
        }
        let start = attempt.runner.position;
        attempt.runner.is_diving = true;
        for _ in 0..LONGEST_FLIGHT {
            let before = attempt.runner.position;
            if !self.goes_on(&mut attempt) {
                return;
            }
            let runner = &mut attempt.runner;
            let is_still = super::terrain::apart(before, runner.position) < 0.5;
            let is_past = runner.progress_from(start) > 3.0 * self.terrain.body.shape.radius;
            if runner.stance != Stance::Water
                || (is_past
                    && !runner.is_diving
                    && (runner.position[1] - before[1]).abs() < 0.5
                    && runner.velocity_y.abs() < 0.1
                    && self.has_air_above(runner))
            {
                return self.fly(attempt);
            }
            if is_still {
                return;
            }
            runner.is_diving &= !is_past;
        }
    }

    fn has_air_above(&self, runner: &Runner) -> bool {
        let tall = self.terrain.body.shape.ceiling_height + 4.0;
        self.terrain.world.ceiling(runner.position, tall, self.terrain.moving).is_none()
    }

    /// Until he lands, swims, holds on to something or leaves the level.
    pub fn fly(&mut self, mut attempt: Attempt) {
        for _ in 0..LONGEST_FLIGHT {
            let before = attempt.runner.position;
            if !self.goes_on(&mut attempt) {
                return;
            }
            let runner = &mut attempt.runner;
            let is_level = (runner.position[1] - before[1]).abs() < 0.5;
            match runner.stance {
                Stance::Water if !is_level => runner.speed = 0.0,
                Stance::Air if is_level && runner.velocity_y < -15.0 => return,
                Stance::Air if runner.wall.is_none() || runner.behind.is_some() => {}
                Stance::Air => {
                    if let Some(ledge) = runner.ledge_ahead(self.terrain) {
                        runner.take(ledge, self.terrain);
                    } else if let Some(way) = climbing::way_on(self.terrain, runner) {
                        return self.reach(way);
                    }
                }
                _ if runner.behind.is_some() => {}
                _ => return self.reach(attempt.runner),
            }
        }
    }

    fn climb_about(&mut self, climber: Runner) {
        for (rise, aside) in [(16.0, 0.0), (-16.0, 0.0), (0.0, 12.0), (0.0, -12.0)] {
            let steps = std::iter::successors(Some(climber), |last| climbing::climb(self.terrain, last, rise, aside));
            if let Some(next) = steps.take(5).find(|next| self.bin(next) != self.bin(&climber)) {
                self.settle(next);
            }
        }
        let letting_go = Runner { heading: -climber.heading, stance: Stance::Air, ..climber };
        self.fly(Attempt::from_rest(letting_go));
    }
}
