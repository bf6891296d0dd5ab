//! Telling the meshes of one scene apart.

use crate::collision::Mesh;
use crate::formats::records::encode;
use sha2::{Digest, Sha256};

/// A hash of the bounds, the vertices, the triangles and their surfaces. Water is left out, as it moves in play.
pub fn name_of(mesh: &Mesh) -> String {
    let mut hasher = Sha256::new();
    hasher.update(encode(&[mesh.bounds.min, mesh.bounds.max]));
    hasher.update(encode(&mesh.vertices));
    hasher.update(encode(&mesh.triangles));
    hasher.update(encode(&mesh.surfaces[..mesh.surfaces_in_use().min(mesh.surfaces.len())]));
    hex::encode(&hasher.finalize()[..6])
}
