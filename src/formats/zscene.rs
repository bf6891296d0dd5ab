//! Scene files and object files.

use super::ByteOrder;
use super::commands::{self, COLLISION, END, LONGEST_LIST, ROOMS, SCENE_SEGMENT, slice};
use super::free_space::{FreeSpace, OldArray};
use super::records::{Fields, HEADER, Header, Record, encode, words};
use super::scene_level::SceneBytes;
use crate::collision::lint::Owner;
use crate::collision::{Engine, Game, Mesh, surface};
use crate::level::{FileKind, Scene};
use crate::{Result, text};

const SEGMENT: u32 = 0x0200_0000;
const OBJECT_SEGMENT: u32 = 0x0600_0000;
/// Where the files that plumb64 writes have their collision header.
const AT: usize = 0x10;
pub const OBJECT_HEADER: u32 = OBJECT_SEGMENT + AT as u32;
/// What lies before that in an object.
pub const OBJECT_MARK: &[u8; AT] = b"made by plumb64\0";
/// A segment addresses no more, so no scene or object is larger.
pub const SEGMENT_SIZE: usize = 1 << 24;

/// A scene or object file, big-endian.
pub struct Binary {
    bytes: Vec<u8>,
    order: ByteOrder,
    headers: Vec<u32>,
    is_scene: bool,
}

fn header_name(address: u32) -> String {
    format!("{address:#010X}")
}

impl Binary {
    /// A file that opens with a command list which names a collision header.
    pub fn scene(file: &[u8]) -> Option<Self> {
        if file.len() > SEGMENT_SIZE {
            return None;
        }
        let opens = |order: &ByteOrder| commands::parse(&order.swapped(slice(file, 0, LONGEST_LIST))).is_some();
        ByteOrder::ALL.into_iter().filter(opens).find_map(|order| {
            let bytes = order.swapped(file);
            let mut headers =
                commands::pointers_of(COLLISION, SEGMENT, &|at, length| slice(&bytes, at, length).to_vec());
            headers.retain(|at| at >> 24 == 2);
            (!headers.is_empty()).then_some(Self { bytes, order, headers, is_scene: true })
        })
    }

    /// A file with no command list, in which collision headers are found by their shape.
    pub fn object(file: &[u8]) -> Option<Self> {
        const MOST: usize = 256;
        let plausible = |at: usize| {
            let segment = u32::from(file[at + 0x10]);
            if !(4..=6).contains(&segment) || u32::from(file[at + 0x18]) != segment {
                return None;
            }
            let h = Header::parse(&file[at..]);
            let first = slice(file, h.triangles, 16);
            let unit =
                |t: crate::Triangle| t.plane.normal == [0; 3] || (t.plane.direction().length() - 1.0).abs() < 0.6;
            let fits = h.surfaces >> 24 == segment
                && h.vertex_count >= 3
                && h.triangle_count > 0
                && [0x0E, 0x16, 0x26].iter().all(|&pad| file.u16_at(at + pad) == 0)
                && (0..3).all(|k| h.bounds.min[k] <= h.bounds.max[k])
                && first.len() == 16
                && unit(Record::parse(first));
            fits.then_some(segment << 24 | at as u32)
        };
        let last = file.len().checked_sub(HEADER).filter(|_| file.len() <= SEGMENT_SIZE)?;
        let headers: Vec<u32> = (0..=last).step_by(4).filter_map(plausible).take(MOST).collect();
        (!headers.is_empty()).then(|| Self { bytes: file.to_vec(), order: ByteOrder::Big, headers, is_scene: false })
    }

    /// Whether a header leads to real triangles, which bytes that only look like a header do not.
    pub fn has_real_mesh(&self) -> bool {
        let is_real = |mesh: &Mesh| {
            let with_plane = (0..mesh.triangles.len()).filter(|&i| mesh.computed_plane(i).is_ok()).count();
            with_plane * 2 > mesh.triangles.len()
        };
        self.headers.iter().any(|&at| self.header(at).is_ok_and(|(_, mesh)| is_real(&mesh)))
    }

