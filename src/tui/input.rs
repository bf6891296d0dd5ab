//! Reading the terminal's events, on a thread of its own.

use super::{Message, paste};
use crossterm::event::{self, Event, MouseEventKind};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// Nobody types keys this close together.
const BURST_GAP: Duration = Duration::from_millis(4);
/// A long paste comes in pieces, and its last piece must not pass for typing.
const PIECE_GAP: Duration = Duration::from_millis(100);
/// A burst of this many characters may be only the first piece of a paste.
const PIECE_LENGTH: usize = 16;

/// Sends each event on, and `Quit` when the terminal is gone.
pub fn forward_input(out: &Sender<Message>) {
    while let Ok(events) = read_events() {
        for event in events {
            let is_hover = matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
            if !is_hover && out.send(Message::Input(event)).is_err() {
                return;
            }
        }
    }
    let _ = out.send(Message::Quit);
}

/// Other terminals put pasted text between brackets, so there keys that arrive together are keys, as over a slow
/// connection or from a script. The Windows console sends a paste as keys.
fn read_events() -> std::io::Result<Vec<Event>> {
    if cfg!(windows) { read_burst().map(paste::recognise) } else { Ok(vec![event::read()?]) }
}

/// The next event and, if it is text, all that arrives together with it.
fn read_burst() -> std::io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    let Some(first) = paste::character(&burst[0]) else { return Ok(burst) };
    let mut characters = 1;
    let mut is_one_key = true;
    let mut deadline = Instant::now() + BURST_GAP;
    while event::poll(deadline.saturating_duration_since(Instant::now()))? {
        let event = event::read()?;
        if let Some(character) = paste::character(&event) {
            characters += 1;
            is_one_key &= character == first;
            let gap = if characters >= PIECE_LENGTH && !is_one_key { PIECE_GAP } else { BURST_GAP };
            deadline = Instant::now() + gap;
        }
        burst.push(event);
    }
    Ok(burst)
}
