//! The map and the 3D view, each with its legend.

use super::parts::{framed, wrapped};
use crate::render::ink::{self, BACKDROP, Ink};
use crate::tui::layout;
use crate::tui::state::State;
use crate::tui::tab::Tab;
use crate::tui::theme::BOLD;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

pub fn draw(state: &State, tab: Tab, pane: Rect, screen: &mut Buffer) {
    if pane.is_empty() {
        return;
    }
    let (canvas, palette) = (layout::canvas(pane), state.settings.palette);
    let following = if state.focus.is_none() { "" } else { ", Esc follows" };
    let title = match tab {
        Tab::Map => {
            format!(
                " Map: {}, {:.0} wide{following} ",
                state.colouring.name(),
                state.camera.scale * f32::from(canvas.width)
            )
        }
        _ => format!(" 3D: {:.0} around ", state.camera.orbit.radius),
    };
    let inner = framed(&title, state.tab == tab, pane, screen);
    let raster = state.picture(tab, canvas);
    for at in canvas.positions() {
        let cell = raster.cell(at.x - canvas.x, at.y - canvas.y, palette.has_shades());
        let target = screen[at].set_char(cell.glyph);
        (target.fg, target.bg) = (palette.colour(cell.fore), palette.colour(cell.back));
        if cell.is_mark {
            target.set_style(BOLD);
        }
    }
    let has_platform = state.shown.as_ref().is_some_and(|shown| !shown.moving().platforms.is_empty());
    let has_water = !state.camera.hide_water && state.mesh().is_some_and(|mesh| !mesh.water_boxes.is_empty());
    let mut legend = vec![ink::STORED, ink::COMPUTED, ink::ERROR, ink::PLAYER];
    if tab == Tab::Map {
        legend.clone_from(&state.inks.legend);
        if has_platform {
            legend.push(ink::MOVING);
        }
        if has_water {
            legend.push(ink::WATER);
        }
    }
    let entry = |ink: &Ink| {
        let [fore, back] =
            if palette.has_shades() { [BACKDROP, ink.rgb] } else { [ink.rgb, BACKDROP] }.map(|rgb| palette.colour(rgb));
        // Walls are lines, and a no-break space keeps a glyph with its name.
        let glyph = if ink.glyph == ink::WALL.glyph { '⠒' } else { ink.glyph };
        [Span::styled(glyph.to_string(), Style::new().fg(fore).bg(back)), Span::raw(format!("\u{A0}{} ", ink.name))]
    };
    wrapped(
        vec![Line::from_iter(legend.iter().flat_map(entry))],
        Rect { y: canvas.bottom(), height: inner.height - canvas.height, ..inner },
        screen,
    );
}
