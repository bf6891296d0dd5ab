//! From a source to the one live game in it, with an account of each step for `doctor`.

use super::{AttachedGame, Chain, Emulator, Origin, PAUSED_AFTER, Profiles, is_next_frame, locate};
use crate::error::{Context, Error, Kind, Result};
use crate::memory::find::{self, ALIGNMENT};
use crate::memory::{Rdram, gdb, process, retroarch};
use crate::os::{self, Host, ProcessInfo};
use crate::text;
use serde::Serialize;
use std::rc::Rc;
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    /// The memory of an emulator's process.
    Process,
    /// RetroArch's network commands.
    RetroArch,
    /// An emulator's GDB server.
    Gdb,
    /// A dump or a save state.
    #[default]
    File,
}

impl SourceKind {
    /// The name in messages and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// Every process that matches an emulator profile, but for these.
    Search {
        except: Vec<u32>,
    },
    Pid(u32),
    /// A process and its descendants, whatever their names.
    Family(u32),
    RetroArch(String),
    Gdb(String),
}

/// One thing that was tried.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttachStep {
    pub name: &'static str,
    pub ok: bool,
    pub detail: String,
}

/// Something that looks like RDRAM, and the chains in it.
pub struct FoundRdram {
    pub ram: Rc<Rdram>,
    pub origin: Origin,
    chains: Result<Vec<Chain>>,
    /// Another lies where this emulator keeps RDRAM, and this does not.
    misplaced: bool,
}

pub struct GameSearch<'a> {
    profiles: &'a Profiles,
    pub steps: Vec<AttachStep>,
    pub found: Vec<FoundRdram>,
    failures: Vec<Error>,
}

/// The processes that the automatic search reads. `PLUMB64_MATCH` narrows them by their command line.
pub fn emulators(profiles: &Profiles) -> Vec<ProcessInfo> {
    let wanted = std::env::var("PLUMB64_MATCH").unwrap_or_default();
    let narrowed = |process: &ProcessInfo| {
        wanted.is_empty() || process.arguments.iter().any(|argument| argument.contains(&wanted))
    };
    os::processes().into_iter().filter(|process| narrowed(process) && profiles.emulator(process).is_some()).collect()
}

fn family(root: u32) -> Vec<ProcessInfo> {
    let all = os::processes();
    let parent = |pid: &u32| all.iter().find(|process| process.pid == *pid)?.parent;
    let descends =
        |process: &&ProcessInfo| std::iter::successors(Some(process.pid), parent).take(32).any(|pid| pid == root);
    all.iter().filter(descends).cloned().collect()
}

/// Why a process's memory cannot be read, and what to do about it.
fn cannot_read(process: &ProcessInfo, name: &str, failure: &std::io::Error) -> Error {
    let failure = process::explain(failure);
    let parent = process.parent.and_then(os::process);
    let started_by_run = parent.is_some_and(|parent| parent.names().contains(&"plumb64".into()));
    let hint = if started_by_run && failure.kind() == Kind::Denied {
        "\nIt was started by `plumb64 run`, so that dashboard may reach it: use its keys, or the remedy above"
    } else {
        ""
    };
    Error::new(failure.kind(), format!("{name}: {failure}{hint}"))
}

pub fn attach(source: &Source, profiles: &Profiles, previous: Option<&Origin>) -> Result<AttachedGame> {
    GameSearch::run(source, profiles).choose(previous)
}

impl<'a> GameSearch<'a> {
    pub fn new(profiles: &'a Profiles) -> Self {
        Self { profiles, steps: Vec::new(), found: Vec::new(), failures: Vec::new() }
    }

    pub fn run(source: &Source, profiles: &'a Profiles) -> Self {
        let mut search = Self::new(profiles);
        let processes = match source {
            Source::RetroArch(address) => {
                return search.connected(SourceKind::RetroArch, address, retroarch::connect(address));
            }
            Source::Gdb(address) => return search.connected(SourceKind::Gdb, address, gdb::connect(address)),
            Source::Pid(pid) => os::process(*pid).into_iter().collect(),
            Source::Family(pid) => family(*pid),
            Source::Search { except } => {
                emulators(profiles).into_iter().filter(|process| !except.contains(&process.pid)).collect()
            }
        };
        if processes.is_empty() {
            let failure = search.nobody(source);
            search.fail("processes", failure);
        }
        for process in &processes {
            search.examine(process, os::open(process.pid).map(Rc::from));
        }
        search
    }

