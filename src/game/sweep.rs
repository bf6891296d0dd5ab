//! Reading all of RDRAM for a search.

use crate::Result;
use crate::memory::{Addr, Rdram};
use std::ops::ControlFlow;

/// Small enough to stay in the CPU's cache.
pub const CHUNK: usize = 128 << 10;
const OVERLAP: usize = 0x100;

/// Passes all of RDRAM to `visit` in overlapping chunks, in the source's own byte order.
pub fn sweep(ram: &Rdram, mut visit: impl FnMut(Addr, &[u8]) -> ControlFlow<()>) -> Result<()> {
    let mut buffer = vec![0; CHUNK + OVERLAP];
    for offset in (0..ram.size).step_by(CHUNK) {
        let chunk = &mut buffer[..(CHUNK + OVERLAP).min(ram.size - offset)];
        ram.read_raw(Addr::BASE + offset, chunk)?;
        if visit(Addr::BASE + offset, chunk).is_break() {
            break;
        }
    }
    Ok(())
}
