//! The player and the other actors, found by structure.

use super::heap::ArenaNode;
use super::moving::Pools;
use super::{Chain, Scene};
use crate::Result;
use crate::collision::Game;
use crate::collision::raycast::Touch;
use crate::formats::records::{Fields, TRIANGLE};
use crate::memory::{Addr, View};

/// Offsets in an Ocarina of Time actor. Those from [`WALL`] on move by [`Player::shift`].
pub const HOME: usize = 0x08;
pub const POSITION: usize = 0x24;
pub const VELOCITY: usize = 0x5C;
pub const WALL: usize = 0x74;
pub const FLOOR: usize = 0x78;
pub const BG_IDS: usize = 0x7C;
pub const BG_FLAGS: usize = 0x88;
pub const FACING: usize = 0xB6;
pub const PREVIOUS: usize = 0x100;
pub const NEXT: usize = 0x124;

pub const ON_GROUND: u16 = 1;
pub const AT_WALL: u16 = 8;

/// Bits of stateFlags1.
pub const IN_DOOR: u32 = 1 << 29;
pub const VOIDING: u32 = 1 << 31;
/// A bit of stateFlags2.
pub const CRAWLING: u32 = 1 << 18;

const KAFEI: u16 = 0x159;
const CATEGORY: usize = 2;
const CATEGORIES: usize = 12;

/// Where this build's Player has the fields that follow the actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OwnFields {
    pub state: usize,
    pub speed: usize,
    pub fall_start: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Player {
    pub at: Addr,
    /// His entry in the actor lists.
    list: Addr,
    /// How much later than in Ocarina of Time the actor has its collision fields.
    pub shift: usize,
    pub own: Option<OwnFields>,
    pub position: [f32; 3],
    pub previous: [f32; 3],
    /// A full turn is 65536; 0 faces +z.
    pub facing: i16,
    pub floor: Option<Touch>,
    pub wall: Option<Touch>,
    /// Whether the game has any floor below him, even one that plumb64 cannot name.
    pub has_floor: bool,
    pub on_ground: bool,
    /// stateFlags1 and stateFlags2, or zeroes if this build's Player is unknown.
    pub state: [u32; 2],
}

/// The player's entry in the actor lists, and the player.
pub fn find(view: &View, chain: &Chain) -> Result<Option<(Addr, Addr)>> {
    let start = chain.context + chain.layout.nodes_at() + 24;
    let after = view.up_to(start, 0x800)?;
    let is_player = |actor: Addr| {
        let kafei = if chain.layout.engine.game() == Game::Mm { KAFEI } else { 0 };
        let named = view
            .bytes(actor, 4)
            .is_ok_and(|head| [0, kafei].contains(&head.u16_at(0)) && usize::from(head[2]) == CATEGORY);
        named && ArenaNode::of_block(view, actor).is_some()
    };
    let entries = (0..after.len().saturating_sub(4)).step_by(4).filter(|&k| matches!(after.u32_at(k), 1 | 2));
    Ok(entries
        .map(|k| (start + k, Addr(after.u32_at(k + 4))))
        .find(|entry| view.is_pointer(entry.1.0) && is_player(entry.1)))
}

