//! RDRAM behind any source. This is the one place that knows byte order and checks bounds.

use super::Addr;
use crate::Result;
use crate::formats::records::Fields;
use crate::formats::{ByteOrder, image};
use crate::os::Hold;

/// A source of RDRAM's bytes, in its own byte order. Offsets and lengths are whole words, and in range.
pub trait Port {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()>;

    /// Writes in order, and returns once all have landed.
    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()>;

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        None
    }

    /// For a source that is served only between frames: how much of `lengths` it takes in one go is limited.
    fn fits_between_frames(&self, _lengths: &[usize]) -> bool {
        true
    }

    /// For a file: all of it as it now stands, which may be more than the game uses.
    fn contents(&self) -> Option<Vec<u8>> {
        None
    }

    /// Whether the emulator says that it is running; `None` if it cannot be asked.
    fn is_playing(&self) -> Option<bool> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    File,
    Process,
    Network,
}

pub struct Rdram {
    pub port: Box<dyn Port>,
    pub medium: Medium,
    pub order: ByteOrder,
    pub size: usize,
}

impl Rdram {
    /// RDRAM at the other end of a connection.
    pub fn remote(port: Box<dyn Port>) -> Result<Self> {
        let mut head = [0; image::HEAD];
        port.read(0, &mut head)?;
        // Nothing here tells how much room there is, and some servers do not check, so only a stated size counts.
        let stated = [head.u32_at(0x318), head.u32_at(0x318).swap_bytes()].contains(&0x80_0000);
        let Some((order, size)) = image::recognise(&head, if stated { 0x80_0000 } else { 0x40_0000 }) else {
            bail!(NoRom, "its memory is not that of a running N64 game. Load the ROM, and let it start");
        };
        Ok(Self { port, medium: Medium::Network, order, size })
    }

    pub fn holds(&self, at: Addr, length: usize) -> bool {
        at.offset() < self.size && length <= self.size - at.offset()
    }

    fn check(&self, at: Addr, length: usize) -> Result<()> {
        if !self.holds(at, length) {
            bail!("{length} bytes at {at} lie outside the {} MiB of RDRAM", self.size >> 20);
        }
        Ok(())
    }

    /// Fills `buffer` in the source's own byte order. Both ends must be on word boundaries.
    pub fn read_raw(&self, at: Addr, buffer: &mut [u8]) -> Result<()> {
        self.check(at, buffer.len())?;
        self.port.read(at.offset(), buffer)
    }

    pub fn read(&self, at: Addr, length: usize) -> Result<Vec<u8>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        self.check(at, length)?;
        let lead = at.offset() % 4;
        let mut bytes = vec![0; (lead + length).next_multiple_of(4)];
        self.read_raw(at - lead, &mut bytes)?;
        self.order.swap(&mut bytes);
        bytes.truncate(lead + length);
        bytes.drain(..lead);
        Ok(bytes)
    }

    /// Writes whole words, in order. If one is out of range, none is written.
    pub fn write<'a>(&self, writes: impl IntoIterator<Item = (Addr, &'a [u8])>) -> Result<()> {
        let prepare = |(at, bytes): (Addr, &[u8])| {
            self.check(at, bytes.len())?;
            if at.offset() % 4 != 0 || bytes.len() % 4 != 0 {
                bail!("the write of {} bytes at {at} is not of whole words", bytes.len());
            }
            Ok((at.offset(), self.order.swapped(bytes)))
        };
        let writes = writes.into_iter().filter(|write| !write.1.is_empty()).map(prepare).collect::<Result<Vec<_>>>()?;
        if writes.is_empty() { Ok(()) } else { self.port.write(&writes) }
    }
}
