//! The histories of one scene of a game. The stamp in the game's memory says which it is in, and at which step.

use super::folder::JournalFolder;
use super::steps::{History, differences};
use super::unstamped::Unstamped;
use crate::Result;
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::game::{Chain, LiveCollision, LiveHeader, Stamp};

/// Each scene keeps this many histories: those that were used last.
const KEPT: usize = 200;

#[derive(Debug, Clone)]
pub struct GameHistories {
    /// The scene's folder.
    pub folder: JournalFolder,
}

impl GameHistories {
    pub fn of(journal: &JournalFolder, chain: &Chain) -> Self {
        Self { folder: journal.child(&format!("{}-{:04x}", chain.layout.engine.game().id(), chain.scene_id)) }
    }

    /// Those of the scene's actors' meshes. They are kept apart, so that many of them cannot push the scene's out.
    pub fn of_actors(&self) -> Self {
        Self { folder: self.folder.child("moving") }
    }

    fn stamped(&self) -> JournalFolder {
        self.folder.child("stamped")
    }

    /// Whether any game has been edited in this scene.
    pub fn exist(&self) -> bool {
        self.folder.has("lock")
    }

    fn folder_of(&self, id: u32) -> JournalFolder {
        self.stamped().child(&format!("{id:08x}"))
    }

    fn new_place(&self) -> (u32, JournalFolder) {
        let id = fastrand::u32(1..u32::MAX);
        (id, self.folder_of(id))
    }

    /// The scene's history, at the step that it is at. `None` if it has none; a failure if it has one that is of no use.
    pub fn find(&self, scene: &LiveCollision) -> Result<Option<History>> {
        let unstamped = || Unstamped::read(&self.folder, || self.new_place()).find(&scene.mesh, Some(scene));
        Ok(self.find_stamped(scene.stamp, &scene.mesh)?.or_else(unstamped))
    }

    /// The same, for whichever mesh has this stamp.
    pub fn find_stamped(&self, stamp: Stamp, mesh: &Mesh) -> Result<Option<History>> {
        let Some(mut history) = History::open(&self.folder_of(stamp.history))? else { return Ok(None) };
        history.position = stamp.step.into();
        if !history.has(history.position) {
            bail!("the game is at a step of an old branch, which the journal no longer keeps");
        }
        if history.fingerprint_at(history.position) != fingerprint(mesh) {
            bail!("the mesh is not as plumb64's last edit left it: another tool has changed it since");
        }
        Ok(Some(history))
    }

    /// A history with no steps, from the scene as it is.
    pub fn start(&self, scene: &LiveCollision) -> History {
        self.start_from(&scene.mesh, scene.block.is_some(), scene.stamp)
    }

    pub fn start_from(&self, mesh: &Mesh, in_block: bool, padding: Stamp) -> History {
        let (id, folder) = self.new_place();
        History::new(mesh, id, in_block, padding, |_| folder)
    }

    /// Takes back the saving of a history whose step did not reach the game. `before` is what was saved until then.
    pub fn restore(&self, saved: &History, before: Option<&History>) {
        match before.filter(|before| before.is_same(saved)) {
            // If this fails, the step stays as a branch that no game is on.
            Some(before) => drop(before.clone().save()),
            None => self.stamped().remove(&saved.folder().name()),
        }
    }

    pub fn remove_oldest(&self) {
        self.stamped().keep_newest(KEPT);
    }
}

impl History {
    /// The position that the scene file's own collision was left at, while the game has a block of this history.
    pub fn position_of_scene_file(&self, scene_file: &LiveCollision) -> Option<usize> {
        let stored = self.stored();
        if stored.in_block {
            return None;
        }
        let mut positions = vec![usize::from(scene_file.stamp.step)];
        if scene_file.stamp.history != stored.id {
            positions = self.path(self.position);
            positions.retain(|&position| self.step(position).unstamped);
            positions.insert(0, 0);
        }
        let hash = fingerprint(&scene_file.mesh);
        positions.retain(|&position| self.has(position) && self.fingerprint_at(position) == hash);
        if positions.len() <= 1 {
            return positions.pop();
        }
        let distance = |position: &usize| self.mesh_at(*position).map(|mesh| differences(&mesh, &scene_file.mesh));
        positions.into_iter().rev().min_by_key(|position| distance(position).unwrap_or(usize::MAX))
    }

    /// The original lay in a heap block, so the history does not lead back to the game's own arrays.
    pub fn starts_in_a_block(&self) -> bool {
        self.stored().in_block
    }

    /// Whether an actor's header with no history has this one's original, surfaces included.
    pub fn is_of(&self, header: &LiveHeader) -> bool {
        !self.starts_in_a_block()
            && self.stored().padding == header.stamp
            && self.fingerprint_at(0) == fingerprint(&header.mesh)
            && self.mesh_at(0).is_ok_and(|original| original == header.mesh)
    }

    /// Whether a scene with no history is this one's original, surfaces included. The game moves water by itself.
    pub fn starts_from(&self, scene: &LiveCollision) -> bool {
        let is_the_mesh =
            |original: Mesh| Mesh { water_boxes: scene.mesh.water_boxes.clone(), ..original } == scene.mesh;
        self.stored().in_block == scene.block.is_some()
            && self.stored().padding == scene.stamp
            && self.fingerprint_at(0) == fingerprint(&scene.mesh)
            && self.mesh_at(0).is_ok_and(is_the_mesh)
    }
}
