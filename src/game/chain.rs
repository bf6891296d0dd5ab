//! The chain from segment table to collision context, accepted only when every link agrees.

use super::{CollisionBlock, CollisionContext, Layout, segment_table};
use crate::Result;
use crate::collision::Game;
use crate::formats::commands::{self, COLLISION};
use crate::formats::records::Fields;
use crate::memory::{Addr, View};

/// How far before the context the PlayState may start.
const BEFORE: usize = 0x2000;
/// The part of the PlayState that every game state has.
const GAME_STATE: usize = 0xA4;
const FRAMES: usize = 0x9C;
/// No build's PlayState is longer than this.
const LONGEST_PLAY_STATE: usize = 0x4_0000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chain {
    pub segment_table: Addr,
    pub play: Addr,
    pub context: Addr,
    pub scene_base: Addr,
    pub scene_id: u16,
    pub layout: Layout,
    /// The start of the scene's memory, which follows the real PlayState closely.
    pub(super) scene_memory: Addr,
    /// Where the PlayState has the scene's id and address.
    pub scene_id_at: Addr,
    scene_base_at: Addr,
}

fn is_playing(view: &View, state: &[u8]) -> bool {
    let [size, start, head, tail] = [0x74, 0x78, 0x7C, 0x80].map(|at| state.u32_at(at));
    state[0x9B] == 1
        && [4, 8, 0x78].iter().all(|&at| view.is_pointer(state.u32_at(at)))
        && (start..=start.saturating_add(size)).contains(&head)
        && (start..=start.saturating_add(size)).contains(&tail)
}

fn frames_of(state: &[u8]) -> Result<u32> {
    match state.u32_at(FRAMES) {
        0 => bail!(NoScene, "the scene is still loading; try again in a moment"),
        frames => Ok(frames),
    }
}

fn no_play() -> crate::Error {
    error!(NoScene, "no scene is being played: the game is in a menu or between scenes. Enter a scene")
}

/// An address of the scene's own segment, or one that the game has already resolved.
fn in_scene(scene: Addr, pointer: u32) -> Addr {
    if pointer >> 24 == 2 { scene + (pointer & 0xFF_FFFF) as usize } else { Addr(pointer) }
}

impl Chain {
    /// Follows the links from a context at `at`. The segment table is searched for unless it is at `table`.
    pub fn confirm(view: &View, at: Addr, table: Option<Addr>) -> Result<Self> {
        let context = CollisionContext::parse(&view.bytes(at, CollisionContext::SIZE)?);
        if !context.grid.is_consistent() {
            return Err(no_play());
        }
        let header =
            CollisionBlock::around(view, context.header)?.map_or(context.header, |block| block.scene_file.header);
        let start = at - BEFORE.min(at.offset());
        let before = view.bytes(start, at.since(start))?;
        let mut failure = no_play();
        let bases = (0..before.len().saturating_sub(GAME_STATE + 0x10)).step_by(4).rev();
        for base in bases.filter(|&base| is_playing(view, &before[base..])) {
            let state = &before[base..];
            frames_of(state)?;
            let leads_to_header = |&word: &usize| {
                let scene = Addr(state.u32_at(word));
                let fetch =
                    |pointer: u32, length: usize| view.up_to(in_scene(scene, pointer), length).unwrap_or_default();
                view.is_pointer(scene.0)
                    && commands::pointers_of(COLLISION, scene.0, &fetch).iter().any(|&p| in_scene(scene, p) == header)
            };
            let Some(word) = std::iter::once(0xB0).chain((0xA8..state.len()).step_by(4)).find(leads_to_header) else {
                failure = error!(
                    NoScene,
                    "the scene's command 03 does not lead to the context's header {header}; it may be loading"
                );
                continue;
            };
            // A hack's new fields lie either before the id or between it and the address.
            let moved = word - 0xC;
            let id_at =
                if moved > GAME_STATE && (1..=0xFF).contains(&state.u16_at(moved)) { moved } else { GAME_STATE };
            let (play, scene_base) = (start + base, Addr(state.u32_at(word)));
            return Ok(Self {
                segment_table: segment_table::find(view, scene_base, table)?,
                play,
                context: at,
                scene_base,
                scene_id: state.u16_at(id_at),
                layout: Layout::detect(view, at)?,
                scene_memory: Addr(state.u32_at(0x78)),
                scene_id_at: play + id_at,
                scene_base_at: play + word,
            });
        }
        Err(failure)
    }

    /// The frame counter, provided that this scene is still being played. Cheap enough to poll.
    pub fn frames(&self, view: &View) -> Result<u32> {
        let state = view.ram.read(self.play, (self.scene_base_at.since(self.play) + 4).max(GAME_STATE + 4))?;
        if !is_playing(view, &state) {
            return Err(no_play());
        }
        let found =
            (state.u16_at(self.scene_id_at.since(self.play)), state.u32_at(self.scene_base_at.since(self.play)));
        if found != (self.scene_id, self.scene_base.0) {
            bail!(NoScene, "the scene has changed");
        }
        frames_of(&state)
    }

    /// Whether a rise of the frame counter is the start of a frame, and not the end of one.
    pub fn counts_frame_before_update(&self) -> bool {
        self.layout.engine.facts().counts_frame_before_update
    }

    /// Which scene this is, wherever it lies.
    pub fn key(&self) -> (Game, u16) {
        (self.layout.engine.game(), self.scene_id)
    }

    /// At most.
    pub(super) fn play_state_size(&self) -> usize {
        self.scene_memory.since(self.play).min(LONGEST_PLAY_STATE)
    }

    pub fn frames_at(&self) -> Addr {
        self.play + FRAMES
    }

    /// Resolves a pointer, segmented or not, as the game does.
    pub fn resolve(&self, view: &View, pointer: u32) -> Result<Addr> {
        match pointer >> 24 {
            0 | 2 | 0x10.. => Ok(in_scene(self.scene_base, pointer)),
            segment => Ok(Addr(view.word(self.segment_table + 4 * segment as usize)? | Addr::BASE.0)
                + (pointer & 0xFF_FFFF) as usize),
        }
    }
}