    fn nobody(&self, source: &Source) -> Error {
        match source {
            Source::Pid(pid) | Source::Family(pid) => {
                error!(NoEmulator, "there is no process {pid}; the emulator may have closed")
            }
            _ if os::is_wsl() => error!(
                NoEmulator,
                "no emulator is running in WSL, and those on Windows cannot be seen from here. Run plumb64.exe instead; \
                 it can watch files in WSL"
            ),
            _ => error!(
                NoEmulator,
                "no emulator is running. Start one of {}; name any other with --pid, or try `plumb64 demo`",
                self.profiles.emulator_names().join(", ")
            ),
        }
    }

    fn note(&mut self, name: &'static str, ok: bool, detail: String) {
        self.steps.push(AttachStep { name, ok, detail });
    }

    fn fail(&mut self, name: &'static str, failure: Error) {
        self.note(name, false, failure.to_string());
        self.failures.push(failure);
    }

    fn connected(mut self, kind: SourceKind, address: &str, ram: Result<Rdram>) -> Self {
        let place = if address.is_empty() { "port 9123" } else { address };
        match ram.context(format_args!("{} at {place}", kind.name())) {
            Ok(ram) => {
                let is_retroarch = kind == SourceKind::RetroArch;
                let profile = self.profiles.emulator_called(if is_retroarch { "retroarch" } else { "ares" });
                let pause_advice = profile.and_then(Emulator::pause_advice);
                self.add(ram, Origin { kind, may_revert: is_retroarch, pause_advice, ..Origin::default() }, false)
            }
            Err(failure) => self.fail("connection", failure),
        }
        self
    }

    /// Looks for RDRAM in one process.
    pub fn examine(&mut self, process: &ProcessInfo, host: std::io::Result<Rc<dyn Host>>) {
        let unknown = Emulator::default();
        let profile = self.profiles.emulator(process);
        let emulator = profile.map_or(&process.name, |profile| &profile.name);
        let origin = Origin {
            kind: SourceKind::Process,
            pid: Some(process.pid),
            emulator: Some(text::one_line(emulator)),
            // Nothing is known of an emulator without a profile, so its writes are checked as well.
            may_revert: profile.is_none_or(|profile| profile.data_cache || profile.run_ahead),
            slow_state_loads: profile.is_some_and(|profile| profile.slow_state_loads),
            pause_advice: profile.and_then(Emulator::pause_advice),
            ..Origin::default()
        };
        let profile = profile.unwrap_or(&unknown);
        let name = origin.describe();
        self.note("process", true, format!("{name}, running as `{}`", text::one_line(&process.name)));
        let surveyed = host.and_then(|host| Ok((find::survey(&*host)?, host)));
        let (survey, host) = match surveyed {
            Ok(surveyed) => surveyed,
            Err(failure) => return self.fail("permission", cannot_read(process, &name, &failure)),
        };
        self.note("permission", true, "its memory can be read".into());
        let regions = survey.regions.iter().filter(|(_, used)| *used >= 1 << 20).take(12);
        let regions = regions.map(|(span, used)| {
            format!("{:#x} ({} of {} MiB in use)", span.start, used >> 20, (span.end - span.start) >> 20)
        });
        let in_use = text::join(regions, ", ");
        let in_use = if in_use.is_empty() { "none has 1 MiB in use" } else { &in_use };
        self.note("regions", true, format!("{} of 4 MiB or more: {in_use}", survey.regions.len()));
        for (base, why) in survey.rejected.iter().take(16) {
            self.note("candidate", false, format!("{base:#x}: {why}"));
        }
        if survey.candidates.is_empty() {
            self.fail(
                "rdram",
                error!(NoRom, "{name} has no N64 game running: none of its memory is RDRAM. Load a ROM"),
            );
        }
        let is_placed = |candidate: &find::Candidate| profile.aligned && candidate.base.is_multiple_of(ALIGNMENT);
        for candidate in &survey.candidates {
            let origin = Origin { base: Some(candidate.base), rom: survey.rom.clone(), ..origin.clone() };
            let misplaced = !is_placed(candidate) && survey.candidates.iter().any(is_placed);
            self.add(Rdram::in_process(host.clone(), candidate), origin, misplaced);
        }
    }

    fn add(&mut self, ram: Rdram, origin: Origin, misplaced: bool) {
        let chains = locate::chains(&ram, self.profiles).context(origin.describe());
        let place = origin.base.map_or(String::new(), |base| format!("{base:#x}: "));
        let verdict = chains
            .as_ref()
            .map_or_else(Error::to_string, |chains| format!("scene {:#04X} is in play", chains[0].scene_id));
        self.note(
            "candidate",
            chains.is_ok(),
            format!("{place}{} MiB, {}; {verdict}", ram.size >> 20, ram.order.name()),
        );
        self.found.push(FoundRdram { ram: Rc::new(ram), origin, chains, misplaced });
    }

