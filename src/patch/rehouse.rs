//! Moving a scene's collision into a block of the game's heap, and back into the scene file.

use super::plan::{Plan, context_bytes};
use super::rewind::digest;
use super::snapshot::Write;
use crate::Result;
use crate::collision::diff::Diff;
use crate::collision::raycast::{Moving, World};
use crate::collision::{END, Engine, Grid, Lists, Lookup, MAX_NODES, Mesh, Node};
use crate::formats::records::{Fields, HEADER, Header, TRIANGLE, encode, words};
use crate::game::player::{FLOOR, POSITION, WALL};
use crate::game::{AttachedGame, CollisionContext, Heap, Player, Scene, Tag};
use crate::memory::{Addr, View};
use std::ops::Range;

/// What stays free for actors.
const RESERVE: usize = 64 << 10;

pub struct Block {
    pub at: Addr,
    pub size: usize,
    /// All but the scratch table at the end, which the game clears for itself.
    pub bytes: Vec<u8>,
}

/// The part of a plan that is worked out at commit, since the heap and the actors change all the time.
pub struct Move {
    /// The block to take; none if the collision goes back to the scene file.
    pub block: Option<Block>,
    /// The block that the collision ends up in, which is the only one not to be freed.
    keep: Option<Addr>,
    old: Scene,
    successor: Vec<Option<usize>>,
    mesh: Mesh,
    grid: Grid,
    lists: Lists,
    triangles_at: Addr,
}

/// The writes of a [`Move`]: those before the plan's own, and those after.
pub type Around = [Vec<(Addr, Vec<u8>)>; 2];

/// A block's bytes, its size, the context that points at it, and its header.
fn lay_out(
    at: Addr,
    scene: &Scene,
    home: &Scene,
    mesh: &Mesh,
    grid: Grid,
    lookup: &Lookup,
) -> (Block, CollisionContext, Header) {
    let mut bytes = Tag { at, home: home.context }.to_bytes();
    bytes.resize(Tag::SIZE + HEADER.next_multiple_of(16), 0);
    let mut place = |data: Vec<u8>| {
        let start = at + bytes.len();
        bytes.extend(data);
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        start
    };
    place(encode(&vec![END; lookup.heads.len()]));
    let cells = place(encode(&lookup.heads));
    // A paused game may resume with a node number of the old lookup, so each of those stays a harmless node.
    let capacity = (lookup.nodes.len() * 9 / 8 + 256).max(scene.lookup.nodes.len()).min(MAX_NODES);
    let mut nodes = lookup.nodes.clone();
    nodes.resize(capacity, Node { triangle: 0, next: END });
    let nodes = place(encode(&nodes));

    // The game writes these arrays by fixed index. The surface table has no count, but ends before the next array.
    let own = home.header;
    let next = [own.vertices, own.triangles, own.cameras, own.water_boxes, home.context.header.0]
        .into_iter()
        .filter(|&p| p > own.surfaces)
        .min();
    let surfaces = next.map_or(0, |next| ((next - own.surfaces) as usize / 8).min(256)).max(home.mesh.surfaces.len());
    let room = [home.mesh.triangles.len(), surfaces, home.mesh.water_boxes.len()];
    let header = Header { cameras: own.cameras, ..Header::append(mesh, &mut bytes, at.0, room) };
    bytes[Tag::SIZE..][..HEADER].copy_from_slice(&encode(&[header]));
    bytes.resize(bytes.len().next_multiple_of(16), 0);

    let has_table = scene.chain.layout.has_check_table();
    let scratch = if has_table { mesh.triangles.len().max(scene.mesh.triangles.len()).max(room[0]) } else { 0 };
    let check_table = if has_table { at + bytes.len() } else { Addr(0) };
    let (capacity, used) = (capacity as u16, lookup.nodes.len() as u16);
    let context = CollisionContext { header: at + Tag::SIZE, grid, cells, capacity, used, nodes, check_table };
    (Block { at, size: (bytes.len() + scratch).next_multiple_of(16), bytes }, context, header)
}

/// Every block has a cell table of empty lists, for the context to point at while the rest of it is switched.
fn empty_cells(block: Addr) -> Addr {
    block + Tag::SIZE + HEADER.next_multiple_of(16)
}

fn switch(scene: &Scene, to: CollisionContext, empty: Addr) -> Vec<Write> {
    let states = [
        scene.context,
        CollisionContext { cells: empty, ..scene.context },
        CollisionContext { cells: empty, ..to },
        to,
    ];
    let states = states.map(|context| context_bytes(scene, context));
    states
        .windows(2)
        .map(|pair| Write { at: scene.chain.context, old: pair[0].clone(), new: pair[1].clone() })
        .collect()
}

/// What keeps a block from fitting, for now.
#[derive(PartialEq)]
pub enum InTheWay {
    /// The block that the collision is in.
    Present,
    /// The memory that was to be avoided.
    LastInUse,
}

