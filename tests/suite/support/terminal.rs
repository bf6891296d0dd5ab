//! The real program in a pseudo-terminal.

use super::{PROGRAM, Sandbox, until, words};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    /// The screen, and how many bytes have been drawn.
    pub seen: Arc<Mutex<(vt100::Parser, usize)>>,
    input: Box<dyn Write + Send>,
    pub master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub fn open(sandbox: &Sandbox, line: &str, (cols, rows): (u16, u16), variables: &[(&str, &str)]) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(words(line).into_iter().filter(|word| !word.is_empty()));
        command.cwd(sandbox.path(""));
        ["NO_COLOR", "COLORTERM"].iter().for_each(|name| command.env_remove(name));
        command.env("TERM", "xterm-256color");
        sandbox.environment().iter().for_each(|(name, value)| command.env(name, value));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();
        let seen = Arc::new(Mutex::new((vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0), 0)));
        let (mut output, shared) = (pty.master.try_clone_reader().unwrap(), seen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                let mut seen = shared.lock().unwrap();
                seen.0.process(&bytes[..length]);
                seen.1 += length;
            }
        });
        Self { child, seen, input: pty.master.take_writer().unwrap(), master: pty.master }
    }

    pub fn screen(&self) -> String {
        self.seen.lock().unwrap().0.screen().contents()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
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
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        #[cfg(unix)]
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}
