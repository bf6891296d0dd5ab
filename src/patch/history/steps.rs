//! The edits made to one original mesh. They form a tree, since an undo starts a new branch and a save state can bring
//! an old one back. Position 0 is the original; position `n` is the state after step `n - 1`.

use super::folder::JournalFolder;
use crate::collision::Mesh;
use crate::collision::delta::{Delta, fingerprint};
use crate::formats::{image, zscene};
use crate::game::Stamp;
use crate::patch::plan::LookupUndo;
use crate::{Result, files, text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use std::rc::Rc;

pub const FILE: &str = "journal.json";
/// Past this many steps, or loads, on other branches, those branches are dropped.
const OTHER_STEPS: usize = 1000;
const OTHER_LOADS: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepContent {
    Edit {
        redo: Box<Delta>,
        undo: Box<Delta>,
    },
    /// The name of a stored mesh.
    Load(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    parent: usize,
    label: String,
    /// Seconds since 1970.
    time: u64,
    triangles: Vec<usize>,
    /// Fingerprints.
    before: String,
    after: String,
    change: StepContent,
    #[serde(rename = "rewind")]
    lookup_undo: Option<LookupUndo>,
    /// It was written into the scene file by a release that left no stamp.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unstamped: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stored {
    /// What a game's stamp names this history by.
    pub id: u32,
    /// The original's fingerprint, and the name of its stored mesh.
    pub original: String,
    pub mesh: String,
    /// The original lay in a heap block, and so is not the scene file's.
    pub in_block: bool,
    /// What the header's padding held before the first stamp.
    pub padding: Stamp,
    /// Where the last command left the game.
    pub cursor: usize,
    /// How often it has been saved, which tells a reader that a command has run since it looked.
    pub saves: u64,
    /// A dropped step leaves a hole, since stamps hold the positions of the others.
    pub steps: Vec<Option<Step>>,
}

/// A mesh that the history's folder does not have yet.
#[derive(Debug, Clone)]
struct UnsavedMesh {
    name: String,
    zscene: Rc<[u8]>,
}

#[derive(Debug, Clone)]
pub struct History {
    folder: JournalFolder,
    stored: Stored,
    unsaved: Vec<UnsavedMesh>,
    /// For a history of version 1: the folder that has its meshes until it is saved in the present version.
    meshes_from: Option<JournalFolder>,
    pub position: usize,
}

/// A step on the way to the present state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub label: String,
    pub time: u64,
    pub triangles: Vec<usize>,
    pub before: String,
    pub after: String,
}

pub struct NewStep<'a> {
    pub label: String,
    pub triangles: Vec<usize>,
    pub old: &'a Mesh,
    pub new: &'a Mesh,
    /// The new mesh is stored whole, and not as its difference from the old.
    pub is_load: bool,
}

/// The steps to take back, the latest first, and then those to make, to get from one position to another.
struct Route {
    back: Vec<usize>,
    forth: Vec<usize>,
}

impl UnsavedMesh {
    fn of(mesh: &Mesh) -> Self {
        let zscene = zscene::write(mesh);
        Self { name: format!("{}.zscene.gz", hex::encode(&Sha256::digest(&zscene)[..12])), zscene: zscene.into() }
    }
}

impl Step {
    fn loaded_mesh(&self) -> Option<&str> {
        match &self.change {
            StepContent::Load(name) => Some(name),
            StepContent::Edit { .. } => None,
        }
    }
}

impl Stored {
    /// Whether every step leads back to the original, and every name is a plain one.
    pub fn is_sound(&self) -> bool {
        let exists = |position: usize| position == 0 || matches!(self.steps.get(position - 1), Some(Some(_)));
        let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
        let steps_are_sound = self.steps.iter().enumerate().all(|(index, step)| {
            step.as_ref().is_none_or(|step| {
                step.parent <= index && exists(step.parent) && step.loaded_mesh().is_none_or(is_plain)
            })
        });
        steps_are_sound && exists(self.cursor) && is_plain(&self.mesh)
    }
}

