//! The leaks that `explore` finds in a played scene, and that no tester has fallen through.

use super::diagnosis::Cause;
use super::incident::Incident;
use super::summary::SceneSummary;
use super::surroundings::on_plan;
use crate::collision::lint::Setting;
use crate::collision::queries::World;
use crate::collision::{Finding, Lists, Rule};
use crate::explore::{Body, Start, Walk};
use crate::level::Level;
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
    let (mesh, engine) = (scene.mesh.as_ref()?, scene.game.engine());
    let grid = Setting::for_file(mesh, Some(engine), Some(scene.scene_id), false).grid;
    let world = World::new(mesh, &grid, &Lists::build(mesh, &grid, engine), engine);
    let mut expedition = Walk::new(world, &Level::default(), Body::usual(scene.game));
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
        || fall.any(|&p| on_plan(p).distance(on_plan(leak.position)) < NEAR_THE_FALL)
}
