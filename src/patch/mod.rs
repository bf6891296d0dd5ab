//! Changing collision. An edit passes through three things, once and in this order: the `history` says which mesh it
//! leads to, the planner (`plan`) works out the writes, and the committer (`commit`) makes them.

mod attempts;
mod change;
mod commit;
mod edit;
mod editor;
pub mod export;
mod file_edit;
mod game_writes;
mod guard;
mod history;
pub mod leave;
mod load;
pub mod move_actor;
mod moving_change;
mod moving_editor;
mod overlay;
mod plan;
mod prepare;
mod report;
mod steering;
pub mod untagged;
pub mod warp;

pub use change::{Change, StepRequest};
pub use commit::Removal;
pub use edit::{Assignment, Edit, Edited};
pub use editor::{Editor, PutBack};
pub use file_edit::FileEdit;
pub use guard::guard_controller;
pub use history::{Entry, FileHistories, GameHistories, History, JournalFolder, NewStep};
pub use moving_change::MovingMesh;
pub use moving_editor::MovingEditor;
pub use overlay::{Drawn, Overlay, Picture};
pub use prepare::SceneState;
pub use report::{Report, Skipped};
pub use steering::Steering;
