//! The boxes of which the walk keeps one position each. They are small near anything that can change a move, and
//! grow on open ground.

use super::runner::Stance;
use super::terrain::{Terrain, level};
use crate::collision::queries::{Face, Point};
use crate::collision::surface::Special;
use glam::Vec2;
use rustc_hash::FxHashSet;

/// A wider bin could straddle a wall.
const SMALLEST: i32 = 16;
const BIN_HEIGHT: i32 = 32;
/// The side of the squares in which the map says what is near.
const SQUARE: f32 = 32.0;
/// Bins of 32, 64 and 128.
const LARGER_SIZES: usize = 3;
const SLICES: f32 = 32.0;
/// A mesh that takes more tests of squares than this gets only small bins.
const MOST_MARKED: usize = 400 << 20;

pub(super) type Bin = u64;

pub(super) struct Bins {
    /// The least x, y and z of the map.
    origin: Point,
    slice_height: f32,
    /// Of the smallest squares.
    across: [usize; 2],
    /// For each larger size, a bit for each slice of each square that has something near it.
    busy: Vec<Vec<u32>>,
    marked: usize,
}

impl Bins {
    /// Every bin is of the smallest size.
    pub fn small() -> Self {
        Self { origin: [0.0; 3], slice_height: 1.0, across: [0; 2], busy: Vec::new(), marked: 0 }
    }

    pub fn fitted_to(terrain: &Terrain) -> Self {
        let (grid, largest) = (&terrain.world.grid, 1 << (LARGER_SIZES - 1));
        let across = [0, 2]
            .map(|k| (((grid.max[k] - grid.min[k]).min(66_000.0) / SQUARE) as usize + 1).next_multiple_of(largest));
        let slice_height = ((grid.max[1] - grid.min[1]) / SLICES).max(32.0);
        let mut bins =
            Self { origin: grid.min, slice_height, across, busy: vec![vec![0; across[0] * across[1]]], marked: 0 };
        bins.mark_all(terrain);
        if bins.marked > MOST_MARKED {
            return Self::small();
        }
        for size in 1..LARGER_SIZES {
            let (smaller, width) = (&bins.busy[size - 1], across[0] >> (size - 1));
            let four = |x: usize, z: usize| {
                [0, 1, width, width + 1].iter().fold(0, |all, k| all | smaller[2 * (z * width + x) + k])
            };
            let larger = (0..across[1] >> size).flat_map(|z| (0..width / 2).map(move |x| four(x, z))).collect();
            bins.busy.push(larger);
        }
        bins
    }

    fn mark_all(&mut self, terrain: &Terrain) {
        let (world, shape) = (terrain.world, terrain.body.shape);
        let mut floor_edges = Vec::new();
        for (index, face) in world.faces.iter().enumerate().filter(|(_, face)| !face.is_skipped) {
            let surface = world.surface(crate::collision::queries::Touch::Scene(index), terrain.moving);
            if !is_plain_floor(face) {
                self.mark_triangle(face.corners, shape.radius + 4.0, shape.ceiling_height);
                continue;
            }
            let [a, b, c] = face.corners;
            let takes_him = matches!(Special::of(surface, world.engine.game()), Some(Special::Exit | Special::Void));
            if takes_him {
                self.mark_triangle(face.corners, 8.0, 20.0);
            }
            floor_edges.extend([[a, b], [b, c], [c, a]]);
        }
        let whole = |ends: [Point; 2]| ends.map(|end| end.map(|v| v as i16));
        let all: FxHashSet<_> = floor_edges.iter().map(|&ends| whole(ends)).collect();
        for &[a, b] in floor_edges.iter().filter(|&&[a, b]| !all.contains(&whole([b, a]))) {
            self.mark_triangle([a, b, b], 12.0, 20.0);
        }
        for water in &world.mesh.water_boxes {
            let ([x, y, z], [width, depth]) = (water.corner.map(f32::from), water.size.map(f32::from));
            let corners = [[x, y, z], [x + width, y, z], [x + width, y, z + depth], [x, y, z + depth]];
            (0..4).for_each(|k| self.mark_triangle([corners[k], corners[(k + 1) % 4], corners[k]], 12.0, f32::MAX));
        }
        for door in terrain.doors {
            self.mark_triangle([door.position.map(f32::from); 3], 100.0, 60.0);
        }
        for platform in &terrain.moving.platforms {
            let (middle, radius) = (platform.centre.map(f32::from), f32::from(platform.radius));
            let [low, high] = [platform.min_y, platform.max_y].map(|y| [middle[0], y, middle[2]]);
            self.mark_triangle([low, high, high], radius + shape.radius, shape.ceiling_height);
        }
    }

