//! The edits now applied, as cheat codes for a scene that the game has just loaded.

use super::plan::{self, bounds_bytes, context_bytes};
use crate::Result;
use crate::collision::{Lookup, Mesh, Packing};
use crate::formats::cheats::Code;
use crate::formats::records::{Fields, encode_lookup};
use crate::game::{CollisionContext, Scene};

const MOST_WRITES: usize = 2000;

/// Codes that turn a fresh load of `original` into `edited`. `home` is the scene as it lies in the scene file.
pub fn codes(home: &Scene, original: &Mesh, edited: &Mesh) -> Result<Vec<Code>> {
    let ((old_grid, old_lists), (grid, lists)) = (plan::fresh(home, original), plan::fresh(home, edited));
    let context = home.context;
    if !home.header.has_room(original, edited) || old_lists.entries().max(lists.entries()) > context.capacity.into() {
        bail!(
            "these edits need more memory than the scene has, and a cheat cannot take any; export a patch or C instead"
        );
    }
    let old = Lookup::fresh(&old_lists);
    let new = old.spliced(&lists, Packing::Loose);
    let ([old_heads, old_nodes], [heads, nodes]) = (encode_lookup(&old), encode_lookup(&new));
    let head = |grid, lookup: &Lookup| {
        context_bytes(home, CollisionContext { grid, used: lookup.nodes.len() as u16, ..context })
    };
    let arrays = home.header.arrays(original).into_iter().zip(home.header.arrays(edited));
    let areas = arrays.map(|((at, old), (_, new))| (at, old, new)).chain([
        (context.header.0, bounds_bytes(original), bounds_bytes(edited)),
        (home.chain.context.0, head(old_grid, &old), head(grid, &new)),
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
    let chain = home.chain;
    let guards = [
        Code::IfEqual(chain.scene_id_at.0, chain.scene_id),
        Code::IfDiffers(chain.frames_at().0 + 2, 0),
        Code::IfEqual(chain.context.0 + 0x4A, context.nodes.0 as u16),
    ];
    Ok(writes.into_iter().flat_map(|write| guards.into_iter().chain([write])).collect())
}
