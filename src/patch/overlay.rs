//! Drawing in the game's own window. The overlay goes through the planner and the committer like an edit, but is no
//! step of the history. What it shows is a [`Picture`]'s business.

use super::commit::{Committer, Removal};
use super::history::{GameHistories, JournalFolder};
use super::plan::{OverlayState, RESERVE, Write, differences};
use crate::error::{Kind, Result};
use crate::game::overlay_block::{OverlayBlock, OverlaySettings};
use crate::game::{AttachedGame, Holds, Timing};
use crate::memory::Addr;
use std::cell::Cell;

/// How often a drawing or a removal is begun again because the game changed something under it.
const ATTEMPTS: usize = 5;
/// A block grows and shrinks by this many triangles, so that it seldom has to be replaced.
const STEP: usize = 48;

pub trait Picture {
    /// How many triangles there are to draw.
    fn triangles(&self) -> usize;

    /// The bytes that the lists and vertices of so many triangles take.
    fn size(capacity: usize) -> usize;

    /// Those bytes for the address `at`, where `old` now is. Any mixture of two results' words must be a sound list.
    fn lists(&self, at: Addr, capacity: usize, old: &[u8]) -> Vec<u8>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Drawn {
    pub triangles: usize,
    pub left_out: usize,
    /// More would be drawn if the game's heap had room.
    pub is_short_of_heap: bool,
    pub heap_bytes: usize,
}

/// The overlay of one scene of one game.
pub struct Overlay {
    timing: Timing,
    scene_folder: JournalFolder,
    /// Where a Room was last found.
    near: Cell<Option<Addr>>,
}

fn block_size<P: Picture>(capacity: usize) -> usize {
    OverlayBlock::LISTS_AT + P::size(capacity)
}

impl Overlay {
    /// Nothing is written yet.
    pub fn of(game: &AttachedGame, journal: &JournalFolder) -> Result<Self> {
        let scene_folder = GameHistories::of(journal, &game.chain).folder;
        Ok(Self { timing: Timing::of(game)?, scene_folder, near: Cell::default() })
    }

    /// What was asked of an overlay that `--once` has left in this game.
    pub fn left_in(game: &AttachedGame) -> Option<OverlaySettings> {
        let block = OverlayBlock::in_game(game)?;
        (block.retired_at.is_none() && !block.settings.is_kept).then_some(block.settings)
    }

    /// Gives the game back the memory of an overlay that was ended in a pause, if it has run since.
    pub fn free_if_retired(game: &AttachedGame, journal: &JournalFolder) -> Result<()> {
        let is_retired = || OverlayBlock::in_game(game).is_some_and(|block| block.retired_at.is_some());
        if is_retired() {
            Self::of(game, journal)?.remove_if(is_retired)?;
        }
        Ok(())
    }

    pub fn game(&self) -> &AttachedGame {
        self.timing.game()
    }

    /// How long it has held the emulator since this was last asked.
    pub fn take_holds(&self) -> Holds {
        self.timing.take_holds()
    }

    /// Brings the game's overlay up to date, and writes nothing if it is. It takes over one that is already there.
    pub fn draw(&self, settings: OverlaySettings, picture: &impl Picture) -> Result<Drawn> {
        self.with_lock(|| self.draw_once(settings, picture))
    }

    /// As [`Self::draw`], unless another plumb64 has taken the overlay over while this one waited for its turn.
    pub fn draw_if(
        &self,
        is_ours: impl Fn() -> bool,
        settings: OverlaySettings,
        picture: &impl Picture,
    ) -> Result<Drawn> {
        self.with_lock(|| {
            if !is_ours() {
                bail!(Later, "another plumb64 has taken the overlay over");
            }
            self.draw_once(settings, picture)
        })
    }

    pub fn remove(&self) -> Result<Removal> {
        self.remove_if(|| true)
    }

    /// As [`Self::remove`], unless another plumb64 has taken the overlay over while this one waited for its turn.
    pub fn remove_if(&self, is_ours: impl Fn() -> bool) -> Result<Removal> {
        self.with_lock(|| {
            if is_ours() { self.committer().remove_overlay(self.near.get()) } else { Ok(Removal::ThereWasNone) }
        })
    }

