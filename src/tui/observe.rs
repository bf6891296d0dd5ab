//! Taking in what the worker has seen, and working out what depends on it.

use super::draft::Draft;
use super::state::{Inks, InputMode, State};
use super::tab::Tab;
use super::tables;
use crate::collision::finding;
use crate::collision::lint::{Rule, Severity};
use crate::game::{CheckedScene, GameSnapshot};
use crate::patch::Edit;
use crate::render::ink;
use crate::session::{WalkNews, WalkStatus};
use std::sync::Arc;

const TRAIL: usize = 48;

impl State {
    pub(super) fn see(&mut self, snapshot: GameSnapshot) {
        let (checked, position) = (snapshot.checked.clone(), snapshot.player.map(|player| player.position));
        let old = self.snapshot.replace(snapshot).map(|old| old.checked);
        self.waiting = None;
        if old.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &checked)) {
            let shape = |checked: &CheckedScene| (checked.scene.chain.scene_id, checked.scene.mesh.triangles.len());
            if old.as_ref().is_none_or(|old| shape(old) != shape(&checked)) {
                self.select(None);
                self.focus = None;
                self.drop_draft();
            }
            if old.as_ref().is_none_or(|old| old.scene.chain.scene_id != checked.scene.chain.scene_id) {
                self.enter_scene();
            }
            self.study();
        }
        if let Some(p) = position.filter(|p| self.trail.last() != Some(p)) {
            let jumped = self.trail.last().is_some_and(|&last| glam::Vec3::from(last).distance(p.into()) > 300.0);
            let kept = if jumped { 0 } else { TRAIL };
            self.trail.drain(..self.trail.len().saturating_sub(kept));
            self.trail.push(p);
        }
        self.follow();
    }

    pub(super) fn see_walk(&mut self, status: WalkStatus, news: Option<WalkNews>) {
        self.walk = status;
        self.status.walk_news = news.filter(|news| !news.is_all_quiet);
        self.study();
    }

    /// Puts the walk's findings among those of `check`. The chosen finding stays chosen if it is still there.
    fn gather_findings(&mut self, checked: &CheckedScene) {
        let mut findings = checked.findings.clone();
        match &self.walk {
            WalkStatus::Finished(walk) if walk.is_of(checked) => {
                findings.extend(walk.exploration.findings.iter().cloned());
                finding::sort(&mut findings);
            }
            _ => {}
        }
        let new_index = |k: usize| findings.iter().position(|finding| Some(finding) == self.findings.get(k));
        self.finding = self.finding.and_then(new_index);
        let table = &mut self.tables[Tab::Findings as usize];
        if let Some(k) = table.chosen().and_then(new_index) {
            table.rows[table.cursor] = k;
        }
        self.findings = findings;
    }

    /// Works out all that depends on the scene.
    pub(super) fn study(&mut self) {
        let Some(checked) = self.snapshot.as_ref().map(|snapshot| snapshot.checked.clone()) else { return };
        self.gather_findings(&checked);
        let each = self.colouring.inks(&checked.scene.mesh, checked.scene.engine().game(), &self.findings);
        self.inks = Inks { legend: ink::legend(&each), each };
        self.scene_has_changed();
        let has_errors = checked.findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_stale = checked.findings.iter().any(|finding| finding.rule == Rule::StaleLookup);
        self.remedy = has_errors
            .then(|| Draft::new(&checked, Edit::FixErrors, 0, 0))
            .filter(|draft| is_stale || !draft.changed.is_empty());
        if let InputMode::Draft(draft) = &mut self.mode {
            **draft = Draft::new(&checked, draft.edit.clone(), draft.triangle, draft.cursor);
        }
        self.refresh_table(Tab::Triangles);
        self.refresh_table(Tab::Findings);
    }

    /// Works out a table's rows again.
    pub(super) fn refresh_table(&mut self, tab: Tab) {
        let table = &self.tables[tab as usize];
        let rows = match (tab, self.checked()) {
            (Tab::Triangles, Some(checked)) => {
                tables::triangle_rows(&checked.scene.mesh, checked.scene.engine().game(), &self.findings, table)
            }
            (Tab::Findings, _) => tables::finding_rows(self.findings(), table),
            (Tab::History, _) => (0..self.history.len()).rev().collect(),
            (Tab::Incidents, _) => (0..self.incidents.len()).rev().collect(),
            _ => Vec::new(),
        };
        self.tables[tab as usize].set_rows(rows);
    }
}