impl History {
    /// A history with no steps. `folder_for` chooses its folder, given the name of the original's stored mesh.
    pub(super) fn new(
        original: &Mesh,
        id: u32,
        in_block: bool,
        padding: Stamp,
        folder_for: impl FnOnce(&str) -> JournalFolder,
    ) -> Self {
        let mesh = UnsavedMesh::of(original);
        let (original, name) = (fingerprint(original), mesh.name.clone());
        let stored = Stored { id, original, mesh: name, in_block, padding, cursor: 0, saves: 0, steps: Vec::new() };
        Self { folder: folder_for(&mesh.name), stored, unsaved: vec![mesh], meshes_from: None, position: 0 }
    }

    /// One that is never saved.
    pub fn in_memory(original: &Mesh) -> Self {
        Self::new(original, 0, false, Stamp::default(), |_| JournalFolder::in_state_folder(std::path::Path::new("")))
    }

    /// `None` if the folder holds no history.
    pub(super) fn open(folder: &JournalFolder) -> Result<Option<Self>> {
        let Some(stored) = folder.read::<Stored>(FILE)? else { return Ok(None) };
        if !stored.is_sound() {
            return Err(folder.damaged(FILE));
        }
        Ok(Some(Self { folder: folder.clone(), stored, unsaved: Vec::new(), meshes_from: None, position: 0 }))
    }

    /// A history of version 1, to be saved in `folder`. The old one stays, for the other save states that it matches.
    pub(super) fn migrated(stored: Stored, from: JournalFolder, folder: JournalFolder) -> Self {
        Self { folder, stored, unsaved: Vec::new(), meshes_from: Some(from), position: 0 }
    }

    /// This history as it now stands on disk. If a command has moved the game since it was read, it is at that place.
    pub fn read_again(&self) -> Self {
        let Ok(Some(now)) = Self::open(&self.folder) else { return self.clone() };
        let stayed = now.stored.saves == self.stored.saves && now.has(self.position);
        Self { position: if stayed { self.position } else { now.stored.cursor }, ..now }
    }

