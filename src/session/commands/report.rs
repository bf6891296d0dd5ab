//! `report`: what some playtests' logs hold, and the page made of them.

use super::save::{check_output, write_file};
use crate::check::FindingFilter;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::outputs::OutputKind;
use crate::playtest::{IncidentGroup, SceneSummary, Summary, UnmetLeaks, log, ranked, unmet};
use crate::render::page;
use crate::session::documents::{CauseRow, IncidentRow, LogRow, PlayedScene, PlaytestsDocument, UnmetLeak};
use crate::session::workspace::{Workspace, spare_inputs};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// So many builds, those that were played the longest, are searched for leaks.
const MOST_WALKS: usize = 24;

pub fn report(workspace: &Workspace, logs: &[PathBuf], page_path: Option<&Path>) -> Result<PlaytestsDocument> {
    if let Some(path) = page_path {
        spare_inputs(logs, path)?;
        check_output(workspace, path, OutputKind::Report)?;
    }
    let mut summary = Summary::default();
    for path in logs {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        summary.add(&name, &files::read(path, log::FILE_LIMIT)?).context(path.display())?;
    }
    summary.notes.iter().for_each(|words| workspace.note(words));
    let (mut walks, mut page) = (Vec::new(), None);
    if let Some(path) = page_path {
        walks = explore(&summary.scenes, &workspace.filter());
        page = Some(write_file(workspace, path, OutputKind::Report, page::html(&summary, &walks).as_bytes())?);
    }
    let scene = |(number, scene)| played_scene(scene, walks.get(number).and_then(Option::as_ref));
    let log = |log: &crate::playtest::LogSummary| LogRow {
        log: log.name.clone(),
        tester: log.tester.clone(),
        started: log.started,
    };
    Ok(PlaytestsDocument {
        causes: ranked(&summary).iter().filter_map(|group| cause_row(&summary, group)).collect(),
        incidents: incident_rows(&summary),
        scenes: summary.scenes.iter().enumerate().map(scene).collect(),
        logs: summary.logs.iter().map(log).collect(),
        frames: summary.scenes.iter().map(|scene| scene.frames).sum(),
        missed_frames: summary.missed,
        page,
    })
}

fn explore(scenes: &[SceneSummary], filter: &FindingFilter) -> Vec<Option<UnmetLeaks>> {
    let mut chosen: Vec<usize> = (0..scenes.len()).filter(|&scene| scenes[scene].mesh.is_some()).collect();
    chosen.sort_by_key(|&scene| Reverse(scenes[scene].frames));
    chosen.truncate(MOST_WALKS);
    (0..scenes.len())
        .map(|scene| chosen.contains(&scene).then(|| unmet::leaks(&scenes[scene], filter)).flatten())
        .collect()
}

fn incident_rows(summary: &Summary) -> Vec<IncidentRow> {
    let mut rows = Vec::new();
    for scene in &summary.scenes {
        for logged in &scene.incidents {
            let tester = &summary.testers[logged.tester];
            rows.push(IncidentRow {
                log: Some(logged.log.to_string()),
                tester: tester.is_named.then(|| tester.name.clone()),
                build: Some(scene.build.clone()),
                ..IncidentRow::of(&logged.incident)
            });
        }
    }
    rows
}

fn cause_row(summary: &Summary, group: &IncidentGroup) -> Option<CauseRow> {
    let scene = &summary.scenes[group.scene];
    Some(CauseRow {
        diagnosis: group.diagnosis()?.clone(),
        game: scene.game,
        scene_id: scene.scene_id,
        build: scene.build.clone(),
        testers: group.testers().into_iter().map(|tester| summary.testers[tester].name.clone()).collect(),
        incidents: group.members.len(),
    })
}

fn played_scene(scene: &SceneSummary, walk: Option<&UnmetLeaks>) -> PlayedScene {
    let leaks = |walk: &UnmetLeaks| {
        let leaks = walk.leaks.iter().cloned();
        leaks
            .map(|leak| UnmetLeak {
                id: leak.listing.id.to_string(),
                position: leak.position,
                triangles: leak.triangles,
                message: leak.message,
            })
            .collect()
    };
    let visited = scene.floor_visited();
    PlayedScene {
        game: scene.game,
        scene_id: scene.scene_id,
        scene_name: scene.name.clone(),
        build: scene.build.clone(),
        roms: scene.roms.iter().cloned().collect(),
        frames: scene.frames,
        floors: visited.triangles,
        floors_visited: visited.triangles_stood_on,
        floor_visited: visited.share,
        unmet_leaks: walk.map(leaks),
    }
}
