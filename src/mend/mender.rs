//! Trying repairs on one finding after another, and keeping those that are proved.

use super::change::MeshChange;
use super::repairs::RepairKind;
use super::search::{Search, Tried};
use super::survey::{Survey, Surveyor};
use crate::Result;
use crate::check::{
    FindingFilter, Findings, Interrupt, Progress, WalkOptions, WalkStatus, find_again, finding_with_id,
};
use crate::collision::{Finding, Mesh, Rule};
use crate::level::Scene;

/// What is mended unless ids are given.
pub(super) const USUAL_RULES: [Rule; 4] = [Rule::Leak, Rule::Clip, Rule::Flipped, Rule::Gap];

/// A proved change, and the findings that it ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Mend {
    /// The first is the one that it was made for.
    pub ends: Vec<Finding>,
    pub repairs: Vec<RepairKind>,
    pub change: MeshChange,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NotMended {
    pub finding: Finding,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mended {
    pub mesh: Mesh,
    pub mends: Vec<Mend>,
    pub not_mended: Vec<NotMended>,
    /// If so, only the rules have proved the mends.
    pub why_not_walked: Option<String>,
}

pub struct Mender<'a> {
    surveyor: Surveyor<'a>,
    filter: &'a FindingFilter,
    now: Survey,
}

/// A finding that waits for its mend.
struct Wanted {
    finding: Finding,
    /// Why the last try failed, and how many mends there had been by then and whether it could use a void plane.
    failure: Option<(String, (usize, bool))>,
}

impl<'a> Mender<'a> {
    /// Walks the scene.
    pub fn new(
        scene: Scene,
        filter: &'a FindingFilter,
        options: &'a WalkOptions,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let surveyor = Surveyor { filter: FindingFilter::allowing_nothing(filter.project.clone()), options, interrupt };
        Ok(Self { now: surveyor.survey(scene, None)?, surveyor, filter })
    }

    /// Those that are listed, or those with these ids, even if they are accepted or allowed.
    fn chosen(&self, ids: &[String]) -> Result<Vec<Finding>> {
        if ids.is_empty() {
            let Findings { listed, causes, .. } =
                Findings::of_scene(&self.now.scene, self.now.findings.walk.clone(), self.filter);
            let is_usual = |finding: &Finding| USUAL_RULES.contains(&finding.rule) && !finding.is_housekeeping();
            return Ok(listed.into_iter().chain(causes).filter(is_usual).collect());
        }
        ids.iter().map(|id| finding_with_id(&self.now.all, id).cloned()).collect()
    }

    pub fn mend(mut self, ids: &[String], progress: &dyn Fn(Progress)) -> Result<Mended> {
        let mut wanted: Vec<Wanted> =
            self.chosen(ids)?.into_iter().map(|finding| Wanted { finding, failure: None }).collect();
        let (mut mends, total): (Vec<Mend>, usize) = (Vec::new(), wanted.len());
        // A finding gets another try whenever the mesh has changed, so that a second run has nothing left to do.
        for may_add_void in [false, true] {
            let is_due = |one: &Wanted, mends: &[Mend]| match &one.failure {
                Some((_, tried_with)) => may_add_void && *tried_with != (mends.len(), true),
                None => true,
            };
            while let Some(next) = wanted.iter().position(|one| is_due(one, &mends)) {
                progress(Progress::Mending { done: total - wanted.len(), total });
                let mut one = wanted.remove(next);
                match self.mend_one(&one.finding, may_add_void)? {
                    Tried::Mended(survey, repairs) => {
                        let change = MeshChange::between(&self.now.scene.mesh, &survey.scene.mesh);
                        self.now = *survey;
                        let gone = wanted.extract_if(.., |other| self.left_of(&other.finding).is_empty());
                        let ends = std::iter::once(one.finding).chain(gone.map(|other| other.finding)).collect();
                        mends.push(Mend { ends, repairs, change });
                    }
                    Tried::Failed(reason) => {
                        one.failure = Some((reason, (mends.len(), may_add_void)));
                        wanted.push(one);
                    }
                }
            }
        }
        progress(Progress::Mending { done: total, total });
        let not_mended =
            wanted.into_iter().filter_map(|one| Some(NotMended { reason: one.failure?.0, finding: one.finding }));
        let why_not_walked = match &self.now.findings.walk {
            WalkStatus::Failed(why) => Some(why.to_string()),
            WalkStatus::Off => Some("it is an actor's collision".into()),
            _ => None,
        };
        Ok(Mended { mesh: self.now.scene.mesh, mends, not_mended: not_mended.collect(), why_not_walked })
    }

    /// The present findings that are this one, or what another mend has left of it.
    fn left_of(&self, finding: &Finding) -> Vec<usize> {
        let is_a_part = |other: &Finding| match finding.is_walked() || finding.triangles.is_empty() {
            true => {
                other.is_walked() == finding.is_walked() && find_again(finding, std::slice::from_ref(other)).is_some()
            }
            false => other.rule == finding.rule && other.triangles.iter().any(|one| finding.triangles.contains(one)),
        };
        let same = self.now.all.iter().position(|other| other.listing.id == finding.listing.id && is_a_part(other));
        same.map_or_else(
            || (0..self.now.all.len()).filter(|&k| is_a_part(&self.now.all[k])).collect(),
            |same| vec![same],
        )
    }

    fn mend_one(&self, finding: &Finding, may_add_void: bool) -> Result<Tried> {
        if self.now.walk().is_some_and(|walk| walk.is_cut_short) {
            return Ok(Tried::Failed("the walk was cut short, so no mend can be proved; give --from X Y Z".into()));
        }
        let cause = self.now.all.iter().find(|other| finding.listing.cause == Some(other.listing.id));
        if let Some(in_an_actor) = [Some(finding), cause].into_iter().flatten().find(|one| one.in_moving.is_some()) {
            let advice = &in_an_actor.remedy.advice;
            return Ok(Tried::Failed(format!(
                "the fault is in an actor's collision, and `mend` changes only the scene's. {advice}"
            )));
        }
        let own = self.left_of(finding);
        let findings = |is_own: bool| -> Vec<Finding> {
            (0..self.now.all.len()).filter(|k| own.contains(k) == is_own).map(|k| self.now.all[k].clone()).collect()
        };
        Search::new(&self.surveyor, &self.now, finding, findings(true), findings(false)).run(may_add_void)
    }
}
