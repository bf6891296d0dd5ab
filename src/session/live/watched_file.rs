//! Reading a watched file's mesh at each save, and never half of it.

use crate::collision::Mesh;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::encoding::TEXT_LIMIT;
use crate::level::{FileKind, FileLine, Scene};
use crate::session::file_watcher::{FileWatcher, Reason};
use crate::session::source::OpenSource;
use std::path::{Path, PathBuf};

pub struct WatchedFile {
    pub path: PathBuf,
    files: FileWatcher,
    last_read: Option<Mesh>,
}

impl WatchedFile {
    pub fn new(path: &Path) -> Result<Self> {
        std::fs::metadata(files::folder_of(path)).context(format_args!("cannot watch {}", path.display()))?;
        Ok(Self { path: path.to_owned(), files: FileWatcher::new(path), last_read: None })
    }

    /// What has been saved since this was last asked, and at first the file as it is.
    pub fn next_save(&mut self, open: impl FnOnce(&Path) -> Result<OpenSource>) -> Result<Option<Scene>> {
        let Some(reason) = self.files.poll() else { return Ok(None) };
        let opened = open(&self.path);
        if self.files.has_changed() {
            return Ok(None);
        }
        let file = opened.and_then(|opened| {
            self.files.also_watch(opened.paths());
            opened.scene()
        });
        if reason == Reason::JustChanged {
            if !file.as_ref().is_ok_and(|file| self.is_surely_whole(file)) {
                return Ok(None);
            }
            self.files.has_read_it_whole();
        }
        let is_news = |file: &Scene| self.last_read.as_ref() != Some(&file.mesh);
        if reason == Reason::MakingSure && !file.as_ref().is_ok_and(is_news) {
            return Ok(None);
        }
        let file = file?;
        self.files.has_read_well();
        self.last_read = Some(file.mesh.clone());
        Ok(Some(file))
    }

    /// Whether a file that has read well cannot be the first part of a longer one.
    fn is_surely_whole(&self, file: &Scene) -> bool {
        let size = |mesh: &Mesh| (mesh.vertices.len(), mesh.triangles.len(), mesh.water_boxes.len());
        let is_as_large_as_before = self.last_read.as_ref().is_some_and(|last| size(last) == size(&file.mesh));
        let is_in_watched_file = |place: &FileLine| Path::new(&*place.file) == self.path;
        match file.source.kind {
            // The header counts the arrays, and a cut through one leaves it too short.
            FileKind::Zscene => true,
            // A cut leaves a brace open or the header missing, unless an array's rows are in a file of their own.
            FileKind::C => is_as_large_as_before || file.source.lines.iter().all(is_in_watched_file),
            FileKind::Obj => {
                let ends_a_line = || files::read(&self.path, TEXT_LIMIT).is_ok_and(|bytes| bytes.ends_with(b"\n"));
                is_as_large_as_before && ends_a_line() && !self.files.has_changed()
            }
            _ => false,
        }
    }
}
