//! How a message changes the state. No I/O happens here: what is needed comes back as an [`Effect`].

use super::keys::{self, KeyAction};
use super::picker::Choose;
use super::prompt::Question;
use super::ruler::Ruler;
use super::state::{InputMode, Quitting, State};
use super::tab::Tab;
use super::{prompt, tables};
use crate::level::FileKind;
use crate::session::{Command, Event};
use crate::text;
use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent, KeyEventKind};
use ratatui::layout::Rect;
use strum::IntoEnumIterator;
use tui_input::Input;

pub enum Message {
    Input(TerminalEvent),
    Session(Event),
    /// A signal has come, or the terminal is gone.
    Quit,
}

#[derive(Debug)]
pub enum Effect {
    Send(Command),
    NextDemoScene,
    Quit,
}

pub fn update(state: &mut State, message: Message) -> Option<Effect> {
    match message {
        Message::Session(Event::UnsavedScenes(0)) if state.quitting == Quitting::Discarding => {
            return Some(Effect::Quit);
        }
        Message::Session(event) => state.see_event(event),
        Message::Quit => return Some(Effect::Quit),
        Message::Input(TerminalEvent::Resize(columns, rows)) => state.screen = Rect::new(0, 0, columns, rows),
        Message::Input(TerminalEvent::Mouse(event)) if matches!(state.mode, InputMode::Normal) => state.mouse(event),
        Message::Input(TerminalEvent::Key(key)) if key.kind != KeyEventKind::Release => return state.key(key),
        Message::Input(TerminalEvent::Paste(text)) => state.paste(&text),
        Message::Input(_) => {}
    }
    None
}

impl State {
    fn key(&mut self, key: KeyEvent) -> Option<Effect> {
        let is_ctrl_c = keys::has_control(key) && key.code == KeyCode::Char('c');
        let action = keys::action(key.code).filter(|_| matches!(self.mode, InputMode::Normal));
        if is_ctrl_c || (action == Some(KeyAction::Quit) && !keys::has_control(key)) {
            return self.quit();
        }
        if self.quitting == Quitting::Discarding {
            return None;
        }
        // Other control keys only edit a line.
        if keys::has_control(key) && !matches!(self.mode, InputMode::Prompt(..) | InputMode::Picker(_)) {
            return None;
        }
        (self.status.walk_news, self.status.incident) = (None, None);
        self.quitting = Quitting::No;
        // A long message covers the panes, so it stays only until the next key.
        if self.status.words.len() + 2 > self.screen.width.into() {
            self.say("");
        }
        if action == Some(KeyAction::DemoScene) && !self.settings.is_on_files {
            return Some(Effect::NextDemoScene);
        }
        self.key_in_mode(key).map(Effect::Send)
    }

    fn key_in_mode(&mut self, key: KeyEvent) -> Option<Command> {
        match (std::mem::take(&mut self.mode), key.code) {
            (InputMode::Normal, code) => return self.act(keys::action(code)?, code),
            (InputMode::Prompt(Question::Filter, _), KeyCode::Esc) => self.set_filter(String::new()),
            (InputMode::Help, _) | (_, KeyCode::Esc) | (InputMode::Draft(_), KeyCode::Char('q')) => {}
            (InputMode::Draft(draft), KeyCode::Enter) if draft.outcome.is_ok() => return self.write(*draft),
            (InputMode::Draft(draft), _) => {
                self.mode = InputMode::Draft(draft.adjusted(self.edited_mesh(draft.slot)?, key).map_or(draft, Box::new))
            }
            (InputMode::Prompt(question, typed), KeyCode::Enter) => return self.answer(question, typed.value().trim()),
            (InputMode::Picker(picker), KeyCode::Enter) => match picker.chosen()?.choose.clone() {
                Choose::Send(command) => return Some(*command),
                Choose::Ask(question, answer) => self.mode = InputMode::Prompt(question, answer.into()),
            },
            (InputMode::Picker(picker), KeyCode::Delete) if picker.chosen().is_some_and(|row| row.remove.is_some()) => {
                return picker.chosen()?.remove.clone();
            }
            (
                InputMode::Picker(mut picker),
                code @ (KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown),
            ) => {
                let rows = if matches!(code, KeyCode::Up | KeyCode::Down) { 1 } else { 15 };
                picker.move_by(if matches!(code, KeyCode::Up | KeyCode::PageUp) { -rows } else { rows });
                self.mode = InputMode::Picker(picker);
            }
            (mode @ (InputMode::Prompt(..) | InputMode::Picker(_)), _) => {
                self.mode = mode;
                self.edit_line(|line| prompt::edit(line, key));
            }
        }
        None
    }

