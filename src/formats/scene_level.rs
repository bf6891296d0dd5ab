//! A level from the commands of a binary scene, in a file, a ROM or RDRAM.

use super::commands::{self, CommandList, Fetch, SCENE_SEGMENT, SceneCommand, Starts};
use super::records::{Fields, HEADER, Header, Record, parse_all};
use crate::collision::{Engine, Game, Vertex, surface};
use crate::level::{
    ACTOR_ID, ActorTable, ActorType, Camera, Door, DoorKind, Exit, Level, Overrun, SceneHeader, Spawn, yaw_of,
};

const ENTRY: usize = 0x10;
const CAMERA: usize = 8;
const PATH: usize = 8;
/// A spawn is chosen by a byte, and so is a camera.
const MOST_INDEXED: usize = 256;
/// z64rom has exits of two halfwords, which name a scene and a spawn in place of an entrance.
const WIDE_EXIT: u16 = 0x8000;

pub struct SceneBytes<'a> {
    /// The address of the scene's first byte: its segment's in a file, and the real one in RDRAM.
    pub base: u32,
    /// It is given addresses that count from `base`.
    pub fetch: Fetch<'a>,
    pub engine: Engine,
}

impl SceneBytes<'_> {
    /// The level of the headers whose collision is at `collision`.
    pub fn level(&self, collision: u32) -> Level {
        let collision = self.resolve(collision);
        let lists = commands::headers(self.base, SCENE_SEGMENT, &|at, length| self.read(at, length));
        let bytes = self.read(collision, HEADER);
        if bytes.len() < HEADER {
            return Level::default();
        }
        let header = Header::parse(&bytes);
        let mut starts = self.starts(&lists, &header);
        let cameras = self.cameras(&header, &mut starts);
        let has_this_collision = |list: &&CommandList| {
            list.find(commands::COLLISION).is_some_and(|command| self.resolve(command.argument) == collision)
        };
        let headers = lists.iter().filter(has_this_collision).filter_map(|list| self.header(list, &starts));
        let layers = lists.iter().map(|list| list.layer).collect();
        Level { headers: headers.collect(), layers, cameras, ..Level::default() }
    }

    fn resolve(&self, pointer: u32) -> u32 {
        if pointer >> 24 == SCENE_SEGMENT { self.base.wrapping_add(pointer & 0xFF_FFFF) } else { pointer }
    }

    fn read(&self, pointer: u32, length: usize) -> Vec<u8> {
        (self.fetch)(self.resolve(pointer), length)
    }

    fn starts(&self, lists: &[CommandList], header: &Header) -> Starts {
        let mut pointers = vec![header.vertices, header.triangles, header.surfaces, header.cameras];
        if header.water_count > 0 {
            pointers.push(header.water_boxes);
        }
        pointers.extend(commands::pointers_in(lists, SCENE_SEGMENT, None));
        Starts(pointers.into_iter().map(|pointer| self.resolve(pointer)).collect())
    }

    /// Each camera's own data is added to `starts`.
    fn cameras(&self, header: &Header, starts: &mut Starts) -> Option<Vec<Camera>> {
        let table = self.resolve(header.cameras);
        // An empty array has the address of whatever follows it.
        if header.cameras & 0x0FFF_FFFF == 0 || starts.is_shared(table) {
            return Some(Vec::new());
        }
        let bytes = self.read(table, starts.room_after(table).min(MOST_INDEXED * CAMERA));
        let mut cameras = Vec::new();
        for (index, entry) in bytes.chunks_exact(CAMERA).enumerate() {
            let data = entry.u32_at(4);
            let has_data = data >> 24 == SCENE_SEGMENT;
            if (data != 0 && !has_data) || (index + 1) * CAMERA > starts.room_after(table) {
                break;
            }
            if has_data {
                starts.0.push(self.resolve(data));
            }
            cameras.push(Camera { setting: Some(entry.u16_at(0)), name: None });
        }
        (!bytes.is_empty()).then_some(cameras)
    }

    /// `None` for a list that has only collision, as `export` writes it. Any other has no list that it does not name.
    fn header(&self, list: &CommandList, starts: &Starts) -> Option<SceneHeader> {
        if list.commands.iter().all(|command| command.id == commands::COLLISION) {
            return None;
        }
        let (game, rooms) = (self.engine.game(), list.find(commands::ROOMS).map(|command| command.parameter.into()));
        let transitions = list.find(commands::TRANSITIONS);
        let doors = transitions.map_or(Vec::new(), |command| self.doors(command, starts));
        let overrun = transitions.and_then(|command| Overrun::of("door", None, command.parameter.into(), doors.len()));
        let keep = list.find(commands::SPECIAL_FILES).map(|command| command.argument as u16).filter(|&id| id != 0);
        let cutscenes = list.find(commands::ACTOR_CUTSCENES).map_or(0, |command| command.parameter.into());
        // Every exporter writes lights or a skybox. A list with neither is a sketch.
        let is_exported = list.find(commands::LIGHT_SETTINGS).or(list.find(commands::SKYBOX)).is_some();
        Some(SceneHeader {
            layer: list.layer,
            spawns: self.spawns(list, rooms, starts),
            exits: match list.find(commands::EXITS) {
                Some(command) => self.exits(command, starts),
                // A game that runs on a sketch has its settings from elsewhere, and may have its exits from there too.
                None => (is_exported || self.base >> 24 == SCENE_SEGMENT).then(Vec::new),
            },
            doors: Some(doors),
            rooms,
            keep: Some(Vec::from_iter(keep.map(|id| ActorTable::of(game).object_name(id)))),
            paths: Some(list.find(commands::PATHS).map_or(Vec::new(), |command| self.paths(command, starts))),
            cutscenes: Some(cutscenes).filter(|&count| game == Game::Mm && (count > 0 || is_exported)),
            overruns: Vec::from_iter(overrun),
            ..SceneHeader::default()
        })
    }

    /// The exits, spawns, paths and cameras have no count, and any other list's may be wrong.
    fn up_to_the_next(&self, command: SceneCommand, most: usize, starts: &Starts) -> Vec<u8> {
        self.read(command.argument, starts.room_after(self.resolve(command.argument)).min(most))
    }

    /// The game does not read the count of the player's entries, but an exporter writes one spawn for each.
    fn spawns(&self, list: &CommandList, rooms: Option<usize>, starts: &Starts) -> Option<Vec<Spawn>> {
        let command = list.find(commands::PLAYER_ENTRIES)?;
        let (counted, bytes) = (command.parameter.into(), self.up_to_the_next(command, MOST_INDEXED * ENTRY, starts));
        let is_an_entry = |&(index, entry): &(usize, &[u8])| {
            index < counted || (entry.u16_at(0) & ACTOR_ID == 0 && entry.iter().any(|&byte| byte != 0))
        };
        let entries: Vec<&[u8]> =
            bytes.chunks_exact(ENTRY).enumerate().take_while(is_an_entry).map(|(_, entry)| entry).collect();
        if entries.is_empty() {
            return None;
        }

        let bytes = self.up_to_the_next(list.find(commands::SPAWNS)?, 2 * MOST_INDEXED, starts);
        let (pairs, _) = bytes.as_chunks::<2>();
        let is_sound = |&[entry, room]: &[u8; 2]| {
            usize::from(entry) < entries.len() && rooms.is_none_or(|rooms| usize::from(room) < rooms)
        };
        // What follows the list may be anything, so past the count a faulty spawn is one only before a sound one.
        let is_telling = |pair: &[u8; 2]| is_sound(pair) && *pair != [0, 0];
        let belongs = |&index: &usize| {
            index < counted.max(entries.len())
                || is_sound(&pairs[index])
                || pairs.get(index + 1).is_some_and(is_telling)
        };
        let mut pairs = &pairs[..(0..pairs.len()).take_while(belongs).count()];
        // Padding reads as the first entry in the first room.
        while let [rest @ .., [0, 0]] = pairs
            && !rest.is_empty()
        {
            pairs = rest;
        }
        let spawn = |&[index, room]: &[u8; 2]| {
            let spawn = match entries.get(usize::from(index)) {
                Some(entry) => {
                    Spawn::of_entry(entry.i16s_at(2), Some(entry.u16_at(0x0A)), Some(entry.u16_at(0x0E)), self.engine)
                }
                None => Spawn { missing_entry: Some(index), ..Spawn::default() },
            };
            Spawn { room: Some(room), ..spawn }
        };
        Some(pairs.iter().map(spawn).collect())
    }

    /// The list ends at the first entry that points to no points.
    fn paths(&self, command: SceneCommand, starts: &Starts) -> Vec<Vec<Vertex>> {
        let points = |entry: &[u8]| {
            let (count, pointer) = (usize::from(entry[0]), entry.u32_at(4));
            (pointer >> 24 == SCENE_SEGMENT).then(|| parse_all(&self.read(pointer, count * size_of::<Vertex>())))
        };
        self.up_to_the_next(command, MOST_INDEXED * PATH, starts).chunks_exact(PATH).map_while(points).collect()
    }

    fn exits(&self, command: SceneCommand, starts: &Starts) -> Option<Vec<Exit>> {
        if command.argument == 0 {
            return Some(Vec::new());
        }
        let halves: Vec<u16> = parse_all(&self.up_to_the_next(command, 4 * surface::EXIT.most() as usize, starts));
        let used = halves.iter().rposition(|&half| half != 0).map_or(0, |last| last + 1);
        let mut exits = Vec::new();
        let mut at = 0;
        while at < used {
            let exit = match halves[at..] {
                [high, low, ..] if high & WIDE_EXIT != 0 && self.engine.facts().may_have_wide_exits => {
                    Exit { name: Some(format!("{high:#06X}{low:04X}")), ..Exit::default() }
                }
                _ => Exit { entrance: Some(halves[at]), ..Exit::default() },
            };
            at += if exit.entrance.is_some() { 1 } else { 2 };
            exits.push(exit);
        }
        // A file does not say which engine reads it, so the list counts as long as any could take it to be.
        exits.resize(halves.len(), Exit { entrance: Some(0), may_be_padding: true, ..Exit::default() });
        (!exits.is_empty()).then_some(exits)
    }

    fn doors(&self, command: SceneCommand, starts: &Starts) -> Vec<Door> {
        let door = |entry: &[u8]| {
            // The game negates the id while the actor exists.
            let id = (entry.u16_at(4) as i16).unsigned_abs() & ACTOR_ID;
            let what = ActorType::new(Some(id), None, Some(entry.u16_at(0x0E)), self.engine.game());
            Door {
                kind: DoorKind::of(&what),
                what,
                position: entry.i16s_at(6),
                yaw: yaw_of(entry.u16_at(0x0C), self.engine),
                rooms: [entry[0] as i8, entry[2] as i8],
                cameras: [entry[1] as i8, entry[3] as i8],
            }
        };
        self.up_to_the_next(command, usize::from(command.parameter) * ENTRY, starts)
            .chunks_exact(ENTRY)
            .map(door)
            .collect()
    }
}
