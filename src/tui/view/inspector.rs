//! Everything about one triangle: what it is, what it does to the player, what is wrong with it, and its numbers.

use super::parts::{fact, foreign, framed, wrapped};
use super::underfoot::style_of;
use crate::collision::queries::Touch;
use crate::collision::surface::{self, EXIT, MATERIAL};
use crate::collision::{Finding, Flag, Mesh, Plane, Surface, Triangle};
use crate::formats::records::{TRIANGLE, encode};
use crate::level::{Exit, Level};
use crate::memory::Addr;
use crate::session::CurrentScene;
use crate::text;
use crate::tui::moving::MovingTriangle;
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
        Some(touch @ Touch::Moving { slot, .. }) => match state.moving_triangle_at(touch) {
            Some(moving) => {
                let underfoot = if state.selected().is_none() { ", underfoot" } else { "" };
                let title = format!(" Slot {slot}, triangle {}{underfoot} ", moving.index);
                (title, of_moving(state, shown, moving).unwrap_or_default())
            }
            None => (format!(" Slot {slot} "), vec![Line::styled("Its mesh cannot be read just now.", DIM)]),
        },
    };
    wrapped(lines, framed(&title, false, pane, screen), screen);
}

fn of_scene(state: &State, shown: &CurrentScene, i: usize) -> Vec<Line<'static>> {
    let (mesh, triangle) = (shown.mesh(), &shown.mesh().triangles[i]);
    let mut lines = vec![meaning(shown, triangle, mesh.surface(i))];
    lines.extend(why::of_target(state, shown).map(|why| Line::styled(why.words, style_of(why.verdict))));
    lines.extend(state.findings_on(i).flat_map(finding_lines));
    lines.extend(geometry(mesh, i));
    let sharing = mesh.triangles.iter().filter(|other| other.surface == triangle.surface).count();
    lines.push(fact("surface", format!("type {}, on {}", triangle.surface, text::count(sharing, "triangle"))));
    lines.extend(mesh.surface(i).and_then(fields));
    lines.extend(record(triangle, shown.game.as_ref().map(|snapshot| snapshot.details.collision.triangle_address(i))));
    lines
}

fn finding_lines(finding: &Finding) -> [Line<'static>; 2] {
    let heading = format!("{}: {}", finding.severity.name(), finding.rule.name());
    [Line::styled(heading, of_severity(finding.severity)), finding.message.clone().into()]
}

/// Whose a moving mesh is, and so whom an edit reaches.
pub fn sharing(state: &State, slot: usize) -> Option<Line<'static>> {
    let own = state.actor_mesh(slot)?;
    let words = match state.snapshot()?.actor_meshes.slots_sharing(own).len() {
        1 => own.actor.title(),
        count => format!("{}; {count} actors share this mesh", own.actor.title()),
    };
    Some(foreign(&words, ACCENT))
}

fn of_moving(state: &State, shown: &CurrentScene, moving: MovingTriangle) -> Option<Vec<Line<'static>>> {
    let (own, slot, i) = (state.actor_mesh(moving.slot)?, state.slot(moving.slot)?, moving.index);
    let (mesh, sharers) = (&*own.mesh, state.snapshot()?.actor_meshes.slots_sharing(own));
    let corners = state.corners_in_world(moving);
    let plane = corners.and_then(|corners| Plane::through(corners).ok());
    let in_world = Triangle { plane: plane.unwrap_or_default(), ..mesh.triangles[i] };
    let mut lines = vec![meaning(shown, &in_world, mesh.surface(i))];
    lines.extend(sharing(state, moving.slot));
    lines.extend(slot.is_off.then(|| Line::styled("Its actor has switched it off.", CAUTION)));
    lines.extend(why::of_target(state, shown).map(|why| Line::styled(why.words, style_of(why.verdict))));
    let is_on_it = |finding: &&Finding| {
        finding.in_moving.as_ref().is_some_and(|part| sharers.contains(&part.slot) && part.triangles.contains(&i))
    };
    lines.extend(shown.findings.causes.iter().chain(&shown.findings.listed).filter(is_on_it).flat_map(finding_lines));
    lines.push(Line::styled("In the world", DIM));
    lines.extend(plane.map(class));
    let named = ["A", "B", "C"].into_iter().zip(corners.into_iter().flatten());
    lines.extend(named.map(|(name, corner)| fact(name, text::join(corner, " "))));
    lines.push(Line::styled("In the model", DIM));
    lines.extend(corner_lines(mesh, i));
    lines.push(fact("scale", text::join(slot.transform.scale.map(|scale| (scale * 1e4).round() / 1e4), " ")));
    lines.extend(mesh.surface(i).and_then(fields));
    lines.extend(record(&mesh.triangles[i], Some(Addr(slot.header.triangles) + TRIANGLE * i)));
    Some(lines)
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

fn class(plane: Plane) -> Line<'static> {
    let slope = plane.slope().map_or(String::new(), |degrees| format!(", slope {degrees:.1}°"));
    fact("class", format!("{}{slope}", plane.class()))
}

fn corner_lines(mesh: &Mesh, i: usize) -> impl Iterator<Item = Line<'static>> {
    ["A", "B", "C"].into_iter().zip(mesh.triangles[i].indices()).map(|(name, index)| {
        let corner =
            mesh.vertices.get(usize::from(index)).map_or("past the array".into(), |corner| text::join(corner, " "));
        fact(&format!("{name} v{index}"), corner)
    })
}

fn geometry(mesh: &Mesh, i: usize) -> Vec<Line<'static>> {
    let plane = mesh.triangles[i].plane;
    let mut lines = vec![class(plane)];
    lines.extend(corner_lines(mesh, i));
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
