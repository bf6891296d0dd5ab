//! Planning a change to actors' collision. There is no lookup to re-link, as the game makes one in every frame.
//!
//! An edit that fits goes over the actors' own arrays. Any other mesh goes into a block, and their slots are pointed at
//! that. Their own header never points into the heap, since it can outlive the heap or be parted from it by a state.

use super::memory_copy::{MemoryCopy, Write};
use super::relocate::{NoRoom, room_in};
use super::transaction::{Guard, NewBlock, Plan, Transaction, restamp};
use crate::collision::Mesh;
use crate::formats::records::{HEADER, Header, encode, words};
use crate::game::{AttachedGame, Forecast, LiveActorMesh, LiveHeader, MovingBlock, Slot, Stamp, Window};
use crate::memory::{Addr, View};
use crate::{Result, text};

/// Majora's Mask has room for this many water boxes among all actors.
const MOVING_WATER_BOXES: usize = 30;

pub struct MovingTarget<'a> {
    pub mesh: &'a Mesh,
    /// The stamp that it has in a block.
    pub stamp: Stamp,
    /// Set if edits alone lead to it from the actors' own mesh: that, and the stamp that it has there.
    pub own: Option<(&'a LiveHeader, Stamp)>,
}

pub struct MovingPlan {
    /// With one transaction, which fills a block or changes the actors' own arrays, or does neither.
    pub plan: Plan,
    /// The pointers, which are written after it. Each state between them is whole, so they need no rollback.
    pub switches: Vec<Write>,
    /// It is right only while just these slots have the mesh.
    pub sharing: Vec<Slot>,
    /// It only makes the pointers of the actors' own header absolute, which no rollback may take back. The change
    /// itself is planned after it.
    pub is_preliminary: bool,
    pub notes: Vec<String>,
}

