//! One scene of a file, with the edits that have been made to it in memory.

use crate::collision::delta::{changed_triangles, fingerprint};
use crate::collision::queries::World;
use crate::collision::{Lists, Mesh};
use crate::formats::{Choice, Document};
use crate::game::AttachedGame;
use crate::game::moving::Gauge;
use crate::level::Scene;
use crate::patch::{Edit, Edited, Entry};
use crate::session::file_scene::{FileScene, MeshSource};
use crate::session::subject::scene_as_file;
use crate::session::unsaved::UnsavedEdits;
use crate::session::workspace::Workspace;
use crate::{Result, files, text};
use std::path::PathBuf;
use std::rc::Rc;

/// Each keeps a whole mesh.
const MOST_STEPS: usize = 500;

pub struct OpenScene {
    pub document: Rc<Document>,
    pub choice: Choice,
    pub original: Scene,
    steps: Vec<(Entry, Mesh)>,
    /// How many of the steps are applied.
    position: usize,
    /// The mesh that the file has, or that was exported last.
    saved: Mesh,
    /// Where the user has asked for it to be walked from.
    pub start: Option<[f32; 3]>,
}

impl OpenScene {
    pub fn read(workspace: &Workspace, document: Rc<Document>, source: &MeshSource) -> Result<Self> {
        let file = match document.image() {
            Some(image) => scene_as_file(&AttachedGame::of_image(image, &workspace.profiles)?)?,
            None => document.mesh(&source.choice)?,
        };
        let original = Scene { engine: source.engine, owner: source.owner, ..file };
        let (choice, saved) = (source.choice.clone(), original.mesh.clone());
        Ok(Self { document, choice, original, steps: Vec::new(), position: 0, saved, start: None })
    }

    pub fn mesh(&self) -> &Mesh {
        self.steps[..self.position].last().map_or(&self.original.mesh, |(_, mesh)| mesh)
    }

    pub fn is_edited(&self) -> bool {
        *self.mesh() != self.original.mesh
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.is_edited() && *self.mesh() != self.saved
    }

    pub fn applied(&self) -> Vec<Entry> {
        self.steps[..self.position].iter().map(|(entry, _)| entry.clone()).collect()
    }

    pub fn redoable(&self) -> Option<String> {
        self.steps.get(self.position).map(|(entry, _)| entry.label.clone())
    }

    /// Returns what was done, in words.
    pub fn edit(&mut self, edit: &Edit) -> Result<String> {
        if self.position == MOST_STEPS {
            bail!("The scene has {MOST_STEPS} edits, which is the most. Export it, and open the copy.");
        }
        let Edited { mesh, skipped, notes } = edit.apply(self.mesh(), self.original.engine.unwrap_or_default())?;
        let triangles = changed_triangles(self.mesh(), &mesh);
        let mut sentences = vec![format!("{edit}: nothing to do")];
        if mesh != *self.mesh() {
            sentences = vec![format!("{edit}: changed {}; E saves a copy", text::triangles(&triangles))];
            self.set_next_step(edit.to_string(), mesh);
            self.position += 1;
        }
        sentences.extend(notes);
        sentences.extend(skipped.first().map(|first| format!("triangle {}: {}", first.triangle, first.reason)));
        Ok(sentences.join(". "))
    }

    fn set_next_step(&mut self, label: String, mesh: Mesh) {
        let triangles = changed_triangles(self.mesh(), &mesh);
        let (before, after) = (fingerprint(self.mesh()), fingerprint(&mesh));
        self.steps.truncate(self.position);
        self.steps.push((Entry { label, time: files::now(), triangles, before, after }, mesh));
    }

    /// Makes what an earlier run left unsaved the step to redo. Returns what the user should know of that.
    pub fn offer_unsaved(&mut self) -> Option<String> {
        match UnsavedEdits::of(&self.document.path, &self.choice).ok()?.recover(&self.original.mesh) {
            Ok(edited) => {
                self.set_next_step("the unsaved edits of an earlier run".into(), edited?);
                Some("An earlier run left unsaved edits to this scene; U brings them back.".into())
            }
            Err(failure) => Some(failure.to_string()),
        }
    }

    /// Brings the state folder's patch of the unsaved edits up to date, and returns where that is.
    pub fn keep_unsaved(&self) -> Result<PathBuf> {
        let unsaved = UnsavedEdits::of(&self.document.path, &self.choice)?;
        if self.has_unsaved_edits() {
            unsaved.keep(&self.original.mesh, self.mesh())?;
        } else {
            unsaved.forget();
        }
        Ok(unsaved.path)
    }

    /// Takes the mesh as it is for saved.
    pub fn mark_saved(&mut self) {
        if self.is_edited() {
            self.saved = self.mesh().clone();
            let _ = self.keep_unsaved();
        }
    }

    pub fn undo(&mut self) -> String {
        let Some(position) = self.position.checked_sub(1) else { return "There is nothing to undo.".into() };
        self.position = position;
        format!("Undid {}.", self.steps[position].0.label)
    }

    pub fn redo(&mut self) -> String {
        let Some(label) = self.redoable() else { return "There is nothing to redo.".into() };
        self.position += 1;
        format!("Redid {label}.")
    }

    pub fn checked(&self, number: usize, title: &str) -> FileScene {
        let file = Scene { mesh: self.mesh().clone(), ..self.original.clone() };
        let (setting, path) = (file.setting(), &self.document.path);
        let [stem, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().display());
        let copy_name = match self.document.image() {
            Some(_) => "collision.patch".into(),
            None => format!("{stem}-edited.{extension}"),
        };
        let lists = Lists::build(&file.mesh, &setting.grid, setting.engine);
        FileScene {
            number,
            title: title.into(),
            copy_name,
            grid: setting.grid,
            nodes: Gauge { used: lists.entries(), capacity: setting.nodes },
            world: World::new(&file.mesh, &setting.grid, &lists, setting.engine),
            findings: file.rule_findings(),
            fingerprint: fingerprint(&file.mesh),
            file,
        }
    }
}
