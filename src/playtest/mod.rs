//! Recording a playtest, and catching its falls with their evidence.

mod detector;
mod incident;
pub mod log;
mod recorder;
mod summary;

pub use incident::{Incident, IncidentKind};
pub use recorder::Recorder;
pub use summary::{SceneSummary, Summary};
