//! Several testers' logs, merged by scene and build.

use super::log::{self, FrameRow, LogRecord};
use super::log_meshes::{LogMeshes, records};
use super::played::{SceneSummary, TesterPath};
use super::{Incident, build};
use crate::Result;
use crate::collision::queries::Point;
use crate::collision::{Game, Mesh};
use crate::explore::apart;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A build that a log leaves for another within so many frames, with no incident, is not worth a map.
const BRIEF: u64 = 600;
/// Nor does any that it leaves get one, once the meshes that are kept have so many records.
const MOST_KEPT_RECORDS: usize = 4 << 20;
/// Causes are worked out for so many incidents of a report.
const MOST_DIAGNOSES: usize = 5000;

/// An incident, and who met it.
pub struct LoggedIncident {
    pub incident: Incident,
    pub log: Rc<str>,
    /// An index into [`Summary::testers`].
    pub tester: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tester {
    /// The log's own name if it has no tester's, with a number if that is taken.
    pub name: String,
    pub is_named: bool,
}

pub struct LogSummary {
    pub name: String,
    pub tester: Option<String>,
    /// Seconds since 1970.
    pub started: u64,
}

#[derive(Default)]
pub struct Summary {
    pub scenes: Vec<SceneSummary>,
    pub testers: Vec<Tester>,
    pub logs: Vec<LogSummary>,
    pub missed: u64,
    pub notes: Vec<String>,
    by_build: FxHashMap<(Game, u16, String), usize>,
    kept_records: usize,
    diagnoses: usize,
}

/// Where the reading of one log stands.
#[derive(Default)]
struct Reading {
    tester: usize,
    current: Option<usize>,
    /// The build that each scene last had.
    latest: FxHashMap<(Game, u16), usize>,
    started: u64,
    /// Seen or missed.
    frames: u64,
    has_play: bool,
    first_seen: FirstSeen,
}

/// How the present visit to a scene began.
#[derive(Default, Clone, Copy)]
enum FirstSeen {
    #[default]
    NotYet,
    /// At this point, and he has not stood since.
    InTheAir(Point),
    HasStood,
}

impl Reading {
    /// Pauses are not logged, so it may be earlier than the true one.
    fn time(&self) -> u64 {
        self.started.saturating_add(self.frames / 20)
    }

    fn follow(&mut self, rows: &[FrameRow], missed: u32) {
        self.frames += rows.len() as u64 + u64::from(missed);
        self.has_play |= !rows.is_empty();
        for row @ &[.., on_ground] in rows {
            self.first_seen = match self.first_seen {
                _ if on_ground == 1 => FirstSeen::HasStood,
                FirstSeen::NotYet => FirstSeen::InTheAir(log::position_in(row)),
                other => other,
            };
        }
    }

    fn is_still_in_first_fall(&self, incident: &Incident) -> bool {
        let FirstSeen::InTheAir(first) = self.first_seen else { return false };
        incident.path.first().is_some_and(|&start| apart(start, first) < 1.0)
    }
}

impl Summary {
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (label, mut meshes, mut reading) = (Rc::<str>::from(name), LogMeshes::default(), Reading::default());
        let (mut has_started, testers_before) = (false, self.testers.len());
        let cut = log::read(bytes, |record, member| {
            match (record, reading.current) {
                (LogRecord::Start { time, tester, .. }, None) if !has_started => {
                    (has_started, reading.started) = (true, time);
                    reading.tester = self.start(LogSummary { name: name.into(), tester, started: time });
                }
                (LogRecord::Enter { game, scene_id, name, rom, changes, level, .. }, _) => {
                    let mesh = meshes.change((game, scene_id), changes.as_ref())?;
                    let scene = self.enter(&mut reading, (game, scene_id), name, mesh);
                    let played = &mut self.scenes[scene];
                    played.roms.extend(rom);
                    if played.level.spawns.is_empty() && level.is_possible() {
                        played.level = level;
                    }
                }
                (LogRecord::Mesh { id, .. }, _) => meshes.note_whole(id, member),
                (LogRecord::Scene { game, scene_id, name, mesh: id }, _) => {
                    let mesh = meshes.switch_to_whole((game, scene_id), id)?;
                    self.enter(&mut reading, (game, scene_id), name, mesh);
                }
                (LogRecord::Frames { missed, rows, .. } | LogRecord::Samples { missed, rows }, Some(scene)) => {
                    self.scenes[scene].walk(reading.tester, &rows, missed, reading.time());
                    reading.follow(&rows, missed);
                    self.missed += u64::from(missed);
                }
                (LogRecord::Incident(incident), Some(scene)) => {
                    let began_unseen = reading.is_still_in_first_fall(&incident);
                    let logged = LoggedIncident { incident: *incident, log: label.clone(), tester: reading.tester };
                    self.scenes[scene].plays.entry(reading.tester).or_default();
                    reading.has_play = true;
                    self.meet(scene, logged, began_unseen);
                }
                _ => bail!("its records are out of order"),
            }
            Ok(())
        })?;
        for &scene in reading.latest.values() {
            self.scenes[scene].is_final = true;
            self.scenes[scene].checked = None;
        }
        if !reading.has_play {
            self.notes.push(format!("{name} is empty: nothing was played while it was recorded"));
            self.testers.truncate(testers_before);
        }
        self.notes.extend(
            (cut > 0).then(|| format!("{name} is cut off or damaged: its last {cut} bytes are no whole record")),
        );
        Ok(())
    }

