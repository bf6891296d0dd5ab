//! A ROM that fills RDRAM with a golden image and then ticks its frame counters, and mupen64plus running it.

use super::{Owned, Sandbox, index, offset, ram, until};
use plumb64::formats::records::words;
use std::process::Stdio;

const PAYLOAD: u32 = 0x1_0000;
const ZERO: u32 = 0;
const T: [u32; 5] = [8, 9, 10, 11, 12];

#[derive(Default)]
struct Assembler(Vec<u32>);

impl Assembler {
    fn op(&mut self, opcode: u32, source: u32, target: u32, immediate: u32) {
        self.0.push(opcode << 26 | source << 21 | target << 16 | immediate & 0xFFFF);
    }

    fn constant(&mut self, register: u32, value: u32) {
        self.op(0x0F, ZERO, register, value >> 16);
        self.op(0x0D, register, register, value);
    }

    fn store(&mut self, address: u32, value: u32) {
        self.constant(T[0], address);
        self.constant(T[1], value);
        self.op(0x2B, T[0], T[1], 0);
    }

    /// Opcode 4 branches if the registers are equal, and 5 if not.
    fn branch(&mut self, opcode: u32, a: u32, b: u32, to: usize) {
        self.op(opcode, a, b, (to as i32 - self.0.len() as i32 - 1) as u32);
        self.0.push(0);
    }
}

/// With a `key` of 0 the ROM holds a frozen twin of RDRAM; any other hides it, as a real game's ROM would.
pub fn cartridge(name: &str, key: u8) -> Vec<u8> {
    let (image, mut code) = (ram(name), Assembler::default());
    // The boot block runs from the RSP's memory, so RDRAM holds the image and nothing else.
    code.store(0xBFC0_07FC, 8);
    for (register, value) in T.into_iter().zip([
        0xB000_0000 + PAYLOAD,
        0xA000_0000,
        0xA000_0000 + image.len() as u32,
        0,
        u32::from_be_bytes([key; 4]),
    ]) {
        code.constant(register, value);
    }
    let copy = code.0.len();
    code.op(0x23, T[0], T[3], 0);
    code.0.push(T[3] << 21 | T[4] << 16 | T[3] << 11 | 0x26);
    code.op(0x2B, T[1], T[3], 0);
    code.op(0x09, T[0], T[0], 4);
    code.op(0x09, T[1], T[1], 4);
    code.branch(5, T[1], T[2], copy);
    let video = [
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
    (0xA440_0000..).step_by(4).zip(video).for_each(|(register, value)| code.store(register, value));
    let frame = code.0.len();
    for _refresh in 0..3 {
        code.constant(T[0], 0xA430_0008);
        let wait = code.0.len();
        code.op(0x23, T[0], T[1], 0);
        code.op(0x0C, T[1], T[1], 8);
        code.branch(4, T[1], ZERO, wait);
        code.store(0xA440_0010, 0);
    }
    for counter in index()[name]["frame_counters"].as_array().unwrap().iter().rev() {
        code.constant(T[0], 0xA000_0000 + offset(counter) as u32);
        code.op(0x23, T[0], T[1], 0);
        code.op(0x09, T[1], T[1], 1);
        code.op(0x2B, T[0], T[1], 0);
    }
    code.branch(4, ZERO, ZERO, frame);

    let mut rom = [
        &words(&[0x8037_1240, 0xF, 0x8000_0400, 0, 0, 0, 0, 0])[..],
        b"PLUMB64 TEST        \0\0\0\0\0\0\0NZZE\0",
        &words(&code.0),
    ]
    .concat();
    rom.resize(PAYLOAD as usize, 0);
    rom.extend(image.iter().map(|byte| byte ^ key));
    rom
}

pub struct Mupen {
    _process: Owned,
    pub pid: u32,
    /// `--pid N`.
    pub source: String,
}

impl Mupen {
    /// Returns once the search with no option names this very process and its game runs.
    pub fn boot(sandbox: &Sandbox, name: &str, options: &[&str], preload: &str) -> Self {
        sandbox.write("game.z64", cartridge(name, 0));
        let mut command = sandbox.tool("/usr/games/mupen64plus");
        command.args(
            "--nosaveoptions --configdir . --gfx dummy --audio dummy --input dummy --rsp dummy --emumode 1".split(' '),
        );
        command
            .args(options)
            .arg(sandbox.path("game.z64"))
            .envs(["XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|name| (name, sandbox.path(""))));
        command.env("LD_PRELOAD", preload);
        let process =
            Owned(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("mupen64plus is installed"));
        until("the game to run", || sandbox.run("doctor").out.contains(", running\n"));
        assert_eq!(sandbox.json("info")["source"]["pid"], process.0.id());
        Self { source: format!("--pid {}", process.0.id()), pid: process.0.id(), _process: process }
    }
}
