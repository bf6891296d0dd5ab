//! The folder that holds one scene's journals, and its lock.

use crate::error::{Context, Result};
use crate::files;
use crate::game::Chain;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Of every JSON file on a shelf.
const VERSION: u32 = 1;
pub const LIMIT: usize = 128 * files::MIB;
const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Shelf {
    pub folder: PathBuf,
    lock: Option<Rc<File>>,
}

#[derive(Serialize, serde::Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

impl Shelf {
    pub fn of_scene(chain: &Chain) -> Result<Self> {
        Self::named(&format!("{}-{:04x}", chain.layout.engine.game().id(), chain.scene_id))
    }

    pub fn named(name: &str) -> Result<Self> {
        Ok(Self { folder: files::state_dir()?.join("journal").join(name), lock: None })
    }

    /// Keeps other plumb64s out until this is dropped, or its process dies.
    pub fn lock(&mut self) -> Result<()> {
        let open = || {
            fs::create_dir_all(&self.folder)
                .and_then(|()| File::options().append(true).read(true).create(true).open(self.folder.join("lock")))
        };
        let what = format!(
            "the journal in {} cannot be written, so nothing was changed (PLUMB64_STATE_DIR moves it)",
            self.folder.display()
        );
        let (file, start) = (open().context(&what)?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if start.elapsed() < LOCK_WAIT => {
                    std::thread::sleep(Duration::from_millis(3))
                }
                Err(TryLockError::WouldBlock) => {
                    bail!(Later, "another plumb64 is editing this scene; try again when it is done")
                }
                Err(TryLockError::Error(failure)) => return Err(failure).context(what),
            }
        }
        self.lock = Some(Rc::new(file));
        Ok(())
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.folder.join(name);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = files::read(&path, LIMIT)?;
        let version = || serde_json::from_slice::<Versioned<serde::de::IgnoredAny>>(&bytes).map(|file| file.version);
        match serde_json::from_slice::<Versioned<T>>(&bytes) {
            Ok(file) if file.version == VERSION => Ok(Some(file.content)),
            _ if version().is_ok_and(|version| version > VERSION) => {
                bail!("{} is from a newer plumb64; upgrade", path.display())
            }
            _ => Err(self.damaged(name)),
        }
    }

    pub fn damaged(&self, name: &str) -> crate::Error {
        error!("the journal file {} is damaged; move it away to start afresh", self.folder.join(name).display())
    }

    pub fn put<T: Serialize>(&self, name: &str, content: &T) -> Result<()> {
        let bytes =
            serde_json::to_vec(&Versioned { version: VERSION, content }).map_err(|why| error!("{name}: {why}"))?;
        self.put_bytes(name, &bytes)
    }

    pub fn put_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        if bytes.len() > LIMIT {
            bail!("{} has reached its limit of {} MiB; move it away to start afresh", path.display(), LIMIT >> 20);
        }
        let made = fs::create_dir_all(files::folder_of(&path)).context(path.display());
        made.and_then(|()| files::write(&path, bytes)).context("the journal cannot be kept, so nothing was changed")
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        fs::remove_file(self.folder.join(name)).context(name)
    }

    /// The names in a folder of the shelf, the last changed first.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let mut entries: Vec<_> = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|about| about.modified()).ok()));
        entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}
