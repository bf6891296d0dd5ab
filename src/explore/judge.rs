//! From a finished walk to what it has shown: its findings, and the floor and the chests that he has got to.

use super::coverage::{self, Coverage};
use super::falls::FallClassifier;
use super::footholds::Footholds;
use super::helpers::Helpers;
use super::landmarks::{Landmark, LandmarkKind};
use super::outlands::Outlands;
use super::reach::out_of_reach;
use super::routes::{Access, Links, Routes};
use super::terrain::apart;
use super::traps::Trap;
use super::unreached::{self, Unreached};
use super::walk::{Chests, Walk};
use super::walk_state::{PlaceId, WalkState};
use super::wrong_rooms::{self, WrongRooms};
use super::{findings, help};
use crate::collision::queries::Point;
use crate::collision::{Finding, Game, Rule, Walked};
use crate::level::{Actor, ActorKind};

pub(super) struct Judge<'a> {
    pub walk: &'a WalkState<'a>,
    pub plan: &'a Walk,
    pub landmarks: &'a [Landmark],
    pub of_the_rules: &'a [Finding],
    /// `None` if the walk was cut short.
    pub traps: Option<&'a [Trap]>,
}

pub(super) struct Verdict {
    pub findings: Vec<Finding>,
    pub out_of_reach: Vec<(Rule, Point)>,
    pub coverage: Coverage,
    pub chests: Chests,
    pub footholds: Footholds,
}

impl Judge<'_> {
    pub fn verdict(&self) -> Verdict {
        let walk = self.walk;
        let of_routes = || {
            let may_strand_him = self.may_strand_him();
            let leaving = (may_strand_him || self.has_routes_to_judge()).then(|| Links::leaving(walk));
            let routes = leaving.as_ref().map(|leaving| Routes::from(walk, leaving, &walk.starts, |_| true));
            let ways = leaving.as_ref().zip(routes.as_ref());
            let (findings, outlands) = ways.map(|ways| self.findings(ways, may_strand_him)).unwrap_or_default();
            let suspects = if self.is_of_the_whole_scene() { self.of_the_rules } else { &[] };
            let access = |place: PlaceId| routes.as_ref().map_or(Access::Unaided, |routes| routes.access(place));
            let is_unaided = |place: PlaceId| access(place) == Access::Unaided;
            let has_had_help = !(0..walk.places.len() as PlaceId).all(is_unaided);
            let unaided = has_had_help.then(|| coverage::of_walk(walk, &is_unaided));
            let footholds = if self.plan.keeps_trail {
                Footholds::of(walk, self.landmarks, &outlands, access)
            } else {
                Footholds::default()
            };
            (out_of_reach(walk, &outlands, suspects, &findings), findings, unaided, self.chests(access), footholds)
        };
        let ((out_of_reach, findings, unaided, chests, footholds), coverage) =
            rayon::join(of_routes, || coverage::of_walk(walk, &|_| true));
        let coverage = unaided.into_iter().fold(coverage, Coverage::with_help);
        Verdict { findings, out_of_reach, coverage, chests, footholds }
    }

    fn actors(&self) -> &[Actor] {
        self.plan.actors.as_deref().unwrap_or_default()
    }

    fn is_of_the_whole_scene(&self) -> bool {
        self.plan.has_every_start && self.traps.is_some()
    }

    /// Whether there is a place that he does not get out of, or something that he does not get to from a spawn.
    fn may_strand_him(&self) -> bool {
        self.traps.is_some_and(|traps| !traps.is_empty())
            || !self.walk.assumed_starts.is_empty()
            || !unreached::exits(self.walk, |_| true).is_empty()
    }

    /// Not in a sealed scene of one room that he has walked unaided.
    fn has_routes_to_judge(&self) -> bool {
        let walk = self.walk;
        !(walk.falls.is_empty() && walk.clips.is_empty())
            || self.plan.scene.level.headers.iter().any(|header| header.rooms > Some(1))
            || walk.feats.iter().any(|(_, feat)| feat.attempt.is_helped())
    }

    fn findings(&self, (leaving, routes): (&Links, &Routes), may_strand_him: bool) -> (Vec<Finding>, Outlands) {
        let (walk, traps) = (self.walk, self.traps.unwrap_or_default());
        let helpers =
            if may_strand_him { Helpers::of(walk, leaving, routes, self.actors()) } else { Helpers::default() };
        let classifier = FallClassifier::new(&self.plan.scene, walk.terrain.world, self.of_the_rules);
        let (mut findings, outlands) = findings::findings(walk, (leaving, routes), &classifier, &helpers, traps);
        if self.traps.is_some() && may_strand_him {
            // In Majora's Mask a chest or a door may be meant for any of his other bodies.
            let judged =
                if self.plan.actors.is_some() && self.plan.body.game() == Game::Oot { self.landmarks } else { &[] };
            findings.extend(Unreached::new(walk, routes, &helpers).findings(leaving, judged, self.actors()));
        }
        if self.is_of_the_whole_scene() {
            let never_loaded = wrong_rooms::never_loaded(&self.plan.scene.level);
            let mut of_rooms =
                WrongRooms::findings(walk, routes, &outlands, self.actors(), &never_loaded, self.of_the_rules);
            for water in of_rooms.iter_mut().filter(|finding| finding.rule == Rule::BadWater) {
                water.walked.consequences = findings.extract_if(.., |trap| is_in_dry_pool(trap, water)).count();
            }
            findings.extend(of_rooms);
        }
        findings.iter_mut().for_each(|finding| help::tell(finding, walk, self.actors(), self.landmarks));
        (findings, outlands)
    }

    fn chests(&self, access: impl Fn(PlaceId) -> Access) -> Chests {
        let chests = self.landmarks.iter().filter(|landmark| landmark.kind == LandmarkKind::Chest);
        let places: Vec<Vec<PlaceId>> = chests.map(|chest| chest.places(self.walk)).collect();
        let is_from_a_spawn = |places: &&Vec<PlaceId>| places.iter().any(|&place| access(place) != Access::Assumed);
        Chests {
            placed: self.actors().iter().filter(|actor| actor.what.kind() == ActorKind::Chest).count(),
            reached: places.iter().filter(|places| !places.is_empty()).count(),
            from_a_spawn: places.iter().filter(is_from_a_spawn).count(),
        }
    }
}

/// With its water in it, he would swim out.
fn is_in_dry_pool(trap: &Finding, water: &Finding) -> bool {
    trap.rule == Rule::Trap && water.extent().iter().any(|&p| apart(p, trap.position) < 2.0 * Walked::EXTENT_SPACING)
}
