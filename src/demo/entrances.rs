//! The stand-in's spawns, its save context, and its tables of entrances and scenes, which it trusts as the games do.

use super::setup::{PLAY, SCENE, put};
use super::{DemoScene, GameBuild, garden, tower};
use crate::Result;
use crate::collision::Game;
use crate::formats::records::{Fields, floats, halves, words};
use crate::memory::{Addr, Rdram};

const SAVE: Addr = Addr(0x8004_0000);
const ENTRANCES: Addr = Addr(0x8004_8000);
const SPAWN_LISTS: Addr = Addr(0x8004_9000);
const AREAS: Addr = Addr(0x8004_A000);
const SCENES: Addr = Addr(0x8004_C000);
/// A scene's commands and its spawns take so much of its file, before its collision.
pub const LEAD: usize = 0x50;
/// The first entrances lead to the spawns of the garden and of the tower. The rest name scenes that the ROM lacks.
const ENTRANCE_COUNT: u8 = 32;
const SPAWNS: u32 = 2;
/// The screen fades out and in for so many frames.
const FADE: u32 = 6;

/// A scene change, from the frame in which its trigger was seen.
#[derive(Debug, Clone, Default)]
pub struct SceneChange {
    frames: u32,
}

/// A scene to load, with the player at its start.
pub struct NextScene {
    pub level: DemoScene,
    pub entrance: u16,
}

/// The scene and the spawn of the nth entrance. A scene of the stand-in has no third spawn.
fn row(number: u8) -> [u8; 4] {
    let (scene, spawn) = if number < 6 { (0xD0 + number / 3, number % 3) } else { (0x40 + number, 0) };
    [scene, spawn, 0x41, 0x02]
}

fn entrance_of(number: u8, game: Game) -> u16 {
    if game == Game::Oot { 4 * u16::from(number) } else { u16::from(number) << 9 }
}

pub fn first_entrance(level: &DemoScene, build: GameBuild) -> u16 {
    entrance_of(if level.id == tower().id { 3 } else { 0 }, build.facts().game)
}

fn spawn_of(level: &DemoScene, spawn: usize) -> [f32; 3] {
    let [x, y, z] = level.start;
    [x + 30.0 * spawn as f32, y, z]
}

/// Gives the scene that has just loaded its spawns, and the game all that a scene change takes.
pub fn arrive(ram: &Rdram, build: GameBuild, level: &DemoScene, entrance: u16) -> Result<()> {
    let facts = build.facts();
    let usual = if level.id == tower().id { tower() } else { garden() };
    let entry = |spawn: usize| {
        [vec![0; 2], halves(&spawn_of(&usual, spawn).map(|v| v as i16)).collect(), vec![0, 0, 0, 0, 0, 0, 0x0D, 0xFF]]
            .concat()
    };
    let (entries, spawns) = (SCENE + 0x20, SCENE + 0x40);
    put(ram, entries, &[entry(0), entry(1), vec![0, 0, 1, 0], vec![0; 12]].concat())?;
    let in_segment = |at: Addr| 0x0200_0000 + at.since(SCENE) as u32;
    let collision = ram.view().word(SCENE + LEAD + 4)? + LEAD as u32;
    let commands = [
        [0x0300_0000, collision],
        [SPAWNS << 16, in_segment(entries)],
        [0x0600_0000, in_segment(spawns)],
        [0x1400_0000, 0],
    ];
    put(ram, SCENE, &words(commands.as_flattened()))?;
    put(ram, PLAY + facts.spawn_list - 0xC, &words(&[entries.0, 0, 0, spawns.0]))?;
    put(ram, trigger(build), &[-20i8 as u8])?;

    put(ram, SAVE, &words(&[entrance.into()]))?;
    put(ram, SAVE + facts.save_text.0, facts.save_text.1)?;
    put(ram, SAVE + facts.respawn_flag, &[words(&[0]), floats(&level.start), vec![0, 0, 0x0D, 0xFF]].concat())?;
    for number in 0..ENTRANCE_COUNT {
        let (k, rows) = (usize::from(number), ENTRANCES + 0x10 * usize::from(number));
        put(ram, rows, &row(number).repeat(4))?;
        put(ram, SPAWN_LISTS + 4 * k, &words(&[rows.0]))?;
        put(ram, AREAS + 0xC * k, &words(&[1 << 24, (SPAWN_LISTS + 4 * k).0, 0]))?;
    }
    for id in 0xC0..=0xD1 {
        put(ram, SCENES + facts.scene_table_row * id, &words(&[(id as u32) << 16, (id as u32 + 1) << 16]))?;
    }
    put(ram, PLAY + facts.spawn_list + 0x600, &words(&[(SCENES + facts.scene_table_row * usize::from(level.id)).0]))
}

fn trigger(build: GameBuild) -> Addr {
    PLAY + build.facts().spawn_list + build.facts().trigger_after_spawn_list
}

/// The second respawn point, which is the way out of a grotto.
pub fn way_out_of_a_grotto(ram: &Rdram, build: GameBuild) -> Result<[f32; 3]> {
    Ok(ram.read(SAVE + build.facts().respawn_flag + 4 + build.facts().respawn_size, 12)?.f32s_at(0))
}

impl SceneChange {
    /// One frame of it. An entrance that would crash the game is a failure.
    pub fn step(&mut self, ram: &Rdram, build: GameBuild) -> Result<Option<NextScene>> {
        let fields = ram.read(trigger(build), 7)?;
        self.frames = if fields[0] == 0 { 0 } else { self.frames + 1 };
        if self.frames < FADE {
            return Ok(None);
        }
        put(ram, trigger(build), &[0])?;
        if fields[0] != 20 {
            return Ok(None);
        }
        self.frames = 0;
        let entrance = fields.u16_at(5);
        let number = (0..ENTRANCE_COUNT).find(|&number| entrance_of(number, build.facts().game) == entrance);
        let (level, spawn) = match number.map(row) {
            Some([0xD0, spawn @ 0..2, ..]) => (garden(), spawn),
            Some([0xD1, spawn @ 0..2, ..]) => (tower(), spawn),
            _ => bail!("entrance {entrance:#06X} leads nowhere"),
        };
        let start = match ram.view().word(SAVE + build.facts().respawn_flag)? {
            0 => spawn_of(&level, spawn.into()),
            2 => way_out_of_a_grotto(ram, build)?,
            flag => bail!("the respawn flag {flag} hurts the player"),
        };
        Ok(Some(NextScene { level: DemoScene { start, ..level }, entrance }))
    }
}