    pub fn kind(&self) -> FileKind {
        if self.is_scene { FileKind::Zscene } else { FileKind::Object }
    }

    pub fn header_names(&self) -> Vec<String> {
        self.headers.iter().copied().map(header_name).collect()
    }

    fn choose(&self, name: Option<&str>) -> Result<u32> {
        let names = || self.header_names().join(", ");
        let Some(name) = name else {
            if self.is_scene || self.headers.len() == 1 {
                return Ok(self.headers[0]);
            }
            bail!("it has {} collision headers; choose one with --name: {}", self.headers.len(), names());
        };
        let offset = text::number::<u32>(name).ok().map(|at| at & 0xFF_FFFF);
        let found = self.headers.iter().find(|&&at| Some(at & 0xFF_FFFF) == offset);
        found.copied().ok_or_else(|| error!("it has no collision header `{name}`, only {}", names()))
    }

    fn header(&self, at: u32) -> Result<(Header, Mesh)> {
        let bytes = slice(&self.bytes, at, HEADER);
        if bytes.len() < HEADER {
            bail!("the collision header at {at:#010X} lies past the end of the file, which may be cut short");
        }
        let header = Header::parse(bytes);
        if header.vertices >> 24 == 0x80 {
            bail!("its pointers were rewritten by a running game; pass the whole RAM dump instead of a piece of it");
        }
        let fetch = |pointer: u32, length: usize| {
            Ok(if pointer >> 24 == at >> 24 { slice(&self.bytes, pointer, length).to_vec() } else { Vec::new() })
        };
        Ok((header, header.mesh("the file", &fetch)?))
    }

    pub fn read(&self, name: Option<&str>) -> Result<Scene> {
        let at = self.choose(name)?;
        let (_, mesh) = self.header(at)?;
        let mut file = Scene::new(self.kind(), mesh);
        file.source.header = Some(at);
        file.owner = if self.is_scene { Owner::Scene } else { Owner::Actor };
        file.has_fixed_camera = self.is_scene && commands::has_fixed_camera(&self.bytes);
        file.source.name = Some(header_name(at));
        if name.is_none() {
            file.source.alternates = self.header_names().split_off(1);
        }
        Ok(file)
    }

    /// The same, with what a scene's commands say of its game and its level. `known` goes before what they say.
    pub fn read_with_level(&self, name: Option<&str>, known: Option<Engine>) -> Result<Scene> {
        let mut file = self.read(name)?;
        if let Some(collision) = file.source.header.filter(|_| self.is_scene) {
            file.engine = commands::game_of(&self.bytes).map(Game::engine);
            let engine = known.or(file.engine).unwrap_or_default();
            let fetch = |pointer: u32, length: usize| self.in_scene(pointer, length).to_vec();
            file.level = SceneBytes { base: SEGMENT, fetch: &fetch, engine }.level(collision);
            file.level.forget_placeholder_cameras();
        }
        Ok(file)
    }

    fn in_scene(&self, pointer: u32, length: usize) -> &[u8] {
        if pointer >> 24 == SCENE_SEGMENT { slice(&self.bytes, pointer, length) } else { &[] }
    }

    /// Where the file of one of the scene's rooms starts in the ROM.
    pub fn room_start(&self, room: u8) -> Option<u32> {
        let list = commands::parse(&self.bytes)?.into_iter().find(|command| command.id == ROOMS)?;
        let rows = self.in_scene(list.argument, 8 * usize::from(list.parameter));
        rows.chunks_exact(8).nth(room.into()).map(|row| row.u32_at(0))
    }

