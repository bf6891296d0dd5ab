//! The running game: from RDRAM to the scene, the player, moving collision and the heap.

pub mod attach;
mod attached;
mod block;
mod chain;
mod connection;
mod context;
pub mod heap;
mod landmarks;
mod locate;
mod monitor;
pub mod moving;
mod offsets;
pub mod player;
mod player_fields;
mod profile;
mod scene;
mod segment_table;
mod source_kind;
mod sweep;

pub use attach::Source;
pub use attached::{AttachedGame, Origin, PAUSED_AFTER, is_next_frame};
pub use block::Tag;
pub use chain::Chain;
pub use connection::{Connection, FrameStatus};
pub use context::{CollisionContext, Layout};
pub use heap::Heap;
pub use monitor::{CheckedScene, GameSnapshot, SceneMonitor};
pub use player::Player;
pub use profile::{Emulator, Profiles};
pub use scene::Scene;
pub use source_kind::SourceKind;
