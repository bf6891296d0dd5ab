//! Reading the player and the moving collision as a frame has left them, while the emulator runs on.
//!
//! The frame counter alone does not show that: one engine raises it before a frame's update and another after it. A
//! reading is whole if the game's thread is between two frames before and after it, and the counter has not moved.

use super::moving::Pools;
use super::{AttachedGame, GameThread, LiveCollision, PAUSED_AFTER, Player};
use crate::Result;
use crate::memory::Medium;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long one reading waits for an update to end. It is half a frame.
const PATIENCE: Duration = Duration::from_millis(25);
const POLL: Duration = Duration::from_millis(1);

#[derive(Debug, Clone)]
pub struct FrameActors {
    /// The frame counter as it stands between this frame and the next.
    pub frame: u32,
    pub pools: Arc<Pools>,
    pub player: Option<Player>,
}

/// Follows one scene. It does not keep the game, since a debug server takes no new client until the old one has gone.
#[derive(Default)]
pub struct FrameReader {
    thread: Option<GameThread>,
    last: Option<FrameActors>,
    /// Since when no reading has been whole.
    torn_since: Option<Instant>,
}

impl FrameReader {
    pub fn new(game: &AttachedGame) -> Result<Self> {
        Ok(Self { thread: GameThread::find(&game.ram, &game.chain)?, ..Self::default() })
    }

    /// The player's floor and wall are numbers of triangles, so an older reading does not fit a new mesh.
    pub fn forget_last_frame(&mut self) {
        self.last = None;
    }

    /// The latest frame that could be read whole. The caller sees a frame that could not as a gap in the numbers.
    pub fn read(&mut self, game: &AttachedGame, collision: &LiveCollision) -> Result<FrameActors> {
        // The game lags or is paused in an update, or each read takes a part of a frame.
        let is_never_whole =
            game.ram.medium == Medium::Network || self.torn_since.is_some_and(|since| since.elapsed() > PAUSED_AFTER);
        let patience = if is_never_whole { Duration::ZERO } else { PATIENCE };
        let (reading, is_whole) = self.read_within(patience, game, collision)?;
        self.torn_since = if is_whole { None } else { self.torn_since.or(Some(Instant::now())) };
        let actors = match self.last.take() {
            Some(last) if !is_whole && is_never_whole => in_place_of_a_whole_frame(reading, last.frame),
            Some(last) if !is_whole => last,
            _ => reading,
        };
        Ok(self.last.insert(actors).clone())
    }

    /// A reading, and whether it is whole.
    fn read_within(
        &self,
        patience: Duration,
        game: &AttachedGame,
        collision: &LiveCollision,
    ) -> Result<(FrameActors, bool)> {
        let is_between_frames = || self.thread.map_or(Ok(true), |thread| thread.is_between_frames(game));
        let start = Instant::now();
        loop {
            let is_last_try = start.elapsed() >= patience;
            let counter = game.frames()?;
            let was_between_frames = is_between_frames()?;
            if was_between_frames || is_last_try {
                let (pools, player) = game.actors(collision)?;
                let is_whole = was_between_frames && is_between_frames()? && game.frames()? == counter;
                let counts_unfinished_frame = !was_between_frames && game.chain.counts_frame_before_update();
                let frame = counter - u32::from(counts_unfinished_frame);
                if is_whole || is_last_try {
                    return Ok((FrameActors { frame, pools: Arc::new(pools), player }, is_whole));
                }
            }
            std::thread::sleep(POLL);
        }
    }
}

/// Outside his own update the player is all of one frame, though that may be the one after the reading's number. So
/// such a reading counts as a new frame only after a gap, where nobody takes it for the next one.
fn in_place_of_a_whole_frame(reading: FrameActors, last_frame: u32) -> FrameActors {
    let is_new_frame =
        reading.frame > last_frame.saturating_add(1) && reading.player.is_none_or(|player| !player.is_mid_step);
    FrameActors { frame: if is_new_frame { reading.frame } else { last_frame }, ..reading }
}
