//! Profiles: names for emulators, releases and scenes, and first guesses at addresses. None is ever required.

use super::Chain;
use super::offsets::Offsets;
use crate::collision::Game;
use crate::error::{Context, Result};
use crate::formats::encoding;
use crate::memory::{Addr, Rdram};
use crate::os::ProcessInfo;
use crate::{files, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::Path;

const VERSION: u32 = 1;

macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => { [$(($name, include_str!(concat!("../../profiles/", $folder, "/", $name, ".toml")))),+] };
}

const GAMES: [(&str, &str); 3] = embedded!("games": "oot", "mm", "demo");
const EMULATORS: [(&str, &str); 12] = embedded!("emulators": "project64", "mupen64plus", "rmg", "simple64", "mupen64-rr",
    "bizhawk", "retroarch", "parallel-launcher", "ares", "gopher64", "cen64", "demo");

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emulator {
    #[serde(rename = "version")]
    _version: u32,
    pub name: String,
    /// Process names without `.exe`; a last `*` stands for any ending.
    processes: Vec<String>,
    /// An argument that the process must have as well.
    argument: Option<String>,
    /// RDRAM starts on a 64 KiB boundary, which tells it from copies while the game is paused.
    #[serde(default)]
    pub aligned: bool,
    /// It emulates the CPU's data cache, which can undo a write.
    #[serde(default)]
    pub data_cache: bool,
    /// It can run ahead, by loading a state at every frame, which can undo a write too.
    #[serde(default)]
    pub run_ahead: bool,
    /// Loading a state changes RDRAM no sooner than 20 ms after the last frame, so the overlay can do without holds.
    #[serde(default)]
    pub slow_state_loads: bool,
    /// For one that pauses when its window loses focus: what to do so that it does not.
    pub focus_setting: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameProfile {
    #[serde(rename = "version")]
    _version: u32,
    game: Game,
    release: Vec<Release>,
    #[serde(default)]
    scenes: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Release {
    name: String,
    segment_table: Addr,
    play_state: Option<Addr>,
    build_date: Option<String>,
}

/// Where a known release keeps two things. A guess counts only once the data at it checks out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Guess {
    pub context: Addr,
    pub segment_table: Addr,
}

/// What the profiles call a game and its scene.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProfileNames {
    pub profile: Option<String>,
    pub scene_name: Option<String>,
}

#[derive(Debug, Default)]
pub struct Profiles {
    games: Vec<GameProfile>,
    emulators: Vec<Emulator>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let table: toml::Table = encoding::from_toml(text)?;
    match table.get("version").and_then(toml::Value::as_integer) {
        // Parsing the text again gives a failure its line.
        Some(version) if version == i64::from(VERSION) => table.try_into().or_else(|_| encoding::from_toml(text)),
        Some(version) => bail!("this profile has version {version}, and this plumb64 reads version {VERSION}"),
        None => bail!("a profile starts with `version = {VERSION}`"),
    }
}

/// macOS leaves `._NAME` beside a file on other systems' disks, and Emacs `.#NAME` beside one that is being edited.
fn is_profile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".toml") && !name.starts_with("._") && !name.starts_with(".#") && !path.is_dir()
}

/// The user's files in `folder`, then the embedded ones.
fn gather<T: DeserializeOwned>(folder: Option<&Path>, embedded: &[(&str, &str)]) -> Result<Vec<T>> {
    let entries = folder.and_then(|folder| std::fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| is_profile(path));
    paths.sort();
    let own = paths.iter().map(|path| parse(&encoding::read(path)?).context(path.display()));
    own.chain(embedded.iter().map(|(name, text)| parse(text).context(name))).collect()
}

impl Profiles {
    pub fn load() -> Result<Self> {
        Self::with_folder(files::config_dir().ok().as_deref())
    }

