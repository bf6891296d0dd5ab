//! The running game: from RDRAM to the scene, the player, moving collision and the heap.

pub mod attach;
mod block;
mod chain;
mod context;
mod follow;
pub mod heap;
mod link;
mod locate;
pub mod moving;
pub mod player;
mod profile;
mod scene;
mod tracker;

pub use attach::Source;
pub use block::Tag;
pub use chain::Chain;
pub use context::{Context, Layout};
pub use follow::{Follower, Pulse};
pub use heap::Heap;
pub use link::{Link, Origin, PAUSED_AFTER, is_next_frame};
pub use player::Player;
pub use profile::{Emulator, Profiles};
pub use scene::Scene;
pub use tracker::{Known, Sight, Tracker};
