//! The incidents of a session that follows a game, and its recording.

use crate::error::{Context, Result};
use crate::formats::outputs::OutputKind;
use crate::game::{AttachedGame, GameSnapshot};
use crate::playtest::{Recorded, Recorder};
use crate::session::commands::save::check_output;
use crate::session::documents::{IncidentRow, RecordedDocument, WroteDocument};
use crate::session::event::Event;
use crate::session::workspace::Workspace;
use std::path::Path;
use std::time::Duration;

/// A recording looks this often at a game that has stood still for long, and so misses no frame when it goes on.
const WHILE_PAUSED: Duration = Duration::from_millis(30);
const PAUSED_AFTER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Playtest {
    recorder: Recorder,
    is_paused: bool,
    /// Link is being steered, or is still in a fall that a replay has left him in.
    is_in_a_replay: bool,
}

impl Playtest {
    /// How soon it wants the next poll, if it minds. With no log it makes do with the polls that there are.
    pub fn interval(&self) -> Option<Duration> {
        self.recorder.has_log().then_some(if self.is_paused { WHILE_PAUSED } else { Recorder::INTERVAL })
    }

    pub fn start_recording(&mut self, workspace: &mut Workspace, path: &Path) -> Result<WroteDocument> {
        check_output(workspace, path, OutputKind::Log)?;
        workspace.follow()?;
        // A log only ever goes into a new file, so that two recorders cannot share one.
        if path.exists() && !self.recorder.has_log() {
            std::fs::remove_file(path).context(format_args!("cannot replace {}", path.display()))?;
        }
        self.recorder.start_log(path, workspace.settings.tester.clone())?;
        Ok(WroteDocument { path: path.display().to_string(), bytes: 0, notes: Vec::new() })
    }

    pub fn stop_recording(&mut self) -> Result<RecordedDocument> {
        let Recorded { incidents, frames, missed } = self.recorder.stop_log()?;
        Ok(RecordedDocument {
            incidents: incidents.iter().map(IncidentRow::of).collect(),
            frames,
            missed_frames: missed,
        })
    }

    pub fn mark(&mut self, workspace: &Workspace, note: &str) -> Result<IncidentRow> {
        let mark = self.recorder.mark(note)?;
        let row = IncidentRow::of(&mark);
        workspace.tell(Event::Incident(Box::new(mark)));
        Ok(row)
    }

    pub fn step(&mut self, workspace: &Workspace, seen: Option<&(AttachedGame, GameSnapshot)>, is_steered: bool) {
        let is_falling = |(_, snapshot): &(_, GameSnapshot)| {
            !snapshot.frame_status.entered && snapshot.player.is_some_and(|link| !link.is_at_liberty())
        };
        self.is_in_a_replay = is_steered || (self.is_in_a_replay && seen.is_some_and(is_falling));
        if workspace.settings.shows_game || self.recorder.has_log() {
            self.is_paused = seen.is_some_and(|(_, snapshot)| snapshot.frame_status.still > PAUSED_AFTER);
            let incident = match seen {
                Some((_, snapshot)) if self.is_in_a_replay => return self.recorder.overlook(snapshot),
                Some((game, snapshot)) => self.recorder.observe(snapshot, game),
                None => self.recorder.observe_no_scene(),
            };
            incident.into_iter().for_each(|incident| workspace.tell(Event::Incident(Box::new(incident))));
        }
        if let Some(failure) = self.recorder.take_failure() {
            workspace.tell(Event::RecordingStopped(failure));
        }
    }
}
