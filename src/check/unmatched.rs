//! The entries of baselines and of `plumb64.toml` that no longer match anything, as far as a run can tell.

use super::baseline::{AcceptedFindings, shown};
use super::judged::JudgedScenes;
use super::{CheckDocument, Project, SceneRow};
use crate::collision::Rule;
use crate::files::real_path;
use crate::formats::baseline::BaselineEntry;
use crate::formats::settings::{self, SceneSettings};
use crate::level::FileKind;
use crate::text;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Serialize, JsonSchema)]
pub struct UnmatchedEntry {
    /// The baseline or the `plumb64.toml` that has it.
    pub source: String,
    /// Which entry it is, in words.
    pub entry: String,
    pub rule: Option<String>,
    /// A baseline's file, or a `[[scene]]`'s path.
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    pub reason: Option<String>,
}

/// `searched` are the folders of which every scene was checked.
pub(super) fn entries(document: &CheckDocument, searched: &[PathBuf]) -> Vec<UnmatchedEntry> {
    let mut by_baseline: BTreeMap<&Path, (&AcceptedFindings, Vec<&SceneRow>)> = BTreeMap::new();
    let mut by_project: BTreeMap<&Path, (&Project, Vec<&SceneRow>)> = BTreeMap::new();
    for scene in &document.scenes {
        if let Some(baseline) = &scene.judged.filter.baseline {
            by_baseline.entry(&baseline.path).or_insert((baseline, Vec::new())).1.push(scene);
        }
        let project = &scene.judged.filter.project;
        if searched.iter().any(|folder| project.folder.starts_with(folder)) {
            by_project.entry(&project.folder).or_insert((project, Vec::new())).1.push(scene);
        }
    }
    let of_baselines =
        by_baseline.into_values().flat_map(|(baseline, scenes)| of_baseline(baseline, &scenes, searched));
    of_baselines.chain(by_project.into_values().flat_map(|(project, scenes)| of_settings(project, &scenes))).collect()
}

fn of_baseline(baseline: &AcceptedFindings, scenes: &[&SceneRow], searched: &[PathBuf]) -> Vec<UnmatchedEntry> {
    let judged = JudgedScenes::of(scenes.iter().copied(), &baseline.folder);
    let in_use: HashSet<usize> = scenes.iter().flat_map(|scene| &scene.judged.entries_in_use).copied().collect();
    let is_gone = |file: &String| {
        let path = baseline.folder.join(file);
        let nearest = path.ancestors().find(|above| above.exists()).filter(|&nearest| nearest != path);
        nearest.map(real_path).is_some_and(|nearest| searched.iter().any(|folder| nearest.starts_with(folder)))
    };
    let unused =
        baseline.entries.iter().enumerate().filter(|(index, _)| !in_use.contains(index)).map(|(_, entry)| entry);
    let source = shown(&baseline.path);
    let row = |entry: &BaselineEntry| UnmatchedEntry {
        source: source.clone(),
        entry: entry_in_words(entry),
        rule: Some(entry.rule.clone()),
        file: entry.file.clone(),
        scene_id: entry.scene_id,
        reason: entry.reason.clone(),
    };
    unused.filter(|entry| judged.has_judged(entry) || entry.file.as_ref().is_some_and(is_gone)).map(row).collect()
}

fn entry_in_words(entry: &BaselineEntry) -> String {
    let parts = [
        Some(entry.rule.clone()),
        entry.boxes().first().map(|first| format!("at {}", text::point(first.middle().map(f32::round)))),
        entry.file.as_ref().map(|file| format!("in {file}")),
        entry.scene_id.map(|id| format!("in scene {id:#04X}")),
    ];
    text::join(parts.into_iter().flatten(), " ")
}

/// `scenes` are all that the project's folder has.
fn of_settings(project: &Project, scenes: &[&SceneRow]) -> Vec<UnmatchedEntry> {
    let row = |entry: String, rule: Option<&String>, scene: Option<&SceneSettings>| UnmatchedEntry {
        source: shown(&project.folder.join(settings::FILE_NAME)),
        entry,
        rule: rule.cloned(),
        file: scene.and_then(|scene| scene.path.clone()),
        scene_id: scene.and_then(|scene| scene.id),
        reason: None,
    };
    let mut rows = Vec::new();
    for rule in project.settings.allow.iter().filter(|rule| is_never_found(rule, scenes)) {
        rows.push(row(format!("allow `{rule}`"), Some(rule), None));
    }
    for (index, entry) in project.settings.scenes.iter().enumerate() {
        let mut fitting = scenes.to_vec();
        fitting.retain(|scene| project.fits(index, scene.real_path.as_deref(), scene.scene_id));
        let names = [entry.path.clone(), entry.id.map(|id| format!("{id:#04X}"))];
        let name = format!("[[scene]] {}", text::join(names.into_iter().flatten(), " "));
        // An id may be meant for the running game, and a path for a ROM, which no search finds.
        if fitting.is_empty() && entry.id.is_none() && !project.names_a_file(index) {
            rows.push(row(format!("{name}, which fits no scene"), None, Some(entry)));
        }
        for rule in entry.allow.iter().filter(|rule| is_never_found(rule, &fitting)) {
            rows.push(row(format!("allow `{rule}` of {name}"), Some(rule), Some(entry)));
        }
    }
    rows
}

/// It was looked for in each of these scenes, and found in none.
fn is_never_found(name: &str, scenes: &[&SceneRow]) -> bool {
    let Ok(rule) = name.parse::<Rule>() else { return false };
    let has_lookup = |scene: &&SceneRow| scene.kind == FileKind::Dump;
    let lacks_it = |scene: &&SceneRow| {
        let is_never_walked = scene.is_actor || scene.judged.is_never_played;
        !scene.judged.left_out.contains(&rule) && (is_never_walked || scene.judged.has_looked_for(rule, None))
    };
    scenes.iter().any(|scene| scene.judged.has_looked_for(rule, None))
        && scenes.iter().all(lacks_it)
        && (rule != Rule::StaleLookup || scenes.iter().any(has_lookup))
}
