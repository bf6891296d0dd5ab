//! Results go to stdout and all else to stderr, and neither lets a name from outside steer the terminal.

use crate::collision::raycast::Touch;
use crate::error::{Context, Result};
use crate::text;
use serde_json::Value;
use std::io::{ErrorKind, Write};

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub json: Value,
    pub status: u8,
    /// The text is plumb64's own, and goes out as it is.
    verbatim: bool,
}

impl Output {
    pub fn new(text: String, json: Value) -> Self {
        Self { text, json, ..Self::default() }
    }

    pub fn verbatim(bytes: &[u8]) -> Self {
        Self { text: String::from_utf8_lossy(bytes).into_owned(), verbatim: true, ..Self::default() }
    }

    pub fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    /// A reader that has gone away is no failure.
    pub fn print(&self, json: bool) -> Result<()> {
        let mut shown = if json && !self.json.is_null() {
            // JSON escapes only the first 32 control codes by itself.
            let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
            let plain = self.json.to_string();
            if plain.contains(char::is_control) { plain.chars().map(escaped).collect() } else { plain }
        } else if self.verbatim {
            self.text.clone()
        } else {
            text::printable(&self.text)
        };
        shown += if shown.is_empty() || shown.ends_with('\n') { "" } else { "\n" };
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(shown.as_bytes()).and_then(|()| stdout.flush()) {
            Err(failure) if failure.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("standard output"),
        }
    }
}

pub fn to_stderr(words: &str) {
    let _ = writeln!(std::io::stderr(), "{}", text::printable(words));
}

pub fn note(words: &str) {
    to_stderr(&format!("plumb64: {words}"));
}

/// An `f32` with no more digits than it has.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn point(point: [f32; 3]) -> Value {
    point.map(number).into_iter().collect()
}

/// An index, `"dynamic"` or `null`.
pub fn touch(touch: Option<Touch>) -> Value {
    touch.map_or(Value::Null, |touch| touch.scene().map_or("dynamic".into(), Value::from))
}
