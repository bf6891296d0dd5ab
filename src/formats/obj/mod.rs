//! Wavefront OBJ, plain or with SharpOcarina's tags in group names.

mod door;
mod face;
mod read;
mod tags;
mod triangulate;
mod write;

pub use read::{looks_like, read};
pub use write::write;
