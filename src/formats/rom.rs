//! ROM images: their scenes, and putting a changed scene back.

use super::records::{Fields, words};
use super::rom_tables::{self, File, SceneTable, SceneTableRow};
use super::zscene::Binary;
use super::{ByteOrder, commands, image, rooms, yaz0};
use crate::collision::Mesh;
use crate::error::{Context, Result};
use crate::files::MIB;
use crate::level::{FileKind, Scene};
use ipl3checksum::CICKind;
use rustc_hash::FxHashMap;
use std::io::Read;

/// The most that a cartridge holds.
const CARTRIDGE: usize = 64 * MIB;
/// A segment can address no more.
const FILE_LIMIT: usize = 16 * MIB;
/// How much is unpacked in search of the scene table, which lies in one of the first files.
const SEARCH_LIMIT: usize = 96 * MIB;
const CHECKSUMMED: std::ops::Range<usize> = 0x1000..0x10_1000;

pub fn order_of(bytes: &[u8]) -> Option<ByteOrder> {
    match bytes.get(..4)? {
        [0x80, 0x37, 0x12, 0x40] => Some(ByteOrder::Big),
        [0x37, 0x80, 0x40, 0x12] => Some(ByteOrder::PairSwapped),
        [0x40, 0x12, 0x37, 0x80] => Some(ByteOrder::WordSwapped),
        _ => None,
    }
}

/// What cheat files know a ROM by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub key: String,
    pub name: String,
}

impl Identity {
    pub fn parse(start: &[u8]) -> Option<Self> {
        let header = order_of(start)?.swapped(start.get(..0x40)?);
        let key = format!("{:08X}-{:08X}-C:{:X}", header.u32_at(0x10), header.u32_at(0x14), header[0x3E]);
        Some(Self { key, name: String::from_utf8_lossy(&header[0x20..0x34]).trim_matches([' ', '\0']).to_owned() })
    }
}

pub struct Rom {
    bytes: Vec<u8>,
    order: ByteOrder,
    files: Vec<File>,
    table: SceneTable,
    /// Where the files start that look like scenes, but that the scene table does not name.
    unlisted: Vec<u32>,
}

/// The first `wanted` bytes of a file.
fn unpack(rom: &[u8], file: &File, wanted: usize) -> Result<Vec<u8>> {
    let wanted = wanted.min(file.size());
    let Some(stored) = rom.get(file.span()).filter(|_| wanted <= FILE_LIMIT) else {
        bail!("the file at {:#X} lies past the end of the ROM, or is larger than 16 MiB", file.start);
    };
    let inflate = |reader: &mut dyn Read| {
        let mut plain = Vec::new();
        reader.take(wanted as u64).read_to_end(&mut plain).ok().map(|_| plain)
    };
    let deflate = |raw: &[u8]| inflate(&mut flate2::bufread::DeflateDecoder::new(raw));
    let plain = match stored.get(..4).unwrap_or_default() {
        _ if file.stored_end == 0 => Some(stored[..wanted].to_vec()),
        b"Yaz0" => Some(yaz0::unpack(stored, wanted)?),
        b"ZLIB" => stored.get(8..).and_then(deflate),
        magic if image::is_gzip(magic) => inflate(&mut flate2::bufread::GzDecoder::new(stored)),
        magic => {
            let codecs: [(&[u8], &str); 4] = [(b"LZO", "LZO"), (b"APL", "aPLib"), (b"AP32", "aPLib"), (b"UCL", "UCL")];
            if let Some((_, codec)) = codecs.iter().find(|(mark, _)| magic.starts_with(mark)) {
                bail!("the ROM is compressed with {codec}, which plumb64 does not unpack; use the uncompressed build");
            }
            deflate(stored)
        }
    };
    plain.filter(|plain| plain.len() == wanted).ok_or_else(|| {
        error!("the file at {:#X} is damaged, or neither Yaz0 nor deflate; use the uncompressed build", file.start)
    })
}

