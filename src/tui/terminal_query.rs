//! Asking the terminal about pictures, before the first screen is drawn.

use super::graphics::{self, Answers, Graphics, GraphicsChoice, QUESTIONS};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A terminal that never answers delays the start by this much.
const PATIENCE: Duration = Duration::from_millis(200);
/// An answer that has begun is waited for, or its end would be taken for keys.
const PATIENCE_IN_AN_ANSWER: Duration = Duration::from_secs(1);

/// Also returns the keys that were pressed meanwhile. The terminal must be raw, and nothing else may be reading it.
pub fn ask(choice: GraphicsChoice) -> io::Result<(Option<Graphics>, Vec<Event>)> {
    if choice == GraphicsChoice::Cells {
        return Ok((None, Vec::new()));
    }
    let mut out = io::stdout();
    out.write_all(QUESTIONS.as_bytes())?;
    out.flush()?;
    let (start, mut input) = (Instant::now(), Vec::new());
    loop {
        let answers = Answers::read(&String::from_utf8_lossy(&input));
        let is_cut_off =
            answers.typed.rsplit_once("\x1b[").is_some_and(|(_, rest)| !rest.contains(is_last_of_sequence));
        if answers.are_complete || start.elapsed() > if is_cut_off { PATIENCE_IN_AN_ANSWER } else { PATIENCE } {
            return Ok((choice.resolve(&answers, window_cell()), keys(&answers.typed)));
        }
        read_a_little(&mut input)?;
    }
}

/// The size of a cell, where the system knows the window's in pixels.
pub fn window_cell() -> Option<[u16; 2]> {
    let window = crossterm::terminal::window_size().ok()?;
    graphics::cell_size(window.width.checked_div(window.columns)?, window.height.checked_div(window.rows)?)
}

/// crossterm drops the answers, so they are read here. One byte at a time leaves it all that comes after them.
#[cfg(unix)]
fn read_a_little(input: &mut Vec<u8>) -> io::Result<()> {
    let mut byte = [0];
    if rustix::io::ioctl_fionread(io::stdin())? > 0 && rustix::io::read(io::stdin(), &mut byte)? == 1 {
        input.extend(byte);
    } else {
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// The Windows console hands over an answer as keys, of which crossterm may drop the Escape.
#[cfg(not(unix))]
fn read_a_little(input: &mut Vec<u8>) -> io::Result<()> {
    if !crossterm::event::poll(Duration::from_millis(5))? {
        return Ok(());
    }
    let typed = match crossterm::event::read()?.as_key_press_event().map(|key| key.code) {
        Some(KeyCode::Char('[')) if input.last() != Some(&0x1B) => "\x1b[".into(),
        Some(KeyCode::Char(character)) => character.to_string(),
        Some(KeyCode::Esc) => "\x1b".into(),
        Some(KeyCode::Enter) => "\r".into(),
        Some(KeyCode::Tab) => "\t".into(),
        _ => String::new(),
    };
    input.extend(typed.bytes());
    Ok(())
}

fn is_last_of_sequence(character: char) -> bool {
    ('@'..='~').contains(&character)
}

/// Of the keys that send a sequence, only the arrows are known here.
fn keys(typed: &str) -> Vec<Event> {
    let (mut characters, mut keys) = (typed.chars().peekable(), Vec::new());
    while let Some(character) = characters.next() {
        keys.push(Event::Key(match character {
            '\x1b' if characters.next_if(|next| matches!(next, '[' | 'O')).is_some() => {
                match characters.find(|&next| is_last_of_sequence(next)) {
                    Some('A') => KeyCode::Up.into(),
                    Some('B') => KeyCode::Down.into(),
                    Some('C') => KeyCode::Right.into(),
                    Some('D') => KeyCode::Left.into(),
                    _ => continue,
                }
            }
            '\x1b' => KeyCode::Esc.into(),
            '\r' | '\n' => KeyCode::Enter.into(),
            '\t' => KeyCode::Tab.into(),
            '\x7f' => KeyCode::Backspace.into(),
            '\x01'..='\x1a' => KeyEvent::new(KeyCode::Char((character as u8 + 0x60).into()), KeyModifiers::CONTROL),
            _ => KeyCode::Char(character).into(),
        }));
    }
    keys
}