impl MovingPlan {
    fn new(live: &LiveActorMesh, forecast: Forecast, transaction: Transaction, switches: Vec<Write>) -> Self {
        let window = forecast.window.min(Window::Waiting);
        let plan = Plan { window, instant: None, transactions: vec![transaction], lookup_undo: None };
        Self { plan, switches, sharing: live.sharing.clone(), is_preliminary: false, notes: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.plan.bytes() + self.switches.iter().map(|write| write.new.len()).sum::<usize>()
    }
}

pub fn plan_moving(
    game: &AttachedGame,
    live: &LiveActorMesh,
    target: &MovingTarget,
    forecast: Forecast,
) -> Result<MovingPlan> {
    let view = game.ram.view();
    let notes = check_pools(game, &view, live, target.mesh)?;
    let mut transaction = Transaction::guarding(guards(&view, &live.present)?);
    let header = match target.own.filter(|(own, _)| own.header.has_room(&own.mesh, target.mesh)) {
        Some((own, stamp)) => {
            let pointers = absolute_pointers(&view, own)?;
            if !pointers.is_empty() {
                transaction.guards.extend(guards(&view, own)?);
                return Ok(MovingPlan {
                    is_preliminary: true,
                    ..MovingPlan::new(live, forecast, transaction, pointers)
                });
            }
            in_place(&view, own, target.mesh, stamp, &mut transaction)?
        }
        None => match block_that_has(game, &view, live, target) {
            Some(block) => {
                transaction.guards.extend(guards(&view, &block)?);
                block.at
            }
            None => in_new_block(game, &view, live, target, &mut transaction)?,
        },
    };
    let switch = |slot: &Slot| Write {
        at: slot.header_pointer(&game.chain),
        old: words(&[slot.header_at.0]),
        new: words(&[header.0]),
    };
    let switches = live.sharing.iter().filter(|slot| slot.header_at != header).map(switch).collect();
    Ok(MovingPlan { notes, ..MovingPlan::new(live, forecast, transaction, switches) })
}

/// Another object may come to lie at the same address, with the same counts.
fn guards(view: &View, found: &LiveHeader) -> Result<Vec<Guard>> {
    Ok(vec![
        Guard { at: found.at, bytes: view.bytes(found.at, HEADER)? },
        Guard { at: Addr(found.header.vertices), bytes: encode(&found.mesh.vertices) },
        Guard { at: Addr(found.header.triangles), bytes: encode(&found.mesh.triangles) },
    ])
}

/// Refuses a mesh that would overrun the pools. An actor can switch its collision on in any frame, so all count.
fn check_pools(game: &AttachedGame, view: &View, live: &LiveActorMesh, new: &Mesh) -> Result<Vec<String>> {
    let [most_nodes, most_triangles, most_vertices] = live.table.maxima();
    let has_water = game.chain.layout.engine.facts().has_moving_water;
    let counts = |header: &Header| [header.triangle_count, header.vertex_count, header.water_count].map(usize::from);
    let pools = [
        ("triangle", new.triangles.len(), most_triangles.min(most_nodes)),
        ("vertex", new.vertices.len(), most_vertices),
        ("water box", if has_water { new.water_boxes.len() } else { 0 }, MOVING_WATER_BOXES),
    ];
    let (living, mut notes) = (live.table.living(view, &live.player), Vec::new());
    for (pool, (noun, each, capacity)) in pools.into_iter().enumerate() {
        let total = |slots: &[Slot]| slots.iter().map(|slot| counts(&slot.header)[pool]).sum::<usize>();
        let (old, actors) = (total(&live.sharing), live.sharing.len());
        let others = total(&living).saturating_sub(old);
        if each * actors <= old {
            continue;
        }
        let Some(left) = capacity.checked_sub(others + each * actors) else {
            bail!(
                "the mesh would overflow the game's pools: it has {}, for {}, the other actors have {others}, and there \
                 is room for {capacity} in all. Nothing was written; simplify it",
                text::count(each, noun),
                text::count(actors, "actor")
            );
        };
        if 4 * left < capacity {
            notes.push(format!(
                "the pools are left with room for {}; an actor that appears with more overruns them, here as in a real build",
                text::count(left, noun)
            ));
        }
    }
    Ok(notes)
}

/// Any mixture of the old records and the new has indices that are in range.
fn in_place(view: &View, own: &LiveHeader, new: &Mesh, stamp: Stamp, transaction: &mut Transaction) -> Result<Addr> {
    let with_bounds = |mesh: &Mesh| {
        let bounds = (own.at.0, encode(&[mesh.bounds.min, mesh.bounds.max]));
        own.header.arrays(mesh).into_iter().chain([bounds]).map(|(at, bytes)| (Addr(at), bytes)).collect::<Vec<_>>()
    };
    let (old, new) = (with_bounds(&own.mesh), with_bounds(new));
    let mut memory = MemoryCopy::read(view.ram, old.iter().map(|(at, bytes)| (*at, bytes.len())))?;
    let changes: Vec<Write> =
        old.iter().zip(&new).flat_map(|((at, old), (_, new))| memory.change(*at, old, new)).collect();
    transaction.guards.extend(guards(view, own)?);
    if !changes.is_empty() || stamp != own.stamp {
        transaction.stages = vec![vec![restamp(view, own.at, own.stamp, transaction.unfinished)?], changes];
        transaction.finish.push(restamp(view, own.at, transaction.unfinished, stamp)?);
    }
    Ok(own.at)
}

/// What an actor's start would do to a header that has been loaded again.
fn absolute_pointers(view: &View, own: &LiveHeader) -> Result<Vec<Write>> {
    let (found, wanted) = (view.bytes(own.at, HEADER)?, encode(&[own.header]));
    let write =
        |field: usize| Write { at: own.at + field, old: found[field..][..4].into(), new: wanted[field..][..4].into() };
    Ok([0x10, 0x18, 0x1C, 0x20, 0x28].map(write).into_iter().filter(|write| write.old != write.new).collect())
}

/// For an actor that has spawned since the others got their block.
fn block_that_has(game: &AttachedGame, view: &View, live: &LiveActorMesh, target: &MovingTarget) -> Option<LiveHeader> {
    let slot = live.sharing.iter().find(|slot| slot.is_in_block() && slot.stamp == target.stamp)?;
    let block = game.header_of_an_actor(view, slot.header_at).ok()?;
    (block.mesh.triangles == target.mesh.triangles && block.mesh.vertices == target.mesh.vertices).then_some(block)
}

fn in_new_block(
    game: &AttachedGame,
    view: &View,
    live: &LiveActorMesh,
    target: &MovingTarget,
    transaction: &mut Transaction,
) -> Result<Addr> {
    let own = MovingBlock::around(view, live.present.at)?.map_or(live.present.header, |block| block.own);
    let block = |at: Addr| MovingBlock { at, own_header: live.slot.own_header, own };
    let lay_out = |at: Addr| {
        let mut bytes = block(at).to_bytes();
        bytes.resize(MovingBlock::HEADER_AT + HEADER, 0);
        // Until the next rebuild, the pool's old triangles have their surface types looked up in the new table.
        let room = [0, live.present.mesh.surfaces.len(), 0];
        let header = Header::append(target.mesh, &mut bytes, at.0, room);
        let mut header = encode(&[Header { cameras: live.present.header.cameras, ..header }]);
        target.stamp.write_into(&mut header);
        bytes[MovingBlock::HEADER_AT..][..HEADER].copy_from_slice(&header);
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        bytes
    };
    let (heap, size) = (game.heap(view)?, lay_out(Addr::BASE).len());
    let room = room_in(&heap);
    let Some(at) = heap.place(size, None).filter(|_| size <= room) else {
        return Err(NoRoom { needed: size, room }.into_error());
    };
    transaction.blocks.push(NewBlock { tag: block(at).tag(), size, bytes: lay_out(at) });
    Ok(block(at).header())
}
