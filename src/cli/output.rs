//! Results go to stdout and all else to stderr, and neither lets a name from outside steer the terminal.

use crate::error::{Context, Result};
use crate::text;
use serde::Serialize;
use std::io::{ErrorKind, Write};

/// Prints text of plumb64's own as it is. A reader that has gone away is no failure.
pub fn print_verbatim(text: &str) -> Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all([text, end].concat().as_bytes()).and_then(|()| stdout.flush()) {
        Err(failure) if failure.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}

pub fn print_text(text: &str) -> Result<()> {
    print_verbatim(&text::printable(text))
}

pub fn print_json(document: &impl Serialize) -> Result<()> {
    print_verbatim(&json_line(document)?)
}

pub fn json_line(document: &impl Serialize) -> Result<String> {
    let plain = serde_json::to_string(document).map_err(|why| error!("no JSON could be made: {why}"))?;
    if !plain.contains(char::is_control) {
        return Ok(plain);
    }
    // JSON escapes only the first 32 control codes by itself.
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Ok(plain.chars().map(escaped).collect())
}

pub fn to_stderr(words: &str) {
    let _ = writeln!(std::io::stderr(), "{}", text::printable(words));
}

pub fn note(words: &str) {
    to_stderr(&format!("plumb64: {words}"));
}
