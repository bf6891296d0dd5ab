//! Loading a file into an actor's collision on every save. `kept_meshes` puts it back when the actor has lost it.

use super::kept_meshes::{KeptMeshes, MeshIdentity};
use super::watch::RETRY;
use super::watched_file::WatchedFile;
use crate::collision::Game;
use crate::error::{Error, Result};
use crate::formats::Choice;
use crate::game::{AttachedGame, GameSnapshot, LiveActorMesh, Player, Slot};
use crate::level::Scene;
use crate::patch::{Change, GameHistories, MovingEditor, StepRequest};
use crate::session::commands::edit_moving;
use crate::session::documents::EditDocument;
use crate::session::event::Event;
use crate::session::slot_choice::{SlotChoice, choice_for_an_actor};
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use std::path::Path;
use std::time::Instant;

pub struct ActorWatch {
    file: WatchedFile,
    fix: bool,
    slot: SlotChoice,
    given: Choice,
    /// `None` until an actor that was chosen by name has appeared.
    target: Option<WatchedMesh>,
    /// A save that the game has not taken yet.
    saved: Option<Scene>,
    next_try: Instant,
    /// Why it is waiting, which is said only once.
    waiting_for: Option<Error>,
}

/// The mesh that the slot had at the start, which is the only one that the watch ever loads into.
struct WatchedMesh {
    scene: (Game, u16),
    identity: MeshIdentity,
    title: String,
    /// How the file is read, at that actor's scale.
    choice: Choice,
}

fn identity_of(workspace: &Workspace, game: &AttachedGame, live: &LiveActorMesh) -> Result<MeshIdentity> {
    let histories = GameHistories::of(&workspace.journal()?, &game.chain).of_actors();
    let history = histories.find_stamped(live.present.stamp, &live.present.mesh).ok().flatten();
    Ok(MeshIdentity::of(live, history.as_ref()))
}

impl ActorWatch {
    /// A number and `floor` mean something only now. A name waits for its actor.
    pub fn new(workspace: &mut Workspace, path: &Path, fix: bool, slot: SlotChoice) -> Result<Self> {
        let (file, given) = (WatchedFile::new(path)?, workspace.settings.choice.clone());
        let mut watch =
            Self { file, fix, slot, given, target: None, saved: None, next_try: Instant::now(), waiting_for: None };
        if !matches!(watch.slot, SlotChoice::Actor(_)) {
            let game = workspace.live_game()?;
            watch.choose(workspace, &game, game.actors(&game.collision()?)?.1)?;
        }
        Ok(watch)
    }

    pub fn identity(&self) -> Option<MeshIdentity> {
        self.target.as_ref().map(|target| target.identity.clone())
    }

    /// Whether it would only undo what this one does.
    pub fn has_same_mesh(&self, other: &Self) -> bool {
        match (&self.target, &other.target) {
            (Some(own), Some(others)) => own.scene == others.scene && own.identity.is_same(&others.identity),
            _ => self.slot == other.slot,
        }
    }

    fn choose(&mut self, workspace: &Workspace, game: &AttachedGame, player: Option<Player>) -> Result<()> {
        let live = self.slot.find(game, player)?;
        self.target = Some(WatchedMesh {
            scene: game.chain.key(),
            identity: identity_of(workspace, game, &live)?,
            title: live.title(),
            choice: choice_for_an_actor(&self.given, &live, game.chain.layout.engine)?,
        });
        Ok(())
    }

    /// Reads the file if it has been saved, and loads it if its actor is there.
    pub fn step(&mut self, workspace: &Workspace, game: &AttachedGame, snapshot: &GameSnapshot, kept: &mut KeptMeshes) {
        if let Some(target) = &self.target {
            match self.file.next_save(|path| OpenSource::of_file_for_an_actor(workspace, path, &target.choice)) {
                Ok(None) => {}
                Ok(saved) => (self.saved, self.next_try, self.waiting_for) = (saved, Instant::now(), None),
                Err(failure) => self.tell(workspace, Err(failure)),
            }
        }
        if Instant::now() < self.next_try {
            return;
        }
        let tried = match self.target {
            None => self.choose(workspace, game, snapshot.player),
            Some(_) => self.load(workspace, game, snapshot, kept),
        };
        let Err(failure) = tried else { return };
        self.next_try = Instant::now() + RETRY;
        self.saved.take_if(|_| !failure.kind().may_pass());
        if self.waiting_for.replace(failure.clone()).as_ref() != Some(&failure) {
            self.tell(workspace, Err(failure));
        }
    }

    fn tell(&self, workspace: &Workspace, result: Result<EditDocument>) {
        workspace.tell(Event::Watched { path: self.file.path.clone(), result: result.map(Box::new) });
    }

    fn load(
        &mut self,
        workspace: &Workspace,
        game: &AttachedGame,
        snapshot: &GameSnapshot,
        kept: &mut KeptMeshes,
    ) -> Result<()> {
        let (Some(file), Some(target)) = (&self.saved, &mut self.target) else { return Ok(()) };
        let absent = || error!(Later, "{} is not there now, and gets the mesh when it is back", target.title);
        let player = snapshot.player.filter(|_| game.chain.key() == target.scene).ok_or_else(absent)?;
        let editor = MovingEditor::open(game, &workspace.journal()?)?;
        let mut slots: Vec<&Slot> =
            snapshot.pools.slots.iter().filter(|slot| target.identity.has_actor(slot.actor_id)).collect();
        // One that has spawned since an edit may not have it yet.
        slots.sort_by_key(|slot| !slot.is_in_block());
        let as_the_target = |slot: &&Slot| {
            let mut live = game.actor_mesh(&player, slot.number).ok()?;
            editor.roll_back_unfinished(&mut live).ok()?;
            identity_of(workspace, game, &live).ok()?.is_same(&target.identity).then_some(live)
        };
        let live = slots.iter().find_map(as_the_target).ok_or_else(absent)?;
        let name = self.file.path.display().to_string();
        let change = Change::Step(StepRequest::Load { file, name: &name, fix: self.fix });
        let (document, history) =
            edit_moving::make(workspace, game, &snapshot.details.collision, editor, &live, change, None)?;
        target.identity = MeshIdentity::of(&live, Some(&history));
        kept.remember(target.scene, &live, history);
        kept.expire();
        self.saved = None;
        self.tell(workspace, Ok(document));
        Ok(())
    }
}
