//! A log while it is being written.

use super::backlog::{Backlog, EnteredScene};
use super::build;
use super::incident::Incident;
use super::log::{FrameRow, LogRecord, Writer};
use super::mesh_changes::MeshChanges;
use crate::Result;
use crate::collision::{Game, Mesh};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// A crash of plumb64's own loses at most this many frames: two seconds.
const BATCH: usize = 40;
const SAMPLES_IN_A_RECORD: usize = 1000;

/// What a log holds.
#[derive(Default)]
pub struct Recorded {
    pub incidents: Vec<Incident>,
    pub frames: u64,
    pub missed: u64,
}

pub struct Transcript {
    log: Writer,
    /// The mesh that the log last has for each scene.
    meshes: HashMap<(Game, u16), Arc<Mesh>>,
    /// The frames not yet written: the first one's number, how many were missed before it, and the rows.
    batch: (u32, u32, Vec<FrameRow>),
    recorded: Recorded,
}

impl Transcript {
    /// The log begins with the backlog.
    pub fn create(path: &Path, tester: Option<String>, backlog: &Backlog) -> Result<Self> {
        let (meshes, batch, recorded) = Default::default();
        let mut transcript = Self { log: Writer::create(path, tester)?, meshes, batch, recorded };
        for visit in &backlog.visits {
            transcript.enter(&visit.entry)?;
            for samples in Vec::from(visit.frames.clone()).chunks(SAMPLES_IN_A_RECORD) {
                let missed = samples.iter().fold(0, |sum: u32, (missed, _)| sum.saturating_add(*missed));
                transcript.count(samples.len(), missed);
                let rows = samples.iter().map(|(_, row)| *row).collect();
                transcript.log.append(&LogRecord::Samples { missed, rows })?;
            }
            visit.incidents.iter().try_for_each(|incident| transcript.add_incident(incident.clone()))?;
        }
        Ok(transcript)
    }

    fn count(&mut self, frames: usize, missed: u32) {
        self.recorded.frames += frames as u64;
        self.recorded.missed += u64::from(missed);
    }

    pub fn flush(&mut self) -> Result<()> {
        let (first, missed, rows) = std::mem::take(&mut self.batch);
        if rows.is_empty() { Ok(()) } else { self.log.append(&LogRecord::Frames { first, missed, rows }) }
    }

    pub fn enter(&mut self, entry: &EnteredScene) -> Result<()> {
        self.flush()?;
        let EnteredScene { game, scene_id, name, rom, mesh, level } = entry.clone();
        let logged = self.meshes.insert((game, scene_id), mesh.clone()).unwrap_or_default();
        let changes = (logged != mesh).then(|| MeshChanges::between(&logged, &mesh));
        self.log.append(&LogRecord::Enter {
            game,
            scene_id,
            name,
            rom,
            build: Some(build::name_of(&mesh)),
            changes,
            level,
        })
    }

    pub fn add_frame(&mut self, frame: u32, missed: u32, row: FrameRow) -> Result<()> {
        if missed > 0 || self.batch.2.len() == BATCH {
            self.flush()?;
        }
        if self.batch.2.is_empty() {
            (self.batch.0, self.batch.1) = (frame, missed);
        }
        self.batch.2.push(row);
        self.count(1, missed);
        Ok(())
    }

    pub fn add_incident(&mut self, incident: Incident) -> Result<()> {
        self.flush()?;
        self.recorded.incidents.push(incident.clone());
        self.log.append(&LogRecord::Incident(Box::new(incident)))
    }

    pub fn finish(mut self) -> Result<Recorded> {
        self.flush()?;
        Ok(std::mem::take(&mut self.recorded))
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
