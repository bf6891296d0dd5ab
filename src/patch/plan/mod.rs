//! The planner: from the collision that a game has, and the mesh that it should have, to the writes between them.
//! It reads the game and never writes, so a dry run is a plan that is not committed.

mod block_layout;
pub mod cheat;
mod hook;
mod in_place;
mod memory_copy;
mod moving;
mod node_table;
mod overlay;
mod planner;
mod relocate;
mod target;
mod transaction;
mod unused_blocks;
mod wall_test;

pub use memory_copy::{MemoryCopy, Write};
pub use moving::{MovingPlan, MovingTarget, plan_moving};
pub use node_table::{LookupUndo, digest};
pub use overlay::{OverlayState, differences};
pub use planner::plan;
pub use relocate::RESERVE;
pub use target::{FreshLoad, SceneFileTarget, Target};
pub use transaction::{Plan, Relocation, Transaction};
pub use unused_blocks::unused_blocks;
