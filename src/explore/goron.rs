//! The Goron's roll. He is taken to have the magic for its spikes.

use super::actions::{Action, approach, turned};
use super::pad::Pad;
use super::runner::{Runner, Stance};
use super::terrain::{Terrain, facing};
use crate::collision::Move;

pub(super) const CURL_FRAMES: u8 = 7;
/// From this speed a wall throws him back, or turns him aside.
const BOUNCES_FROM: f32 = 12.0;
const SPIKED_SPEED: f32 = 18.0;
/// The spikes come out once he has spun this fast for so many frames.
const FULL_SPIN: f32 = 14_000.0;
const FRAMES_TO_SPIKES: u8 = 50;
/// From rest on the level he has them after the first distance. The second leaves room for a ramp, on which he does not
/// get them.
pub(super) const SPIKED_RUN_UP: [f32; 2] = [1300.0, 2200.0];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Ball {
    /// Along the floor.
    speed: f32,
    /// The faster he spins, the sooner he gets up to speed.
    spin: f32,
    frames_at_full_spin: u8,
    /// After a wall has turned him aside, the stick does not turn him back at once.
    frames_deflected: u8,
}

impl Ball {
    pub fn has_spikes(&self) -> bool {
        self.frames_at_full_spin >= FRAMES_TO_SPIKES
    }

    pub fn roll(mut self, runner: &mut Runner, terrain: &Terrain, pad: &Pad) {
        if pad.kind != Move::GoronRoll && runner.stance == Stance::Ground {
            runner.action = Action::Stand;
            return;
        }
        self.meet_wall(runner, terrain);
        let wanted = if self.has_spikes() { SPIKED_SPEED } else { runner.allowed_speed(terrain, pad.in_flight) * 2.6 };
        if runner.stance == Stance::Ground {
            self.roll_on_floor(runner, terrain, pad, wanted);
        } else if self.has_spikes() {
            self.speed = runner.speed.hypot(runner.velocity_y).min(SPIKED_SPEED);
        } else {
            self.speed = runner.speed;
        }
        self.spin = approach(self.spin, wanted.max(self.speed * 5.0 / 9.0) * 900.0, 2000.0, 1200.0);
        runner.action = Action::Ball(self);
    }

    fn meet_wall(&mut self, runner: &mut Runner, terrain: &Terrain) {
        let Some(wall) = runner.wall.filter(|_| self.speed >= BOUNCES_FROM) else { return };
        if runner.squareness_to_wall_ahead(terrain) > Some(terrain.body.handling.head_on) {
            runner.leap(10.0, runner.speed * -0.1);
            self.frames_at_full_spin = 0;
        } else {
            runner.heading = runner.heading.reflect(facing(&terrain.face(wall)).normalize_or(runner.heading.perp()));
            self.frames_deflected = 4;
        }
    }

    fn roll_on_floor(&mut self, runner: &mut Runner, terrain: &Terrain, pad: &Pad, wanted: f32) {
        if !self.has_spikes() {
            self.frames_at_full_spin = if self.spin >= FULL_SPIN { self.frames_at_full_spin + 1 } else { 0 };
        }
        let climb = runner.climb_rate(terrain);
        self.speed = approach(self.speed.max(0.0), wanted, self.spin * 0.0003, (climb * 8.0 + 0.6).max(0.0));
        match self.frames_deflected.checked_sub(1) {
            Some(left) => self.frames_deflected = left,
            None => runner.heading = turned(runner.heading, pad.heading, self.speed * 20.0 + 300.0),
        }
        (runner.speed, runner.velocity_y) = (self.speed * (1.0 - climb * climb).sqrt(), self.speed * climb);
    }
}
