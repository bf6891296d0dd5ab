//! The Blender add-on's zip. Its source is part of the binary, so that the two always match.

use super::save::write_file;
use crate::error::{Context, Result};
use crate::formats::outputs::OutputKind;
use crate::session::documents::WroteDocument;
use crate::session::workspace::Workspace;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::{SimpleFileOptions, ZipWriter};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../blender/plumb64_blender/", $name)))),*] };
}

#[rustfmt::skip]
const SOURCES: [(&str, &str); 20] = sources![
    "__init__.py", "actor_objects.py", "actor_panel.py", "client.py", "faces.py", "fast64_actors.py", "fast64_rooms.py",
    "fast64_scene.py", "fast64_surface.py", "geometry.py", "live_meshes.py", "live_moves.py", "model.py", "moving.py",
    "operators.py", "panel.py", "pull.py", "session.py", "settings.py", "viewport.py"
];

/// The zip also names this binary, which the add-on starts unless its preferences name another.
pub fn write(workspace: &Workspace, path: &Path) -> Result<WroteDocument> {
    let binary = std::env::current_exe().context("the path of plumb64")?;
    let made_by = serde_json::json!({"binary": binary.to_string_lossy()}).to_string();
    let zipped = || -> std::io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in SOURCES.into_iter().chain([("made_by.json", made_by.as_str())]) {
            zip.start_file(format!("plumb64_blender/{name}"), SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    let note = "in Blender, install it from Edit > Preferences > Add-ons and enable it. Its tab is in the 3D viewport's sidebar";
    let wrote = write_file(workspace, path, OutputKind::AddOn, &zipped().context("the add-on's zip")?)?;
    Ok(WroteDocument { notes: vec![note.into()], ..wrote })
}
