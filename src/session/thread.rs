//! A session on a thread of its own, for the front ends that go on until they are ended.

use super::command::Command;
use super::dispatch::Session;
use super::event::Event;
use super::workspace::SessionSettings;
use crate::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// How long a session gets to finish what it is doing. A commit and the removal of an overlay take less, and are
/// safe to cut off anyway.
const GRACE: Duration = Duration::from_millis(2500);

pub struct SessionThread {
    commands: Sender<Command>,
    is_stopping: Arc<AtomicBool>,
    /// Has the session's last words when the thread has ended.
    ended: Receiver<Vec<String>>,
}

impl SessionThread {
    /// Returns once `prepare` has run on the new session, with its failure if it has one.
    pub fn start(
        settings: SessionSettings,
        listener: impl Fn(Event) + Send + 'static,
        prepare: impl FnOnce(&mut Session) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let ((says_started, started), (says_ended, ended)) = (mpsc::channel(), mpsc::channel());
        let is_stopping = Arc::new(AtomicBool::new(false));
        let flag = is_stopping.clone();
        std::thread::spawn(move || {
            let session =
                Session::new(settings, listener).and_then(|mut session| prepare(&mut session).map(|()| session));
            let _ = says_started.send(session.as_ref().map(drop).map_err(Clone::clone));
            if let Ok(mut session) = session {
                run(&mut session, &inbox, &flag);
                let _ = says_ended.send(session.close());
            }
        });
        started.recv().map_err(|_| error!("the session ended before it had begun"))??;
        Ok(Self { commands, is_stopping, ended })
    }

    /// Its outcome comes back as [`Event::Done`].
    pub fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }

    /// Drops the commands that have not begun, and waits a short while for the one that has. Returns the notes of
    /// [`Session::close`].
    pub fn stop(self) -> Vec<String> {
        self.is_stopping.store(true, Ordering::Relaxed);
        drop(self.commands);
        self.ended.recv_timeout(GRACE).unwrap_or_default()
    }
}

fn run(session: &mut Session, inbox: &Receiver<Command>, is_stopping: &AtomicBool) {
    loop {
        let command = inbox.recv_timeout(session.poll());
        if is_stopping.load(Ordering::Relaxed) {
            return;
        }
        match command {
            Ok(command) => {
                let outcome = session.execute(command);
                session.tell(Event::Done(outcome));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
