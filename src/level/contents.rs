//! A scene's spawns, exits, doors, rooms, cameras and actors. `None` is what the source cannot tell.

use super::actor_facts::ActorFacts;
use super::actors::{Actor, ActorType, Door, DoorKind};
use crate::collision::{Engine, Game, Vertex};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Ocarina of Time's layers 0 and 1 are the child's.
const ADULT_DAY: usize = 2;
const ADULT_NIGHT: usize = 3;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Level {
    /// The main header, and then each alternate one that has this collision. None if the source has only collision.
    pub headers: Vec<SceneHeader>,
    /// Those of all its headers, whatever their collision.
    pub layers: Vec<usize>,
    pub cameras: Option<Vec<Camera>>,
    /// The length of the array of surface types, which no binary file states.
    pub surface_count: Option<usize>,
    /// Where its project tells how many objects can be loaded at once.
    pub object_slots: Option<usize>,
}

/// One of a scene's command lists, with what its rooms have for the same layer.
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
    /// The objects that the scene loads for all its rooms. Objects go by their names in C, or else their ids in hex.
    pub keep: Option<Vec<String>>,
    /// Those of each room whose list is known.
    pub objects: BTreeMap<u8, Vec<String>>,
    /// The points of each.
    pub paths: Option<Vec<Vec<Vertex>>>,
    /// How many cutscenes for actors it has, which only Majora's Mask needs.
    pub cutscenes: Option<usize>,
    pub overruns: Vec<Overrun>,
}

/// A command that counts more entries than its list has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Overrun {
    /// Such as "actor".
    pub entry: &'static str,
    /// `None` for a list of the scene's own.
    pub room: Option<u8>,
    pub count: usize,
    pub length: usize,
}

