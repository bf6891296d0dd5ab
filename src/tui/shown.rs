//! The scene that the dashboard shows, which is a running game's or a file's.

use crate::collision::queries::{Moving, World};
use crate::collision::{Engine, Finding, Game, Grid, Mesh};
use crate::explore::Body;
use crate::game::{GameSnapshot, Player};
use crate::level::Level;
use crate::session::FileScene;
use std::sync::{Arc, LazyLock};

#[derive(Debug, Clone)]
pub enum Shown {
    Game(Box<GameSnapshot>),
    File(Arc<FileScene>),
}

impl Shown {
    pub fn snapshot(&self) -> Option<&GameSnapshot> {
        if let Self::Game(snapshot) = self { Some(snapshot) } else { None }
    }

    pub fn file(&self) -> Option<&FileScene> {
        if let Self::File(scene) = self { Some(scene) } else { None }
    }

    pub fn mesh(&self) -> &Mesh {
        match self {
            Self::Game(snapshot) => &snapshot.checked.scene.mesh,
            Self::File(scene) => &scene.file.mesh,
        }
    }

    pub fn level(&self) -> &Level {
        match self {
            Self::Game(snapshot) => &snapshot.checked.level,
            Self::File(scene) => &scene.file.level,
        }
    }

    pub fn world(&self) -> &World {
        match self {
            Self::Game(snapshot) => &snapshot.checked.world,
            Self::File(scene) => &scene.world,
        }
    }

    pub fn engine(&self) -> Engine {
        self.world().engine
    }

    pub fn game(&self) -> Game {
        self.engine().game()
    }

    pub fn grid(&self) -> Grid {
        match self {
            Self::Game(snapshot) => snapshot.checked.scene.context.grid,
            Self::File(scene) => scene.grid,
        }
    }

    /// Those of `check`.
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::Game(snapshot) => &snapshot.checked.findings,
            Self::File(scene) => &scene.findings,
        }
    }

    pub fn fingerprint(&self) -> &str {
        match self {
            Self::Game(snapshot) => &snapshot.checked.fingerprint,
            Self::File(scene) => &scene.fingerprint,
        }
    }

    pub fn moving(&self) -> &Moving {
        static NONE: LazyLock<Moving> = LazyLock::new(Moving::default);
        self.snapshot().map_or(&NONE, |snapshot| &snapshot.pools.moving)
    }

    pub fn player(&self) -> Option<&Player> {
        self.snapshot()?.player.as_ref()
    }

    /// The running player's, or else the game's usual one.
    pub fn body(&self) -> Body {
        self.player().and_then(|player| player.body).unwrap_or(Body::usual(self.game()))
    }

    /// The id of the scene in play.
    pub fn live_scene_id(&self) -> Option<u16> {
        self.snapshot().map(|snapshot| snapshot.checked.scene.chain.scene_id)
    }

    /// Whether both are the same scene, edited or not.
    pub fn is_same_scene(&self, other: &Self) -> bool {
        self.live_scene_id() == other.live_scene_id()
            && self.file().map(|scene| scene.number) == other.file().map(|scene| scene.number)
    }

    /// Whether nothing but the actors can differ.
    pub fn is_same_reading(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Game(one), Self::Game(other)) => Arc::ptr_eq(&one.checked, &other.checked),
            (Self::File(one), Self::File(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}
