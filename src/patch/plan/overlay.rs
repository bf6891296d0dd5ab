//! The overlay as a game has it, and the writes that put it on the Rooms and take it off.

use super::hook::{self, Shown};
use super::memory_copy::{MemoryCopy, Write};
use super::relocate::{RESERVE, room_in};
use crate::Result;
use crate::formats::records::words;
use crate::game::overlay_block::{Hook, OverlayBlock, OverlayMode};
use crate::game::rooms::{Room, RoomShape};
use crate::game::{AttachedGame, Heap, Window};
use crate::memory::{Addr, View};

pub struct OverlayState {
    pub frames: u32,
    pub heap: Heap,
    pub block: Option<OverlayBlock>,
    /// The current one first.
    pub rooms: Vec<Room>,
}

/// The words in which `new` differs from what is at `at`.
pub fn differences(view: &View, at: Addr, new: &[u8]) -> Result<Vec<Write>> {
    let mut memory = MemoryCopy::read(view.ram, [(at, new.len())])?;
    let old = memory.at(at, new.len()).to_vec();
    Ok(memory.change(at, &old, new))
}

/// The file's address is written too, so that a game which has changed rooms meanwhile gets a pair that belongs together.
fn point(room: Room, shape: Addr) -> Write {
    Write { at: room.at, old: words(&[room.shape.0, room.file.0]), new: words(&[shape.0, room.file.0]) }
}

impl OverlayState {
    /// `near` is where a Room was last found.
    pub fn read(game: &AttachedGame, near: Option<Addr>) -> Result<Self> {
        let (frames, view) = (game.frames()?, game.ram.view());
        let heap = game.heap(&view)?;
        let block = OverlayBlock::find(&view, &heap)?;
        let hooks: Vec<Addr> = block.into_iter().flat_map(OverlayBlock::shapes).collect();
        Ok(Self { frames, heap, block, rooms: Room::find_all(&view, &game.chain, &hooks, near)? })
    }

    pub fn hooked_rooms(&self) -> impl Iterator<Item = Room> {
        self.rooms.iter().copied().filter(|room| self.block.is_some_and(|block| block.shapes().contains(&room.shape)))
    }

    /// A Room that shows the block. One that is not drawn proves nothing: its pointer outlasts even a change of scene.
    pub fn showing_room(&self) -> Option<Room> {
        self.hooked_rooms().find(|room| room.is_drawn())
    }

    /// The bytes that a new block could have, if the present one were freed first.
    pub fn room_for_block(&self) -> usize {
        let mut heap = self.heap.clone();
        self.block.iter().for_each(|block| heap.free(block.tag.at));
        room_in(&heap)
    }

    /// Whether actors have eaten well into their reserve.
    pub fn is_heap_short(&self) -> bool {
        self.heap.free_bytes() < RESERVE * 3 / 4
    }

    /// Fails unless some room is drawn, with a shape that can be hooked.
    pub fn require_room(&self, game: &AttachedGame) -> Result<()> {
        let Some(room) = self.rooms.iter().find(|room| room.is_drawn()) else {
            bail!(
                "the overlay is drawn as part of a room, and no room was found in this game's PlayState. A hack that \
                 has its own kind of Room, or draws none, cannot have it"
            );
        };
        RoomShape::read(&game.ram.view(), &game.chain, room.shape, room.file).map(drop)
    }

    /// The writes that hook each room that is drawn. The first shows the overlay, so that it is drawn only once.
    /// Unless the game `stands_still`, a new hook goes only on that one: a change of rooms replaces the previous Room
    /// with the current one in a moment, while the current one is not drawn again until its file has loaded.
    pub fn hook(&self, game: &AttachedGame, block: OverlayBlock, stands_still: bool) -> Result<Vec<Write>> {
        let view = game.ram.view();
        let hooks: Vec<Hook> = block.shapes().iter().map(|&shape| Hook::read(&view, shape)).collect::<Result<_>>()?;
        let mut unused: Vec<&Hook> =
            hooks.iter().filter(|hook| self.rooms.iter().all(|room| room.shape != hook.shape)).collect();
        unused.sort_by_key(|hook| self.frames.wrapping_sub(hook.made_at));

        let (mut writes, mut is_first) = (Vec::new(), true);
        for &room in self.rooms.iter().filter(|room| room.is_drawn()) {
            let shown = Shown { overlay: is_first, own_model: block.settings.mode != OverlayMode::Solid };
            let needs_hook = is_first || (stands_still && !shown.own_model);
            let hook = match hooks.iter().find(|hook| hook.shape == room.shape) {
                Some(hook) if hook.file == room.file => *hook,
                // The game has set the new room's file, and is about to set its shape.
                Some(_) => continue,
                None if !needs_hook => continue,
                None => {
                    let Some(oldest) = unused.pop() else { continue };
                    Hook { shape: oldest.shape, own_shape: room.shape, file: room.file, made_at: self.frames }
                }
            };
            let own = RoomShape::read(&view, &game.chain, hook.own_shape, hook.file)?;
            let bytes = hook::bytes(block, hook, &own, game.chain.layout.engine.game(), shown)?;
            // The entries go in before the shape that counts them.
            writes.extend(differences(&view, hook.shape - Hook::HEAD, &bytes)?.into_iter().rev());
            writes.extend((room.shape != hook.shape).then(|| point(room, hook.shape)));
            is_first = false;
        }
        Ok(writes)
    }

    /// The writes that give the Rooms their own shapes back, as far as that is safe just now.
    pub fn unhook(&self, view: &View, window: Window, stands_still: bool) -> Result<Vec<Write>> {
        let mut writes = Vec::new();
        for room in self.hooked_rooms() {
            let hook = Hook::read(view, room.shape)?;
            // The game may set its shape at any moment, and then nothing is left to do here.
            let is_loading = !room.is_drawn() && self.rooms.iter().any(|later| later.at > room.at && later.is_drawn());
            let changes_type = room.is_drawn() && view.bytes(hook.shape, 1)? != view.bytes(hook.own_shape, 1)?;
            if (stands_still || !is_loading) && (window > Window::MidUpdate || !changes_type) {
                writes.push(point(room, hook.own_shape));
            }
        }
        Ok(writes)
    }
}
