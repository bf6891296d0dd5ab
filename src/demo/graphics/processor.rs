//! The graphics processor, for the few commands of F3DZEX2 and F3DEX3 that an overlay needs.

use super::TaggedBlocks;
use super::shape::{ROOM_SEGMENT, resolve};
use crate::Result;
use crate::collision::Vertex;
use crate::formats::records::Fields;
use crate::memory::Addr;
use std::collections::BTreeSet;

const SLOTS: usize = 32;
const VERTEX: usize = 16;
const DEEPEST_CALL: usize = 10;
/// A pass with more commands than this is taken to be endless.
const MOST_COMMANDS: usize = 100_000;

const CULLS_FRONTS: u32 = 0x200;
const CULLS_BACKS: u32 = 0x400;
const LIGHTING: u32 = 0x2_0000;

/// The game's two graphics buffers. All of the opaque one is drawn first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Opaque,
    Translucent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DrawnTriangle {
    pub corners: [Vertex; 3],
    /// Red, green, blue and alpha.
    pub colours: [[u8; 4]; 3],
    /// The second word of the last command EF.
    pub render_mode: u32,
    pub geometry_mode: u32,
    pub pass: Pass,
    /// A backdrop's picture hides it.
    pub is_painted_over: bool,
}

impl DrawnTriangle {
    pub fn shows_front(&self) -> bool {
        self.geometry_mode & CULLS_FRONTS == 0
    }

    pub fn shows_back(&self) -> bool {
        self.geometry_mode & CULLS_BACKS == 0
    }
}

/// The words of the last commands D7, FC and EF, and the geometry mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct GraphicsState {
    texture: [u32; 2],
    combiner: [u32; 2],
    other_modes: [u32; 2],
    geometry_mode: u32,
}

/// What the game sets before a room, and what the lists after it expect.
const GAMES_STATE: GraphicsState = GraphicsState {
    texture: [0xD700_0002, 0xFFFF_FFFF],
    combiner: [0xFC12_7E03, 0xFF0F_F3FF],
    other_modes: [0xEF18_2C10, 0xC811_2078],
    geometry_mode: 0x0023_0405,
};

/// One pass of one Room.
pub struct Processor<'a> {
    memory: &'a TaggedBlocks<'a>,
    file: Addr,
    own_lists: &'a BTreeSet<Addr>,
    pass: Pass,
    is_painted_over: bool,
    state: GraphicsState,
    /// No triangle can be in the pipeline, so modes may change.
    is_idle: bool,
    slots: [Option<(Vertex, [u8; 4])>; SLOTS],
    commands: usize,
    pub triangles: Vec<DrawnTriangle>,
    pub own_calls: Vec<Addr>,
    pub blocks: BTreeSet<Addr>,
}

impl<'a> Processor<'a> {
    pub fn new(
        memory: &'a TaggedBlocks<'a>,
        file: Addr,
        own_lists: &'a BTreeSet<Addr>,
        pass: Pass,
        is_painted_over: bool,
    ) -> Self {
        Self {
            memory,
            file,
            own_lists,
            pass,
            is_painted_over,
            state: GAMES_STATE,
            is_idle: false,
            slots: [None; SLOTS],
            commands: 0,
            triangles: Vec::new(),
            own_calls: Vec::new(),
            blocks: BTreeSet::new(),
        }
    }

    pub fn require_the_games_state(&self) -> Result<()> {
        if self.state != GAMES_STATE {
            bail!("the graphics state was not restored for the game's next list: {:08X?}", self.state);
        }
        Ok(())
    }

    /// Runs a list until it returns.
    pub fn call(&mut self, list: u32, depth: usize) -> Result<()> {
        if depth > DEEPEST_CALL {
            bail!("lists call each other more than {DEEPEST_CALL} deep");
        }
        let mut next = self.enter(list)?;
        while let Some(at) = next {
            self.commands += 1;
            if self.commands > MOST_COMMANDS {
                bail!("the list at {at} never ends");
            }
            let bytes = self.read(at, 8, "a list")?;
            let command @ [first, second] = [bytes.u32_at(0), bytes.u32_at(4)];
            next = Some(at + 8);
            match first {
                0xDF00_0000 => next = None,
                0xDE00_0000 => self.call(second, depth + 1)?,
                0xDE01_0000 => next = self.enter(second)?,
                _ => self.execute(command).map_err(|why| error!("{first:08X} {second:08X} at {at}: {why}"))?,
            }
        }
        Ok(())
    }

