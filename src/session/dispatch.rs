//! The session itself: it hands each command to the code that carries it out.

use super::command::{Command, InlineCommand, OverlayCommand};
use super::commands::{
    accept, add_on, check, diff, doctor, edit, enter, inline, inspect, level, map, mend, move_actor, replay, report,
    save, target,
};
use super::documents::Outcome;
use super::event::Event;
use super::live::actor_watch::ActorWatch;
use super::live::follow::FollowedGame;
use super::live::overlay;
use super::live::watch::Watch;
use super::model::{self, FollowedModel};
use super::open_scenes::OpenScenes;
use super::positions::ScenePositions;
use super::workspace::{Overwrite, SessionSettings, Workspace};
use crate::error::{Kind, Result};
use crate::game::{AttachedGame, Source};
use crate::os;
use std::time::Duration;

const WITH_NO_GAME: Duration = Duration::from_secs(60);

pub struct Session {
    workspace: Workspace,
    following: FollowedGame,
    /// Set in a dashboard on files.
    open_scenes: Option<OpenScenes>,
    model: Option<FollowedModel>,
}

fn on_files(scenes: &mut Option<OpenScenes>) -> Result<&mut OpenScenes> {
    scenes
        .as_mut()
        .ok_or_else(|| error!("In a running game, use a door. `plumb64 --file PATH` opens a ROM or a project."))
}

impl Session {
    /// Nothing is opened or attached to before the first command or poll.
    pub fn new(settings: SessionSettings, listener: impl Fn(Event) + 'static) -> Result<Self> {
        Ok(Self {
            workspace: Workspace::new(settings, Box::new(listener))?,
            following: FollowedGame::new(),
            open_scenes: None,
            model: None,
        })
    }

