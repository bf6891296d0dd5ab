//! A room's shape and its entries, read as `z_room.c` reads them.

use super::TaggedBlocks;
use crate::Result;
use crate::collision::Game;
use crate::formats::records::Fields;
use crate::memory::{Addr, View};

pub const ROOM_SEGMENT: u32 = 3;
const SHAPE_COMMAND: u32 = 0x0A;
const END_COMMAND: u32 = 0x14;
const MOST_COMMANDS: usize = 64;

const PLAIN: u8 = 0;
const BACKDROP: u8 = 1;
const CULLED: u8 = 2;
const EMPTY: u8 = 3;

/// An opaque list and a translucent one, as pointers that may be segmented or null.
pub type ListPair = [u32; 2];

/// Resolves a pointer while a room is drawn. Nothing may be assumed about the other segments then.
pub fn resolve(pointer: u32, file: Addr) -> Result<Addr> {
    match pointer >> 24 {
        0x80 => Ok(Addr(pointer)),
        ROOM_SEGMENT => Ok(file + (pointer & 0xFF_FFFF) as usize),
        _ => bail!("the pointer {} is outside RDRAM and the room's segment", Addr(pointer)),
    }
}

/// A shape's fields.
#[derive(Debug, Clone)]
pub struct ShapeFields {
    pub at: Addr,
    bytes: Vec<u8>,
}

impl ShapeFields {
    /// The shape that a room file's command 0A names.
    pub fn of_file(view: &View, file: Addr) -> Result<Self> {
        for command in (0..MOST_COMMANDS).map(|k| file + 8 * k) {
            match view.word(command)? >> 24 {
                SHAPE_COMMAND => {
                    let at = resolve(view.word(command + 4)?, file)?;
                    return Self::read(at, |length| view.bytes(at, length));
                }
                END_COMMAND => break,
                _ => {}
            }
        }
        bail!("the room file at {file} names no shape")
    }

    /// A shape that stands in for `own`.
    pub fn foreign(memory: &TaggedBlocks, at: Addr, own: &Self, game: Game) -> Result<Self> {
        let shape = Self::read(at, |length| memory.read(at, length, 4, "the shape"))?;
        let most_culled = if game == Game::Mm { 128 } else { 64 };
        if (shape.kind() == BACKDROP) != (own.kind() == BACKDROP) {
            bail!("the shape's type changed from {} to {}, and the camera goes by it", own.kind(), shape.kind());
        }
        if shape.kind() == EMPTY && own.kind() != EMPTY && game != Game::Mm {
            bail!("only Majora's Mask has shapes of type 3");
        }
        if shape.is_culled() && shape.count() > most_culled {
            bail!("{} entries of type 2 overran the stack, which has room for {most_culled}", shape.count());
        }
        if shape.has_picture() && (shape.bytes[1] != own.bytes[1] || shape.bytes[8..] != own.bytes[8..]) {
            bail!("the shape at {at} does not have the room's own pictures");
        }
        Ok(shape)
    }

    fn read(at: Addr, fetch: impl Fn(usize) -> Result<Vec<u8>>) -> Result<Self> {
        let head = fetch(4)?;
        let size = match (head[0], head[1]) {
            (PLAIN | CULLED, _) => 0xC,
            (BACKDROP, 1) => 0x20,
            (BACKDROP, 2) => 0x10,
            (BACKDROP, form) => bail!("the backdrop at {at} has the unknown form {form}"),
            (EMPTY, _) => 4,
            (kind, _) => bail!("the shape at {at} has the unknown type {kind}"),
        };
        Ok(Self { at, bytes: fetch(size)? })
    }

    fn kind(&self) -> u8 {
        self.bytes[0]
    }

    pub fn is_culled(&self) -> bool {
        self.kind() == CULLED
    }

    /// Whether a picture is painted over the opaque list.
    pub fn has_picture(&self) -> bool {
        self.kind() == BACKDROP && (self.bytes[1] == 2 || self.bytes.u32_at(8) != 0)
    }

    fn count(&self) -> usize {
        match self.kind() {
            BACKDROP => 1,
            EMPTY => 0,
            _ => self.bytes[1].into(),
        }
    }

    fn entry_size(&self) -> usize {
        if self.is_culled() { 0x10 } else { 8 }
    }

    /// The entries of this shape, which is `own` or stands in for it.
    pub fn entries(&self, memory: &TaggedBlocks, own: &Self, file: Addr) -> Result<Vec<ListPair>> {
        if self.count() == 0 {
            return Ok(Vec::new());
        }
        let (pointer, size) = (self.bytes.u32_at(4), self.entry_size());
        let at = resolve(pointer, file)?;
        let are_own =
            self.count() <= own.count() && size == own.entry_size() && at == resolve(own.bytes.u32_at(4), file)?;
        let bytes = if are_own {
            memory.view.bytes(at, self.count() * size)?
        } else if pointer >> 24 == ROOM_SEGMENT {
            bail!("the shape at {} lists another room's entries", self.at);
        } else {
            memory.read(at, self.count() * size, 4, "an entry")?
        };
        Ok(bytes.chunks(size).map(|entry| [entry.u32_at(size - 8), entry.u32_at(size - 4)]).collect())
    }
}
