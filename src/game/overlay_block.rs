//! The heap block that holds the overlay. It outlives plumb64 in save states, so this is a stored format.
//!
//! After the [`Tag`] come the block's head, a display list that does nothing, three hooks, and then the overlay's lists
//! and vertices. A hook is a copy of one room's shape with our list added, and says which room it was made for.

use super::{AttachedGame, BlockOwner, Heap, Tag};
use crate::Result;
use crate::formats::records::{Fields, words};
use crate::memory::{Addr, View};
use serde::Serialize;
use strum::{FromRepr, IntoStaticStr};

const VERSION: u32 = 1;
const HEAD: usize = 0x18;
const EMPTY_LIST_AT: usize = Tag::SIZE + HEAD;
const HOOKS_AT: usize = EMPTY_LIST_AT + 8;
/// Two Rooms may each have one, and the graphics processor may still be reading the one that was left last.
const HOOKS: usize = 3;

/// The first words of two commands, which are the same in all the games' microcodes.
pub const CALL_LIST: u32 = 0xDE00_0000;
pub const END_LIST: u32 = 0xDF00_0000;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    clap::ValueEnum,
    schemars::JsonSchema,
    FromRepr,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum OverlayMode {
    /// The findings, through walls
    Faults = 0,
    /// What differs from the scene's own collision
    Changes = 1,
    /// All collision near the player, translucent
    #[default]
    All = 2,
    /// Collision only, without the room's own model
    Solid = 3,
}

impl OverlayMode {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What was asked for, so that another plumb64 can draw the same after an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverlaySettings {
    pub mode: OverlayMode,
    /// The number of a way of colouring.
    pub colouring: u8,
    /// The most triangles to draw.
    pub budget: usize,
    /// A running plumb64 keeps it current. Otherwise it was left there, and whoever edits draws it again.
    pub is_kept: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverlayBlock {
    pub tag: Tag,
    pub settings: OverlaySettings,
    /// The triangles that it has room for.
    pub capacity: usize,
    /// Its lists have been written whole. Until then they are whatever the heap held.
    pub has_lists: bool,
    /// The frame at which it was taken off the Rooms, to be freed.
    pub retired_at: Option<u32>,
}

impl OverlayBlock {
    pub const LISTS_AT: usize = HOOKS_AT + HOOKS * Hook::SIZE;

    pub fn find(view: &View, heap: &Heap) -> Result<Option<Self>> {
        let tag = heap.tags(view)?.into_iter().find(|tag| tag.owner == BlockOwner::Overlay);
        tag.map(|tag| Self::read(view, heap, tag)).transpose()
    }

    /// One that cannot be read counts as none.
    pub fn in_game(game: &AttachedGame) -> Option<Self> {
        let view = game.ram.view();
        Self::find(&view, &game.heap(&view).ok()?).ok()?
    }

    fn read(view: &View, heap: &Heap, tag: Tag) -> Result<Self> {
        const REMEDY: &str = "it goes when the scene is left";
        let head = view.bytes(tag.at + Tag::SIZE, HEAD)?;
        if head.u32_at(0) > VERSION {
            bail!("the game has an overlay of a newer plumb64; {REMEDY}");
        }
        let is_whole = heap.block(tag.at).is_some_and(|node| node.size >= Self::LISTS_AT);
        let Some(mode) = OverlayMode::from_repr(head[4]).filter(|_| is_whole) else {
            bail!("the overlay's block at {} is damaged; {REMEDY}", tag.at);
        };
        let (budget, capacity) = (head.u16_at(8).into(), head.u16_at(10).into());
        let settings = OverlaySettings { mode, colouring: head[5], budget, is_kept: head[6] != 0 };
        let retired_at = Some(head.u32_at(0x10)).filter(|&frame| frame != 0);
        Ok(Self { tag, settings, capacity, has_lists: head.u32_at(0x0C) != 0, retired_at })
    }

    /// All that precedes the hooks.
    pub fn to_bytes(self) -> Vec<u8> {
        let OverlaySettings { mode, colouring, budget, is_kept } = self.settings;
        let head = [
            VERSION,
            u32::from_be_bytes([mode as u8, colouring, is_kept.into(), 0]),
            (budget as u32) << 16 | self.capacity as u32,
            self.has_lists.into(),
            self.retired_at.unwrap_or(0),
            0,
        ];
        [self.tag.to_bytes(), words(&head), words(&[END_LIST, 0])].concat()
    }

    pub fn empty_list(self) -> Addr {
        self.tag.at + EMPTY_LIST_AT
    }

    /// The list that draws the overlay.
    pub fn lists(self) -> Addr {
        self.tag.at + Self::LISTS_AT
    }

    /// What a Room points to when it has each of the hooks.
    pub fn shapes(self) -> [Addr; HOOKS] {
        std::array::from_fn(|number| self.tag.at + HOOKS_AT + number * Hook::SIZE + Hook::HEAD)
    }
}

/// What precedes a hook's shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hook {
    /// What a Room with this hook points to.
    pub shape: Addr,
    /// What it pointed to before.
    pub own_shape: Addr,
    /// The file of the room whose entries it lists.
    pub file: Addr,
    /// The frame at which it was made.
    pub made_at: u32,
}

impl Hook {
    pub const HEAD: usize = 0x10;
    /// From the shape on: a list that calls ours and then one of the room's, and the entries.
    pub const BOTH_LISTS_AT: usize = 0x20;
    pub const ENTRIES_AT: usize = 0x40;
    /// There is room for 255 plain entries, or 128 culled ones.
    pub const ENTRY_BYTES: usize = 0x800;
    const SIZE: usize = Self::HEAD + Self::ENTRIES_AT + Self::ENTRY_BYTES;

    pub fn read(view: &View, shape: Addr) -> Result<Self> {
        let head = view.bytes(shape - Self::HEAD, Self::HEAD)?;
        Ok(Self { shape, own_shape: Addr(head.u32_at(0)), file: Addr(head.u32_at(4)), made_at: head.u32_at(8) })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        words(&[self.own_shape.0, self.file.0, self.made_at, 0])
    }
}