    /// Returns the log's tester.
    fn start(&mut self, log: LogSummary) -> usize {
        let is_named = log.tester.is_some();
        let mut tester = Tester { name: log.tester.clone().unwrap_or_else(|| log.name.clone()), is_named };
        if let Some(known) = self.testers.iter().position(|known| is_named && *known == tester) {
            self.logs.push(log);
            return known;
        }
        // Two testers may well send logs of the same name.
        for number in 2.. {
            if is_named || self.testers.iter().all(|known| known.name != tester.name) {
                break;
            }
            tester.name = format!("{} ({number})", log.name);
        }
        self.logs.push(log);
        self.testers.push(tester);
        self.testers.len() - 1
    }

    fn meet(&mut self, scene: usize, mut logged: LoggedIncident, began_unseen: bool) {
        self.diagnoses += 1;
        if self.diagnoses <= MOST_DIAGNOSES {
            self.scenes[scene].diagnose(&mut logged.incident);
        } else if self.diagnoses == MOST_DIAGNOSES + 1 {
            self.notes.push(format!("causes were worked out for only the first {MOST_DIAGNOSES} incidents"));
        }
        if began_unseen {
            logged.incident.drop_unseen_cause();
        }
        self.scenes[scene].incidents.push(logged);
    }

    fn enter(
        &mut self,
        reading: &mut Reading,
        (game, scene_id): (Game, u16),
        name: Option<String>,
        mesh: Rc<Mesh>,
    ) -> usize {
        let last = reading.latest.get(&(game, scene_id)).copied();
        let unchanged = last.filter(|&last| self.scenes[last].mesh.as_ref().is_some_and(|old| Rc::ptr_eq(old, &mesh)));
        let scene = unchanged.unwrap_or_else(|| {
            let build = build::name_of(&mesh);
            *self.by_build.entry((game, scene_id, build.clone())).or_insert_with(|| {
                self.scenes.push(SceneSummary::new(game, scene_id, name, build));
                self.scenes.len() - 1
            })
        });
        if let Some(last) = last.filter(|&last| last != scene) {
            self.leave_build(last);
        }
        let played = &mut self.scenes[scene];
        self.kept_records += records(&mesh);
        self.kept_records -= played.mesh.replace(mesh).map_or(0, |old| records(&old));
        played.paths.pop_if(|path| path.points.is_empty());
        played.paths.push(TesterPath { tester: reading.tester, points: Vec::new() });
        reading.latest.insert((game, scene_id), scene);
        (reading.current, reading.first_seen) = (Some(scene), FirstSeen::NotYet);
        scene
    }

    fn leave_build(&mut self, scene: usize) {
        let played = &mut self.scenes[scene];
        played.checked = None;
        let is_brief = played.incidents.is_empty() && played.frames < BRIEF;
        if !played.is_final && (is_brief || self.kept_records > MOST_KEPT_RECORDS) {
            self.kept_records -= played.drop_mesh().map_or(0, |mesh| records(&mesh));
        }
    }
}
