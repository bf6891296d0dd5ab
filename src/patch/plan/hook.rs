//! A hook's shape: the room's own, with the overlay's list before its entries.
//!
//! Whatever is shown, a hook of one room has the same entries, and only their list addresses differ. So it can be
//! changed where it lies, a word at a time, under a game that is drawing it.

use crate::Result;
use crate::collision::Game;
use crate::formats::records::{halves, words};
use crate::game::overlay_block::{CALL_LIST, END_LIST, Hook, OverlayBlock};
use crate::game::rooms::{RoomShape, ShapeEntry, ShapeKind};

/// No camera is outside such a sphere. It is even, as Majora's Mask takes an odd radius for a billboard's.
const NEVER_CULLED: i16 = 0x7FFE;

#[derive(Clone, Copy)]
pub struct Shown {
    pub overlay: bool,
    pub own_model: bool,
}

/// The game sorts culled entries in an array on its stack, and counts plain ones in a byte.
fn most_entries(kind: &ShapeKind, game: Game) -> usize {
    match (kind, game) {
        (ShapeKind::Backdrop(_), _) => 1,
        (ShapeKind::Culled, Game::Oot) => 64,
        (ShapeKind::Culled, Game::Mm) => 128,
        (ShapeKind::Plain | ShapeKind::Empty, _) => 255,
    }
}

/// All of the hook, from its head on.
pub fn bytes(block: OverlayBlock, hook: Hook, own: &RoomShape, game: Game, shown: Shown) -> Result<Vec<u8>> {
    if own.entries.len() * own.kind.entry_size() > Hook::ENTRY_BYTES {
        bail!("the room's shape has {} entries, which is more than the overlay can copy", own.entries.len());
    }
    // The game reads an entry's list twice, so one that is hidden becomes the empty list, and not null.
    let empty = block.empty_list().0;
    let own_list = |list: u32| if shown.own_model || list == 0 { list } else { empty };
    let our_list = if shown.overlay { block.lists().0 } else { empty };
    let copy = |entry: &ShapeEntry| ShapeEntry {
        opaque: own_list(entry.opaque),
        translucent: own_list(entry.translucent),
        ..*entry
    };
    let mut entries: Vec<ShapeEntry> = own.entries.iter().map(copy).collect();

    // A backdrop is painted over the opaque list, so the overlay is always in a translucent one.
    let first = entries.first().copied().unwrap_or_default();
    let mut both_lists = Vec::new();
    if entries.len() < most_entries(&own.kind, game) {
        entries.insert(0, ShapeEntry { radius: NEVER_CULLED, opaque: 0, translucent: our_list, ..first });
    } else {
        let theirs = if first.translucent == 0 { empty } else { first.translucent };
        both_lists = words(&[CALL_LIST, our_list, CALL_LIST, theirs, END_LIST, 0]);
        entries[0] = ShapeEntry { radius: NEVER_CULLED, translucent: (hook.shape + Hook::BOTH_LISTS_AT).0, ..first };
    }

    let mut bytes = shape(hook, &own.kind, entries.len());
    bytes.resize(Hook::BOTH_LISTS_AT, 0);
    bytes.extend(both_lists);
    bytes.resize(Hook::ENTRIES_AT, 0);
    for ShapeEntry { centre: [x, y, z], radius, opaque, translucent } in entries {
        if own.kind == ShapeKind::Culled {
            bytes.extend(halves(&[x, y, z, radius]));
        }
        bytes.extend(words(&[opaque, translucent]));
    }
    Ok([hook.to_bytes(), bytes].concat())
}

/// The game reads the type, and then the pointer to the shape again, so the type stays. Only an empty shape changes.
fn shape(hook: Hook, kind: &ShapeKind, count: usize) -> Vec<u8> {
    let first = hook.shape + Hook::ENTRIES_AT;
    let number = match kind {
        ShapeKind::Backdrop(own) => return [&own[..4], &words(&[first.0]), &own[8..]].concat(),
        ShapeKind::Plain | ShapeKind::Empty => 0,
        ShapeKind::Culled => 2,
    };
    words(&[u32::from_be_bytes([number, count as u8, 0, 0]), first.0, (first + count * kind.entry_size()).0])
}
