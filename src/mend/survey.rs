//! A state of the scene with all that is found in it, and whether a changed one is as good as it was.

use super::site::Site;
use crate::Result;
use crate::check::{self, FindingChanges, FindingFilter, Findings, Interrupt, WalkOptions, find_again};
use crate::collision::queries::World;
use crate::collision::{EscapeWay, Finding, Mesh, Rule, Walked};
use crate::explore::{ProperReach, WalkResult};
use crate::level::Scene;
use glam::Vec3;

pub(super) struct Survey {
    pub scene: Scene,
    pub world: World,
    /// Nothing is left out, as a mend must not bring even what is allowed.
    pub findings: Findings,
    /// Those that are listed, and their causes.
    pub all: Vec<Finding>,
}

/// How each state of a scene is looked at.
pub(super) struct Surveyor<'a> {
    pub filter: FindingFilter,
    pub options: &'a WalkOptions,
    pub interrupt: &'a Interrupt,
}

impl Surveyor<'_> {
    /// Only what has changed since the `earlier` one is walked again.
    pub fn survey(&self, scene: Scene, earlier: Option<&Survey>) -> Result<Survey> {
        let earlier = earlier.and_then(Survey::walk).map_or(self.options.earlier.clone(), |walk| walk.trail.clone());
        let options = WalkOptions { keeps_trail: true, earlier, ..self.options.clone() };
        let walk = || check::walk(&scene, &self.filter.project, options, self.interrupt, &|_| {});
        let (status, world) = rayon::join(walk, || scene.world());
        let findings = Findings::of_scene(&scene, status?, &self.filter);
        Ok(Survey { all: findings.with_causes(), scene, world, findings })
    }

    pub fn with_mesh(&self, earlier: &Survey, mesh: Mesh) -> Result<Survey> {
        self.survey(earlier.scene.with_mesh(mesh), Some(earlier))
    }
}

impl Survey {
    pub fn walk(&self) -> Option<&WalkResult> {
        self.findings.walk.result()
    }

    pub fn site<'a>(&'a self, findings: &'a [Finding]) -> Site<'a> {
        let escapes: Vec<_> = findings.iter().flat_map(|finding| finding.walked.escapes.clone()).collect();
        let is_blamed = |fault: &&Finding| {
            let is_its_cause = |finding: &Finding| {
                finding
                    .walked
                    .cause
                    .is_some_and(|(rule, triangle)| rule == fault.rule && fault.triangles.contains(&triangle))
            };
            let is_passed = |triangle: &usize| escapes.iter().any(|escape| escape.triangle == Some(*triangle));
            findings.iter().any(is_its_cause) || (fault.rule == Rule::Flipped && fault.triangles.iter().any(is_passed))
        };
        let faults = findings.iter().chain(self.all.iter().filter(is_blamed)).collect();
        Site { world: &self.world, escapes, faults }
    }

    /// What this one has and `known` has not: all of a rule's finding, and the new part of a walked one.
    pub fn beyond(&self, known: &[Finding], wanted: &Finding) -> Vec<Finding> {
        let matters = |finding: &&Finding| {
            !finding.is_housekeeping()
                || (wanted.is_housekeeping() && find_again(wanted, std::slice::from_ref(finding)).is_some())
        };
        let (walked, of_rules): (Vec<Finding>, Vec<Finding>) =
            self.all.iter().filter(matters).cloned().partition(Finding::is_walked);
        let mut parts = FindingChanges::between_extents(known, &walked).brought;
        for Walked { escapes, extent, .. } in parts.iter_mut().map(|part| &mut part.walked) {
            let is_of_the_part =
                |at: Vec3| extent.iter().any(|&p| at.distance(p.into()) < 2.0 * Walked::EXTENT_SPACING);
            escapes.retain(|escape| escape.way == EscapeWay::Beyond || is_of_the_part(escape.at));
        }
        // Triangles keep their numbers, so a finding that has lost some of them is still known by the rest.
        let is_known = |new: &Finding| {
            known.iter().filter(|old| old.rule == new.rule && old.severity >= new.severity).any(|old| {
                new.triangles.iter().any(|triangle| old.triangles.contains(triangle))
                    || find_again(new, std::slice::from_ref(old)).is_some()
                    || matches!(new.rule, Rule::NodeBudget | Rule::NotWalked)
            })
        };
        parts.extend(of_rules.into_iter().filter(|finding| !is_known(finding)));
        parts
    }

    /// What he is to reach still, once these findings are mended. Where he gets out by a fault in a wall, what he leaps
    /// to from that spot is no part of it; what he leaps to from an open edge is.
    pub fn proper_reach(&self, mended: &[Finding]) -> Option<ProperReach> {
        use EscapeWay::*;
        const AT_A_FAULT: f32 = 50.0;
        let escapes: Vec<_> = mended.iter().flat_map(|finding| &finding.walked.escapes).collect();
        let is_by_a_wall = |way: EscapeWay| {
            matches!(way, ThroughFloor | BehindWall | OverWall | UnderWall | BetweenWalls | OutOfWater | Clip)
        };
        let is_a_walls_fault = escapes.iter().filter(|escape| escape.way == OffAnEdge).count()
            < escapes.iter().filter(|escape| is_by_a_wall(escape.way)).count();
        let is_a_fault = |p: [f32; 3]| {
            is_a_walls_fault
                && escapes.iter().any(|escape| escape.way != Beyond && escape.at.distance(p.into()) < AT_A_FAULT)
        };
        Some(self.walk()?.footholds.proper_reach(is_a_fault))
    }

    /// Why this state may not take the place of `before`, whatever it has mended. Of what he `reached` there, he may lose
    /// the floor that `may_go`.
    pub fn harm_since(
        &self,
        before: &Self,
        reached: Option<&ProperReach>,
        may_go: impl Fn(Vec3) -> bool,
    ) -> Option<String> {
        let (setting, [had, needs]) = (self.scene.setting(), [before, self].map(|survey| survey.world.entries()));
        // A file that is past the usual budget and plays is of a hack that has raised it.
        let is_budget_known = !setting.lenient || had <= setting.nodes;
        if is_budget_known && needs > setting.nodes.max(had) {
            return Some(format!("the lookup would need {needs} nodes, and the scene has {}", setting.nodes));
        }
        let reached = reached?;
        let Some(new) = self.walk().filter(|new| !new.is_cut_short) else {
            return Some("the scene could then not be walked".into());
        };
        Some(format!("he would no longer get to {}", reached.lost_in(&new.footholds, |p| may_go(p.into()))?))
    }
}
