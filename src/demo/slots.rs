//! The stand-in's slots and pools of moving collision, which it rebuilds in each frame as the games do.

use super::setup::{CONTEXT, LAYOUT, PLAYER, POOL_SIZE, POOLS, put};
use crate::Result;
use crate::collision::{Bounds, Class, END, Mesh, Node, Plane, Transform, Triangle, vector};
use crate::formats::records::{HEADER, Header, Record, TRIANGLE, encode, floats, halves, parse_all, words};
use crate::game::{Heap, Layout};
use crate::memory::{Addr, Rdram};

const IN_USE: u16 = 1;
const DELETED: u16 = 2;
const MUST_REBUILD: Addr = Addr(CONTEXT.0 + 0x50);
const VERTICES: Addr = Addr(POOLS.0 + 0x2000);
const NODES: Addr = Addr(POOLS.0 + 0x3000);

/// A slot that an actor has.
#[derive(Debug, Clone)]
pub struct TakenSlot {
    pub number: usize,
    /// What its part of the pools was last made from.
    built: Option<(Transform, u16, u16)>,
}

fn record(number: usize) -> Addr {
    CONTEXT + LAYOUT.slots_at + number * Layout::SLOT
}

fn flags(number: usize) -> Addr {
    CONTEXT + LAYOUT.flags_at() + 2 * number
}

/// Each slot's record and flags.
pub fn read_all(ram: &Rdram) -> Result<Vec<(Vec<u8>, u16)>> {
    let bytes = ram.read(record(0), LAYOUT.pools_at() - LAYOUT.slots_at)?;
    let (records, flags) = bytes.split_at(LAYOUT.slots * Layout::SLOT);
    Ok(records.chunks(Layout::SLOT).map(<[u8]>::to_vec).zip(parse_all(flags)).collect())
}

/// Marking an empty slot as deleted is all that may be done to one that no living actor has.
pub fn is_as_it_was(old: &(Vec<u8>, u16), new: &(Vec<u8>, u16)) -> bool {
    old.0 == new.0 && (old.1 == new.1 || (old.1, new.1) == (0, DELETED))
}

/// Takes the lowest that is free.
pub fn take(ram: &Rdram, actor: Addr, header: Addr) -> Result<Option<TakenSlot>> {
    let Some(number) = read_all(ram)?.iter().position(|(_, flags)| flags & IN_USE == 0) else { return Ok(None) };
    put(ram, record(number), &[words(&[actor.0, header.0]), encode(&[0, END, END, END])].concat())?;
    put(ram, flags(number), &IN_USE.to_be_bytes())?;
    put(ram, MUST_REBUILD, &[1])?;
    Ok(Some(TakenSlot { number, built: None }))
}

pub fn free(ram: &Rdram, number: usize) -> Result<()> {
    put(ram, flags(number), &[0, 0])?;
    put(ram, record(number), &[0; Layout::SLOT])?;
    put(ram, MUST_REBUILD, &[1])
}

/// The last thing that a rebuild does.
pub fn end_rebuild(ram: &Rdram) -> Result<()> {
    put(ram, MUST_REBUILD, &[0])
}

