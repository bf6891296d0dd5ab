//! The integration tests, as one program so that they link once. Those in `real` and `samples` need what
//! `.ci/run` installs.

mod background_walk;
mod busy_game;
mod cases;
mod cheats;
mod dashboard;
mod dashboard_files;
mod dashboard_places;
mod diffs;
mod edges;
mod engine;
mod explore_command;
mod exploring;
mod faults;
mod file_edits;
mod flipped;
mod game_writes;
mod golden;
mod histories;
mod hosts;
mod imports;
mod known_faults;
mod level;
mod limits;
mod live;
mod loading;
mod maps;
mod moves;
mod network;
mod obj_edits;
mod outputs;
mod overlay;
#[cfg(target_os = "linux")]
mod overlay_faults;
mod overlay_sessions;
mod pasting;
mod patches;
mod player_fields;
mod playtest;
mod project;
mod properties;
mod queries;
mod readers;
#[cfg(target_os = "linux")]
mod real;
mod roms;
mod room_judge;
mod samples;
mod screens;
mod sharpocarina;
mod stored;
mod structure;
mod support;
mod taken_back;
mod traces;
mod watch;
