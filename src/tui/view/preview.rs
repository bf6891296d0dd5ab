//! A draft's old and new, before it is written.

use super::inspector::sharing;
use super::parts::{fact, framed, wrapped};
use crate::collision::{Finding, Mesh, Rule};
use crate::patch::{Assignment, Edit, Edited};
use crate::session::CurrentScene;
use crate::text;
use crate::tui::editing::{Draft, surface_rows};
use crate::tui::state::State;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

pub fn draw(state: &State, shown: &CurrentScene, draft: &Draft, pane: Rect, screen: &mut Buffer) {
    let title = match (&draft.edit, state.draft()) {
        (_, None) => " Press f to mend these ".into(),
        (Edit::Surface { .. }, _) => format!(" Surface of triangle {} ", draft.triangle),
        (edit, _) => format!(" {edit} "),
    };
    let inner = framed(&title, true, pane, screen);
    let height = usize::from(inner.height);
    let old = state.edited_mesh(draft.slot).map_or(shown.mesh(), |on| on.mesh());
    let lines = match (&draft.outcome, &draft.edit) {
        (Err(why), _) => vec![Line::styled(format!("Refused: {why}"), BAD)],
        (Ok(_), Edit::Mend { .. }) => mends(draft),
        (Ok(edited), Edit::Surface { .. }) => surface(shown, old, &edited.mesh, draft, height),
        (Ok(edited), _) => geometry(state, shown, old, edited, draft, height),
    };
    wrapped(lines, inner, screen);
}

fn mends(draft: &Draft) -> Vec<Line<'static>> {
    let lines =
        |[finding, repair]: &[String; 2]| [Line::styled(finding.clone(), BOLD), Line::styled(repair.clone(), GOOD)];
    draft.mends.iter().flat_map(lines).collect()
}

fn geometry(
    state: &State,
    shown: &CurrentScene,
    old: &Mesh,
    edited: &Edited,
    draft: &Draft,
    height: usize,
) -> Vec<Line<'static>> {
    const ROWS_PER_TRIANGLE: usize = 3;
    let mut lines = Vec::from_iter(draft.slot.and_then(|slot| sharing(state, slot)));
    let (findings, height) =
        (if draft.slot.is_none() { &shown.checked.findings[..] } else { &[] }, height.saturating_sub(2 * lines.len()));
    if let Edit::MoveVertex { index, to } = draft.edit {
        lines.push(fact("old", text::join(old.vertices[index], " ")));
        lines.push(fact("new", text::join(to, " ")));
    }
    let needs_no_other_rows = draft.changed.len() * ROWS_PER_TRIANGLE <= height && draft.hint().is_empty();
    let room = if needs_no_other_rows { height } else { height.saturating_sub(3) };
    lines.extend(planes(findings, old, &edited.mesh, &draft.changed, room / ROWS_PER_TRIANGLE));
    if old.bounds != edited.mesh.bounds && draft.slot.is_none() {
        lines.push("The bounds and the grid widen.".into());
    }
    if let Some(stale) = findings.iter().find(|finding| finding.rule == Rule::StaleLookup) {
        lines.push(format!("Re-links {}.", text::triangles(&stale.triangles)).into());
    }
    for skipped in edited.skipped.iter().take(2) {
        lines.push(Line::styled(format!("Skips #{}: {}.", skipped.triangle, skipped.reason), CAUTION));
    }
    if lines.is_empty() {
        lines.push("This changes nothing.".into());
    }
    lines
}

fn planes(findings: &[Finding], old: &Mesh, new: &Mesh, changed: &[usize], most: usize) -> Vec<Line<'static>> {
    let planes = |i: usize| (old.triangles[i].plane, new.triangles[i].plane);
    let changes_class = |i: usize| old.triangles[i].plane.class() != new.triangles[i].plane.class();
    let (reclassed, others): (Vec<usize>, Vec<usize>) = changed.iter().partition(|&&i| changes_class(i));
    let mut lines = Vec::new();
    for &i in reclassed.iter().chain(&others).take(most) {
        let (old, new) = planes(i);
        let rule =
            findings.iter().find(|finding| finding.triangles.contains(&i)).map_or("", |finding| finding.rule.name());
        let class = match old.class() == new.class() {
            true => Span::raw(format!(" {} ", old.class())),
            false => Span::styled(format!(" {} → {} ", old.class(), new.class()), ACCENT),
        };
        lines.push(vec![Span::styled(format!("#{i}"), BOLD), class, Span::styled(rule, BAD)].into());
        lines.push(vec![Span::styled(" old ", DIM), Span::raw(old.to_string())].into());
        lines.push(vec![Span::styled(" new ", DIM), Span::styled(new.to_string(), GOOD)].into());
    }
    if changed.len() > most {
        lines.push(format!("and {} more; {} change class", changed.len() - most, reclassed.len()).into());
    }
    lines
}

fn surface(shown: &CurrentScene, old: &Mesh, new: &Mesh, draft: &Draft, height: usize) -> Vec<Line<'static>> {
    let game = shown.which_game();
    let index = old.triangles[draft.triangle].surface;
    let others = old.triangles.iter().filter(|triangle| triangle.surface == index).count() - 1;
    let name_and_value = |row: Assignment| match row {
        Assignment::Flag(flag, on) => (flag.name, u32::from(on)),
        Assignment::Field(field, value) => (field.name, value),
    };
    let new_rows = surface_rows(new, draft.triangle);
    let meaning = match new_rows[draft.cursor] {
        Assignment::Field(field, value) => field.meaning(value, game).unwrap_or_default(),
        Assignment::Flag(..) => Default::default(),
    };
    let rows = surface_rows(old, draft.triangle).into_iter().zip(new_rows).enumerate();
    let shown = height.saturating_sub(3).max(1);
    let rows = rows.skip((draft.cursor + 1).saturating_sub(shown)).take(shown).map(|(k, (old, new))| {
        let (name, old) = name_and_value(old);
        let (_, new) = name_and_value(new);
        let value = if old == new { old.to_string() } else { format!("{old} → {new}") };
        Line::styled(
            format!("{} {name:<19}{value}", if k == draft.cursor { '>' } else { ' ' }),
            if k == draft.cursor { CHOSEN } else { Style::new() },
        )
    });
    let sharing =
        (others > 0).then(|| format!("{} keep type {index}; this one gets a copy.", text::count(others, "other")));
    rows.chain([Line::styled(meaning, BOLD), Line::styled(sharing.unwrap_or_default(), DIM)]).collect()
}
