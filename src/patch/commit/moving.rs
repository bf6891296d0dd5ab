//! Carrying out a change to actors' collision. Nothing is written unless, in the very stop, the same living actors have
//! the same slots: only then is the memory of their header still their object's.

use super::committer::Committer;
use super::rollback::RollbackRecord;
use super::{blocks, stages};
use crate::error::{Kind, Result};
use crate::game::{LiveActorMesh, MovingBlock, Player, Slot, SlotTable, Stamp, Stop, Tag, Window};
use crate::memory::{Addr, Medium};
use crate::patch::plan::{MovingPlan, Write};

impl Committer<'_> {
    /// `player` is the one by whom the actors were found.
    pub fn commit_moving(&self, moving: &MovingPlan, player: &Player) -> Result<()> {
        let transaction = &moving.plan.transactions[0];
        let record = RollbackRecord::of(transaction);
        let needs_record = !transaction.stages.is_empty() && self.game.ram.medium != Medium::File;
        if needs_record {
            self.records.save(transaction.unfinished, &record)?;
        }
        let outcome = self.write_moving(moving, player, &record);
        let own_stamp = Stamp::of_header(&self.game.ram.view(), moving.sharing[0].own_header);
        if needs_record && own_stamp.is_ok_and(|stamp| stamp != transaction.unfinished) {
            self.records.remove(transaction.unfinished);
        }
        // A block that cannot be freed now is freed by a later command, or goes with the scene.
        let _ = self.tidy();
        outcome
    }

    fn write_moving(&self, moving: &MovingPlan, player: &Player, record: &RollbackRecord) -> Result<()> {
        let (plan, transaction) = (&moving.plan, &moving.plan.transactions[0]);
        let stop = self.timing.stop(plan.window)?;
        let (table, sharing) = self.sharing_now(&moving.sharing[0], player)?;
        if !Slot::have_same_contents(&moving.sharing, &sharing) {
            bail!(Changed, "an actor with this collision came or went meanwhile; nothing was written");
        }
        self.compare(plan, transaction, &stop)?;
        let requests = requests_for_rebuild(&table, &stop)?;
        let instant = self.timing.instant()?;
        blocks::take(self.game, transaction, instant)?;
        self.mark_as_left(&sharing, instant)?;
        let writes = transaction.stages.iter().flatten().chain(&transaction.finish).chain(&moving.switches);
        self.write_with_rebuild(&requests, writes)?;
        let is_in = |sharing: &[Slot]| self.is_in(moving, sharing);
        let mut failure = (!is_in(&self.sharing_now(&moving.sharing[0], player)?.1)?)
            .then_some("the write did not read back; the emulator may protect its memory");
        let (running, frame) = (stop.running, self.game.frames()?);
        drop(stop);
        if failure.is_none() && running && self.game.origin.may_revert && self.moves_on_from(frame)? {
            // With the actors gone, there is nothing left to have taken back.
            let mut same = self.sharing_now(&moving.sharing[0], player)?.1;
            same.retain(|now| moving.sharing.iter().any(|then| (then.number, then.actor) == (now.number, now.actor)));
            failure = (!same.is_empty() && !is_in(&same)?).then_some(
                "a few frames later the emulator had undone part of it. Turn off run-ahead, or with ares use --gdb, \
                 which sees through the data cache",
            );
        }
        let Some(why) = failure else { return Ok(()) };
        self.take_back(&moving.sharing, player, record)?;
        bail!("the edit did not hold, so it was taken out again: {why}")
    }

    /// Until the game has run on from this instant, a routine may still be reading these slots' blocks.
    fn mark_as_left(&self, sharing: &[Slot], instant: u32) -> Result<()> {
        let (view, now) = (self.game.ram.view(), instant.to_be_bytes());
        for slot in sharing.iter().filter(|slot| slot.is_in_block()) {
            let left_at = Tag::read(&view, slot.header_at - MovingBlock::HEADER_AT)?.and_then(Tag::left_at_address);
            self.game.ram.write(left_at.map(|at| (at, &now[..])))?;
        }
        Ok(())
    }

    /// Whether the arrays are as the plan leaves them, and none of these slots is as it found it.
    fn is_in(&self, moving: &MovingPlan, sharing: &[Slot]) -> Result<bool> {
        let is_as_before = |slot: &Slot| {
            let (pointer, header) = (slot.header_pointer(&self.game.chain), slot.header_at.0.to_be_bytes());
            moving.switches.iter().any(|switch| switch.at == pointer && switch.old == header)
        };
        let transaction = &moving.plan.transactions[0];
        let in_arrays = transaction.stages.iter().flatten().chain(&transaction.finish);
        Ok(!sharing.iter().any(is_as_before) && stages::have_landed(&self.game.ram, in_arrays)?)
    }

    /// `false` if the game is paused, or if the scene has ended or a state was loaded, which is no failure of the write.
    fn moves_on_from(&self, frame: u32) -> Result<bool> {
        match self.let_the_game_move_on().and_then(|has_moved_on| Ok(has_moved_on && self.game.frames()? > frame)) {
            Err(failure) if failure.kind() == Kind::NoScene => Ok(false),
            other => other,
        }
    }

    /// The living actors that have the same header of their own as this slot's had.
    fn sharing_now(&self, slot: &Slot, player: &Player) -> Result<(SlotTable, Vec<Slot>)> {
        self.game.frames()?;
        let view = self.game.ram.view();
        let table = SlotTable::read(&view, &self.game.chain)?;
        let mut sharing = table.living(&view, player);
        sharing.retain(|other| other.own_header == slot.own_header);
        Ok((table, sharing))
    }

    /// The request comes first, for a run that is killed half-way. With no hold the game may get to it too soon, so it
    /// comes last as well.
    fn write_with_rebuild<'a>(
        &self,
        requests: &[(Addr, [u8; 4])],
        writes: impl Iterator<Item = &'a Write>,
    ) -> Result<()> {
        let requests = || requests.iter().map(|(at, word)| (*at, &word[..]));
        let writes: Vec<_> = writes.map(Write::forward).collect();
        self.game.ram.write(requests().chain(writes).chain(requests()))
    }

    /// Gives those of the actors that are left what they had `before`.
    fn take_back(&self, before: &[Slot], player: &Player, record: &RollbackRecord) -> Result<()> {
        let stop = self.timing.best_stop(Window::Held)?;
        let (table, sharing) = self.sharing_now(&before[0], player)?;
        if sharing.is_empty() || !record.fits(self.game)? {
            return Ok(());
        }
        let mut writes = Vec::new();
        for now in &sharing {
            let then = before.iter().find(|then| (then.number, then.actor) == (now.number, now.actor));
            let [old, new] = [now, then.unwrap_or(now)].map(|slot| slot.header_at.0.to_be_bytes().to_vec());
            writes.extend((old != new).then(|| Write { at: now.header_pointer(&self.game.chain), old, new }));
        }
        writes.extend(record.backward(self.game, stop.window)?.concat());
        self.write_with_rebuild(&requests_for_rebuild(&table, &stop)?, writes.iter())
    }

    /// Takes back what an earlier run left unfinished in these actors' own arrays. `true` if there was something.
    pub fn roll_back_unfinished_in(&self, live: &LiveActorMesh) -> Result<bool> {
        let stamp = Stamp::of_header(&self.game.ram.view(), live.slot.own_header)?;
        let record = if stamp.is_unfinished() { self.records.find(self.game, stamp)? } else { None };
        let Some(record) = record else { return Ok(false) };
        self.take_back(&live.sharing, &live.player, &record)?;
        if self.game.ram.medium != Medium::File {
            self.records.remove(stamp);
        }
        Ok(true)
    }
}

/// Without these, the game would go on with a still actor's old triangles, and with the new count of them.
fn requests_for_rebuild(table: &SlotTable, stop: &Stop) -> Result<Vec<(Addr, [u8; 4])>> {
    let mut requests = vec![table.request_for_rebuild()];
    if stop.window == Window::MidUpdate {
        requests.push(table.request_that_outlasts_a_rebuild().ok_or_else(|| {
            error!(
                Paused,
                "the game stands in the middle of a frame, with all its slots in use. Let it run, and try again"
            )
        })?);
    }
    Ok(requests)
}
