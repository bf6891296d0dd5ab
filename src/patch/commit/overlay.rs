//! The overlay's writes: taking its block, changing its lists, hooking the Rooms, and taking it all back.
//!
//! None needs a journal. The block says all that a later run must know, and every state in between is safe: the block
//! is taken, then filled, then hooked; and it is unhooked, left alone for some frames, and only then freed.

use super::blocks;
use super::committer::Committer;
use crate::Result;
use crate::game::overlay_block::{OverlayBlock, OverlaySettings};
use crate::game::rooms::Room;
use crate::game::{BlockOwner, Stop, Tag, Window, is_next_frame};
use crate::memory::{Addr, Medium};
use crate::patch::plan::{OverlayState, Write, differences};

/// The graphics processor reads a frame's lists while the game builds the next, and a frame may be under way.
const FRAMES_IN_FLIGHT: u32 = 3;
/// A removal gives up after this many frames, for example if something keeps putting the hook back.
const MOST_FRAMES: usize = 60;
/// Leases that run out this often in one update are too short for this machine, or for a game in fast-forward.
const MOST_LEASES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    ThereWasNone,
    Freed,
    /// It is no longer drawn, but the game is paused and may yet read it, so its block stays.
    Retired,
}

/// Whether nothing in the game can change during the stop.
fn stands_still(stop: &Stop) -> bool {
    stop.is_held() || !stop.running
}

