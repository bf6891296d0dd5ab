//! The committer: the only code that writes to a game.

mod actors;
mod blocks;
mod committer;
mod fields;
mod moving;
mod overlay;
mod rollback;
mod stages;

pub use committer::Committer;
pub use fields::FieldWrite;
pub use overlay::Removal;
