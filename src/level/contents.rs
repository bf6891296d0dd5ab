//! A scene's spawns, exits, doors, rooms, cameras and actors. `None` is what the source cannot tell.

use crate::collision::Vertex;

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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spawn {
    pub position: Vertex,
    /// A full turn is 65536; 0 faces +z.
    pub yaw: i16,
    pub room: Option<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exit {
    /// `None` where C names it by a constant of the build.
    pub entrance: Option<u16>,
    pub name: Option<String>,
}

/// A transition actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Door {
    pub kind: DoorKind,
    pub position: Vertex,
    pub yaw: i16,
    /// Of the side behind it, and of the side that it faces; -1 for none.
    pub rooms: [i8; 2],
    pub cameras: [i8; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
