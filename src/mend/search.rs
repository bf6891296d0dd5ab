//! One repair after another, until nothing is left of a finding and nothing new has come.

use super::change::{Draft, MeshChange, without_added};
use super::mender::USUAL_RULES;
use super::repairs::RepairKind;
use super::site::Site;
use super::survey::{Survey, Surveyor};
use crate::collision::geometry::distance_to_triangle;
use crate::collision::{Escape, EscapeWay, Finding, Rule};
use crate::explore::ProperReach;
use crate::{Result, text};
use glam::Vec3;
use std::ops::Range;
use strum::IntoEnumIterator;

/// One repair may leave a part of a finding, or a sharp corner, for the next. So many may follow each other.
const MOST_REPAIRS: usize = 8;
/// No more walks are spent on one way of mending a finding.
const MOST_WALKS: usize = 30;
/// The tip of a corner or a nook is no loss up to this far behind its new wall.
const LONGEST_TIP: f32 = 200.0;
/// He still gets out at a spot if he does so this near to it.
const SAME_SPOT: f32 = 24.0;

pub(super) enum Tried {
    Mended(Box<Survey>, Vec<RepairKind>),
    Failed(String),
}

pub(super) struct Search<'a> {
    surveyor: &'a Surveyor<'a>,
    before: &'a Survey,
    wanted: &'a Finding,
    /// What the scene has of it, and the scene's other findings, which may stay.
    own: Vec<Finding>,
    others: Vec<Finding>,
    reached: Option<ProperReach>,
    walks: usize,
    /// Why the first repair that was tried did not do.
    reason: Option<String>,
}

/// The scene after some repairs.
struct Stage {
    survey: Survey,
    /// Each with the triangles that it has added.
    repairs: Vec<(RepairKind, Range<usize>)>,
    /// What is still to be mended.
    left: Vec<Finding>,
    /// The spots of the clips that have been walled off.
    nooks: Vec<Vec3>,
}

impl Stage {
    /// About how much is still to be done.
    fn work_left(&self) -> usize {
        self.left.iter().map(|finding| 4 + finding.extent().len()).sum()
    }
}

impl<'a> Search<'a> {
    pub fn new(
        surveyor: &'a Surveyor,
        before: &'a Survey,
        wanted: &'a Finding,
        own: Vec<Finding>,
        others: Vec<Finding>,
    ) -> Self {
        Self { surveyor, before, wanted, reached: before.proper_reach(&own), own, others, walks: 0, reason: None }
    }

    pub fn run(mut self, may_add_void: bool) -> Result<Tried> {
        let without_void: Vec<RepairKind> = RepairKind::iter().filter(|&kind| kind != RepairKind::VoidPlane).collect();
        let mut mended = self.repair(&without_void, &without_void)?;
        if mended.is_none() && may_add_void {
            mended = self.repair(&[RepairKind::VoidPlane], &Vec::from_iter(RepairKind::iter()))?;
        }
        Ok(match mended {
            Some(stage) => {
                let Stage { survey, repairs, .. } = self.without_the_needless(stage)?;
                let is_first =
                    |(k, (kind, _)): &(usize, &(RepairKind, _))| repairs[..*k].iter().all(|(other, _)| other != kind);
                Tried::Mended(
                    survey.into(),
                    repairs.iter().enumerate().filter(is_first).map(|(_, &(kind, _))| kind).collect(),
                )
            }
            None => Tried::Failed(self.reason.unwrap_or_else(|| no_repair_fits(self.wanted))),
        })
    }

    /// With one of the `first` kinds, and then any of the `later` ones.
    fn repair(&mut self, first: &[RepairKind], later: &[RepairKind]) -> Result<Option<Stage>> {
        self.walks = 0;
        let mut stage: Option<Stage> = None;
        for number in 0..MOST_REPAIRS {
            match self.best_repair(stage.as_ref(), if number == 0 { first } else { later })? {
                Some(done) if done.left.is_empty() => return Ok(Some(done)),
                Some(next) => stage = Some(next),
                None => break,
            }
        }
        stage.inspect(|stage| self.refuse(stage.repairs[0].0, &would_have(&stage.left[0])));
        Ok(None)
    }

