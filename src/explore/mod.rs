//! Walking a level as the player would, to find where he gets out of it or stuck in it. No I/O.

mod bins;
mod body;
mod breakout;
mod climbing;
mod clips;
mod coverage;
mod exits;
mod falls;
mod holes;
mod leaks;
mod ledge;
mod moves;
mod outcome;
mod points;
mod probes;
mod runner;
mod terrain;
mod traps;
mod walk;
mod walk_state;
mod why;

pub use body::Body;
pub use coverage::Coverage;
pub use falls::{CHEST, Cause, Diagnosis, FallClassifier};
pub use runner::{Ending, Runner, Stance};
pub use terrain::Terrain;
pub(crate) use terrain::apart;
pub use walk::{MOST_PLACES, Start, Walk, WalkResult};
pub use why::{Explainer, Span, Why, WhyVerdict};
