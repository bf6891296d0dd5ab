//! The leaks that `explore` finds in a played scene, and that no tester has fallen through.

use super::SceneSummary;
use crate::check::{self, FindingFilter, Findings, Interrupt, RecordedFall, WalkOptions};
use crate::collision::Finding;
use crate::text;

pub struct UnmetLeaks {
    pub leaks: Vec<Finding>,
    pub is_cut_short: bool,
}

/// `None` if the build has no mesh, or the walk nowhere to start from.
pub fn leaks(played: &SceneSummary, filter: &FindingFilter) -> Option<UnmetLeaks> {
    let mut scene = played.scene()?;
    // With no room known, he would swim in every room's water. So he walks without it, and no fall at it is believed.
    let with_all_water = played.lacks_rooms().then(|| scene.world());
    if with_all_water.is_some() {
        scene.mesh.water_boxes.retain(|water| water.room().is_none());
    }
    let options = WalkOptions { body: played.level.body, ..WalkOptions::default() };
    let walk = check::walk(&scene, &filter.project, options, &Interrupt::default(), &|_| {}).ok()?;
    let is_cut_short = walk.result()?.is_cut_short;
    let incidents = played.incidents.iter().map(|logged| &logged.incident).filter(|incident| incident.kind.is_a_fall());
    let falls: Vec<RecordedFall> = incidents
        .filter_map(|incident| Some(RecordedFall { diagnosis: incident.diagnosis.as_ref()?, path: &incident.path }))
        .collect();
    let mut leaks = Findings::of_scene(&scene, walk, filter).unmet_leaks(&falls);
    if let Some(world) = with_all_water {
        leaks.retain(|leak| leak.route.last().is_none_or(|&end| world.water(end, None, &scene.moving).is_none()));
    }
    Some(UnmetLeaks { leaks, is_cut_short })
}

/// Where to put Link so that he can try a leak: a little above the start of the last moves of its route.
pub fn warp_command(leak: &Finding) -> String {
    let start = leak.walked.moves.iter().rfind(|step| step.from_rest).map(|step| step.from);
    let [x, y, z] = start.or(leak.route.first().copied()).unwrap_or(leak.position);
    format!("plumb64 warp {}", text::point([x, y + 1.0, z]))
}
