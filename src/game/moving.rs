//! The collision of actors. The game rebuilds it each frame, so a read may catch it half-made and must not mind.

use super::{Chain, Slot, SlotTable};
use crate::Result;
use crate::collision::Gauge;
use crate::collision::queries::{Moving, Platform};
use crate::collision::{END, Node, WaterBox};
use crate::formats::records::{Fields, Record, TRIANGLE, parse_all};
use crate::memory::{Addr, View};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pools {
    pub moving: Moving,
    pub actors: Gauge,
    pub triangles: Gauge,
    pub vertices: Gauge,
    pub triangles_at: Addr,
    /// Those in use.
    pub slots: Vec<Slot>,
}

impl Pools {
    pub fn slot(&self, number: usize) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.number == number)
    }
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
    let (table, facts) = (SlotTable::read(view, chain)?, chain.layout.engine.facts());
    let (triangles_at, vertices_at) = (table.pool(0), table.pool(4));
    let [most_nodes, most_triangles, most_vertices] = table.maxima();
    let mut pools = Pools {
        moving: Moving::default(),
        actors: Gauge { used: table.slots.len(), capacity: chain.layout.slots },
        triangles: Gauge { used: 0, capacity: most_triangles },
        vertices: Gauge { used: 0, capacity: most_vertices },
        triangles_at,
        slots: table.slots.clone(),
    };
    if table.slots.is_empty() {
        return Ok(pools);
    }

    let nodes: Vec<Node> = parse_all(&view.up_to(table.nodes(), 4 * most_nodes.min(0xFFFF))?);
    let mut surface_tables = Vec::new();
    for slot in &table.slots {
        let (record, header) = (table.record(slot.number), slot.header);
        if !slot.is_off {
            pools.triangles.used += usize::from(header.triangle_count);
            pools.vertices.used += usize::from(header.vertex_count);
        }
        if slot.is_deleted && facts.skips_deleted_platforms {
            continue;
        }
        let list = |head: usize| follow_list(&nodes, record.u16_at(head), header.triangle_count.into());
        let [x, y, z, radius] = record.i16s_at(0x54);
        pools.moving.platforms.push(Platform {
            slot: slot.number,
            actor_id: slot.actor_id,
            // A BgActor has its lists in the order ceiling, wall, floor.
            lists: [list(0x0E), list(0x0C), list(0x0A)],
            surfaces: Vec::new(),
            water_boxes: match facts.has_moving_water && !slot.is_off {
                true => water_boxes(view, table.pool(12), record.u16_at(0x12), header.water_count)?,
                false => Vec::new(),
            },
            centre: [x, y, z],
            radius,
            min_y: f32::from_bits(record.u32_at(0x5C)),
            max_y: f32::from_bits(record.u32_at(0x60)),
        });
        surface_tables.push(Addr(header.surfaces));
    }

    // Only as much of each array is read as the lists lead to.
    let Moving { pool, platforms } = &mut pools.moving;
    let listed = platforms.iter().flat_map(|platform| platform.lists.iter().flatten().copied());
    let triangle_count = length_to_hold(listed).min(most_triangles);
    pool.triangles = parse_all(&view.up_to(triangles_at, TRIANGLE * triangle_count)?);
    let vertex_count = length_to_hold(pool.triangles.iter().flat_map(|triangle| triangle.indices()));
    pool.vertices = parse_all(&view.up_to(vertices_at, 6 * vertex_count)?);
    for (platform, surfaces_at) in platforms.iter_mut().zip(surface_tables) {
        for list in &mut platform.lists {
            list.retain(|&i| pool.corners(i.into()).is_some());
        }
        let surfaces = platform.lists.iter().flatten().map(|&i| pool.triangles[usize::from(i)].surface);
        platform.surfaces = parse_all(&view.up_to(surfaces_at, 8 * length_to_hold(surfaces))?);
    }
    Ok(pools)
}

/// A platform's share of the pool of moving water.
fn water_boxes(view: &View, pool: Addr, first: u16, count: u16) -> Result<Vec<WaterBox>> {
    const MOST: u16 = 64;
    let start = pool + WaterBox::SIZE * usize::from(first);
    Ok(parse_all(&view.up_to(start, WaterBox::SIZE * usize::from(count.min(MOST)))?))
}

/// The triangles of a list. A list that is being rebuilt may loop, so no more than `most` are taken.
fn follow_list(nodes: &[Node], head: u16, most: usize) -> Vec<u16> {
    let node = |number: u16| nodes.get(usize::from(number)).filter(|_| number != END);
    let list = std::iter::successors(node(head), |last| node(last.next));
    list.take(most.min(nodes.len())).map(|node| node.triangle).collect()
}

/// The length of the shortest array that has all these indices.
fn length_to_hold(indices: impl Iterator<Item = u16>) -> usize {
    indices.max().map_or(0, |highest| usize::from(highest) + 1)
}
