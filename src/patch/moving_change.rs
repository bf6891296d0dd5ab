//! What a change makes of a moving mesh, and vetting that for the actors that have it.

use super::change::{Proposal, StepRequest};
use super::edit::{Edit, Edited};
use super::report::Skipped;
use super::untagged::keep_surfaces;
use crate::collision::diff::Diff;
use crate::collision::lint::Owner;
use crate::collision::{Engine, Mesh, NoPlane, Surface, Transform};
use crate::error::{Context, Result};
use crate::level::{FileKind, Scene};
use crate::text;
use rustc_hash::FxHashSet;

/// The game cuts corners down to whole units, which can put those of a narrower triangle in one line.
const NARROWEST: f32 = 1.5;

/// A moving mesh, and where each of the actors that share it has it.
#[derive(Clone, Copy)]
pub struct MovingMesh<'a> {
    pub mesh: &'a Mesh,
    pub transforms: &'a [Transform],
    pub engine: Engine,
}

impl MovingMesh<'_> {
    pub fn edited(&self, edit: &Edit) -> Result<Edited> {
        self.propose(StepRequest::Edit(edit)).map(|proposal| proposal.edited)
    }

    pub(super) fn propose(&self, request: StepRequest) -> Result<Proposal> {
        let edited = match request {
            StepRequest::Edit(Edit::Normal { .. }) => bail!(
                "the game recomputes a moving mesh's planes from its corners, so a normal that is set would do nothing; \
                 `flip` turns a triangle over, and `move-vertex` tilts it"
            ),
            StepRequest::Edit(_) => request.propose(self.mesh, Owner::Actor, self.engine, [1; 3])?.edited,
            StepRequest::Apply { patch, name } => {
                Edited { mesh: patch.apply(self.mesh).context(name)?, ..Edited::default() }
            }
            StepRequest::Load { file, fix, .. } => self.loaded(file, fix),
        };
        let new = &edited.mesh;
        new.within_limits()?;
        let is_load = matches!(request, StepRequest::Load { .. });
        let deadly = self.deadly_in(new);
        if !deadly.is_empty() {
            bail!(
                "the mesh would crash the game at {}: a bad vertex index, or a level face that is under {NARROWEST} units \
                 wide at this actor's scale. Nothing was written{}",
                text::triangles(&deadly),
                if is_load { "; --fix drops them" } else { "" }
            );
        }
        if new.triangles.is_empty() {
            bail!("the mesh has no triangles; nothing was loaded");
        }
        let size = |mesh: &Mesh| (mesh.vertices.len(), mesh.triangles.len());
        let diff = (is_load || size(new) != size(self.mesh)).then(|| Diff::between(self.mesh, new));
        Ok(Proposal { edited, diff })
    }

    /// The game files a triangle with no area as a wall, and keeps its stored normal, whose nx and nz it divides by.
    /// Those that the present mesh has are its author's, and may stay.
    fn deadly_in(&self, new: &Mesh) -> Vec<usize> {
        let is_deadly = |mesh: &Mesh, i: usize| {
            let is_narrow = |corners| self.transforms.iter().any(|transform| transform.width(corners) < NARROWEST);
            mesh.corners(i).is_none_or(|corners| mesh.triangles[i].plane.has_no_side() && is_narrow(corners))
        };
        let deadly = |mesh: &Mesh| (0..mesh.triangles.len()).filter(|&i| is_deadly(mesh, i)).collect::<Vec<_>>();
        let known: FxHashSet<_> = deadly(self.mesh).into_iter().map(|i| self.mesh.place(i)).collect();
        let is_known = |i: usize| match new.place(i) {
            None => self.mesh.triangles.get(i) == new.triangles.get(i) && self.mesh.place(i).is_none(),
            place => known.contains(&place),
        };
        deadly(new).into_iter().filter(|&i| !is_known(i)).collect()
    }

    /// Its planes and bounds do not matter.
    fn loaded(&self, file: &Scene, fix: bool) -> Edited {
        let (mut mesh, mut notes) = (file.mesh.clone(), file.source.notes.clone());
        notes.extend(keep_surfaces(&mut mesh, &file.source.untagged, self.mesh, Owner::Actor));
        let mut dropped = if fix { self.deadly_in(&mesh) } else { Vec::new() };
        if file.source.kind == FileKind::Obj {
            dropped.extend((0..mesh.triangles.len()).filter(|&i| mesh.computed_plane(i) == Err(NoPlane::NoArea)));
            dropped.sort_unstable();
            dropped.dedup();
        }
        let kept = (0..mesh.triangles.len()).filter(|i| dropped.binary_search(i).is_err());
        mesh.triangles = kept.map(|i| mesh.triangles[i]).collect();
        mesh.surfaces.resize(mesh.surfaces_in_use(), Surface::default());
        if file.source.lacks_water {
            mesh.water_boxes.clone_from(&self.mesh.water_boxes);
        }
        notes.extend(self.other_scale(&mesh));
        let skip = |triangle| Skipped { triangle, reason: "dropped: it has a bad index, or next to no area".into() };
        Edited { mesh, skipped: dropped.into_iter().map(skip).collect(), notes }
    }

    fn other_scale(&self, new: &Mesh) -> Option<String> {
        const SUSPECT: f32 = 5.0;
        let scale = self.transforms.first()?.scale;
        let size = |mesh: &Mesh| [0, 1, 2].map(|k| (mesh.extent().size()[k] as f32 * scale[k].abs()).round());
        let (old_size, new_size) = (size(self.mesh), size(new));
        let [old_span, new_span] = [old_size, new_size].map(|size| size.into_iter().fold(1.0, f32::max));
        (new_span > SUSPECT * old_span || old_span > SUSPECT * new_span).then(|| {
            format!(
                "the mesh looks like another scale: at the actor's, which is {}, it measures {}, and the one before it {}. \
                 Export it at the actor's scale, or for an OBJ give --scale",
                scale[0],
                text::join(new_size, " x "),
                text::join(old_size, " x ")
            )
        })
    }
}
