//! Which of a scene's findings a baseline has.

use super::by_triangles::AcceptedTriangles;
use super::way_from;
use crate::check::extent::{self, Extent, KnownPlace};
use crate::check::identity::{FindingIdentity, is_of_whole_scene, triangles_by_hash};
use crate::collision::Finding;
use crate::files::{self, real_path};
use crate::formats::baseline::{self, BaselineEntry};
use crate::level::Scene;
use crate::{Result, text};
use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct AcceptedFindings {
    pub path: PathBuf,
    pub folder: PathBuf,
    pub entries: Vec<BaselineEntry>,
    /// For each entry. One that matches nothing, such as a later release's rule, has `None`.
    known: Vec<Option<KnownFinding>>,
    by_file: HashMap<Option<String>, Vec<usize>>,
}

#[derive(Debug)]
struct KnownFinding {
    identity: FindingIdentity,
    /// A finding of the rules has none, and nor has a walked one from version 1.
    place: Option<KnownPlace>,
}

#[derive(Default)]
pub struct Partition {
    pub accepted: Vec<Finding>,
    pub listed: Vec<Finding>,
    /// The entries that have anything in common with a finding.
    pub entries_in_use: Vec<usize>,
}

impl KnownFinding {
    fn of(entry: &BaselineEntry) -> Option<Self> {
        let mut hashes: Vec<u32> =
            entry.hashes.iter().map(|hash| u32::from_str_radix(hash, 16).ok()).collect::<Option<_>>()?;
        hashes.sort_unstable();
        let (rule, severity) = (entry.rule.parse().ok()?, entry.severity.parse().ok()?);
        let place =
            (!entry.extent.is_empty()).then(|| KnownPlace { rule, severity, extent: Extent::of_boxes(entry.boxes()) });
        Some(Self { identity: FindingIdentity { rule, severity, hashes }, place })
    }
}

impl AcceptedFindings {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_entries(real_path(path), real_path(files::folder_of(path)), baseline::read(path)?))
    }

    /// With the entries that an editor keeps in its own file. They are only for a scene that is in no file.
    pub fn with_entries(known: Option<&Self>, more: &[BaselineEntry]) -> Self {
        let entries = known.into_iter().flat_map(|known| &known.entries).chain(more).cloned().collect();
        let (path, folder) = known.map(|known| (known.path.clone(), known.folder.clone())).unwrap_or_default();
        Self::of_entries(path, folder, entries)
    }

    fn of_entries(path: PathBuf, folder: PathBuf, entries: Vec<BaselineEntry>) -> Self {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            by_file.entry(entry.file.clone()).or_default().push(index);
        }
        let known = entries.iter().map(KnownFinding::of).collect();
        Self { path, folder, entries, known, by_file }
    }

    pub fn partition(&self, scene: &Scene, findings: Vec<Finding>) -> Partition {
        let known = self.known_in(scene);
        let places: Vec<(usize, &KnownPlace)> =
            known.iter().filter_map(|&(entry, known)| Some((entry, known.place.as_ref()?))).collect();
        let unplaced = known.iter().filter(|(_, known)| known.place.is_none());
        let mut triangles =
            AcceptedTriangles::of(&scene.mesh, unplaced.map(|&(entry, known)| (entry, &known.identity)));
        // These go first, as they use up their triangles.
        let have_same_triangles: Vec<bool> = findings.iter().map(|finding| triangles.take_same(finding)).collect();

        let mut partition = Partition::default();
        for (mut finding, mut is_accepted) in findings.into_iter().zip(have_same_triangles) {
            if finding.is_walked() {
                let mut near: Vec<&Extent> = Vec::new();
                let own = Extent::of_points(finding.extent());
                for &(entry, place) in places.iter().filter(|(_, place)| place.extent.touches(&own)) {
                    near.extend(place.may_stand_for(&finding).then_some(&place.extent));
                    if place.may_stand_for(&finding) || place.rule == finding.rule {
                        partition.entries_in_use.push(entry);
                    }
                }
                let mut new = if is_accepted { Vec::new() } else { extent::new_points(&finding, near) };
                triangles.take_near(&finding, &mut new);
                is_accepted = new.is_empty();
                if let Some(point) = extent::middle_of_part(&finding, &new) {
                    finding.listing.new_part = Some(point);
                    finding.message +=
                        &format!(" The baseline has a part of it; the new part is at {}.", text::point(point));
                }
            }
            if is_accepted { partition.accepted.push(finding) } else { partition.listed.push(finding) }
        }
        partition.entries_in_use.extend(triangles.entries_in_use());
        partition
    }

    /// A scene's own entries, and those of another source that may be the same scene: a running game, an editor's mesh
    /// and a playtest have no file, so their corners tell which file they are from.
    fn known_in(&self, scene: &Scene) -> Vec<(usize, &KnownFinding)> {
        let (names, candidates): (Vec<Option<String>>, Vec<usize>) = match &scene.source.path {
            None => (vec![None], (0..self.entries.len()).collect()),
            Some(file) => {
                // A stored baseline may name a scene by its folder.
                let names = [file, files::folder_of(file)].map(|path| Some(way_from(&self.folder, path)));
                let entries = names.iter().chain([&None]).filter_map(|name| self.by_file.get(name)).flatten();
                (names.to_vec(), entries.copied().collect())
            }
        };
        let triangles = LazyCell::new(|| triangles_by_hash(&scene.mesh));
        let holds = |&(index, known): &(usize, &KnownFinding)| {
            let entry = &self.entries[index];
            let is_its_own = names.contains(&entry.file) && entry.scene_id == scene.id;
            let may_be_shared = scene.source.path.is_none() || entry.also_in_files;
            let is_another_scene = entry.scene_id.zip(scene.id).is_some_and(|(one, other)| one != other);
            let has_its_corners =
                || known.place.is_none() || known.identity.hashes.iter().any(|hash| triangles.contains_key(hash));
            is_its_own
                || (may_be_shared && !is_another_scene && !is_of_whole_scene(known.identity.rule) && has_its_corners())
        };
        candidates.into_iter().filter_map(|index| Some((index, self.known[index].as_ref()?))).filter(holds).collect()
    }
}
