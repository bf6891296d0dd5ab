//! The games, their collision engines, and the memory that each gives a scene.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    #[serde(alias = "OoT", alias = "OOT")]
    Oot,
    #[serde(alias = "MM")]
    Mm,
}

/// Whose collision code runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Ocarina of Time, and hacks that keep its code.
    #[default]
    Oot,
    /// Majora's Mask.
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

impl Game {
    pub fn id(self) -> &'static str {
        ["oot", "mm"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Ocarina of Time", "Majora's Mask"][self as usize]
    }
}

impl Engine {
    pub(crate) fn game(self) -> Game {
        if self == Self::Mm { Game::Mm } else { Game::Oot }
    }

    pub(crate) fn title(self) -> &'static str {
        if self == Self::Z64rom { "z64rom" } else { self.game().title() }
    }
}

impl Budget {
    /// What the unmodified engine gives a scene of `triangles` triangles.
    pub fn of(engine: Engine, scene: Option<u16>, fixed_camera: bool, triangles: usize) -> Self {
        const USUAL: [u32; 3] = [16, 4, 16];
        const POOLS: [usize; 3] = [1000, 512, 512];
        let (memory, cells, pools): (usize, [u32; 3], [usize; 3]) = match (engine, scene) {
            (Engine::Z64rom, _) => (0x78000, USUAL, [8000, 4096, 4096]),
            (Engine::Oot, Some(0x36)) if fixed_camera => (0x3520, [2; 3], [500, 256, 256]),
            (Engine::Oot, _) if fixed_camera => (0x4E20, [2; 3], [500, 256, 256]),
            (Engine::Oot, Some(0x51..=0x63)) | (Engine::Mm, Some(0x35)) => (0xF000, USUAL, POOLS),
            (Engine::Oot, Some(0x03)) => (0x1CC00, [38, 1, 38], POOLS),
            (Engine::Oot, Some(0x07)) => (0x1CC00, [23, 7, 14], POOLS),
            (Engine::Oot, Some(0x04)) => (0x198C8, USUAL, POOLS),
            (Engine::Oot, Some(0x06)) => (0x16CC8, USUAL, POOLS),
            (Engine::Oot, Some(0x17)) => (0xACC8, USUAL, POOLS),
            (Engine::Oot, Some(0x19)) => (0x84C8, USUAL, POOLS),
            (Engine::Oot, Some(0x1A)) => (0x78C8, USUAL, POOLS),
            (Engine::Oot, Some(0x44 | 0x4F)) => (0x70C8, USUAL, POOLS),
            (Engine::Oot, _) => (0x1CC00, USUAL, POOLS),
            (Engine::Mm, Some(0x2D)) => (0xC800, [36, 1, 36], [1000, 544, 512]),
            (Engine::Mm, Some(0x37 | 0x38)) => (0x23000, [40, 1, 40], [1000, 544, 512]),
            (Engine::Mm, Some(0x46)) => (0x23000, USUAL, [1000, 600, 512]),
            (Engine::Mm, _) => (0x23000, USUAL, [1000, 544, 512]),
        };
        let context = if engine == Engine::Mm { 0x1470 } else { 0x1464 };
        let table = 6 * cells.iter().product::<u32>() as usize;
        let spent = table + triangles + 4 * pools[0] + 16 * pools[1] + 6 * pools[2] + context;
        // The capacity is stored in a halfword, and z64rom's wraps.
        Self { cells, nodes: (memory.saturating_sub(spent) / 4) & 0xFFFF }
    }
}
