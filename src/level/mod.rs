//! What a scene holds besides its collision, and the rules about that, with no I/O.

mod actor_facts;
mod actor_names;
mod actor_table;
mod contents;
mod ground;
mod rules;
mod scene;
mod tables;

pub use actor_facts::{ActorFacts, ActorKind, LoadingPlane};
pub use actor_names::actor_name;
pub use actor_table::{ACTOR_ID, ActorTable};
pub use contents::{Actor, Camera, Door, DoorKind, Exit, Level, RoomHeader, SceneHeader, Spawn, yaw_of};
pub use scene::{FileKind, FileLine, GameLookup, Scene, SceneSource};
pub use tables::{check_tables, playable};