    pub fn at(&self, position: usize) -> Self {
        Self { position, ..self.clone() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.folder == other.folder || (self.meshes_from.is_some() && self.meshes_from == other.meshes_from)
    }

    pub(super) fn folder(&self) -> &JournalFolder {
        &self.folder
    }

    pub(super) fn stored(&self) -> &Stored {
        &self.stored
    }

    pub(super) fn has(&self, position: usize) -> bool {
        position == 0 || matches!(self.stored.steps.get(position - 1), Some(Some(_)))
    }

    /// A stamp can name no further step.
    pub fn is_full(&self) -> bool {
        self.stored.steps.len() >= Stamp::LAST_STEP.into()
    }

    /// The step that leads to `position`, which must exist and not be 0.
    pub(super) fn step(&self, position: usize) -> &Step {
        self.stored.steps[position - 1].as_ref().expect("a position is checked before it is used")
    }

    pub fn fingerprint_at(&self, position: usize) -> &str {
        if position == 0 { &self.stored.original } else { &self.step(position).after }
    }

    /// The positions from the first step to `position`.
    pub(super) fn path(&self, mut position: usize) -> Vec<usize> {
        let mut path = Vec::new();
        while position > 0 {
            path.push(position);
            position = self.step(position).parent;
        }
        path.reverse();
        path
    }

    fn route(&self, from: usize, to: usize) -> Route {
        let (here, there) = (self.path(from), self.path(to));
        let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
        Route { back: here[shared..].iter().rev().copied().collect(), forth: there[shared..].to_vec() }
    }

    pub fn parent(&self) -> usize {
        if self.position == 0 { 0 } else { self.step(self.position).parent }
    }

    /// The latest step made from here.
    pub fn child(&self) -> Option<usize> {
        let is_child = |step: &Option<Step>| step.as_ref().is_some_and(|step| step.parent == self.position);
        self.stored.steps.iter().rposition(is_child).map(|index| index + 1)
    }

    /// Whether `position` is reached from here by making steps alone.
    pub fn leads_to(&self, position: usize) -> bool {
        self.has(position) && self.route(self.position, position).back.is_empty()
    }

    /// The name of the mesh that was last loaded on the way to `position`.
    pub fn last_load(&self, position: usize) -> Option<&str> {
        self.path(position).into_iter().rev().find_map(|position| self.step(position).loaded_mesh())
    }

    /// The labels of the edits made since the last load, the oldest first.
    pub fn edits_since_load(&self) -> Vec<String> {
        let steps = self.path(self.position).into_iter().rev().map(|position| self.step(position));
        let mut labels: Vec<String> =
            steps.take_while(|step| step.loaded_mesh().is_none()).map(|step| text::one_line(&step.label)).collect();
        labels.reverse();
        labels
    }

    /// Takes `mesh` from one position to another by the edits between them, so that what the game has changed in it
    /// stays. `None` if a load lies between.
    pub fn replay(&self, mesh: &Mesh, from: usize, to: usize) -> Result<Option<Mesh>> {
        let Route { back, forth } = self.route(from, to);
        let mut mesh = mesh.clone();
        for position in back.iter().chain(&forth) {
            let StepContent::Edit { redo, undo } = &self.step(*position).change else { return Ok(None) };
            let delta = if forth.binary_search(position).is_ok() { redo } else { undo };
            delta.apply(&mut mesh).map_err(|_| self.folder.damaged(FILE))?;
        }
        self.confirm(mesh, to).map(Some)
    }

    /// The mesh at a position, from the stored meshes alone.
    pub fn mesh_at(&self, position: usize) -> Result<Mesh> {
        let is_load = |position: &usize| self.step(*position).loaded_mesh().is_some();
        let start = self.path(position).into_iter().rfind(is_load).unwrap_or(0);
        let name = self.last_load(position).unwrap_or(&self.stored.mesh);
        let mesh = match self.unsaved.iter().find(|unsaved| unsaved.name == name) {
            Some(unsaved) => {
                let file = zscene::Binary::scene(&unsaved.zscene).ok_or_else(|| self.folder.damaged(name))?;
                file.read(None)?.mesh
            }
            None => self.meshes_from.as_ref().unwrap_or(&self.folder).read_mesh(name)?,
        };
        self.replay(&mesh, start, position)?.ok_or_else(|| self.folder.damaged(FILE))
    }

    /// A damaged journal must not put a mesh into a game that it never had.
    fn confirm(&self, mesh: Mesh, position: usize) -> Result<Mesh> {
        if fingerprint(&mesh) != self.fingerprint_at(position) {
            return Err(self.folder.damaged(FILE));
        }
        Ok(mesh)
    }

    /// What gives a lookup its old bytes back, if `to` is reached by taking back edits that were made in place.
    pub fn lookup_undos(&self, from: usize, to: usize) -> Option<Vec<LookupUndo>> {
        let Route { back, forth } = self.route(from, to);
        if !forth.is_empty() {
            return None;
        }
        back.iter().map(|&position| self.step(position).lookup_undo.clone()).collect()
    }

    /// The stamp of the present position in a heap block. There even the original needs one, to find its way back.
    pub fn stamp_in_block(&self) -> Stamp {
        if self.position == 0 && self.stored.in_block {
            return self.stored.padding;
        }
        Stamp { history: self.stored.id, step: self.position as u16 }
    }

    /// The stamp of the present position in the scene file. With no edits applied, the file is as it came.
    pub fn stamp_in_scene_file(&self) -> Stamp {
        if self.position == 0 { self.stored.padding } else { self.stamp_in_block() }
    }

    /// The edits now applied, the oldest first.
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |step: &Step| Entry {
            label: text::one_line(&step.label),
            time: step.time,
            triangles: step.triangles.clone(),
            before: step.before.clone(),
            after: step.after.clone(),
        };
        self.path(self.position).into_iter().map(|position| entry(self.step(position))).collect()
    }

