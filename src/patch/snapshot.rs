//! A copy of some stretches of RDRAM, on which writes can be tried.

use crate::Result;
use crate::memory::{Addr, Rdram};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Stretches this close are read as one.
const NEAR: usize = 2048;
/// Changed words this close are written as one.
const BRIDGE: usize = 8;

/// Whole words, with what they replace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    pub at: Addr,
    #[serde(serialize_with = "to_hex", deserialize_with = "from_hex")]
    pub old: Vec<u8>,
    #[serde(serialize_with = "to_hex", deserialize_with = "from_hex")]
    pub new: Vec<u8>,
}

fn to_hex<S: Serializer>(bytes: &[u8], out: S) -> std::result::Result<S::Ok, S::Error> {
    out.serialize_str(&hex::encode(bytes))
}

fn from_hex<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Vec<u8>, D::Error> {
    hex::decode(String::deserialize(input)?).map_err(serde::de::Error::custom)
}

impl Write {
    pub fn span(&self) -> (Addr, usize) {
        (self.at, self.new.len().max(self.old.len()))
    }

    pub fn forward(&self) -> (Addr, &[u8]) {
        (self.at, &self.new)
    }

    pub fn backward(&self) -> (Addr, &[u8]) {
        (self.at, &self.old)
    }
}

/// In address order, with no overlap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot(Vec<(Addr, Vec<u8>)>);

impl Snapshot {
    pub fn read(ram: &Rdram, spans: impl IntoIterator<Item = (Addr, usize)>) -> Result<Self> {
        let words = spans
            .into_iter()
            .filter(|span| span.1 > 0)
            .map(|(at, length)| (at.offset() / 4 * 4, at.offset().saturating_add(length).saturating_add(3) / 4 * 4));
        let mut spans: Vec<(usize, usize)> = words.collect();
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let joins = next.0 <= last.1.saturating_add(NEAR);
            last.1 = if joins { last.1.max(next.1) } else { last.1 };
            joins
        });
        let read = |(start, end): (usize, usize)| Ok((Addr::BASE + start, ram.read(Addr::BASE + start, end - start)?));
        spans.into_iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// The bytes at `at`, which must have been asked for.
    pub fn at(&mut self, at: Addr, length: usize) -> &mut [u8] {
        if length == 0 {
            return &mut [];
        }
        let k = self.0.partition_point(|(start, _)| *start <= at) - 1;
        let (start, bytes) = &mut self.0[k];
        &mut bytes[at.since(*start)..][..length]
    }

    /// Makes the writes in order, and says whether that changed anything in the end.
    pub fn play<'a>(&mut self, writes: impl Iterator<Item = (Addr, &'a [u8])>) -> bool {
        let before = self.clone();
        writes.for_each(|(at, bytes)| self.at(at, bytes.len()).copy_from_slice(bytes));
        *self != before
    }

    /// Changes the bytes in which `new` differs from `old`, and returns the fewest writes that do the same.
    pub fn change(&mut self, at: Addr, old: &[u8], new: &[u8]) -> Vec<Write> {
        self.change_bridging(at, old, new, BRIDGE)
    }

    /// The same in a single write, for a record that must never be seen half-changed.
    pub fn change_at_once(&mut self, at: Addr, old: &[u8], new: &[u8]) -> Vec<Write> {
        self.change_bridging(at, old, new, new.len())
    }

    fn change_bridging(&mut self, at: Addr, old: &[u8], new: &[u8], bridge: usize) -> Vec<Write> {
        let (length, lead) = (old.len().min(new.len()), at.offset() % 4);
        if old[..length] == new[..length] {
            return Vec::new();
        }
        let words = self.at(at - lead, (lead + length).next_multiple_of(4));
        let before = words.to_vec();
        let mut runs: Vec<(usize, usize)> = Vec::new();
        for k in (0..length).filter(|&k| old[k] != new[k]) {
            words[lead + k] = new[k];
            let word = (lead + k) / 4 * 4;
            match runs.last_mut() {
                Some(last) if word <= last.1 + bridge => last.1 = word + 4,
                _ => runs.push((word, word + 4)),
            }
        }
        let write = |(start, end): (usize, usize)| Write {
            at: at - lead + start,
            old: before[start..end].to_vec(),
            new: words[start..end].to_vec(),
        };
        runs.into_iter().map(write).collect()
    }
}
