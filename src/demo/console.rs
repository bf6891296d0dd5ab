//! The stand-in's game: scenes, rooms, frames, and actors that come and go.

use super::entrances::{self, NextScene, SceneChange};
use super::platforms::Platforms;
use super::rooms::Rooms;
use super::routines::StoppedRoutines;
use super::screen::{Screen, steadily};
use super::setup::{self, CONTEXT, FRAMES, NODE, PLAYER, SEGMENTS, ThreadState, UPDATES, heap_node, put};
use super::walker::Walker;
use super::{DemoScene, GameBuild, judge, pads, slots};
use crate::Result;
use crate::collision::queries::World;
use crate::formats::records::words;
use crate::game::{Chain, CollisionContext, Heap, LiveCollision, Stamp, moving};
use crate::memory::{Addr, Rdram};
use std::rc::Rc;
use std::time::Duration;

pub struct Console {
    pub ram: Rc<Rdram>,
    pub level: DemoScene,
    pub walker: Walker,
    pub rooms: Rooms,
    pub platforms: Platforms,
    pub screen: Screen,
    /// By which the scene was entered. With `None`, scenes are bare collision.
    pub entrance: Option<u16>,
    change: SceneChange,
    /// Those that are down on the controller.
    pub buttons: u16,
    /// Frames on which the check found what would crash the game, and the first reason.
    pub trips: u64,
    pub first_trip: Option<String>,
    /// Commits that landed while routines were stopped half-way.
    pub interrupted_writes: u64,
    pub switches_taken_back: u64,
    /// Frames that ran on half an edit.
    pub incomplete: u64,
    walked: Option<WalkedScene>,
    /// The block of the actor that comes and goes.
    visitor: Option<Addr>,
    /// The blocks of the actors that stay until they are sent away.
    crowd: Vec<Addr>,
    dirty_line: Option<DirtyLine>,
}

/// The scene that the last frame walked, and what follows from it.
struct WalkedScene {
    scene: LiveCollision,
    world: World,
    is_complete: bool,
}

/// A data cache that holds the context, and writes its own copy back over a switch to other collision.
struct DirtyLine {
    context: Vec<u8>,
    /// How many switches it lets stand first.
    spares: u32,
}

/// A frame that has begun.
pub struct Update {
    /// `None` if what it found has tripped the game.
    scene: Option<LiveCollision>,
    routines: Option<StoppedRoutines>,
}

pub struct SaveState {
    /// Emulators keep states in files, so this is inverted, and cannot be taken for a second RDRAM.
    ram: Vec<u8>,
    level: DemoScene,
    walker: Walker,
    rooms: Rooms,
    platforms: Platforms,
    screen: Screen,
    visitor: Option<Addr>,
    crowd: Vec<Addr>,
}

/// Inverts every bit where it lies, so that no plain copy is left behind.
fn inverted(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
    bytes
}

impl Console {
    pub fn new(ram: Rc<Rdram>, level: DemoScene) -> Result<Self> {
        Self::of_build(ram, level, GameBuild::default())
    }

    pub fn of_build(ram: Rc<Rdram>, level: DemoScene, build: GameBuild) -> Result<Self> {
        setup::boot(&ram)?;
        pads::boot(&ram, build)?;
        let mut console = Self {
            rooms: Rooms::new(build),
            platforms: Platforms::default(),
            screen: Screen::default(),
            ram,
            level,
            walker: Walker::default(),
            buttons: pads::ON_HIS_ROUNDS,
            entrance: None,
            change: SceneChange::default(),
            trips: 0,
            first_trip: None,
            interrupted_writes: 0,
            switches_taken_back: 0,
            incomplete: 0,
            walked: None,
            visitor: None,
            crowd: Vec::new(),
            dirty_line: None,
        };
        console.reload()?;
        Ok(console)
    }

    /// Loads `self.level` as a void-out or a door does.
    pub fn reload(&mut self) -> Result<()> {
        setup::set_thread_state(&self.ram, ThreadState::Running)?;
        self.leave()?;
        setup::load(&self.ram, self.rooms.build, &self.level, self.entrance.map_or(0, |_| entrances::LEAD))?;
        if let Some(entrance) = self.entrance {
            entrances::arrive(&self.ram, self.rooms.build, &self.level, entrance)?;
        }
        self.rooms.enter(&self.ram)?;
        self.platforms.enter(&self.ram, self.rooms.build, self.level.platform)?;
        (self.screen, self.walked, self.visitor) = (Screen::default(), None, None);
        self.crowd.clear();
        self.walker.enter(&self.ram, self.rooms.build, &self.level)?;
        put(&self.ram, UPDATES, &words(&[1]))?;
        put(&self.ram, FRAMES, &words(&[1]))?;
        setup::set_thread_state(&self.ram, ThreadState::Waiting)
    }

