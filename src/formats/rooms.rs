//! A scene's room files, with the actors that they place and whether they are indoors.

use super::commands::{self, CommandList, ROOM_SEGMENT, slice};
use super::records::Fields;
use super::scene_level::ACTOR_ID;
use crate::files;
use crate::level::{Actor, Level, RoomHeader};
use std::path::{Path, PathBuf};

const ENTRY: usize = 0x10;
/// A byte counts them.
const MOST_ROOMS: usize = 255;

/// Each header of a binary room.
fn headers(file: &[u8], room: u8) -> Vec<RoomHeader> {
    let headers = commands::headers(ROOM_SEGMENT << 24, ROOM_SEGMENT, &|at, length| slice(file, at, length).to_vec());
    let actor = |entry: &[u8]| Actor {
        id: Some(entry.u16_at(0) & ACTOR_ID),
        name: None,
        position: entry.i16s_at(2),
        room: Some(room),
    };
    let actors = |header: &CommandList| {
        let Some(list) = header.find(commands::ACTORS) else { return Some(Vec::new()) };
        let length = usize::from(list.parameter) * ENTRY;
        let entries = Some(slice(file, list.argument, length)).filter(|entries| entries.len() == length)?;
        Some(entries.chunks_exact(ENTRY).map(actor).collect())
    };
    headers.iter().map(|header| RoomHeader { actors: actors(header), ..without_actors(header) }).collect()
}

pub fn without_actors(header: &CommandList) -> RoomHeader {
    let room_type = header.find(commands::ROOM_BEHAVIOUR).map(|command| command.parameter);
    RoomHeader { layer: header.layer, actors: None, room_type }
}

/// Tells the level of those rooms that `room_file` has.
pub fn add_to(level: &mut Level, room_file: impl Fn(u8) -> Option<Vec<u8>>) {
    level.add_rooms(|room| room_file(room).map(|file| headers(&file, room)).unwrap_or_default());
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
