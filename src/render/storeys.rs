//! A scene's storeys: the ranges of height within which floors do not hide each other from above.

use crate::collision::{Bounds, Class, Mesh, Vertex};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// The floors are sampled in this many columns along each side of the scene.
const COLUMNS: usize = 128;
/// A pile of triangles has no more floors than this counted in one column.
const MOST_IN_A_COLUMN: usize = 24;
const MOST_STOREYS: usize = 9;
/// Floors that are closer than this are one floor.
const HEADROOM: f32 = 60.0;
/// The heights that are tried as the border of two storeys are this far apart.
const STEP: f32 = 20.0;
/// A further storey must uncover this part of the scene, or a room's area and at least the smaller part.
const LARGE_PART: f32 = 0.15;
const SMALL_PART: f32 = 0.015;
const ROOM_AREA: f32 = 600.0 * 600.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Storey {
    /// What lies wholly below this is dimmed.
    pub bottom: f32,
    /// What lies wholly above this is cut away.
    pub top: f32,
    /// Most of its floor lies between these heights.
    pub floors: [f32; 2],
    /// Half of its floor is no higher than this.
    pub middle: f32,
    /// How many samples met its floor.
    pub area: usize,
}

impl Storey {
    /// One storey that holds everything.
    pub fn whole(bounds: Bounds) -> Self {
        let floors = [bounds.min[1], bounds.max[1]].map(f32::from);
        Self { bottom: f32::MIN, top: f32::MAX, floors, middle: floors[0], area: 0 }
    }

    pub fn holds(&self, height: f32) -> bool {
        self.bottom < height && height <= self.top
    }

    /// Whether some of a triangle is in it.
    pub fn meets(&self, corners: [Vertex; 3]) -> bool {
        let heights = corners.map(|corner| f32::from(corner[1]));
        heights.iter().any(|&y| y > self.bottom) && heights.iter().any(|&y| y <= self.top)
    }
}

/// From the lowest up. There is always one.
pub fn of(mesh: &Mesh) -> Vec<Storey> {
    let (columns, column_area) = floor_heights(mesh);
    let mut heights: Vec<f32> = columns.concat();
    heights.sort_by(f32::total_cmp);
    if heights.is_empty() {
        return vec![Storey::whole(mesh.extent())];
    }
    let mut borders = [vec![f32::MIN, f32::MAX], borders(&columns, column_area, &heights)].concat();
    borders.sort_by(f32::total_cmp);
    let storey = |pair: &[f32]| {
        let [first, end] = [pair[0], pair[1]].map(|border| heights.partition_point(|&y| y <= border));
        let own = &heights[first..end];
        let at = |percent: usize| own.get(own.len() * percent / 100).copied();
        Some(Storey { bottom: pair[0], top: pair[1], floors: [at(3)?, at(97)?], middle: at(50)?, area: own.len() })
    };
    borders.windows(2).filter_map(storey).collect()
}

/// The index of the storey that shows what is at a height.
pub fn at_height(storeys: &[Storey], height: f32) -> usize {
    storeys.iter().position(|storey| height <= storey.top).unwrap_or(storeys.len() - 1)
}

/// Empty if there is only one.
pub fn caption(storeys: &[Storey], index: usize) -> String {
    let ([low, high], number) = (storeys[index].floors, index + 1);
    match storeys.len() {
        1 => String::new(),
        count => format!("Storey {number} of {count}, y {low:.0} to {high:.0}"),
    }
}

/// Each border in turn is the height that parts the most floors from the floors over them, and slices the fewest.
fn borders(columns: &[Vec<f32>], column_area: f32, heights: &[f32]) -> Vec<f32> {
    let step_of = |y: f32| ((y - heights[0]) / STEP) as usize;
    let mut sliced = vec![0; step_of(heights[heights.len() - 1]) + 1];
    heights.iter().for_each(|&y| sliced[step_of(y)] += 1);
    let pairs = columns.iter().flat_map(|column| column.windows(2)).filter(|pair| pair[1] - pair[0] >= HEADROOM);
    let mut gaps: Vec<_> = pairs.map(|pair| step_of(pair[0]) + 1..step_of(pair[1])).collect();
    let covered = columns.iter().filter(|column| !column.is_empty()).count() as f32;
    let least = (ROOM_AREA / column_area).clamp(covered * SMALL_PART, covered * LARGE_PART);
    let mut borders: Vec<usize> = Vec::new();
    while borders.len() + 1 < MOST_STOREYS {
        let mut parted = vec![0i32; sliced.len()];
        for gap in &gaps {
            parted[gap.start] += 1;
            parted[gap.end] -= 1;
        }
        (1..parted.len()).for_each(|step| parted[step] += parted[step - 1]);
        let is_worthwhile = |step: &usize| parted[*step] as f32 > least;
        let best = (0..parted.len()).filter(is_worthwhile).max_by_key(|&step| parted[step] - 2 * sliced[step]);
        let Some(best) = best else { break };
        gaps.retain(|gap| !gap.contains(&best));
        borders.push(best);
    }
    borders.into_iter().map(|step| heights[0] + (step as f32 + 0.25) * STEP).collect()
}

/// For each column of a grid over the floors, the heights of those in it, from the lowest up; and a column's area.
fn floor_heights(mesh: &Mesh) -> (Vec<Vec<f32>>, f32) {
    let floors = || mesh.whole().filter(|(_, triangle, _)| triangle.plane.class() == Class::Floor).map(|floor| floor.2);
    let bounds = Bounds::around(floors().flatten());
    let origin = Vec3::from(bounds.min.map(f32::from)).xz();
    let spacing = Vec3::from(bounds.size().map(|length| length.max(1) as f32)).xz() / COLUMNS as f32;
    let mut columns = vec![Vec::new(); COLUMNS * COLUMNS];
    for corners in floors() {
        let [a, b, c] = corners.map(|corner| (Vec3::from(corner.map(f32::from)).xz() - origin) / spacing);
        let heights = Vec3::from(corners.map(|corner| f32::from(corner[1])));
        let (from, to, area) = (a.min(b).min(c).round(), a.max(b).max(c).round(), (b - a).perp_dot(c - a));
        for z in from.y as usize..(to.y as usize).min(COLUMNS) {
            for x in from.x as usize..(to.x as usize).min(COLUMNS) {
                let column: &mut Vec<f32> = &mut columns[z * COLUMNS + x];
                if column.len() == MOST_IN_A_COLUMN {
                    continue;
                }
                let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32 + 0.5, z as f32 + 0.5));
                let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                if weights.cmpge(Vec3::ZERO).all() && weights.cmple(Vec3::ONE).all() {
                    column.push(weights.dot(heights));
                }
            }
        }
    }
    columns.iter_mut().for_each(|column| column.sort_by(f32::total_cmp));
    (columns, spacing.x * spacing.y)
}
