//! Writing a baseline, and leaving out the findings that one has.

use super::document::{CheckedMesh, LocatedFinding};
use super::project::real_path;
use crate::collision::Severity;
use crate::formats::baseline::{Accepted, Baseline};
use crate::formats::outputs::OutputKind;
use crate::session::save::write_file;
use crate::session::workspace::Workspace;
use crate::{Result, files, text};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// What a baseline has on the scenes that were not checked stays, as long as their files are there.
pub fn write(workspace: &Workspace, path: &Path, meshes: &[CheckedMesh]) -> Result<()> {
    let folder = real_path(files::folder_of(path));
    let checked: HashSet<_> = meshes.iter().map(|mesh| (file_from(&folder, mesh), mesh.scene_id)).collect();
    // Whether a file that is no baseline may be replaced is for `write_file` to say.
    let mut findings = Baseline::read(path).map(|old| old.findings).unwrap_or_default();
    findings.retain(|old| {
        let still_exists = old.file.as_ref().is_none_or(|file| folder.join(file).exists());
        still_exists && !checked.contains(&(old.file.clone(), old.scene_id))
    });
    for mesh in meshes {
        let file = file_from(&folder, mesh);
        findings.extend(mesh.findings.iter().map(|located| Accepted {
            file: file.clone(),
            scene_id: mesh.scene_id,
            rule: located.finding.rule.name().into(),
            severity: located.finding.severity.name().into(),
            hashes: located.hashes.clone(),
        }));
    }
    write_file(workspace, path, OutputKind::Baseline, Baseline::to_text(findings)?.as_bytes()).map(drop)
}

/// Returns how many findings were left out. `given` takes the place of each mesh's own project's baseline.
pub fn leave_out(meshes: &mut [CheckedMesh], given: Option<&Path>) -> Result<usize> {
    let mut baselines: HashMap<PathBuf, Unmatched> = HashMap::new();
    let mut left_out = 0;
    for mesh in meshes {
        let Some(path) = given.or(mesh.identity.baseline.as_deref()) else { continue };
        let unmatched = match baselines.entry(path.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Unmatched::read(path)?),
        };
        let file = file_from(&unmatched.folder, mesh);
        let before = mesh.findings.len();
        mesh.findings.retain(|located| !unmatched.take(&file, mesh.scene_id, located));
        left_out += before - mesh.findings.len();
    }
    Ok(left_out)
}

#[derive(PartialEq, Eq, Hash)]
struct Kind {
    file: Option<String>,
    scene_id: Option<u16>,
    rule: String,
    severity: String,
}

/// What a baseline has that no finding has matched yet. Each triangle counts on its own, so that mending a part of a
/// patch does not make the rest new.
struct Unmatched {
    folder: PathBuf,
    counts: HashMap<Kind, HashMap<String, usize>>,
}

impl Unmatched {
    fn read(path: &Path) -> Result<Self> {
        let mut counts: HashMap<Kind, HashMap<String, usize>> = HashMap::new();
        for Accepted { file, scene_id, rule, severity, hashes } in Baseline::read(path)?.findings {
            let of_kind = counts.entry(Kind { file, scene_id, rule, severity }).or_default();
            for hash in hashes {
                *of_kind.entry(hash).or_default() += 1;
            }
        }
        Ok(Self { folder: real_path(files::folder_of(path)), counts })
    }

    /// An error that has become a warning is not new, but a warning that has become an error is.
    fn take(&mut self, file: &Option<String>, scene_id: Option<u16>, located: &LocatedFinding) -> bool {
        let alike = || located.hashes.chunk_by(|a, b| a == b);
        for severity in [located.finding.severity, Severity::Error] {
            let rule = located.finding.rule.name().into();
            let kind = Kind { file: file.clone(), scene_id, rule, severity: severity.name().into() };
            let Some(counts) = self.counts.get_mut(&kind) else { continue };
            if alike().all(|same| counts.get(&same[0]).is_some_and(|&count| count >= same.len())) {
                for same in alike() {
                    counts.entry(same[0].clone()).and_modify(|count| *count -= same.len());
                }
                return true;
            }
        }
        false
    }
}

/// The way from `folder` to a mesh's file, which is the same in every clone and on every system.
fn file_from(folder: &Path, mesh: &CheckedMesh) -> Option<String> {
    let file = mesh.identity.real_path.as_ref()?;
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared));
    Some(text::join(parts.map(|part| part.as_os_str().to_string_lossy()), "/"))
}
