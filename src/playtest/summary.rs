//! Several testers' logs, merged by scene.

use super::Incident;
use super::log::{self, LogRecord, Row};
use super::log_meshes::LogMeshes;
use crate::Result;
use crate::collision::{Game, Mesh, Vertex};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A path keeps a point each time that it has moved this far, and breaks where it jumps further than that.
const PATH_STEP: f32 = 20.0;
const PATH_BREAK: f32 = 250.0;
/// Per scene. A page with more would not open.
const MOST_POINTS: usize = 200_000;
/// Incidents this close are one place.
const SAME_PLACE: f32 = 120.0;

pub struct SceneSummary {
    pub game: Game,
    pub scene_id: u16,
    pub name: Option<String>,
    /// The last mesh that was played.
    pub mesh: Rc<Mesh>,
    pub paths: Vec<Vec<[f32; 3]>>,
    points: usize,
    /// By corners, since a rebuild renumbers triangles.
    visited: FxHashSet<[Vertex; 3]>,
    pub frames: u64,
    /// Each with the name of its log.
    pub incidents: Vec<(Rc<str>, Incident)>,
}

#[derive(Default)]
pub struct Summary {
    pub scenes: Vec<SceneSummary>,
    pub missed: u64,
    pub notes: Vec<String>,
}

fn apart(a: [f32; 3], b: [f32; 3]) -> f32 {
    glam::Vec3::from(a).distance(b.into())
}

impl SceneSummary {
    pub fn title(&self) -> String {
        format!("{} (scene {:#04X})", self.name.as_deref().unwrap_or(self.game.title()), self.scene_id)
    }

    pub fn was_visited(&self, triangle: usize) -> bool {
        self.mesh.place(triangle).is_some_and(|corners| self.visited.contains(&corners))
    }

    /// How many floors were stood on, and how many there are.
    pub fn coverage(&self) -> (usize, usize) {
        let floors =
            (0..self.mesh.triangles.len()).filter(|&i| self.mesh.triangles[i].plane.class() == crate::Class::Floor);
        (floors.clone().filter(|&i| self.was_visited(i)).count(), floors.count())
    }

    /// The incidents grouped by place, the largest group first.
    pub fn places(&self) -> Vec<Vec<&(Rc<str>, Incident)>> {
        let mut places: Vec<Vec<&(Rc<str>, Incident)>> = Vec::new();
        for entry in &self.incidents {
            match places.iter_mut().find(|place| apart(place[0].1.position, entry.1.position) <= SAME_PLACE) {
                Some(place) => place.push(entry),
                None => places.push(vec![entry]),
            }
        }
        places.sort_by_key(|place| std::cmp::Reverse(place.len()));
        places
    }

    fn walk(&mut self, rows: &[Row]) {
        self.frames += rows.len() as u64;
        for &[x, y, z, floor, _, on_ground] in rows {
            self.visited.extend(
                usize::try_from(floor).ok().filter(|_| on_ground == 1).and_then(|floor| self.mesh.place(floor)),
            );
            let p = [x, y, z].map(|v| v as f32 / 10.0);
            match self.paths.last().and_then(|path| path.last()).map(|&last| apart(last, p)) {
                Some(moved) if moved < PATH_STEP || self.points == MOST_POINTS => continue,
                Some(moved) if moved > PATH_BREAK => self.paths.push(vec![p]),
                _ => self.paths.last_mut().into_iter().for_each(|path| path.push(p)),
            }
            self.points += 1;
        }
    }
}

impl Summary {
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (label, mut meshes, mut current) = (Rc::<str>::from(name), LogMeshes::default(), None);
        let cut = log::read(bytes, |record, member| {
            match (record, current.map(|k: usize| &mut self.scenes[k])) {
                (LogRecord::Enter { game, scene_id, name, changes }, _) => {
                    let mesh = meshes.change((game, scene_id), changes.as_ref())?;
                    current = Some(self.scene(game, scene_id, name, &mesh));
                }
                (LogRecord::Mesh { id, .. }, _) => meshes.note_whole(id, member),
                (LogRecord::Scene { game, scene_id, name, mesh: id }, _) => {
                    let mesh = meshes.switch_to_whole((game, scene_id), id)?;
                    current = Some(self.scene(game, scene_id, name, &mesh));
                }
                (LogRecord::Frames { missed, rows, .. }, Some(scene)) => {
                    scene.walk(&rows);
                    self.missed += u64::from(missed);
                }
                (LogRecord::Incident(incident), Some(scene)) => scene.incidents.push((label.clone(), incident)),
                _ => bail!("its records are out of order"),
            }
            Ok(())
        })?;
        self.notes.extend(
            (cut > 0).then(|| format!("{name} is cut off or damaged: its last {cut} bytes are no whole record")),
        );
        Ok(())
    }

    fn scene(&mut self, game: Game, scene_id: u16, name: Option<String>, mesh: &Rc<Mesh>) -> usize {
        let k = self
            .scenes
            .iter()
            .position(|scene| (scene.game, scene.scene_id) == (game, scene_id))
            .unwrap_or(self.scenes.len());
        if k == self.scenes.len() {
            let (paths, visited, incidents) = Default::default();
            self.scenes.push(SceneSummary {
                game,
                scene_id,
                name,
                mesh: mesh.clone(),
                paths,
                points: 0,
                visited,
                frames: 0,
                incidents,
            });
        }
        self.scenes[k].mesh = mesh.clone();
        self.scenes[k].paths.push(Vec::new());
        k
    }
}