    /// The live game. Among paused copies, the one that was live before wins.
    pub fn choose(&mut self, previous: Option<&Origin>) -> Result<AttachedGame> {
        let mut contenders = self.contenders();
        if !matches!(&contenders[..], [] | [Contender { misplaced: false, .. }]) {
            contenders = narrow(contenders, previous);
            let detail =
                format!("{} left after watching the frame counters", text::count(contenders.len(), "candidate"));
            self.note("sampling", contenders.len() == 1, detail);
        }
        let mut games: Vec<AttachedGame> = contenders.into_iter().map(|contender| contender.game).collect();
        match &games[..] {
            [game] => Ok(game.clone()),
            [] => Err(self.most_telling_failure()),
            [first, ..] if games.iter().all(|game| game.origin.pid == first.origin.pid) => {
                let words = format!(
                    "{} holds {} copies of RDRAM and none is running, so the live one is ambiguous. Unpause the game for a moment",
                    first.origin.describe(),
                    games.len()
                );
                bail!(Later, "{}", first.origin.with_pause_advice(words))
            }
            _ => {
                games.dedup_by_key(|game| game.origin.pid);
                let names = games
                    .iter()
                    .map(|game| format!("{} in scene {:#04X}", game.origin.describe(), game.chain.scene_id));
                bail!("several games are running: {}. Choose one with --pid", text::join(names, ", "))
            }
        }
    }

    fn contenders(&self) -> Vec<Contender> {
        let mut contenders = Vec::new();
        for found in &self.found {
            for &chain in found.chains.iter().flatten() {
                let game = AttachedGame { ram: found.ram.clone(), origin: found.origin.clone(), chain };
                contenders.push(Contender { game, misplaced: found.misplaced });
            }
        }
        contenders
    }

    /// The failure of the attempt that came closest to a game.
    fn most_telling_failure(&self) -> Error {
        let rank = |failure: &Error| match failure.kind() {
            Kind::Other => 0,
            Kind::NoScene => 1,
            Kind::Denied => 2,
            Kind::NoRom => 3,
            _ => 4,
        };
        let in_rdram = self.found.iter().filter_map(|found| found.chains.clone().err());
        let best = in_rdram.chain(self.failures.clone()).min_by_key(rank);
        best.unwrap_or_else(|| error!(NoScene, "only stale copies of RDRAM hold a scene"))
    }
}

/// A verified chain that may be the live game's, or a stale copy's.
#[derive(Clone)]
struct Contender {
    game: AttachedGame,
    misplaced: bool,
}

/// Keeps those that run. If none does, keeps the one that was live before, or else those in the expected place.
fn narrow(mut contenders: Vec<Contender>, previous: Option<&Origin>) -> Vec<Contender> {
    let was_live = |contender: &Contender| {
        let origin = &contender.game.origin;
        previous.is_some_and(|old| old.pid == origin.pid && old.base == origin.base)
    };
    let running = sample(&contenders);
    if !running.is_empty() {
        contenders = running;
        contenders.dedup_by_key(|contender| contender.game.origin.pid);
    } else if contenders.iter().any(was_live) {
        contenders.retain(was_live);
    } else {
        contenders.retain(|contender| !contender.misplaced);
    }
    // Of several chains in one RDRAM, the likeliest comes first.
    contenders.dedup_by(|a, b| Rc::ptr_eq(&a.game.ram, &b.game.ram));
    contenders
}

/// Those whose frame counters move. It ends early once more waiting could not change the choice.
fn sample(contenders: &[Contender]) -> Vec<Contender> {
    let start = Instant::now();
    let first_readings: Vec<Option<u32>> = contenders.iter().map(|contender| contender.game.frames().ok()).collect();
    let mut has_moved = vec![false; contenders.len()];
    loop {
        std::thread::sleep(Duration::from_millis(1));
        let is_late = start.elapsed() > PAUSED_AFTER;
        let mut running = Vec::new();
        for (k, contender) in contenders.iter().enumerate() {
            if let (Some(first), Ok(now)) = (first_readings[k], contender.game.frames()) {
                // A rewind buffer that is overwritten jumps, while a game counts. A jump is accepted only at the end.
                has_moved[k] |= now != first && (is_next_frame(first, now) || is_late);
            }
            if has_moved[k] {
                running.push(contender.clone());
            }
        }
        let runs_in = |pid: Option<u32>| running.iter().any(|contender| contender.game.origin.pid == pid);
        if is_late || contenders.iter().all(|contender| runs_in(contender.game.origin.pid)) {
            return running;
        }
    }
}
