//! The questions on the status line, and the line of text that the user edits for one or for a picker.

use super::editing::Draft;
use super::keys;
use super::state::{InputMode, State};
use crate::collision::{FindingId, Rule, Vertex};
use crate::formats::positions::SavedPosition;
use crate::memory::Addr;
use crate::patch::Edit;
use crate::session::Command;
use crossterm::event::{Event, KeyEvent};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

/// In bytes. No path or note is longer.
const LONGEST: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Filter,
    Normal(usize),
    Export,
    Record,
    Mark,
    /// Why this finding is accepted.
    Reason(Rule, FindingId),
    /// The name under which to save this position.
    Position(Vertex),
    /// Where to put the actor with this address and id.
    Place(Addr, Option<u16>),
}

impl State {
    pub(super) fn paste(&mut self, text: &str) {
        match self.mode {
            InputMode::Prompt(..) | InputMode::Picker(_) => self.edit_line(|line| paste(line, text)),
            _ => self.say_failure("Pasted text was ignored: only a prompt takes it."),
        }
    }

    /// Changes the text of the open prompt or picker, and what that text filters.
    pub(super) fn edit_line(&mut self, change: impl FnOnce(&mut Input)) {
        match &mut self.mode {
            InputMode::Prompt(Question::Filter, typed) => {
                change(typed);
                let filter = typed.value().to_owned();
                self.set_filter(filter);
            }
            InputMode::Prompt(_, typed) => change(typed),
            InputMode::Picker(picker) => {
                change(&mut picker.typed);
                picker.cursor = 0;
            }
            InputMode::Normal | InputMode::Help | InputMode::Draft(_) => {}
        }
    }

    pub(super) fn answer(&mut self, question: Question, typed: &str) -> Option<Command> {
        match question {
            Question::Mark => return Some(Command::Mark(typed.into())),
            Question::Reason(_, id) => return self.accept(id, typed),
            _ if typed.is_empty() => {}
            Question::Export => {
                let export = Command::Export { path: typed.into(), format: None, rom: None };
                return Some(export.in_slot(self.moving_selection.map(|moving| moving.slot)));
            }
            Question::Place(at, id) => return self.move_actor(at, id, typed),
            Question::Record => return Some(Command::StartRecording(typed.into())),
            Question::Position(at) => return Some(Command::SavePosition(SavedPosition { name: typed.into(), at })),
            Question::Filter => self.select_row(self.tab),
            Question::Normal(triangle) => match typed_normal(triangle, typed) {
                Some(edit) => {
                    self.mode = InputMode::Draft(Draft::new(self.edited_mesh(None)?, edit, triangle, 0).into())
                }
                None => self.say_failure("A normal is three numbers, such as 0 1 0, and may be followed by a dist."),
            },
        }
        None
    }
}

/// The edit that `X Y Z [DIST]` stands for.
fn typed_normal(triangle: usize, typed: &str) -> Option<Edit> {
    let words: Vec<&str> = typed.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let (x, y, z, dist) = match words[..] {
        [x, y, z] => (x, y, z, None),
        [x, y, z, dist] => (x, y, z, Some(dist.parse().ok()?)),
        _ => return None,
    };
    let direction = [x.parse().ok()?, y.parse().ok()?, z.parse().ok()?];
    Some(Edit::Normal { triangle, direction, dist })
}

pub fn edit(line: &mut Input, key: KeyEvent) {
    if let Some(character) = keys::character(key) {
        insert(line, character);
    } else if let Some(request) = to_input_request(&Event::Key(key)) {
        line.handle(request);
    }
}

/// Inserts pasted text as one line. A line break in it does not accept the prompt.
fn paste(line: &mut Input, text: &str) {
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
