//! What a patch means for each triangle that it names: the surface fields and flags that it sets.

use super::surfaces;
use crate::Result;
use crate::collision::delta::Delta;
use crate::collision::surface::FIELDS;
use crate::collision::{Mesh, Surface};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effects {
    /// How many surface types the mesh had that the patch was made on.
    types_before: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    surfaces: Vec<SetBits<[u32; 2]>>,
    /// The three bits above each vertex index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flags: Vec<SetBits<[u16; 3]>>,
}

/// On these triangles, the bits of `mask` become those of `value`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SetBits<Words> {
    triangles: Vec<usize>,
    mask: Words,
    value: Words,
}

impl Effects {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let mut surfaces = BTreeMap::<_, Vec<usize>>::new();
        let mut flags = BTreeMap::<_, Vec<usize>>::new();
        for (i, triangle) in new.triangles.iter().enumerate() {
            let surface = new.surface(i).unwrap_or_default();
            let flag_bits = triangle.flag_bits();
            let mut surface_mask = [u32::MAX; 2];
            let mut flag_mask = [7; 3];
            if is_same_triangle(old, new, i) {
                surface_mask = differing_fields(old.surface(i).unwrap_or_default(), surface);
                flag_mask = [0, 1, 2].map(|k| old.triangles[i].flag_bits()[k] ^ flag_bits[k]);
            }
            if surface_mask != [0; 2] {
                let value = [0, 1].map(|k| surface.0[k] & surface_mask[k]);
                surfaces.entry((surface_mask, value)).or_default().push(i);
            }
            if flag_mask != [0; 3] {
                let value = [0, 1, 2].map(|k| flag_bits[k] & flag_mask[k]);
                flags.entry((flag_mask, value)).or_default().push(i);
            }
        }
        Self { types_before: old.surfaces.len(), surfaces: rows(surfaces), flags: rows(flags) }
    }

    /// `mesh` with the geometry of `changes`, and with these effects.
    pub fn apply(&self, changes: &Delta, mesh: &Mesh) -> Result<Mesh> {
        let mut geometry = surfaces::without_types(changes, mesh);
        for change in &mut geometry.triangles {
            change.flags = None;
        }
        let mut patched = surfaces::as_numbered(&geometry, mesh)?;
        let missing = |i: usize| error!("it changes triangle {i}, which the mesh does not have");
        for SetBits { triangles, mask, value } in &self.flags {
            for &i in triangles {
                let triangle = patched.triangles.get_mut(i).ok_or_else(|| missing(i))?;
                let old = triangle.flag_bits();
                triangle.set_words(triangle.indices(), [0, 1, 2].map(|k| (old[k] & !mask[k]) | (value[k] & mask[k])));
            }
        }
        let mut wanted = surfaces::of_each_triangle(&patched);
        for SetBits { triangles, mask, value } in &self.surfaces {
            for &i in triangles {
                let Surface(words) = wanted.get_mut(i).ok_or_else(|| missing(i))?;
                *words = [0, 1].map(|k| (words[k] & !mask[k]) | (value[k] & mask[k]));
            }
        }
        if patched == *mesh && wanted == surfaces::of_each_triangle(mesh) {
            return Ok(patched);
        }
        // In a table of another length, the patch's numbers would add or drop types that are not its own.
        let has_same_length = mesh.surfaces.len() == self.types_before;
        let model = if has_same_length { surfaces::as_numbered(changes, mesh).ok() } else { None };
        surfaces::assign(&mut patched, &wanted, model)?;
        Ok(patched)
    }
}

fn rows<Words>(triangles_by_change: BTreeMap<(Words, Words), Vec<usize>>) -> Vec<SetBits<Words>> {
    triangles_by_change.into_iter().map(|((mask, value), triangles)| SetBits { triangles, mask, value }).collect()
}

/// Whether triangle `i` is the same one in both meshes, if perhaps flipped, moved or with renumbered vertices.
fn is_same_triangle(old: &Mesh, new: &Mesh, i: usize) -> bool {
    let vertices = |mesh: &Mesh| {
        let mut indices = mesh.triangles.get(i)?.indices();
        indices.sort_unstable();
        Some(indices)
    };
    vertices(old) == vertices(new) || (old.place(i).is_some() && old.place(i) == new.place(i))
}

/// All the bits of each field that differs, and each differing bit that is in no field.
fn differing_fields(old: Surface, new: Surface) -> [u32; 2] {
    let mut mask = [0, 1].map(|k| old.0[k] ^ new.0[k]);
    for field in FIELDS.iter().filter(|field| field.get(old) != field.get(new)) {
        mask[field.word] |= field.bits(field.most());
    }
    mask
}
