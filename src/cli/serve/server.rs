//! The loop between the two streams and the session.

use super::events::EventWriter;
use super::lines::{self, LineWriter};
use super::request::{self, Lane, Request};
use crate::Result;
use crate::cli::args::{Common, SessionArgs};
use crate::cli::show;
use crate::session::{Command, Event, Input, Interrupt, Outcome, SessionSettings, SessionThread};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::mpsc::{self, SyncSender};

const PROTOCOL: u32 = 1;
/// Past so many requests that have no answer yet, the next is not read.
const MOST_WAITING: usize = 16;
/// Past so many events that the client has not read, the session waits for it.
const MOST_UNREAD: usize = 256;

enum Incoming {
    Line(Result<Vec<u8>>),
    EndOfInput,
    Signal,
    /// From the worker of this lane.
    Session(Lane, Event),
}

/// A session, and the requests that it has yet to answer, in their order.
struct Worker {
    session: SessionThread,
    waiting: VecDeque<Unanswered>,
}

struct Unanswered {
    id: Value,
    /// `None` while the session has the request. One that could not be read has its failure from the start.
    outcome: Option<Result<Outcome>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    id: Value,
    status: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// With an error: the same request may work in a moment.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    try_again: bool,
}

impl Worker {
    fn start(lane: Lane, settings: SessionSettings, sender: &SyncSender<Incoming>) -> Result<Self> {
        let sender = sender.clone();
        let listener = move |event: Event| drop(sender.send(Incoming::Session(lane, event)));
        Ok(Self { session: SessionThread::start(settings, listener, |_| Ok(()))?, waiting: VecDeque::new() })
    }

    fn take(&mut self, id: Value, command: Result<Command>) {
        let outcome = match command {
            Ok(command) => {
                self.session.send(command);
                None
            }
            Err(failure) => Some(Err(failure)),
        };
        self.waiting.push_back(Unanswered { id, outcome });
    }

    fn finish(&mut self, outcome: Result<Outcome>) {
        if let Some(request) = self.waiting.iter_mut().find(|request| request.outcome.is_none()) {
            request.outcome = Some(outcome);
        }
    }

    /// The earliest request's id and outcome, if it has one yet.
    fn next_answer(&mut self) -> Option<(Value, Result<Outcome>)> {
        let Unanswered { id, outcome } = self.waiting.pop_front_if(|request| request.outcome.is_some())?;
        Some((id, outcome?))
    }
}

pub fn serve(common: &Common, options: &SessionArgs) -> Result<()> {
    let (sender, incoming) = mpsc::sync_channel(MOST_UNREAD);
    let served = SessionSettings { is_served: true, ..options.settings(common) };
    let apart = SessionSettings { input: Input::Files(Vec::new()), ..common.settings() };
    let start = |lane: Lane, settings| Worker::start(lane, settings, &sender);
    let mut workers = [start(Lane::Game, served)?, start(Lane::Apart, apart.clone())?, start(Lane::Model, apart)?];
    let (client, interrupt) = (LineWriter::start(), Interrupt::default());
    let (on_signal, stop_writing) = (sender.clone(), client.stopper());
    ctrlc::set_handler(move || {
        stop_writing();
        drop(on_signal.send(Incoming::Signal));
    })
    .map_err(|why| error!("no signal handler: {why}"))?;
    // Each line that is read takes a place here, and each that has been dealt with gives one back.
    let (take_place, places) = mpsc::sync_channel(MOST_WAITING);
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let (Ok(()), Some(line)) = (take_place.send(()), lines::next(&mut input)) {
            drop(sender.send(Incoming::Line(line)));
        }
        drop(sender.send(Incoming::EndOfInput));
    });

    let (mut writer, mut has_input_ended) = (EventWriter::default(), false);
    let mut is_read =
        client.write(&json!({"event": "hello", "protocol": PROTOCOL, "version": env!("CARGO_PKG_VERSION")}));
    while is_read && !(has_input_ended && workers.iter().all(|worker| worker.waiting.is_empty())) {
        match incoming.recv().unwrap_or(Incoming::Signal) {
            Incoming::Signal => break,
            Incoming::EndOfInput => has_input_ended = true,
            Incoming::Line(Err(failure)) => workers[0].take(Value::Null, Err(failure)),
            Incoming::Line(Ok(line)) => match request::parse(&line, common, &interrupt) {
                None => drop(places.try_recv()),
                Some((id, Err(failure))) => workers[0].take(id, Err(failure)),
                Some((id, Ok(Request { command, lane }))) => workers[lane as usize].take(id, Ok(command)),
            },
            Incoming::Session(lane, Event::Done(outcome)) => workers[lane as usize].finish(outcome),
            Incoming::Session(_, event) => is_read = writer.lines(event).iter().all(|event| client.write(event)),
        }
        while is_read && let Some((id, outcome)) = workers.iter_mut().find_map(Worker::next_answer) {
            let _ = places.try_recv();
            let status = outcome.as_ref().map_or(2, Outcome::exit_status);
            let error = outcome.as_ref().err().map(ToString::to_string);
            let try_again = outcome.as_ref().is_err_and(|failure| failure.kind().may_pass());
            is_read = client.write(&Answer { id, status, result: outcome.as_ref().ok(), error, try_again });
        }
    }
    interrupt.request();
    drop(incoming);
    for worker in workers {
        worker.session.stop().into_iter().map(Event::Note).for_each(show::event);
    }
    Ok(())
}
