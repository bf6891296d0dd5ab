//! Following a running game over time.

pub mod connection;
pub mod controller;
pub mod follow;
pub mod kept_edits;
pub mod monitor;
pub mod overlay;
pub mod playtest;
pub mod updates;
pub mod watch;
pub mod watched_file;