impl<'a> Committer<'a> {
    fn overlay_stop(&self) -> Result<Stop<'a>> {
        let stop = self.timing.best_stop(Window::Held)?;
        self.refuse_late_writes(&stop)?;
        Ok(stop)
    }

    /// A write that lands some refreshes after the look at the game might find another room, or another scene, there.
    fn refuse_late_writes(&self, stop: &Stop) -> Result<()> {
        if !stands_still(stop) && self.game.ram.medium == Medium::Network {
            bail!(
                Later,
                "over the network the overlay can be changed only while the emulator is paused. Pause it, or attach \
                 to its process instead"
            );
        }
        Ok(())
    }

    fn write_in_order(&self, writes: &[Write]) -> Result<()> {
        self.game.ram.write(writes.iter().map(Write::forward))
    }

    /// Takes a block of `size` bytes, and sees that the game keeps it before anything points into it.
    pub fn take_overlay_block(&self, settings: OverlaySettings, capacity: usize, size: usize) -> Result<()> {
        let stop = self.overlay_stop()?;
        let view = self.game.ram.view();
        let found = self.game.heap(&view)?;
        let mut heap = found.clone();
        let place = heap.place(size, None).filter(|&at| heap.take(at, size).is_some());
        let (Some(at), None) = (place, OverlayBlock::find(&view, &found)?) else {
            bail!(Changed, "something else took the room for the overlay; nothing was written");
        };
        let tag = Tag { at, owner: BlockOwner::Overlay, taken_at: Some(self.timing.instant()?) };
        let block = OverlayBlock { tag, settings, capacity, has_lists: false, retired_at: None };
        self.game.ram.write([(at, &block.to_bytes()[..])])?;
        blocks::write_nodes(&view, &found, &mut heap)?;
        if stop.running && (stop.window < Window::Held || self.game.origin.may_revert) {
            drop(stop);
            self.let_the_game_move_on()?;
        }
        Ok(())
    }

    /// Makes writes that lie within the block. Any mixture of its old and new words is a sound list, so they need no
    /// particular moment, but only that the block is still there. They come many times a second, and the system may
    /// draw any hold out to some milliseconds, so a hold is only for those that no lease has covered.
    pub fn write_overlay_lists(&self, found: &OverlayState, block: OverlayBlock, writes: &[Write]) -> Result<()> {
        let left = self.write_under_leases(found, block, writes)?;
        if left.is_empty() {
            return Ok(());
        }
        let is_remote = self.game.ram.medium == Medium::Network;
        let stop = self.timing.stop_at_once(!is_remote || self.timing.wait_for_tick()?)?;
        self.refuse_late_writes(&stop)?;
        self.require_same_block(found, block)?;
        self.write_in_order(left)
    }

    /// Returns the writes that it did not make.
    fn write_under_leases<'w>(
        &self,
        found: &OverlayState,
        block: OverlayBlock,
        mut writes: &'w [Write],
    ) -> Result<&'w [Write]> {
        for _ in 0..MOST_LEASES {
            let Some(lease) = self.timing.lease()? else { break };
            self.require_same_block(found, block)?;
            while let [next, later @ ..] = writes
                && lease.is_valid()?
            {
                self.game.ram.write([next.forward()])?;
                writes = later;
            }
            if writes.is_empty() {
                break;
            }
        }
        Ok(writes)
    }

    fn require_same_block(&self, found: &OverlayState, block: OverlayBlock) -> Result<()> {
        let (view, head) = (self.game.ram.view(), block.to_bytes());
        // A scene that has loaded again may have left the block's bytes where they were.
        let is_in_use = match found.showing_room() {
            Some(room) => Room::read(&view, room.at)? == room,
            None => self.game.heap(&view)?.block(block.tag.at).is_some(),
        };
        let is_same_block = is_in_use && view.bytes(block.tag.at, head.len())? == head;
        if !is_same_block || !is_next_frame(found.frames, self.game.frames()?) {
            bail!(Changed, "the game changed rooms or scenes, or a state was loaded; the overlay was not written");
        }
        Ok(())
    }

    /// Looks at the Rooms and writes to them in one stop, so that no room gets another's entries.
    pub fn hook_overlay(&self, near: Option<Addr>) -> Result<()> {
        let stop = self.overlay_stop()?;
        let found = OverlayState::read(self.game, near)?;
        let Some(block) = found.block.filter(|block| block.has_lists && block.retired_at.is_none()) else {
            bail!(Changed, "the overlay's block has gone, by a scene change or a loaded state");
        };
        self.write_in_order(&found.hook(self.game, block, stands_still(&stop))?)?;
        if !stop.running || !self.game.origin.may_revert {
            return Ok(());
        }
        drop(stop);
        self.let_the_game_move_on()?;
        if OverlayState::read(self.game, near)?.showing_room().is_none() {
            bail!(Changed, "the emulator took the overlay back. Turn off run-ahead, or with ares use --gdb");
        }
        Ok(())
    }

    /// Whether a block that no Room points to can be freed without waiting. Nothing draws a file.
    fn was_never_drawn(&self, block: OverlayBlock) -> Result<bool> {
        Ok(self.game.ram.medium == Medium::File || block.tag.taken_at == Some(self.timing.instant()?))
    }

    /// Whether [`Self::remove_overlay`] would give this block's memory back.
    pub fn can_free_overlay(&self, block: OverlayBlock) -> Result<bool> {
        Ok(self.was_never_drawn(block)? || self.timing.wait_for_tick()?)
    }

    pub fn remove_overlay(&self, near: Option<Addr>) -> Result<Removal> {
        let found = OverlayState::read(self.game, near)?;
        if found.block.is_none() && found.heap.is_tidy() {
            return Ok(Removal::ThereWasNone);
        }
        let (near, had_block) = (found.rooms.first().map(|room| room.at), found.block.is_some());
        for _ in 0..MOST_FRAMES {
            let stop = self.overlay_stop()?;
            let (view, found) = (self.game.ram.view(), OverlayState::read(self.game, near)?);
            let Some(mut block) = found.block else {
                // A run that was killed while it freed the block may have left a backward link behind.
                blocks::free_untouched(self.game, &found.heap, &[])?;
                return Ok(if had_block { Removal::Freed } else { Removal::ThereWasNone });
            };
            let mut writes = found.unhook(&view, stop.window, stands_still(&stop))?;
            let is_unhooked = writes.len() == found.hooked_rooms().count();
            if !writes.is_empty() || !is_unhooked || block.retired_at.is_none() {
                block.retired_at = is_unhooked.then_some(found.frames);
                writes.extend(differences(&view, block.tag.at, &block.to_bytes())?);
                self.write_in_order(&writes)?;
            }
            if let Some(retired_at) = block.retired_at
                && (found.frames.wrapping_sub(retired_at) >= FRAMES_IN_FLIGHT || self.was_never_drawn(block)?)
            {
                blocks::free_untouched(self.game, &found.heap, &[block.tag.at])?;
                return Ok(Removal::Freed);
            }
            match (stop.running, is_unhooked) {
                (false, true) => return Ok(Removal::Retired),
                (false, false) => break,
                (true, _) => {}
            }
        }
        bail!(Later, "the overlay could not be taken off the room just now. Let the game run, and try `overlay off`")
    }
}
