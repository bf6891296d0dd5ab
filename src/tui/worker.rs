//! The thread that owns the game: it polls, tells the dashboard what has changed, and carries out its requests.

use super::{Message, Request};
use crate::collision::Game;
use crate::error::{Error, Result};
use crate::game::{Connection, GameSnapshot, PAUSED_AFTER, Profiles, SceneMonitor, Source};
use crate::patch::export::{self, Format};
use crate::patch::{Bookmark, Editor, Report, Watch, warp};
use crate::playtest::Recorder;
use crate::{demo, os, text};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const WHILE_MOVING: Duration = Duration::from_millis(100);
const WHILE_STILL: Duration = Duration::from_millis(200);
const WHILE_WATCHING: Duration = Duration::from_millis(40);
const HEAP_EVERY: Duration = Duration::from_secs(2);

pub struct Setup {
    pub source: Source,
    pub profiles: Profiles,
    pub watch: Option<Watch>,
    pub demo: Option<demo::Child>,
}

struct Worker {
    monitor: SceneMonitor,
    out: Sender<Message>,
    watch: Option<Watch>,
    demo: Option<demo::Child>,
    recorder: Option<Recorder>,
    keep_edits: bool,
    /// For each scene, the edits that it was last seen with.
    bookmarks: HashMap<(Game, u16), Bookmark>,
    shown: Option<Result<GameSnapshot>>,
    shown_at: Instant,
    heap: (Option<(usize, usize)>, Option<Instant>),
}

