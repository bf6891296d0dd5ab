//! Keeping the actors' floor and wall pointers on triangles that exist. The game follows some with no check for null.

use crate::Result;
use crate::collision::queries::Moving;
use crate::formats::records::{Fields, words};
use crate::game::player::POSITION;
use crate::game::{AttachedGame, LiveCollision, Player};
use crate::memory::Addr;
use crate::patch::plan::Relocation;
use std::cell::LazyCell;
use std::ops::Range;

/// The game asks for an actor's floor from this far above it.
const ABOVE: f32 = 50.0;

enum Pointer {
    Fine,
    MovesTo(usize),
    /// Its triangle is gone, so the floor below the actor stands in.
    Lost,
}

/// Moves the pointers from the old triangles to the new.
pub fn follow(game: &AttachedGame, relocation: &Relocation) -> Result<()> {
    let judge = |pointer: Addr| match relocation.from.triangle_at(pointer) {
        Some(old) => relocation.successors[old].map_or(Pointer::Lost, Pointer::MovesTo),
        None => Pointer::Fine,
    };
    repoint(game, &relocation.from, &relocation.to, judge)
}

/// Moves the pointers out of memory that is about to be freed.
pub fn leave(game: &AttachedGame, scene: &LiveCollision, spans: &[Range<Addr>]) -> Result<()> {
    let judge = |pointer: Addr| {
        if spans.iter().any(|span| span.contains(&pointer)) { Pointer::Lost } else { Pointer::Fine }
    };
    repoint(game, scene, scene, judge)
}

fn repoint(
    game: &AttachedGame,
    from: &LiveCollision,
    to: &LiveCollision,
    judge: impl Fn(Addr) -> Pointer,
) -> Result<()> {
    let view = game.ram.view();
    let Some(player) = Player::read(&view, from)? else { return Ok(()) };
    let world = LazyCell::new(|| to.world());
    let mut writes = Vec::new();
    for actor in player.actors(&view)? {
        for field in player.triangle_pointers(actor) {
            let triangle = match judge(Addr(view.word(field)?)) {
                Pointer::Fine => continue,
                Pointer::MovesTo(triangle) => triangle,
                Pointer::Lost => {
                    let [x, y, z] = view.bytes(actor + POSITION, 12)?.f32s_at(0);
                    let below = world.floor([x, y + ABOVE, z], &Moving::default());
                    below.and_then(|hit| hit.touch.scene()).unwrap_or(0)
                }
            };
            writes.push((field, words(&[to.triangle_address(triangle).0])));
        }
    }
    game.ram.write(writes.iter().map(|(field, bytes)| (*field, &bytes[..])))
}
