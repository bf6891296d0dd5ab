//! The guard: a second process that gives the controller back if the one that has taken it is killed or stalls.
//!
//! It gets its orders and then a line now and again on its standard input, which the system closes however its
//! parent ends.

use super::steering::give_back;
use crate::error::{Context, Result};
use crate::formats::ByteOrder;
use crate::game::{AttachedGame, PadManager};
use crate::memory::Rdram;
use crate::memory::find::Candidate;
use crate::os;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const REASSURED_EVERY: Duration = Duration::from_millis(100);
/// A parent that is silent for this long has stalled, or was suspended.
const SILENCE: Duration = Duration::from_secs(2);
const READY: &str = "ready";

#[derive(Serialize, Deserialize)]
pub(super) struct GuardOrders {
    pid: u32,
    /// RDRAM in that process.
    base: u64,
    order: ByteOrder,
    size: usize,
    may_revert: bool,
    pads: PadManager,
    count: u8,
}

pub(super) struct Guard {
    child: Child,
    reassured_at: Instant,
}

impl GuardOrders {
    pub fn of(game: &AttachedGame, pads: PadManager, count: u8) -> Result<Self> {
        let (pid, base) = game.origin.in_process()?;
        Ok(Self {
            pid,
            base,
            order: game.ram.order,
            size: game.ram.size,
            may_revert: game.origin.may_revert,
            pads,
            count,
        })
    }
}

impl Guard {
    /// Returns once the guard has reached the game.
    pub fn start(orders: &GuardOrders) -> Result<Self> {
        const FAILURE: &str = "no guard could be started for the controller, so it was not taken";
        let mut command = Command::new(std::env::current_exe().context(FAILURE)?);
        command.arg("guard").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        os::detach(&mut command);
        os::lend(orders.pid, &mut command).context(FAILURE)?;
        let mut guard = Self { child: command.spawn().context(FAILURE)?, reassured_at: Instant::now() };
        guard.send(&serde_json::to_string(orders).unwrap_or_default()).context(FAILURE)?;
        let mut answer = String::new();
        guard.child.stdout.take().map(|out| BufReader::new(out).read_line(&mut answer));
        if answer.trim() != READY {
            bail!("{FAILURE}: {}", answer.trim());
        }
        Ok(guard)
    }

    fn send(&mut self, line: &str) -> std::io::Result<()> {
        self.reassured_at = Instant::now();
        self.child.stdin.as_mut().map_or(Ok(()), |input| writeln!(input, "{line}"))
    }

    pub fn reassure(&mut self) -> Result<()> {
        if self.reassured_at.elapsed() < REASSURED_EVERY {
            return Ok(());
        }
        self.send("").context("the controller's guard has ended")
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.child.wait();
    }
}

/// Is the guard, until its standard input ends. It says on standard output that it is ready, or why not.
pub fn guard_controller() {
    let (sender, lines) = mpsc::channel();
    os::forward_lines(move |line| sender.send(line).is_ok());
    let prepared = reach_game(&lines.recv().unwrap_or_default());
    let _ = writeln!(std::io::stdout(), "{}", prepared.as_ref().map_or_else(ToString::to_string, |_| READY.into()));
    let Ok((ram, orders)) = prepared else { return };
    loop {
        let heard = lines.recv_timeout(SILENCE);
        if heard.is_err() {
            // An emulator that has closed needs nothing.
            let _ = give_back(&ram, orders.pads, orders.count, orders.may_revert);
        }
        if heard == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

fn reach_game(orders: &str) -> Result<(Rdram, GuardOrders)> {
    let orders: GuardOrders = serde_json::from_str(orders).map_err(|_| error!("only `replay` starts a guard"))?;
    let host = os::open_lent(orders.pid).context("the emulator")?;
    let ram = Rdram::in_process(host.into(), &Candidate::new(orders.base, orders.order, orders.size));
    orders.pads.read_count(&ram)?;
    Ok((ram, orders))
}
