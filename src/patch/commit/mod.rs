//! The committer: the only code that writes to a game.

mod actors;
mod blocks;
mod committer;
mod overlay;
mod rollback;
mod stages;

pub use committer::Committer;
pub use overlay::Removal;
