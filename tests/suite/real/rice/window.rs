//! An engine's image in mupen64plus with the Rice plugin. Each frame its cartridge follows the current Room to its
//! shape and draws the lists there, as the game does.

use super::frame::{CALL, Camera, Frame, Layout, RETURN, STAMP_ROWS};
use super::xvfb::{Colour, HEIGHT, Picture, WIDTH, Xvfb};
use crate::support::assembler::{Assembler, Condition, Register, T, ZERO, uncached};
use crate::support::cartridge::{Mupen, VIDEO_ORIGIN, cartridge_of};
use crate::support::engines::EngineImage;
use crate::support::*;
use plumb64::Vertex;
use plumb64::formats::records::{Fields, words};
use plumb64::game::{AttachedGame, Profiles, Source, attach};
use plumb64::memory::Addr;
use std::path::Path;

/// Neither image uses the memory from here on.
const SPARE: u32 = 0x8060_0000;
/// The plugin takes the format of the lists from this name, and runs no microcode.
const MICROCODE_NAME: &[u8] = b"RSP Gfx ucode F3DZEX.NoN  fifo 2.06H\0";
const TASK: u32 = 0xA400_0FC0;
const RSP_STATUS: u32 = 0xA404_0010;
const CLEAR_HALT_AND_BREAK: u32 = 5;

pub struct Window {
    pub game: Mupen,
    screen: Xvfb,
    memory: AttachedGame,
    camera: Camera,
    stamp: Addr,
    title: String,
}

/// What the camera saw in one frame.
pub struct Shot {
    picture: Picture,
    camera: Camera,
}

impl Window {
    /// The images' rooms have no model. `model` lays one out, and returns its opaque and its translucent list, or 0.
    pub fn open(
        sandbox: &Sandbox,
        engine: EngineImage,
        camera: Camera,
        model: impl FnOnce(&mut Layout) -> [u32; 2],
    ) -> Self {
        let mut image = ram(engine.name);
        let [shape, room_file] = [0, 4].map(|field| image.u32_at(Addr(engine.shape_pointer + field).offset()));
        let entry = room_file + (image.u32_at(Addr(shape + 4).offset()) & 0xFF_FFFF);

        let mut layout = Layout { start: SPARE, bytes: Vec::new() };
        poke(&mut image, Addr(entry).offset(), &words(&model(&mut layout)));
        let frame = layout.add_frame(camera, room_file);
        let microcode = layout.add(&[MICROCODE_NAME, &[0; 0x1000]].concat());
        let spare = &mut image[Addr(SPARE).offset()..][..layout.bytes.len()];
        assert!(spare.iter().all(|&byte| byte == 0));
        spare.copy_from_slice(&layout.bytes);

        let rom = cartridge_of(engine.name, &image, 0xA5, |code| {
            write_calls(code, engine, &frame, 0);
            write_calls(code, engine, &frame, 1);
            run_task(code, &frame, microcode);
        });
        let screen = Xvfb::start(sandbox);
        let game = Mupen::start(sandbox, with_rice(sandbox, &screen), &rom);
        let memory = attach::attach(&Source::Pid(game.pid), &Profiles::default(), None).unwrap();
        let test = std::thread::current().name().unwrap().rsplit("::").next().unwrap().to_owned();
        let title = format!("{test}/{}", engine.name.trim_start_matches("engine/"));
        Self { game, screen, memory, camera, stamp: Addr(frame.stamp), title }
    }

    /// Waits for a frame that was begun after this call, and keeps it under `target/tmp/rice` to be looked at.
    pub fn shot(&self, name: &str) -> Shot {
        // The first change may be that of a frame that had its lists already, and the third ends the second's copying.
        for _frame in 0..3 {
            self.change_stamp();
        }
        let mut picture = self.screen.picture();
        picture.pixels.truncate((HEIGHT - STAMP_ROWS) * WIDTH);
        // Rice does not clear the first row, so that keeps what earlier frames drew.
        picture.pixels[..WIDTH].fill([0; 3]);
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("rice/{}-{name}.ppm", self.title));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, picture.to_ppm()).unwrap();
        Shot { picture, camera: self.camera }
    }

    /// Turns the stamp from black to white or back, and waits until the screen shows that.
    fn change_stamp(&self) {
        let is_white = || self.screen.picture().pixel([WIDTH / 2, HEIGHT - STAMP_ROWS / 2])[0] > 128;
        let was_white = is_white();
        let colour = if was_white { [0, 1, 0, 1] } else { [0xFF; 4] };
        self.memory.ram.write([(self.stamp, &colour[..])]).unwrap();
        until("Rice to draw a frame", || is_white() != was_white);
    }
}

