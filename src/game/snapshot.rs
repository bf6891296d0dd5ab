//! The game as it was seen at one frame: the scene with its findings, and the actors in it.

use super::moving::{Gauge, Pools};
use super::{AttachedGame, LiveCollision, Origin, Player, ProfileNames, Profiles};
use crate::collision::Finding;
use crate::collision::delta::fingerprint;
use crate::collision::queries::World;
use crate::level::{self, Level};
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

#[derive(Debug, Clone, PartialEq)]
pub struct CheckedScene {
    pub scene: LiveCollision,
    /// With no actors, which come and go.
    pub level: Level,
    pub world: World,
    pub nodes: Gauge,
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

impl CheckedScene {
    pub fn of(game: &AttachedGame, scene: LiveCollision, profiles: &Profiles) -> Self {
        let ProfileNames { profile, scene_name } = profiles.identify(&game.ram, &game.chain);
        let memory = format!("{} MiB, {}", game.ram.size >> 20, game.ram.order.name());
        let level = game.level(&scene);
        let (fingerprint, findings, origin) = (fingerprint(&scene.mesh), scene.check(&level), game.origin.clone());
        let nodes = game.node_gauge(&scene).unwrap_or_default();
        Self { world: scene.world(), nodes, scene, level, fingerprint, findings, origin, memory, profile, scene_name }
    }

    /// For a scene that differs only in its water and surfaces, which change in play. The triangles are not checked again.
    pub fn with_surfaces_of(&self, scene: LiveCollision) -> Self {
        let findings = level::check_again(&scene.mesh, &self.level, &scene.setting(), self.findings.clone());
        Self { world: scene.world(), scene, findings, ..self.clone() }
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
