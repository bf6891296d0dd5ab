//! Recording a playtest, and catching its falls with their evidence.

mod breach;
mod detector;
mod incident;
pub mod log;
mod log_meshes;
pub mod mesh_changes;
mod recorder;
mod summary;

pub use incident::{Incident, IncidentKind};
pub use recorder::Recorder;
pub use summary::{SceneSummary, Summary};
