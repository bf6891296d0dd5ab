//! Every scene and header of one file. One that cannot be read must not hide the findings in the others.

use super::document::CheckedMesh;
use super::examine::{Job, examine};
use super::explored::{WalkProgress, walk_progress};
use super::search::{Origin, Target};
use super::{parallel, project, sniff};
use crate::collision::Engine;
use crate::collision::lint::Owner;
use crate::error::{Context, Error, Result};
use crate::formats::{Choice, Document};
use crate::game::AttachedGame;
use crate::level::{FileKind, Scene};
use crate::session::event::{Event, ProgressUnit};
use crate::session::subject::Subject;
use crate::session::workspace::{Opened, Workspace};

#[derive(Default)]
pub struct CheckedFile {
    pub meshes: Vec<CheckedMesh>,
    pub failures: Vec<Error>,
    pub notes: Vec<String>,
}

/// Checks a file on any thread. `None` for a ROM, a dump or a save state, which is for [`check_alone`].
pub fn check_among_others(job: &Job, target: &Target) -> Option<Result<CheckedFile>> {
    let document = match Document::open_with(&target.path, &job.choice.defines) {
        Ok(document) => document,
        Err(failure) => return Some(Err(failure)),
    };
    match &document.choices(&job.choice)[..] {
        [scene] if document.image().is_none() => Some(join(vec![check_scene(job, target, &document, scene, &|_| {})])),
        _ => None,
    }
}

/// Checks any file from the session's thread, and the scenes of a ROM on all cores.
pub fn check_alone(workspace: &Workspace, job: &Job, target: &Target) -> Result<CheckedFile> {
    let document = Document::open_with(&target.path, &job.choice.defines)?;
    if let Some(image) = document.image() {
        let game = AttachedGame::of_image(image, &workspace.profiles).context(target.path.display())?;
        let subject = Subject::of(workspace, &Opened::Image(Box::new(document), game), &job.choice)?;
        let mesh = examine(job, &subject, subject.findings(workspace), &walk_progress(workspace));
        return Ok(CheckedFile { meshes: vec![mesh], ..CheckedFile::default() });
    }
    let scenes = document.choices(&job.choice);
    let progress = |done| workspace.tell(Event::Progress { done, total: scenes.len(), unit: ProgressUnit::Scenes });
    if job.options.explore.is_some() {
        // Each walk has all cores, and its memory is freed before the next.
        let mut checked = Vec::new();
        for scene in &scenes {
            job.options.interrupt.fail_if_requested()?;
            checked.push(check_scene(job, target, &document, scene, &walk_progress(workspace)));
            if scenes.len() > 1 {
                progress(checked.len());
            }
        }
        return join(checked);
    }
    let check = |scene: &Choice| check_scene(job, target, &document, scene, &|_| {});
    join(parallel::map(&scenes, &job.options.interrupt, check, progress)?)
}

fn check_scene(job: &Job, target: &Target, document: &Document, scene: &Choice, progress: WalkProgress) -> CheckedFile {
    let mut checked = CheckedFile::default();
    document.for_each_mesh(scene, |read| match read {
        Ok(mut file) => {
            checked.notes.append(&mut file.source.notes);
            add_what_the_project_tells(job, target, &mut file);
            let findings = file.rule_findings();
            file.engine = job.choice.engine.or(file.engine);
            checked.meshes.push(examine(job, &Subject::File(Box::new(file)), findings, progress));
        }
        Err(failure) => checked.failures.push(failure),
    });
    let is_one_of_several = checked.meshes.len() + checked.failures.len() > 1;
    for mesh in &mut checked.meshes {
        mesh.is_one_of_several = is_one_of_several;
    }
    checked
}

/// `--file` goes by the file and the settings alone, and a PATH also by the folders that it lies in.
fn add_what_the_project_tells(job: &Job, target: &Target, file: &mut Scene) {
    let goes_by_folders = target.origin != Origin::Source;
    let is_bare_mesh = matches!(file.source.kind, FileKind::C | FileKind::Obj) && file.level.headers.is_empty();
    let is_actor = job.project.calls_it_an_actor(&target.real_path)
        || (goes_by_folders && is_bare_mesh && sniff::is_among_actors(&target.real_path));
    if is_actor && job.choice.owner.is_none() {
        file.owner = Owner::Actor;
    }
    if goes_by_folders
        && matches!(file.engine, None | Some(Engine::Oot))
        && project::is_in_z64rom_project(&target.real_path)
    {
        file.engine = Some(Engine::Z64rom);
    }
}

/// Fails if the file has one scene, and nothing of it could be read.
fn join(scenes: Vec<CheckedFile>) -> Result<CheckedFile> {
    if let [only] = &scenes[..]
        && only.meshes.is_empty()
        && let Some(failure) = only.failures.first()
    {
        return Err(failure.clone());
    }
    let mut all = CheckedFile::default();
    let mut notes_told = std::collections::HashSet::new();
    for scene in scenes {
        all.meshes.extend(scene.meshes);
        all.failures.extend(scene.failures);
        all.notes.extend(scene.notes.into_iter().filter(|note| notes_told.insert(note.clone())));
    }
    Ok(all)
}