    pub fn with_folder(config: Option<&Path>) -> Result<Self> {
        let folder = |name: &str| config.map(|config| config.join(name));
        let games: Vec<GameProfile> = gather(folder("games").as_deref(), &GAMES)?;
        for id in games.iter().flat_map(|game| game.scenes.keys()) {
            text::number::<u16>(id).map_err(|why| error!("a game profile has a bad scene id: {why}"))?;
        }
        Ok(Self { games, emulators: gather(folder("emulators").as_deref(), &EMULATORS)? })
    }

    pub fn emulator(&self, process: &ProcessInfo) -> Option<&Emulator> {
        let names = process.names();
        self.emulators.iter().find(|emulator| {
            let has_name = emulator.processes.iter().any(|pattern| names.iter().any(|name| name_fits(name, pattern)));
            has_name && emulator.argument.as_ref().is_none_or(|argument| process.arguments.contains(argument))
        })
    }

    pub fn emulator_called(&self, name: &str) -> Option<&Emulator> {
        self.emulators.iter().find(|emulator| emulator.name == name)
    }

    pub fn emulator_names(&self) -> Vec<&str> {
        self.emulators
            .iter()
            .filter(|emulator| emulator.argument.is_none())
            .map(|emulator| &emulator.name[..])
            .collect()
    }

    pub(super) fn guesses(&self) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for profile in &self.games {
            let context_offset = Offsets::of(profile.game.engine()).context;
            for release in &profile.release {
                if let Some(play_state) = release.play_state {
                    guesses.push(Guess { context: play_state + context_offset, segment_table: release.segment_table });
                }
            }
        }
        guesses
    }

    /// The release that has this chain's addresses, and its name for the scene.
    pub fn identify(&self, ram: &Rdram, chain: &Chain) -> ProfileNames {
        let mut fitting = Vec::new();
        for profile in self.games.iter().filter(|profile| profile.game == chain.layout.engine.game()) {
            let releases = profile.release.iter().filter(|release| release.has_addresses_of(chain));
            fitting.extend(releases.map(|release| (profile, release)));
        }
        // Some releases share their addresses, and differ in the date in the boot code.
        let boot = if fitting.len() > 1 { ram.read(Addr::BASE, 0x2_0000).unwrap_or_default() } else { Vec::new() };
        let dated = fitting.iter().find(|(_, release)| release.could_have_boot_code(&boot));
        let Some((profile, release)) = dated.or(fitting.first()) else { return ProfileNames::default() };
        let scene = profile.scenes.iter().find(|(id, _)| text::number(id) == Ok(chain.scene_id));
        ProfileNames {
            profile: Some(text::one_line(&release.name)),
            scene_name: scene.map(|(_, name)| text::one_line(name)),
        }
    }
}

impl Emulator {
    /// What to tell someone whose game is paused, if the emulator may have done that unasked.
    pub fn pause_advice(&self) -> Option<String> {
        let (name, setting) = (text::one_line(&self.name), text::one_line(self.focus_setting.as_ref()?));
        Some(format!("Click {name}'s window. To keep it running behind other windows, {setting}"))
    }
}

impl Release {
    fn has_addresses_of(&self, chain: &Chain) -> bool {
        self.segment_table == chain.segment_table && self.play_state.is_none_or(|play| play == chain.play)
    }

    fn could_have_boot_code(&self, boot: &[u8]) -> bool {
        self.build_date.as_ref().is_none_or(|date| memchr::memmem::find(boot, date.as_bytes()).is_some())
    }
}

/// Whether a process name, in lower case and without `.exe`, fits a pattern of an emulator's profile.
fn name_fits(name: &str, pattern: &str) -> bool {
    /// Linux cuts a process's name off at this length.
    const CUT_OFF: usize = 15;
    let pattern = pattern.to_lowercase();
    let pattern = pattern.strip_suffix(".exe").unwrap_or(&pattern);
    match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern || (name.len() == CUT_OFF && pattern.starts_with(name)),
    }
}
