//! The leaks that `explore` finds in a played scene, and that no tester has fallen through.

use super::incident::Incident;
use super::summary::SceneSummary;
use crate::collision::{Finding, Rule};
use crate::explore::{Body, Cause, Start, Walk};
use glam::Vec3;

/// A quarter of what `explore` allows itself, as a report has many scenes.
const MOST_PLACES: usize = 300_000;
/// A leak is met by an incident that is pinned this near, or by a fall that passes this near under it.
const NEAR_THE_PIN: f32 = 150.0;
const NEAR_THE_FALL: f32 = 40.0;

pub struct UnmetLeaks {
    pub leaks: Vec<Finding>,
    pub is_cut_short: bool,
}

/// A log has no spawns, so the walk starts from places where testers stood. `None` if it has none, or no mesh.
pub fn leaks(scene: &SceneSummary) -> Option<UnmetLeaks> {
    let mut expedition = Walk::new(scene.scene()?, Body::usual(scene.game));
    expedition.starts = scene.stood_at.iter().map(|&position| Start { position, yaw: 0, room: None }).collect();
    expedition.most_places = MOST_PLACES;
    let walk = expedition.explore(&mut |_| true).ok()??;
    let mut leaks = walk.findings;
    leaks.retain(|leak| leak.rule == Rule::Leak && !scene.incidents.iter().any(|met| meets(&met.incident, leak)));
    Some(UnmetLeaks { leaks, is_cut_short: walk.is_cut_short })
}

fn meets(incident: &Incident, leak: &Finding) -> bool {
    let Some(diagnosis) = incident.diagnosis.as_ref().filter(|_| incident.kind.is_a_fall()) else { return false };
    // The triangles around a hole may border on another leak too.
    let is_around_a_hole = matches!(diagnosis.cause, Cause::Slit | Cause::MissingFloor);
    let mut fall = incident.path.iter().filter(|p| p[1] < diagnosis.pin[1].min(leak.position[1]) - 2.0);
    Vec3::from(diagnosis.pin).distance(leak.position.into()) < NEAR_THE_PIN
        || (!is_around_a_hole && leak.triangles.iter().any(|i| diagnosis.triangles.contains(i)))
        || fall.any(|&p| (p[0] - leak.position[0]).hypot(p[2] - leak.position[2]) < NEAR_THE_FALL)
}