/// `slots` are in the order of their numbers. It fails on whatever would crash the game.
pub fn rebuild<'a>(ram: &Rdram, slots: impl Iterator<Item = (&'a mut TakenSlot, Transform)>) -> Result<()> {
    for (number, _) in read_all(ram)?.iter().enumerate().filter(|(_, (_, flags))| flags & DELETED != 0) {
        free(ram, number)?;
    }
    let (mut nodes, mut first_vertex) = (Vec::new(), 0);
    for (slot, transform) in slots {
        let (at, first_triangle) = (record(slot.number), nodes.len());
        let header = header_of(ram, at)?;
        let (triangle_count, vertex_count) = (usize::from(header.triangle_count), usize::from(header.vertex_count));
        if first_triangle + triangle_count > POOL_SIZE || first_vertex + vertex_count > POOL_SIZE {
            bail!("the collision in slot {} overran the pools", slot.number);
        }
        let now = (transform, header.triangle_count, header.vertex_count);
        let is_passed_over =
            ram.read(MUST_REBUILD, 4)?[0] & 1 == 0 && slot.built.is_some_and(|built| built.0 == transform);
        if !is_passed_over {
            let mesh = header.mesh("RDRAM", &|at, length| ram.view().up_to(Addr(at), length))?;
            put_in_pools(ram, at, &mesh, transform, [first_triangle, first_vertex])?;
        } else if slot.built != Some(now) {
            bail!("slot {} has another count of triangles than the pool has of it", slot.number);
        }
        slot.built = Some(now);

        let mut heads = [END; 3];
        for triangle in parse_all::<Triangle>(&ram.read(POOLS + TRIANGLE * first_triangle, TRIANGLE * triangle_count)?)
        {
            let (head, number) = (&mut heads[triangle.plane.class() as usize], nodes.len() as u16);
            nodes.push(Node { triangle: number, next: std::mem::replace(head, number) });
        }
        let [floor, wall, ceiling] = Class::ALL.map(|class| heads[class as usize]);
        put(ram, at + 8, &encode(&[first_triangle as u16, ceiling, wall, floor, first_vertex as u16]))?;
        first_vertex += vertex_count;
    }
    put(ram, NODES, &encode(&nodes))?;
    end_rebuild(ram)
}

fn header_of(ram: &Rdram, record: Addr) -> Result<Header> {
    let view = ram.view();
    let at = Addr(view.word(record + 4)?);
    if at < POOLS && Heap::around(&view, PLAYER)?.node_holding(at).is_none_or(|node| node.free) {
        bail!("a slot points at {at}, which is free memory");
    }
    let header = Header::parse(&view.bytes(at, HEADER)?);
    if ![header.vertices, header.triangles, header.surfaces].into_iter().all(|pointer| view.is_pointer(pointer)) {
        bail!("the header at {at} is in a slot, and its pointers are not absolute");
    }
    Ok(header)
}

fn put_in_pools(
    ram: &Rdram,
    record: Addr,
    model: &Mesh,
    transform: Transform,
    [first_triangle, first_vertex]: [usize; 2],
) -> Result<()> {
    let mut mesh =
        Mesh { vertices: model.vertices.iter().map(|&vertex| transform.vertex(vertex)).collect(), ..model.clone() };
    for i in 0..mesh.triangles.len() {
        let Some(corners) = mesh.corners(i) else { bail!("moving triangle {i} has a bad index") };
        let triangle = &mut mesh.triangles[i];
        triangle.plane = match Plane::through(corners) {
            Ok(plane) => plane,
            Err(_) if triangle.plane.has_no_side() => bail!("a wall test divided by zero at moving triangle {i}"),
            Err(_) => triangle.plane,
        };
        triangle.set_words(triangle.indices().map(|index| index + first_vertex as u16), triangle.flag_bits());
    }
    put(ram, POOLS + TRIANGLE * first_triangle, &encode(&mesh.triangles))?;
    put(ram, VERTICES + 6 * first_vertex, &encode(&mesh.vertices))?;

    let points = || mesh.vertices.iter().map(|&vertex| vector(vertex));
    let centre = points().sum::<glam::DVec3>() / mesh.vertices.len() as f64;
    let radius = 1.1 * points().map(|point| point.distance(centre)).fold(0.0, f64::max);
    let bounds = Bounds::around(mesh.vertices.iter().copied());
    let rotation: Vec<u8> = halves(&transform.rotation).chain([0, 0]).collect();
    let sphere = halves(&[centre.x, centre.y, centre.z, radius].map(|value| value as i16)).collect();
    let heights = floats(&[bounds.min[1], bounds.max[1]].map(f32::from));
    put(
        ram,
        record + 0x34,
        &[floats(&transform.scale), rotation, floats(&transform.position), sphere, heights].concat(),
    )
}
