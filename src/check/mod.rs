//! A scene's findings. This is the only code that joins those of the rules and of a walk, ranks them, says whether two
//! are the same, applies `plumb64.toml` and the baseline, and gives their JSON.

mod baseline;
mod causes;
mod coverage;
mod document;
mod extent;
mod findings;
mod folder;
mod identity;
mod ids;
mod judged;
mod options;
mod parallel;
mod playtests;
mod project;
mod run;
mod scene_file;
mod search;
mod sniff;
mod unmatched;
mod walk;
mod walk_changes;

pub use baseline::{AcceptDocument, AcceptOptions, AcceptedRow, shown};
pub use document::{CheckDocument, FindingNews, FindingRow, SceneRow, WalkRow, WalkedRow};
pub use findings::{CheckedScene, FindingFilter, Findings, rank};
pub use identity::{FindingChanges, FindingsOn, find_again};
pub use ids::{finding_with_id, is_an_id};
pub use options::{BaselineUse, CheckOptions, Interrupt, Progress};
pub use playtests::{RecordedFall, is_same_cause, is_same_place};
pub use project::Project;
pub use run::{Checker, SavedGame};
pub use scene_file::{FileToRead, SceneFile};
pub use walk::{PlayerStart, WalkOptions, WalkStatus, carried_or_not, walk};
