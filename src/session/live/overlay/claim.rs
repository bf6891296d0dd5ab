//! Which plumb64 keeps an emulator's overlay. It is the one that was asked last, and a file in the journal's folder
//! names it, since the overlay itself goes with each scene and comes back with each loaded state.

use crate::Result;
use crate::game::Origin;
use crate::patch::JournalFolder;

/// A killed plumb64 leaves its file behind.
const MOST_FILES: usize = 64;

pub struct Claim {
    folder: JournalFolder,
    name: String,
    token: [u8; 8],
}

fn folder_in(journal: &JournalFolder) -> JournalFolder {
    journal.child("overlays")
}

fn name_of(origin: &Origin) -> String {
    origin.pid.map_or(origin.kind.name().to_owned(), |pid| pid.to_string())
}

impl Claim {
    pub fn take(journal: &JournalFolder, origin: &Origin) -> Result<Self> {
        let claim = Self { folder: folder_in(journal), name: name_of(origin), token: fastrand::u64(..).to_be_bytes() };
        claim.folder.write_bytes(&claim.name, &claim.token)?;
        claim.folder.keep_newest(MOST_FILES);
        Ok(claim)
    }

    /// Has whoever keeps this emulator's overlay stop.
    pub fn revoke(journal: &JournalFolder, origin: &Origin) {
        folder_in(journal).remove(&name_of(origin));
    }

    pub fn is_for(&self, origin: &Origin) -> bool {
        self.name == name_of(origin)
    }

    pub fn holds(&self) -> bool {
        self.folder.read_bytes(&self.name).is_ok_and(|token| token == self.token)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.holds() {
            self.folder.remove(&self.name);
        }
    }
}
