//! A scene's room files, with the actors that they place, their objects, and whether they are indoors.

use super::commands::{self, CommandList, Fetch, ROOM_SEGMENT, Starts, slice};
use super::records::Fields;
use crate::collision::Engine;
use crate::files;
use crate::level::{ACTOR_ID, Actor, ActorTable, ActorType, Level, Overrun, RoomHeader, yaw_of};
use std::path::{Path, PathBuf};

const ENTRY: usize = 0x10;
const OBJECT: usize = 2;
/// A byte counts them.
const MOST_ROOMS: usize = 255;

/// Each header of a binary room. `fetch` is given pointers into the room's segment.
pub fn headers(fetch: Fetch, room: u8, engine: Engine) -> Vec<RoomHeader> {
    let (lists, game) = (commands::headers(ROOM_SEGMENT << 24, ROOM_SEGMENT, fetch), engine.game());
    let actor = |entry: &[u8]| Actor {
        what: ActorType::new(Some(entry.u16_at(0) & ACTOR_ID), None, Some(entry.u16_at(0x0E)), game),
        position: entry.i16s_at(2),
        yaw: yaw_of(entry.u16_at(0x0A), engine),
        room: Some(room),
    };
    let object = |entry: &[u8]| ActorTable::of(game).object_name(entry.u16_at(0));
    let header = |list: &CommandList| {
        let mut overruns = Vec::new();
        let mut entries = |id: u8, name: &'static str, size: usize| {
            let Some(command) = list.find(id) else { return Vec::new() };
            let starts = Starts(commands::pointers_in(&lists, ROOM_SEGMENT, Some(id)).collect());
            let count = usize::from(command.parameter);
            let bytes = fetch(command.argument, starts.room_after(command.argument).min(count * size));
            overruns.extend(Overrun::of(name, Some(room), count, bytes.len() / size));
            bytes
        };
        RoomHeader {
            layer: list.layer,
            actors: Some(entries(commands::ACTORS, "actor", ENTRY).chunks_exact(ENTRY).map(actor).collect()),
            objects: Some(entries(commands::OBJECTS, "object", OBJECT).chunks_exact(OBJECT).map(object).collect()),
            room_type: list.find(commands::ROOM_BEHAVIOUR).map(|command| command.parameter),
            overruns,
        }
    };
    lists.iter().map(header).collect()
}

/// Tells the level of those rooms that `room_file` has.
pub fn add_to(level: &mut Level, engine: Engine, room_file: impl Fn(u8) -> Option<Vec<u8>>) {
    let read = |file: Vec<u8>, room: u8| headers(&|at, length| slice(&file, at, length).to_vec(), room, engine);
    level.add_rooms(|room| room_file(room).map(|file| read(file, room)).unwrap_or_default());
}

/// The file of a room beside its scene's: `room_0.zroom` as z64rom has it, or `cave_room_0.zmap` for `cave_scene`.
pub fn beside(scene: &Path, room: u8, endings: &[&str]) -> Option<PathBuf> {
    let name = scene.file_name()?.to_str()?;
    let stem = name.split('.').next()?;
    let prefix = stem.rfind("_scene").map_or(stem, |at| &stem[..at]);
    let stems = [format!("{prefix}_room_{room}"), format!("{prefix}_room_{room:02}"), format!("room_{room}")];
    let names = stems.iter().flat_map(|stem| endings.iter().map(move |ending| format!("{stem}{ending}")));
    names.map(|name| scene.with_file_name(name)).find(|path| path.is_file())
}

/// The rooms beside a scene, from the first until one is missing.
pub fn all_beside(scene: &Path, endings: &[&str]) -> Vec<PathBuf> {
    (0..MOST_ROOMS as u8).map_while(|room| beside(scene, room, endings)).collect()
}

pub fn read_binary_beside(scene: &Path, room: u8) -> Option<Vec<u8>> {
    files::read(&beside(scene, room, &[".zroom", ".zmap", ""])?, super::zscene::SEGMENT_SIZE).ok()
}
