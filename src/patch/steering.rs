//! Taking the game's controller, and seeing to it that it comes back.

use super::commit::{Committer, FieldWrite};
use super::guard::{Guard, GuardOrders};
use super::history::{JournalFolder, Lock};
use crate::Result;
use crate::game::{AttachedGame, ControllerInput, PadManager};
use crate::memory::Rdram;
use std::time::{Duration, Instant};

/// Another plumb64 has the lock for less than this if it only looks.
const LOCK_WAIT: Duration = Duration::from_millis(500);
/// A data cache or run-ahead has taken a write back within this time, if it is going to.
const TIME_TO_HOLD: Duration = Duration::from_millis(300);
const MOST_LOCK_FILES: usize = 64;

/// The controller goes back when this is dropped, and by its guard if plumb64 dies or stalls.
pub struct Steering {
    game: AttachedGame,
    pads: PadManager,
    count: u8,
    held: ControllerInput,
    guard: Guard,
    _lock: Lock,
}

/// Whoever steers a game has this for as long as it does.
fn lock(game: &AttachedGame, journal: &JournalFolder, wait: Duration) -> Result<Option<Lock>> {
    let folder = journal.child("steering");
    let lock = folder.lock_within(&game.origin.pid.unwrap_or_default().to_string(), wait)?;
    folder.keep_newest(MOST_LOCK_FILES);
    Ok(lock)
}

/// Has the pad manager read its controllers again, unless it does already.
pub(super) fn give_back(ram: &Rdram, pads: PadManager, count: u8, may_revert: bool) -> Result<()> {
    let start = Instant::now();
    loop {
        if pads.is_still_there(ram) && pads.read_count(ram)? == 0 {
            let fields = [FieldWrite::new(pads.count, [count]), FieldWrite::new(pads.mark_at(), [0; 4])];
            Committer::write_fields(ram, &fields)?;
        }
        if !may_revert || start.elapsed() > TIME_TO_HOLD {
            return Ok(());
        }
        std::thread::sleep(TIME_TO_HOLD / 20);
    }
}

impl Steering {
    pub fn take(game: &AttachedGame, journal: &JournalFolder) -> Result<Self> {
        let pads = PadManager::find(game)?;
        let Some(_lock) = lock(game, journal, LOCK_WAIT)? else {
            bail!(Later, "another plumb64 is steering Link; try again when it is done");
        };
        let count = pads.count_before_taking(&game.ram)?.unwrap_or(pads.read_count(&game.ram)?);
        let guard = Guard::start(&GuardOrders::of(game, pads, count)?)?;
        let mut steering = Self { game: game.clone(), pads, count, held: ControllerInput::default(), guard, _lock };
        let fields = [FieldWrite::new(pads.mark_at(), PadManager::mark(count)), FieldWrite::new(pads.count, [0])];
        Committer::write_fields(&game.ram, &fields)?;
        steering.hold(ControllerInput::default())?;
        Ok(steering)
    }

    /// The game gets this in its next frame, and in those after it with nothing newly pressed.
    pub fn hold(&mut self, input: ControllerInput) -> Result<()> {
        self.keep()?;
        let before = std::mem::replace(&mut self.held, input);
        // A reading that was under way as the count changed has wiped the mark.
        let mark = FieldWrite::new(self.pads.mark_at(), PadManager::mark(self.count));
        Committer::write_fields(&self.game.ram, &[FieldWrite::new(self.pads.inputs, input.to_bytes(before)), mark])
            .map(drop)
    }

    /// Must be called several times a second, or the guard gives the controller back.
    pub fn keep(&mut self) -> Result<()> {
        self.guard.reassure()?;
        if self.pads.read_count(&self.game.ram)? != 0 {
            bail!(
                Changed,
                "the game reads its own controller again; a state was loaded, or the emulator undid the write"
            );
        }
        Ok(())
    }

    /// Gives the controller back in a game that has it taken while nobody steers, as after loading a state that was saved
    /// during a replay. `false` if there is nothing to mend.
    pub fn mend(game: &AttachedGame, pads: PadManager, journal: &JournalFolder, may_write: bool) -> Result<bool> {
        let Some(_lock) = lock(game, journal, Duration::ZERO)? else { return Ok(false) };
        let Some(count) = pads.count_before_taking(&game.ram)? else { return Ok(false) };
        if may_write {
            give_back(&game.ram, pads, count, game.origin.may_revert)?;
        }
        Ok(true)
    }
}

impl Drop for Steering {
    fn drop(&mut self) {
        // If this fails, the guard tries as it ends.
        let _ = give_back(&self.game.ram, self.pads, self.count, false);
    }
}
