//! An X server with no monitor, and what is on its screen.

use crate::support::{Lines, Owned, Sandbox};
use std::path::PathBuf;
use std::process::Stdio;

pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 480;

pub type Colour = [u8; 3];

pub struct Picture {
    /// Row after row, from the top.
    pub pixels: Vec<Colour>,
}

impl Picture {
    pub fn pixel(&self, [x, y]: [usize; 2]) -> Colour {
        assert!(x < WIDTH, "column {x} is off the screen");
        self.pixels[y * WIDTH + x]
    }

    pub fn to_ppm(&self) -> Vec<u8> {
        let header = format!("P6 {WIDTH} {} 255\n", self.pixels.len() / WIDTH);
        [header.as_bytes(), self.pixels.as_flattened()].concat()
    }
}

pub struct Xvfb {
    _process: Owned,
    screen: PathBuf,
    /// The value for `DISPLAY`.
    pub display: String,
}

impl Xvfb {
    /// It takes a free display and listens only on an abstract socket, so that it leaves no file when it is killed.
    pub fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.tool("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -nolisten unix -nocursor -noreset -fbdir . -screen 0".split(' '));
        command.arg(format!("{WIDTH}x{HEIGHT}x24")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Owned(command.spawn().expect("Xvfb is installed"));
        let number = Lines::of(process.0.stdout.take().unwrap()).next();
        Self { _process: process, screen: sandbox.path("Xvfb_screen0"), display: format!(":{number}") }
    }

    /// The server keeps its screen as an XWD file, which ends with the pixels: blue, green, red and an unused byte.
    pub fn picture(&self) -> Picture {
        let file = std::fs::read(&self.screen).unwrap();
        let (pixels, _) = file[file.len() - WIDTH * HEIGHT * 4..].as_chunks();
        Picture { pixels: pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect() }
    }
}
