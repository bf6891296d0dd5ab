//! The scenes that a file, a ROM or a folder has, found as `check` finds them.

use crate::collision::{Harm, Severity};
use crate::formats::Choice;
use crate::session::check::{self, CheckedMesh};
use crate::session::file_scene::{ListedScene, MeshSource};
use crate::session::workspace::Workspace;
use crate::{Result, files, text};
use std::path::PathBuf;

/// There is at least one.
pub fn list(workspace: &Workspace) -> Result<Vec<ListedScene>> {
    let document = check::survey(workspace)?;
    if let Some(first) = document.unreadable.first() {
        workspace.note(format!("{} could not be read: {first}", text::count(document.unreadable.len(), "file")));
    }
    let scenes: Vec<ListedScene> = document.meshes.iter().filter_map(|mesh| listed(mesh, workspace.files())).collect();
    if scenes.is_empty() {
        bail!("no collision was found there; `plumb64 check --full` says which files were passed over");
    }
    Ok(scenes)
}

/// Its title leaves out the folder that was opened, or that the file which was opened lies in.
fn listed(mesh: &CheckedMesh, opened: &[PathBuf]) -> Option<ListedScene> {
    let source = mesh.source.clone()?;
    let count = |severity: Severity| {
        let notable = mesh.findings.iter().filter(|located| located.harm != Harm::Housekeeping);
        notable.filter(|located| located.finding.severity == severity).count()
    };
    let choice = Choice {
        name: mesh.name.clone().filter(|_| mesh.is_one_of_several).or(source.choice.name.clone()),
        scene: mesh.scene_id.or(source.choice.scene),
        with_actors: true,
        ..source.choice.clone()
    };
    let folders = opened.iter().map(|path| if path.is_dir() { path } else { files::folder_of(path) });
    let short = folders.filter(|_| opened.len() == 1).find_map(|folder| source.path.strip_prefix(folder).ok());
    Some(ListedScene {
        title: mesh.title_as(Some(&short.unwrap_or(&source.path).to_string_lossy())),
        triangles: mesh.triangles,
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        source: MeshSource { choice, ..source },
    })
}
