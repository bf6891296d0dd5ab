//! What a check has looked at and what it has not, since finding nothing proves little.

use super::document::CheckDocument;
use crate::level::Level;
use std::collections::HashSet;

const PARTS: [&str; 3] = ["spawns", "exits", "cameras"];

/// Those of [`PARTS`] that the source tells.
pub fn known_parts(level: &Level) -> Vec<&'static str> {
    let are_known = [
        level.headers.iter().any(|header| header.spawns.is_some()),
        level.headers.iter().any(|header| header.exits.is_some()),
        level.cameras.is_some(),
    ];
    PARTS.into_iter().zip(are_known).filter(|&(_, is_known)| is_known).map(|(part, _)| part).collect()
}

pub fn describe(document: &mut CheckDocument) {
    if document.meshes.is_empty() {
        return;
    }
    let scenes: Vec<_> = document.meshes.iter().filter(|mesh| !mesh.is_actor).collect();
    let mut looked_at = vec!["triangles".to_owned()];
    let mut not_looked_at = vec!["holes in walls and floors".to_owned()];
    if !scenes.is_empty() {
        looked_at.push("slits".into());
    }
    let originals = || scenes.iter().filter(|mesh| !mesh.is_copy);
    for part in PARTS {
        // A copy may tell what its original does not, as a scene file does for the OBJ that it was built from.
        let shapes_that_tell: HashSet<u64> =
            scenes.iter().filter(|mesh| mesh.known_parts.contains(&part)).map(|mesh| mesh.identity.shape).collect();
        let unknown = originals().filter(|mesh| !shapes_that_tell.contains(&mesh.identity.shape)).count();
        if !shapes_that_tell.is_empty() {
            looked_at.push(part.into());
        }
        if unknown > 0 && shapes_that_tell.is_empty() {
            not_looked_at.push(format!("{part} (unknown)"));
        } else if unknown > 0 {
            not_looked_at.push(format!("{part} (unknown in {unknown} of {} scenes)", originals().count()));
        }
    }
    document.looked_at = looked_at;
    document.not_looked_at.splice(0..0, not_looked_at);
}
