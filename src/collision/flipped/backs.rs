//! Walls that have two sides, though the sides have different triangles.

use super::faces::OrientedFace;
use super::patches::Patch;
use crate::collision::geometry::crossing;

/// The two sides lie no further apart than this.
const THICKEST: f64 = 2.0;
/// The greatest cosine between their normals.
const OPPOSITE: f64 = -0.99;
/// After this many pairs of faces, which only a pile of triangles takes, no more backs are looked for.
const MOST_WORK: usize = 20_000_000;

pub struct Backs<'a> {
    faces: &'a [OrientedFace],
    work: usize,
}

impl<'a> Backs<'a> {
    pub fn among(faces: &'a [OrientedFace]) -> Self {
        Self { faces, work: 0 }
    }

    /// Whether a patch has another face on its back along most of its borders. It is then right from either side, as the
    /// outside of a room is that also has an inside.
    pub fn is_two_sided(&mut self, patch: &Patch) -> bool {
        let all: f64 = patch.borders.iter().map(|border| border.length).sum();
        let backed = patch.borders.iter().filter(|border| self.has_a_back(border.face));
        backed.map(|border| border.length).sum::<f64>() > all / 2.0
    }

    fn has_a_back(&mut self, face: usize) -> bool {
        self.work = self.work.saturating_add(self.faces.len());
        let (face, centre) = (&self.faces[face], self.faces[face].centre());
        let [front, back] = [THICKEST, -THICKEST].map(|step| (centre + face.normal * step).as_vec3().to_array());
        let is_its_back = |other: &OrientedFace| {
            other.normal.dot(face.normal) < OPPOSITE && crossing(other.corners, front, back).is_some()
        };
        self.work < MOST_WORK && self.faces.iter().any(is_its_back)
    }
}
