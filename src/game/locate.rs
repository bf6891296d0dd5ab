//! Searching RDRAM by structure for collision contexts and the segment table.

use super::{Chain, CollisionContext, Profiles};
use crate::error::{Error, Kind, Result};
use crate::formats::ByteOrder;
use crate::formats::records::Fields;
use crate::memory::{Addr, Medium, Rdram, View};
use std::ops::ControlFlow;

/// Small enough to stay in the CPU's cache.
const CHUNK: usize = 128 << 10;
const OVERLAP: usize = 0x100;
/// Real memory has a few leftovers; damaged memory could have a hundred thousand.
const MOST_TRIED: usize = 64;

/// Passes all of RDRAM to `visit` in overlapping chunks, in the source's own byte order.
fn sweep(ram: &Rdram, mut visit: impl FnMut(Addr, &[u8]) -> ControlFlow<()>) -> Result<()> {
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

/// The offsets in a chunk at which a context's fifteen numbers stand in their relation.
fn contexts_in(chunk: &[u8], order: ByteOrder) -> impl Iterator<Item = usize> {
    const INVERSES: usize = 0x34;
    // One of any three words in a row is an inverse cell length, whose first byte lies in a narrow range.
    let first = if order == ByteOrder::Big { 0 } else { 3 };
    let triples = chunk.as_chunks::<12>().0.iter().enumerate();
    let hits = triples.filter(move |(_, words)| (0x37..=0x3B).contains(&words[first])).map(|(n, _)| 12 * n);
    hits.flat_map(|at| [8, 4, 0].map(|back| at.checked_sub(INVERSES + back))).flatten().filter(move |&at| {
        let small = |bytes: &[u8]| bytes[0x1C + first] == 0 && bytes[0x24 + first] == 0;
        let bytes = chunk.get(at..at + CollisionContext::SIZE).filter(|bytes| at < CHUNK && small(bytes));
        bytes.is_some_and(|bytes| CollisionContext::parse(&order.swapped(bytes)).grid.is_consistent())
    })
}

/// Every verified chain, the likeliest first; or why there is none.
pub fn chains(ram: &Rdram, profiles: &Profiles) -> Result<Vec<Chain>> {
    let view = ram.view();
    let guessed = |context: Addr| profiles.guesses().filter(move |guess| guess.0 == context).map(|guess| guess.1);
    let confirm = |at: Addr| {
        let table =
            guessed(at).find(|&table| view.word(table + 8).is_ok_and(|scene| scene != 0) && view.word(table) == Ok(0));
        Chain::confirm(&view, at, table)
    };
    // Over a network a search takes seconds, so a guess that checks out, or the first chain found, is enough.
    let hurry = ram.medium == Medium::Network;
    if hurry && let Some(chain) = profiles.guesses().find_map(|guess| confirm(guess.0).ok()) {
        return Ok(vec![chain]);
    }
    let (mut chains, mut failures) = (Vec::new(), Vec::<Error>::new());
    sweep(ram, |start, chunk| {
        for at in contexts_in(chunk, ram.order) {
            match confirm(start + at) {
                Ok(chain) => chains.push(chain),
                Err(failure) => failures.push(failure),
            }
            if (hurry && !chains.is_empty()) || chains.len() + failures.len() == MOST_TRIED {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    // A practice ROM keeps copies of the PlayState; the real one lies just before the scene's memory.
    chains.sort_by_key(|chain| chain.scene_memory.since(chain.play));
    if !chains.is_empty() {
        return Ok(chains);
    }
    Err(failures.into_iter().min_by_key(|failure| failure.kind() == Kind::NoScene).unwrap_or_else(|| no_context(ram)))
}

fn no_context(ram: &Rdram) -> Error {
    let boot = ram.read(Addr::BASE, 0xA_0000).unwrap_or_default();
    if [&b"zelda@"[..], b"build@toad"].iter().any(|builder| memchr::memmem::find(&boot, builder).is_some()) {
        error!(NoScene, "the game has no scene yet. Let it reach the title screen, or load a save")
    } else {
        error!(
            NoScene,
            "RDRAM holds no Zelda 64 scene: this is another game, or a hack that has not entered a scene yet"
        )
    }
}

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
pub fn segment_table(view: &View, scene: Addr, guess: Option<Addr>) -> Result<Addr> {
    const PERFECT: usize = 18;
    if let Some(at) = guess
        && likeness(view, &view.up_to(at, 64)?, scene).is_some()
    {
        return Ok(at);
    }
    let order = view.ram.order;
    let entry = order.swapped(&(scene.offset() as u32).to_be_bytes());
    let mut best: Option<(usize, Addr)> = None;
    sweep(view.ram, |start, chunk| {
        for at in memchr::memmem::find_iter(chunk, &entry).filter(|at| at % 4 == 0).filter_map(|at| at.checked_sub(8)) {
            let score = chunk.get(at..at + 64).and_then(|table| likeness(view, &order.swapped(table), scene));
            if score > best.map(|best| best.0) {
                best = score.map(|score| (score, start + at));
            }
        }
        if best.is_some_and(|best| best.0 == PERFECT) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    best.map(|best| best.1)
        .ok_or_else(|| error!(NoScene, "no segment table leads to the scene at {scene}; it may be loading"))
}
