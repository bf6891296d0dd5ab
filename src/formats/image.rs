//! RDRAM as a file: raw dumps and save states. Also how RDRAM is told from other memory.

use super::ByteOrder;
use super::records::Fields;
use crate::Result;
use crate::files::{self, MIB};
use std::fmt;
use std::io::Write;

/// How much of the start of RDRAM [`recognise`] looks at.
pub const HEAD: usize = 0x320;
/// The second half of each exception vector: jump to k0.
pub const JUMP: [u8; 8] = [0x03, 0x40, 0x00, 0x08, 0, 0, 0, 0];
pub const VECTORS: [usize; 4] = [0, 0x80, 0x100, 0x180];
pub const UNPACKED_LIMIT: usize = 128 * MIB;
const PROJECT64: [[u8; 4]; 2] = [[0xC8, 0xA6, 0xD8, 0x23], [0xAC, 0x3F, 0xEF, 0x25]];

/// The byte order and size of the RDRAM that starts with `head` and has `room` bytes to lie in.
pub fn recognise(head: &[u8], room: usize) -> Option<(ByteOrder, usize)> {
    let head = head.get(..HEAD)?;
    [ByteOrder::WordSwapped, ByteOrder::Big].into_iter().find_map(|order| {
        let word = |at: usize| {
            let stored = head.u32_at(at);
            if order == ByteOrder::Big { stored } else { stored.swap_bytes() }
        };
        let is_vector = |&&at: &&usize| {
            word(at) & 0xFFFF_FF00 == 0x3C1A_8000 && word(at + 4) >> 16 == 0x275A && word(at + 8) == JUMP.u32_at(0)
        };
        // A cheat device or a hack may have replaced one vector. A base that is off by one vector also has three,
        // but then the size is not in its place.
        let vectors = VECTORS.iter().filter(is_vector).count();
        let size = match word(0x318) as usize {
            stated @ (0x40_0000 | 0x80_0000) if vectors >= 3 => stated,
            _ if vectors < 4 => return None,
            _ if room >= 8 * MIB => 8 * MIB,
            _ => 4 * MIB,
        };
        (room >= 4 * MIB).then_some((order, if size <= room { size } else { 4 * MIB }))
    })
}

/// RDRAM from a file, in the file's own byte order.
pub struct Image {
    pub bytes: Vec<u8>,
    pub order: ByteOrder,
    pub size: usize,
    pub kind: ImageKind,
}

/// A raw dump, or the emulator whose save state it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageKind {
    Dump,
    Mupen64plusState,
    Project64State,
    Mupen64RrState,
}

impl fmt::Display for ImageKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dump => "dump",
            Self::Mupen64plusState => "mupen64plus state",
            Self::Project64State => "Project64 state",
            Self::Mupen64RrState => "Mupen64-rr state",
        })
    }
}

impl Image {
    /// `Ok(None)` if `file` is neither a dump nor a state.
    pub fn parse(file: &[u8]) -> Result<Option<Self>> {
        let (kind, start, length) = if file.starts_with(b"M64+SAVE") {
            (ImageKind::Mupen64plusState, Some(0x1BC), 8 * MIB)
        } else if is_project64(file) && file.len() >= 8 {
            let length = file.u32_at(4).swap_bytes() as usize;
            (ImageKind::Project64State, file.len().checked_sub(length.saturating_add(0x2000)), length)
        } else if recognise(file, usize::MAX).is_some() {
            (ImageKind::Dump, Some(0), file.len().clamp(4 * MIB, 8 * MIB))
        } else if file.get(0x1B0..).is_some_and(|rest| recognise(rest, rest.len()).is_some()) {
            (ImageKind::Mupen64RrState, Some(0x1B0), (file.len() - 0x1B0).min(8 * MIB))
        } else {
            return Ok(None);
        };
        let Some(bytes) = start.and_then(|start| file.get(start..)?.get(..length)) else {
            bail!("this {kind} is cut short: its {} bytes do not hold the console's RDRAM", file.len());
        };
        let Some((order, size)) = recognise(bytes, length) else {
            bail!(NoRom, "this {kind} holds no running game: RDRAM lacks the console's exception vectors");
        };
        if kind == ImageKind::Dump && file.len() != 4 * MIB && file.len() != 8 * MIB {
            bail!("this dump has {} bytes, but RDRAM has exactly 4 or 8 MiB", file.len());
        }
        Ok(Some(Self { bytes: bytes[..length.min(8 * MIB)].to_vec(), order, size, kind }))
    }
}

pub fn is_project64(bytes: &[u8]) -> bool {
    PROJECT64.iter().any(|magic| bytes.starts_with(magic))
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B])
}

pub fn gunzip(bytes: &[u8]) -> Result<Vec<u8>> {
    files::read_all(flate2::read::MultiGzDecoder::new(bytes), 0, UNPACKED_LIMIT)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("writing to a Vec cannot fail")
}
