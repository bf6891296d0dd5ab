//! Following the player, read-only, into a log or into the backlog for the next one.

use super::backlog::{Backlog, EnteredScene};
use super::crash::CrashWatch;
use super::detector::Detector;
use super::log::{FrameRow, LoggedLevel};
use super::transcript::{Recorded, Transcript};
use super::{Incident, IncidentKind};
use crate::check::CheckedScene;
use crate::collision::queries::Touch;
use crate::game::{AttachedGame, GameSnapshot, Player};
use crate::{Error, Result, files};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const FROZEN_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Recorder {
    detector: Detector,
    crashes: CrashWatch,
    transcript: Option<Transcript>,
    /// Why the log has ended, until that is asked for.
    failure: Option<Error>,
    backlog: Backlog,
    entry: Option<EnteredScene>,
    checked: Option<Arc<CheckedScene>>,
    stamp: crate::game::Stamp,
    last_frame: Option<u32>,
    asked_if_frozen: bool,
    has_overlooked_an_entry: bool,
}

fn row_of(player: &Player) -> FrameRow {
    let code = |touch: Option<Touch>| touch.map_or(-1, |touch| touch.scene().map_or(-2, |i| i as i32));
    let [x, y, z] = player.position.map(|v| (v * 10.0).round() as i32);
    [x, y, z, code(player.floor), code(player.wall), player.on_ground.into()]
}

impl Recorder {
    /// How often to poll for a log, so as to see each frame well before the next begins.
    pub const INTERVAL: Duration = Duration::from_millis(5);

    /// Starts a log, with all that has happened and is in no other.
    pub fn start_log(&mut self, path: &Path, tester: Option<String>) -> Result<()> {
        if self.transcript.is_some() {
            bail!("A log is being written already.");
        }
        self.transcript = Some(Transcript::create(path, tester, &self.backlog)?);
        self.backlog = Backlog::default();
        Ok(())
    }

    pub fn has_log(&self) -> bool {
        self.transcript.is_some()
    }

    pub fn stop_log(&mut self) -> Result<Recorded> {
        self.take_log().ok_or_else(|| error!("Nothing is being recorded."))?.finish()
    }

    /// The failure that has ended the log, once.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    fn take_log(&mut self) -> Option<Transcript> {
        let transcript = self.transcript.take()?;
        self.entry.iter().for_each(|entry| self.backlog.enter(entry.clone()));
        Some(transcript)
    }

    /// `false` if there is no log, or it has just failed.
    fn write(&mut self, write: impl FnOnce(&mut Transcript) -> Result<()>) -> bool {
        if let Some(Err(failure)) = self.transcript.as_mut().map(write) {
            self.failure = Some(failure);
            self.take_log();
        }
        self.has_log()
    }

    fn enter(&mut self, GameSnapshot { checked, details, player, .. }: &GameSnapshot) {
        let (game, scene_id) = details.collision.chain.key();
        let rom = details.origin.rom.as_ref().map(|rom| format!("{} {}", rom.name, rom.key).trim().to_owned());
        let level = LoggedLevel::of(&checked.scene, player.and_then(|player| player.body));
        let entry = EnteredScene {
            game,
            scene_id,
            name: details.scene_name.clone(),
            rom,
            mesh: checked.scene.mesh.clone().into(),
            level,
        };
        self.entry = Some(entry.clone());
        if !self.write(|log| log.enter(&entry)) {
            self.backlog.enter(entry);
        }
    }

    /// Takes one poll, which may be of a frame that it has seen already.
    pub fn observe(&mut self, snapshot: &GameSnapshot, game: &AttachedGame) -> Option<Incident> {
        let GameSnapshot { frame_status, checked, .. } = snapshot;
        let frame = frame_status.frames;
        if frame_status.entered {
            (self.detector, self.last_frame) = (Detector::default(), None);
        }
        let old = self.checked.replace(checked.clone());
        let stamp = snapshot.details.collision.stamp;
        let has_new_stamp = std::mem::replace(&mut self.stamp, stamp) != stamp;
        // The game rewrites surfaces in play, and only plumb64's edits of them change the stamp.
        let is_edited = old.is_none_or(|old| {
            old.fingerprint != checked.fingerprint || (has_new_stamp && old.scene.mesh != checked.scene.mesh)
        });
        if std::mem::take(&mut self.has_overlooked_an_entry) || frame_status.entered || is_edited {
            self.detector.forget_the_mesh();
            self.enter(snapshot);
        }
        if self.last_frame == Some(frame) {
            return self.stands_still(game, frame_status.still);
        }
        self.crashes.runs(game);
        let player = snapshot.player?;
        let missed = self.last_frame.replace(frame).map_or(0, |last| frame.saturating_sub(last).saturating_sub(1));
        if !self.write(|log| log.add_frame(frame, missed, row_of(&player))) {
            self.backlog.add_frame(missed, row_of(&player));
        }
        self.asked_if_frozen = false;
        let mut incident = self.detector.judge(checked, frame, player, Some(snapshot))?;
        // An edit from elsewhere shows only at the next reading of the scene, and must not be taken for a fall.
        game.collision().ok().filter(|scene| scene.mesh.vertices == checked.scene.mesh.vertices)?;
        if incident.diagnosis.is_none() {
            incident.diagnosis = incident.diagnose(checked);
        }
        if self.detector.is_in_unseen_fall {
            incident.drop_unseen_cause();
        }
        Some(self.keep(incident))
    }

    /// Takes a poll of frames that are no part of the playtest, as plumb64 has played them.
    pub fn overlook(&mut self, snapshot: &GameSnapshot) {
        (self.detector, self.last_frame) = (Detector::default(), None);
        self.has_overlooked_an_entry |= snapshot.frame_status.entered;
    }

    /// Takes a poll that has found no scene. That is how a game looks that has crashed on the way to the next.
    pub fn observe_no_scene(&mut self) -> Option<Incident> {
        self.write(Transcript::flush);
        let halt = self.crashes.between_scenes()?;
        Some(self.keep(self.detector.crash(self.checked.as_ref()?, halt)?))
    }

    fn stands_still(&mut self, game: &AttachedGame, still: Duration) -> Option<Incident> {
        if let Some(halt) = self.crashes.stands_still(still) {
            self.asked_if_frozen = true;
            return Some(self.keep(self.detector.crash(self.checked.as_ref()?, halt)?));
        }
        if still <= FROZEN_AFTER || std::mem::replace(&mut self.asked_if_frozen, true) {
            return None;
        }
        self.write(Transcript::flush);
        // Over a network a pause and a freeze look alike, so only an emulator that says it is running shows a freeze.
        if game.ram.port.is_playing() != Some(true) || game.wait_for_tick() != Ok(false) {
            return None;
        }
        Some(self.keep(self.detector.incident(self.checked.as_ref()?, IncidentKind::Freeze, None)?))
    }

    /// The tester's own mark, where the player is.
    pub fn mark(&mut self, note: &str) -> Result<Incident> {
        let mark = self.checked.as_ref().and_then(|checked| self.detector.incident(checked, IncidentKind::Mark, None));
        let mark = mark.ok_or_else(|| error!("Link has not been seen yet, so there is no place to mark"))?;
        Ok(self.keep(Incident { note: Some(note.chars().take(2000).collect()), ..mark }))
    }

    fn keep(&mut self, incident: Incident) -> Incident {
        let incident = Incident { time: Some(files::now()), ..incident };
        if !self.write(|log| log.add_incident(incident.clone())) {
            self.backlog.add_incident(incident.clone());
        }
        incident
    }
}
