//! The findings that a project has accepted: leaving them out, and writing them down.

mod accepted;
mod accepting;
mod by_triangles;
mod writing;

pub(super) use accepted::{AcceptedFindings, Partition};
pub use accepting::{AcceptDocument, AcceptOptions, AcceptedRow, shown};
pub(super) use writing::{accepting_all, entry_of};

use crate::text;
use std::path::{Component, Path};

/// The way from `folder` to a file, which is the same in every clone and on every system.
pub(super) fn way_from(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared));
    text::join(parts.map(|part| part.as_os_str().to_string_lossy()), "/")
}
