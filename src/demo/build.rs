//! The builds of the game that the stand-in can play. Their facts are not taken from plumb64's own tables, so that the
//! stand-in can show a mistake in those.

use crate::collision::Game;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GameBuild {
    #[default]
    Oot,
    /// HackerOoT with F3DEX3, whose Rooms have one more word before the shape.
    F3dex3,
    Mm,
}

pub struct BuildFacts {
    pub game: Game,
    pub counts_frame_before_update: bool,
    pub hides_graphics_context_in_update: bool,
    /// The context has a pool of moving water boxes after that of the vertices.
    pub has_moving_water: bool,
    /// Where the PlayState has its two Rooms, and the size of each.
    pub rooms: usize,
    pub room_size: usize,
    pub actor_list_entry: usize,
    /// How much later than in Ocarina of Time an actor has its fields from the scale on.
    pub actor_shift: usize,
    pub player_size: usize,
    pub action_function: usize,
    pub state_flags: usize,
    pub secret_distance: usize,
    pub forward_speed: usize,
    pub fall_start: usize,
    pub hand_matrix: usize,
    /// The word of the pad manager that has its count of controllers, and which byte that is.
    pub four_ports_with_one_controller: [u8; 4],
    pub controller_count: usize,
    /// Where an input has the stick from which the player takes his heading.
    pub reading_with_the_angle: usize,
    /// Where the PlayState points to the scene's spawns.
    pub spawn_list: usize,
    pub trigger_after_spawn_list: usize,
    pub scene_table_row: usize,
    /// These are of the save context.
    pub save_text: (usize, &'static [u8]),
    pub respawn_flag: usize,
    pub respawn_size: usize,
}

const OOT: BuildFacts = BuildFacts {
    game: Game::Oot,
    counts_frame_before_update: false,
    hides_graphics_context_in_update: false,
    has_moving_water: false,
    rooms: 0x11CBC,
    room_size: 0x14,
    actor_list_entry: 8,
    actor_shift: 0,
    player_size: 0xA90,
    action_function: 0x664,
    state_flags: 0x66C,
    secret_distance: 0x694,
    forward_speed: 0x828,
    fall_start: 0x884,
    hand_matrix: 0x9D0,
    four_ports_with_one_controller: [1, 4, 1, 0],
    controller_count: 1,
    reading_with_the_angle: 0x12,
    spawn_list: 0x11E00,
    trigger_after_spawn_list: 0x15,
    scene_table_row: 0x14,
    save_text: (0x1C, b"ZELDAZ"),
    respawn_flag: 0x1364,
    respawn_size: 0x1C,
};

const F3DEX3: BuildFacts =
    BuildFacts { rooms: 0x11CDC, room_size: 0x18, spawn_list: 0x11E28, respawn_flag: 0x1390, ..OOT };

const MM: BuildFacts = BuildFacts {
    game: Game::Mm,
    counts_frame_before_update: true,
    hides_graphics_context_in_update: true,
    has_moving_water: true,
    rooms: 0x186E0,
    room_size: 0x14,
    actor_list_entry: 12,
    actor_shift: 8,
    player_size: 0xD80,
    action_function: 0x748,
    state_flags: 0xA6C,
    secret_distance: 0xAA0,
    forward_speed: 0xAD0,
    fall_start: 0xB68,
    hand_matrix: 0xCC4,
    four_ports_with_one_controller: [4, 1, 0, 0],
    controller_count: 0,
    reading_with_the_angle: 0,
    spawn_list: 0x1885C,
    trigger_after_spawn_list: 0x19,
    scene_table_row: 0x10,
    save_text: (0x24, b"ZELDA3"),
    respawn_flag: 0x3CB0,
    respawn_size: 0x20,
};

impl GameBuild {
    pub(super) fn facts(self) -> &'static BuildFacts {
        match self {
            Self::Oot => &OOT,
            Self::F3dex3 => &F3DEX3,
            Self::Mm => &MM,
        }
    }
}
