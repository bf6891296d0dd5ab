//! The games, their collision engines, and the one table of what differs between them. Where each keeps things in
//! memory is in `game::offsets`.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    #[serde(alias = "OoT", alias = "OOT")]
    Oot,
    #[serde(alias = "MM")]
    Mm,
}

/// Whose collision code runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Ocarina of Time, and hacks that keep its code.
    #[default]
    #[serde(alias = "OoT", alias = "OOT")]
    Oot,
    /// Majora's Mask.
    #[serde(alias = "MM")]
    Mm,
    /// Ocarina of Time as z64rom builds it: heights come from the corners, and the budget is larger.
    Z64rom,
}

/// The grid and the number of lookup nodes that a scene gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub cells: [u32; 3],
    pub nodes: usize,
}

/// One engine's row of the table.
#[derive(Debug)]
pub(crate) struct EngineFacts {
    pub game: Game,
    pub title: &'static str,
    /// The frame counter rises as a frame's update begins, and not once the frame has been drawn.
    pub counts_frame_before_update: bool,

    /// A triangle that counts as level is sorted by the height of its corner A, and not by its lowest.
    pub sorts_level_by_corner_a: bool,
    /// The floor query takes heights from the corners, with no margin, and not from the stored plane.
    pub floors_use_corners: bool,
    /// The queries pass over moving collision that is about to be deleted.
    pub skips_deleted_platforms: bool,
    /// Of the walls that push the player in one frame, the last counts as touched, and not the first.
    pub last_pusher_is_the_wall: bool,
    /// How far above his feet the ceiling test starts.
    pub ceiling_test_height: f32,
    /// Walking down a step, he is put on the lower floor at once.
    pub snaps_down_to_floors: bool,
    /// Feet exactly at the surface are in the water.
    pub surface_counts_as_water: bool,
    /// Moving collision can have water boxes.
    pub has_moving_water: bool,
    /// Swimming with no floor below him, he voids.
    pub voids_in_bottomless_water: bool,
    /// The stored ny that the top of a ledge must exceed for him to climb it.
    pub least_ledge_normal: f32,
    /// A void plane takes him from any height once he has fallen this far; in the scenes of `long_falls`, twice as far.
    void_fall: f32,
    long_falls: &'static [u16],
    /// Scenes, each with the first of the exit numbers that it uses as markers, which take him nowhere.
    marker_exits: &'static [(u16, u32)],
    /// How many objects can be loaded at once.
    pub object_slots: usize,

    /// The floor properties that make the player void out.
    pub void_properties: &'static [u32],
    pub crawlspace_wall_types: &'static [u32],
    /// How many of the materials exist.
    pub materials: usize,
    /// The values of surface fields that mean something of their own in this engine.
    pub own_meanings: &'static [Meaning],

    /// A scene's entries keep their yaw as degrees, in bits 7 to 15.
    pub yaw_in_degrees: bool,
    /// No entrance has its top bit set, so an exit that has is one of z64rom's.
    pub may_have_wide_exits: bool,
    /// How many camera settings exist.
    pub camera_settings: u16,
    /// The headers from this one on may be for cutscenes, in which the player need not stand or leave.
    pub first_cutscene_layer: usize,

    /// The size of the CollisionContext, which counts against a scene's memory.
    context_size: usize,
    usual_allowance: Allowance,
    /// The first of these that fits a scene takes the place of the usual allowance.
    special_allowances: &'static [SpecialAllowance],
}

#[derive(Debug)]
pub(crate) struct Meaning {
    /// The name of the surface field.
    pub field: &'static str,
    pub value: u32,
    pub text: &'static str,
}

/// The memory that a scene's collision gets, and what is taken from it before the lookup nodes.
#[derive(Debug, Clone, Copy)]
struct Allowance {
    memory: usize,
    cells: [u32; 3],
    moving_nodes: usize,
    moving_triangles: usize,
    moving_vertices: usize,
}

#[derive(Debug)]
struct SpecialAllowance {
    /// The scene ids that it is for; `None` stands for any scene.
    scenes: Option<RangeInclusive<u16>>,
    needs_fixed_camera: bool,
    allowance: Allowance,
}

const fn for_scenes(scenes: RangeInclusive<u16>, allowance: Allowance) -> SpecialAllowance {
    SpecialAllowance { scenes: Some(scenes), needs_fixed_camera: false, allowance }
}

