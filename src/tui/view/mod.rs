//! Drawing the state. Nothing here changes it.

mod bars;
mod chain;
mod inspector;
mod overlays;
mod picture;
mod preview;
mod tables;

use super::layout::{self, SMALLEST};
use super::state::{InputMode, State};
use super::tab::Tab;
use super::theme::{ACCENT, CHOSEN, DIM, Palette};
use crate::text;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};
use tui_input::Input;

pub fn view(state: &State, screen: &mut Buffer) {
    let area = screen.area;
    if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
        return wrapped(
            vec![format!("plumb64 needs {}x{} cells; q quits.", SMALLEST.0, SMALLEST.1).into()],
            area,
            screen,
        );
    }
    let panes = layout::panes(area, state.tab, state.draft().is_some());
    let middle = panes.underfoot.union(panes.body);
    bars::title(state, panes.title, screen);
    if let Some(snapshot) = &state.snapshot {
        bars::underfoot(snapshot, panes.underfoot, screen);
        bars::tabs(state, panes.tabs, screen);
        picture::draw(state, Tab::Map, panes.map, screen);
        picture::draw(state, Tab::Orbit, panes.orbit, screen);
        match panes.table_tab {
            _ if panes.table.is_empty() => {}
            Tab::Chain => chain::draw(state, snapshot, panes.table, screen),
            tab => tables::draw(state, &snapshot.checked, tab, panes.table, screen),
        }
        match state.draft().or(state.shown_remedy()) {
            _ if panes.side.is_empty() => {}
            Some(draft) if state.draft().is_none() && panes.side.height >= 26 => {
                let [upper, lower] = Layout::vertical([Constraint::Fill(1), Constraint::Length(14)]).areas(panes.side);
                preview::draw(state, &snapshot.checked, draft, upper, screen);
                inspector::draw(state, snapshot, lower, screen);
            }
            Some(draft) => preview::draw(state, &snapshot.checked, draft, panes.side, screen),
            None => inspector::draw(state, snapshot, panes.side, screen),
        }
        let gauges = framed(" Gauges ", false, panes.gauges, screen);
        lines(chain::gauges(state, snapshot, gauges.width), gauges, screen);
    } else {
        overlays::waiting(state, middle, screen);
    }
    bars::keys(state, panes.keys, screen);
    match &state.mode {
        InputMode::Help => overlays::help(area, screen),
        InputMode::Picker { processes, typed, cursor } => overlays::picker(processes, typed, *cursor, middle, screen),
        _ => bars::status(state, panes.status, screen),
    }
    if state.settings.palette == Palette::None {
        screen.content.iter_mut().for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
    }
}

/// Draws a border with a title, and returns what is inside.
fn framed(title: &str, active: bool, pane: Rect, screen: &mut Buffer) -> Rect {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(DIM);
    let block = block.title(Span::styled(title, if active { ACCENT } else { Style::new() }.not_dim()));
    let inner = block.inner(pane);
    block.render(pane, screen);
    inner
}

fn lines(lines: Vec<Line>, area: Rect, screen: &mut Buffer) {
    lines.into_iter().zip(area.rows()).for_each(|(line, row)| line.render(row, screen));
}

fn wrapped(lines: Vec<Line>, area: Rect, screen: &mut Buffer) {
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(area, screen);
}

/// A line that is being edited, scrolled so that its cursor shows.
fn typed_line(typed: &Input, field: Rect, screen: &mut Buffer) {
    let scroll = typed.visual_scroll(usize::from(field.width).saturating_sub(1));
    Paragraph::new(text::one_line(typed.value())).scroll((0, scroll as u16)).render(field, screen);
    let cursor = Rect { x: field.x + typed.visual_cursor().saturating_sub(scroll) as u16, width: 1, ..field };
    screen.set_style(cursor.intersection(field), CHOSEN);
}

/// A dim label and its value.
fn fact(label: &str, value: impl Into<String>) -> Line<'static> {
    Line::from(vec![Span::styled(format!("{label:<8}"), DIM), Span::raw(value.into())])
}

/// Text from a file, a process or the user.
fn foreign(words: &str, style: Style) -> Line<'static> {
    Line::styled(text::one_line(words), style)
}
