//! Where a command's scene comes from: a running game, a saved one, or a file.

use super::selection::{floor_in, floor_of_scene};
use super::slot_choice::SlotChoice;
use super::workspace::Workspace;
use crate::check::{FileToRead, PlayerStart, SceneFile};
use crate::collision::Engine;
use crate::collision::lint::Owner;
use crate::error::{Context, Result};
use crate::explore::Start;
use crate::formats::Choice;
use crate::game::{AttachedGame, LiveActorMesh, LiveCollision, Player};
use crate::level::{FileKind, Scene};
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
    /// Set if it stands for one of the game's moving meshes, and not for the scene.
    pub actor_mesh: Option<LiveActorMesh>,
}

impl OpenSource {
    /// The session's own.
    pub fn open(workspace: &mut Workspace) -> Result<Self> {
        let source = match workspace.files().first() {
            Some(path) => Self::of_file(workspace, path, &workspace.settings.choice)?,
            None => Self::of_game(workspace.live_game()?),
        };
        match &workspace.settings.slot {
            Some(slot) => source.of_slot(slot),
            None => Ok(source),
        }
    }

    pub fn of_slot(self, slot: &SlotChoice) -> Result<Self> {
        let Some(game) = &self.game else {
            bail!("--slot needs a running game, a RAM dump or a save state; --name chooses among a file's headers");
        };
        Ok(Self { actor_mesh: Some(slot.find(game, self.player()?)?), ..self })
    }

    pub fn of_game(game: AttachedGame) -> Self {
        Self { file: None, game: Some(game), collision: OnceCell::new(), actor_mesh: None }
    }

    pub fn of_file(workspace: &Workspace, path: &Path, given: &Choice) -> Result<Self> {
        Self::of_open_file(workspace, FileToRead::named(path)?.open(given)?)
    }

    pub fn of_open_file(workspace: &Workspace, file: SceneFile) -> Result<Self> {
        let game = file.document.image().map(|image| AttachedGame::of_image(image, &workspace.profiles));
        let game = game.transpose().context(file.file.name())?;
        Ok(Self { game, file: Some(file), collision: OnceCell::new(), actor_mesh: None })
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

    /// The second file for a moving mesh.
    pub fn of_file_for_an_actor(workspace: &Workspace, path: &Path, choice: &Choice) -> Result<Self> {
        let source = Self::of_file(workspace, path, choice)?;
        if source.game.is_some() {
            bail!("{} has a whole game; `export` one of its moving meshes with --slot first", path.display());
        }
        Ok(source)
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
            (Some((game, _)), _) if let Some(actor_mesh) = &self.actor_mesh => Ok(Scene {
                owner: Owner::Actor,
                engine: Some(game.chain.layout.engine),
                ..Scene::new(FileKind::Dump, actor_mesh.present.mesh.clone())
            }),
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
        if let Some(actor_mesh) = &self.actor_mesh {
            workspace.note(actor_mesh.sharing_in_words());
            if actor_mesh.present.stamp.is_unfinished() {
                workspace.note("an earlier edit of it was cut off; the next one with this --slot rolls that back");
            }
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
        scene.source.notes.extend(left_out);
        Ok((Scene { moving: pools.moving, actor_meshes, ..scene }, player))
    }

    pub fn player(&self) -> Result<Option<Player>> {
        let Some((game, collision)) = self.in_memory()? else { return Ok(None) };
        Ok(game.actors(collision)?.1)
    }

    /// The triangle of its mesh that is under the player.
    pub fn floor(&self) -> Result<usize> {
        match &self.actor_mesh {
            Some(actor_mesh) => floor_in(actor_mesh),
            None => floor_of_scene(self.player()?),
        }
    }

    /// Its scene's history, at the step that it is at. `None` with no edits applied; a failure if it has one that is of
    /// no use.
    pub fn history(&self, workspace: &Workspace, scene: &Scene) -> Result<Option<History>> {
        let journal = workspace.journal()?;
        match self.in_memory()? {
            Some((game, _)) if let Some(LiveActorMesh { present, .. }) = &self.actor_mesh => {
                GameHistories::of(&journal, &game.chain).of_actors().find_stamped(present.stamp, &present.mesh)
            }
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
