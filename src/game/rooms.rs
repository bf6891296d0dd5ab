//! The rooms that the game draws, and their shapes.

use super::Chain;
use crate::Result;
use crate::formats::commands::{self, ROOM_SEGMENT, ROOM_SHAPE};
use crate::formats::records::Fields;
use crate::memory::{Addr, View};

/// The current Room and the previous one lie side by side, well within this many bytes of each other.
const SIDE_BY_SIDE: usize = 0x40;

/// The two words of a Room record that say what is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Room {
    /// Where the shape pointer is. The file's address follows it.
    pub at: Addr,
    pub shape: Addr,
    /// Null while the room is loading, and once it has been left. The game draws every other.
    pub file: Addr,
}

impl Room {
    pub fn read(view: &View, at: Addr) -> Result<Self> {
        Ok(Self { at, shape: Addr(view.word(at)?), file: Addr(view.word(at + 4)?) })
    }

    pub fn is_drawn(self) -> bool {
        self.file.0 != 0
    }

    /// Each Room that has its file's own shape, or one of `foreign_shapes`; the current one is first. Builds differ in
    /// where the Rooms are and in how long each is, so all of the PlayState is searched unless they are `near` an address.
    pub fn find_all(view: &View, chain: &Chain, foreign_shapes: &[Addr], near: Option<Addr>) -> Result<Vec<Self>> {
        let around_known = near.map(|at| (at - SIDE_BY_SIDE, 2 * SIDE_BY_SIDE));
        let play_state = (chain.play, chain.play_state_size());
        for (start, length) in around_known.into_iter().chain([play_state]) {
            let bytes = view.up_to(start, length)?;
            let mut rooms: Vec<Self> = Vec::new();
            for offset in (0..bytes.len().saturating_sub(7)).step_by(4) {
                let (shape, file) = (Addr(bytes.u32_at(offset)), Addr(bytes.u32_at(offset + 4)));
                let room = Self { at: start + offset, shape, file };
                if rooms.first().is_some_and(|first| room.at.since(first.at) >= SIDE_BY_SIDE) {
                    break;
                }
                if foreign_shapes.contains(&shape) || room.has_its_own_shape(view) {
                    rooms.push(room);
                }
            }
            if !rooms.is_empty() {
                return Ok(rooms);
            }
        }
        Ok(Vec::new())
    }

    /// Whether one of the file's headers names this shape.
    fn has_its_own_shape(self, view: &View) -> bool {
        if !view.is_pointer(self.shape.0) || !view.is_pointer(self.file.0) || self.shape <= self.file {
            return false;
        }
        let fetch = |pointer: u32, length: usize| view.up_to(in_room(self.file, pointer), length).unwrap_or_default();
        let headers = commands::headers(self.file.0, ROOM_SEGMENT, &fetch);
        let mut shapes = headers.iter().filter_map(|header| header.find(ROOM_SHAPE));
        shapes.any(|command| in_room(self.file, command.argument) == self.shape)
    }
}

fn in_room(file: Addr, pointer: u32) -> Addr {
    if pointer >> 24 == ROOM_SEGMENT { file + (pointer & 0xFF_FFFF) as usize } else { Addr(pointer) }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ShapeKind {
    /// Type 0.
    Plain,
    /// Type 1, with one entry. It keeps the shape's bytes, which describe its pictures.
    Backdrop(Vec<u8>),
    /// Type 2, whose entries have bounding spheres.
    Culled,
    /// Type 3, which draws nothing.
    Empty,
}

/// The display lists of one part of a room, as the file has their addresses. Zero stands for none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShapeEntry {
    /// Only a culled shape has a sphere.
    pub centre: [i16; 3],
    pub radius: i16,
    pub opaque: u32,
    pub translucent: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoomShape {
    pub kind: ShapeKind,
    pub entries: Vec<ShapeEntry>,
}

impl RoomShape {
    /// Reads the shape at `at` of the room whose file is at `file`.
    pub fn read(view: &View, chain: &Chain, at: Addr, file: Addr) -> Result<Self> {
        let head = view.bytes(at, 8)?;
        let (kind, count) = match (head[0], head[1]) {
            (0, count) => (ShapeKind::Plain, count),
            (1, 1) => (ShapeKind::Backdrop(view.bytes(at, 0x20)?), 1),
            (1, 2) => (ShapeKind::Backdrop(view.bytes(at, 0x10)?), 1),
            (2, count) => (ShapeKind::Culled, count),
            (3, _) => (ShapeKind::Empty, 0),
            (number, _) => bail!("the room's shape at {at} is of type {number}, in a form that plumb64 does not know"),
        };
        let first = match head.u32_at(4) {
            _ if count == 0 => return Ok(Self { kind, entries: Vec::new() }),
            pointer if pointer >> 24 == ROOM_SEGMENT => in_room(file, pointer),
            pointer => chain.resolve(view, pointer)?,
        };
        let size = kind.entry_size();
        let entry = |bytes: &[u8]| {
            let lists = ShapeEntry {
                opaque: bytes.u32_at(size - 8),
                translucent: bytes.u32_at(size - 4),
                ..ShapeEntry::default()
            };
            let [x, y, z, radius] = [0, 2, 4, 6].map(|at| bytes.u16_at(at) as i16);
            if kind == ShapeKind::Culled { ShapeEntry { centre: [x, y, z], radius, ..lists } } else { lists }
        };
        let entries = view.bytes(first, size * usize::from(count))?.chunks_exact(size).map(entry).collect();
        Ok(Self { kind, entries })
    }
}

impl ShapeKind {
    pub fn entry_size(&self) -> usize {
        if *self == Self::Culled { 0x10 } else { 8 }
    }
}
