//! `level`: what a scene holds besides its triangles.

use crate::Result;
use crate::collision::Vertex;
use crate::collision::surface::EXIT;
use crate::collision::{Game, Mesh, WaterBox};
use crate::game::{Slot, SlotTable};
use crate::level::Scene;
use crate::level::{Actor, ActorKind, Camera, Door, Exit, SceneHeader, Spawn};
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

pub fn level(workspace: &mut Workspace) -> Result<LevelDocument> {
    let source = OpenSource::open(workspace)?.with_rooms();
    let Scene { mesh, level, .. } = source.scene_with_notes(workspace)?;
    let mesh = &mesh;
    let mut headers = level.headers.into_iter();
    let mut first = headers.next().unwrap_or_default();
    let mut moving = None;
    if let Some((game, scene)) = source.in_memory()? {
        let (view, player) = (game.ram.view(), source.player()?);
        let actors = player.map(|player| game.actors_around(&view, &player)).transpose()?;
        let slots = SlotTable::read(&view, &scene.chain)?;
        let index_of = |slot: &Slot| actors.iter().flatten().position(|actor| actor.at == slot.actor);
        let row = |slot: &Slot| MovingRow::of(slot, index_of(slot), game.chain.key().0);
        moving = player.map(|player| slots.living(&view, &player).iter().map(row).collect());
        first.actors = actors.map(|actors| actors.into_iter().map(|live| live.actor).collect());
    }
    Ok(LevelDocument {
        header: header_document(&first, mesh),
        moving,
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
        objects: header.objects.clone(),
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
            let Exit { entrance, name, leads_to, .. } = entry.cloned().unwrap_or_default();
            let (scene, spawn) = leads_to.map(|to| (to.scene, to.spawn)).unzip();
            rows.push(ExitRow { exit, entrance, name, scene, spawn, listed: entry.is_some(), triangles });
        }
    }
    rows
}

fn spawn_row(&Spawn { position, yaw, room, camera, missing_entry, .. }: &Spawn) -> SpawnRow {
    SpawnRow { position: missing_entry.is_none().then_some(position), yaw, room, camera }
}

fn door_row(&Door { kind, ref what, position, yaw, rooms, cameras }: &Door) -> DoorRow {
    DoorRow { position, rooms, kind: kind.name(), yaw, cameras, parameters: what.parameters }
}

fn camera_row((camera, Camera { setting, name }): (usize, Camera)) -> CameraRow {
    CameraRow { camera, setting, name }
}

fn water_row(water: &WaterBox) -> WaterRow {
    WaterRow { corner: water.corner, size: water.size, room: water.room(), camera: water.camera() }
}

fn actor_row(actor: &Actor) -> ActorRow {
    let what = &actor.what;
    ActorRow {
        id: what.id,
        position: actor.position,
        name: what.constant.as_deref().or(what.name()).map(String::from),
        room: actor.room,
        parameters: what.parameters,
        kind: Some(what.kind())
            .filter(|kind| !matches!(kind, ActorKind::Other | ActorKind::Unknown))
            .map(ActorKind::name),
    }
}

#[derive(Serialize, JsonSchema)]
pub struct LevelDocument {
    /// The first header that has this collision, which is nearly always the main one.
    #[serde(flatten)]
    pub header: HeaderDocument,
    pub cameras: Option<Vec<CameraRow>>,
    pub water: Vec<WaterRow>,
    pub alternates: Vec<HeaderDocument>,
    /// `None` for a file.
    pub moving: Option<Vec<MovingRow>>,
}

/// An actor's collision in a running game.
#[derive(Serialize, JsonSchema)]
pub struct MovingRow {
    pub slot: usize,
    /// Its place among the `actors`.
    pub actor: Option<usize>,
    /// The actor's id.
    pub id: Option<u16>,
    pub name: String,
    pub triangles: u16,
    pub vertices: u16,
    pub scale: [f32; 3],
    /// The actor's own. Actors that have the same one share their collision.
    pub header: String,
    /// False while the actor has switched its collision off.
    pub on: bool,
}

impl MovingRow {
    pub fn of(slot: &Slot, actor: Option<usize>, game: Game) -> Self {
        Self {
            slot: slot.number,
            actor,
            id: slot.actor_id,
            name: slot.actor_type(game).title(),
            triangles: slot.header.triangle_count,
            vertices: slot.header.vertex_count,
            scale: slot.transform.scale,
            header: slot.own_header.to_string(),
            on: !slot.is_off,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct HeaderDocument {
    pub layer: usize,
    pub spawns: Option<Vec<SpawnRow>>,
    pub exits: Option<Vec<ExitRow>>,
    pub doors: Option<Vec<DoorRow>>,
    pub rooms: Option<usize>,
    /// Those of each room whose file was read.
    pub objects: BTreeMap<u8, Vec<String>>,
    pub actors: Option<Vec<ActorRow>>,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct SpawnRow {
    /// `None` if it names a player entry that is past the list.
    pub position: Option<Vertex>,
    pub yaw: i16,
    pub room: Option<u8>,
    pub camera: Option<u8>,
}

#[derive(Serialize, JsonSchema, PartialEq)]
pub struct ExitRow {
    pub exit: usize,
    pub entrance: Option<u16>,
    pub name: Option<String>,
    /// Where the project's entrance table has it lead.
    pub scene: Option<String>,
    pub spawn: Option<usize>,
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
    pub parameters: Option<u16>,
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
    /// Its constant in C, or else its name in the game or the project.
    pub name: Option<String>,
    pub room: Option<u8>,
    pub parameters: Option<u16>,
    /// What it means to a walk.
    pub kind: Option<&'static str>,
}
