//! The stand-in emulator: a process with RDRAM laid out as the game's, and a player who walks on what is in it.
//! It never imports `patch`, so that it can judge it.

mod console;
mod host;
mod judge;
mod routines;
mod scenes;
mod server;
mod setup;
mod walker;

pub use console::{Console, Update};
pub use host::{EmulatorMemory, HostLayout};
pub use scenes::{Builder, Level, garden, hills, tower};
pub use server::{Child, Options, serve};
