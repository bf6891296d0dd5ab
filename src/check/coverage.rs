//! What a check has looked at and what it has not, since finding nothing proves little.

use super::{CheckDocument, SceneRow};
use crate::level::Scene;
use std::collections::HashSet;

const HOLES: &str = "holes in walls and floors";
const PARTS: [&str; 4] = ["spawns", "exits", "cameras", "actors"];

/// Those of [`PARTS`] that the source tells.
pub fn known_parts(scene: &Scene) -> Vec<&'static str> {
    let level = &scene.level;
    let are_known = [
        scene.tells_spawns(),
        level.headers.iter().any(|header| header.exits.is_some()),
        level.cameras.is_some(),
        level.headers.iter().any(|header| header.actors.is_some()),
    ];
    PARTS.into_iter().zip(are_known).filter(|&(_, is_known)| is_known).map(|(part, _)| part).collect()
}

pub fn describe(document: &mut CheckDocument, was_walk_tried: bool) {
    let scenes: Vec<&SceneRow> = document.scenes.iter().filter(|scene| !scene.is_actor).collect();
    let mut looked_at = vec!["triangles".to_owned()];
    let mut not_looked_at = Vec::new();
    if !scenes.is_empty() {
        looked_at.push("slits".into());
    }
    let has_moving_meshes = scenes.iter().any(|scene| scene.moving_meshes > 0);
    looked_at.extend(has_moving_meshes.then(|| "moving meshes".into()));
    let originals = || scenes.iter().filter(|scene| !scene.is_copy);
    // A copy may tell what its original does not, as a scene file does for the OBJ that it was built from.
    let count_all_but = |shapes: HashSet<u64>| originals().filter(|scene| !shapes.contains(&scene.shape)).count();
    let all = originals().count();
    for part in PARTS {
        let telling = scenes.iter().filter(|scene| scene.known_parts.contains(&part));
        let unknown = count_all_but(telling.map(|scene| scene.shape).collect());
        if unknown < all {
            looked_at.push(part.into());
        }
        if unknown > 0 && unknown == all {
            not_looked_at.push(format!("{part} (unknown)"));
        } else if unknown > 0 {
            not_looked_at.push(format!("{part} (unknown in {unknown} of {all} scenes)"));
        }
    }
    let never_played = || scenes.iter().filter(|scene| scene.judged.is_never_played);
    let walked = || document.explored.iter().map(|walk| document.scenes[walk.scene].shape);
    let unwalked = count_all_but(walked().chain(never_played().map(|scene| scene.shape)).collect());
    if document.explored.is_empty() {
        let remedy = if all > 0 && !was_walk_tried { " (`explore` finds them)" } else { "" };
        not_looked_at.insert(0, format!("{HOLES}{remedy}"));
    } else {
        looked_at.push(HOLES.into());
        not_looked_at.extend((unwalked > 0).then(|| format!("holes in {unwalked} of {all} scenes (not walked)")));
        let of_actors = if has_moving_meshes { "where actors move their collision" } else { "actors' own collision" };
        not_looked_at.push(of_actors.into());
    }
    document.never_played = never_played().map(|scene| scene.title()).collect();
    document.looked_at = looked_at;
    document.not_looked_at.splice(0..0, not_looked_at);
}
