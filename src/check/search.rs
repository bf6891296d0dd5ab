//! From the paths that the user gave to the files that hold collision.

use super::project::Projects;
use super::sniff::{FileContents, sniff};
use super::{CheckDocument, CheckOptions, FileToRead, Interrupt, folder};
use crate::error::{Context, Result};
use crate::files::{self, real_path};
use crate::formats::sharpocarina_scene::CollisionModel;
use crate::text;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Where a decompilation's build puts the game's own scenes, and what it makes of them.
const BUILD_FOLDERS: [&str; 2] = ["build", "extracted"];

#[derive(Default)]
pub struct FileSearch {
    pub files: Vec<FileToRead>,
    pub failures: Vec<String>,
    /// The OBJ files that were taken for visible models.
    visible_models: Vec<PathBuf>,
    /// The files with collision that git ignores.
    ignored: Vec<PathBuf>,
    projects: Projects,
    seen: HashSet<PathBuf>,
}

struct Sniffed {
    path: PathBuf,
    contents: FileContents,
}

/// A file that holds collision, with what its SharpOcarina scene multiplies it by.
type FoundFile = (PathBuf, Option<f64>);

impl FileSearch {
    pub fn run(options: &CheckOptions) -> Result<Self> {
        let mut search = Self::default();
        let mut folders = Vec::new();
        for path in &options.paths {
            if std::fs::metadata(path).context(format_args!("cannot read {}", path.display()))?.is_dir() {
                folders.push(path);
            } else if search.seen.insert(real_path(path)) {
                search.files.push(FileToRead::new(path, &mut search.projects)?);
            }
        }
        for folder in folders {
            search.add_folder(folder, &options.interrupt)?;
        }
        search.visible_models.retain(|path| search.seen.insert(real_path(path)));
        search.ignored.retain(|path| search.seen.insert(real_path(path)));
        Ok(search)
    }

    fn add_folder(&mut self, folder: &Path, interrupt: &Interrupt) -> Result<()> {
        let listing = folder::list(folder, &mut self.projects, interrupt)?;
        self.failures.extend(listing.failures);
        let (mut found, visible_models) = collision_among(folder, &listing.files, interrupt)?;
        self.visible_models.extend(visible_models);
        let (mut ignored, _) = collision_among(folder, &listing.ignored, interrupt)?;
        if found.is_empty() {
            // The user cannot have meant anything else.
            found = ignored.extract_if(.., |(path, _)| !is_built(path)).collect();
        }
        self.ignored.extend(ignored.into_iter().map(|(path, _)| path));

        let looked_from = real_path(folder);
        for (path, scale) in found {
            let file = FileToRead::new(&path, &mut self.projects)?;
            if self.seen.insert(file.real_path.clone()) {
                self.files.push(FileToRead {
                    was_found_by_search: true,
                    looked_from: looked_from.clone(),
                    scale,
                    ..file
                });
            }
        }
        Ok(())
    }

    pub fn add_what_it_passed_over(&self, document: &mut CheckDocument, not_extracted: usize) {
        if not_extracted > 0 {
            document
                .not_looked_at
                .push(format!("{} whose assets are not extracted", text::count(not_extracted, "C file")));
        }
        document.ignored = self.ignored.iter().map(|path| path.display().to_string()).collect();
        document.has_ignored_own_scenes = self.ignored.iter().any(|path| !is_built(path));
        if let Some(shown) = self.ignored.iter().min_by_key(|path| is_built(path)) {
            let more = if self.ignored.len() > 1 { " and more" } else { "" };
            let (count, name) = (text::count(self.ignored.len(), "file"), text::one_line(&shown.to_string_lossy()));
            document.not_looked_at.push(format!("{count} with collision that git ignores ({name}{more})"));
        }
        for name in &document.ignored {
            document
                .notes
                .push(format!("{name}: git ignores it; name it to have it checked, or `exclude` it in plumb64.toml"));
        }
        if !self.visible_models.is_empty() {
            document.not_looked_at.push(text::count(self.visible_models.len(), "visible model"));
        }
        for model in &self.visible_models {
            document.notes.push(format!("{}: taken for a visible model; name it to have it checked", model.display()));
        }
    }
}

fn is_built(ignored: &Path) -> bool {
    ignored.iter().any(|part| BUILD_FOLDERS.iter().any(|folder| part == *folder))
}

/// Those of a folder's files that hold collision, and the visible models.
fn collision_among(folder: &Path, files: &[PathBuf], interrupt: &Interrupt) -> Result<(Vec<FoundFile>, Vec<PathBuf>)> {
    let look_at = |file: &PathBuf| {
        interrupt.fail_if_requested()?;
        let path = folder.strip_prefix(".").unwrap_or(folder).join(file);
        Ok(Sniffed { contents: sniff(&path), path })
    };
    let sniffed: Vec<Sniffed> = files.par_iter().map(look_at).collect::<Result<_>>()?;
    let scenes = SharpOcarinaScenes::among(&sniffed);
    let (mut found, mut visible_models) = (Vec::new(), Vec::new());
    for Sniffed { path, contents } in &sniffed {
        let model = scenes.model_at(path);
        let is_visible_model = match contents {
            FileContents::Nothing | FileContents::SharpOcarinaScene(_) => continue,
            FileContents::Collision => false,
            FileContents::Model { looks_like_collision } => {
                model.is_none() && (!looks_like_collision || scenes.folders.contains(files::folder_of(path)))
            }
        };
        if is_visible_model {
            visible_models.push(path.clone());
        } else {
            found.push((path.clone(), model.and_then(|model| model.scale)));
        }
    }
    Ok((found, visible_models))
}

/// A scene names its collision, so the other models beside it are its rooms.
#[derive(Default)]
struct SharpOcarinaScenes<'a> {
    folders: HashSet<&'a Path>,
    /// By real path in lower case, as Windows ignores case.
    models: HashMap<String, &'a CollisionModel>,
}

impl<'a> SharpOcarinaScenes<'a> {
    fn among(sniffed: &'a [Sniffed]) -> Self {
        let mut scenes = Self::default();
        for Sniffed { path, contents } in sniffed {
            let FileContents::SharpOcarinaScene(model) = contents else { continue };
            let folder = files::folder_of(path);
            let mut named = folder.join(&model.path);
            if !files::folder_of(&named).is_dir() {
                named = folder.join(named.file_name().unwrap_or_default());
            }
            scenes.folders.insert(folder);
            scenes.models.entry(Self::key(&named)).or_insert(model);
        }
        scenes
    }

    fn model_at(&self, path: &Path) -> Option<&'a CollisionModel> {
        if self.models.is_empty() {
            return None;
        }
        self.models.get(&Self::key(path)).copied()
    }

    fn key(path: &Path) -> String {
        let real = real_path(files::folder_of(path)).join(path.file_name().unwrap_or_default());
        real.to_string_lossy().to_lowercase()
    }
}
