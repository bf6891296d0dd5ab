//! The commands that change a game, or write a changed copy of a file.

use super::save::write_file;
use super::{check, edit_moving, target};
use crate::check::SceneFile;
use crate::collision::Engine;
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::outputs::OutputKind;
use crate::formats::patch_file::PatchFile;
use crate::formats::{Choice, encoding};
use crate::game::{AttachedGame, LiveCollision};
use crate::level::Scene;
use crate::patch::{Change, Edit, Editor, FileEdit, FileHistories, History, StepRequest, warp};
use crate::session::command::{EditCommand, EditOptions, WarpTarget};
use crate::session::documents::{EditDocument, Outcome, RomEditDocument, SceneEdit, WarpDocument};
use crate::session::live::overlay;
use crate::session::open_scenes::OpenScene;
use crate::session::selection::{FindFloor, floor_of_scene};
use crate::session::source::OpenSource;
use crate::session::workspace::{Workspace, spare_inputs};
use std::path::Path;

pub const ROLLED_BACK: &str = "rolled back an edit that an earlier run left unfinished";

/// Gives the history that a session last saw the game's scene in, or with `--slot` those of its moving meshes. A redo
/// may need one.
pub type LastSeen<'a> = &'a dyn Fn(&AttachedGame) -> Vec<History>;

/// A command with its files read and its triangles chosen.
pub enum Resolved {
    Edit(Edit),
    Apply { patch: Box<PatchFile>, name: String },
    Load { file: Box<Scene>, name: String, fix: bool },
    Undo { all: bool },
    Redo,
}

impl Resolved {
    /// Reads the command's own file, if it has one. It comes first, so that a bad one stops the command before the
    /// game is touched at all.
    pub fn from_file(
        workspace: &Workspace,
        command: &EditCommand,
        scene_id: Option<u16>,
        engine: Engine,
    ) -> Result<Option<Self>> {
        let resolved = match command {
            EditCommand::Apply(path) => {
                let patch = PatchFile::parse(&encoding::read(path)?).context(path.display())?;
                Self::Apply { patch: Box::new(patch), name: path.display().to_string() }
            }
            EditCommand::Load { path, fix } => {
                let file = OpenSource::of_second_file(workspace, path, scene_id, engine)?.scene()?;
                Self::Load { file: Box::new(file), name: path.display().to_string(), fix: *fix }
            }
            EditCommand::LoadInline { mesh, name, fix } => {
                Self::require_scene(workspace, scene_id)?;
                let (file, _) = mesh.read(engine.game())?;
                Self::Load { file: Box::new(file), name: name.clone(), fix: *fix }
            }
            _ => return Ok(None),
        };
        Ok(Some(resolved))
    }

    /// An editor that goes on sending while the player walks into another scene must not load into that.
    pub fn require_scene(workspace: &Workspace, scene_id: Option<u16>) -> Result<()> {
        match workspace.settings.choice.scene.zip(scene_id) {
            Some((meant, now)) if meant != now => {
                bail!(Later, "the mesh is for scene {meant:#04X}, and the game is in scene {now:#04X}")
            }
            _ => Ok(()),
        }
    }

    pub fn on_mesh(command: &EditCommand, mesh: &Mesh, floor: FindFloor) -> Result<Self> {
        Ok(Self::Edit(match command {
            EditCommand::Fix(None) => Edit::FixErrors,
            EditCommand::Fix(Some(triangles)) => Edit::Fix(triangles.resolve(mesh, floor)?),
            EditCommand::FixAll => Edit::FixAll,
            EditCommand::SetNormal { triangle, direction, dist } => {
                Edit::Normal { triangle: triangle.one(mesh, floor)?, direction: *direction, dist: *dist }
            }
            EditCommand::SetSurface(triangles, assignments) => {
                Edit::Surface { triangles: triangles.resolve(mesh, floor)?, assignments: assignments.clone() }
            }
            EditCommand::Flip(triangles) => Edit::Flip(triangles.resolve(mesh, floor)?),
            EditCommand::MoveVertex { index, to } => Edit::MoveVertex { index: *index, to: *to },
            EditCommand::Previewed { edit, fingerprint: shown } if *shown == fingerprint(mesh) => edit.clone(),
            EditCommand::Previewed { .. } => bail!("The mesh has changed since that was shown; nothing was written."),
            EditCommand::Undo { all } => return Ok(Self::Undo { all: *all }),
            EditCommand::Redo => return Ok(Self::Redo),
            EditCommand::Apply(path) | EditCommand::Load { path, .. } => bail!("{} has not been read", path.display()),
            EditCommand::LoadInline { name, .. } => bail!("{name} has not been read"),
        }))
    }