    /// The first that leaves nothing to do, or else the one that leaves least. It must do what it is meant to, and no harm.
    fn best_repair(&mut self, so_far: Option<&Stage>, kinds: &[RepairKind]) -> Result<Option<Stage>> {
        let own = self.own.clone();
        let (survey, left) = so_far.map_or((self.before, &own), |stage| (&stage.survey, &stage.left));
        let (site, mut best) = (survey.site(left), None::<Stage>);
        for &kind in kinds {
            let draft = kind.draft(&site);
            if draft.mesh == survey.scene.mesh || self.walks == MOST_WALKS {
                continue;
            }
            if let Err(why) = draft.mesh.within_limits() {
                self.refuse(kind, &why.to_string());
                continue;
            }
            self.walks += 1;
            let added = survey.scene.mesh.triangles.len()..draft.mesh.triangles.len();
            let survey = self.surveyor.with_mesh(survey, draft.mesh.clone())?;
            let (mut repairs, mut nooks) =
                so_far.map_or_else(Default::default, |stage| (stage.repairs.clone(), stage.nooks.clone()));
            repairs.push((kind, added));
            nooks.extend(
                site.escapes_by(&[EscapeWay::Clip]).map(|clip| clip.at).filter(|at| draft.meant_for.contains(at)),
            );
            let stage = Stage { left: survey.beyond(&self.others, self.wanted), survey, repairs, nooks };
            let harm = self.harm(&stage);
            match harm {
                Some(harm) => self.refuse(kind, &harm),
                None if stage.left.is_empty() => return Ok(Some(stage)),
                None if !has_helped(&site, &draft, &stage.left) => {}
                None => best = best.filter(|best| best.work_left() <= stage.work_left()).or(Some(stage)),
            }
        }
        Ok(best)
    }

    /// A later repair may do the work of an earlier one, as a blunted corner does that of the walls behind it.
    fn without_the_needless(&self, mut stage: Stage) -> Result<Stage> {
        for number in (0..stage.repairs.len() - 1).rev() {
            let (mut repairs, left_out) = (stage.repairs.clone(), stage.repairs[number].1.clone());
            if !left_out.is_empty() {
                let mesh = without_added(&self.before.scene.mesh, &stage.survey.scene.mesh, &left_out);
                let survey = self.surveyor.with_mesh(&stage.survey, mesh)?;
                repairs.remove(number);
                let smaller = Stage {
                    left: survey.beyond(&self.others, self.wanted),
                    survey,
                    repairs,
                    nooks: stage.nooks.clone(),
                };
                stage = if smaller.left.is_empty() && self.harm(&smaller).is_none() { smaller } else { stage };
            }
        }
        Ok(stage)
    }

    fn harm(&self, stage: &Stage) -> Option<String> {
        let added = MeshChange::between(&self.before.scene.mesh, &stage.survey.scene.mesh).added;
        let is_in_a_nook = |p: Vec3| {
            stage.nooks.iter().any(|nook| nook.distance(p) < LONGEST_TIP)
                && added.iter().any(|wall| distance_to_triangle(wall.corners, p.into()) < LONGEST_TIP)
        };
        let cannot_be_mended = |finding: &&Finding| !matches!(finding.rule, Rule::Leak | Rule::Clip | Rule::Gap);
        let harm = stage.survey.harm_since(self.before, self.reached.as_ref(), is_in_a_nook);
        harm.or_else(|| stage.left.iter().find(cannot_be_mended).map(would_have))
    }

    fn refuse(&mut self, kind: RepairKind, why: &str) {
        self.reason.get_or_insert(format!("if you {}, {why}", kind.words()));
    }
}

fn would_have(finding: &Finding) -> String {
    format!("there is then `{}` at {}", finding.rule.name(), text::point(finding.position.map(f32::round)))
}

/// Whether most of the spots that a repair was meant for are closed. One that names none is meant for all.
fn has_helped(site: &Site, draft: &Draft, left: &[Finding]) -> bool {
    let is_meant = |escape: &&Escape| draft.meant_for.is_empty() || draft.meant_for.contains(&escape.at);
    let meant: Vec<&Escape> = site.escapes.iter().filter(is_meant).collect();
    let still_open = meant.iter().filter(|old| {
        let mut escapes = left.iter().flat_map(|finding| &finding.walked.escapes);
        escapes.any(|new| new.way == old.way && new.at.distance(old.at) < SAME_SPOT && new.feet < old.feet + SAME_SPOT)
    });
    meant.is_empty() || 2 * still_open.count() < meant.len()
}

fn no_repair_fits(finding: &Finding) -> String {
    match finding.walked.escapes.first().map(|escape| escape.way) {
        Some(EscapeWay::Door) => "only you know what should be behind this door".into(),
        _ if USUAL_RULES.contains(&finding.rule) => "none of the usual repairs closes it".into(),
        _ => format!("`mend` knows no change to the mesh that ends `{}`", finding.rule.name()),
    }
}