    /// Marks the squares within `margin` of a triangle, from `below` under it to just over it.
    fn mark_triangle(&mut self, corners: [Point; 3], margin: f32, below: f32) {
        let [a, b, c] = corners.map(glam::Vec3::from);
        let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
        let bits = (u32::MAX << self.slice(least.y - below)) & (u32::MAX >> (31 - self.slice(greatest.y + 20.0)));
        let square = |p: Vec2| {
            let steps = (p - level(self.origin)) / SQUARE;
            [(steps.x as usize).min(self.across[0] - 1), (steps.y as usize).min(self.across[1] - 1)]
        };
        let (first, last) = (square(level(least.into()) - margin), square(level(greatest.into()) + margin));
        let count = (last[0].saturating_sub(first[0]) + 1) * (last[1].saturating_sub(first[1]) + 1);
        self.marked += count;
        if self.marked > MOST_MARKED {
            return;
        }
        let outline = Footprint::of(corners.map(level), margin + SQUARE * 0.71);
        for z in first[1]..=last[1] {
            for x in first[0]..=last[0] {
                let middle = level(self.origin) + (Vec2::new(x as f32, z as f32) + 0.5) * SQUARE;
                if outline.holds(middle) {
                    self.busy[0][z * self.across[0] + x] |= bits;
                }
            }
        }
    }

    fn slice(&self, y: f32) -> u32 {
        (((y - self.origin[1]) / self.slice_height) as u32).min(31)
    }

    /// 0 for the smallest bin, and one more for each doubling.
    fn size_at(&self, p: Point) -> usize {
        let [x, z] = [0, 2].map(|k| (p[k] - self.origin[k]) * (1.0 / SQUARE));
        if x < 0.0 || z < 0.0 || x as usize >= self.across[0] || z as usize >= self.across[1] {
            return self.busy.len();
        }
        let bit = 1 << self.slice(p[1]);
        let is_open = |&size: &usize| {
            self.busy[size][(z as usize >> size) * (self.across[0] >> size) + (x as usize >> size)] & bit == 0
        };
        (0..self.busy.len()).take_while(is_open).count()
    }

    pub fn at(&self, p: Point, stance: Stance) -> Bin {
        const OFFSET: f32 = 131_072.0;
        let size = if stance == Stance::Climbing { 0 } else { self.size_at(p) };
        let step = |k: usize, width: i32| ((p[k] - self.origin[k] + OFFSET) as u64 >> width.ilog2()) & 0xFFFF;
        let [x, z] = [0, 2].map(|k| step(k, SMALLEST << size));
        x | z << 16 | step(1, BIN_HEIGHT << size.min(1)) << 32 | (size as u64) << 48 | (stance as u64) << 52
    }
}

/// A floor whose stored plane fits it, so that it holds him wherever it is.
fn is_plain_floor(face: &Face) -> bool {
    face.stored[1] > 16383.0 && face.corners.iter().all(|&corner| face.distance(corner).abs() < 4.0)
}

/// A triangle seen from above, grown by a margin. It may have no area.
struct Footprint {
    /// For each side, its unit normal and the range that the triangle covers along it.
    sides: [(Vec2, std::ops::RangeInclusive<f32>); 3],
}

impl Footprint {
    fn of(corners: [Vec2; 3], margin: f32) -> Self {
        let side = |k: usize| {
            let normal = (corners[(k + 1) % 3] - corners[k]).perp().normalize_or_zero();
            let [a, b, c] = corners.map(|corner| corner.dot(normal));
            (normal, a.min(b).min(c) - margin..=a.max(b).max(c) + margin)
        };
        Self { sides: [0, 1, 2].map(side) }
    }

    fn holds(&self, p: Vec2) -> bool {
        self.sides.iter().all(|(normal, range)| range.contains(&p.dot(*normal)))
    }
}
