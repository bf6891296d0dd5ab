//! The scenes of the files that a dashboard was opened on. One is shown, and their edits stay in memory.

use super::current::FindingsKeeper;
use super::event::Event;
use super::file_watcher::{FileWatcher, Reason};
use super::source::OpenSource;
use super::unsaved::UnsavedEdits;
use super::workspace::Workspace;
use crate::check::{CheckDocument, CheckOptions, CheckedScene, FileToRead, Findings, WalkStatus};
use crate::collision::delta::changed_triangles;
use crate::collision::{Mesh, Severity};
use crate::formats::Choice;
use crate::level::Scene;
use crate::patch::{History, NewStep};
use crate::{Result, files, text};
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const WHILE_WALKING: Duration = Duration::from_millis(50);
const OTHERWISE: Duration = Duration::from_millis(300);

#[derive(Debug, Clone)]
pub struct ListedScene {
    pub title: String,
    pub triangles: usize,
    pub errors: usize,
    /// Housekeeping is left out.
    pub warnings: usize,
    file: FileToRead,
    /// The user's options, with this scene chosen among those of its file.
    choice: Choice,
}

pub struct OpenScene {
    listed: ListedScene,
    /// As its file had it.
    pub original: Mesh,
    pub checked: Arc<CheckedScene>,
    /// It is never stored.
    pub history: History,
    /// The mesh that was exported last.
    exported: Option<Mesh>,
    /// Where the user has asked for it to be walked from.
    pub start: Option<[f32; 3]>,
    files: FileWatcher,
    /// Its file has been saved since it was read.
    is_outdated: bool,
}

pub struct OpenScenes {
    pub listed: Vec<ListedScene>,
    /// The one that is shown, and all that have edits, by their places in the list.
    open: BTreeMap<usize, OpenScene>,
    shown: Option<usize>,
    pub keeper: FindingsKeeper,
    told: Option<Arc<Findings>>,
    told_unsaved: usize,
}

impl ListedScene {
    /// Its title leaves out the folder that was opened, or that the file which was opened lies in.
    fn of(document: &CheckDocument, index: usize, workspace: &Workspace) -> Option<Self> {
        let (scene, given) = (&document.scenes[index], &workspace.settings.choice);
        let file = scene.file.clone()?;
        let own = document.findings.iter().filter(|finding| finding.scene == index && !finding.housekeeping);
        let count = |severity: Severity| own.clone().filter(|finding| finding.severity == severity).count();
        let short = match workspace.files() {
            [opened] => file.path.strip_prefix(if opened.is_dir() { opened } else { files::folder_of(opened) }).ok(),
            _ => None,
        };
        let (name, scene_id) = (scene.header.clone().or(given.name.clone()), scene.scene_id.or(given.scene));
        Some(Self {
            title: scene.title_as(Some(short.unwrap_or(&file.path).display().to_string())),
            triangles: scene.triangles,
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            choice: Choice { name, scene: scene_id, with_actors: true, ..given.clone() },
            file,
        })
    }
}

impl OpenScene {
    fn read(workspace: &Workspace, listed: &ListedScene) -> Result<Self> {
        let source = OpenSource::of_open_file(workspace, listed.file.open(&listed.choice)?)?;
        // Edits change the mesh, so a saved game's lookup would no longer be its own.
        let scene = Scene { lookup: None, ..source.scene()? };
        Ok(Self {
            listed: listed.clone(),
            original: scene.mesh.clone(),
            history: History::in_memory(&scene.mesh),
            checked: Arc::new(CheckedScene::new(scene, listed.title.clone())),
            exported: None,
            start: None,
            files: FileWatcher::of_files(source.paths()),
            is_outdated: false,
        })
    }

    pub fn mesh(&self) -> &Mesh {
        &self.checked.scene.mesh
    }

    pub fn is_edited(&self) -> bool {
        *self.mesh() != self.original
    }

    fn has_unsaved_edits(&self) -> bool {
        self.is_edited() && self.exported.as_ref() != Some(self.mesh())
    }

    pub fn set_mesh(&mut self, mesh: Mesh) {
        let scene = Scene { mesh, ..self.checked.scene.clone() };
        self.checked = Arc::new(CheckedScene::new(scene, self.listed.title.clone()));
    }

    fn unsaved_edits(&self) -> Result<UnsavedEdits> {
        UnsavedEdits::of(&self.listed.file.path, &self.listed.choice)
    }

    /// Makes what an earlier run left unsaved the step to redo. Returns what the user should know of that.
    fn offer_unsaved(&mut self) -> Option<String> {
        let edited = match self.unsaved_edits().ok()?.recover(&self.original) {
            Ok(edited) => edited?,
            Err(failure) => return Some(failure.to_string()),
        };
        let (label, triangles) =
            ("the unsaved edits of an earlier run".into(), changed_triangles(&self.original, &edited));
        self.history.push(NewStep { label, triangles, old: &self.original, new: &edited, is_load: false });
        self.history.position = 0;
        Some("An earlier run left unsaved edits to this scene; U brings them back.".into())
    }

    /// Brings the state folder's patch of the unsaved edits up to date, and returns where that is.
    pub fn keep_unsaved(&self) -> Result<PathBuf> {
        let unsaved = self.unsaved_edits()?;
        if self.has_unsaved_edits() {
            unsaved.keep(&self.original, self.mesh())?;
        } else {
            unsaved.forget();
        }
        Ok(unsaved.path)
    }

