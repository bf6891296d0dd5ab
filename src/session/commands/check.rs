//! `check` and `explore`, and the findings that a load has changed.

use super::save::{check_output, write_file};
use crate::check::BaselineUse;
use crate::check::{CheckDocument, CheckOptions, Checker, FindingNews, PlayerStart, Project};
use crate::formats::Document;
use crate::formats::image::Image;
use crate::formats::inline_mesh::InlineMesh;
use crate::formats::outputs::OutputKind;
use crate::game::{AttachedGame, LiveCollision, Profiles};
use crate::level::Scene;
use crate::patch::Editor;
use crate::session::event::Event;
use crate::session::source::{OpenSource, UNFINISHED_EDIT, start_at};
use crate::session::workspace::{Overwrite, Workspace, spare_inputs};
use crate::{Result, text};
use std::path::PathBuf;

/// `mesh` is one that an editor has sent in place of the session's source.
pub fn check(workspace: &mut Workspace, options: &CheckOptions, mesh: Option<&InlineMesh>) -> Result<CheckDocument> {
    let BaselineUse::Write(path) = &options.baseline else { return check_source(workspace, options, mesh) };
    spare_inputs(&options.paths, path)?;
    check_output(workspace, path, OutputKind::Baseline)?;
    let document = check_source(workspace, options, mesh)?;
    // Only `--force` lets it near a file that the search has found, or that one includes.
    if workspace.settings.overwrite == Overwrite::Anything && path.exists() {
        for file in document.files.iter().map(PathBuf::from) {
            spare_inputs(&Document::open(&file).map_or(vec![file], |read| read.paths()), path)?;
        }
    }
    write_file(workspace, path, OutputKind::Baseline, document.new_baseline.as_bytes())?;
    Ok(document)
}

fn check_source(workspace: &mut Workspace, options: &CheckOptions, mesh: Option<&InlineMesh>) -> Result<CheckDocument> {
    if let Some(mesh) = mesh {
        return check_scene(workspace, options, super::inline::scene_of(workspace, mesh)?.0, None);
    }
    let paths = [workspace.files(), &options.paths].concat();
    if !paths.is_empty() {
        return check_paths(workspace, &CheckOptions { paths, ..options.clone() });
    }
    let (scene, player) = OpenSource::open(workspace)?.scene_with_actors(workspace)?;
    check_scene(workspace, options, scene, player.map(start_at))
}

pub fn check_paths(workspace: &Workspace, options: &CheckOptions) -> Result<CheckDocument> {
    let profiles: &Profiles = &workspace.profiles;
    let journal = workspace.journal();
    let saved_game = |image: &Image| {
        let game = AttachedGame::of_image(image, profiles)?;
        let source = OpenSource::of_game(game.clone());
        let (mut scene, player) = source.with_actors(source.scene()?)?;
        if journal.as_ref().is_ok_and(|journal| Editor::is_unfinished(&game, journal)) {
            scene.source.notes.push(UNFINISHED_EDIT.into());
        }
        Ok((scene, player.map(start_at)))
    };
    let checker = Checker::new(options, &workspace.settings.choice)?;
    let document = checker.check_paths(&saved_game, &|progress| workspace.tell(Event::Progress(progress)))?;
    document.notes_on_named_files.iter().for_each(|words| workspace.note(text::one_line(words)));
    Ok(document)
}

fn check_scene(
    workspace: &Workspace,
    options: &CheckOptions,
    scene: Scene,
    player: Option<PlayerStart>,
) -> Result<CheckDocument> {
    let progress = |progress| workspace.tell(Event::Progress(progress));
    Checker::new(options, &workspace.settings.choice)?.check_scene(
        scene,
        player,
        Project::of_current_folder()?,
        &progress,
    )
}

/// Checks both scenes, and so is for after the game has its mesh. `None` if the scene has been left since.
pub fn news_since(workspace: &Workspace, game: &AttachedGame, before: &LiveCollision) -> Option<FindingNews> {
    let (old, new) = (game.scene_of(before), game.scene_of(&game.collision().ok()?));
    Some(FindingNews::between(&old, &new, &workspace.filter(), workspace.settings.choice.scale))
}
