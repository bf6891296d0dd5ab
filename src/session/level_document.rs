//! The JSON document of `level`, in which `null` is what the source cannot tell.

use crate::collision::Vertex;
use schemars::JsonSchema;
use serde::Serialize;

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