impl Shot {
    /// The colour of the pixel at which a point of the world is seen.
    pub fn at(&self, point: Vertex) -> Colour {
        self.picture.pixel(self.camera.pixel_of(point))
    }

    /// The colours along a line, one for each of the world's units.
    pub fn along(&self, from: Vertex, step: Vertex, length: i16) -> Vec<Colour> {
        (0..=length).map(|count| self.at([0, 1, 2].map(|k| from[k] + step[k] * count))).collect()
    }

    /// The colours of the pixels that were different before.
    pub fn changed_since(&self, before: &Shot) -> Vec<Colour> {
        let pairs = self.picture.pixels.iter().zip(&before.picture.pixels);
        pairs.filter(|(now, then)| now != then).map(|(&now, _)| now).collect()
    }
}

fn with_rice(sandbox: &Sandbox, screen: &Xvfb) -> std::process::Command {
    let mut command = Mupen::command(sandbox);
    command.args(["--gfx", "mupen64plus-video-rice", "--rsp", "mupen64plus-rsp-hle", "--noosd", "--windowed"]);
    command.args(["--resolution", &format!("{WIDTH}x{HEIGHT}")]);
    // Show each frame when its list ends, since the cartridge has only one colour image.
    command.args(["--set", "Video-Rice[ScreenUpdateSetting]=1"]);
    command.env("DISPLAY", &screen.display).env("SDL_VIDEODRIVER", "x11").env("LIBGL_ALWAYS_SOFTWARE", "1");
    command
}

/// Writes a call of each entry's opaque list (`pass` 0) or translucent list (1). The shape is of type 0.
fn write_calls(code: &mut Assembler, engine: EngineImage, frame: &Frame, pass: usize) {
    let [scratch, word, room, shape, entry, left, output, _] = T;
    code.constant(room, engine.shape_pointer);
    code.load(shape, room, 0);
    code.load_byte(left, shape, 1);
    code.load(entry, shape, 4);
    resolve(code, entry, room, scratch);
    code.constant(output, uncached(frame.calls[pass]));

    let next = code.here();
    code.unless(Condition::Equal(left, ZERO), |code| {
        code.load(word, entry, 4 * pass as u32);
        code.unless(Condition::Equal(word, ZERO), |code| {
            code.constant(scratch, CALL);
            code.store(scratch, output, 0);
            code.store(word, output, 4);
            code.add_constant(output, 8);
        });
        code.add_constant(entry, 8);
        code.add_constant(left, -1);
        code.jump(next);
    });
    code.constant(scratch, RETURN[0]);
    code.store(scratch, output, 0);
}

/// Turns an address in segment 3, the room's file, into a plain one, and leaves a plain one as it is.
fn resolve(code: &mut Assembler, address: Register, room: Register, scratch: Register) {
    code.constant(scratch, 0x8000_0000);
    code.and(scratch, address);
    code.unless(Condition::Unequal(scratch, ZERO), |code| {
        code.constant(scratch, 0xFF_FFFF);
        code.and(address, scratch);
        code.load(scratch, room, 4);
        code.add(address, scratch);
    });
}

/// Hands the RSP an `OSTask`, which the plugins finish at once.
fn run_task(code: &mut Assembler, frame: &Frame, microcode: u32) {
    let physical = |address: u32| Addr(address).offset() as u32;
    let graphics = 1;
    let fields = [
        (0x00, graphics),
        (0x0C, 0x100),
        (0x10, physical(microcode)),
        (0x14, 0x1000),
        (0x18, physical(microcode)),
        (0x1C, 0x800),
        (0x30, physical(frame.list)),
    ];
    for (field, value) in fields {
        code.store_constant(TASK + field, value);
    }
    code.store_constant(RSP_STATUS, CLEAR_HALT_AND_BREAK);
    code.store_constant(VIDEO_ORIGIN, physical(frame.colour_image));
}
