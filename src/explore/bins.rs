//! The boxes of which the walk keeps one position each. They are small near anything that can change a move, and
//! grow on open ground.

use super::points::middle;
use super::runner::{STEEP, Stance};
use super::terrain::{Terrain, level, moved};
use crate::collision::queries::{Face, Point, Touch};
use crate::collision::surface::{FLOOR_EFFECT, Special};
use glam::Vec2;
use rustc_hash::FxHashSet;

/// A wider bin could straddle a wall.
const SMALLEST: i32 = 16;
const BIN_HEIGHT: i32 = 32;
/// Floors at round heights come out a hair above or below them, so bins begin this much lower.
const LIFT: f32 = 2.5;
/// The side of the squares in which the map says what is near.
const SQUARE: f32 = 32.0;
/// Bins of 32, 64 and 128.
const LARGER_SIZES: usize = 3;
const LARGEST: f32 = (SMALLEST << LARGER_SIZES) as f32;
const SLICES: f32 = 32.0;
/// A mesh that takes more tests of squares than this gets only small bins.
const MOST_MARKED: usize = 400 << 20;

pub(super) type Bin = u64;

/// A side of a floor that no other floor joins.
pub(super) struct OpenSide {
    pub ends: [Point; 2],
    pub outward: Vec2,
    /// How much the floor rises for each unit that he steps back from it.
    pub rise_inward: f32,
}

