//! The rule on which files an output may replace, and the commands `export` and `dump`.

use super::documents::WroteDocument;
use super::subject::Subject;
use super::workspace::{Overwrite, Workspace, spare_inputs};
use crate::Result;
use crate::files;
use crate::formats::Document;
use crate::formats::image::UNPACKED_LIMIT;
use crate::formats::outputs::OutputKind;
use crate::formats::rom::Identity;
use crate::game::attach::Search;
use crate::memory::{Addr, Rdram};
use crate::patch::export::{ExportFormat, ExportSource};
use crate::playtest::log;
use std::path::Path;
use std::rc::Rc;

/// Refuses an output that would replace a file which it may not. A command asks before it does any work.
pub fn check_output(workspace: &Workspace, path: &Path, kind: OutputKind) -> Result<()> {
    let Ok(existing) = path.metadata() else { return Ok(()) };
    let (name, settings) = (path.display(), &workspace.settings);
    if settings.overwrite == Overwrite::Nothing {
        bail!("{name} exists, and the dashboard overwrites nothing; name another file.");
    }
    if !existing.is_file() {
        bail!("cannot write {name}: it is not a regular file");
    }
    spare_inputs(workspace.files(), path)?;
    // An evening's play cannot be made again.
    if log::is_log(path) {
        bail!("{name} is a playtest log, which is never overwritten; name another output");
    }
    if settings.overwrite == Overwrite::Anything
        || existing.len() == 0
        || kind.may_replace(path, &settings.choice.defines)
    {
        return Ok(());
    }
    bail!(
        "{name} exists and is not {}, so it was left as it is; name another output, or give --force to replace it",
        kind.replaces()
    )
}

pub fn write_file(workspace: &Workspace, path: &Path, kind: OutputKind, bytes: &[u8]) -> Result<WroteDocument> {
    check_output(workspace, path, kind)?;
    files::write(path, bytes)?;
    Ok(WroteDocument { path: path.display().to_string(), bytes: bytes.len(), notes: Vec::new() })
}

/// The source's scene or mesh, provided that `output` may be written, and is none of the files that it is read from.
pub fn subject_apart_from(workspace: &mut Workspace, output: &Path, kind: OutputKind) -> Result<Subject> {
    spare_inputs(workspace.files(), output)?;
    let opened = workspace.open()?;
    spare_inputs(&opened.paths(), output)?;
    check_output(workspace, output, kind)?;
    Subject::of(workspace, &opened, &workspace.settings.choice)
}

fn read_identity(rom: &Path) -> Result<Identity> {
    Identity::parse(&files::read(rom, UNPACKED_LIMIT)?).ok_or_else(|| error!("{} is not an N64 ROM", rom.display()))
}

pub fn export(
    workspace: &mut Workspace,
    path: &Path,
    format: Option<ExportFormat>,
    rom: Option<&Path>,
) -> Result<WroteDocument> {
    spare_inputs(workspace.files(), path)?;
    rom.iter().try_for_each(|rom| files::refuse_same(rom, path))?;
    let format = format.map_or_else(|| ExportFormat::of(path), Ok)?;
    let subject = subject_apart_from(workspace, path, format.output_kind())?;
    let game = match &subject {
        Subject::Game(game, scene) => Some((game, &**scene)),
        Subject::File(_) => None,
    };
    let rom = rom.map(read_identity).transpose()?;
    let source = ExportSource { mesh: subject.mesh(), history: subject.history(workspace), game, rom };
    let exported = source.export(format, &path.file_stem().unwrap_or_default().to_string_lossy())?;
    Ok(WroteDocument { notes: exported.notes, ..write_file(workspace, path, format.output_kind(), &exported.bytes)? })
}

/// A dump is most wanted when no scene can be found, so it needs none.
pub fn dump(workspace: &Workspace, path: &Path) -> Result<WroteDocument> {
    check_output(workspace, path, OutputKind::Dump)?;
    let ram = if let Some(input) = workspace.files().first() {
        let document = Document::open(input)?;
        Rc::new(Rdram::of_image(document.image().ok_or_else(|| error!("{} holds no RDRAM", input.display()))?))
    } else {
        let mut search = Search::run(workspace.source()?, &workspace.profiles);
        match (search.choose(None), &search.found[..]) {
            (Ok(game), _) => game.ram,
            (Err(_), [only]) => only.ram.clone(),
            (Err(failure), _) => return Err(failure),
        }
    };
    let hold = ram.port.hold();
    let bytes = ram.read(Addr::BASE, ram.size)?;
    drop(hold);
    write_file(workspace, path, OutputKind::Dump, &bytes)
}
