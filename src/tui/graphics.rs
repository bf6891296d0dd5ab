//! Whether the terminal shows real pixels, going by the environment and by its answers.

use crate::error::Result;
use crate::render::encode::Protocol;

const VARIABLE: &str = "PLUMB64_PICTURES";
/// Sets and reads the number of Sixel colours, asks for a cell's size, and last for the terminal's attributes, which
/// every terminal answers. Each answer is of a form that is dropped, and not taken for keys, if it comes late.
pub const QUESTIONS: &str = "\x1b[?1;3;256S\x1b[?1;1;0S\x1b[16t\x1b[c";
/// A VT340's, which Windows Terminal also has.
const USUAL_CELL: [u16; 2] = [10, 20];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Graphics {
    pub protocol: Protocol,
    /// The width and height of a cell, in pixels.
    pub cell: [u16; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphicsChoice {
    Cells,
    Forced(Protocol),
    /// The terminal has named itself, and is known to have this.
    Named(Protocol),
    Ask,
}

#[derive(Debug, Default)]
pub struct Answers {
    has_sixel: bool,
    colours: Option<u16>,
    cell: Option<[u16; 2]>,
    /// The last question has been answered.
    pub are_complete: bool,
    /// What came that was no answer.
    pub typed: String,
}

impl GraphicsChoice {
    pub fn from_environment(has_colours: bool) -> Result<Self> {
        let variable = |name: &str| std::env::var(name).unwrap_or_default();
        let (terminal, program) = (variable("TERM"), variable("TERM_PROGRAM"));
        // These pass on the variables of the terminal around them, but not its pictures.
        let is_multiplexed = ["tmux", "screen"].iter().any(|name| terminal.starts_with(name));
        Ok(match variable(VARIABLE).as_str() {
            "cells" => Self::Cells,
            "sixel" => Self::Forced(Protocol::Sixel),
            "kitty" => Self::Forced(Protocol::Kitty),
            "iterm2" => Self::Forced(Protocol::Iterm2),
            "" | "auto" if !has_colours || is_multiplexed => Self::Cells,
            "" | "auto" if ["xterm-kitty", "xterm-ghostty"].contains(&terminal.as_str()) => {
                Self::Named(Protocol::Kitty)
            }
            "" | "auto" if ["iTerm.app", "WezTerm"].contains(&program.as_str()) => Self::Named(Protocol::Iterm2),
            "" | "auto" => Self::Ask,
            other => bail!("{VARIABLE} is `{other}`, and must be auto, cells, sixel, kitty or iterm2"),
        })
    }

    /// `window_cell` is the size that the system gives for a cell.
    pub fn resolve(self, answers: &Answers, window_cell: Option<[u16; 2]>) -> Option<Graphics> {
        let cell = answers.cell.or(window_cell);
        let is_sixel_fit = answers.has_sixel && answers.colours.is_none_or(|colours| colours >= 256);
        let (protocol, cell) = match self {
            Self::Forced(protocol) | Self::Named(protocol) => (protocol, cell.unwrap_or(USUAL_CELL)),
            // A Sixel picture is not scaled to its cells, so their size must be known.
            Self::Ask if is_sixel_fit => (Protocol::Sixel, cell?),
            Self::Ask | Self::Cells => return None,
        };
        Some(Graphics { protocol, cell })
    }
}

/// `None` for a size that no font has.
pub fn cell_size(width: u16, height: u16) -> Option<[u16; 2]> {
    ((4..=40).contains(&width) && (8..=80).contains(&height)).then_some([width, height])
}

impl Answers {
    /// Parts the answers from the keys among them.
    pub fn read(mut input: &str) -> Self {
        let mut answers = Self::default();
        while let Some((before, after)) = input.split_once("\x1b[") {
            answers.typed += before;
            let end = after.find(|c: char| !matches!(c, '0'..='9' | ';' | '?')).unwrap_or(after.len());
            let (parameters, rest) = after.split_at(end);
            let numbers: Vec<u16> =
                parameters.split([';', '?']).filter_map(|number| number.parse::<u16>().ok()).collect();
            match (rest.chars().next(), &numbers[..]) {
                (Some('c'), [_, features @ ..]) => {
                    (answers.has_sixel, answers.are_complete) = (features.contains(&4), true)
                }
                (Some('S'), &[1, 0, colours]) => answers.colours = Some(colours),
                (Some('t'), &[6, height, width]) => answers.cell = cell_size(width, height),
                (Some('S' | 't'), [_, ..]) => {}
                _ => {
                    answers.typed += "\x1b[";
                    input = after;
                    continue;
                }
            }
            input = &rest[1..];
        }
        answers.typed += input;
        answers
    }
}
