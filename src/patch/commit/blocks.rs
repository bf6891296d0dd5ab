//! Taking and freeing heap blocks. The heap changes all the time, so this follows the allocator's rules on the heap as
//! it is at the commit, and never restores old bytes.

use super::actors;
use crate::Result;
use crate::game::{AttachedGame, Heap, LiveCollision, Tag};
use crate::memory::{Addr, View};
use crate::patch::plan::Transaction;

pub fn write_nodes(view: &View, old: &Heap, new: &mut Heap) -> Result<()> {
    let writes = new.writes_since(old, view)?;
    view.ram.write(writes.iter().map(|write| (write.at, &write.bytes[..])))
}

/// Frees tagged blocks that `scene` does not use, and returns the heap as it then is.
pub fn free(game: &AttachedGame, scene: &LiveCollision, found: &Heap, blocks: &[Addr]) -> Result<Heap> {
    let spans: Vec<_> = blocks.iter().filter_map(|&block| found.block(block)).map(|node| found.span(&node)).collect();
    if !spans.is_empty() {
        actors::leave(game, scene, &spans)?;
    }
    free_untouched(game, found, blocks)
}

/// Frees tagged blocks that no actor points into. It also mends a backward link that a killed run left behind.
pub fn free_untouched(game: &AttachedGame, found: &Heap, blocks: &[Addr]) -> Result<Heap> {
    let mut heap = found.clone();
    blocks.iter().for_each(|&block| heap.free(block));
    write_nodes(&game.ram.view(), found, &mut heap)?;
    // Without its tag, the memory cannot pass for ours once the game has reused it.
    game.ram.write(blocks.iter().map(|&block| (block, &[0; 4][..])))?;
    Ok(heap)
}

/// Makes room for a transaction's blocks, fills them and takes them. Unless all of them fit, nothing is written.
pub fn take(game: &AttachedGame, transaction: &Transaction, instant: u32) -> Result<()> {
    let left = transaction.relocation.as_ref().map(|relocation| &relocation.from);
    if left.is_none() && transaction.blocks.is_empty() {
        return Ok(());
    }
    let view = game.ram.view();
    let found = game.heap(&view)?;
    let tagged: Vec<Addr> = found.tags(&view)?.iter().map(|tag| tag.at).collect();
    let unused: Vec<Addr> = transaction.free_first.iter().copied().filter(|block| tagged.contains(block)).collect();

    let mut wanted = found.clone();
    unused.iter().for_each(|&block| wanted.free(block));
    for block in &transaction.blocks {
        if wanted.take(block.tag.at, block.size).is_none() {
            bail!(Changed, "an actor took the room for the mesh; nothing was written");
        }
    }

    let freed = match left {
        Some(scene) => free(game, scene, &found, &unused)?,
        None => free_untouched(game, &found, &unused)?,
    };
    for block in &transaction.blocks {
        let (at, body) = (block.tag.at, &block.bytes[Tag::SIZE..]);
        let tag = Tag { taken_at: Some(instant), ..block.tag }.to_bytes();
        game.ram.write([(at + Tag::SIZE, body), (at, &tag[..])])?;
        if game.ram.read(at + Tag::SIZE, body.len())? != body {
            bail!("the new mesh did not read back, so the game was not given it; the emulator may protect its memory");
        }
    }
    write_nodes(&view, &freed, &mut wanted)?;
    let now = instant.to_be_bytes();
    let left_at = left.and_then(|scene| scene.block?.tag.left_at_address());
    game.ram.write(left_at.map(|at| (at, &now[..])))
}

/// Whether the heap still has each of a transaction's blocks.
pub fn are_taken(game: &AttachedGame, transaction: &Transaction) -> Result<bool> {
    if transaction.blocks.is_empty() {
        return Ok(true);
    }
    let view = game.ram.view();
    let tags = game.heap(&view)?.tags(&view)?;
    Ok(transaction.blocks.iter().all(|block| tags.iter().any(|tag| tag.at == block.tag.at)))
}
