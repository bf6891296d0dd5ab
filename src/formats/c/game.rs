//! Telling the game from the names that C uses.
//!
//! HackerOoT has taken over the commands for animated materials and actors' cutscenes, so those tell nothing.

use super::includes::included_names;
use super::table::Item;
use super::unit::{RecordType, Unit};
use crate::collision::Game;

const INCLUDES_OF_MM: [&str; 4] = ["z64keyframe.h", "z64schedule.h", "z64subs.h", "scene_texture_0"];

fn game_of_name(name: &[u8]) -> Option<Game> {
    match name {
        b"SPAWN_ROT_FLAGS"
        | b"ENTRANCE"
        | b"SCENE_CMD_SET_REGION_VISITED"
        | b"SCENE_CMD_CUTSCENE_SCRIPT_LIST"
        | b"SCENE_CMD_MAP_DATA"
        | b"SCENE_CMD_MAP_DATA_CHESTS"
        | b"SCENE_CMD_MINIMAP_INFO"
        | b"SCENE_CMD_MINIMAP_COMPASS_ICON_INFO"
        | b"SURFACE_MATERIAL_DIRT_SHALLOW"
        | b"SURFACE_MATERIAL_SNOW" => Some(Game::Mm),
        b"SCENE_CMD_MISC_SETTINGS" | b"SCENE_CMD_CUTSCENE_DATA" | b"SURFACE_MATERIAL_JABU" => Some(Game::Oot),
        _ => None,
    }
}

/// Each game's macro has its own number of arguments, so a file builds in only one of them.
fn game_of_skybox(command: Item) -> Option<Game> {
    if command.first() != b"SCENE_CMD_SKYBOX_SETTINGS" {
        return None;
    }
    match command.parts().len() {
        3 => Some(Game::Oot),
        4 => Some(Game::Mm),
        _ => None,
    }
}

/// `None` if the files have the names of neither game, or of both.
pub fn game_of(units: &[&Unit]) -> Option<Game> {
    let mut signs = Vec::new();
    for unit in units {
        let mut commands = unit.tables.iter().flat_map(|table| Item::of(unit, table).parts());
        if let Some(game) = commands.find_map(game_of_skybox) {
            return Some(game);
        }
        let surfaces = unit.declarations.iter().filter(|array| array.kind == RecordType::Surface);
        let tokens = unit.tables.iter().chain(surfaces).flat_map(|array| &array.body);
        signs.extend(tokens.filter_map(|token| game_of_name(unit.sources.text(token.text()))));
        let mut includes = unit.sources.files.iter().flat_map(|file| included_names(&file.bytes));
        if includes.any(|name| INCLUDES_OF_MM.iter().any(|part| name.contains(part))) {
            signs.push(Game::Mm);
        }
    }
    signs.first().copied().filter(|first| signs.iter().all(|game| game == first))
}
