//! A session's outcomes and events as the words of the commands.

use super::check;
use super::level;
use super::output::{self, note};
use super::progress::ProgressLine;
use crate::check::{AcceptedRow, CheckDocument};
use crate::collision::Bounds;
use crate::session::documents::{
    DoctorStep, EditDocument, FloorRow, HistoryRow, InfoDocument, PlaytestsDocument, RomEditDocument, TriangleRow,
    WroteDocument,
};
use crate::session::mend::MendDocument;
use crate::session::{Event, Outcome};
use crate::{Result, files, text};
use serde_json::Value;

/// How many changed planes, and how many skipped triangles, an edit lists.
const SHOWN: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub json: bool,
    /// `check` lists everything.
    pub full: bool,
    /// `check` prints annotations.
    pub github: bool,
}

/// Sends the outcome's notes to stderr, and the rest to stdout.
pub fn print(outcome: &Outcome, style: Style) -> Result<()> {
    notes(outcome, style).iter().for_each(|words| note(words));
    if style.json { output::print_json(outcome) } else { output::print_text(&words(outcome, style)) }
}

/// Shows the events that any command can have.
pub fn event(event: Event) {
    match event {
        Event::Note(words) => note(&words),
        Event::Overlay(Err(failure)) => note(&format!("the overlay is waiting: {failure}")),
        Event::OverlayTakenOver => note("another plumb64 has taken the overlay over, or turned it off"),
        _ => {}
    }
}

/// Shows the progress of a command as well.
pub fn listener() -> impl Fn(Event) {
    let line = ProgressLine::default();
    move |arrived| match arrived {
        Event::Progress(progress) => line.show(progress),
        other => event(other),
    }
}

fn notes(outcome: &Outcome, style: Style) -> Vec<String> {
    let (notes, skipped) = match outcome {
        Outcome::Check(document) => return check_notes(document, style),
        Outcome::Accepted(document) => (&document.notes, &[][..]),
        Outcome::Edit(edit) => (&edit.notes, &edit.skipped[..]),
        Outcome::RomEdit(edit) => (&edit.notes, &edit.skipped[..]),
        Outcome::Warp(warp) => (&warp.notes, &[][..]),
        Outcome::MovedActor(moved) => (&moved.notes, &[][..]),
        Outcome::Replay(replay) => (&replay.notes, &[][..]),
        Outcome::Entered(entered) => (&entered.notes, &[][..]),
        Outcome::Overlay(overlay) => (&overlay.notes, &[][..]),
        Outcome::Wrote(wrote) => (&wrote.notes, &[][..]),
        _ => return Vec::new(),
    };
    let skipped = skipped.iter().take(SHOWN).map(|one| format!("skipped triangle {}: {}", one.triangle, one.reason));
    notes.iter().cloned().chain(skipped).collect()
}

/// Annotations have the unreadable files among them.
fn check_notes(document: &CheckDocument, style: Style) -> Vec<String> {
    let mut notes = Vec::new();
    if style.full {
        notes.extend(&document.notes);
    }
    if !style.github {
        notes.extend(&document.unreadable);
    }
    notes.into_iter().map(|words| text::one_line(words)).collect()
}

fn accepted_line(row: &AcceptedRow) -> String {
    let file = row.file.as_ref().map_or(String::new(), |file| format!(" of {file}"));
    let (rule, at) = (row.rule.name(), text::point(row.position));
    text::one_line(&format!("accepted {rule} {} at {at}{file}, in {}", row.id, row.baseline)) + "\n"
}