impl Rom {
    pub fn parse(mut bytes: Vec<u8>, order: ByteOrder) -> Result<Self> {
        order.swap(&mut bytes);
        let files = rom_tables::files(&bytes)?;
        let mut trouble = None;
        let mut scenes = FxHashMap::default();
        for file in &files {
            match unpack(&bytes, file, commands::LONGEST_LIST) {
                Ok(start) if Binary::scene(&start).is_some() => drop(scenes.insert(file.start, *file)),
                Ok(_) => {}
                Err(failure) => drop(trouble.get_or_insert(failure)),
            }
        }
        // z64rom keeps its table in the file table's own file, and leaves a stale one in the code.
        let own =
            |file: &File| (file.span().contains(&files[0].row) && file.stored_end == 0).then_some(file.stored as usize);
        let mut best: Option<SceneTable> = None;
        let mut searched = 0;
        for file in files.iter().filter(|file| !scenes.is_empty() && !scenes.contains_key(&file.start)) {
            searched += file.size().min(FILE_LIMIT);
            if searched > SEARCH_LIMIT {
                break;
            }
            let Ok(plain) = unpack(&bytes, file, FILE_LIMIT) else { continue };
            let Some(table) = rom_tables::scene_table(&plain, &scenes, own(file)) else { continue };
            let settled = own(file).is_some() || table.scenes.len() * 2 > scenes.len();
            best = Some(best.filter(|best| best.scenes.len() >= table.scenes.len()).unwrap_or(table));
            if settled {
                break;
            }
        }
        let table = best.ok_or_else(|| trouble.unwrap_or_else(|| error!("no scene table was found in this ROM")))?;
        for listed in &table.scenes {
            scenes.remove(&listed.file.start);
        }
        let mut unlisted: Vec<u32> = scenes.into_keys().collect();
        unlisted.sort_unstable();
        Ok(Self { bytes, order, files, table, unlisted })
    }

    fn unlisted_note(&self) -> Option<String> {
        let first = self.unlisted.first()?;
        Some(format!(
            "skipped {} shaped like a scene but in no row of the scene table, the first at {first:#X}; check such a scene \
             as a .zscene",
            crate::text::count(self.unlisted.len(), "file")
        ))
    }

    pub fn scene_ids(&self) -> Vec<u16> {
        self.table.scenes.iter().map(|scene| scene.id).collect()
    }

    fn open(&self, id: Option<u16>) -> Result<(u16, File, Binary)> {
        let ids = || crate::text::join(self.scene_ids().iter().map(|id| format!("{id:#04X}")), " ");
        let SceneTableRow { id, file } = match (id, &self.table.scenes[..]) {
            (None, [only]) => *only,
            (None, all) => bail!("the ROM has {} scenes; choose one with --scene: {}", all.len(), ids()),
            (Some(id), all) => match all.iter().find(|scene| scene.id == id) {
                Some(scene) => *scene,
                None => bail!("the ROM has no scene {id:#04X}, only {}", ids()),
            },
        };
        let plain = unpack(&self.bytes, &file, usize::MAX).context(format_args!("scene {id:#04X}"))?;
        Ok((id, file, Binary::scene(&plain).ok_or_else(|| error!("scene {id:#04X} has no command list"))?))
    }

    pub fn read(&self, id: Option<u16>, name: Option<&str>, with_actors: bool) -> Result<Scene> {
        let (id, _, scene) = self.open(id)?;
        let mut file = scene.read_with_level(name, Some(self.table.engine)).context(format_args!("scene {id:#04X}"))?;
        if with_actors {
            rooms::add_to(&mut file.level, self.table.engine, |room| self.file_at(scene.room_start(room)?));
        }
        // It goes with the first scene, so that a command that covers them all says it once.
        if self.table.scenes.first().is_some_and(|first| first.id == id) {
            file.source.notes.extend(self.unlisted_note());
        }
        file.source.kind = FileKind::Rom;
        Ok(Scene { id: Some(id), engine: Some(self.table.engine), ..file })
    }

