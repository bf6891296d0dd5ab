//! One build of one scene, as all testers have played it.

use super::log::{FrameRow, LoggedLevel, position_in};
use super::summary::LoggedIncident;
use super::{Incident, IncidentKind};
use crate::check::CheckedScene;
use crate::collision::queries::Point;
use crate::collision::{Class, Game, Mesh};
use crate::explore::{Cause, Coverage, apart};
use crate::level::{Level, Scene, SceneHeader, Spawn};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A path keeps a point each time that it has moved this far, and breaks where it jumps further than that.
const PATH_STEP: f32 = 20.0;
const PATH_BREAK: f32 = 250.0;
/// Per scene. A page with more would not open.
const MOST_POINTS: usize = 200_000;
/// So many places where testers stood are kept for each build, at least this far apart.
const MOST_STARTS: usize = 64;
const STARTS_APART: f32 = 400.0;

/// A tester has visited the floor in his own box of this size and in those around it. So many are kept for a build.
pub const VISITED_BOX: f32 = 64.0;
const MOST_VISITED_BOXES: usize = 500_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct FloorVisited {
    pub triangles: usize,
    pub triangles_stood_on: usize,
    /// Of the area, from 0 to 1.
    pub share: f64,
}

fn box_of(p: Point) -> [i32; 3] {
    p.map(|v| (v / VISITED_BOX).floor() as i32)
}

pub struct TesterPath {
    pub tester: usize,
    pub points: Vec<Point>,
}

/// All of one tester's play in one build.
#[derive(Default)]
pub struct TestersPlay {
    pub frames: u64,
    pub missed: u64,
    /// The triangles that he stood on.
    pub floors: FxHashSet<usize>,
    /// The boxes that he stood in, and those around them.
    pub boxes: FxHashSet<[i32; 3]>,
    /// What [`SceneSummary::floor_visited`] was when the mesh was dropped.
    last_count: FloorVisited,
}

/// One build of one scene.
pub struct SceneSummary {
    pub game: Game,
    pub scene_id: u16,
    pub name: Option<String>,
    pub build: String,
    /// The ROMs that it was played in, as far as the logs say.
    pub roms: BTreeSet<String>,
    /// `None` for a build that gets no map.
    pub mesh: Option<Rc<Mesh>>,
    /// From the first log that tells it.
    pub(super) level: LoggedLevel,
    /// A log has ended on this build of the scene.
    pub(super) is_final: bool,
    pub paths: Vec<TesterPath>,
    points: usize,
    stood_at: Vec<Point>,
    /// By the index of each tester who has played it.
    pub plays: BTreeMap<usize, TestersPlay>,
    boxes: usize,
    /// What [`Self::floor_visited`] was for all testers when the mesh was dropped.
    last_count: FloorVisited,
    pub frames: u64,
    /// When its first frame and its last were played, in seconds since 1970, as far as the frames of a log tell.
    pub played: Option<[u64; 2]>,
    pub incidents: Vec<LoggedIncident>,
    /// Kept only while a log is in this build.
    pub(super) checked: Option<CheckedScene>,
}

impl SceneSummary {
    pub(super) fn new(game: Game, scene_id: u16, name: Option<String>, build: String) -> Self {
        Self {
            game,
            scene_id,
            name,
            build,
            roms: BTreeSet::new(),
            mesh: None,
            level: LoggedLevel::default(),
            is_final: false,
            paths: Vec::new(),
            points: 0,
            stood_at: Vec::new(),
            plays: BTreeMap::new(),
            boxes: 0,
            last_count: FloorVisited::default(),
            frames: 0,
            played: None,
            incidents: Vec::new(),
            checked: None,
        }
    }

    pub fn title(&self) -> String {
        let name = self.name.as_deref().unwrap_or(self.game.title());
        format!("{name} (scene {:#04X}), build {}", self.scene_id, self.build)
    }

    /// Whether any tester has stood near a point.
    pub fn was_visited_at(&self, p: Point) -> bool {
        self.plays.values().any(|play| play.boxes.contains(&box_of(p)))
    }

    /// By one tester, or by all.
    pub fn floor_visited(&self, tester: Option<usize>) -> FloorVisited {
        let plays = self.plays.iter().filter(|&(&who, _)| tester.is_none_or(|tester| tester == who));
        let plays: Vec<&TestersPlay> = plays.map(|(_, play)| play).collect();
        let Some(mesh) = &self.mesh else {
            return plays.first().filter(|_| tester.is_some()).map_or(self.last_count, |play| play.last_count);
        };
        let stood_on = (0..mesh.triangles.len()).map(|i| plays.iter().any(|play| play.floors.contains(&i))).collect();
        let was_near = |p: Point| plays.iter().any(|play| play.boxes.contains(&box_of(p)));
        let coverage = Coverage::measure(mesh, self.game, stood_on, was_near);
        let floors = (0..mesh.triangles.len()).filter(|&i| mesh.triangles[i].plane.class() == Class::Floor);
        let triangles_stood_on = floors.clone().filter(|&i| coverage.reached[i]).count();
        FloorVisited { triangles: floors.count(), triangles_stood_on, share: coverage.share }
    }

