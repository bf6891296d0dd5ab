//! The first two parts of an edit to a game: the history says which mesh it leads to, and the planner how to get there.
//! Nothing here writes, so this alone is a dry run.

use super::change::{Change, StepRequest, replaced_edits};
use super::history::{GameHistories, History, NewStep};
use super::plan::{self, FreshLoad, Plan, SceneFileTarget, Target};
use super::{Report, game_writes, load};
use crate::Result;
use crate::collision::Mesh;
use crate::collision::lint::Owner;
use crate::game::{AttachedGame, Forecast, LiveCollision};
use std::borrow::Cow;

/// A scene with the history that its stamp names.
pub struct SceneState {
    pub scene: LiveCollision,
    /// `None` if it has none; a failure if it has one that is of no use.
    pub history: Result<Option<History>>,
}

pub struct Prepared {
    /// At the position that the plan leads to.
    pub history: History,
    /// `None` if the change turns out to be none.
    pub plan: Option<Plan>,
    pub report: Report,
    /// The mesh belongs in the scene file's arrays, whether or not the plan can put it there.
    pub belongs_in_scene_file: bool,
}

pub struct Preparer<'a> {
    pub game: &'a AttachedGame,
    pub histories: &'a GameHistories,
    pub state: &'a SceneState,
    /// Asked only once there is something to plan, as it may take a frame or more.
    pub forecast: &'a dyn Fn() -> Result<Forecast>,
}

impl SceneState {
    pub fn read(game: &AttachedGame, histories: &GameHistories) -> Result<Self> {
        let scene = game.collision()?;
        Ok(Self { history: histories.find(&scene), scene })
    }
}

