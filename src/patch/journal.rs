//! The edits made to one original mesh. They form a tree, since a reload or an undo starts a new branch, and a
//! save state can bring an old one back. Position 0 is the original; position `n` is the state after step `n - 1`.

use super::rewind::{self, Rewind};
use super::shelf::{LIMIT, Shelf};
use crate::collision::delta::{Delta, fingerprint};
use crate::collision::{Lookup, Mesh};
use crate::formats::{image, zscene};
use crate::game::Scene;
use crate::{Result, files, text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const FILE: &str = "journal.json";
/// Past this many steps, or loads, on other branches, those branches are dropped.
const OTHER_STEPS: usize = 1000;
const OTHER_LOADS: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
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
    before: String,
    after: String,
    pub change: Change,
    /// The collision lies in a heap block after this step.
    in_block: bool,
    /// The digests of the lookups that plumb64 has left at this position.
    lookups: Vec<u32>,
    pub rewind: Option<Rewind>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stored {
    original: String,
    mesh: String,
    in_block: bool,
    /// Where the last command left the game. It only settles ties; memory decides.
    cursor: usize,
    steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Journal {
    shelf: Shelf,
    stored: Stored,
    /// Meshes that are not on the shelf yet.
    unsaved: Vec<(String, Mesh)>,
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

/// A state to come back to after a reload.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bookmark {
    original: String,
    position: usize,
    /// The fingerprint of the mesh there.
    pub after: String,
}

impl Bookmark {
    pub fn has_edits(&self) -> bool {
        self.position > 0
    }
}

fn mesh_name(mesh: &Mesh) -> String {
    format!("{}.zscene.gz", hex::encode(&Sha256::digest(zscene::write(mesh))[..12]))
}

/// How many of the things that the game also rewrites differ between two meshes of the same shape.
fn distance(a: &Mesh, b: &Mesh) -> usize {
    let marks = |mesh: &Mesh, i: usize| (mesh.triangles.get(i).map(|t| (t.surface, t.flag_bits())), mesh.surface(i));
    let water = a.water_boxes.iter().zip(&b.water_boxes).filter(|(a, b)| a != b).count()
        + a.water_boxes.len().abs_diff(b.water_boxes.len());
    (0..a.triangles.len()).filter(|&i| marks(a, i) != marks(b, i)).count() + water
}

impl Journal {
    /// A journal with no steps, whose original is `mesh`.
    pub(super) fn new(shelf: &Shelf, mesh: &Mesh, in_block: bool) -> Self {
        let stored =
            Stored { original: fingerprint(mesh), mesh: mesh_name(mesh), in_block, cursor: 0, steps: Vec::new() };
        Self { shelf: shelf.clone(), unsaved: vec![(stored.mesh.clone(), mesh.clone())], stored, position: 0 }
    }

    /// The journal that `mesh` is a state of, at that state. `None` if there are journals and it is in none.
    pub(super) fn find(shelf: &Shelf, mesh: &Mesh, scene: Option<&Scene>) -> Result<Option<Self>> {
        let (print, mut any, mut known) = (fingerprint(mesh), false, false);
        let mut best: Option<((usize, bool), Self)> = None;
        for folder in shelf.names("") {
            let name = format!("{folder}/{FILE}");
            let Some(stored) = shelf.get::<Stored>(&name)? else { continue };
            if stored.original != folder
                || stored.cursor > stored.steps.len()
                || stored.steps.iter().enumerate().any(|(k, step)| step.parent > k)
            {
                return Err(shelf.damaged(&name));
            }
            let mut journal = Self { shelf: shelf.clone(), stored, unsaved: Vec::new(), position: 0 };
            any = true;
            known |= (0..=journal.stored.steps.len()).any(|position| journal.fingerprint_at(position) == print);
            if let Some(doubt) = journal.locate(mesh, &print, scene)?
                && best.as_ref().is_none_or(|best| doubt < best.0)
            {
                best = Some((doubt, journal));
            }
        }
        let fresh = || Self::new(shelf, mesh, scene.is_some_and(|scene| scene.tag.is_some()));
        Ok(best.map(|best| best.1).or_else(|| (known || !any).then(fresh)))
    }

    /// Moves to the position that `mesh` is at, and returns how doubtful that is.
    pub(super) fn locate(&mut self, mesh: &Mesh, print: &str, scene: Option<&Scene>) -> Result<Option<(usize, bool)>> {
        let mut positions: Vec<usize> =
            (0..=self.stored.steps.len()).filter(|&p| self.fingerprint_at(p) == print).collect();
        if positions.is_empty() {
            return Ok(None);
        }
        // The game numbers its nodes one way, and an edit in place another. That tells an edited mesh from a
        // rebuilt ROM that has the same one as its original.
        let digest = scene.map(|scene| rewind::digest(&scene.lookup));
        let as_loaded = scene.is_some_and(|scene| scene.tag.is_none() && Lookup::fresh(&scene.lists) == scene.lookup);
        let is_sure =
            |p: usize| if p == 0 { as_loaded } else { digest.is_some_and(|d| self.step(p).lookups.contains(&d)) };
        let in_file = scene.is_some_and(|scene| scene.tag.is_none());
        positions.retain(|&p| p == 0 || !(in_file && self.in_block(p)) && (is_sure(p) || !as_loaded));
        positions.sort_by_key(|&p| (!is_sure(p), p.abs_diff(self.stored.cursor), usize::MAX - p));
        let mut best: Option<((usize, bool), usize)> = None;
        for p in positions.iter().copied().take(32).chain(positions.contains(&0).then_some(0)) {
            // A sole position whose very lookup is in memory needs no closer look.
            let is_settled = positions.len() == 1 && p > 0 && is_sure(p);
            let doubt = (if is_settled { 0 } else { distance(mesh, &self.mesh_at(p)?) }, !is_sure(p));
            best = best.filter(|best| best.0 <= doubt).or(Some((doubt, p)));
            if doubt.0 == 0 {
                break;
            }
        }
        self.position = best.map_or(self.position, |best| best.1);
        Ok(best.map(|best| best.0))
    }

    pub(super) fn step(&self, position: usize) -> &Step {
        &self.stored.steps[position - 1]
    }

    fn fingerprint_at(&self, position: usize) -> &str {
        if position == 0 { &self.stored.original } else { &self.step(position).after }
    }

    pub(super) fn in_block(&self, position: usize) -> bool {
        if position == 0 { self.stored.in_block } else { self.step(position).in_block }
    }

    /// The positions from the first step to `position`.
    pub(super) fn path(&self, position: usize) -> Vec<usize> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(position), |&p| (p > 0).then(|| self.step(p).parent)).collect();
        path.pop();
        path.reverse();
        path
    }

    pub(super) fn parent(&self) -> usize {
        if self.position == 0 { 0 } else { self.step(self.position).parent }
    }

    /// The latest step made from here.
    pub(super) fn child(&self) -> Option<usize> {
        self.stored.steps.iter().rposition(|step| step.parent == self.position).map(|k| k + 1)
    }

    pub fn mesh_at(&self, position: usize) -> Result<Mesh> {
        let path = self.path(position);
        let load = |(k, &p): (usize, &usize)| {
            if let Change::Load(name) = &self.step(p).change { Some((k + 1, name)) } else { None }
        };
        let (first, name) = path.iter().enumerate().rev().find_map(load).unwrap_or((0, &self.stored.mesh));
        let file = format!("{}/{name}", self.stored.original);
        let read = || {
            let bytes = image::gunzip(&files::read(&self.shelf.folder.join(&file), LIMIT).ok()?).ok()?;
            Some(zscene::Binary::scene(&bytes)?.read(None).ok()?.mesh)
        };
        let unsaved = self.unsaved.iter().find(|unsaved| unsaved.0 == *name).map(|unsaved| unsaved.1.clone());
        let mut mesh = unsaved.or_else(read).ok_or_else(|| self.shelf.damaged(&file))?;
        for &p in &path[first..] {
            if let Change::Edit { redo, .. } = &self.step(p).change {
                redo.apply(&mut mesh).map_err(|_| self.shelf.damaged(&format!("{}/{FILE}", self.stored.original)))?;
            }
        }
        Ok(mesh)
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
        self.path(self.position).into_iter().map(|p| entry(self.step(p))).collect()
    }

    pub fn redoable(&self) -> Option<String> {
        self.child().map(|p| text::one_line(&self.step(p).label))
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            original: self.stored.original.clone(),
            position: self.position,
            after: self.fingerprint_at(self.position).into(),
        }
    }

    /// Whether the last command left the game at `mark`. If it is elsewhere now, something else has put it there.
    pub fn was_left_at(&self, mark: &Bookmark) -> bool {
        (&self.stored.original, self.stored.cursor) == (&mark.original, mark.position)
    }

    /// A bookmark's position, if it is of this journal and lies further along the present branch.
    pub(super) fn ahead(&self, mark: &Bookmark) -> Option<usize> {
        let exists = mark.original == self.stored.original && mark.position <= self.stored.steps.len();
        let is_ahead = || {
            self.position < mark.position && (self.position == 0 || self.path(mark.position).contains(&self.position))
        };
        (exists && self.fingerprint_at(mark.position) == mark.after && is_ahead()).then_some(mark.position)
    }

    /// Adds a step from `old` to `new` and moves to it.
    pub(super) fn push(&mut self, label: String, triangles: Vec<usize>, old: &Mesh, new: &Mesh, is_load: bool) {
        self.prune();
        let change = if is_load {
            let name = mesh_name(new);
            self.unsaved.push((name.clone(), new.clone()));
            Change::Load(name)
        } else {
            Change::Edit { redo: Delta::between(old, new).into(), undo: Delta::between(new, old).into() }
        };
        self.stored.steps.push(Step {
            parent: self.position,
            label,
            time: files::now(),
            triangles,
            before: self.fingerprint_at(self.position).into(),
            after: fingerprint(new),
            change,
            in_block: false,
            lookups: Vec::new(),
            rewind: None,
        });
        self.position = self.stored.steps.len();
    }

    /// Notes how the newest step is carried out.
    pub(super) fn planned(&mut self, in_block: bool, rewind: Option<Rewind>) {
        let step = &mut self.stored.steps[self.position - 1];
        (step.in_block, step.rewind) = (in_block, rewind);
    }

    pub(super) fn leaves_lookup(&mut self, digest: u32) {
        if let Some(step) = self.position.checked_sub(1).map(|k| &mut self.stored.steps[k])
            && !step.lookups.contains(&digest)
        {
            step.lookups.push(digest);
        }
    }

    fn prune(&mut self) {
        let path = self.path(self.position);
        let others = (1..=self.stored.steps.len()).filter(|p| path.binary_search(p).is_err());
        let loads = others.clone().filter(|&p| matches!(self.step(p).change, Change::Load(_))).count();
        if others.count() > OTHER_STEPS || loads > OTHER_LOADS {
            self.stored.steps =
                path.iter().zip(0..).map(|(&p, parent)| Step { parent, ..self.step(p).clone() }).collect();
            self.position = path.len();
        }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let folder = &self.stored.original;
        for (name, mesh) in &self.unsaved {
            self.shelf.put_bytes(&format!("{folder}/{name}"), &image::gzip(&zscene::write(mesh)))?;
        }
        self.unsaved.clear();
        self.stored.cursor = self.position;
        self.shelf.put(&format!("{folder}/{FILE}"), &self.stored)
    }

    /// Removes the meshes of dropped branches.
    pub(super) fn sweep(&self) {
        let loaded = self
            .stored
            .steps
            .iter()
            .filter_map(|step| if let Change::Load(name) = &step.change { Some(name) } else { None });
        let wanted: std::collections::HashSet<&String> = loaded.chain([&self.stored.mesh]).collect();
        let folder = &self.stored.original;
        for name in self.shelf.names(folder).iter().filter(|name| *name != FILE && !wanted.contains(name)) {
            let _ = self.shelf.remove(&format!("{folder}/{name}"));
        }
    }
}
