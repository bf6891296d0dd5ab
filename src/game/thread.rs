//! The thread that runs the game's logic. Its record says whether a collision routine can be under way, and
//! whether the game has crashed.

use super::{AttachedGame, Chain};
use crate::Result;
use crate::formats::records::Fields;
use crate::memory::{Addr, Rdram, View};

/// Offsets in libultra's `OSThread`.
const PRIORITY: usize = 0x04;
const QUEUE: usize = 0x08;
const NEXT_OF_ALL: usize = 0x0C;
const STATE: usize = 0x10;
const FLAGS: usize = 0x12;
const ID: usize = 0x14;
const HEAD: usize = 0x18;
const PC: usize = 0x11C;
const CAUSE: usize = 0x120;

const GAME_THREAD_ID: u32 = 4;
const STOPPED: u16 = 1;
const WAITING: u16 = 8;
/// Stopped, interrupted, running and waiting.
const STATES: [u16; 4] = [STOPPED, 2, 4, WAITING];
/// The system sets one of these flags when it stops a thread for a `break` or for any other exception.
const FAULTED: u16 = 1 | 2;
/// The game's thread is made after the system's, so at least this many follow it in the list of all threads.
const OLDER_THREADS: usize = 2;
const MOST_THREADS: usize = 32;
/// The record and the segment table are variables of one source file, so they lie close together.
const NEAR: usize = 0x8000;
/// The graphics context has the queue on which the game waits for the screen within this many bytes.
const GRAPHICS_CONTEXT: usize = 0x300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameThread {
    pub at: Addr,
}

/// Why a game makes no more frames though its console runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Fault {
        exception: &'static str,
        pc: Addr,
    },
    Stopped,
    /// It is in a loop, or waits for what never comes.
    Hang,
}

impl GameThread {
    /// The size of a thread's record, with the registers that an interrupt saves.
    pub(super) const RECORD: usize = 0x1B0;

    /// `None` for memory with no threads in it.
    pub fn find(ram: &Rdram, chain: &Chain) -> Result<Option<Self>> {
        let view = ram.view();
        let table = chain.segment_table.offset() / 8 * 8;
        let near = table.saturating_sub(NEAR)..table + NEAR;
        let system_variables = 0..chain.play.offset();
        for stretch in [near, system_variables] {
            let start = Addr::BASE + stretch.start;
            let bytes = view.up_to(start, stretch.len())?;
            let found = (0..bytes.len().saturating_sub(HEAD))
                .step_by(8)
                .filter(|&offset| bytes.u32_at(offset + ID) == GAME_THREAD_ID)
                .map(|offset| start + offset)
                .find(|&at| heads_a_list_of_threads(&view, at));
            if let Some(at) = found {
                return Ok(Some(Self { at }));
            }
        }
        Ok(None)
    }

    /// The record of a thread that was made before this one.
    pub(super) fn older_thread(self, view: &View, id: u32) -> Option<Addr> {
        let threads = std::iter::successors(Some(self.at), |&at| view.word(at + NEXT_OF_ALL).ok().map(Addr));
        threads.take(MOST_THREADS).find(|&at| Self::id_of(view, at) == Some(id))
    }

    /// `None` if that is no thread's record.
    pub(super) fn id_of(view: &View, at: Addr) -> Option<u32> {
        let record = view.bytes(at, Self::RECORD).ok()?;
        (record.u32_at(PRIORITY) <= 255 && STATES.contains(&record.u16_at(STATE))).then(|| record.u32_at(ID))
    }

    /// Whether it waits for a message, which no collision routine does.
    pub fn is_waiting(self, ram: &Rdram) -> Result<bool> {
        Ok(ram.read(self.at + STATE, 2)?.u16_at(0) == WAITING)
    }

    /// Whether it has drawn one frame and not begun the next. Within a frame it also waits, for files and animations.
    pub fn is_between_frames(self, game: &AttachedGame) -> Result<bool> {
        let record = game.ram.read(self.at, HEAD)?;
        let queue = Addr(record.u32_at(QUEUE));
        // Majora's Mask clears this pointer for the time of each update, so it cannot be read once and kept.
        let graphics_context = Addr(game.ram.read(game.chain.play, 4)?.u32_at(0));
        Ok(record.u16_at(STATE) == WAITING && queue.since(graphics_context) < GRAPHICS_CONTEXT)
    }

    /// What the record says if the thread is stopped. Another ROM may have other things there by now.
    pub fn halt(self, ram: &Rdram) -> Option<Halt> {
        let record = self.record(ram).ok()?;
        let is_stopped = record.u16_at(STATE) == STOPPED && record.u32_at(ID) == GAME_THREAD_ID;
        if !is_stopped || !heads_a_list_of_threads(&ram.view(), self.at) {
            return None;
        }
        let exception = match record.u32_at(CAUSE) >> 2 & 31 {
            2 | 4 => "a read of a bad address",
            1 | 3 | 5 => "a write to a bad address",
            9 => "a break",
            10 => "a bad instruction",
            15 => "a floating-point exception",
            _ => "an exception",
        };
        let fault = Halt::Fault { exception, pc: Addr(record.u32_at(PC)) };
        Some(if record.u16_at(FLAGS) & FAULTED != 0 { fault } else { Halt::Stopped })
    }

    /// A number that changes for as long as the console runs, whatever this thread does. The system's threads keep
    /// their queues and the time of the last retrace beside the record.
    pub fn pulse(self, ram: &Rdram) -> Option<u32> {
        let start = self.at - NEAR.min(self.at.offset());
        Some(crc32fast::hash(&ram.read(start, (2 * NEAR).min(ram.size - start.offset())).ok()?))
    }

    /// The whole record. It changes whenever the thread has run and been interrupted.
    pub fn record(self, ram: &Rdram) -> Result<Vec<u8>> {
        ram.read(self.at, Self::RECORD)
    }
}

fn heads_a_list_of_threads(view: &View, first: Addr) -> bool {
    let mut seen = Vec::new();
    let mut at = first;
    while seen.len() <= OLDER_THREADS {
        let Ok(next) = view.word(at + NEXT_OF_ALL) else { return false };
        if GameThread::id_of(view, at).is_none() || seen.contains(&at) {
            return false;
        }
        seen.push(at);
        at = Addr(next);
    }
    true
}
