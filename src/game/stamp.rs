//! The stamp that a commit leaves in the six bytes of padding in a collision header. A save state keeps it and a
//! scene load wipes it, so it tells what happened in this memory, which a mesh's hash cannot.

use super::Chain;
use crate::Result;
use crate::formats::records::Fields;
use crate::memory::{Addr, View};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The halfwords after the header's counts of vertices, triangles and water boxes.
const PADDING: [usize; 3] = [0x0E, 0x16, 0x26];
const UNFINISHED: u16 = u16::MAX;

/// Whatever the padding holds. An exporter may leave anything there, so a stamp counts only if its history exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub history: u32,
    pub step: u16,
}

impl Stamp {
    /// The words of the header that hold the padding.
    pub const WORDS: Range<usize> = 0x0C..0x28;
    pub const LAST_STEP: u16 = UNFINISHED - 1;

    /// A new stamp for the time that a commit is writing. Its `history` names that commit's rollback record.
    pub fn unfinished() -> Self {
        Self { history: fastrand::u32(1..u32::MAX), step: UNFINISHED }
    }

    pub fn is_unfinished(self) -> bool {
        self.step == UNFINISHED
    }

    /// The stamp of the header that the context points to, even if the scene cannot be read.
    pub fn of_context(view: &View, chain: &Chain) -> Result<Self> {
        Self::of_header(view, Addr(view.word(chain.context)?))
    }

    pub fn of_header(view: &View, header: Addr) -> Result<Self> {
        let bytes = view.bytes(header, Self::WORDS.end)?;
        let [high, low, step] = PADDING.map(|at| bytes.u16_at(at));
        Ok(Self { history: u32::from(high) << 16 | u32::from(low), step })
    }

    pub fn write_into(self, header: &mut [u8]) {
        let halves = [(self.history >> 16) as u16, self.history as u16, self.step];
        for (at, half) in PADDING.into_iter().zip(halves) {
            header[at..at + 2].copy_from_slice(&half.to_be_bytes());
        }
    }
}