    pub fn change(&self) -> Change<'_> {
        match self {
            Self::Edit(edit) => Change::Step(StepRequest::Edit(edit)),
            Self::Apply { patch, name } => Change::Step(StepRequest::Apply { patch, name }),
            Self::Load { file, name, fix } => Change::Step(StepRequest::Load { file, name, fix: *fix }),
            Self::Undo { all } => Change::Undo { all: *all },
            Self::Redo => Change::Redo,
        }
    }
}

pub fn edit(
    workspace: &mut Workspace,
    command: &EditCommand,
    options: &EditOptions,
    last_seen: LastSeen,
) -> Result<Outcome> {
    if let Some(output) = options.output.as_deref().filter(|output| output.exists()) {
        match command {
            EditCommand::Apply(patch) => files::refuse_same(patch, output)?,
            EditCommand::Load { path, .. } => {
                spare_inputs(&OpenSource::of_file(workspace, path, &workspace.settings.choice)?.paths(), output)?
            }
            _ => {}
        }
    }
    let source = target::open(workspace, options.output.as_deref(), options.dry_run)?;
    edit_source(workspace, &source, command, options, last_seen)
}

/// The same, for a source that [`target::open`] has given.
pub fn edit_source(
    workspace: &Workspace,
    source: &OpenSource,
    command: &EditCommand,
    options: &EditOptions,
    last_seen: LastSeen,
) -> Result<Outcome> {
    let output = options.output.as_deref().filter(|_| !options.dry_run);
    let edit_game = |game: &AttachedGame| {
        if let Some(slot) = &workspace.settings.slot {
            return edit_moving::on_moving_mesh(workspace, game, slot, command, options.dry_run, &last_seen(game));
        }
        let edit = || on_game(workspace, game, command, options, last_seen(game).pop());
        // A session that follows the game sees to the overlay at its next poll.
        if options.dry_run || workspace.monitor.is_some() {
            edit()
        } else {
            overlay::redraw_after(workspace, game, edit)
        }
    };
    match (&source.file, &source.game) {
        (Some(file), None) => on_file(workspace, file, command, output),
        (_, Some(game)) if options.dry_run => Ok(Outcome::Edit(Box::new(edit_game(game)?))),
        _ => Ok(Outcome::Edit(Box::new(target::change_game(workspace, source, output, edit_game)?))),
    }
}

/// Takes the scene's lock, and first rolls back what an earlier run left unfinished.
pub fn open_editor(workspace: &Workspace, game: &AttachedGame) -> Result<Editor> {
    let editor = Editor::open(game, &workspace.journal()?)?;
    if editor.roll_back_unfinished()? {
        workspace.note(ROLLED_BACK);
    }
    Ok(editor)
}

fn on_game(
    workspace: &Workspace,
    game: &AttachedGame,
    command: &EditCommand,
    options: &EditOptions,
    last_history: Option<History>,
) -> Result<EditDocument> {
    let from_file = Resolved::from_file(workspace, command, Some(game.chain.scene_id), game.chain.layout.engine)?;
    let resolve = |game: &AttachedGame, scene: &LiveCollision| match from_file {
        Some(resolved) => Ok(resolved),
        None => Resolved::on_mesh(command, &scene.mesh, &|| floor_of_scene(game.actors(scene)?.1)),
    };
    let journal = workspace.journal()?;
    if options.dry_run {
        let mut game = game.clone();
        if Editor::is_unfinished(&game, &journal) {
            workspace.note("an earlier edit is unfinished; this would roll it back first");
            game = Editor::rolled_back_copy(&game, &journal)?;
        }
        let resolved = resolve(&game, &game.collision()?)?;
        let report = Editor::dry_run(&game, &journal, resolved.change())?;
        return Ok(EditDocument::new(resolved.change().label(), report, true));
    }

    let editor = Editor::open(game, &journal)?;
    let rolled_back = editor.roll_back_unfinished()?;
    let mut before_load = None;
    let make = || {
        let state = editor.read()?;
        let resolved = resolve(game, &state.scene)?;
        if matches!(resolved, Resolved::Load { .. }) {
            before_load = Some(state.scene.clone());
        }
        let made = match resolved {
            Resolved::Redo => editor.redo(state, last_history.as_ref())?,
            _ => editor.make(state, resolved.change())?,
        };
        Ok((resolved.change().label(), made.report))
    };
    let (label, mut report) = make().inspect_err(|_| {
        if rolled_back {
            workspace.note(ROLLED_BACK);
        }
    })?;
    if rolled_back {
        report.notes.insert(0, ROLLED_BACK.into());
    }
    // Other commands need not wait for the check.
    drop(editor);
    let findings = before_load.and_then(|before| check::news_since(workspace, game, &before));
    Ok(EditDocument { findings, ..EditDocument::new(label, report, false) })
}

