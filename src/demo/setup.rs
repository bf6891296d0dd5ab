//! What the game's scene load leaves in RDRAM, at addresses of the stand-in's own.

use super::{DemoScene, GameBuild};
use crate::Result;
use crate::collision::{Engine, Grid, Lists, Lookup};
use crate::formats::image::{JUMP, VECTORS};
use crate::formats::records::{Fields, HEADER, Header, Record, encode, encode_lookup, words};
use crate::formats::zscene;
use crate::game::player::{BG_IDS, FLOOR};
use crate::game::{CollisionContext, Heap, Layout};
use crate::memory::{Addr, Rdram};
use std::ops::Range;

pub const SEGMENTS: Addr = Addr(0x8006_4640);
/// The game's thread, which the system's two follow.
const THREADS: Addr = Addr(0x8006_3000);
pub const THREAD_STATE: Addr = Addr(THREADS.0 + 0x10);
const GRAPHICS_CONTEXT: Addr = Addr(0x8006_0000);
pub const THREAD_SIZE: usize = 0x1B0;
/// It comes after the game's in the list of threads.
pub const PAD_THREAD: Addr = Addr(0x8005_0080);
pub const PLAY: Addr = Addr(0x8010_6400);
const PLAY_SIZE: usize = 0x19000;
pub const CONTEXT: Addr = Addr(PLAY.0 + 0x7C0);
pub const FRAMES: Addr = Addr(PLAY.0 + 0x9C);
pub const UPDATES: Addr = Addr(PLAY.0 + 0x11DE4);
pub const HEAP: Addr = Addr(0x8012_0000);
pub const PLAYER: Addr = Addr(HEAP.0 + NODE as u32);
pub const NODE: usize = 0x30;
const HEAP_END: Addr = Addr(0x8038_0000);
const NODES: Addr = Addr(0x8040_0000);
pub const CHECK_TABLE: Addr = Addr(NODES.0 - 0x8000);
pub const POOLS: Addr = Addr(0x8048_0000);
/// In triangles, and in vertices.
pub const POOL_SIZE: usize = 512;
/// Room files are loaded at its two ends in turn.
pub const ROOM_BUFFER: Range<Addr> = Addr(0x8050_0000)..Addr(0x8053_0000);
pub const SCENE: Addr = Addr(0x8060_0000);
pub const LAYOUT: Layout = Layout { engine: Engine::Oot, slots_at: 0x54, slots: 50 };

/// Writes bytes at any address, keeping the rest of the words that they lie in.
pub fn put(ram: &Rdram, at: Addr, bytes: &[u8]) -> Result<()> {
    let lead = at.offset() % 4;
    let mut whole = ram.read(at - lead, (lead + bytes.len()).next_multiple_of(4))?;
    whole[lead..lead + bytes.len()].copy_from_slice(bytes);
    ram.write([(at - lead, &whole[..])])
}

pub fn heap_node(free: bool, size: usize, next: Addr, prev: Addr) -> Vec<u8> {
    words(&[0x7373_0000 | u32::from(free), size as u32, next.0, prev.0])
}

#[derive(Clone, Copy)]
pub enum ThreadState {
    Running,
    /// For the screen, between two frames.
    Waiting,
    /// Within a frame, as for an animation from the cartridge.
    WaitingForFile,
}

pub fn set_thread_state(ram: &Rdram, state: ThreadState) -> Result<()> {
    let (number, queue): (u16, _) = match state {
        ThreadState::Running => (4, GRAPHICS_CONTEXT + 0x5C),
        ThreadState::Waiting => (8, GRAPHICS_CONTEXT + 0x5C),
        ThreadState::WaitingForFile => (8, PLAY + 0x1_1000),
    };
    put(ram, THREADS + 8, &words(&[queue.0]))?;
    put(ram, THREAD_STATE, &number.to_be_bytes())
}

/// Majora's Mask has no graphics context in its PlayState during an update.
pub fn show_graphics_context(ram: &Rdram, is_shown: bool) -> Result<()> {
    put(ram, PLAY, &words(&[if is_shown { GRAPHICS_CONTEXT.0 } else { 0 }]))
}

/// The moving platform's actor, which follows the player's.
pub fn platform_actor(build: GameBuild) -> Addr {
    PLAYER + build.facts().player_size + NODE
}

/// Leaves the thread's record as the system does after a read of address 0.
pub fn fault_thread(ram: &Rdram) -> Result<()> {
    put(ram, THREADS + 0x11C, &words(&[0x8006_81CC, 2 << 2, 0]))?;
    put(ram, THREAD_STATE, &[0, 1, 0, 2])
}

/// Counts a retrace, as the system's threads do whatever the game's is doing.
pub fn retrace(ram: &Rdram) -> Result<()> {
    let counter = THREADS + 4 * THREAD_SIZE;
    put(ram, counter, &words(&[ram.view().word(counter)?.wrapping_add(1)]))
}

