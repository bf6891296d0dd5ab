//! A level from the command lists of C, in the macros of the decompilations and of old and new fast64.

use super::table::{self, Item};
use super::unit::{Declaration, Unit};
use crate::collision::{Engine, Vertex, surface};
use crate::formats::commands::MOST_ALTERNATES;
use crate::formats::scene_level::ACTOR_ID;
use crate::level::{Actor, Camera, Door, DoorKind, Exit, RoomHeader, SceneHeader, Spawn, yaw_of};

/// The values of one record of each kind.
const ACTOR_ENTRY: usize = 8;
const TRANSITION: usize = 10;
const CAMERA: usize = 3;
const MOST_CAMERAS: usize = 256;
/// A file has one scene or room, or a few. Each list that is tried may lead to all its alternates.
const MOST_LISTS: usize = 256;

/// The files in which a level's arrays are looked up.
pub struct LevelText<'a> {
    pub units: Vec<&'a Unit>,
    pub engine: Engine,
}

struct CCommandList<'a> {
    layer: usize,
    commands: Vec<Item<'a>>,
    /// A command that is not here is not in the build either.
    is_complete: bool,
}

impl<'a> CCommandList<'a> {
    fn new(layer: usize, list: Item<'a>) -> Self {
        let commands = list.parts();
        let is_known = |command: &Item| command.first().starts_with(b"SCENE_CMD_");
        Self { layer, is_complete: list.is_complete() && commands.iter().all(is_known), commands }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Item<'a>> {
        self.commands.iter().filter(move |command| command.first().strip_prefix(b"SCENE_CMD_") == Some(name.as_bytes()))
    }

    /// The arguments of the command, if it has this many.
    fn arguments<const N: usize>(&self, name: &str) -> Option<[Item<'a>; N]> {
        self.named(name).find_map(|command| command.parts().try_into().ok())
    }

    fn lacks(&self, name: &str) -> bool {
        self.is_complete && self.named(name).next().is_none()
    }

    /// The games' macros differ in the arguments that follow it.
    fn room_type(&self) -> Option<u8> {
        let argument = *self.named("ROOM_BEHAVIOR").next()?.parts().first()?;
        match argument.first() {
            b"ROOM_TYPE_INDOORS" | b"ROOM_BEHAVIOR_TYPE1_2" => Some(RoomHeader::INDOORS),
            _ => argument.number().map(|number| number as u8),
        }
    }

    fn has_collision(&self, name: &[u8]) -> bool {
        self.arguments("COL_HEADER").is_some_and(|[header]| header.pointee() == Some(name))
    }
}

fn position(values: &[Item]) -> Option<Vertex> {
    Some([values[0].number()? as i16, values[1].number()? as i16, values[2].number()? as i16])
}

impl<'a> LevelText<'a> {
    fn declaration(&self, name: &[u8]) -> Option<(&'a Unit, &'a Declaration)> {
        self.units.iter().find_map(|&unit| Some((unit, unit.find_table(name)?)))
    }

