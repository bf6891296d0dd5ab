//! Searching RDRAM by structure for the segment table.

use super::sweep::sweep;
use crate::Result;
use crate::formats::records::Fields;
use crate::memory::{Addr, View};
use std::ops::ControlFlow;

/// How much sixteen words look like the segment table of a game in play; `None` if they cannot be it.
fn likeness(view: &View, table: &[u8], scene: Addr) -> Option<usize> {
    let entries: Vec<u32> = table.get(..64)?.chunks(4).map(|entry| entry.u32_at(0)).collect();
    let in_ram = |&entry: &u32| entry % 4 == 0 && view.ram.holds(Addr(entry | Addr::BASE.0), 0);
    // The room and the shared objects are loaded, too.
    let loaded =
        entries[3..5].iter().filter(|&entry| *entry >= 0x1_0000 && *entry < Addr::BASE.0 && in_ram(entry)).count();
    (entries[0] == 0 && entries[2] as usize == scene.offset())
        .then(|| loaded + entries.iter().filter(|entry| in_ram(entry)).count())
}

/// The table whose entry 2 is `scene`. Stacks hold copies of that word, so the most table-like place wins.
pub fn find(view: &View, scene: Addr, guess: Option<Addr>) -> Result<Addr> {
    const PERFECT: usize = 18;
    if let Some(at) = guess
        && likeness(view, &view.up_to(at, 64)?, scene).is_some()
    {
        return Ok(at);
    }
    let order = view.ram.order;
    let entry = order.swapped(&(scene.offset() as u32).to_be_bytes());
    let mut best_score = None;
    let mut best_table = None;
    sweep(view.ram, |start, chunk| {
        let entries = memchr::memmem::find_iter(chunk, &entry).filter(|at| at % 4 == 0);
        for at in entries.filter_map(|at| at.checked_sub(8)) {
            let score = chunk.get(at..at + 64).and_then(|table| likeness(view, &order.swapped(table), scene));
            if score > best_score {
                best_score = score;
                best_table = Some(start + at);
            }
        }
        if best_score == Some(PERFECT) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    best_table.ok_or_else(|| error!(NoScene, "no segment table leads to the scene at {scene}; it may be loading"))
}
