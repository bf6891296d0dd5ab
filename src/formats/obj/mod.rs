//! Wavefront OBJ, plain or with SharpOcarina's tags in group names.

mod door;
mod face;
mod lines;
mod read;
mod rewrite;
mod tags;
mod triangulate;
mod write;

pub use read::{looks_like, read};
pub use rewrite::rewrite;
pub use write::write;
