//! A game that plumb64 is attached to.

use super::live_collision::read_header;
use super::moving::{self, Pools};
use super::{Chain, Heap, LiveCollision, Player, Profiles, SourceKind, locate, player};
use crate::collision::Gauge;
use crate::error::{Kind, Result};
use crate::formats::image::Image;
use crate::formats::rom::Identity;
use crate::memory::{Addr, Medium, Rdram, View};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// This long without a frame means that the game is paused.
pub const PAUSED_AFTER: Duration = Duration::from_millis(250);

/// How often to look at the frame counter, for a write that must come soon after a frame's end.
pub(super) const TICK_POLL: Duration = Duration::from_micros(400);

/// Whether a frame counter has only counted on, if at all, between two readings close together.
pub fn is_next_frame(old: u32, new: u32) -> bool {
    new.wrapping_sub(old) < 16
}

/// A rise of the frame counter, by the last look at the game before it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tick {
    pub not_before: Instant,
    pub frames_before: u32,
}

/// Where RDRAM came from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Origin {
    pub kind: SourceKind,
    pub pid: Option<u32>,
    pub emulator: Option<String>,
    /// RDRAM's address in that process.
    pub base: Option<u64>,
    /// A write can be undone after it has landed, by a data cache or by run-ahead.
    pub may_revert: bool,
    /// As in the emulator's profile.
    pub slow_state_loads: bool,
    /// Set if the emulator pauses when its window loses focus.
    pub pause_advice: Option<String>,
    pub rom: Option<Identity>,
}

impl Origin {
    /// The process, and RDRAM's address in it. Nothing else can be written in every frame, and by a guard.
    pub fn in_process(&self) -> Result<(u32, u64)> {
        self.pid.zip(self.base).ok_or_else(|| {
            error!("Link is steered only through an emulator's process, and not through a {} source", self.kind.name())
        })
    }

    /// `words` say that the game is paused. This adds how to make it run.
    pub fn with_pause_advice(&self, words: impl std::fmt::Display) -> String {
        self.pause_advice.as_ref().map_or_else(|| words.to_string(), |advice| format!("{words}. {advice}"))
    }

    pub fn describe(&self) -> String {
        let name = self.emulator.as_deref().unwrap_or(self.kind.name());
        self.pid.map_or(name.to_owned(), |pid| format!("{name} (pid {pid})"))
    }
}

#[derive(Clone)]
pub struct AttachedGame {
    pub ram: Rc<Rdram>,
    pub origin: Origin,
    pub chain: Chain,
}

impl AttachedGame {
    pub fn of_image(image: &Image, profiles: &Profiles) -> Result<Self> {
        let ram = Rdram::of_image(image);
        let chain = locate::chains(&ram, profiles)?[0];
        Ok(Self { ram: Rc::new(ram), origin: Origin { kind: SourceKind::File, ..Origin::default() }, chain })
    }

    /// The game as it is now, in memory of plumb64's own.
    pub fn copy(&self) -> Result<Self> {
        let ram = Rdram::of_bytes(self.ram.read(Addr::BASE, self.ram.size)?);
        Ok(Self { ram: Rc::new(ram), origin: Origin { may_revert: false, ..self.origin.clone() }, chain: self.chain })
    }

    pub fn frames(&self) -> Result<u32> {
        self.chain.frames(&self.ram.view())
    }

    /// Waits for the frame counter to rise, which in every engine it does between two updates. `false` if it does not,
    /// as the game is paused or is a file.
    pub fn wait_for_tick(&self) -> Result<bool> {
        Ok(self.next_tick(TICK_POLL)?.is_some())
    }

    pub(super) fn next_tick(&self, poll: Duration) -> Result<Option<Tick>> {
        let mut tick = Tick { not_before: Instant::now(), frames_before: self.frames()? };
        let (mut deadline, mut jumps) = (Instant::now() + PAUSED_AFTER, 0);
        loop {
            // The clock is read first, so that a stall of plumb64's own is not taken for a pause.
            let now = Instant::now();
            let frames = self.frames()?;
            // A jump is a state that is being loaded, and only the frame after it shows that all of it is there.
            // Jump after jump is fast-forward.
            if !is_next_frame(tick.frames_before, frames) && jumps < 3 {
                (deadline, jumps) = (Instant::now() + PAUSED_AFTER, jumps + 1);
            } else if frames != tick.frames_before {
                return Ok(Some(tick));
            } else if self.ram.medium == Medium::File || now > deadline {
                return Ok(None);
            }
            tick = Tick { not_before: now, frames_before: frames };
            std::thread::sleep(poll);
        }
    }

    /// The scene, provided that it stayed in play while it was read.
    pub fn collision(&self) -> Result<LiveCollision> {
        let read = || LiveCollision::read(&self.ram.view(), &self.chain).and_then(|scene| self.frames().map(|_| scene));
        // Another plumb64 may have written between two of the reads.
        read().or_else(
            |failure| if failure.kind() == Kind::Other { self.frames().and_then(|_| read()) } else { Err(failure) },
        )
    }

    pub fn actors(&self, scene: &LiveCollision) -> Result<(Pools, Option<Player>)> {
        let view = self.ram.view();
        let pools = moving::read(&view, &self.chain)?;
        let player = Player::read(&view, scene)?;
        Ok((pools, player))
    }

    /// The lookup nodes that the mesh takes, of those that the game gives this scene.
    pub fn node_gauge(&self, scene: &LiveCollision) -> Result<Gauge> {
        let used = if scene.block.is_some() { scene.lists.entries() } else { scene.context.used.into() };
        Ok(Gauge { used, capacity: self.node_budget(scene, scene.mesh.triangles.len())? })
    }

    /// The lookup nodes that this scene would get for a mesh of so many triangles. A block has as many as it needs,
    /// but a real build has the scene's own memory, of which each triangle takes a byte as well.
    pub fn node_budget(&self, scene: &LiveCollision, triangles: usize) -> Result<usize> {
        let (context, own) = match scene.block {
            Some(block) => (block.scene_file, read_header(&self.ram.view(), &self.chain, block.scene_file.header)?),
            None => (scene.context, scene.header),
        };
        let memory = 4 * usize::from(context.capacity) + usize::from(own.triangle_count);
        Ok(memory.saturating_sub(triangles) / 4)
    }

    pub fn heap(&self, view: &View) -> Result<Heap> {
        let Some(player) = player::find(view, &self.chain)? else {
            bail!("Link was not found, and without him neither is the game's heap");
        };
        Heap::around(view, player.actor)
    }
}
