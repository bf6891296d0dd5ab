//! The frames on their way to the screen. The game walks its Rooms, and the graphics processor runs the lists one
//! frame later, and may still be reading them while the game's thread waits after that frame.

use super::graphics::{Calls, DrawnRoom, TaggedBlocks};
use super::rooms::{self, Rooms};
use super::setup::{PLAYER, ROOM_BUFFER};
use crate::Result;
use crate::error::Context;
use crate::game::Heap;
use crate::memory::{Addr, Rdram};

#[derive(Debug, Clone, Default)]
pub struct Screen {
    /// What the last frame gave the graphics processor, for each Room.
    queued: Vec<Calls>,
    /// What it drew for the frame before.
    pub shown: Vec<DrawnRoom>,
}

/// A writer that does not hold this process can tear a reading; each state that it leaves is what counts.
pub fn steadily<T>(look: impl Fn() -> Result<T>) -> Result<T> {
    look().or_else(|_| look()).or_else(|_| look())
}

fn with_blocks<T>(ram: &Rdram, work: impl FnOnce(&TaggedBlocks) -> Result<T>) -> Result<T> {
    let view = ram.view();
    let heap = Heap::around(&view, PLAYER)?;
    work(&TaggedBlocks::new(&view, &heap)?)
}

impl Screen {
    /// One frame's drawing. It fails on whatever would have crashed the game or garbled its picture.
    pub fn advance(&mut self, ram: &Rdram, rooms: &Rooms) -> Result<()> {
        let (finishing, queued) = (std::mem::take(&mut self.shown), std::mem::take(&mut self.queued));
        let read_last: Vec<Addr> = finishing.into_iter().flat_map(|drawn| drawn.blocks).collect();
        steadily(|| with_blocks(ram, |memory| read_last.iter().try_for_each(|&at| memory.require(at, 1, "a block"))))
            .context("the graphics processor had not finished the frame before last")?;
        self.shown = steadily(|| with_blocks(ram, |memory| queued.iter().map(|calls| calls.run(memory)).collect()))
            .context("the graphics processor, on the last frame's lists")?;
        self.queued = steadily(|| walk(ram, rooms))?;
        Ok(())
    }

    /// How many triangles can be seen that are not the rooms' own.
    pub fn foreign_triangles(&self) -> usize {
        self.shown.iter().flat_map(|drawn| &drawn.triangles).filter(|triangle| !triangle.is_painted_over).count()
    }

    pub fn shows_own_model(&self) -> bool {
        !self.shown.is_empty() && self.shown.iter().all(|drawn| drawn.has_own_model)
    }
}

/// `Room_Draw` for both Rooms.
fn walk(ram: &Rdram, rooms: &Rooms) -> Result<Vec<Calls>> {
    // The Rooms are read before the heap, as a block is taken before anything points to it.
    let both @ [current, _] = rooms.read(ram)?;
    with_blocks(ram, |memory| {
        if current.file.is_none() && !ROOM_BUFFER.contains(&current.shape) {
            memory.require(current.shape, 1, "the shape").context("the camera, while a room was loading")?;
        }
        let mut calls = Vec::new();
        for room in both {
            let Some(file) = room.file else { continue };
            rooms::set_segment(ram, file)?;
            let walked = Calls::of_room(memory, room.shape, file, rooms.build.facts().game);
            calls.push(walked.context(format_args!("room {}", room.number))?);
        }
        Ok(calls)
    })
}
