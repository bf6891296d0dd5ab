//! The player and the other actors, found by structure.

use super::heap::ArenaNode;
use super::landmarks::PlayerBytes;
use super::moving::TrianglePool;
use super::offsets::{FUNCTIONS, NEXT, Offsets};
use super::player_fields::FieldSearch;
use super::{Chain, LiveCollision};
use crate::Result;
use crate::collision::queries::Touch;
use crate::explore::Body;
use crate::formats::records::Fields;
use crate::memory::{Addr, View};

pub use super::offsets::{BG_FLAGS, BG_IDS, FACING, FLOOR, HEADING, HOME, POSITION, PREVIOUS, VELOCITY, WALL};
pub use super::player_fields::{AT_WALL, ON_GROUND, PlayerFields};

/// Bits of stateFlags1.
pub const IN_DOOR: u32 = 1 << 29;
pub const VOIDING: u32 = 1 << 31;
pub const SWIMMING: u32 = 1 << 27;
const TALKING: u32 = 1 << 6;
/// From a ledge, or on a ladder.
const HANGING: u32 = 1 << 13 | 1 << 21;
/// The game places him by itself: he leaves, is dead, hangs, climbs onto a ledge or rides.
const CARRIED: u32 = 1 | 1 << 7 | HANGING | 1 << 14 | 1 << 23 | IN_DOOR | VOIDING;
/// A bit of stateFlags2.
pub const CRAWLING: u32 = 1 << 18;

const PLAYER_CATEGORY: usize = 2;
const CATEGORIES: usize = 12;
/// No more of his block than this is searched. The unmodified games need less than half.
const LONGEST_PLAYER: usize = 0x2000;
/// A longer list of actors is damaged.
const MOST_ACTORS: u32 = 1024;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Player {
    pub at: Addr,
    lists: ActorLists,
    /// How much later than in Ocarina of Time every actor has [`WALL`], [`FLOOR`] and [`BG_IDS`].
    pub shift: usize,
    /// Where this build keeps his fields. The value of one that was not found is zero or `None` below.
    pub fields: PlayerFields,
    /// If this field was not found, the value is read from its usual place, which is never written.
    pub position: [f32; 3],
    pub previous: Option<[f32; 3]>,
    /// He has moved since his last update ended: the next is under way, or an animation carries him.
    pub is_mid_step: bool,
    /// A full turn is 65536; 0 faces +z.
    pub facing: i16,
    pub floor: Option<Touch>,
    pub wall: Option<Touch>,
    /// Whether the game has any floor below him, even one that plumb64 cannot name.
    pub has_floor: bool,
    pub on_ground: bool,
    /// stateFlags1 and stateFlags2.
    pub state: [u32; 2],
    pub body: Option<Body>,
}

/// The game's list of actors for each category.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct ActorLists {
    /// The count and the first actor of category 0.
    first_entry: Addr,
    entry_size: usize,
    /// Where an actor has the link to the next one.
    next_link: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlayerLocation {
    pub actor: Addr,
    /// The entry of his category in the actor lists.
    list_entry: Addr,
    /// The size of his heap block.
    size: usize,
}

/// Looks just after the collision context for an actor list of one or two that starts with the player.
pub fn find(view: &View, chain: &Chain) -> Result<Option<PlayerLocation>> {
    let player_ids = Offsets::of(chain.layout.engine).player_ids;
    let start = chain.context + chain.layout.nodes_at() + 24;
    let after_context = view.up_to(start, 0x800)?;
    for entry in (0..after_context.len().saturating_sub(7)).step_by(4) {
        let count = after_context.u32_at(entry);
        let actor = Addr(after_context.u32_at(entry + 4));
        if !matches!(count, 1 | 2) || !view.is_pointer(actor.0) {
            continue;
        }
        let Ok(head) = view.bytes(actor, 4) else { continue };
        let is_player = player_ids.contains(&head.u16_at(0)) && usize::from(head[2]) == PLAYER_CATEGORY;
        if is_player && let Some((node, _)) = ArenaNode::of_block(view, actor) {
            return Ok(Some(PlayerLocation { actor, list_entry: start + entry, size: node.size }));
        }
    }
    Ok(None)
}

