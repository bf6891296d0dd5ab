//! Carrying out a plan: compare, write, read back, watch that it holds, and only then free what it replaced.

use super::rollback::{RollbackRecord, RollbackRecords};
use super::{actors, blocks, stages};
use crate::error::{Kind, Result};
use crate::game::{AttachedGame, LiveCollision, Stamp, Stop, Timing, Window, is_next_frame};
use crate::memory::Medium;
use crate::patch::history::JournalFolder;
use crate::patch::plan::{Plan, Transaction, Write, unused_blocks};

/// A data cache or run-ahead has taken a write back within this many frames, if it is going to.
const FRAMES_TO_HOLD: usize = 3;

pub struct Committer<'a> {
    pub(super) timing: &'a Timing,
    pub(super) game: &'a AttachedGame,
    pub(super) records: RollbackRecords,
}

pub struct Committed {
    /// The game was not paused.
    pub running: bool,
}

/// What has become of a transaction since it was written.
#[derive(PartialEq)]
enum WriteStatus {
    /// It has held, and no routine still reads what it replaced.
    Holds,
    /// The game is paused, so it is too early to say.
    Unknown,
    TakenBack,
    /// The scene has ended, or a state was loaded. That is no failure of the write.
    Gone,
}

impl<'a> Committer<'a> {
    pub fn new(timing: &'a Timing, scene_folder: &JournalFolder) -> Self {
        Self { timing, game: timing.game(), records: RollbackRecords { scene_folder: scene_folder.clone() } }
    }

    /// On failure, the transaction that failed has been taken back, or the next editing command does that.
    pub fn commit(&self, plan: &Plan) -> Result<Committed> {
        let records: Vec<RollbackRecord> = plan.transactions.iter().map(RollbackRecord::of).collect();
        // A file's copy in memory ends with this process, so there is nothing to come back to.
        if self.game.ram.medium != Medium::File {
            for (transaction, record) in plan.transactions.iter().zip(&records) {
                self.records.save(transaction.unfinished, record)?;
            }
        }
        let outcome = self.write_all(plan, &records);
        let stamp = Stamp::of_context(&self.game.ram.view(), &self.game.chain);
        for transaction in &plan.transactions {
            if outcome.is_ok() || stamp.as_ref().is_ok_and(|stamp| *stamp != transaction.unfinished) {
                self.records.remove(transaction.unfinished);
            }
        }
        outcome
    }

    fn write_all(&self, plan: &Plan, records: &[RollbackRecord]) -> Result<Committed> {
        let (mut kept_stop, mut running, mut status) = (None, false, WriteStatus::Holds);
        for (transaction, record) in plan.transactions.iter().zip(records) {
            if status != WriteStatus::Holds {
                bail!(Later, "the game was paused or left the scene before the old mesh had made room for the new");
            }
            let stop = match kept_stop.take() {
                Some(stop) => stop,
                None => self.timing.stop(plan.window)?,
            };
            running = stop.running;
            self.compare(plan, transaction, &stop)?;
            let stop = match self.write(transaction, stop, plan.window) {
                Ok(stop) => stop,
                Err(failure) => return Err(self.roll_back_after(failure, record)),
            };
            if stop.window == Window::Held && !self.game.origin.may_revert {
                kept_stop = Some(stop);
                continue;
            }
            let window = stop.window;
            drop(stop);
            status = self.watch(transaction, window, running).unwrap_or(WriteStatus::Gone);
            if status == WriteStatus::TakenBack {
                let failure = error!(
                    "the edit did not hold: a few frames later the emulator had undone part of it, so it was taken \
                     out. Turn off run-ahead, or with ares use --gdb, which sees through the data cache"
                );
                return Err(self.roll_back_after(failure, record));
            }
        }

        // The edit is in. A block that cannot be freed now is freed by a later command, or goes with the scene.
        let relocation = plan.transactions.last().and_then(|transaction| transaction.relocation.as_ref());
        let _ = match (relocation, kept_stop) {
            (Some(relocation), Some(_stop)) => self.free_unused(&relocation.to, true),
            (_, stop) => {
                drop(stop);
                self.tidy_in(plan.window, status == WriteStatus::Holds)
            }
        };
        Ok(Committed { running })
    }