    /// Goes to the file menu.
    pub fn leave(&self) -> Result<()> {
        setup::leave(&self.ram)
    }

    pub fn chain(&self) -> Result<Chain> {
        Chain::confirm(&self.ram.view(), CONTEXT, Some(SEGMENTS))
    }

    pub fn save(&self) -> Result<SaveState> {
        let ram = inverted(self.ram.read(Addr::BASE, self.ram.size)?);
        Ok(SaveState {
            ram,
            level: self.level.clone(),
            walker: self.walker.clone(),
            rooms: self.rooms.clone(),
            platforms: self.platforms.clone(),
            screen: self.screen.clone(),
            visitor: self.visitor,
            crowd: self.crowd.clone(),
        })
    }

    pub fn restore(&mut self, state: &SaveState) -> Result<()> {
        (self.level, self.walker, self.visitor) = (state.level.clone(), state.walker.clone(), state.visitor);
        (self.rooms, self.screen, self.crowd) = (state.rooms.clone(), state.screen.clone(), state.crowd.clone());
        self.platforms = state.platforms.clone();
        // An emulator reads and unpacks the file first, and makes no frame meanwhile.
        std::thread::sleep(Duration::from_millis(20));
        // An emulator loads a state between two instructions. Here it takes a while, so the thread counts as running.
        setup::set_thread_state(&self.ram, ThreadState::Running)?;
        // It goes in pieces, so that no whole plain copy is left in this process's freed memory.
        const PIECE: usize = 0x1_0000;
        let state_at = setup::THREAD_STATE.offset();
        for part in [0..state_at, state_at + 4..state.ram.len()] {
            for (piece, offset) in state.ram[part.clone()].chunks(PIECE).zip(part.step_by(PIECE)) {
                self.ram.write([(Addr::BASE + offset, &inverted(piece.to_vec())[..])])?;
            }
        }
        setup::set_thread_state(&self.ram, ThreadState::Waiting)
    }

    /// Has the next frame after a switch of the collision take that switch back, once `spares` others have stood.
    pub fn take_back_a_switch(&mut self, spares: u32) -> Result<()> {
        self.dirty_line = Some(DirtyLine { context: self.ram.read(CONTEXT, CollisionContext::SIZE)?, spares });
        Ok(())
    }

    fn write_back_dirty_line(&mut self) -> Result<()> {
        let Some(line) = self.dirty_line.take() else { return Ok(()) };
        if self.ram.read(CONTEXT, 4)? == line.context[..4] {
            self.dirty_line = Some(line);
            return Ok(());
        }
        if line.spares > 0 {
            return self.take_back_a_switch(line.spares - 1);
        }
        self.switches_taken_back += 1;
        put(&self.ram, CONTEXT, &line.context)
    }

    /// Cuts the heap's last node down, as if the scene had left no more room.
    pub fn shrink_heap(&self, free: u32) -> Result<()> {
        let heap = Heap::around(&self.ram.view(), PLAYER)?;
        heap.nodes.last().map_or(Ok(()), |last| put(&self.ram, last.at + 4, &words(&[free / 16 * 16])))
    }

    /// Spawns an actor so large that only about `free` bytes of the heap are left. `None` ends all such actors.
    pub fn crowd_heap(&mut self, free: Option<u32>) -> Result<()> {
        setup::set_thread_state(&self.ram, ThreadState::Running)?;
        let view = self.ram.view();
        let found = Heap::around(&view, PLAYER)?;
        let mut heap = found.clone();
        if let Some(free) = free {
            let size = heap.free_bytes().saturating_sub(free as usize).min(heap.largest()) / 16 * 16;
            let place = heap.place_lowest(size).filter(|&at| size > 0 && heap.take(at, size).is_some());
            place.iter().try_for_each(|&at| put(&self.ram, at, &vec![0xEE; size]))?;
            self.crowd.extend(place);
        } else {
            self.crowd.drain(..).for_each(|actor| heap.free(actor));
        }
        heap.writes_since(&found, &view)?.iter().try_for_each(|write| put(&self.ram, write.at, &write.bytes))?;
        setup::set_thread_state(&self.ram, ThreadState::Waiting)
    }

    fn count(&self, counter: Addr) -> Result<u32> {
        let next = self.ram.view().word(counter)? + 1;
        put(&self.ram, counter, &words(&[next])).map(|()| next)
    }

    pub fn frame(&mut self) -> Result<()> {
        let scene = self.begin()?;
        self.finish(Update { scene, routines: None })?;
        let next = self.change.step(&self.ram, self.rooms.build);
        if let Some(NextScene { level, entrance }) = self.verdict(next).flatten() {
            (self.level, self.entrance) = (level, Some(entrance));
            self.reload()?;
        }
        Ok(())
    }

