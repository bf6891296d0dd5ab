//! The moment after a frame's end, in which the heap's blocks stay where they are though the emulator runs on.
//!
//! Two things take a block away. A scene's end is announced in the PlayState a frame ahead. A state that is loaded
//! is not, but an emulator that has just ended a frame has yet to read and unpack that state. Where its profile says
//! `slow_state_loads`, that takes several times as long as a lease lasts.

use super::attached::{AttachedGame, Tick};
use crate::Result;
use std::time::{Duration, Instant};

const LENGTH: Duration = Duration::from_millis(6);

pub struct Lease<'a> {
    game: &'a AttachedGame,
    tick: Tick,
}

impl<'a> Lease<'a> {
    /// How often to look for the frame's end. Each look wakes plumb64, and up to this much of a lease is gone by then.
    pub(super) const POLL: Duration = Duration::from_millis(2);

    pub(super) fn after(tick: Tick, game: &'a AttachedGame) -> Self {
        Self { game, tick }
    }

    /// Ask before each write. It fails once the scene has begun to end.
    pub fn is_valid(&self) -> Result<bool> {
        // A counter that has gone up by more than one may be that of a state which is only partly there.
        let is_same_frame = self.game.frames()? == self.tick.frames_before.wrapping_add(1);
        // The clock is read last, so that a stall of plumb64's own ends the lease.
        Ok(is_same_frame && Instant::now() < self.tick.not_before + LENGTH)
    }
}
