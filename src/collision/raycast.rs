//! The game's floor query, and plain geometry for what the game has no query for.

use super::surface::SOFT;
use super::touch::{LOOSE, Point, TINY, inside};
use super::{Class, Engine, Flag, Grid, Lists, Mesh, Surface, Vertex, cross, vector};
use glam::{DVec3, Vec3Swizzles};

/// The height that stands for "no floor".
pub const NO_FLOOR: f32 = -32000.0;

/// A scene as the game's queries see it.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub mesh: &'a Mesh,
    pub grid: &'a Grid,
    pub lists: &'a Lists,
    pub engine: Engine,
}

/// The collision of actors, in world space.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Moving {
    /// The shared pools. Surface types belong to each platform.
    pub pool: Mesh,
    pub platforms: Vec<Platform>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Platform {
    pub slot: usize,
    pub actor_id: Option<u16>,
    /// Pool triangles in the floor, wall and ceiling list.
    pub lists: [Vec<u16>; 3],
    pub surfaces: Vec<Surface>,
    pub centre: Vertex,
    pub radius: i16,
    pub min_y: f32,
}

/// A triangle of the scene, or of a platform.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Scene(usize),
    Moving { slot: usize, triangle: usize },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub y: f32,
    pub touch: Touch,
}

impl World<'_> {
    /// The floor that the player's own query finds below `p`.
    pub fn floor(&self, p: Point, moving: &Moving) -> Option<Hit> {
        let mut best = self.scene_floor(p);
        let mut surface = best.and_then(|hit| self.mesh.surface(hit.touch.scene()?));
        for platform in &moving.platforms {
            let [dx, dz] = [0, 2].map(|k| f32::from(platform.centre[k]) - p[k]);
            if platform.min_y > p[1] || dx * dx + dz * dz > f32::from(platform.radius).powi(2) {
                continue;
            }
            for class in [Class::Floor, Class::Wall] {
                if class == Class::Wall && best.is_some() {
                    break;
                }
                for i in solid(&moving.pool, &platform.lists[class as usize], class) {
                    if let Some(y) = plane_height(&moving.pool, i, p, LOOSE).filter(|&y| beats(y, best, p)) {
                        best = Some(Hit { y, touch: Touch::Moving { slot: platform.slot, triangle: i } });
                        surface = platform.surfaces.get(usize::from(moving.pool.triangles[i].surface)).copied();
                    }
                }
            }
        }
        best.map(|hit| Hit { y: hit.y - surface.map_or(0, |surface| SOFT.get(surface)) as f32, ..hit })
    }

    fn scene_floor(&self, p: Point) -> Option<Hit> {
        let (grid, mut best) = (self.grid, None);
        let uses_corners = self.engine.facts().floors_use_corners;
        // From far above, skip the empty steps that the game would take one by one.
        let empty_steps = ((p[1] - grid.max[1]) / grid.length[1] - 2.0).floor().max(0.0);
        let mut y = (p[1] - empty_steps * grid.length[1]).min(grid.max[1] + 4.0 * grid.length[1]);
        while y >= grid.min[1] && best.is_none() {
            let at = [p[0], y, p[2]];
            for class in [Class::Floor, Class::Wall].into_iter().filter(|_| grid.reaches(at)) {
                for i in solid(self.mesh, self.lists.get(grid.cell_at(at), class), class) {
                    let Some(corners) = self.mesh.corners(i) else { continue };
                    if corners.iter().all(|corner| f32::from(corner[1]) > p[1]) {
                        break;
                    }
                    let height = if uses_corners { height_at(corners, p) } else { plane_height(self.mesh, i, p, 0.0) };
                    if let Some(y) = height.filter(|&y| beats(y, best, p)) {
                        best = Some(Hit { y, touch: Touch::Scene(i) });
                    }
                }
            }
            y -= grid.length[1];
        }
        best
    }

    /// The nearest ceiling of the scene above `p`.
    pub fn ceiling(&self, p: Point) -> Option<Hit> {
        let column = (0..self.grid.cells[1]).map(|y| self.grid.min[1] + (y as f32 + 0.5) * self.grid.length[1]);
        let lists = column.map(|y| self.lists.get(self.grid.cell_at([p[0], y, p[2]]), Class::Ceiling));
        lists
            .flat_map(|list| solid(self.mesh, list, Class::Ceiling))
            .filter_map(|i| Some(Hit { y: plane_height(self.mesh, i, p, 0.0)?, touch: Touch::Scene(i) }))
            .filter(|hit| hit.y > p[1])
            .min_by(|a, b| a.y.total_cmp(&b.y))
    }

    /// The first wall of `from`'s cell that the line from there to `to` passes through, from either side.
    pub fn wall_between(&self, from: Point, to: Point) -> Option<usize> {
        let walls = self.lists.get(self.grid.cell_at(from), Class::Wall).iter().map(|&i| usize::from(i));
        walls
            .filter(|&i| !Flag::IGNORE_ACTORS.on(&self.mesh.triangles[i]))
            .find(|&i| self.mesh.corners(i).is_some_and(|corners| crossing(corners, from, to).is_some()))
    }
}