/// They lie on the world's own grid, so an edit changes only those around it.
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

    /// `landmarks` are more points that he must be seen to get to.
    pub fn fitted_to(terrain: &Terrain, open_sides: &[OpenSide], landmarks: &[Point]) -> Self {
        let (grid, largest) = (&terrain.world.grid, 1 << (LARGER_SIZES - 1));
        let origin = grid.min.map(|least| (least / LARGEST).floor() * LARGEST);
        let across =
            [0, 2].map(|k| (((grid.max[k] - origin[k]).min(66_000.0) / SQUARE) as usize + 1).next_multiple_of(largest));
        let slice_height = (((grid.max[1] - origin[1]) / SLICES) as u32).next_power_of_two().max(64) as f32;
        let mut bins = Self { origin, slice_height, across, busy: vec![vec![0; across[0] * across[1]]], marked: 0 };
        for &OpenSide { ends: [a, b], .. } in open_sides {
            bins.mark_triangle([a, b, b], 12.0, 20.0);
        }
        bins.mark_all(terrain, landmarks);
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

    fn mark_all(&mut self, terrain: &Terrain, landmarks: &[Point]) {
        let (world, shape) = (terrain.world, terrain.body.shape);
        for (index, face) in world.faces.iter().enumerate().filter(|(_, face)| !face.is_skipped) {
            let special = Special::of(world.surface(Touch::Scene(index), terrain.moving), world.engine.game());
            if matches!(special, Some(Special::Exit | Special::Void)) && is_plain_floor(terrain, index) {
                self.mark_triangle(face.corners, 8.0, 20.0);
            } else if !is_plain_floor(terrain, index) && !is_high_ceiling(terrain, face) {
                self.mark_triangle(face.corners, shape.radius + 4.0, shape.ceiling_height);
            }
        }
        for water in &world.mesh.water_boxes {
            let ([x, y, z], [width, depth]) = (water.corner.map(f32::from), water.size.map(f32::from));
            let corners = [[x, y, z], [x + width, y, z], [x + width, y, z + depth], [x, y, z + depth]];
            (0..4).for_each(|k| self.mark_triangle([corners[k], corners[(k + 1) % 4], corners[k]], 12.0, f32::MAX));
        }
        for doorway in &terrain.doorways {
            let width =
                doorway.plane.map_or(0.0, |plane| plane.radius.unwrap_or(plane.half_width.hypot(plane.loads[1])));
            self.mark_triangle([doorway.origin; 3], width.max(100.0), 60.0);
        }
        for &point in landmarks {
            self.mark_triangle([point; 3], 40.0, 60.0);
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

    /// Whether the bin at a point is one of the two largest sizes.
    pub fn is_open(&self, p: Point) -> bool {
        self.square_at(p).1 >= LARGEST / 2.0
    }

    /// The middle of the bin at a point, seen from above, and its width.
    pub fn square_at(&self, p: Point) -> (Vec2, f32) {
        let width = (SMALLEST << self.size_at(moved(p, Vec2::ZERO, LIFT))) as f32;
        (((level(p) / width).floor() + 0.5) * width, width)
    }

    pub fn at(&self, p: Point, stance: Stance) -> Bin {
        let p = moved(p, Vec2::ZERO, LIFT);
        let size = if matches!(stance, Stance::Climbing | Stance::Air) { 0 } else { self.size_at(p) };
        let step = |k: usize, width: i32| (p[k].floor() as i32 >> width.ilog2()) as u64 & 0xFFFF;
        let [x, z] = [0, 2].map(|k| step(k, SMALLEST << size));
        x | z << 16 | step(1, BIN_HEIGHT << size.min(1)) << 32 | (size as u64) << 48 | (stance as u64) << 52
    }
}

/// Whether one is above the other, or they are the same.
pub(super) fn is_same_column(one: Bin, other: Bin) -> bool {
    (one ^ other) & !(0xFFFF << 32) == 0
}

impl OpenSide {
    pub fn all(terrain: &Terrain) -> Vec<Self> {
        let faces = terrain.world.faces.iter().enumerate();
        let floors: Vec<&Face> =
            faces.filter(|&(index, _)| is_plain_floor(terrain, index)).map(|(_, face)| face).collect();
        let sides = |floor: &Face| [0, 1, 2].map(|k| [0, 1, 2].map(|corner| floor.corners[(k + corner) % 3]));
        let whole = |ends: [Point; 2]| ends.map(|end| end.map(|v| v as i16));
        let all: FxHashSet<_> = floors.iter().flat_map(|floor| sides(floor)).map(|[a, b, _]| whole([a, b])).collect();
        let mut open = Vec::new();
        for floor in floors {
            for [a, b, c] in sides(floor).into_iter().filter(|&[a, b, _]| !all.contains(&whole([b, a]))) {
                let across = (level(b) - level(a)).perp().normalize_or_zero();
                let outward = across * -across.dot(level(c) - level(a)).signum();
                let ends = if a < b { [a, b] } else { [b, a] };
                open.push(Self { ends, outward, rise_inward: level(floor.normal).dot(outward) / floor.normal[1] });
            }
        }
        open
    }
}

/// A floor that he can stay on, and whose stored plane fits it, so that it holds him wherever it is.
fn is_plain_floor(terrain: &Terrain, index: usize) -> bool {
    let face = &terrain.world.faces[index];
    let is_steep = || face.flat > 0.02 && terrain.field(Touch::Scene(index), FLOOR_EFFECT) == STEEP;
    let fits = || face.corners.iter().all(|&corner| face.distance(corner).abs() < 4.0);
    face.stored[1] > 16383.0 && !face.is_skipped && fits() && !is_steep()
}

/// One that has floor well below all of it. With none below, it may be a floor that is flipped.
fn is_high_ceiling(terrain: &Terrain, face: &Face) -> bool {
    let centre = middle(face.corners.into_iter());
    let is_high = |p: Point| {
        let under = glam::Vec3::from(p).move_towards(centre.into(), 4.0).into();
        let floor = terrain.world.floor(moved(under, Vec2::ZERO, -5.0), terrain.moving);
        floor.is_some_and(|floor| p[1] - floor.y > terrain.body.shape.ceiling_height + 20.0)
    };
    face.normal[1] < -0.8 && face.corners.into_iter().chain([centre]).all(is_high)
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
