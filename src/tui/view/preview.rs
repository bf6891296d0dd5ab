//! A draft's old and new, before it is written.

use super::parts::{fact, framed, wrapped};
use crate::collision::Mesh;
use crate::collision::lint::Rule;
use crate::game::CheckedScene;
use crate::patch::{Assignment, Edit};
use crate::text;
use crate::tui::draft::{Draft, surface_rows};
use crate::tui::state::State;
use crate::tui::theme::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

pub fn draw(state: &State, checked: &CheckedScene, draft: &Draft, pane: Rect, screen: &mut Buffer) {
    let title = match (&draft.edit, state.draft()) {
        (_, None) => " Press f to mend these ".into(),
        (Edit::Surface { .. }, _) => format!(" Surface of triangle {} ", draft.triangle),
        (edit, _) => format!(" {edit} "),
    };
    let inner = framed(&title, true, pane, screen);
    let (old, height) = (&checked.scene.mesh, usize::from(inner.height));
    let lines = match (&draft.outcome, &draft.edit) {
        (Err(why), _) => vec![Line::styled(format!("Refused: {why}"), BAD)],
        (Ok(edited), Edit::Surface { .. }) => surface(checked, &edited.mesh, draft, height),
        (Ok(edited), _) => {
            let mut lines = planes(
                checked,
                &edited.mesh,
                &draft.changed,
                height.saturating_sub(if draft.changed.len() * 3 <= height && draft.hint().is_empty() { 0 } else { 3 })
                    / 3,
            );
            if let Edit::MoveVertex { index, to } = draft.edit {
                lines.splice(
                    0..0,
                    [fact("old", text::join(old.vertices[index], " ")), fact("new", text::join(to, " "))],
                );
                lines.extend((old.bounds != edited.mesh.bounds).then(|| "The bounds and the grid widen.".into()));
            }
            let stale = checked.findings.iter().find(|finding| finding.rule == Rule::StaleLookup);
            lines.extend(stale.map(|stale| format!("Re-links {}.", text::triangles(&stale.triangles)).into()));
            lines.extend(
                edited.skipped.iter().take(2).map(|(i, why)| Line::styled(format!("Skips #{i}: {why}."), DOUBTFUL)),
            );
            lines.extend(lines.is_empty().then(|| "This changes nothing.".into()));
            lines
        }
    };
    wrapped(lines, inner, screen);
}

fn planes(checked: &CheckedScene, new: &Mesh, changed: &[usize], most: usize) -> Vec<Line<'static>> {
    let planes = |i: usize| (checked.scene.mesh.triangles[i].plane, new.triangles[i].plane);
    let (reclassed, others): (Vec<usize>, Vec<usize>) =
        changed.iter().partition(|&&i| planes(i).0.class() != planes(i).1.class());
    let mut lines = Vec::new();
    for &i in reclassed.iter().chain(&others).take(most) {
        let (old, new) = planes(i);
        let rule = checked.findings_on(i).next().map_or("", |finding| finding.rule.name());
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

fn surface(checked: &CheckedScene, new: &Mesh, draft: &Draft, height: usize) -> Vec<Line<'static>> {
    let (old, game) = (&checked.scene.mesh, checked.scene.engine().game());
    let index = old.triangles[draft.triangle].surface;
    let others = old.triangles.iter().filter(|triangle| triangle.surface == index).count() - 1;
    let parts = |row: Assignment| match row {
        Assignment::Flag(flag, on) => (flag.name, u32::from(on), None),
        Assignment::Field(field, value) => (field.name, value, field.meaning(value, game)),
    };
    let rows = surface_rows(old, draft.triangle).into_iter().zip(surface_rows(new, draft.triangle)).enumerate();
    let meaning = parts(surface_rows(new, draft.triangle)[draft.cursor]).2.unwrap_or_default();
    let shown = height.saturating_sub(3).max(1);
    let rows = rows.skip((draft.cursor + 1).saturating_sub(shown)).take(shown).map(|(k, (old, new))| {
        let ((name, old, _), (_, new, _)) = (parts(old), parts(new));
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
