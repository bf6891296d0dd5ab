//! The commands that go on until they are ended: the dashboard, `demo`, `run`, `load --watch`, `overlay` and `record`.

use super::args::{ActorFile, Common, Dashboard};
use super::output::{self, note};
use super::show::{self, Style};
use crate::error::{Context, Error, Kind, Result};
use crate::formats::Choice;
use crate::game::Source;
use crate::game::overlay_block::OverlayMode;
use crate::session::{
    Command, Event, Input, Outcome, OverlayCommand, OverlayOptions, Reload, Session, SessionSettings, SessionThread,
};
use crate::tui::{self, Palette, Settings, Setup};
use crate::{demo, files, os, text};
use serde::Serialize;
use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

pub fn dashboard(common: &Common, options: &Dashboard, source: Source, demo: Option<demo::Child>) -> Result<()> {
    let session = SessionSettings { input: Input::Game(source), ..options.following.settings(common) };
    let watch = options.watch.clone().map(|path| Command::Watch { path, fix: options.fix });
    let watches = watch.into_iter().chain(watches_of(common, &options.also, options.fix));
    let first_commands = watches.chain(options.overlay.options().map(keep_overlay)).collect();
    let settings = Settings {
        palette: Palette::from_environment(),
        read_only: common.read_only,
        keep_edits: session.keep_edits,
        overlay: options.overlay.overlay,
        overlay_triangles: options.overlay.triangles,
        is_on_files: false,
    };
    tui::run(Setup { session, first_commands, demo }, settings)?.iter().for_each(|words| note(words));
    Ok(())
}

pub fn dashboard_on_files(common: &Common, options: &Dashboard) -> Result<()> {
    if options.watch.is_some()
        || !options.also.is_empty()
        || options.overlay.is_given()
        || options.following.tester.is_some()
    {
        bail!("--watch, --also, --overlay and --tester need a running game, not --file");
    }
    let session = SessionSettings { explores: !options.following.no_explore, ..common.settings() };
    let settings = Settings {
        palette: Palette::from_environment(),
        read_only: common.read_only,
        is_on_files: true,
        ..Settings::default()
    };
    tui::run(Setup { session, first_commands: vec![Command::OpenFiles], demo: None }, settings)?
        .iter()
        .for_each(|words| note(words));
    Ok(())
}

/// `--name` is for the first file alone.
fn watches_of(common: &Common, files: &[ActorFile], fix: bool) -> Vec<Command> {
    let watch = |file: &ActorFile| Command::With {
        choice: Choice { name: file.name.clone(), ..common.choice_or(common) },
        slot: Some(file.slot.clone()),
        read_only: false,
        force: false,
        command: Box::new(Command::Watch { path: file.path.clone(), fix }),
    };
    files.iter().map(watch).collect()
}

fn keep_overlay(options: OverlayOptions) -> Command {
    Command::Overlay(OverlayCommand::Keep(options))
}

pub fn demo(common: &Common, options: &Dashboard, stand_in: &demo::StandInOptions) -> Result<()> {
    tui::require_terminal()?;
    let child = demo::Child::start(stand_in)?;
    dashboard(common, options, Source::Pid(child.pid()), Some(child))
}

pub fn run(common: &Common, options: &Dashboard, words: &[OsString]) -> Result<()> {
    tui::require_terminal()?;
    let (folder, name) = (files::state_dir()?, words[0].to_string_lossy());
    let path = folder.join("emulator.log");
    let log = std::fs::create_dir_all(&folder).and_then(|()| std::fs::File::create(&path)).context(path.display())?;
    let mut command = std::process::Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(log.try_clone().context(path.display())?).stderr(log);
    os::detach(&mut command);
    let mut child = command.spawn().context(format_args!("cannot start {name}"))?;
    let shown = dashboard(common, options, Source::Family(child.id()), None);
    note(&match child.try_wait() {
        Ok(None) => format!(
            "{name} is still running, with its output in {}. `plumb64 --pid {}` reaches it again; if Linux refuses, \
             now that it is no child of plumb64's, `plumb64 doctor` gives the remedy",
            path.display(),
            child.id()
        ),
        _ => format!("{name} has ended; its output is in {}", path.display()),
    });
    shown
}

enum Arrival {
    Session(Event),
    Line(String),
    /// Ctrl-C, SIGTERM, or the end of the time given.
    End,
}

struct Started {
    session: SessionThread,
    arrivals: Receiver<Arrival>,
    sender: Sender<Arrival>,
}

/// Starts a session that follows the game, with its first commands.
fn start(settings: SessionSettings, commands: Vec<Command>) -> Result<Started> {
    let (sender, arrivals) = mpsc::channel();
    let (on_signal, on_event) = (sender.clone(), sender.clone());
    let prepare = |session: &mut Session| {
        session.require_reachable_game()?;
        commands.into_iter().try_for_each(|command| session.execute(command).map(drop))
    };
    ctrlc::set_handler(move || drop(on_signal.send(Arrival::End))).map_err(|why| error!("no signal handler: {why}"))?;
    let listener = move |event: Event| drop(on_event.send(Arrival::Session(event)));
    Ok(Started { session: SessionThread::start(settings, listener, prepare)?, arrivals, sender })
}

/// Says what is being waited for, each time that is another kind of thing.
fn say_waiting(last: &mut Option<Kind>, failure: &Error) {
    if last.replace(failure.kind()) != Some(failure.kind()) {
        note(&format!("waiting: {failure}"));
    }
}

#[derive(Serialize)]
struct ErrorDocument {
    error: String,
}