    /// Keeps what was counted on it.
    pub(super) fn drop_mesh(&mut self) -> Option<Rc<Mesh>> {
        self.last_count = self.floor_visited(None);
        for tester in Vec::from_iter(self.plays.keys().copied()) {
            let count = self.floor_visited(Some(tester));
            self.plays.entry(tester).or_default().last_count = count;
        }
        self.level = LoggedLevel::default();
        self.mesh.take()
    }

    fn stand(&mut self, tester: usize, floor: usize, p: Point) {
        if self.mesh.as_ref().is_none_or(|mesh| floor >= mesh.triangles.len()) {
            return;
        }
        let play = self.plays.entry(tester).or_default();
        if play.floors.insert(floor)
            && self.stood_at.len() < MOST_STARTS
            && self.stood_at.iter().all(|&known| apart(known, p) > STARTS_APART)
        {
            self.stood_at.push(p);
        }
        if self.boxes < MOST_VISITED_BOXES {
            let ([x, y, z], before) = (box_of(p), play.boxes.len());
            play.boxes.extend((0..27).map(|k| [x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1]));
            self.boxes += play.boxes.len() - before;
        }
    }

    /// `time` is in seconds since 1970.
    pub(super) fn walk(&mut self, tester: usize, rows: &[FrameRow], missed: u32, time: u64) {
        let play = self.plays.entry(tester).or_default();
        (play.frames, play.missed) = (play.frames + rows.len() as u64, play.missed + u64::from(missed));
        self.frames += rows.len() as u64;
        self.played = Some(self.played.map_or([time; 2], |[first, last]| [first.min(time), last.max(time)]));
        for row @ &[.., floor, _, on_ground] in rows {
            let p = position_in(row);
            if let Some(floor) = usize::try_from(floor).ok().filter(|_| on_ground == 1) {
                self.stand(tester, floor, p);
            }
            let Some(path) = self.paths.last_mut().filter(|_| self.points < MOST_POINTS) else { continue };
            match path.points.last().map(|&last| apart(last, p)) {
                Some(moved) if moved < PATH_STEP => continue,
                Some(moved) if moved > PATH_BREAK => self.paths.push(TesterPath { tester, points: vec![p] }),
                _ => path.points.push(p),
            }
            self.points += 1;
        }
    }

    /// As far as the logs tell it. `None` for a build that gets no map.
    pub fn scene(&self) -> Option<Scene> {
        let mesh = Mesh::clone(self.mesh.as_ref()?);
        let header = SceneHeader {
            spawns: Some(self.spawns()),
            doors: Some(self.level.doors.clone()),
            ..SceneHeader::default()
        };
        let mut level = Level { headers: vec![header], ..Level::default() };
        level.describe_stock_actors(self.game);
        Some(Scene { mesh, level, engine: Some(self.game.engine()), id: Some(self.scene_id), ..Scene::default() })
    }

    /// Whether some water belongs to one room, while no log has the spawns that tell which room he is in.
    pub fn lacks_rooms(&self) -> bool {
        let mut water = self.mesh.iter().flat_map(|mesh| &mesh.water_boxes);
        self.level.spawns.is_empty() && water.any(|water| water.room().is_some())
    }

    /// Where no log has any, the places where testers stood take their place.
    fn spawns(&self) -> Vec<Spawn> {
        if !self.level.spawns.is_empty() {
            return self.level.spawns.clone();
        }
        let spawn = |p: &Point| Spawn { position: p.map(|v| v.round() as i16), ..Spawn::default() };
        self.stood_at.iter().map(spawn).collect()
    }

    /// A fall's cause is worked out afresh. Any other that the recorder has stored stands.
    pub(super) fn diagnose(&mut self, incident: &mut Incident) {
        let stored = incident.diagnosis.as_ref().map(|diagnosis| diagnosis.cause);
        let lacks_its_cause = incident.kind == IncidentKind::OnFinding && stored.is_none();
        // A log does not have actors' meshes.
        let is_through_an_actor = incident.kind == IncidentKind::FellThrough && incident.triangles.is_empty();
        if is_through_an_actor || (!incident.kind.is_a_fall() && !lacks_its_cause) {
            return;
        }
        if self.checked.is_none() {
            self.checked = self.scene().map(|scene| CheckedScene::new(scene, self.title()));
        }
        let Some(checked) = &self.checked else { return };
        let found = incident.diagnose(checked);
        // Only the running game could show that its lookup lacked a sound triangle.
        let is_sound = found.as_ref().is_some_and(|found| found.cause == Cause::Clip);
        if !(is_sound && stored == Some(Cause::BadTriangle)) {
            incident.diagnosis = found;
        }
    }
}
