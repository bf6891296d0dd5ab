//! A scene's spawns, exits, doors, rooms, cameras and actors. `None` is what the source cannot tell.

use crate::collision::{Engine, Vertex};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Level {
    /// The main header, and then each alternate one that has this collision. None if the source has only collision.
    pub headers: Vec<SceneHeader>,
    pub cameras: Option<Vec<Camera>>,
    /// The length of the array of surface types, which no binary file states.
    pub surface_count: Option<usize>,
}

/// One of a scene's command lists.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SceneHeader {
    /// 0 for the main header.
    pub layer: usize,
    pub spawns: Option<Vec<Spawn>>,
    /// A surface's exit 1 is the first. It is empty if the header has no list.
    pub exits: Option<Vec<Exit>>,
    pub doors: Option<Vec<Door>>,
    pub rooms: Option<usize>,
    pub actors: Option<Vec<Actor>>,
    /// Of the rooms that are known, those in which the player runs more slowly and cannot hop.
    pub indoor_rooms: Vec<u8>,
}

/// Playtest logs store it, as they do a door.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub position: Vertex,
    /// A full turn is 65536; 0 faces +z.
    pub yaw: i16,
    pub room: Option<u8>,
    /// The camera that he starts with, if it is not the floor's.
    pub camera: Option<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exit {
    /// `None` where C names it by a constant of the build, and for z64rom's exits, which name no entrance.
    pub entrance: Option<u16>,
    pub name: Option<String>,
    /// It is one of the zeroes at the end of a list, which may be shorter than the room that it has.
    pub may_be_padding: bool,
}

/// A transition actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    pub kind: DoorKind,
    pub position: Vertex,
    pub yaw: i16,
    /// Of the side behind it, and of the side that it faces; -1 for none.
    pub rooms: [i8; 2],
    pub cameras: [i8; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum DoorKind {
    /// It carries the player through whatever wall is there, as a sliding one does.
    Hinged,
    Sliding,
    /// An invisible plane that only changes the room.
    Plane,
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Camera {
    pub setting: Option<u16>,
    pub name: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Actor {
    pub id: Option<u16>,
    pub name: Option<String>,
    pub position: Vertex,
    pub room: Option<u8>,
}

/// One of a room's command lists.
pub struct RoomHeader {
    pub layer: usize,
    pub actors: Option<Vec<Actor>>,
    /// The first argument of its behaviour command.
    pub room_type: Option<u8>,
}

impl RoomHeader {
    /// The type that both games call `ROOM_TYPE_INDOORS`.
    pub const INDOORS: u8 = 2;
}

impl Level {
    /// `export` writes a blank camera for each that a surface names, and those say nothing of the scene's own.
    pub fn forget_placeholder_cameras(&mut self) {
        let is_blank = |camera: &Camera| camera.setting == Some(0);
        if self.headers.is_empty() {
            self.cameras.take_if(|cameras| !cameras.is_empty() && cameras.iter().all(is_blank));
        }
    }

    /// Tells each header which of its rooms are indoors, and gives it their actors unless one room's are not known. A
    /// room that lacks a layer is taken to have its main header.
    pub fn add_rooms(&mut self, read_room: impl Fn(u8) -> Vec<RoomHeader>) {
        let Some(count) = self.headers.iter().filter_map(|header| header.rooms).max() else { return };
        let Ok(count) = u8::try_from(count) else { return };
        let rooms: Vec<Vec<RoomHeader>> = (0..count).map(read_room).collect();
        for header in &mut self.headers {
            let (mut actors, mut indoor_rooms) = (Some(Vec::new()), Vec::new());
            for (layers, number) in rooms.iter().take(header.rooms.unwrap_or(0)).zip(0..count) {
                let room = layers.iter().find(|room| room.layer == header.layer).or(layers.first());
                match (&mut actors, room.and_then(|room| room.actors.as_ref())) {
                    (Some(all), Some(placed)) => all.extend_from_slice(placed),
                    _ => actors = None,
                }
                if room.is_some_and(|room| room.room_type == Some(RoomHeader::INDOORS)) {
                    indoor_rooms.push(number);
                }
            }
            (header.actors, header.indoor_rooms) = (actors, indoor_rooms);
        }
    }
}

impl SceneHeader {
    /// A whole header that lacks a list has none of its kind. `None` if the header then tells nothing at all.
    pub fn with_empty_lists(mut self, lacks_exits: bool, lacks_doors: bool) -> Option<Self> {
        if lacks_exits {
            self.exits = Some(Vec::new());
        }
        if lacks_doors {
            self.doors = Some(Vec::new());
        }
        (self != Self { layer: self.layer, ..Self::default() }).then_some(self)
    }
}

impl Spawn {
    /// The camera that the parameters of a player's entry name.
    pub fn camera_of(parameters: u16) -> Option<u8> {
        Some(parameters as u8).filter(|&camera| camera != 0xFF)
    }
}

impl DoorKind {
    pub fn of_actor(id: u16, engine: Engine) -> Self {
        let facts = engine.facts();
        match id {
            _ if id == facts.hinged_door => Self::Hinged,
            _ if id == facts.sliding_door => Self::Sliding,
            _ if id == facts.room_plane => Self::Plane,
            _ => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The yaw that a scene's entry stores, with 65536 to a turn.
pub fn yaw_of(stored: u16, engine: Engine) -> i16 {
    if engine.facts().yaw_in_degrees { (u32::from(stored >> 7) * 0x1_0000 / 360) as i16 } else { stored as i16 }
}
