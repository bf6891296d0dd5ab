//! The leaks that `explore` finds in a played scene, and that no tester has fallen through.

use super::summary::SceneSummary;
use crate::check::{self, FindingFilter, Findings, Interrupt, RecordedFall, WalkOptions};
use crate::collision::Finding;

pub struct UnmetLeaks {
    pub leaks: Vec<Finding>,
    pub is_cut_short: bool,
}

/// `None` if the build has no mesh, or the walk nowhere to start from.
pub fn leaks(played: &SceneSummary, filter: &FindingFilter) -> Option<UnmetLeaks> {
    let scene = played.scene()?;
    let options = WalkOptions { body: played.level.body, ..WalkOptions::default() };
    let walk = check::walk(&scene, options, &Interrupt::default(), &|_| {}).ok()?;
    let is_cut_short = walk.result()?.is_cut_short;
    let incidents = played.incidents.iter().map(|met| &met.incident).filter(|incident| incident.kind.is_a_fall());
    let falls: Vec<RecordedFall> = incidents
        .filter_map(|incident| Some(RecordedFall { diagnosis: incident.diagnosis.as_ref()?, path: &incident.path }))
        .collect();
    Some(UnmetLeaks { leaks: Findings::of_scene(&scene, walk, filter).unmet_leaks(&falls), is_cut_short })
}
