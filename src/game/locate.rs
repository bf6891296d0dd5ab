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
    const CELL_COUNTS: usize = 0x1C;
    const INVERSES: usize = 0x34;
    let high_byte = if order == ByteOrder::Big { 0 } else { 3 };
    // A context has three inverse cell lengths in a row, so looking at every third word meets one of them. The
    // high byte of such a float lies in a narrow range.
    let triples = chunk.as_chunks::<12>().0.iter().enumerate();
    let inverses = triples.filter(move |(_, words)| (0x37..=0x3B).contains(&words[high_byte])).map(|(n, _)| 12 * n);
    let starts = inverses.flat_map(|at| [8, 4, 0].map(|axis| at.checked_sub(INVERSES + axis))).flatten();
    // A start in the overlap belongs to the next chunk.
    starts.filter(|&at| at < CHUNK).filter(move |&at| {
        let Some(bytes) = chunk.get(at..at + CollisionContext::SIZE) else { return false };
        let has_small_counts = bytes[CELL_COUNTS + high_byte] == 0 && bytes[CELL_COUNTS + 8 + high_byte] == 0;
        has_small_counts && CollisionContext::parse(&order.swapped(bytes)).grid.is_consistent()
    })
}

/// Every verified chain, the likeliest first; or why there is none.
pub fn chains(ram: &Rdram, profiles: &Profiles) -> Result<Vec<Chain>> {
    let view = ram.view();
    let guesses = profiles.guesses();
    let could_be_table = |table: Addr| view.word(table) == Ok(0) && view.word(table + 8).is_ok_and(|scene| scene != 0);
    let confirm = |context: Addr| {
        let guess = guesses.iter().find(|guess| guess.context == context && could_be_table(guess.segment_table));
        Chain::confirm(&view, context, guess.map(|guess| guess.segment_table))
    };
    // Over a network a search takes seconds, so a guess that checks out, or the first chain found, is enough.
    let one_is_enough = ram.medium == Medium::Network;
    if one_is_enough && let Some(chain) = guesses.iter().find_map(|guess| confirm(guess.context).ok()) {
        return Ok(vec![chain]);
    }
    let mut chains = Vec::new();
    let mut failures = Vec::new();
    sweep(ram, |start, chunk| {
        for at in contexts_in(chunk, ram.order) {
            match confirm(start + at) {
                Ok(chain) => chains.push(chain),
                Err(failure) => failures.push(failure),
            }
            if (one_is_enough && !chains.is_empty()) || chains.len() + failures.len() == MOST_TRIED {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    if chains.is_empty() {
        // Leftovers of old scenes fail with `NoScene`, so any other failure says more.
        let most_telling = failures.into_iter().min_by_key(|failure| failure.kind() == Kind::NoScene);
        return Err(most_telling.unwrap_or_else(|| no_context(ram)));
    }
    // A practice ROM keeps copies of the PlayState; the real one lies just before the scene's memory.
    chains.sort_by_key(|chain| chain.scene_memory.since(chain.play));
    Ok(chains)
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
