//! From the paths that the user gave to the files that hold collision.

use super::options::CheckOptions;
use super::project::{Project, Projects, real_path};
use super::sniff::{Extension, Holds, sniff};
use super::walk::walk;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::sharpocarina_scene::CollisionModel;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// `--file`, which ends the command if it cannot be read.
    Source,
    Named,
    Found,
}

/// A file to check.
pub struct Target {
    /// As it is shown.
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub origin: Origin,
    pub project: Arc<Project>,
    /// What its SharpOcarina scene multiplies it by.
    pub scale: Option<f64>,
    /// It cannot be read until the build has extracted a ROM's assets.
    pub needs_extracted_assets: bool,
}

#[derive(Default)]
pub struct Search {
    pub targets: Vec<Target>,
    pub failures: Vec<String>,
    /// The OBJ files that were taken for visible models.
    pub visible_models: Vec<PathBuf>,
    projects: Projects,
    seen: HashSet<PathBuf>,
}

struct Sniffed {
    path: PathBuf,
    holds: Holds,
}

impl Search {
    pub fn run(sources: &[PathBuf], options: &CheckOptions) -> Result<Self> {
        let mut search = Self::default();
        for path in sources {
            search.add(path, Origin::Source)?;
        }
        let mut folders = Vec::new();
        for path in &options.paths {
            if std::fs::metadata(path).context(format_args!("cannot read {}", path.display()))?.is_dir() {
                folders.push(path);
            } else {
                search.add(path, Origin::Named)?;
            }
        }
        for folder in folders {
            search.add_folder(folder, options)?;
        }
        search.visible_models.retain(|path| search.seen.insert(real_path(path)));
        Ok(search)
    }

    /// `None` if the file is there already.
    fn add(&mut self, path: &Path, origin: Origin) -> Result<Option<&mut Target>> {
        let real_path = real_path(path);
        if !self.seen.insert(real_path.clone()) && origin != Origin::Source {
            return Ok(None);
        }
        let project = self.projects.of_file(&real_path)?;
        let path = path.to_owned();
        self.targets.push(Target { path, real_path, origin, project, scale: None, needs_extracted_assets: false });
        Ok(self.targets.last_mut())
    }

    fn add_folder(&mut self, folder: &Path, options: &CheckOptions) -> Result<()> {
        let walked = walk(folder, |file| Extension::of(file).is_some(), &mut self.projects, &options.interrupt)?;
        self.failures.extend(walked.failures);
        let look_at = |file: &PathBuf| {
            options.interrupt.fail_if_requested()?;
            let path = folder.strip_prefix(".").unwrap_or(folder).join(file);
            Ok(Sniffed { holds: sniff(&path), path })
        };
        let sniffed: Vec<Sniffed> = walked.files.par_iter().map(look_at).collect::<Result<_>>()?;
        let scenes = SharpOcarinaScenes::among(&sniffed);
        for Sniffed { path, holds } in &sniffed {
            let model = scenes.model_at(path);
            let is_visible_model = match holds {
                Holds::Nothing | Holds::SharpOcarinaScene(_) => continue,
                Holds::Collision | Holds::ExtractedCollision => false,
                Holds::Model { looks_like_collision } => {
                    model.is_none() && (!looks_like_collision || scenes.folders.contains(files::folder_of(path)))
                }
            };
            if is_visible_model {
                self.visible_models.push(path.clone());
                continue;
            }
            if let Some(target) = self.add(path, Origin::Found)? {
                target.scale = model.and_then(|model| model.scale);
                target.needs_extracted_assets = matches!(holds, Holds::ExtractedCollision);
            }
        }
        Ok(())
    }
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
        for Sniffed { path, holds } in sniffed {
            let Holds::SharpOcarinaScene(model) = holds else { continue };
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
