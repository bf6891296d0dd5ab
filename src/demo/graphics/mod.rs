//! Drawing a room as the games and their graphics processor do, to judge what an overlay has put in memory.
//! The room's own lists are noted and not run, so this works on a real game's memory too.

mod blocks;
mod calls;
mod processor;
mod shape;

pub use blocks::TaggedBlocks;
pub use calls::{Calls, DrawnRoom, drawn};
pub use processor::{DrawnTriangle, Pass};
