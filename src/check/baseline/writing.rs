//! Putting findings into a baseline, without losing what it has.

use super::way_from;
use crate::Result;
use crate::check::extent::Extent;
use crate::check::identity::{FindingIdentity, hash_of_triangle, is_of_whole_scene};
use crate::check::judged::JudgedScenes;
use crate::check::{CheckDocument, SceneRow};
use crate::collision::geometry::distance_to_triangle;
use crate::collision::queries::Point;
use crate::collision::{Finding, Mesh};
use crate::explore::Body;
use crate::files::{self, real_path};
use crate::formats::baseline::{self, BaselineEntry};
use std::collections::HashMap;
use std::path::Path;

/// So many triangles tell the scene of a walked finding, also after some have been edited.
const LANDMARKS: usize = 3;

/// A finding as a baseline would have it, but for its scene.
pub fn entry_of(mesh: &Mesh, finding: &Finding, body: Option<Body>) -> BaselineEntry {
    let (rule, severity) = (finding.rule.name().into(), finding.severity.name().into());
    let mut entry = BaselineEntry { rule, severity, ..BaselineEntry::default() };
    let hashes = if finding.is_walked() {
        entry.body = body.map(|body| body.name().into());
        entry.set_boxes(Extent::of_points(finding.extent()).boxes());
        landmarks(mesh, finding)
    } else {
        FindingIdentity::of(mesh, finding).hashes
    };
    BaselineEntry { hashes: hashes.iter().map(|hash| format!("{hash:08x}")).collect(), ..entry }
}

fn landmarks(mesh: &Mesh, finding: &Finding) -> Vec<u32> {
    let nearest = || {
        let distances =
            mesh.whole().map(|(index, _, corners)| (distance_to_triangle(corners, finding.position), index));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    };
    let triangles = if finding.triangles.is_empty() { Vec::from_iter(nearest()) } else { finding.triangles.clone() };
    let mut hashes: Vec<u32> = triangles.into_iter().filter_map(|index| hash_of_triangle(mesh, index)).collect();
    hashes.sort_unstable();
    hashes.truncate(LANDMARKS);
    hashes
}

/// `folder` is the baseline's.
fn in_scene(entry: &BaselineEntry, scene: &SceneRow, folder: &Path) -> BaselineEntry {
    let file = scene.real_path.as_deref().map(|file| way_from(folder, file));
    let also_in_files = file.is_none() && !entry.rule.parse().is_ok_and(is_of_whole_scene);
    BaselineEntry { file, scene_id: scene.scene_id, also_in_files, ..entry.clone() }
}

/// The text of a baseline at `path` that accepts all of a document's findings. What the baseline has on anything that was
/// not looked for stays: on other files, as long as they are there, and on the rules that this run has not judged, such as
/// `explore`'s after `check`.
pub fn accepting_all(path: &Path, document: &CheckDocument) -> Result<String> {
    let folder = real_path(files::folder_of(path));
    // Whether a file that is no baseline may be replaced is for the rule on outputs to say.
    let mut old = OldEntries::of(baseline::read(path).unwrap_or_default());
    let explained: Vec<BaselineEntry> = old.left().filter(|entry| entry.reason.is_some()).cloned().collect();
    let judged = JudgedScenes::of(&document.scenes, &folder);
    let still_exists = |old: &BaselineEntry| old.file.as_ref().is_none_or(|file| folder.join(file).exists());
    let stays = |old: &&BaselineEntry| still_exists(old) && !judged.has_judged(old);
    let staying_extents: Vec<BaselineEntry> =
        old.left().filter(|old| !old.extent.is_empty()).filter(stays).cloned().collect();
    let mut entries = Vec::new();
    for row in &document.findings {
        let new = in_scene(&row.entry, &document.scenes[row.scene], &folder);
        if let Some(same) = old.take_same(&new) {
            entries.push(same);
        } else if !is_covered(&new, &row.extent, &staying_extents) {
            // A finding that has grown, shrunk or been merged keeps the reason of what it was.
            let reason = explained.iter().find(|old| overlap(old, &new)).and_then(|old| old.reason.clone());
            entries.push(BaselineEntry { reason, ..new });
        }
    }
    entries.extend(old.left().filter(stays).cloned());
    baseline::to_text(entries)
}

