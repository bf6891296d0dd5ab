//! What a follower sees, kept current at little cost: the scene with its findings, and the actors in it.

use super::moving::Pools;
use super::{AttachedGame, Connection, FrameStatus, Origin, Player, Profiles, Scene};
use crate::Result;
use crate::collision::delta::fingerprint;
use crate::collision::lint::Finding;
use crate::memory::Medium;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How soon a change by something else is noticed.
const REREAD: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, PartialEq)]
pub struct CheckedScene {
    pub scene: Scene,
    pub fingerprint: String,
    pub findings: Vec<Finding>,
    pub origin: Origin,
    pub memory: String,
    pub profile: Option<String>,
    pub scene_name: Option<String>,
}

#[derive(Debug, Clone)]
pub struct GameSnapshot {
    pub frame_status: FrameStatus,
    pub checked: Arc<CheckedScene>,
    pub pools: Arc<Pools>,
    pub player: Option<Player>,
}

pub struct SceneMonitor {
    pub connection: Connection,
    last: Option<GameSnapshot>,
    read_at: Option<Instant>,
}

impl CheckedScene {
    pub fn of(game: &AttachedGame, scene: Scene, profiles: &Profiles) -> Self {
        let (profile, scene_name) = profiles.identify(&game.ram, &game.chain);
        let memory = format!("{} MiB, {}", game.ram.size >> 20, game.ram.order.name());
        let (fingerprint, findings, origin) = (fingerprint(&scene.mesh), scene.check(), game.origin.clone());
        Self { scene, fingerprint, findings, origin, memory, profile, scene_name }
    }

    /// A triangle's findings, the gravest first.
    pub fn findings_on(&self, triangle: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.triangles.binary_search(&triangle).is_ok())
    }

    pub fn title(&self) -> String {
        let id = self.scene.chain.scene_id;
        self.scene_name.as_ref().map_or(format!("scene {id:#04X}"), |name| format!("{name} ({id:#04X})"))
    }
}

impl SceneMonitor {
    pub fn new(connection: Connection) -> Self {
        Self { connection, last: None, read_at: None }
    }

    /// Has the next poll read the scene again.
    pub fn expire(&mut self) {
        self.read_at = None;
    }

    pub fn poll(&mut self) -> Result<GameSnapshot> {
        let last = self.last.take();
        let mut frame_status = self.connection.poll()?;
        // After a failed reading, nothing is known of what happened meanwhile.
        frame_status.entered |= last.is_none();
        let last = last.filter(|_| !frame_status.entered);
        let game = self.connection.game().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
        let is_due = self.read_at.is_none_or(|at| at.elapsed() >= REREAD);
        if let Some(last) = last.clone().filter(|last| !is_due && last.frame_status.frames == frame_status.frames) {
            return Ok(self.last.insert(GameSnapshot { frame_status, ..last }).clone());
        }
        let checked = match last.map(|last| last.checked) {
            Some(checked) if !is_due && game.ram.view().word(game.chain.context)? == checked.scene.context.header.0 => {
                checked
            }
            old => {
                self.read_at = Some(Instant::now());
                self.study(game.scene()?, old)?
            }
        };
        let (pools, player) = game.actors(&checked.scene)?;
        // Had a frame ended during the reading, the player would be of one and the counter of another.
        let frames = game.frames()?;
        self.last = Some(GameSnapshot { frame_status, checked, pools: Arc::new(pools), player });
        if frames == frame_status.frames.wrapping_add(1) && game.ram.medium == Medium::Process && !frame_status.entered
        {
            return self.poll();
        }
        self.last.clone().ok_or_else(|| error!(NoScene, "no scene is in play"))
    }

    fn study(&self, scene: Scene, old: Option<Arc<CheckedScene>>) -> Result<Arc<CheckedScene>> {
        match old {
            Some(old) if old.scene == scene => return Ok(old),
            // Water and surfaces change in play, and no finding depends on them.
            Some(old)
                if (&old.scene.lookup, &old.scene.mesh.triangles, &old.scene.mesh.vertices, old.scene.context)
                    == (&scene.lookup, &scene.mesh.triangles, &scene.mesh.vertices, scene.context) =>
            {
                return Ok(Arc::new(CheckedScene { scene, ..CheckedScene::clone(&old) }));
            }
            _ => {}
        }
        let game = self.connection.game().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
        Ok(Arc::new(CheckedScene::of(game, scene, &self.connection.profiles)))
    }
}
