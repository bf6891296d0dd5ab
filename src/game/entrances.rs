//! The game's own tables of entrances and scenes. It checks neither, and crashes on a number that they lack.

use super::offsets::Offsets;
use super::{AttachedGame, SaveContext};
use crate::Result;
use crate::collision::Game;
use crate::formats::records::Fields;
use crate::memory::Addr;
use std::collections::BTreeMap;

const ROW: usize = 4;
/// Ocarina of Time adds the age and the time of day to an entrance, so each has this many rows.
const LAYERS: usize = 4;
/// Shorter runs of rows come about by chance.
const FEWEST_ROWS: usize = 64;
const FEWEST_SCENES: usize = 16;
const MOST_SCENES: usize = 256;
/// Majora's Mask has a record for each area, which points to a list of rows for each spawn.
const AREA: usize = 0xC;
const MOST_AREAS: usize = 128;
const MOST_SPAWNS: u8 = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entrance {
    pub scene: u16,
    pub spawn: u8,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EntranceTable {
    game: Game,
    pub rows: BTreeMap<u16, Entrance>,
    /// For each id, whether the ROM has a scene.
    has_scene: Vec<bool>,
}

impl Entrance {
    /// Its flags have the fade with which he leaves and the one with which he arrives.
    fn of_row(row: &[u8], is_signed: bool) -> Option<Self> {
        const FADES: u16 = 0x60;
        let (flags, scene) = (row.u16_at(2), if is_signed { (row[0] as i8).unsigned_abs() } else { row[0] });
        let has_fades = flags != 0 && flags & 0x7F < FADES && flags >> 7 & 0x7F < FADES;
        (has_fades && row[1] < MOST_SPAWNS).then_some(Self { scene: scene.into(), spawn: row[1] })
    }
}

impl EntranceTable {
    /// It is the one table in which the present entrance leads to the scene in play.
    pub fn find(game: &AttachedGame, save: SaveContext) -> Result<Self> {
        let (memory, (which, scene_id)) = (game.ram.read(Addr::BASE, game.ram.size)?, game.chain.key());
        let (mut tables, present) = match which {
            Game::Oot => (flat_tables(&memory), save.entrance.saturating_add(save.layer)),
            Game::Mm => (Vec::from_iter(nested_table(&memory, save.entrance, scene_id)), save.entrance & !0xF),
        };
        tables.retain(|rows| rows.get(&present).is_some_and(|row| row.scene == scene_id));
        tables.dedup();
        let Ok([rows]) = <[_; 1]>::try_from(tables) else {
            bail!("the game's table of entrances was not found for certain")
        };
        let has_scene = scene_table(game, &memory)?;
        Ok(Self { game: which, rows, has_scene })
    }

    /// Fails unless the game can load it at any age and time of day.
    pub fn verify(&self, entrance: u16) -> Result<Entrance> {
        let layers = if self.game == Game::Oot { LAYERS as u16 } else { 1 };
        for layer in 0..layers {
            let Some(row) = entrance.checked_add(layer).and_then(|number| self.rows.get(&number)) else {
                bail!("the game's table has no entrance {entrance:#06X}");
            };
            if self.has_scene.get(usize::from(row.scene)) != Some(&true) {
                bail!("entrance {entrance:#06X} leads to scene {:#04X}, which this ROM does not have", row.scene);
            }
        }
        Ok(self.rows[&entrance])
    }
}

/// Each long run of rows in which most are like the one before. It starts with all the layers of an entrance.
fn flat_tables(memory: &[u8]) -> Vec<BTreeMap<u16, Entrance>> {
    let rows: Vec<Option<Entrance>> = memory.chunks_exact(ROW).map(|row| Entrance::of_row(row, false)).collect();
    let table = |run: &[Option<Entrance>]| {
        let start = run.windows(LAYERS).position(|layers| layers.iter().all(|row| *row == layers[0]))?;
        let changes = run.windows(2).filter(|pair| pair[0] != pair[1]).count();
        (run.len() / 16..run.len() / 2)
            .contains(&changes)
            .then(|| (0..=u16::MAX).zip(run[start..].iter().flatten().copied()).collect())
    };
    rows.split(Option::is_none).filter(|run| run.len() >= FEWEST_ROWS).filter_map(table).collect()
}

/// The array of areas in which that of `entrance` leads to the scene. Where two areas lead there, a part of it fits too.
fn nested_table(memory: &[u8], entrance: u16, scene_id: u16) -> Option<BTreeMap<u16, Entrance>> {
    let follow = |pointer: u32, length: usize| {
        memory.get(Addr(pointer).offset()..)?.get(..length).filter(|_| pointer.is_multiple_of(2))
    };
    // The game negates some ids, and so has none past 127 unless a hack has changed that.
    let is_signed = scene_id < 0x80;
    let spawns_of = |at: usize| -> Option<Vec<Entrance>> {
        let area = memory.get(at..at + AREA)?;
        match area.u32_at(0).to_be_bytes() {
            [0, 0, 0, 0] if area.u32_at(4) == 0 => Some(Vec::new()),
            [count @ 1..=MOST_SPAWNS, 0, 0, 0] => {
                let lists = follow(area.u32_at(4), 4 * usize::from(count))?.chunks_exact(4);
                lists.map(|list| Entrance::of_row(follow(list.u32_at(0), ROW)?, is_signed)).collect()
            }
            _ => None,
        }
    };
    let table_with = |own: usize| {
        spawns_of(own)?.iter().find(|row| row.scene == scene_id)?;
        let start = own.checked_sub(AREA * usize::from(entrance >> 9))?;
        let areas: Vec<Vec<Entrance>> = (0..MOST_AREAS).map_while(|number| spawns_of(start + AREA * number)).collect();
        let numbered = |(area, spawns): (u16, Vec<Entrance>)| {
            (0..).zip(spawns).map(move |(spawn, row): (u16, _)| (area << 9 | spawn << 4, row))
        };
        (areas.len() >= FEWEST_SCENES && !areas[0].is_empty()).then(|| (0..).zip(areas).flat_map(numbered).collect())
    };
    (0..memory.len()).step_by(4).filter(|&at| memory[at] != 0).filter_map(table_with).max_by_key(BTreeMap::len)
}

/// The PlayState points to the row of its own scene. Each row starts with the scene's place in the ROM, or with zeroes.
fn scene_table(game: &AttachedGame, memory: &[u8]) -> Result<Vec<bool>> {
    const LARGEST_ROM: u32 = 0x1000_0000;
    const LARGEST_SCENE: u32 = 0x80_0000;
    let (size, id) = (Offsets::of(game.chain.layout.engine).scene_table_row, usize::from(game.chain.scene_id));
    let has_scene = |row: &[u8]| match [row.u32_at(0), row.u32_at(4)] {
        [0, 0] => Some(false),
        [start, end] => (0 < start && start < end && end < LARGEST_ROM && end - start < LARGEST_SCENE).then_some(true),
    };
    let table_with = |pointer: &[u8]| {
        let start = Addr(pointer.u32_at(0)).offset().checked_sub(id * size)?;
        let rows: Vec<bool> = memory.get(start..)?.chunks_exact(size).take(MOST_SCENES).map_while(has_scene).collect();
        (rows.get(id) == Some(&true) && rows.iter().filter(|&&has| has).count() >= FEWEST_SCENES).then_some(rows)
    };
    let play = game.ram.view().up_to(game.chain.play, game.chain.play_state_size())?;
    let mut tables: Vec<Vec<bool>> = play.chunks_exact(4).filter_map(table_with).collect();
    tables.dedup();
    let Ok([table]) = <[_; 1]>::try_from(tables) else { bail!("the game's table of scenes was not found for certain") };
    Ok(table)
}
