//! The chain from process to collision header, and the gauges.

use super::parts::{framed, lines};
use crate::check::CheckedScene;
use crate::collision::{MAX_VERTICES, Mesh};
use crate::game::GameSnapshot;
use crate::session::CurrentScene;
use crate::session::HeapUse;
use crate::text;
use crate::tui::state::State;
use crate::tui::tab::Tab;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

/// A label and its value.
type Fact = (&'static str, String);

pub fn draw(state: &State, shown: &CurrentScene, pane: Rect, screen: &mut Buffer) {
    let inner = framed(" Chain ", state.tab == Tab::Chain, pane, screen);
    let facts = match &shown.game {
        Some(snapshot) => of_game(snapshot),
        None => of_file(&shown.checked),
    };
    let line =
        |(label, value): Fact| vec![Span::styled(format!("{label:<15}"), DIM), text::one_line(&value).into()].into();
    let mut all: Vec<Line> = facts.into_iter().map(line).collect();
    all.push(Line::default());
    all.extend(gauges(state, shown, inner.width.min(60)));
    lines(all, inner, screen);
}

fn size_of(mesh: &Mesh) -> String {
    let counts =
        [(mesh.vertices.len(), "vertex"), (mesh.triangles.len(), "triangle"), (mesh.water_boxes.len(), "water box")];
    text::join(counts.map(|(n, what)| text::count(n, what)), ", ")
}

fn of_file(checked: &CheckedScene) -> Vec<Fact> {
    let assumed = if checked.scene.known_engine().is_none() { ", unless --game says otherwise" } else { "" };
    vec![
        ("source", checked.title.clone()),
        ("game", format!("{}{assumed}", checked.scene.engine().title())),
        ("mesh", size_of(&checked.scene.mesh)),
        ("grid", text::join(checked.grid.cells, "x")),
    ]
}

fn of_game(snapshot: &GameSnapshot) -> Vec<Fact> {
    let (details, scene) = (&snapshot.details, &snapshot.details.collision);
    let (chain, mesh) = (scene.chain, &scene.mesh);
    let home = if scene.block.is_some() { ", in a heap block of plumb64's" } else { "" };
    vec![
        ("source", format!("{}; {}", details.origin.describe(), details.memory)),
        (
            "game",
            format!(
                "{}; {}",
                scene.engine().title(),
                details.profile.as_deref().unwrap_or("no profile, found by structure")
            ),
        ),
        ("segment table", chain.segment_table.to_string()),
        ("scene", format!("{}, {}", chain.scene_base, snapshot.checked.title)),
        ("header", format!("{}{home}", scene.context.header)),
        ("mesh", size_of(mesh)),
        ("PlayState", chain.play.to_string()),
        ("context", format!("{}, grid {}", chain.context, text::join(scene.context.grid.cells, "x"))),
    ]
}

pub fn gauges(state: &State, shown: &CurrentScene, width: u16) -> Vec<Line<'static>> {
    let room = usize::from(width).saturating_sub(29);
    let gauge = |label: &str, (used, most): (usize, usize), figure: String| {
        let filled = (used * room).div_ceil(most.max(1)).min(room);
        let (style, mark) = if used > most {
            (BAD, "OVER")
        } else if used * 10 >= most * 9 {
            (CAUTION, "!")
        } else {
            (GOOD, "")
        };
        let bar = [Span::styled("█".repeat(filled), style), Span::styled("░".repeat(room - filled), DIM)];
        Line::from_iter(
            [Span::styled(format!("{label:<15}"), DIM)]
                .into_iter()
                .chain(bar)
                .chain([format!(" {figure} ").into(), Span::styled(mark, style)]),
        )
    };
    let nodes = shown.checked.nodes;
    let mut counted =
        vec![("lookup nodes", (nodes.used, nodes.capacity)), ("vertices", (shown.mesh().vertices.len(), MAX_VERTICES))];
    if let Some(GameSnapshot { pools, .. }) = &shown.game {
        counted.extend([
            ("moving actors", (pools.actors.used, pools.actors.capacity)),
            ("  triangles", (pools.triangles.used, pools.triangles.capacity)),
            ("  vertices", (pools.vertices.used, pools.vertices.capacity)),
        ]);
    }
    let heap = state
        .heap
        .map(|HeapUse { free, total }| gauge("actor heap", (total - free, total), format!("{}K free", free >> 10)));
    counted
        .into_iter()
        .map(|(label, (used, most))| gauge(label, (used, most), format!("{used}/{most}")))
        .chain(heap)
        .collect()
}
