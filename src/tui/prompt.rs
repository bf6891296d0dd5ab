//! A line of text that the user edits.

use super::keys;
use crossterm::event::{Event, KeyEvent};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

/// In bytes. No path or note is longer.
const LONGEST: usize = 1000;

pub fn edit(line: &mut Input, key: KeyEvent) {
    if let Some(character) = keys::character(key) {
        insert(line, character);
    } else if let Some(request) = to_input_request(&Event::Key(key)) {
        line.handle(request);
    }
}

/// Inserts pasted text as one line. A line break in it does not accept the prompt.
pub fn paste(line: &mut Input, text: &str) {
    let parts = text.split(char::is_control).filter(|part| !part.is_empty());
    for character in crate::text::join(parts, " ").chars().take(LONGEST) {
        insert(line, character);
    }
}

fn insert(line: &mut Input, character: char) {
    if line.value().len() < LONGEST {
        line.handle(InputRequest::InsertChar(character));
    }
}
