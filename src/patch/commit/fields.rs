//! Writes to the game's own variables, such as the player's position. They are neither compared nor journalled.

use super::Committer;
use crate::Result;
use crate::game::{Timing, Window};
use crate::memory::{Addr, Rdram};
use crate::patch::plan::{MemoryCopy, Write};

/// New bytes for one field. A field need not start or end on a word boundary.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldWrite {
    pub at: Addr,
    pub bytes: Vec<u8>,
}

impl FieldWrite {
    pub fn new(at: Addr, bytes: impl Into<Vec<u8>>) -> Self {
        Self { at, bytes: bytes.into() }
    }
}

impl Committer<'_> {
    /// The writes are planned and made while the game stands. Returns how many bytes they took.
    pub fn write_at_once<T>(
        timing: &Timing,
        plan: impl FnOnce() -> Result<(Vec<FieldWrite>, T)>,
    ) -> Result<(usize, T)> {
        let _stop = timing.best_stop(Window::Held)?;
        let (fields, result) = plan()?;
        Ok((Self::write_fields(&timing.game().ram, &fields)?, result))
    }

    /// In their order, and whatever the game is doing. Returns how many bytes that took.
    pub fn write_fields(ram: &Rdram, fields: &[FieldWrite]) -> Result<usize> {
        let mut memory = MemoryCopy::read(ram, fields.iter().map(|field| (field.at, field.bytes.len())))?;
        let mut writes = Vec::new();
        for field in fields {
            let old = memory.at(field.at, field.bytes.len()).to_vec();
            writes.extend(memory.change(field.at, &old, &field.bytes));
        }
        ram.write(writes.iter().map(Write::forward))?;
        Ok(writes.iter().map(|write| write.new.len()).sum())
    }
}
