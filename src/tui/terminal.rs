//! The terminal and the loop around `update` and `view`. The terminal is restored however the dashboard ends.

use super::graphics::{Graphics, GraphicsChoice};
use super::input::forward_input;
use super::tiles::{self, SentTiles};
use super::{Effect, Message, Palette, Settings, State, terminal_query, update, view};
use crate::demo;
use crate::error::{Context, Result};
use crate::session::{Command, Overwrite, Session, SessionSettings, SessionThread};
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::io::{BufWriter, IsTerminal, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};

pub struct Setup {
    pub session: SessionSettings,
    /// If one of these fails, the dashboard does not open.
    pub first_commands: Vec<Command>,
    pub demo: Option<demo::Child>,
}

pub fn require_terminal() -> Result<()> {
    if !stdout().is_terminal() || !std::io::stdin().is_terminal() {
        bail!(
            "the dashboard needs a terminal. In a script use the commands, such as `plumb64 info`, `check` and `fix`; \
             `plumb64 --help` lists them"
        );
    }
    Ok(())
}

/// Returns how the terminal shows pixels, and the keys that were pressed while it was asked.
fn enter(choice: GraphicsChoice) -> std::io::Result<(Option<Graphics>, Vec<Event>)> {
    enable_raw_mode()?;
    crossterm::execute!(stdout(), EnterAlternateScreen)?;
    let answer = terminal_query::ask(choice)?;
    crossterm::execute!(stdout(), EnableMouseCapture)?;
    Ok(answer)
}

fn restore() {
    let _ = crossterm::execute!(stdout(), DisableBracketedPaste);
    let _ = crossterm::execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, crossterm::cursor::Show);
    let _ = disable_raw_mode();
}

/// Returns the session's last words, for the terminal as it is afterwards.
pub fn run(setup: Setup, settings: Settings) -> Result<Vec<String>> {
    require_terminal()?;
    let choice = GraphicsChoice::from_environment(settings.palette != Palette::None)?;
    let Setup { session, first_commands, mut demo } = setup;
    let (to_screen, messages) = mpsc::channel();
    let (on_signal, on_input) = (to_screen.clone(), to_screen.clone());
    ctrlc::set_handler(move || drop(on_signal.send(Message::Quit)))
        .map_err(|why| error!("no signal handler: {why}"))?;
    let listener = move |event| drop(to_screen.send(Message::Session(event)));
    let prepare =
        |session: &mut Session| first_commands.into_iter().try_for_each(|command| session.execute(command).map(drop));
    let session =
        SessionThread::start(SessionSettings { overwrite: Overwrite::Nothing, ..session }, listener, prepare)?;
    // A panic on any thread ends the program, and its message must be readable.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
        std::process::exit(101);
    }));
    let entered = enter(choice).map(|(graphics, typed)| {
        typed.into_iter().for_each(|key| drop(on_input.send(Message::Input(key))));
        graphics
    });
    // The Windows console refuses this; there, `paste` tells pasted text by its speed.
    let _ = crossterm::execute!(stdout(), EnableBracketedPaste);
    std::thread::spawn(move || forward_input(&on_input));
    let shown = entered.and_then(|graphics| show(settings, graphics, &messages, &session, demo.as_mut()));
    restore();
    let notes = session.stop();
    // A terminal that has hung up has ended the dashboard, as `q` does.
    if !stdout().is_terminal() {
        return Ok(notes);
    }
    shown.context("the terminal").map(|()| notes)
}

fn show(
    settings: Settings,
    graphics: Option<Graphics>,
    messages: &Receiver<Message>,
    session: &SessionThread,
    mut demo: Option<&mut demo::Child>,
) -> std::io::Result<()> {
    // Dropping it would show the cursor, which `restore` does, and would panic if the terminal has hung up.
    let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout()));
    let mut terminal = ManuallyDrop::new(Terminal::new(backend)?);
    let size = terminal.size()?;
    let mut state = State::new(settings, size.width, size.height);
    state.camera.graphics = graphics;
    let (mut sent, mut drawn_area) = (SentTiles::default(), Default::default());
    loop {
        let drawn = terminal.draw(|frame| view(&state, frame.buffer_mut()))?;
        if let Some(Graphics { protocol, .. }) = graphics {
            let (area, tiles) = (drawn.area, tiles::tiles(&state, drawn.buffer));
            // A new size has cleared the screen.
            if std::mem::replace(&mut drawn_area, area) != area {
                sent.replace(Vec::new(), protocol, terminal.backend_mut())?;
            }
            sent.replace(tiles, protocol, terminal.backend_mut())?;
        }
        let Ok(first) = messages.recv() else { return Ok(()) };
        for message in std::iter::once(first).chain(messages.try_iter()) {
            if let (Message::Input(Event::Resize(..)), Some(graphics)) = (&message, &mut state.camera.graphics) {
                // The font may have changed, and a terminal may drop its pictures even if the size comes out the same.
                graphics.cell = terminal_query::window_cell().unwrap_or(graphics.cell);
                drawn_area = Default::default();
            }
            match update(&mut state, message) {
                Some(Effect::Send(command)) => session.send(command),
                Some(Effect::NextDemoScene) => next_demo_scene(&mut state, demo.as_deref_mut()),
                Some(Effect::Quit) => return Ok(()),
                None => {}
            }
        }
        if !settings.is_on_files {
            let commands =
                [state.overlay.follow(state.selection, state.colouring), state.camera.layers.command_for_actors()];
            commands.into_iter().flatten().for_each(|command| session.send(command));
        }
    }
}

fn next_demo_scene(state: &mut State, demo: Option<&mut demo::Child>) {
    let Some(demo) = demo else {
        return state.say_failure("Only `plumb64 demo` can change scene; in a game, use a door.");
    };
    demo.order("next");
    state.say("The demo changes scene.");
}
