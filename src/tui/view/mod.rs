//! Drawing the state. Nothing here changes it.

mod bars;
mod chain;
mod inspector;
mod overlays;
mod parts;
mod picture;
mod preview;
mod tables;
mod underfoot;

use super::layout::{self, SMALLEST};
use super::state::{InputMode, State};
use super::tab::Tab;
use super::theme::Palette;
use parts::{framed, lines, wrapped};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Color;

pub fn view(state: &State, screen: &mut Buffer) {
    let area = screen.area;
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        return wrapped(
            vec![format!("plumb64 needs {}x{} cells; q quits.", SMALLEST.width, SMALLEST.height).into()],
            area,
            screen,
        );
    }
    let panes = layout::panes(area, state.tab, state.draft().is_some());
    let middle = panes.underfoot.union(panes.body);
    bars::title(state, panes.title, screen);
    if let Some(shown) = &state.shown {
        underfoot::draw(state, shown, panes.underfoot, screen);
        bars::tabs(state, panes.tabs, screen);
        picture::draw(state, Tab::Map, panes.map, screen);
        picture::draw(state, Tab::Orbit, panes.orbit, screen);
        match panes.table_tab {
            _ if panes.table.is_empty() => {}
            Tab::Chain => chain::draw(state, shown, panes.table, screen),
            tab => tables::draw(state, shown, tab, panes.table, screen),
        }
        match state.draft().or(state.shown_remedy()) {
            _ if panes.side.is_empty() => {}
            Some(draft) if state.draft().is_none() && panes.side.height >= 26 => {
                let [upper, lower] = Layout::vertical([Constraint::Fill(1), Constraint::Length(14)]).areas(panes.side);
                preview::draw(state, shown, draft, upper, screen);
                inspector::draw(state, shown, lower, screen);
            }
            Some(draft) => preview::draw(state, shown, draft, panes.side, screen),
            None => inspector::draw(state, shown, panes.side, screen),
        }
        let gauges = framed(" Gauges ", false, panes.gauges, screen);
        lines(chain::gauges(state, shown, gauges.width), gauges, screen);
    } else {
        overlays::waiting(state, middle, screen);
    }
    bars::keys(state, panes.keys, screen);
    match &state.mode {
        InputMode::Help => overlays::help(area, screen),
        InputMode::Picker(picker) => {
            overlays::picker(picker, middle, screen);
            bars::status(state, panes.status, screen);
        }
        _ => bars::status(state, panes.status, screen),
    }
    if state.settings.palette == Palette::None {
        screen.content.iter_mut().for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
    }
}
