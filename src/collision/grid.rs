//! The lookup grid. All arithmetic is `f32` in the game's own order, since its rounding decides the cells.

use super::{Bounds, Vertex};
use std::ops::RangeInclusive;

/// A cell takes in triangles this far beyond its own faces.
pub const OVERLAP: f32 = 50.0;
const LEAST_CELL: f32 = 150.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub min: [f32; 3],
    pub max: [f32; 3],
    /// Cells along each axis.
    pub cells: [u32; 3],
    pub length: [f32; 3],
    pub inverse: [f32; 3],
}

impl Grid {
    pub fn new(bounds: Bounds, cells: [u32; 3]) -> Self {
        let min = bounds.min.map(f32::from);
        let length =
            [0, 1, 2].map(|k| (((f32::from(bounds.max[k]) - min[k]) / cells[k] as f32).trunc() + 1.0).max(LEAST_CELL));
        let max = [0, 1, 2].map(|k| length[k] * cells[k] as f32 + min[k]);
        Self { min, max, cells, length, inverse: length.map(|l| 1.0 / l) }
    }

    /// Whether the fifteen numbers stand in the relation that the game puts them in.
    pub fn is_consistent(&self) -> bool {
        (0..3).all(|k| {
            let (n, length, min) = (self.cells[k], self.length[k], self.min[k]);
            (1..=1024).contains(&n)
                && (LEAST_CELL..=65536.0).contains(&length)
                && length.fract() == 0.0
                && min == f32::from(min as i16)
                && self.inverse[k] == 1.0 / length
                && self.max[k] == length * n as f32 + min
        })
    }

    pub fn count(&self) -> usize {
        self.cells.iter().map(|&n| n as usize).product()
    }

    pub fn number(&self, [x, y, z]: [u32; 3]) -> usize {
        (x + self.cells[0] * (y + self.cells[1] * z)) as usize
    }

    /// The middle of the cell with this number.
    pub(crate) fn middle(&self, number: usize) -> [f32; 3] {
        let [nx, ny, _] = self.cells.map(|n| n as usize);
        let steps = [number % nx, number / nx % ny, number / nx / ny];
        [0, 1, 2].map(|k| self.min[k] + (steps[k] as f32 + 0.5) * self.length[k])
    }

    fn step(&self, k: usize, coordinate: f32) -> i32 {
        ((coordinate - self.min[k]) * self.inverse[k]) as i32
    }

    fn clamp(&self, k: usize, step: i32) -> u32 {
        step.clamp(0, self.cells[k] as i32 - 1) as u32
    }

    /// Whether the game would file a corner at `p` inside its cell table. Nothing in the game checks.
    pub fn holds(&self, p: Vertex) -> bool {
        (0..3).all(|k| (0..self.cells[k] as i32).contains(&self.step(k, f32::from(p[k]))))
    }

    /// Whether a query at `p` looks in the grid at all.
    pub fn reaches(&self, p: [f32; 3]) -> bool {
        (0..3).all(|k| p[k] >= self.min[k] - OVERLAP && p[k] <= self.max[k] + OVERLAP)
    }

    /// The cell that a query at `p` looks in.
    pub fn cell_at(&self, p: [f32; 3]) -> usize {
        self.number(self.steps_at(p))
    }

    /// That cell's place along each axis.
    pub fn steps_at(&self, p: [f32; 3]) -> [u32; 3] {
        let along = |k: usize| self.clamp(k, self.step(k, p[k]));
        [along(0), along(1), along(2)]
    }

    /// The least and greatest corner of a cell itself.
    pub(super) fn own_box(&self, cell: [u32; 3]) -> [[f32; 3]; 2] {
        let lo = [0, 1, 2].map(|k| cell[k] as f32 * self.length[k] + self.min[k]);
        [lo, [0, 1, 2].map(|k| lo[k] + self.length[k])]
    }

    /// The cells along axis `k` that the game tries for a triangle, kept inside the table.
    pub(super) fn range(&self, k: usize, corners: [Vertex; 3]) -> RangeInclusive<u32> {
        let [a, b, c] = corners.map(|corner| f32::from(corner[k]));
        let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
        let within = |coordinate: f32| (coordinate - self.min[k]) % self.length[k];
        let first = self.step(k, least) - i32::from(within(least) < OVERLAP);
        let last = self.step(k, greatest) + i32::from(within(greatest) > self.length[k] - OVERLAP);
        self.clamp(k, first)..=self.clamp(k, last)
    }

    /// The least and greatest corner of the box whose triangles a cell takes in.
    pub(super) fn cell_box(&self, cell: [u32; 3]) -> [[f32; 3]; 2] {
        let lo = [0, 1, 2].map(|k| self.length[k] * cell[k] as f32 + self.min[k] - OVERLAP);
        [lo, [0, 1, 2].map(|k| lo[k] + self.length[k] + 2.0 * OVERLAP)]
    }
}
