//! The screens that take the place of the panes: waiting, help, and a picker.

use super::parts::{foreign, framed, lines, typed_line, wrapped};
use crate::error::Kind;
use crate::tui::keys::{KEYS, Key};
use crate::tui::picker::{Picker, PickerRow};
use crate::tui::state::State;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::*, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

pub fn waiting(state: &State, area: Rect, screen: &mut Buffer) {
    if state.settings.is_on_files {
        return lines(vec![Line::styled(" No scene is open; p lists them.", BOLD)], area, screen);
    }
    let (title, next) = match state.waiting.as_ref().map(crate::Error::kind) {
        None | Some(Kind::NoEmulator) => {
            ("Waiting for an emulator", "plumb64 attaches by itself. For an emulator that it does not know, press p.")
        }
        Some(Kind::Lost) => {
            ("The emulator is gone", "Start it again, and plumb64 attaches by itself. Your edits are in the journal.")
        }
        Some(Kind::Denied) => ("Permission refused", "`plumb64 doctor` shows each step."),
        Some(Kind::NoRom | Kind::NoScene) => {
            ("Waiting for a scene", "The collision appears as soon as a scene is in play.")
        }
        Some(_) => ("Cannot attach", "Press p to pick a process. `plumb64 doctor` shows each step."),
    };
    let why = state.waiting.as_ref().map_or("looking for the game".into(), |why| why.to_string());
    let inner = framed(&format!(" {title} "), true, area.centered(Max(72), Max(12)), screen).inner(Margin::new(1, 1));
    let why = why.lines().map(|line| {
        let (first, rest) = line.split_at(line.ceil_char_boundary(1));
        // An emulator's name keeps its own case.
        let first = if rest.split(' ').nth(1).is_some_and(|word| word.starts_with('(')) {
            first.into()
        } else {
            first.to_uppercase()
        };
        foreign(&format!("{first}{rest}."), Style::new())
    });
    wrapped(why.chain([Line::default(), Line::styled(next, BOLD)]).collect(), inner, screen);
}

pub fn help(screen_area: Rect, screen: &mut Buffer) {
    let listed: Vec<&Key> = KEYS.iter().filter(|key| !key.help.is_empty()).collect();
    let area = screen_area.centered(Max(84), Max(listed.len().div_ceil(2) as u16 + 4));
    Clear.render(area, screen);
    let [keys, mouse] =
        Layout::vertical([Fill(1), Length(1)]).areas(framed(" Keys (any key closes this) ", true, area, screen));
    let columns: [Rect; 2] = Layout::horizontal([Fill(1); 2]).areas(keys);
    for (keys, column) in listed.chunks(listed.len().div_ceil(2)).zip(columns) {
        lines(
            keys.iter()
                .map(|key| vec![Span::styled(format!("{:>6} ", key.label), ACCENT), key.help.into()].into())
                .collect(),
            column,
            screen,
        );
    }
    lines(vec![Line::styled(" Mouse: click selects, drag pans or orbits, the wheel zooms.", DIM)], mouse, screen);
}

pub fn picker(picker: &Picker, area: Rect, screen: &mut Buffer) {
    const QUESTION: &str = " Type to filter: ";
    let area = area.centered(Max(100), Max(30));
    Clear.render(area, screen);
    let inner = framed(&format!(" {} ", picker.title), true, area, screen);
    let [filter, list] = Layout::vertical([Length(1), Fill(1)]).areas(inner);
    let [label, field] = Layout::horizontal([Length(QUESTION.len() as u16), Fill(1)]).areas(filter);
    Span::styled(QUESTION, DIM).render(label, screen);
    typed_line(&picker.typed, field, screen);

    let row = |(k, row): (usize, &PickerRow)| {
        let (mark, style) = if k == picker.cursor { ('>', CHOSEN) } else { (' ', Style::new()) };
        foreign(&format!("{mark}{}", row.label), style)
    };
    let height = usize::from(list.height);
    let first_shown = (picker.cursor + 1).saturating_sub(height);
    let rows = picker.rows().into_iter().enumerate().skip(first_shown).take(height);
    lines(rows.map(row).collect(), list, screen);
}
