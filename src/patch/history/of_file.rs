//! The histories of scene files, ROMs and C. No stamp goes into those, so each mesh that an edit has made is listed
//! under a hash of all that is in it. Finding one takes the same time however many there are.

use super::folder::JournalFolder;
use super::steps::History;
use super::unstamped::Unstamped;
use crate::Result;
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::formats::records::encode;
use crate::game::Stamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cell::OnceCell;

pub struct FileHistories {
    pub folder: JournalFolder,
    unstamped: OnceCell<Unstamped>,
}

/// Where a mesh is in a history.
#[derive(Serialize, Deserialize)]
struct Listing {
    history: String,
    position: usize,
}

/// A reader keeps only the surface types in use, so each triangle's own counts and the table does not.
fn listing_name(mesh: &Mesh) -> String {
    let surfaces: Vec<_> = (0..mesh.triangles.len()).map(|i| mesh.surface(i).unwrap_or_default()).collect();
    let mut hash = Sha256::new();
    for part in [encode(&mesh.vertices), encode(&mesh.triangles), encode(&surfaces), encode(&mesh.water_boxes)] {
        hash.update(part);
    }
    hash.update(encode(&[mesh.bounds.min, mesh.bounds.max]));
    format!("{}.json", hex::encode(&hash.finalize()[..12]))
}

impl FileHistories {
    pub fn of(journal: &JournalFolder) -> Self {
        Self { folder: journal.child("files"), unstamped: OnceCell::new() }
    }

    fn histories(&self) -> JournalFolder {
        self.folder.child("histories")
    }

    fn listings(&self) -> JournalFolder {
        self.folder.child("meshes")
    }

    /// The history that has made `mesh`, at that step. `None` if none has; a failure if it is of no use.
    pub fn find(&self, mesh: &Mesh) -> Result<Option<History>> {
        let name = listing_name(mesh);
        let Some(listing) = self.listings().read::<Listing>(&name)? else {
            let new_place = || (0, self.histories().child(&format!("{:016x}", fastrand::u64(..))));
            return Ok(self.unstamped.get_or_init(|| Unstamped::read(&self.folder, new_place)).find(mesh, None));
        };
        if !listing.history.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(self.listings().damaged(&name));
        }
        let history = History::open(&self.histories().child(&listing.history))?;
        let is_here = |history: &History| {
            history.has(listing.position) && history.fingerprint_at(listing.position) == fingerprint(mesh)
        };
        Ok(history.filter(is_here).map(|history| history.at(listing.position)))
    }

    /// The history whose original is `mesh`. Editing one file again and again adds branches to a single history.
    pub fn start(&self, mesh: &Mesh) -> History {
        let folder_for = |name: &str| self.histories().child(name.split('.').next().unwrap_or_default());
        let new = History::new(mesh, 0, false, Stamp::default(), folder_for);
        History::open(new.folder()).ok().flatten().filter(|old| !old.is_full()).unwrap_or(new)
    }

    /// Saves a history, and lists `mesh` as being at its position.
    pub fn save(&self, history: &mut History, mesh: &Mesh) -> Result<()> {
        history.save()?;
        history.remove_unused_meshes();
        let listing = Listing { history: history.folder().name(), position: history.position };
        self.listings().write(&listing_name(mesh), &listing)
    }
}
