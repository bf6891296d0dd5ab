//! The game's CollisionContext: the part that all builds share, and how the rest is laid out in this one.

use super::offsets::Offsets;
use crate::Result;
use crate::collision::{Engine, Grid};
use crate::formats::records::{Fields, floats, words};
use crate::memory::{Addr, View};

/// The start of the context, which says where the scene's collision is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CollisionContext {
    pub header: Addr,
    pub grid: Grid,
    pub cells: Addr,
    pub capacity: u16,
    pub used: u16,
    pub nodes: Addr,
    /// `polyCheckTbl`; in a build without one, the first word of whatever follows.
    pub check_table: Addr,
}

impl CollisionContext {
    pub const SIZE: usize = 0x50;
    pub const CELLS: usize = 0x40;

    pub fn parse(bytes: &[u8]) -> Self {
        let [min, max, length, inverse] = [0x04, 0x10, 0x28, 0x34].map(|at| bytes.f32s_at(at));
        let grid = Grid { min, max, cells: [0x1C, 0x20, 0x24].map(|at| bytes.u32_at(at)), length, inverse };
        let [header, cells, nodes, check_table] = [0, Self::CELLS, 0x48, 0x4C].map(|at| Addr(bytes.u32_at(at)));
        Self { header, grid, cells, capacity: bytes.u16_at(0x44), used: bytes.u16_at(0x46), nodes, check_table }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Grid { min, max, cells, length, inverse } = self.grid;
        let counts = u32::from(self.capacity) << 16 | u32::from(self.used);
        let tail = words(&[self.cells.0, counts, self.nodes.0, self.check_table.0]);
        [words(&[self.header.0]), floats(&min), floats(&max), words(&cells), floats(&length), floats(&inverse), tail]
            .concat()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub engine: Engine,
    /// The offset of the moving-collision slots, which is 4 lower without a `polyCheckTbl`.
    pub slots_at: usize,
    /// How many there are. The bg id of the scene is this number.
    pub slots: usize,
}

impl Layout {
    pub const SLOT: usize = 0x64;

    /// Tells the build by where the pointers and maxima of the moving pools check out.
    pub fn detect(view: &View, context: Addr) -> Result<Self> {
        const USUAL_SLOTS: usize = 50;
        let check_table_is_null = view.word(context + 0x4C)? == 0;
        let is_possible = |build: &&Self| Offsets::of(build.engine).uses_check_table || check_table_is_null;
        // z64rom comes first, as only its null `polyCheckTbl` tells it from Ocarina of Time.
        let builds = [
            Self { engine: Engine::Z64rom, slots_at: 0x54, slots: USUAL_SLOTS },
            Self { engine: Engine::Oot, slots_at: 0x54, slots: USUAL_SLOTS },
            Self { engine: Engine::Oot, slots_at: 0x50, slots: USUAL_SLOTS },
            Self { engine: Engine::Mm, slots_at: 0x54, slots: USUAL_SLOTS },
            Self { engine: Engine::Mm, slots_at: 0x50, slots: USUAL_SLOTS },
        ];
        // Hacks change the number of slots.
        for slots in std::iter::once(USUAL_SLOTS).chain(1..=254) {
            for build in builds.iter().filter(is_possible) {
                let layout = Self { slots, ..*build };
                let tail = view.up_to(context + layout.pools_at(), 0x28)?;
                if tail.len() == 0x28 && layout.fits(view, &tail) {
                    return Ok(layout);
                }
            }
        }
        bail!("the collision context at {context} has a layout that plumb64 does not know; please report this hack")
    }

    fn fits(&self, view: &View, tail: &[u8]) -> bool {
        let nodes = self.nodes_at() - self.pools_at();
        let maxima = [12, 16, 20].map(|k| tail.u32_at(nodes + k));
        [0, 4, nodes].iter().all(|&at| view.is_pointer(tail.u32_at(at)))
            && maxima.iter().all(|most| (1..=0xFFFF).contains(most))
            && tail.u32_at(nodes + 8) == maxima[0]
    }

    /// How much of [`CollisionContext`] belongs to the scene's collision.
    pub fn head(&self) -> usize {
        self.slots_at - 4
    }

    pub fn has_check_table(&self) -> bool {
        self.head() == CollisionContext::SIZE && Offsets::of(self.engine).uses_check_table
    }

    pub fn flags_at(&self) -> usize {
        self.slots_at + self.slots * Self::SLOT
    }

    /// The pointers to the moving triangles and vertices.
    pub fn pools_at(&self) -> usize {
        (self.flags_at() + 2 * self.slots).next_multiple_of(4)
    }

    /// The moving nodes' pointer, count and capacity, and then the three maxima.
    pub fn nodes_at(&self) -> usize {
        self.pools_at() + Offsets::of(self.engine).moving_nodes_after_pools
    }
}
