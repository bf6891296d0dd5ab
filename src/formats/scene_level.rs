//! A level from the commands of a binary scene, in a file, a ROM or RDRAM.

use super::commands::{self, CommandList, Fetch, SCENE_SEGMENT, SceneCommand};
use super::records::{Fields, HEADER, Header, Record, parse_all};
use crate::collision::{Engine, surface};
use crate::level::{Camera, Door, DoorKind, Exit, Level, SceneHeader, Spawn, yaw_of};

const ENTRY: usize = 0x10;
const CAMERA: usize = 8;
/// A spawn is chosen by a byte, and so is a camera.
const MOST_INDEXED: usize = 256;
/// z64rom has exits of two halfwords, which name a scene and a spawn in place of an entrance.
const WIDE_EXIT: u16 = 0x8000;
/// The other bits of an actor's id are flags.
pub const ACTOR_ID: u16 = 0x1FFF;

pub struct SceneBytes<'a> {
    /// The address of the scene's first byte: its segment's in a file, and the real one in RDRAM.
    pub base: u32,
    /// It is given addresses that count from `base`.
    pub fetch: Fetch<'a>,
    pub engine: Engine,
}

/// The exits, spawns and cameras have no count, so each ends at the latest where the next thing starts.
struct Starts(Vec<u32>);

impl Starts {
    fn room_after(&self, address: u32) -> usize {
        let next = self.0.iter().filter(|&&start| start > address).min();
        next.map_or(usize::MAX, |next| (next - address) as usize)
    }

    fn is_shared(&self, address: u32) -> bool {
        self.0.iter().filter(|&&start| start == address).count() > 1
    }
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
        Level { headers: headers.collect(), cameras, surface_count: None }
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
        for list in lists {
            pointers.push(list.address);
            let arguments = list.commands.iter().map(|command| command.argument);
            pointers.extend(arguments.filter(|argument| argument >> 24 == SCENE_SEGMENT));
        }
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

    /// `None` for a list that has only collision.
    fn header(&self, list: &CommandList, starts: &Starts) -> Option<SceneHeader> {
        let rooms = list.find(commands::ROOMS).map(|command| usize::from(command.parameter));
        let header = SceneHeader {
            indoor_rooms: Vec::new(),
            layer: list.layer,
            spawns: self.spawns(list, rooms, starts),
            exits: list.find(commands::EXITS).and_then(|command| self.exits(command, starts)),
            doors: list.find(commands::TRANSITIONS).and_then(|command| self.doors(command)),
            rooms,
            actors: None,
        };
        // Every exporter writes these. A list without them only wraps collision, and its silence tells nothing.
        let is_whole = list.find(commands::LIGHT_SETTINGS).or(list.find(commands::SKYBOX)).is_some();
        let lacks = |id: u8| is_whole && list.find(id).is_none();
        header.with_empty_lists(lacks(commands::EXITS), lacks(commands::TRANSITIONS))
    }

    /// The entries that a command counts, if they are all there.
    fn entries(&self, command: SceneCommand) -> Option<Vec<u8>> {
        let length = usize::from(command.parameter) * ENTRY;
        Some(self.read(command.argument, length)).filter(|bytes| bytes.len() == length)
    }

    fn uncounted(&self, command: SceneCommand, most: usize, starts: &Starts) -> Vec<u8> {
        self.read(command.argument, starts.room_after(self.resolve(command.argument)).min(most))
    }

    fn spawns(&self, list: &CommandList, rooms: Option<usize>, starts: &Starts) -> Option<Vec<Spawn>> {
        let entries = self.entries(list.find(commands::PLAYER_ENTRIES)?)?;
        let pairs = self.uncounted(list.find(commands::SPAWNS)?, 2 * MOST_INDEXED, starts);
        let mut pairs: Vec<&[u8]> = pairs.chunks_exact(2).collect();
        let is_in_range = |pair: &&&[u8]| {
            usize::from(pair[0]) * ENTRY < entries.len() && rooms.is_none_or(|rooms| usize::from(pair[1]) < rooms)
        };
        pairs.truncate(pairs.iter().take_while(is_in_range).count());
        // Padding reads as the first entry in the first room.
        while pairs.len() > 1 && pairs.last().is_some_and(|pair| *pair == [0, 0]) {
            pairs.pop();
        }
        let spawn = |pair: &&[u8]| {
            let entry = &entries[usize::from(pair[0]) * ENTRY..];
            Spawn {
                position: entry.i16s_at(2),
                yaw: yaw_of(entry.u16_at(0x0A), self.engine),
                room: Some(pair[1]),
                camera: Spawn::camera_of(entry.u16_at(0x0E)),
            }
        };
        Some(pairs.iter().map(spawn).collect())
    }

    fn exits(&self, command: SceneCommand, starts: &Starts) -> Option<Vec<Exit>> {
        if command.argument == 0 {
            return Some(Vec::new());
        }
        let halves: Vec<u16> = parse_all(&self.uncounted(command, 4 * surface::EXIT.most() as usize, starts));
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
        exits.resize(halves.len(), Exit { entrance: Some(0), name: None, may_be_padding: true });
        (!exits.is_empty()).then_some(exits)
    }

    fn doors(&self, command: SceneCommand) -> Option<Vec<Door>> {
        let door = |entry: &[u8]| {
            // The game negates the id while the actor exists.
            let id = (entry.u16_at(4) as i16).unsigned_abs() & ACTOR_ID;
            Door {
                kind: DoorKind::of_actor(id, self.engine),
                position: entry.i16s_at(6),
                yaw: yaw_of(entry.u16_at(0x0C), self.engine),
                rooms: [entry[0] as i8, entry[2] as i8],
                cameras: [entry[1] as i8, entry[3] as i8],
            }
        };
        Some(self.entries(command)?.chunks_exact(ENTRY).map(door).collect())
    }
}
