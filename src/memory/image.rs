//! RDRAM from a dump or a save state. Writes change only the copy in memory.

use super::{Medium, Port, Rdram};
use crate::Result;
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
    pub fn of_image(image: &Image) -> Self {
        Self {
            port: Box::new(RefCell::new(image.bytes.clone())),
            medium: Medium::File,
            order: image.order,
            size: image.size,
        }
    }
}