    /// The first command of a list; `None` for one of the room's own, which is only noted.
    fn enter(&mut self, list: u32) -> Result<Option<Addr>> {
        let at = if self.own_lists.contains(&Addr(list)) { Addr(list) } else { resolve(list, self.file)? };
        if self.own_lists.contains(&at) {
            self.require_the_games_state()?;
            (self.is_idle, self.slots) = (false, [None; SLOTS]);
            self.own_calls.push(at);
            return Ok(None);
        }
        if list >> 24 == ROOM_SEGMENT {
            bail!("the list {} is from another room's entries", Addr(list));
        }
        Ok(Some(at))
    }

    fn read(&mut self, at: Addr, length: usize, what: &str) -> Result<Vec<u8>> {
        self.blocks.extend(self.memory.block_of(at));
        self.memory.read(at, length, 8, what)
    }

    fn execute(&mut self, command @ [first, second]: [u32; 2]) -> Result<()> {
        match first >> 24 {
            0x01 => self.load_vertices(first, second)?,
            0x05 => self.draw(first)?,
            0x06 => [first, second].into_iter().try_for_each(|slots| self.draw(slots))?,
            0xD7 => self.state.texture = command,
            0xD9 => self.state.geometry_mode = self.state.geometry_mode & first & 0xFF_FFFF | second,
            0xE7 => self.is_idle = true,
            0xEF | 0xFC if !self.is_idle => bail!("a mode changed with no wait for the pipeline"),
            0xEF => self.state.other_modes = command,
            0xFC => self.state.combiner = command,
            _ => bail!("unknown command"),
        }
        Ok(())
    }

    fn load_vertices(&mut self, word: u32, pointer: u32) -> Result<()> {
        let (count, end) = ((word >> 12 & 0xFF) as usize, (word >> 1 & 0x7F) as usize);
        if count == 0 || count > end || end > SLOTS {
            bail!("{count} vertices that end at slot {end} do not fit the {SLOTS} slots");
        }
        if self.state.geometry_mode & LIGHTING != 0 {
            bail!("vertices were loaded with the game's lighting on, which takes their colours for normals");
        }
        let bytes = self.read(resolve(pointer, self.file)?, count * VERTEX, "a vertex")?;
        for (slot, vertex) in self.slots[end - count..end].iter_mut().zip(bytes.chunks(VERTEX)) {
            *slot = Some((vertex.i16s_at(0), vertex.u32_at(12).to_be_bytes()));
        }
        Ok(())
    }

    /// Draws the triangle whose slots are, doubled, the three low bytes of `word`.
    fn draw(&mut self, word: u32) -> Result<()> {
        let GraphicsState { texture, combiner, other_modes, geometry_mode } = self.state;
        if texture == GAMES_STATE.texture || combiner == GAMES_STATE.combiner || other_modes == GAMES_STATE.other_modes
        {
            bail!("a triangle was drawn with the game's texture, combiner or render mode");
        }
        let corner = |byte: u8| {
            let slot = self.slots.get(usize::from(byte / 2)).filter(|_| byte.is_multiple_of(2));
            slot.copied().flatten().ok_or_else(|| error!("a triangle uses slot {}, which was not loaded", byte / 2))
        };
        let [_, a, b, c] = word.to_be_bytes();
        let vertices = [corner(a)?, corner(b)?, corner(c)?];
        self.triangles.push(DrawnTriangle {
            corners: vertices.map(|(position, _)| position),
            colours: vertices.map(|(_, colour)| colour),
            render_mode: other_modes[1],
            geometry_mode,
            pass: self.pass,
            is_painted_over: self.is_painted_over,
        });
        self.is_idle = false;
        Ok(())
    }
}
