//! Why the player can or cannot get somewhere, in one plain line with the number and its limit.
//!
//! A verdict comes from playing the move with the model that the walk uses. The words name the rule behind it.

mod explainer;
mod floors;
mod gap;
mod ruler;
mod shots;
mod trial;
mod walls;
mod words;

pub use explainer::Explainer;
pub use ruler::Span;
pub use words::{Why, WhyVerdict};
