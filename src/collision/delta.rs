//! An edit as data: the numbers that it changes, by index, and the hash that names the mesh it was made on.

use super::{Bounds, Mesh, Surface, Vertex, WaterBox};
use crate::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What turns one mesh into another. Whatever it leaves out stays as it is, so the game's own changes survive it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Delta {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vertices: Vec<VertexChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub triangles: Vec<TriangleChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub surfaces: Vec<SurfaceChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub water_boxes: Option<Vec<WaterBox>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    pub vertices: u16,
    pub triangles: u16,
    pub surfaces: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VertexChange {
    pub index: usize,
    pub position: Vertex,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TriangleChange {
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertices: Option<[u16; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<[i16; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dist: Option<i16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<[u16; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<u16>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SurfaceChange {
    pub index: usize,
    pub words: [u32; 2],
}

fn if_new<T: PartialEq>(old: T, new: T) -> Option<T> {
    (old != new).then_some(new)
}

/// Each index at which `new` differs from `old`, which is taken to go on with default values.
fn differing<'a, T: Copy + Default + PartialEq>(
    old: &'a [T],
    new: &'a [T],
) -> impl Iterator<Item = (usize, T, T)> + 'a {
    let pairs = new.iter().enumerate().map(|(i, &value)| (i, old.get(i).copied().unwrap_or_default(), value));
    pairs.filter(|(_, old, new)| old != new)
}

impl Delta {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let counts = |mesh: &Mesh| Counts {
            vertices: mesh.vertices.len() as u16,
            triangles: mesh.triangles.len() as u16,
            surfaces: mesh.surfaces.len() as u32,
        };
        let triangles = differing(&old.triangles, &new.triangles).map(|(index, old, new)| TriangleChange {
            index,
            vertices: if_new(old.indices(), new.indices()),
            normal: if_new(old.plane.normal, new.plane.normal),
            dist: if_new(old.plane.dist, new.plane.dist),
            flags: if_new(old.flag_bits(), new.flag_bits()),
            surface: if_new(old.surface, new.surface),
        });
        let vertices =
            differing(&old.vertices, &new.vertices).map(|(index, _, position)| VertexChange { index, position });
        let surfaces =
            differing(&old.surfaces, &new.surfaces).map(|(index, _, new)| SurfaceChange { index, words: new.0 });
        Self {
            counts: if_new(counts(old), counts(new)),
            bounds: if_new(old.bounds, new.bounds),
            vertices: vertices.collect(),
            triangles: triangles.collect(),
            surfaces: surfaces.collect(),
            water_boxes: if_new(&old.water_boxes, &new.water_boxes).cloned(),
        }
    }

    /// Leaves `mesh` half-changed if it fails.
    pub fn apply(&self, mesh: &mut Mesh) -> Result<()> {
        if let Some(counts) = self.counts {
            if counts.surfaces > 1 << 16 {
                bail!("{} surface types are more than a triangle can name", counts.surfaces);
            }
            mesh.vertices.resize(counts.vertices.into(), Vertex::default());
            mesh.triangles.resize(counts.triangles.into(), Default::default());
            mesh.surfaces.resize(counts.surfaces as usize, Surface::default());
        }
        mesh.bounds = self.bounds.unwrap_or(mesh.bounds);
        let missing = |what: &str, index: usize| error!("it changes {what} {index}, which the mesh does not have");
        for change in &self.vertices {
            *mesh.vertices.get_mut(change.index).ok_or_else(|| missing("vertex", change.index))? = change.position;
        }
        for change in &self.surfaces {
            mesh.surfaces.get_mut(change.index).ok_or_else(|| missing("surface", change.index))?.0 = change.words;
        }
        for change in &self.triangles {
            let t = mesh.triangles.get_mut(change.index).ok_or_else(|| missing("triangle", change.index))?;
            let (indices, flags) = (change.vertices.unwrap_or(t.indices()), change.flags.unwrap_or(t.flag_bits()));
            t.set_words(indices, flags);
            if (t.indices(), t.flag_bits()) != (indices, flags) {
                bail!("triangle {} has a vertex index past 8191 or flags past 7", change.index);
            }
            t.plane.normal = change.normal.unwrap_or(t.plane.normal);
            t.plane.dist = change.dist.unwrap_or(t.plane.dist);
            t.surface = change.surface.unwrap_or(t.surface);
        }
        if let Some(water_boxes) = &self.water_boxes {
            mesh.water_boxes.clone_from(water_boxes);
        }
        Ok(())
    }
}

/// A hash of what the game never rewrites in play: bounds, vertices, vertex indices and planes.
pub fn fingerprint(mesh: &Mesh) -> String {
    let mut halves: Vec<i16> = vec![mesh.vertices.len() as i16, mesh.triangles.len() as i16];
    halves.extend([mesh.bounds.min, mesh.bounds.max].as_flattened());
    halves.extend(mesh.vertices.as_flattened());
    for triangle in &mesh.triangles {
        halves.extend(triangle.indices().map(|index| index as i16));
        halves.extend(triangle.plane.normal);
        halves.push(triangle.plane.dist);
    }
    let bytes: Vec<u8> = halves.into_iter().flat_map(i16::to_be_bytes).collect();
    hex::encode(&Sha256::digest(bytes)[..16])
}

/// The triangles whose record, corners or surface differ between two meshes, by index.
pub fn changed_triangles(old: &Mesh, new: &Mesh) -> Vec<usize> {
    let seen = |mesh: &Mesh, i: usize| (mesh.triangles.get(i).copied(), mesh.corners(i), mesh.surface(i));
    (0..new.triangles.len()).filter(|&i| seen(old, i) != seen(new, i)).collect()
}
