//! One source followed over time: commands in, outcomes and events out. Every front end goes through a [`Session`],
//! which owns attaching again, putting edits back, watching a file and recording.

mod add_on;
mod background_walk;
mod check;
mod command;
mod connection;
mod current;
mod diff;
pub mod differences;
mod dispatch;
mod doctor;
pub mod documents;
mod edit;
mod event;
mod file_watcher;
mod follow;
mod inline;
mod inspect;
mod kept_edits;
mod level;
pub mod level_document;
mod open_scenes;

mod map;
mod monitor;
mod news;
mod overlay;
mod playtest;
mod positions;
mod pull;
mod report;
mod save;
mod selection;
mod source;
mod target;
mod thread;
mod unsaved;
mod walk_news;
mod watch;
mod workspace;

pub use crate::check::{BaselineUse, CheckOptions, Interrupt};
pub use command::{
    Command, EditCommand, EditOptions, InlineCommand, MapOptions, OverlayCommand, OverlayOptions, WarpTarget,
};
pub use connection::Connection;
pub use current::CurrentScene;
pub use dispatch::Session;
pub use documents::Outcome;
pub use event::{Event, HeapUse, Reload};
pub use open_scenes::ListedScene;
pub use selection::Selection;
pub use thread::SessionThread;
pub use walk_news::WalkNews;
pub use workspace::{Input, Overwrite, SessionSettings};
