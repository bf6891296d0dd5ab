//! The commands that write a new file: `export` and `dump`.

use super::command::Overwrite;
use super::documents::WroteDocument;
use super::subject::Subject;
use super::workspace::{Workspace, spare_inputs};
use crate::Result;
use crate::files;
use crate::formats::Document;
use crate::formats::image::UNPACKED_LIMIT;
use crate::formats::rom::Identity;
use crate::game::attach::Search;
use crate::memory::{Addr, Rdram};
use crate::patch::export::{ExportFormat, ExportSource};
use crate::playtest::log;
use std::path::Path;
use std::rc::Rc;

/// An evening's play cannot be made again, so no output takes a log's place.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<WroteDocument> {
    if log::is_log(path) {
        bail!("{} is a playtest log, which plumb64 never overwrites; name another output", path.display());
    }
    files::write(path, bytes)?;
    Ok(WroteDocument { path: path.display().to_string(), bytes: bytes.len(), notes: Vec::new() })
}

/// The source's scene or mesh, provided that `output` is none of the files that it is read from.
pub fn subject_apart_from(workspace: &mut Workspace, output: &Path) -> Result<Subject> {
    let opened = workspace.open()?;
    spare_inputs(&opened.paths(), output)?;
    Subject::of(workspace, &opened, &workspace.settings.choice)
}

pub fn refuse_existing(path: &Path) -> Result<()> {
    if path.exists() {
        bail!("{} exists, and the dashboard overwrites nothing; name another file.", path.display());
    }
    Ok(())
}

fn read_identity(rom: &Path) -> Result<Identity> {
    Identity::parse(&files::read(rom, UNPACKED_LIMIT)?).ok_or_else(|| error!("{} is not an N64 ROM", rom.display()))
}

pub fn export(
    workspace: &mut Workspace,
    path: &Path,
    format: Option<ExportFormat>,
    rom: Option<&Path>,
    overwrite: Overwrite,
) -> Result<WroteDocument> {
    if overwrite == Overwrite::Refuse {
        refuse_existing(path)?;
    }
    spare_inputs(workspace.files(), path)?;
    rom.iter().try_for_each(|rom| files::refuse_same(rom, path))?;
    let format = format.map_or_else(|| ExportFormat::of(path), Ok)?;
    let subject = subject_apart_from(workspace, path)?;
    let game = match &subject {
        Subject::Game(game, scene) => Some((game, &**scene)),
        Subject::File(_) => None,
    };
    let rom = rom.map(read_identity).transpose()?;
    let source = ExportSource { mesh: subject.mesh(), history: subject.history(workspace), game, rom };
    let exported = source.export(format, &path.file_stem().unwrap_or_default().to_string_lossy())?;
    Ok(WroteDocument { notes: exported.notes, ..write_file(path, &exported.bytes)? })
}

/// A dump is most wanted when no scene can be found, so it needs none.
pub fn dump(workspace: &Workspace, path: &Path) -> Result<WroteDocument> {
    spare_inputs(workspace.files(), path)?;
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
    write_file(path, &bytes)
}
