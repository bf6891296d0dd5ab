//! The stand-in as a process: it runs frames, and takes orders on standard input, one a line.

use super::{Console, EmulatorMemory, HostLayout, garden, tower};
use crate::error::{Context, Result};
use crate::game::Scene;
use crate::os;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// For tests; a user needs none of these.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    #[arg(long, hide = true, value_enum, default_value_t)]
    layout: HostLayout,
    #[arg(long, hide = true, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=2000))]
    fps: u32,
    /// GiB of untouched memory to map as well.
    #[arg(long, hide = true, default_value_t = 0)]
    reserve: u8,
    /// End when standard input does.
    #[arg(long, hide = true)]
    with_parent: bool,
    /// Any text, for PLUMB64_MATCH to find.
    #[arg(long, hide = true)]
    label: Option<String>,
}

enum RunState {
    Running,
    /// Paused, or in a menu.
    Stopped,
    MidUpdate(Box<Option<Scene>>),
}

pub fn serve(options: &Options) -> Result<()> {
    os::allow_attach();
    let _reserved = (0..options.reserve)
        .map(|_| os::Pages::private(1 << 30))
        .collect::<std::io::Result<Vec<_>>>()
        .context("--reserve")?;
    let mut memories = vec![EmulatorMemory::new(options.layout)?];
    let mut console = Console::new(memories[0].ram.clone(), garden())?;
    console.frame()?;
    memories[0].leave_copies()?;
    let say = |line: String| drop(writeln!(std::io::stdout(), "{line}"));
    say(format!("pid {}", std::process::id()));

    let (sender, orders) = mpsc::channel();
    let _stay_open = (!options.with_parent).then(|| sender.clone());
    os::forward_lines(move |line| sender.send(line).is_ok());
    let (mut mode, mut due, mut state) = (RunState::Running, Instant::now(), None);
    loop {
        let order = match orders.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(order) => order,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {
                if matches!(mode, RunState::Running) {
                    console.frame()?;
                }
                due = due.max(Instant::now() - Duration::from_millis(1)) + Duration::from_secs(1) / options.fps;
                continue;
            }
        };
        let order = order.trim();
        if order != "status"
            && let RunState::MidUpdate(scene) = std::mem::replace(&mut mode, RunState::Running)
        {
            scene.iter().for_each(|scene| console.check_still_there(scene));
            console.finish(*scene)?;
        }
        match order {
            "status" | "resume" => {}
            "pause" => mode = RunState::Stopped,
            "pause-mid" => mode = RunState::MidUpdate(Box::new(console.begin()?)),
            "menu" => mode = console.leave().map(|()| RunState::Stopped)?,
            "reload" => console.reload()?,
            "next" => {
                console.level = if console.level.id == tower().id { garden() } else { tower() };
                console.reload()?;
            }
            "save" => state = Some(console.save()?),
            "load" => state.iter().try_for_each(|state| console.restore(state))?,
            // The ROM is opened again in new memory; the old is freed, or lingers.
            "remap" | "remap-and-keep" => {
                let memory = EmulatorMemory::new(options.layout)?;
                console = Console::new(memory.ram.clone(), garden())?;
                memories.retain(|_| order != "remap");
                memories.push(memory);
            }
            _ => {
                say("orders: status, next, reload, pause, pause-mid, resume, menu, save, load, remap, remap-and-keep"
                    .into());
                continue;
            }
        }
        say(status(&console)?.to_string());
    }
}

fn status(console: &Console) -> Result<serde_json::Value> {
    let (heap, tidy) = console.settled_heap()?;
    Ok(serde_json::json!({
        "frames": console.ram.view().word(super::setup::FRAMES)?,
        "falls": console.walker.falls,
        "laps": console.walker.laps,
        "trips": console.trips.0,
        "first_trip": console.trips.1,
        "incomplete": console.incomplete,
        "heap_free": heap.free_bytes(),
        "heap_tidy": tidy,
    }))
}

/// A stand-in that this process started, and that ends with it.
pub struct Child(std::process::Child);

impl Child {
    pub fn start(options: &Options) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe().context("the stand-in's program")?);
        command.args(["demo", "--headless", "--with-parent", "--fps", &options.fps.to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = Self(command.spawn().context("the stand-in cannot be started")?);
        let mut ready = String::new();
        // The pipe is closed after this; the stand-in's answers are not needed.
        child.0.stdout.take().map(|out| BufReader::new(out).read_line(&mut ready));
        if !ready.starts_with("pid ") {
            bail!("the stand-in ended before it was ready; `plumb64 demo --headless` shows why");
        }
        Ok(child)
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }

    pub fn order(&mut self, order: &str) {
        self.0.stdin.as_mut().map(|input| writeln!(input, "{order}"));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