const fn for_scene(scene: u16, allowance: Allowance) -> SpecialAllowance {
    for_scenes(scene..=scene, allowance)
}

const OOT_USUAL: Allowance =
    Allowance { memory: 0x1CC00, cells: [16, 4, 16], moving_nodes: 1000, moving_triangles: 512, moving_vertices: 512 };
const OOT_FIXED_CAMERA: Allowance =
    Allowance { memory: 0x4E20, cells: [2, 2, 2], moving_nodes: 500, moving_triangles: 256, moving_vertices: 256 };
const MM_USUAL: Allowance = Allowance { memory: 0x23000, moving_triangles: 544, ..OOT_USUAL };

const OOT: EngineFacts = EngineFacts {
    game: Game::Oot,
    title: "Ocarina of Time",
    counts_frame_before_update: false,
    sorts_level_by_corner_a: true,
    floors_use_corners: false,
    skips_deleted_platforms: false,
    last_pusher_is_the_wall: true,
    ceiling_test_height: 10.0,
    snaps_down_to_floors: false,
    surface_counts_as_water: true,
    has_moving_water: false,
    voids_in_bottomless_water: false,
    least_ledge_normal: 28000.0,
    void_fall: 200.0,
    long_falls: &[0x07],
    marker_exits: &[],
    object_slots: 19,
    void_properties: &[5, 12],
    crawlspace_wall_types: &[5, 6],
    materials: 14,
    own_meanings: &[Meaning { field: "floor-type", value: 1, text: "camera looks beneath" }],
    yaw_in_degrees: false,
    may_have_wide_exits: true,
    camera_settings: 0x42,
    first_cutscene_layer: 4,
    context_size: 0x1464,
    usual_allowance: OOT_USUAL,
    special_allowances: &[
        SpecialAllowance {
            scenes: Some(0x36..=0x36),
            needs_fixed_camera: true,
            allowance: Allowance { memory: 0x3520, ..OOT_FIXED_CAMERA },
        },
        SpecialAllowance { scenes: None, needs_fixed_camera: true, allowance: OOT_FIXED_CAMERA },
        for_scenes(0x51..=0x63, Allowance { memory: 0xF000, ..OOT_USUAL }),
        for_scene(0x03, Allowance { cells: [38, 1, 38], ..OOT_USUAL }),
        for_scene(0x04, Allowance { memory: 0x198C8, ..OOT_USUAL }),
        for_scene(0x06, Allowance { memory: 0x16CC8, ..OOT_USUAL }),
        for_scene(0x07, Allowance { cells: [23, 7, 14], ..OOT_USUAL }),
        for_scene(0x17, Allowance { memory: 0xACC8, ..OOT_USUAL }),
        for_scene(0x19, Allowance { memory: 0x84C8, ..OOT_USUAL }),
        for_scene(0x1A, Allowance { memory: 0x78C8, ..OOT_USUAL }),
        for_scene(0x44, Allowance { memory: 0x70C8, ..OOT_USUAL }),
        for_scene(0x4F, Allowance { memory: 0x70C8, ..OOT_USUAL }),
    ],
};

const MM: EngineFacts = EngineFacts {
    game: Game::Mm,
    title: "Majora's Mask",
    counts_frame_before_update: true,
    sorts_level_by_corner_a: false,
    floors_use_corners: false,
    skips_deleted_platforms: true,
    last_pusher_is_the_wall: false,
    ceiling_test_height: 4.0,
    snaps_down_to_floors: true,
    surface_counts_as_water: false,
    has_moving_water: true,
    voids_in_bottomless_water: true,
    least_ledge_normal: 24000.0,
    void_fall: 400.0,
    long_falls: &[],
    marker_exits: &[(0x3E, 3), (0x6B, 3), (0x00, 0x15), (0x45, 0x15), (0x4D, 6)],
    object_slots: 35,
    void_properties: &[5, 12, 13],
    crawlspace_wall_types: &[],
    materials: 15,
    own_meanings: &[
        Meaning { field: "material", value: 3, text: "dirt-shallow" },
        Meaning { field: "floor-type", value: 13, text: "mud" },
        Meaning { field: "floor-type", value: 14, text: "deep snow" },
        Meaning { field: "floor-type", value: 15, text: "deep snow" },
        Meaning { field: "floor-property", value: 1, text: "special jump" },
        Meaning { field: "floor-property", value: 2, text: "special jump" },
        Meaning { field: "floor-property", value: 13, text: "void" },
    ],
    yaw_in_degrees: true,
    may_have_wide_exits: false,
    camera_settings: 0x5B,
    first_cutscene_layer: 1,
    context_size: 0x1470,
    usual_allowance: MM_USUAL,
    special_allowances: &[
        for_scene(0x2D, Allowance { memory: 0xC800, cells: [36, 1, 36], ..MM_USUAL }),
        for_scene(0x35, Allowance { memory: 0xF000, moving_triangles: 512, ..MM_USUAL }),
        for_scenes(0x37..=0x38, Allowance { cells: [40, 1, 40], ..MM_USUAL }),
        for_scene(0x46, Allowance { moving_triangles: 600, ..MM_USUAL }),
    ],
};

