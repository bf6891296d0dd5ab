//! The dashboard on files: the scenes of a file or a folder, one of them open, and edits that stay in memory.

mod listing;
mod open_files;
mod open_scene;

pub use open_files::OpenFiles;
