//! The stand-in as a process: it runs frames, and takes orders on standard input, one a line.

use super::{
    Console, DemoRoomShape, EmulatorMemory, GameBuild, HostLayout, Passage, PlatformKind, PlatformOrder, Update,
    garden, setup, tower,
};
use crate::error::{Context, Result};
use crate::formats::Document;
use crate::{os, text};
use clap::ValueEnum;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const ORDERS: &str = "status, next, reload, build FILE, pause, pause-mid, busy, lag, hang, fault, fault-loading, \
    resume, menu, save, load, remap, remap-and-keep, pad BUTTONS, park X Y Z, take-back N, shrink-heap BYTES, crowd-heap [BYTES], \
    door [SHAPE], hall [SHAPE], turn-back, leave-hall, furnish, spawn KIND X Y Z, kill SLOT, close-menu";

/// For tests; a user needs none of these.
#[derive(Debug, Clone, clap::Args)]
pub struct StandInOptions {
    #[arg(long, hide = true, value_enum, default_value_t)]
    layout: HostLayout,
    #[arg(long, hide = true, value_enum, default_value_t)]
    build: GameBuild,
    #[arg(long, hide = true, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=2000))]
    fps: u32,
    /// GiB of untouched memory to map as well.
    #[arg(long, hide = true, default_value_t = 0)]
    reserve: u8,
    /// Be an emulator that cannot be held.
    #[cfg(target_os = "linux")]
    #[arg(long, hide = true)]
    no_hold: bool,
    /// Have scenes of bare collision.
    #[arg(long, hide = true)]
    no_spawns: bool,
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
    /// The console runs, and the game makes no frames.
    Halted,
    PausedInUpdate(Box<Update>),
    /// Frames take twice as long, and spend their first half waiting for a file.
    Busy(Option<Box<Update>>),
    /// Each frame takes all the time that there is, inside the collision routines, so the thread never waits.
    Lagging(Box<Update>),
}

