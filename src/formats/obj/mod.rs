//! Wavefront OBJ, plain or with SharpOcarina's tags in group names.

mod append;
mod door;
mod face;
mod lines;
mod read;
mod rewrite;
mod tags;
mod write;

pub use door::walls as door_walls;
pub use face::{ObjFace, fits_a_vertex, rounded};
pub use read::{looks_like, read};
pub use rewrite::rewrite;
pub use tags::{TagTable, game_of};
pub use write::{tags, tags_of, write};
