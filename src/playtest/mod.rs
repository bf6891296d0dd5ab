//! Recording a playtest, and catching its falls with their evidence.

mod backlog;
mod breach;
mod build;
mod crash;
mod detector;
mod incident;
pub mod log;
mod log_meshes;
mod mended;
pub mod mesh_changes;
mod played;
mod ranking;
mod recorder;
mod stuck;
mod summary;
mod through_moving;
mod transcript;
pub mod unmet;

pub use detector::{Detector, FALL};
pub use incident::{Incident, IncidentKind};
pub use played::{SceneSummary, VISITED_BOX};
pub use ranking::{IncidentGroup, ranked};
pub use recorder::Recorder;
pub use summary::{LogSummary, LoggedIncident, Summary};
pub use transcript::Recorded;
pub use unmet::UnmetLeaks;
