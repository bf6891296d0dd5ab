//! What a finished walk has found: each fault inside the level, and for all that lies outside it, the way out.

use super::breaches::Breaches;
use super::falls::FallClassifier;
use super::helpers::Helpers;
use super::holes::{ALONG_A_RIM, holes};
use super::outlands::Outlands;
use super::points::thinned;
use super::routes::{Links, Routes};
use super::terrain::apart;
use super::traps::Trap;
use super::walk_state::{FromPlace, PlaceId, WalkState};
use super::{clips, leaks};
use crate::collision::Finding;
use crate::collision::queries::Point;

/// Leaks, clips and traps, in that order.
pub(super) fn findings(
    walk: &WalkState,
    (leaving, routes): (&Links, &Routes),
    classifier: &FallClassifier,
    helpers: &Helpers,
    traps: &[Trap],
) -> (Vec<Finding>, Outlands) {
    let outlands = Outlands::find(walk, leaving, routes, &traps.iter().map(Trap::centre).collect::<Vec<PlaceId>>());
    let traps_in = |outland: Option<usize>| -> Vec<&Trap> {
        traps.iter().filter(|trap| outlands.number(trap.centre()) == outland).collect()
    };

    let inner_holes = holes(walk.terrain, classifier, &within(&walk.falls, &outlands, None));
    let mut leaks: Vec<Finding> = Vec::new();
    for leak in inner_holes.iter().filter_map(|hole| leaks::finding(walk, routes, classifier, hole)) {
        add_leak(&mut leaks, leak, |_| false);
    }
    let mut trapped: Vec<Finding> = traps_in(None).iter().map(|trap| trap.finding(walk, routes, helpers, 0)).collect();
    let mut loose_clips = within(&walk.clips, &outlands, None);
    let breaches = Breaches { walk, leaving, routes, outlands: &outlands, classifier };
    for outland in 0..outlands.breaches.len() {
        let (falls, traps) = (within(&walk.falls, &outlands, Some(outland)), traps_in(Some(outland)));
        let (holes, clips) = (holes(walk.terrain, classifier, &falls), within(&walk.clips, &outlands, Some(outland)));
        let beyond = holes.len() + traps.len() + clips::places(walk, clips.clone(), &[]).len();
        let ways_out = as_one_if_many(breaches.findings(outland, &falls, beyond), beyond);
        if !ways_out.is_empty() {
            ways_out.into_iter().for_each(|breach| add_breach(&mut leaks, breach));
            continue;
        }
        // With no way out to show, nothing that is worse than a trap is left out.
        let outer_leaks = holes.iter().filter_map(|hole| leaks::finding(walk, routes, classifier, hole));
        outer_leaks.for_each(|leak| add_breach(&mut leaks, leak));
        trapped.extend(traps.first().map(|largest| largest.finding(walk, routes, helpers, traps.len() - 1)));
        loose_clips.extend(clips.into_iter().filter(|clip| clip.what.falls_out));
    }

    let clips = clips::places(walk, loose_clips, &leaks);
    let mut findings = leaks;
    findings.extend(clips.into_iter().filter_map(|clips| clips::finding(walk, routes, clips)));
    findings.extend(trapped);
    (findings, outlands)
}

/// Where he goes off one rim, now into nothing and now onto something outside, there is one fault.
fn add_breach(leaks: &mut Vec<Finding>, breach: Finding) {
    let extent = breach.walked.extent.clone();
    let is_near = |leak: &Finding, p: Point| leak.walked.extent.iter().any(|&rim| apart(rim, p) < ALONG_A_RIM);
    add_leak(leaks, breach, |leak| extent.iter().any(|&p| is_near(leak, p)));
}

/// A known leak takes the new one in if it `is_the_same`, or if one finding of a rule is the cause of both.
fn add_leak(leaks: &mut Vec<Finding>, new: Finding, is_the_same: impl Fn(&Finding) -> bool) {
    let has_its_cause = |leak: &Finding| leak.walked.cause.is_some() && leak.walked.cause == new.walked.cause;
    match leaks.iter_mut().find(|leak| has_its_cause(leak) || is_the_same(leak)) {
        Some(leak) => take_in(leak, &new),
        None => leaks.push(new),
    }
}

fn take_in(leak: &mut Finding, other: &Finding) {
    leak.walked.extent = thinned(leak.walked.extent.iter().chain(&other.walked.extent).copied());
    leak.walked.escapes.extend(&other.walked.escapes);
    leak.walked.consequences = leak.walked.consequences.max(other.walked.consequences);
}

/// With more ways there than faults, he is likely meant to get there, and it is those faults that the author will mend.
fn as_one_if_many(mut ways_out: Vec<Finding>, faults: usize) -> Vec<Finding> {
    if ways_out.len() > faults.max(2) {
        ways_out.sort_by_key(|way| (way.walked.needs_exact_aim, way.walked.moves.len()));
        let others = ways_out.split_off(1);
        others.iter().for_each(|other| take_in(&mut ways_out[0], other));
        ways_out[0].add_to_effect(&format!("He gets there in {} more ways.", others.len()));
    }
    ways_out
}

/// What has happened in an outland, or in none.
fn within<'a, T>(all: &'a [FromPlace<T>], outlands: &Outlands, outland: Option<usize>) -> Vec<&'a FromPlace<T>> {
    all.iter().filter(|one| outlands.number(one.place) == outland).collect()
}
