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

/// The user's files in `folder`, then the embedded ones.
fn gather<T: DeserializeOwned>(folder: Option<&Path>, embedded: &[(&str, &str)]) -> Result<Vec<T>> {
    let entries = folder.and_then(|folder| std::fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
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
        let fits = |pattern: &String| {
            let pattern = pattern.to_lowercase();
            let pattern = pattern.strip_suffix(".exe").unwrap_or(&pattern);
            names.iter().any(|name| match pattern.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == pattern || (name.len() == 15 && pattern.starts_with(name.as_str())),
            })
        };
        let has = |argument: &String| process.arguments.contains(argument);
        self.emulators.iter().find(|emulator| emulator.processes.iter().any(fits) && emulator.argument.iter().all(has))
    }

    pub fn emulator_names(&self) -> Vec<&str> {
        self.emulators
            .iter()
            .filter(|emulator| emulator.argument.is_none())
            .map(|emulator| &emulator.name[..])
            .collect()
    }

    /// Where known releases have their collision context and segment table.
    pub(super) fn guesses(&self) -> impl Iterator<Item = (Addr, Addr)> {
        self.games.iter().flat_map(|profile| {
            let context = Offsets::of(profile.game.engine()).context;
            profile
                .release
                .iter()
                .filter_map(move |release| Some((release.play_state? + context, release.segment_table)))
        })
    }

    /// The release that has this chain's addresses, and its name for the scene.
    pub fn identify(&self, ram: &Rdram, chain: &Chain) -> (Option<String>, Option<String>) {
        let of_game = self.games.iter().filter(|profile| profile.game == chain.layout.engine.game());
        let releases = of_game.flat_map(|profile| profile.release.iter().map(move |release| (profile, release)));
        let fitting: Vec<_> = releases
            .filter(|(_, release)| release.segment_table == chain.segment_table)
            .filter(|(_, release)| release.play_state.is_none_or(|play| play == chain.play))
            .collect();
        // Some releases share their addresses, and differ in the date in the boot code.
        let boot = if fitting.len() > 1 { ram.read(Addr::BASE, 0x2_0000).unwrap_or_default() } else { Vec::new() };
        let dated = |date: &String| memchr::memmem::find(&boot, date.as_bytes()).is_some();
        let best = fitting.iter().find(|(_, release)| release.build_date.iter().all(dated)).or(fitting.first());
        let Some((profile, release)) = best else { return (None, None) };
        let scene = profile.scenes.iter().find(|(id, _)| text::number(id) == Ok(chain.scene_id));
        (Some(text::one_line(&release.name)), scene.map(|(_, name)| text::one_line(name)))
    }
}
