//! The dashboard. A worker thread owns the game and sends what it sees; `update` changes the state and returns
//! requests for the worker; `view` only draws.

mod draft;
mod editing;
mod input;
mod keys;
mod layout;
mod message;
mod navigate;
mod observe;
mod paste;
mod prompt;
mod state;
mod tab;
mod tables;
mod terminal;
mod theme;
mod update;
mod view;
mod worker;

pub use message::{Message, Request};
pub use state::{Settings, State};
pub use terminal::{require_terminal, run};
pub use theme::Palette;
pub use update::update;
pub use view::view;
pub use worker::Setup;
