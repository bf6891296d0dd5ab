//! RDRAM from a dump or a save state. Writes change only the copy in memory.

use super::{Medium, Port, Rdram};
use crate::Result;
use crate::formats::ByteOrder;
use crate::formats::image::Image;
use std::cell::RefCell;

impl Port for RefCell<Vec<u8>> {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(&self.borrow()[offset..offset + buffer.len()]);
        Ok(())
    }

    fn contents(&self) -> Option<Vec<u8>> {
        Some(self.borrow().clone())
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        writes
            .iter()
            .for_each(|(offset, bytes)| self.borrow_mut()[*offset..offset + bytes.len()].copy_from_slice(bytes));
        Ok(())
    }
}

impl Rdram {
    /// From big-endian bytes.
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let size = bytes.len();
        Self { port: Box::new(RefCell::new(bytes)), medium: Medium::File, order: ByteOrder::Big, size }
    }

    pub fn of_image(image: &Image) -> Self {
        Self {
            port: Box::new(RefCell::new(image.bytes.clone())),
            medium: Medium::File,
            order: image.order,
            size: image.size,
        }
    }
}
