//! Moving a scene's collision into a block of the game's heap, and back into the scene file.

use super::block_layout::{BlockContents, empty_cells};
use super::in_place::InPlace;
use super::target::Target;
use super::transaction::{Guard, NewBlock, Relocation, Transaction, context_write, restamp, restamp_bytes};
use super::unused_blocks::unused_blocks;
use super::wall_test;
use crate::Result;
use crate::collision::diff::Diff;
use crate::collision::{Lookup, MAX_NODES, MAX_TRIANGLES};
use crate::game::{BlockOwner, CollisionBlock, CollisionContext, Forecast, Heap, LiveCollision, Stamp, Tag, Window};
use crate::memory::{Addr, View};

/// What stays free for actors.
pub const RESERVE: usize = 64 << 10;

/// The most data that a new block may have.
pub fn room_in(heap: &Heap) -> usize {
    heap.largest().min(heap.free_bytes().saturating_sub(RESERVE + heap.header))
}

/// Plans switches against its own copy of the heap, from which it takes and frees as the commit will.
#[derive(Clone)]
pub struct Relocator<'a> {
    pub view: &'a View<'a>,
    pub forecast: Forecast,
    pub heap: Heap,
    pub scene_file: &'a LiveCollision,
    /// The collision that the game last ran on. It differs from the present one only while the game stays paused.
    pub in_use: &'a LiveCollision,
    /// The heap has room for only one mesh, so a `polyCheckTbl` must not cut its free memory in two.
    pub is_cramped: bool,
}

/// A block does not fit.
pub struct NoRoom {
    pub needed: usize,
    pub room: usize,
}

impl NoRoom {
    pub fn into_error(self) -> crate::Error {
        let Self { needed, room } = self;
        error!(
            HeapFull,
            "the mesh needs {needed} bytes of the game's heap, which has room for {room} beside {} KiB kept for actors: \
             {} bytes are lacking. Simplify it, or load it in a room with fewer actors",
            RESERVE >> 10,
            needed.saturating_sub(room)
        )
    }
}

pub enum Switch {
    Planned(Box<Transaction>),
    NoRoom(NoRoom),
}

