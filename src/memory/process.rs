//! RDRAM inside another process.

use super::find::Candidate;
use super::{Medium, Port, Rdram};
use crate::error::{Error, Result};
use crate::os::{self, Hold, Host};
use std::io;
use std::rc::Rc;

struct InProcess {
    host: Rc<dyn Host>,
    base: u64,
}

/// A failure of the system's, in words, with the remedy if it was a refusal.
pub fn explain(failure: &io::Error) -> Error {
    if failure.kind() == io::ErrorKind::PermissionDenied {
        error!(Denied, "permission to read its memory was refused. {}", os::remedy())
    } else if os::is_gone(failure) || failure.kind() == io::ErrorKind::WriteZero {
        error!(Lost, "the emulator has closed")
    } else {
        error!(Lost, "RDRAM is no longer where it was ({failure}); the ROM was probably closed")
    }
}

impl Port for InProcess {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        self.host.read(self.base + offset as u64, buffer).map_err(|failure| explain(&failure))
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        let write = |(offset, bytes): &(usize, Vec<u8>)| self.host.write(self.base + *offset as u64, bytes);
        writes.iter().try_for_each(write).map_err(|failure| explain(&failure))
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        self.host.hold()
    }
}

impl Rdram {
    pub fn in_process(host: Rc<dyn Host>, found: &Candidate) -> Self {
        let port = Box::new(InProcess { host, base: found.base });
        Self { port, medium: Medium::Process, order: found.order, size: found.size }
    }
}
