//! When a game may be written: what its thread is doing, and holding the emulator meanwhile.

use super::attached::{AttachedGame, PAUSED_AFTER, TICK_POLL, Tick, is_next_frame};
use super::lease::Lease;
use super::thread::GameThread;
use crate::Result;
use crate::memory::Medium;
use crate::os::Hold;
use std::cell::Cell;
use std::time::{Duration, Instant};

/// How long to look for a moment at which the thread of a running game waits.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_micros(100);
/// RetroArch answers once for each screen refresh, so this many answers span a frame of the game.
const REFRESHES_PER_FRAME: usize = 4;

/// What the game can be doing while plumb64 writes. Each allows every write that those before it allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Window {
    /// A collision routine may have read half of what it needs: the game is paused there, or lags and never waits.
    MidUpdate,
    /// The thread was waiting a moment ago, but nothing keeps it from waking.
    Waiting,
    /// The thread is waiting and the emulator is held, so nothing can be half read.
    Held,
}

/// What a commit can expect of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Forecast {
    pub window: Window,
    /// A switch away from a block can be seen to hold, after which the block's memory may be used again.
    pub can_free: bool,
    /// The window is `MidUpdate` because the game lags, and not because it is paused there.
    pub is_lagging: bool,
    /// See [`Timing::instant`].
    pub instant: u32,
}

impl Forecast {
    /// A routine may be half-way, and will not end before the commit does.
    pub fn is_paused_in_update(&self) -> bool {
        self.window == Window::MidUpdate && !self.is_lagging
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Holds {
    pub in_all: Duration,
    pub longest: Duration,
}

pub struct Timing {
    game: AttachedGame,
    thread: Option<GameThread>,
    holds: Cell<Holds>,
    /// The instant at which the game was last found paused, which then needs no second wait.
    paused_at: Cell<Option<u32>>,
}

/// A moment for writing. The emulator is held, where it can be, until this is dropped.
pub struct Stop<'a> {
    hold: Option<Box<dyn Hold + 'a>>,
    since: Instant,
    holds: &'a Cell<Holds>,
    pub window: Window,
    /// The game is not paused.
    pub running: bool,
}

impl Stop<'_> {
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }
}

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        if self.hold.take().is_some() {
            let (Holds { in_all, longest }, this) = (self.holds.get(), self.since.elapsed());
            self.holds.set(Holds { in_all: in_all + this, longest: longest.max(this) });
        }
    }
}

impl Timing {
    pub fn of(game: &AttachedGame) -> Result<Self> {
        let thread = GameThread::find(&game.ram, &game.chain)?;
        Ok(Self { game: game.clone(), thread, holds: Cell::default(), paused_at: Cell::default() })
    }

    pub fn game(&self) -> &AttachedGame {
        &self.game
    }

    pub fn thread(&self) -> Option<GameThread> {
        self.thread
    }

    /// How long the emulator has been held since this was last asked.
    pub fn take_holds(&self) -> Holds {
        self.holds.take()
    }

    /// Memory with no threads in it counts as waiting.
    pub fn is_waiting(&self) -> Result<bool> {
        self.thread.map_or(Ok(true), |thread| thread.is_waiting(&self.game.ram))
    }

    fn is_between_frames(&self) -> Result<bool> {
        self.thread.map_or(Ok(true), |thread| thread.is_between_frames(&self.game))
    }