    fn table(&self, pointer: Item) -> Option<Item<'a>> {
        let (unit, table) = self.declaration(pointer.pointee()?)?;
        Some(Item::of(unit, table))
    }

    /// A count that is a number, or `ARRAY_COUNT` of a table.
    fn count(&self, count: Item) -> Option<usize> {
        if count.first().starts_with(b"ARRAY_COUNT") {
            return self.table(count).filter(Item::is_complete).map(|table| table.parts().len());
        }
        usize::try_from(count.number()?).ok()
    }

    fn counted(&self, [count, pointer]: [Item; 2], width: usize) -> Option<Vec<Vec<Item<'a>>>> {
        let mut records = self.table(pointer)?.records(width)?;
        records.truncate(self.count(count).unwrap_or(usize::MAX));
        Some(records)
    }

    /// The first main header that `is_wanted`, or of which an alternate is, and then its alternates.
    fn command_lists(&self, is_wanted: impl Fn(&CCommandList) -> bool) -> Vec<CCommandList<'a>> {
        let tables = self.units.iter().flat_map(|&unit| unit.tables.iter().map(move |table| Item::of(unit, table)));
        let lists = tables.take(MOST_LISTS).map(|table| CCommandList::new(0, table));
        // An alternate header would pass for a main one, so a list that names alternates is tried first.
        let (with_alternates, others): (Vec<_>, Vec<_>) =
            lists.partition(|list| list.named("ALTERNATE_HEADER_LIST").next().is_some());
        let mut families =
            with_alternates.into_iter().take(MOST_ALTERNATES).chain(others).map(|main| self.family(main));
        families.find(|family| family.iter().any(&is_wanted)).unwrap_or_default()
    }

    fn family(&self, main: CCommandList<'a>) -> Vec<CCommandList<'a>> {
        let table = main.arguments("ALTERNATE_HEADER_LIST").and_then(|[list]| self.table(list));
        let mut family = vec![main];
        for (pointer, layer) in table.iter().flat_map(Item::parts).take(MOST_ALTERNATES).zip(1..) {
            family.extend(self.table(pointer).map(|list| CCommandList::new(layer, list)));
        }
        family
    }

    /// The headers that have the collision of this name.
    pub fn headers(&self, collision: &[u8]) -> Vec<SceneHeader> {
        let lists = self.command_lists(|list| list.has_collision(collision));
        lists.iter().filter(|list| list.has_collision(collision)).filter_map(|list| self.header(list)).collect()
    }

    fn header(&self, list: &CCommandList) -> Option<SceneHeader> {
        let room_list = list.arguments::<2>("ROOM_LIST");
        let header = SceneHeader {
            indoor_rooms: Vec::new(),
            layer: list.layer,
            spawns: self.spawns(list),
            exits: list.arguments("EXIT_LIST").and_then(|[pointer]| self.exits(pointer)),
            doors: list.arguments("TRANSITION_ACTOR_LIST").and_then(|arguments| self.doors(arguments)),
            rooms: room_list.and_then(|[count, _]| self.count(count)),
            actors: None,
        };
        let lacks = |name: &str| room_list.is_some() && list.lacks(name);
        header.with_empty_lists(lacks("EXIT_LIST"), lacks("TRANSITION_ACTOR_LIST"))
    }

    fn yaw(&self, value: Item) -> i16 {
        // Only Majora's Mask has this macro.
        let engine = if value.first() == b"SPAWN_ROT_FLAGS" { Engine::Mm } else { self.engine };
        yaw_of(value.number().unwrap_or(0) as u16, engine)
    }

    /// `SPAWN_LIST` once meant the player's entries, and the list of spawns was `ENTRANCE_LIST`.
    fn spawns(&self, list: &CCommandList) -> Option<Vec<Spawn>> {
        let entries = list.arguments("PLAYER_ENTRY_LIST").or_else(|| list.arguments("SPAWN_LIST"))?;
        let entries = self.counted(entries, ACTOR_ENTRY)?;
        let [pairs] = list.arguments("ENTRANCE_LIST").or_else(|| list.arguments("SPAWN_LIST"))?;
        let mut spawns = Vec::new();
        for pair in self.table(pairs)?.records(2)? {
            let Some(entry) = entries.get(usize::try_from(pair[0].number()?).ok()?) else { break };
            spawns.push(Spawn {
                position: position(&entry[1..])?,
                yaw: self.yaw(entry[5]),
                room: pair[1].number().map(|room| room as u8),
                camera: entry[7].number().and_then(|parameters| Spawn::camera_of(parameters as u16)),
            });
        }
        Some(spawns)
    }

    /// How many items an array has, with those that its initialiser leaves as zero.
    fn length(&self, name: &[u8], written: usize, most: usize) -> usize {
        let stated = self.declaration(name).and_then(|(unit, array)| table::stated_length(unit, array));
        stated.unwrap_or(0).min(most).max(written)
    }

    fn exits(&self, pointer: Item) -> Option<Vec<Exit>> {
        if pointer.number() == Some(0) {
            return Some(Vec::new());
        }
        let exit = |record: &Vec<Item>| Exit {
            entrance: record[0].number().map(|entrance| entrance as u16),
            name: record[0].name(),
            may_be_padding: false,
        };
        let mut exits: Vec<Exit> = self.table(pointer)?.records(1)?.iter().map(exit).collect();
        let length = self.length(pointer.pointee()?, exits.len(), surface::EXIT.most() as usize);
        exits.resize(length, Exit { entrance: Some(0), name: None, may_be_padding: true });
        Some(exits)
    }

    fn doors(&self, arguments: [Item; 2]) -> Option<Vec<Door>> {
        let door = |values: &Vec<Item>| {
            let byte = |at: usize| values[at].number().map_or(-1, |value| value as i8);
            let kind = match (values[4].number(), values[4].first()) {
                (Some(id), _) => DoorKind::of_actor(id as u16 & ACTOR_ID, self.engine),
                (None, b"ACTOR_EN_DOOR") => DoorKind::Hinged,
                (None, b"ACTOR_DOOR_SHUTTER") => DoorKind::Sliding,
                (None, b"ACTOR_EN_HOLL") => DoorKind::Plane,
                (None, _) => DoorKind::Other,
            };
            Some(Door {
                kind,
                position: position(&values[5..])?,
                yaw: self.yaw(values[8]),
                rooms: [byte(0), byte(2)],
                cameras: [byte(1), byte(3)],
            })
        };
        self.counted(arguments, TRANSITION)?.iter().map(door).collect()
    }

    pub fn cameras(&self, name: &[u8]) -> Option<Vec<Camera>> {
        let (unit, table) = self.declaration(name)?;
        let camera = |values: &Vec<Item>| Camera {
            setting: values[0].number().map(|setting| setting as u16),
            name: values[0].name(),
        };
        let mut cameras: Vec<Camera> = Item::of(unit, table).records(CAMERA)?.iter().map(camera).collect();
        cameras.resize(self.length(name, cameras.len(), MOST_CAMERAS), Camera { setting: Some(0), name: None });
        Some(cameras)
    }

    /// Each header, if these are the files of a room.
    pub fn room_headers(&self, room: u8) -> Vec<RoomHeader> {
        let actor = |values: &Vec<Item>| {
            Some(Actor {
                id: values[0].number().map(|id| id as u16 & ACTOR_ID),
                name: values[0].name(),
                position: position(&values[1..])?,
                room: Some(room),
            })
        };
        let actors = |list: &CCommandList| match list.lacks("ACTOR_LIST") {
            true => Some(Vec::new()),
            false => self.counted(list.arguments("ACTOR_LIST")?, ACTOR_ENTRY)?.iter().map(actor).collect(),
        };
        let lists = self.command_lists(|list| list.named("END").next().is_some());
        let header =
            |list: &CCommandList| RoomHeader { layer: list.layer, actors: actors(list), room_type: list.room_type() };
        lists.iter().map(header).collect()
    }
}