pub fn work(setup: Setup, keep_edits: bool, requests: &Receiver<Request>, out: Sender<Message>) {
    let Setup { source, profiles, watch, demo } = setup;
    let (monitor, bookmarks, shown_at) =
        (SceneMonitor::new(Connection::new(source, profiles)), HashMap::new(), Instant::now());
    let mut worker = Worker {
        monitor,
        out,
        watch,
        demo,
        recorder: None,
        keep_edits,
        bookmarks,
        shown: None,
        shown_at,
        heap: (None, None),
    };
    loop {
        worker.poll();
        let interval = match (&worker.recorder, &worker.watch) {
            (Some(_), _) => Recorder::INTERVAL,
            (_, Some(_)) => WHILE_WATCHING,
            _ if worker.shown_at.elapsed() > 5 * WHILE_STILL => WHILE_STILL,
            _ => WHILE_MOVING,
        };
        match requests.recv_timeout(interval) {
            Ok(Request::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            Ok(request) => {
                let outcome = worker.serve(request);
                worker.tell(outcome);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn in_words(what: &str, report: &Report) -> String {
    let skipped = report.skipped.first().map(|(i, why)| format!("triangle {i}: {why}"));
    text::join(
        std::iter::once(format!("{what}: {}", report.summary(false))).chain(report.notes.clone()).chain(skipped),
        ". ",
    )
}

impl Worker {
    fn send(&self, message: Message) {
        let _ = self.out.send(message);
    }

    fn tell(&mut self, outcome: Result<String>) {
        self.monitor.expire();
        self.heap.1 = None;
        match outcome {
            Ok(words) if words.is_empty() => {}
            Ok(words) => self.send(Message::Done(words)),
            Err(failure) => self.send(Message::Failed(failure.to_string())),
        }
    }

    fn editor(&mut self) -> Result<Editor> {
        Editor::on_game(&self.monitor.connection.game_for_writing()?, false)
    }

    fn poll(&mut self) {
        let mut seen = self.monitor.poll();
        let mut frame_status = seen.as_ref().ok().map(|snapshot| snapshot.frame_status);
        if let Ok(snapshot) = &seen {
            self.record(snapshot);
            if self.restore(snapshot) {
                // The edits that went back in include the watched file's last load.
                frame_status = None;
                seen = self.monitor.poll();
            }
        }
        if let Some(watch) = &mut self.watch
            && let Some(loaded) = watch.step(&mut self.monitor.connection, frame_status)
        {
            let name = watch.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.tell(loaded.map(|report| in_words(&format!("Loaded {name}"), &report)));
        }
        match seen {
            Ok(snapshot) => self.show(snapshot),
            Err(failure) => self.wait(failure),
        }
    }

    fn wait(&mut self, failure: Error) {
        if self.shown.as_ref().is_none_or(|shown| shown.as_ref().err() != Some(&failure)) {
            self.send(Message::Waiting(failure.clone()));
        }
        self.shown = Some(Err(failure));
    }

    /// Sends only what has changed, so that nothing is drawn while nothing does.
    fn show(&mut self, snapshot: GameSnapshot) {
        let Some(game) = self.monitor.connection.game().cloned() else { return };
        let old = self.shown.as_ref().and_then(|shown| shown.as_ref().ok());
        let is_new_scene = self.is_new(&snapshot);
        let looks = |snapshot: &GameSnapshot| {
            (snapshot.player, snapshot.pools.clone(), snapshot.frame_status.still > PAUSED_AFTER)
        };
        let is_due = self.shown_at.elapsed() >= WHILE_MOVING * 9 / 10;
        if is_new_scene || (is_due && old.is_some_and(|old| looks(old) != looks(&snapshot))) {
            self.send(Message::Snapshot(Box::new(snapshot.clone())));
            (self.shown, self.shown_at) = (Some(Ok(snapshot.clone())), Instant::now());
        }
        if is_new_scene {
            let editor = Editor::on_game(&game, true);
            let journal = editor.as_ref().ok().and_then(|editor| editor.journal().ok());
            self.send(journal.map_or(Message::History(Vec::new(), None), |journal| {
                Message::History(journal.entries(), journal.redoable())
            }));
            // A reload that the next poll will notice must not pass for an undo.
            if let Some(journal) =
                journal.filter(|_| game.frames().is_ok_and(|frames| frames >= snapshot.frame_status.frames))
            {
                self.bookmarks.insert(game.chain.key(), journal.bookmark());
            }
        }
        if is_new_scene || self.heap.1.is_none_or(|read| read.elapsed() >= HEAP_EVERY) {
            let heap = game
                .heap(&game.ram.view())
                .ok()
                .map(|heap| (heap.free_bytes(), heap.nodes.iter().map(|node| node.size).sum()));
            if std::mem::replace(&mut self.heap, (heap, Some(Instant::now()))).0 != heap {
                self.send(Message::Heap(heap));
            }
        }
    }

    fn is_new(&self, snapshot: &GameSnapshot) -> bool {
        !matches!(&self.shown, Some(Ok(old)) if Arc::ptr_eq(&old.checked, &snapshot.checked))
    }

    /// A state of nearly the same age loads with no jump in the frame counter. It shows as a mesh that has left
    /// `mark` though no command has. Taking the lock waits for one that is under way.
    fn went_back(&mut self, mark: &Bookmark) -> bool {
        let editor = self.monitor.connection.game().map(|game| Editor::on_game(game, !self.keep_edits));
        let Some(Ok(editor)) = editor else { return false };
        editor.journal().is_ok_and(|journal| journal.was_left_at(mark) && journal.bookmark() != *mark)
    }

    /// Puts a scene's edits back after it has loaded again. `true` if it did.
    fn restore(&mut self, snapshot: &GameSnapshot) -> bool {
        let chain = snapshot.checked.scene.chain;
        let mark = self.bookmarks.get(&chain.key());
        let Some(mark) = mark.filter(|mark| mark.has_edits()).cloned() else { return false };
        let reloaded = snapshot.frame_status.entered || (self.is_new(snapshot) && self.went_back(&mark));
        if !reloaded {
            return false;
        }
        let restored =
            if self.keep_edits { self.editor().and_then(|mut editor| editor.restore(&mark)) } else { Ok(None) };
        let words = restored
            .as_ref()
            .map_err(|failure| error!("The scene's edits could not go back in: {failure}"))
            .map(|report| match report {
                Some(report) => in_words("The scene loaded again, and its edits went back in", report),
                None if mark.after == snapshot.checked.fingerprint => String::new(),
                None if self.keep_edits => "The scene loaded again with another mesh, so its edits stayed out.".into(),
                None => "The scene loaded again without its edits; U redoes them, K keeps them from now on.".into(),
            });
        self.tell(words);
        matches!(restored, Ok(Some(_)))
    }

    fn record(&mut self, snapshot: &GameSnapshot) {
        let (Some(recorder), Some(game)) = (&mut self.recorder, self.monitor.connection.game()) else { return };
        match recorder.observe(snapshot, game) {
            Ok(incident) => incident.into_iter().for_each(|incident| self.send(Message::Incident(incident))),
            Err(failure) => {
                self.recorder = None;
                self.send(Message::Recording(false));
                self.tell(Err(error!("The recording has stopped: {failure}")));
            }
        }
    }

    fn serve(&mut self, request: Request) -> Result<String> {
        Ok(match request {
            Request::Edit(edit, fingerprint) => {
                let mut editor = self.editor()?;
                if crate::collision::delta::fingerprint(&editor.mesh) != fingerprint {
                    bail!("The mesh has changed since that was shown; nothing was written.");
                }
                in_words(&edit.to_string(), &editor.edit(&edit)?)
            }
            Request::Undo => in_words("undo", &self.editor()?.undo(false)?),
            Request::Redo => in_words("redo", &self.editor()?.redo()?),
            Request::Warp(to, scene_id) => {
                let game = self.monitor.connection.game_for_writing()?;
                if game.chain.scene_id != scene_id {
                    bail!("The scene has changed; the player was not moved.");
                }
                warp::warp(&game, &game.scene()?, to)?;
                format!("Warped to {}.", text::point(to))
            }
            Request::Export(path) => {
                let game = self.monitor.connection.game().ok_or_else(|| error!("No scene is in play."))?;
                if path.exists() {
                    bail!("{} exists; name another file, or overwrite it with `plumb64 export`.", path.display());
                }
                let (_, notes) = export::export(&Editor::on_game(game, true)?, &path, Format::of(&path)?, None)?;
                text::join(std::iter::once(format!("Wrote {}", path.display())).chain(notes), "; ")
            }
            Request::Record(path) => {
                let old = std::mem::replace(&mut self.recorder, path.as_deref().map(Recorder::create).transpose()?);
                self.send(Message::Recording(path.is_some()));
                match (path, old) {
                    (Some(path), _) => format!("Recording to {}; m adds a mark.", path.display()),
                    (_, old) => format!(
                        "Recorded {} frames; `plumb64 report` makes a page of the log.",
                        old.map_or(0, |old| old.frames)
                    ),
                }
            }
            Request::Mark(note) => {
                let mark = self.recorder.as_mut().ok_or_else(|| error!("Nothing is being recorded."))?.mark(&note)?;
                self.send(Message::Incident(mark));
                "Marked.".into()
            }
            Request::KeepEdits(on) => {
                self.keep_edits = on;
                format!("Edits {} when their scene loads again.", if on { "go back in" } else { "stay out" })
            }
            Request::ListProcesses => {
                let mut processes = os::processes();
                processes.retain(|process| process.memory > 0);
                processes.sort_by_key(|process| std::cmp::Reverse(process.memory));
                self.send(Message::Processes(processes));
                String::new()
            }
            Request::Attach(pid) => {
                self.monitor.connection.set_source(Source::Pid(pid));
                String::new()
            }
            Request::NextDemoScene => {
                self.demo
                    .as_mut()
                    .ok_or_else(|| error!("Only `plumb64 demo` can change scene; in a game, use a door."))?
                    .order("next");
                "The demo changes scene.".into()
            }
            Request::Quit => String::new(),
        })
    }
}
