//! How far back he must start for a move to be at its fastest at a spot.

use crate::collision::Move;
use crate::explore::attempt::{Attempt, ROLL};
use crate::explore::pad::Pad;
use crate::explore::runner::{FRAME, Runner, Stance};
use crate::explore::terrain::Terrain;
use glam::Vec2;

/// Every move is up to speed by then.
const LONGEST: u16 = 20;

#[derive(Debug, Clone, Copy)]
pub(super) struct Lead {
    pub kind: Move,
    /// What he covers on level ground before his first step at full speed, and in that step.
    pub distance: f32,
    pub stride: f32,
    run_up: u8,
    frames: u16,
}

impl Lead {
    pub fn of(terrain: &Terrain, runner: &Runner, kind: Move) -> Self {
        // A roll and a spin are short, so he runs into them.
        let run_up = if matches!(kind, Move::Roll | Move::Spin) { 4 } else { 0 };
        let mut runner = Runner { floor: None, heading: Vec2::Y, ..runner.stopped(terrain) };
        let (mut lead, mut covered) = (Self { kind, distance: 0.0, stride: 0.0, run_up, frames: 0 }, 0.0);
        let (running, moving) = (Pad::of(Move::Run, Vec2::Y, false), Pad::of(kind, Vec2::Y, false));
        let begins = u16::from(run_up);
        for frame in 0..LONGEST {
            let pad = if frame < begins { running } else { Pad { is_pressed: frame == begins, ..moving } };
            runner.act(terrain, &pad);
            let stride = runner.speed * FRAME;
            if stride > lead.stride {
                lead = Self { distance: covered, stride, frames: frame, ..lead };
            } else if runner.stance == Stance::Air || (stride > 0.0 && frame > begins) {
                break;
            }
            covered += stride;
        }
        lead
    }

    /// He keeps it up for `frames` at full speed.
    pub fn attempt(&self, start: &Runner, heading: Vec2, frames: u16) -> Attempt {
        Attempt { run_up: self.run_up, ..Attempt::new(start, self.kind, heading, self.frames + frames) }
    }

    /// He is at the walls already. He runs well in before a roll, and a second takes him deeper than the first.
    pub fn pressing(&self, start: &Runner, heading: Vec2) -> Attempt {
        let (run_up, frames) = (self.run_up * 2, if self.kind == Move::Roll { 2 * ROLL } else { ROLL });
        Attempt { run_up, ..Attempt::new(start, self.kind, heading, self.frames + u16::from(run_up) + frames) }
    }

    /// The frames that it takes to cover this distance at full speed.
    pub fn frames_for(&self, distance: f32) -> u16 {
        (distance / self.stride.max(0.5)) as u16 + 1
    }
}
