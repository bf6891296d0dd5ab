//! Reading requests, a line at a time.

use crate::Result;
use crate::error::Context;
use crate::files::MIB;
use std::io::{BufRead, Read};

/// The largest mesh takes about a quarter of this.
const LONGEST: usize = 32 * MIB;

/// `None` at the end of the input. The rest of a line that is too long is passed over.
pub fn next(input: &mut impl BufRead) -> Option<Result<Vec<u8>>> {
    let mut line = Vec::new();
    match input.take(LONGEST as u64 + 1).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => None,
        Ok(length) if length <= LONGEST || line.ends_with(b"\n") => Some(Ok(line)),
        Ok(_) => {
            let skipped = input.skip_until(b'\n').context("standard input");
            Some(skipped.and(Err(error!("the request is longer than {} MiB", LONGEST / MIB))))
        }
    }
}
