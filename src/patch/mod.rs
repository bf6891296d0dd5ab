//! Changing collision: edit, plan, commit, and the journal that lets each be undone.

mod cheat;
mod commit;
mod edit;
mod editor;
pub mod export;
mod journal;
mod load;
mod plan;
mod rehouse;
mod report;
mod rewind;
mod shelf;
mod snapshot;
pub mod warp;
mod watch;

pub use commit::{last_hold, unfinished};
pub use edit::{Assignment, Edit, Edited};
pub use editor::Editor;
pub use journal::{Bookmark, Entry, Journal};
pub use report::Report;
pub use watch::Watch;