    pub(super) fn compare(&self, plan: &Plan, transaction: &Transaction, stop: &Stop) -> Result<()> {
        let ram = &self.game.ram;
        // A relocation reads the heap and the actors between its writes.
        let uses_the_heap = transaction.relocation.is_some() || !transaction.blocks.is_empty();
        let lengths = if uses_the_heap { vec![1 << 16] } else { transaction.lengths() };
        if stop.running && !ram.port.fits_between_frames(&lengths) {
            bail!(
                Later,
                "over the network this edit takes several frames, and the game must not run on half of it. Pause the \
                 emulator, and try again"
            );
        }
        let mut is_as_planned = stages::are_untouched(ram, &transaction.stages)?;
        for guard in &transaction.guards {
            is_as_planned = is_as_planned && ram.read(guard.at, guard.bytes.len())? == guard.bytes;
        }
        if let Some(instant) = plan.instant {
            is_as_planned = is_as_planned && instant == self.timing.instant()?;
        }
        // A second transaction reuses memory, which needs the first to be seen to hold.
        let cannot_watch = plan.transactions.len() > 1 && self.game.origin.may_revert && !stop.running;
        if !is_as_planned || cannot_watch {
            bail!(
                Changed,
                "the game's collision changed meanwhile, by a scene change or a loaded state; nothing was written"
            );
        }
        Ok(())
    }

