//! The binary records that scene files, ROMs and RDRAM share.

use crate::Result;
use crate::collision::{Bounds, Lookup, MAX_TRIANGLES, Mesh, Node, Plane, Surface, Triangle, Vertex, WaterBox};

pub const HEADER: usize = 0x2C;
pub const TRIANGLE: usize = 0x10;

/// Big-endian reads. The caller has made sure that the offset is in range.
pub trait Fields {
    fn u16_at(&self, at: usize) -> u16;
    fn u32_at(&self, at: usize) -> u32;

    fn i16s_at<const N: usize>(&self, at: usize) -> [i16; N] {
        std::array::from_fn(|k| self.u16_at(at + 2 * k) as i16)
    }

    fn f32s_at(&self, at: usize) -> [f32; 3] {
        [0, 4, 8].map(|k| f32::from_bits(self.u32_at(at + k)))
    }
}

impl Fields for [u8] {
    fn u16_at(&self, at: usize) -> u16 {
        u16::from_be_bytes([self[at], self[at + 1]])
    }

    fn u32_at(&self, at: usize) -> u32 {
        u32::from_be_bytes([self[at], self[at + 1], self[at + 2], self[at + 3]])
    }
}

pub fn halves(values: &[i16]) -> impl Iterator<Item = u8> {
    values.iter().flat_map(|value| value.to_be_bytes())
}

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// A record of fixed size.
pub trait Record: Sized {
    const SIZE: usize;
    fn parse(bytes: &[u8]) -> Self;
    fn put(&self, out: &mut Vec<u8>);
}

pub fn parse_all<T: Record>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(T::SIZE).map(T::parse).collect()
}

pub fn encode<T: Record>(records: &[T]) -> Vec<u8> {
    let mut out = Vec::with_capacity(records.len() * T::SIZE);
    records.iter().for_each(|record| record.put(&mut out));
    out
}

impl Record for u16 {
    const SIZE: usize = 2;
    fn parse(bytes: &[u8]) -> Self {
        bytes.u16_at(0)
    }
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.to_be_bytes());
    }
}

impl Record for Node {
    const SIZE: usize = 4;
    fn parse(bytes: &[u8]) -> Self {
        Self { triangle: bytes.u16_at(0), next: bytes.u16_at(2) }
    }
    fn put(&self, out: &mut Vec<u8>) {
        out.extend((u32::from(self.triangle) << 16 | u32::from(self.next)).to_be_bytes());
    }
}

impl Record for Vertex {
    const SIZE: usize = 6;
    fn parse(bytes: &[u8]) -> Self {
        bytes.i16s_at(0)
    }
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(halves(self));
    }
}

impl Record for Triangle {
    const SIZE: usize = TRIANGLE;
    fn parse(bytes: &[u8]) -> Self {
        let plane = Plane { normal: bytes.i16s_at(8), dist: bytes.u16_at(14) as i16 };
        Self { surface: bytes.u16_at(0), words: [2, 4, 6].map(|at| bytes.u16_at(at)), plane }
    }
    fn put(&self, out: &mut Vec<u8>) {
        let ([a, b, c], [x, y, z]) = (self.words, self.plane.normal.map(|v| v as u16));
        out.extend([self.surface, a, b, c, x, y, z, self.plane.dist as u16].map(u16::to_be_bytes).as_flattened());
    }
}

impl Record for Surface {
    const SIZE: usize = 8;
    fn parse(bytes: &[u8]) -> Self {
        Self([bytes.u32_at(0), bytes.u32_at(4)])
    }
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(words(&self.0));
    }
}

impl Record for WaterBox {
    const SIZE: usize = 0x10;
    fn parse(bytes: &[u8]) -> Self {
        Self { corner: bytes.i16s_at(0), size: bytes.i16s_at(6), properties: bytes.u32_at(12) }
    }
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(halves(&self.corner).chain(halves(&self.size)).chain([0, 0]).chain(self.properties.to_be_bytes()));
    }
}

/// A lookup's heads, then its nodes.
pub fn encode_lookup(lookup: &Lookup) -> [Vec<u8>; 2] {
    [encode(&lookup.heads), encode(&lookup.nodes)]
}

/// A collision header. Its pointers are as stored: segmented, or rewritten by the game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Header {
    pub bounds: Bounds,
    pub vertex_count: u16,
    pub vertices: u32,
    pub triangle_count: u16,
    pub triangles: u32,
    pub surfaces: u32,
    pub cameras: u32,
    pub water_count: u16,
    pub water_boxes: u32,
}

impl Record for Header {
    const SIZE: usize = HEADER;
    fn parse(bytes: &[u8]) -> Self {
        Self {
            bounds: Bounds { min: bytes.i16s_at(0), max: bytes.i16s_at(6) },
            vertex_count: bytes.u16_at(0x0C),
            vertices: bytes.u32_at(0x10),
            triangle_count: bytes.u16_at(0x14),
            triangles: bytes.u32_at(0x18),
            surfaces: bytes.u32_at(0x1C),
            cameras: bytes.u32_at(0x20),
            water_count: bytes.u16_at(0x24),
            water_boxes: bytes.u32_at(0x28),
        }
    }
    fn put(&self, out: &mut Vec<u8>) {
        let count = |n: u16| u32::from(n) << 16;
        out.extend(encode(&[self.bounds.min, self.bounds.max]));
        out.extend(words(&[count(self.vertex_count), self.vertices, count(self.triangle_count), self.triangles]));
        out.extend(words(&[self.surfaces, self.cameras, count(self.water_count), self.water_boxes]));
    }
}

