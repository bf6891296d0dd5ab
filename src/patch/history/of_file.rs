//! The histories of scene files, ROMs and C. No stamp goes into those, so each mesh that an edit has made is listed
//! under a hash of all that is in it. Finding one takes the same time however many there are. Edits of different files
//! may make the same mesh, so a listing also says which files were read and written.

use super::folder::{JournalFolder, LISTING_VERSION};
use super::steps::History;
use super::unstamped::Unstamped;
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::formats::records::encode;
use crate::game::Stamp;
use crate::level::Scene;
use crate::{Result, text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cell::OnceCell;
use std::path::Path;

/// A mesh is listed for this many edits, and then the oldest is dropped.
const MOST_LISTED: usize = 200;

pub struct FileHistories {
    pub folder: JournalFolder,
    unstamped: OnceCell<Unstamped>,
}

/// One edit that has made a mesh, and where that left its history.
#[derive(Serialize, Deserialize)]
struct Listing {
    history: String,
    position: usize,
    /// These are as [`place_of`] words them. Version 2 has neither.
    read_from: Option<String>,
    written_to: Option<String>,
}

/// Names a scene's collision in the file at `path`, which may hold several.
fn place_of(scene: &Scene, path: &Path) -> String {
    let mut place = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()).display().to_string();
    if let Some(id) = scene.id {
        place += &format!(" --scene {id:#04X}");
    }
    if let Some(name) = &scene.source.name {
        place += &format!(" --name {name}");
    }
    place
}

fn own_place(scene: &Scene) -> Option<String> {
    scene.source.path.as_ref().map(|path| place_of(scene, path))
}

/// The latest edit that wrote this file, or that read it, as an output is often moved over its input. Any other file
/// is taken for a copy, provided that all the edits lead back to one original.
fn listing_for<'a>(scene: &Scene, listings: &'a [Listing]) -> Result<&'a Listing> {
    let place = own_place(scene);
    let is_own = |listing: &&Listing| place.is_some() && (listing.written_to == place || listing.read_from == place);
    let has_one_original = |latest: &&Listing| listings.iter().all(|listing| listing.history == latest.history);
    listings.iter().rfind(is_own).or(listings.last().filter(has_one_original)).ok_or_else(|| {
        let outputs = listings.iter().rev().filter_map(|listing| listing.written_to.as_deref()).take(4);
        error!(
            "edits of different files have made this same mesh, so this file's history is not known. Name the file \
             that the edit wrote, such as {}",
            text::one_line(&text::join(outputs, " or "))
        )
    })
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

    /// The edits that have made a mesh, the oldest first.
    fn listed(&self, name: &str) -> Result<Vec<Listing>> {
        let listings = self.listings();
        match listings.read_version(name, LISTING_VERSION) {
            Ok(listed) => Ok(listed.unwrap_or_default()),
            Err(_) => Ok(Vec::from_iter(listings.read::<Listing>(name)?)),
        }
    }

    /// The history that has made a file's mesh, at that step. `None` if none has; a failure if it is of no use.
    pub fn find(&self, scene: &Scene) -> Result<Option<History>> {
        let mesh = &scene.mesh;
        let name = listing_name(mesh);
        let listings = self.listed(&name)?;
        if listings.is_empty() {
            let new_place = || (0, self.histories().child(&format!("{:016x}", fastrand::u64(..))));
            return Ok(self.unstamped.get_or_init(|| Unstamped::read(&self.folder, new_place)).find(mesh, None));
        }
        let listing = listing_for(scene, &listings)?;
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

    /// Saves a history, and lists `mesh`, which an edit of `input` has written to `output`, as being at its position.
    pub fn save(&self, history: &mut History, mesh: &Mesh, input: &Scene, output: &Path) -> Result<()> {
        history.save()?;
        history.remove_unused_meshes();
        let (read_from, written_to) = (own_place(input), Some(place_of(input, output)));
        let name = listing_name(mesh);
        let mut listings = self.listed(&name).unwrap_or_default();
        listings.retain(|old| old.read_from != read_from || old.written_to != written_to);
        listings.push(Listing { history: history.folder().name(), position: history.position, read_from, written_to });
        listings.drain(..listings.len().saturating_sub(MOST_LISTED));
        self.listings().write_version(&name, LISTING_VERSION, &listings)
    }
}
