//! Link plays the end of a finding's route in the running game.

mod pilot;
mod referee;
mod script;
mod steered;
mod verdict;

pub use steered::{ReplayNews, SAY_PAUSED_AFTER, SteeredGame};
pub use verdict::{Replayed, ToReplay, Verdict, replay_each};