pub fn serve(options: &StandInOptions) -> Result<()> {
    os::allow_attach();
    #[cfg(target_os = "linux")]
    if options.no_hold {
        os::refuse_holds();
    }
    let _reserved = (0..options.reserve)
        .map(|_| os::Pages::private(1 << 30))
        .collect::<std::io::Result<Vec<_>>>()
        .context("--reserve")?;
    let mut memories = vec![EmulatorMemory::new(options.layout)?];
    let mut console = Console::of_build(memories[0].ram.clone(), garden(), options.build)?;
    console.go_to(garden(), !options.no_spawns)?;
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
                mode = match mode {
                    RunState::Running => console.frame().map(|()| RunState::Running)?,
                    RunState::Busy(None) => RunState::Busy(Some(Box::new(console.stop_for_a_file()?))),
                    RunState::Busy(Some(update)) => console.finish(*update).map(|()| RunState::Busy(None))?,
                    RunState::Lagging(update) => RunState::Lagging(Box::new(console.lag(*update)?)),
                    RunState::Halted => setup::retrace(&console.ram).map(|()| RunState::Halted)?,
                    stopped => stopped,
                };
                due = due.max(Instant::now() - Duration::from_millis(1)) + Duration::from_secs(1) / options.fps;
                continue;
            }
        };
        let order = order.trim();
        let stays_paused = matches!(mode, RunState::Stopped) && ["save", "load"].contains(&order);
        if order != "status"
            && !stays_paused
            && let RunState::PausedInUpdate(update) | RunState::Busy(Some(update)) | RunState::Lagging(update) =
                std::mem::replace(&mut mode, RunState::Running)
        {
            console.finish(*update)?;
        }
        let (order, argument) = order.split_once(' ').unwrap_or((order, ""));
        let given = Some(argument).filter(|argument| !argument.is_empty());
        let number = || given.map_or(Ok(0), text::number::<u32>).map_err(|why| error!("{order}: {why}"));
        let shape = || {
            given.map(|name| DemoRoomShape::from_str(name, true)).transpose().map_err(|why| error!("{order}: {why}"))
        };
        let point = || {
            let numbers: Vec<i16> = argument.split(' ').filter_map(|word| word.parse().ok()).collect();
            numbers.try_into().map_err(|_| error!("{order}: expected X Y Z"))
        };
        match order {
            "status" | "resume" => {}
            "pause" => mode = RunState::Stopped,
            "pause-mid" => mode = RunState::PausedInUpdate(Box::new(console.stop_in_update()?)),
            "hang" => mode = RunState::Halted,
            "fault" => mode = setup::fault_thread(&console.ram).map(|()| RunState::Halted)?,
            "fault-loading" => {
                console.leave()?;
                mode = setup::fault_thread(&console.ram).map(|()| RunState::Halted)?;
            }
            "busy" => mode = RunState::Busy(None),
            "lag" => mode = RunState::Lagging(Box::new(console.stop_in_update()?)),
            // The ROM is built again from the collision in a file, and started.
            "build" => {
                console.level.mesh = Document::open(argument.as_ref())?.mesh(&Default::default())?.mesh;
                console.reload()?;
            }
            "menu" => mode = console.leave().map(|()| RunState::Stopped)?,
            "reload" => console.reload()?,
            "next" => {
                console.go_to(if console.level.id == tower().id { garden() } else { tower() }, !options.no_spawns)?
            }
            "door" => console.rooms.pass(Passage::Door(shape()?)),
            "hall" => console.rooms.pass(Passage::Hall(shape()?)),
            "turn-back" => console.rooms.pass(Passage::TurnBack),
            "leave-hall" => console.rooms.pass(Passage::LeaveHall),
            "pad" => console.buttons = number()? as u16,
            "park" => {
                console.level.platform = None;
                console.platforms.park(&console.ram, point()?)?;
            }
            "furnish" => console.platforms.order(PlatformOrder::Furnish),
            "spawn" => {
                let kind = PlatformKind::from_str(argument.split(' ').next().unwrap_or_default(), true);
                console.platforms.order(PlatformOrder::Spawn(kind.map_err(|why| error!("spawn: {why}"))?, point()?));
            }
            "close-menu" => console.platforms.order(PlatformOrder::CloseMenu),
            "kill" => console.platforms.order(PlatformOrder::Kill(number()? as usize)),
            "take-back" => console.take_back_a_switch(number()?)?,
            "shrink-heap" => console.shrink_heap(number()?)?,
            "crowd-heap" => console.crowd_heap(given.map(|_| number()).transpose()?)?,
            "save" => state = Some(console.save()?),
            "load" => state.iter().try_for_each(|state| console.restore(state))?,
            // The ROM is opened again in new memory; the old is freed, or lingers.
            "remap" | "remap-and-keep" => {
                let memory = EmulatorMemory::new(options.layout)?;
                console = Console::of_build(memory.ram.clone(), garden(), options.build)?;
                console.go_to(garden(), !options.no_spawns)?;
                memories.retain(|_| order != "remap");
                memories.push(memory);
            }
            _ => {
                say(format!("orders: {ORDERS}"));
                continue;
            }
        }
        say(status(&console)?.to_string());
    }
}

fn status(console: &Console) -> Result<serde_json::Value> {
    let (heap, tidy) = console.settled_heap()?;
    let [room, _] = console.rooms.read(&console.ram)?;
    Ok(serde_json::json!({
        "frames": console.ram.view().word(setup::FRAMES)?,
        "falls": console.walker.falls,
        "position": console.walker.last,
        "buttons": super::pads::of_this_frame(&console.ram, console.rooms.build)?.held,
        "voids": console.walker.voids,
        "way_out_of_a_grotto": super::entrances::way_out_of_a_grotto(&console.ram, console.rooms.build)?,
        "laps": console.walker.laps,
        "trips": console.trips,
        "first_trip": console.first_trip,
        "interrupted_writes": console.interrupted_writes,
        "switches_taken_back": console.switches_taken_back,
        "incomplete": console.incomplete,
        "heap_free": heap.free_bytes(),
        "heap_tidy": tidy,
        "room": room.number,
        "changing_rooms": console.rooms.is_changing(),
        "changing_actors": console.platforms.is_changing(),
        "rooms_drawn": console.screen.shown.len(),
        "rooms_hooked": console.screen.shown.iter().filter(|drawn| drawn.is_hooked).count(),
        "foreign_triangles": console.screen.foreign_triangles(),
        "own_model": console.screen.shows_own_model(),
    }))
}

/// A stand-in that this process started, and that ends with it.
pub struct Child(std::process::Child);

impl Child {
    pub fn start(options: &StandInOptions) -> Result<Self> {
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
