//! What a scene holds besides its collision, and the rules about that, with no I/O.

mod actor_facts;
mod actor_meshes;
mod actor_table;
mod actors;
mod contents;
mod differences;
mod floors;
mod ground;
mod objects;
mod placement;
mod references;
mod rules;
mod scene;
mod tables;

pub use actor_facts::{ActorFacts, ActorKind, LoadingPlane};
pub use actor_meshes::{ActorMesh, ActorMeshes, slots_in_words};
pub use actor_table::{ACTOR_ID, ActorTable};
pub use actors::{Actor, ActorType, Door, DoorKind, offset};
pub use contents::{Camera, Destination, Exit, Level, Overrun, RoomHeader, SceneHeader, Spawn, yaw_of};
pub use differences::{EntryDifference, HeaderDifferences};
pub use scene::{FileKind, FileLine, GameLookup, Scene, SceneSource};
pub use tables::{check_tables, middle_of, place_of_room, playable};
