//! The games' own questions about collision: floors, lines, walls, ceilings, water, and one frame of the player's check.
//! All arithmetic is `f32` in the games' order, so the answers are theirs to the last bit.

mod ceiling;
mod face;
mod floor;
mod frame;
mod line;
mod moving;
mod tiles;
mod walls;
mod water;
mod world;

pub use super::touch::Point;
pub use face::{Face, Hit, Touch};
pub use floor::NO_FLOOR;
pub use frame::{Checked, Motion, Shape, flags};
pub use line::{LineHit, LineTest};
pub use moving::{Moving, Platform};
pub use world::World;
