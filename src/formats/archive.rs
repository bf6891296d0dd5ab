//! Zip files, in which Project64 keeps save states and people keep ROMs.

use super::image::{UNPACKED_LIMIT, is_project64};
use super::{foreign, rom};
use crate::{Result, files};
use std::io::{Cursor, Read};

/// The save state or ROM in a zip, chosen by its first bytes.
pub fn unzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let damaged = |cause: zip::result::ZipError| error!("the zip cannot be read: {cause}");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len().min(64) {
        let mut magic = [0; 4];
        let opens = archive.by_index(index).map_err(damaged)?.read_exact(&mut magic).is_ok();
        if opens && (is_project64(&magic) || rom::order_of(&magic).is_some()) {
            return files::read_all(archive.by_index(index).map_err(damaged)?, 0, UNPACKED_LIMIT);
        }
    }
    if archive.file_names().flatten().any(|name| name.starts_with("scenes/")) {
        return Err(foreign::refusal_of_a_mod());
    }
    bail!("the zip holds neither a Project64 save state nor a ROM")
}
