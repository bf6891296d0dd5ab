//! `level`: what a scene holds besides its triangles.

use crate::Result;
use crate::collision::Vertex;
use crate::collision::surface::EXIT;
use crate::collision::{Mesh, WaterBox};
use crate::level::Scene;
use crate::level::{Actor, Camera, Door, Exit, SceneHeader, Spawn};
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use schemars::JsonSchema;
use serde::Serialize;

pub fn level(workspace: &mut Workspace) -> Result<LevelDocument> {
    let mut source = OpenSource::open(workspace)?;
    if let Some(file) = &mut source.file {
        file.choice.with_actors = true;
    }
    let Scene { mesh, level, .. } = source.scene_with_notes(workspace)?;
    let mesh = &mesh;
    let mut headers = level.headers.into_iter();
    let mut first = headers.next().unwrap_or_default();
    if let Some((game, scene)) = source.in_memory()? {
        first.actors = game.live_actors(scene)?;
    }
    Ok(LevelDocument {
        header: header_document(&first, mesh),
        cameras: level.cameras.map(|cameras| cameras.into_iter().enumerate().map(camera_row).collect()),
        water: mesh.water_boxes.iter().map(water_row).collect(),
        alternates: headers.map(|header| header_document(&header, mesh)).collect(),
    })
}

fn header_document(header: &SceneHeader, mesh: &Mesh) -> HeaderDocument {
    HeaderDocument {
        layer: header.layer,
        spawns: header.spawns.as_ref().map(|spawns| spawns.iter().map(spawn_row).collect()),
        exits: header.exits.as_ref().map(|exits| exit_rows(exits, mesh)),
        doors: header.doors.as_ref().map(|doors| doors.iter().map(door_row).collect()),
        rooms: header.rooms,
        actors: header.actors.as_ref().map(|actors| actors.iter().map(actor_row).collect()),
    }
}

/// Each exit that the list surely has, or that a surface names.
fn exit_rows(exits: &[Exit], mesh: &Mesh) -> Vec<ExitRow> {
    let mut rows = Vec::new();
    for exit in 1..=EXIT.most() as usize {
        let names_it = |&i: &usize| mesh.surface(i).is_some_and(|surface| EXIT.get(surface) as usize == exit);
        let triangles: Vec<usize> = (0..mesh.triangles.len()).filter(names_it).collect();
        let entry = exits.get(exit - 1);
        if !triangles.is_empty() || entry.is_some_and(|entry| !entry.may_be_padding) {
            let Exit { entrance, name, .. } = entry.cloned().unwrap_or_default();
            rows.push(ExitRow { exit, entrance, name, listed: entry.is_some(), triangles });
        }
    }
    rows
}

fn spawn_row(&Spawn { position, yaw, room, camera }: &Spawn) -> SpawnRow {
    SpawnRow { position, yaw, room, camera }
}

fn door_row(&Door { kind, position, yaw, rooms, cameras }: &Door) -> DoorRow {
    DoorRow { position, rooms, kind: kind.name(), yaw, cameras }
}

fn camera_row((camera, Camera { setting, name }): (usize, Camera)) -> CameraRow {
    CameraRow { camera, setting, name }
}

fn water_row(water: &WaterBox) -> WaterRow {
    WaterRow { corner: water.corner, size: water.size, room: water.room(), camera: water.camera() }
}

fn actor_row(actor: &Actor) -> ActorRow {
    ActorRow { id: actor.id, position: actor.position, name: actor.name.clone(), room: actor.room }
}

#[derive(Serialize, JsonSchema)]
pub struct LevelDocument {
    /// The first header that has this collision, which is nearly always the main one.
    #[serde(flatten)]
    pub header: HeaderDocument,
    pub cameras: Option<Vec<CameraRow>>,
    pub water: Vec<WaterRow>,
    pub alternates: Vec<HeaderDocument>,
}

#[derive(Serialize, JsonSchema)]
pub struct HeaderDocument {
    pub layer: usize,
    pub spawns: Option<Vec<SpawnRow>>,
    pub exits: Option<Vec<ExitRow>>,
    pub doors: Option<Vec<DoorRow>>,
    pub rooms: Option<usize>,
    pub actors: Option<Vec<ActorRow>>,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct SpawnRow {
    pub position: Vertex,
    pub yaw: i16,
    pub room: Option<u8>,
    pub camera: Option<u8>,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct ExitRow {
    pub exit: usize,
    pub entrance: Option<u16>,
    pub name: Option<String>,
    /// False if surfaces name it, but the list ends before it.
    pub listed: bool,
    pub triangles: Vec<usize>,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct DoorRow {
    pub position: Vertex,
    pub rooms: [i8; 2],
    pub kind: &'static str,
    pub yaw: i16,
    pub cameras: [i8; 2],
}

#[derive(Serialize, JsonSchema)]
pub struct CameraRow {
    pub camera: usize,
    pub setting: Option<u16>,
    pub name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct WaterRow {
    pub corner: Vertex,
    pub size: [i16; 2],
    /// `None` if it is in every room.
    pub room: Option<u8>,
    pub camera: u8,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct ActorRow {
    pub id: Option<u16>,
    pub position: Vertex,
    pub name: Option<String>,
    pub room: Option<u8>,
}
