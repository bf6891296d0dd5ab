//! The console's memory: addresses, byte order, and the sources that it is reached through.

mod address;
pub mod find;
pub mod gdb;
mod image;
pub mod process;
mod rdram;
pub mod retroarch;
mod view;

pub use address::Addr;
pub use rdram::{Medium, Port, Rdram};
pub use view::View;
