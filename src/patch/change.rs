//! What can be asked of a mesh, in a game or in a file, and the mesh that it gives.

use super::edit::{Edit, Edited};
use super::history::History;
use super::load;
use crate::collision::delta::changed_triangles;
use crate::collision::diff::Diff;
use crate::collision::lint::Owner;
use crate::collision::{Engine, Mesh};
use crate::error::{Context, Result};
use crate::formats::patch_file::PatchFile;
use crate::level::{FileKind, Scene};
use crate::text;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// One that makes a new step of the history.
    Step(StepRequest<'a>),
    Undo {
        all: bool,
    },
    Redo,
    /// To any position of the history.
    GoTo(usize),
}

#[derive(Clone, Copy)]
pub enum StepRequest<'a> {
    Edit(&'a Edit),
    Apply { patch: &'a PatchFile, name: &'a str },
    Load { file: &'a Scene, name: &'a str, fix: bool },
}

/// A step that is not yet in any history.
pub struct Proposal {
    pub edited: Edited,
    /// Set if another mesh takes the present one's place, so that indices mean nothing across the step.
    pub diff: Option<Diff>,
}

impl Change<'_> {
    /// What was asked for, as the history and the front ends word it.
    pub fn label(&self) -> String {
        match self {
            Self::Step(request) => request.label(),
            Self::Undo { .. } => "undo".into(),
            Self::Redo | Self::GoTo(_) => "redo".into(),
        }
    }

    pub fn is_load(&self) -> bool {
        matches!(self, Self::Step(StepRequest::Load { .. }))
    }

    /// Where a change that makes no step leads.
    pub fn destination(&self, history: &History) -> usize {
        match *self {
            Self::Step(_) => history.position,
            Self::Undo { all: true } => 0,
            Self::Undo { all: false } => history.parent(),
            Self::Redo => history.child().unwrap_or(history.position),
            Self::GoTo(position) => position,
        }
    }
}

impl StepRequest<'_> {
    pub fn label(&self) -> String {
        match self {
            Self::Edit(edit) => edit.to_string(),
            Self::Apply { name, .. } => format!("apply {name}"),
            Self::Load { name, .. } => format!("load {name}"),
        }
    }

    /// `owner` is whose collision `mesh` is, and `cells` is the size of the lookup grid that it will get.
    pub fn propose(&self, mesh: &Mesh, owner: Owner, engine: Engine, cells: [u32; 3]) -> Result<Proposal> {
        let replacement = |file: &Scene, fix: bool| {
            let edited = load::vet(file, mesh, engine, cells, fix)?;
            Ok(Proposal { diff: Some(Diff::between(mesh, &edited.mesh)), edited })
        };
        match *self {
            Self::Edit(Edit::FixErrors) if owner == Owner::Actor => {
                // An actor's only errors are bad indices, which are reported as skipped.
                let errors = (0..mesh.triangles.len()).filter(|&i| mesh.corners(i).is_none()).collect();
                let mut edited = Edit::Fix(errors).apply(mesh, engine)?;
                let note = "this is an actor's collision, whose planes the game computes itself; `fix --all` recomputes \
                    them anyway";
                edited.notes.push(note.into());
                Ok(Proposal { edited, diff: None })
            }
            Self::Edit(edit) => Ok(Proposal { edited: edit.apply(mesh, engine)?, diff: None }),
            Self::Load { file, name, fix } => {
                load::refuse_an_actor_for_a_scene(file, owner).context(name)?;
                replacement(file, fix)
            }
            Self::Apply { patch, name } => {
                let patched = patch.apply(mesh).context(name)?;
                patched.within_limits().context(name)?;
                if patched.vertices.len() != mesh.vertices.len() || patched.triangles.len() != mesh.triangles.len() {
                    return replacement(&Scene::new(FileKind::Patch, patched), false).context(name);
                }
                refuse_new_crashes(mesh, &patched).context(name)?;
                Ok(Proposal { edited: Edited { mesh: patched, ..Edited::default() }, diff: None })
            }
        }
    }
}

/// Faults that the scene came with may stay; a patch may not add one that crashes the game.
fn refuse_new_crashes(old: &Mesh, new: &Mesh) -> Result<()> {
    for i in changed_triangles(old, new) {
        let is_reshaped = new.triangles[i].plane != old.triangles[i].plane || new.corners(i) != old.corners(i);
        if is_reshaped && load::would_crash(new, i) {
            bail!("the patch gives triangle {i} a zero normal or a bad vertex index, which would crash the game");
        }
    }
    Ok(())
}

impl Proposal {
    /// The new mesh's triangles that differ from the old one's, in order.
    pub fn changed(&self, old: &Mesh) -> Vec<usize> {
        let Some(diff) = &self.diff else { return changed_triangles(old, &self.edited.mesh) };
        let mut changed = diff.added.clone();
        changed.extend(diff.changed.iter().map(|&(_, new)| new));
        changed.sort_unstable();
        changed
    }
}

/// What to tell the author if a load is about to take edits out of the game that are in no file.
pub fn replaced_edits(history: &History) -> Option<String> {
    let edits = history.edits_since_load();
    let latest = edits.last()?;
    let count = text::count(edits.len(), "live edit");
    Some(format!("this replaces {count}, the latest of them `{latest}`; `undo` goes back to that"))
}