    /// Goes to a scene by its first entrance, if scenes have spawns.
    pub fn go_to(&mut self, level: DemoScene, has_spawns: bool) -> Result<()> {
        self.entrance = has_spawns.then(|| entrances::first_entrance(&level, self.rooms.build));
        self.level = level;
        self.reload()
    }

    /// Runs the first half of a frame, and stops inside the collision routines.
    pub fn stop_in_update(&mut self) -> Result<Update> {
        let scene = self.begin()?;
        Ok(Update { routines: scene.as_ref().map(StoppedRoutines::in_scene), scene })
    }

    /// Ends a frame and begins the next at once, so that the game's thread never waits.
    pub fn lag(&mut self, update: Update) -> Result<Update> {
        self.run_to_end(update)?;
        self.stop_in_update()
    }

    /// Runs a frame up to where it waits for a file, before the player's update.
    pub fn stop_for_a_file(&mut self) -> Result<Update> {
        let scene = self.begin()?;
        setup::set_thread_state(&self.ram, ThreadState::WaitingForFile)?;
        Ok(Update { scene, routines: None })
    }

    /// Wakes the game's thread, fetches what the frame will walk on, and draws the rooms.
    fn begin(&mut self) -> Result<Option<LiveCollision>> {
        setup::set_thread_state(&self.ram, ThreadState::Running)?;
        self.write_back_dirty_line()?;
        if self.rooms.build.facts().counts_frame_before_update {
            self.count(FRAMES)?;
        }
        self.count(UPDATES)?;
        setup::show_graphics_context(&self.ram, !self.rooms.build.facts().hides_graphics_context_in_update)?;
        pads::begin_frame(&self.ram, self.rooms.build, self.buttons)?;
        let found = steadily(|| {
            let view = self.ram.view();
            let scene = LiveCollision::read(&view, &self.chain()?)?;
            judge::whole(&view, &scene).map(|()| scene)
        });
        // A game that is stopped in mid-update may already have read its rooms' shapes, so this one always has.
        self.rooms.step(&self.ram)?;
        let (frame, [room, _]) = (self.ram.view().word(FRAMES)?, self.rooms.read(&self.ram)?);
        let moved = self.platforms.step(&self.ram, frame, room.number, self.level.platform.is_some());
        self.verdict(moved);
        let drawn = self.screen.advance(&self.ram, &self.rooms);
        self.verdict(drawn);
        Ok(self.verdict(found))
    }

    fn verdict<T>(&mut self, found: Result<T>) -> Option<T> {
        let note = |failure: crate::Error| {
            self.trips += 1;
            self.first_trip.get_or_insert(failure.to_string());
        };
        found.map_err(note).ok()
    }

    /// The rest of a frame, after which the game's thread waits.
    pub fn finish(&mut self, update: Update) -> Result<()> {
        self.run_to_end(update)?;
        setup::set_thread_state(&self.ram, ThreadState::Waiting)
    }

    fn run_to_end(&mut self, Update { scene, routines }: Update) -> Result<()> {
        if let (Some(scene), Some(routines)) = (&scene, routines) {
            let ram = self.ram.clone();
            let context = LiveCollision::read_context(&ram.view(), &scene.chain)?;
            self.interrupted_writes += u64::from(Stamp::of_header(&ram.view(), context.header)? != scene.stamp);
            self.verdict(routines.finish(&ram.view(), context, self.level.mesh.triangles.len()));
            // It may as well have stopped just before this.
            slots::end_rebuild(&ram)?;
        }
        let frame = self.ram.view().word(FRAMES)?;
        if let Some(scene) = scene {
            let walked = match self.walked.take() {
                Some(walked) if walked.scene == scene => walked,
                _ => WalkedScene { world: scene.world(), is_complete: judge::complete(&scene), scene },
            };
            let pools = moving::read(&self.ram.view(), &walked.scene.chain)?;
            self.walker.step(&self.ram, &walked.scene, &walked.world, &pools)?;
            pads::move_camera(&self.ram, frame, self.walker.last)?;
            self.incomplete += u64::from(!walked.is_complete);
            self.walked = Some(walked);
            if frame % 7 == 0 {
                let churned = self.churn();
                self.verdict(churned);
            }
        }
        setup::show_graphics_context(&self.ram, true)?;
        if !self.rooms.build.facts().counts_frame_before_update {
            self.count(FRAMES)?;
        }
        Ok(())
    }

    /// Spawns an actor in the first free block that fits, or ends it, so that the heap never stands still.
    fn churn(&mut self) -> Result<()> {
        const SIZE: usize = 0x200;
        if let Some(visitor) = self.visitor.take() {
            return setup::change_heap(&self.ram, |heap| heap.free(visitor));
        }
        let heap = Heap::around(&self.ram.view(), PLAYER)?;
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
