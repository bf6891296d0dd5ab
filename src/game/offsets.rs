//! Where each unmodified engine keeps things in memory. A hack may move any of it, so these offsets say where to
//! start looking and how far apart neighbours lie. What the engines do differently is in `collision::engine`.

use crate::collision::Engine;

// Offsets in an actor of Ocarina of Time. Those from `SCALE` on move by `Offsets::actor_shift`.
pub const HOME: usize = 0x08;
pub const POSITION: usize = 0x24;
/// `world.rot.y`, the direction in which the actor moves.
pub const HEADING: usize = 0x32;
pub const SCALE: usize = 0x50;
/// The velocity is followed by the speed, the gravity and the fastest fall.
pub const VELOCITY: usize = 0x5C;
pub const WALL: usize = 0x74;
pub const FLOOR: usize = 0x78;
/// The bg id of the wall, and then that of the floor.
pub const BG_IDS: usize = 0x7C;
pub const FLOOR_HEIGHT: usize = 0x80;
pub const BG_FLAGS: usize = 0x88;
/// `shape.rot.y`, the direction in which the actor is drawn.
pub const FACING: usize = 0xB6;
/// The function that draws the shadow, and then the shadow's size.
pub const SHADOW: usize = 0xC0;
/// The three sizes of the volume outside which the actor is not drawn.
pub const CULLING: usize = 0xF4;
pub const PREVIOUS: usize = 0x100;
pub const NEXT: usize = 0x124;
/// The actor's `init`, `destroy`, `update` and `draw`.
pub const FUNCTIONS: usize = 0x128;

/// In the Player of both games, the last readings of the stick lie this far after his forward speed.
pub const STICK_HISTORY_AFTER_SPEED: usize = 0x0E;

/// One engine's row of the table.
#[derive(Debug)]
pub struct Offsets {
    /// Where the PlayState has the CollisionContext.
    pub context: usize,
    /// Whether the engine uses `polyCheckTbl`. If it does not, the pointer is null.
    pub uses_check_table: bool,
    /// How far the context's moving nodes lie after its pointer to the moving triangles.
    pub moving_nodes_after_pools: usize,
    /// How much later than in Ocarina of Time an actor has its fields from `SCALE` on.
    pub actor_shift: usize,
    /// The size of one category's entry in the actor lists.
    pub actor_list_entry: usize,
    /// The actors that can be the player.
    pub player_ids: &'static [u16],
    pub player: PlayerOffsets,
    /// Which byte of the word after the pad manager's readings is `nControllers`.
    pub controller_count: usize,
    /// How far `transitionTrigger` lies after the PlayState's pointer to the exits.
    pub trigger_after_exits: usize,
    pub scene_table_row: usize,
    pub save: SaveOffsets,
}

/// The save context, which starts with the present entrance.
#[derive(Debug)]
pub struct SaveOffsets {
    pub text: &'static [u8],
    pub text_at: usize,
    /// It follows the game's mode and the scene's layer, and the respawn points follow it.
    pub respawn_flag: usize,
    pub respawn_size: usize,
}

/// The fields of the Player that follow his actor.
#[derive(Debug)]
pub struct PlayerOffsets {
    /// `transformation`, in a game that has masks.
    pub form: Option<usize>,
    pub action_function: usize,
    /// `stateFlags1`, which follows the pointer to his age's properties and is followed by `stateFlags2`.
    pub state_flags: usize,
    /// The pointer to Navi or Tatl.
    pub fairy: usize,
    /// `closestSecretDistSq`, in each build that is known.
    pub secret_distances: &'static [usize],
    /// `speedXZ`, which lies 12 bytes after the function of his upper body and is followed by his yaw.
    pub forward_speed: usize,
    /// `fallStartHeight`, which is followed by `fallDistance`.
    pub fall_start: usize,
    /// The matrix with which his left hand was last drawn.
    pub hand_matrix: usize,
}

const OOT: Offsets = Offsets {
    context: 0x7C0,
    uses_check_table: true,
    moving_nodes_after_pools: 8,
    actor_shift: 0,
    actor_list_entry: 8,
    player_ids: &[0],
    player: PlayerOffsets {
        form: None,
        action_function: 0x664,
        state_flags: 0x66C,
        fairy: 0x67C,
        // HackerOoT has widened `stateFlags3`, which lies in between.
        secret_distances: &[0x694, 0x69C],
        forward_speed: 0x828,
        fall_start: 0x884,
        hand_matrix: 0x9D0,
    },
    controller_count: 1,
    trigger_after_exits: 0x11,
    scene_table_row: 0x14,
    save: SaveOffsets { text: b"ZELDAZ", text_at: 0x1C, respawn_flag: 0x1364, respawn_size: 0x1C },
};

const MM: Offsets = Offsets {
    context: 0x830,
    uses_check_table: true,
    moving_nodes_after_pools: 16,
    actor_shift: 8,
    actor_list_entry: 12,
    // Kafei takes Link's place while he is played.
    player_ids: &[0, 0x159],
    player: PlayerOffsets {
        form: Some(0x14B),
        action_function: 0x748,
        state_flags: 0xA6C,
        fairy: 0xA80,
        secret_distances: &[0xAA0],
        forward_speed: 0xAD0,
        fall_start: 0xB68,
        hand_matrix: 0xCC4,
    },
    controller_count: 0,
    trigger_after_exits: 0x15,
    scene_table_row: 0x10,
    save: SaveOffsets { text: b"ZELDA3", text_at: 0x24, respawn_flag: 0x3CB0, respawn_size: 0x20 },
};

const Z64ROM: Offsets = Offsets { uses_check_table: false, ..OOT };

impl Offsets {
    pub fn of(engine: Engine) -> &'static Self {
        match engine {
            Engine::Oot => &OOT,
            Engine::Mm => &MM,
            Engine::Z64rom => &Z64ROM,
        }
    }
}
