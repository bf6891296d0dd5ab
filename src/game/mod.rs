//! The running game: from RDRAM to the scene, the player, moving collision and the heap.

pub mod animated;
pub mod attach;
mod attached;
mod block;
mod chain;
mod context;
pub mod heap;
mod landmarks;
mod locate;
pub mod moving;
mod offsets;
pub mod player;
mod player_fields;
mod profile;
mod scene;
mod segment_table;
mod snapshot;
mod source_kind;
mod stamp;
mod sweep;
mod thread;
mod timing;

pub use attach::Source;
pub use attached::{AttachedGame, Origin, PAUSED_AFTER, is_next_frame};
pub use block::{CollisionBlock, Owner, Tag};
pub use chain::Chain;
pub use context::{CollisionContext, Layout};
pub use heap::Heap;
pub use player::Player;
pub use profile::{Emulator, ProfileNames, Profiles};
pub use scene::Scene;
pub use snapshot::{CheckedScene, FrameStatus, GameSnapshot};
pub use source_kind::SourceKind;
pub use stamp::Stamp;
pub use thread::GameThread;
pub use timing::{Forecast, Stop, Timing, Window};
