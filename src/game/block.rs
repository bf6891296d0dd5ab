//! The tag at the start of a heap block that plumb64 took. The block's collision header follows it.

use super::CollisionContext;
use crate::Result;
use crate::formats::records::{Fields, words};
use crate::memory::{Addr, View};

const MAGIC: &[u8; 8] = b"PLUMB64\0";
/// Blocks outlive plumb64 in save states, so this layout is a stored format.
const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tag {
    /// Where the tag is: the start of the block's data.
    pub at: Addr,
    /// The context as it was before the first block, pointing at the scene file's own collision.
    pub home: CollisionContext,
}

impl Tag {
    pub const SIZE: usize = 16 + CollisionContext::SIZE;

    pub fn read(view: &View, at: Addr) -> Result<Option<Self>> {
        let bytes = view.up_to(at, Self::SIZE)?;
        let is_tag = bytes.len() == Self::SIZE
            && bytes.starts_with(MAGIC)
            && [bytes.u32_at(8), bytes.u32_at(12)] == [VERSION, at.0];
        Ok(is_tag.then(|| Self { at, home: CollisionContext::parse(&bytes[16..]) }))
    }

    /// The tag of the block that a context's header lies in.
    pub fn of(view: &View, context: &CollisionContext) -> Result<Option<Self>> {
        Self::read(view, context.header - Self::SIZE)
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [MAGIC.to_vec(), words(&[VERSION, self.at.0]), self.home.to_bytes()].concat()
    }
}
