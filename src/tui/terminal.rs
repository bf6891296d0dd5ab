//! The terminal and the loop around `update` and `view`. The terminal is restored however the dashboard ends.

use super::input::forward_input;
use super::worker::{self, Setup};
use super::{Message, Request, Settings, State, update, view};
use crate::error::{Context, Result};
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::io::{BufWriter, IsTerminal, stdout};
use std::sync::mpsc::{self, Receiver, Sender};

pub fn require_terminal() -> Result<()> {
    if !stdout().is_terminal() || !std::io::stdin().is_terminal() {
        bail!(
            "the dashboard needs a terminal. In a script use the commands, such as `plumb64 info`, `check` and `fix`; \
             `plumb64 --help` lists them"
        );
    }
    Ok(())
}

fn restore() {
    let _ = crossterm::execute!(stdout(), DisableBracketedPaste);
    let _ = crossterm::execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, crossterm::cursor::Show);
    let _ = disable_raw_mode();
}

pub fn run(setup: Setup, settings: Settings) -> Result<()> {
    require_terminal()?;
    let ((to_screen, messages), (to_worker, requests)) = (mpsc::channel(), mpsc::channel());
    let (on_signal, on_input) = (to_screen.clone(), to_screen.clone());
    ctrlc::set_handler(move || drop(on_signal.send(Message::Quit)))
        .map_err(|why| error!("no signal handler: {why}"))?;
    // A panic on any thread ends the program, and its message must be readable.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
        std::process::exit(101);
    }));
    let entered =
        enable_raw_mode().and_then(|()| crossterm::execute!(stdout(), EnterAlternateScreen, EnableMouseCapture));
    // The Windows console refuses this; there, `paste` tells pasted text by its speed.
    let _ = crossterm::execute!(stdout(), EnableBracketedPaste);
    let keep_edits = settings.keep_edits && !settings.read_only;
    let worker = std::thread::spawn(move || worker::work(setup, keep_edits, &requests, to_screen));
    std::thread::spawn(move || forward_input(&on_input));
    let shown = entered.and_then(|()| show(settings, &messages, &to_worker));
    restore();
    // The worker finishes its write, closes the log and ends the demo.
    drop(to_worker);
    let _ = worker.join();
    shown.context("the terminal")
}

fn show(settings: Settings, messages: &Receiver<Message>, worker: &Sender<Request>) -> std::io::Result<()> {
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?;
    let size = terminal.size()?;
    let mut state = State::new(settings, size.width, size.height);
    loop {
        terminal.draw(|frame| view(&state, frame.buffer_mut()))?;
        let Ok(first) = messages.recv() else { return Ok(()) };
        for message in std::iter::once(first).chain(messages.try_iter()) {
            match update(&mut state, message) {
                Some(Request::Quit) => return Ok(()),
                Some(request) => drop(worker.send(request)),
                None => {}
            }
        }
    }
}
