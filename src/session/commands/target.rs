//! Where a command that writes puts its result: in the running game, or in a copy of a file.

use super::save::{check_output, write_file};
use crate::check::SceneFile;
use crate::error::{Kind, Result};
use crate::formats::image::ImageKind;
use crate::formats::outputs::OutputKind;
use crate::game::AttachedGame;
use crate::session::live::watch::RETRY;
use crate::session::source::OpenSource;
use crate::session::workspace::{Workspace, spare_inputs};
use std::path::Path;

/// Opens the source, provided that it may be written, or that `output` may.
pub fn open(workspace: &mut Workspace, output: Option<&Path>, dry_run: bool) -> Result<OpenSource> {
    let is_file = !workspace.files().is_empty();
    match output {
        Some(_) if !is_file => bail!("--output goes with --file; to save a running game's mesh or edits, use `export`"),
        Some(output) => spare_inputs(workspace.files(), output)?,
        None if dry_run => {}
        None if is_file => bail!("with --file, give --output PATH: plumb64 never changes its input"),
        None => return workspace.game_to_write().map(OpenSource::of_game),
    }
    let source = OpenSource::open(workspace)?;
    if let (Some(output), Some(file)) = (output, &source.file) {
        spare_inputs(&source.paths(), output)?;
        check_output(workspace, output, OutputKind::CopyOf(file.document.kind()))?;
    }
    Ok(source)
}

/// Changes the source's game. If that is in a dump, it is saved to `output`.
pub fn change_game<T>(
    workspace: &Workspace,
    source: &OpenSource,
    output: Option<&Path>,
    change: impl Fn(&AttachedGame) -> Result<T>,
) -> Result<T> {
    let Some(game) = &source.game else {
        bail!("this needs a running game or a RAM dump, and that file has only collision");
    };
    let (Some(output), Some(SceneFile { document, .. })) = (output, &source.file) else {
        return change_running_game(workspace, game, change);
    };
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

/// What a paused game cannot take goes in when it runs, if someone is there to let it. A script gets the refusal.
fn change_running_game<T>(
    workspace: &Workspace,
    game: &AttachedGame,
    change: impl Fn(&AttachedGame) -> Result<T>,
) -> Result<T> {
    let mut has_said_it_waits = false;
    loop {
        let refusal = match change(game) {
            Err(refusal) if refusal.kind() == Kind::Paused => refusal,
            outcome => return outcome.inspect(|_| workspace.note_if_paused(game)),
        };
        if !workspace.settings.waits_out_a_pause {
            bail!(Paused, "{}", game.origin.with_pause_advice(refusal));
        }
        if !std::mem::replace(&mut has_said_it_waits, true) {
            workspace.note(super::waiting_for_paused(&game.origin) + ". Ctrl-C gives up");
        }
        std::thread::sleep(RETRY);
    }
}
