//! The command lists that open a scene or a room, wherever the bytes lie.

use super::records::Fields;
use crate::collision::Game;

pub const PLAYER_ENTRIES: u8 = 0x00;
pub const ACTORS: u8 = 0x01;
pub const COLLISION: u8 = 0x03;
pub const ROOMS: u8 = 0x04;
pub const SPAWNS: u8 = 0x06;
pub const SPECIAL_FILES: u8 = 0x07;
pub const ROOM_BEHAVIOUR: u8 = 0x08;
pub const ROOM_SHAPE: u8 = 0x0A;
pub const OBJECTS: u8 = 0x0B;
pub const PATHS: u8 = 0x0D;
pub const TRANSITIONS: u8 = 0x0E;
pub const LIGHT_SETTINGS: u8 = 0x0F;
pub const SKYBOX: u8 = 0x11;
pub const EXITS: u8 = 0x13;
pub const END: u8 = 0x14;
const ALTERNATES: u8 = 0x18;
/// In Majora's Mask it marks the region as visited, and has no arguments.
const MISC_SETTINGS: u8 = 0x19;
const CUTSCENE_CAMERAS: u8 = 0x02;
const ANIMATED_MATERIALS: u8 = 0x1A;
pub const ACTOR_CUTSCENES: u8 = 0x1B;
const MAP: u8 = 0x1C;
const UNUSED_IN_MM: u8 = 0x1D;

pub const SCENE_SEGMENT: u32 = 2;
pub const ROOM_SEGMENT: u32 = 3;
/// The most bytes that a command list takes.
pub const LONGEST_LIST: usize = 64 * 8;
pub const MOST_ALTERNATES: usize = 32;

/// Gives what there is of so many bytes at a pointer.
pub type Fetch<'a> = &'a dyn Fn(u32, usize) -> Vec<u8>;

#[derive(Clone, Copy)]
pub struct SceneCommand {
    pub id: u8,
    /// Its second byte, which for most is a count.
    pub parameter: u8,
    /// Its second word, which for most is a pointer.
    pub argument: u32,
}

pub struct CommandList {
    /// 0 for the main header.
    pub layer: usize,
    pub address: u32,
    /// Those before the end marker.
    pub commands: Vec<SceneCommand>,
}

/// The commands before the end marker, if `bytes` open with a command list.
pub fn parse(bytes: &[u8]) -> Option<Vec<SceneCommand>> {
    let mut list = Vec::new();
    for command in bytes.chunks_exact(8).take(LONGEST_LIST / 8) {
        match command[0] {
            END => return Some(list),
            // Hacks add commands of their own, with small ids.
            id @ ..0x40 => list.push(SceneCommand { id, parameter: command[1], argument: command.u32_at(4) }),
            _ => return None,
        }
    }
    None
}

impl CommandList {
    fn read(layer: usize, address: u32, fetch: Fetch) -> Option<Self> {
        Some(Self { layer, address, commands: parse(&fetch(address, LONGEST_LIST))? })
    }

    pub fn find(&self, id: u8) -> Option<SceneCommand> {
        self.commands.iter().copied().find(|command| command.id == id)
    }
}

/// Where each thing that a command list points to starts. A list ends at the latest where the next thing starts.
pub struct Starts(pub Vec<u32>);

impl Starts {
    pub fn room_after(&self, address: u32) -> usize {
        let next = self.0.iter().filter(|&&start| start > address).min();
        next.map_or(usize::MAX, |next| (next - address) as usize)
    }

    pub fn is_shared(&self, address: u32) -> bool {
        self.0.iter().filter(|&&start| start == address).count() > 1
    }
}

/// The lists themselves, and what their commands point to in `segment`, but for the commands with the id `except`.
/// Headers may share parts of one list.
pub fn pointers_in(lists: &[CommandList], segment: u32, except: Option<u8>) -> impl Iterator<Item = u32> {
    let commands = lists.iter().flat_map(|list| &list.commands).filter(move |command| Some(command.id) != except);
    let arguments = commands.map(|command| command.argument).filter(move |argument| argument >> 24 == segment);
    lists.iter().map(|list| list.address).chain(arguments)
}

/// The main header at `start`, and then each alternate one, whose pointers are into `segment`.
pub fn headers(start: u32, segment: u32, fetch: Fetch) -> Vec<CommandList> {
    let Some(main) = CommandList::read(0, start, fetch) else { return Vec::new() };
    let table = main.find(ALTERNATES).map(|list| fetch(list.argument, 4 * MOST_ALTERNATES)).unwrap_or_default();
    let entries = table.chunks_exact(4).map(|entry| entry.u32_at(0)).take_while(|&at| at == 0 || at >> 24 == segment);
    let mut headers = vec![main];
    for (address, layer) in entries.zip(1..) {
        if address != 0 {
            headers.extend(CommandList::read(layer, address, fetch));
        }
    }
    headers
}

/// The pointer of one command in each header of the scene at `scene`, the main one first, without repeats.
pub fn pointers_of(id: u8, scene: u32, fetch: Fetch) -> Vec<u32> {
    let mut pointers = Vec::new();
    for command in headers(scene, SCENE_SEGMENT, fetch).iter().filter_map(|header| header.find(id)) {
        if !pointers.contains(&command.argument) {
            pointers.push(command.argument);
        }
    }
    pointers
}

/// Whether a command ahead of the collision's asks for a fixed camera, which shrinks OoT's budget.
pub fn has_fixed_camera(bytes: &[u8]) -> bool {
    let mut before = parse(bytes).unwrap_or_default().into_iter().take_while(|command| command.id != COLLISION);
    before.any(|command| command.id == MISC_SETTINGS && matches!(command.parameter, 0x10 | 0x20 | 0x30 | 0x40))
}

/// The game that a scene's main header is for, if its commands tell.
pub fn game_of(bytes: &[u8]) -> Option<Game> {
    let commands = parse(bytes)?;
    let find = |id: u8| commands.iter().find(|command| command.id == id);
    let has_count = |id: u8| find(id).is_some_and(|command| command.parameter > 0);
    if find(MISC_SETTINGS).is_some_and(|command| command.parameter != 0 || command.argument != 0) {
        return Some(Game::Oot);
    }
    // HackerOoT numbers its own commands from 0x1A on as well, but mostly has its counts in others.
    let fits_mm = !has_count(ANIMATED_MATERIALS) && !has_count(MAP) && find(UNUSED_IN_MM).is_none();
    if fits_mm && (has_count(ACTOR_CUTSCENES) || has_count(CUTSCENE_CAMERAS)) {
        return Some(Game::Mm);
    }
    // z64rom has taken over animated materials, so a scene with those and no more could be of either game.
    let has_later_commands = commands.iter().any(|command| command.id > MISC_SETTINGS);
    (find(MISC_SETTINGS).is_some() && !has_later_commands).then_some(Game::Oot)
}

/// What a file has of `length` bytes at a segmented pointer.
pub fn slice(file: &[u8], pointer: u32, length: usize) -> &[u8] {
    let rest = file.get((pointer & 0xFF_FFFF) as usize..).unwrap_or_default();
    &rest[..length.min(rest.len())]
}
