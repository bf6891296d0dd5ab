//! Noticing that a file, or one that it includes, has been saved. It polls, since no change events cross between WSL
//! and Windows.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// A file must stay unchanged this long before it is read, unless its contents show that it is whole.
const SETTLE: Duration = Duration::from_millis(120);
/// A file that has shrunk may be the first piece of a slow export, and half an OBJ is a valid one.
const SETTLE_SHRUNK: Duration = Duration::from_millis(1000);
/// Longer files, such as ROMs, are not worth reading on the chance that they are whole.
const QUICK_TO_READ: u64 = 4 << 20;
/// The coarsest file times. A second save within this of the first can leave the same ones.
const TIME_STEP: Duration = Duration::from_secs(2);

#[derive(PartialEq)]
struct FileState {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It has only just changed, and may be half written. What is read counts only if it is surely all of it.
    JustChanged,
    Saved,
    /// It looks unchanged, and is read once more in case it was saved twice in quick succession.
    MakingSure,
}

struct NextRead {
    at: Instant,
    reason: Reason,
}

pub struct FileWatcher {
    /// The file and those that it includes. One that is missing for a moment stays watched.
    paths: Vec<PathBuf>,
    seen: Vec<Option<FileState>>,
    next_read: Option<NextRead>,
    /// Their length in all when they last read well.
    good_length: u64,
}

impl FileWatcher {
    pub fn new(path: &Path) -> Self {
        let next_read = Some(NextRead { at: Instant::now(), reason: Reason::Saved });
        Self { next_read, ..Self::of_files(vec![path.to_owned()]) }
    }

    /// For files that have just been read.
    pub fn of_files(paths: Vec<PathBuf>) -> Self {
        let mut watcher = Self { paths, seen: Vec::new(), next_read: None, good_length: 0 };
        watcher.seen = watcher.look();
        watcher
    }

    fn look(&self) -> Vec<Option<FileState>> {
        let state = |path: &PathBuf| {
            let about = std::fs::metadata(path).ok()?;
            Some(FileState { length: about.len(), modified: about.modified().ok(), created: about.created().ok() })
        };
        self.paths.iter().map(state).collect()
    }

    fn length(&self) -> u64 {
        self.seen.iter().flatten().map(|file| file.length).sum()
    }

    /// Why the file is to be read now, if it is.
    pub fn poll(&mut self) -> Option<Reason> {
        let (found, now) = (self.look(), Instant::now());
        if found != self.seen {
            self.seen = found;
            let has_shrunk = self.length() * 4 < self.good_length * 3;
            let wait = if has_shrunk { SETTLE_SHRUNK } else { SETTLE };
            self.next_read = Some(NextRead { at: now + wait, reason: Reason::Saved });
            return Some(Reason::JustChanged).filter(|_| !has_shrunk && self.length() <= QUICK_TO_READ);
        }
        let reason = self.next_read.take_if(|next| next.at <= now)?.reason;
        if reason == Reason::Saved {
            self.next_read = Some(NextRead { at: now + TIME_STEP, reason: Reason::MakingSure });
        }
        Some(reason)
    }

    /// Whether a file has changed since the last poll, so that what was read meanwhile may be half of it.
    pub fn has_changed(&self) -> bool {
        self.look() != self.seen
    }

    pub fn also_watch(&mut self, includes: Vec<PathBuf>) {
        for path in includes {
            if !self.paths.contains(&path) {
                self.paths.push(path);
            }
        }
        self.seen = self.look();
    }

    pub fn has_read_well(&mut self) {
        self.good_length = self.length();
    }

    /// What was read just after the change was all of it, so the wait for it to settle is called off.
    pub fn has_read_it_whole(&mut self) {
        self.next_read = Some(NextRead { at: Instant::now() + TIME_STEP, reason: Reason::MakingSure });
    }
}
