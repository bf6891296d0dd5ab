//! Memory for the stand-in emulator, which other processes write while it runs.

use memmap2::{MmapOptions, MmapRaw};
use std::io;
use std::sync::atomic::AtomicU32;

/// A mapping that is untouched until it is used, and is unmapped when dropped.
pub struct Pages(MmapRaw);

impl Pages {
    pub fn private(length: usize) -> io::Result<Self> {
        Ok(Self(MmapOptions::new().len(length).no_reserve_swap().map_anon()?.into()))
    }

    /// Two mappings of the same memory.
    pub fn mirrored(length: usize) -> io::Result<[Self; 2]> {
        let file = tempfile::tempfile()?;
        file.set_len(length as u64)?;
        Ok([Self(MmapRaw::map_raw(&file)?), Self(MmapRaw::map_raw(&file)?)])
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: the mapping is page-aligned and initialised, lives as long as `self`, and is reached only as atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / 4) }
    }
}
