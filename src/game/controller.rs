//! The pad manager, from which the game takes its controllers' input in each frame.
//!
//! It reads as many controllers as its count says. With the count at 0 it leaves its inputs alone, so that what is
//! written there reaches the game. The game sets the count only as it boots.

use super::offsets::Offsets;
use super::{AttachedGame, GameThread};
use crate::Result;
use crate::formats::records::Fields;
use crate::memory::{Addr, Rdram};
use serde::{Deserialize, Serialize};

const THREAD_ID: u32 = 7;
const PORTS: usize = 4;
/// An `Input` has four readings: the present one, the one before, what was pressed, and the stick beyond its dead zone.
const READING: usize = 6;
const INPUT: usize = 4 * READING;
/// The controllers' own readings follow the inputs, and the word with the count follows those.
const READINGS: usize = PORTS * INPUT;
const COUNT_WORD: usize = READINGS + PORTS * READING;
/// A word of the last port's reading before, which no game looks at.
const MARK: usize = (PORTS - 1) * INPUT + 8;
/// These, with the version of the mark, and then the count that the game had.
const MARK_BYTES: [u8; 3] = [b'p', b'6', 1];
/// Where a game state has the input that its last frame got.
const INPUT_IN_PLAY: usize = 0x14;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ControllerInput {
    pub buttons: u16,
    /// Right and up, beyond the dead zone.
    pub stick: [i8; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PadManager {
    thread: Addr,
    pub inputs: Addr,
    pub count: Addr,
}

impl ControllerInput {
    pub const A: u16 = 0x8000;
    pub const B: u16 = 0x4000;
    pub const Z: u16 = 0x2000;

    /// The game's `Input` in a frame that follows one with `before`. Majora's Mask takes the stick's angle from the
    /// first reading and its tilt from the last, so both have it.
    pub fn to_bytes(self, before: Self) -> Vec<u8> {
        let pressed = Self { buttons: self.buttons & !before.buttons, stick: [0; 2] };
        let released = Self { buttons: before.buttons & !self.buttons, ..self };
        let reading = |Self { buttons, stick: [x, y] }: Self| {
            let [high, low] = buttons.to_be_bytes();
            [high, low, x as u8, y as u8, 0, 0]
        };
        [self, before, pressed, released].map(reading).concat()
    }

    /// What the game's last frame got from the first controller.
    pub fn of_last_frame(game: &AttachedGame) -> Result<Self> {
        let reading = game.ram.read(game.chain.play + INPUT_IN_PLAY, READING)?;
        Ok(Self { buttons: reading.u16_at(0), stick: [reading[2] as i8, reading[3] as i8] })
    }
}

impl PadManager {
    /// Its inputs follow the record of its thread. The readings and the count after them must be as the game keeps them.
    pub fn find(game: &AttachedGame) -> Result<Self> {
        let view = game.ram.view();
        let game_thread = GameThread::find(&game.ram, &game.chain)?;
        let Some(thread) = game_thread.and_then(|thread| thread.older_thread(&view, THREAD_ID)) else {
            bail!("the pad manager's thread was not found");
        };
        let inputs = thread + GameThread::RECORD;
        let bytes = view.bytes(inputs, COUNT_WORD + 4)?;
        let count_at = COUNT_WORD + Offsets::of(game.chain.layout.engine).controller_count;
        let has_no_fault_or_no_answer = |port: usize| matches!(bytes[READINGS + port * READING + 4], 0 | 4 | 8);
        // Before the count is a bit for each port, and after it the kind of each controller.
        let are_ports = bytes[COUNT_WORD..count_at].iter().all(|&mask| mask < 1 << PORTS)
            && bytes[count_at + 1..].iter().all(|&kind| kind < 8 || kind == 0xFF);
        let found = Self { thread, inputs, count: inputs + count_at };
        let has_a_count =
            (1..=PORTS).contains(&bytes[count_at].into()) || found.count_before_taking(&game.ram)?.is_some();
        if !(0..PORTS).all(has_no_fault_or_no_answer) || !are_ports || !has_a_count {
            bail!("the pad manager at {inputs} is not laid out as the games' is, or another tool has taken it over");
        }
        Ok(found)
    }

    pub fn read_count(self, ram: &Rdram) -> Result<u8> {
        Ok(ram.read(self.count, 1)?[0])
    }

    /// Another ROM may have other things there by now.
    pub fn is_still_there(self, ram: &Rdram) -> bool {
        GameThread::id_of(&ram.view(), self.thread) == Some(THREAD_ID)
    }

    /// Where plumb64 notes that it has taken the controllers, so that a save state knows it too.
    pub fn mark_at(self) -> Addr {
        self.inputs + MARK
    }

    pub fn mark(count: u8) -> Vec<u8> {
        [&MARK_BYTES[..], &[count]].concat()
    }

    /// The count that the game had, if a plumb64 has taken its controllers.
    pub fn count_before_taking(self, ram: &Rdram) -> Result<Option<u8>> {
        let mark = ram.read(self.mark_at(), 4)?;
        let is_marked = mark[..3] == MARK_BYTES && (1..=PORTS).contains(&mark[3].into());
        Ok((is_marked && self.read_count(ram)? == 0).then_some(mark[3]))
    }
}
