//! The stand-in emulator: a process with RDRAM laid out as the game's, and a player who walks on what is in it.
//! It never imports `patch`, so that it can judge it.

mod build;
mod console;
mod entrances;
mod graphics;
mod host;
mod judge;
mod pads;
mod platforms;
mod room_files;
mod rooms;
mod routines;
mod scenes;
mod screen;
mod server;
mod setup;
mod slots;
mod walker;

pub use build::GameBuild;
pub use console::{Console, Update};
pub use graphics::{DrawnRoom, DrawnTriangle, Pass, drawn};
pub use host::{EmulatorMemory, HostLayout};
pub use platforms::{PlatformKind, PlatformOrder};
pub use room_files::DemoRoomShape;
pub use rooms::{DemoRoom, Passage};
pub use scenes::{Builder, DemoScene, garden, hills, tower};
pub use server::{Child, StandInOptions, serve};
