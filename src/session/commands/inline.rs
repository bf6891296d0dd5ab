//! The commands that take a mesh which an editor has sent.

use super::pull::{self, PullDocument};
use super::{check, edit, mend};
use crate::Result;
use crate::check::Project;
use crate::collision::diff::Diff;
use crate::formats::inline_mesh::{InlineMesh, SentTriangle};
use crate::level::Scene;
use crate::session::command::{EditCommand, EditOptions, InlineCommand};
use crate::session::documents::Outcome;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;

pub fn execute(workspace: &mut Workspace, command: InlineCommand, mesh: InlineMesh) -> Result<Outcome> {
    match command {
        InlineCommand::Load { name, fix, dry_run } => {
            let load = EditCommand::LoadInline { mesh: Box::new(mesh), name, fix };
            edit::edit(workspace, &load, &EditOptions { dry_run, output: None }, &|_| Vec::new())
        }
        InlineCommand::Check(options) => {
            check::check(workspace, &options, Some(&mesh)).map(Box::new).map(Outcome::Check)
        }
        InlineCommand::Mend(choice) => mend::of_inline_mesh(workspace, &mesh, &choice),
        InlineCommand::Pull => pull_edits(workspace, &mesh).map(Outcome::Pull),
        InlineCommand::Underfoot => underfoot(workspace, &mesh).map(|triangle| Outcome::Underfoot { triangle }),
    }
}

/// As a scene of the project in the current folder.
pub fn scene_of(workspace: &Workspace, mesh: &InlineMesh) -> Result<(Scene, Vec<SentTriangle>)> {
    let choice = Project::of_current_folder()?.complete(&workspace.settings.choice);
    let (mut scene, origins) = mesh.read(choice.engine.unwrap_or_default().game())?;
    choice.apply_to(&mut scene);
    Ok((scene, origins))
}

/// The edits since the scene's last load.
fn pull_edits(workspace: &mut Workspace, mesh: &InlineMesh) -> Result<PullDocument> {
    let source = OpenSource::open(workspace)?;
    let scene = source.scene_with_notes(workspace)?;
    let (file, origins) = mesh.read(scene.engine().game())?;
    let Some(history) = source.history(workspace, &scene)? else { return Ok(PullDocument::default()) };
    let loaded = history.edits_since_load().iter().fold(history.clone(), |later, _| later.at(later.parent()));
    let (before, after) = (history.mesh_at(loaded.position)?, history.mesh_at(history.position)?);
    Ok(pull::pull(&before, &after, &file.mesh, &origins))
}

fn underfoot(workspace: &mut Workspace, mesh: &InlineMesh) -> Result<usize> {
    let (scene, player) = OpenSource::open(workspace)?.scene_with_actors(workspace)?;
    let Some(floor) = player.and_then(|player| player.floor?.scene()) else {
        bail!("Link has no floor of the scene's below him");
    };
    let (file, origins) = mesh.read(scene.engine().game())?;
    match Diff::between(&scene.mesh, &file.mesh).successor.get(floor) {
        Some(&Some(twin)) => Ok(origins[twin].sent_triangle),
        _ => bail!("Link is above triangle {floor} of the game, and the model has no face in its place"),
    }
}