impl Relocator<'_> {
    /// Begins a transaction that first frees the blocks which `scene` has no use for.
    fn begin(&mut self, scene: &LiveCollision) -> Result<Transaction> {
        let mut transaction = Transaction::begin(self.view, scene)?;
        transaction.free_first = unused_blocks(
            self.view,
            &scene.chain,
            &self.heap,
            scene.context,
            self.forecast.can_free,
            self.forecast.instant,
        )?;
        for &block in &transaction.free_first {
            self.heap.free(block);
        }
        Ok(transaction)
    }

    fn room(&self) -> usize {
        room_in(&self.heap)
    }

    fn take(&mut self, size: usize, place: Option<Addr>) -> Option<Addr> {
        let at = place.filter(|_| size <= self.room())?;
        self.heap.take(at, size).map(|()| at)
    }

    /// A line test may read the triangle count from one header, and then zero the table of the next.
    fn check_table_length(&self, scene: &LiveCollision, triangles: usize) -> usize {
        [scene, self.scene_file, self.in_use].iter().map(|scene| scene.mesh.triangles.len()).fold(triangles, usize::max)
    }

    /// A `polyCheckTbl` for `triangles` in a block of its own, which can outlast any mesh. The game's zeroing loop reads
    /// the table's address again for each byte, so outside the held window a new table lies lower than the present one.
    fn check_table(&mut self, scene: &LiveCollision, triangles: usize, into: &mut Transaction) -> Result<Addr> {
        let (present, original) = (scene.context.check_table, self.scene_file.context.check_table);
        let needed = self.check_table_length(scene, triangles);
        let length = match self.heap.block(present - Tag::SIZE) {
            _ if present == original => self.scene_file.mesh.triangles.len(),
            Some(own_block) => own_block.size - Tag::SIZE,
            // Version 1 put it in a block of collision, which is to be freed.
            None => 0,
        };
        if length >= needed {
            return Ok(present);
        }
        // With room to spare, as each longer table has to lie lower still.
        let size = Tag::SIZE + (needed * 3 / 2).min(MAX_TRIANGLES).next_multiple_of(16);
        let may_move_up = self.forecast.window == Window::Held;
        let place = match (may_move_up, self.is_cramped) {
            (true, _) => self.heap.place(size, None),
            (false, false) => self.heap.place(size, Some(present)),
            (false, true) => self.heap.place_lowest(size).filter(|&at| at < present),
        };
        let Some(at) = self.take(size, place) else {
            if size > self.room() {
                return Err(NoRoom { needed: size, room: self.room() }.into_error());
            }
            bail!(
                "the game's heap has no {size} bytes free below its polyCheckTbl, and that table may move up only while \
                 the emulator is held between two frames. Leave the scene and enter it again, with fewer actors"
            );
        };
        let tag = Tag { at, owner: BlockOwner::CheckTable { original }, taken_at: None };
        into.blocks.push(NewBlock { tag, size, bytes: tag.to_bytes() });
        Ok(at + Tag::SIZE)
    }

    fn lookup(&self, target: &Target) -> Result<Lookup> {
        let (mesh, lists) = (&target.collision.mesh, &target.collision.lists);
        if lists.entries() > MAX_NODES {
            let needed = lists.entries();
            bail!("the mesh needs {needed} lookup nodes, and the game can number only {MAX_NODES}; simplify it");
        }
        let fresh = Lookup::fresh(lists);
        if !self.forecast.is_paused_in_update() {
            return Ok(fresh);
        }
        match wall_test::renumber_around(self.in_use, mesh, &fresh) {
            Some(lookup) => Ok(lookup),
            None => bail!(
                Paused,
                "the game is paused in the middle of a frame, and this mesh cannot be put in safely under it. Let it \
                 run, or pause it at another moment, and try again"
            ),
        }
    }

    /// Builds the target in a new block, and points the context at it. `successors` is as in [`Target`], for `scene`.
    pub fn switch_to_block(
        &mut self,
        scene: &LiveCollision,
        target: &Target,
        successors: Option<Vec<Option<usize>>>,
    ) -> Result<Switch> {
        let (lookup, mesh) = (self.lookup(target)?, &target.collision.mesh);
        let mut transaction = self.begin(scene)?;
        let mut check_table = scene.context.check_table;
        if scene.chain.layout.has_check_table() {
            check_table = self.check_table(scene, mesh.triangles.len(), &mut transaction)?;
        }
        let contents = BlockContents {
            collision: &target.collision,
            lookup: &lookup,
            scene_file: self.scene_file,
            in_use: self.in_use,
            is_under_routines: self.forecast.is_paused_in_update(),
            check_table,
        };
        let size = contents.lay_out(Addr::BASE).bytes.len();
        let Some(at) = self.take(size, self.heap.place(size, None)) else {
            return Ok(Switch::NoRoom(NoRoom { needed: size, room: self.room() }));
        };

        let mut block = contents.lay_out(at);
        let tag = Tag { at, owner: BlockOwner::Collision, taken_at: None };
        let may_still_be_read = !self.forecast.can_free || self.forecast.window == Window::MidUpdate;
        let previous = may_still_be_read.then_some(self.in_use.context);
        let head = CollisionBlock { tag, scene_file: self.scene_file.context, previous };
        let (head_bytes, header) = block.bytes.split_at_mut(CollisionBlock::HEADER_AT);
        head_bytes.copy_from_slice(&head.to_bytes());
        transaction.unfinished.write_into(header);
        let stamping = restamp_bytes(header, block.context.header, transaction.unfinished, target.stamp);
        transaction.blocks.push(NewBlock { tag, size, bytes: block.bytes });

        // The new table is long enough for the old mesh too, so it goes in first.
        let cells = empty_cells(block.context.header);
        let leaving = CollisionContext { cells, check_table, ..scene.context };
        let arriving = CollisionContext { cells, ..block.context };
        self.add_switch(&mut transaction, scene, [leaving, arriving, block.context])?;
        transaction.finish.push(stamping);

        let result = LiveCollision {
            chain: scene.chain,
            context: block.context,
            header: block.header,
            mesh: mesh.clone(),
            lookup,
            lists: target.collision.lists.clone(),
            block: Some(head),
            stamp: target.stamp,
        };
        transaction.relocation = Some(relocation(scene, result, successors));
        Ok(Switch::Planned(Box::new(transaction)))
    }

    /// Points the context from a block back at the scene file's own collision, once `edit` has been written to that.
    pub fn switch_to_scene_file(
        &mut self,
        scene: &LiveCollision,
        edit: Option<InPlace>,
        stamp: Stamp,
    ) -> Result<Transaction> {
        self.point_at_scene_file(scene, edit, stamp, 0)
    }

    /// If it takes a `polyCheckTbl`, that is long enough for `later_triangles` too.
    fn point_at_scene_file(
        &mut self,
        scene: &LiveCollision,
        edit: Option<InPlace>,
        stamp: Stamp,
        later_triangles: usize,
    ) -> Result<Transaction> {
        let mut transaction = self.begin(scene)?;
        let (own, unfinished) = (self.scene_file, transaction.unfinished);
        transaction.guards.extend(Guard::collision(own));
        transaction.stages[0].push(restamp(self.view, own.context.header, own.stamp, unfinished)?);
        let mut result = own.clone();
        if let Some(edit) = edit {
            transaction.stages[0].extend([edit.empty_lists, edit.change_arrays, edit.fill_lists].concat());
            result = edit.result;
        }
        result.stamp = stamp;

        let mut check_table = scene.context.check_table;
        if scene.chain.layout.has_check_table() && self.forecast.window < Window::Held {
            check_table = self.check_table(scene, later_triangles, &mut transaction)?;
            result.context.check_table = check_table;
        }
        // The game's own table is too short for the block's mesh, so it comes back last.
        let cells = empty_cells(scene.context.header);
        let leaving = CollisionContext { cells, check_table, ..scene.context };
        let arriving = CollisionContext { cells, check_table, ..result.context };
        self.add_switch(&mut transaction, scene, [leaving, arriving, result.context])?;
        transaction.finish.push(restamp(self.view, own.context.header, unfinished, stamp)?);
        transaction.relocation = Some(relocation(scene, result, None));
        Ok(transaction)
    }

    /// Has the scene file's collision stand in for a block's, whose memory the target needs.
    pub fn step_back(&mut self, scene: &LiveCollision, target: &Target) -> Result<Transaction> {
        let triangles = target.collision.mesh.triangles.len();
        let transaction = self.point_at_scene_file(scene, None, self.scene_file.stamp, triangles)?;
        self.in_use = self.scene_file;
        Ok(transaction)
    }

    /// Takes the context through three states, a stage each: no lists, the other mesh with no lists, and all of it.
    /// The header that is left gets its stamp back.
    fn add_switch(
        &self,
        transaction: &mut Transaction,
        scene: &LiveCollision,
        states: [CollisionContext; 3],
    ) -> Result<()> {
        let [leaving, arriving, arrived] = states;
        // A game that never waits is sure to be outside the old lists only once it has ended a frame without them.
        transaction.needs_a_frame_after_first_stage = self.forecast.is_lagging;
        transaction.stages[0].push(context_write(scene, scene.context, leaving));
        transaction.stages.push(vec![context_write(scene, leaving, arriving)]);
        transaction.stages.push(vec![context_write(scene, arriving, arrived)]);
        transaction.finish.push(restamp(self.view, scene.context.header, transaction.unfinished, scene.stamp)?);
        Ok(())
    }
}

fn relocation(from: &LiveCollision, to: LiveCollision, successors: Option<Vec<Option<usize>>>) -> Relocation {
    let successors = successors.unwrap_or_else(|| Diff::between(&from.mesh, &to.mesh).successor);
    Relocation { from: from.clone(), to, successors }
}
