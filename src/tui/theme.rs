//! Colour at each depth. Text uses the terminal's own colours, so it reads on light and dark backgrounds alike;
//! pictures bring their own backdrop.

use crate::collision::Severity;
use crate::render::ink::Rgb;
use ratatui::style::{Color, Modifier, Style};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Palette {
    None,
    Sixteen,
    Indexed,
    #[default]
    True,
}

pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const CHOSEN: Style = Style::new().add_modifier(Modifier::REVERSED);
pub const BAD: Style = BOLD.fg(Color::Red);
pub const CAUTION: Style = Style::new().fg(Color::Magenta);
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const ACCENT: Style = BOLD.fg(Color::Cyan);
/// Marks the cells that a picture of pixels goes over. No other cell has it, so text that follows is always written.
pub const UNDER_PIXELS: Modifier = Modifier::HIDDEN;

pub fn of_severity(severity: Severity) -> Style {
    if severity == Severity::Error { BAD } else { CAUTION }
}

impl Palette {
    pub fn from_environment() -> Self {
        let terminal = std::env::var("TERM").unwrap_or_default();
        let is_windows_console = cfg!(windows) && terminal.is_empty();
        if anstyle_query::no_color() || anstyle_query::clicolor() == Some(false) {
            Self::None
        } else if anstyle_query::truecolor() || is_windows_console {
            Self::True
        } else if terminal.contains("256") {
            Self::Indexed
        } else if anstyle_query::term_supports_color() || anstyle_query::clicolor_force() {
            Self::Sixteen
        } else {
            Self::None
        }
    }

    /// Whether there are shades enough to draw areas in solid colour.
    pub fn has_shades(self) -> bool {
        matches!(self, Self::Indexed | Self::True)
    }

    pub fn colour(self, [r, g, b]: Rgb) -> Color {
        let (most, least) = (r.max(g).max(b), r.min(g).min(b));
        match self {
            Self::None => Color::Reset,
            Self::True => Color::Rgb(r, g, b),
            Self::Indexed if most - least < 26 => Color::Indexed(232 + (g.saturating_sub(3) / 10).min(23)),
            Self::Indexed => {
                let step = |channel: u8| if channel < 48 { 0 } else { (channel.saturating_sub(35) / 40).max(1) };
                Color::Indexed(16 + 36 * step(r) + 6 * step(g) + step(b))
            }
            Self::Sixteen if most < 40 => Color::Black,
            Self::Sixteen if most - least < 36 => {
                if most > 190 {
                    Color::White
                } else {
                    Color::Gray
                }
            }
            Self::Sixteen => {
                use Color::*;
                let lit = |channel: u8| usize::from(channel > least + (most - least) / 2);
                [Gray, LightRed, Green, Yellow, LightBlue, Magenta, Cyan, White][lit(r) + 2 * lit(g) + 4 * lit(b)]
            }
        }
    }
}
