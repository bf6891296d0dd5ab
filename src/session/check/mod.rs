//! `check` and `explore`: the findings of a game's scene, of some files, or of a whole project.

mod accepted;
mod copies;
mod coverage;
mod document;
mod examine;
mod explored;
mod file;
mod options;
mod parallel;
mod project;
mod run;
mod search;
mod sniff;
mod walk;

pub use document::{CheckDocument, CheckedMesh, Explored, LocatedFinding};
pub use options::{BaselineUse, CheckOptions, Interrupt};
pub use run::{check, check_mesh, survey};
