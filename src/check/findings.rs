//! From what the rules and a walk find in a scene to the one list that every front end shows.

use super::baseline::{AcceptedFindings, Partition};
use super::{Project, WalkStatus, causes, ids};
use crate::Result;
use crate::collision::delta::fingerprint;
use crate::collision::queries::World;
use crate::collision::{Finding, Gauge, Grid, Mesh, Rule, Stage};
use crate::formats::baseline::BaselineEntry;
use crate::level::Scene;
use std::borrow::Cow;
use std::sync::Arc;
use strum::IntoEnumIterator;

const GAME_IS_ASSUMED: &str = " Nothing tells which game this is for, so Ocarina of Time was assumed; for Majora's \
    Mask, give --game mm or set `game` in plumb64.toml.";

/// The worst for the player comes first, and of those the ones that need no exact aim. Then the order is by rule and
/// triangle.
pub fn rank(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| {
        (finding.harm(), finding.walked.needs_exact_aim, finding.rule, finding.triangles.first().copied())
    });
}

/// A scene that is shown over time, with all that is worked out once for each state of its mesh.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedScene {
    pub scene: Scene,
    pub title: String,
    pub world: World,
    pub grid: Grid,
    pub nodes: Gauge,
    pub fingerprint: String,
    /// All that the rules find, ranked. It is evidence for the recorder; what a user is shown is [`Findings`].
    pub findings: Vec<Finding>,
}

impl CheckedScene {
    pub fn new(scene: Scene, title: String) -> Self {
        let findings = scene.rule_findings();
        Self::with_findings(scene, title, findings)
    }

    /// For a scene that differs only in its water and surfaces, which change in play. Its triangles are not checked again.
    pub fn with_surfaces_of(&self, mesh: Mesh) -> Self {
        let scene = Scene { mesh, ..self.scene.clone() };
        let findings = scene.rule_findings_again(&self.findings);
        Self { nodes: self.nodes, ..Self::with_findings(scene, self.title.clone(), findings) }
    }

    fn with_findings(scene: Scene, title: String, mut findings: Vec<Finding>) -> Self {
        rank(&mut findings);
        let (world, setting) = (scene.world(), scene.setting());
        let nodes = Gauge { used: world.entries(), capacity: setting.nodes };
        Self { title, world, grid: setting.grid, nodes, fingerprint: fingerprint(&scene.mesh), findings, scene }
    }

    /// Whether both are the same scene, edited or not.
    pub fn is_same_scene(&self, other: &Self) -> bool {
        (self.scene.id, &self.title) == (other.scene.id, &other.title)
    }

    /// A triangle's findings, the gravest first.
    pub fn findings_on(&self, triangle: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.triangles.binary_search(&triangle).is_ok())
    }
}

/// What the user has asked not to be told of.
#[derive(Clone, Default)]
pub struct FindingFilter {
    pub project: Arc<Project>,
    /// Besides those of the project.
    pub(super) allowed: Vec<Rule>,
    pub(super) baseline: Option<Arc<AcceptedFindings>>,
    /// Not even those of the project.
    pub(super) allows_nothing: bool,
}

impl FindingFilter {
    /// Its `allow` and its baseline.
    pub fn of_project(project: Arc<Project>) -> Result<Self> {
        Ok(Self { baseline: project.baseline()?, ..Self::without_baseline(project) })
    }

    pub fn without_baseline(project: Arc<Project>) -> Self {
        Self { project, ..Self::default() }
    }

    /// With the baseline that an editor keeps in its own file, besides the project's.
    pub fn also_accepting(&self, entries: &[BaselineEntry]) -> Self {
        let baseline = AcceptedFindings::with_entries(self.baseline.as_deref(), entries);
        Self { baseline: Some(Arc::new(baseline)), ..self.clone() }
    }

    /// With no baseline either, so that it leaves nothing out.
    pub fn allowing_nothing(project: Arc<Project>) -> Self {
        Self { allows_nothing: true, ..Self::without_baseline(project) }
    }

    /// Those of a scene's `findings` that a user is shown.
    pub fn listed_among(&self, scene: &Scene, findings: Vec<Finding>) -> Vec<Finding> {
        Findings::join(scene, findings, WalkStatus::Off, self).listed
    }

