//! What commands give back. Each is also a JSON document, whose fields may be added to but never renamed or removed.
//! A field that is skipped there serves only the front ends' words.

use super::commands::diff::{DiffDocument, TriangleDiff};
use super::commands::enter::EnterDocument;
use super::commands::level::LevelDocument;
use super::commands::mend::MendDocument;
use super::commands::move_actor::MoveActorDocument;
use super::commands::pull::PullDocument;
use super::commands::replay::ReplayDocument;
use super::model::WhyDocument;
use super::replay::Verdict;
use crate::check::{AcceptDocument, CheckDocument, FindingNews};
use crate::collision::queries::Touch;
use crate::collision::{Bounds, Class, Engine, Game, Vertex};
use crate::explore::Diagnosis;
use crate::game::overlay_block::OverlayMode;
use crate::game::{LiveActor, SourceKind};
use crate::level::FileKind;
use crate::os::ProcessInfo;
use crate::patch::{Report, Skipped};
use crate::playtest::{Incident, IncidentKind};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// What a command of plumb64 prints with `--json`.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Outcome {
    Doctor(DoctorDocument),
    Info(Box<InfoDocument>),
    Level(Box<LevelDocument>),
    Triangles(Vec<TriangleRow>),
    Floors(Vec<FloorRow>),
    Moves(Vec<MoveRow>),
    Check(Box<CheckDocument>),
    Accepted(AcceptDocument),
    Diff(Box<DiffDocument>),
    History(HistoryDocument),
    Edit(Box<EditDocument>),
    RomEdit(RomEditDocument),
    Warp(WarpDocument),
    MovedActor(MoveActorDocument),
    Replay(ReplayDocument),
    Entered(EnterDocument),
    Pull(PullDocument),
    Underfoot {
        triangle: usize,
    },
    Why(WhyDocument),
    /// With no project, the editor keeps what has been accepted.
    KeptByEditor {
        baseline: String,
    },
    Overlay(OverlayDocument),
    Wrote(WroteDocument),
    Playtests(PlaytestsDocument),
    RecordingStarted(WroteDocument),
    Recorded(RecordedDocument),
    Marked(Box<IncidentRow>),
    KeepsEdits {
        keep_edits: bool,
    },
    /// Only the dashboard asks for them.
    #[serde(skip)]
    Processes(Vec<ProcessInfo>),
    #[serde(skip)]
    Actors(Vec<LiveActor>),
    Nothing,
}

impl Outcome {
    /// 1 if `check` or `diff` found something or a replayed finding happened, and 2 if `doctor` could not attach.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Check(check) => check.fails.into(),
            Self::Diff(diff) => diff.differs().into(),
            Self::Replay(replay) => (replay.count(Verdict::Happened) > 0).into(),
            Self::Doctor(doctor) if doctor.steps.last().is_some_and(|last| !last.ok) => 2,
            _ => 0,
        }
    }

    /// Whether the command has changed a game or a file.
    pub fn has_written(&self) -> bool {
        match self {
            Self::Edit(edit) => !edit.dry_run,
            Self::RomEdit(edit) => !edit.dry_run,
            Self::Check(check) => check.baseline_written.is_some(),
            Self::Playtests(playtests) => playtests.page.is_some(),
            Self::Accepted(_)
            | Self::Warp(_)
            | Self::MovedActor(_)
            | Self::Entered(_)
            | Self::Overlay(_)
            | Self::Wrote(_)
            | Self::Recorded(_) => true,
            _ => false,
        }
    }
}

/// How a triangle that may be a moving one is given.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum TriangleName {
    Index(usize),
    Moving(String),
}

/// A triangle's index, `"dynamic"` or `null`.
fn as_floor<S: Serializer>(floor: &Option<Touch>, out: S) -> Result<S::Ok, S::Error> {
    let name = floor.map(|floor| match floor {
        Touch::Scene(index) => TriangleName::Index(index),
        Touch::Moving { .. } => TriangleName::Moving("dynamic".into()),
    });
    name.serialize(out)
}

/// A triangle's index, `"dynamic:N"` for triangle N of the moving pool, or `null`.
fn as_triangle<S: Serializer>(touch: &Option<Touch>, out: S) -> Result<S::Ok, S::Error> {
    match touch {
        Some(Touch::Moving { triangle, .. }) => TriangleName::Moving(format!("dynamic:{triangle}")).serialize(out),
        _ => as_floor(touch, out),
    }
}

