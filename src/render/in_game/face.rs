//! One triangle of the overlay, and the nine vertices that draw it.

use crate::collision::Mesh;
use crate::render::ink::{self, Rgb};
use glam::Vec3;

pub const VERTEX: usize = 16;
/// Three for the corners, three just inside them, and three for the back.
pub const VERTICES: usize = 9;
pub const FACE: usize = VERTICES * VERTEX;
/// The edge is a band between the first two sets. Then come the inside and the back.
pub const TRIANGLES: [[u8; 3]; 8] =
    [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5], [3, 4, 5], [6, 8, 7]];

const EDGE_WIDTH: f32 = 2.5;
/// So far before a surface, a face wins against the room's own model in the depth buffer.
pub const LIFT: f32 = 2.0;
/// It is off every axis, so that no two sides of a box get the same shade.
const TOWARDS_LIGHT: Vec3 = Vec3::new(0.5, 0.83, 0.25);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Solid,
    Translucent,
    ThroughWalls,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Back {
    /// In a colour that no front has.
    Marked,
    /// The same, but weak. Where the room has no model, the far sides of a block show through its near ones.
    Faint,
    /// For what has no wrong side, such as water or an arrow.
    LikeFront,
    /// Another face is there.
    Hidden,
}

#[derive(Debug, Clone, Copy)]
pub struct DrawnFace {
    /// Anticlockwise, seen from the front.
    pub corners: [Vec3; 3],
    pub fill: Rgb,
    pub alpha: u8,
    pub edge: Rgb,
    pub back: Back,
    /// How far before its surface each side is drawn.
    pub lift: f32,
    pub finish: Finish,
}

impl DrawnFace {
    pub fn new(corners: [Vec3; 3], fill: Rgb, finish: Finish) -> Self {
        let alpha = match finish {
            Finish::Solid => 0xFF,
            Finish::Translucent => 0x70,
            Finish::ThroughWalls => 0x90,
        };
        Self { corners, fill, alpha, edge: ink::shade(fill, 0.25), back: Back::Marked, lift: LIFT, finish }
    }

    /// A triangle of a mesh. Its front is the side that the stored normal faces, as that is the side that the game tests.
    pub fn of(mesh: &Mesh, triangle: usize, fill: Rgb, finish: Finish) -> Option<Self> {
        let mut face = Self::new(mesh.corners(triangle)?.map(|corner| corner.map(f32::from).into()), fill, finish);
        if face.normal().dot(mesh.triangles[triangle].plane.floats().into()) < 0.0 {
            face.corners.swap(1, 2);
        }
        Some(face)
    }

    /// The game's lighting is off for the overlay, so the shade is in the colour.
    pub fn shaded(self) -> Self {
        Self { fill: ink::shade(self.fill, 0.72 + 0.28 * self.normal().dot(TOWARDS_LIGHT)), ..self }
    }

    /// Zero if it has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - b).normalize_or_zero()
    }

    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }

    /// The square of the distance to the box around it.
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        let [a, b, c] = self.corners;
        point.distance_squared(point.max(a.min(b).min(c)).min(a.max(b).max(c)))
    }

    /// The corners of what the edge leaves. On a small triangle the edge is narrower.
    fn inside(&self) -> [Vec3; 3] {
        let [a, b, c] = self.corners;
        let sides = [b.distance(c), c.distance(a), a.distance(b)];
        let perimeter = sides.iter().sum::<f32>().max(1.0);
        let incentre = (a * sides[0] + b * sides[1] + c * sides[2]) / perimeter;
        let inradius = (b - a).cross(c - a).length() / perimeter;
        let share = (EDGE_WIDTH / inradius).min(0.3);
        self.corners.map(|corner| corner.lerp(incentre, share))
    }

    pub fn vertices(&self) -> [u8; FACE] {
        let lift = self.normal() * self.lift;
        let (mut bytes, mut count) = ([0; FACE], 0);
        let mut add = |corner: Vec3, [r, g, b]: Rgb, alpha: u8| {
            let position = corner.round().to_array().map(|coordinate| (coordinate as i16).to_be_bytes());
            let vertex = &mut bytes[count * VERTEX..][..VERTEX];
            vertex[..6].copy_from_slice(position.as_flattened());
            vertex[12..].copy_from_slice(&[r, g, b, alpha]);
            count += 1;
        };
        for corner in self.corners {
            add(corner + lift, self.edge, 0xFF);
        }
        for corner in self.inside() {
            add(corner + lift, self.fill, self.alpha);
        }
        // A back has no edge, so its corners differ in shade, which tells one from the next.
        for (corner, shade) in self.corners.into_iter().zip([1.0, 0.8, 0.6]) {
            match self.back {
                Back::Marked => add(corner - lift, ink::shade(ink::BACK.rgb, shade), self.alpha),
                Back::Faint => add(corner - lift, ink::shade(ink::BACK.rgb, shade), self.alpha / 3),
                Back::LikeFront => add(corner - lift, self.fill, self.alpha),
                Back::Hidden => add(Vec3::ZERO, [0; 3], 0),
            }
        }
        bytes
    }
}
