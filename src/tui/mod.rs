//! The dashboard. A session on a thread of its own sends events; `update` changes the state and returns
//! commands for the session; `view` only draws.

mod accepting;
mod camera;
mod editing;
mod events;
mod graphics;
mod input;
mod keys;
mod layers;
mod layout;
mod mouse;
mod moving;
mod overlay;
mod paste;
mod picker;
mod pictures;
mod prompt;
mod ruler;
mod selection;
mod showing;
mod state;
mod tab;
mod tables;
mod terminal;
mod terminal_query;
mod theme;
mod tiles;
mod update;
mod view;
mod why;

pub use state::{Settings, State};
pub use terminal::{Setup, require_terminal, run};
pub use theme::Palette;
pub use update::{Effect, Message, update};
pub use view::view;
