//! What let the player out, for a fall of the walk and for one that a tester has had.

mod classifier;
mod diagnosis;
mod opening;
mod recorded;
mod surroundings;

pub use classifier::FallClassifier;
pub(super) use classifier::{Blame, Departure, Explanation, FallKind};
pub use diagnosis::{Cause, Diagnosis};
pub use surroundings::CHEST;