    /// Such a scene is not walked.
    pub fn is_never_played(&self, scene: &Scene) -> bool {
        self.project.is_never_played(scene)
    }

    pub(super) fn allowed_in(&self, scene: &Scene) -> Vec<Rule> {
        let is_allowed = |rule: &Rule| self.allowed.contains(rule) || self.project.allows(*rule, scene);
        Rule::iter().filter(|rule| !self.allows_nothing && is_allowed(rule)).collect()
    }
}

/// A scene's findings, of the rules and of its walk.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// Ranked. A leak stands for its cause too.
    pub listed: Vec<Finding>,
    /// The rules' findings that are the cause of a listed leak.
    pub causes: Vec<Finding>,
    /// Those that the baseline has.
    pub accepted: Vec<Finding>,
    pub walk: WalkStatus,
    /// The rules that are allowed, and have found something.
    pub(super) left_out: Vec<Rule>,
    /// Those of the baseline.
    pub(super) entries_in_use: Vec<usize>,
}

impl Findings {
    /// `walk` is of this very scene.
    pub fn of_scene(scene: &Scene, walk: WalkStatus, filter: &FindingFilter) -> Self {
        let mut findings = match walk.result() {
            Some(result) => result.of_the_rules.clone(),
            None => filter.project.with_its_actors(scene).rule_findings(),
        };
        findings.extend(scene.actor_meshes.findings(&scene.level, scene.engine()));
        Self::join(scene, findings, walk, filter)
    }

    pub fn of_checked(checked: &CheckedScene, walk: WalkStatus, filter: &FindingFilter) -> Self {
        Self::of_checked_and_moving(checked, &[], walk, filter)
    }

    /// `of_moving` are those of a running game's moving meshes, which come and go while the scene stays.
    pub fn of_checked_and_moving(
        checked: &CheckedScene,
        of_moving: &[Finding],
        walk: WalkStatus,
        filter: &FindingFilter,
    ) -> Self {
        let mut findings = match filter.project.with_its_actors(&checked.scene) {
            Cow::Owned(scene) => scene.rule_findings_again(&checked.findings),
            Cow::Borrowed(_) => checked.findings.clone(),
        };
        findings.extend_from_slice(of_moving);
        Self::join(&checked.scene, findings, walk, filter)
    }

    /// The listed ones that the rules have found.
    pub fn of_rules(&self) -> Vec<&Finding> {
        self.listed.iter().filter(|finding| finding.rule.facts().stage != Stage::Walk && !finding.is_walked()).collect()
    }

    /// The listed ones that the player has met on the walk.
    pub fn of_walk(&self) -> Vec<&Finding> {
        self.listed.iter().filter(|finding| finding.is_walked()).collect()
    }

    /// The listed ones and their causes, ranked: for JSON, and for whatever marks the triangles at fault.
    pub fn with_causes(&self) -> Vec<Finding> {
        let mut all = [&self.listed[..], &self.causes].concat();
        rank(&mut all);
        all
    }

    pub fn cause_of(&self, leak: &Finding) -> Option<&Finding> {
        self.causes.iter().find(|cause| leak.listing.cause == Some(cause.listing.id))
    }

    fn join(scene: &Scene, mut findings: Vec<Finding>, walk: WalkStatus, filter: &FindingFilter) -> Self {
        if let Some(result) = walk.result() {
            causes::mark_out_of_reach(&mut findings, result);
        }
        findings.extend(walk.findings(scene));
        ids::assign(&scene.mesh, &mut findings);
        let mut left_out = filter.allowed_in(scene);
        left_out.retain(|&rule| findings.iter().any(|finding| finding.rule == rule));
        findings.retain(|finding| !left_out.contains(&finding.rule));
        rank(&mut findings);
        if scene.known_engine().is_none() {
            for finding in findings.iter_mut().filter(|finding| finding.rule.facts().depends_on_the_game) {
                finding.message += GAME_IS_ASSUMED;
            }
        }
        let Partition { accepted, mut listed, entries_in_use } = match &filter.baseline {
            Some(baseline) => baseline.partition(scene, findings),
            None => Partition { listed: findings, ..Partition::default() },
        };
        let causes = causes::take_causes(&mut listed);
        Self { listed, causes, accepted, walk, left_out, entries_in_use }
    }
}
