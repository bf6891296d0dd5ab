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
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

/// So many builds, those that were played the longest, are searched for leaks.
const MOST_WALKS: usize = 24;

pub fn report(workspace: &Workspace, logs: &[PathBuf], page_path: Option<&Path>) -> Result<PlaytestsDocument> {
    if let Some(path) = page_path {
        spare_inputs(logs, path)?;
        check_output(workspace, path, OutputKind::Report)?;
    }
    let mut summary = Summary::default();
    for (number, path) in logs.iter().enumerate() {
        let name = name_of(path);
        if let Some(whole) = log_that_holds(logs, number) {
            summary.notes.push(format!("{name} is counted once, as all of it is in {} too", name_of(whole)));
            continue;
        }
        summary.add(&name, &files::read(path, log::FILE_LIMIT)?).context(path.display())?;
    }
    summary.notes.iter().for_each(|words| workspace.note(words));
    let (mut walks, mut page) = (Vec::new(), None);
    if let Some(path) = page_path {
        walks = explore(&summary.scenes, &workspace.filter());
        page = Some(write_file(workspace, path, OutputKind::Report, page::html(&summary, &walks)?.as_bytes())?);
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

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Another that is counted in place of this one: an earlier copy, or a longer log that starts with it, as one does that
/// was copied while it was being recorded.
fn log_that_holds(logs: &[PathBuf], number: usize) -> Option<&PathBuf> {
    let rank = |number: usize| {
        let about = logs[number].metadata().ok().filter(|about| about.is_file() && about.len() > 0)?;
        Some((about.len(), Reverse(number)))
    };
    let bytes = |path: &Path| File::open(path).map(|file| BufReader::new(file).bytes().map_while(|byte| byte.ok()));
    let own = rank(number)?;
    let starts_with_it = |other: &&PathBuf| match (bytes(&logs[number]), bytes(other)) {
        (Ok(start), Ok(whole)) => start.eq(whole.take(own.0 as usize)),
        _ => false,
    };
    let is_in_limits = own.0 <= log::FILE_LIMIT as u64;
    (0..logs.len())
        .filter(|&other| is_in_limits && rank(other) > Some(own))
        .map(|other| &logs[other])
        .find(starts_with_it)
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
        probably_mended_in: group.mended_in.map(|later| summary.scenes[later].build.clone()),
    })
}

fn played_scene(scene: &SceneSummary, walk: Option<&UnmetLeaks>) -> PlayedScene {
    let leaks = |walk: &UnmetLeaks| {
        let leaks = walk.leaks.iter().cloned();
        leaks
            .map(|leak| UnmetLeak {
                id: leak.listing.id.to_string(),
                warp: unmet::warp_command(&leak),
                route: leak.route,
                position: leak.position,
                triangles: leak.triangles,
                message: leak.message,
            })
            .collect()
    };
    let visited = scene.floor_visited(None);
    PlayedScene {
        game: scene.game,
        scene_id: scene.scene_id,
        scene_name: scene.name.clone(),
        build: scene.build.clone(),
        roms: scene.roms.iter().cloned().collect(),
        first_played: scene.played.map(|[first, _]| first),
        last_played: scene.played.map(|[_, last]| last),
        frames: scene.frames,
        floors: visited.triangles,
        floors_visited: visited.triangles_stood_on,
        floor_visited: visited.share,
        unmet_leaks: walk.map(leaks),
    }
}
