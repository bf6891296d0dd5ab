//! Which of plumb64's heap blocks the game has finished with.

use crate::Result;
use crate::game::{BlockOwner, Chain, CollisionBlock, CollisionContext, Heap, MovingBlock, SlotTable};
use crate::memory::{Addr, View};

/// The blocks of collision, of `polyCheckTbl` and of moving meshes that a game with this context does not need. Unless
/// `can_free`, the last switch has not been seen to hold, so whatever the game was using when it stopped at `instant` is
/// kept.
pub fn unused_blocks(
    view: &View,
    chain: &Chain,
    heap: &Heap,
    context: CollisionContext,
    can_free: bool,
    instant: u32,
) -> Result<Vec<Addr>> {
    let present = CollisionBlock::around(view, context.header)?;
    let mut contexts = vec![context];
    if let Some(block) = present {
        contexts.push(block.scene_file);
        contexts.extend(block.still_in_use(instant).filter(|_| !can_free));
    }
    let pointers = contexts.iter().flat_map(|context| [context.header, context.check_table]);
    let pointed_into: Vec<Addr> =
        pointers.filter_map(|pointer| heap.node_holding(pointer)).map(|node| node.at + heap.header).collect();

    let mut unused = Vec::new();
    let slots = SlotTable::read(view, chain)?.slots;
    for tag in heap.tags(view)? {
        if let Some(block) = MovingBlock::around(view, tag.at + MovingBlock::HEADER_AT)? {
            let is_in_a_slot = slots.iter().any(|slot| slot.header_at == block.header());
            let was_just_left = tag.taken_at != Some(instant) && tag.left_at(view)? == Some(instant);
            unused.extend((!is_in_a_slot && (can_free || !was_just_left)).then_some(tag.at));
        }
        if !matches!(tag.owner, BlockOwner::Collision | BlockOwner::CheckTable { .. }) || pointed_into.contains(&tag.at)
        {
            continue;
        }
        // The scene file has no tag to say what the game used before it, so there each block has to speak for itself.
        let was_never_used = tag.taken_at == Some(instant);
        let has_run_without = tag.left_at(view)?.is_some_and(|left_at| left_at != instant);
        if can_free || present.is_some() || was_never_used || has_run_without {
            unused.push(tag.at);
        }
    }
    Ok(unused)
}
