//! The stand-in's game: scenes, frames, and actors that come and go.

use super::setup::{self, CONTEXT, FRAMES, NODE, PLAYER, SEGMENTS, UPDATES, heap_node, put};
use super::walker::Walker;
use super::{Level, judge};
use crate::Result;
use crate::formats::records::words;
use crate::game::{Chain, CollisionContext, Heap, Scene, moving};
use crate::memory::{Addr, Rdram};
use std::rc::Rc;

pub struct Console {
    pub ram: Rc<Rdram>,
    pub level: Level,
    pub walker: Walker,
    /// Frames on which the check found what would crash the game, and the first reason.
    pub trips: (u64, Option<String>),
    /// Frames that ran on half an edit.
    pub incomplete: u64,
    /// The scene that the last frame walked, and whether it was complete.
    seen: Option<(Scene, bool)>,
    /// The block of the actor that comes and goes.
    visitor: Option<Addr>,
}

impl Console {
    pub fn new(ram: Rc<Rdram>, level: Level) -> Result<Self> {
        setup::boot(&ram)?;
        let mut console =
            Self { ram, level, walker: Walker::default(), trips: (0, None), incomplete: 0, seen: None, visitor: None };
        console.reload()?;
        Ok(console)
    }

    /// Loads `self.level` as a void-out or a door does.
    pub fn reload(&mut self) -> Result<()> {
        self.leave()?;
        setup::load(&self.ram, &self.level)?;
        (self.seen, self.visitor) = (None, None);
        self.walker.enter(&self.ram, &self.level)?;
        put(&self.ram, UPDATES, &words(&[1]))?;
        put(&self.ram, FRAMES, &words(&[1]))
    }

    /// Goes to the file menu.
    pub fn leave(&self) -> Result<()> {
        setup::leave(&self.ram)
    }

    pub fn chain(&self) -> Result<Chain> {
        Chain::confirm(&self.ram.view(), CONTEXT, Some(SEGMENTS))
    }

    /// A save state.
    pub fn save(&self) -> Result<(Vec<u8>, Level, Walker, Option<Addr>)> {
        Ok((self.ram.read(Addr::BASE, self.ram.size)?, self.level.clone(), self.walker.clone(), self.visitor))
    }

    pub fn restore(&mut self, (bytes, level, walker, visitor): &(Vec<u8>, Level, Walker, Option<Addr>)) -> Result<()> {
        (self.level, self.walker, self.visitor) = (level.clone(), walker.clone(), *visitor);
        self.ram.write([(Addr::BASE, &bytes[..])])
    }

    fn count(&self, counter: Addr) -> Result<u32> {
        let next = self.ram.view().word(counter)? + 1;
        put(&self.ram, counter, &words(&[next])).map(|()| next)
    }

    pub fn frame(&mut self) -> Result<()> {
        let scene = self.begin()?;
        self.finish(scene)
    }

    /// The first half of a frame: it has fetched the pointers that it will walk by.
    pub fn begin(&mut self) -> Result<Option<Scene>> {
        self.count(UPDATES)?;
        // A writer that does not hold this process can tear a reading; each state that it leaves is what counts.
        let look = || {
            let view = self.ram.view();
            let scene = Scene::read(&view, &self.chain()?)?;
            judge::whole(&view, &scene).map(|()| scene)
        };
        let found = look().or_else(|_| look()).or_else(|_| look());
        Ok(self.verdict(found))
    }

    fn verdict<T>(&mut self, found: Result<T>) -> Option<T> {
        let note = |failure: crate::Error| {
            self.trips.0 += 1;
            self.trips.1.get_or_insert(failure.to_string());
        };
        found.map_err(note).ok()
    }

    /// After a pause in mid-update, what the first half fetched must still be there to walk.
    pub fn check_still_there(&mut self, scene: &Scene) {
        let all_nodes = CollisionContext { used: scene.context.capacity, ..scene.context };
        let found = Scene::read_through(&self.ram.view(), &scene.chain, all_nodes).and_then(|now| {
            if now.header == scene.header {
                Ok(())
            } else {
                Err(error!("the collision in use was overwritten during a pause"))
            }
        });
        self.verdict(found);
    }

    pub fn finish(&mut self, scene: Option<Scene>) -> Result<()> {
        let frame = self.ram.view().word(FRAMES)?;
        if let Some([x, y, z]) = self.level.platform {
            setup::place_platform(&self.ram, [x + ((frame as f32 / 25.0).sin() * 120.0) as i16, y, z])?;
        }
        if let Some(scene) = scene {
            self.walker.step(&self.ram, &scene, &moving::read(&self.ram.view(), &scene.chain)?)?;
            let complete =
                self.seen.take().filter(|seen| seen.0 == scene).map_or_else(|| judge::complete(&scene), |seen| seen.1);
            self.incomplete += u64::from(!complete);
            self.seen = Some((scene, complete));
            if frame % 7 == 0 {
                let churned = self.churn();
                self.verdict(churned);
            }
        }
        self.count(FRAMES).map(drop)
    }

    /// Spawns an actor in the first free block that fits, or ends it, so that the heap never stands still.
    fn churn(&mut self) -> Result<()> {
        const SIZE: usize = 0x200;
        let view = self.ram.view();
        let found = Heap::around(&view, PLAYER)?;
        let mut heap = found.clone();
        if let Some(visitor) = self.visitor.take() {
            heap.free(visitor);
            return heap.writes_since(&found, &view)?.iter().try_for_each(|(at, bytes)| put(&self.ram, *at, bytes));
        }
        let Some(k) = heap.nodes.iter().position(|node| node.free && node.size > SIZE + NODE) else { return Ok(()) };
        let (node, next) = (heap.nodes[k], heap.nodes.get(k + 1).map_or(Addr(0), |next| next.at));
        let rest = node.at + NODE + SIZE;
        put(&self.ram, node.at + NODE, &[0xEE; SIZE])?;
        put(&self.ram, rest, &heap_node(true, node.size - SIZE - NODE, next, node.at))?;
        put(&self.ram, node.at, &heap_node(false, SIZE, rest, heap.nodes[k - 1].at))?;
        self.visitor = Some(node.at + NODE);
        if next.0 == 0 { Ok(()) } else { put(&self.ram, next + 0xC, &words(&[rest.0])) }
    }

    /// The heap, as it is without the actor that comes and goes.
    pub fn settled_heap(&self) -> Result<(Heap, bool)> {
        let mut heap = Heap::around(&self.ram.view(), PLAYER)?;
        let tidy = heap.is_tidy();
        self.visitor.iter().for_each(|&visitor| heap.free(visitor));
        Ok((heap, tidy))
    }
}
