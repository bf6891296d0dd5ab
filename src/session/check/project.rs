//! The project that a file belongs to: the nearest `plumb64.toml` in its folder or above it.

use crate::collision::Rule;
use crate::error::{Context, Result};
use crate::formats::settings::{self, ProjectSettings};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const Z64ROM_FILES: [&str; 2] = ["z64project.toml", "z64project.cfg"];

/// Its methods take real paths, as [`real_path`] gives them.
#[derive(Default)]
pub struct Project {
    folder: PathBuf,
    pub settings: ProjectSettings,
    excluded: Patterns,
    actors: Patterns,
    /// One for each scene of the settings.
    scene_paths: Vec<Patterns>,
}

#[derive(Default)]
struct Patterns(Option<Gitignore>);

impl Patterns {
    fn new(patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            let plain = pattern.replace('\\', "/");
            let plain = plain.strip_prefix("./").map_or(plain.clone(), |rest| format!("/{rest}"));
            builder.add_line(None, &plain).map_err(|why| error!("{why}; write patterns as in .gitignore"))?;
        }
        builder.build().map(|built| Self(Some(built))).map_err(|why| error!("{why}; give fewer patterns"))
    }

    fn cover(&self, folder: &Path, path: &Path, is_folder: bool) -> bool {
        match (&self.0, path.strip_prefix(folder)) {
            (Some(patterns), Ok(inside)) => patterns.matched_path_or_any_parents(inside, is_folder).is_ignore(),
            _ => false,
        }
    }
}

impl Project {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(settings::FILE_NAME);
        let settings = ProjectSettings::read(&path)?;
        let patterns = |patterns: &[String]| Patterns::new(patterns).context(path.display());
        Ok(Self {
            folder: folder.to_owned(),
            excluded: patterns(&settings.exclude)?,
            actors: patterns(&settings.actors)?,
            scene_paths: settings.scenes.iter().map(|scene| patterns(scene.path.as_slice())).collect::<Result<_>>()?,
            settings,
        })
    }

    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.excluded.cover(&self.folder, path, is_folder)
    }

    pub fn calls_it_an_actor(&self, file: &Path) -> bool {
        self.actors.cover(&self.folder, file, false)
    }

    pub fn allows(&self, rule: Rule, file: Option<&Path>, scene_id: Option<u16>) -> bool {
        let names_it = |rules: &[String]| rules.iter().any(|name| name == rule.name());
        let mut scenes = self.settings.scenes.iter().zip(&self.scene_paths);
        names_it(&self.settings.allow)
            || scenes.any(|(scene, paths)| {
                let has_path = scene.path.is_none() || file.is_some_and(|file| paths.cover(&self.folder, file, false));
                let has_id = scene.id.is_none() || scene.id == scene_id;
                names_it(&scene.allow) && has_path && has_id
            })
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        self.settings.baseline().map(|path| self.folder.join(path))
    }
}

/// Reads each folder's settings once.
#[derive(Default)]
pub struct Projects {
    by_folder: HashMap<PathBuf, Arc<Project>>,
}

impl Projects {
    pub fn of_folder(&mut self, folder: &Path) -> Result<Arc<Project>> {
        if let Some(project) = self.by_folder.get(folder) {
            return Ok(project.clone());
        }
        let project = match folder.parent() {
            _ if folder.join(settings::FILE_NAME).is_file() => Arc::new(Project::read(folder)?),
            Some(parent) => self.of_folder(parent)?,
            None => Arc::default(),
        };
        self.by_folder.insert(folder.to_owned(), project.clone());
        Ok(project)
    }

    pub fn of_file(&mut self, file: &Path) -> Result<Arc<Project>> {
        self.of_folder(file.parent().unwrap_or(file))
    }
}

pub fn is_in_z64rom_project(file: &Path) -> bool {
    file.ancestors().skip(1).any(|folder| Z64ROM_FILES.iter().any(|name| folder.join(name).is_file()))
}

/// The one name of a file that exists: absolute, and with no links.
pub fn real_path(path: &Path) -> PathBuf {
    std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
