//! Geometry and the games' rules, with no I/O.

pub mod changes;
pub mod delta;
pub mod diff;
mod engine;
pub mod filter;
pub mod finding;
mod flipped;
mod gap;
pub mod geometry;
mod grid;
mod groups;
pub mod lint;
mod listing;
mod lists;
mod lookup;
mod mesh;
mod plane;
pub mod queries;
mod remedy;
mod rule;
mod step;
pub mod surface;
mod touch;

pub use engine::{Budget, Engine, Game, Gauge};
pub use finding::{Finding, Severity, Walked};
pub use grid::Grid;
pub(crate) use groups::Groups;
pub use listing::{FindingId, Listing};
pub use lists::Lists;
pub use lookup::{END, Lookup, MAX_NODES, Node, Packing};
pub use mesh::{Bounds, Flag, MAX_TRIANGLES, MAX_VERTICES, Mesh, Triangle, WaterBox};
pub use plane::{Class, NoPlane, Plane, Vertex, centre, cross, vector};
pub use remedy::{Remedy, Repair};
pub use rule::{Harm, Rule, Stage};
pub use step::{Move, Step};
pub use surface::Surface;
