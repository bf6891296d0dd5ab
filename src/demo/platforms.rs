//! The stand-in's actors that have collision, and the objects that their headers lie in.
//!
//! It is harsher than the games: an object is overwritten as soon as its actors are killed, a frame before their slots
//! are freed. Any write to an object or a slot that no living actor has trips it.

use super::setup::{PLAY, POOLS, change_heap, platform_actor, put};
use super::slots::{self, TakenSlot};
use super::{Builder, GameBuild};
use crate::Result;
use crate::collision::surface::MATERIAL;
use crate::collision::{Mesh, Transform, Vertex};
use crate::formats::records::{Fields, HEADER, floats, words};
use crate::formats::zscene;
use crate::game::player::{FACING, HOME, POSITION};
use crate::memory::{Addr, Rdram};

/// The object that is always loaded, and then the place of a room's own. Each mesh has this much of them.
const OBJECTS: Addr = Addr(POOLS.0 + 0x8000);
const PART: usize = 0x400;
const ACTOR_SIZE: usize = 0x180;
const NEXT: usize = 0x124;
const UPDATE: usize = 0x130;
const SCALE: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum PlatformKind {
    /// A square that swings along x about its home. Its object is always loaded.
    Deck,
    /// A closed box that stands still, in the first room's object.
    Crate,
    /// A box with no bottom that swings along z about its home, in the same object.
    Lift,
    /// A box that always goes back to where it spawned. The other rooms' object has it just where the crate was.
    Gate,
}

#[derive(Debug, Clone, Copy)]
pub enum PlatformOrder {
    /// From now on each room has actors of its own.
    Furnish,
    Spawn(PlatformKind, Vertex),
    /// The actor in this slot.
    Kill(usize),
    CloseMenu,
}

#[derive(Debug, Clone)]
struct PlatformActor {
    at: Addr,
    kind: PlatformKind,
    spawned_at: Vertex,
    slot: Option<TakenSlot>,
    is_killed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Platforms {
    build: GameBuild,
    /// The first is the scene's own deck, which may have no slot.
    actors: Vec<PlatformActor>,
    orders: Vec<PlatformOrder>,
    is_furnished: bool,
    is_in_first_room: bool,
    /// The frames until the room's object is there.
    loading: u32,
    /// The objects and the slots, as the last frame left them.
    objects_left: Vec<u8>,
    slots_left: Vec<(Vec<u8>, u16)>,
}

impl PlatformKind {
    fn id(self) -> u16 {
        match self {
            Self::Deck => 0x164,
            Self::Crate => 0x1A0,
            Self::Lift => 0x12C,
            Self::Gate => 0x12B,
        }
    }

    fn part(self) -> usize {
        match self {
            Self::Deck => 0,
            Self::Crate | Self::Gate => 1,
            Self::Lift => 2,
        }
    }

    /// Its top is at its position.
    pub fn mesh(self) -> Mesh {
        let (mut builder, half) = (Builder::default(), if self == Self::Gate { 300 } else { 500 });
        builder.surface(&[(MATERIAL, 10)]).floor([-half, -half], [half, half], 0);
        if self != Self::Deck {
            builder.pen([half, -half], [-half, half], [-200, 0]);
        }
        if matches!(self, Self::Crate | Self::Gate) {
            builder.floor([half, -half], [-half, half], -200);
        }
        builder.finish()
    }
}

impl Platforms {
    /// At the end of a scene's load. `deck` is where the scene's own hovers.
    pub fn enter(&mut self, ram: &Rdram, build: GameBuild, deck: Option<Vertex>) -> Result<()> {
        *self = Self { build, is_furnished: self.is_furnished, is_in_first_room: true, loading: 1, ..Self::default() };
        put(ram, OBJECTS, &zscene::write_object(&PlatformKind::Deck.mesh()))?;
        self.load_object(ram)?;
        self.add(ram, platform_actor(build), PlatformKind::Deck, [0; 3])?;
        deck.into_iter().try_for_each(|at| self.park(ram, at))?;
        self.remember(ram)
    }

    /// Puts the scene's own deck there, with its home.
    pub fn park(&mut self, ram: &Rdram, at: Vertex) -> Result<()> {
        let Some(deck) = self.actors.first_mut() else { return Ok(()) };
        [HOME, POSITION].iter().try_for_each(|&field| put(ram, deck.at + field, &floats(&at.map(f32::from))))?;
        if deck.slot.is_none() {
            deck.slot = slots::take(ram, deck.at, header_for(ram, deck.kind)?)?;
        }
        self.rebuild(ram)?;
        self.remember(ram)
    }

