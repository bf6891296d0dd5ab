//! Recording a playtest, and catching its falls with their evidence.

mod detector;
pub mod log;
mod recorder;
mod summary;

pub use detector::{Incident, IncidentKind};
pub use recorder::Recorder;
pub use summary::{SceneSummary, Summary};
