//! Actors' own collision as it stands in memory: the headers that the slots point at, in their models' space.

use super::{AttachedGame, MovingBlock, Player, Slot, SlotTable, Stamp};
use crate::Triangle;
use crate::collision::{Game, Gauge, Mesh};
use crate::error::{Context, Kind, Result};
use crate::formats::records::{HEADER, Header, Record, TRIANGLE, parse_all};
use crate::level::{ActorMesh, ActorMeshes, ActorType, slots_in_words};
use crate::memory::{Addr, View};
use std::sync::Arc;

const IN_THE_MENU: &str = "the pause menu uses the memory of actors' collision while it is open; close it";

/// One collision header in memory, with its mesh.
#[derive(Debug, Clone, PartialEq)]
pub struct LiveHeader {
    pub at: Addr,
    pub header: Header,
    pub mesh: Mesh,
    pub stamp: Stamp,
}

/// A slot's mesh, with all the actors that share it.
#[derive(Debug, Clone, PartialEq)]
pub struct LiveActorMesh {
    pub slot: Slot,
    /// The slots whose actors have the same header of their own, this one too. They may not all point at it.
    pub sharing: Vec<Slot>,
    /// What the slot points at.
    pub present: LiveHeader,
    pub table: SlotTable,
    /// By whom the game's actors are found.
    pub player: Player,
    game: Game,
}

impl Slot {
    pub fn actor_type(&self, game: Game) -> ActorType {
        ActorType::new(self.actor_id, None, None, game)
    }
}

impl SlotTable {
    /// A killed actor keeps its slot for a frame, in which another object may already be on its way over its header.
    pub fn living(&self, view: &View, player: &Player) -> Vec<Slot> {
        self.slots.iter().filter(|slot| !slot.is_deleted && player.is_alive(view, slot.actor)).copied().collect()
    }

    /// Whether the pool's copy of a slot's triangles is of another mesh altogether.
    fn disagrees_with(&self, view: &View, slot: &Slot, mesh: &Mesh) -> Result<bool> {
        if self.awaits_rebuild() || slot.is_off || slot.is_in_block() {
            return Ok(false);
        }
        let copies: Vec<Triangle> =
            parse_all(&view.up_to(self.pool(0) + TRIANGLE * slot.first_triangle, TRIANGLE * mesh.triangles.len())?);
        let differs = |(copy, own): &(&Triangle, &Triangle)| {
            copy.indices()[0].wrapping_sub(slot.first_vertex) != own.indices()[0]
        };
        Ok(2 * copies.iter().zip(&mesh.triangles).filter(differs).count() > mesh.triangles.len())
    }
}

impl AttachedGame {
    /// It fails as `Later` where the pause menu has put something else.
    pub fn header_of_an_actor(&self, view: &View, at: Addr) -> Result<LiveHeader> {
        Self::with_arrays_of(view, at, Header::parse(&view.bytes(at, HEADER)?))
    }

    /// The header that the actors have of their own, whether or not their slots point at it. Its pointers are given as
    /// absolute ones even if they are not yet.
    pub fn own_header(&self, view: &View, live: &LiveActorMesh) -> Result<LiveHeader> {
        let Some(MovingBlock { own_header, own, .. }) = MovingBlock::around(view, live.present.at)? else {
            return Ok(live.present.clone());
        };
        let now = Header::parse(&view.bytes(own_header, HEADER)?);
        let shape = |header: &Header| {
            (header.vertex_count, header.triangle_count, header.triangles.wrapping_sub(header.vertices))
        };
        if shape(&now) != shape(&own) {
            bail!(Later, "the actor's own mesh is not in memory just now: {IN_THE_MENU}");
        }
        Self::with_arrays_of(view, own_header, Header { bounds: now.bounds, ..own })
    }

