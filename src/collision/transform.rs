//! Where an actor puts its collision.

use super::Vertex;
use glam::{Mat3, Vec3};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Transform {
    pub scale: [f32; 3],
    /// About x, y and z, with 65536 to a turn.
    pub rotation: [i16; 3],
    pub position: [f32; 3],
}

impl Transform {
    /// A point of the model in the world. The game's sines come from a table, so its own may be a unit away.
    pub fn point(&self, in_model: [f32; 3]) -> [f32; 3] {
        let [x, y, z] = self.rotation.map(|angle| f32::from(angle) * std::f32::consts::PI / 32768.0);
        let scaled = Vec3::from(in_model) * Vec3::from(self.scale);
        let rotation = Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z);
        (rotation * scaled + Vec3::from(self.position)).into()
    }

    /// The game cuts off the fraction.
    pub fn vertex(&self, in_model: Vertex) -> Vertex {
        self.point(in_model.map(f32::from)).map(|coordinate| coordinate as i16)
    }

    /// A triangle's least height, at this scale.
    pub fn width(&self, corners: [Vertex; 3]) -> f32 {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.map(f32::from)) * Vec3::from(self.scale));
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).cross(c - a).length() / longest.max(f32::MIN_POSITIVE)
    }
}
