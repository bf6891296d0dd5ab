//! Following a running game over time.

pub mod actor_watch;
pub mod connection;
pub mod controller;
pub mod follow;
pub mod kept_edits;
pub mod kept_meshes;
pub mod monitor;
pub mod overlay;
pub mod playtest;
pub mod updates;
pub mod watch;
pub mod watched_file;