fn words(outcome: &Outcome, style: Style) -> String {
    const HEADING: &str = "index class       nx     ny     nz   dist surface  corners and flags\n";
    match outcome {
        Outcome::Doctor(doctor) => doctor.steps.iter().map(doctor_line).collect(),
        Outcome::Info(info) => info_lines(info),
        Outcome::Level(document) => level::report(document),
        Outcome::Triangles(rows) => HEADING.to_owned() + &rows.iter().map(triangle_line).collect::<String>(),
        Outcome::Floors(rows) => rows.iter().map(floor_line).collect(),
        Outcome::Moves(rows) => super::moves::table(rows),
        Outcome::Check(document) if style.github => check::annotations(document, style.full),
        Outcome::Check(document) => check::report(document, style.full),
        Outcome::Accepted(document) => document.accepted.iter().map(accepted_line).collect(),
        Outcome::Diff(diff) => super::diff::report(diff),
        Outcome::History(history) if history.edits.is_empty() => "no edits are applied".into(),
        Outcome::History(history) => history.edits.iter().map(history_line).collect(),
        Outcome::Edit(edit) => edit_lines(edit),
        Outcome::RomEdit(edit) => rom_edit_lines(edit),
        Outcome::Warp(warp) => format!("warped to {}", text::point(warp.position)),
        Outcome::MovedActor(moved) => format!("moved {}", moved.summary()),
        Outcome::Replay(replay) => super::replay::table(replay),
        Outcome::Entered(entered) => {
            let name = entered.scene_name.as_ref().map_or(String::new(), |name| format!(", {name},"));
            let at = entered
                .position
                .map_or(String::new(), |at| format!("; Link is at {}", text::point(at.map(f32::round))));
            format!("entered scene {:#04X}{name} by entrance {:#06X}{at}", entered.scene_id, entered.entrance)
        }
        Outcome::Overlay(overlay) => super::overlay::line(overlay),
        Outcome::Wrote(wrote) => wrote_line(wrote),
        Outcome::Playtests(playtests) => playtest_lines(playtests),
        Outcome::Recorded(log) => format!("recorded {} frames and missed {}", log.frames, log.missed_frames),
        Outcome::RecordingStarted(_)
        | Outcome::Marked(_)
        | Outcome::Pull(_)
        | Outcome::Why(_)
        | Outcome::KeptByEditor { .. }
        | Outcome::Underfoot { .. }
        | Outcome::KeepsEdits { .. }
        | Outcome::Processes(_)
        | Outcome::Actors(_)
        | Outcome::Nothing => String::new(),
    }
}

fn doctor_line(step: &DoctorStep) -> String {
    format!("{} {:<14} {}\n", if step.ok { "ok" } else { "NO" }, step.step, text::one_line(&step.detail))
}

/// The fields of the JSON document, one a line.
fn info_lines(info: &InfoDocument) -> String {
    // By way of text, so that a position keeps its few digits.
    let document =
        serde_json::to_string(info).and_then(|json| serde_json::from_str::<Value>(&json)).unwrap_or_default();
    let mut lines = String::new();
    for (name, value) in document.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let value = if name == "scene_id" { format!("{:#04X}", value.as_u64().unwrap_or(0)) } else { plain(value) };
        lines += &format!("{:<18}{value}\n", name.replace('_', " "));
    }
    lines
}

/// A JSON value without its punctuation.
fn plain(value: &Value) -> String {
    match value {
        Value::String(words) => text::one_line(words),
        Value::Array(items) => text::join(items.iter().map(plain), " "),
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, value)| !value.is_null());
            text::join(given.map(|(name, value)| format!("{} {}", name.replace('_', " "), plain(value))), ", ")
        }
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}

fn triangle_line(row: &TriangleRow) -> String {
    let TriangleRow { index, class, normal: [x, y, z], dist, surface, .. } = row;
    let mut rest = Vec::new();
    for (vertex, corner) in row.vertices.iter().zip(row.corners) {
        rest.push(format!("v{vertex}={}", corner.map_or("?".into(), |corner| text::join(corner, ","))));
    }
    rest.extend(row.flags.iter().map(ToString::to_string));
    let in_world = |corners: [_; 3]| text::join(corners.map(|corner: crate::Vertex| text::join(corner, ",")), " ");
    rest.extend(row.world_corners.map(|corners| format!("(in the world {})", in_world(corners))));
    format!("{index:>5} {class:<7} {x:>6} {y:>6} {z:>6} {dist:>6} {surface:>7}  {}\n", rest.join(" "))
}