    /// As the pause menu does when it closes: the objects are loaded again, and only the slots' headers made absolute.
    fn load_objects_again(&self, ram: &Rdram) -> Result<()> {
        put(ram, OBJECTS, &zscene::write_object(&PlatformKind::Deck.mesh()))?;
        self.load_object(ram)?;
        let slots = slots::read_all(ram)?;
        for actor in self.actors.iter().filter(|actor| !actor.is_killed) {
            let is_in_object = |slot: &TakenSlot| Addr(slots[slot.number].0.u32_at(4)) >= OBJECTS;
            if actor.slot.as_ref().is_some_and(is_in_object) {
                header_for(ram, actor.kind)?;
            }
        }
        Ok(())
    }

    /// The next frame carries it out.
    pub fn order(&mut self, order: PlatformOrder) {
        self.orders.push(order);
    }

    pub fn is_changing(&self) -> bool {
        !self.orders.is_empty() || self.loading > 0 || self.actors.iter().any(|actor| actor.is_killed)
    }

    /// One frame. It fails on a stale write, and on whatever would crash the game.
    pub fn step(&mut self, ram: &Rdram, frame: u32, room: i8, deck_swings: bool) -> Result<()> {
        let stale = self.refuse_stale_writes(ram);
        self.delete_the_killed(ram)?;
        let orders = std::mem::take(&mut self.orders);
        let is_furnished_now = !self.is_furnished && orders.iter().any(|order| matches!(order, PlatformOrder::Furnish));
        self.is_furnished |= is_furnished_now;
        if self.is_furnished && (self.loading == 1 || (is_furnished_now && self.loading == 0)) {
            self.furnish(ram)?;
        }
        self.loading = self.loading.saturating_sub(1);
        for order in &orders {
            match *order {
                PlatformOrder::Spawn(kind, at) => self.spawn(ram, kind, at)?,
                PlatformOrder::CloseMenu => self.load_objects_again(ram)?,
                PlatformOrder::Furnish | PlatformOrder::Kill(_) => {}
            }
        }
        self.move_all(ram, frame, deck_swings)?;
        let rebuilt = self.rebuild(ram);

        let is_leaving = self.is_in_first_room != (room == 0);
        for actor in self.actors.iter_mut().skip(1) {
            let is_ordered =
                |order: &PlatformOrder| matches!(order, &PlatformOrder::Kill(slot) if actor.has_slot(slot));
            if orders.iter().any(is_ordered) || (is_leaving && actor.kind != PlatformKind::Deck) {
                actor.is_killed = true;
                put(ram, actor.at + UPDATE + self.build.facts().actor_shift, &[0; 4])?;
            }
        }
        if is_leaving {
            (self.is_in_first_room, self.loading) = (room == 0, 2);
            self.load_object(ram)?;
        }
        self.remember(ram)?;
        stale.and(rebuilt)
    }

    fn remember(&mut self, ram: &Rdram) -> Result<()> {
        (self.objects_left, self.slots_left) = (ram.read(OBJECTS, 3 * PART)?, slots::read_all(ram)?);
        Ok(())
    }

    fn refuse_stale_writes(&self, ram: &Rdram) -> Result<()> {
        let living = || self.actors.iter().filter(|actor| !actor.is_killed && actor.slot.is_some());
        let objects = ram.read(OBJECTS, 3 * PART)?;
        for (part, (old, new)) in self.objects_left.chunks(PART).zip(objects.chunks(PART)).enumerate() {
            if old != new && living().all(|actor| actor.kind.part() != part) {
                bail!("the object at {} was written while no actor had it", OBJECTS + part * PART);
            }
        }
        for (number, (old, new)) in self.slots_left.iter().zip(slots::read_all(ram)?).enumerate() {
            if !slots::is_as_it_was(old, &new) && !living().any(|actor| actor.has_slot(number)) {
                bail!("slot {number} was written while no actor had it");
            }
        }
        Ok(())
    }

    fn kinds_of_the_room(&self) -> &'static [PlatformKind] {
        if self.is_in_first_room { &[PlatformKind::Crate, PlatformKind::Lift] } else { &[PlatformKind::Gate] }
    }

    fn load_object(&self, ram: &Rdram) -> Result<()> {
        put(ram, OBJECTS + PART, &[0xDD; 2 * PART])?;
        self.kinds_of_the_room()
            .iter()
            .try_for_each(|kind| put(ram, OBJECTS + kind.part() * PART, &zscene::write_object(&kind.mesh())))
    }

    fn furnish(&mut self, ram: &Rdram) -> Result<()> {
        use PlatformKind::*;
        let all =
            [(Crate, [-300, 100, -500]), (Crate, [300, 100, -500]), (Lift, [-700, 100, 0]), (Gate, [-300, 100, -500])];
        all.into_iter().try_for_each(|(kind, at)| self.spawn_in_object(ram, kind, at))
    }

    /// As in the games, nothing comes of it unless its object is there.
    fn spawn(&mut self, ram: &Rdram, kind: PlatformKind, at: Vertex) -> Result<()> {
        if self.loading > 0 { Ok(()) } else { self.spawn_in_object(ram, kind, at) }
    }

