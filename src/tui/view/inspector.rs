//! Everything about one triangle: what it is, what it does to the player, what is wrong with it, and its numbers.

use super::parts::{fact, foreign, framed, wrapped};
use super::underfoot::style_of;
use crate::collision::queries::Touch;
use crate::collision::surface::{self, EXIT, MATERIAL};
use crate::collision::{Flag, Mesh, Surface, Triangle};
use crate::formats::records::{TRIANGLE, encode};
use crate::level::{Exit, Level};
use crate::memory::Addr;
use crate::session::CurrentScene;
use crate::text;
use crate::tui::state::State;
use crate::tui::theme::*;
use crate::tui::why;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

pub fn draw(state: &State, shown: &CurrentScene, pane: Rect, screen: &mut Buffer) {
    let (title, lines) = match state.target() {
        None => (" Inspector ".into(), vec![Line::styled("Click a triangle, or press n for the next finding.", DIM)]),
        Some(Touch::Scene(i)) => {
            let title = format!(" Triangle {i}{} ", if state.selection.is_none() { ", underfoot" } else { "" });
            (title, of_scene(state, shown, i))
        }
        Some(Touch::Moving { slot, triangle }) => {
            (format!(" Moving triangle {triangle}, slot {slot} "), of_platform(shown, slot, triangle))
        }
    };
    wrapped(lines, framed(&title, false, pane, screen), screen);
}

fn of_scene(state: &State, shown: &CurrentScene, i: usize) -> Vec<Line<'static>> {
    let (mesh, triangle) = (shown.mesh(), &shown.mesh().triangles[i]);
    let mut lines = vec![meaning(shown, triangle, mesh.surface(i))];
    lines.extend(why::of_target(state, shown).map(|why| Line::styled(why.words, style_of(why.verdict))));
    for finding in state.findings_on(i) {
        let style = of_severity(finding.severity);
        lines.push(Line::styled(format!("{}: {}", finding.severity.name(), finding.rule.name()), style));
        lines.push(finding.message.clone().into());
    }
    lines.extend(geometry(mesh, i));
    let sharing = mesh.triangles.iter().filter(|other| other.surface == triangle.surface).count();
    lines.push(fact("surface", format!("type {}, on {}", triangle.surface, text::count(sharing, "triangle"))));
    lines.extend(mesh.surface(i).and_then(fields));
    lines.extend(record(triangle, shown.game.as_ref().map(|snapshot| snapshot.details.collision.triangle_address(i))));
    lines
}

fn of_platform(shown: &CurrentScene, slot: usize, i: usize) -> Vec<Line<'static>> {
    let moving = shown.moving();
    let not_editable = Line::styled("Not editable: its actor rebuilds it every frame.", CAUTION);
    let Some(triangle) = moving.pool.triangles.get(i) else { return vec![not_editable] };
    let platform = moving.platforms.iter().find(|platform| platform.slot == slot);
    let surface = platform.and_then(|platform| platform.surfaces.get(usize::from(triangle.surface)).copied());
    let mut lines = vec![meaning(shown, triangle, surface), not_editable];
    lines.extend(geometry(&moving.pool, i));
    lines.extend(surface.and_then(fields));
    lines.extend(record(triangle, shown.game.as_ref().map(|snapshot| snapshot.pools.triangles_at + TRIANGLE * i)));
    lines
}

/// Such as "stone floor, hookshot target".
fn meaning(shown: &CurrentScene, triangle: &Triangle, surface: Option<Surface>) -> Line<'static> {
    let (class, game) = (triangle.plane.class(), shown.which_game());
    let material = surface.and_then(|surface| MATERIAL.meaning(MATERIAL.get(surface), game));
    let mut words = vec![material.map_or(class.to_string(), |material| format!("{material} {class}"))];
    match surface {
        Some(surface) => {
            words.extend(exit(&shown.checked.scene.level, EXIT.get(surface) as usize));
            words.extend(surface::behaviours(surface, game));
        }
        None => words.push("no surface type".into()),
    }
    words.extend(Flag::names(triangle).into_iter().map(String::from));
    foreign(&words.join(", "), BOLD)
}

/// Where the first of the level's headers says that an exit leads.
fn exit(level: &Level, number: usize) -> Option<String> {
    let place = number.checked_sub(1)?;
    let list = level.headers.first().and_then(|header| header.exits.as_ref());
    Some(match list.map(|exits| exits.get(place)) {
        Some(Some(Exit { name: Some(name), .. })) => format!("exit {number} to {name}"),
        Some(Some(Exit { entrance: Some(entrance), .. })) => format!("exit {number} to entrance {entrance:#06X}"),
        Some(None) => format!("exit {number}, which the exit list lacks"),
        _ => format!("exit {number}"),
    })
}

/// The fields that are not zero, as `set --surface` and the filter take them.
fn fields(surface: Surface) -> Option<Line<'static>> {
    let set = surface::FIELDS.iter().filter(|field| field.get(surface) != 0);
    let words = text::join(set.map(|field| format!("{}={}", field.name, field.get(surface))), " ");
    (!words.is_empty()).then(|| fact("fields", words))
}

fn record(triangle: &Triangle, at: Option<Addr>) -> Vec<Line<'static>> {
    let raw: Vec<String> = encode(&[*triangle]).chunks(2).map(hex::encode_upper).collect();
    let mut lines = Vec::from_iter(at.map(|at| fact("address", at.to_string())));
    lines.extend([fact("raw", raw[..4].join(" ")), fact("", raw[4..].join(" "))]);
    lines
}

fn geometry(mesh: &Mesh, i: usize) -> Vec<Line<'static>> {
    let (triangle, plane) = (mesh.triangles[i], mesh.triangles[i].plane);
    let slope = plane.slope().map_or(String::new(), |degrees| format!(", slope {degrees:.1}°"));
    let mut lines = vec![fact("class", format!("{}{slope}", plane.class()))];
    for (name, index) in ["A", "B", "C"].into_iter().zip(triangle.indices()) {
        let corner =
            mesh.vertices.get(usize::from(index)).map_or("past the array".into(), |corner| text::join(corner, " "));
        lines.push(fact(&format!("{name} v{index}"), corner));
    }
    lines.push(fact("stored", plane.to_string()));
    lines.push(fact(
        "rule",
        match mesh.computed_plane(i) {
            Ok(computed) if computed == plane => "the same".into(),
            Ok(computed) => computed.to_string(),
            Err(why) => why.to_string(),
        },
    ));
    let unit = plane
        .direction()
        .try_normalize()
        .map(|unit| text::join(unit.to_array().map(|v| format!("{:.3}", v + 0.0)), " "));
    lines.push(fact("unit", unit.unwrap_or("none".into())));
    lines
}
