//! The fields by which the game is told to load a scene, and where to put the player in it.

use super::AttachedGame;
use super::landmarks::is_ordinary;
use super::offsets::Offsets;
use crate::Result;
use crate::formats::commands::{self, CommandList, SCENE_SEGMENT};
use crate::formats::records::{Fields, floats};
use crate::memory::{Addr, Rdram};

/// The PlayState has the pointer to the player's entry this far before the one to the spawns, and that to the exits after it.
const ENTRY_BEFORE_SPAWNS: usize = 0xC;
const PLAYER_ENTRY: usize = 0x10;
const ENTRANCE_AFTER_TRIGGER: usize = 5;
/// The trigger as a scene is left. It is the negative of that as one is entered, and 0 in between.
pub const LEAVING: u8 = 20;

/// Offsets in a respawn point, after its position.
const YAW: usize = 0xC;
const PARAMETERS: usize = 0xE;
const ENTRANCE: usize = 0x10;
const ROOM: usize = 0x12;
/// The player's parameters with which he arrives standing, with the floor's camera.
const STANDING: u16 = 0x0DFF;
/// How much a hack may have added to the save before the respawn points, or taken out of it.
const MOST_MOVED: usize = 0x800;
const MOST_LAYERS: u32 = 0x20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Transition {
    pub trigger: Addr,
    pub next_entrance: Addr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SaveContext {
    pub at: Addr,
    /// By which the scene in play was entered.
    pub entrance: u16,
    pub layer: u16,
    /// With this at n, he arrives at respawn point n - 1 and not at the entrance's spawn.
    pub respawn_flag: Addr,
    respawn_size: usize,
}

impl Transition {
    /// They follow the pointers that one of the scene's headers has left in the PlayState, and its skybox.
    pub fn find(game: &AttachedGame) -> Result<Self> {
        let (view, chain) = (game.ram.view(), &game.chain);
        let fetch = |pointer: u32, length: usize| {
            chain.resolve(&view, pointer).and_then(|at| view.up_to(at, length)).unwrap_or_default()
        };
        let play = view.up_to(chain.play, chain.play_state_size())?;
        let after_exits = Offsets::of(chain.layout.engine).trigger_after_exits;
        let in_header = |header: &CommandList| {
            let pointer = |id: u8| chain.resolve(&view, header.find(id)?.argument).ok();
            let (entries, spawns) = (pointer(commands::PLAYER_ENTRIES)?, pointer(commands::SPAWNS)?);
            let skybox = header.find(commands::SKYBOX).map(|command| (command.argument >> 24) as u8);
            let fits = |&at: &usize| {
                let (entry, trigger) =
                    (Addr(play.u32_at(at - ENTRY_BEFORE_SPAWNS)).since(entries), at + 4 + after_exits);
                let mut other_lists = (at + 4..trigger - 1).step_by(4).map(|field| play.u32_at(field));
                play.u32_at(at) == spawns.0
                    && entry.is_multiple_of(PLAYER_ENTRY)
                    && entry / PLAYER_ENTRY <= u8::MAX.into()
                    && pointer(commands::EXITS).is_none_or(|exits| play.u32_at(at + 4) == exits.0)
                    && other_lists.all(|list| list == 0 || list >> 24 == 0x80)
                    && skybox.is_none_or(|skybox| play[trigger - 1] == skybox)
                    && [0, LEAVING].contains(&(play[trigger] as i8).unsigned_abs())
            };
            (ENTRY_BEFORE_SPAWNS..play.len().saturating_sub(0x20)).step_by(4).find(fits)
        };
        let Some(at) = commands::headers(chain.scene_base.0, SCENE_SEGMENT, &fetch).iter().find_map(in_header) else {
            bail!("the fields that start a scene change were not found");
        };
        let trigger = chain.play + at + 4 + after_exits;
        Ok(Self { trigger, next_entrance: trigger + ENTRANCE_AFTER_TRIGGER })
    }

    pub fn is_under_way(self, ram: &Rdram) -> Result<bool> {
        Ok(ram.read(self.trigger, 1)? != [0])
    }
}

impl SaveContext {
    /// It has the game's mode and the scene's layer, and after those a respawn point as the player's code leaves it. Its
    /// start has the save's text, or in a game that was started with no save the entrance of that point.
    pub fn find(game: &AttachedGame) -> Result<Self> {
        let save = &Offsets::of(game.chain.layout.engine).save;
        let memory = game.ram.read(Addr::BASE, game.chain.play.offset())?;
        let is_the_flag = |&at: &usize| {
            let (point, [start_mode, camera]) = (&memory[at + 4..], memory.u16_at(at + 4 + PARAMETERS).to_be_bytes());
            (camera == 0xFF && (1..16).contains(&start_mode))
                && [memory.u32_at(at - 8), memory.u32_at(at)] == [0; 2]
                && memory.u32_at(at - 4) < MOST_LAYERS
                && point.f32s_at(0).into_iter().all(is_ordinary)
                && (point.f32s_at(0) != [0.0; 3] || point.u16_at(ENTRANCE) != 0)
        };
        let with_start = |flag: usize| {
            let usual = flag - save.respawn_flag;
            let mut starts = (0..MOST_MOVED).step_by(4).flat_map(|moved| [usual - moved, usual + moved]);
            let has_the_text = starts.clone().find(|start| memory[start + save.text_at..].starts_with(save.text));
            let has_the_entrance =
                |&start: &usize| memory.u32_at(start) == u32::from(memory.u16_at(flag + 4 + ENTRANCE));
            let start = has_the_text.or_else(|| starts.find(has_the_entrance))?;
            let (entrance, layer) = (u16::try_from(memory.u32_at(start)).ok()?, memory.u32_at(flag - 4) as u16);
            Some(Self {
                at: Addr::BASE + start,
                entrance,
                layer,
                respawn_flag: Addr::BASE + flag,
                respawn_size: save.respawn_size,
            })
        };
        let places = (save.respawn_flag + MOST_MOVED..memory.len().saturating_sub(0x40)).step_by(4);
        let mut found: Vec<Self> = places.filter(is_the_flag).filter_map(with_start).collect();
        // A later respawn point may look like the first.
        found.dedup_by(|later, first| later.respawn_flag.since(first.respawn_flag) < MOST_MOVED);
        let [found] = found[..] else { bail!("the save context was not found for certain") };
        Ok(found)
    }

    pub fn respawn_point_at(self, number: usize) -> Addr {
        self.respawn_flag + 4 + number * self.respawn_size
    }

    pub fn respawn_point(self, ram: &Rdram, number: usize) -> Result<Vec<u8>> {
        ram.read(self.respawn_point_at(number), self.respawn_size)
    }

    /// One at this place, with the switches that he had when he last arrived.
    pub fn new_respawn_point(self, ram: &Rdram, position: [f32; 3], yaw: i16, room: u8) -> Result<Vec<u8>> {
        let mut point = self.respawn_point(ram, 0)?;
        point[..YAW].copy_from_slice(&floats(&position));
        for (at, value) in [(YAW, yaw as u16), (PARAMETERS, STANDING), (ENTRANCE, self.entrance)] {
            point[at..at + 2].copy_from_slice(&value.to_be_bytes());
        }
        point[ROOM] = room;
        Ok(point)
    }
}
