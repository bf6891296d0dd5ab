//! The plane rule, and the class that the game gives a plane.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

const UNIT: f64 = 32767.0;

/// A position: x, y (up) and z.
pub type Vertex = [i16; 3];

/// A stored plane: `normal / 32767 . p + dist = 0`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Plane {
    /// The unit normal times 32767.
    pub normal: [i16; 3],
    /// The signed distance of the origin from the plane.
    pub dist: i16,
}

/// Which of a cell's three lists the game files a triangle in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, Serialize, JsonSchema)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// The stored ny is above 16383.
    Floor,
    /// Neither floor nor ceiling.
    Wall,
    /// The stored ny is below -26213.
    Ceiling,
}

/// Why the plane rule has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPlane {
    /// A vertex index is past the array.
    BadIndex,
    /// The corners lie on one line.
    NoArea,
    /// The right `dist`, given here, does not fit in 16 bits.
    DistOverflow(i32),
}

pub fn vector(v: Vertex) -> DVec3 {
    DVec3::from_array(v.map(f64::from))
}

/// (B-A) x (C-B), which is exact.
pub fn cross(corners: [Vertex; 3]) -> DVec3 {
    let [a, b, c] = corners.map(vector);
    (b - a).cross(c - b)
}

pub fn centre(corners: [Vertex; 3]) -> [f32; 3] {
    (corners.map(vector).iter().sum::<DVec3>() / 3.0).as_vec3().to_array()
}

impl Plane {
    /// The game's wall test divides by the length of nx and nz, and a debug build stops if that is under 0.008.
    pub(crate) fn has_no_side(&self) -> bool {
        self.direction().x.hypot(self.direction().z) < 0.008
    }

    /// The plane rule: the normal is (B-A) x (C-B) made unit length in `f64`, times 32767, and `dist` is
    /// -(n . A). All are rounded to nearest, halves away from zero.
    ///
    /// ```
    /// let plane = plumb64::Plane::through([[0, 20, 0], [0, 20, 100], [100, 20, 0]]).unwrap();
    /// assert_eq!((plane.normal, plane.dist), ([0, 32767, 0], -20));
    /// ```
    pub fn through(corners: [Vertex; 3]) -> Result<Self, NoPlane> {
        Self::facing(cross(corners), corners[0])
    }

    /// The plane through `point` that faces `direction`, which may have any length.
    pub(crate) fn facing(direction: DVec3, point: Vertex) -> Result<Self, NoPlane> {
        let n = direction / direction.length();
        if !n.is_finite() {
            return Err(NoPlane::NoArea);
        }
        let dist = (-n.dot(vector(point))).round() as i32;
        let dist = i16::try_from(dist).map_err(|_| NoPlane::DistOverflow(dist))?;
        Ok(Self { normal: n.to_array().map(|v| (v * UNIT).round() as i16), dist })
    }

    /// Floor, wall or ceiling.
    pub fn class(&self) -> Class {
        match self.normal[1] {
            Class::LEAST_FLOOR_NORMAL.. => Class::Floor,
            ..-26213 => Class::Ceiling,
            _ => Class::Wall,
        }
    }

    /// The stored normal over 32767.
    pub(crate) fn direction(&self) -> DVec3 {
        vector(self.normal) / UNIT
    }

    /// The normal as the game's own `f32` arithmetic has it.
    pub(crate) fn floats(&self) -> [f32; 3] {
        self.normal.map(|s| f32::from(s) * (1.0 / 32767.0))
    }

    /// How far `p` is in front of the plane.
    pub(crate) fn distance(&self, p: DVec3) -> f64 {
        vector(self.normal).dot(p) / UNIT + f64::from(self.dist)
    }

    /// Degrees from level.
    pub(crate) fn slope(&self) -> Option<f64> {
        Some(self.direction().try_normalize()?.y.clamp(-1.0, 1.0).acos().to_degrees())
    }
}

impl Class {
    /// The stored y of the steepest floor's normal.
    pub(crate) const LEAST_FLOOR_NORMAL: i16 = 16384;
    pub(crate) const ALL: [Self; 3] = [Self::Floor, Self::Wall, Self::Ceiling];
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.normal;
        f.pad(&format!("{x} {y} {z} d {}", self.dist))
    }
}

impl fmt::Display for NoPlane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadIndex => f.write_str("a vertex index is past the array"),
            Self::NoArea => f.write_str("it has no area, so it has no plane"),
            Self::DistOverflow(dist) => write!(f, "its dist would be {dist}, which does not fit in 16 bits"),
        }
    }
}

impl std::error::Error for NoPlane {}
