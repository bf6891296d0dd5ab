//! What every command has at hand: the settings, the source, the journal, and a way to tell the user.

use super::event::Event;
use super::live::connection::Connection;
use super::live::controller::ControllerWatch;
use super::live::monitor::SceneMonitor;
use super::slot_choice::SlotChoice;
use crate::Result;
use crate::check::{FindingFilter, Project};
use crate::files;
use crate::formats::Choice;
use crate::game::{AttachedGame, Profiles, Source, attach};
use crate::memory::Medium;
use crate::patch::{JournalFolder, Overlay};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Debug, Clone)]
pub enum Input {
    Game(Source),
    /// Only `check` and the dashboard look past the first. With none, commands must bring their own.
    Files(Vec<PathBuf>),
}

#[derive(Debug, Clone)]
pub struct SessionSettings {
    pub input: Input,
    /// Which of a file's meshes is meant.
    pub choice: Choice,
    /// The moving mesh that is meant in place of the scene's.
    pub slot: Option<SlotChoice>,
    pub read_only: bool,
    pub overwrite: Overwrite,
    /// Edits go back in when their scene loads again. A watched file's do either way.
    pub keep_edits: bool,
    /// The front end shows the game, and so wants snapshots, the history and the heap.
    pub shows_game: bool,
    /// The commands come from a program.
    pub is_served: bool,
    /// An edit that a paused game cannot take waits until it runs. Someone must be there to let it, or to give up.
    pub waits_out_a_pause: bool,
    /// The scene in play is walked in the background whenever it has changed.
    pub explores: bool,
    /// Who is playing, for a playtest's log.
    pub tester: Option<String>,
}

/// Which existing files an output may replace. An input or a playtest log is never among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    /// In the dashboard, which suggests the same name for every scene.
    Nothing,
    /// One that plumb64 wrote as the same kind, or an empty one.
    OwnKind,
    /// `--force`.
    Anything,
}

impl SessionSettings {
    /// With no option given, for one command.
    pub fn of(input: Input) -> Self {
        let choice = Choice::default();
        Self {
            input,
            choice,
            slot: None,
            read_only: false,
            overwrite: Overwrite::OwnKind,
            keep_edits: false,
            shows_game: false,
            is_served: false,
            waits_out_a_pause: false,
            explores: false,
            tester: None,
        }
    }
}

pub struct Workspace {
    pub settings: SessionSettings,
    pub profiles: Rc<Profiles>,
    /// Set once the session follows the game over time. Until then, each command attaches for itself.
    pub monitor: Option<SceneMonitor>,
    listener: Box<dyn Fn(Event)>,
}

impl Workspace {
    pub fn new(settings: SessionSettings, listener: Box<dyn Fn(Event)>) -> Result<Self> {
        Ok(Self { settings, profiles: Rc::new(Profiles::load()?), monitor: None, listener })
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn note(&self, words: impl Into<String>) {
        self.tell(Event::Note(words.into()));
    }

    /// For a single command that has written. Someone who watches the emulator's window would think that it had not.
    pub fn note_if_paused(&self, game: &AttachedGame) {
        if self.monitor.is_none() && game.origin.pause_advice.is_some() && game.wait_for_tick() == Ok(false) {
            self.note(game.origin.with_pause_advice("the game is paused, and shows this once it runs"));
        }
    }

    pub fn journal(&self) -> Result<JournalFolder> {
        Ok(JournalFolder::in_state_folder(&files::state_dir()?))
    }

    pub fn files(&self) -> &[PathBuf] {
        match &self.settings.input {
            Input::Files(paths) => paths,
            Input::Game(_) => &[],
        }
    }

    pub fn source(&self) -> Result<&Source> {
        match &self.settings.input {
            Input::Game(source) => Ok(source),
            Input::Files(_) => bail!("this needs a running game, not --file; `check`, `list` and `map` look at a file"),
        }
    }

    /// The monitor, which is started if it has not been.
    pub fn follow(&mut self) -> Result<&mut SceneMonitor> {
        let monitor = match self.monitor.take() {
            Some(monitor) => monitor,
            None => SceneMonitor::new(Connection::new(self.source()?.clone(), self.profiles.clone())),
        };
        Ok(self.monitor.insert(monitor))
    }

    /// If so, nothing is written that the user has not just asked for.
    pub fn chosen_game_has_ended(&self) -> bool {
        self.monitor.as_ref().is_some_and(|monitor| monitor.connection.chosen_game_has_ended)
    }

    pub fn may_write(&self) -> Result<()> {
        if self.settings.read_only {
            bail!("--read-only forbids writing to the game");
        }
        Ok(())
    }

    /// For a watch or an overlay, which go on writing unasked.
    pub fn may_keep_writing(&mut self) -> Result<()> {
        self.may_write()?;
        self.follow()?;
        self.require_chosen_game()
    }

    fn require_chosen_game(&self) -> Result<()> {
        if self.chosen_game_has_ended() {
            let how = if self.settings.is_served { "The request `attach`" } else { "The key p" };
            bail!("the game that was chosen has ended, and nothing goes into another unasked. {how} chooses one");
        }
        Ok(())
    }

    /// The running game, if this command may write to it. In the dashboard the user sees which that is, but a client of
    /// `serve` may have sent its request for the one before.
    pub fn game_to_write(&mut self) -> Result<AttachedGame> {
        self.may_write()?;
        let game = self.live_game()?;
        if self.settings.is_served {
            self.require_chosen_game()?;
        }
        if self.monitor.is_none() {
            self.free_retired_overlay(&game);
        }
        Ok(game)
    }

    /// If that fails, the next chance will do. Over a network, even looking would take many frames.
    pub fn free_retired_overlay(&self, game: &AttachedGame) {
        if !self.settings.read_only && game.ram.medium == Medium::Process {
            let _ = self.journal().and_then(|journal| Overlay::free_if_retired(game, &journal));
        }
    }

    pub fn live_game(&mut self) -> Result<AttachedGame> {
        if let Some(monitor) = &mut self.monitor {
            return monitor.connection.game_for_writing();
        }
        let game = attach::attach(self.source()?, &self.profiles, None)?;
        ControllerWatch::of(&game).step(self, &game);
        Ok(game)
    }

    /// The settings and the baseline that a running game goes by. If they cannot be read, nothing is left out.
    pub fn filter(&self) -> FindingFilter {
        self.filter_or_none(Project::of_current_folder().and_then(FindingFilter::of_project))
    }

    pub fn filter_or_none(&self, filter: Result<FindingFilter>) -> FindingFilter {
        filter.unwrap_or_else(|failure| {
            self.note(format!("every finding is listed, as the project's settings cannot be read: {failure}"));
            FindingFilter::default()
        })
    }
}

/// Refuses an output path that is one of a command's inputs.
pub fn spare_inputs(inputs: &[PathBuf], output: &Path) -> Result<()> {
    inputs.iter().try_for_each(|input| files::refuse_same(input, output))
}