impl Player {
    pub fn read(view: &View, scene: &LiveCollision) -> Result<Option<Self>> {
        let Some(location) = find(view, &scene.chain)? else { return Ok(None) };
        let block = view.bytes(location.actor, location.size.min(LONGEST_PLAYER))?;
        let bytes = PlayerBytes::new(view, location.actor, &block);
        let offsets = Offsets::of(scene.engine());

        let scene_bg_id = scene.chain.layout.slots;
        let pool = TrianglePool::read(view, &scene.chain)?;
        let triangle = |pointer: Addr, bg_id: usize| match bg_id.cmp(&scene_bg_id) {
            std::cmp::Ordering::Less => Some(Touch::Moving { slot: bg_id, triangle: pool.triangle_at(pointer)? }),
            std::cmp::Ordering::Equal => Some(Touch::Scene(scene.triangle_at(pointer)?)),
            std::cmp::Ordering::Greater => None,
        };
        let is_triangle = |pointer: Addr, bg_id: usize| triangle(pointer, bg_id).is_some();
        let search = FieldSearch { bytes: &bytes, offsets, scene_bg_id, is_triangle: &is_triangle };
        let fields = search.run();

        let Some(position) = bytes.vector(fields.position.unwrap_or(POSITION)) else { return Ok(None) };
        let shift = fields.bg_ids.map_or(offsets.actor_shift, |at| at - BG_IDS);
        let touched = |pointer: usize, bg_id: usize| {
            let [bg_id] = bytes.array(bg_id + shift)?;
            triangle(Addr(bytes.word(pointer + shift)?), bg_id.into())
        };
        let flags = fields.bg_flags.and_then(|at| bytes.half(at)).unwrap_or(0) as u16;
        let state_word = |k: usize| fields.state_flags.and_then(|at| bytes.word(at + 4 * k)).unwrap_or(0);
        // The pointer before his state flags is to the properties of his age or form, which begin with his height.
        // The pause menu is loaded over those.
        let properties = fields.state_flags.and_then(|at| bytes.word(at - 4));
        let height = properties.and_then(|pointer| view.word(Addr(pointer)).ok()).map(f32::from_bits);
        let lists = ActorLists {
            first_entry: location.list_entry - PLAYER_CATEGORY * offsets.actor_list_entry,
            entry_size: offsets.actor_list_entry,
            next_link: search.next_link().unwrap_or(NEXT + shift),
        };
        Ok(Some(Self {
            at: location.actor,
            lists,
            shift,
            fields,
            position,
            previous: fields.previous.and_then(|at| bytes.vector(at)),
            is_mid_step: fields.home.and_then(|at| bytes.vector(at)).is_some_and(|home| home != position),
            facing: fields.facing.and_then(|at| bytes.half(at)).unwrap_or(0),
            floor: touched(FLOOR, BG_IDS + 1),
            wall: touched(WALL, BG_IDS).filter(|_| flags & AT_WALL != 0),
            has_floor: !bytes.is_null(FLOOR + shift),
            on_ground: flags & ON_GROUND != 0,
            state: [state_word(0), state_word(1)],
            body: height
                .and_then(|height| Body::of_height(height, scene.engine().game()))
                .or_else(|| search.body(&fields)),
        }))
    }

    pub fn is_carried(&self) -> bool {
        self.state[0] & CARRIED != 0 || self.state[1] & CRAWLING != 0
    }

    pub fn is_hanging(&self) -> bool {
        self.state[0] & HANGING != 0
    }

    pub fn is_swimming(&self) -> bool {
        self.state[0] & SWIMMING != 0
    }

    /// He stands or swims, and goes where the stick points.
    pub fn is_at_liberty(&self) -> bool {
        (self.on_ground || self.is_swimming()) && !self.is_carried() && self.state[0] & TALKING == 0
    }

    /// Where an actor keeps the pointers to its wall and its floor.
    pub fn triangle_pointers(&self, actor: Addr) -> [Addr; 2] {
        [WALL, FLOOR].map(|field| actor + field + self.shift)
    }

    /// Killing an actor takes its `update` away. It is deleted some time later.
    pub fn is_alive(&self, view: &View, actor: Addr) -> bool {
        let update = self.lists.next_link + (FUNCTIONS + 8 - NEXT);
        view.is_pointer(actor.0) && view.word(actor + update).is_ok_and(|function| function != 0)
    }

    /// Every actor, the player too.
    pub fn actors(&self, view: &View) -> Result<Vec<Addr>> {
        let ActorLists { first_entry, entry_size, next_link } = self.lists;
        let mut actors = Vec::new();
        for category in 0..CATEGORIES {
            let entry = first_entry + category * entry_size;
            let count = view.word(entry)?.min(MOST_ACTORS);
            let mut actor = Addr(view.word(entry + 4)?);
            for _ in 0..count {
                if !view.ram.holds(actor, next_link + 4) || ArenaNode::of_block(view, actor).is_none() {
                    break;
                }
                actors.push(actor);
                actor = Addr(view.word(actor + next_link)?);
            }
        }
        Ok(actors)
    }
}