    /// The label of the step that a redo would make.
    pub fn redoable(&self) -> Option<String> {
        self.child().map(|position| text::one_line(&self.step(position).label))
    }

    /// Adds a step from the present position, and moves to it.
    pub fn push(&mut self, step: NewStep) {
        self.drop_other_branches();
        let change = if step.is_load {
            let mesh = UnsavedMesh::of(step.new);
            self.unsaved.push(mesh.clone());
            StepContent::Load(mesh.name)
        } else {
            let (redo, undo) = (Delta::between(step.old, step.new), Delta::between(step.new, step.old));
            StepContent::Edit { redo: redo.into(), undo: undo.into() }
        };
        self.stored.steps.push(Some(Step {
            parent: self.position,
            label: step.label,
            time: files::now(),
            triangles: step.triangles,
            before: self.fingerprint_at(self.position).into(),
            after: fingerprint(step.new),
            change,
            lookup_undo: None,
            unstamped: false,
        }));
        self.position = self.stored.steps.len();
    }

    /// Notes how the step that was just pushed changes the lookup.
    pub fn set_lookup_undo(&mut self, lookup_undo: Option<LookupUndo>) {
        if let Some(Some(step)) = self.stored.steps.last_mut() {
            step.lookup_undo = lookup_undo;
        }
    }

    fn drop_other_branches(&mut self) {
        let path = self.path(self.position);
        let others: Vec<usize> = (1..=self.stored.steps.len())
            .filter(|&other| self.has(other) && path.binary_search(&other).is_err())
            .collect();
        let loads = others.iter().filter(|&&other| self.step(other).loaded_mesh().is_some()).count();
        if others.len() > OTHER_STEPS || loads > OTHER_LOADS {
            others.iter().for_each(|other| self.stored.steps[other - 1] = None);
        }
    }

    fn mesh_names(&self) -> HashSet<&str> {
        let loaded = self.stored.steps.iter().flatten().filter_map(Step::loaded_mesh);
        loaded.chain([self.stored.mesh.as_str()]).collect()
    }

    pub fn save(&mut self) -> Result<()> {
        if let Some(old_folder) = &self.meshes_from {
            for name in self.mesh_names().into_iter().filter(|name| old_folder.has(name)) {
                self.folder.write_bytes(name, &old_folder.read_bytes(name)?)?;
            }
        }
        for mesh in &self.unsaved {
            self.folder.write_bytes(&mesh.name, &image::gzip(&mesh.zscene))?;
        }
        self.stored.cursor = self.position;
        self.stored.saves = self.stored.saves.wrapping_add(1);
        self.folder.write(FILE, &self.stored)?;
        self.unsaved.clear();
        self.meshes_from = None;
        Ok(())
    }

    /// Removes the stored meshes that no step names.
    pub fn remove_unused_meshes(&self) {
        let wanted = self.mesh_names();
        for name in self.folder.names().iter().filter(|name| *name != FILE && !wanted.contains(name.as_str())) {
            self.folder.remove(name);
        }
    }
}

/// How many of the things that the game also rewrites differ between two meshes of the same shape.
pub fn differences(a: &Mesh, b: &Mesh) -> usize {
    let marks = |mesh: &Mesh, i: usize| (mesh.triangles.get(i).map(|t| (t.surface, t.flag_bits())), mesh.surface(i));
    let triangles = (0..a.triangles.len()).filter(|&i| marks(a, i) != marks(b, i)).count();
    let water = a.water_boxes.iter().zip(&b.water_boxes).filter(|(a, b)| a != b).count();
    triangles + water + a.water_boxes.len().abs_diff(b.water_boxes.len())
}
