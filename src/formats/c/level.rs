//! A level from the command lists of C, in the macros of the decompilations and of old and new fast64.

use super::table::{self, Item};
use super::unit::{Declaration, Unit};
use crate::collision::{Engine, Game, Vertex, surface};
use crate::formats::commands::MOST_ALTERNATES;
use crate::level::{
    ACTOR_ID, Actor, ActorTable, ActorType, Camera, Door, DoorKind, Exit, Level, Overrun, RoomHeader, SceneHeader,
    Spawn, yaw_of,
};

/// The values of one record of each kind.
const ACTOR_ENTRY: usize = 8;
const CAMERA: usize = 3;
/// A byte chooses a camera or a path, and counts a path's points.
const MOST_INDEXED: usize = 256;
/// A file has one scene or room, or a few. Each list that is tried may lead to all its alternates.
const MOST_LISTS: usize = 256;

/// A list whose command has its count.
struct CountedList {
    command: &'static str,
    entry: &'static str,
    width: usize,
}

const ACTORS: CountedList = CountedList { command: "ACTOR_LIST", entry: "actor", width: ACTOR_ENTRY };
const OBJECTS: CountedList = CountedList { command: "OBJECT_LIST", entry: "object", width: 1 };
const DOORS: CountedList = CountedList { command: "TRANSITION_ACTOR_LIST", entry: "door", width: 10 };

/// The files in which a level's arrays are looked up.
pub struct LevelText<'a> {
    pub units: Vec<&'a Unit>,
    pub engine: Engine,
}

