//! What a hack's own project says of its actors and entrances: a decompilation's, z64rom's or zzromtool's. Each table
//! is read when it is first needed, and one that cannot be read tells nothing.

mod actors;
mod entrance_names;
mod entrances;

use super::encoding;
use crate::collision::Game;
use crate::level::{ActorFacts, ActorType, Destination, Exit};
use crate::{Result, text};
use actors::OwnActors;
pub use entrance_names::NamedPlace;
use entrances::Entrances;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
    Decompilation,
    Z64rom,
    Zzromtool,
}

/// What only the top folder of each has.
const SIGNS: [(&str, Layout); 5] = [
    ("include/tables", Layout::Decompilation),
    ("z64project.toml", Layout::Z64rom),
    ("z64project.cfg", Layout::Z64rom),
    ("project.zzrpl", Layout::Zzromtool),
    ("project.zzrp", Layout::Zzromtool),
];

#[derive(Debug)]
pub struct HackTables {
    top: PathBuf,
    layout: Layout,
    actors: OnceLock<OwnActors>,
    entrances: OnceLock<Entrances>,
    object_slots: OnceLock<Option<usize>>,
}

impl HackTables {
    /// `None` unless this is the top folder of a project.
    pub fn at(folder: &Path) -> Option<Self> {
        let &(_, layout) = SIGNS.iter().find(|(name, _)| folder.join(name).exists())?;
        let (actors, entrances, object_slots) = Default::default();
        Some(Self { top: folder.to_owned(), layout, actors, entrances, object_slots })
    }

    /// For any parameters.
    pub fn facts_of(&self, actor: &ActorType, game: Game) -> Option<ActorFacts> {
        self.actors.get_or_init(|| OwnActors::read(&self.top, self.layout)).facts_of(actor, game)
    }

    /// How many objects a decompilation's engine can have loaded at once.
    pub fn object_slots(&self) -> Option<usize> {
        let in_header = |name: &str| {
            let header = encoding::read(&self.top.join("include").join(name)).ok()?;
            text::number(header.split_once("ObjectEntry slots[")?.1.split_once(']')?.0).ok()
        };
        *self.object_slots.get_or_init(|| in_header("object.h").or_else(|| in_header("z64object.h")))
    }

    pub fn destination_of(&self, exit: &Exit) -> Option<Destination> {
        self.entrances.get_or_init(|| Entrances::read(&self.top, self.layout)).destination_of(exit)
    }

    /// `spawns` are those of the running game's entrances, in their order.
    pub fn place_named(&self, name: &str, spawns: &[u8]) -> Result<NamedPlace> {
        entrance_names::place_named(&self.top, self.layout, name, spawns)
    }
}

/// The arguments of each line of a decompilation's table that calls a macro whose name starts so.
fn table_rows(top: &Path, file: &str, prefix: &str) -> Vec<Vec<String>> {
    table_lines(top, file).lines().filter_map(|line| row_of(line, prefix)).collect()
}

fn table_lines(top: &Path, file: &str) -> String {
    without_comments(&encoding::read(&top.join("include/tables").join(file)).unwrap_or_default())
}

fn row_of(line: &str, prefix: &str) -> Option<Vec<String>> {
    let (_, arguments) = line.trim().strip_prefix(prefix)?.split_once('(')?;
    Some(arguments.split([',', ')']).map(|argument| argument.trim().to_owned()).collect())
}

fn without_comments(text: &str) -> String {
    let mut parts = text.split("/*");
    let first = parts.next().unwrap_or_default();
    let rest = parts.filter_map(|part| Some(part.split_once("*/")?.1));
    let joined: String = std::iter::once(first).chain(rest).collect();
    text::join(joined.lines().map(|line| line.split("//").next().unwrap_or_default()), "\n")
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    const MOST: usize = 4096;
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST);
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A folder such as `0x0217-Teleporter` or `130 - Pot`.
struct NumberedFolder {
    number: u16,
    name: String,
    path: PathBuf,
}

fn numbered_folders(folder: PathBuf) -> impl Iterator<Item = NumberedFolder> {
    entries_of(&folder).into_iter().filter_map(|path| {
        let whole = path.file_name()?.to_str()?;
        let (number, name) = whole.split_once('-').unwrap_or((whole, whole));
        let (number, name) = (text::number(number).ok()?, name.trim().to_owned());
        Some(NumberedFolder { number, name, path })
    })
}
