//! `report`: what some playtests' logs hold, and the page made of them.

use super::documents::{IncidentRow, PlayedScene, PlaytestsDocument};
use super::save::write_file;
use super::workspace::{Workspace, spare_inputs};
use crate::error::{Context, Result};
use crate::files;
use crate::playtest::{Summary, log};
use crate::render::page;
use std::path::{Path, PathBuf};

pub fn report(workspace: &Workspace, logs: &[PathBuf], page_path: Option<&Path>) -> Result<PlaytestsDocument> {
    let mut summary = Summary::default();
    for path in logs {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        summary.add(&name, &files::read(path, log::FILE_LIMIT)?).context(path.display())?;
    }
    summary.notes.iter().for_each(|words| workspace.note(words));
    let mut document = PlaytestsDocument {
        incidents: Vec::new(),
        scenes: Vec::new(),
        frames: summary.scenes.iter().map(|scene| scene.frames).sum(),
        missed_frames: summary.missed,
        page: None,
    };
    for scene in &summary.scenes {
        for (log, incident) in &scene.incidents {
            document.incidents.push(IncidentRow { log: Some(log.to_string()), ..IncidentRow::of(incident) });
        }
        let (floors_visited, floors) = scene.coverage();
        document.scenes.push(PlayedScene {
            game: scene.game,
            scene_id: scene.scene_id,
            scene_name: scene.name.clone(),
            frames: scene.frames,
            floors,
            floors_visited,
        });
    }
    if let Some(path) = page_path {
        spare_inputs(logs, path)?;
        document.page = Some(write_file(path, page::html(&summary).as_bytes())?);
    }
    Ok(document)
}
