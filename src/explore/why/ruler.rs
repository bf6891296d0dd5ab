//! What lies between two points, and whether he gets from one to the other in a straight line.

use super::gap::{FloorGap, Jump};
use super::trial::{self, Trial};
use super::words::{Why, WhyVerdict, link, passes, stops, unknown};
use super::{floors, shots, walls};
use crate::collision::Move;
use crate::collision::queries::Point;
use crate::collision::surface::EXIT;
use crate::explore::attempt::Attempt;
use crate::explore::body::Body;
use crate::explore::ledge::HAND_HEIGHT;
use crate::explore::outcome::Outcome;
use crate::explore::pad::Pad;
use crate::explore::runner::{Ending, FRAME, JUMPS_OVER, Runner, Stance};
use crate::explore::terrain::{Terrain, level, moved};
use glam::Vec2;
use std::fmt;

/// A jump's length depends on where his last step falls, so a run is tried from this many points of one stride.
const STRIDE_PARTS: usize = 18;
/// No longer way is played.
const LONGEST_WAY: f32 = 10_000.0;
/// For falls, climbs and turning back, besides those that the distance takes.
const SPARE_FRAMES: usize = 300;

/// The measurements from one point to another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    /// Seen from above.
    pub across: f32,
    pub rise: f32,
}

impl Span {
    pub fn between(from: Point, to: Point) -> Self {
        Self { across: level(from).distance(level(to)), rise: to[1] - from[1] }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (across, rise) = (self.across, self.rise.abs());
        let (distance, slope) = (across.hypot(rise), rise.atan2(across).to_degrees());
        let way = if self.rise <= -0.5 { "down" } else { "up" };
        write!(f, "{distance:.0} apart: {across:.0} across, {rise:.0} {way}, {slope:.0} degrees")
    }
}

/// Him at an end of the ruler, if that is on a floor or in water.
fn footing(terrain: &Terrain, end: Point) -> Option<Runner> {
    let runner = trial::at_rest(terrain, moved(end, Vec2::ZERO, HAND_HEIGHT))?;
    let ground = if runner.stance == Stance::Water { runner.water? } else { runner.position[1] };
    (end[1] - ground <= JUMPS_OVER).then_some(runner)
}

pub(super) fn way(terrain: &Terrain, body: Body, from: Point, to: Point) -> Why {
    let (start, goal) = match (footing(terrain, from), footing(terrain, to)) {
        (Some(start), Some(goal)) => (start, goal.position),
        (None, _) => return unknown("the start is not on a floor, so there is no jump to judge"),
        (_, None) => return unknown("the end is not on a floor, so there is no jump to judge"),
    };
    if Span::between(from, to).across > LONGEST_WAY {
        return unknown(format!("no way longer than {LONGEST_WAY} is judged"));
    }
    let gap = FloorGap::widest(terrain, start.position, goal);
    let trial = best_trial(terrain, start, goal);
    // What he can do at the gap counts only if he has got as far.
    let heading = (level(goal) - level(start.position)).normalize_or_zero();
    let leaps = gap.filter(|_| trial.has_dropped).map_or(Vec::new(), |gap| gap.leaps(terrain, heading));
    let jump = gap.and_then(|gap| gap.jump(terrain, &leaps));
    if trial.has_arrived {
        return passes(success(body, &trial, gap, jump));
    }
    let crosses = |leap: &&Attempt| match leap.outcome(terrain) {
        Outcome::Reached(landed) => {
            (level(landed.position) - level(leap.from)).dot(heading) > 0.0
                && straight_run(terrain, landed, goal, Move::Run).has_arrived
        }
        _ => false,
    };
    match (gap, leaps.iter().find(crosses)) {
        (Some(gap), Some(leap)) => {
            passes(format!("{} crosses the gap of {:.0} {}", link(body), gap.width, leap.words()))
        }
        _ => match shots::towards(terrain, &start, goal, |landed| {
            straight_run(terrain, landed, goal, Move::Run).has_arrived
        }) {
            Some(item) => passes(format!("{} gets there with {}", link(body), item.words())),
            None => stops(failure(terrain, body, &trial, gap, jump, goal)),
        },
    }
}