impl Header {
    /// Reads the arrays. `fetch(pointer, length)` gives fewer bytes where the file or RDRAM ends.
    pub fn mesh(&self, place: &str, fetch: &dyn Fn(u32, usize) -> Result<Vec<u8>>) -> Result<Mesh> {
        fn array<T: Record>(
            place: &str,
            fetch: &dyn Fn(u32, usize) -> Result<Vec<u8>>,
            at: u32,
            n: u16,
            what: &str,
        ) -> Result<Vec<T>> {
            let length = usize::from(n) * T::SIZE;
            let is_null = at & 0x0FFF_FFFF == 0;
            let bytes = if n == 0 || is_null { Vec::new() } else { fetch(at, length)? };
            if bytes.len() < length {
                bail!("the collision header's {n} {what} at {at:#010X} lie outside {place}");
            }
            Ok(parse_all(&bytes))
        }
        if usize::from(self.triangle_count) > MAX_TRIANGLES {
            bail!("the collision header counts {} triangles, past the limit of {MAX_TRIANGLES}", self.triangle_count);
        }
        let mut mesh = Mesh {
            bounds: self.bounds,
            vertices: array(place, fetch, self.vertices, self.vertex_count, "vertices")?,
            triangles: array(place, fetch, self.triangles, self.triangle_count, "triangles")?,
            water_boxes: array(place, fetch, self.water_boxes, self.water_count, "water boxes")?,
            surfaces: Vec::new(),
        };
        // An index far past the table can be deliberate, so a short table is no error.
        if self.surfaces & 0x0FFF_FFFF != 0 {
            mesh.surfaces = parse_all(&fetch(self.surfaces, mesh.surfaces_in_use() * Surface::SIZE)?);
        }
        Ok(mesh)
    }

    /// Appends a mesh's arrays to `out`, whose first byte has the address `base`, and returns their header.
    /// The triangle, surface and water arrays are padded with zeroes to `room` records each.
    pub fn append(mesh: &Mesh, out: &mut Vec<u8>, base: u32, room: [usize; 3]) -> Self {
        let mut place = |mut bytes: Vec<u8>, least: usize| {
            bytes.resize(bytes.len().max(least), 0);
            out.resize(out.len().next_multiple_of(8), 0);
            let at = if bytes.is_empty() { 0 } else { base + out.len() as u32 };
            out.extend(bytes);
            at
        };
        let pointers = [
            place(encode(&mesh.vertices), 0),
            place(encode(&mesh.triangles), room[0] * TRIANGLE),
            place(encode(&mesh.surfaces), room[1] * Surface::SIZE),
            place(encode(&mesh.water_boxes), room[2] * WaterBox::SIZE),
        ];
        Self::of(mesh, pointers)
    }

    /// With no cameras. The pointers are in the order of [`Self::arrays`].
    pub fn of(mesh: &Mesh, [vertices, triangles, surfaces, water_boxes]: [u32; 4]) -> Self {
        Self {
            bounds: mesh.bounds,
            vertex_count: mesh.vertices.len() as u16,
            vertices,
            triangle_count: mesh.triangles.len() as u16,
            triangles,
            surfaces,
            cameras: 0,
            water_count: mesh.water_boxes.len() as u16,
            water_boxes,
        }
    }

    /// Whether `new` can be written over `old`, this header's mesh, where it lies.
    pub fn has_room(&self, old: &Mesh, new: &Mesh) -> bool {
        // A table read far past its end runs through the other arrays; such entries are not ours to change.
        let others = [self.vertices, self.triangles, self.cameras, self.water_boxes];
        let room = others.into_iter().filter(|&at| at > self.surfaces).map(|at| at - self.surfaces).min();
        let real = room.map_or(usize::MAX, |bytes| bytes as usize / Surface::SIZE);
        let shape = |mesh: &Mesh| (mesh.vertices.len(), mesh.triangles.len(), mesh.water_boxes.len());
        shape(old) == shape(new)
            && new.surfaces.len() <= old.surfaces.len()
            && new.surfaces.iter().zip(&old.surfaces).skip(real).all(|(new, old)| new == old)
    }

    /// Each array's pointer, with a mesh's bytes for it.
    pub fn arrays(&self, mesh: &Mesh) -> [(u32, Vec<u8>); 4] {
        [
            (self.vertices, encode(&mesh.vertices)),
            (self.triangles, encode(&mesh.triangles)),
            (self.surfaces, encode(&mesh.surfaces)),
            (self.water_boxes, encode(&mesh.water_boxes)),
        ]
    }
}

/// How many bytes of its records differ between two meshes.
pub fn differing_bytes(old: &Mesh, new: &Mesh) -> usize {
    let arrays = Header::default().arrays(old).into_iter().zip(Header::default().arrays(new));
    arrays.map(|((_, old), (_, new))| (0..new.len()).filter(|&k| old.get(k) != new.get(k)).count()).sum()
}
