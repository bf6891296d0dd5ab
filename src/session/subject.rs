//! What a command looks at: a game's scene, live or from a file, or a file's mesh.

use super::workspace::{Opened, Workspace};
use crate::collision::{Engine, Finding, Mesh};
use crate::error::{Context, Result};
use crate::formats::{Choice, Document};
use crate::game::moving::Pools;
use crate::game::{AttachedGame, LiveCollision, Player};
use crate::level::{FileKind, Level, Scene};
use crate::patch::{Editor, FileHistories, GameHistories, History};

pub enum Subject {
    Game(AttachedGame, Box<LiveCollision>),
    File(Box<Scene>),
}

/// The scene that a second file is loaded into or compared with.
#[derive(Clone, Copy)]
pub struct Counterpart {
    pub scene_id: Option<u16>,
    pub engine: Engine,
}

impl Subject {
    pub fn open(workspace: &mut Workspace) -> Result<Self> {
        let opened = workspace.open()?;
        Self::of(workspace, &opened, &workspace.settings.choice)
    }

    pub fn of(workspace: &Workspace, opened: &Opened, choice: &Choice) -> Result<Self> {
        match opened {
            Opened::Meshes(document) => Ok(Self::File(Box::new(read_mesh(workspace, document, choice)?))),
            Opened::Live(game) | Opened::Image(_, game) => {
                if workspace.journal().is_ok_and(|journal| Editor::is_unfinished(game, &journal)) {
                    workspace.note(
                        "an earlier edit was cut off and is unfinished; the next editing command, such as `fix`, rolls \
                         it back",
                    );
                }
                Ok(Self::Game(game.clone(), Box::new(game.collision()?)))
            }
        }
    }

    pub fn mesh(&self) -> &Mesh {
        match self {
            Self::Game(_, scene) => &scene.mesh,
            Self::File(file) => &file.mesh,
        }
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Game(_, scene) => scene.engine(),
            Self::File(file) => file.engine.unwrap_or_default(),
        }
    }

    pub fn scene_id(&self) -> Option<u16> {
        match self {
            Self::Game(game, _) => Some(game.chain.scene_id),
            Self::File(file) => file.id,
        }
    }

    pub fn as_counterpart(&self) -> Counterpart {
        Counterpart { scene_id: self.scene_id(), engine: self.engine() }
    }

    pub fn level(&self) -> Level {
        match self {
            Self::Game(game, scene) => game.level(scene),
            Self::File(file) => file.level.clone(),
        }
    }

    pub fn actors(&self) -> Result<(Pools, Option<Player>)> {
        match self {
            Self::Game(game, scene) => game.actors(scene),
            Self::File(_) => Ok(Default::default()),
        }
    }

    pub fn player(&self) -> Result<Option<Player>> {
        self.actors().map(|(_, player)| player)
    }

    pub fn findings(&self, _: &Workspace) -> Vec<Finding> {
        match self {
            Self::Game(game, scene) => game.check(scene),
            Self::File(file) => file.rule_findings(),
        }
    }

    /// Its history, at the step that it is at. `None` with no edits applied; a failure if it has one that is of no use.
    pub fn history(&self, workspace: &Workspace) -> Result<Option<History>> {
        let journal = workspace.journal()?;
        match self {
            Self::Game(game, scene) => GameHistories::of(&journal, &game.chain).find(scene),
            Self::File(file) => FileHistories::of(&journal).find(file),
        }
    }
}

/// One of the source's meshes, for the engine that the user has named.
pub fn read_mesh(workspace: &Workspace, document: &Document, choice: &Choice) -> Result<Scene> {
    let file = document.mesh(choice)?;
    file.source.notes.iter().for_each(|words| workspace.note(words));
    Ok(Scene { engine: workspace.settings.engine.or(file.engine), ..file })
}

/// The second file of `load` or `diff`. From a ROM it is the counterpart's scene, unless the user has chosen one. An
/// OBJ's tags have the values of the counterpart's game.
pub fn read_other(workspace: &Workspace, opened: &Opened, counterpart: Counterpart) -> Result<Scene> {
    let mut choice = workspace.settings.choice.clone();
    choice.scene = choice.scene.or(counterpart.scene_id);
    choice.engine = Some(counterpart.engine);
    match opened {
        Opened::Meshes(document) => document.mesh(&choice),
        Opened::Image(document, game) => scene_as_file(game).context(document.path.display()),
        Opened::Live(game) => scene_as_file(game),
    }
}

pub fn scene_as_file(game: &AttachedGame) -> Result<Scene> {
    let scene = game.collision()?;
    Ok(Scene { level: game.level(&scene), ..Scene::new(FileKind::Dump, scene.mesh) })
}
