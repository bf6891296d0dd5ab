//! The lists that the game calls for one Room, and what comes of them.

use super::processor::Processor;
use super::shape::{ListPair, ShapeFields, resolve};
use super::{DrawnTriangle, Pass, TaggedBlocks};
use crate::Result;
use crate::collision::Game;
use crate::game::Heap;
use crate::memory::{Addr, View};
use std::collections::BTreeSet;

/// What the game's thread leaves in its graphics buffers for one Room. No entry of type 2 is culled.
#[derive(Debug, Clone)]
pub struct Calls {
    file: Addr,
    shape: ShapeFields,
    entries: Vec<ListPair>,
    own_shape: Addr,
    own_entries: Vec<ListPair>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct DrawnRoom {
    /// The Room's shape is not its file's.
    pub is_hooked: bool,
    /// All but those of the room's own lists, in the order of drawing.
    pub triangles: Vec<DrawnTriangle>,
    /// The room's own lists that were called.
    pub own_lists: Vec<Addr>,
    /// Each of the room's own lists was called as often as without a hook, and in the same pass.
    pub has_own_model: bool,
    /// The heap blocks that the graphics processor read.
    pub blocks: BTreeSet<Addr>,
}

/// Draws a Room of Ocarina of Time or a hack of it, given its shape pointer and its file's address.
/// It fails on whatever would crash the game or garble its picture.
pub fn drawn(view: &View, heap: &Heap, shape: Addr, file: Addr) -> Result<DrawnRoom> {
    let memory = TaggedBlocks::new(view, heap)?;
    Calls::of_room(&memory, shape, file, Game::Oot)?.run(&memory)
}

fn lists(entries: &[ListPair], pass: Pass) -> impl Iterator<Item = u32> {
    let of_pass = move |&[opaque, translucent]: &ListPair| if pass == Pass::Opaque { opaque } else { translucent };
    entries.iter().map(of_pass).filter(|&list| list != 0)
}

impl Calls {
    pub fn of_room(memory: &TaggedBlocks, shape: Addr, file: Addr, game: Game) -> Result<Self> {
        let own = ShapeFields::of_file(memory.view, file)?;
        let shape = if shape == own.at { own.clone() } else { ShapeFields::foreign(memory, shape, &own, game)? };
        let (entries, own_entries) = (shape.entries(memory, &own, file)?, own.entries(memory, &own, file)?);
        Ok(Self { file, shape, entries, own_shape: own.at, own_entries })
    }

    /// Runs the lists on the memory as it now is.
    pub fn run(&self, memory: &TaggedBlocks) -> Result<DrawnRoom> {
        // A room's own list may also lie in the scene file or an object.
        let address = |list: u32| resolve(list, self.file).unwrap_or(Addr(list));
        let own_lists: BTreeSet<Addr> =
            self.own_entries.iter().flatten().filter(|&&list| list != 0).map(|&list| address(list)).collect();
        let mut drawn =
            DrawnRoom { is_hooked: self.shape.at != self.own_shape, has_own_model: true, ..DrawnRoom::default() };
        for pass in [Pass::Opaque, Pass::Translucent] {
            let is_painted_over = pass == Pass::Opaque && self.shape.has_picture();
            let mut processor = Processor::new(memory, self.file, &own_lists, pass, is_painted_over);
            for list in lists(&self.entries, pass) {
                processor.call(list, 1)?;
                // The game sorts such entries and skips some, so none can count on the next.
                if self.shape.is_culled() {
                    processor.require_the_games_state()?;
                }
            }
            processor.require_the_games_state()?;

            let mut wanted: Vec<Addr> = lists(&self.own_entries, pass).map(address).collect();
            let mut called = processor.own_calls.clone();
            wanted.sort();
            called.sort();
            drawn.has_own_model &= called == wanted;
            drawn.own_lists.extend(processor.own_calls);
            drawn.triangles.extend(processor.triangles);
            drawn.blocks.extend(processor.blocks);
        }
        Ok(drawn)
    }
}