#[derive(Clone)]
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

    /// Every exporter writes lights or a skybox. A list with neither is a sketch.
    fn is_exported(&self) -> bool {
        self.named("SKYBOX_SETTINGS").chain(self.named("ENV_LIGHT_SETTINGS")).next().is_some()
    }

    /// What `read` makes of a command's arguments, or an empty list if there is surely no such command.
    fn unless_lacking<const N: usize, T: Default>(
        &self,
        name: &str,
        read: impl Fn([Item<'a>; N]) -> Option<T>,
    ) -> Option<T> {
        if self.lacks(name) { Some(T::default()) } else { self.arguments(name).and_then(read) }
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

fn halfword(value: Item) -> Option<u16> {
    value.number().map(|number| number as u16)
}

fn position(values: &[Item]) -> Option<Vertex> {
    let [x, y, z, ..] = values else { return None };
    Some([x.number()? as i16, y.number()? as i16, z.number()? as i16])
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

    /// The records that a command counts. It has none if the list lacks the command, and `None` is for unknown.
    fn counted(
        &self,
        list: &CCommandList,
        kind: &CountedList,
        room: Option<u8>,
        overruns: &mut Vec<Overrun>,
    ) -> Option<Vec<Vec<Item<'a>>>> {
        if list.lacks(kind.command) {
            return Some(Vec::new());
        }
        let [count, pointer] = list.arguments(kind.command)?;
        let mut records =
            if self.count(count) == Some(0) { Vec::new() } else { self.table(pointer)?.records(kind.width)? };
        let count = self.count(count).unwrap_or(records.len());
        overruns.extend(Overrun::of(kind.entry, room, count, records.len()));
        records.truncate(count);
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

    /// A level of the headers that have the collision of this name.
    pub fn headers(&self, collision: &[u8]) -> Level {
        let lists = self.command_lists(|list| list.has_collision(collision));
        let headers = lists.iter().filter(|list| list.has_collision(collision)).filter_map(|list| self.header(list));
        Level { headers: headers.collect(), layers: lists.iter().map(|list| list.layer).collect(), ..Level::default() }
    }

    /// A list with no rooms may only wrap collision, so what it does not name is unknown.
    fn header(&self, list: &CCommandList) -> Option<SceneHeader> {
        let room_list = list.arguments::<2>("ROOM_LIST");
        let list = &CCommandList { is_complete: list.is_complete && room_list.is_some(), ..list.clone() };
        let mut overruns = Vec::new();
        let doors = self.counted(list, &DOORS, None, &mut overruns);
        let cutscenes = list.unless_lacking("ACTOR_CUTSCENE_LIST", |[count, _]| self.count(count));
        let header = SceneHeader {
            layer: list.layer,
            spawns: self.spawns(list),
            exits: list.unless_lacking("EXIT_LIST", |[pointer]| self.exits(pointer)),
            doors: doors.and_then(|doors| doors.iter().map(|values| self.door(values)).collect()),
            rooms: room_list.and_then(|[count, _]| self.count(count)),
            keep: list.unless_lacking("SPECIAL_FILES", |[_, object]| Some(self.keep(object))),
            paths: list.unless_lacking("PATH_LIST", |[pointer]| self.paths(pointer)),
            cutscenes: cutscenes.filter(|&count| self.engine.game() == Game::Mm && (count > 0 || list.is_exported())),
            overruns,
            ..SceneHeader::default()
        };
        header.unless_blank()
    }

    /// Only Majora's Mask has the macro `SPAWN_ROT_FLAGS`.
    fn engine_of_yaw(&self, value: Item) -> Engine {
        if value.first() == b"SPAWN_ROT_FLAGS" { Engine::Mm } else { self.engine }
    }

    fn yaw(&self, value: Item) -> i16 {
        yaw_of(halfword(value).unwrap_or(0), self.engine_of_yaw(value))
    }

    /// Majora's Mask joins flags to an actor's constant.
    fn actor_type(&self, id: Item, parameters: Item) -> ActorType {
        let constant = id.name().map(|name| name.split('|').next().unwrap_or_default().trim_matches(['(', ')']).into());
        ActorType::new(halfword(id).map(|id| id & ACTOR_ID), constant, halfword(parameters), self.engine.game())
    }

    fn object(&self, value: Item) -> String {
        let by_number = halfword(value).map(|id| ActorTable::of(self.engine.game()).object_name(id));
        by_number.or(value.name()).unwrap_or_default()
    }

    fn keep(&self, object: Item) -> Vec<String> {
        let is_none = matches!(object.first(), b"OBJECT_INVALID" | b"OBJECT_UNSET_0") || object.number() == Some(0);
        if is_none { Vec::new() } else { vec![self.object(object)] }
    }

    /// The pairs of a player's entry and a room. Their command was once `ENTRANCE_LIST`.
    fn spawn_pairs(&self, list: &CCommandList) -> Option<Vec<Vec<Item<'a>>>> {
        let [pairs] = list.arguments("ENTRANCE_LIST").or_else(|| list.arguments("SPAWN_LIST"))?;
        self.table(pairs)?.records(2)
    }

    /// The most that any header has.
    pub fn spawn_count(&self) -> Option<usize> {
        let lists = self.command_lists(|list| self.spawn_pairs(list).is_some());
        lists.iter().filter_map(|list| self.spawn_pairs(list)).map(|pairs| pairs.len()).max()
    }

    /// `SPAWN_LIST` once meant the player's entries. The game does not read their count.
    fn spawns(&self, list: &CCommandList) -> Option<Vec<Spawn>> {
        let [_, entries] = list.arguments("PLAYER_ENTRY_LIST").or_else(|| list.arguments("SPAWN_LIST"))?;
        let entries = self.table(entries)?.records(ACTOR_ENTRY)?;
        let mut spawns = Vec::new();
        for pair in self.spawn_pairs(list)? {
            let index = pair[0].number()? as u8;
            let spawn = match entries.get(usize::from(index)) {
                Some(entry) => {
                    let engine = self.engine_of_yaw(entry[5]);
                    Spawn::of_entry(position(&entry[1..])?, halfword(entry[5]), halfword(entry[7]), engine)
                }
                None => Spawn { missing_entry: Some(index), ..Spawn::default() },
            };
            spawns.push(Spawn { room: pair[1].number().map(|room| room as u8), ..spawn });
        }
        Some(spawns)
    }

    /// A path whose points are not found has none. The games' records differ between the count and the pointer.
    fn paths(&self, pointer: Item) -> Option<Vec<Vec<Vertex>>> {
        let points = |path: &Item| {
            let name = path.parts().last()?.pointee()?;
            let (unit, array) = self.units.iter().find_map(|&unit| Some((unit, unit.find_named(name)?)))?;
            Item::of(unit, array)
                .parts()
                .iter()
                .take(MOST_INDEXED)
                .map(|point| position(&point.parts()))
                .collect::<Option<_>>()
        };
        let table = self.table(pointer).filter(Item::is_complete)?;
        Some(table.parts().iter().take(MOST_INDEXED).map(|path| points(path).unwrap_or_default()).collect())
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
        let exit =
            |record: &Vec<Item>| Exit { entrance: halfword(record[0]), name: record[0].name(), ..Exit::default() };
        let mut exits: Vec<Exit> = self.table(pointer)?.records(1)?.iter().map(exit).collect();
        let length = self.length(pointer.pointee()?, exits.len(), surface::EXIT.most() as usize);
        exits.resize(length, Exit { entrance: Some(0), may_be_padding: true, ..Exit::default() });
        Some(exits)
    }

    fn door(&self, values: &[Item]) -> Option<Door> {
        let byte = |at: usize| values[at].number().map_or(-1, |value| value as i8);
        let what = self.actor_type(values[4], values[9]);
        Some(Door {
            kind: DoorKind::of(&what),
            what,
            position: position(&values[5..])?,
            yaw: self.yaw(values[8]),
            rooms: [byte(0), byte(2)],
            cameras: [byte(1), byte(3)],
        })
    }

    pub fn cameras(&self, name: &[u8]) -> Option<Vec<Camera>> {
        let (unit, table) = self.declaration(name)?;
        let camera = |values: &Vec<Item>| Camera { setting: halfword(values[0]), name: values[0].name() };
        let mut cameras: Vec<Camera> = Item::of(unit, table).records(CAMERA)?.iter().map(camera).collect();
        cameras.resize(self.length(name, cameras.len(), MOST_INDEXED), Camera { setting: Some(0), name: None });
        Some(cameras)
    }

    /// Each header, if these are the files of a room.
    pub fn room_headers(&self, room: u8) -> Vec<RoomHeader> {
        let actor = |values: &Vec<Item>| {
            let what = self.actor_type(values[0], values[7]);
            Some(Actor { what, position: position(&values[1..])?, yaw: self.yaw(values[5]), room: Some(room) })
        };
        let header = |list: &CCommandList| {
            let mut overruns = Vec::new();
            let actors = self.counted(list, &ACTORS, Some(room), &mut overruns);
            let objects = self.counted(list, &OBJECTS, Some(room), &mut overruns);
            RoomHeader {
                layer: list.layer,
                actors: actors.and_then(|actors| actors.iter().map(actor).collect()),
                objects: objects.map(|objects| objects.iter().map(|values| self.object(values[0])).collect()),
                room_type: list.room_type(),
                overruns,
            }
        };
        self.command_lists(|list| list.named("END").next().is_some()).iter().map(header).collect()
    }
}