/// With no `output` it is a dry run.
fn on_file(workspace: &Workspace, opened: &SceneFile, command: &EditCommand, output: Option<&Path>) -> Result<Outcome> {
    let (document, choice, dry_run) = (&opened.document, &opened.choice, output.is_none());
    let covers_every_scene = matches!(command, EditCommand::Fix(None) | EditCommand::FixAll);
    let choices = if covers_every_scene { document.choices(choice) } else { vec![choice.clone()] };
    let histories = FileHistories::of(&workspace.journal()?);
    // The input stays as it is, so a build machine with no state folder loses nothing.
    let lock = output.map(|_| histories.folder.lock());

    let (mut edits, mut meshes, mut scenes) = (Vec::new(), Vec::new(), Vec::new());
    for choice in &choices {
        let file = opened.scene(choice)?;
        file.source.notes.iter().for_each(|words| workspace.note(words));
        let choice = &Choice { engine: file.known_engine(), ..choice.clone() };
        let resolved = match Resolved::from_file(workspace, command, file.id, file.engine())? {
            Some(resolved) => resolved,
            None => Resolved::on_mesh(command, &file.mesh, &|| floor_of_scene(None))?,
        };
        let edit = FileEdit::prepare(&histories, &file, resolved.change(), &|mesh| document.as_stored(choice, mesh))?;
        let is_changed = edit.mesh != file.mesh;
        if is_changed || choices.len() == 1 || !edit.report.skipped.is_empty() {
            let document = EditDocument::new(resolved.change().label(), edit.report.clone(), dry_run);
            scenes.push(SceneEdit { scene_id: file.id, edit: document });
        }
        if is_changed {
            meshes.push((choice.clone(), edit.mesh.clone()));
            edits.push((edit, file));
        }
    }
    let bytes = document.rewrite(&meshes)?;
    let mut notes = Vec::new();
    if let Some(output) = output {
        write_file(workspace, output, OutputKind::CopyOf(document.kind()), &bytes)?;
        let is_locked = lock.as_ref().is_some_and(Result::is_ok);
        if !is_locked || edits.iter_mut().try_for_each(|(edit, file)| edit.remember(&histories, file, output)).is_err()
        {
            notes.push("no journal is kept: the state folder cannot be written".to_owned());
        }
    }

    if choices.len() == 1 {
        let mut edit = scenes.remove(0).edit;
        edit.notes.extend(notes);
        return Ok(Outcome::Edit(Box::new(edit)));
    }
    notes.extend(scenes.iter().flat_map(|scene| scene.edit.notes.clone()));
    Ok(Outcome::RomEdit(RomEditDocument {
        changed: scenes.iter().flat_map(|scene| scene.edit.changed.clone()).collect(),
        skipped: scenes.iter().flat_map(|scene| scene.edit.skipped.clone()).collect(),
        bytes_written: scenes.iter().map(|scene| scene.edit.bytes_written).sum(),
        dry_run,
        notes,
        scenes,
        scenes_changed: meshes.len(),
        scenes_in_rom: choices.len(),
    }))
}

/// In a dashboard on files, where an edit stays in memory.
pub fn on_open_scene(open: &mut OpenScene, command: &EditCommand) -> Result<EditDocument> {
    let resolved = Resolved::on_mesh(command, open.mesh(), &|| floor_of_scene(None))?;
    if matches!(resolved, Resolved::Edit(_)) && open.history.is_full() {
        bail!("The scene has as many edits as a history holds. Export it, and open the copy.");
    }
    let mut edit =
        FileEdit::in_history(open.history.clone(), &open.checked.scene, resolved.change(), &|mesh| Ok(mesh.clone()))?;
    open.history = edit.history;
    edit.report.bytes_written = 0;
    if edit.mesh != *open.mesh() {
        open.set_mesh(edit.mesh);
        edit.report.notes.insert(0, "E saves a copy".into());
        edit.report.notes.extend(open.keep_unsaved().err().map(|why| format!("The edits are in memory only: {why}")));
    }
    Ok(EditDocument::new(resolved.change().label(), edit.report, false))
}

pub fn warp(workspace: &mut Workspace, to: &WarpTarget, scene_id: Option<u16>) -> Result<WarpDocument> {
    let game = workspace.game_to_write()?;
    if scene_id.is_some_and(|shown| shown != game.chain.scene_id) {
        bail!("The scene has changed; Link was not moved.");
    }
    let scene = game.collision()?;
    let position = match to {
        WarpTarget::Point(point) => *point,
        WarpTarget::Triangle(triangle) => {
            let triangle = triangle.one(&scene.mesh, &|| floor_of_scene(game.actors(&scene)?.1))?;
            warp::spot(&scene, triangle)?
        }
    };
    let warped = warp::warp(&game, &scene, position)?;
    workspace.note_if_paused(&game);
    Ok(WarpDocument { position, bytes_written: warped.bytes_written, notes: warped.notes })
}
