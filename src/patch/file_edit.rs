//! Editing the mesh of a scene file, a ROM or C. There is no game, so there is nothing to plan.

use super::Report;
use super::change::{Change, Proposal, StepRequest};
use super::history::{FileHistories, History, NewStep};
use crate::Result;
use crate::collision::{Budget, Mesh};
use crate::formats::records::differing_bytes;
use crate::level::Scene;
use std::path::Path;

pub struct FileEdit {
    pub mesh: Mesh,
    pub report: Report,
    /// The mesh as the written file will give it, by which its history is found again.
    stored: Mesh,
    /// At the new mesh's position.
    pub history: History,
}

impl FileEdit {
    /// Works out the new mesh, and writes nothing. `as_stored` says what the file will make of a mesh.
    pub fn prepare(
        histories: &FileHistories,
        file: &Scene,
        change: Change,
        as_stored: &dyn Fn(&Mesh) -> Result<Mesh>,
    ) -> Result<Self> {
        let found = match change {
            Change::Step(_) => histories.find(file).ok().flatten().filter(|history| !history.is_full()),
            _ => histories.find(file)?,
        };
        Self::in_history(found.unwrap_or_else(|| histories.start(&file.mesh)), file, change, as_stored)
    }

    /// The same, given the history that has led to the file's mesh.
    pub fn in_history(
        mut history: History,
        file: &Scene,
        change: Change,
        as_stored: &dyn Fn(&Mesh) -> Result<Mesh>,
    ) -> Result<Self> {
        let old = &file.mesh;
        let mut edit = if let Change::Step(request) = change {
            let proposal = propose(file, request)?;
            let (changed, new) = (proposal.changed(old), proposal.edited.mesh);
            let stored = as_stored(&new)?;
            if new != *old {
                let is_load = proposal.diff.is_some();
                let triangles = if is_load { Vec::new() } else { changed.clone() };
                history.push(NewStep { label: request.label(), triangles, old, new: &stored, is_load });
            }
            let mut report = Report::new(old, &new, changed, proposal.diff);
            (report.skipped, report.notes) = (proposal.edited.skipped, proposal.edited.notes);
            Self { mesh: new, stored, report, history }
        } else {
            let to = change.destination(&history);
            let mesh = history.replay(old, history.position, to)?.map_or_else(|| history.mesh_at(to), Ok)?;
            Self { report: Report::between(old, &mesh), stored: as_stored(&mesh)?, mesh, history: history.at(to) }
        };
        edit.report.bytes_written = differing_bytes(old, &edit.mesh);
        Ok(edit)
    }

    /// Enters the edit of `input` in the journal, once `output` has been written.
    pub fn remember(&mut self, histories: &FileHistories, input: &Scene, output: &Path) -> Result<()> {
        histories.save(&mut self.history, &self.stored, input, output)
    }
}

fn propose(file: &Scene, request: StepRequest) -> Result<Proposal> {
    let (mesh, engine) = (&file.mesh, file.engine());
    request.propose(mesh, file.owner, engine, Budget::of(engine, None, false, mesh.triangles.len()).cells)
}