const Z64ROM: EngineFacts = EngineFacts {
    title: "z64rom",
    floors_use_corners: true,
    usual_allowance: Allowance {
        memory: 0x78000,
        moving_nodes: 8000,
        moving_triangles: 4096,
        moving_vertices: 4096,
        ..OOT_USUAL
    },
    special_allowances: &[],
    ..OOT
};

impl Game {
    pub fn id(self) -> &'static str {
        match self {
            Self::Oot => "oot",
            Self::Mm => "mm",
        }
    }

    pub fn title(self) -> &'static str {
        self.engine().title()
    }

    /// The engine of the unmodified game.
    pub fn engine(self) -> Engine {
        match self {
            Self::Oot => Engine::Oot,
            Self::Mm => Engine::Mm,
        }
    }
}

impl Engine {
    pub(crate) fn facts(self) -> &'static EngineFacts {
        match self {
            Self::Oot => &OOT,
            Self::Mm => &MM,
            Self::Z64rom => &Z64ROM,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.facts().game
    }

    pub(crate) fn title(self) -> &'static str {
        self.facts().title
    }
}

/// What all the moving collision of a scene shares.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PoolSizes {
    pub triangles: usize,
    pub vertices: usize,
}

impl EngineFacts {
    /// Whether a surface with this exit number takes him out of the scene with this id.
    pub(crate) fn takes_exit(&self, scene: Option<u16>, exit: u32) -> bool {
        exit != 0 && !self.marker_exits.iter().any(|&(marked, first)| scene == Some(marked) && exit >= first)
    }

    pub(crate) fn void_fall(&self, scene: Option<u16>) -> f32 {
        if scene.is_some_and(|scene| self.long_falls.contains(&scene)) { 2.0 * self.void_fall } else { self.void_fall }
    }

    /// The largest pools that any scene gets.
    pub(crate) fn largest_pools(&self) -> PoolSizes {
        let special = self.special_allowances.iter().map(|special| special.allowance);
        let largest =
            special.fold(self.usual_allowance, |a, b| if b.moving_triangles > a.moving_triangles { b } else { a });
        PoolSizes { triangles: largest.moving_triangles, vertices: largest.moving_vertices }
    }
}

impl SpecialAllowance {
    fn fits(&self, scene: Option<u16>, fixed_camera: bool) -> bool {
        let is_for_scene = match &self.scenes {
            Some(scenes) => scene.is_some_and(|id| scenes.contains(&id)),
            None => true,
        };
        is_for_scene && (fixed_camera || !self.needs_fixed_camera)
    }
}

/// How full one of the game's pools is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gauge {
    pub used: usize,
    pub capacity: usize,
}

impl Budget {
    /// What the unmodified engine gives a scene of `triangles` triangles.
    pub fn of(engine: Engine, scene: Option<u16>, fixed_camera: bool, triangles: usize) -> Self {
        let facts = engine.facts();
        let special = facts.special_allowances.iter().find(|special| special.fits(scene, fixed_camera));
        let allowance = special.map_or(facts.usual_allowance, |special| special.allowance);
        let cell_table = 6 * allowance.cells.iter().product::<u32>() as usize;
        let pools = 4 * allowance.moving_nodes + 16 * allowance.moving_triangles + 6 * allowance.moving_vertices;
        // `polyCheckTbl` takes a byte for each triangle.
        let spent = cell_table + triangles + pools + facts.context_size;
        // The capacity is stored in a halfword, and z64rom's wraps.
        Self { cells: allowance.cells, nodes: (allowance.memory.saturating_sub(spent) / 4) & 0xFFFF }
    }
}
