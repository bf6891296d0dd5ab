//! The loop between the two streams and the session.

use super::events::Teller;
use super::lines;
use super::request::{self, Request};
use crate::Result;
use crate::cli::args::{Common, Following};
use crate::cli::{output, show};
use crate::session::{Event, Input, Interrupt, Outcome, SessionSettings, SessionThread};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::Write;
use std::sync::mpsc::{self, SyncSender};

const PROTOCOL: u32 = 1;
/// Past so many requests that have no answer yet, the next is not read.
const MOST_WAITING: usize = 16;
/// Past so many events that the client has not read, the session waits for it.
const MOST_UNREAD: usize = 256;

enum Arrival {
    Line(Result<Vec<u8>>),
    EndOfInput,
    Signal,
    /// From the worker with this number.
    Session(usize, Event),
}

/// A session, and the ids of the requests that it has yet to answer, in their order.
struct Worker {
    session: SessionThread,
    waiting: VecDeque<Value>,
}

#[derive(Serialize)]
struct Answer<'a> {
    id: Value,
    status: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Worker {
    fn start(number: usize, settings: SessionSettings, sender: &SyncSender<Arrival>) -> Result<Self> {
        let sender = sender.clone();
        let listener = move |event: Event| drop(sender.send(Arrival::Session(number, event)));
        Ok(Self { session: SessionThread::start(settings, listener, |_| Ok(()))?, waiting: VecDeque::new() })
    }
}

pub fn serve(common: &Common, options: &Following) -> Result<()> {
    let (sender, arrivals) = mpsc::sync_channel(MOST_UNREAD);
    let apart = SessionSettings { input: Input::Files(Vec::new()), ..common.settings() };
    let mut workers = [Worker::start(0, options.settings(common), &sender)?, Worker::start(1, apart, &sender)?];
    let (on_signal, interrupt) = (sender.clone(), Interrupt::default());
    ctrlc::set_handler(move || drop(on_signal.send(Arrival::Signal)))
        .map_err(|why| error!("no signal handler: {why}"))?;
    // Each line that is read takes a place here, and each that has been dealt with gives one back.
    let (take_place, places) = mpsc::sync_channel(MOST_WAITING);
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let (Ok(()), Some(line)) = (take_place.send(()), lines::next(&mut input)) {
            drop(sender.send(Arrival::Line(line)));
        }
        drop(sender.send(Arrival::EndOfInput));
    });

    let (mut teller, mut has_input_ended) = (Teller::default(), false);
    let mut is_read = say(&json!({"event": "hello", "protocol": PROTOCOL, "version": env!("CARGO_PKG_VERSION")}));
    while is_read && !(has_input_ended && workers.iter().all(|worker| worker.waiting.is_empty())) {
        let answer = |id: Value, outcome: Result<Outcome>| {
            let _ = places.try_recv();
            let status = outcome.as_ref().map_or(2, Outcome::exit_status);
            let error = outcome.as_ref().err().map(ToString::to_string);
            say(&Answer { id, status, result: outcome.as_ref().ok(), error })
        };
        match arrivals.recv().unwrap_or(Arrival::Signal) {
            Arrival::Signal => break,
            Arrival::EndOfInput => has_input_ended = true,
            Arrival::Line(Err(failure)) => is_read = answer(Value::Null, Err(failure)),
            Arrival::Line(Ok(line)) => match request::parse(&line, common, &interrupt) {
                None => drop(places.try_recv()),
                Some((id, Err(failure))) => is_read = answer(id, Err(failure)),
                Some((id, Ok(Request { command, is_apart }))) => {
                    let worker = &mut workers[usize::from(is_apart)];
                    worker.waiting.push_back(id);
                    worker.session.send(command);
                }
            },
            Arrival::Session(worker, Event::Done(outcome)) => {
                is_read = answer(workers[worker].waiting.pop_front().unwrap_or_default(), outcome);
            }
            Arrival::Session(_, event) => is_read = teller.tell(event).iter().all(say),
        }
    }
    interrupt.request();
    drop(arrivals);
    for worker in workers {
        worker.session.stop().into_iter().map(Event::Note).for_each(show::event);
    }
    Ok(())
}

/// `false` if the client reads no more.
fn say(document: &impl Serialize) -> bool {
    let mut stdout = std::io::stdout().lock();
    output::json_line(document).is_ok_and(|line| writeln!(stdout, "{line}").and_then(|()| stdout.flush()).is_ok())
}
