//! A folder of the journal: versioned JSON files, stored meshes, and a lock.

use crate::collision::Mesh;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::{image, zscene};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const VERSION: u32 = 2;
/// Only the listings of files' meshes have changed since version 2.
pub const LISTING_VERSION: u32 = 3;
const LIMIT: usize = 128 * files::MIB;
const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JournalFolder {
    path: PathBuf,
}

/// Keeps other plumb64s out of a folder until it is dropped, or its process dies.
pub struct Lock {
    _file: File,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

impl JournalFolder {
    /// The whole journal, in a state folder.
    pub fn in_state_folder(state: &Path) -> Self {
        Self { path: state.join("journal") }
    }

    pub fn child(&self, name: &str) -> Self {
        Self { path: self.path.join(name) }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn lock(&self) -> Result<Lock> {
        let lock = self.lock_within("lock", LOCK_WAIT)?;
        lock.ok_or_else(|| error!(Later, "another plumb64 is editing this scene; try again when it is done"))
    }

    /// `None` if another has the lock of this name for all of that time.
    pub fn lock_within(&self, name: &str, wait: Duration) -> Result<Option<Lock>> {
        let failure = format!(
            "the journal in {} cannot be written, so nothing was changed (PLUMB64_STATE_DIR moves it)",
            self.path.display()
        );
        fs::create_dir_all(&self.path).context(&failure)?;
        let file = File::options().append(true).read(true).create(true).open(self.path.join(name)).context(&failure)?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lock { _file: file })),
                Err(TryLockError::WouldBlock) if start.elapsed() < wait => std::thread::sleep(Duration::from_millis(3)),
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(cause)) => return Err(cause).context(failure),
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).is_file()
    }

    /// `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.read_version(name, VERSION)
    }

    pub fn read_version<T: DeserializeOwned>(&self, name: &str, version: u32) -> Result<Option<T>> {
        if !self.has(name) {
            return Ok(None);
        }
        let path = self.path.join(name);
        let bytes = files::read(&path, LIMIT)?;
        if let Ok(file) = serde_json::from_slice::<Versioned<T>>(&bytes)
            && file.version == version
        {
            return Ok(Some(file.content));
        }
        if serde_json::from_slice::<Versioned<IgnoredAny>>(&bytes).is_ok_and(|file| file.version > LISTING_VERSION) {
            bail!("{} is from a newer plumb64; upgrade", path.display());
        }
        Err(self.damaged(name))
    }

    pub fn read_mesh(&self, name: &str) -> Result<Mesh> {
        let read = || {
            let bytes = image::gunzip(&self.read_bytes(name).ok()?).ok()?;
            Some(zscene::Binary::scene(&bytes)?.read(None).ok()?.mesh)
        };
        read().ok_or_else(|| self.damaged(name))
    }

    pub fn read_bytes(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.path.join(name), LIMIT)
    }

    pub fn damaged(&self, name: &str) -> crate::Error {
        error!("the journal file {} is damaged", self.path.join(name).display())
    }

    pub fn write<T: Serialize>(&self, name: &str, content: &T) -> Result<()> {
        self.write_version(name, VERSION, content)
    }

    pub fn write_version<T: Serialize>(&self, name: &str, version: u32, content: &T) -> Result<()> {
        let bytes = serde_json::to_vec(&Versioned { version, content });
        self.write_bytes(name, &bytes.map_err(|why| error!("{name}: {why}"))?)
    }

    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        const FAILURE: &str = "the journal cannot be kept, so nothing was changed";
        let path = self.path.join(name);
        if bytes.len() > LIMIT {
            bail!("{} has reached its limit of {} MiB; move it away to start afresh", path.display(), LIMIT >> 20);
        }
        fs::create_dir_all(&self.path).context(self.path.display()).context(FAILURE)?;
        files::write(&path, bytes).context(FAILURE)
    }

    /// Removes a file or a folder. One that stays behind does no harm, so a failure is not reported.
    pub fn remove(&self, name: &str) {
        let path = self.path.join(name);
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// The names in the folder, the last changed first.
    pub fn names_by_age(&self) -> Vec<String> {
        let changed = |name: &String| fs::metadata(self.path.join(name)).and_then(|about| about.modified()).ok();
        let mut names = self.names();
        names.sort_by_cached_key(|name| std::cmp::Reverse(changed(name)));
        names
    }

    /// Removes all but the `count` entries that changed last.
    pub fn keep_newest(&self, count: usize) {
        if self.names().len() > count {
            self.names_by_age().iter().skip(count).for_each(|name| self.remove(name));
        }
    }
}
