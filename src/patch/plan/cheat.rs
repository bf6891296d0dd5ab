//! The edits now applied, as cheat codes for a scene that the game has just loaded.

use super::target::FreshLoad;
use super::transaction::context_bytes;
use crate::Result;
use crate::collision::{Lookup, Mesh, Packing};
use crate::formats::cheats::Code;
use crate::formats::records::{Fields, encode, encode_lookup};
use crate::game::{CollisionContext, LiveCollision};

const MOST_WRITES: usize = 2000;

/// Codes that turn a fresh load of `original` into `edited`. `scene` is the collision as it lies in the scene file.
pub fn codes(scene: &LiveCollision, original: &Mesh, edited: &Mesh) -> Result<Vec<Code>> {
    let [before, after] = [original, edited].map(|mesh| FreshLoad::of(mesh.clone(), scene));
    let context = scene.context;
    let most_nodes = before.lists.entries().max(after.lists.entries());
    if !scene.header.has_room(original, edited) || most_nodes > context.capacity.into() {
        bail!(
            "these edits need more memory than the scene has, and a cheat cannot take any; export a patch or C instead"
        );
    }
    let old = Lookup::fresh(&before.lists);
    let new = old.spliced(&after.lists, Packing::Loose);
    let ([old_heads, old_nodes], [heads, nodes]) = (encode_lookup(&old), encode_lookup(&new));
    let context_with = |grid, lookup: &Lookup| {
        context_bytes(scene, CollisionContext { grid, used: lookup.nodes.len() as u16, ..context })
    };
    let bounds = |mesh: &Mesh| encode(&[mesh.bounds.min, mesh.bounds.max]);
    let arrays = scene.header.arrays(original).into_iter().zip(scene.header.arrays(edited));
    let areas = arrays.map(|((at, old), (_, new))| (at, old, new)).chain([
        (context.header.0, bounds(original), bounds(edited)),
        (scene.chain.context.0, context_with(before.grid, &old), context_with(after.grid, &new)),
        (context.nodes.0, old_nodes, nodes),
        (context.cells.0, old_heads, heads),
    ]);
    let mut writes = Vec::new();
    for (at, old, new) in areas {
        let differing = (0..new.len()).step_by(2).filter(|&k| old.get(k..k + 2) != new.get(k..k + 2));
        writes.extend(differing.map(|k| Code::Write(at + k as u32, new.u16_at(k))));
    }
    if writes.len() > MOST_WRITES {
        bail!(
            "these edits take {} writes, and a cheat of more than {MOST_WRITES} is unusable; export a patch or C instead",
            writes.len()
        );
    }
    // Each write tests for this scene, for its load being over (the game must build its lookup from the old
    // planes, undisturbed), and for the lookup lying where it does now.
    let chain = scene.chain;
    let guards = [
        Code::IfEqual(chain.scene_id_at.0, chain.scene_id),
        Code::IfDiffers(chain.frames_at().0 + 2, 0),
        Code::IfEqual(chain.context.0 + 0x4A, context.nodes.0 as u16),
    ];
    Ok(writes.into_iter().flat_map(|write| guards.into_iter().chain([write])).collect())
}
