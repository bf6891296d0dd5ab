//! Edits to a file's scene that no export has yet. After each edit they are kept as a patch in the state folder, so
//! that they outlast a signal, a closed terminal or a crash.

use crate::collision::Mesh;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::patch_file::PatchFile;
use crate::formats::{Choice, encoding};
use std::path::{Path, PathBuf};

pub struct UnsavedEdits {
    pub path: PathBuf,
}

impl UnsavedEdits {
    pub fn of(file: &Path, choice: &Choice) -> Result<Self> {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let (header, scene) = (choice.name.as_deref().unwrap_or_default(), choice.scene.map_or(-1, i32::from));
        let hash = crc32fast::hash(format!("{} {header} {scene}", file.display()).as_bytes());
        let name = format!("{}-{hash:08x}.patch", file.file_stem().unwrap_or_default().display());
        Ok(Self { path: files::state_dir()?.join("unsaved").join(name) })
    }

    pub fn keep(&self, original: &Mesh, edited: &Mesh) -> Result<()> {
        let folder = files::folder_of(&self.path);
        std::fs::create_dir_all(folder).context(format_args!("cannot create {}", folder.display()))?;
        files::write(&self.path, PatchFile::between(original, edited).to_text().as_bytes())
    }

    pub fn forget(&self) {
        let _ = std::fs::remove_file(&self.path);
    }

    /// `original` with the edits that an earlier run has left, if it lacks them.
    pub fn recover(&self, original: &Mesh) -> Result<Option<Mesh>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let edited = encoding::read(&self.path).and_then(|text| PatchFile::parse(&text)?.apply(original));
        let edited = edited.map_err(|_| {
            error!("An earlier run left unsaved edits, which no longer fit this scene, in {}", self.path.display())
        })?;
        Ok(Some(edited).filter(|edited| edited != original))
    }
}
