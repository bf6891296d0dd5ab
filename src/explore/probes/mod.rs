//! The weak spots that runs in eight directions would miss. Each gets attempts that are aimed at it, with every move
//! that could matter there.

mod corners;
mod edges;
mod fences;
mod gaps;
mod lead;

pub(super) use edges::{Edge, Edges};
pub(super) use fences::Fence;
pub(super) use gaps::Gap;

use super::attempt::Attempt;
use super::goron::SPIKED_RUN_UP;
use super::outcome::Outcome;
use super::runner::{Runner, Stance};
use super::scout::{Scout, Way, headings};
use super::terrain::{Terrain, level, moved, yaw_of};
use crate::collision::Move;
use crate::collision::queries::Point;
use corners::Corner;
use glam::Vec2;
use lead::Lead;

/// A running player meets walls this much lower than a standing one.
const RUNNING_DIP: f32 = 7.5;
/// If no attempt at a spot forgives a poor aim, this many that work are enough.
const MOST_SUCCESSES: usize = 8;
/// The step between the headings of a sweep, in radians.
const SWEEP: f32 = 0.02;
/// The moves that take him along quickly, the easiest first.
const FAST_MOVES: [Move; 9] = [
    Move::Run,
    Move::Swim,
    Move::Roll,
    Move::Spin,
    Move::SideHop,
    Move::Backflip,
    Move::GoronRoll,
    Move::ZoraSwim,
    Move::Sprint,
];

#[derive(Debug, Clone, Copy)]
pub(super) enum WeakSpot {
    Edge(Edge),
    Gap(Gap),
    Corner(Corner),
    Fence(Fence),
    /// A steep floor, which a Goron can roll up.
    Slope {
        foot: Point,
        uphill: Vec2,
    },
    /// Leaning or crossing walls throw him about here, and there is no telling where to.
    Jolt(Point),
    /// A place that he seems unable to leave.
    Wedge(Point),
}

pub(super) type SpotKey = [i32; 5];

impl WeakSpot {
    pub fn slope(runner: &Runner, uphill: Vec2) -> Self {
        Self::Slope { foot: runner.position, uphill }
    }

    /// Those near a player who stands or floats against a wall.
    pub fn along_wall(terrain: &Terrain, runner: &Runner, mut found: impl FnMut(Self)) {
        let Some(wall) = runner.wall.and_then(|wall| wall.scene()) else { return };
        let wall = &terrain.world.faces[wall];
        Gap::beside(terrain, runner, wall).for_each(|gap| found(Self::Gap(gap)));
        Corner::around(terrain, runner, wall).for_each(|corner| found(Self::Corner(corner)));
        Fence::of(terrain, runner, wall).into_iter().for_each(|fence| found(Self::Fence(fence)));
    }

    /// At the height of his feet.
    pub fn position(&self) -> Point {
        match *self {
            Self::Edge(Edge { at, .. }) | Self::Gap(Gap { at, .. }) | Self::Corner(Corner { at, .. }) => at,
            Self::Fence(Fence { at, .. }) | Self::Slope { foot: at, .. } | Self::Jolt(at) | Self::Wedge(at) => at,
        }
    }

    /// The same for all who come upon it from one side, at about one height. Edges come first.
    pub fn key(&self) -> SpotKey {
        let (kind, spacing, way) = match *self {
            Self::Edge(edge) => (0, 4.0, edge.outward),
            Self::Slope { uphill, .. } => (1, 64.0, uphill),
            Self::Fence(fence) => (2, 16.0, fence.inward),
            Self::Gap(gap) => (3, 8.0, gap.through),
            Self::Corner(corner) => (4, 24.0, corner.inward),
            Self::Jolt(_) => (5, 48.0, Vec2::Y),
            Self::Wedge(_) => (6, 1.0, Vec2::Y),
        };
        let [x, y, z] = self.position();
        let eighth = i32::from(yaw_of(way).wrapping_add(0x1000) >> 13);
        [kind, (x / spacing).floor() as i32, (y / 32.0).floor() as i32, (z / spacing).floor() as i32, eighth]
    }

