//! A ROM that fills RDRAM with a golden image and then ticks its frame counters, and mupen64plus running it.

use super::assembler::{Assembler, Condition, T, ZERO, uncached};
use super::{Owned, Sandbox, facts, offset, ram, until};
use plumb64::formats::records::words;
use std::process::{Command, Stdio};

const PAYLOAD: u32 = 0x1_0000;
/// The boot block runs from the RSP's memory, and ends before the place of a task there.
const MOST_CODE: usize = 0xFC0 - 0x40;

const VIDEO_REGISTERS: u32 = 0xA440_0000;
pub const VIDEO_ORIGIN: u32 = VIDEO_REGISTERS + 4;
const VIDEO_CURRENT_LINE: u32 = VIDEO_REGISTERS + 0x10;
/// 320 by 240 pixels of 16 bits, in NTSC.
const VIDEO_MODE: [u32; 14] = [
    2,
    0x20_0000,
    320,
    2,
    0,
    0x03E5_2239,
    0x20D,
    0xC15,
    0x0C15_0C15,
    0x006C_02EC,
    0x0025_01FF,
    0x000E_0204,
    0x200,
    0x400,
];
const INTERRUPTS: u32 = 0xA430_0008;
const VIDEO_INTERRUPT: u32 = 8;

/// With a `key` of 0 the ROM holds a frozen twin of RDRAM; any other hides it, as a real game's ROM would.
pub fn cartridge(name: &str, key: u8) -> Vec<u8> {
    cartridge_of(name, &ram(name), key, |_| ())
}

/// `image` is that of `name`, or a changed copy. The code of `each_frame` runs after the counters have ticked.
pub fn cartridge_of(name: &str, image: &[u8], key: u8, each_frame: impl FnOnce(&mut Assembler)) -> Vec<u8> {
    let mut code = Assembler::default();
    code.store_constant(0xBFC0_07FC, 8);
    fill_rdram(&mut code, image.len() as u32, key);
    for (register, value) in (VIDEO_REGISTERS..).step_by(4).zip(VIDEO_MODE) {
        code.store_constant(register, value);
    }
    let frame = code.here();
    for _refresh in 0..3 {
        wait_for_refresh(&mut code);
    }
    for counter in facts(name)["frame_counters"].as_array().unwrap().iter().rev() {
        code.constant(T[0], uncached(offset(counter) as u32));
        code.load(T[1], T[0], 0);
        code.add_constant(T[1], 1);
        code.store(T[1], T[0], 0);
    }
    each_frame(&mut code);
    code.jump(frame);
    assert!(code.words().len() * 4 <= MOST_CODE);

    let mut rom = [
        &words(&[0x8037_1240, 0xF, 0x8000_0400, 0, 0, 0, 0, 0])[..],
        b"PLUMB64 TEST        \0\0\0\0\0\0\0NZZE\0",
        &words(code.words()),
    ]
    .concat();
    rom.resize(PAYLOAD as usize, 0);
    rom.extend(image.iter().map(|byte| byte ^ key));
    rom
}

fn fill_rdram(code: &mut Assembler, size: u32, key: u8) {
    let [from, to, end, word, mask, ..] = T;
    code.constant(from, 0xB000_0000 + PAYLOAD);
    code.constant(to, uncached(0));
    code.constant(end, uncached(size));
    code.constant(mask, u32::from_be_bytes([key; 4]));
    let copy = code.here();
    code.load(word, from, 0);
    code.xor(word, mask);
    code.store(word, to, 0);
    code.add_constant(from, 4);
    code.add_constant(to, 4);
    code.branch(Condition::Unequal(to, end), copy);
}

fn wait_for_refresh(code: &mut Assembler) {
    let [register, pending, mask, ..] = T;
    code.constant(register, INTERRUPTS);
    code.constant(mask, VIDEO_INTERRUPT);
    let wait = code.here();
    code.load(pending, register, 0);
    code.and(pending, mask);
    code.branch(Condition::Equal(pending, ZERO), wait);
    code.store_constant(VIDEO_CURRENT_LINE, 0);
}

pub struct Mupen {
    _process: Owned,
    pub pid: u32,
    /// `--pid N`.
    pub source: String,
}

impl Mupen {
    /// Runs a golden image with no picture.
    pub fn boot(sandbox: &Sandbox, name: &str, options: &[&str], preload: &str) -> Self {
        let mut command = Self::command(sandbox);
        command.args(["--gfx", "dummy", "--rsp", "dummy"]).args(options).env("LD_PRELOAD", preload);
        Self::start(sandbox, command, &cartridge(name, 0))
    }

    /// The emulator with no sound and no pads, and with its files in the sandbox.
    pub fn command(sandbox: &Sandbox) -> Command {
        let mut command = sandbox.tool("/usr/games/mupen64plus");
        command.args("--nosaveoptions --configdir . --audio dummy --input dummy --emumode 1".split(' '));
        command.envs(["XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|name| (name, sandbox.path(""))));
        command
    }

    /// Returns once the search with no option names this very process and its game runs.
    pub fn start(sandbox: &Sandbox, mut command: Command, rom: &[u8]) -> Self {
        sandbox.write("game.z64", rom);
        command.arg(sandbox.path("game.z64")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = Owned(command.spawn().expect("mupen64plus is installed"));
        until("the game to run", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "{command:?} has ended");
            sandbox.run("doctor").out.contains(", running\n")
        });
        assert_eq!(sandbox.json("info")["source"]["pid"], process.0.id());
        Self { source: format!("--pid {}", process.0.id()), pid: process.0.id(), _process: process }
    }
}