    /// What the mesh of the header at `at` takes, and nothing else needs. In an object, too little is known of the rest.
    fn space_of(&self, at: u32, header: &Header, mesh: &Mesh) -> FreeSpace {
        if !self.is_scene {
            return FreeSpace::default();
        }
        let lists = commands::headers(SEGMENT, SCENE_SEGMENT, &|at, length| self.in_scene(at, length).to_vec());
        let mut others: Vec<u32> = commands::pointers_in(&lists, SCENE_SEGMENT, None).chain([header.cameras]).collect();
        for (other, mesh) in
            self.headers.iter().filter(|&&other| other != at).filter_map(|&other| self.header(other).ok())
        {
            others.extend(other.arrays(&mesh).map(|(pointer, _)| pointer).into_iter().chain([other.cameras]));
        }
        let offset = |pointer: u32| (pointer & 0xFF_FFFF) as usize;
        let old = |(pointer, array): (u32, Vec<u8>)| OldArray {
            span: offset(pointer)..offset(pointer) + self.in_scene(pointer, array.len()).len(),
            is_uncounted: pointer == header.surfaces,
        };
        FreeSpace::of(header.arrays(mesh).map(old).into(), &Vec::from_iter(others.into_iter().map(offset)))
    }

    /// The file with `mesh` for its collision: written over the old one as far as it fits, and for the rest added at the end.
    pub fn rewrite(&self, name: Option<&str>, mesh: &Mesh) -> Result<Vec<u8>> {
        let at = self.choose(name)?;
        let (header, old) = self.header(at)?;
        let mut bytes = self.bytes.clone();
        let patches = if header.has_room(&old, mesh) {
            let mut patches = header.arrays(mesh).into_iter().zip(header.arrays(&old)).collect::<Vec<_>>();
            let bounds = |mesh: &Mesh| (at, encode(&[mesh.bounds.min, mesh.bounds.max]));
            patches.push((bounds(mesh), bounds(&old)));
            patches
        } else {
            let (mut free, arrays) = (self.space_of(at, &header, &old), header.arrays(mesh).map(|(_, array)| array));
            let (mut largest_first, mut pointers) = ([0, 1, 2, 3], [0; 4]);
            largest_first.sort_by_key(|&number| std::cmp::Reverse(arrays[number].len()));
            for number in largest_first.into_iter().filter(|&number| !arrays[number].is_empty()) {
                pointers[number] = (at & 0xFF00_0000) + free.place(&arrays[number], &mut bytes) as u32;
            }
            let moved = Header { cameras: header.cameras, ..Header::of(mesh, pointers) };
            bytes.resize(bytes.len().next_multiple_of(16), 0);
            if bytes.len() > SEGMENT_SIZE {
                bail!("the file would grow past the 16 MiB that a segment can address");
            }
            vec![((at, encode(&[moved])), (at, encode(&[header])))]
        };
        for ((pointer, new), (_, old)) in patches {
            // Only what differs, so that padding and overlapping arrays stay as they are.
            for (k, (new, _)) in new.into_iter().zip(old).enumerate().filter(|(_, (new, old))| new != old) {
                bytes[(pointer & 0xFF_FFFF) as usize + k] = new;
            }
        }
        self.order.swap(&mut bytes);
        Ok(bytes)
    }
}

/// A scene file that holds only collision, with one neutral camera for each that a surface names.
pub fn write(mesh: &Mesh) -> Vec<u8> {
    after(words(&[u32::from(COLLISION) << 24, SEGMENT + AT as u32, u32::from(END) << 24, 0]), mesh, SEGMENT)
}

/// The same as an object.
pub fn write_object(mesh: &Mesh) -> Vec<u8> {
    after(OBJECT_MARK.to_vec(), mesh, OBJECT_SEGMENT)
}

fn after(mut bytes: Vec<u8>, mesh: &Mesh, segment: u32) -> Vec<u8> {
    bytes.resize(AT + 0x30, 0);
    let cameras = segment + bytes.len() as u32;
    let highest = mesh.surfaces.iter().map(|&s| surface::CAMERA.get(s)).max().unwrap_or(0);
    bytes.resize(bytes.len() + 8 * (highest as usize + 1), 0);
    let header = Header { cameras, ..Header::append(mesh, &mut bytes, segment, [0; 3]) };
    bytes[AT..AT + HEADER].copy_from_slice(&encode(&[header]));
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes
}
