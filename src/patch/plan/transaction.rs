//! A plan as data: addresses, the bytes expected there, and the new bytes, in an order that is safe throughout.

use super::memory_copy::Write;
use super::node_table::LookupUndo;
use crate::Result;
use crate::formats::records::{HEADER, encode, encode_lookup};
use crate::game::{CollisionContext, LiveCollision, Stamp, Tag, Window};
use crate::memory::{Addr, View};

pub struct Plan {
    /// What the game may be doing while this is written.
    pub window: Window,
    /// Set if the plan is right only while the game has not run since this instant.
    pub instant: Option<u32>,
    /// None if there is nothing to do; two if the scene file's collision has to stand in while a block makes room.
    pub transactions: Vec<Transaction>,
    /// How to get the old lookup back, node for node, if it is changed where it lies.
    pub lookup_undo: Option<LookupUndo>,
}

impl Plan {
    pub fn bytes(&self) -> usize {
        self.transactions.iter().flat_map(Transaction::lengths).sum()
    }
}

/// Writes that land all together or are rolled back.
pub struct Transaction {
    /// The stamp that the game has while they are under way.
    pub unfinished: Stamp,
    pub guards: Vec<Guard>,
    /// Unused blocks of plumb64's whose memory the new ones need.
    pub free_first: Vec<Addr>,
    /// Taken from the heap, filled and read back before anything points at them.
    pub blocks: Vec<NewBlock>,
    /// Every routine that began during one stage has ended before the next is written.
    pub stages: Vec<Vec<Write>>,
    /// The game cannot be stopped outside its routines, so it runs to the end of its frame on the first stage.
    pub needs_a_frame_after_first_stage: bool,
    /// Replaces the unfinished stamp, last of all.
    pub finish: Vec<Write>,
    pub relocation: Option<Relocation>,
}

/// Bytes that must be as they were when the plan was made. The game never changes these in play.
pub struct Guard {
    pub at: Addr,
    pub bytes: Vec<u8>,
}

pub struct NewBlock {
    pub tag: Tag,
    pub size: usize,
    /// From the tag on. The bytes of a `polyCheckTbl` are left out, as the game clears it for itself.
    pub bytes: Vec<u8>,
}

/// The triangles move to other memory, and the actors' floor and wall pointers have to follow.
pub struct Relocation {
    pub from: LiveCollision,
    pub to: LiveCollision,
    /// For each old triangle, the new one in the same place.
    pub successors: Vec<Option<usize>>,
}

impl Transaction {
    /// One that only stamps the scene as unfinished, in its first stage, for the planner to add to.
    pub(super) fn begin(view: &View, scene: &LiveCollision) -> Result<Self> {
        let context = Guard { at: scene.chain.context, bytes: context_bytes(scene, scene.context) };
        let mut transaction = Self::guarding(std::iter::once(context).chain(Guard::collision(scene)).collect());
        transaction.stages.push(vec![restamp(view, scene.context.header, scene.stamp, transaction.unfinished)?]);
        Ok(transaction)
    }

    /// One that writes nothing yet.
    pub(super) fn guarding(guards: Vec<Guard>) -> Self {
        Self {
            unfinished: Stamp::unfinished(),
            guards,
            free_first: Vec::new(),
            blocks: Vec::new(),
            stages: Vec::new(),
            needs_a_frame_after_first_stage: false,
            finish: Vec::new(),
            relocation: None,
        }
    }

    /// The length of each write.
    pub fn lengths(&self) -> Vec<usize> {
        let blocks = self.blocks.iter().map(|block| block.bytes.len());
        let writes = self.stages.iter().flatten().chain(&self.finish).map(|write| write.new.len());
        blocks.chain(writes).collect()
    }
}

impl Guard {
    pub(super) fn collision(scene: &LiveCollision) -> [Self; 4] {
        let [heads, nodes] = encode_lookup(&scene.lookup);
        [
            Self { at: scene.context.header, bytes: encode(&[scene.mesh.bounds.min, scene.mesh.bounds.max]) },
            Self { at: Addr(scene.header.vertices), bytes: encode(&scene.mesh.vertices) },
            Self { at: scene.context.cells, bytes: heads },
            Self { at: scene.context.nodes, bytes: nodes },
        ]
    }
}

/// The part of a context that this build has.
pub fn context_bytes(scene: &LiveCollision, context: CollisionContext) -> Vec<u8> {
    context.to_bytes()[..scene.chain.layout.head()].to_vec()
}

/// One write for the whole context, since a context with half a grid could not be found again to be rolled back.
pub fn context_write(scene: &LiveCollision, old: CollisionContext, new: CollisionContext) -> Write {
    Write { at: scene.chain.context, old: context_bytes(scene, old), new: context_bytes(scene, new) }
}

/// The write that changes the stamp of a header in the game's memory.
pub fn restamp(view: &View, header: Addr, old: Stamp, new: Stamp) -> Result<Write> {
    Ok(restamp_bytes(&view.bytes(header, HEADER)?, header, old, new))
}

pub fn restamp_bytes(header: &[u8], at: Addr, old: Stamp, new: Stamp) -> Write {
    let stamped = |stamp: Stamp| {
        let mut bytes = header[..HEADER].to_vec();
        stamp.write_into(&mut bytes);
        bytes[Stamp::WORDS].to_vec()
    };
    Write { at: at + Stamp::WORDS.start, old: stamped(old), new: stamped(new) }
}
