//! The pieces that every pane is made of.

use crate::text;
use crate::tui::theme::{ACCENT, CHOSEN, DIM};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};
use tui_input::Input;

/// Draws a border with a title, and returns what is inside.
pub fn framed(title: &str, active: bool, pane: Rect, screen: &mut Buffer) -> Rect {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(DIM);
    let block = block.title(Span::styled(title, if active { ACCENT } else { Style::new() }.not_dim()));
    let inner = block.inner(pane);
    block.render(pane, screen);
    inner
}

pub fn lines(lines: Vec<Line>, area: Rect, screen: &mut Buffer) {
    lines.into_iter().zip(area.rows()).for_each(|(line, row)| line.render(row, screen));
}

pub fn wrapped(lines: Vec<Line>, area: Rect, screen: &mut Buffer) {
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(area, screen);
}

/// A line that is being edited, scrolled so that its cursor shows.
pub fn typed_line(typed: &Input, field: Rect, screen: &mut Buffer) {
    let scroll = typed.visual_scroll(usize::from(field.width).saturating_sub(1));
    Paragraph::new(text::one_line(typed.value())).scroll((0, scroll as u16)).render(field, screen);
    let cursor = Rect { x: field.x + typed.visual_cursor().saturating_sub(scroll) as u16, width: 1, ..field };
    screen.set_style(cursor.intersection(field), CHOSEN);
}

/// A dim label and its value.
pub fn fact(label: &str, value: impl Into<String>) -> Line<'static> {
    Line::from(vec![Span::styled(format!("{label:<8}"), DIM), Span::raw(value.into())])
}

/// Text from a file, a process or the user.
pub fn foreign(words: &str, style: Style) -> Line<'static> {
    Line::styled(text::one_line(words), style)
}
