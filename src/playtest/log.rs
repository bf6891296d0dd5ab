//! The playtest log: JSON lines, each its own gzip member, so that a cut-off file opens up to its last whole one.

use super::Incident;
use super::mesh_changes::MeshChanges;
use crate::collision::Game;
use crate::error::{Context, Result};
use crate::explore::Body;
use crate::files::{self, MIB};
use crate::formats::image;
use crate::level::{Door, Scene, Spawn, playable};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

const FORMAT: &str = "plumb64-playtest";
const VERSION: u32 = 3;
pub const FILE_LIMIT: usize = 256 * MIB;
/// The largest mesh takes a little over half of this.
const RECORD_LIMIT: usize = 8 * MIB;

/// Position in tenths of a unit, floor, wall, and 1 if on the ground. A triangle is -1 for none and -2 for a moving one.
pub type FrameRow = [i32; 6];

pub(super) fn position_in(&[x, y, z, ..]: &FrameRow) -> [f32; 3] {
    [x, y, z].map(|tenths| tenths as f32 / 10.0)
}

/// What a walk needs besides the mesh. It is empty in a log from before 0.2.0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LoggedLevel {
    pub spawns: Vec<Spawn>,
    pub doors: Vec<Door>,
    pub body: Option<Body>,
}

impl LoggedLevel {
    pub fn of(scene: &Scene, body: Option<Body>) -> Self {
        let headers = || playable(&scene.level, scene.engine());
        Self {
            spawns: headers().flat_map(|header| header.placed_spawns().map(|(_, spawn)| *spawn)).collect(),
            doors: headers().flat_map(|header| header.doors.iter().flatten().cloned()).collect(),
            body,
        }
    }

    /// A header counts each in a byte, and no scene has more than four in which the player is free to move.
    pub fn is_possible(&self) -> bool {
        self.spawns.len().max(self.doors.len()) <= 4 * 256
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogRecord {
    Start {
        format: String,
        version: u32,
        /// Seconds since 1970.
        time: u64,
        tester: Option<String>,
    },
    /// The frames that follow are in this scene, on the mesh that it last had with these changes.
    Enter {
        game: Game,
        scene_id: u16,
        name: Option<String>,
        /// The name and checksum in the ROM's header, where the emulator shows them.
        rom: Option<String>,
        /// The hash by which a report names the mesh.
        build: Option<String>,
        changes: Option<MeshChanges>,
        #[serde(default)]
        level: LoggedLevel,
    },
    /// Version 1: a scene file, in hex.
    Mesh {
        id: String,
        zscene: String,
    },
    /// Version 1: the frames that follow are in this scene, on this mesh.
    Scene {
        game: Game,
        scene_id: u16,
        name: Option<String>,
        mesh: String,
    },
    /// Frames in a row, after `missed` that were not seen.
    Frames {
        first: u32,
        missed: u32,
        rows: Vec<FrameRow>,
    },
    /// Frames from before the log was started, with `missed` that were not seen between them.
    Samples {
        missed: u32,
        rows: Vec<FrameRow>,
    },
    Incident(Box<Incident>),
}

pub struct Writer {
    file: File,
    name: String,
    size: usize,
}

impl Writer {
    pub fn create(path: &Path, tester: Option<String>) -> Result<Self> {
        let name = path.display().to_string();
        let file = match File::create_new(path) {
            Err(failure) if failure.kind() == std::io::ErrorKind::AlreadyExists => {
                bail!("{name} exists, and a log is never overwritten; name another")
            }
            created => created.context(format_args!("cannot create {name}"))?,
        };
        let mut writer = Self { file, name, size: 0 };
        let time = files::now();
        writer.append(&LogRecord::Start { format: FORMAT.into(), version: VERSION, time, tester })?;
        Ok(writer)
    }

    pub fn append(&mut self, record: &LogRecord) -> Result<()> {
        let line = serde_json::to_string(record).map_err(|why| error!("{}: {why}", self.name))? + "\n";
        let member = image::gzip(line.as_bytes());
        self.size += member.len();
        if self.size > FILE_LIMIT {
            bail!("{} has reached the {} MiB that `report` opens; record to another", self.name, FILE_LIMIT / MIB);
        }
        self.file.write_all(&member).context(format_args!("cannot write {}", self.name))
    }
}

/// Whether the file at `path` starts as a playtest log does, of any version.
pub fn is_log(path: &Path) -> bool {
    const START_LIMIT: usize = 4096;
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else { return false };
    let first_member = flate2::read::GzDecoder::new(file.take(START_LIMIT as u64));
    let Ok(line) = files::read_all(first_member, 0, START_LIMIT) else { return false };
    serde_json::from_slice::<serde_json::Value>(&line).is_ok_and(|record| record["start"]["format"] == FORMAT)
}

/// The scene file in the gzip member of a version 1 mesh.
pub(super) fn whole_mesh(member: &[u8]) -> Option<Vec<u8>> {
    let line = files::read_all(flate2::bufread::GzDecoder::new(member), 0, RECORD_LIMIT).ok()?;
    let LogRecord::Mesh { zscene, .. } = serde_json::from_slice(&line).ok()? else { return None };
    hex::decode(zscene).ok()
}

/// Passes each whole record to `take`, with the log from its gzip member on. Returns how many bytes at the end are no whole record.
pub fn read<'a>(mut bytes: &'a [u8], mut take: impl FnMut(LogRecord, &'a [u8]) -> Result<()>) -> Result<usize> {
    const NOT_A_LOG: &str = "this is not a playtest log; `plumb64 record` makes one";
    if !bytes.iter().zip([0x1F, 0x8B]).all(|(found, magic)| *found == magic) {
        bail!("{NOT_A_LOG}");
    }
    // Frames and incidents are kept, and pack no better than this, so more is a bomb. A mesh may pack far better.
    let (mut allowance, mut started) = (RECORD_LIMIT + 40 * bytes.len(), false);
    while !bytes.is_empty() {
        let mut member = flate2::bufread::GzDecoder::new(bytes);
        let lines = match files::read_all(&mut member, 0, RECORD_LIMIT) {
            Ok(lines) => lines,
            // The first record is far shorter than this, so a longer start that does not unpack is no cut-off log.
            Err(_) if !started && bytes.len() > 256 => bail!("{NOT_A_LOG}"),
            Err(_) => break,
        };
        let record = serde_json::from_slice(&lines);
        let is_mesh = matches!(record, Ok(LogRecord::Mesh { .. } | LogRecord::Enter { .. }));
        allowance = allowance
            .checked_sub(if is_mesh { 0 } else { lines.len() })
            .ok_or_else(|| error!("it unpacks to more than 40 times its size, which no log does"))?;
        match (started, record) {
            (false, Ok(LogRecord::Start { format, version, .. })) if format == FORMAT && version > VERSION => {
                bail!("this log has version {version}; upgrade plumb64")
            }
            (false, Ok(start)) if matches!(&start, LogRecord::Start { format, .. } if format == FORMAT) => {
                started = true;
                take(start, bytes)?
            }
            (false, _) => bail!("{NOT_A_LOG}"),
            (true, Ok(record)) => take(record, bytes)?,
            (true, Err(why)) => bail!("a record is damaged: {why}"),
        }
        bytes = member.into_inner();
    }
    Ok(bytes.len())
}
