//! How a message changes the state. No I/O happens here: what is needed comes back as a request.

use super::draft::Draft;
use super::keys::{self, KeyAction};
use super::state::{Asking, InputMode, State};
use super::tab::Tab;
use super::{Message, Request, prompt, tables};
use crate::os::ProcessInfo;
use crate::patch::Edit;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use ratatui::layout::Rect;
use tui_input::Input;

pub fn update(state: &mut State, message: Message) -> Option<Request> {
    match message {
        news @ (Message::Snapshot(_) | Message::Waiting(_)) if state.is_frozen => state.held_back = Some(news),
        walk @ Message::Walk(..) if state.is_frozen => state.held_back_walk = Some(walk),
        Message::Walk(status, news) => state.see_walk(status, news),
        Message::Snapshot(snapshot) => state.see(*snapshot),
        Message::Waiting(why) => {
            state.snapshot = None;
            state.findings.clear();
            state.waiting = Some(why);
            state.drop_draft();
        }
        Message::History(entries, redoable) => {
            state.history = entries;
            state.redoable = redoable;
            state.refresh_table(Tab::History);
        }
        Message::Heap(heap) => state.heap = heap,
        Message::Done(words) => state.say(words),
        Message::Failed(words) => state.complain(words),
        Message::Overlay(overlay) => state.see_overlay(overlay),
        Message::OverlayTakenOver => {
            state.settings.overlay = None;
            state.say("Another plumb64 has taken the overlay over, or turned it off.");
        }
        Message::Recording(on) => state.recording = on,
        Message::Incident(incident) => {
            state.complain(incident.summary());
            state.incidents.push(incident);
            state.refresh_table(Tab::Incidents);
        }
        Message::Processes(processes) => {
            state.mode = InputMode::Picker { processes, typed: Input::default(), cursor: 0 }
        }
        Message::Quit => return Some(Request::Quit),
        Message::Input(Event::Resize(columns, rows)) => state.screen = Rect::new(0, 0, columns, rows),
        Message::Input(Event::Mouse(event)) if matches!(state.mode, InputMode::Normal) => state.mouse(event),
        Message::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => return state.key(key),
        Message::Input(Event::Paste(text)) => state.paste(&text),
        Message::Input(_) => {}
    }
    None
}

/// The processes whose name has the typed text in it.
pub fn picked<'a>(processes: &'a [ProcessInfo], typed: &str) -> Vec<&'a ProcessInfo> {
    let typed = typed.to_lowercase();
    processes
        .iter()
        .filter(|process| process.pid.to_string() == typed || process.names().iter().any(|name| name.contains(&typed)))
        .collect()
}

impl State {
    fn key(&mut self, key: KeyEvent) -> Option<Request> {
        if keys::has_control(key) && key.code == KeyCode::Char('c') {
            return Some(Request::Quit);
        }
        // Other control keys only edit a line.
        if keys::has_control(key) && !matches!(self.mode, InputMode::Prompt(..) | InputMode::Picker { .. }) {
            return None;
        }
        self.status.walk_news = None;
        // A long message covers the panes, so it stays only until the next key.
        if self.status.words.len() + 2 > self.screen.width.into() {
            self.say("");
        }
        match (std::mem::take(&mut self.mode), key.code) {
            (InputMode::Normal, code) => return self.act(keys::action(code)?, code),
            (InputMode::Prompt(Asking::Filter, _), KeyCode::Esc) => self.set_filter(String::new()),
            (InputMode::Help, _) | (_, KeyCode::Esc) | (InputMode::Draft(_), KeyCode::Char('q')) => {}
            (InputMode::Draft(draft), KeyCode::Enter) if draft.outcome.is_ok() => return self.write(draft.edit),
            (InputMode::Draft(draft), _) => {
                self.mode = InputMode::Draft(draft.adjusted(self.checked()?, key).map_or(draft, Box::new))
            }
            (InputMode::Prompt(asking, typed), KeyCode::Enter) => return self.answer(asking, typed.value().trim()),
            (InputMode::Picker { processes, typed, cursor }, KeyCode::Enter) => {
                return Some(Request::Attach(picked(&processes, typed.value()).get(cursor)?.pid));
            }
            (InputMode::Picker { processes, typed, cursor }, KeyCode::Up) => {
                self.mode = InputMode::Picker { processes, typed, cursor: cursor.saturating_sub(1) };
            }
            (InputMode::Picker { processes, typed, cursor }, KeyCode::Down) => {
                let last = picked(&processes, typed.value()).len().saturating_sub(1);
                self.mode = InputMode::Picker { processes, typed, cursor: last.min(cursor + 1) };
            }
            (mode @ (InputMode::Prompt(..) | InputMode::Picker { .. }), _) => {
                self.mode = mode;
                self.edit_line(|line| prompt::edit(line, key));
            }
        }
        None
    }

