//! The game as it was seen at one frame: the scene with its findings, and the actors in it.

use super::moving::Pools;
use super::{AttachedGame, LiveCollision, Origin, Player, ProfileNames, Profiles};
use crate::Result;
use crate::check::CheckedScene;
use crate::level::ActorMeshes;
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameStatus {
    /// In a snapshot, the frame that its actors are of.
    pub frames: u32,
    /// A scene was entered, or a state loaded, since the last poll.
    pub entered: bool,
    /// How long the frame counter has stood still.
    pub still: Duration,
}

/// Where a scene is: in which emulator, and where in its memory.
#[derive(Debug, Clone, PartialEq)]
pub struct GameDetails {
    pub collision: LiveCollision,
    pub origin: Origin,
    pub memory: String,
    pub profile: Option<String>,
    pub scene_name: Option<String>,
}

#[derive(Debug, Clone)]
pub struct GameSnapshot {
    pub frame_status: FrameStatus,
    /// With no actors, which come and go.
    pub checked: Arc<CheckedScene>,
    pub details: Arc<GameDetails>,
    pub pools: Arc<Pools>,
    /// Their transforms are those of when they were last read; the pools' slots have the present ones.
    pub actor_meshes: Arc<ActorMeshes>,
    pub player: Option<Player>,
}

impl GameSnapshot {
    /// A single look, with nothing known of the time before it.
    pub fn read(game: &AttachedGame, profiles: &Profiles) -> Result<Self> {
        let (checked, details) = game.study(game.collision()?, profiles);
        let (pools, player) = game.actors(&details.collision)?;
        let frame_status = FrameStatus { frames: game.frames()?, entered: false, still: Duration::ZERO };
        let actor_meshes = Arc::new(game.actor_meshes(player.as_ref())?.0);
        Ok(Self { frame_status, checked, details, pools: Arc::new(pools), actor_meshes, player })
    }
}

impl AttachedGame {
    /// Works out all that changes only with the scene's collision.
    pub fn study(&self, collision: LiveCollision, profiles: &Profiles) -> (Arc<CheckedScene>, Arc<GameDetails>) {
        let ProfileNames { profile, scene_name } = profiles.identify(&self.ram, &self.chain);
        let id = self.chain.scene_id;
        let title = scene_name.as_ref().map_or(format!("scene {id:#04X}"), |name| format!("{name} ({id:#04X})"));
        let nodes = self.node_gauge(&collision).unwrap_or_default();
        let checked = CheckedScene { nodes, ..CheckedScene::new(self.scene_of(&collision), title) };
        let memory = format!("{} MiB, {}", self.ram.size >> 20, self.ram.order.name());
        (
            Arc::new(checked),
            Arc::new(GameDetails { collision, origin: self.origin.clone(), memory, profile, scene_name }),
        )
    }
}
