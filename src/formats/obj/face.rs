//! One triangle of an OBJ, before its vertices are rounded and welded.

use crate::collision::{Plane, Triangle, Vertex, cross};
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone)]
pub struct ObjFace {
    /// Indices into the file's positions.
    pub corners: [usize; 3],
    /// Which of its line's corners those are.
    pub slots: [usize; 3],
    /// With its surface and flags, but no vertices or plane yet.
    pub record: Triangle,
    /// Whether its group's name gives its surface.
    pub is_tagged: bool,
    /// The name of its group, or else of its object; empty if it has neither.
    pub group: Arc<str>,
    pub line: usize,
}

pub fn fits_a_vertex(position: DVec3) -> bool {
    position.round().to_array().iter().all(|coordinate| (-32768.0..=32767.0).contains(coordinate))
}

pub fn rounded(position: DVec3) -> Vertex {
    position.round().to_array().map(|coordinate| coordinate as i16)
}

impl ObjFace {
    pub fn vertices(&self, positions: &[DVec3]) -> [Vertex; 3] {
        self.corners.map(|corner| rounded(positions[corner]))
    }

    /// The way that it faces in the model, at any length.
    pub fn exact_normal(&self, positions: &[DVec3]) -> DVec3 {
        let [a, b, c] = self.corners.map(|corner| positions[corner]);
        (b - a).cross(c - b)
    }

    /// A face that rounding has left no area faces as it does in the model, or else up, since a zero normal would
    /// crash the game.
    pub fn plane(&self, positions: &[DVec3]) -> Plane {
        let vertices = self.vertices(positions);
        let normals = [cross(vertices), self.exact_normal(positions)];
        let normal = normals.into_iter().find(|normal| normal.length() > 1e-6).unwrap_or(DVec3::Y);
        // Where `dist` does not fit, the normal is still right, and `check` names the overflow.
        Plane::facing(normal, vertices[0]).or_else(|_| Plane::facing(normal, [0; 3])).unwrap_or_default()
    }
}
