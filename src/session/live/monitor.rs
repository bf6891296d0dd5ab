//! Keeping a snapshot of the game current at little cost.

use super::connection::Connection;
use crate::Result;
use crate::check::CheckedScene;
use crate::game::{
    AttachedGame, FrameActors, FrameReader, FrameStatus, GameDetails, GameSnapshot, LiveCollision, Profiles, Slot,
    Stamp,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How soon a change by another tool is noticed.
const REREAD: Duration = Duration::from_secs(1);
const REREAD_WHILE_PAUSED: Duration = Duration::from_secs(3);

pub struct SceneMonitor {
    pub connection: Connection,
    last: Option<GameSnapshot>,
    reader: FrameReader,
    read_at: Option<Instant>,
}

impl SceneMonitor {
    pub fn new(connection: Connection) -> Self {
        Self { connection, last: None, reader: FrameReader::default(), read_at: None }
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
        if last.is_none() {
            self.reader = FrameReader::new(game)?;
        }
        let interval = if frame_status.still > REREAD { REREAD_WHILE_PAUSED } else { REREAD };
        // Every commit changes the stamp, whichever plumb64 makes it.
        let stamp = Stamp::of_context(&game.ram.view(), &game.chain)?;
        let is_due = self.read_at.is_none_or(|at| at.elapsed() >= interval)
            || last.as_ref().is_some_and(|last| last.details.collision.stamp != stamp);
        if let Some(last) = last.clone().filter(|last| !is_due && last.frame_status.frames == frame_status.frames) {
            return Ok(self.last.insert(GameSnapshot { frame_status, ..last }).clone());
        }
        let old = last.as_ref().map(|last| last.checked.clone());
        let old_actors = last.as_ref().map(|last| (last.pools.clone(), last.actor_meshes.clone()));
        let (checked, details) = match last {
            Some(last) if !is_due => (last.checked, last.details),
            old => {
                self.read_at = Some(Instant::now());
                study(game, game.collision()?, old, &self.connection.profiles)
            }
        };
        if !old.is_some_and(|old| Arc::ptr_eq(&old, &checked)) {
            self.reader.forget_last_frame();
        }
        let FrameActors { frame, pools, player } = self.reader.read(game, &details.collision)?;
        let frame_status = FrameStatus { frames: frame, ..frame_status };
        let (old_pools, old_meshes) = old_actors.unzip();
        let has_same_slots = old_pools.as_ref().is_some_and(|old| Slot::have_same_contents(&old.slots, &pools.slots));
        let actor_meshes = match old_meshes {
            Some(old) if has_same_slots && !is_due => old,
            old => kept_if_equal(old, Arc::new(game.actor_meshes(player.as_ref())?.0)),
        };
        let pools = kept_if_equal(old_pools, pools);
        Ok(self.last.insert(GameSnapshot { frame_status, checked, details, pools, actor_meshes, player }).clone())
    }
}

/// So that whoever has the old one can tell at a glance that nothing has changed.
fn kept_if_equal<T: PartialEq>(old: Option<Arc<T>>, new: Arc<T>) -> Arc<T> {
    old.filter(|old| *old == new).unwrap_or(new)
}

/// Does only as much as the changes since the `old` snapshot call for.
fn study(
    game: &AttachedGame,
    collision: LiveCollision,
    old: Option<GameSnapshot>,
    profiles: &Profiles,
) -> (Arc<CheckedScene>, Arc<GameDetails>) {
    let Some(GameSnapshot { checked, details, .. }) = old else { return game.study(collision, profiles) };
    let (old, new) = (&details.collision, &collision);
    if old == new {
        return (checked, details);
    }
    if (&old.lookup, &old.mesh.triangles, &old.mesh.vertices, old.context)
        != (&new.lookup, &new.mesh.triangles, &new.mesh.vertices, new.context)
    {
        return game.study(collision, profiles);
    }
    let checked = checked.with_surfaces_of(collision.mesh.clone());
    (Arc::new(checked), Arc::new(GameDetails { collision, ..(*details).clone() }))
}