    pub fn execute(&mut self, command: Command) -> Result<Outcome> {
        let (workspace, following) = (&mut self.workspace, &mut self.following);
        Ok(match command {
            Command::Doctor => Outcome::Doctor(doctor::doctor(workspace)),
            Command::Info => Outcome::Info(Box::new(inspect::info(workspace)?)),
            Command::Level => Outcome::Level(Box::new(level::level(workspace)?)),
            Command::List { triangles, filter } => {
                Outcome::Triangles(inspect::list(workspace, triangles.as_ref(), filter.as_deref())?)
            }
            Command::Probe(point) => Outcome::Floors(inspect::probe(workspace, &[point])?),
            Command::ProbeTable(path) => Outcome::Floors(inspect::probe_table(workspace, &path)?),
            Command::ProbeMoves(path) => Outcome::Moves(inspect::probe_moves(workspace, &path)?),
            Command::Check(options) => Outcome::Check(Box::new(check::check(workspace, &options, None)?)),
            Command::Accept(options, search) => {
                let keeper = self.open_scenes.as_mut().map_or(&mut following.findings, |scenes| &mut scenes.keeper);
                let document = accept::accept(workspace, &options, search.as_deref(), keeper.shown())?;
                keeper.read_settings_again();
                Outcome::Accepted(document)
            }
            Command::Diff(path) => Outcome::Diff(Box::new(diff::diff(workspace, &path)?)),
            Command::Inline(command, mesh) => {
                if matches!(command, InlineCommand::Load { .. }) {
                    following.expire(workspace);
                }
                inline::execute(workspace, command, *mesh)?
            }
            Command::Model(command) => model::execute(workspace, &mut self.model, command)?,
            Command::With { choice, slot, read_only, force, command } => {
                let usual = workspace.settings.clone();
                let read_only = read_only || usual.read_only;
                let overwrite = if force { Overwrite::Anything } else { usual.overwrite };
                workspace.settings = SessionSettings { choice, slot, read_only, overwrite, ..usual.clone() };
                let outcome = self.execute(*command);
                self.workspace.settings = usual;
                return outcome;
            }
            Command::History => Outcome::History(inspect::history(workspace)?),
            Command::Edit(command, _) if let Some(scenes) = &mut self.open_scenes => {
                Outcome::Edit(Box::new(edit::on_open_scene(scenes.shown()?, &command)?))
            }
            Command::Edit(command, options) => {
                following.expire(workspace);
                let is_of_a_slot = workspace.settings.slot.is_some();
                let last_seen = |game: &AttachedGame| match is_of_a_slot {
                    true => following.kept_meshes.last_seen(game),
                    false => Vec::from_iter(following.kept_edits.last_seen(game).cloned()),
                };
                edit::edit(workspace, &command, &options, &last_seen)?
            }
            Command::Mend(choice, _) if let Some(scenes) = &mut self.open_scenes => {
                let shown = scenes.keeper.last_walk();
                mend::of_open_scene(workspace, scenes.shown()?, &choice, shown.as_deref())?
            }
            Command::Mend(choice, options) => {
                following.expire(workspace);
                mend::mend(workspace, &choice, &options, following.findings.last_walk().as_deref())?
            }
            Command::Replay(choice, mesh) => {
                Outcome::Replay(replay::replay(workspace, following, &choice, mesh.as_deref())?)
            }
            Command::Enter(options) => Outcome::Entered(enter::enter(workspace, following, &options)?),
            Command::Warp { to, scene_id } => {
                following.expire(workspace);
                Outcome::Warp(edit::warp(workspace, &to, scene_id)?)
            }
            Command::MoveActor(options) => Outcome::MovedActor(move_actor::move_actor(workspace, &options)?),
            Command::ListActors => Outcome::Actors(move_actor::list(&workspace.live_game()?)?.0),
            Command::Export { path, .. } if let Some(scenes) = &mut self.open_scenes => {
                Outcome::Wrote(save::export_open_scene(workspace, scenes, &path)?)
            }
            Command::Export { path, format, rom } => {
                Outcome::Wrote(save::export(workspace, &path, format, rom.as_deref())?)
            }
            Command::Map { path, options } => Outcome::Wrote(map::map(workspace, &path, &options)?),
            Command::AddOn { path, for_windows } => {
                Outcome::Wrote(add_on::write(workspace, &path, for_windows.as_deref())?)
            }
            Command::Dump(path) => Outcome::Wrote(save::dump(workspace, &path)?),
            Command::Overlay(command) => self.overlay(command)?,
            Command::Report { logs, page } => Outcome::Playtests(report::report(workspace, &logs, page.as_deref())?),
            Command::Watch { path, fix } => {
                workspace.may_keep_writing()?;
                if let Some(slot) = workspace.settings.slot.clone() {
                    let watch = ActorWatch::new(workspace, &path, fix, slot)?;
                    following.actor_watches.retain(|other| !other.has_same_mesh(&watch));
                    following.actor_watches.push(watch);
                } else {
                    following.watch = Some(Watch::new(&path, fix)?);
                }
                Outcome::Nothing
            }
            Command::StartRecording(path) => {
                Outcome::RecordingStarted(following.playtest.start_recording(workspace, &path)?)
            }
            Command::StopRecording => Outcome::Recorded(following.playtest.stop_recording()?),
            Command::Mark(note) => Outcome::Marked(Box::new(following.playtest.mark(workspace, &note)?)),
            Command::KeepEdits(keep_edits) => {
                workspace.settings.keep_edits = keep_edits;
                Outcome::KeepsEdits { keep_edits }
            }
            Command::ShowActors(show) => {
                following.updates.show_actors(show);
                Outcome::Nothing
            }
            Command::SavePosition(position) => {
                let words = format!("Saved the position {}; G lists them.", position.name);
                ScenePositions::read(workspace.live_game()?.chain.key())?.save(position)?;
                workspace.note(words);
                Outcome::Nothing
            }
            Command::ForgetPosition(name) => {
                ScenePositions::read(workspace.live_game()?.chain.key())?.forget(&name)?;
                return self.execute(Command::ListPositions);
            }
            Command::ListPositions => {
                let chain = workspace.live_game()?.chain;
                workspace.tell(Event::Positions(ScenePositions::read(chain.key())?.positions, chain.scene_id));
                Outcome::Nothing
            }
            Command::OpenFiles => {
                self.open_scenes = Some(OpenScenes::find(workspace)?);
                Outcome::Nothing
            }
            Command::ListScenes => {
                workspace.tell(Event::Scenes(on_files(&mut self.open_scenes)?.listed.clone()));
                Outcome::Nothing
            }
            Command::OpenScene(number) => {
                on_files(&mut self.open_scenes)?.show(workspace, number)?;
                Outcome::Nothing
            }
            Command::WalkFrom(point) => {
                on_files(&mut self.open_scenes)?.shown()?.start = Some(point);
                workspace.note(format!("Walking from {}.", crate::text::point(point.map(f32::round))));
                Outcome::Nothing
            }
            Command::DiscardEdits => {
                on_files(&mut self.open_scenes)?.discard_edits();
                Outcome::Nothing
            }
            Command::ChooseGame => {
                following.expire(workspace);
                workspace.follow()?.connection.choose_this_game();
                Outcome::Nothing
            }
            Command::ListProcesses => {
                let mut processes = os::processes();
                processes.retain(|process| process.memory > 0);
                processes.sort_by_key(|process| std::cmp::Reverse(process.memory));
                Outcome::Processes(processes)
            }
            Command::Attach(pid) => {
                workspace.follow()?.connection.set_source(Source::Pid(pid));
                Outcome::Nothing
            }
        })
    }

