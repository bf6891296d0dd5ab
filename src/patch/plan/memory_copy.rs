//! A copy of some stretches of RDRAM, on which writes can be tried.

use crate::Result;
use crate::memory::{Addr, Rdram};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Stretches this close are read as one.
const NEAR: usize = 2048;
/// Changed words this close are written as one.
const BRIDGE: usize = 8;
/// This many bytes are compared at once, since most of a long stretch stays as it is.
const PIECE: usize = 128;

/// Whole words, with what they replace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    pub at: Addr,
    #[serde(with = "hex::serde")]
    pub old: Vec<u8>,
    #[serde(with = "hex::serde")]
    pub new: Vec<u8>,
}

impl Write {
    pub fn span(&self) -> (Addr, usize) {
        (self.at, self.new.len().max(self.old.len()))
    }

    pub fn forward(&self) -> (Addr, &[u8]) {
        (self.at, &self.new)
    }

    pub fn reversed(&self) -> Self {
        Self { at: self.at, old: self.new.clone(), new: self.old.clone() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Stretch {
    start: Addr,
    bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemoryCopy {
    /// In address order, with no overlap.
    stretches: Vec<Stretch>,
}

impl MemoryCopy {
    /// Each span is an address and a length.
    pub fn read(ram: &Rdram, spans: impl IntoIterator<Item = (Addr, usize)>) -> Result<Self> {
        let whole_words = |(at, length): (Addr, usize)| {
            at.offset() / 4 * 4..at.offset().saturating_add(length).saturating_add(3) / 4 * 4
        };
        let mut wanted: Vec<Range<usize>> =
            spans.into_iter().filter(|&(_, length)| length > 0).map(whole_words).collect();
        wanted.sort_unstable_by_key(|range| range.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for range in wanted {
            match joined.last_mut() {
                Some(last) if range.start <= last.end.saturating_add(NEAR) => last.end = last.end.max(range.end),
                _ => joined.push(range),
            }
        }
        let mut stretches = Vec::new();
        for range in joined {
            let start = Addr::BASE + range.start;
            stretches.push(Stretch { start, bytes: ram.read(start, range.len())? });
        }
        Ok(Self { stretches })
    }

    /// The bytes at `at`, which must have been asked for.
    pub fn at(&mut self, at: Addr, length: usize) -> &mut [u8] {
        if length == 0 {
            return &mut [];
        }
        let index = self.stretches.partition_point(|stretch| stretch.start <= at) - 1;
        let stretch = &mut self.stretches[index];
        &mut stretch.bytes[at.since(stretch.start)..][..length]
    }

    pub fn put(&mut self, at: Addr, bytes: &[u8]) {
        self.at(at, bytes.len()).copy_from_slice(bytes);
    }

    /// Changes the bytes in which `new` differs from `old`, and returns the fewest writes that do the same.
    pub fn change(&mut self, at: Addr, old: &[u8], new: &[u8]) -> Vec<Write> {
        let (length, lead) = (old.len().min(new.len()), at.offset() % 4);
        if old[..length] == new[..length] {
            return Vec::new();
        }
        let words = self.at(at - lead, (lead + length).next_multiple_of(4));
        let before = words.to_vec();
        let mut runs: Vec<Range<usize>> = Vec::new();
        let pieces = (0..length).step_by(PIECE).map(|start| start..length.min(start + PIECE));
        let changed_pieces = pieces.filter(|piece| old[piece.clone()] != new[piece.clone()]);
        for k in changed_pieces.flatten().filter(|&k| old[k] != new[k]) {
            words[lead + k] = new[k];
            let word = (lead + k) / 4 * 4;
            match runs.last_mut() {
                Some(last) if word <= last.end + BRIDGE => last.end = word + 4,
                _ => runs.push(word..word + 4),
            }
        }
        let write = |run: Range<usize>| Write {
            at: at - lead + run.start,
            old: before[run.clone()].to_vec(),
            new: words[run].to_vec(),
        };
        runs.into_iter().map(write).collect()
    }
}