impl Plan {
    /// Builds `mesh` in a new block clear of `avoid`, and points the context at it.
    pub fn to_block(
        game: &AttachedGame,
        scene: &Scene,
        mesh: &Mesh,
        grid: Grid,
        lists: Lists,
        avoid: &Range<Addr>,
    ) -> Result<std::result::Result<Self, InTheWay>> {
        if lists.entries() > MAX_NODES {
            bail!(
                "the mesh needs {} lookup nodes, and the game can number only {MAX_NODES}; simplify it",
                lists.entries()
            );
        }
        let view = game.ram.view();
        let (home, heap, lookup) = (scene.home(&view)?, game.heap(&view)?, Lookup::fresh(&lists));
        let size = lay_out(Addr::BASE, scene, &home, mesh, grid, &lookup).0.size;
        let mut without = heap.clone();
        scene.tag.iter().for_each(|tag| without.free(tag.at));
        let room = |avoid: &Range<Addr>| {
            without.largest(avoid).min(without.free_bytes().saturating_sub(RESERVE + heap.header))
        };
        let most = room(&(Addr(0)..Addr(0)));
        let at = match heap.place(size, avoid) {
            Some(at) if size <= most => at,
            _ if size <= room(avoid) => return Ok(Err(InTheWay::Present)),
            _ if size <= most => return Ok(Err(InTheWay::LastInUse)),
            _ => bail!(
                "the mesh needs {size} bytes of the game's heap, which has room for {most} beside {} KiB kept for \
                 actors: {} bytes are lacking. Simplify it, or load it in a room with fewer actors",
                RESERVE >> 10,
                size - most
            ),
        };
        let (block, context, header) = lay_out(at, scene, &home, mesh, grid, &lookup);
        let relocation = Move { block: Some(block), keep: Some(at), ..Move::new(scene, mesh, grid, lists, &header) };
        let writes = switch(scene, context, empty_cells(at));
        Ok(Ok(Self { writes, relocation: Some(relocation), digest: digest(&lookup), ..Self::guarding(scene) }))
    }

    /// Points the context back at the scene file's own collision, from the block with this tag.
    pub fn to_home(game: &AttachedGame, scene: &Scene, tag: Tag) -> Result<Self> {
        let home = scene.home(&game.ram.view())?;
        let relocation = Move::new(scene, &home.mesh, home.context.grid, home.lists, &home.header);
        let writes = switch(scene, tag.home, empty_cells(tag.at));
        Ok(Self { writes, relocation: Some(relocation), digest: digest(&home.lookup), ..Self::guarding(scene) })
    }
}

impl Move {
    fn new(old: &Scene, mesh: &Mesh, grid: Grid, lists: Lists, header: &Header) -> Self {
        let (successor, triangles_at) = (Diff::between(&old.mesh, mesh).successor, Addr(header.triangles));
        Self { block: None, keep: None, old: old.clone(), successor, mesh: mesh.clone(), grid, lists, triangles_at }
    }

    /// A move to where the collision already is: it frees the blocks that an interrupted one left.
    pub fn tidying(scene: &Scene) -> Self {
        let stay = Self::new(scene, &scene.mesh, scene.context.grid, scene.lists.clone(), &scene.header);
        Self { keep: scene.tag.map(|tag| tag.at), ..stay }
    }

    pub fn writes(&self, game: &AttachedGame) -> Result<Around> {
        let view = game.ram.view();
        let found = game.heap(&view)?;
        let (mut heap, mut before) = (found.clone(), Vec::new());
        if let Some(block) = &self.block {
            heap.take(block.at, block.size)
                .ok_or_else(|| error!(Changed, "an actor took the room for the mesh; nothing was written"))?;
            before.push((block.at, block.bytes.clone()));
        }
        before.extend(heap.writes_since(&found, &view)?);
        let taken = heap.clone();
        let mut spent = found.tagged(&view)?;
        spent.retain(|&block| Some(block) != self.keep);
        let mut after = self.repoint(&view, &found, &spent, self.old.engine())?;
        spent.iter().for_each(|&block| heap.free(block));
        after.extend(heap.writes_since(&taken, &view)?);
        // Without its tag, the memory cannot pass for ours once the game has reused it.
        after.extend(spent.into_iter().map(|block| (block, vec![0; 4])));
        Ok([before, after])
    }

    /// Moves actors' floor and wall pointers to the new triangles. The game follows some without a check for null.
    fn repoint(&self, view: &View, heap: &Heap, spent: &[Addr], engine: Engine) -> Result<Vec<(Addr, Vec<u8>)>> {
        let Some(player) = Player::read(view, &self.old)? else { return Ok(Vec::new()) };
        let world = World { mesh: &self.mesh, grid: &self.grid, lists: &self.lists, engine };
        let spent: Vec<Range<Addr>> =
            spent.iter().filter_map(|&block| heap.block(block)).map(|node| heap.span(&node)).collect();
        let mut writes = Vec::new();
        for actor in player.actors(view)? {
            for field in [WALL, FLOOR].map(|field| actor + field + player.shift) {
                let pointer = Addr(view.word(field)?);
                let old = self.old.triangle_at(pointer);
                if old.is_none() && !spent.iter().any(|span| span.contains(&pointer)) {
                    continue;
                }
                let [x, y, z] = view.bytes(actor + POSITION, 12)?.f32s_at(0);
                let below = || world.floor([x, y + 50.0, z], &Moving::default())?.touch.scene();
                let new =
                    self.triangles_at + TRIANGLE * old.and_then(|i| self.successor[i]).or_else(below).unwrap_or(0);
                writes.extend((new != pointer).then(|| (field, words(&[new.0]))));
            }
        }
        Ok(writes)
    }
}