impl Preparer<'_> {
    pub fn prepare(&self, change: Change) -> Result<Prepared> {
        if let Change::Step(request) = change {
            return self.new_step(request);
        }
        let history = self.state.history.clone()?.unwrap_or_else(|| self.histories.start(&self.state.scene));
        let destination = change.destination(&history);
        self.go_to(history, destination)
    }

    fn new_step(&self, request: StepRequest) -> Result<Prepared> {
        let scene = &self.state.scene;
        let mut proposal = request.propose(&scene.mesh, Owner::Scene, scene.engine(), scene.context.grid.cells)?;
        // The history gets a loaded mesh as its file has it, so that the next load can tell what the file has changed.
        let own_water = proposal.edited.mesh.water_boxes.clone();
        if proposal.diff.is_some() {
            let notes = self.keep_water(&mut proposal.edited.mesh)?;
            proposal.edited.notes.extend(notes);
        }
        let is_new_mesh = proposal.edited.mesh != scene.mesh;
        let is_load = proposal.diff.is_some() && is_new_mesh;
        let mut changed = proposal.changed(&scene.mesh);
        // An edit re-links whatever another tool or a cheat has left misfiled.
        let mut misfiled = Vec::new();
        if !is_load {
            misfiled = scene.lists.stale(&FreshLoad::of(scene.mesh.clone(), scene).lists, &scene.mesh);
            changed.extend(&misfiled);
            changed.sort_unstable();
            changed.dedup();
        }
        let mut report = Report::new(&scene.mesh, &proposal.edited.mesh, changed, proposal.diff);
        (report.skipped, report.notes) = (proposal.edited.skipped, proposal.edited.notes);
        let collision = FreshLoad::of(proposal.edited.mesh, scene);
        if let Some(diff) = &report.diff {
            report.notes.extend(load::warnings(self.game, scene, &collision, diff)?);
        }

        let usable = self.state.history.clone().ok().flatten().filter(|history| !history.is_full());
        let mut history = usable.unwrap_or_else(|| self.histories.start(scene));
        if !is_new_mesh && misfiled.is_empty() {
            return Ok(Prepared { history, plan: None, report, belongs_in_scene_file: false });
        }
        if let Err(why) = &self.state.history {
            report.notes.push(format!("{why}; a new history starts here, and `undo` goes back no further"));
        }
        if is_load {
            report.notes.extend(replaced_edits(&history));
        }
        let triangles = if is_load { Vec::new() } else { report.changed.clone() };
        let at_start = || history.mesh_at(0);
        report.notes.extend(game_writes::animated_material_warning(self.game, scene, &collision.mesh, at_start)?);
        let mut new = Cow::Borrowed(&collision.mesh);
        if is_load && new.water_boxes != own_water {
            new.to_mut().water_boxes = own_water;
        }
        history.push(NewStep { label: request.label(), triangles, old: &scene.mesh, new: &new, is_load });

        let is_from_scene_file = self.scene_file_position(&history, history.position)?.is_some();
        let target = Target {
            collision,
            stamp: history.stamp_in_block(),
            replaces: is_load,
            successors: report.diff.as_ref().map(|diff| diff.successor.clone()),
            lookup_undos: None,
            scene_file: is_from_scene_file
                .then(|| SceneFileTarget { stamp: history.stamp_in_scene_file(), lookup_undos: None }),
        };
        let plan = plan::plan(self.game, scene, &target, (self.forecast)()?)?;
        history.set_lookup_undo(plan.lookup_undo.clone());
        report.bytes_written = plan.bytes();
        Ok(Prepared { history, plan: Some(plan), report, belongs_in_scene_file: is_from_scene_file })
    }

    fn go_to(&self, mut history: History, to: usize) -> Result<Prepared> {
        let (scene, from) = (&self.state.scene, history.position);
        let scene_file = self.scene_file_position(&history, to)?;
        // The game's own changes to water and surfaces stay wherever edits alone lead to the mesh.
        let edited = history.replay(&scene.mesh, from, to)?;
        let replaces = edited.is_none();
        let mesh = match (edited, &scene_file) {
            (Some(mesh), _) => Some(mesh),
            (None, Some(own)) => history.replay(&own.scene.mesh, own.position, to)?,
            (None, None) => None,
        };
        let mut mesh = mesh.map_or_else(|| history.mesh_at(to), Ok)?;
        let notes = if replaces { self.keep_water(&mut mesh)? } else { Vec::new() };
        let mut report = Report::between(&scene.mesh, &mesh);
        report.notes.extend(notes);

        history.position = to;
        let target = Target {
            collision: FreshLoad::of(mesh, scene),
            stamp: if from == to && scene.block.is_some() { scene.stamp } else { history.stamp_in_block() },
            replaces,
            successors: report.diff.as_ref().map(|diff| diff.successor.clone()),
            lookup_undos: history.lookup_undos(from, to),
            scene_file: scene_file.as_ref().map(|own| SceneFileTarget {
                stamp: history.stamp_in_scene_file(),
                lookup_undos: history.lookup_undos(own.position, to),
            }),
        };
        let plan = plan::plan(self.game, scene, &target, (self.forecast)()?)?;
        report.bytes_written = plan.bytes();
        let plan = (!plan.transactions.is_empty()).then_some(plan);
        Ok(Prepared { history, plan, report, belongs_in_scene_file: scene_file.is_some() })
    }

    /// Carries the water levels that the game has set over into a mesh that replaces the running one.
    fn keep_water(&self, new: &mut Mesh) -> Result<Vec<String>> {
        let scene = &self.state.scene;
        if new.water_boxes == scene.mesh.water_boxes {
            return Ok(Vec::new());
        }
        let history = self.state.history.as_ref().ok().and_then(Option::as_ref);
        let believed = history.and_then(|history| history.mesh_at(history.position).ok());
        game_writes::keep_water(self.game, scene, believed.as_ref(), new)
    }

    /// The scene file's own collision and its place in the history, if edits alone lead from there to `to`.
    fn scene_file_position(&self, history: &History, to: usize) -> Result<Option<SceneFilePosition>> {
        let scene = &self.state.scene;
        if history.last_load(to).is_some() {
            return Ok(None);
        }
        let own = scene.in_scene_file(&self.game.ram.view())?;
        let position = history.position_of_scene_file(&own);
        Ok(position.map(|position| SceneFilePosition { scene: own, position }))
    }
}

struct SceneFilePosition {
    scene: LiveCollision,
    position: usize,
}