/// Playtest logs store it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub position: Vertex,
    /// A full turn is 65536; 0 faces +z.
    pub yaw: i16,
    pub room: Option<u8>,
    /// The camera that he starts with, if it is not the floor's.
    pub camera: Option<u8>,
    /// How he arrives.
    #[serde(skip)]
    pub start_mode: Option<u8>,
    /// In Majora's Mask, the first of the scene's cutscenes that are his own.
    #[serde(skip)]
    pub cutscene: Option<u8>,
    /// The player entry that it names, if that is past the list. Then it has no position.
    #[serde(skip)]
    pub missing_entry: Option<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exit {
    /// `None` where C names it by a constant of the build, and for z64rom's exits, which name no entrance.
    pub entrance: Option<u16>,
    pub name: Option<String>,
    /// It is one of the zeroes at the end of a list, which may be shorter than the room that it has.
    pub may_be_padding: bool,
    /// Only a project tells it.
    pub leads_to: Option<Destination>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Destination {
    pub scene: String,
    pub spawn: usize,
    /// How many that scene has, if it was read.
    pub spawns: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Camera {
    pub setting: Option<u16>,
    pub name: Option<String>,
}

/// One of a room's command lists.
#[derive(Default)]
pub struct RoomHeader {
    pub layer: usize,
    pub actors: Option<Vec<Actor>>,
    pub objects: Option<Vec<String>>,
    /// The first argument of its behaviour command.
    pub room_type: Option<u8>,
    pub overruns: Vec<Overrun>,
}

impl RoomHeader {
    /// The type that both games call `ROOM_TYPE_INDOORS`.
    pub const INDOORS: u8 = 2;
}

/// The one of `layers` that the game takes: the adult's night falls back on his day, and all else on the main header.
fn layer_taken(wanted: usize, layers: impl Iterator<Item = usize>) -> usize {
    layers.filter(|&layer| layer == wanted || (wanted, layer) == (ADULT_NIGHT, ADULT_DAY)).max().unwrap_or(0)
}

impl Level {
    /// `export` writes a blank camera for each that a surface names, and those say nothing of the scene's own.
    pub fn forget_placeholder_cameras(&mut self) {
        let is_blank = |camera: &Camera| camera.setting == Some(0);
        if self.headers.is_empty() {
            self.cameras.take_if(|cameras| !cameras.is_empty() && cameras.iter().all(is_blank));
        }
    }

    /// Tells each header what its rooms have. It gets their actors only if those of every room are known.
    pub fn add_rooms(&mut self, read_room: impl Fn(u8) -> Vec<RoomHeader>) {
        let Some(count) = self.headers.iter().filter_map(|header| header.rooms).max() else { return };
        let Ok(count) = u8::try_from(count) else { return };
        let rooms: Vec<Vec<RoomHeader>> = (0..count).map(read_room).collect();
        self.add_layers_of(&rooms);
        for header in &mut self.headers {
            header.actors = Some(Vec::new());
            for (layers, number) in rooms.iter().take(header.rooms.unwrap_or(0)).zip(0..count) {
                let layer = layer_taken(header.layer, layers.iter().map(|room| room.layer));
                header
                    .add_room(number, layers.iter().find(|room| room.layer == layer).unwrap_or(&RoomHeader::default()));
            }
        }
    }

    /// A room may have a header for an age and a time of day for which its scene has none of its own.
    fn add_layers_of(&mut self, rooms: &[Vec<RoomHeader>]) {
        for layer in (1..=ADULT_NIGHT).filter(|layer| !self.layers.contains(layer)) {
            let taken = layer_taken(layer, self.layers.iter().copied());
            let scenes = self.headers.iter().find(|header| header.layer == taken);
            let is_of_a_room = rooms.iter().flatten().any(|room| room.layer == layer);
            self.headers.extend(scenes.filter(|_| is_of_a_room).map(|header| SceneHeader { layer, ..header.clone() }));
        }
        self.headers.sort_by_key(|header| header.layer);
    }

    /// Gives each actor and door the facts that `describe` has for it, in place of the unmodified game's.
    pub fn describe_actors(&mut self, describe: impl Fn(&ActorType) -> Option<ActorFacts>) {
        for header in &mut self.headers {
            for actor in header.actors.iter_mut().flatten() {
                actor.what.facts = describe(&actor.what).map(Arc::new);
            }
            for door in header.doors.iter_mut().flatten() {
                if door.what.id.is_some() || door.what.constant.is_some() {
                    door.what.facts = describe(&door.what).map(Arc::new);
                    door.kind = DoorKind::of(&door.what);
                }
            }
        }
    }

    pub fn describe_stock_actors(&mut self, game: Game) {
        self.describe_actors(|actor| Some(actor.stock_facts(game)?.clone().for_parameters(actor.parameters)));
    }
}

impl SceneHeader {
    /// `None` if it tells nothing at all.
    pub fn unless_blank(self) -> Option<Self> {
        (self != Self { layer: self.layer, ..Self::default() }).then_some(self)
    }

    /// The spawns that have a position, with their numbers.
    pub fn placed_spawns(&self) -> impl Iterator<Item = (usize, &Spawn)> + Clone {
        self.spawns.iter().flatten().enumerate().filter(|(_, spawn)| spawn.missing_entry.is_none())
    }

    fn add_room(&mut self, number: u8, room: &RoomHeader) {
        match (&mut self.actors, &room.actors) {
            (Some(all), Some(placed)) => all.extend_from_slice(placed),
            _ => self.actors = None,
        }
        self.objects.extend(room.objects.clone().map(|objects| (number, objects)));
        self.overruns.extend_from_slice(&room.overruns);
        if room.room_type == Some(RoomHeader::INDOORS) {
            self.indoor_rooms.push(number);
        }
    }
}

impl Overrun {
    pub fn of(entry: &'static str, room: Option<u8>, count: usize, length: usize) -> Option<Self> {
        (count > length).then_some(Self { entry, room, count, length })
    }
}

impl Spawn {
    /// From the values of a player's entry, as they are stored.
    pub fn of_entry(position: Vertex, stored_yaw: Option<u16>, parameters: Option<u16>, engine: Engine) -> Self {
        const FIRST_GLOBAL_CUTSCENE: u8 = 0x78;
        let cutscene = stored_yaw.filter(|_| engine.facts().yaw_in_degrees).map(|stored| stored as u8 & 0x7F);
        Self {
            position,
            yaw: yaw_of(stored_yaw.unwrap_or(0), engine),
            camera: parameters.map(|parameters| parameters as u8).filter(|&camera| camera != 0xFF),
            start_mode: parameters.map(|parameters| (parameters >> 8) as u8 & 0xF),
            cutscene: cutscene.filter(|&cutscene| cutscene < FIRST_GLOBAL_CUTSCENE),
            ..Self::default()
        }
    }
}

/// The yaw that a scene's entry stores, with 65536 to a turn.
pub fn yaw_of(stored: u16, engine: Engine) -> i16 {
    if engine.facts().yaw_in_degrees { (u32::from(stored >> 7) * 0x1_0000 / 360) as i16 } else { stored as i16 }
}
