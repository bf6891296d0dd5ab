//! Keeping RDRAM in this process the way that each real emulator does.

use crate::error::{Context, Result};
use crate::files::MIB;
use crate::formats::ByteOrder;
use crate::memory::{Medium, Port, Rdram};
use crate::os::Pages;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Acquire, Release};

pub const SIZE: usize = 8 * MIB;
const ALIGNMENT: usize = 0x1_0000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum HostLayout {
    /// An aligned block of exactly RDRAM's size.
    #[default]
    Ares,
    /// The start of a 32 MiB reservation.
    Project64,
    /// The start of 512 MiB, with the cartridge, and so a frozen copy, further on. Also RMG and simple64.
    Mupen64plus,
    /// A static array with only word alignment.
    Mupen64Rr,
    /// Inside a library, on a 16-byte boundary.
    Bizhawk,
    /// An aligned block, with a save state at any offset.
    Retroarch,
    /// An aligned block, with rewind copies.
    Gopher64,
    /// Big-endian, in the middle of a structure, with a stale copy that is better aligned.
    Cen64,
    /// Shared memory that is mapped twice.
    Mirrored,
}

struct MappedRam {
    pages: Rc<Pages>,
    start: usize,
}

impl Port for MappedRam {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        let words = &self.pages.words()[(self.start + offset) / 4..];
        buffer.as_chunks_mut().0.iter_mut().zip(words).for_each(|(out, word)| *out = word.load(Acquire).to_ne_bytes());
        Ok(())
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        for (offset, bytes) in writes {
            let words = &self.pages.words()[(self.start + offset) / 4..];
            bytes.as_chunks().0.iter().zip(words).for_each(|(new, word)| word.store(u32::from_ne_bytes(*new), Release));
        }
        Ok(())
    }
}

/// RDRAM, and whatever else such an emulator has that looks like it.
pub struct EmulatorMemory {
    pub ram: Rc<Rdram>,
    copies: Vec<MappedRam>,
    mirror: Option<Pages>,
}

impl EmulatorMemory {
    pub fn new(layout: HostLayout) -> Result<Self> {
        // The size of the mapping, then RDRAM's place and the copies' places from its first aligned address.
        let (size, place, copies): (usize, usize, &[usize]) = match layout {
            HostLayout::Ares | HostLayout::Mirrored => (SIZE, 0, &[]),
            HostLayout::Project64 => (32 * MIB, 0, &[]),
            HostLayout::Mupen64plus => (512 * MIB, 0, &[0x1001_0000]),
            HostLayout::Mupen64Rr => (12 * MIB, 0x12_3454, &[]),
            HostLayout::Bizhawk => (24 * MIB, 0x5B_15E0, &[]),
            HostLayout::Retroarch => (32 * MIB, 16 * MIB, &[0x11BC]),
            HostLayout::Gopher64 => (48 * MIB, 20 * MIB, &[0x10, 9 * MIB + 0x10, 30 * MIB + 0x10]),
            HostLayout::Cen64 => (24 * MIB, 12 * MIB + 0x2A48, &[0]),
        };
        let mapped = match layout {
            HostLayout::Mirrored => Pages::mirrored(size + ALIGNMENT).map(|[pages, mirror]| (pages, Some(mirror))),
            _ => Pages::private(size + ALIGNMENT).map(|pages| (pages, None)),
        };
        let (pages, mirror) = mapped.context("no memory for the stand-in's RDRAM")?;
        let (aligned, pages) = (pages.address().next_multiple_of(ALIGNMENT) - pages.address(), Rc::new(pages));
        let mapped_at = |place: usize| MappedRam { pages: pages.clone(), start: aligned + place };
        let order = if layout == HostLayout::Cen64 { ByteOrder::Big } else { ByteOrder::WordSwapped };
        if layout == HostLayout::Mupen64plus {
            mapped_at(0x1000_0000).write(&[(0, order.swapped(&[0x80, 0x37, 0x12, 0x40]))])?;
        }
        let ram = Rc::new(Rdram { port: Box::new(mapped_at(place)), medium: Medium::Process, order, size: SIZE });
        Ok(Self { ram, copies: copies.iter().map(|&place| mapped_at(place)).collect(), mirror })
    }

    /// Fills the stale copies with RDRAM as it is now.
    pub fn leave_copies(&self) -> Result<()> {
        for copy in &self.copies {
            let mut bytes = vec![0; SIZE];
            self.ram.port.read(0, &mut bytes)?;
            copy.write(&[(0, bytes)])?;
        }
        // A mirror is in use too.
        for word in self.mirror.iter().flat_map(|mirror| mirror.words().iter().step_by(1024)) {
            word.load(Acquire);
        }
        Ok(())
    }
}
