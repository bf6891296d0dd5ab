//! Searching RDRAM by structure for collision contexts.

use super::sweep::{CHUNK, sweep};
use super::{Chain, CollisionContext, Profiles};
use crate::error::{Error, Kind, Result};
use crate::formats::ByteOrder;
use crate::memory::{Addr, Medium, Rdram};
use std::ops::ControlFlow;

/// Real memory has a few leftovers; damaged memory could have a hundred thousand.
const MOST_TRIED: usize = 64;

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
