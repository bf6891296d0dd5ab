//! Which rows each table has, filtered and sorted. Only the rows on the screen are ever formatted.

use super::tab::Tab;
use crate::check::Findings;
use crate::collision::filter::Filter;
use crate::collision::{Finding, Game, Mesh};
use std::ops::{Index, IndexMut};

#[derive(Debug, Default)]
pub struct TableView {
    /// Indices of triangles, findings, edits or incidents.
    pub rows: Vec<usize>,
    pub cursor: usize,
    pub top: usize,
    pub filter: String,
    /// A place in [`sorts`].
    pub sort: usize,
}

#[derive(Default)]
pub struct Tables {
    triangles: TableView,
    findings: TableView,
    history: TableView,
    incidents: TableView,
    /// For the views that are no table. It never has rows.
    empty: TableView,
}

impl Index<Tab> for Tables {
    type Output = TableView;

    fn index(&self, tab: Tab) -> &TableView {
        match tab {
            Tab::Triangles => &self.triangles,
            Tab::Findings => &self.findings,
            Tab::History => &self.history,
            Tab::Incidents => &self.incidents,
            Tab::Map | Tab::Orbit | Tab::Chain => &self.empty,
        }
    }
}

impl IndexMut<Tab> for Tables {
    fn index_mut(&mut self, tab: Tab) -> &mut TableView {
        match tab {
            Tab::Triangles => &mut self.triangles,
            Tab::Findings => &mut self.findings,
            Tab::History => &mut self.history,
            Tab::Incidents => &mut self.incidents,
            Tab::Map | Tab::Orbit | Tab::Chain => &mut self.empty,
        }
    }
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SortBy {
    Index,
    Finding,
    Class,
    Slope,
    Height,
    Surface,
    Severity,
    Rule,
    Triangle,
}

/// The orders that a table can be in; it starts in the first.
pub fn sorts(tab: Tab) -> &'static [SortBy] {
    match tab {
        Tab::Triangles => {
            &[SortBy::Index, SortBy::Finding, SortBy::Class, SortBy::Slope, SortBy::Height, SortBy::Surface]
        }
        Tab::Findings => &[SortBy::Severity, SortBy::Rule, SortBy::Triangle],
        _ => &[],
    }
}

impl TableView {
    pub fn chosen(&self) -> Option<usize> {
        self.rows.get(self.cursor).copied()
    }

    /// Moves the cursor, and scrolls as little as keeps it among `height` rows.
    pub fn move_to(&mut self, cursor: usize, height: usize) {
        self.cursor = cursor.min(self.rows.len().saturating_sub(1));
        self.top = self.first_shown(height);
    }

    /// Takes new rows. The cursor stays on its row where that is still there, or else goes to the top.
    pub fn set_rows(&mut self, rows: Vec<usize>) {
        let followed = self.chosen().filter(|_| self.cursor > 0);
        self.cursor = rows.iter().position(|&row| Some(row) == followed).unwrap_or(0);
        self.rows = rows;
    }

    /// Takes the rows of a changed scene. The cursor goes to `row`, on the same line of the screen; with no such row
    /// it stays where it is.
    pub fn keep_cursor_on(&mut self, row: Option<usize>, rows: Vec<usize>) {
        let line = self.cursor.saturating_sub(self.top);
        let place = rows.iter().position(|&other| Some(other) == row);
        self.cursor = place.unwrap_or(self.cursor.min(rows.len().saturating_sub(1)));
        self.top = self.cursor.saturating_sub(line);
        self.rows = rows;
    }

    pub fn first_shown(&self, height: usize) -> usize {
        self.top.clamp((self.cursor + 1).saturating_sub(height.max(1)), self.cursor)
    }
}

/// For each triangle, its gravest finding.
fn worst(findings: &[Finding], triangles: usize) -> Vec<Option<usize>> {
    let mut worst = vec![None; triangles];
    for (k, finding) in findings.iter().enumerate().rev() {
        finding.triangles.iter().for_each(|&i| worst[i] = Some(k));
    }
    worst
}

pub fn triangle_rows(mesh: &Mesh, game: Game, findings: &[Finding], table: &TableView) -> Vec<usize> {
    let Ok(filter) = Filter::parse(&table.filter, game) else { return Vec::new() };
    let mut rows = filter.triangles(mesh, findings);
    let worst = worst(findings, mesh.triangles.len());
    rows.sort_by_key(|&i| match (sorts(Tab::Triangles)[table.sort], &mesh.triangles[i]) {
        (SortBy::Finding, _) => worst[i].map_or(i64::MAX, |k| k as i64),
        (SortBy::Class, triangle) => triangle.plane.class() as i64,
        (SortBy::Slope, triangle) => -i64::from(triangle.plane.normal[1]),
        (SortBy::Height, _) => {
            mesh.corners(i).map_or(0, |corners| corners.iter().map(|corner| -i64::from(corner[1])).sum())
        }
        (SortBy::Surface, triangle) => triangle.surface.into(),
        _ => 0,
    });
    rows
}

/// A leak fits a filter that its cause fits.
pub fn finding_rows(mesh: &Mesh, game: Game, all: &Findings, table: &TableView) -> Vec<usize> {
    let Ok(filter) = Filter::parse(&table.filter, game) else { return Vec::new() };
    let (findings, fits) = (&all.listed, |finding: &Finding| filter.fits_finding(finding, mesh));
    let mut rows: Vec<usize> = (0..findings.len()).collect();
    rows.retain(|&k| fits(&findings[k]) || all.cause_of(&findings[k]).is_some_and(fits));
    match sorts(Tab::Findings)[table.sort] {
        SortBy::Rule => rows.sort_by_key(|&k| findings[k].rule.name()),
        SortBy::Triangle => rows.sort_by_key(|&k| findings[k].triangles.first()),
        _ => {}
    }
    rows
}
