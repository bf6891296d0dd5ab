//! The recording of a session that follows a game.

use super::documents::{IncidentRow, RecordedDocument, WroteDocument};
use super::event::Event;
use super::workspace::Workspace;
use crate::Result;
use crate::game::{AttachedGame, GameSnapshot};
use crate::playtest::{Incident, Recorder};
use std::path::Path;
use std::time::Duration;

#[derive(Default)]
pub struct Playtest {
    recording: Option<Recording>,
}

struct Recording {
    recorder: Recorder,
    incidents: Vec<IncidentRow>,
}

impl Recording {
    fn add(&mut self, workspace: &Workspace, incident: Incident) {
        self.incidents.push(IncidentRow::of(&incident));
        workspace.tell(Event::Incident(incident));
    }

    fn finish(mut self) -> Result<RecordedDocument> {
        self.recorder.flush()?;
        let (frames, missed_frames) = (self.recorder.frames, self.recorder.missed);
        Ok(RecordedDocument { incidents: self.incidents, frames, missed_frames })
    }
}

impl Playtest {
    /// How soon it wants the next poll, if it minds.
    pub fn interval(&self) -> Option<Duration> {
        self.recording.as_ref().map(|_| Recorder::INTERVAL)
    }

    pub fn start_recording(&mut self, workspace: &mut Workspace, path: &Path) -> Result<WroteDocument> {
        workspace.follow()?;
        self.recording = Some(Recording { recorder: Recorder::create(path)?, incidents: Vec::new() });
        Ok(WroteDocument { path: path.display().to_string(), bytes: 0, notes: Vec::new() })
    }

    pub fn stop_recording(&mut self) -> Result<RecordedDocument> {
        self.recording.take().ok_or_else(not_recording)?.finish()
    }

    pub fn mark(&mut self, workspace: &Workspace, note: &str) -> Result<IncidentRow> {
        let recording = self.recording.as_mut().ok_or_else(not_recording)?;
        let mark = recording.recorder.mark(note)?;
        let row = IncidentRow::of(&mark);
        recording.add(workspace, mark);
        Ok(row)
    }

    pub fn step(&mut self, workspace: &Workspace, seen: Option<&(AttachedGame, GameSnapshot)>) {
        let Some(recording) = &mut self.recording else { return };
        let observed = match seen {
            Some((game, snapshot)) => recording.recorder.observe(snapshot, game),
            None => recording.recorder.flush().map(|()| None),
        };
        match observed {
            Ok(Some(incident)) => recording.add(workspace, incident),
            Ok(None) => {}
            Err(failure) => {
                self.recording = None;
                workspace.tell(Event::RecordingStopped(failure));
            }
        }
    }
}

fn not_recording() -> crate::Error {
    error!("Nothing is being recorded.")
}