fn floor_line(row: &FloorRow) -> String {
    let found = match (row.floor_y, row.triangle.and_then(|touch| touch.scene())) {
        (Some(y), Some(triangle)) => format!("floor at y {y} on triangle {triangle}"),
        (Some(y), None) => format!("floor at y {y} on moving collision"),
        (None, _) => "no floor".into(),
    };
    format!("{}: {found}\n", text::point(row.point))
}

fn history_line(row: &HistoryRow) -> String {
    let minutes = files::now().saturating_sub(row.time) / 60;
    let ago = if minutes < 120 { format!("{minutes} min ago") } else { format!("{} h ago", minutes / 60) };
    let size = match row.changed.len() {
        0 => String::new(),
        triangles => format!(" ({})", text::count(triangles, "triangle")),
    };
    format!("{:>4}  {ago:>11}  {}{size}\n", row.step, row.command)
}

fn mend_lines(mend: &MendDocument) -> String {
    let mut lines = String::new();
    for row in &mend.mended {
        lines += &format!("{}\n    {}\n", row.finding, row.words());
        row.also_ends.iter().for_each(|other| lines += &format!("    this also ends {other}\n"));
    }
    for row in &mend.not_mended {
        lines += &format!("{}\n    not mended: {}\n", row.finding, row.reason);
    }
    lines
}

fn edit_lines(edit: &EditDocument) -> String {
    let mut lines = edit.mend.as_ref().map(mend_lines).unwrap_or_default();
    for change in edit.report.planes.iter().take(SHOWN).filter(|_| edit.mend.is_none()) {
        let (old, new) = (change.old, change.new);
        lines += &format!("triangle {}: {old} -> {new}", change.triangle);
        if old.class() != new.class() {
            lines += &format!(" ({} -> {})", old.class(), new.class());
        }
        lines += "\n";
    }
    if let Some(change) = edit.report.bounds {
        let corners = |bounds: Bounds| format!("{} to {}", text::join(bounds.min, " "), text::join(bounds.max, " "));
        lines += &format!("bounds: {} -> {}\n", corners(change.old), corners(change.new));
    }
    lines += &edit.report.summary(edit.dry_run);
    if let Some(news) = &edit.findings {
        lines += &super::diff::finding_news(news);
    }
    lines
}

fn rom_edit_lines(edit: &RomEditDocument) -> String {
    let mut lines = String::new();
    for scene in &edit.scenes {
        lines += &format!("scene {:#04X}\n{}\n", scene.scene_id.unwrap_or(0), edit_lines(&scene.edit));
    }
    lines + &format!("{} of {} scenes needed a change", edit.scenes_changed, edit.scenes_in_rom)
}

fn playtest_lines(playtests: &PlaytestsDocument) -> String {
    let mut lines = String::new();
    for (row, rank) in playtests.causes.iter().take(SHOWN).zip(1..) {
        let found = &row.diagnosis;
        let triangles = Some(&found.triangles).filter(|all| !all.is_empty()).map(|all| text::triangles(all));
        let place = [text::point(found.pin.map(f32::round))].into_iter().chain(triangles);
        lines += &format!(
            "{rank}. {} at {}, in scene {:#04X} of build {}: {}, {}{}\n    {}\n",
            found.cause.name(),
            text::join(place, ", "),
            row.scene_id,
            row.build,
            text::count(row.testers.len(), "tester"),
            text::count(row.incidents, "incident"),
            row.probably_mended_in.as_ref().map_or(String::new(), |build| format!("; probably mended in {build}")),
            text::one_line(&found.words()),
        );
    }
    if playtests.causes.len() > SHOWN {
        lines += &format!("and {} more\n", playtests.causes.len() - SHOWN);
    }
    lines + &playtests.page.as_ref().map(wrote_line).unwrap_or_default()
}

fn wrote_line(wrote: &WroteDocument) -> String {
    format!("wrote {} ({})", wrote.path, text::count(wrote.bytes, "byte"))
}
