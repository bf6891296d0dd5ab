//! `overlay`: drawing the collision in the game's own window.

mod claim;
mod drawing;
mod keeper;
mod once;

pub use keeper::OverlayKeeper;
pub use once::{draw_and_leave, redraw_after, take_back};
