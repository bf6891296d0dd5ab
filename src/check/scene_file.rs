//! Reading a file's scenes as its project means them. Every command reads a file in this way.

use super::project::{Project, ProjectRoot, Projects};
use crate::Result;
use crate::collision::lint::Owner;
use crate::files::real_path;
use crate::formats::hack::HackTables;
use crate::formats::{Choice, Document};
use crate::level::{FileKind, Scene};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file that the user has named, or that a search has found.
#[derive(Debug, Clone)]
pub struct FileToRead {
    /// As it is shown.
    pub path: PathBuf,
    pub project: Arc<Project>,
    pub(super) tables: Option<Arc<HackTables>>,
    pub(super) real_path: PathBuf,
    pub(super) was_found_by_search: bool,
    /// The folder that was searched, or else the one that the user is in.
    pub(super) looked_from: PathBuf,
    /// What its SharpOcarina scene multiplies it by.
    pub(super) scale: Option<f64>,
}

impl FileToRead {
    pub fn named(path: &Path) -> Result<Self> {
        Self::new(path, &mut Projects::default())
    }

    pub(super) fn new(path: &Path, projects: &mut Projects) -> Result<Self> {
        let real = real_path(path);
        let folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
        Ok(Self {
            path: path.to_owned(),
            project: projects.of_folder(folder)?,
            tables: projects.tables_of(folder),
            real_path: real,
            was_found_by_search: false,
            looked_from: real_path(Path::new(".")),
            scale: None,
        })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// `given` are the user's own options, which go before the project's settings.
    pub fn open(&self, given: &Choice) -> Result<SceneFile> {
        let mut choice = self.project.complete(&Choice { scale: given.scale.or(self.scale), ..given.clone() });
        if choice.owner.is_none() && self.project.calls_it_an_actor(&self.real_path) {
            choice.owner = Some(Owner::Actor);
        }
        let document = Document::open_with(&self.path, &choice.defines)?;
        Ok(SceneFile { file: self.clone(), document, choice, root: ProjectRoot::around(&self.real_path) })
    }
}

pub struct SceneFile {
    pub file: FileToRead,
    pub document: Document,
    /// The user's options, with the project's settings where they say nothing.
    pub choice: Choice,
    root: ProjectRoot,
}

impl SceneFile {
    /// `choice` is this file's own, or one of its document's choices for that.
    pub fn scene(&self, choice: &Choice) -> Result<Scene> {
        Ok(self.in_its_project(self.document.mesh(&self.for_its_engine(choice))?, choice))
    }

    /// Each header of the file, or of the chosen scene of a ROM, unless one is chosen by name.
    pub(super) fn for_each_scene(&self, choice: &Choice, mut visit: impl FnMut(Result<Scene>)) {
        let visit = |read: Result<Scene>| visit(read.map(|scene| self.in_its_project(scene, choice)));
        self.document.for_each_mesh(&self.for_its_engine(choice), visit);
    }

    fn for_its_engine(&self, choice: &Choice) -> Choice {
        Choice { engine: choice.engine.or(self.root.engine), ..choice.clone() }
    }

    fn in_its_project(&self, mut scene: Scene, choice: &Choice) -> Scene {
        scene.named_engine = choice.engine;
        if scene.source.kind != FileKind::Rom {
            scene.engine = self.root.engine.or(scene.engine);
        }
        let is_bare_mesh = matches!(scene.source.kind, FileKind::C | FileKind::Obj) && scene.level.headers.is_empty();
        if choice.owner.is_none() && is_bare_mesh && self.lies_among_actors() {
            scene.owner = Owner::Actor;
        }
        scene.source.path = Some(self.real_path());
        let tables = self.file.tables.as_deref();
        if tables.is_some() || self.file.project.describes_actors() {
            self.file.project.describe_actors(&mut scene, tables);
        }
        if let Some(tables) = tables.filter(|_| choice.with_actors) {
            scene.level.object_slots = tables.object_slots();
            let exits = scene.level.headers.iter_mut().flat_map(|header| header.exits.iter_mut().flatten());
            exits.for_each(|exit| exit.leads_to = tables.destination_of(exit));
        }
        scene
    }

    /// That of its collision's file, if a scene's folder was named.
    pub fn real_path(&self) -> PathBuf {
        if self.file.real_path.is_dir() { real_path(&self.document.path) } else { self.file.real_path.clone() }
    }

    /// Decompilations and z64rom keep actors' collision in folders of their own, and its C or OBJ says nothing of its
    /// use. The folders that the whole project lies in say nothing either.
    fn lies_among_actors(&self) -> bool {
        const DEEPEST: usize = 4;
        let top = match &self.root.folder {
            Some(root) => root,
            None if self.file.was_found_by_search => self.file.looked_from.parent().unwrap_or(&self.file.looked_from),
            None => &self.file.looked_from,
        };
        let real_path = self.real_path();
        let inside = real_path.strip_prefix(top).unwrap_or(Path::new(""));
        for folder in inside.ancestors().skip(1).take(DEEPEST).filter_map(|folder| folder.file_name()?.to_str()) {
            match folder {
                "objects" | "object" | "actors" | "actor" | "overlays" => return true,
                "scenes" | "scene" | "maps" => return false,
                _ => {}
            }
        }
        false
    }
}
