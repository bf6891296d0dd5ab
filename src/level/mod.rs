//! What a scene holds besides its collision, and the rules about that, with no I/O.

mod contents;

pub use contents::{Actor, Camera, Door, DoorKind, Exit, Level, SceneHeader, Spawn};
