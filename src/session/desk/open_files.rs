//! The commands of a dashboard that is on files. It never writes to one that it reads.

use super::listing;
use super::open_scene::OpenScene;
use crate::collision::delta::fingerprint;
use crate::collision::lint::Owner;
use crate::explore::WalkResult;
use crate::formats::Document;
use crate::formats::outputs::OutputKind;
use crate::formats::patch_file::Patch;
use crate::level::FileKind;
use crate::patch::export::{ExportFormat, ExportSource};
use crate::session::command::{Command, EditCommand};
use crate::session::documents::{Outcome, WroteDocument};
use crate::session::event::Event;
use crate::session::exploring;
use crate::session::file_scene::{FileScene, ListedScene};
use crate::session::file_watcher::{FileWatcher, Reason};
use crate::session::save::write_file;
use crate::session::walk::WalkStatus;
use crate::session::walk_thread::WalkThread;
use crate::session::workspace::Workspace;
use crate::{Result, text};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

const WHILE_WALKING: Duration = Duration::from_millis(50);
const OTHERWISE: Duration = Duration::from_millis(300);

pub struct OpenFiles {
    scenes: Vec<ListedScene>,
    /// The one that is shown, and all that have edits, by their places in the list.
    open: BTreeMap<usize, OpenScene>,
    shown: Option<(usize, FileWatcher)>,
    walk: Option<WalkThread<WalkResult>>,
}

