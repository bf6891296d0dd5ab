//! The two rows above the tabs: what the player touches and why it stops him, or what the ruler measures.

use crate::collision::queries::Touch;
use crate::collision::surface;
use crate::explore::WhyVerdict;
use crate::game::{GameSnapshot, Player};
use crate::session::CurrentScene;
use crate::text;
use crate::tui::state::State;
use crate::tui::theme::*;
use crate::tui::why;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::*, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

/// A triangle in a few words, with its gravest finding if it has one.
fn touch(state: &State, snapshot: &GameSnapshot, touch: Touch, in_full: bool) -> Vec<Span<'static>> {
    let (mesh, game) = (&snapshot.checked.scene.mesh, snapshot.checked.scene.engine().game());
    match touch {
        Touch::Moving { slot, .. } => {
            let index = state.moving_triangle_at(touch).map_or("?".into(), |moving| moving.index.to_string());
            let actor = state.actor_mesh(slot).map_or(String::new(), |own| format!(", {}", own.actor.title()));
            vec![Span::styled(format!("#{index}"), BOLD), Span::raw(format!(" of slot {slot}{actor}"))]
        }
        Touch::Scene(i) => {
            let mut spans = vec![Span::styled(format!("#{i}"), BOLD)];
            if let Some(finding) = state.findings_on(i).next() {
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

pub fn draw(state: &State, shown: &CurrentScene, area: Rect, screen: &mut Buffer) {
    let [upper, lower] = Layout::vertical([Length(1); 2]).areas(area);
    let (span, why) =
        if state.ruler.is_on { state.ruler.rows(shown, state.selection) } else { (None, why::of_the_moment(state)) };
    match (span, state.snapshot(), state.player()) {
        (Some(span), ..) => Line::from(labelled(" Ruler ", vec![span.into()])).render(upper, screen),
        (_, Some(snapshot), Some(player)) => contacts(state, snapshot, player, upper, screen),
        (_, Some(_), None) => Line::styled(" Link was not found in this scene.", DIM).render(upper, screen),
        (_, None, _) => {
            Line::styled(" No game is running. Edits stay in memory until E saves a copy.", DIM).render(upper, screen)
        }
    }
    let words = match why {
        Some(why) => Span::styled(why.words, style_of(why.verdict)),
        None if state.ruler.is_on => Span::styled(state.ruler.hint(shown, state.selection), DIM),
        None if state.player().is_none() => Span::styled("select a wall or a floor to see what it does to him", DIM),
        None => return,
    };
    let label = if state.ruler.is_on && state.ruler.ends.is_empty() { " Ruler " } else { " Why   " };
    let label = if state.ruler.ends.len() == 1 { "       " } else { label };
    Line::from(labelled(label, vec![words])).render(lower, screen);
}

pub fn style_of(verdict: WhyVerdict) -> Style {
    if verdict == WhyVerdict::Stops { CAUTION } else { Style::new() }
}

fn labelled(label: &'static str, spans: Vec<Span<'static>>) -> Vec<Span<'static>> {
    std::iter::once(Span::styled(label, DIM)).chain(spans).collect()
}

/// His floor, wall, ceiling and position. Where the row is too short, the floor's description gives way.
fn contacts(state: &State, snapshot: &GameSnapshot, player: &Player, row: Rect, screen: &mut Buffer) {
    const LEAST_FOR_THE_FLOOR: u16 = 20;
    let mut floor = match player.floor {
        Some(floor) => touch(state, snapshot, floor, true),
        None if player.has_floor => vec![Span::raw("unknown")],
        None => vec![Span::styled("NONE: Link is falling", BAD)],
    };
    if player.has_floor && !player.on_ground {
        floor.push(Span::raw(" (in the air)"));
    }
    let [x, y, z] = player.position;
    let mut rest = player.wall.map_or(Vec::new(), |wall| labelled("  Wall ", touch(state, snapshot, wall, false)));
    if let Some(hit) = snapshot.checked.world.ceiling_above([x, y + 10.0, z]) {
        rest.extend(labelled("  Ceiling ", touch(state, snapshot, hit.touch, false)));
        rest.push(Span::raw(format!(" {:.0} up", hit.y - y)));
    }
    rest.extend(labelled("  at ", vec![Span::raw(format!("{} ", text::point(player.position.map(f32::round))))]));
    let rest = Line::from(rest);
    let width = (rest.width() as u16).min(row.width.saturating_sub(LEAST_FOR_THE_FLOOR));
    let [left, right] = Layout::horizontal([Fill(1), Length(width)]).areas(row);
    Line::from(labelled(" Floor ", floor)).render(left, screen);
    rest.render(right, screen);
}
