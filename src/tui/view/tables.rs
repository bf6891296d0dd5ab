//! The tables of triangles, findings, edits and incidents.

use super::parts::{foreign, framed, lines, wrapped};
use crate::collision::Finding;
use crate::collision::filter::Filter;
use crate::session::CurrentScene;
use crate::text;
use crate::tui::state::State;
use crate::tui::tab::Tab;
use crate::tui::theme::*;
use crate::tui::{layout, tables};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

fn style_of(finding: Option<&Finding>) -> Style {
    finding.map_or(Style::new(), |finding| of_severity(finding.severity))
}

fn row(state: &State, shown: &CurrentScene, tab: Tab, k: usize) -> (String, Style) {
    match tab {
        Tab::Triangles => {
            let (mesh, plane) = (shown.mesh(), shown.mesh().triangles[k].plane);
            let finding = state.findings_on(k).next();
            let computed = mesh
                .computed_plane(k)
                .map_or("none".into(), |computed| if computed == plane { "=".into() } else { computed.to_string() });
            let rule = finding.map_or("", |finding| finding.rule.name());
            (format!("{k:>5} {:<7} {plane:<25} {computed:<24} {rule}", plane.class()), style_of(finding))
        }
        Tab::Findings => {
            let finding = &state.findings()[k];
            let (severity, id) = (finding.severity.name(), finding.listing.id);
            let rules = [Some(finding), shown.findings.cause_of(finding)].into_iter().flatten();
            let rule = text::join(rules.map(|finding| finding.rule.name()), ": ");
            let at = text::point(finding.position.map(f32::round));
            let triangles = text::join(finding.own_triangles().iter().take(12), " ");
            let triangles =
                finding.in_moving.as_ref().map_or(triangles.clone(), |part| format!("slot {}: {triangles}", part.slot));
            (format!("{severity:<8} {rule:<17} {at:<20} {id} {triangles}"), style_of(Some(finding)))
        }
        Tab::History => (format!("{:>4} {}", k + 1, state.history[k].label), Style::new()),
        _ => {
            let incident = &state.incidents[k];
            (format!("{:<#06X} {:>7}  {}", incident.scene_id, incident.frame, incident.summary()), Style::new())
        }
    }
}

fn no_findings(state: &State) -> &'static str {
    match state.walk_result() {
        Some(walk) if walk.is_cut_short => "No findings, but the walk was cut short.",
        Some(_) => "No findings. The walk leaves out what actors and items let him do.",
        None if !state.is_walking() => "No findings. Holes are not looked for.",
        None => "No findings so far. The scene is being walked.",
    }
}

pub fn draw(state: &State, shown: &CurrentScene, tab: Tab, pane: Rect, screen: &mut Buffer) {
    let (table, area) = (&state.tables[tab], layout::rows(pane, tab));
    let filter = if table.filter.is_empty() { String::new() } else { format!(" /{}", text::one_line(&table.filter)) };
    let sort = tables::sorts(tab).get(table.sort).map_or(String::new(), |column| format!(", by {column}"));
    let inner = framed(&format!(" {tab}{filter}: {}{sort} ", table.rows.len()), state.tab == tab, pane, screen);
    if let Err(why) = Filter::parse(&table.filter, shown.which_game()) {
        return wrapped(vec![foreign(&format!("In this filter, {why}. Esc clears it."), CAUTION)], inner, screen);
    }
    let keeping =
        if state.settings.keep_edits { "edits go back in after a reload" } else { "edits stay out after a reload" };
    let (heading, empty) = match tab {
        _ if !table.filter.is_empty() && table.rows.is_empty() => {
            (String::new(), "Nothing matches; Esc clears the filter.")
        }
        Tab::Triangles => {
            (format!("index {:<7} {:<25} {:<24} finding", "class", "stored normal, dist", "recomputed"), "")
        }
        Tab::Findings => (format!("severity {:<17} {:<20} id     triangles", "rule", "position"), no_findings(state)),
        Tab::History if state.settings.is_on_files => {
            ("step edits are in memory until E saves a copy".into(), "No edits are applied.")
        }
        Tab::History => (
            format!(
                "step {keeping} (K){}",
                state.redoable.as_ref().map_or(String::new(), |next| format!("; U redoes {next}"))
            ),
            "No edits are applied.",
        ),
        _ => (
            "scene    frame  incident".into(),
            if state.settings.is_on_files { "Incidents come from a running game." } else { "No incidents so far." },
        ),
    };
    lines(vec![Line::styled(format!(" {heading}"), DIM)], inner, screen);
    let rows = table.rows.iter().enumerate().skip(table.first_shown(area.height.into())).take(area.height.into());
    let rows = rows.map(|(place, &k)| {
        let ((words, style), here) = (row(state, shown, tab, k), place == table.cursor);
        foreign(
            &format!("{}{words}", if here { '>' } else { ' ' }),
            if here && state.tab == tab { style.patch(CHOSEN) } else { style },
        )
    });
    let rows = if table.rows.is_empty() { vec![Line::raw(format!(" {empty}"))] } else { rows.collect() };
    lines(rows, area, screen);
    let detail = match (tab, table.chosen()) {
        (Tab::Findings, Some(k)) => state.findings()[k].message.clone(),
        (Tab::Incidents, Some(k)) => state.incidents[k].summary(),
        _ => return,
    };
    wrapped(
        vec![foreign(&detail, Style::new())],
        Rect { y: area.bottom(), height: inner.bottom().saturating_sub(area.bottom()), ..inner },
        screen,
    );
}
