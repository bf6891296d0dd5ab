//! The record from which a transaction that was cut off is taken back.

use super::stages;
use crate::Result;
use crate::formats::records::Fields;
use crate::game::{AttachedGame, CollisionContext, Stamp, Window};
use crate::memory::Addr;
use crate::patch::history::JournalFolder;
use crate::patch::plan::{MemoryCopy, Transaction, Write};
use serde::{Deserialize, Serialize};

/// A record outlives its commit if plumb64 is killed and the scene then ends. Each scene keeps this many.
const KEPT: usize = 50;
/// Version 1 had one record for a scene, and no stamp to say which game it was of.
const VERSION_1_FILE: &str = "pending.json";

#[derive(Serialize, Deserialize)]
pub struct RollbackRecord {
    /// The address and the length of each guard, and the checksum of them all.
    guards: Vec<(Addr, usize)>,
    checksum: u32,
    stages: Vec<Vec<Write>>,
}

#[derive(Deserialize)]
struct RecordVersion1 {
    guards: Vec<(Addr, usize)>,
    checksum: u32,
    writes: Vec<Write>,
}

/// The records of one scene. Each is named by the unfinished stamp of its transaction, so it is found only from the
/// very memory that it belongs to, however many emulators play the scene.
pub struct RollbackRecords {
    pub scene_folder: JournalFolder,
}

fn file_name(unfinished: Stamp) -> String {
    format!("{:08x}.json", unfinished.history)
}

impl RollbackRecords {
    fn folder(&self) -> JournalFolder {
        self.scene_folder.child("unfinished")
    }

    pub fn save(&self, unfinished: Stamp, record: &RollbackRecord) -> Result<()> {
        self.folder().keep_newest(KEPT);
        self.folder().write(&file_name(unfinished), record)
    }

    /// Removes the record that [`Self::find`] gives for a game with this stamp.
    pub fn remove(&self, stamp: Stamp) {
        if stamp.is_unfinished() {
            self.folder().remove(&file_name(stamp))
        } else {
            self.scene_folder.remove(VERSION_1_FILE)
        }
    }

    /// The record of a transaction that this game is in the middle of. One that is damaged can do nothing for it.
    pub fn find(&self, game: &AttachedGame, stamp: Stamp) -> Result<Option<RollbackRecord>> {
        if stamp.is_unfinished() {
            let Ok(Some(record)) = self.folder().read::<RollbackRecord>(&file_name(stamp)) else { return Ok(None) };
            return Ok(record.fits(game)?.then_some(record));
        }
        let Ok(Some(old)) = self.scene_folder.read_version::<RecordVersion1>(VERSION_1_FILE, 1) else {
            return Ok(None);
        };
        let record = RollbackRecord { guards: old.guards, checksum: old.checksum, stages: vec![old.writes] };
        let is_partial = stamp == Stamp::default()
            && record.fits(game)?
            && !stages::are_untouched(&game.ram, &record.stages)?
            && !stages::have_landed(&game.ram, record.stages.iter().flatten())?;
        Ok(is_partial.then_some(record))
    }
}

impl RollbackRecord {
    pub fn of(transaction: &Transaction) -> Self {
        let mut checksum = crc32fast::Hasher::new();
        transaction.guards.iter().for_each(|guard| checksum.update(&guard.bytes));
        Self {
            guards: transaction.guards.iter().map(|guard| (guard.at, guard.bytes.len())).collect(),
            checksum: checksum.finalize(),
            stages: transaction.stages.iter().chain([&transaction.finish]).cloned().collect(),
        }
    }

    /// Whether taking the writes back would give the collision that they were planned on. If not, the scene has
    /// changed or a state has been loaded since.
    pub fn fits(&self, game: &AttachedGame) -> Result<bool> {
        let writes = || self.stages.iter().flatten();
        let spans = self.guards.iter().copied().chain(writes().map(Write::span));
        let is_whole_words = |write: &Write| write.old.len() == write.new.len() && write.old.len().is_multiple_of(4);
        if !spans.clone().all(|(at, length)| game.ram.holds(at, length)) || !writes().all(is_whole_words) {
            return Ok(false);
        }
        let mut memory = MemoryCopy::read(&game.ram, spans)?;
        writes().rev().for_each(|write| memory.put(write.at, &write.old));
        let mut checksum = crc32fast::Hasher::new();
        self.guards.iter().for_each(|&(at, length)| checksum.update(memory.at(at, length)));
        Ok(checksum.finalize() == self.checksum)
    }

    /// The stages that take back whatever has landed. The game passes through the same states in reverse, but outside
    /// `Window::Held` its `polyCheckTbl` stays where it is rather than move up.
    pub fn backward(&self, game: &AttachedGame, window: Window) -> Result<Vec<Vec<Write>>> {
        const TABLE: usize = CollisionContext::SIZE - 4;
        let mut memory = MemoryCopy::read(&game.ram, self.stages.iter().flatten().map(Write::span))?;
        let mut stages = Vec::new();
        for stage in self.stages.iter().rev() {
            let mut backward = Vec::new();
            for write in stage.iter().rev() {
                let found = memory.at(write.at, write.new.len());
                let mut words = (0..found.len()).step_by(4);
                if !words.any(|k| found.u32_at(k) == write.new.u32_at(k) && found.u32_at(k) != write.old.u32_at(k)) {
                    continue;
                }
                let mut undo = write.reversed();
                let has_table = write.at == game.chain.context && found.len() == CollisionContext::SIZE;
                if has_table && window < Window::Held && undo.new.u32_at(TABLE) > found.u32_at(TABLE) {
                    undo.new[TABLE..].copy_from_slice(&found[TABLE..]);
                }
                found.copy_from_slice(&undo.new);
                backward.push(undo);
            }
            stages.push(backward);
        }
        Ok(stages)
    }
}
