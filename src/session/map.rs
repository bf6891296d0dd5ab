//! `map`: the scene from above, with its findings and what a walk of it gives.

use super::check::Interrupt;
use super::command::MapOptions;
use super::documents::WroteDocument;
use super::event::Event;
use super::exploring::{self, ExploreOptions};
use super::save::{subject_apart_from, write_file};
use super::subject::Subject;
use super::workspace::Workspace;
use crate::explore::WalkResult;
use crate::formats::outputs::OutputKind;
use crate::render::{PlayerMark, svg};
use crate::{Result, text};
use std::path::Path;

pub fn map(workspace: &mut Workspace, path: &Path, options: &MapOptions) -> Result<WroteDocument> {
    let subject = subject_apart_from(workspace, path, OutputKind::Map)?;
    let file_name =
        workspace.files().first().and_then(|file| file.file_name()).map(|name| name.to_string_lossy().into());
    let scene = subject.scene_id().map(|id| format!("scene {id:#04X}"));
    let (pools, player) = subject.actors()?;
    let findings = subject.findings(workspace);
    let mut notes = Vec::new();
    let exploration = match options.explore {
        Some(explore) => walk(workspace, &subject, explore, &options.interrupt, &mut notes)?,
        None => None,
    };
    options.interrupt.fail_if_requested()?;
    let sheet = svg::Sheet {
        title: &text::join([file_name, scene].into_iter().flatten(), ", "),
        mesh: subject.mesh(),
        game: subject.engine().game(),
        findings: &findings,
        moving: &pools.moving,
        player: player.map(|player| PlayerMark { position: player.position, facing: player.facing }),
        colouring: options.colouring,
        walk: exploration.as_ref(),
    };
    Ok(WroteDocument { notes, ..write_file(workspace, path, OutputKind::Map, sheet.to_svg().as_bytes())? })
}

/// A scene that cannot be walked from its own starts still gets its map, with a note. `None` also if it was interrupted.
fn walk(
    workspace: &Workspace,
    subject: &Subject,
    options: ExploreOptions,
    interrupt: &Interrupt,
    notes: &mut Vec<String>,
) -> Result<Option<WalkResult>> {
    let expedition = exploring::of_subject(subject, &workspace.settings.choice, options)?;
    if expedition.starts.is_empty() {
        notes.push("it has no spawn to start from; --from X Y Z would add a walk to the map".into());
        return Ok(None);
    }
    let walked = expedition.explore(&mut |places| {
        workspace.tell(Event::Walking { places: Some(places) });
        interrupt.fail_if_requested().is_ok()
    });
    workspace.tell(Event::Walking { places: None });
    match &walked {
        Err(why) if options.from.is_none() => {
            notes.push(format!("the map shows no walk: {why}"));
            return Ok(None);
        }
        Ok(Some(WalkResult { is_cut_short: true, places, .. })) => notes.push(format!(
            "the walk was cut short at {places} places: he may reach more floor, and traps and exits were not judged"
        )),
        _ => {}
    }
    walked
}
