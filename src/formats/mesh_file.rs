//! What every reader returns: a mesh, and what its file says about it.

use crate::collision::lint::{Owner, Setting};
use crate::collision::{Engine, Finding, Mesh};
use crate::level::{self, Level};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// Where a text file has a triangle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<str>,
    pub line: usize,
}

/// The kind of file that a mesh came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub enum FileKind {
    #[default]
    Zscene,
    Object,
    Rom,
    C,
    Obj,
    /// A dump or a save state.
    Dump,
    Patch,
    /// Sent in a request of `serve`.
    Inline,
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Zscene => "zscene",
            Self::Object => "object",
            Self::Rom => "rom",
            Self::C => "c",
            Self::Obj => "obj",
            Self::Dump => "dump",
            Self::Patch => "patch",
            Self::Inline => "inline",
        })
    }
}

impl From<FileKind> for String {
    fn from(kind: FileKind) -> Self {
        kind.to_string()
    }
}

/// A mesh with what its file says about it.
#[derive(Debug, Clone, Default)]
pub struct MeshFile {
    pub kind: FileKind,
    pub mesh: Mesh,
    pub owner: Owner,
    pub level: Level,
    /// For each triangle of a text file, its OBJ group or C array.
    pub groups: Vec<Arc<str>>,
    /// One for each triangle of a text file.
    pub places: Vec<Place>,
    /// The triangles whose surface the file does not give, in order.
    pub untagged: Vec<usize>,
    /// For each triangle of an inline mesh, its number as it was sent.
    pub sent_triangles: Vec<usize>,
    /// It says nothing of water, so a scene that it is loaded into keeps its own.
    pub lacks_water: bool,
    pub header: Option<u32>,
    /// Its header, as `--name` takes it.
    pub name: Option<String>,
    /// The other collision headers of a scene, if none was chosen.
    pub alternates: Vec<String>,
    pub scene_id: Option<u16>,
    pub engine: Option<Engine>,
    pub fixed_camera: bool,
    /// What the reader passed over or assumed.
    pub notes: Vec<String>,
}

impl MeshFile {
    pub fn new(kind: FileKind, mesh: Mesh) -> Self {
        Self { kind, mesh, ..Self::default() }
    }

    /// All that `check` finds in it; the arguments are as for [`Self::setting`].
    pub fn check(&self, engine: Option<Engine>, scene: Option<u16>) -> Vec<Finding> {
        level::check(&self.mesh, &self.level, &self.setting(engine, scene))
    }

    /// What to check it against; the arguments override what the file says.
    pub fn setting(&self, engine: Option<Engine>, scene: Option<u16>) -> Setting<'static> {
        let mut setting =
            Setting::for_file(&self.mesh, engine.or(self.engine), scene.or(self.scene_id), self.fixed_camera);
        // A ROM's tables tell the game, but not whether a hack has raised its budget.
        setting.lenient = engine.is_none();
        setting.owner = self.owner;
        setting
    }
}
