//! The stand-in's pad manager and camera. As in the games, the manager reads as many controllers as its count says, and
//! nothing but a boot sets that count.

use super::GameBuild;
use super::setup::{CONTEXT, PAD_THREAD, PLAY, THREAD_SIZE, put};
use crate::Result;
use crate::formats::records::{Fields, floats, halves, words};
use crate::memory::{Addr, Rdram};

const INPUTS: Addr = Addr(PAD_THREAD.0 + THREAD_SIZE as u32);
const INPUT: usize = 0x18;
const READINGS: Addr = Addr(INPUTS.0 + 0x60);
const COUNT_WORD: Addr = Addr(INPUTS.0 + 0x78);
const INPUTS_IN_PLAY: Addr = Addr(PLAY.0 + 0x14);
const CAMERA: Addr = Addr(PLAY.0 + 0x1E0);
const NO_ANSWER: u8 = 8;

pub const A: u16 = 0x8000;
pub const Z: u16 = 0x2000;
/// Whoever holds the stand-in's controller holds this, and so has the player go round his route.
pub const ON_HIS_ROUNDS: u16 = 0x0020;

/// What the player's code gets in a frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FrameInput {
    pub held: u16,
    pub pressed: u16,
    /// The way in the world that the stick points.
    pub yaw: i16,
    pub tilt: f32,
}

pub fn boot(ram: &Rdram, build: GameBuild) -> Result<()> {
    put(ram, COUNT_WORD, &build.facts().four_ports_with_one_controller)
}

/// The manager reads the controllers, of which the first has these buttons down. Then the game takes its input.
pub fn begin_frame(ram: &Rdram, build: GameBuild, buttons: u16) -> Result<()> {
    let count = ram.read(COUNT_WORD + build.facts().controller_count, 1)?[0];
    for port in 0..4 {
        let [high, low] = buttons.to_be_bytes();
        let reading = if port == 0 { [high, low, 0, 0, 0, 0] } else { [0, 0, 0, 0, NO_ANSWER, 0] };
        put(ram, READINGS + 6 * port, &reading)?;
        if port < count.into() {
            let before = ram.read(INPUTS + INPUT * port, 6)?;
            let pressed = (reading.u16_at(0) & !before.u16_at(0)).to_be_bytes();
            put(ram, INPUTS + INPUT * port, &[&reading[..], &before, &pressed, &[0; 10]].concat())?;
        }
    }
    put(ram, INPUTS_IN_PLAY, &ram.read(INPUTS, 4 * INPUT)?)?;
    put(ram, INPUTS + 0xC, &[0; 4])
}

pub fn of_this_frame(ram: &Rdram, build: GameBuild) -> Result<FrameInput> {
    let input = ram.read(INPUTS_IN_PLAY, INPUT)?;
    let stick = |reading: usize| [2, 3].map(|axis| f32::from(input[reading + axis] as i8));
    let ([x, y], [right, up]) = (stick(0x12), stick(build.facts().reading_with_the_angle));
    let angle = ((-right).atan2(up) * 32768.0 / std::f32::consts::PI) as i32 as i16;
    let camera = ram.read(CAMERA + 0x136, 2)?.u16_at(0) as i16;
    Ok(FrameInput {
        held: input.u16_at(0),
        pressed: input.u16_at(0xC),
        yaw: angle.wrapping_add(camera),
        tilt: x.hypot(y),
    })
}

/// It circles him, so that a stick which is held still would take him round too.
pub fn move_camera(ram: &Rdram, frame: u32, [x, y, z]: [f32; 3]) -> Result<()> {
    let yaw = frame.wrapping_mul(700) as i16;
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    put(ram, CAMERA + 0x50, &floats(&[x, y, z, x - 200.0 * sin, y + 80.0, z - 200.0 * cos]))?;
    put(ram, CAMERA + 0x8C, &words(&[PLAY.0]))?;
    put(ram, CAMERA + 0x134, &halves(&[0, yaw, 0, 0, yaw, 0]).collect::<Vec<u8>>())?;
    put(ram, CONTEXT - 0x30, &words(&[CAMERA.0]))
}
