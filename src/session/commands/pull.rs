//! The edits that a running game has, in the terms of an editor's own mesh, so that it can take them over.

use crate::collision::delta::changed_triangles;
use crate::collision::diff::Diff;
use crate::collision::surface::FIELDS;
use crate::collision::{Flag, Mesh, Vertex, cross};
use crate::formats::inline_mesh::SentTriangle;
use crate::formats::obj;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Triangles and vertices are numbered as they were sent, except in `unmapped`, where they are the game's.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct PullDocument {
    pub flipped: Vec<usize>,
    pub moved: Vec<MovedVertex>,
    pub surfaces: Vec<ChangedSurface>,
    /// A sentence for each edit that the mesh has no place for.
    pub unmapped: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct MovedVertex {
    /// All that were welded into it.
    pub vertices: BTreeSet<usize>,
    pub to: Vertex,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ChangedSurface {
    pub triangles: Vec<usize>,
    pub fields: BTreeMap<&'static str, u32>,
    pub flags: Vec<&'static str>,
    /// The same as SharpOcarina's tags.
    pub tags: String,
}

/// `before` and `after` are the game's mesh around the edits, and are numbered alike. What `sent` has already is left out.
pub fn pull(before: &Mesh, after: &Mesh, sent: &Mesh, origins: &[SentTriangle]) -> PullDocument {
    let mut pulled = PullDocument::default();
    pulled.add_moved_vertices(before, after, sent, origins);
    let twins = [before, after].map(|mesh| (mesh, Diff::between(mesh, sent).successor));
    for i in changed_triangles(before, after) {
        let (Some(&old), new) = (before.triangles.get(i), after.triangles[i]) else {
            pulled.unmapped.extend(
                twins[1].1[i].is_none().then(|| format!("triangle {i} was added by `mend`, and the model lacks it")),
            );
            continue;
        };
        let is_flipped = old.indices() != new.indices();
        let has_new_surface = (before.surface(i), old.flag_bits()) != (after.surface(i), new.flag_bits());
        if old.plane != new.plane && after.computed_plane(i).is_ok_and(|plane| plane != new.plane) {
            pulled.unmapped.push(format!("triangle {i} has a normal that was set by hand, which a model cannot hold"));
        }
        if !is_flipped && !has_new_surface {
            continue;
        }
        let twin = twins.iter().find_map(|(mesh, successors)| Some((*mesh, successors[i]?)));
        let Some((alike, twin)) = twin.filter(|&(_, twin)| origins[twin].sent_vertices.is_some()) else {
            pulled.unmapped.push(format!("triangle {i} was edited, and the model has no face in its place"));
            continue;
        };
        let wound_as_edited = new.indices().map(|vertex| alike.vertices[usize::from(vertex)]);
        if is_flipped && sent.corners(twin).is_some_and(|corners| cross(corners).dot(cross(wound_as_edited)) < 0.0) {
            pulled.flipped.push(origins[twin].sent_triangle);
        }
        if has_new_surface && obj::tags_of(after, i) != obj::tags_of(sent, twin) {
            pulled.add_surface(after, i, origins[twin].sent_triangle);
        }
    }
    pulled
}

impl PullDocument {
    fn add_moved_vertices(&mut self, before: &Mesh, after: &Mesh, sent: &Mesh, origins: &[SentTriangle]) {
        for (vertex, (&from, &to)) in before.vertices.iter().zip(&after.vertices).enumerate() {
            if from == to {
                continue;
            }
            let mut vertices = BTreeSet::new();
            for (i, _, corners) in sent.whole() {
                let sent_corners = origins[i].sent_vertices.into_iter().flatten().zip(corners);
                vertices.extend(sent_corners.filter(|&(_, corner)| corner == from).map(|(number, _)| number));
            }
            if !vertices.is_empty() {
                self.moved.push(MovedVertex { vertices, to });
            } else if !sent.vertices.contains(&to) {
                self.unmapped.push(format!("vertex {vertex} was moved, and the model has none where it was"));
            }
        }
    }

    fn add_surface(&mut self, mesh: &Mesh, triangle: usize, sent_triangle: usize) {
        let tags = obj::tags_of(mesh, triangle);
        if let Some(known) = self.surfaces.iter_mut().find(|known| known.tags == tags) {
            return known.triangles.push(sent_triangle);
        }
        let surface = mesh.surface(triangle).unwrap_or_default();
        let fields = FIELDS.iter().map(|field| (field.name, field.get(surface))).collect();
        let flags = Flag::names(&mesh.triangles[triangle]);
        self.surfaces.push(ChangedSurface { triangles: vec![sent_triangle], fields, flags, tags });
    }
}
