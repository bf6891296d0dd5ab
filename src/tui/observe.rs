//! Taking in what the worker has seen, and working out what depends on it.

use super::anchor::{self, TriangleAnchor};
use super::draft::Draft;
use super::ruler::Ruler;
use super::shown::Shown;
use super::state::{Inks, InputMode, State};
use super::tab::Tab;
use super::tables;
use crate::collision::{Mesh, Rule, Severity, finding};
use crate::patch::Edit;
use crate::render::ink::{self, Colouring};
use crate::session::{WalkNews, WalkStatus};

const TRAIL: usize = 48;

impl State {
    pub(super) fn see(&mut self, shown: Shown) {
        let position = shown.player().map(|player| player.position);
        let old = self.shown.replace(shown.clone());
        self.waiting = None;
        match old.filter(|old| old.is_same_scene(&shown)) {
            Some(old) if old.is_same_reading(&shown) => {}
            Some(old) => {
                self.follow_selection(old.mesh(), shown.mesh());
                self.study();
            }
            None => {
                self.select(None);
                self.drop_draft();
                (self.focus, self.chosen_triangle, self.chosen_finding) = (None, None, None);
                self.ruler = Ruler::default();
                self.enter_scene();
                self.study();
            }
        }
        if let Some(p) = position.filter(|p| self.trail.last() != Some(p)) {
            let jumped = self.trail.last().is_some_and(|&last| glam::Vec3::from(last).distance(p.into()) > 300.0);
            let kept = if jumped { 0 } else { TRAIL };
            self.trail.drain(..self.trail.len().saturating_sub(kept));
            self.trail.push(p);
        }
        self.follow();
        self.read_ruler();
    }

    pub(super) fn see_walk(&mut self, status: WalkStatus, news: Option<WalkNews>) {
        let had_no_start = matches!((&self.walk, &status), (WalkStatus::UnderWay, WalkStatus::NotWalked));
        if had_no_start && self.settings.is_on_files && self.status.words.is_empty() {
            self.say("No spawn is above a floor, so holes were not looked for. Select a floor, and w walks from it.");
        }
        self.walk = status;
        self.status.walk_news = news.filter(|news| !news.is_all_quiet);
        self.study();
    }

    /// A load may renumber the selected triangle, or remove it.
    fn follow_selection(&mut self, old: &Mesh, new: &Mesh) {
        let selection = self.selection.and_then(|i| TriangleAnchor::of(old, i).find(new));
        if selection != self.selection || old.triangles.len() != new.triangles.len() {
            self.drop_draft();
        }
        if selection.is_none() && self.selection.is_some() {
            self.focus = None;
        }
        self.selection = selection;
    }

    /// Puts the walk's findings among those of `check`. The chosen finding stays chosen if it is still there.
    fn gather_findings(&mut self, shown: &Shown) {
        let mut findings = shown.findings().to_vec();
        if let Some(exploration) = self.exploration() {
            findings.extend(exploration.findings.iter().cloned());
            finding::sort(&mut findings);
        }
        self.finding = self.finding.and_then(|k| anchor::find_finding(self.findings.get(k)?, &findings));
        self.findings = findings;
    }

    /// Works out all that depends on the scene.
    pub(super) fn study(&mut self) {
        let Some(shown) = self.shown.clone() else { return };
        self.gather_findings(&shown);
        // The triangles around a leak are sound, and may be whole floors, so they are coloured only on request.
        let inked = if self.colouring == Colouring::Findings { &self.findings } else { shown.findings() };
        let each = self.colouring.inks(shown.mesh(), shown.game(), inked);
        self.inks = Inks { legend: ink::legend(&each), each };
        self.scene_has_changed();
        let has_errors = shown.findings().iter().any(|finding| finding.severity == Severity::Error);
        let is_stale = shown.findings().iter().any(|finding| finding.rule == Rule::StaleLookup);
        self.remedy = has_errors
            .then(|| Draft::new(&shown, Edit::FixErrors, 0, 0))
            .filter(|draft| is_stale || !draft.changed.is_empty());
        if let InputMode::Draft(draft) = &mut self.mode {
            **draft = Draft::new(&shown, draft.edit.clone(), draft.triangle, draft.cursor);
        }
        let triangle = self.chosen_triangle.and_then(|anchor| anchor.find(shown.mesh()));
        let finding = self.chosen_finding.as_ref().and_then(|wanted| anchor::find_finding(wanted, &self.findings));
        for (tab, row) in [(Tab::Triangles, triangle), (Tab::Findings, finding)] {
            let rows = self.rows_of(tab);
            self.tables[tab as usize].keep_cursor_on(row, rows);
        }
    }

    /// Works out a table's rows again.
    pub(super) fn refresh_table(&mut self, tab: Tab) {
        let rows = self.rows_of(tab);
        self.tables[tab as usize].set_rows(rows);
    }

    fn rows_of(&self, tab: Tab) -> Vec<usize> {
        let table = &self.tables[tab as usize];
        match (tab, &self.shown) {
            (Tab::Triangles, Some(shown)) => tables::triangle_rows(shown.mesh(), shown.game(), &self.findings, table),
            (Tab::Findings, Some(shown)) => tables::finding_rows(shown.mesh(), shown.game(), self.findings(), table),
            (Tab::History, _) => (0..self.history.len()).rev().collect(),
            (Tab::Incidents, _) => (0..self.incidents.len()).rev().collect(),
            _ => Vec::new(),
        }
    }
}