    /// Takes the mesh as it is for saved.
    pub fn mark_saved(&mut self) {
        if self.is_edited() {
            self.exported = Some(self.mesh().clone());
            let _ = self.keep_unsaved();
        }
    }

    /// Its file as it is now, provided that this still has the mesh that the edits were made on.
    pub fn source_now(&self, workspace: &Workspace) -> Result<OpenSource> {
        let source = OpenSource::of_open_file(workspace, self.listed.file.open(&self.listed.choice)?)?;
        if source.scene()?.mesh != self.original {
            bail!(
                "{} has changed since it was read, and this export would lack those changes. Export a .patch, and \
                 `apply` that to the new file.",
                self.listed.title
            );
        }
        Ok(source)
    }
}

impl OpenScenes {
    /// Finds them as `check` does. A sole scene is opened; of several, the front end is offered the choice.
    pub fn find(workspace: &Workspace) -> Result<Self> {
        let paths: Vec<PathBuf> = workspace.files().to_vec();
        let document =
            super::commands::check::check_paths(workspace, &CheckOptions { paths, ..CheckOptions::default() })?;
        if let Some(first) = document.unreadable.first() {
            workspace.note(format!("{} could not be read: {first}", text::count(document.unreadable.len(), "file")));
        }
        let listed =
            (0..document.scenes.len()).filter_map(|index| ListedScene::of(&document, index, workspace)).collect();
        let keeper = FindingsKeeper::default();
        let mut scenes = Self { listed, open: BTreeMap::new(), shown: None, keeper, told: None, told_unsaved: 0 };
        match scenes.listed.len() {
            1 => scenes.show(workspace, 0)?,
            _ => workspace.tell(Event::Scenes(scenes.listed.clone())),
        }
        Ok(scenes)
    }

    pub fn show(&mut self, workspace: &Workspace, number: usize) -> Result<()> {
        let listed = self.listed.get(number).ok_or_else(|| error!("there is no scene {number} in the list"))?;
        if let Entry::Vacant(place) = self.open.entry(number) {
            let mut scene = OpenScene::read(workspace, listed)?;
            scene.offer_unsaved().into_iter().for_each(|words| workspace.note(words));
            place.insert(scene);
        }
        self.open.retain(|&other, scene| other == number || scene.is_edited());
        self.shown = Some(number);
        Ok(())
    }

    pub fn shown(&mut self) -> Result<&mut OpenScene> {
        self.shown.and_then(|number| self.open.get_mut(&number)).ok_or_else(|| error!("Pick a scene first."))
    }

    /// The one that is shown, and the others of its file that have edits.
    pub fn of_shown_file(&mut self) -> Result<Vec<&mut OpenScene>> {
        let path = self.shown()?.listed.file.path.clone();
        Ok(self.open.values_mut().filter(|scene| scene.listed.file.path == path).collect())
    }

    pub fn discard_edits(&mut self) {
        self.open.values_mut().for_each(OpenScene::mark_saved);
    }

    /// What has become of the edits that are not saved.
    pub fn close(&self) -> Vec<String> {
        let note = |scene: &OpenScene| match scene.keep_unsaved() {
            Ok(patch) => format!(
                "the unsaved edits to {} are kept in {}; open the scene again and press U, or `apply` that patch",
                scene.listed.title,
                patch.display()
            ),
            Err(failure) => format!("the unsaved edits to {} are lost: {failure}", scene.listed.title),
        };
        self.open.values().filter(|scene| scene.has_unsaved_edits()).map(note).collect()
    }

    /// Tells the front end what has changed, and returns how long to wait before the next poll.
    pub fn poll(&mut self, workspace: &Workspace) -> Duration {
        let Some(scene) = self.shown.and_then(|number| self.open.get_mut(&number)) else { return OTHERWISE };
        let was_saved = scene.files.poll() == Some(Reason::Saved);
        scene.is_outdated |= was_saved;
        let mut note = None;
        if scene.is_edited() {
            note = was_saved.then(|| "The file has changed, and is not read again while the scene has edits.".into());
        } else if std::mem::take(&mut scene.is_outdated) {
            note = Some(match OpenScene::read(workspace, &scene.listed) {
                Ok(again) => {
                    *scene = OpenScene { start: scene.start, ..again };
                    self.keeper.was_saved = true;
                    "The file has changed, and was read again.".into()
                }
                Err(failure) => failure.to_string(),
            });
        }

        let current = self.keeper.step(workspace, &scene.checked, None, scene.start);
        let is_walking = matches!(current.findings.walk, WalkStatus::UnderWay);
        if self.told.replace(current.findings.clone()).is_none_or(|told| !Arc::ptr_eq(&told, &current.findings)) {
            workspace.tell(Event::Scene(Box::new(current)));
            workspace.tell(Event::History { applied: scene.history.entries(), redoable: scene.history.redoable() });
        }
        self.keeper.tell_news(workspace);
        note.into_iter().for_each(|words: String| workspace.note(words));
        let unsaved = self.open.values().filter(|scene| scene.has_unsaved_edits()).count();
        if std::mem::replace(&mut self.told_unsaved, unsaved) != unsaved {
            workspace.tell(Event::UnsavedScenes(unsaved));
        }
        if is_walking { WHILE_WALKING } else { OTHERWISE }
    }
}
