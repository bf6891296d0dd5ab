//! The rows above and below the panes: title, underfoot, tabs, status and keys.

use super::parts::{lines, typed_line};
use crate::collision::lint::Severity;
use crate::collision::queries::Touch;
use crate::collision::surface;
use crate::game::{GameSnapshot, PAUSED_AFTER};
use crate::session::WalkStatus;
use crate::text;
use crate::tui::keys::{Bar, KEYS};
use crate::tui::layout;
use crate::tui::state::{Asking, InputMode, State};
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::*, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

pub fn title(state: &State, row: Rect, screen: &mut Buffer) {
    let mut left = vec![Span::styled(" plumb64 ", CHOSEN.patch(BOLD))];
    if let Some(checked) = state.checked() {
        let game = if state.is_demo() { "the stand-in" } else { &format!("{} in", checked.scene.engine().title()) };
        left.extend([
            Span::styled(format!(" {}", checked.title()), BOLD),
            Span::raw(format!("  {game} {}", checked.origin.describe())),
        ]);
    }
    Line::from(left).render(row, screen);
    let overlay = state.overlay_badge();
    let badges = [
        (state.is_demo(), "DEMO", ACCENT),
        (state.settings.read_only, "READ-ONLY", ACCENT),
        (state.snapshot.is_some() && matches!(state.walk, WalkStatus::UnderWay), "WALKING", DIM),
        (overlay.is_some(), overlay.as_deref().unwrap_or_default(), ACCENT),
        (state.recording, "REC", BAD),
        (state.is_frozen, "SCREEN HELD", DOUBTFUL),
        (
            state.snapshot.as_ref().is_some_and(|snapshot| snapshot.frame_status.still > PAUSED_AFTER),
            "PAUSED",
            DOUBTFUL,
        ),
    ];
    let shown = badges
        .into_iter()
        .filter(|&(is_shown, ..)| is_shown)
        .flat_map(|(_, word, style)| [Span::raw(" "), Span::styled(format!(" {word} "), style.patch(CHOSEN))]);
    Line::from_iter(shown).right_aligned().render(row, screen);
}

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

pub fn underfoot(snapshot: &GameSnapshot, area: Rect, screen: &mut Buffer) {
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

pub fn tabs(state: &State, row: Rect, screen: &mut Buffer) {
    let mut end = row.x;
    for (tab, label, cells) in layout::tabs(row) {
        Span::styled(label, if tab == state.tab { CHOSEN } else { Style::new() }).render(cells, screen);
        end = cells.right();
    }
    let errors = state.findings().iter().filter(|finding| finding.severity == Severity::Error).count();
    let (verdict, style) = match (errors, state.findings().len()) {
        (0, 0) => ("0 found".into(), GOOD),
        (0, warnings) => (format!("{warnings} warn"), DOUBTFUL),
        _ => (text::count(errors, "error"), BAD),
    };
    Line::styled(verdict, style).right_aligned().render(Rect { x: end, width: row.right() - end, ..row }, screen);
}

pub fn status(state: &State, row: Rect, screen: &mut Buffer) {
    if let InputMode::Prompt(asking, typed) = &state.mode {
        let question = match asking {
            Asking::Filter => "/",
            Asking::Normal(_) => "Normal, as X Y Z [DIST]: ",
            Asking::Export => "Export to (.patch .c .obj .zscene .gs .cht): ",
            Asking::Record => "Record to: ",
            Asking::Mark => "Note: ",
        };
        let [label, field] = Layout::horizontal([Length(question.len() as u16), Fill(1)]).areas(row);
        Span::styled(question, ACCENT).render(label, screen);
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
    // A long message grows upwards, over the panes.
    let height = shown.len() as u16;
    let area = Rect { y: row.bottom() - height, height, ..row };
    Clear.render(area, screen);
    lines(shown, area, screen);
}

pub fn keys(state: &State, row: Rect, screen: &mut Buffer) {
    let offered = |bar: Bar| match (bar, state.snapshot.is_some()) {
        (Bar::Always, _) | (Bar::Waiting, false) | (Bar::Scene, true) => true,
        (Bar::Picture, true) => state.tab.is_picture(),
        (Bar::Table, true) => !state.tab.is_picture(),
        _ => false,
    };
    let pairs: Vec<(&str, &str)> = match &state.mode {
        InputMode::Draft(draft) => vec![("Enter", "write"), ("Esc", "cancel"), ("", draft.hint())],
        InputMode::Prompt(..) | InputMode::Picker { .. } => vec![("Enter", "accept"), ("Esc", "cancel")],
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