    /// Where he would be if he got past it. If he gets there anyway, it matters only as a way out of a trap.
    pub fn far_side(&self, terrain: &Terrain) -> Option<Point> {
        let (at, way) = match *self {
            Self::Gap(gap) => (gap.at, gap.through),
            Self::Fence(fence) => (fence.at, fence.inward),
            _ => return None,
        };
        let beyond = moved(at, way * (terrain.body.shape.radius + 2.0), 50.0);
        let floor = terrain.world.floor(beyond, terrain.moving)?;
        Some([beyond[0], floor.y, beyond[2]])
    }

    /// `runner` is him where he came upon it.
    pub fn try_from(&self, scout: &mut Scout, runner: &Runner) {
        let runner = &runner.stopped(scout.terrain);
        match *self {
            Self::Edge(edge) => edge.attempts(scout.terrain, runner).into_iter().for_each(|one| scout.attempt(one)),
            Self::Gap(gap) => gap.squeeze_through(scout, runner),
            Self::Corner(corner) => corner.run_into(scout, runner),
            Self::Fence(fence) => fence.hop_over(scout, runner),
            Self::Slope { foot, uphill } => {
                goron_rolls(scout.terrain, runner, level(foot), uphill, 60).for_each(|roll| scout.attempt(roll));
            }
            Self::Jolt(at) => barge_at(scout, runner, level(at)),
            Self::Wedge(_) => wriggle(scout, runner),
        }
    }
}

/// The Goron, with a short run-up to `goal`, and with one that brings his spikes out.
fn goron_rolls(
    terrain: &Terrain,
    runner: &Runner,
    goal: Vec2,
    heading: Vec2,
    frames_on: u16,
) -> impl Iterator<Item = Attempt> + use<> {
    let lead = Lead::of(terrain, runner, Move::GoronRoll);
    let near = runner.step_towards(terrain, goal - heading * (lead.distance + lead.stride));
    let far = near.step_towards(terrain, goal - heading * SPIKED_RUN_UP[1]);
    let run_up = level(far.position).distance(goal);
    let spiked = lead.attempt(&far, heading, lead.frames_for(run_up - lead.distance) + frames_on);
    std::iter::once(lead.attempt(&near, heading, frames_on)).chain((run_up >= SPIKED_RUN_UP[0]).then_some(spiked))
}

/// Through a point from all sides, with a run and with a hop.
fn barge_at(scout: &mut Scout, runner: &Runner, goal: Vec2) {
    let terrain = scout.terrain;
    let moves = [Move::Run, Move::Swim, Move::SideHop].into_iter().filter(|&kind| runner.can(terrain, kind));
    for lead in moves.map(|kind| Lead::of(terrain, runner, kind)) {
        for heading in headings(16) {
            let start = runner.step_towards(terrain, goal - heading * (lead.distance + lead.stride));
            scout.attempt(lead.attempt(&start, heading, 12));
        }
    }
}

/// Every move, in every direction.
fn wriggle(scout: &mut Scout, runner: &Runner) {
    for kind in FAST_MOVES.into_iter().chain([Move::Walk, Move::JumpSlash]) {
        if runner.can(scout.terrain, kind) {
            let lead = Lead::of(scout.terrain, runner, kind);
            headings(32).for_each(|heading| scout.attempt(lead.attempt(runner, heading, 12)));
        }
    }
}

/// Attempts at one spot, until it is known that he gets past it, and whether that is easy.
struct Fan<'a, 'b, F> {
    scout: &'a mut Scout<'b>,
    /// The way and the place that a success counts as.
    trick: (Way, Point),
    is_past: F,
    successes: usize,
    flights: usize,
    /// How far the last attempt took him.
    progress: f32,
}

