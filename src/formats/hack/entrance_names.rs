//! From a name in a hack's project to the number of an entrance or a scene.

use super::{Layout, numbered_folders, row_of, table_lines, table_rows};
use crate::{Result, text};
use std::collections::BTreeSet;
use std::path::Path;

/// A table with more distinct conditions than this is not numbered.
const MOST_CONDITIONS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NamedPlace {
    Entrance(u16),
    Scene(u16),
}

/// A row of `entrance_table.h`.
struct EntranceRow {
    name: String,
    scene: String,
    spawn: Option<u8>,
    /// The conditions that it stands under, by their numbers, each with whether it must hold.
    conditions: Vec<(usize, bool)>,
}

/// `spawns` are those of the running game's entrances, in their order. A decompilation's rows are numbered by them, since
/// only its build knows which `#if` holds.
pub(super) fn place_named(top: &Path, layout: Layout, name: &str, spawns: &[u8]) -> Result<NamedPlace> {
    let is_it = |other: &str| other.eq_ignore_ascii_case(name);
    let unknown = || error!("{} has no entrance or scene named `{}`", top.display(), text::one_line(name));
    if layout != Layout::Decompilation {
        let mut folders = numbered_folders(top.join("rom/scene")).chain(numbered_folders(top.join("scene")));
        return folders
            .find(|folder| is_it(&folder.name))
            .map(|folder| NamedPlace::Scene(folder.number))
            .ok_or_else(unknown);
    }
    let scenes = table_rows(top, "scene_table.h", "DEFINE_SCENE");
    let is_the_scene = |row: &Vec<String>| row.iter().take(3).any(|word| is_it(word) && word != "none");
    let scene = scenes.iter().position(is_the_scene);
    let (rows, conditions) = entrance_rows(top);
    // Majora's Mask's has no table of entrances, and no conditions among its scenes.
    if rows.is_empty() {
        return scene.map(|id| NamedPlace::Scene(id as u16)).ok_or_else(unknown);
    }
    let leads_to_the_scene =
        |row: &EntranceRow| scene.is_some_and(|scene| scenes[scene].contains(&row.scene)) && row.spawn == Some(0);
    let is_wanted = |row: &EntranceRow| is_it(&row.name) || leads_to_the_scene(row);
    if !rows.iter().any(is_wanted) {
        return Err(unknown());
    }
    let number_if = |holding: usize| {
        let is_built =
            |row: &&EntranceRow| row.conditions.iter().all(|&(number, holds)| (holding >> number & 1 == 1) == holds);
        let built: Vec<&EntranceRow> = rows.iter().filter(is_built).collect();
        let is_the_games = built.len() <= spawns.len()
            && built.iter().zip(spawns).all(|(row, &spawn)| row.spawn.is_none_or(|own| own == spawn));
        built.into_iter().position(is_wanted).filter(|_| is_the_games)
    };
    let assignments = if conditions <= MOST_CONDITIONS { 1 << conditions } else { 0 };
    match Vec::from_iter((0..assignments).filter_map(number_if).collect::<BTreeSet<usize>>())[..] {
        [number] => Ok(NamedPlace::Entrance(number as u16)),
        _ => bail!(
            "the running game was not built with `{}` where entrance_table.h has it. Build it again, or give the number",
            text::one_line(name)
        ),
    }
}

/// With the number of distinct conditions.
fn entrance_rows(top: &Path) -> (Vec<EntranceRow>, usize) {
    let (mut rows, mut known, mut open) = (Vec::new(), Vec::<String>::new(), Vec::<(usize, bool)>::new());
    for line in table_lines(top, "entrance_table.h").lines() {
        let directive = line.trim().strip_prefix('#').unwrap_or_default().trim();
        if directive.starts_with("elif") || directive == "endif" {
            open.pop();
        }
        if directive.starts_with("if") || directive.starts_with("elif") {
            let number = known.iter().position(|other| other == directive).unwrap_or(known.len());
            known.extend((number == known.len()).then(|| directive.to_owned()));
            open.push((number, true));
        } else if let Some((_, holds)) = open.last_mut().filter(|_| directive == "else") {
            *holds = false;
        } else if let Some([name, scene, spawn, ..]) = row_of(line, "DEFINE_ENTRANCE").as_deref() {
            let conditions = open.iter().copied().take(MOST_CONDITIONS).collect();
            rows.push(EntranceRow {
                name: name.clone(),
                scene: scene.clone(),
                spawn: text::number(spawn).ok(),
                conditions,
            });
        }
    }
    (rows, known.len())
}
