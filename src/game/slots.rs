//! The context's slots for moving collision: which actor has each, and which collision header.

use super::live_collision::read_header;
use super::{Chain, Layout, MovingBlock, Stamp};
use crate::Result;
use crate::collision::Transform;
use crate::formats::records::{Fields, Header};
use crate::memory::{Addr, View};

const IN_USE: u16 = 1;
const DELETED: u16 = 2;
const OFF: u16 = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    pub number: usize,
    /// Null once the actor is gone.
    pub actor: Addr,
    pub actor_id: Option<u16>,
    pub header_at: Addr,
    /// With its pointers resolved.
    pub header: Header,
    /// The header that the actor has given the slot. It is the same as `header_at` unless that lies in a block.
    pub own_header: Addr,
    pub stamp: Stamp,
    /// Where its part of each pool starts.
    pub first_triangle: usize,
    pub first_vertex: u16,
    pub transform: Transform,
    /// Its actor has switched the collision off, and it takes no room in the pools meanwhile.
    pub is_off: bool,
    pub is_deleted: bool,
}

/// All of the context that is about moving collision.
#[derive(Debug, Clone, PartialEq)]
pub struct SlotTable {
    /// Those in use.
    pub slots: Vec<Slot>,
    chain: Chain,
    /// From the context's start.
    bytes: Vec<u8>,
}

impl Slot {
    pub fn is_in_block(&self) -> bool {
        self.header_at != self.own_header
    }

    /// The number that one of its triangles in the pool has in its own mesh.
    pub fn in_model(&self, in_pool: usize) -> Option<usize> {
        in_pool.checked_sub(self.first_triangle).filter(|&index| index < self.header.triangle_count.into())
    }

    /// Where a slot has the pointer to its header.
    pub fn header_pointer(&self, chain: &Chain) -> Addr {
        chain.context + chain.layout.slots_at + self.number * Layout::SLOT + 4
    }

    /// Whether the same actors have the same slots and the same meshes, wherever they have moved.
    pub fn have_same_contents(old: &[Self], new: &[Self]) -> bool {
        let contents = |slot: &Self| (slot.number, slot.actor, slot.actor_id, slot.header_at, slot.stamp);
        old.iter().map(contents).eq(new.iter().map(contents))
    }
}

impl SlotTable {
    pub fn read(view: &View, chain: &Chain) -> Result<Self> {
        let bytes = view.bytes(chain.context, chain.layout.nodes_at() + 24)?;
        let mut table = Self { slots: Vec::new(), chain: *chain, bytes };
        for number in 0..chain.layout.slots {
            let (flags, record) = (table.flags(number), table.record(number));
            if flags & IN_USE == 0 {
                continue;
            }
            let (actor, header_at) = (Addr(record.u32_at(0)), Addr(record.u32_at(4)));
            let Ok(header) = read_header(view, chain, header_at) else { continue };
            table.slots.push(Slot {
                number,
                actor,
                actor_id: view.bytes(actor, 2).ok().map(|id| id.u16_at(0)),
                header_at,
                header,
                own_header: MovingBlock::around(view, header_at)?.map_or(header_at, |block| block.own_header),
                stamp: Stamp::of_header(view, header_at)?,
                first_triangle: record.u16_at(8).into(),
                first_vertex: record.u16_at(0x10),
                transform: Transform {
                    scale: record.f32s_at(0x34),
                    rotation: record.i16s_at(0x40),
                    position: record.f32s_at(0x48),
                },
                is_off: flags & OFF != 0,
                is_deleted: flags & DELETED != 0,
            });
        }
        Ok(table)
    }

    fn flags(&self, number: usize) -> u16 {
        self.bytes.u16_at(self.chain.layout.flags_at() + 2 * number)
    }

    pub(super) fn record(&self, number: usize) -> &[u8] {
        &self.bytes[self.chain.layout.slots_at + number * Layout::SLOT..]
    }

    /// One of the pointers that follow the slots' flags, by its offset from the first.
    pub(super) fn pool(&self, offset: usize) -> Addr {
        Addr(self.bytes.u32_at(self.chain.layout.pools_at() + offset))
    }

    pub(super) fn nodes(&self) -> Addr {
        Addr(self.bytes.u32_at(self.chain.layout.nodes_at()))
    }

    /// How many nodes, triangles and vertices the pools hold.
    pub fn maxima(&self) -> [usize; 3] {
        [12, 16, 20].map(|field| self.bytes.u32_at(self.chain.layout.nodes_at() + field) as usize)
    }

    /// The pools do not show what the slots now have, and the game will rebuild all of them in its next frame.
    pub fn awaits_rebuild(&self) -> bool {
        self.bytes[self.chain.layout.head()] & 1 != 0
    }

    /// The word that asks for that, with its place. Otherwise the game passes over an actor that has not moved.
    pub fn request_for_rebuild(&self) -> (Addr, [u8; 4]) {
        let head = self.chain.layout.head();
        (self.chain.context + head, (self.bytes.u32_at(head) | 1 << 24).to_be_bytes())
    }

    /// A rebuild that is under way clears that request as it ends. One that starts finds a slot that is marked as
    /// deleted, and asks by itself. This is the word of flags that marks an empty slot so; `None` if there is none.
    pub fn request_that_outlasts_a_rebuild(&self) -> Option<(Addr, [u8; 4])> {
        let empty = (0..self.chain.layout.slots).rfind(|&number| self.flags(number) & IN_USE == 0)?;
        let at = self.chain.layout.flags_at() + 2 * empty;
        let flag = u32::from(DELETED) << if at.is_multiple_of(4) { 16 } else { 0 };
        Some((self.chain.context + at / 4 * 4, (self.bytes.u32_at(at / 4 * 4) | flag).to_be_bytes()))
    }
}