    /// Unsaved edits take a second press, after which the session is told to give them up.
    fn quit(&mut self) -> Option<Effect> {
        match self.quitting {
            Quitting::No if self.unsaved_scenes > 0 => {
                self.quitting = Quitting::Warned;
                self.mode = InputMode::Normal;
                let scenes = text::count(self.unsaved_scenes, "scene");
                self.say_failure(format!(
                    "The edits to {scenes} are not saved. E saves a copy; q again quits without."
                ));
                None
            }
            Quitting::Warned => {
                self.quitting = Quitting::Discarding;
                Some(Effect::Send(Command::DiscardEdits))
            }
            Quitting::No | Quitting::Discarding => Some(Effect::Quit),
        }
    }

    fn act(&mut self, action: KeyAction, code: KeyCode) -> Option<Command> {
        let tab = self.tab;
        match action {
            KeyAction::Help => self.mode = InputMode::Help,
            KeyAction::Pick if self.settings.is_on_files => return Some(Command::ListScenes),
            _ if self.settings.is_on_files && action.needs_a_game() => {
                self.say_failure("That needs a running game, and this dashboard is on files.")
            }
            KeyAction::Pick => return Some(Command::ListProcesses),
            KeyAction::Record if self.recording => return Some(Command::StopRecording),
            KeyAction::Record => self.mode = InputMode::Prompt(Question::Record, "playtest.plog".into()),
            KeyAction::Back if self.stop_long_command() => {}
            _ if self.shown.is_none() => {}
            KeyAction::NextTab => self.tab = tab.next(),
            KeyAction::PreviousTab => self.tab = tab.previous(),
            KeyAction::GoToTab => self.tab = Tab::iter().nth(code.as_char()?.to_digit(10)? as usize - 1)?,
            KeyAction::Move => {
                let (right, down) = keys::direction(code)?;
                let step = if tab.is_picture() { 5 } else { 1 };
                self.shift(tab, right * step, down * step);
            }
            KeyAction::Page if tab.is_picture() => {}
            KeyAction::Page => {
                let far = if matches!(code, KeyCode::Home | KeyCode::End) { 1 << 20 } else { 15 };
                self.shift(tab, 0, if matches!(code, KeyCode::Home | KeyCode::PageUp) { -far } else { far });
            }
            KeyAction::Camera(action) => self.camera_key(action, code),
            KeyAction::Back => {
                self.select(None);
                self.focus = None;
                self.ruler = Ruler::default();
                self.set_filter(String::new());
                self.say("");
                self.follow();
            }
            KeyAction::Show => {
                self.select_row(self.panes().table_tab);
                self.tab = if tab.is_picture() { tab } else { Tab::Map };
            }
            KeyAction::NextFinding => {
                self.select_finding(self.finding.map_or(0, |k| k + 1) % self.findings().len().max(1))
            }
            KeyAction::Accept => self.ask_for_a_reason(),
            KeyAction::Filter => {
                self.tab = if tables::sorts(tab).is_empty() { Tab::Triangles } else { tab };
                self.mode = InputMode::Prompt(Question::Filter, Input::default());
            }
            KeyAction::Sort => {
                let table = &mut self.tables[tab];
                table.sort = (table.sort + 1).checked_rem(tables::sorts(tab).len())?;
                table.cursor = 0;
                (self.chosen_triangle, self.chosen_finding) = (None, None);
                self.refresh_table(tab);
            }
            KeyAction::Colour => {
                self.colouring = self.colouring.next();
                self.refresh_scene();
            }
            KeyAction::Freeze => {
                self.is_frozen = !self.is_frozen;
                for event in [self.held_back.take(), self.held_back_news.take()].into_iter().flatten() {
                    self.see_event(event);
                }
            }
            KeyAction::Ruler => match self.ruler.key(self.shown.as_ref()?, self.selection) {
                Ok(()) => self.say(""),
                Err(why) => self.say_failure(why.to_string()),
            },
            KeyAction::SavePosition => self.save_position(),
            KeyAction::Export => {
                let source = &self.shown.as_ref()?.checked.scene.source;
                let name = match source.path.as_deref().filter(|_| source.kind != FileKind::Dump) {
                    Some(path) => {
                        let [stem, extension] = [path.file_stem(), path.extension()].map(Option::unwrap_or_default);
                        format!("{}-edited.{}", stem.display(), extension.display())
                    }
                    None if self.moving_selection.is_some() => "actor_collision.c".into(),
                    None => "collision.patch".into(),
                };
                self.mode = InputMode::Prompt(Question::Export, name.into());
            }
            KeyAction::Mark => self.mode = InputMode::Prompt(Question::Mark, Input::default()),
            _ if self.settings.read_only => {
                self.say_failure("This dashboard is read-only; start it without --read-only to edit.")
            }
            KeyAction::Replay => return self.replay(),
            KeyAction::Mend => return self.ask_for_a_mend(),
            KeyAction::MoveActor => return Some(Command::ListActors),
            KeyAction::Positions => return Some(Command::ListPositions),
            KeyAction::Overlay => return Some(self.overlay.next_mode(self.colouring)),
            _ => return self.change(action),
        }
        None
    }
}
