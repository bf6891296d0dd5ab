//! The weak spots of walls, which moves in eight directions would miss: their ends, and sharp corners.

use super::moves::{Attempt, Mover};
use super::outcome::Pace;
use super::runner::{FRAME, Runner, Stance};
use super::terrain::{Terrain, facing, level, moved};
use crate::collision::Class;
use crate::collision::queries::{Face, LineTest, Point};
use glam::Vec2;

/// A running player meets walls this much lower than a standing one.
const RUNNING_DIP: f32 = 7.5;
/// A wall's end counts as near within this much along the wall.
const NEAR: f32 = 30.0;
/// The cosine between the normals of two walls under which they make a sharp corner, at a run and at any speed.
const SHARP: f32 = -0.5;
const SHARP_AT_SPEED: f32 = 0.1;
const ROLL: f32 = 1.5;
const ROLL_FRAMES: usize = 12;
const CORNER_FRAMES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) enum WeakSpot {
    /// The end of a wall, seen from above, and the direction in which the wall does not go on.
    End {
        wall: usize,
        at: Vec2,
        past: Vec2,
    },
    Corner {
        walls: [usize; 2],
    },
}

impl WeakSpot {
    /// The same for all who come upon it at about one height.
    pub fn key(&self, runner: &Runner) -> [i32; 4] {
        let storey = (runner.position[1] / 32.0).floor() as i32;
        match *self {
            Self::End { wall, past, .. } => [wall as i32, -1, i32::from(past.x + past.y * 1.01 > 0.0), storey],
            Self::Corner { walls: [a, b] } => [a.min(b) as i32, a.max(b) as i32, 0, storey],
        }
    }

    /// Those near a player who stands against a wall.
    pub fn near(terrain: &Terrain, runner: &Runner, is_faster: bool, found: &mut Vec<Self>) {
        let Some(wall) = runner.wall.and_then(|wall| wall.scene()) else { return };
        let (world, shape) = (terrain.world, terrain.body.shape);
        let dip = if runner.stance == Stance::Ground { RUNNING_DIP } else { 0.0 };
        let chest = moved(runner.position, Vec2::ZERO, shape.check_height - dip);
        let (face, outward) = (&world.faces[wall], facing(&world.faces[wall]));
        for past in [outward.perp(), -outward.perp()] {
            let end = end_of(face, chest[1], past).filter(|end| (*end - level(chest)).dot(past).abs() < NEAR);
            let Some(at) = end else { continue };
            let [from, to] = [4.0, -4.0].map(|out| moved([at.x, chest[1], at.y], past * 1.5 + outward * out, 0.0));
            if world.line(from, to, LineTest::WALLS, terrain.moving).is_none() {
                found.push(Self::End { wall, at, past });
            }
        }
        let reach = shape.radius + 3.0;
        let is_across = |other: &Face| {
            let is_near = (0..3).all(|k| other.min[k] - reach < chest[k] && chest[k] < other.max[k] + reach);
            let is_sharp = || facing(other).dot(outward) < if is_faster { SHARP_AT_SPEED } else { SHARP };
            is_near && !other.is_skipped && (0.0..reach).contains(&other.distance(chest)) && is_sharp()
        };
        for &other in world.list_near(world.grid.cell_at(runner.position), Class::Wall, chest, reach) {
            let face = &world.faces[usize::from(other)];
            if is_across(face) && end_of(face, chest[1], outward).is_some() {
                found.push(Self::Corner { walls: [wall, other.into()] });
            }
        }
    }

    /// `faster` is a speed to try besides his own.
    pub fn try_from(&self, mover: &mut Mover, runner: Runner, faster: Option<f32>) {
        let outward = |wall: usize| facing(&mover.terrain.world.faces[wall]);
        match *self {
            Self::End { wall, at, past } => squeeze_past(mover, runner, at, past, outward(wall)),
            Self::Corner { walls } => run_into_corner(mover, runner, walls.map(outward), faster),
        }
    }
}

/// The furthest point towards `past` of a wall's cut at height `y`.
fn end_of(wall: &Face, y: f32, past: Vec2) -> Option<Vec2> {
    let cut = |k: usize| {
        let (a, b) = (wall.corners[k], wall.corners[(k + 1) % 3]);
        ((a[1] <= y) != (b[1] <= y)).then(|| level(a).lerp(level(b), (y - a[1]) / (b[1] - a[1])))
    };
    (0..3).filter_map(cut).max_by(|a, b| a.dot(past).total_cmp(&b.dot(past)))
}

/// Walls push along the axes, so a narrow slit lets him through along the nearest axis. A wide one does straight on.
fn squeeze_past(mover: &mut Mover, runner: Runner, end: Vec2, past: Vec2, outward: Vec2) {
    let radius = mover.terrain.body.shape.radius;
    let axis =
        if outward.x.abs() > outward.y.abs() { Vec2::X * outward.x.signum() } else { Vec2::Y * outward.y.signum() };
    for (gap, back) in [(3.0, axis), (1.5, axis), (radius * 0.65, outward), (radius, outward)] {
        let start = end + past * gap + back * (radius + 16.0) / back.dot(outward);
        if let Some(lined_up) = walk_to(mover, runner, start) {
            let speed = mover.top_speed(runner.stance);
            let frames = (3.0 * radius + 30.0) / (speed * FRAME);
            mover.run(Attempt::new(lined_up, -back, speed, Pace::Run), frames as usize);
        }
    }
}

/// Him exactly at `goal`, if he can go there in a straight line.
fn walk_to(mover: &mut Mover, runner: Runner, goal: Vec2) -> Option<Runner> {
    let mut attempt = Attempt::new(runner, Vec2::Y, 0.0, Pace::Walk);
    for _ in 0..24 {
        let left = goal - level(attempt.runner.position);
        if left.length() < 0.05 {
            return Some(attempt.runner);
        }
        attempt.runner.heading = left.normalize();
        attempt.runner.speed = (left.length() / FRAME).min(3.0);
        let before: Point = attempt.runner.position;
        attempt.runner.frame(mover.terrain).is_none().then_some(())?;
        let runner = &attempt.runner;
        if runner.stance == Stance::Air || runner.behind.is_some() || runner.progress_from(before) < runner.speed * 0.3
        {
            return None;
        }
    }
    None
}

/// Along each wall, into each, and down the middle, for long enough that one can push him behind the other.
fn run_into_corner(mover: &mut Mover, runner: Runner, outward: [Vec2; 2], faster: Option<f32>) {
    let Some(middle) = (-outward[0] - outward[1]).try_normalize() else { return };
    let mut headings = vec![middle];
    for normal in outward {
        let along = normal.perp() * normal.perp().dot(middle).signum();
        headings.extend([0.0, 0.15, 0.35].map(|into| (along - normal * into).normalize()));
    }
    let run = mover.top_speed(runner.stance);
    let mut paces = vec![(Pace::Run, run, CORNER_FRAMES)];
    if runner.stance == Stance::Ground {
        paces.push((Pace::Roll, run * ROLL, ROLL_FRAMES));
        paces.extend(faster.map(|speed| (Pace::Faster, speed, CORNER_FRAMES)));
    }
    for (pace, speed, frames) in paces {
        headings.iter().for_each(|&heading| mover.run(Attempt::new(runner, heading, speed, pace), frames));
    }
}
