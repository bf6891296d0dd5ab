//! The collision as the game's own window shows it.

mod display_list;
mod face;
mod marks;
mod picture;
mod scenery;

pub use picture::InGamePicture;
pub use scenery::{Scenery, ScenerySources};