impl Touch {
    pub fn scene(self) -> Option<usize> {
        match self {
            Self::Scene(i) => Some(i),
            Self::Moving { .. } => None,
        }
    }
}

fn beats(y: f32, best: Option<Hit>, p: Point) -> bool {
    best.map_or(NO_FLOOR, |hit| hit.y) < y && y < p[1]
}

/// The entries of a list that an actor's query does not pass over.
fn solid(mesh: &Mesh, list: &[u16], class: Class) -> impl Iterator<Item = usize> {
    list.iter().map(|&i| usize::from(i)).filter(move |&i| {
        let triangle = &mesh.triangles[i];
        !Flag::IGNORE_ACTORS.on(triangle) && (class != Class::Wall || triangle.plane.normal[1] >= 0)
    })
}

/// The height of the stored plane at `p`, if the game counts `p` as over the triangle.
fn plane_height(mesh: &Mesh, i: usize, p: Point, tolerance: f32) -> Option<f32> {
    let plane = mesh.triangles[i].plane;
    let [nx, ny, nz] = plane.floats();
    let corners = mesh.corners(i)?.map(|corner| corner.map(f32::from));
    let over = ny.abs() >= TINY && inside(&corners, 1, p, tolerance, ny);
    over.then(|| ((-nx * p[0] - nz * p[2]) - f32::from(plane.dist)) / ny)
}

pub fn widen(p: Point) -> DVec3 {
    DVec3::from_array(p.map(f64::from))
}

/// Where the vertical line through `p` meets a triangle, edges included.
pub fn height_at(corners: [Vertex; 3], p: Point) -> Option<f32> {
    let (t, q) = (corners.map(vector), widen(p).xz());
    let weights = [0, 1, 2].map(|i| (t[(i + 1) % 3].xz() - q).perp_dot(t[(i + 2) % 3].xz() - q));
    let area: f64 = weights.iter().sum();
    let over = area.abs() > 0.5 && weights.iter().all(|w| w * area >= 0.0);
    over.then(|| ((0..3).map(|i| weights[i] * t[i].y).sum::<f64>() / area) as f32)
}

/// Whether the line from `from` to `to` passes through a triangle, by its corners alone.
/// `Some(true)` if it comes from the side that the winding faces.
pub fn crossing(corners: [Vertex; 3], from: Point, to: Point) -> Option<bool> {
    let (t, n, from, to) = (corners.map(vector), cross(corners), widen(from), widen(to));
    let (before, after) = (n.dot(from - t[0]), n.dot(to - t[0]));
    if (before > 0.0) == (after > 0.0) {
        return None;
    }
    let q = from + (to - from) * (before / (before - after));
    (0..3).all(|i| (t[(i + 1) % 3] - t[i]).cross(q - t[i]).dot(n) >= 0.0).then_some(before > 0.0)
}
