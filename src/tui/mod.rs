//! The dashboard. A session on a thread of its own sends events; `update` changes the state and returns
//! commands for the session; `view` only draws.

mod anchor;
mod asking;
mod camera;
mod draft;
mod editing;
mod graphics;
mod input;
mod keys;
mod layering;
mod layers;
mod layout;
mod looking;
mod measuring;
mod mouse;
mod navigate;
mod observe;
mod overlay;
mod paste;
mod picker;
mod pictures;
mod prompt;
mod ruler;
mod shown;
mod state;
mod tab;
mod tables;
mod terminal;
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