fn straight_run(terrain: &Terrain, start: Runner, goal: Point, pace: Move) -> Trial {
    let steer = |runner: &Runner| {
        let left = Span::between(runner.position, goal);
        // A wall may keep him a radius away.
        let is_there = left.across <= terrain.body.shape.radius + 1.0 && left.rise.abs() <= HAND_HEIGHT;
        (!is_there).then(|| (level(goal) - level(runner.position)).normalize_or(runner.heading))
    };
    let speed = start.cruising_speed(terrain, &Pad::of(pace, start.heading, false));
    let frames = (Span::between(start.position, goal).across / speed) as usize + SPARE_FRAMES;
    let mut trial = Trial::run(terrain, start.stopped(terrain), pace, frames, steer);
    // An exit takes him as soon as he is on it, which may be short of the point that was chosen.
    let goal_floor = terrain.world.floor(moved(goal, Vec2::ZERO, 1.0), terrain.moving);
    let exit_there = goal_floor.map(|floor| terrain.field(floor.touch, EXIT) as u8);
    trial.has_arrived |= trial.ending.is_some() && trial.ending == exit_there.map(Ending::Exit);
    trial
}

/// The first run, jog or walk that gets him there, or else the first run.
fn best_trial(terrain: &Terrain, start: Runner, goal: Point) -> Trial {
    let (run_speed, heading) = (terrain.body.run_speed, (level(goal) - level(start.position)).normalize_or_zero());
    let play = |start: Runner, pace: Move| straight_run(terrain, start, goal, pace);
    let first = play(start, Move::Run);
    let further_back = (1..STRIDE_PARTS).filter_map(|part| {
        let back = run_speed * FRAME * part as f32 / STRIDE_PARTS as f32;
        let runner = footing(terrain, moved(start.position, -heading * back, 0.0))?;
        Some((runner, Move::Run))
    });
    let others = further_back.chain([(start, Move::Jog), (start, Move::Walk)]).map(|(start, pace)| play(start, pace));
    std::iter::once(first.clone()).chain(others).find(|trial| trial.has_arrived).unwrap_or(first)
}

fn success(body: Body, trial: &Trial, gap: Option<FloorGap>, jump: Option<Jump>) -> String {
    let link = link(body);
    match (gap, jump.filter(|_| trial.has_jumped)) {
        _ if trial.has_swum => format!("{link} swims there"),
        (Some(gap), _) if gap.holds(trial.lowest) => {
            format!("{link} gets there, but by the bottom of the gap of {:.0}", gap.width)
        }
        (Some(FloorGap { width, .. }), Some(jump)) => {
            format!("{link} jumps it: the gap is {width:.0}, and he clears about {:.0}", jump.longest.max(width))
        }
        _ if trial.has_climbed => format!("{link} gets there with a climb"),
        _ if trial.has_jumped => format!("{link} gets there with a jump"),
        _ if trial.has_dropped => format!("{link} drops down to it"),
        _ => format!("{link} walks there"),
    }
}

fn failure(
    terrain: &Terrain,
    body: Body,
    trial: &Trial,
    gap: Option<FloorGap>,
    jump: Option<Jump>,
    goal: Point,
) -> String {
    let (link, runner) = (link(body), trial.runner);
    if let Some(Ending::Exit(exit)) = trial.ending {
        return format!("exit {exit} takes him on the way");
    }
    if let Some(gap) = gap.filter(|gap| trial.ending.is_some() || gap.holds(runner.position[1])) {
        let FloorGap { width, rise, .. } = gap;
        return match jump {
            None => format!("the gap is {width:.0}, and he makes no jump from its edge"),
            Some(Jump { highest, .. }) if rise >= highest => {
                format!("the far edge is {rise:.0} up; with a jump, {link} reaches {highest:.0}")
            }
            Some(Jump { longest, .. }) if width >= longest => {
                format!("{link} falls short: the gap is {width:.0}, and he clears about {longest:.0}")
            }
            Some(_) => format!("{link} falls into the gap of {width:.0}: he gets no hold on its far edge"),
        };
    }
    let wall = terrain.wall_ahead(runner.position, runner.heading, HAND_HEIGHT);
    let obstacle = match (wall, runner.floor) {
        _ if trial.ending.is_some() => return "he falls or voids on the way".into(),
        (Some(wall), _) => Some(walls::wall(terrain, body, wall.touch, wall.at)),
        (None, floor) => floor.map(|floor| floors::floor(terrain, body, floor.touch, runner.position)),
    };
    let left = Span::between(runner.position, goal);
    match obstacle.filter(|why| why.verdict == WhyVerdict::Stops) {
        Some(why) => why.words,
        None => format!("{link} gets no nearer than {:.0} in a straight line", left.across.hypot(left.rise)),
    }
}