impl Player {
    pub fn read(view: &View, scene: &Scene, pools: &Pools) -> Result<Option<Self>> {
        let Some((list, at)) = find(view, &scene.chain)? else { return Ok(None) };
        let Some((node, header)) = ArenaNode::of_block(view, at) else { return Ok(None) };
        let mut bytes = view.bytes(at, node.size.min(0x1000))?;
        bytes.resize(0x1000, 0);
        let mm = scene.engine().game() == Game::Mm;
        let touch = |shift: usize, field: usize| {
            let (pointer, slot) =
                (Addr(bytes.u32_at(field + shift)), usize::from(bytes[BG_IDS + shift + (field - WALL) / 4]));
            let offset = pointer.since(pools.triangles_at);
            let moving =
                slot < scene.chain.layout.slots && offset % TRIANGLE == 0 && offset / TRIANGLE < pools.triangles.1;
            let of_scene = scene.triangle_at(pointer).filter(|_| slot == scene.chain.layout.slots).map(Touch::Scene);
            of_scene.or(moving.then_some(Touch::Moving { slot, triangle: offset / TRIANGLE }))
        };
        let usual = if mm { 8 } else { 0 };
        let shift = (usual..=0x40).step_by(4).find(|&shift| touch(shift, FLOOR).is_some()).unwrap_or(usual);
        let flags = bytes.u16_at(BG_FLAGS + shift);
        // A debug build's allocator fills the spare bytes of a node, and its actors are 0x10 longer.
        let is_debug = header == 0x30 && view.word(at - 4)? == 0xABAB_ABAB;
        let own = own_fields(&bytes, node.size, mm, is_debug, shift);
        let position = bytes.f32s_at(POSITION);
        Ok(position.iter().all(|v| v.abs() < 1e6).then(|| Self {
            at,
            list,
            shift,
            own,
            position,
            previous: Some(bytes.f32s_at(PREVIOUS + shift))
                .filter(|p| p.iter().all(|v| v.abs() < 1e6))
                .unwrap_or(position),
            facing: bytes.u16_at(FACING + shift) as i16,
            floor: touch(shift, FLOOR),
            wall: touch(shift, WALL).filter(|_| flags & AT_WALL != 0),
            has_floor: bytes.u32_at(FLOOR + shift) != 0,
            on_ground: flags & ON_GROUND != 0,
            state: own.map_or([0; 2], |own| [bytes.u32_at(own.state), bytes.u32_at(own.state + 4)]),
        }))
    }

    /// Every actor, the player too.
    pub fn actors(&self, view: &View, game: Game) -> Result<Vec<Addr>> {
        let stride = if game == Game::Mm { 12 } else { 8 };
        let mut actors = Vec::new();
        for category in 0..CATEGORIES {
            let entry = self.list - CATEGORY * stride + category * stride;
            let (count, mut actor) = (view.word(entry)?.min(1024), Addr(view.word(entry + 4)?));
            for _ in 0..count {
                if !view.ram.holds(actor, NEXT + self.shift + 4) || ArenaNode::of_block(view, actor).is_none() {
                    break;
                }
                actors.push(actor);
                actor = Addr(view.word(actor + NEXT + self.shift)?);
            }
        }
        Ok(actors)
    }
}

/// A hack may have made the Player longer. His own yaw, speed and fall height repeat what the actor says, which
/// shows where they are; failing that, only a block of a known size is trusted.
fn own_fields(bytes: &[u8], size: usize, mm: bool, is_debug: bool, shift: usize) -> Option<OwnFields> {
    let (usual_size, [state, speed, fall_start]) =
        if mm { (0xD80, [0xA6C, 0xAD0, 0xB68]) } else { (0xA90, [0x66C, 0x828, 0x884]) };
    let by = |more: usize| OwnFields { state: state + more, speed: speed + more, fall_start: fall_start + more };
    let facing = bytes.u16_at(FACING + shift);
    let repeats = |own: &OwnFields| {
        let fall = f32::from(bytes.u16_at(own.fall_start) as i16) - bytes.f32s_at(POSITION)[1];
        facing != 0
            && bytes.u16_at(own.speed + 4) == facing
            && bytes.u32_at(own.speed) == bytes.u32_at(VELOCITY + 12 + shift)
            && fall.abs() < 2.0
    };
    let grown = size.checked_sub(usual_size)?;
    let by_size = match grown {
        0 if is_debug && !mm => Some(by(0x10)),
        0 => Some(by(0)),
        0x10 if !mm => Some(by(0x10)),
        _ => None,
    };
    (0..=grown.min(0x400) + 0x10).step_by(4).map(by).find(repeats).or(by_size)
}
