//! A file for each command, or for each family of them.

pub mod accept;
pub mod add_on;
pub mod check;
pub mod diff;
pub mod doctor;
pub mod edit;
pub mod edit_moving;
pub mod enter;
pub mod inline;
pub mod inspect;
pub mod level;
pub mod map;
pub mod mend;
pub mod move_actor;
pub mod pull;
pub mod replay;
pub mod report;
pub mod save;
pub mod target;

/// For a command that cannot go on until the game does.
fn waiting_for_paused(origin: &crate::game::Origin) -> String {
    origin.with_pause_advice("the game is paused, so this waits until it runs")
}
