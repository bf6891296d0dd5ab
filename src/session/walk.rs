//! A walk of a running game's scene, and how far it has come.

use crate::collision::Rule;
use crate::explore::{Start, WalkResult};
use crate::game::CheckedScene;
use std::sync::Arc;

/// A finished walk.
#[derive(Debug)]
pub struct SceneWalk {
    /// The scene whose triangles the findings name.
    pub checked: Arc<CheckedScene>,
    pub exploration: WalkResult,
    /// Where the player stood, if no spawn gave a start.
    pub player_start: Option<Start>,
}

#[derive(Debug, Clone, Default)]
pub enum WalkStatus {
    /// Walking is off, or the scene has nowhere to start from.
    #[default]
    NotWalked,
    UnderWay,
    Finished(Arc<SceneWalk>),
    /// Finished, and of the file's scene that was told last.
    OfFile(Arc<WalkResult>),
}

impl SceneWalk {
    /// Whether its findings name this scene's triangles.
    pub fn is_of(&self, checked: &CheckedScene) -> bool {
        has_same_collision(&self.checked, checked)
    }
}

/// Water is left out, as its level changes in play.
pub(super) fn has_same_collision(a: &CheckedScene, b: &CheckedScene) -> bool {
    let has_stale_lookup =
        |checked: &CheckedScene| checked.findings.iter().any(|finding| finding.rule == Rule::StaleLookup);
    if has_stale_lookup(a) != has_stale_lookup(b) {
        return false;
    }
    let (a, b) = (&a.scene, &b.scene);
    (a.chain.key(), &a.mesh.triangles, &a.mesh.vertices, &a.mesh.surfaces)
        == (b.chain.key(), &b.mesh.triangles, &b.mesh.vertices, &b.mesh.surfaces)
}
