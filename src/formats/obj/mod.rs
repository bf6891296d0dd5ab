//! Wavefront OBJ, plain or with SharpOcarina's tags in group names.

mod read;
mod tags;
mod triangulate;
mod write;

pub use read::{looks_like, read};
pub use write::write;
