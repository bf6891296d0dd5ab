//! Following the player frame by frame, read-only, into a log.

use super::detector::Detector;
use super::log::{LogRecord, Row, Writer};
use super::mesh_changes::MeshChanges;
use super::{Incident, IncidentKind};
use crate::Result;
use crate::collision::queries::Touch;
use crate::collision::{Game, Mesh};
use crate::game::{AttachedGame, CheckedScene, GameSnapshot};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A crash loses at most this many frames: two seconds.
const BATCH: usize = 40;
const FROZEN_AFTER: Duration = Duration::from_secs(3);

pub struct Recorder {
    log: Writer,
    detector: Detector,
    /// The mesh that the log last has for each scene.
    meshes: HashMap<(Game, u16), Mesh>,
    checked: Option<Arc<CheckedScene>>,
    last_frame: Option<u32>,
    /// The frames not yet written: the first one's number, how many were missed before it, and the rows.
    batch: (u32, u32, Vec<Row>),
    asked_if_frozen: bool,
    pub frames: u64,
    pub missed: u64,
}

impl Recorder {
    /// How often to poll, so as to see each frame well before the next begins.
    pub const INTERVAL: Duration = Duration::from_millis(5);

    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            log: Writer::create(path)?,
            detector: Detector::default(),
            meshes: HashMap::new(),
            checked: None,
            last_frame: None,
            batch: Default::default(),
            asked_if_frozen: false,
            frames: 0,
            missed: 0,
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        let (first, missed, rows) = std::mem::take(&mut self.batch);
        if rows.is_empty() { Ok(()) } else { self.log.append(&LogRecord::Frames { first, missed, rows }) }
    }

    fn enter(&mut self, checked: &Arc<CheckedScene>) -> Result<()> {
        self.flush()?;
        let (mesh, (game, scene_id)) = (&checked.scene.mesh, checked.scene.chain.key());
        let logged = self.meshes.entry((game, scene_id)).or_default();
        let changes = (logged != mesh).then(|| MeshChanges::between(logged, mesh));
        logged.clone_from(mesh);
        self.log.append(&LogRecord::Enter { game, scene_id, name: checked.scene_name.clone(), changes })
    }

    /// Takes one poll, which is mostly of a frame that it has seen already.
    pub fn observe(&mut self, snapshot: &GameSnapshot, game: &AttachedGame) -> Result<Option<Incident>> {
        let GameSnapshot { frame_status, checked, .. } = snapshot;
        if frame_status.entered {
            self.detector = Detector::default();
            self.last_frame = None;
        }
        if frame_status.entered || self.checked.as_ref().is_none_or(|old| old.fingerprint != checked.fingerprint) {
            self.enter(checked)?;
        }
        self.checked = Some(checked.clone());
        if self.last_frame == Some(frame_status.frames) {
            return if frame_status.still > FROZEN_AFTER { self.stands_still(game) } else { Ok(None) };
        }
        let Some(player) = snapshot.player else { return Ok(None) };
        let missed = self
            .last_frame
            .replace(frame_status.frames)
            .map_or(0, |last| frame_status.frames.saturating_sub(last).saturating_sub(1));
        if missed > 0 || self.batch.2.len() == BATCH {
            self.flush()?;
        }
        if self.batch.2.is_empty() {
            (self.batch.0, self.batch.1) = (frame_status.frames, missed);
        }
        let code = |touch: Option<Touch>| touch.map_or(-1, |touch| touch.scene().map_or(-2, |i| i as i32));
        let [x, y, z] = player.position.map(|v| (v * 10.0).round() as i32);
        self.batch.2.push([x, y, z, code(player.floor), code(player.wall), player.on_ground.into()]);
        (self.frames, self.missed, self.asked_if_frozen) = (self.frames + 1, self.missed + u64::from(missed), false);
        // An edit from elsewhere shows only at the next reading of the scene, and must not be taken for a fall.
        let incident = self.detector.judge(checked, frame_status.frames, player);
        self.keep(
            incident.filter(|_| game.scene().is_ok_and(|scene| scene.mesh.vertices == checked.scene.mesh.vertices)),
        )
    }

    /// A pause and a freeze look alike in memory, so only an emulator that says it is running shows a freeze.
    fn stands_still(&mut self, game: &AttachedGame) -> Result<Option<Incident>> {
        self.flush()?;
        let frozen = !std::mem::replace(&mut self.asked_if_frozen, true) && game.ram.port.is_playing() == Some(true);
        let frozen = frozen && game.wait_for_tick() == Ok(false);
        self.keep(
            self.checked
                .as_ref()
                .filter(|_| frozen)
                .and_then(|checked| self.detector.incident(checked, IncidentKind::Freeze, None)),
        )
    }

    /// The tester's own mark, where the player is.
    pub fn mark(&mut self, note: &str) -> Result<Incident> {
        let mark = self.checked.as_ref().and_then(|checked| self.detector.incident(checked, IncidentKind::Mark, None));
        let mark = mark.map(|mark| Incident { note: Some(note.chars().take(2000).collect()), ..mark });
        self.keep(mark)?.ok_or_else(|| error!("the player has not been seen yet, so there is no place to mark"))
    }

    fn keep(&mut self, incident: Option<Incident>) -> Result<Option<Incident>> {
        if let Some(incident) = &incident {
            self.flush()?;
            self.log.append(&LogRecord::Incident(incident.clone()))?;
        }
        Ok(incident)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