    /// An edit takes and frees blocks too, so the scene's lock is the same.
    fn with_lock<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        let _lock = self.scene_folder.lock()?;
        for _ in 1..ATTEMPTS {
            match work() {
                Err(failure) if matches!(failure.kind(), Kind::Changed | Kind::Busy) => {}
                other => return other,
            }
        }
        work()
    }

    fn committer(&self) -> Committer<'_> {
        Committer::new(&self.timing, &self.scene_folder)
    }

    fn read(&self) -> Result<OverlayState> {
        let found = OverlayState::read(self.game(), self.near.get())?;
        self.near.set(found.rooms.first().map(|room| room.at));
        Ok(found)
    }

    fn draw_once<P: Picture>(&self, settings: OverlaySettings, picture: &P) -> Result<Drawn> {
        let wanted = picture.triangles().max(1).next_multiple_of(STEP).min(settings.budget);
        let found = self.read()?;
        found.require_room(self.game())?;
        let found = self.with_fitting_block::<P>(found, settings, wanted)?;
        let Some(block) = found.block else {
            bail!(
                Changed,
                "the overlay's block did not stay in the game's heap. Turn off run-ahead, or with ares use --gdb"
            );
        };
        let heap_bytes = found.heap.block(block.tag.at).map_or(0, |node| node.size);
        if heap_bytes < block_size::<P>(block.capacity) {
            bail!("the overlay's block at {} is damaged; `overlay off` removes it", block.tag.at);
        }

        let ready = OverlayBlock { settings, has_lists: true, retired_at: None, ..block };
        let writes = self.list_writes(&found, block, ready, picture)?;
        if !writes.is_empty() {
            self.committer().write_overlay_lists(&found, block, &writes)?;
        }
        if !found.hook(self.game(), ready, true)?.is_empty() {
            self.committer().hook_overlay(self.near.get())?;
        }
        let triangles = picture.triangles().min(block.capacity).min(settings.budget);
        let is_short_of_heap = triangles < picture.triangles().min(settings.budget);
        Ok(Drawn { triangles, left_out: picture.triangles() - triangles, is_short_of_heap, heap_bytes })
    }

    /// Takes a block if there is none, and replaces one that is much too small, or too large for the heap or the budget.
    fn with_fitting_block<P: Picture>(
        &self,
        found: OverlayState,
        settings: OverlaySettings,
        wanted: usize,
    ) -> Result<OverlayState> {
        let room = found.room_for_block();
        let mut capacities = std::iter::once(wanted).chain((STEP..wanted).step_by(STEP).rev());
        let fitting = capacities.find(|&capacity| block_size::<P>(capacity).next_multiple_of(16) <= room);
        if let Some(block) = found.block {
            let can_grow =
                fitting.is_some_and(|new| new > block.capacity && (new == wanted || new >= 2 * block.capacity));
            let must_shrink = block.capacity > settings.budget || found.is_heap_short();
            if !(can_grow || must_shrink) || !self.committer().can_free_overlay(block)? {
                return Ok(found);
            }
            if self.committer().remove_overlay(self.near.get())? == Removal::Retired {
                return self.read();
            }
        }
        let Some(capacity) = fitting else {
            bail!(
                Later,
                "the overlay needs {} bytes of the game's heap, which has too few beside {} KiB kept for actors. Try a \
                 room with fewer actors, or undo a load",
                block_size::<P>(wanted.min(STEP)),
                RESERVE >> 10
            );
        };
        self.committer().take_overlay_block(settings, capacity, block_size::<P>(capacity))?;
        self.read()
    }

    /// The head comes last, as it says that the lists are there.
    fn list_writes<P: Picture>(
        &self,
        found: &OverlayState,
        block: OverlayBlock,
        ready: OverlayBlock,
        picture: &P,
    ) -> Result<Vec<Write>> {
        let view = self.game().ram.view();
        let old = view.bytes(block.lists(), P::size(block.capacity))?;
        let new = picture.lists(block.lists(), block.capacity, &old);
        let mut writes = match found.showing_room() {
            _ if block.has_lists && new == old => Vec::new(),
            Some(_) => differences(&view, block.lists(), &new)?,
            None => vec![Write { at: block.lists(), old, new }],
        };
        writes.extend(differences(&view, block.tag.at, &ready.to_bytes())?);
        Ok(writes)
    }
}