impl OpenFiles {
    /// A sole scene is opened; of several, the front end is offered the choice.
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let mut files = Self { scenes: listing::list(workspace)?, open: BTreeMap::new(), shown: None, walk: None };
        match files.scenes.len() {
            1 => files.open_scene(workspace, 0)?,
            _ => workspace.tell(Event::Scenes(files.scenes.clone())),
        }
        Ok(files)
    }

    pub fn execute(&mut self, workspace: &Workspace, command: Command) -> Result<Outcome> {
        match command {
            Command::ListScenes => workspace.tell(Event::Scenes(self.scenes.clone())),
            Command::OpenScene(number) => self.open_scene(workspace, number)?,
            Command::WalkFrom(point) => {
                let number = self.shown_number()?;
                self.open.entry(number).and_modify(|scene| scene.start = Some(point));
                self.show(workspace, number);
                workspace.note(format!("Walking from {}.", text::point(point.map(f32::round))));
            }
            Command::Edit(command, _) => self.edit(workspace, command)?,
            Command::DiscardEdits => {
                self.open.values_mut().for_each(OpenScene::mark_saved);
                self.tell_unsaved(workspace);
            }
            Command::Export { path, .. } => return self.export(workspace, &path).map(Outcome::Wrote),
            _ => bail!("That needs a running game, and this dashboard is on files."),
        }
        Ok(Outcome::Nothing)
    }

    /// What has become of the edits that are not saved.
    pub fn close(&self) -> Vec<String> {
        let note = |(&number, scene): (&usize, &OpenScene)| {
            let title = &self.scenes[number].title;
            match scene.keep_unsaved() {
                Ok(patch) => format!(
                    "the unsaved edits to {title} are kept in {}; open the scene again and press U, or `apply` that patch",
                    patch.display()
                ),
                Err(failure) => format!("the unsaved edits to {title} are lost: {failure}"),
            }
        };
        self.open.iter().filter(|(_, scene)| scene.has_unsaved_edits()).map(note).collect()
    }

    /// Returns how long to wait before the next poll.
    pub fn poll(&mut self, workspace: &Workspace) -> Duration {
        if let Some(Poll::Ready(walked)) = self.walk.as_ref().map(WalkThread::poll) {
            self.walk = None;
            let status = walked.map_or(WalkStatus::NotWalked, |exploration| WalkStatus::OfFile(Arc::new(exploration)));
            workspace.tell(Event::Walk { status, news: None });
        }
        if let Some((number, watcher)) = &mut self.shown
            && watcher.poll() == Some(Reason::Saved)
        {
            let number = *number;
            workspace.note(self.read_again(workspace, number).unwrap_or_else(|failure| failure.to_string()));
        }
        if self.walk.is_some() { WHILE_WALKING } else { OTHERWISE }
    }

    fn read_again(&mut self, workspace: &Workspace, number: usize) -> Result<String> {
        if self.open[&number].is_edited() {
            bail!("The file has changed, and is not read again while the scene has edits.");
        }
        let start = self.open[&number].start;
        let mut scene = self.read(workspace, number, None)?;
        scene.start = start;
        self.open.insert(number, scene);
        self.show(workspace, number);
        Ok("The file has changed, and was read again.".into())
    }

    fn read(&self, workspace: &Workspace, number: usize, document: Option<Rc<Document>>) -> Result<OpenScene> {
        let source = &self.scenes[number].source;
        let open = || Document::open_with(&source.path, &source.choice.defines).map(Rc::new);
        OpenScene::read(workspace, document.map_or_else(open, Ok)?, source)
    }

    fn open_scene(&mut self, workspace: &Workspace, number: usize) -> Result<()> {
        let path =
            &self.scenes.get(number).ok_or_else(|| error!("there is no scene {number} in the list"))?.source.path;
        if !self.open.contains_key(&number) {
            // The edited scenes of one ROM go into one copy of it.
            let sibling = self.open.values().find(|scene| scene.is_edited() && scene.document.path == *path);
            let mut scene = self.read(workspace, number, sibling.map(|scene| scene.document.clone()))?;
            if let Some(words) = scene.offer_unsaved() {
                workspace.note(words);
            }
            self.open.insert(number, scene);
        }
        self.open.retain(|&other, scene| other == number || scene.is_edited());
        let mut watcher = FileWatcher::new(path);
        watcher.also_watch(self.open[&number].document.paths());
        // It has just been read.
        watcher.poll();
        self.shown = Some((number, watcher));
        self.show(workspace, number);
        Ok(())
    }

    fn show(&mut self, workspace: &Workspace, number: usize) {
        let open = &self.open[&number];
        let scene = Arc::new(open.checked(number, &self.scenes[number].title));
        self.walk = ((workspace.settings.explores || open.start.is_some()) && scene.file.owner == Owner::Scene)
            .then(|| start_walk(scene.clone(), open.start));
        // The last walk's findings name other triangles, so they go first.
        let status = if self.walk.is_some() { WalkStatus::UnderWay } else { WalkStatus::NotWalked };
        workspace.tell(Event::Walk { status, news: None });
        workspace.tell(Event::FileScene(scene));
        workspace.tell(Event::History { applied: open.applied(), redoable: open.redoable() });
        self.tell_unsaved(workspace);
    }

    fn tell_unsaved(&self, workspace: &Workspace) {
        workspace.tell(Event::UnsavedScenes(self.open.values().filter(|scene| scene.has_unsaved_edits()).count()));
    }

    fn shown_number(&self) -> Result<usize> {
        self.shown.as_ref().map(|(number, _)| *number).ok_or_else(|| error!("Pick a scene first."))
    }

    fn edit(&mut self, workspace: &Workspace, command: EditCommand) -> Result<()> {
        let number = self.shown_number()?;
        let Some(scene) = self.open.get_mut(&number) else { return Ok(()) };
        let before = scene.mesh().clone();
        let mut words = match command {
            EditCommand::Previewed { edit, fingerprint: shown } if shown == fingerprint(scene.mesh()) => {
                scene.edit(&edit)?
            }
            EditCommand::Undo { .. } => scene.undo(),
            EditCommand::Redo => scene.redo(),
            _ => bail!("The mesh has changed since that was shown; nothing was changed."),
        };
        if *scene.mesh() != before
            && let Err(failure) = scene.keep_unsaved()
        {
            words += &format!(". The edits are in memory only: {failure}");
        }
        self.show(workspace, number);
        workspace.note(words);
        Ok(())
    }

    /// With the input's extension it is a copy of that file with the edits in it, and otherwise the mesh or a patch.
    fn export(&mut self, workspace: &Workspace, path: &Path) -> Result<WroteDocument> {
        let number = self.shown_number()?;
        let scene = &self.open[&number];
        let extension = |path: &Path| path.extension().map(std::ffi::OsStr::to_ascii_lowercase);
        let is_copy = scene.document.image().is_none() && extension(path) == extension(&scene.document.path);
        let is_in_rom = |other: &OpenScene| {
            is_copy && scene.original.source.kind == FileKind::Rom && Rc::ptr_eq(&other.document, &scene.document)
        };
        let exported: Vec<usize> =
            self.open.iter().filter(|&(&k, other)| k == number || is_in_rom(other)).map(|(&k, _)| k).collect();
        let (bytes, notes) = if is_copy {
            let edited = exported.iter().map(|k| &self.open[k]).filter(|scene| scene.is_edited());
            let meshes: Vec<_> = edited.map(|scene| (scene.choice.clone(), scene.mesh().clone())).collect();
            (scene.document.rewrite(&meshes)?, Vec::new())
        } else {
            in_another_format(scene, path)?
        };
        let kind =
            if is_copy { OutputKind::CopyOf(scene.document.kind()) } else { ExportFormat::of(path)?.output_kind() };
        let wrote = write_file(workspace, path, kind, &bytes)?;
        for (_, scene) in self.open.iter_mut().filter(|(k, _)| exported.contains(k)) {
            scene.mark_saved();
        }
        self.tell_unsaved(workspace);
        Ok(WroteDocument { notes, ..wrote })
    }
}

/// The bytes, and the notes on them.
fn in_another_format(scene: &OpenScene, path: &Path) -> Result<(Vec<u8>, Vec<String>)> {
    let format = ExportFormat::of(path)?;
    if format == ExportFormat::Patch {
        return Ok((Patch::between(&scene.original.mesh, scene.mesh()).to_text().into_bytes(), Vec::new()));
    }
    let source = ExportSource { mesh: scene.mesh(), history: Ok(None), game: None, rom: None };
    let exported = source.export(format, &path.file_stem().unwrap_or_default().to_string_lossy())?;
    Ok((exported.bytes, exported.notes))
}

fn start_walk(scene: Arc<FileScene>, from: Option<[f32; 3]>) -> WalkThread<WalkResult> {
    WalkThread::start(move |goes_on| {
        let expedition = exploring::of_level(scene.world.clone(), &scene.file.level, from);
        expedition.explore(&mut |_| goes_on()).ok().flatten()
    })
}
