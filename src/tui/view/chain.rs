//! The chain from process to collision header, and the gauges.

use super::parts::{framed, lines};
use crate::collision::MAX_VERTICES;
use crate::game::GameSnapshot;
use crate::text;
use crate::tui::state::State;
use crate::tui::tab::Tab;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

pub fn draw(state: &State, snapshot: &GameSnapshot, pane: Rect, screen: &mut Buffer) {
    let inner = framed(" Chain ", state.tab == Tab::Chain, pane, screen);
    let (checked, scene) = (&snapshot.checked, &snapshot.checked.scene);
    let (chain, mesh) = (scene.chain, &scene.mesh);
    let home = if scene.block.is_some() { ", in a heap block of plumb64's" } else { "" };
    let counts =
        [(mesh.vertices.len(), "vertex"), (mesh.triangles.len(), "triangle"), (mesh.water_boxes.len(), "water box")];
    let facts = [
        ("source", format!("{}; {}", checked.origin.describe(), checked.memory)),
        (
            "game",
            format!(
                "{}; {}",
                scene.engine().title(),
                checked.profile.as_deref().unwrap_or("no profile, found by structure")
            ),
        ),
        ("segment table", chain.segment_table.to_string()),
        ("scene", format!("{}, {}", chain.scene_base, checked.title())),
        ("header", format!("{}{home}", scene.context.header)),
        ("mesh", text::join(counts.map(|(n, what)| text::count(n, what)), ", ")),
        ("PlayState", chain.play.to_string()),
        ("context", format!("{}, grid {}", chain.context, text::join(scene.context.grid.cells, "x"))),
    ];
    let mut all: Vec<Line> = facts
        .into_iter()
        .map(|(label, value)| vec![Span::styled(format!("{label:<15}"), DIM), value.into()].into())
        .collect();
    all.push(Line::default());
    all.extend(gauges(state, snapshot, inner.width.min(60)));
    lines(all, inner, screen);
}

pub fn gauges(state: &State, snapshot: &GameSnapshot, width: u16) -> Vec<Line<'static>> {
    let (scene, pools) = (&snapshot.checked.scene, &snapshot.pools);
    let room = usize::from(width).saturating_sub(29);
    let gauge = |label: &str, (used, most): (usize, usize), figure: String| {
        let filled = (used * room).div_ceil(most.max(1)).min(room);
        let (style, mark) = if used > most {
            (BAD, "OVER")
        } else if used * 10 >= most * 9 {
            (DOUBTFUL, "!")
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
    let counted = [
        ("lookup nodes", (snapshot.checked.nodes.used, snapshot.checked.nodes.capacity)),
        ("vertices", (scene.mesh.vertices.len(), MAX_VERTICES)),
        ("moving actors", (pools.actors.used, pools.actors.capacity)),
        ("  triangles", (pools.triangles.used, pools.triangles.capacity)),
        ("  vertices", (pools.vertices.used, pools.vertices.capacity)),
    ];
    let heap =
        state.heap.map(|(free, total)| gauge("actor heap", (total - free, total), format!("{}K free", free >> 10)));
    counted
        .into_iter()
        .map(|(label, (used, most))| gauge(label, (used, most), format!("{used}/{most}")))
        .chain(heap)
        .collect()
}
