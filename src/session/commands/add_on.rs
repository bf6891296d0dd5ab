//! The Blender add-on's zip, which holds this program. Its source is part of the binary, so that the two always match.

use super::save::{check_output, write_file};
use crate::error::{Context, Result};
use crate::files::{self, MIB};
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
const SOURCES: &[(&str, &str)] = &sources![
    "__init__.py", "actor_objects.py", "actor_panel.py", "buttons.py", "client.py", "faces.py", "fast64_actors.py",
    "fast64_members.py", "fast64_parents.py", "fast64_rooms.py", "fast64_scene.py", "fast64_surface.py",
    "fast64_warnings.py", "finding_buttons.py", "framing.py", "geometry.py", "labels.py", "live_level.py",
    "live_meshes.py", "live_moves.py", "mends.py", "model.py", "moving.py", "operators.py", "panel.py", "probe.py",
    "program.py", "pull.py", "review.py", "session.py", "settings.py", "viewport.py", "wording.py"
];
const MANIFEST: &str = include_str!("../../../blender/plumb64_blender/blender_manifest.toml");
const LICENCE: &str = include_str!("../../../LICENSE");
const LARGEST_PROGRAM: usize = 512 * MIB;

struct Program {
    bytes: Vec<u8>,
    name: &'static str,
    /// As Blender's manifest has it.
    platform: String,
}

impl Program {
    fn this_one() -> Result<Self> {
        let bytes = files::read(&std::env::current_exe().context("the path of plumb64")?, LARGEST_PROGRAM)?;
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        let name = if cfg!(windows) { "plumb64.exe" } else { "plumb64" };
        Ok(Self { bytes, name, platform: format!("{}-{processor}", std::env::consts::OS) })
    }

    fn for_windows(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_PROGRAM)?;
        if !bytes.starts_with(b"MZ") {
            bail!("{} is not a Windows program", path.display());
        }
        Ok(Self { bytes, name: "plumb64.exe", platform: "windows-x64".into() })
    }
}

/// Blender 4.2 and later take it for an extension, by its manifest. Earlier ones go by `bl_info`.
pub fn write(workspace: &Workspace, path: &Path, for_windows: Option<&Path>) -> Result<WroteDocument> {
    check_output(workspace, path, OutputKind::AddOn)?;
    for_windows.map(|program| files::refuse_same(program, path)).transpose()?;
    let program = for_windows.map_or_else(Program::this_one, Program::for_windows)?;
    let manifest = format!("platforms = [\"{}\"]\n{MANIFEST}", program.platform);
    let zipped = || -> std::io::Result<Vec<u8>> {
        let (mut zip, options) = (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
        for &(name, text) in SOURCES.iter().chain(&[("blender_manifest.toml", &manifest[..]), ("LICENSE", LICENCE)]) {
            zip.start_file(format!("plumb64_blender/{name}"), options)?;
            zip.write_all(text.as_bytes())?;
        }
        let quick_and_executable = options.compression_level(Some(1)).unix_permissions(0o755);
        zip.start_file(format!("plumb64_blender/bin/{}", program.name), quick_and_executable)?;
        zip.write_all(&program.bytes)?;
        Ok(zip.finish()?.into_inner())
    };
    let note = format!(
        "it is for {}. Drop it on Blender; before 4.2, install it from Edit > Preferences > Add-ons and enable it. Its \
         tab is in the 3D viewport's sidebar",
        program.platform
    );
    let wrote = write_file(workspace, path, OutputKind::AddOn, &zipped().context("the add-on's zip")?)?;
    Ok(WroteDocument { notes: vec![note], ..wrote })
}
