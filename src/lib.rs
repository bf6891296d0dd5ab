//! Reads, checks and writes the collision of Zelda 64 scenes.
//!
//! ```
//! use plumb64::{Bounds, Engine, Mesh, Rule, Surface, Triangle};
//!
//! let mut mesh = Mesh::default();
//! mesh.vertices = vec![[0, 20, 0], [0, 20, 100], [100, 20, 0]];
//! mesh.bounds = Bounds::around(mesh.vertices.clone());
//! mesh.surfaces.push(Surface::default());
//! mesh.triangles.push(Triangle { words: [0, 1, 2], ..Triangle::default() });
//! assert_eq!(plumb64::check_mesh(&mesh, Engine::Oot, None)?[0].rule, Rule::ZeroNormal);
//!
//! mesh.triangles[0].plane = mesh.computed_plane(0)?;
//! assert!(plumb64::check_mesh(&mesh, Engine::Oot, None)?.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What is documented here keeps working in later releases. The hidden modules serve the `plumb64` binary, its
//! tests and its benchmarks, and may change at any time.

#[macro_use]
mod error;
mod api;
mod files;
mod text;

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod collision;
#[doc(hidden)]
pub mod demo;
#[doc(hidden)]
pub mod explore;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod level;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod mend;
#[doc(hidden)]
pub mod os;
#[doc(hidden)]
pub mod patch;
#[doc(hidden)]
pub mod playtest;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod tui;

pub use api::{Format, check_mesh, read_mesh, write_mesh};
pub use collision::{Bounds, Class, Engine, Mesh, NoPlane, Plane, Surface, Triangle, Vertex, WaterBox};
pub use collision::{Finding, Rule, Severity};
#[doc(hidden)]
pub use error::Kind;
pub use error::{Error, Result};
pub use formats::Choice;
