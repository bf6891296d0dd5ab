//! The history: which edits a mesh has had, and where they are kept. It never writes to a game.

mod folder;
mod of_file;
mod of_game;
mod steps;
mod unstamped;

pub use folder::{JournalFolder, Lock};
pub use of_file::FileHistories;
pub use of_game::GameHistories;
pub use steps::{Entry, History, NewStep};
