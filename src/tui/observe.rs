//! Taking in what the worker has seen, and working out what depends on it.

use super::draft::Draft;
use super::state::{Inks, Mode, State, Tab};
use super::tables;
use crate::collision::lint::{Rule, Severity};
use crate::game::{Known, Sight};
use crate::patch::Edit;
use crate::render::ink;
use std::sync::Arc;

const TRAIL: usize = 48;

impl State {
    pub(super) fn see(&mut self, sight: Sight) {
        let (known, position) = (sight.known.clone(), sight.player.map(|player| player.position));
        let old = self.sight.replace(sight).map(|old| old.known);
        self.waiting = None;
        if old.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &known)) {
            let shape = |known: &Known| (known.scene.chain.scene_id, known.scene.mesh.triangles.len());
            if old.as_ref().is_none_or(|old| shape(old) != shape(&known)) {
                self.select(None);
                self.focus = None;
                self.drop_draft();
            }
            if old.as_ref().is_none_or(|old| old.scene.chain.scene_id != known.scene.chain.scene_id) {
                self.ground = position.map_or(0.0, |p| p[1]);
                self.fit();
                // A whole field at once shows nothing, so a large scene starts around the player.
                self.scale = if position.is_some() { self.scale.min(48.0) } else { self.scale };
            }
            self.study(old.is_none_or(|old| old.findings != known.findings));
        }
        if let Some(p) = position.filter(|p| self.trail.last() != Some(p)) {
            let jumped = self.trail.last().is_some_and(|&last| glam::Vec3::from(last).distance(p.into()) > 300.0);
            self.trail.drain(..if jumped { self.trail.len() } else { self.trail.len().saturating_sub(TRAIL) });
            self.trail.push(p);
        }
        self.follow();
    }

    /// Works out all that depends on the scene.
    pub(super) fn study(&mut self, findings_changed: bool) {
        let Some(known) = self.sight.as_ref().map(|sight| sight.known.clone()) else { return };
        let each = self.colouring.inks(&known.scene.mesh, known.scene.engine().game(), &known.findings);
        (self.inks, self.backdrops) = (Inks { legend: ink::legend(&each), each }, Default::default());
        self.finding = self.finding.filter(|_| !findings_changed);
        let has_errors = known.findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_stale = known.findings.iter().any(|finding| finding.rule == Rule::StaleLookup);
        self.remedy = has_errors
            .then(|| Draft::new(&known, Edit::FixErrors, 0, 0))
            .filter(|draft| is_stale || !draft.changed.is_empty());
        if let Mode::Draft(draft) = &mut self.mode {
            **draft = Draft::new(&known, draft.edit.clone(), draft.triangle, draft.cursor);
        }
        tables::refresh(self, Tab::Triangles);
        tables::refresh(self, Tab::Findings);
    }
}
