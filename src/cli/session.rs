//! The commands that go on until they are ended: the dashboard, `demo`, `run`, `load --watch` and `record`.

use super::args::{Common, Dashboard, Writing};
use super::output::{Output, note};
use super::{edit, save};
use crate::error::{Context, Error, Kind, Result};
use crate::game::{Connection, Profiles, SceneMonitor, Source};
use crate::patch::Watch;
use crate::playtest::Recorder;
use crate::tui::{self, Palette, Settings, Setup};
use crate::{demo, files, os};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const WATCH_INTERVAL: Duration = Duration::from_millis(30);

fn watcher(common: &Common, path: &Path, fix: bool) -> Result<Watch> {
    common.may_write()?;
    std::fs::metadata(files::folder_of(path)).context(format_args!("cannot watch {}", path.display()))?;
    Ok(Watch::new(path.into(), common.choice(), fix))
}

pub fn dashboard(common: &Common, options: &Dashboard, source: Source, demo: Option<demo::Child>) -> Result<Output> {
    let watch = options.watch.as_ref().map(|path| watcher(common, path, options.fix)).transpose()?;
    let settings =
        Settings { palette: Palette::from_environment(), read_only: common.read_only, keep_edits: !options.no_reapply };
    tui::run(Setup { source, profiles: Profiles::load()?, watch, demo }, settings).map(|()| Output::default())
}

pub fn demo(common: &Common, options: &Dashboard, stand_in: &demo::Options) -> Result<Output> {
    tui::require_terminal()?;
    let child = demo::Child::start(stand_in)?;
    dashboard(common, options, Source::Pid(child.pid()), Some(child))
}

pub fn run(common: &Common, options: &Dashboard, words: &[OsString]) -> Result<Output> {
    tui::require_terminal()?;
    let (folder, name) = (files::state_dir()?, words[0].to_string_lossy());
    let path = folder.join("emulator.log");
    let log = std::fs::create_dir_all(&folder).and_then(|()| std::fs::File::create(&path)).context(path.display())?;
    let mut command = Command::new(&words[0]);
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

/// A line from the user, or `None` for Ctrl-C or SIGTERM.
type Typed = Option<String>;

/// A channel that gets the signals, so that the command ends between two writes.
fn until_ended() -> Result<(Sender<Typed>, Receiver<Typed>)> {
    let (sender, receiver) = mpsc::channel();
    let on_signal = sender.clone();
    ctrlc::set_handler(move || drop(on_signal.send(None))).map_err(|why| error!("no signal handler: {why}"))?;
    Ok((sender, receiver))
}

/// Follows the source. At the start, only what time may mend is waited out.
fn connection(common: &Common) -> Result<Connection> {
    let mut connection = Connection::new(common.source(), Profiles::load()?);
    match connection.poll() {
        Err(failure) if matches!(failure.kind(), Kind::Denied | Kind::Other) => Err(failure),
        Err(failure) if failure.kind() == Kind::NoEmulator && common.pid.is_some() => Err(failure),
        _ => Ok(connection),
    }
}

/// Says what is being waited for, each time that changes.
fn say_once(last: &mut Option<Error>, failure: Option<Error>) {
    if let Some(new) = failure.as_ref().filter(|new| last.as_ref().is_none_or(|last| last.kind() != new.kind())) {
        note(&format!("waiting: {new}"));
    }
    *last = failure;
}

pub fn watch(common: &Common, path: &Path, fix: bool, writing: &Writing) -> Result<Output> {
    let (mut watch, mut connection, (_sender, ended)) =
        (watcher(common, path, fix)?, connection(common)?, until_ended()?);
    note(&format!("watching {}; Ctrl-C stops", path.display()));
    let mut waiting = None;
    while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let frame_status = connection.poll();
        say_once(&mut waiting, frame_status.clone().err());
        match watch.step(&mut connection, frame_status.ok()) {
            Some(Ok(report)) => edit::report(&report, writing.dry_run).print(common.json)?,
            Some(Err(failure)) => {
                note(&format!("{failure}. The game keeps the mesh that it has"));
                Output::new(String::new(), json!({"error": failure.to_string()})).print(common.json)?;
            }
            None => {}
        }
    }
    Ok(Output::default())
}

pub fn record(common: &Common, path: &Path, seconds: Option<u32>) -> Result<Output> {
    let (mut monitor, (sender, typed)) = (SceneMonitor::new(connection(common)?), until_ended()?);
    let mut recorder = Recorder::create(path)?;
    os::forward_lines(move |line| sender.send(Some(line)).is_ok());
    note(&format!("recording to {}; type a note and Enter to mark a place, Ctrl-C to stop", path.display()));
    let (start, mut waiting, mut incidents) = (Instant::now(), None, Vec::new());
    while seconds.is_none_or(|seconds| start.elapsed().as_secs() < seconds.into()) {
        let snapshot = monitor.poll();
        say_once(&mut waiting, snapshot.as_ref().err().cloned());
        let seen = match (snapshot, monitor.connection.game()) {
            (Ok(snapshot), Some(game)) => recorder.observe(&snapshot, game)?,
            _ => recorder.flush().map(|()| None)?,
        };
        let marked = match typed.recv_timeout(Recorder::INTERVAL) {
            Ok(Some(words)) => recorder.mark(&words).inspect_err(|why| note(&why.to_string())).ok(),
            Ok(None) => break,
            Err(_) => None,
        };
        for incident in seen.into_iter().chain(marked) {
            let line = format!("scene {:#04X} frame {}: {}", incident.scene_id, incident.frame, incident.summary());
            if common.json {
                incidents.push(save::incident_json(&incident))
            } else {
                Output::new(line, Value::Null).print(false)?
            }
        }
    }
    recorder.flush()?;
    let summary = format!("recorded {} frames and missed {}", recorder.frames, recorder.missed);
    Ok(Output::new(
        summary,
        json!({"incidents": incidents, "frames": recorder.frames, "missed_frames": recorder.missed}),
    ))
}
