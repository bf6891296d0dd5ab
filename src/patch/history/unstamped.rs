//! Histories of version 1. They left no stamp in the game, so they are matched by the mesh's hash. They are only read:
//! the first edit copies one into the present version.

use super::folder::JournalFolder;
use super::steps::{FILE, History, Step, Stored, differences};
use crate::collision::delta::fingerprint;
use crate::collision::{Lookup, Mesh};
use crate::game::{LiveCollision, Stamp};
use crate::patch::plan::digest;
use serde::Deserialize;

/// The length of a fingerprint, by which these histories' folders are named.
const NAME_LENGTH: usize = 32;
/// Of the positions with the right hash, this many are compared closely.
const MOST_COMPARED: usize = 32;

#[derive(Deserialize)]
struct StoredVersion1 {
    original: String,
    mesh: String,
    in_block: bool,
    cursor: usize,
    steps: Vec<StepVersion1>,
}

#[derive(Deserialize)]
struct StepVersion1 {
    #[serde(flatten)]
    step: Step,
    in_block: bool,
    /// The digests of the lookups that plumb64 has left at this position.
    lookups: Vec<u32>,
}

struct OldHistory {
    history: History,
    /// For each step, as in [`StepVersion1`].
    lookups: Vec<Vec<u32>>,
}

/// How badly a position fits a mesh that has its hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch {
    differences: usize,
    lookup_is_unknown: bool,
}

/// What a game's lookup says about how its mesh came to be. The game numbers its nodes one way and an edit in place
/// another, which often tells an edited mesh from a rebuilt ROM that has the same one as its original.
#[derive(Default)]
struct LookupEvidence {
    digest: Option<u32>,
    in_scene_file: bool,
    as_loaded: bool,
}

/// All the version 1 histories of a folder, the last changed first. A damaged one is passed over.
pub struct Unstamped {
    histories: Vec<OldHistory>,
}

impl Unstamped {
    /// `new_place` gives an id and a folder for a history to be saved under.
    pub fn read(folder: &JournalFolder, new_place: impl Fn() -> (u32, JournalFolder)) -> Self {
        let read = |name: &String| {
            let old_folder = folder.child(name);
            let old: StoredVersion1 = old_folder.read_version(FILE, 1).ok()??;
            let lookups = old.steps.iter().map(|old| old.lookups.clone()).collect();
            let steps = old.steps.into_iter().map(|mut old| {
                old.step.unstamped = !old.in_block;
                Some(old.step)
            });
            let (id, new_folder) = new_place();
            let stored = Stored {
                id,
                original: old.original,
                mesh: old.mesh,
                in_block: old.in_block,
                padding: Stamp::default(),
                cursor: old.cursor,
                saves: 0,
                steps: steps.collect(),
            };
            stored
                .is_sound()
                .then(|| OldHistory { history: History::migrated(stored, old_folder, new_folder), lookups })
        };
        let names = folder.names_by_age();
        Self { histories: names.iter().filter(|name| name.len() == NAME_LENGTH).filter_map(read).collect() }
    }

    /// The history that has made `mesh`, at that step. `None` if it fits an original best, or nothing.
    pub fn find(&self, mesh: &Mesh, scene: Option<&LiveCollision>) -> Option<History> {
        if self.histories.is_empty() {
            return None;
        }
        let evidence = scene.map_or_else(LookupEvidence::default, |scene| LookupEvidence {
            digest: Some(digest(&scene.lookup)),
            in_scene_file: scene.block.is_none(),
            as_loaded: scene.block.is_none() && Lookup::fresh(&scene.lists) == scene.lookup,
        });
        let hash = fingerprint(mesh);
        let located = self.histories.iter().filter_map(|old| {
            let (mismatch, position) = old.locate(mesh, &hash, &evidence)?;
            Some((mismatch, position, old))
        });
        let (_, position, old) = located.min_by_key(|(mismatch, ..)| *mismatch)?;
        (position > 0).then(|| old.history.at(position))
    }
}

impl OldHistory {
    fn locate(&self, mesh: &Mesh, hash: &str, evidence: &LookupEvidence) -> Option<(Mismatch, usize)> {
        let history = &self.history;
        let left_this_lookup = |position: usize| match position {
            0 => evidence.as_loaded,
            _ => evidence.digest.is_some_and(|digest| self.lookups[position - 1].contains(&digest)),
        };
        let is_possible = |position: usize| {
            let in_the_right_place = history.step(position).unstamped || !evidence.in_scene_file;
            in_the_right_place && (left_this_lookup(position) || !evidence.as_loaded)
        };
        let mut positions: Vec<usize> = (0..=self.lookups.len())
            .filter(|&position| history.fingerprint_at(position) == hash && (position == 0 || is_possible(position)))
            .collect();
        let cursor = history.stored().cursor;
        positions.sort_by_key(|&position| {
            (!left_this_lookup(position), position.abs_diff(cursor), std::cmp::Reverse(position))
        });
        let original = positions.contains(&0).then_some(0);
        let judge = |position: usize| {
            // A sole position whose very lookup is in memory needs no closer look.
            let is_settled = positions.len() == 1 && position > 0 && left_this_lookup(position);
            let differences = if is_settled { 0 } else { differences(mesh, &history.mesh_at(position).ok()?) };
            Some((Mismatch { differences, lookup_is_unknown: !left_this_lookup(position) }, position))
        };
        positions
            .iter()
            .copied()
            .take(MOST_COMPARED)
            .chain(original)
            .filter_map(judge)
            .min_by_key(|(mismatch, _)| *mismatch)
    }
}