    fn overlay(&mut self, command: OverlayCommand) -> Result<Outcome> {
        let (workspace, keeper) = (&mut self.workspace, &mut self.following.overlay);
        Ok(match command {
            OverlayCommand::Keep(options) => {
                workspace.may_keep_writing()?;
                keeper.start(options);
                Outcome::Nothing
            }
            OverlayCommand::Once { options, output } => {
                let source = target::open(workspace, output.as_deref(), false)?;
                let draw = |game: &AttachedGame| overlay::draw_and_leave(workspace, game, options);
                Outcome::Overlay(target::change_game(workspace, &source, output.as_deref(), draw)?)
            }
            OverlayCommand::Off { .. } if keeper.is_on() => Outcome::Overlay(keeper.stop(workspace)?),
            OverlayCommand::Off { output } => {
                let source = target::open(workspace, output.as_deref(), false)?;
                let take_back = |game: &AttachedGame| overlay::take_back(workspace, game);
                Outcome::Overlay(target::change_game(workspace, &source, output.as_deref(), take_back)?)
            }
            OverlayCommand::Follow { selection, colouring } => {
                keeper.follow_dashboard(selection, colouring);
                Outcome::Nothing
            }
        })
    }

    /// Takes out of the game what should not outlast the session. Returns what the user should know of that.
    pub fn close(mut self) -> Vec<String> {
        if let Some(scenes) = &self.open_scenes {
            return scenes.close();
        }
        match self.following.overlay.stop(&mut self.workspace) {
            Ok(removed) => removed.notes,
            Err(failure) => vec![format!("the overlay is still in the game: {failure}")],
        }
    }

    /// Attaches now, and fails unless waiting may mend what is wrong, as it does for a game that is in a menu.
    pub fn require_reachable_game(&mut self) -> Result<()> {
        let connection = &mut self.workspace.follow()?.connection;
        match connection.poll() {
            Err(failure) if matches!(failure.kind(), Kind::Denied | Kind::Other) => Err(failure),
            Err(failure) if connection.chosen_game_has_ended => Err(failure),
            _ => Ok(()),
        }
    }

    /// Looks at the game once, does whatever is due, and returns how long to wait before the next poll.
    pub fn poll(&mut self) -> Duration {
        if let Some(scenes) = &mut self.open_scenes {
            return scenes.poll(&self.workspace);
        }
        if let Some(model) = &mut self.model {
            return model.poll(&self.workspace);
        }
        if self.workspace.source().is_err() {
            return WITH_NO_GAME;
        }
        self.following.poll(&mut self.workspace);
        self.following.interval()
    }

    pub(super) fn tell(&self, event: Event) {
        self.workspace.tell(event);
    }
}
