//! The meshes of a log while it is read. Only each scene's latest is kept, however many the log holds.

use super::mesh_changes::MeshChanges;
use crate::collision::{Game, Mesh};
use crate::error::{Context, Result};
use crate::formats::zscene::Binary;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Of all the scenes together. A game of 500 scenes of the largest size has fewer.
const MOST_RECORDS: usize = 24 << 20;

#[derive(Default)]
pub struct LogMeshes<'a> {
    latest: FxHashMap<(Game, u16), Latest>,
    records: usize,
    /// Version 1 stores whole meshes and may go back to any. They stay packed until a scene names one.
    packed: FxHashMap<String, &'a [u8]>,
}

#[derive(Clone, Default)]
struct Latest {
    mesh: Rc<Mesh>,
    /// Its name in version 1.
    id: Option<String>,
}

pub fn records(mesh: &Mesh) -> usize {
    mesh.triangles.len() + mesh.vertices.len() + mesh.surfaces.len() + mesh.water_boxes.len()
}

impl<'a> LogMeshes<'a> {
    /// The scene's mesh from now on. The first is told as changes to an empty one.
    pub fn change(&mut self, scene: (Game, u16), changes: Option<&MeshChanges>) -> Result<Rc<Mesh>> {
        let old = self.latest.get(&scene).cloned().unwrap_or_default().mesh;
        match changes {
            Some(changes) => self.keep(scene, changes.apply(&old).context("a mesh in it is damaged")?, None),
            None => Ok(old),
        }
    }

    /// `member` is the gzip member of a version 1 mesh.
    pub fn note_whole(&mut self, id: String, member: &'a [u8]) {
        self.packed.insert(id, member);
    }

    pub fn switch_to_whole(&mut self, scene: (Game, u16), id: String) -> Result<Rc<Mesh>> {
        if let Some(latest) = self.latest.get(&scene).filter(|latest| latest.id.as_ref() == Some(&id)) {
            return Ok(latest.mesh.clone());
        }
        let member = self.packed.get(&id).ok_or_else(|| error!("a scene in it names a mesh that it does not hold"))?;
        let file = super::log::whole_mesh(member).and_then(|bytes| Binary::scene(&bytes)?.read(None).ok());
        self.keep(scene, file.ok_or_else(|| error!("a mesh in it is damaged"))?.mesh, Some(id))
    }

    fn keep(&mut self, scene: (Game, u16), mesh: Mesh, id: Option<String>) -> Result<Rc<Mesh>> {
        let mesh = Rc::new(mesh);
        let replaced = self.latest.insert(scene, Latest { mesh: mesh.clone(), id });
        self.records = self.records + records(&mesh) - replaced.map_or(0, |old| records(&old.mesh));
        if self.records > MOST_RECORDS {
            bail!("its scenes have more than {MOST_RECORDS} records in all");
        }
        Ok(mesh)
    }
}
