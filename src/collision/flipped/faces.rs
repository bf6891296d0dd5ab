//! The triangles that have a front and a back, wound as the game sees them.

use crate::collision::{Flag, MAX_VERTICES, Mesh, Vertex, cross, vector};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// The least cosine between a stored normal and its triangle's own. An exporter that takes planes before it rounds
/// the vertices can leave a sliver with a plane that says nothing about its corners.
const ALIGNED: f64 = 0.3;

pub struct OrientedFace {
    pub triangle: usize,
    /// The other triangles with these corners that face this way.
    pub copies: Vec<usize>,
    /// Anticlockwise as seen from the front.
    pub corners: [Vertex; 3],
    /// For each corner, a number that all corners in the same position share.
    pub welded: [u16; 3],
    pub normal: DVec3,
    pub area: f64,
}

impl OrientedFace {
    pub fn centre(&self) -> DVec3 {
        self.corners.map(vector).iter().sum::<DVec3>() / 3.0
    }
}

/// `front` is the direction that the game has a triangle face. Two-sided triangles are left out, as they are right
/// from either side, and so are those that the player passes through anyway.
pub fn of(mesh: &Mesh, sound: &[usize], front: impl Fn(usize) -> DVec3) -> Vec<OrientedFace> {
    let welded = weld(mesh);
    let mut faces: Vec<OrientedFace> = Vec::with_capacity(sound.len());
    let mut face_at: FxHashMap<[u16; 3], usize> = FxHashMap::default();
    face_at.reserve(sound.len());
    let mut is_two_sided = Vec::with_capacity(sound.len());
    for &triangle in sound {
        let Some(face) = face(mesh, triangle, front(triangle), &welded) else { continue };
        let mut place = face.welded;
        place.sort_unstable();
        let first = *face_at.entry(place).or_insert(faces.len());
        if first == faces.len() {
            faces.push(face);
            is_two_sided.push(false);
        } else if faces[first].normal.dot(face.normal) > 0.0 {
            faces[first].copies.push(triangle);
        } else {
            is_two_sided[first] = true;
        }
    }
    let mut is_two_sided = is_two_sided.into_iter();
    faces.retain(|_| is_two_sided.next() == Some(false));
    faces
}

/// For each vertex, the first that has its position.
fn weld(mesh: &Mesh) -> Vec<u16> {
    let mut first_at: FxHashMap<Vertex, u16> = FxHashMap::default();
    let vertices = mesh.vertices.iter().take(MAX_VERTICES);
    first_at.reserve(vertices.len());
    vertices.zip(0..).map(|(&position, index)| *first_at.entry(position).or_insert(index)).collect()
}

fn face(mesh: &Mesh, triangle: usize, front: DVec3, welded: &[u16]) -> Option<OrientedFace> {
    let record = &mesh.triangles[triangle];
    let mut corners = mesh.corners(triangle)?;
    let mut welded = record.indices().map(|index| welded[usize::from(index)]);
    let mut normal = cross(corners).try_normalize()?;
    let alignment = normal.dot(front.try_normalize()?);
    if alignment.abs() < ALIGNED || Flag::IGNORE_ACTORS.on(record) {
        return None;
    }
    if alignment < 0.0 {
        corners.swap(1, 2);
        welded.swap(1, 2);
        normal = -normal;
    }
    Some(OrientedFace { triangle, copies: Vec::new(), corners, welded, normal, area: cross(corners).length() / 2.0 })
}
