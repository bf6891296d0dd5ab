//! Recording a playtest, and catching its falls with their evidence.

mod backlog;
mod breach;
mod build;
mod crash;
mod detector;
mod diagnosis;
mod incident;
mod inquest;
pub mod log;
mod log_meshes;
pub mod mesh_changes;
mod opening;
mod ranking;
mod recorder;
mod stuck;
mod summary;
mod surroundings;
mod transcript;
pub mod unmet;

pub use diagnosis::{Cause, Diagnosis};
pub use incident::{Incident, IncidentKind};
pub use ranking::{Group, ranked};
pub use recorder::Recorder;
pub use summary::{LogSummary, Met, SceneSummary, Summary};
pub use transcript::Recorded;
pub use unmet::UnmetLeaks;
