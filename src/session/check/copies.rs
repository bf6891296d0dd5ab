//! A project often has one mesh in several files: as a source, as what is built from it, and as a backup.

use super::document::CheckedMesh;
use std::collections::{HashMap, HashSet};

/// Leaves each finding only with the first mesh that has it: a named file's, else one that has lines to point at.
pub fn fold(meshes: &mut [CheckedMesh]) {
    let mut in_order: Vec<&mut CheckedMesh> = meshes.iter_mut().collect();
    in_order.sort_by_key(|mesh| (mesh.identity.was_found_by_search, !mesh.identity.has_lines));
    let mut first_files = HashMap::new();
    let mut walks = Vec::new();
    let mut reported = HashSet::new();
    for mesh in in_order {
        let shape = mesh.identity.shape;
        let first_file = first_files.entry(shape).or_insert_with(|| mesh.file.clone());
        mesh.is_copy = mesh.identity.was_found_by_search && *first_file != mesh.file;
        if let Some(walk) = mesh.walk().map(|walk| (shape, walk.clone())) {
            mesh.explored.take_if(|_| mesh.is_copy && walks.contains(&walk));
            walks.push(walk);
        }
        let mut own = Vec::new();
        for located in std::mem::take(&mut mesh.findings) {
            let key = (shape, located.finding.rule, located.finding.severity.name(), located.hashes.clone());
            if !mesh.is_copy || !reported.contains(&key) {
                mesh.findings.push(located);
                own.push(key);
            }
        }
        reported.extend(own);
    }
}
