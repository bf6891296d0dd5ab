//! A triangle as the queries read it.

use crate::collision::touch::{Point, TINY, inside};
use crate::collision::{Engine, Flag, Mesh, Surface};

/// A triangle of the scene, or of a platform.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Scene(usize),
    Moving { slot: usize, triangle: usize },
}

/// A floor or a ceiling, and the height that it gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub y: f32,
    pub touch: Touch,
}

impl Touch {
    pub fn scene(self) -> Option<usize> {
        match self {
            Self::Scene(i) => Some(i),
            Self::Moving { .. } => None,
        }
    }

    /// `None` for the scene.
    pub fn slot(self) -> Option<usize> {
        match self {
            Self::Scene(_) => None,
            Self::Moving { slot, .. } => Some(slot),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Face {
    pub corners: [Point; 3],
    /// The stored normal, as whole numbers.
    pub stored: [f32; 3],
    pub normal: [f32; 3],
    pub dist: f32,
    /// The length of the normal's level part.
    pub flat: f32,
    /// The least and the greatest corner of its box.
    pub min: Point,
    pub max: Point,
    /// The height by which the game sorts it, which is not always its lowest.
    pub key: f32,
    /// The player's queries pass over it.
    pub is_skipped: bool,
    /// An index into the surfaces of its mesh.
    pub surface: u16,
}

pub fn dot(u: Point, v: Point) -> f32 {
    (u[0] * v[0] + u[1] * v[1]) + u[2] * v[2]
}

pub fn minus(u: Point, v: Point) -> Point {
    [u[0] - v[0], u[1] - v[1], u[2] - v[2]]
}

impl Face {
    /// A triangle with a bad index gives one that every query passes over.
    pub fn of(mesh: &Mesh, index: usize, engine: Engine) -> Self {
        let Some(corners) = mesh.corners(index) else {
            return Self { is_skipped: true, min: [f32::MIN; 3], ..Self::default() };
        };
        let triangle = &mesh.triangles[index];
        let [a, b, c] = corners.map(|corner| corner.map(f32::from));
        let normal = triangle.plane.floats();
        let min = [0, 1, 2].map(|k| a[k].min(b[k]).min(c[k]));
        let by_corner_a = engine.facts().sorts_level_by_corner_a && triangle.plane.normal[1].unsigned_abs() == 32767;
        Self {
            corners: [a, b, c],
            stored: triangle.plane.normal.map(f32::from),
            normal,
            dist: triangle.plane.dist.into(),
            flat: (normal[0] * normal[0] + normal[2] * normal[2]).sqrt(),
            min,
            max: [0, 1, 2].map(|k| a[k].max(b[k]).max(c[k])),
            key: if by_corner_a { a[1] } else { min[1] },
            is_skipped: Flag::IGNORE_ACTORS.on(triangle),
            surface: triangle.surface,
        }
    }

    /// How far `p` is in front of the stored plane.
    pub fn distance(&self, p: Point) -> f32 {
        let length = dot(self.normal, self.normal).sqrt();
        if length < TINY { 0.0 } else { (dot(self.normal, p) + self.dist) / length }
    }

    /// Whether `p` is within 1 of its box on an axis. The game's test of a point begins so.
    #[inline(always)]
    pub fn spans(&self, axis: usize, p: Point) -> bool {
        // Most triangles of a list fail one of these tests, and which one cannot be predicted. So none is a branch.
        (p[axis] >= self.min[axis] - 1.0) & (p[axis] <= self.max[axis] + 1.0)
    }

    /// Whether the game counts `p` as in the triangle, seen along an axis.
    #[inline(always)]
    pub fn covers(&self, axis: usize, p: Point, tolerance: f32) -> bool {
        (self.spans((axis + 1) % 3, p) & self.spans((axis + 2) % 3, p))
            && inside(&self.corners, axis, p, tolerance, self.normal[axis])
    }

    /// The height of the stored plane at `p`, if the game counts `p` as over or under the triangle.
    pub fn height(&self, p: Point, tolerance: f32) -> Option<f32> {
        let [nx, ny, nz] = self.normal;
        (ny.abs() >= TINY && self.covers(1, p, tolerance)).then(|| ((-nx * p[0] - nz * p[2]) - self.dist) / ny)
    }

    pub(super) fn surface_in(&self, surfaces: &[Surface]) -> Surface {
        surfaces.get(usize::from(self.surface)).copied().unwrap_or_default()
    }
}
