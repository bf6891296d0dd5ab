//! Collision as C, in the dialects of fast64 and the decompilations.

mod bulk;
mod defines;
mod expression;
mod game;
mod includes;
mod level;
mod lexer;
mod names;
mod neighbours;
mod preprocess;
mod read;
mod resize;
mod table;
mod unit;
mod usage;
mod write;

pub use defines::Define;
pub use expression::evaluate;
pub use names::constant;
pub use read::{CFile, spawn_count};
pub use write::write;