    fn with_arrays_of(view: &View, at: Addr, header: Header) -> Result<LiveHeader> {
        // The game makes these pointers absolute before it gives a header to a slot.
        let are_resolved = view.is_pointer(header.vertices) && view.is_pointer(header.triangles);
        let mesh = match header.mesh("RDRAM", &|at, length| view.up_to(Addr(at), length)) {
            Ok(mesh) if are_resolved => mesh,
            Err(failure) if failure.kind() == Kind::Lost => return Err(failure),
            _ => bail!(Later, "there is no collision header at {at} just now: {IN_THE_MENU}"),
        };
        Ok(LiveHeader { at, header, mesh, stamp: Stamp::of_header(view, at)? })
    }

    fn header_of_slot(&self, view: &View, table: &SlotTable, slot: &Slot) -> Result<LiveHeader> {
        let present = self.header_of_an_actor(view, slot.header_at)?;
        if table.disagrees_with(view, slot, &present.mesh)? {
            let now = SlotTable::read(&self.ram.view(), &self.chain)?;
            if !Slot::have_same_contents(&table.slots, &now.slots) {
                bail!(Changed, "actors came or went while it was read; try again");
            }
            bail!(Later, "its mesh is not in memory just now: {IN_THE_MENU}");
        }
        Ok(present)
    }

    pub fn actor_mesh(&self, player: &Player, number: usize) -> Result<LiveActorMesh> {
        let view = self.ram.view();
        let table = SlotTable::read(&view, &self.chain)?;
        let mut sharing = table.living(&view, player);
        let Some(&slot) = sharing.iter().find(|slot| slot.number == number) else {
            bail!("no actor has slot {number} now; `level` lists the moving meshes");
        };
        sharing.retain(|other| other.own_header == slot.own_header);
        let present = self.header_of_slot(&view, &table, &slot).context(format_args!("slot {number}"))?;
        self.frames()?;
        Ok(LiveActorMesh { slot, sharing, present, table, player: *player, game: self.chain.key().0 })
    }

    /// Those that can be read, and a note on the others.
    pub fn actor_meshes(&self, player: Option<&Player>) -> Result<(ActorMeshes, Option<String>)> {
        let view = self.ram.view();
        let table = SlotTable::read(&view, &self.chain)?;
        let [most_nodes, most_triangles, most_vertices] = table.maxima();
        let mut all = ActorMeshes {
            meshes: Vec::new(),
            triangles: Gauge { used: 0, capacity: most_triangles.min(most_nodes) },
            vertices: Gauge { used: 0, capacity: most_vertices },
        };
        let mut left_out = Vec::new();
        for slot in player.map(|player| table.living(&view, player)).unwrap_or_default() {
            let known =
                all.meshes.iter().find(|known| known.header == slot.header_at.0).map(|known| known.mesh.clone());
            let read = || self.header_of_slot(&view, &table, &slot).map(|present| Arc::new(present.mesh));
            let mesh = match known.map_or_else(read, Ok) {
                Ok(mesh) => mesh,
                Err(failure) if failure.kind() == Kind::Lost => return Err(failure),
                Err(_) => {
                    left_out.push(slot.number);
                    continue;
                }
            };
            if !slot.is_off {
                all.triangles.used += mesh.triangles.len();
                all.vertices.used += mesh.vertices.len();
            }
            let (actor, header, transform) = (slot.actor_type(self.chain.key().0), slot.header_at.0, slot.transform);
            all.meshes.push(ActorMesh { slot: slot.number, actor, header, mesh, transform });
        }
        let note = (!left_out.is_empty())
            .then(|| format!("nothing could be read in {}: {IN_THE_MENU}", slots_in_words(left_out)));
        Ok((all, note))
    }
}

impl LiveActorMesh {
    /// What a message calls its actor.
    pub fn title(&self) -> String {
        self.slot.actor_type(self.game).title()
    }

    /// Such as "2 actors share this collision: Obj_Lift, in slots 0, 1".
    pub fn sharing_in_words(&self) -> String {
        let mut names: Vec<String> = self.sharing.iter().map(|slot| slot.actor_type(self.game).title()).collect();
        names.sort();
        names.dedup();
        let slots = slots_in_words(self.sharing.iter().map(|slot| slot.number));
        match self.sharing.len() {
            1 => format!("1 actor has this collision: {}, in {slots}", names[0]),
            count => format!("{count} actors share this collision: {}, in {slots}", names.join(" and ")),
        }
    }
}
