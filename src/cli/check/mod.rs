//! The findings of `check`, for people and for GitHub.

mod explored;
mod github;
mod groups;
mod report;
mod summary;

pub use github::annotations;
pub use report::report;
