//! The several files of one scene, by the names that fast64 and z64rom give them.

use crate::error::{Context, Result};
use crate::text;
use std::path::{Path, PathBuf};

const COLLISION_ENDINGS: [&str; 2] = ["_col.c", "_col.inc.c"];
/// Of a scene's or a room's file of commands.
pub const COMMAND_ENDINGS: [&str; 3] = ["_main.c", "_main.inc.c", ".c"];
const MOST_ENTRIES: usize = 4096;

/// The file that exists with one of the endings `to` in place of the first of `from` that fits.
fn counterpart(path: &Path, from: &[&str], to: &[&str]) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let stem = from.iter().find_map(|ending| name.strip_suffix(ending))?;
    to.iter().map(|ending| path.with_file_name(format!("{stem}{ending}"))).find(|other| other.is_file())
}

pub fn commands_beside(collision: &Path) -> Option<PathBuf> {
    counterpart(collision, &COLLISION_ENDINGS, &COMMAND_ENDINGS)
}

pub fn collision_beside(commands: &Path) -> Option<PathBuf> {
    counterpart(commands, &COMMAND_ENDINGS, &COLLISION_ENDINGS)
}

/// The file that has the collision of the one scene in a folder.
pub fn scene_in(folder: &Path) -> Result<PathBuf> {
    let name = folder.display();
    let entries = std::fs::read_dir(folder).context(format_args!("cannot read {name}"))?;
    let mut names: Vec<String> =
        entries.flatten().take(MOST_ENTRIES).filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    for ending in COLLISION_ENDINGS.into_iter().chain(["_scene.c", ".zscene"]) {
        let found: Vec<&String> = names.iter().filter(|name| name.ends_with(ending)).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(folder.join(only)),
            _ => bail!("{name} holds {} scenes; name one: {}", found.len(), text::join(found.iter().take(8), ", ")),
        }
    }
    bail!("{name} is not a regular file, and as a folder it has no *_col.c, *_scene.c or *.zscene; name a scene's file")
}
