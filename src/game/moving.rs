//! The collision of actors. The game rebuilds it each frame, so a read may catch it half-made and must not mind.

use super::scene::read_header;
use super::{Chain, Layout};
use crate::Result;
use crate::collision::raycast::{Moving, Platform};
use crate::collision::{END, Node};
use crate::formats::records::{Fields, TRIANGLE, parse_all};
use crate::memory::{Addr, View};

/// What is in use, and what there is.
pub type Gauge = (usize, usize);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pools {
    pub moving: Moving,
    pub actors: Gauge,
    pub triangles: Gauge,
    pub vertices: Gauge,
    pub triangles_at: Addr,
}

/// The array in which the game keeps the triangles of all moving collision.
#[derive(Debug, Clone, Copy)]
pub struct TrianglePool {
    start: Addr,
    capacity: usize,
}

impl TrianglePool {
    pub fn read(view: &View, chain: &Chain) -> Result<Self> {
        let start = Addr(view.word(chain.context + chain.layout.pools_at())?);
        let capacity = view.word(chain.context + chain.layout.nodes_at() + 16)? as usize;
        Ok(Self { start, capacity })
    }

    /// The triangle that a pointer is to, if it is exactly to one.
    pub fn triangle_at(&self, pointer: Addr) -> Option<usize> {
        let offset = pointer.since(self.start);
        Some(offset / TRIANGLE).filter(|&index| offset.is_multiple_of(TRIANGLE) && index < self.capacity)
    }
}

pub fn read(view: &View, chain: &Chain) -> Result<Pools> {
    const IN_USE: u16 = 1;
    const DELETED: u16 = 2;
    const OFF: u16 = 4;
    let layout = chain.layout;
    let all = view.bytes(chain.context, layout.nodes_at() + 24)?;
    let [triangles_at, vertices_at] = [0, 4].map(|k| Addr(all.u32_at(layout.pools_at() + k)));
    let [nodes_at, _, _, most_nodes, most_triangles, most_vertices] =
        std::array::from_fn(|k| all.u32_at(layout.nodes_at() + 4 * k) as usize);
    let mut pools = Pools {
        actors: (0, layout.slots),
        triangles: (0, most_triangles),
        vertices: (0, most_vertices),
        triangles_at,
        ..Pools::default()
    };
    let flags = |slot: usize| all.u16_at(layout.flags_at() + 2 * slot);
    let slots: Vec<usize> = (0..layout.slots).filter(|&slot| flags(slot) & IN_USE != 0).collect();
    pools.actors.0 = slots.len();
    if slots.is_empty() {
        return Ok(pools);
    }
    let nodes: Vec<Node> = parse_all(&view.up_to(Addr(nodes_at as u32), 4 * most_nodes.min(0xFFFF))?);
    let mut headers = Vec::new();
    for slot in slots {
        let record = &all[layout.slots_at + slot * Layout::SLOT..];
        let Ok(header) = read_header(view, chain, Addr(record.u32_at(4))) else { continue };
        if flags(slot) & OFF == 0 {
            pools.triangles.0 += usize::from(header.triangle_count);
            pools.vertices.0 += usize::from(header.vertex_count);
        }
        if flags(slot) & DELETED != 0 && layout.engine.facts().skips_deleted_platforms {
            continue;
        }
        let list = |head: usize| {
            let node = |number: u16| nodes.get(usize::from(number)).filter(|_| number != END);
            let chain = std::iter::successors(node(record.u16_at(head)), |last| node(last.next));
            chain.take(usize::from(header.triangle_count).min(nodes.len())).map(|node| node.triangle).collect()
        };
        let [x, y, z, radius] = record.i16s_at(0x54);
        pools.moving.platforms.push(Platform {
            slot,
            actor_id: view.bytes(Addr(record.u32_at(0)), 2).ok().map(|id| id.u16_at(0)),
            lists: [list(0x0E), list(0x0C), list(0x0A)],
            surfaces: Vec::new(),
            centre: [x, y, z],
            radius,
            min_y: f32::from_bits(record.u32_at(0x5C)),
        });
        headers.push(header);
    }
    let Moving { pool, platforms } = &mut pools.moving;
    let listed =
        platforms.iter().flat_map(|platform| platform.lists.iter().flatten()).map(|&i| usize::from(i) + 1).max();
    pool.triangles = parse_all(&view.up_to(triangles_at, TRIANGLE * listed.unwrap_or(0).min(most_triangles))?);
    let named = pool.triangles.iter().flat_map(|triangle| triangle.indices()).map(|v| usize::from(v) + 1).max();
    pool.vertices = parse_all(&view.up_to(vertices_at, 6 * named.unwrap_or(0))?);
    for (platform, header) in platforms.iter_mut().zip(headers) {
        platform.lists.iter_mut().for_each(|list| list.retain(|&i| pool.corners(i.into()).is_some()));
        let types =
            platform.lists.iter().flatten().map(|&i| usize::from(pool.triangles[usize::from(i)].surface) + 1).max();
        platform.surfaces = parse_all(&view.up_to(Addr(header.surfaces), 8 * types.unwrap_or(0))?);
    }
    Ok(pools)
}
