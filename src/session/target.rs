//! Where a command that writes puts its result: in the running game, or in a copy of a file.

use super::save::{check_output, write_file};
use super::workspace::{Opened, Workspace, spare_inputs};
use crate::Result;
use crate::formats::Document;
use crate::formats::image::ImageKind;
use crate::formats::outputs::OutputKind;
use crate::game::AttachedGame;
use std::path::Path;

/// Opens the source, provided that it may be written, or that `output` may.
pub fn open(workspace: &mut Workspace, output: Option<&Path>, dry_run: bool) -> Result<Opened> {
    let is_file = !workspace.files().is_empty();
    match output {
        Some(_) if !is_file => bail!("--output goes with --file; to save a running game's mesh or edits, use `export`"),
        Some(output) => spare_inputs(workspace.files(), output)?,
        None if dry_run => {}
        None if is_file => bail!("with --file, give --output PATH: plumb64 never changes its input"),
        None => workspace.may_write()?,
    }
    let opened = workspace.open()?;
    if let (Some(output), Opened::Image(document, _) | Opened::Meshes(document)) = (output, &opened) {
        spare_inputs(&document.paths(), output)?;
        check_output(workspace, output, OutputKind::CopyOf(document.kind()))?;
    }
    Ok(opened)
}

/// Changes the game in a dump, and saves that to `output`.
pub fn in_image<T>(
    workspace: &Workspace,
    document: &Document,
    game: &AttachedGame,
    output: Option<&Path>,
    change: impl FnOnce(&AttachedGame) -> Result<T>,
) -> Result<T> {
    let Some(output) = output else { return change(game) };
    if let Some(state) = document.image().filter(|image| image.kind != ImageKind::Dump) {
        bail!("plumb64 does not write a {}; `dump` its RDRAM, or load it and edit the running game", state.kind);
    }
    let changed = change(game)?;
    let edited = game.ram.port.contents().filter(|bytes| document.image().is_some_and(|image| image.bytes != *bytes));
    let bytes = match edited {
        Some(bytes) => document.wrap(bytes)?,
        None => document.rewrite(&[])?,
    };
    write_file(workspace, output, OutputKind::CopyOf(document.kind()), &bytes).map(|_| changed)
}

/// For a command that needs a game's memory, live or in a dump.
pub fn in_game<T>(
    workspace: &mut Workspace,
    output: Option<&Path>,
    change: impl FnOnce(&Workspace, &AttachedGame) -> Result<T>,
) -> Result<T> {
    match open(workspace, output, false)? {
        Opened::Live(game) => change(workspace, &game),
        Opened::Image(document, game) => in_image(workspace, &document, &game, output, |game| change(workspace, game)),
        Opened::Meshes(_) => bail!("this needs a running game or a RAM dump, and that file has only collision"),
    }
}
