//! One source followed over time: commands in, outcomes and events out. Every front end goes through a [`Session`],
//! which owns attaching again, putting edits back, watching a file and recording.

mod background_walk;
mod command;
mod commands;
mod current;
mod dispatch;
pub mod documents;
mod event;
mod file_watcher;
mod live;
mod model;
mod open_scenes;
mod positions;
mod replay;
mod selection;
mod slot_choice;
mod source;
mod thread;
mod unsaved;
mod walk_news;
mod workspace;

pub use crate::check::{BaselineUse, CheckOptions, Interrupt};
pub use command::{
    Command, EditCommand, EditOptions, EnterOptions, FindingChoice, InlineCommand, MapOptions, ModelCommand,
    OverlayCommand, OverlayOptions, WarpTarget,
};
pub use commands::move_actor::{ActorChoice, MoveActorOptions};
pub use commands::{diff, level, mend, replay as replays};
pub use current::CurrentScene;
pub use dispatch::Session;
pub use documents::Outcome;
pub use event::{Event, HeapUse, Reload};
pub use live::connection::Connection;
pub use open_scenes::ListedScene;
pub use replay::Verdict;
pub use selection::Selection;
pub use slot_choice::SlotChoice;
pub use thread::SessionThread;
pub use walk_news::WalkNews;
pub use workspace::{Input, Overwrite, SessionSettings};
