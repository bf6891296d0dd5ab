//! Loading a file into the game on every save, and again whenever the scene has lost it.

use super::watched_file::WatchedFile;
use crate::collision::Game;
use crate::error::{Error, Result};
use crate::level::Scene;
use crate::patch::{Change, History, StepRequest};
use crate::session::commands::check;
use crate::session::commands::edit::open_editor;
use crate::session::documents::EditDocument;
use crate::session::event::Event;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use std::path::Path;
use std::time::{Duration, Instant};

/// How soon a load is tried again that has to wait for the game.
pub const RETRY: Duration = Duration::from_millis(500);

/// Where the last mesh that the game took is now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    InTheGame,
    /// The scene has loaded again without it.
    Lost,
    /// The user has undone it, or loaded something else. It stays out until the next save.
    Withdrawn,
}

/// The last mesh that the game took.
struct Accepted {
    file: Scene,
    /// Its name in the history; `None` if it was the scene's own mesh, and so made no step.
    stored_as: Option<String>,
    whereabouts: Whereabouts,
}

pub struct Watch {
    file: WatchedFile,
    fix: bool,
    /// The scene that was in play at the start, which is the only one that it ever loads into.
    scene: Option<(Game, u16)>,
    /// A save that the game has not been offered yet.
    saved: Option<Scene>,
    accepted: Option<Accepted>,
    /// When to offer the game the save, or else the accepted mesh.
    load_at: Option<Instant>,
    /// Why the load is waiting, which is said only once.
    waiting_for: Option<Error>,
}

fn last_load(history: Option<&History>) -> Option<&str> {
    history.and_then(|history| history.last_load(history.position))
}

impl Watch {
    pub fn new(path: &Path, fix: bool) -> Result<Self> {
        Ok(Self {
            file: WatchedFile::new(path)?,
            fix,
            scene: None,
            saved: None,
            accepted: None,
            load_at: None,
            waiting_for: None,
        })
    }

    pub fn belongs_to(&self, scene: (Game, u16)) -> bool {
        self.scene == Some(scene)
    }

    /// A save is about to replace whatever the scene has.
    pub fn has_new_save(&self) -> bool {
        self.saved.is_some()
    }

    /// Whether the game had the watched mesh when a command last moved it.
    pub fn is_applied(&self) -> bool {
        self.accepted.as_ref().is_some_and(|accepted| accepted.whereabouts == Whereabouts::InTheGame)
    }

    /// Takes note of where a command, of this plumb64 or another, has left the scene.
    pub fn scene_was_left_at(&mut self, history: Option<&History>) {
        let Some(accepted) = &mut self.accepted else { return };
        if last_load(history) == accepted.stored_as.as_deref() {
            accepted.whereabouts = Whereabouts::InTheGame;
        } else if accepted.whereabouts == Whereabouts::InTheGame {
            accepted.whereabouts = Whereabouts::Withdrawn;
        }
    }

    /// Takes note that the scene has loaded again, or a state has been loaded, and is now at this point.
    pub fn scene_has_reloaded_at(&mut self, history: Option<&History>, edits_went_back_in: bool) {
        if let Some(accepted) = self.accepted.as_mut().filter(|accepted| accepted.whereabouts != Whereabouts::Withdrawn)
        {
            let has_it = match &accepted.stored_as {
                Some(name) => last_load(history) == Some(name),
                None => edits_went_back_in,
            };
            accepted.whereabouts = if has_it { Whereabouts::InTheGame } else { Whereabouts::Lost };
        }
        (self.load_at, self.waiting_for) = (Some(Instant::now()), None);
    }

    /// Reads the file if it has been saved, and loads it if its scene is the one in play.
    /// Returns the history that a load has led to.
    pub fn step(&mut self, workspace: &mut Workspace, in_play: Option<(Game, u16)>) -> Option<History> {
        self.scene = self.scene.or(in_play);
        let scene = self.scene?;
        let open = |path: &Path| OpenSource::of_second_file(workspace, path, Some(scene.1), scene.0.engine());
        match self.file.next_save(open) {
            Ok(None) => {}
            Ok(saved) => (self.saved, self.load_at, self.waiting_for) = (saved, Some(Instant::now()), None),
            Err(failure) => self.tell(workspace, Err(failure)),
        }
        if in_play != Some(scene) {
            return None;
        }
        self.load_at.take_if(|at| *at <= Instant::now())?;
        self.load(workspace, scene)
    }

    fn tell(&self, workspace: &Workspace, result: Result<EditDocument>) {
        workspace.tell(Event::Watched { path: self.file.path.clone(), result: result.map(Box::new) });
    }

    fn load(&mut self, workspace: &mut Workspace, scene: (Game, u16)) -> Option<History> {
        let lost = self.accepted.as_ref().filter(|accepted| accepted.whereabouts == Whereabouts::Lost);
        let file = self.saved.as_ref().or(lost.map(|accepted| &accepted.file))?;
        match self.give_to_game(workspace, file, scene) {
            Ok((document, history)) => {
                let stored_as = last_load(Some(&history)).map(String::from);
                let file = self.saved.take().or(self.accepted.take().map(|accepted| accepted.file));
                self.accepted = file.map(|file| Accepted { file, stored_as, whereabouts: Whereabouts::InTheGame });
                self.tell(workspace, Ok(document));
                return Some(history);
            }
            Err(failure) if failure.kind().may_pass() => {
                self.load_at = Some(Instant::now() + RETRY);
                if self.waiting_for.replace(failure.clone()).as_ref() != Some(&failure) {
                    self.tell(workspace, Err(failure));
                }
            }
            Err(failure) => {
                // The accepted mesh stays the good one, and goes back in if the scene has lost it.
                if self.saved.take().is_some() {
                    self.load_at = Some(Instant::now());
                }
                self.tell(workspace, Err(failure));
            }
        }
        None
    }

    /// Returns what was done, and the history at that point.
    fn give_to_game(
        &self,
        workspace: &mut Workspace,
        file: &Scene,
        scene: (Game, u16),
    ) -> Result<(EditDocument, History)> {
        let game = workspace.live_game()?;
        if game.chain.key() != scene || workspace.chosen_game_has_ended() {
            bail!(Changed, "the scene has changed");
        }
        let (editor, name) = (open_editor(workspace, &game)?, self.file.path.display().to_string());
        let change = Change::Step(StepRequest::Load { file, name: &name, fix: self.fix });
        let state = editor.read()?;
        let before = state.scene.clone();
        let made = editor.make(state, change)?;
        // Other commands need not wait for the check.
        drop(editor);
        let findings = check::news_since(workspace, &game, &before);
        Ok((EditDocument { findings, ..EditDocument::new(change.label(), made.report, false) }, made.history))
    }
}