    fn spawn_in_object(&mut self, ram: &Rdram, kind: PlatformKind, position: Vertex) -> Result<()> {
        if kind != PlatformKind::Deck && !self.kinds_of_the_room().contains(&kind) {
            return Ok(());
        }
        let mut place = None;
        change_heap(ram, |heap| {
            place = heap.place_lowest(ACTOR_SIZE).filter(|&at| heap.take(at, ACTOR_SIZE).is_some())
        })?;
        let Some(at) = place else { return Ok(()) };
        put(ram, at, &[0; ACTOR_SIZE])?;
        let slot = slots::take(ram, at, header_for(ram, kind)?)?;
        self.add(ram, at, kind, position)?.slot = slot;
        Ok(())
    }

    fn add(&mut self, ram: &Rdram, at: Addr, kind: PlatformKind, position: Vertex) -> Result<&mut PlatformActor> {
        const CODE: u32 = 0x8002_5000;
        put(ram, at, &[&kind.id().to_be_bytes()[..], &[1, 0]].concat())?;
        [HOME, POSITION].iter().try_for_each(|&field| put(ram, at + field, &floats(&position.map(f32::from))))?;
        put(ram, at + UPDATE + self.build.facts().actor_shift, &words(&[CODE]))?;
        let index = self.actors.len();
        self.actors.push(PlatformActor { at, kind, spawned_at: position, slot: None, is_killed: false });
        self.link(ram)?;
        Ok(&mut self.actors[index])
    }

    /// The game's list of this category.
    fn link(&self, ram: &Rdram) -> Result<()> {
        let facts = self.build.facts();
        let followers = self.actors.iter().skip(1).map(|actor| actor.at.0).chain([0]);
        for (actor, next) in self.actors.iter().zip(followers) {
            put(ram, actor.at + NEXT + facts.actor_shift, &words(&[next]))?;
        }
        put(ram, PLAY + 0x1C40 - facts.actor_list_entry, &words(&[self.actors.len() as u32, self.actors[0].at.0]))
    }

    fn delete_the_killed(&mut self, ram: &Rdram) -> Result<()> {
        for actor in self.actors.extract_if(.., |actor| actor.is_killed).collect::<Vec<_>>() {
            actor.slot.iter().try_for_each(|slot| slots::free(ram, slot.number))?;
            self.link(ram)?;
            change_heap(ram, |heap| heap.free(actor.at))?;
        }
        Ok(())
    }

    fn move_all(&self, ram: &Rdram, frame: u32, deck_swings: bool) -> Result<()> {
        let swing = ((frame as f32 / 25.0).sin() * 120.0).trunc();
        for actor in &self.actors {
            let [x, y, z] = ram.read(actor.at + HOME, 12)?.f32s_at(0);
            let position = match actor.kind {
                PlatformKind::Deck if deck_swings => [x + swing, y, z],
                PlatformKind::Lift => [x, y, z + (swing / 4.0).trunc()],
                PlatformKind::Gate => actor.spawned_at.map(f32::from),
                PlatformKind::Deck | PlatformKind::Crate => continue,
            };
            put(ram, actor.at + POSITION, &floats(&position))?;
        }
        Ok(())
    }

    fn rebuild(&mut self, ram: &Rdram) -> Result<()> {
        let mut taken = Vec::new();
        for actor in &mut self.actors {
            let bytes = ram.read(actor.at, ACTOR_SIZE)?;
            let yaw = bytes.u16_at(FACING + self.build.facts().actor_shift) as i16;
            let transform = Transform { scale: [SCALE; 3], rotation: [0, yaw, 0], position: bytes.f32s_at(POSITION) };
            taken.extend(actor.slot.as_mut().map(|slot| (slot, transform)));
        }
        taken.sort_by_key(|(slot, _)| slot.number);
        slots::rebuild(ram, taken.into_iter())
    }
}

impl PlatformActor {
    fn has_slot(&self, number: usize) -> bool {
        self.slot.as_ref().is_some_and(|slot| slot.number == number)
    }
}

/// Makes the header's pointers absolute where it lies, as each actor's start does.
fn header_for(ram: &Rdram, kind: PlatformKind) -> Result<Addr> {
    let file = OBJECTS + kind.part() * PART;
    let at = file + (zscene::OBJECT_HEADER & 0xFF_FFFF) as usize;
    let bytes = ram.read(at, HEADER)?;
    for pointer in [0x10, 0x18, 0x1C, 0x20].into_iter().filter(|&pointer| bytes[pointer] == 6) {
        put(ram, at + pointer, &words(&[file.0 + (bytes.u32_at(pointer) & 0xFF_FFFF)]))?;
    }
    Ok(at)
}
