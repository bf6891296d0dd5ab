//! Every wait of a test, each with a deadline, so that a fault fails the test and does not hang it.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long a test waits for one thing to happen. A loaded machine needs a small part of it.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn until(what: &str, holds: impl FnMut() -> bool) {
    assert!(holds_within(PATIENCE, holds), "gave up waiting for {what}");
}

/// Asks often at first, since most waits are short and some tests make thousands of them.
pub fn holds_within(limit: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > limit {
            return false;
        }
        let pause = (start.elapsed() / 10).clamp(Duration::from_micros(200), Duration::from_millis(10));
        std::thread::sleep(pause);
    }
    true
}

/// Work on a thread of its own.
pub struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()));
        Self(receiver)
    }

    #[track_caller]
    pub fn result(self, what: &str) -> T {
        match self.0.recv_timeout(PATIENCE) {
            Ok(result) => result,
            Err(RecvTimeoutError::Timeout) => panic!("gave up waiting for {what}"),
            Err(RecvTimeoutError::Disconnected) => panic!("the thread panicked that was to give {what}"),
        }
    }
}

/// A process that ends with the test.
pub struct Owned(pub Child);

impl Owned {
    /// Waits for the process to end. The code is -1 if a signal ended it.
    #[track_caller]
    pub fn exit_code(&mut self) -> i32 {
        let id = self.0.id();
        let status = self.status_within(PATIENCE).unwrap_or_else(|| panic!("gave up waiting for process {id} to end"));
        status.code().unwrap_or(-1)
    }

    fn status_within(&mut self, limit: Duration) -> Option<ExitStatus> {
        holds_within(limit, || !matches!(self.0.try_wait(), Ok(None)));
        self.0.try_wait().ok().flatten()
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        // A process that is being traced cannot be collected until its tracer lets go.
        self.status_within(Duration::from_secs(10));
    }
}

/// Runs a command to its end, and collects what it prints, wherever the command was told to send that.
#[track_caller]
pub fn output(command: &mut Command) -> Output {
    let spawned = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = Owned(spawned.unwrap_or_else(|why| panic!("{command:?}: {why}")));
    drop(child.0.stdin.take());
    let stdout = read_to_end(child.0.stdout.take().unwrap());
    let stderr = read_to_end(child.0.stderr.take().unwrap());
    let what = format!("the end of {command:?}");
    let stdout = stdout.result(&what);
    let stderr = stderr.result(&what);
    let status = child.status_within(PATIENCE).unwrap_or_else(|| panic!("gave up waiting for {what}"));
    Output { status, stdout, stderr }
}

fn read_to_end(mut pipe: impl Read + Send + 'static) -> Background<Vec<u8>> {
    Background::start(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    })
}

/// The lines that come down a pipe, without their line ends.
pub struct Lines(Receiver<String>);

impl Lines {
    pub fn of(pipe: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(receiver)
    }

    /// Fails the test if no line comes in time, or if the pipe is closed.
    #[track_caller]
    pub fn next(&mut self) -> String {
        match self.0.recv_timeout(PATIENCE) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => panic!("gave up waiting for a line"),
            Err(RecvTimeoutError::Disconnected) => panic!("the pipe was closed before the next line"),
        }
    }
}
