//! What a walk tells of the rules' findings: which are the cause of a leak, and which the player never meets.

use crate::collision::geometry::distance_to_triangle;
use crate::collision::{Finding, Rule, Severity};
use crate::explore::WalkResult;
use crate::text;
use rustc_hash::FxHashSet;

pub(super) const OUT_OF_REACH: &str = " On the walk Link never came near it, so it is only housekeeping.";

/// An error stays one, as the game may crash on a triangle that he never sees.
pub(super) fn mark_out_of_reach(findings: &mut [Finding], walk: &WalkResult) {
    let key = |rule: Rule, position: [f32; 3]| (rule, position.map(|value| value.round() as i32));
    let unmet: FxHashSet<_> = walk.out_of_reach.iter().map(|&(rule, position)| key(rule, position)).collect();
    let causes: FxHashSet<(Rule, usize)> = walk.findings.iter().filter_map(|leak| leak.walked.cause).collect();
    for finding in findings.iter_mut().filter(|finding| unmet.contains(&key(finding.rule, finding.position))) {
        let is_a_cause = finding.triangles.iter().any(|&triangle| causes.contains(&(finding.rule, triangle)));
        if finding.severity == Severity::Warning && !finding.is_housekeeping() && !is_a_cause {
            finding.walked.is_out_of_reach = true;
            finding.message += OUT_OF_REACH;
        }
    }
}

/// Whether he leaves the ground at a flipped face of an actor's, of which the walk knows only that it holds nobody.
fn is_through(leak: &Finding, flipped: &Finding) -> bool {
    const NEAR: f32 = 20.0;
    let mut faces = flipped.in_moving.iter().flat_map(|in_moving| &in_moving.in_world);
    (leak.rule, flipped.rule) == (Rule::Leak, Rule::Flipped)
        && faces.any(|&corners| distance_to_triangle(corners, leak.position) < NEAR)
}

/// Links each leak with its cause, and takes the causes out of the list.
pub(super) fn take_causes(listed: &mut Vec<Finding>) -> Vec<Finding> {
    for leak in 0..listed.len() {
        // An error is never hidden behind a warning.
        let is_its_cause = |finding: &Finding| match listed[leak].walked.cause {
            _ if finding.severity > listed[leak].severity => false,
            Some((rule, triangle)) => finding.rule == rule && finding.triangles.contains(&triangle),
            None => is_through(&listed[leak], finding),
        };
        let Some(Ok([leak, cause])) = listed.iter().position(is_its_cause).map(|k| listed.get_disjoint_mut([leak, k]))
        else {
            continue;
        };
        leak.listing.cause = Some(cause.listing.id);
        cause.listing.leads_to.push(leak.listing.id);
        let mesh = cause.in_moving.as_ref().map_or(String::new(), |in_moving| format!(" of {}", in_moving.actor));
        let (rule, triangles) = (cause.rule.name(), text::triangles(cause.own_triangles()));
        leak.message += &format!(" Its cause is `{rule}`, on {triangles}{mesh}.");
        if !leak.message.contains(&cause.remedy.advice) {
            leak.message += &format!(" {}", cause.remedy.advice);
        }
    }
    listed.extract_if(.., |finding| !finding.listing.leads_to.is_empty()).collect()
}
