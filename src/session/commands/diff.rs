//! `diff`: what a file changes in the source's collision.

use crate::Result;
use crate::collision::Game;
use crate::collision::changes::{self, FieldChange, Pair, Value};
use crate::collision::diff::Diff;
use crate::collision::{Mesh, Vertex, WaterBox, centre};
use crate::level::{Camera, EntryDifference, FileKind, HeaderDifferences, Scene};
use crate::patch::untagged::keep_surfaces;
use crate::session::slot_choice::choice_for_an_actor;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;

pub fn diff(workspace: &mut Workspace, path: &Path) -> Result<DiffDocument> {
    let source = OpenSource::open(workspace)?.with_rooms();
    let mut own = source.scene_with_notes(workspace)?;
    let mut file = match &source.actor_mesh {
        Some(actor_mesh) => {
            let choice = choice_for_an_actor(&workspace.settings.choice, actor_mesh, own.engine())?;
            let mut file = OpenSource::of_file_for_an_actor(workspace, path, &choice)?.scene()?;
            [&mut own.mesh, &mut file.mesh].into_iter().for_each(forget_what_an_actor_ignores);
            file
        }
        None => OpenSource::of_second_file(workspace, path, own.id, own.engine())?.with_rooms().scene()?,
    };
    file.source.notes.extend(keep_surfaces(&mut file.mesh, &file.source.untagged, &own.mesh, own.owner));
    file.source.notes.iter().for_each(|words| workspace.note(words));
    let (old, new) = (&own.mesh, &file.mesh);
    let diff = Diff::between(old, new);
    let kinds = [own.source.kind, file.source.kind];

    // An OBJ holds neither bounds nor water.
    let has_obj = kinds.contains(&FileKind::Obj);
    let water_differs = !has_obj && old.water_boxes != new.water_boxes;
    let cameras = match (&own.level.cameras, &file.level.cameras) {
        // Only C states the length of its table.
        (Some(old), Some(new)) => camera_differences(old, new, kinds == [FileKind::C; 2]),
        _ => Vec::new(),
    };
    let mut level = LevelDiff::between(&own, &file);
    // After a load, the question is whether the game has this file's collision.
    if level.differs() && source.in_memory()?.is_some_and(|(_, collision)| collision.block.is_some()) {
        workspace.note("the file's spawns, exits, doors or actors differ too, and are left out, as a load leaves those as they are");
        level = LevelDiff::default();
    }
    let triangle = |old_index, new_index| triangle_difference(old, new, Pair { old: old_index, new: new_index });
    Ok(DiffDocument {
        triangles: TriangleDiff::of(&diff),
        bounds_differ: !has_obj && old.bounds != new.bounds,
        water_differs,
        changed_triangles: diff.changed.iter().map(|&(i, in_file)| triangle(Some(i), Some(in_file))).collect(),
        removed_triangles: diff.removed.iter().map(|&i| triangle(Some(i), None)).collect(),
        added_triangles: diff.added.iter().map(|&in_file| triangle(None, Some(in_file))).collect(),
        water_boxes: if water_differs { water_differences(&old.water_boxes, &new.water_boxes) } else { Vec::new() },
        cameras,
        level,
        game: own.engine().game(),
    })
}

/// The game computes an actor's planes, and never reads its bounds.
fn forget_what_an_actor_ignores(mesh: &mut Mesh) {
    mesh.bounds = Default::default();
    for i in 0..mesh.triangles.len() {
        mesh.triangles[i].plane = mesh.computed_plane(i).unwrap_or_default();
    }
}

/// `compare` is asked only about what both sides have.
fn difference(pair: Pair, compare: impl Fn(usize, usize) -> Vec<FieldChange>) -> Difference {
    let changes = match (pair.old, pair.new) {
        (Some(old), Some(new)) => compare(old, new),
        _ => Vec::new(),
    };
    Difference { index: pair.old, in_file: pair.new, changes }
}

fn triangle_difference(old: &Mesh, new: &Mesh, pair: Pair) -> TriangleDifference {
    let corners = match pair.old {
        Some(i) => old.corners(i),
        None => pair.new.and_then(|in_file| new.corners(in_file)),
    };
    let difference = difference(pair, |i, in_file| changes::of_triangle(old, i, new, in_file));
    TriangleDifference { difference, position: corners.map(centre) }
}

fn water_differences(old: &[WaterBox], new: &[WaterBox]) -> Vec<WaterDifference> {
    let describe = |pair: Pair| {
        let water = pair.old.map(|i| old[i]).or(pair.new.map(|in_file| new[in_file]));
        let difference = difference(pair, |i, in_file| changes::of_water_box(old[i], new[in_file]));
        WaterDifference { difference, room: water.and_then(|water| water.room()) }
    };
    changes::differing_water(old, new).into_iter().map(describe).collect()
}

