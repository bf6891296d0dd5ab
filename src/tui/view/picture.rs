//! The map and the 3D view, each with its legend.

use super::parts::{framed, wrapped};
use crate::render::ink::{self, BACKDROP, Ink};
use crate::text;
use crate::tui::layers::Layer;
use crate::tui::layout;
use crate::tui::state::State;
use crate::tui::tab::Tab;
use crate::tui::theme::{BOLD, UNDER_PIXELS};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// As many of its parts as there is room for.
fn map_title(state: &State, canvas: Rect) -> String {
    let (storeys, layer) = (state.camera.mesh_cache.storeys.len(), state.camera.layers.shown);
    let parts = [
        (storeys > 1).then(|| format!("storey {} of {storeys}", state.storey_number() + 1)),
        (state.focus.is_some() && state.player().is_some()).then(|| "Esc follows".into()),
        (layer != Layer::Level).then(|| layer.to_string()),
        Some(state.colouring.name().into()),
        Some(format!("{:.0} wide", state.camera.scale * f32::from(canvas.width))),
    ];
    let mut width = " Map:".len();
    let fitting = parts.into_iter().flatten().take_while(|part| {
        width += part.len() + 2;
        width <= canvas.width.into()
    });
    format!(" Map: {} ", text::join(fitting, ", "))
}

/// Findings come first, then the layer's own inks, and the surfaces last, as a narrow pane cuts off the end.
fn map_legend(state: &State) -> Vec<Ink> {
    let storey = state.storey();
    let pins = state.camera.layers.pins.iter().filter(|pin| storey.holds(pin.position[1]));
    let waters = state.mesh().into_iter().flat_map(|mesh| &mesh.water_boxes);
    let has_had_help = state.walk_result().is_some_and(|walk| !walk.coverage.helped_parts.is_empty());
    let extras = [
        (!state.route().is_empty(), ink::ROUTE),
        (state.inks.legend.contains(&ink::UNREACHED), ink::UNREACHED),
        (state.camera.layers.shown == Layer::Reach && has_had_help, ink::HELPED),
        (state.inks.legend.contains(&ink::UPSIDE_DOWN), ink::UPSIDE_DOWN),
        (state.shown.as_ref().is_some_and(|shown| !shown.moving().platforms.is_empty()), ink::MOVING),
        (!state.camera.hide_water && waters.into_iter().any(|water| storey.holds(water.corner[1].into())), ink::WATER),
        (state.storey_number() > 0, ink::BELOW.shaded(2.5)),
    ];
    let extras = extras.into_iter().filter(|(is_drawn, _)| *is_drawn).map(|(_, ink)| ink);
    ink::legend(&pins.map(|pin| pin.ink).chain(extras).chain(state.inks.legend.iter().copied()).collect::<Vec<_>>())
}

fn cells(state: &State, tab: Tab, canvas: Rect, screen: &mut Buffer) {
    let (raster, palette) = (state.picture_in_cells(tab, canvas), state.settings.palette);
    for at in canvas.positions() {
        let cell = raster.cell(at.x - canvas.x, at.y - canvas.y, palette.has_shades());
        let target = screen[at].set_char(cell.glyph);
        (target.fg, target.bg) = (palette.colour(cell.fore), palette.colour(cell.back));
        if cell.is_mark {
            target.set_style(BOLD);
        }
    }
}

pub fn draw(state: &State, tab: Tab, pane: Rect, screen: &mut Buffer) {
    if pane.is_empty() {
        return;
    }
    let (canvas, palette) = (layout::canvas(pane), state.settings.palette);
    let title = match tab {
        Tab::Map => map_title(state, canvas),
        _ => format!(" 3D: {:.0} around ", state.camera.orbit.radius),
    };
    let inner = framed(&title, state.tab == tab, pane, screen);
    if state.graphics().is_some() {
        screen.set_style(canvas, Style::new().bg(palette.colour(BACKDROP)).add_modifier(UNDER_PIXELS));
    } else {
        cells(state, tab, canvas, screen);
    }
    let legend =
        if tab == Tab::Map { map_legend(state) } else { vec![ink::STORED, ink::COMPUTED, ink::ERROR, ink::PLAYER] };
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
