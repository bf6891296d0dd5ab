//! The names that the decompilations give to actors' ids. A hack may use an id for another actor.

use crate::collision::Game;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static OOT: LazyLock<BTreeMap<u16, &str>> = LazyLock::new(|| read(include_str!("../../profiles/actors/oot.txt")));
static MM: LazyLock<BTreeMap<u16, &str>> = LazyLock::new(|| read(include_str!("../../profiles/actors/mm.txt")));

pub fn actor_name(id: u16, game: Game) -> Option<&'static str> {
    match game {
        Game::Oot => OOT.get(&id).copied(),
        // The top bits of an id in a room's list say how to read its rotation.
        Game::Mm => MM.get(&(id & 0x1FFF)).copied(),
    }
}

/// A line that is not a comment has an id in hex, and a name.
fn read(table: &str) -> BTreeMap<u16, &str> {
    let rows = table.lines().filter_map(|line| line.split_once(' '));
    rows.filter_map(|(id, name)| Some((u16::from_str_radix(id, 16).ok()?, name))).collect()
}
