//! Surfaces for the triangles of an OBJ whose groups have no tag. SharpOcarina takes those from its project.

use crate::collision::lint::Owner;
use crate::collision::{Mesh, Surface, Vertex};
use crate::text;
use rustc_hash::FxHashMap;

/// Gives each of the `untagged` triangles of `mesh` the surface and flags of the triangle that `scene` has in the
/// same place. Returns a note on what was done.
pub fn keep_surfaces(mesh: &mut Mesh, untagged: &[usize], scene: &Mesh, owner: Owner) -> Option<String> {
    if untagged.is_empty() {
        return None;
    }
    let mut by_winding = FxHashMap::default();
    for (i, _, corners) in scene.whole() {
        by_winding.entry(least_first(corners)).or_insert(i);
    }
    let mut surface_indices: FxHashMap<Surface, usize> = mesh.surfaces.iter().copied().zip(0..).collect();
    let mut kept = 0;
    for &i in untagged {
        let Some([a, b, c]) = mesh.corners(i) else { continue };
        // The two sides of a wall may differ, so the side that faces the same way comes first.
        let twin = [[a, b, c], [a, c, b]].into_iter().find_map(|corners| by_winding.get(&least_first(corners)));
        let Some(&twin) = twin else { continue };
        let Some(surface) = scene.surface(twin) else { continue };
        let index = *surface_indices.entry(surface).or_insert_with(|| {
            mesh.surfaces.push(surface);
            mesh.surfaces.len() - 1
        });
        let triangle = &mut mesh.triangles[i];
        triangle.surface = index as u16;
        triangle.set_words(triangle.indices(), scene.triangles[twin].flag_bits());
        kept += 1;
    }
    let whose = if owner == Owner::Actor { "the actor's" } else { "the scene's" };
    Some(format!(
        "no tag gives the surface of {}: {kept} kept {whose}, and {} had no match there and got plain dirt",
        text::count(untagged.len(), "triangle"),
        untagged.len() - kept
    ))
}

/// The same winding, whichever corner came first.
fn least_first([a, b, c]: [Vertex; 3]) -> [Vertex; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}
