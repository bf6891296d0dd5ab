//! Between the dashboard and its session: requests become commands, and events become messages in the dashboard's words.

use super::message::{Message, Request};
use crate::session::differences::FindingNews;
use crate::session::documents::EditDocument;
use crate::session::{Command, EditCommand, EditOptions, Event, Outcome, OverlayCommand, Reload, WarpTarget};
use crate::text;

/// `None` for a request that is not the session's business.
pub fn command(request: Request) -> Option<Command> {
    let edit = |command: EditCommand| Command::Edit(command, EditOptions::default());
    Some(match request {
        Request::Edit(previewed, fingerprint) => edit(EditCommand::Previewed { edit: previewed, fingerprint }),
        Request::Undo => edit(EditCommand::Undo { all: false }),
        Request::Redo => edit(EditCommand::Redo),
        Request::Warp(point, scene_id) => Command::Warp { to: WarpTarget::Point(point), scene_id: Some(scene_id) },
        Request::Export(path) => Command::Export { path, format: None, rom: None },
        Request::Record(Some(path)) => Command::StartRecording(path),
        Request::Record(None) => Command::StopRecording,
        Request::Mark(note) => Command::Mark(note),
        Request::ShowActors(show) => Command::ShowActors(show),
        Request::KeepEdits(keep) => Command::KeepEdits(keep),
        Request::Overlay(Some(options)) => Command::Overlay(OverlayCommand::Keep(options)),
        Request::Overlay(None) => Command::Overlay(OverlayCommand::Off { output: None }),
        Request::OverlayFollows(selection, colouring) => {
            Command::Overlay(OverlayCommand::Follow { selection, colouring })
        }
        Request::SavePosition(position) => Command::SavePosition(position),
        Request::ForgetPosition(name) => Command::ForgetPosition(name),
        Request::ListPositions => Command::ListPositions,
        Request::ListScenes => Command::ListScenes,
        Request::OpenScene(number) => Command::OpenScene(number),
        Request::WalkFrom(point) => Command::WalkFrom(point),
        Request::ListProcesses => Command::ListProcesses,
        Request::Attach(pid) => Command::Attach(pid),
        Request::NextDemoScene | Request::Quit => return None,
    })
}

pub fn messages(event: Event) -> Vec<Message> {
    let message = match event {
        Event::Note(words) => Message::Done(words),
        Event::Progress { .. } | Event::Walking { .. } | Event::ProcessEnded => return Vec::new(),
        Event::Done(Ok(outcome)) => return outcome_messages(outcome),
        Event::Done(Err(failure)) | Event::Watched { result: Err(failure), .. } => Message::Failed(failure.to_string()),
        Event::Waiting(why) => Message::Waiting(why),
        Event::Snapshot(snapshot) => Message::Snapshot(snapshot),
        Event::FileScene(scene) => Message::FileScene(scene),
        Event::Scenes(scenes) => Message::Scenes(scenes),
        Event::UnsavedScenes(count) => Message::UnsavedScenes(count),
        Event::Positions(positions, scene_id) => Message::Positions(positions, scene_id),
        Event::History { applied, redoable } => Message::History(applied, redoable),
        Event::Actors(actors) => Message::Actors(actors),
        Event::Heap(heap) => Message::Heap(heap.map(|heap| (heap.free, heap.total))),
        Event::Reloaded(reload) => reload_message(reload),
        Event::Watched { path, result: Ok(edit) } => {
            edit_message(&format!("Loaded {}", path.file_name().unwrap_or_default().to_string_lossy()), &edit)
        }
        Event::Walk { status, news } => Message::Walk(status, news),
        Event::Overlay(Ok(overlay)) => Message::Overlay(overlay),
        Event::Overlay(Err(why)) => Message::Failed(format!("The overlay cannot be drawn: {why}")),
        Event::OverlayTakenOver => Message::OverlayTakenOver,
        Event::Incident(incident) => Message::Incident(*incident),
        Event::RecordingStopped(why) => {
            return vec![Message::Recording(false), Message::Failed(format!("The recording has stopped: {why}"))];
        }
    };
    vec![message]
}

fn outcome_messages(outcome: Outcome) -> Vec<Message> {
    let done = |first: String, notes: Vec<String>| Message::Done(text::join(std::iter::once(first).chain(notes), "; "));
    match outcome {
        Outcome::Edit(edit) => vec![edit_message(&edit.label, &edit)],
        Outcome::Warp(warp) => vec![done(format!("Warped to {}", text::point(warp.position)), warp.notes)],
        Outcome::Overlay(overlay) => vec![done("The overlay is off".into(), overlay.notes)],
        Outcome::Wrote(wrote) => vec![done(format!("Wrote {}", wrote.path), wrote.notes)],
        Outcome::RecordingStarted(log) => {
            vec![Message::Recording(true), Message::Done(format!("Recording to {}; m adds a mark.", log.path))]
        }
        Outcome::Recorded(log) => {
            let words = format!("Recorded {} frames; `plumb64 report` makes a page of the log.", log.frames);
            vec![Message::Recording(false), Message::Done(words)]
        }
        Outcome::Marked(_) => vec![Message::Done("Marked.".into())],
        Outcome::KeepsEdits { keep_edits } => {
            let what = if keep_edits { "go back in" } else { "stay out" };
            vec![Message::Done(format!("Edits {what} when their scene loads again."))]
        }
        Outcome::Processes(processes) => vec![Message::Processes(processes)],
        _ => Vec::new(),
    }
}

fn reload_message(reload: Reload) -> Message {
    match reload {
        Reload::EditsWentBackIn(edit) => edit_message("The scene loaded again, and its edits went back in", &edit),
        Reload::AnotherMesh => {
            Message::Done("The scene loaded again with another mesh, so its edits stayed out.".into())
        }
        Reload::EditsLeftOut => {
            Message::Done("The scene loaded again without its edits; U redoes them, K keeps them from now on.".into())
        }
        Reload::AnotherProcess => Message::Done(
            "This is not the process that was chosen, so edits and the watched file stay out; p chooses it.".into(),
        ),
        Reload::Failed(why) => Message::Failed(format!("The scene's edits could not go back in: {why}")),
    }
}

fn edit_message(what: &str, edit: &EditDocument) -> Message {
    let mut sentences = vec![format!("{what}: {}", edit.report.summary(false))];
    if let Some(news) = edit.findings.as_ref().and_then(FindingNews::summary) {
        // It comes first, as a narrow status line cuts off the end.
        sentences = vec![format!("{what}, which {news}"), edit.report.summary(false)];
    }
    sentences.extend(edit.notes.clone());
    sentences.extend(edit.skipped.first().map(|first| format!("triangle {}: {}", first.triangle, first.reason)));
    Message::Done(sentences.join(". "))
}