    /// Returns the stop that the last write was made in.
    fn write(&self, transaction: &Transaction, mut stop: Stop<'a>, window: Window) -> Result<Stop<'a>> {
        let ram = &self.game.ram;
        blocks::take(self.game, transaction, self.timing.instant()?)?;
        let mut stages = &transaction.stages[..];
        if transaction.needs_a_frame_after_first_stage {
            let first;
            (first, stages) = stages.split_at(1);
            stages::write(self.timing, &stop, window, first)?;
            drop(stop);
            stop = self.timing.stop(Window::MidUpdate)?;
            let is_intact =
                stages::have_landed(ram, first.iter().flatten())? && blocks::are_taken(self.game, transaction)?;
            if !stop.running || !is_intact {
                bail!(Changed, "the game was paused, or its collision changed, half-way through the edit");
            }
        }
        stages::write(self.timing, &stop, window, stages)?;
        if let Some(relocation) = &transaction.relocation {
            actors::follow(self.game, relocation)?;
        }
        ram.write(transaction.finish.iter().map(Write::forward))?;
        if !self.has_landed(transaction)? {
            bail!("the write did not read back, so the edit was taken out again; the emulator may protect its memory");
        }
        Ok(stop)
    }

    fn has_landed(&self, transaction: &Transaction) -> Result<bool> {
        stages::have_landed(&self.game.ram, transaction.stages.iter().flatten().chain(&transaction.finish))
    }

    /// Lets the game run on a transaction for as long as it takes to tell whether it holds.
    fn watch(&self, transaction: &Transaction, window: Window, running: bool) -> Result<WriteStatus> {
        if !running && (window == Window::MidUpdate || self.game.origin.may_revert) {
            return Ok(WriteStatus::Unknown);
        }
        let first_frame = self.game.frames()?;
        let has_moved_on = self.let_the_game_move_on()?;
        let frames = self.game.frames()?;
        if frames < first_frame || (!self.game.origin.may_revert && !is_next_frame(first_frame, frames)) {
            return Ok(WriteStatus::Gone);
        }
        // With no hold, the game's allocator may have been at work on the same node of the heap.
        let is_allocated =
            blocks::are_taken(self.game, transaction).or_else(|_| blocks::are_taken(self.game, transaction));
        if is_allocated == Ok(false) || (self.game.origin.may_revert && !self.has_landed(transaction)?) {
            return Ok(WriteStatus::TakenBack);
        }
        Ok(if has_moved_on { WriteStatus::Holds } else { WriteStatus::Unknown })
    }

    /// Waits until nothing that was written so far can be half read or taken back. `false` if the game is paused.
    pub(super) fn let_the_game_move_on(&self) -> Result<bool> {
        if !self.game.origin.may_revert {
            return self.timing.wait_for_routines();
        }
        for _ in 0..FRAMES_TO_HOLD {
            if !self.timing.wait_for_tick()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn roll_back_after(&self, failure: crate::Error, record: &RollbackRecord) -> crate::Error {
        match self.roll_back(record) {
            Err(lost) if lost.kind() == Kind::Lost => error!(
                Lost,
                "{failure}. If the game still runs, the next editing command rolls back what was written of this edit"
            ),
            _ => failure,
        }
    }

    fn roll_back(&self, record: &RollbackRecord) -> Result<()> {
        let stop = self.timing.best_stop(Window::Held)?;
        if record.fits(self.game)? {
            stages::write(self.timing, &stop, stop.window, &record.backward(self.game, stop.window)?)?;
        }
        drop(stop);
        // The game is whole again; the blocks can wait for a later command.
        let _ = self.tidy();
        Ok(())
    }

    /// Whether an earlier run was cut off in the middle of its writes to this game.
    pub fn is_unfinished(game: &AttachedGame, scene_folder: &JournalFolder) -> bool {
        let records = RollbackRecords { scene_folder: scene_folder.clone() };
        let found = Stamp::of_context(&game.ram.view(), &game.chain).and_then(|stamp| records.find(game, stamp));
        matches!(found, Ok(Some(_)))
    }

    /// Takes back what an earlier run left unfinished in this game. `true` if there was something.
    pub fn roll_back_unfinished(&self) -> Result<bool> {
        let stamp = Stamp::of_context(&self.game.ram.view(), &self.game.chain)?;
        let Some(record) = self.records.find(self.game, stamp)? else { return Ok(false) };
        self.roll_back(&record)?;
        // A dump is a copy, and the game that it was taken from may need the record yet.
        if self.game.ram.medium != Medium::File {
            self.records.remove(stamp);
        }
        Ok(true)
    }

    /// Frees the blocks that the game has finished with, if there are any.
    pub fn tidy(&self) -> Result<()> {
        if !self.needs_tidying(true)? {
            return Ok(());
        }
        let can_free = self.let_the_game_move_on()?;
        self.tidy_in(Window::Held, can_free)
    }

    fn needs_tidying(&self, can_free: bool) -> Result<bool> {
        let view = self.game.ram.view();
        let (heap, context) = (self.game.heap(&view)?, LiveCollision::read_context(&view, &self.game.chain)?);
        let unused = unused_blocks(&view, &self.game.chain, &heap, context, can_free, self.timing.instant()?)?;
        Ok(!heap.is_tidy() || !unused.is_empty())
    }

    fn tidy_in(&self, at_most: Window, can_free: bool) -> Result<()> {
        if !self.needs_tidying(can_free)? {
            return Ok(());
        }
        let scene = self.game.collision()?;
        let stop = self.timing.best_stop(at_most)?;
        // RetroArch cannot be held, and the heap must not change between reading it and writing it.
        if stop.running && !self.game.ram.port.fits_between_frames(&[1 << 16]) {
            return Ok(());
        }
        self.free_unused(&scene, can_free)
    }

    /// The caller has stopped the game.
    fn free_unused(&self, scene: &LiveCollision, can_free: bool) -> Result<()> {
        let view = self.game.ram.view();
        if LiveCollision::read_context(&view, &scene.chain)? != scene.context {
            return Ok(());
        }
        let heap = self.game.heap(&view)?;
        let unused = unused_blocks(&view, &scene.chain, &heap, scene.context, can_free, self.timing.instant()?)?;
        blocks::free(self.game, scene, &heap, &unused).map(drop)
    }
}
