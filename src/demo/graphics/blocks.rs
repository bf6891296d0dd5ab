//! The only memory, besides a room's own file, that a room may be drawn from: heap blocks that plumb64 holds.

use crate::Result;
use crate::game::{Heap, Tag};
use crate::memory::{Addr, View};
use std::ops::Range;

pub struct TaggedBlocks<'a> {
    pub view: &'a View<'a>,
    heap: &'a Heap,
    /// The data of each.
    blocks: Vec<Range<Addr>>,
}

impl<'a> TaggedBlocks<'a> {
    pub fn new(view: &'a View<'a>, heap: &'a Heap) -> Result<Self> {
        let data = |tag: Tag| heap.block(tag.at).map(|node| tag.at..heap.span(&node).end);
        Ok(Self { view, heap, blocks: heap.tags(view)?.into_iter().filter_map(data).collect() })
    }

    /// The start of the block that an address lies in.
    pub fn block_of(&self, at: Addr) -> Option<Addr> {
        self.blocks.iter().find(|block| block.contains(&at)).map(|block| block.start)
    }

    pub fn require(&self, at: Addr, length: usize, what: &str) -> Result<()> {
        if !self.view.ram.holds(at, length) {
            bail!("{what} at {at} is outside RDRAM");
        }
        match self.blocks.iter().find(|block| block.contains(&at)) {
            Some(block) if at + length <= block.end => Ok(()),
            Some(_) => bail!("{what} at {at} runs past the end of its block"),
            None if self.heap.node_holding(at).is_some_and(|node| node.free) => {
                bail!("{what} at {at} is in free memory")
            }
            None => bail!("{what} at {at} is neither the room's own nor in a block with plumb64's tag"),
        }
    }

    pub fn read(&self, at: Addr, length: usize, alignment: u32, what: &str) -> Result<Vec<u8>> {
        self.require(at, length, what)?;
        if !at.0.is_multiple_of(alignment) {
            bail!("{what} at {at} is not on a multiple of {alignment}");
        }
        self.view.bytes(at, length)
    }
}