/// Surfaces name cameras by index, so that is how they are paired.
fn camera_differences(old: &[Camera], new: &[Camera], lengths_are_known: bool) -> Vec<Difference> {
    let count = if lengths_are_known { old.len().max(new.len()) } else { old.len().min(new.len()) };
    let mut differences = Vec::new();
    for index in 0..count {
        let pair = Pair { old: (index < old.len()).then_some(index), new: (index < new.len()).then_some(index) };
        let camera = difference(pair, |_, _| Vec::from_iter(setting_change(&old[index], &new[index])));
        if pair.old != pair.new || !camera.changes.is_empty() {
            differences.push(camera);
        }
    }
    differences
}

/// A number cannot be compared with a name whose value is not known.
fn setting_change(old: &Camera, new: &Camera) -> Option<FieldChange> {
    let [from, to] = match (old.setting, new.setting) {
        (Some(from), Some(to)) => [from, to].map(|setting| Value::Number(setting.into())),
        _ => [old.name.clone()?, new.name.clone()?].map(Value::Name),
    };
    (from != to).then_some(FieldChange { field: "setting", from, to })
}

/// `added` and `changed` are the new mesh's indices, and `removed` the old one's.
#[derive(Serialize, JsonSchema)]
pub struct TriangleDiff {
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
    pub changed: Vec<usize>,
    #[serde(skip)]
    pub summary: String,
}

impl TriangleDiff {
    pub fn of(diff: &Diff) -> Self {
        let changed = diff.changed.iter().map(|&(_, new)| new).collect();
        Self { added: diff.added.clone(), removed: diff.removed.clone(), changed, summary: diff.summary() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct DiffDocument {
    #[serde(flatten)]
    pub triangles: TriangleDiff,
    pub bounds_differ: bool,
    pub water_differs: bool,
    pub changed_triangles: Vec<TriangleDifference>,
    pub water_boxes: Vec<WaterDifference>,
    pub cameras: Vec<Difference>,
    #[serde(flatten)]
    pub level: LevelDiff,
    #[serde(skip)]
    pub removed_triangles: Vec<TriangleDifference>,
    #[serde(skip)]
    pub added_triangles: Vec<TriangleDifference>,
    /// The one that gives the surface fields their meanings.
    #[serde(skip)]
    pub game: Game,
}

impl DiffDocument {
    pub fn triangles_differ(&self) -> bool {
        let TriangleDiff { added, removed, changed, .. } = &self.triangles;
        !added.is_empty() || !removed.is_empty() || !changed.is_empty()
    }

    pub fn differs(&self) -> bool {
        self.triangles_differ()
            || self.bounds_differ
            || self.water_differs
            || !self.cameras.is_empty()
            || self.level.differs()
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct LevelDiff {
    pub spawns: Vec<LevelDifference>,
    pub exits: Vec<LevelDifference>,
    pub doors: Vec<LevelDifference>,
    pub actors: Vec<LevelDifference>,
}

#[derive(Serialize, JsonSchema)]
pub struct LevelDifference {
    #[serde(flatten)]
    pub difference: Difference,
    /// That of the first header that has it.
    pub layer: usize,
    /// An actor's.
    pub name: Option<String>,
    pub position: Option<Vertex>,
}

impl LevelDiff {
    /// Of the headers that both have.
    fn between(old: &Scene, new: &Scene) -> Self {
        let mut diff = Self::default();
        for header in &old.level.headers {
            let Some(other) = new.level.headers.iter().find(|other| other.layer == header.layer) else { continue };
            let HeaderDifferences { spawns, exits, doors, actors } =
                HeaderDifferences::between(header, other, old.engine().game());
            for (all, found) in [
                (&mut diff.spawns, spawns),
                (&mut diff.exits, exits),
                (&mut diff.doors, doors),
                (&mut diff.actors, actors),
            ] {
                for EntryDifference { pair, changes, name, position } in found {
                    let difference = Difference { index: pair.old, in_file: pair.new, changes };
                    if !all.iter().any(|known| (&known.difference, known.position) == (&difference, position)) {
                        all.push(LevelDifference { difference, layer: header.layer, name, position });
                    }
                }
            }
        }
        diff
    }

    fn differs(&self) -> bool {
        self.lists().iter().any(|(_, list)| !list.is_empty())
    }

    /// Each with what one of its entries is called.
    pub fn lists(&self) -> [(&'static str, &[LevelDifference]); 4] {
        [("spawn", &self.spawns), ("exit", &self.exits), ("door", &self.doors), ("actor", &self.actors)]
    }
}

/// One thing that the file changes, adds or removes.
#[derive(PartialEq, Serialize, JsonSchema)]
pub struct Difference {
    /// `None` if only the file has it.
    pub index: Option<usize>,
    /// `None` if the file lacks it.
    pub in_file: Option<usize>,
    pub changes: Vec<FieldChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct TriangleDifference {
    #[serde(flatten)]
    pub difference: Difference,
    /// `None` for a triangle with a bad index.
    pub position: Option<[f32; 3]>,
}

#[derive(Serialize, JsonSchema)]
pub struct WaterDifference {
    #[serde(flatten)]
    pub difference: Difference,
    /// In the source, if it has the box; `None` for all rooms.
    pub room: Option<u8>,
}
