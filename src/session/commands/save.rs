//! The rule on which files an output may replace, and the commands `export` and `dump`.

use crate::Result;
use crate::files;
use crate::formats::image::UNPACKED_LIMIT;
use crate::formats::outputs::OutputKind;
use crate::formats::patch_file::PatchFile;
use crate::formats::rom::Identity;
use crate::formats::{Choice, Document};
use crate::game::attach::GameSearch;
use crate::level::FileKind;
use crate::memory::{Addr, Rdram};
use crate::patch::export::{ExportFormat, ExportSource};
use crate::playtest::log;
use crate::session::documents::WroteDocument;
use crate::session::open_scenes::OpenScenes;
use crate::session::source::OpenSource;
use crate::session::workspace::{Overwrite, Workspace, spare_inputs};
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

/// The session's source, provided that `output` may be written, and is none of the files that it is read from.
pub fn source_apart_from(workspace: &mut Workspace, output: &Path, kind: OutputKind) -> Result<OpenSource> {
    spare_inputs(workspace.files(), output)?;
    let source = OpenSource::open(workspace)?;
    spare_inputs(&source.paths(), output)?;
    check_output(workspace, output, kind)?;
    Ok(source)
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
    let source = source_apart_from(workspace, path, format.output_kind())?;
    let scene = source.scene_with_notes(workspace)?;
    let rom = rom.map(read_identity).transpose()?;
    let (history, is_moving) = (source.history(workspace, &scene), source.actor_mesh.is_some());
    let source = ExportSource { mesh: &scene.mesh, is_moving, history, game: source.in_memory()?, rom };
    let exported = source.export(format, &path.file_stem().unwrap_or_default().to_string_lossy())?;
    Ok(WroteDocument { notes: exported.notes, ..write_file(workspace, path, format.output_kind(), &exported.bytes)? })
}

/// With the input's extension it is a copy of that file with the edits in it, and otherwise the mesh or a patch.
pub fn export_open_scene(workspace: &Workspace, scenes: &mut OpenScenes, path: &Path) -> Result<WroteDocument> {
    let shown = scenes.shown()?;
    let source = &shown.checked.scene.source;
    let extension = |path: &Path| path.extension().map(std::ffi::OsStr::to_ascii_lowercase);
    if source.kind != FileKind::Dump && source.path.as_deref().is_some_and(|input| extension(input) == extension(path))
    {
        return export_copy(workspace, scenes, path);
    }
    let format = ExportFormat::of(path)?;
    let (bytes, notes) = if format == ExportFormat::Patch {
        (PatchFile::between(&shown.original, shown.mesh()).to_text().into_bytes(), Vec::new())
    } else {
        shown.source_now(workspace)?;
        let source = ExportSource { mesh: shown.mesh(), is_moving: false, history: Ok(None), game: None, rom: None };
        let exported = source.export(format, &path.file_stem().unwrap_or_default().to_string_lossy())?;
        (exported.bytes, exported.notes)
    };
    let wrote = write_file(workspace, path, format.output_kind(), &bytes)?;
    shown.mark_saved();
    Ok(WroteDocument { notes, ..wrote })
}

/// The edits go into the file as it is now, so that the copy has all else that the author has saved since.
fn export_copy(workspace: &Workspace, scenes: &mut OpenScenes, path: &Path) -> Result<WroteDocument> {
    let shown = scenes.shown()?;
    let (is_rom, Some(file)) = (shown.checked.scene.source.kind == FileKind::Rom, shown.source_now(workspace)?.file)
    else {
        bail!("this scene is in no file");
    };
    // The edited scenes of one ROM go into one copy of it.
    let mut exported = if is_rom { scenes.of_shown_file()? } else { vec![scenes.shown()?] };
    let mut meshes = Vec::new();
    for scene in exported.iter().filter(|scene| scene.is_edited()) {
        let choice = scene.source_now(workspace)?.file.map(|own| own.choice).unwrap_or_default();
        meshes.push((Choice { engine: scene.checked.scene.known_engine(), ..choice }, scene.mesh().clone()));
    }
    let wrote =
        write_file(workspace, path, OutputKind::CopyOf(file.document.kind()), &file.document.rewrite(&meshes)?)?;
    for scene in &mut exported {
        scene.mark_saved();
    }
    Ok(wrote)
}

/// A dump is most wanted when no scene can be found, so it needs none.
pub fn dump(workspace: &Workspace, path: &Path) -> Result<WroteDocument> {
    check_output(workspace, path, OutputKind::Dump)?;
    let ram = if let Some(input) = workspace.files().first() {
        let document = Document::open(input)?;
        Rc::new(Rdram::of_image(document.image().ok_or_else(|| error!("{} holds no RDRAM", input.display()))?))
    } else {
        let mut search = GameSearch::run(workspace.source()?, &workspace.profiles);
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