pub fn boot(ram: &Rdram) -> Result<()> {
    for vector in VECTORS {
        put(ram, Addr::BASE + vector, &[&words(&[0x3C1A_8000, 0x275A_2640])[..], &JUMP].concat())?;
    }
    for (number, (id, priority)) in [(4, 11), (3, 10), (1, 0), (0, u32::MAX)].into_iter().enumerate() {
        let at = THREADS + number * THREAD_SIZE;
        put(ram, at, &words(&[0, priority, 0, (at + THREAD_SIZE).0, 8 << 16, id]))?;
    }
    put(ram, PAD_THREAD, &words(&[0, 14, 0, (THREADS + THREAD_SIZE).0, 8 << 16, 7]))?;
    put(ram, THREADS + 0xC, &words(&[PAD_THREAD.0]))?;
    put(ram, Addr::BASE + 0x318, &words(&[ram.size as u32]))
}

/// Loads a scene. As in the game, the frame counter stays 0 until its first frame has run.
/// Its collision lies `lead` bytes into its file.
pub fn load(ram: &Rdram, build: GameBuild, level: &DemoScene, lead: usize) -> Result<()> {
    let facts = build.facts();
    put(ram, PLAY, &[0; PLAY_SIZE])?;
    let (mut file, start) = (zscene::write(&level.mesh), SCENE + lead);
    let header_at = (file.u32_at(4) & 0xFF_FFFF) as usize;
    let mut header = Header::parse(&file[header_at..]);
    for pointer in [
        &mut header.vertices,
        &mut header.triangles,
        &mut header.surfaces,
        &mut header.cameras,
        &mut header.water_boxes,
    ] {
        *pointer = if *pointer == 0 { Addr::BASE.0 } else { start.0 + (*pointer & 0xFF_FFFF) };
    }
    file[header_at..header_at + HEADER].copy_from_slice(&encode(&[header]));
    put(ram, start, &file)?;
    put(ram, SEGMENTS, &words(&[0, 0, SCENE.offset() as u32, ROOM_BUFFER.start.offset() as u32, 0x54_0000]))?;

    let grid = Grid::new(level.mesh.bounds, [16, 4, 16]);
    let lookup = Lookup::fresh(&Lists::build(&level.mesh, &grid, facts.game.engine()));
    let capacity = (lookup.nodes.len() * 5 / 4).clamp(8000, 0xFFFF);
    let (cells, [heads, nodes]) = (NODES + 4 * capacity, encode_lookup(&lookup));
    let (capacity, used) = (capacity as u16, lookup.nodes.len() as u16);
    let context = CollisionContext {
        header: start + header_at,
        grid,
        cells,
        capacity,
        used,
        nodes: NODES,
        check_table: CHECK_TABLE,
    };
    put(ram, NODES, &nodes)?;
    put(ram, cells, &heads)?;
    put(ram, CONTEXT, &context.to_bytes())?;
    let water_pool: &[u32] = if facts.has_moving_water { &[0, POOLS.0 + 0x5000] } else { &[] };
    let size = POOL_SIZE as u32;
    let pools = [&[POOLS.0, POOLS.0 + 0x2000], water_pool, &[POOLS.0 + 0x3000, 0, 1000, 1000, size, size]].concat();
    put(ram, CONTEXT + LAYOUT.pools_at(), &words(&pools))?;

    let platform = platform_actor(build);
    let (second, third) = (platform - NODE, platform + 0x180);
    put(ram, HEAP, &vec![0; third.since(HEAP) + NODE])?;
    put(ram, HEAP, &heap_node(false, facts.player_size, second, Addr(0)))?;
    put(ram, second, &heap_node(false, 0x180, third, HEAP))?;
    put(ram, third, &heap_node(true, HEAP_END.since(third) - NODE, Addr(0), second))?;
    put(ram, PLAYER, &[0, 0, 2, 0xFF])?;
    // This actor looks for its floor once, as many do, and keeps the pointer.
    put(ram, platform + FLOOR + facts.actor_shift, &words(&[header.triangles]))?;
    put(ram, platform + BG_IDS + facts.actor_shift, &[50, 50])?;
    put(ram, PLAY + 0x1C40, &words(&[1, PLAYER.0]))?;

    put(ram, PLAY, &words(&[GRAPHICS_CONTEXT.0, 0x8002_1000, 0x8002_2000]))?;
    put(ram, PLAY + 0x74, &words(&[0x60_0000, HEAP.0, HEAP.0, HEAP.0]))?;
    put(ram, PLAY + 0xA4, &words(&[u32::from(level.id) << 16, 0, 0, SCENE.0]))?;
    put(ram, PLAY + 0x98, &words(&[1]))
}

/// Ends play, leaving everything else as it was.
pub fn leave(ram: &Rdram) -> Result<()> {
    put(ram, PLAY + 0x98, &words(&[0]))?;
    put(ram, PLAY + 0x74, &[0; 16])
}

pub fn change_heap(ram: &Rdram, change: impl FnOnce(&mut Heap)) -> Result<()> {
    let view = ram.view();
    let found = Heap::around(&view, PLAYER)?;
    let mut heap = found.clone();
    change(&mut heap);
    heap.writes_since(&found, &view)?.iter().try_for_each(|write| put(ram, write.at, &write.bytes))
}