#[derive(Serialize, JsonSchema)]
pub struct DoctorDocument {
    pub steps: Vec<DoctorStep>,
}

#[derive(Serialize, JsonSchema)]
pub struct DoctorStep {
    pub step: &'static str,
    pub ok: bool,
    pub detail: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct InfoDocument {
    pub source: SourceInfo,
    pub game: Option<Game>,
    pub engine: Option<Engine>,
    pub profile: Option<String>,
    pub rdram_size: Option<usize>,
    pub segment_table: Option<String>,
    pub play_state: Option<String>,
    pub collision_context: Option<String>,
    pub scene_id: Option<u16>,
    pub scene_name: Option<String>,
    pub scene_base: Option<String>,
    pub header: Option<String>,
    pub vertices: usize,
    pub triangles: usize,
    pub water_boxes: usize,
    pub bounds: Bounds,
    pub grid: Option<[u32; 3]>,
    pub nodes_used: Option<u16>,
    pub nodes_max: Option<u16>,
    pub dynamic_actors: Option<usize>,
    pub player_position: Option<[f32; 3]>,
    #[serde(serialize_with = "as_floor")]
    #[schemars(with = "Option<TriangleName>")]
    pub player_floor: Option<Touch>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct SourceInfo {
    pub kind: SourceKind,
    pub pid: Option<u32>,
    pub emulator: Option<String>,
    pub byte_order: Option<&'static str>,
    pub path: Option<String>,
    pub format: Option<FileKind>,
}

#[derive(Serialize, JsonSchema)]
pub struct TriangleRow {
    pub index: usize,
    pub vertices: [u16; 3],
    /// `None` for a bad index.
    pub corners: [Option<Vertex>; 3],
    pub normal: [i16; 3],
    pub dist: i16,
    pub class: Class,
    pub surface: u16,
    pub surface_words: Option<[u32; 2]>,
    pub flags: Vec<&'static str>,
    /// Only a moving mesh's triangle has these two. Its other numbers are those of the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world_corners: Option<[Vertex; 3]>,
}

#[derive(Serialize, JsonSchema)]
pub struct FloorRow {
    pub point: [f32; 3],
    pub floor_y: Option<f32>,
    #[serde(serialize_with = "as_floor")]
    #[schemars(with = "Option<TriangleName>")]
    pub triangle: Option<Touch>,
}

/// What one frame's check leaves in the player, and what a line test hits.
#[derive(Serialize, JsonSchema)]
pub struct MoveRow {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub new_velocity_y: f32,
    pub flags: u16,
    #[serde(serialize_with = "as_triangle")]
    #[schemars(with = "Option<TriangleName>")]
    pub wall: Option<Touch>,
    #[serde(serialize_with = "as_triangle")]
    #[schemars(with = "Option<TriangleName>")]
    pub floor: Option<Touch>,
    pub floor_y: Option<f32>,
    #[serde(serialize_with = "as_triangle")]
    #[schemars(with = "Option<TriangleName>")]
    pub ceiling: Option<Touch>,
    pub water_y: Option<f32>,
    #[serde(serialize_with = "as_triangle")]
    #[schemars(with = "Option<TriangleName>")]
    pub hit: Option<Touch>,
    pub hit_x: Option<f32>,
    pub hit_y: Option<f32>,
    pub hit_z: Option<f32>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryDocument {
    pub edits: Vec<HistoryRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryRow {
    pub step: usize,
    pub command: String,
    pub time: u64,
    pub changed: Vec<usize>,
    pub before: String,
    pub after: String,
}

#[derive(Serialize, JsonSchema)]
pub struct EditDocument {
    pub changed: Vec<usize>,
    pub skipped: Vec<Skipped>,
    /// 0 in a dry run.
    pub bytes_written: usize,
    pub dry_run: bool,
    pub notes: Vec<String>,
    /// For a moving mesh: the slot that was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<TriangleDiff>,
    /// For a load into a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<FindingNews>,
    #[serde(flatten)]
    pub mend: Option<MendDocument>,
    /// What was asked for, such as `flip triangle 5`.
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub report: Report,
}

impl EditDocument {
    pub fn new(label: String, report: Report, dry_run: bool) -> Self {
        Self {
            changed: report.changed.clone(),
            skipped: report.skipped.clone(),
            bytes_written: if dry_run { 0 } else { report.bytes_written },
            dry_run,
            notes: report.notes.clone(),
            diff: report.diff.as_ref().map(TriangleDiff::of),
            slot: None,
            findings: None,
            mend: None,
            label,
            report,
        }
    }
}

/// An edit of all a ROM's scenes. The lists of the scenes are joined at the top.
#[derive(Serialize, JsonSchema)]
pub struct RomEditDocument {
    pub changed: Vec<usize>,
    pub skipped: Vec<Skipped>,
    pub bytes_written: usize,
    pub dry_run: bool,
    pub notes: Vec<String>,
    /// Those in which something was changed or skipped.
    pub scenes: Vec<SceneEdit>,
    #[serde(skip)]
    pub scenes_changed: usize,
    #[serde(skip)]
    pub scenes_in_rom: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct SceneEdit {
    pub scene_id: Option<u16>,
    #[serde(flatten)]
    pub edit: EditDocument,
}

#[derive(Serialize, JsonSchema)]
pub struct WarpDocument {
    pub position: [f32; 3],
    pub bytes_written: usize,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct WroteDocument {
    pub path: String,
    pub bytes: usize,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct IncidentRow {
    pub kind: IncidentKind,
    pub scene_id: u16,
    pub frame: u32,
    pub position: [f32; 3],
    pub triangles: Vec<usize>,
    pub game: Game,
    pub cause: Option<String>,
    pub note: Option<String>,
    pub warp: String,
    pub path: Vec<[f32; 3]>,
    /// Where it began; `position` is where it was noticed.
    pub pin: [f32; 3],
    pub diagnosis: Option<Diagnosis>,
    pub time: Option<u64>,
    /// In a report: the tester, if the log names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tester: Option<String>,
    /// In a report: the build of the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// In a report: the log that it is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

impl IncidentRow {
    pub fn of(incident: &Incident) -> Self {
        Self {
            kind: incident.kind,
            scene_id: incident.scene_id,
            frame: incident.frame,
            position: incident.position,
            triangles: incident.triangles.clone(),
            game: incident.game,
            cause: incident.cause.clone(),
            note: incident.note.clone(),
            warp: incident.warp_command(),
            path: incident.path.clone(),
            pin: incident.pin(),
            diagnosis: incident.diagnosis.clone(),
            time: incident.time,
            tester: None,
            build: None,
            log: None,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct RecordedDocument {
    pub incidents: Vec<IncidentRow>,
    pub frames: u64,
    pub missed_frames: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct PlaytestsDocument {
    pub incidents: Vec<IncidentRow>,
    pub causes: Vec<CauseRow>,
    pub scenes: Vec<PlayedScene>,
    pub logs: Vec<LogRow>,
    pub frames: u64,
    pub missed_frames: u64,
    #[serde(skip)]
    pub page: Option<WroteDocument>,
}

#[derive(Serialize, JsonSchema)]
pub struct PlayedScene {
    pub game: Game,
    pub scene_id: u16,
    pub scene_name: Option<String>,
    pub frames: u64,
    pub floors: usize,
    pub floors_visited: usize,
    /// The part of the floor's area that testers came near, from 0 to 1.
    pub floor_visited: f64,
    pub build: String,
    pub roms: Vec<String>,
    /// In seconds since 1970. A log does not tell how long its game was paused, so both may be early.
    pub first_played: Option<u64>,
    pub last_played: Option<u64>,
    /// `None` if it was not searched, as it is only for a page.
    pub unmet_leaks: Option<Vec<UnmetLeak>>,
}

#[derive(Serialize, JsonSchema)]
pub struct UnmetLeak {
    pub id: String,
    pub position: [f32; 3],
    pub triangles: Vec<usize>,
    pub message: String,
    pub route: Vec<[f32; 3]>,
    /// The command that puts Link at the start of the route's last moves.
    pub warp: String,
}

#[derive(Serialize, JsonSchema)]
pub struct CauseRow {
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    pub game: Game,
    pub scene_id: u16,
    pub build: String,
    /// A log that names no tester counts as one, under its own name.
    pub testers: Vec<String>,
    pub incidents: usize,
    /// A later build that differs at its place, in which testers came there and nobody met it.
    pub probably_mended_in: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct LogRow {
    pub log: String,
    pub tester: Option<String>,
    pub started: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct OverlayDocument {
    /// `None` when it is off.
    pub mode: Option<OverlayMode>,
    /// Those that are drawn, which are the nearest.
    pub triangles: usize,
    pub left_out: usize,
    pub heap_bytes: usize,
    pub notes: Vec<String>,
}
