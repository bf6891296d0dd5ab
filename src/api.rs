//! The functions that other programs may rely on.

use crate::check::{FindingFilter, Findings, WalkStatus};
use crate::collision::{Engine, Finding, Mesh};
use crate::error::Result;
use crate::formats::{self, Choice, Document};
use crate::level::Scene;
use std::path::Path;

/// A way to write a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// C for the decompilations.
    C,
    /// OBJ with SharpOcarina's tags. It has no place for stored planes, bounds or water.
    Obj,
    /// A scene file that holds only collision.
    Zscene,
}

/// Reads the mesh of a scene, object, ROM, C or OBJ file, told apart by content.
pub fn read_mesh(path: impl AsRef<Path>, choice: &Choice) -> Result<Mesh> {
    Ok(Document::open_with(path.as_ref(), &choice.defines)?.mesh(choice)?.mesh)
}

/// A mesh as the bytes of a file, with its triangles in order. `name` is the prefix of the symbols in C.
pub fn write_mesh(mesh: &Mesh, format: Format, name: &str) -> Result<Vec<u8>> {
    mesh.within_limits()?;
    Ok(match format {
        Format::C => formats::c::write(mesh, name).into_bytes(),
        Format::Obj => formats::obj::write(mesh)?.into_bytes(),
        Format::Zscene => formats::zscene::write(mesh),
    })
}

/// What `plumb64 check --game` finds in a mesh, errors first. `scene` chooses that scene's node budget.
/// The rules about exits, spawns, rooms and cameras need more than a mesh, and are left out.
pub fn check_mesh(mesh: &Mesh, engine: Engine, scene: Option<u16>) -> Result<Vec<Finding>> {
    mesh.within_limits()?;
    let scene = Scene { mesh: mesh.clone(), named_engine: Some(engine), named_id: scene, ..Scene::default() };
    Ok(Findings::of_scene(&scene, WalkStatus::Off, &FindingFilter::default()).listed)
}
