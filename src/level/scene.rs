//! A scene: a mesh with all that is known of it, from a file, a running game or an editor.

use super::{ActorMeshes, Level, rules};
use crate::collision::lint::{Owner, Setting};
use crate::collision::queries::{Moving, World};
use crate::collision::{Engine, Finding, Grid, Lists, Mesh};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    pub mesh: Mesh,
    pub level: Level,
    pub owner: Owner,
    /// `None` if neither its source nor its project tells.
    pub engine: Option<Engine>,
    /// `None` if its source does not tell.
    pub id: Option<u16>,
    /// What `--game` or `plumb64.toml` says. It goes before `engine`.
    pub named_engine: Option<Engine>,
    /// What `--scene` says. It goes before `id`.
    pub named_id: Option<u16>,
    /// Such a scene gets fewer lookup nodes.
    pub has_fixed_camera: bool,
    /// Only a running game has one. A file is judged by the one that the game would build.
    pub lookup: Option<GameLookup>,
    /// Actors' collision, where it was when the scene was read.
    pub moving: Moving,
    /// The same in its models' space, for the rules.
    pub actor_meshes: ActorMeshes,
    pub source: SceneSource,
}

/// The lookup that a game has built for its scene.
#[derive(Debug, Clone, PartialEq)]
pub struct GameLookup {
    pub grid: Grid,
    pub lists: Lists,
    /// How many there is room for.
    pub nodes: usize,
}

/// Where a scene was read from, and what the reader knows besides.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SceneSource {
    pub kind: FileKind,
    /// The file that has its collision, if it is in one.
    pub path: Option<PathBuf>,
    /// For each triangle of a text file, its OBJ group or C array.
    pub groups: Vec<Arc<str>>,
    /// One for each triangle of a text file.
    pub lines: Vec<FileLine>,
    /// The triangles whose surface the file does not give, in order.
    pub untagged: Vec<usize>,
    /// For each triangle of an inline mesh, its number as it was sent.
    pub sent_triangles: Vec<usize>,
    /// It says nothing of water, so a scene that it is loaded into keeps its own.
    pub lacks_water: bool,
    /// The address of its collision header.
    pub header: Option<u32>,
    /// Its header, as `--name` takes it.
    pub name: Option<String>,
    /// The other collision headers of a scene, if none was chosen.
    pub alternates: Vec<String>,
    /// What the reader passed over or assumed.
    pub notes: Vec<String>,
}

/// Where a text file has a triangle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileLine {
    pub file: Arc<str>,
    pub line: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FileKind {
    #[default]
    Zscene,
    Object,
    Rom,
    C,
    Obj,
    /// A game's memory, running or saved.
    Dump,
    Patch,
    /// Sent in a request of `serve`.
    Inline,
}

impl Scene {
    pub fn new(kind: FileKind, mesh: Mesh) -> Self {
        Self { mesh, source: SceneSource { kind, ..SceneSource::default() }, ..Self::default() }
    }

    pub fn known_engine(&self) -> Option<Engine> {
        self.named_engine.or(self.engine)
    }

    pub fn known_id(&self) -> Option<u16> {
        self.named_id.or(self.id)
    }

    /// Ocarina of Time's where nothing tells.
    pub fn engine(&self) -> Engine {
        self.known_engine().unwrap_or_default()
    }

    /// What the rules judge it against.
    pub fn setting(&self) -> Setting<'_> {
        let (owner, engine) = (self.owner, self.engine());
        if let Some(GameLookup { grid, lists, nodes }) = &self.lookup {
            return Setting {
                owner,
                engine,
                scene: self.known_id(),
                grid: *grid,
                nodes: *nodes,
                assumed: None,
                lenient: false,
                live: Some(lists),
            };
        }
        let stock = Setting::for_file(&self.mesh, Some(engine), self.known_id(), self.has_fixed_camera);
        // A file may tell its game, but not whether a hack has raised its budget.
        Setting { owner, lenient: self.named_engine.is_none(), ..stock }
    }

    /// Its collision as the game's queries take it.
    pub fn world(&self) -> World {
        let Setting { engine, grid, live, .. } = self.setting();
        match live {
            Some(lists) => World::new(&self.mesh, &grid, lists, engine),
            None => World::new(&self.mesh, &grid, &Lists::build(&self.mesh, &grid, engine), engine),
        }
    }

    /// With the lookup that its game would build for that mesh.
    pub fn with_mesh(&self, mesh: Mesh) -> Self {
        let lookup = self.lookup.as_ref().map(|old| {
            let grid = if mesh.bounds == self.mesh.bounds { old.grid } else { Grid::new(mesh.bounds, old.grid.cells) };
            // Each triangle takes a byte of the same memory, and each node four.
            let nodes = (4 * old.nodes + self.mesh.triangles.len()).saturating_sub(mesh.triangles.len()) / 4;
            GameLookup { grid, lists: Lists::build(&mesh, &grid, self.engine()), nodes }
        });
        let new_surfaces = mesh.surfaces.len().saturating_sub(self.mesh.surfaces.len());
        let level =
            Level { surface_count: self.level.surface_count.map(|count| count + new_surfaces), ..self.level.clone() };
        Self { mesh, lookup, level, ..self.clone() }
    }

    pub fn tells_spawns(&self) -> bool {
        self.level.headers.iter().any(|header| header.spawns.is_some())
    }

    /// The same, given `earlier` findings that still hold for its triangles.
    pub fn rule_findings_again(&self, earlier: &[Finding]) -> Vec<Finding> {
        rules::check_again(&self.mesh, &self.level, &self.setting(), earlier.to_vec())
    }

    /// What the rules about its mesh and its level find, in no order.
    pub fn rule_findings(&self) -> Vec<Finding> {
        rules::check(&self.mesh, &self.level, &self.setting())
    }
}
