//! Which rows each table has, filtered and sorted. Only the rows on the screen are ever formatted.

use super::tab::Tab;
use crate::collision::lint::Finding;
use crate::collision::surface::{self, Special};
use crate::collision::{Flag, Game, Mesh, Surface};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct TableView {
    /// Indices of triangles, findings, edits or incidents.
    pub rows: Vec<usize>,
    pub cursor: usize,
    pub top: usize,
    pub filter: String,
    pub sort: usize,
}

pub fn sorts(tab: Tab) -> &'static [&'static str] {
    match tab {
        Tab::Triangles => &["index", "finding", "class", "slope", "height", "surface"],
        Tab::Findings => &["severity", "rule", "triangle"],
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

    pub fn first_shown(&self, height: usize) -> usize {
        self.top.clamp((self.cursor + 1).saturating_sub(height.max(1)), self.cursor)
    }
}

/// For each triangle, its gravest finding.
pub fn worst(findings: &[Finding], triangles: usize) -> Vec<Option<usize>> {
    let mut worst = vec![None; triangles];
    for (k, finding) in findings.iter().enumerate().rev() {
        finding.triangles.iter().for_each(|&i| worst[i] = Some(k));
    }
    worst
}

fn describes(word: &str, finding: &Finding) -> bool {
    finding.rule.name().starts_with(word) || finding.severity.name().starts_with(word)
}

pub fn triangle_rows(mesh: &Mesh, game: Game, findings: &[Finding], table: &TableView) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..mesh.triangles.len()).collect();
    let worst = worst(findings, rows.len());
    for word in table.filter.to_lowercase().split_whitespace() {
        // `wall` and `floor` mean the class, and not every surface with a wall type or a floor property.
        let is_class = ["floor", "wall", "ceiling"].contains(&word);
        let mut by_surface: FxHashMap<Option<Surface>, bool> = FxHashMap::default();
        let mut found = vec![false; worst.len()];
        findings
            .iter()
            .filter(|finding| describes(word, finding))
            .flat_map(|finding| &finding.triangles)
            .for_each(|&i| found[i] = true);
        let surface_fits = |surface: Surface| {
            Special::of(surface, game).is_some_and(|special| special.name().starts_with(word))
                || surface::describe(surface, game).iter().any(|words| words.contains(word))
        };
        let index = crate::text::number::<usize>(word).ok();
        rows.retain(|&i| match (index, &mesh.triangles[i]) {
            (Some(index), _) => index == i,
            (_, triangle) if ["floor", "wall", "ceiling"][triangle.plane.class() as usize].starts_with(word) => true,
            (_, triangle) if !is_class => {
                found[i]
                    || Flag::ALL.iter().any(|flag| flag.on(triangle) && flag.name.contains(word))
                    || *by_surface.entry(mesh.surface(i)).or_insert_with(|| mesh.surface(i).is_some_and(surface_fits))
            }
            _ => false,
        });
    }
    rows.sort_by_key(|&i| match (table.sort, &mesh.triangles[i]) {
        (1, _) => worst[i].map_or(i64::MAX, |k| k as i64),
        (2, triangle) => triangle.plane.class() as i64,
        (3, triangle) => -i64::from(triangle.plane.normal[1]),
        (4, _) => mesh.corners(i).map_or(0, |corners| corners.iter().map(|corner| -i64::from(corner[1])).sum()),
        (5, triangle) => triangle.surface.into(),
        _ => 0,
    });
    rows
}

pub fn finding_rows(findings: &[Finding], table: &TableView) -> Vec<usize> {
    let filter = table.filter.to_lowercase();
    let fits = |finding: &Finding| {
        filter
            .split_whitespace()
            .all(|word| crate::text::number(word).map_or(describes(word, finding), |i| finding.triangles.contains(&i)))
    };
    let mut rows: Vec<usize> = (0..findings.len()).filter(|&k| fits(&findings[k])).collect();
    match table.sort {
        1 => rows.sort_by_key(|&k| findings[k].rule.name()),
        2 => rows.sort_by_key(|&k| findings[k].triangles.first()),
        _ => {}
    }
    rows
}
