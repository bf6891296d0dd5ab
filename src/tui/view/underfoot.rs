//! The rows that say what the player touches.

use super::parts::lines;
use crate::collision::queries::Touch;
use crate::collision::surface;
use crate::game::GameSnapshot;
use crate::text;
use crate::tui::state::State;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

/// A triangle in a few words, with its gravest finding if it has one.
fn touch(snapshot: &GameSnapshot, touch: Touch, in_full: bool) -> Vec<Span<'static>> {
    let (mesh, game) = (&snapshot.checked.scene.mesh, snapshot.checked.scene.engine().game());
    match touch {
        Touch::Moving { slot, triangle } => {
            let actor = snapshot
                .pools
                .moving
                .platforms
                .iter()
                .find(|platform| platform.slot == slot)
                .and_then(|platform| platform.actor_id);
            let actor = actor.map_or("?".into(), |id| format!("{id:#06X}"));
            vec![Span::styled(format!("moving {triangle}"), BOLD), Span::raw(format!(" of actor {actor}"))]
        }
        Touch::Scene(i) => {
            let mut spans = vec![Span::styled(format!("#{i}"), BOLD)];
            if let Some(finding) = snapshot.checked.findings_on(i).next() {
                spans.push(Span::styled(format!(" {}", finding.rule.name()), of_severity(finding.severity)));
            }
            let slope = mesh.triangles[i].plane.slope().map(|degrees| format!("{degrees:.0}°"));
            let words =
                slope.into_iter().chain(mesh.surface(i).map(|s| surface::describe(s, game)).unwrap_or_default());
            if in_full {
                spans.push(Span::raw(format!(" {}", text::join(words, ", "))));
            }
            spans
        }
    }
}

pub fn draw(state: &State, area: Rect, screen: &mut Buffer) {
    let Some(snapshot) = state.snapshot() else {
        return lines(
            vec![Line::styled(" No game is running. Edits stay in memory until E saves a copy.", DIM)],
            area,
            screen,
        );
    };
    let Some(player) = snapshot.player else {
        return lines(vec![Line::styled(" The player was not found in this scene.", DIM)], area, screen);
    };
    let labelled = |label: &'static str, spans: Option<Vec<Span<'static>>>, otherwise: Span<'static>| {
        std::iter::once(Span::styled(label, DIM)).chain(spans.unwrap_or(vec![otherwise])).collect::<Vec<_>>()
    };
    let [x, y, z] = player.position;
    let ceiling = snapshot.checked.world.ceiling_above([x, y + 10.0, z]);
    let ceiling = ceiling
        .map(|hit| [touch(snapshot, hit.touch, false), vec![Span::raw(format!(" {:.0} up", hit.y - y))]].concat());
    let no_floor =
        if player.has_floor { Span::raw("unknown") } else { Span::styled("NONE: the player is falling", BAD) };
    let mut floor = labelled(" Floor ", player.floor.map(|floor| touch(snapshot, floor, true)), no_floor);
    if player.has_floor && !player.on_ground {
        floor.push(Span::raw(" (in the air)"));
    }
    let wall = labelled(" Wall  ", player.wall.map(|wall| touch(snapshot, wall, false)), "none".into());
    lines(vec![floor.into(), [wall, labelled("   Ceiling ", ceiling, "none".into())].concat().into()], area, screen);
    let at = Line::from(vec![
        Span::styled(" at ", DIM),
        Span::raw(format!("{} ", text::point(player.position.map(f32::round)))),
    ]);
    at.right_aligned().render(Rect { y: area.y + 1, height: 1, ..area }, screen);
}