/// A walk of a part, or as another body, adds only what the baseline lacks. `points` are the new finding's.
fn is_covered(new: &BaselineEntry, points: &[Point], entries: &[BaselineEntry]) -> bool {
    let alike = entries.iter().filter(|old| old.severity == new.severity && overlap(old, new));
    let extents: Vec<Extent> = alike.map(|old| Extent::of_boxes(old.boxes())).collect();
    points.iter().all(|&point| extents.iter().any(|extent| extent.is_near(point)))
}

pub(super) struct Addition<'a> {
    pub entry: &'a BaselineEntry,
    pub scene: &'a SceneRow,
    /// If the baseline has it already, with a reason.
    pub replaces_reason: bool,
}

/// The text of the baseline at `path` with these findings added. A file that does not read as one is never replaced.
pub(super) fn adding(path: &Path, additions: &[Addition], reason: Option<&str>) -> Result<String> {
    let folder = real_path(files::folder_of(path));
    let is_new = !path.metadata().is_ok_and(|about| about.len() > 0);
    adding_to(if is_new { Vec::new() } else { baseline::read(path)? }, &folder, additions, reason)
}

pub(super) fn adding_to(
    old: Vec<BaselineEntry>,
    folder: &Path,
    additions: &[Addition],
    reason: Option<&str>,
) -> Result<String> {
    let (mut old, mut entries) = (OldEntries::of(old), Vec::new());
    for addition in additions {
        let new = in_scene(addition.entry, addition.scene, folder);
        let mut entry = old.take_same(&new).unwrap_or(new);
        if reason.is_some() && (addition.replaces_reason || entry.reason.is_none()) {
            entry.reason = reason.map(str::to_owned);
        }
        entries.push(entry);
    }
    entries.extend(old.left().cloned());
    baseline::to_text(entries)
}

/// A baseline's entries, by all that two of the same finding have exactly alike.
struct OldEntries(HashMap<EntryKey, Vec<BaselineEntry>>);

type EntryKey = (Option<String>, Option<u16>, [String; 2], Option<String>, Vec<String>);

impl OldEntries {
    fn of(entries: Vec<BaselineEntry>) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        entries.into_iter().for_each(|entry| by_key.entry(Self::key(&entry)).or_default().push(entry));
        Self(by_key)
    }

    fn key(entry: &BaselineEntry) -> EntryKey {
        let BaselineEntry { file, scene_id, rule, severity, body, hashes, extent, .. } = entry.clone();
        (file, scene_id, [rule, severity], body, if extent.is_empty() { hashes } else { Vec::new() })
    }

    /// The one that says what `new` does. It is kept as it is, so that a walk's small changes change no line.
    fn take_same(&mut self, new: &BaselineEntry) -> Option<BaselineEntry> {
        let (alike, extent) = (self.0.get_mut(&Self::key(new))?, Extent::of_boxes(new.boxes()));
        let same = alike.iter().position(|old| Extent::of_boxes(old.boxes()).is_about(&extent))?;
        let mut old = alike.remove(same);
        // Its triangles may have been edited since.
        if !old.hashes.iter().any(|hash| new.hashes.contains(hash)) {
            old.hashes.clone_from(&new.hashes);
        }
        Some(BaselineEntry { also_in_files: new.also_in_files, ..old })
    }

    /// In order.
    fn left(&self) -> impl Iterator<Item = &BaselineEntry> {
        let mut left: Vec<&BaselineEntry> = self.0.values().flatten().collect();
        left.sort();
        left.into_iter()
    }
}

fn overlap(old: &BaselineEntry, new: &BaselineEntry) -> bool {
    let have_common_ground = || match old.extent.is_empty() || new.extent.is_empty() {
        true => old.hashes.iter().any(|hash| new.hashes.contains(hash)),
        false => Extent::of_boxes(old.boxes()).touches(&Extent::of_boxes(new.boxes())),
    };
    (&old.file, old.scene_id, &old.rule) == (&new.file, new.scene_id, &new.rule) && have_common_ground()
}
