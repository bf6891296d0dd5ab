//! The real program in a pseudo-terminal.

use super::{Background, PROGRAM, Sandbox, until, words};
use portable_pty::{Child, CommandBuilder, MasterPty, PtyPair, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const KEY_INTERVAL: Duration = Duration::from_millis(30);

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    /// The screen, and how many bytes have been drawn.
    pub seen: Arc<Mutex<(vt100::Parser, usize)>>,
    /// Every byte that has been drawn.
    pub written: Arc<Mutex<Vec<u8>>>,
    input: Arc<Mutex<Box<dyn Write + Send>>>,
    pub master: Box<dyn MasterPty + Send>,
}

fn start(
    sandbox: &Sandbox,
    line: &str,
    (cols, rows): (u16, u16),
    variables: &[(&str, &str)],
) -> (PtyPair, Box<dyn Child + Send + Sync>) {
    let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new(PROGRAM);
    command.args(words(line).into_iter().filter(|word| !word.is_empty()));
    command.cwd(sandbox.path(""));
    ["NO_COLOR", "COLORTERM", "TERM_PROGRAM", "PLUMB64_PICTURES"].iter().for_each(|name| command.env_remove(name));
    command.env("TERM", "xterm-256color");
    sandbox.environment().iter().for_each(|(name, value)| command.env(name, value));
    variables.iter().for_each(|(name, value)| command.env(name, value));
    let child = pty.slave.spawn_command(command).unwrap();
    (pty, child)
}

/// Closes the terminal under the program once it shows `text`, and returns the program's exit status.
#[cfg(unix)]
pub fn hang_up_on(sandbox: &Sandbox, line: &str, text: &'static str) -> u32 {
    let (pty, mut child) = start(sandbox, line, (80, 24), &[]);
    let mut output = pty.master.try_clone_reader().unwrap();
    let reading = Background::start(move || {
        let (mut screen, mut bytes) =
            (vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0), [0; 4096]);
        while !screen.screen().contents().contains(text) {
            let length = output.read(&mut bytes).unwrap();
            screen.process(&bytes[..length]);
        }
    });
    reading.result(text);
    drop(pty);
    let has_ended = super::holds_within(super::PATIENCE, || child.try_wait().unwrap().is_some());
    assert!(has_ended || child.kill().is_err(), "the program outlived its terminal");
    child.wait().unwrap().exit_code()
}

impl Terminal {
    pub fn open(sandbox: &Sandbox, line: &str, (cols, rows): (u16, u16), variables: &[(&str, &str)]) -> Self {
        let written = Arc::new(Mutex::new(Vec::new()));
        let copy = written.clone();
        let (pty, child) = start(sandbox, line, (cols, rows), variables);
        let seen = Arc::new(Mutex::new((vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0), 0)));
        let (mut output, shared) = (pty.master.try_clone_reader().unwrap(), seen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                let mut seen = shared.lock().unwrap();
                seen.0.process(&bytes[..length]);
                seen.1 += length;
                copy.lock().unwrap().extend(&bytes[..length]);
            }
        });
        let input = Arc::new(Mutex::new(pty.master.take_writer().unwrap()));
        Self { child, seen, written, input, master: pty.master }
    }

    pub fn screen(&self) -> String {
        self.seen.lock().unwrap().0.screen().contents()
    }

    /// Types as a person does: each key comes a while after the program has read the one before.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        let mut rest = keys;
        while !rest.is_empty() {
            let (key, later) = rest.split_at(key_length(rest));
            self.send(key);
            rest = later;
        }
        self
    }

    /// Pastes as most terminals do: between brackets, if the program has asked for them.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        let wants_brackets = self.seen.lock().unwrap().0.screen().bracketed_paste();
        if wants_brackets { self.send(&format!("\x1b[200~{text}\x1b[201~")) } else { self.send(text) }
    }

    /// Sends at once, as a terminal does when it is asked something.
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.input.lock().unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    fn send(&mut self, text: &str) -> &mut Self {
        until("the program to read its input", || !self.has_unread_input());
        std::thread::sleep(KEY_INTERVAL);
        let (input, text) = (self.input.clone(), text.to_owned());
        let write = Background::start(move || input.lock().unwrap().write_all(text.as_bytes()));
        write.result("the terminal to take the input").unwrap();
        self
    }

    #[cfg(unix)]
    fn has_unread_input(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use rustix::fs::{Mode, OFlags, open};
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
        let programs_end = open(self.master.tty_name().unwrap(), flags, Mode::empty()).unwrap();
        let mut asked = [PollFd::new(&programs_end, PollFlags::IN)];
        poll(&mut asked, Some(&Timespec::default())).is_err() || asked[0].revents() == PollFlags::IN
    }

    #[cfg(not(unix))]
    fn has_unread_input(&self) -> bool {
        false
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let start = Instant::now();
        while !self.screen().contains(text) {
            assert!(start.elapsed() < Duration::from_secs(40), "`{text}` never showed on:\n{}", self.screen());
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    /// Waits for the program to end well, and to have left the terminal as it found it.
    #[track_caller]
    pub fn ends_cleanly(&mut self) {
        until("the program to end", || self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success(), "{}", self.screen());
        until("the terminal to be restored", || {
            let seen = self.seen.lock().unwrap();
            let screen = seen.0.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        #[cfg(unix)]
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

/// The length of the first key in `keys`: one character, or an escape sequence such as an arrow's.
fn key_length(keys: &str) -> usize {
    let sequence = keys.strip_prefix("\x1b[").and_then(|rest| rest.find(|c| ('@'..='~').contains(&c)));
    sequence.map_or(keys.ceil_char_boundary(1), |last| last + 3)
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}