impl<'a, 'b, F: Fn(&Outcome) -> bool> Fan<'a, 'b, F> {
    fn new(scout: &'a mut Scout<'b>, trick: (Way, Point), is_past: F) -> Self {
        Self { scout, trick, is_past, successes: 0, flights: 0, progress: 0.0 }
    }

    /// Whether no more attempts with this move are needed, and if so, whether it forgives a poor aim.
    fn try_out(&mut self, attempt: Attempt) -> Option<bool> {
        let played = self.scout.play(&attempt);
        let is_past = (self.is_past)(&played.outcome);
        self.progress = played.progress;
        if is_past || !matches!(played.outcome, Outcome::Reached(_)) {
            self.scout.report(attempt, played, Some(self.trick));
        }
        // What catches him if he goes straight on may not if he steers.
        let has_flown_past = played.takeoff.is_some() && (is_past || matches!(played.outcome, Outcome::Left(..)));
        if has_flown_past && !matches!(played.outcome, Outcome::Fell(_)) && self.flights < MOST_SUCCESSES {
            self.flights += 1;
            for steered in [1, -1].map(|steer| Attempt { steer, ..attempt }) {
                let played = self.scout.play(&steered);
                self.scout.report(steered, played, Some(self.trick));
            }
        }
        if is_past && attempt.forgives(self.scout.terrain, &self.is_past) {
            return Some(true);
        }
        self.successes += usize::from(is_past);
        (self.successes == MOST_SUCCESSES).then_some(false)
    }

    /// From where he stands, and for as long as the move lasts, at every angle within `widest` of a heading. Pressed
    /// against one wall, he can slide to where the other does not hold him.
    fn sweep(&mut self, start: &Runner, lead: Lead, heading: Vec2, widest: f32) -> Option<bool> {
        // Only a move that a wall does not slow down is fast enough for that.
        let step = match lead.kind {
            Move::SideHop | Move::Roll => SWEEP,
            Move::Spin | Move::GoronRoll | Move::Sprint => 3.0 * SWEEP,
            _ => return None,
        };
        let angles = (0..=(widest / step) as u8).flat_map(|k| [1.0, -1.0].map(|side| f32::from(k) * step * side));
        let turned = |angle: f32| lead.pressing(start, heading.rotate(Vec2::from_angle(angle)));
        let mut deepest = (0.0, 0.0);
        for angle in angles.skip(1) {
            if let Some(forgives) = self.try_out(turned(angle)) {
                return Some(forgives);
            }
            if self.progress > deepest.0 {
                deepest = (self.progress, angle);
            }
        }
        // The last corners that let him through do so within a fraction of a step.
        [0.25, -0.25, 0.5, -0.5, 0.75, -0.75].into_iter().find_map(|part| self.try_out(turned(deepest.1 + part * step)))
    }

    /// Tries each of the moves that he has, until one forgives a poor aim.
    fn with_each(&mut self, runner: &Runner, moves: &[Move], tries: impl Fn(&mut Self, Lead) -> Option<bool>) {
        let terrain = self.scout.terrain;
        for &kind in moves.iter().filter(|&&kind| runner.can(terrain, kind)) {
            self.successes = 0;
            if tries(self, Lead::of(terrain, runner, kind)) == Some(true) {
                return;
            }
        }
    }
}

/// Whether he has ended up beyond a line through `at`, or has fallen from there.
fn is_beyond(outcome: &Outcome, at: Point, way: Vec2) -> bool {
    let past = |p: Point| (level(p) - level(at)).dot(way);
    match outcome {
        Outcome::Reached(runner) => past(runner.position) > 0.0,
        Outcome::Fell(fall) => past(fall.lost_at) > -4.0,
        _ => false,
    }
}

/// Where he meets walls.
fn chest(terrain: &Terrain, runner: &Runner) -> Point {
    let dip = if runner.stance == Stance::Ground { RUNNING_DIP } else { 0.0 };
    moved(runner.position, Vec2::ZERO, terrain.body.shape.check_height - dip)
}
