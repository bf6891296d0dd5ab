//! The selection and the tables' cursors, and finding them again after the mesh has changed.

use super::layout;
use super::state::State;
use super::tab::Tab;
use super::tables;
use crate::collision::{Mesh, Vertex};
use crate::collision::{Rule, centre};

impl State {
    pub(super) fn select(&mut self, triangle: Option<usize>) {
        (self.selection, self.moving_selection) = (triangle, None);
        self.finding = None;
        self.incident = None;
        if let Some(corners) = triangle.and_then(|i| self.mesh()?.corners(i)) {
            self.look_at(centre(corners));
        }
    }

    pub(super) fn select_finding(&mut self, k: usize) {
        let Some(finding) = self.findings().get(k).cloned() else { return self.say("There are no findings.") };
        // The keys that mend are meant for a leak's cause.
        let cause = finding.walked.cause.filter(|_| finding.listing.cause.is_some());
        self.select(cause.map(|(_, triangle)| triangle).or(finding.triangles.first().copied()));
        self.look_at(finding.position);
        let cause = self.shown.as_ref().and_then(|shown| shown.findings.cause_of(&finding)?.in_moving.clone());
        if let Some(part) = cause.or(finding.in_moving.clone()) {
            self.select_moving(part.triangles.first().and_then(|&index| self.moving_triangle(part.slot, index)));
        }
        self.finding = Some(k);
        self.chosen_finding = Some(finding.clone());
        let table = &mut self.tables[Tab::Findings];
        table.cursor = table.rows.iter().position(|&row| row == k).unwrap_or(table.cursor);
        // The inspector has the message of a finding with triangles.
        let more = if finding.triangles.is_empty() { &finding.message } else { "f fixes it, w warps there." };
        let more = if self.moving_selection.is_some() { "It is in an actor's collision; w warps there." } else { more };
        let more = if finding.rule == Rule::Gap { "w warps to the slit." } else { more };
        let more = if finding.route.is_empty() { more } else { "w warps to the end of its route." };
        let is_a_way_out = matches!(finding.rule, Rule::Leak | Rule::Clip);
        let more = if is_a_way_out { "y replays it, M mends it, w warps there." } else { more };
        let more = if self.settings.is_on_files && !finding.triangles.is_empty() { "" } else { more };
        self.say(format!("Finding {} of {}: {}. {more}", k + 1, self.findings().len(), finding.rule.name()));
    }

    /// A load may renumber the selected triangle, or remove it.
    pub(super) fn follow_selection(&mut self, old: &Mesh, new: &Mesh) {
        let selection = self.selection.and_then(|i| TriangleAnchor::of(old, i).find(new));
        if selection != self.selection || old.triangles.len() != new.triangles.len() {
            self.drop_draft();
        }
        if selection.is_none() && self.selection.is_some() {
            self.focus = None;
        }
        self.selection = selection;
    }

    /// Works out a table's rows again.
    pub(super) fn refresh_table(&mut self, tab: Tab) {
        let rows = self.rows_of(tab);
        self.tables[tab].set_rows(rows);
    }

    pub(super) fn rows_of(&self, tab: Tab) -> Vec<usize> {
        let table = &self.tables[tab];
        match (tab, &self.shown) {
            (Tab::Triangles, Some(shown)) => {
                tables::triangle_rows(shown.mesh(), shown.which_game(), &shown.findings.with_causes(), table)
            }
            (Tab::Findings, Some(shown)) => {
                tables::finding_rows(shown.mesh(), shown.which_game(), &shown.findings, table)
            }
            (Tab::History, _) => (0..self.history.len()).rev().collect(),
            (Tab::Incidents, _) => (0..self.incidents.len()).rev().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn set_filter(&mut self, filter: String) {
        self.tables[self.tab].filter = filter;
        self.refresh_table(self.tab);
    }

    /// Selects what the cursor of a table is on.
    pub(super) fn select_row(&mut self, tab: Tab) {
        let Some(row) = self.tables[tab].chosen() else { return };
        let count = self.mesh().map_or(0, |mesh| mesh.triangles.len());
        match tab {
            Tab::Findings => self.select_finding(row),
            Tab::History => self.select(self.history[row].triangles.first().copied().filter(|&i| i < count)),
            Tab::Incidents => {
                let incident = self.incidents[row].clone();
                if self.snapshot().and_then(|snapshot| snapshot.checked.scene.id) != Some(incident.scene_id) {
                    self.select(None);
                    return self.say_failure(format!("That was in scene {:#04X}; go there first.", incident.scene_id));
                }
                self.select(incident.blamed().first().copied().filter(|&i| i < count));
                self.look_at([incident.pin()[0], incident.before[1], incident.pin()[2]]);
                self.incident = Some(row);
                self.say(format!("w warps to just before: {}", incident.summary()));
            }
            _ => {
                self.select(Some(row));
                self.chosen_triangle = self.mesh().map(|mesh| TriangleAnchor::of(mesh, row));
            }
        }
    }

    /// Pans the map by pixels, orbits, or moves through a table by rows.
    pub(super) fn shift(&mut self, tab: Tab, right: i32, down: i32) {
        match tab {
            Tab::Map | Tab::Orbit => self.pan(tab, right, down),
            _ => {
                let height = layout::rows(self.panes().table, tab).height.into();
                let table = &mut self.tables[tab];
                table.move_to(table.cursor.saturating_add_signed(down as isize), height);
                self.select_row(tab);
            }
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct TriangleAnchor {
    index: usize,
    place: Option<[Vertex; 3]>,
    /// How many triangles the mesh had.
    among: usize,
}

impl TriangleAnchor {
    pub fn of(mesh: &Mesh, index: usize) -> Self {
        Self { index, place: mesh.place(index), among: mesh.triangles.len() }
    }

    /// The triangle in the same place. If there is none, and no triangle has come or gone, a vertex of it was moved.
    pub fn find(self, mesh: &Mesh) -> Option<usize> {
        let count = mesh.triangles.len();
        let mut candidates = Some(self.index).filter(|&index| index < count).into_iter().chain(0..count);
        candidates.find(|&i| mesh.place(i) == self.place).or((count == self.among).then_some(self.index))
    }
}