    fn paste(&mut self, text: &str) {
        match self.mode {
            InputMode::Prompt(..) | InputMode::Picker { .. } => self.edit_line(|line| prompt::paste(line, text)),
            _ => self.complain("Pasted text was ignored: only a prompt takes it."),
        }
    }

    /// Changes the text of the open prompt or picker, and what that text filters.
    fn edit_line(&mut self, change: impl FnOnce(&mut Input)) {
        match &mut self.mode {
            InputMode::Prompt(Asking::Filter, typed) => {
                change(typed);
                let filter = typed.value().to_owned();
                self.set_filter(filter);
            }
            InputMode::Prompt(_, typed) => change(typed),
            InputMode::Picker { processes, typed, cursor } => {
                change(typed);
                let last = picked(processes, typed.value()).len().saturating_sub(1);
                *cursor = last.min(*cursor);
            }
            InputMode::Normal | InputMode::Help | InputMode::Draft(_) => {}
        }
    }

    fn set_filter(&mut self, filter: String) {
        self.tables[self.tab as usize].filter = filter;
        self.refresh_table(self.tab);
    }

    fn answer(&mut self, asking: Asking, typed: &str) -> Option<Request> {
        match asking {
            Asking::Mark => return Some(Request::Mark(typed.into())),
            _ if typed.is_empty() => {}
            Asking::Export => return Some(Request::Export(typed.into())),
            Asking::Record => return Some(Request::Record(Some(typed.into()))),
            Asking::Filter => self.select_row(self.tab),
            Asking::Normal(triangle) => match typed_normal(triangle, typed) {
                Some(edit) => self.mode = InputMode::Draft(Draft::new(self.checked()?, edit, triangle, 0).into()),
                None => self.complain("A normal is three numbers, such as 0 1 0, and may be followed by a dist."),
            },
        }
        None
    }

    fn act(&mut self, action: KeyAction, code: KeyCode) -> Option<Request> {
        let tab = self.tab;
        let turn = |by: usize| Tab::ALL[(tab as usize + by) % Tab::ALL.len()];
        match action {
            KeyAction::Quit => return Some(Request::Quit),
            KeyAction::Help => self.mode = InputMode::Help,
            KeyAction::Pick => return Some(Request::ListProcesses),
            KeyAction::Record if self.recording => return Some(Request::Record(None)),
            KeyAction::Record => self.mode = InputMode::Prompt(Asking::Record, "playtest.plog".into()),
            KeyAction::DemoScene => return Some(Request::NextDemoScene),
            _ if self.snapshot.is_none() => {}
            KeyAction::NextTab => self.tab = turn(1),
            KeyAction::PreviousTab => self.tab = turn(Tab::ALL.len() - 1),
            KeyAction::GoToTab => self.tab = Tab::ALL[code.as_char()?.to_digit(10)? as usize - 1],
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
            KeyAction::Filter => {
                self.tab = if tables::sorts(tab).is_empty() { Tab::Triangles } else { tab };
                self.mode = InputMode::Prompt(Asking::Filter, Input::default());
            }
            KeyAction::Sort => {
                let table = &mut self.tables[tab as usize];
                table.sort = (table.sort + 1).checked_rem(tables::sorts(tab).len())?;
                table.cursor = 0;
                self.refresh_table(tab);
            }
            KeyAction::Colour => {
                self.colouring = self.colouring.next();
                self.study();
            }
            KeyAction::Freeze => {
                self.is_frozen = !self.is_frozen;
                for news in [self.held_back.take(), self.held_back_walk.take()].into_iter().flatten() {
                    update(self, news);
                }
            }
            KeyAction::Export => self.mode = InputMode::Prompt(Asking::Export, "collision.patch".into()),
            KeyAction::Mark if self.recording => self.mode = InputMode::Prompt(Asking::Mark, Input::default()),
            KeyAction::Mark => self.complain("A mark goes into a recording; R starts one."),
            _ if self.settings.read_only => {
                self.complain("This dashboard is read-only; start it without --read-only to edit.")
            }
            KeyAction::Overlay => return Some(self.next_overlay()),
            _ => return self.change(action),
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
