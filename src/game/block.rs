//! The blocks that plumb64 takes from the game's heap. They outlive it in save states, so this is a stored format.
//!
//! Version 2 starts with a [`Tag`]. Version 1 had only collision blocks: the magic, the version and the block's own
//! address, then the scene file's context, then the collision header.

use super::CollisionContext;
use crate::Result;
use crate::formats::records::{Fields, HEADER, Header, Record, encode, words};
use crate::memory::{Addr, View};

const MAGIC: &[u8; 8] = b"PLUMB64\0";
const VERSION: u32 = 2;
const VERSION_1_TAG: usize = 0x10;

/// The feature that took a block, and so the only one that may free it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockOwner {
    /// A scene's collision. See [`CollisionBlock`].
    Collision,
    /// A longer `polyCheckTbl`, in place of the one that the game made at `original`.
    CheckTable { original: Addr },
    /// What is drawn in the game's window. See `OverlayBlock`.
    Overlay,
    /// A mesh in place of the one that actors have at `own_header`. See [`MovingBlock`].
    MovingMesh { own_header: Addr },
    /// A feature of a later release.
    Unknown(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag {
    /// The start of the block's data, which is where the tag is.
    pub at: Addr,
    pub owner: BlockOwner,
    /// The game's instant (`Timing::instant`) at which the block was taken; unknown in version 1.
    pub taken_at: Option<u32>,
}

impl Tag {
    pub const SIZE: usize = 0x20;

    pub fn read(view: &View, at: Addr) -> Result<Option<Self>> {
        let bytes = view.up_to(at, Self::SIZE)?;
        if bytes.len() < Self::SIZE || !bytes.starts_with(MAGIC) || bytes.u32_at(0x0C) != at.0 {
            return Ok(None);
        }
        let owner = match bytes.u32_at(0x10) {
            1 => BlockOwner::Collision,
            2 => BlockOwner::CheckTable { original: Addr(bytes.u32_at(0x18)) },
            3 => BlockOwner::Overlay,
            4 => BlockOwner::MovingMesh { own_header: Addr(bytes.u32_at(0x18)) },
            other => BlockOwner::Unknown(other),
        };
        Ok(match bytes.u32_at(0x08) {
            1 => Some(Self { at, owner: BlockOwner::Collision, taken_at: None }),
            VERSION => Some(Self { at, owner, taken_at: Some(bytes.u32_at(0x14)) }),
            _ => None,
        })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let (owner, detail) = match self.owner {
            BlockOwner::Collision => (1, 0),
            BlockOwner::CheckTable { original } => (2, original.0),
            BlockOwner::Overlay => (3, 0),
            BlockOwner::MovingMesh { own_header } => (4, own_header.0),
            BlockOwner::Unknown(number) => (number, 0),
        };
        [MAGIC.to_vec(), words(&[VERSION, self.at.0, owner, self.taken_at.unwrap_or(0), detail, 0])].concat()
    }

    /// Where a tag has the instant at which the game was last switched away from its block. Version 1 has no such word.
    pub fn left_at_address(self) -> Option<Addr> {
        self.taken_at.map(|_| self.at + 0x1C)
    }

    pub fn left_at(self, view: &View) -> Result<Option<u32>> {
        let word = self.left_at_address().map(|at| view.word(at)).transpose()?;
        Ok(word.filter(|&instant| instant != 0))
    }

    /// The `polyCheckTbl` that the game made, given the one that it uses now. A tag lies before each of plumb64's.
    pub fn original_check_table(view: &View, table: Addr) -> Result<Addr> {
        Ok(match Self::read(view, table - Self::SIZE)? {
            Some(Self { owner: BlockOwner::CheckTable { original }, .. }) => original,
            _ => table,
        })
    }
}

/// What precedes the collision header in a block that holds a scene's collision.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CollisionBlock {
    pub tag: Tag,
    /// The context that points at the scene file's own collision.
    pub scene_file: CollisionContext,
    /// The context before this one, if the game might still read it, or go back to it, when the block was taken.
    pub previous: Option<CollisionContext>,
}

impl CollisionBlock {
    /// Where the collision header is.
    pub const HEADER_AT: usize = Tag::SIZE + 2 * CollisionContext::SIZE;

    /// The block that a collision header lies in.
    pub fn around(view: &View, header: Addr) -> Result<Option<Self>> {
        let context_at = |at: Addr| view.bytes(at, CollisionContext::SIZE).map(|bytes| CollisionContext::parse(&bytes));
        let version_2 = Tag::read(view, header - Self::HEADER_AT)?;
        if let Some(tag) = version_2.filter(|tag| tag.owner == BlockOwner::Collision && tag.taken_at.is_some()) {
            let scene_file = context_at(tag.at + Tag::SIZE)?;
            let previous = context_at(tag.at + Tag::SIZE + CollisionContext::SIZE)?;
            return Ok(Some(Self { tag, scene_file, previous: (previous.header.0 != 0).then_some(previous) }));
        }
        match Tag::read(view, header - CollisionContext::SIZE - VERSION_1_TAG)? {
            Some(tag) if tag.taken_at.is_none() => {
                Ok(Some(Self { tag, scene_file: context_at(tag.at + VERSION_1_TAG)?, previous: None }))
            }
            _ => Ok(None),
        }
    }

    /// The context that the game last ran on, if it has not run since this block was taken.
    pub fn still_in_use(&self, instant: u32) -> Option<CollisionContext> {
        self.previous.filter(|_| self.tag.taken_at == Some(instant))
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let previous = self.previous.map_or(vec![0; CollisionContext::SIZE], CollisionContext::to_bytes);
        [self.tag.to_bytes(), self.scene_file.to_bytes(), previous].concat()
    }
}

/// What precedes the collision header in a block that holds actors' collision: the tag, this layout's version, and a
/// copy of the actors' own header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MovingBlock {
    pub at: Addr,
    pub own_header: Addr,
    /// With its pointers absolute. The pause menu loads the object again, and then makes absolute only the pointers of
    /// the headers that are in slots.
    pub own: Header,
}

impl MovingBlock {
    const VERSION: u32 = 1;
    pub const HEADER_AT: usize = Tag::SIZE + 4 + HEADER;

    /// The block that a collision header lies in.
    pub fn around(view: &View, header: Addr) -> Result<Option<Self>> {
        let at = header - Self::HEADER_AT;
        let Some(Tag { owner: BlockOwner::MovingMesh { own_header }, .. }) = Tag::read(view, at)? else {
            return Ok(None);
        };
        let bytes = view.bytes(at + Tag::SIZE, 4 + HEADER)?;
        Ok((bytes.u32_at(0) == Self::VERSION).then(|| Self { at, own_header, own: Header::parse(&bytes[4..]) }))
    }

    pub fn header(self) -> Addr {
        self.at + Self::HEADER_AT
    }

    pub fn tag(self) -> Tag {
        Tag { at: self.at, owner: BlockOwner::MovingMesh { own_header: self.own_header }, taken_at: None }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [self.tag().to_bytes(), words(&[Self::VERSION]), encode(&[self.own])].concat()
    }
}
