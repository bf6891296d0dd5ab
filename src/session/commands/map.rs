//! `map`: the scene from above, with its findings and what a walk of it gives.

use super::save::{source_apart_from, write_file};
use crate::check::{self, FindingFilter, Findings, Project, WalkOptions, WalkStatus};
use crate::formats::outputs::OutputKind;
use crate::render::{PlayerMark, sheet};
use crate::session::command::MapOptions;
use crate::session::documents::WroteDocument;
use crate::session::event::Event;
use crate::session::source::start_at;
use crate::session::workspace::Workspace;
use crate::{Result, text};
use std::path::Path;

pub fn map(workspace: &mut Workspace, path: &Path, options: &MapOptions) -> Result<WroteDocument> {
    let source = source_apart_from(workspace, path, OutputKind::Map)?.with_rooms();
    let (mut scene, player) = source.scene_with_actors(workspace)?;
    let filter = FindingFilter::without_baseline(match &source.file {
        Some(opened) => opened.file.project.clone(),
        None => Project::of_current_folder()?,
    });
    let is_never_played =
        options.explore.as_ref().is_some_and(|walk| walk.from.is_empty()) && filter.is_never_played(&scene);
    let mut status = WalkStatus::Off;
    if let Some(walk) = options.explore.clone().filter(|_| !is_never_played) {
        walk.tell_game(&mut scene);
        let progress = |progress| workspace.tell(Event::Progress(progress));
        status = check::walk(
            &scene,
            &filter.project,
            WalkOptions { player: player.map(start_at), ..walk },
            &options.interrupt,
            &progress,
        )?;
    }
    let note = match &status {
        _ if is_never_played => {
            Some("the map shows no walk, as plumb64.toml says that the scene is never played".into())
        }
        WalkStatus::Failed(why) if options.explore.as_ref().is_some_and(|walk| !walk.from.is_empty()) => {
            return Err(why.clone());
        }
        WalkStatus::Failed(why) => Some(format!("the map shows no walk: {why}; --from X Y Z would add a walk")),
        WalkStatus::Finished(result) if result.is_cut_short => Some(format!(
            "the walk was cut short at {} places: he may reach more floor, and traps and exits were not judged",
            result.places
        )),
        _ => None,
    };
    let findings = Findings::of_scene(&scene, status, &filter);

    let file_name =
        workspace.files().first().and_then(|file| file.file_name()).map(|name| name.to_string_lossy().into());
    let sheet = sheet::Sheet {
        title: &text::join([file_name, scene.id.map(|id| format!("scene {id:#04X}"))].into_iter().flatten(), ", "),
        mesh: &scene.mesh,
        game: scene.engine().game(),
        findings: &findings,
        moving: &scene.moving,
        player: player.map(|player| PlayerMark { position: player.position, facing: player.facing }),
        colouring: options.colouring,
    };
    let wrote = write_file(workspace, path, OutputKind::Map, sheet.to_svg().as_bytes())?;
    Ok(WroteDocument { notes: Vec::from_iter(note), ..wrote })
}
