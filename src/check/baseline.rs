//! The findings that a project has accepted: leaving them out, and writing them down.

use super::document::CheckDocument;
use super::identity::{FindingIdentity, is_of_whole_scene};
use crate::collision::{Finding, Rule, Severity};
use crate::files::{self, real_path};
use crate::formats::baseline::{self, BaselineEntry};
use crate::level::Scene;
use crate::{Result, text};
use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

#[derive(Debug)]
pub(super) struct AcceptedFindings {
    folder: PathBuf,
    by_file: HashMap<Option<String>, Vec<BaselineEntry>>,
}

impl AcceptedFindings {
    pub fn read(path: &Path) -> Result<Self> {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for entry in baseline::read(path)? {
            by_file.entry(entry.file.clone()).or_default().push(entry);
        }
        Ok(Self { folder: real_path(files::folder_of(path)), by_file })
    }

    /// The findings that are accepted, and the others.
    pub fn partition(&self, scene: &Scene, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Finding>) {
        let mut unmatched = Unmatched::of(self.entries_for(scene));
        findings.into_iter().partition(|finding| unmatched.take(&FindingIdentity::of(&scene.mesh, finding)))
    }

    fn entries_for(&self, scene: &Scene) -> Vec<&BaselineEntry> {
        let Some(file) = &scene.source.path else {
            // A running game, an editor's mesh and a playtest have no file. Their corners tell which file they are from.
            let is_its_own = |entry: &BaselineEntry| entry.file.is_none() && entry.scene_id == scene.id;
            let may_be_its_source = |entry: &BaselineEntry| {
                let is_another_scene = entry.scene_id.zip(scene.id).is_some_and(|(one, other)| one != other);
                !is_another_scene && !entry.rule.parse().is_ok_and(is_of_whole_scene)
            };
            return self
                .by_file
                .values()
                .flatten()
                .filter(|entry| is_its_own(entry) || may_be_its_source(entry))
                .collect();
        };
        // A stored baseline may name a scene by its folder.
        let names = [file, files::folder_of(file)].map(|path| Some(way_from(&self.folder, path)));
        let entries = names.iter().filter_map(|name| self.by_file.get(name)).flatten();
        entries.filter(|entry| entry.scene_id == scene.id).collect()
    }
}

/// What a baseline has that no finding has matched yet. Each triangle counts on its own, so that mending a part of a
/// patch does not make the rest new.
struct Unmatched(HashMap<(Rule, Severity, u32), usize>);

impl Unmatched {
    fn of(entries: Vec<&BaselineEntry>) -> Self {
        let mut counts = HashMap::new();
        for identity in entries.into_iter().filter_map(identity_of) {
            for hash in identity.hashes {
                *counts.entry((identity.rule, identity.severity, hash)).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// An error that has become a warning is not new, but a warning that has become an error is.
    fn take(&mut self, finding: &FindingIdentity) -> bool {
        for severity in [finding.severity, Severity::Error] {
            let key = |hash: u32| (finding.rule, severity, hash);
            let has_enough = |same: &[u32]| self.0.get(&key(same[0])).is_some_and(|&count| count >= same.len());
            if finding.hashes.chunk_by(|a, b| a == b).all(has_enough) {
                for &hash in &finding.hashes {
                    self.0.entry(key(hash)).and_modify(|count| *count -= 1);
                }
                return true;
            }
        }
        false
    }
}

/// `None` for one that matches nothing, such as a later release's rule.
fn identity_of(entry: &BaselineEntry) -> Option<FindingIdentity> {
    let hashes = entry.hashes.iter().map(|hash| u32::from_str_radix(hash, 16).ok()).collect::<Option<_>>()?;
    Some(FindingIdentity { rule: entry.rule.parse().ok()?, severity: entry.severity.parse().ok()?, hashes })
}

/// The text of a baseline at `path` that accepts all of a document's findings. What the baseline has on anything that was not looked for stays: on other
/// files, as long as they are there, and on the rules that this run has not judged, such as `explore`'s after `check`.
pub(super) fn accepting_all(path: &Path, document: &CheckDocument) -> Result<String> {
    let folder = real_path(files::folder_of(path));
    let names: Vec<Option<String>> =
        document.scenes.iter().map(|scene| scene.real_path.as_deref().map(|file| way_from(&folder, file))).collect();
    let mut entries: Vec<BaselineEntry> = Vec::new();
    for row in &document.findings {
        entries.push(BaselineEntry {
            file: names[row.scene].clone(),
            scene_id: document.scenes[row.scene].scene_id,
            rule: row.rule.name().into(),
            severity: row.severity.name().into(),
            hashes: row.identity.hashes.iter().map(|hash| format!("{hash:08x}")).collect(),
        });
    }

    // A baseline does not tell a file's headers apart, so a rule counts as judged only if it was in all of them.
    let mut judged: HashMap<(Option<String>, Option<u16>), Vec<Rule>> = HashMap::new();
    for (scene, name) in document.scenes.iter().zip(names) {
        let rules = judged.entry((name, scene.scene_id)).or_insert_with(|| scene.judged_rules.clone());
        rules.retain(|rule| scene.judged_rules.contains(rule));
    }
    // Whether a file that is no baseline may be replaced is for the rule on outputs to say.
    let mut kept = baseline::read(path).unwrap_or_default();
    let found_again: HashSet<&BaselineEntry> = entries.iter().collect();
    kept.retain(|old| {
        let still_exists = old.file.as_ref().is_none_or(|file| folder.join(file).exists());
        let rules = judged.get(&(old.file.clone(), old.scene_id));
        let was_judged = rules.is_some_and(|rules| rules.iter().any(|rule| rule.name() == old.rule));
        still_exists && !was_judged && !found_again.contains(old)
    });
    entries.extend(kept);
    baseline::to_text(entries)
}

/// The way from `folder` to a file, which is the same in every clone and on every system.
fn way_from(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared));
    text::join(parts.map(|part| part.as_os_str().to_string_lossy()), "/")
}
