//! Telling pasted text from typing, in terminals that deliver both as keys, as the Windows console does.

use super::keys;
use crossterm::event::{Event, KeyCode, KeyEventKind};

/// A quick typist can press two keys at the same moment, but not three.
const FEWEST_PASTED: usize = 3;

/// The text that an event would be, if it had been pasted.
pub fn character(event: &Event) -> Option<char> {
    let Event::Key(key) = *event else { return None };
    match key.code {
        _ if key.kind == KeyEventKind::Release => None,
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        // A line feed arrives as Control-J.
        KeyCode::Char('j') if keys::has_control(key) => Some('\n'),
        _ => keys::character(key),
    }
}

/// Takes events that arrived together. If their text cannot have been typed, it becomes one paste, which the
/// other events follow. One key many times over is a key that is held down.
pub fn recognise(burst: Vec<Event>) -> Vec<Event> {
    let text: Vec<char> = burst.iter().filter_map(character).collect();
    if text.len() < FEWEST_PASTED || text.iter().all(|&other| other == text[0]) {
        return burst;
    }
    let mut events = vec![Event::Paste(String::from_iter(text))];
    events.extend(burst.into_iter().filter(|event| character(event).is_none()));
    events
}

#[cfg(test)]
mod tests {
    use super::*;
    use crossterm::event::{KeyEvent, KeyModifiers};

    fn keys(codes: impl IntoIterator<Item = KeyCode>) -> Vec<Event> {
        codes.into_iter().map(|code| Event::Key(code.into())).collect()
    }

    #[test]
    fn a_burst_of_text_is_one_paste() {
        let burst = keys([KeyCode::Char('x'), KeyCode::Enter, KeyCode::Tab, KeyCode::Char('é')]);
        assert_eq!(recognise(burst), [Event::Paste("x\n\té".into())]);
    }

    #[test]
    fn two_keys_a_held_key_and_arrows_stay_keys() {
        let two = keys([KeyCode::Char('x'), KeyCode::Enter]);
        let held = keys([KeyCode::Char('j'); 9]);
        let arrows = keys([KeyCode::Up, KeyCode::Left, KeyCode::Down, KeyCode::Char('f')]);
        for burst in [two, held, arrows, Vec::new()] {
            assert_eq!(recognise(burst.clone()), burst);
        }
    }

    #[test]
    fn releases_are_not_text() {
        let release = |c| KeyEvent::new_with_kind(KeyCode::Char(c), KeyModifiers::NONE, KeyEventKind::Release);
        let mut burst = keys("ab".chars().map(KeyCode::Char));
        burst.extend("ab".chars().map(release).map(Event::Key));
        assert_eq!(recognise(burst.clone()), burst);
    }

    #[test]
    fn control_c_and_a_resize_outlive_a_paste() {
        let quit = Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL));
        let mut burst = keys("fix".chars().map(KeyCode::Char));
        burst.insert(1, Event::Resize(90, 30));
        burst.push(quit.clone());
        assert_eq!(recognise(burst), [Event::Paste("fix".into()), Event::Resize(90, 30), quit]);
    }
}
