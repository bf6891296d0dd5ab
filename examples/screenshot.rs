//! Captures the real dashboard as SVG:
//! `cargo build && cargo run --example screenshot 146 40 nnnn > docs/dashboard.svg`.
//! The arguments are columns, rows, and keys to press. Its pictures are taken as an iTerm2 terminal gets them.

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const WIDTH: f32 = 8.0;
const HEIGHT: f32 = 16.0;
const ANSI: [&str; 8] = ["#12161d", "#ff6b6b", "#7ee08a", "#ffd75f", "#6ea8fe", "#e08ae0", "#5fd7d7", "#d7dce5"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |n: usize, default: &str| std::env::args().nth(n).unwrap_or(default.into());
    let (cols, rows): (u16, u16) = (argument(1, "150").parse()?, argument(2, "40").parse()?);
    let size = PtySize { rows, cols, pixel_width: cols * WIDTH as u16, pixel_height: rows * HEIGHT as u16 };
    let (pty, state) = (native_pty_system().openpty(size)?, tempfile::tempdir()?);
    let mut command = CommandBuilder::new(std::env::current_exe()?.with_file_name("..").join("plumb64"));
    command.arg("demo");
    command.env("COLORTERM", "truecolor");
    command.env("PLUMB64_PICTURES", "iterm2");
    command.env_remove("NO_COLOR");
    command.env("PLUMB64_STATE_DIR", state.path());
    let mut child = pty.slave.spawn_command(command)?;
    let written = Arc::new(Mutex::new(Vec::new()));
    let (mut output, mut input, shared) = (pty.master.try_clone_reader()?, pty.master.take_writer()?, written.clone());
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = output.read(&mut bytes) {
            shared.lock().unwrap().extend(&bytes[..length]);
        }
    });
    std::thread::sleep(Duration::from_millis(1500));
    for key in argument(3, "").bytes() {
        input.write_all(&[key])?;
        std::thread::sleep(Duration::from_millis(400));
    }
    let written = written.lock().unwrap().clone();
    let mut terminal = vt100::Parser::new(rows.try_into()?, cols.try_into()?, 0);
    terminal.process(&written);
    print!("{}", svg(terminal.screen(), &tiles(&String::from_utf8_lossy(&written)), cols, rows));
    input.write_all(b"\x03")?;
    child.wait()?;
    Ok(())
}

/// The last tile of pixels that was sent to each place.
fn tiles(written: &str) -> String {
    let tile = |sequence: &str| {
        let (before, picture) = sequence.split_once("H\x1b]1337;File=")?;
        let (row, column) = before.rsplit_once("\x1b[")?.1.split_once(';')?;
        let (fields, png) = picture.split_once(':')?;
        let field = |name: &str| fields.split(';').find_map(|field| field.strip_prefix(name)?.parse::<f32>().ok());
        let (x, y) = ((column.parse::<f32>().ok()? - 1.0) * WIDTH, (row.parse::<f32>().ok()? - 1.0) * HEIGHT);
        let size = format!("width=\"{}\" height=\"{}\"", field("width=")? * WIDTH, field("height=")? * HEIGHT);
        Some((format!("<image x=\"{x}\" y=\"{y}\""), format!(" {size} href=\"data:image/png;base64,{png}\"/>\n")))
    };
    let whole = written.rsplit_once('\x07').map_or("", |(whole, _)| whole);
    let latest: std::collections::BTreeMap<String, String> = whole.split('\x07').filter_map(tile).collect();
    latest.into_iter().map(|(place, picture)| place + &picture).collect()
}

fn colour(colour: vt100::Color, default: usize) -> String {
    match colour {
        vt100::Color::Rgb(r, g, b) => format!("#{r:02x}{g:02x}{b:02x}"),
        vt100::Color::Idx(n) => ANSI[usize::from(n % 8)].into(),
        vt100::Color::Default => ANSI[default].into(),
    }
}

/// Blocks, dots and borders are drawn as shapes, so that the picture does not depend on the reader's fonts.
fn svg(screen: &vt100::Screen, tiles: &str, cols: u16, rows: u16) -> String {
    let mut paths = std::collections::BTreeMap::<(u8, String), String>::new();
    let mut letters = String::new();
    for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let Some(cell) = screen.cell(row, col) else { continue };
        let (x, y) = (f32::from(col) * WIDTH, f32::from(row) * HEIGHT);
        let fore = if cell.dim() { "#7c8696".into() } else { colour(cell.fgcolor(), 7) };
        let back = colour(cell.bgcolor(), 0);
        let (fore, back) = if cell.inverse() { (back, fore) } else { (fore, back) };
        let mut rect = |layer: u8, fill: &str, [left, top, width, height]: [f32; 4]| {
            *paths.entry((layer, fill.into())).or_default() +=
                &format!("M{} {}h{width}v{height}h-{width}z", x + left, y + top);
        };
        if back != ANSI[0] {
            rect(0, &back, [0.0, 0.0, WIDTH, HEIGHT]);
        }
        match cell.contents().chars().next().unwrap_or(' ') {
            ' ' | '\u{A0}' => {}
            '▀' => rect(1, &fore, [0.0, 0.0, WIDTH, HEIGHT / 2.0]),
            '█' => rect(1, &fore, [0.0, 2.0, WIDTH, HEIGHT - 4.0]),
            '░' => rect(1, "#2a3140", [0.0, 2.0, WIDTH, HEIGHT - 4.0]),
            border @ ('─' | '│' | '╭' | '╮' | '╰' | '╯') => {
                let arms = [
                    ("─╮╯", [0.0, 8.0, 5.0, 1.0]),
                    ("─╭╰", [4.0, 8.0, 4.0, 1.0]),
                    ("│╰╯", [4.0, 0.0, 1.0, 8.0]),
                    ("│╭╮", [4.0, 8.0, 1.0, 8.0]),
                ];
                arms.into_iter().filter(|arm| arm.0.contains(border)).for_each(|arm| rect(1, &fore, arm.1));
            }
            dots @ '\u{2800}'..='\u{28FF}' => {
                let places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)].into_iter().enumerate();
                for (_, (across, down)) in places.filter(|(bit, _)| u32::from(dots) >> bit & 1 == 1) {
                    rect(1, &fore, [1.0 + 4.0 * across as f32, 1.0 + 4.0 * down as f32, 2.0, 2.0]);
                }
            }
            letter => {
                let weight = if cell.bold() { " font-weight=\"bold\"" } else { "" };
                letters += &format!(
                    "<text x=\"{x}\" y=\"{}\" fill=\"{fore}\"{weight}>&#{};</text>",
                    y + 12.0,
                    u32::from(letter)
                );
            }
        }
    }
    let shapes: String =
        paths.iter().map(|((_, fill), path)| format!("<path fill=\"{fill}\" d=\"{path}\"/>\n")).collect();
    let (width, height, backdrop) = (f32::from(cols) * WIDTH, f32::from(rows) * HEIGHT, ANSI[0]);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-size=\"13\" shape-rendering=\"crispEdges\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n<rect width=\"100%\" height=\"100%\" fill=\"{backdrop}\"/>\n{shapes}{tiles}{letters}\n</svg>\n"
    )
}
