//! The stand-in's check, each frame, that what it walks is whole.

use super::setup::PLAYER;
use crate::Result;
use crate::collision::{Class, Lists};
use crate::game::player::FLOOR;
use crate::game::{Heap, LiveCollision, Player};
use crate::memory::{Addr, View};

/// Fails on whatever would crash or hang the game. A list that loops has already failed the scene's reading.
pub fn whole(view: &View, scene: &LiveCollision) -> Result<()> {
    for cell in 0..scene.context.grid.count() {
        let walls = scene.lists.get(cell, Class::Wall).iter();
        if let Some(i) = walls.copied().find(|&i| scene.mesh.triangles[usize::from(i)].plane.class() == Class::Floor) {
            bail!("floor {i} is in the wall list of cell {cell}");
        }
    }
    let heap = Heap::around(view, PLAYER)?;
    let is_freed = |at: Addr| heap.nodes.iter().any(|node| node.free && heap.span(node).contains(&at));
    let context = scene.context;
    if [context.header, context.cells, context.nodes, context.check_table].into_iter().any(is_freed) {
        bail!("the context points into free memory");
    }
    // The player finds his floor anew each frame; the others keep theirs.
    let player = Player::read(view, scene)?.ok_or_else(|| error!("the player is gone"))?;
    for actor in player.actors(view)?.into_iter().filter(|&actor| actor != PLAYER) {
        if is_freed(Addr(view.word(actor + FLOOR + player.shift)?)) {
            bail!("the floor of the actor at {actor} is in free memory");
        }
    }
    Ok(())
}

/// Whether the lists are those of a fresh load. Between the writes of an edit they are safe, but not this.
pub fn complete(scene: &LiveCollision) -> bool {
    scene.lists == Lists::build(&scene.mesh, &scene.context.grid, scene.engine())
}
