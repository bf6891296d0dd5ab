//! The words of `diff`, and of the findings that a load has changed.

use crate::check::{FindingNews, FindingRow};
use crate::collision::changes::{FieldChange, Value};
use crate::collision::surface::FIELDS;
use crate::collision::{Game, Plane};
use crate::session::diff::{DiffDocument, Difference, LevelDifference};
use crate::text;

/// How many differences of each kind are described.
const SHOWN: usize = 20;

pub fn report(diff: &DiffDocument) -> String {
    let mut lines = Vec::new();
    for triangles in [&diff.changed_triangles, &diff.removed_triangles, &diff.added_triangles] {
        for triangle in triangles.iter().take(SHOWN) {
            let at = triangle.position.map_or("nowhere".into(), |centre| text::point(centre.map(f32::round)));
            lines.push(line("triangle", &format!(" at {at}"), &triangle.difference, diff.game));
        }
    }
    if diff.bounds_differ {
        lines.push("~ the bounds differ".into());
    }
    for water in diff.water_boxes.iter().take(SHOWN) {
        let room = water.room.map_or(" in all rooms".into(), |room| format!(" in room {room}"));
        lines.push(line("water box", &room, &water.difference, diff.game));
    }
    if diff.water_differs && diff.water_boxes.is_empty() {
        lines.push("~ the water boxes differ in their order".into());
    }
    lines.extend(diff.cameras.iter().take(SHOWN).map(|camera| line("camera", "", camera, diff.game)));
    for (noun, list) in diff.level.lists() {
        lines.extend(list.iter().take(SHOWN).filter_map(|entry| level_line(noun, entry, list, diff.game)));
    }
    lines.push(summary(diff));
    lines.join("\n")
}

/// `None` for the second of two that have changed places.
fn level_line(noun: &str, entry: &LevelDifference, list: &[LevelDifference], game: Game) -> Option<String> {
    let name = entry.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
    let at = entry.position.map_or(String::new(), |position| format!(" at {}", text::point(position.map(f32::from))));
    let header = if entry.layer == 0 { String::new() } else { format!(" of alternate header {}", entry.layer) };
    let Difference { index: Some(old), in_file: Some(new), changes } = &entry.difference else {
        return Some(line(noun, &format!("{name}{header}{at}"), &entry.difference, game));
    };
    let opposite = Difference { index: Some(*new), in_file: Some(*old), changes: Vec::new() };
    match (changes.is_empty(), list.iter().any(|other| other.difference == opposite)) {
        (true, true) => (old < new).then(|| format!("~ {noun}s {old} and {new}{header} have changed places")),
        (true, false) => Some(format!("~ {noun} {old}{header}{at} is the file's {new}")),
        (false, _) => Some(line(noun, &format!("{name}{header}{at}"), &entry.difference, game)),
    }
}

fn summary(diff: &DiffDocument) -> String {
    if !diff.differs() {
        return "the same collision".into();
    }
    let mut summary = diff.triangles.summary.clone();
    let of_the_level = diff.level.lists().map(|(noun, list)| (list.len(), noun));
    for (count, noun) in
        [(diff.water_boxes.len(), "water box"), (diff.cameras.len(), "camera")].into_iter().chain(of_the_level)
    {
        if count > 0 {
            summary += &format!("; {} {}", text::count(count, noun), if count == 1 { "differs" } else { "differ" });
        }
    }
    summary
}

fn line(noun: &str, place: &str, difference: &Difference, game: Game) -> String {
    match (difference.index, difference.in_file) {
        (Some(index), Some(in_file)) => {
            let renumbered = if index == in_file { String::new() } else { format!(" (the file's {in_file})") };
            let changes = text::join(difference.changes.iter().map(|change| change_words(change, game)), ", ");
            // A triangle with no area has no front that could be reversed.
            let changes = if changes.is_empty() { "winding" } else { &changes };
            format!("~ {noun} {index}{renumbered}{place}: {changes}")
        }
        (Some(index), None) => format!("- {noun} {index}{place} is not in the file"),
        (None, in_file) => format!("+ the file's {noun} {}{place} is new", in_file.unwrap_or_default()),
    }
}

fn change_words(change: &FieldChange, game: Game) -> String {
    if change.field == "reversed" {
        return "winding reversed".into();
    }
    let [from, to] = [&change.from, &change.to].map(|value| value_words(change.field, value, game));
    format!("{} {from} -> {to}", change.field)
}

fn value_words(field: &str, value: &Value, game: Game) -> String {
    match value {
        Value::AllRooms => "all".into(),
        Value::Switch(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) if field == "setting" => format!("{number:#04X}"),
        Value::Number(number) if matches!(field, "entrance" | "parameters") => format!("{number:#06X}"),
        Value::Number(number) => {
            let surface_field = FIELDS.into_iter().find(|known| known.name == field);
            let meaning = surface_field.and_then(|known| known.meaning(*number, game));
            meaning.map_or(number.to_string(), |meaning| format!("{number} ({meaning})"))
        }
        Value::Numbers(numbers) => text::join(numbers, " "),
        Value::Name(name) => text::one_line(name),
        &Value::Plane { normal, dist } => Plane { normal, dist }.to_string(),
    }
}

/// Lines to go after those of the load, each with the line break before it.
pub fn finding_news(news: &FindingNews) -> String {
    let mut lines = String::new();
    for row in news.brought.iter().take(SHOWN) {
        lines += &format!("\n+ {}\n    {}", finding_heading(row), text::one_line(&row.message));
    }
    for row in news.removed.iter().take(SHOWN) {
        lines += &format!("\n- {}", finding_heading(row));
    }
    if let Some(summary) = news.summary() {
        lines += &format!("\nthis load {summary}");
    }
    lines
}

fn finding_heading(row: &FindingRow) -> String {
    let triangles = if row.triangles.is_empty() { String::new() } else { text::triangles(&row.triangles) + " " };
    format!("{}: {}, {triangles}at {}", row.severity.name(), row.rule.name(), text::point(row.position.map(f32::round)))
}