    /// A number that stays the same only while the game's thread does not run, even within one frame.
    pub fn instant(&self) -> Result<u32> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.game.frames()?.to_be_bytes());
        if let Some(thread) = self.thread {
            hasher.update(&thread.record(&self.game.ram)?);
        }
        Ok(hasher.finalize())
    }

    /// As [`AttachedGame::wait_for_tick`], but a pause is waited out only once.
    pub fn wait_for_tick(&self) -> Result<bool> {
        Ok(self.next_tick(TICK_POLL)?.is_some())
    }

    fn next_tick(&self, poll: Duration) -> Result<Option<Tick>> {
        if self.paused_at.get().is_some() && self.paused_at.get() == Some(self.instant()?) {
            return Ok(None);
        }
        let tick = self.game.next_tick(poll)?;
        self.paused_at.set(if tick.is_some() { None } else { Some(self.instant()?) });
        Ok(tick)
    }

    /// Waits for the next frame to end. `None` if the game is paused.
    fn next_frame_end(&self, poll: Duration) -> Result<Option<Tick>> {
        let Some(mut tick) = self.next_tick(poll)? else { return Ok(None) };
        if !self.game.chain.counts_frame_before_update() {
            return Ok(Some(tick));
        }
        let start = Instant::now();
        loop {
            let now = Instant::now();
            // In a game that lags, only the start of the next frame shows that this one has ended.
            if self.is_between_frames()? || self.game.frames()? != tick.frames_before.wrapping_add(1) {
                return Ok(Some(tick));
            }
            if now > start + PAUSED_AFTER {
                self.paused_at.set(Some(self.instant()?));
                return Ok(None);
            }
            tick.not_before = now;
            std::thread::sleep(poll);
        }
    }

    /// Waits for the next frame to end. There is no lease on a paused game, in an emulator that may load a state at
    /// once, or where RDRAM may show the game late, as behind a data cache.
    pub fn lease(&self) -> Result<Option<Lease<'_>>> {
        if !self.game.origin.slow_state_loads || self.game.origin.may_revert {
            return Ok(None);
        }
        Ok(self.next_frame_end(Lease::POLL)?.map(|tick| Lease::after(tick, &self.game)))
    }

    /// The best window that a commit is likely to get, and no better than `at_most`.
    pub fn forecast(&self, at_most: Window) -> Result<Forecast> {
        let window = if at_most == Window::MidUpdate { at_most } else { self.best_window()?.min(at_most) };
        let can_free = window > Window::MidUpdate && (!self.game.origin.may_revert || self.wait_for_tick()?);
        let is_lagging = window == Window::MidUpdate && self.wait_for_tick()?;
        Ok(Forecast { window, can_free, is_lagging, instant: self.instant()? })
    }

    fn best_window(&self) -> Result<Window> {
        let (start, first_frame) = (Instant::now(), self.game.frames()?);
        loop {
            // The clock is read first, so that a stall of plumb64's own is not taken for the game's.
            let waited = start.elapsed();
            let window = if self.is_waiting()? { self.hold(true)?.window } else { Window::MidUpdate };
            if window == Window::Waiting && self.game.ram.medium == Medium::Network {
                return self.window_of_a_delayed_write();
            }
            let is_paused = waited > PAUSED_AFTER && self.game.frames()? == first_frame;
            if is_paused {
                self.paused_at.set(Some(self.instant()?));
            }
            if window > Window::MidUpdate || is_paused || waited > PATIENCE || self.game.ram.medium == Medium::File {
                return Ok(window);
            }
            std::thread::sleep(POLL);
        }
    }

    /// With no halt, a write over the network lands some refreshes after the look at the thread.
    fn window_of_a_delayed_write(&self) -> Result<Window> {
        for _ in 0..REFRESHES_PER_FRAME {
            if !self.is_waiting()? {
                return Ok(Window::MidUpdate);
            }
        }
        Ok(Window::Waiting)
    }

    fn hold(&self, running: bool) -> Result<Stop<'_>> {
        let since = Instant::now();
        let hold = self.game.ram.port.hold();
        let stands_still = hold.is_some() || self.game.ram.medium == Medium::File;
        let mut stop = Stop { hold, since, holds: &self.holds, window: Window::MidUpdate, running };
        if self.is_waiting()? {
            stop.window = if stands_still { Window::Held } else { Window::Waiting };
        }
        Ok(stop)
    }

    /// Waits for a frame to end, and then for `needed`. It fails as `Busy` rather than settle for less.
    pub fn stop(&self, needed: Window) -> Result<Stop<'_>> {
        let wait = || match needed {
            Window::MidUpdate => self.wait_for_tick(),
            Window::Waiting | Window::Held => Ok(self.next_frame_end(TICK_POLL)?.is_some()),
        };
        let mut running = wait()?;
        let (start, mut last_frame) = (Instant::now(), self.game.frames()?);
        loop {
            let is_last_try = !running || start.elapsed() > PATIENCE;
            if needed == Window::MidUpdate || self.is_waiting()? {
                let stop = self.hold(running)?;
                // A jump is a state that is being loaded, of which only a part may be there yet.
                let is_loading = !is_next_frame(last_frame, self.game.frames()?);
                if stop.window >= needed && !is_loading {
                    return Ok(stop);
                }
                if is_loading {
                    drop(stop);
                    running = wait()?;
                }
            }
            if is_last_try {
                bail!(Busy, "the game never stood still between two frames; nothing was written");
            }
            last_frame = self.game.frames()?;
            std::thread::sleep(POLL);
        }
    }

    /// A stop wherever the game is just now, for writes that no routine can misread.
    pub fn stop_at_once(&self, running: bool) -> Result<Stop<'_>> {
        self.hold(running)
    }

    /// The best stop to be had, for writes that are safe in any window. It does not wait for more than `at_most`.
    pub fn best_stop(&self, at_most: Window) -> Result<Stop<'_>> {
        match self.stop(at_most.min(Window::Waiting)) {
            Err(failure) if failure.kind() == crate::Kind::Busy => self.stop(Window::MidUpdate),
            other => other,
        }
    }

    /// Waits until every routine that is under way now has ended. `false` if the game is paused inside one.
    pub fn wait_for_routines(&self) -> Result<bool> {
        if self.is_waiting()? {
            return Ok(true);
        }
        let (start, first_frame) = (Instant::now(), self.game.frames()?);
        loop {
            let is_paused = self.game.ram.medium == Medium::File || start.elapsed() > PAUSED_AFTER;
            if self.is_waiting()? || self.game.frames()? != first_frame {
                return Ok(true);
            }
            if is_paused {
                return Ok(false);
            }
            std::thread::sleep(POLL);
        }
    }
}
