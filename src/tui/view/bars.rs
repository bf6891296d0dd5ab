//! The rows above and below the panes: title, tabs, status and keys.

use super::parts::{lines, typed_line};
use crate::collision::Severity;
use crate::game::{GameSnapshot, PAUSED_AFTER};
use crate::text;
use crate::tui::keys::{Bar, KEYS};
use crate::tui::layout;
use crate::tui::prompt::Question;
use crate::tui::state::{InputMode, State};
use crate::tui::tab::Tab;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::*, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

pub fn title(state: &State, row: Rect, screen: &mut Buffer) {
    let mut left = vec![Span::styled(" plumb64 ", CHOSEN.patch(BOLD))];
    if let Some(shown) = &state.shown {
        left.push(Span::styled(format!(" {}", shown.checked.title), BOLD));
    }
    if let Some(GameSnapshot { checked, details, .. }) = state.snapshot() {
        let game = if state.is_demo() { "the stand-in" } else { &format!("{} in", checked.scene.engine().title()) };
        left.push(Span::raw(format!("  {game} {}", details.origin.describe())));
    }
    Line::from(left).render(row, screen);
    let overlay = state.overlay.badge();
    let badges = [
        (state.is_demo(), "DEMO", ACCENT),
        (state.settings.read_only, "READ-ONLY", ACCENT),
        (state.is_walking(), "WALKING", DIM),
        (state.long_command.badge.is_some(), state.long_command.badge.unwrap_or_default(), CAUTION),
        (overlay.is_some(), overlay.as_deref().unwrap_or_default(), ACCENT),
        (state.unsaved_scenes > 0, "UNSAVED", CAUTION),
        (state.recording, "REC", BAD),
        (state.is_frozen, "SCREEN HELD", CAUTION),
        (state.snapshot().is_some_and(|snapshot| snapshot.frame_status.still > PAUSED_AFTER), "PAUSED", CAUTION),
    ];
    let shown = badges
        .into_iter()
        .filter(|&(is_shown, ..)| is_shown)
        .flat_map(|(_, word, style)| [Span::raw(" "), Span::styled(format!(" {word} "), style.patch(CHOSEN))]);
    Line::from_iter(shown).right_aligned().render(row, screen);
}

pub fn tabs(state: &State, row: Rect, screen: &mut Buffer) {
    let mut end = row.x;
    for (tab, label, cells) in layout::tabs(row) {
        Span::styled(label, if tab == state.tab { CHOSEN } else { Style::new() }).render(cells, screen);
        end = cells.right();
    }
    let errors = state.findings().iter().filter(|finding| finding.severity == Severity::Error).count();
    let (verdict, style) = match (errors, state.findings().len()) {
        (0, 0) => ("0 found".into(), GOOD),
        (0, warnings) => (format!("{warnings} warn"), CAUTION),
        _ => (text::count(errors, "error"), BAD),
    };
    Line::styled(verdict, style).right_aligned().render(Rect { x: end, width: row.right() - end, ..row }, screen);
}

pub fn status(state: &State, row: Rect, screen: &mut Buffer) {
    if let InputMode::Prompt(question, typed) = &state.mode {
        let words = match question {
            Question::Filter => "/",
            Question::Normal(_) => "Normal, as X Y Z [DIST]: ",
            Question::Export if state.moving_selection.is_some() => {
                "Export the moving mesh to (.c .obj .zobj .patch): "
            }
            Question::Place(..) => "Move it to X Y Z [YAW]: ",
            Question::Export => "Export to (.patch .c .obj .zscene .gs .cht): ",
            Question::Record => "Record to: ",
            Question::Mark => "Note: ",
            Question::Reason(rule, id) => &format!("Accept {} {id}, because: ", rule.name()),
            Question::Position(_) => "Save this position as: ",
        };
        let [label, field] = Layout::horizontal([Length(words.len() as u16), Fill(1)]).areas(row);
        Span::styled(words, ACCENT).render(label, screen);
        return typed_line(typed, field, screen);
    }
    const MOST_ROWS: usize = 4;
    let (mark, style) = if state.status.is_failure { ("! ", BAD) } else { ("", Style::new()) };
    let words = text::one_line(&format!("{mark}{}", state.status.words));
    let options = textwrap::Options::new(row.width.into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let rows = |words: &str, style: Style| -> Vec<Line> {
        let wrapped = textwrap::wrap(words, &options).into_iter().take(MOST_ROWS);
        wrapped.map(|line| Line::styled(line.into_owned(), style)).collect()
    };
    let mut shown = rows(&words, style);
    if let Some(news) = &state.status.walk_news {
        let (first, rest) = news.words.split_at(1);
        shown.retain(|line| line.width() > 0);
        shown.extend(rows(&format!("{}{rest}.", first.to_uppercase()), if news.is_bad { BAD } else { GOOD }));
    }
    if let Some(incident) = &state.status.incident {
        shown.retain(|line| line.width() > 0);
        shown.extend(rows(&text::one_line(&format!("! {incident}")), BAD).into_iter().take(2));
    }
    // A long message grows upwards, over the panes.
    let height = shown.len() as u16;
    let area = Rect { y: row.bottom() - height, height, ..row };
    Clear.render(area, screen);
    lines(shown, area, screen);
}

pub fn keys(state: &State, row: Rect, screen: &mut Buffer) {
    let offered = |bar: Bar| match (bar, state.shown.is_some()) {
        (Bar::Always, _) | (Bar::Scene, true) => true,
        (Bar::Game, true) | (Bar::Waiting, false) => !state.settings.is_on_files,
        (Bar::Files, _) => state.settings.is_on_files,
        (Bar::Picture, true) => state.tab.is_picture(),
        (Bar::Table, true) => !state.tab.is_picture(),
        (Bar::Findings, true) => state.tab == Tab::Findings,
        _ => false,
    };
    let pairs: Vec<(&str, &str)> = match &state.mode {
        InputMode::Draft(draft) => vec![("Enter", "write"), ("Esc", "cancel"), ("", draft.hint())],
        InputMode::Picker(picker) if picker.chosen().is_some_and(|row| row.remove.is_some()) => {
            vec![("Enter", "accept"), ("Del", "remove"), ("Esc", "cancel")]
        }
        InputMode::Prompt(..) | InputMode::Picker(_) => vec![("Enter", "accept"), ("Esc", "cancel")],
        InputMode::Normal | InputMode::Help => {
            KEYS.iter().filter(|key| offered(key.bar)).map(|key| (key.label, key.short)).collect()
        }
    };
    let mut width = 0;
    let fitting = pairs.into_iter().take_while(|(label, short)| {
        width += label.len() + short.chars().count() + 3;
        width <= usize::from(row.width) + 1
    });
    Line::from_iter(
        fitting.flat_map(|(label, short)| [Span::styled(format!(" {label}"), ACCENT), Span::raw(format!(" {short} "))]),
    )
    .render(row, screen);
}
