//! Everything about one triangle.

use super::parts::{fact, framed, wrapped};
use crate::collision::queries::Touch;
use crate::collision::{Flag, Game, Mesh, Surface, surface};
use crate::formats::records::{TRIANGLE, encode};
use crate::memory::Addr;
use crate::text;
use crate::tui::shown::Shown;
use crate::tui::state::State;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;

pub fn draw(state: &State, shown: &Shown, pane: Rect, screen: &mut Buffer) {
    let (mesh, game, snapshot) = (shown.mesh(), shown.game(), shown.snapshot());
    let (title, lines) = match state.target() {
        None => (" Inspector ".into(), vec![Line::styled("Click a triangle, or press n for the next finding.", DIM)]),
        Some(Touch::Scene(i)) => {
            let mut lines = geometry(mesh, i, snapshot.map(|snapshot| snapshot.checked.scene.triangle_address(i)));
            let index = mesh.triangles[i].surface;
            let sharing = mesh.triangles.iter().filter(|triangle| triangle.surface == index).count();
            lines.push(fact("surface", format!("type {index}, on {}", text::count(sharing, "triangle"))));
            lines.push(behaviour(mesh, i, mesh.surface(i), game));
            for finding in state.findings_on(i) {
                let style = of_severity(finding.severity);
                lines.push(Line::styled(format!("{}: {}", finding.severity.name(), finding.rule.name()), style));
                lines.push(finding.message.clone().into());
            }
            (format!(" Triangle {i}{} ", if state.selection.is_none() { ", underfoot" } else { "" }), lines)
        }
        Some(Touch::Moving { slot, triangle: i }) => {
            let moving = shown.moving();
            let mut lines = vec![Line::styled("Not editable: its actor rebuilds it every frame.", DOUBTFUL)];
            if let Some(record) = moving.pool.triangles.get(i) {
                let platform = moving.platforms.iter().find(|platform| platform.slot == slot);
                lines.extend(geometry(
                    &moving.pool,
                    i,
                    snapshot.map(|snapshot| snapshot.pools.triangles_at + TRIANGLE * i),
                ));
                lines.push(behaviour(
                    &moving.pool,
                    i,
                    platform.and_then(|p| p.surfaces.get(usize::from(record.surface)).copied()),
                    game,
                ));
            }
            (format!(" Moving triangle {i}, slot {slot} "), lines)
        }
    };
    wrapped(lines, framed(&title, false, pane, screen), screen);
}

fn geometry(mesh: &Mesh, i: usize, at: Option<Addr>) -> Vec<Line<'static>> {
    let triangle = mesh.triangles[i];
    let raw: Vec<String> = encode(&[triangle]).chunks(2).map(hex::encode_upper).collect();
    let mut lines = Vec::from_iter(at.map(|at| fact("address", at.to_string())));
    lines.extend([fact("raw", raw[..4].join(" ")), fact("", raw[4..].join(" "))]);
    for (name, index) in ["A", "B", "C"].into_iter().zip(triangle.indices()) {
        let corner =
            mesh.vertices.get(usize::from(index)).map_or("past the array".into(), |corner| text::join(corner, " "));
        lines.push(fact(&format!("{name} v{index}"), corner));
    }
    let plane = triangle.plane;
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
    lines.push(fact(
        "class",
        plane.slope().map_or(plane.class().to_string(), |degrees| format!("{}, slope {degrees:.1}°", plane.class())),
    ));
    lines
}

fn behaviour(mesh: &Mesh, i: usize, surface: Option<Surface>, game: Game) -> Line<'static> {
    let words = surface.map_or(vec!["no surface type".into()], |surface| surface::describe(surface, game));
    Line::styled(
        text::join(words.into_iter().chain(Flag::names(&mesh.triangles[i]).into_iter().map(String::from)), ", "),
        BOLD,
    )
}
