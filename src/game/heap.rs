//! The game's actor heap, and taking and freeing a block by its allocator's rules.

use super::Tag;
use crate::Result;
use crate::formats::records::{Fields, words};
use crate::memory::{Addr, View};
use std::ops::Range;

const MAGIC: u16 = 0x7373;
const ALIGN: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArenaNode {
    pub at: Addr,
    pub free: bool,
    pub size: usize,
    next: Addr,
    prev: Addr,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heap {
    /// The bytes before each block's data: 0x10 or 0x30.
    pub header: usize,
    /// In address order.
    pub nodes: Vec<ArenaNode>,
}

impl ArenaNode {
    fn read(view: &View, at: Addr, header: usize) -> Option<Self> {
        let bytes = view.bytes(at, 16).ok()?;
        let [size, next, prev] = [4, 8, 12].map(|k| bytes.u32_at(k));
        let node = Self { at, free: bytes.u16_at(2) != 0, size: size as usize, next: Addr(next), prev: Addr(prev) };
        let linked = (next == 0 || node.next == at + header + node.size) && node.prev < at;
        (bytes.u16_at(0) == MAGIC && at.0.is_multiple_of(16) && linked && view.ram.holds(at + header, node.size))
            .then_some(node)
    }

    /// The node before an actor's data, and the size of this build's nodes.
    pub fn of_block(view: &View, data: Addr) -> Option<(Self, usize)> {
        [0x10, 0x30]
            .into_iter()
            .find_map(|header| Some((Self::read(view, data - header, header).filter(|node| !node.free)?, header)))
    }

    fn to_bytes(self) -> Vec<u8> {
        words(&[u32::from(MAGIC) << 16 | u32::from(self.free), self.size as u32, self.next.0, self.prev.0])
    }
}

impl Heap {
    /// The heap that holds the block at `data`, which is the player.
    pub fn around(view: &View, data: Addr) -> Result<Self> {
        let broken = |at: Addr| error!(Changed, "the game's actor heap has no valid node at {at}");
        let (mut node, header) = ArenaNode::of_block(view, data).ok_or_else(|| broken(data))?;
        while node.prev.0 != 0 {
            node = ArenaNode::read(view, node.prev, header).ok_or_else(|| broken(node.prev))?;
        }
        // Only the forward links are trusted: a write that was cut off may have left a backward one behind.
        let mut nodes = vec![node];
        while node.next.0 != 0 {
            node = ArenaNode::read(view, node.next, header).ok_or_else(|| broken(node.next))?;
            nodes.push(node);
        }
        Ok(Self { header, nodes })
    }

    pub fn free_bytes(&self) -> usize {
        self.nodes.iter().filter(|node| node.free).map(|node| node.size).sum()
    }

    /// Whether every backward link is right and no two free nodes meet, as the allocator keeps it.
    pub fn is_tidy(&self) -> bool {
        self.nodes.windows(2).all(|pair| pair[1].prev == pair[0].at && !(pair[0].free && pair[1].free))
    }

    /// From a node's header to the end of its data.
    pub fn span(&self, node: &ArenaNode) -> Range<Addr> {
        node.at..node.at + self.header + node.size
    }

    /// The node of the block whose data starts at `data`.
    pub fn block(&self, data: Addr) -> Option<ArenaNode> {
        self.nodes.iter().copied().find(|node| !node.free && node.at + self.header == data)
    }

    /// The node, free or not, that an address lies in.
    pub fn node_holding(&self, at: Addr) -> Option<ArenaNode> {
        self.nodes.iter().copied().find(|node| self.span(node).contains(&at))
    }

    /// The tags of the blocks that plumb64 took.
    pub fn tags(&self, view: &View) -> Result<Vec<Tag>> {
        let used = self.nodes.iter().filter(|node| !node.free && node.size > Tag::SIZE);
        used.filter_map(|node| Tag::read(view, node.at + self.header).transpose()).collect()
    }

    /// The most data that a block from this free node can have, with what is left of the node before it.
    fn room_in(&self, node: &ArenaNode) -> usize {
        node.size.saturating_sub(self.header + ALIGN)
    }

    /// The most data that one block can have.
    pub fn largest(&self) -> usize {
        self.nodes.iter().filter(|node| node.free).map(|node| self.room_in(node)).max().unwrap_or(0)
    }

    /// Where the data of a block of `size` bytes would go: as the game does for overlays, at the very end of the last
    /// free node that has room. With `below`, only nodes before that address count.
    pub fn place(&self, size: usize, below: Option<Addr>) -> Option<Addr> {
        let size = size.next_multiple_of(ALIGN);
        let is_low_enough = |node: &ArenaNode| below.is_none_or(|limit| self.span(node).end <= limit);
        let node = self.nodes.iter().rfind(|node| node.free && self.room_in(node) >= size && is_low_enough(node))?;
        Some(self.span(node).end - size)
    }

    /// Where the data would go at the start of the first free node that has room, and so split no large one.
    pub fn place_lowest(&self, size: usize) -> Option<Addr> {
        let size = size.next_multiple_of(ALIGN);
        let node = self.nodes.iter().find(|node| node.free && self.room_in(node) >= size)?;
        Some(node.at + 2 * self.header + ALIGN)
    }

    /// Takes the block at `data` out of the free node that it lies in, if it still lies in one.
    pub fn take(&mut self, data: Addr, size: usize) -> Option<()> {
        let (at, end) = (data - self.header, data + size.next_multiple_of(ALIGN));
        let k =
            self.nodes.iter().position(|node| node.free && node.at + self.header < at && end <= self.span(node).end)?;
        let (free, rest) = (self.nodes[k], self.span(&self.nodes[k]).end.since(end));
        self.nodes[k].size = at.since(free.at) - self.header;
        let spare =
            rest.checked_sub(self.header).filter(|&size| size > 0).map(|size| ArenaNode { at: end, size, ..free });
        let size = end.since(data) + if spare.is_some() { 0 } else { rest };
        self.nodes.splice(k + 1..k + 1, std::iter::once(ArenaNode { at, free: false, size, ..free }).chain(spare));
        Some(())
    }

    pub fn free(&mut self, data: Addr) {
        let header = self.header;
        let Some(k) = self.nodes.iter().position(|node| node.at + header == data) else { return };
        self.nodes[k].free = true;
        for k in [k, k.wrapping_sub(1)] {
            if let Some([first, second]) = self.nodes.get_mut(k..k.wrapping_add(2))
                && first.free
                && second.free
            {
                first.size += header + second.size;
                self.nodes.remove(k + 1);
            }
        }
    }

    /// The writes that turn the heap as it was read into this one. After each, the forward links are whole.
    pub fn writes_since(&mut self, old: &Self, view: &View) -> Result<Vec<NodeWrite>> {
        for k in 0..self.nodes.len() {
            let neighbour = |k: usize| self.nodes.get(k).map_or(Addr(0), |node| node.at);
            (self.nodes[k].prev, self.nodes[k].next) = (neighbour(k.wrapping_sub(1)), neighbour(k + 1));
        }
        // A long node names its arena; the rest of it is for debugging.
        let used = old.nodes.iter().find(|node| !node.free).filter(|_| self.header > 16);
        let arena = used.map_or(Ok(0), |node| view.word(node.at + 0x1C))?;
        let mut writes = Vec::new();
        for node in &self.nodes {
            let mut bytes = node.to_bytes();
            let turn = match old.nodes.binary_search_by_key(&node.at, |old| old.at).map(|k| old.nodes[k]) {
                Ok(old) if old == *node => continue,
                Ok(old) if (old.free, old.size) != (node.free, node.size) => Turn::Resized,
                Ok(old) if node.prev < old.prev => Turn::LeavesAMergedNode,
                Ok(_) => Turn::FollowsANewNode,
                Err(_) => {
                    bytes.extend(words(&[0, 0, 0, arena, 0, 0, 0, 0]));
                    bytes.truncate(self.header);
                    Turn::New
                }
            };
            writes.push(NodeWrite { turn, at: node.at, bytes });
        }
        writes.sort_by_key(|write| write.turn);
        Ok(writes)
    }
}

/// A node's new header.
pub struct NodeWrite {
    turn: Turn,
    pub at: Addr,
    pub bytes: Vec<u8>,
}

/// The order of the writes: a backward link moves off a node before that node is merged away, and onto one after it
/// is linked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    New,
    LeavesAMergedNode,
    Resized,
    FollowsANewNode,
}
