//! Where a command's scene comes from: a running game, a saved one, or a file.

use super::workspace::Workspace;
use crate::check::{FileToRead, PlayerStart, SceneFile};
use crate::collision::Engine;
use crate::error::{Context, Result};
use crate::explore::Start;
use crate::formats::Choice;
use crate::game::{AttachedGame, LiveCollision, Player};
use crate::level::Scene;
use crate::patch::{Editor, FileHistories, GameHistories, History};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub const UNFINISHED_EDIT: &str =
    "an earlier edit was cut off and is unfinished; the next editing command, such as `fix`, rolls it back";

/// A running game has no file, and a RAM dump or a save state has both.
pub struct OpenSource {
    pub file: Option<SceneFile>,
    pub game: Option<AttachedGame>,
    /// Read once, so that all that a command says is of one moment.
    collision: OnceCell<LiveCollision>,
}

impl OpenSource {
    /// The session's own.
    pub fn open(workspace: &mut Workspace) -> Result<Self> {
        match workspace.files().first() {
            Some(path) => Self::of_file(workspace, path, &workspace.settings.choice),
            None => workspace.live_game().map(Self::of_game),
        }
    }

    pub fn of_game(game: AttachedGame) -> Self {
        Self { file: None, game: Some(game), collision: OnceCell::new() }
    }

    pub fn of_file(workspace: &Workspace, path: &Path, given: &Choice) -> Result<Self> {
        Self::of_open_file(workspace, FileToRead::named(path)?.open(given)?)
    }

    pub fn of_open_file(workspace: &Workspace, file: SceneFile) -> Result<Self> {
        let game = file.document.image().map(|image| AttachedGame::of_image(image, &workspace.profiles));
        Ok(Self { game: game.transpose().context(file.file.name())?, file: Some(file), collision: OnceCell::new() })
    }

    /// The second file of `load` or `diff`. From a ROM it is the same scene as the first, unless the user has chosen
    /// one, and an OBJ's tags have the values of the first one's game.
    pub fn of_second_file(workspace: &Workspace, path: &Path, scene_id: Option<u16>, engine: Engine) -> Result<Self> {
        let given = &workspace.settings.choice;
        Self::of_file(
            workspace,
            path,
            &Choice { scene: given.scene.or(scene_id), engine: Some(engine), ..given.clone() },
        )
    }

    /// The game, and its collision as it lies in memory.
    pub fn in_memory(&self) -> Result<Option<(&AttachedGame, &LiveCollision)>> {
        let Some(game) = &self.game else { return Ok(None) };
        let collision = match self.collision.get() {
            Some(collision) => collision,
            None => {
                let read = game.collision()?;
                self.collision.get_or_init(|| read)
            }
        };
        Ok(Some((game, collision)))
    }

    /// A file's rooms are then read with it.
    pub fn with_rooms(mut self) -> Self {
        if let Some(file) = &mut self.file {
            file.choice.with_actors = true;
        }
        self
    }

    /// With no moving collision.
    pub fn scene(&self) -> Result<Scene> {
        match (self.in_memory()?, &self.file) {
            (Some((game, collision)), file) => {
                let mut scene = game.scene_of(collision);
                scene.source.path = file.as_ref().map(SceneFile::real_path);
                Ok(scene)
            }
            (None, Some(file)) => file.scene(&file.choice),
            (None, None) => bail!("there is neither a game nor a file"),
        }
    }

    /// The same, and the user is told what he should know of it.
    pub fn scene_with_notes(&self, workspace: &Workspace) -> Result<Scene> {
        let is_unfinished = |game| workspace.journal().is_ok_and(|journal| Editor::is_unfinished(game, &journal));
        if self.game.as_ref().is_some_and(is_unfinished) {
            workspace.note(UNFINISHED_EDIT);
        }
        let mut scene = self.scene()?;
        scene.source.notes.drain(..).for_each(|words| workspace.note(words));
        Ok(scene)
    }

    /// The same with its moving collision, and the player.
    pub fn scene_with_actors(&self, workspace: &Workspace) -> Result<(Scene, Option<Player>)> {
        let (mut scene, player) = self.with_actors(self.scene_with_notes(workspace)?)?;
        scene.source.notes.drain(..).for_each(|words| workspace.note(words));
        Ok((scene, player))
    }

    pub fn with_actors(&self, mut scene: Scene) -> Result<(Scene, Option<Player>)> {
        let Some((game, collision)) = self.in_memory()? else { return Ok((scene, None)) };
        let (pools, player) = game.actors(collision)?;
        let (actor_meshes, left_out) = game.actor_meshes(player.as_ref())?;
        scene.source.notes.extend(left_out.map(|why| why.to_string()));
        Ok((Scene { moving: pools.moving, actor_meshes, ..scene }, player))
    }

    pub fn player(&self) -> Result<Option<Player>> {
        let Some((game, collision)) = self.in_memory()? else { return Ok(None) };
        Ok(game.actors(collision)?.1)
    }

    /// Its scene's history, at the step that it is at. `None` with no edits applied; a failure if it has one that is of
    /// no use.
    pub fn history(&self, workspace: &Workspace, scene: &Scene) -> Result<Option<History>> {
        let journal = workspace.journal()?;
        match self.in_memory()? {
            Some((game, collision)) => GameHistories::of(&journal, &game.chain).find(collision),
            None => FileHistories::of(&journal).find(scene),
        }
    }

    /// The files that it is read from, with all that they include.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.file.as_ref().map_or(Vec::new(), |file| file.document.paths())
    }
}

/// The player as a walk starts from him.
pub fn start_at(player: Player) -> PlayerStart {
    PlayerStart { start: Start { position: player.position, yaw: player.facing, room: None }, body: player.body }
}
