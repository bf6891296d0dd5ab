//! Reading requests and writing documents, a line at a time.

use crate::Result;
use crate::cli::output;
use crate::error::Context;
use crate::files::MIB;
use serde::Serialize;
use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};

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

/// Writes to standard output on a thread of its own, so that a signal can end the wait for a client that reads no more.
pub struct LineWriter {
    lines: Sender<String>,
    /// Whether each line was written.
    results: Receiver<bool>,
    send_result: Sender<bool>,
}

impl LineWriter {
    pub fn start() -> Self {
        let (lines, to_write) = mpsc::channel::<String>();
        let (send_result, results) = mpsc::channel();
        let on_written = send_result.clone();
        std::thread::spawn(move || {
            for line in to_write {
                let mut stdout = std::io::stdout().lock();
                let _ = on_written.send(writeln!(stdout, "{line}").and_then(|()| stdout.flush()).is_ok());
            }
        });
        Self { lines, results, send_result }
    }

    /// Waits until the line is written. `false` if the client has gone, or the writer was stopped.
    pub fn write(&self, document: &impl Serialize) -> bool {
        let Ok(line) = output::json_line(document) else { return false };
        self.lines.send(line).is_ok() && self.results.recv() == Ok(true)
    }

    /// Calling it makes the write that is waiting, or else the next one, fail.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let send_result = self.send_result.clone();
        move || {
            let _ = send_result.send(false);
        }
    }
}