pub fn watch(
    common: &Common,
    path: &Path,
    also: &[ActorFile],
    fix: bool,
    explores: bool,
    overlay: Option<OverlayOptions>,
) -> Result<()> {
    let settings = SessionSettings { explores: explores && common.slot.is_none(), ..common.settings() };
    let watches = [Command::Watch { path: path.into(), fix }].into_iter().chain(watches_of(common, also, fix));
    let commands = watches.chain(overlay.map(keep_overlay));
    let Started { session, arrivals, .. } = start(settings, commands.collect())?;
    let paths = std::iter::once(path).chain(also.iter().map(|file| &*file.path));
    note(&format!("watching {}; Ctrl-C stops", text::join(paths.map(Path::display), ", ")));
    let (style, mut waiting) = (Style { json: common.json, ..Style::default() }, None);
    while let Ok(Arrival::Session(event)) = arrivals.recv() {
        let printed = match event {
            Event::Watched { result: Ok(edit), .. } | Event::Reloaded(Reload::EditsWentBackIn(edit)) => {
                waiting = None;
                show::print(&Outcome::Edit(edit), style)
            }
            Event::Watched { result: Err(failure), .. } | Event::Reloaded(Reload::Failed(failure)) => {
                note(&format!("{failure}. The game keeps the mesh that it has"));
                if common.json { output::print_json(&ErrorDocument { error: failure.to_string() }) } else { Ok(()) }
            }
            // Scripts count on one line of JSON for each save.
            Event::WalkNews(news) if common.json => {
                note(&news.words);
                Ok(())
            }
            Event::WalkNews(news) => output::print_text(&news.words),
            Event::Overlay(Ok(overlay)) => {
                overlay.notes.iter().chain([&super::overlay::line(&overlay)]).for_each(|words| note(words));
                Ok(())
            }
            Event::Waiting(failure) => {
                say_waiting(&mut waiting, &failure);
                Ok(())
            }
            Event::ChosenGameEnded => {
                note("the game has ended, and so has the watch; nothing goes into another unasked");
                break;
            }
            other => {
                show::event(other);
                Ok(())
            }
        };
        // The load has happened all the same.
        if let Err(failure) = printed {
            note(&failure.to_string());
        }
    }
    session.stop().iter().for_each(|words| note(words));
    Ok(())
}

/// It prints a line whenever that changes. If the first drawing fails, and waiting will not mend that, it ends.
pub fn overlay(common: &Common, options: OverlayOptions) -> Result<()> {
    let settings = SessionSettings { explores: options.mode == OverlayMode::Faults, ..common.settings() };
    let Started { session, arrivals, .. } = start(settings, vec![keep_overlay(options)])?;
    note("Ctrl-C removes the overlay");
    let (style, mut waiting, mut has_drawn) = (Style { json: common.json, ..Style::default() }, None, false);
    let ended = loop {
        let Ok(Arrival::Session(event)) = arrivals.recv() else { break Ok(()) };
        match event {
            Event::Overlay(Ok(overlay)) => {
                (has_drawn, waiting) = (true, None);
                if let Err(failure) = show::print(&Outcome::Overlay(overlay), style) {
                    note(&failure.to_string());
                }
            }
            Event::Overlay(Err(failure)) if !has_drawn && failure.kind() == Kind::Other => break Err(failure),
            Event::Waiting(failure) => say_waiting(&mut waiting, &failure),
            Event::ChosenGameEnded => {
                note("the game has ended, and so has the overlay; nothing goes into another unasked");
                break Ok(());
            }
            taken_over @ Event::OverlayTakenOver => {
                show::event(taken_over);
                break Ok(());
            }
            other => show::event(other),
        }
    };
    let notes = session.stop();
    ended.map(|()| notes.iter().for_each(|words| note(words)))
}

pub fn record(common: &Common, path: &Path, seconds: Option<u32>, tester: Option<String>) -> Result<Outcome> {
    let settings = SessionSettings { tester, ..common.settings() };
    let Started { session, arrivals, sender } = start(settings, vec![Command::StartRecording(path.into())])?;
    if let Some(seconds) = seconds {
        let on_time = sender.clone();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_secs(seconds.into()));
            on_time.send(Arrival::End).is_ok()
        });
    }
    os::forward_lines(move |line| sender.send(Arrival::Line(line)).is_ok());
    note(&format!("recording to {}; type a note and Enter to mark a place, Ctrl-C to stop", path.display()));
    let (mut waiting, mut is_ending) = (None, false);
    let outcome = loop {
        match arrivals.recv().map_err(|_| error!("the recording ended by itself"))? {
            Arrival::Line(_) if is_ending => {}
            Arrival::Line(words) => session.send(Command::Mark(words)),
            Arrival::End if is_ending => break Err(error!("stopped before the last frames were written")),
            Arrival::End => {
                is_ending = true;
                session.send(Command::StopRecording);
            }
            Arrival::Session(Event::Done(Ok(recorded @ Outcome::Recorded(_)))) => break Ok(recorded),
            Arrival::Session(Event::RecordingStopped(failure)) => break Err(failure),
            Arrival::Session(Event::Done(Err(failure))) if is_ending => break Err(failure),
            Arrival::Session(Event::Done(Err(failure))) => note(&failure.to_string()),
            Arrival::Session(Event::Waiting(failure)) => say_waiting(&mut waiting, &failure),
            Arrival::Session(Event::Incident(incident)) if !common.json => {
                let (scene, frame) = (incident.scene_id, incident.frame);
                output::print_text(&format!("scene {scene:#04X} frame {frame}: {}", incident.summary()))?;
            }
            Arrival::Session(other) => show::event(other),
        }
    };
    session.stop();
    outcome
}
