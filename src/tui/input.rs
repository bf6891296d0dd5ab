//! Reading the terminal's events, on a thread of its own.

use super::Message;
use crossterm::event::{self, Event, MouseEventKind};
use std::sync::mpsc::Sender;

pub fn forward_input(out: &Sender<Message>) {
    while let Ok(event) = event::read() {
        let is_hover = matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
        if !is_hover && out.send(Message::Input(event)).is_err() {
            return;
        }
    }
    let _ = out.send(Message::Quit);
}
