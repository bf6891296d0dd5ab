//! A scene's collision laid out as one block of the game's heap.

use super::target::FreshLoad;
use crate::collision::{END, Lookup, MAX_NODES, Node, Surface, Triangle};
use crate::formats::records::{HEADER, Header, Record, TRIANGLE, encode};
use crate::game::{CollisionBlock, CollisionContext, LiveCollision};
use crate::memory::Addr;

const ALIGN: usize = 16;

/// What goes into a block.
pub struct BlockContents<'a> {
    pub collision: &'a FreshLoad,
    pub lookup: &'a Lookup,
    /// The scene file's own collision. Games write its arrays by fixed index, so no array here has less room.
    pub scene_file: &'a LiveCollision,
    /// The collision that a routine may be reading. Its node and surface numbers stay in range here.
    pub in_use: &'a LiveCollision,
    /// A routine will go on in this block, so the triangle numbers of `in_use` have to stay in range too.
    pub is_under_routines: bool,
    pub check_table: Addr,
}

pub struct LaidOut {
    /// With room for the [`CollisionBlock`] at the start.
    pub bytes: Vec<u8>,
    pub header: Header,
    pub context: CollisionContext,
}

/// Every block has a cell table of empty lists after its header, for the context to point at during a switch.
pub fn empty_cells(header: Addr) -> Addr {
    header + HEADER.next_multiple_of(ALIGN)
}

/// How many surface types the scene file has room for. The table has no count, but ends before the next array.
fn surface_room(scene: &LiveCollision) -> usize {
    let own = scene.header;
    let others = [own.vertices, own.triangles, own.cameras, own.water_boxes, scene.context.header.0];
    let next = others.into_iter().filter(|&at| at > own.surfaces).min();
    let before_next = next.map_or(0, |next| (next - own.surfaces) as usize / Surface::SIZE);
    before_next.min(256).max(scene.mesh.surfaces.len())
}

impl BlockContents<'_> {
    /// What goes past the last triangle. A floor query that has hit an old triangle looks its number up in the new
    /// array, and the player takes whatever exit it finds there. These keep the old planes, and no test can hit them.
    fn leftovers(&self) -> Vec<Triangle> {
        const IGNORED_BY_ALL: u16 = 0xE000;
        if !self.is_under_routines {
            return Vec::new();
        }
        let past_the_end = self.in_use.mesh.triangles.iter().skip(self.collision.mesh.triangles.len());
        past_the_end.map(|old| Triangle { surface: 0, words: [IGNORED_BY_ALL, 0, 0], plane: old.plane }).collect()
    }

    pub fn lay_out(&self, at: Addr) -> LaidOut {
        let (lookup, own) = (self.lookup, self.scene_file);
        let header_at = at + CollisionBlock::HEADER_AT;
        let mut bytes = vec![0; empty_cells(header_at).since(at)];
        let mut append = |data: Vec<u8>| {
            let start = at + bytes.len();
            bytes.extend(data);
            bytes.resize(bytes.len().next_multiple_of(ALIGN), 0);
            start
        };
        append(encode(&vec![END; lookup.heads.len()]));
        let cells = append(encode(&lookup.heads));
        let room_to_grow = lookup.nodes.len() * 9 / 8 + 256;
        let capacity = room_to_grow.max(self.in_use.lookup.nodes.len()).min(MAX_NODES);
        let mut nodes = lookup.nodes.clone();
        nodes.resize(capacity, Node { triangle: 0, next: END });
        let nodes = append(encode(&nodes));

        let (count, leftovers) = (self.collision.mesh.triangles.len(), self.leftovers());
        let triangle_room = own.mesh.triangles.len().max(count + leftovers.len());
        let surface_room = surface_room(own).max(self.in_use.mesh.surfaces.len());
        let room = [triangle_room, surface_room, own.mesh.water_boxes.len()];
        let header =
            Header { cameras: own.header.cameras, ..Header::append(&self.collision.mesh, &mut bytes, at.0, room) };
        bytes[CollisionBlock::HEADER_AT..][..HEADER].copy_from_slice(&encode(&[header]));
        let past_the_end = Addr(header.triangles).since(at) + count * TRIANGLE;
        bytes[past_the_end..][..leftovers.len() * TRIANGLE].copy_from_slice(&encode(&leftovers));
        bytes.resize(bytes.len().next_multiple_of(ALIGN), 0);

        let context = CollisionContext {
            header: header_at,
            grid: self.collision.grid,
            cells,
            capacity: capacity as u16,
            used: lookup.nodes.len() as u16,
            nodes,
            check_table: self.check_table,
        };
        LaidOut { bytes, header, context }
    }
}