    fn file_at(&self, start: u32) -> Option<Vec<u8>> {
        unpack(&self.bytes, self.files.iter().find(|file| file.start == start)?, usize::MAX).ok()
    }

    /// The ROM with these scenes' meshes replaced, in its own byte order and with its checksum made good.
    pub fn rewrite(&self, meshes: &[(Option<u16>, &Mesh)], name: Option<&str>) -> Result<Vec<u8>> {
        let mut rom = self.bytes.clone();
        let last_used = self.bytes.iter().rposition(|&byte| byte != 0 && byte != 0xFF).unwrap_or(0);
        let last_file =
            self.files.iter().map(|file| file.span().end).filter(|&end| end <= rom.len()).max().unwrap_or(0);
        // Retail ROMs are padded with a count from 0 to 255. Anything else after the last file may be a hack's own.
        let padding =
            self.bytes[last_file..].windows(2).all(|w| w[1] == w[0].wrapping_add(1) || w[0] == 0 || w[1] == 0);
        let mut free = if padding { last_file } else { last_file.max(last_used + 1) }.next_multiple_of(16);
        let mut done = Vec::new();
        for &(id, mesh) in meshes {
            let (id, file, scene) = self.open(id)?;
            if done.contains(&file) {
                continue;
            }
            done.push(file);
            let plain = scene.rewrite(name, mesh)?;
            if plain.len() != file.size() {
                bail!(
                    "scene {id:#04X} would grow, and the ROM's other tables hold its size; export it and build again"
                );
            }
            let is_yaz0 = file.stored_end != 0 && self.bytes[file.span()].starts_with(b"Yaz0");
            // The game loads a plain file whatever its codec, so only Yaz0 needs packing again.
            let stored = if is_yaz0 { yaz0::pack(&plain) } else { plain };
            let mut at = file.stored as usize;
            if stored.len() > file.span().len() {
                (at, free) = (free, (free + stored.len()).next_multiple_of(16));
                if free > CARTRIDGE {
                    bail!(
                        "scene {id:#04X} no longer fits in its place, and the ROM is full; use the uncompressed build"
                    );
                }
                rom.resize(rom.len().max(free.next_multiple_of(MIB)), 0);
            }
            rom[at..at + stored.len()].copy_from_slice(&stored);
            let end = if is_yaz0 { at + stored.len() } else { 0 };
            rom[file.row + 8..file.row + 16].copy_from_slice(&words(&[at as u32, end as u32]));
        }
        self.mend_checksum(&mut rom)?;
        self.order.swap(&mut rom);
        Ok(rom)
    }

    fn mend_checksum(&self, rom: &mut [u8]) -> Result<()> {
        let covered = |rom: &[u8]| {
            let mut start = rom[..rom.len().min(CHECKSUMMED.end)].to_vec();
            start.resize(CHECKSUMMED.end, 0);
            start
        };
        let (old, new) = (covered(&self.bytes), covered(rom));
        if old == new {
            return Ok(());
        }
        // Boot code that a hack has changed is known by the sum that it accepts.
        let stated = (old.u32_at(0x10), old.u32_at(0x14));
        let kinds = [CICKind::CIC_X105, CICKind::CIC_6102_7101, CICKind::CIC_X103, CICKind::CIC_X106];
        let by_sum = || kinds.into_iter().find(|kind| kind.calculate_checksum(&old).is_ok_and(|sum| sum == stated));
        let sum =
            ipl3checksum::detect_cic(&old).ok().or_else(by_sum).and_then(|kind| kind.calculate_checksum(&new).ok());
        let Some((first, second)) = sum else {
            bail!("the ROM's boot code is unknown and its checksum fits no known one, so a changed ROM might not boot");
        };
        rom[0x10..0x18].copy_from_slice(&words(&[first, second]));
        Ok(())
    }
}
