//! Keeping a snapshot of the game current at little cost.

use super::connection::Connection;
use crate::Result;
use crate::game::{CheckedScene, GameSnapshot, LiveCollision, Stamp};
use crate::memory::Medium;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How soon a change by another tool is noticed.
const REREAD: Duration = Duration::from_secs(1);
const REREAD_WHILE_PAUSED: Duration = Duration::from_secs(3);

pub struct SceneMonitor {
    pub connection: Connection,
    last: Option<GameSnapshot>,
    read_at: Option<Instant>,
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
        let interval = if frame_status.still > REREAD { REREAD_WHILE_PAUSED } else { REREAD };
        // Every commit changes the stamp, whichever plumb64 makes it.
        let stamp = Stamp::of_context(&game.ram.view(), &game.chain)?;
        let is_due = self.read_at.is_none_or(|at| at.elapsed() >= interval)
            || last.as_ref().is_some_and(|last| last.checked.scene.stamp != stamp);
        if let Some(last) = last.clone().filter(|last| !is_due && last.frame_status.frames == frame_status.frames) {
            return Ok(self.last.insert(GameSnapshot { frame_status, ..last }).clone());
        }
        let checked = match last.map(|last| last.checked) {
            Some(checked) if !is_due => checked,
            old => {
                self.read_at = Some(Instant::now());
                self.study(game.collision()?, old)?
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

    fn study(&self, scene: LiveCollision, old: Option<Arc<CheckedScene>>) -> Result<Arc<CheckedScene>> {
        match old {
            Some(old) if old.scene == scene => return Ok(old),
            Some(old)
                if (&old.scene.lookup, &old.scene.mesh.triangles, &old.scene.mesh.vertices, old.scene.context)
                    == (&scene.lookup, &scene.mesh.triangles, &scene.mesh.vertices, scene.context) =>
            {
                return Ok(Arc::new(old.with_surfaces_of(scene)));
            }
            _ => {}
        }
        let game = self.connection.game().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
        Ok(Arc::new(CheckedScene::of(game, scene, &self.connection.profiles)))
    }
}
