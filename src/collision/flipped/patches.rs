//! Faces joined into patches that face one way, and the borders at which two patches disagree.

use super::faces::OrientedFace;
use super::seams::Seam;
use crate::collision::{Groups, vector};

/// Two faces whose normals are closer than this cosine and which disagree merely overlap, as a ramp does the floor
/// that it lies on. Turning either would make a blade of them.
const OVERLAPPING: f64 = 0.5;
/// Two faces whose normals are further apart than this cosine and which disagree are one smooth surface.
const SMOOTH: f64 = -0.7;
/// A slope whose normal has less y than this is a roof, and no ground to walk on.
const ROOF: f64 = 0.8;
/// A face whose normal has less y than this is a level ceiling.
const LEVEL_CEILING: f64 = -0.95;

#[derive(Default)]
pub struct Patch {
    pub faces: Vec<usize>,
    pub area: f64,
    /// The length of its edges that do not lie between two of its own faces.
    pub outline: f64,
    pub borders: Vec<Border>,
}

/// A seam at which a patch disagrees with another.
pub struct Border {
    /// Its own face there.
    pub face: usize,
    pub other: usize,
    pub length: f64,
    /// The surface goes on across it with no corner. An awning does not go on from the roof that it sticks out of.
    pub is_smooth: bool,
}

impl Patch {
    /// That of a long thin triangle with this area and outline.
    pub fn width(&self) -> f64 {
        4.0 * self.area / self.outline
    }
}

/// The patches that disagree with another.
pub fn in_dispute(faces: &[OrientedFace], seams: &[Seam]) -> Vec<Patch> {
    let cosine = |seam: &Seam| faces[seam.faces[0]].normal.dot(faces[seam.faces[1]].normal);
    let mut groups = Groups::new(faces.len());
    for seam in seams.iter().filter(|seam| seam.agrees) {
        groups.join(seam.faces[0], seam.faces[1]);
    }

    let mut patches: Vec<Patch> = Vec::new();
    let mut patch_of_group = vec![None; faces.len()];
    for seam in seams.iter().filter(|seam| !seam.agrees && cosine(seam) < OVERLAPPING) {
        let sides = seam.faces.map(|face| groups.first(face));
        if sides[0] == sides[1] {
            continue;
        }
        let [a, b] = sides.map(|group| {
            *patch_of_group[group].get_or_insert_with(|| {
                patches.push(Patch::default());
                patches.len() - 1
            })
        });
        let border = |[face, beyond]: [usize; 2], other: usize| {
            let is_an_eave = faces[face].normal.y < LEVEL_CEILING && faces[beyond].normal.y < ROOF;
            Border { face, other, length: seam.length, is_smooth: cosine(seam) < SMOOTH && !is_an_eave }
        };
        patches[a].borders.push(border(seam.faces, b));
        patches[b].borders.push(border([seam.faces[1], seam.faces[0]], a));
    }

    for (index, face) in faces.iter().enumerate() {
        let Some(patch) = patch_of_group[groups.first(index)] else { continue };
        let [a, b, c] = face.corners.map(vector);
        patches[patch].faces.push(index);
        patches[patch].area += face.area;
        patches[patch].outline += a.distance(b) + b.distance(c) + c.distance(a);
    }
    for seam in seams.iter().filter(|seam| seam.agrees) {
        if let Some(patch) = patch_of_group[groups.first(seam.faces[0])] {
            patches[patch].outline -= 2.0 * seam.length;
        }
    }
    patches
}
