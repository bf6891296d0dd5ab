//! From an exit's entrance to the scene and the spawn that it names.

use super::{Layout, entries_of, numbered_folders, table_rows};
use crate::collision::Engine;
use crate::formats::{c, encoding, zscene};
use crate::level::{Destination, Exit};
use crate::{files, text};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Where a decompilation keeps the scenes that are not the game's own, and how deep in there.
const SCENE_FOLDERS: [&str; 2] = ["assets/scenes", "mod_assets/scenes"];
const DEEPEST: usize = 4;

/// Entrances and scenes go by their constants in a decompilation, and by their numbers in z64rom.
#[derive(Debug, Default)]
pub(super) struct Entrances {
    /// The scene and the spawn of each.
    entrances: HashMap<String, (String, usize)>,
    scenes: HashMap<String, OwnScene>,
}

#[derive(Debug, Default)]
struct OwnScene {
    name: String,
    /// Each that may have its commands. There is none for a scene of the game's own.
    files: Vec<PathBuf>,
    spawns: OnceLock<Option<usize>>,
}

impl Entrances {
    pub fn read(top: &Path, layout: Layout) -> Self {
        match layout {
            Layout::Decompilation => Self::of_decompilation(top),
            Layout::Z64rom => Self::of_z64rom(top),
            Layout::Zzromtool => Self::default(),
        }
    }

    fn of_decompilation(top: &Path) -> Self {
        let mut paths: Vec<PathBuf> = SCENE_FOLDERS.iter().map(|folder| top.join(folder)).collect();
        let mut files: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for _ in 0..DEEPEST {
            paths = paths.iter().filter(|path| path.extension().is_none()).flat_map(|path| entries_of(path)).collect();
            for path in &paths {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if let Some(scene) = name.strip_suffix("_main.c").or(name.strip_suffix(".c")) {
                    files.entry(scene.to_owned()).or_default().push(path.clone());
                }
            }
        }
        let scene = |row: Vec<String>| {
            let [name, _, constant, ..] = &row[..] else { return None };
            let files = files.get(name).cloned().unwrap_or_default();
            Some((constant.clone(), OwnScene { name: name.clone(), files, ..OwnScene::default() }))
        };
        let entrance = |row: Vec<String>| {
            let [constant, scene, spawn, ..] = &row[..] else { return None };
            Some((constant.clone(), (scene.clone(), text::number(spawn).ok()?)))
        };
        Self {
            entrances: table_rows(top, "entrance_table.h", "DEFINE_ENTRANCE")
                .into_iter()
                .filter_map(entrance)
                .collect(),
            scenes: table_rows(top, "scene_table.h", "DEFINE_SCENE").into_iter().filter_map(scene).collect(),
        }
    }

    fn of_z64rom(top: &Path) -> Self {
        let table = encoding::read(&top.join("src/entrance_table.toml")).unwrap_or_default();
        let entrance = |line: &str| {
            let mut numbers =
                line.split(['=', '[', ',']).filter(|part| !part.trim().is_empty()).map(text::number::<u16>);
            let [entrance, scene, spawn] = [numbers.next()?.ok()?, numbers.next()?.ok()?, numbers.next()?.ok()?];
            Some((entrance.to_string(), (scene.to_string(), spawn.into())))
        };
        let scenes = numbered_folders(top.join("rom/scene")).map(|folder| {
            let mut files = entries_of(&folder.path);
            files.retain(|path| path.extension().is_some_and(|end| end == "zscene"));
            let name = format!("scene {:#04X}, {}", folder.number, folder.name);
            (folder.number.to_string(), OwnScene { name, files, ..OwnScene::default() })
        });
        Self { entrances: table.lines().filter_map(entrance).collect(), scenes: scenes.collect() }
    }

    pub fn destination_of(&self, exit: &Exit) -> Option<Destination> {
        let key = exit.name.clone().or(exit.entrance.map(|entrance| entrance.to_string()))?;
        let (scene, spawn) = match text::number::<u32>(&key) {
            // One of z64rom's wide exits has them in its lowest bits.
            Ok(wide) if wide > 0xFFFF => ((wide & 0xFF).to_string(), (wide >> 8) as usize & 0x1F),
            _ => self.entrances.get(&key).filter(|_| !exit.may_be_padding)?.clone(),
        };
        let scene = self.scenes.get(&scene)?;
        // Every scene has a first spawn, so most exits need no other file.
        let spawns = (spawn > 0)
            .then(|| *scene.spawns.get_or_init(|| scene.files.iter().filter_map(|path| spawn_count(path)).max()));
        Some(Destination { scene: scene.name.clone(), spawn, spawns: spawns.flatten() })
    }
}

fn spawn_count(path: &Path) -> Option<usize> {
    if path.extension().is_some_and(|end| end == "c") {
        return c::spawn_count(path);
    }
    let scene = zscene::Binary::scene(&files::read(path, zscene::SEGMENT_SIZE).ok()?)?;
    let headers = scene
        .header_names()
        .into_iter()
        .filter_map(|name| Some(scene.read_with_level(Some(&name), Some(Engine::Z64rom)).ok()?.level.headers));
    headers.flatten().filter_map(|header| Some(header.spawns?.len())).max()
}
