//! The shape of the source: imports between folders run one way, and the contributors' page matches the folders.

use crate::imports::Sources;
use std::collections::BTreeSet;
use std::path::Path;

/// The folders of `src`. Each may import only those before it.
const LAYERS: [&str; 16] = [
    "collision",
    "level",
    "explore",
    "formats",
    "check",
    "mend",
    "os",
    "memory",
    "game",
    "demo",
    "patch",
    "playtest",
    "render",
    "session",
    "tui",
    "cli",
];

/// These do no input or output.
const PURE: &[&str] = &["collision", "level", "explore"];
const FRONT_ENDS: &[&str] = &["cli", "tui"];

/// An import that the order of the layers would allow.
struct Ban {
    folders: &'static [&'static str],
    /// Modules, such as `patch`, or items by any path that leads to them, such as `playtest::Recorder`.
    targets: &'static [&'static str],
    why: &'static str,
}

const BANS: &[Ban] = &[
    Ban { folders: PURE, targets: &["files", "api"], why: "it does no input or output" },
    Ban { folders: &["formats"], targets: &["explore"], why: "reading a file needs no search" },
    Ban {
        folders: &["os"],
        targets: &["collision", "level", "explore", "formats", "check", "mend"],
        why: "it knows nothing of the games",
    },
    Ban { folders: &["demo"], targets: &["patch"], why: "the stand-in judges the editor" },
    Ban { folders: &["patch", "playtest", "render"], targets: &["demo"], why: "the stand-in is a game like any other" },
    Ban { folders: &["playtest"], targets: &["patch"], why: "recording never writes to the game" },
    Ban {
        folders: FRONT_ENDS,
        targets: &["patch", "playtest::Recorder"],
        why: "the front ends parse and show, and the session decides",
    },
];

/// Values that travel between the session and a front end, and pure functions on them. No ban covers these.
const SHARED_WITH_FRONT_ENDS: &[&str] = &[
    "patch::Assignment",
    "patch::Edit",
    "patch::Edited",
    "patch::Entry",
    "patch::MovingMesh",
    "patch::Report",
    "patch::export::ExportFormat",
    "patch::warp::spot",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources() -> Sources {
    Sources::read(&root().join("src"))
}

fn folder_of(module: &str) -> &str {
    module.split("::").next().unwrap()
}

/// A line for each import that runs against the order of the layers, or that one of `bans` forbids.
fn wrong_imports(sources: &Sources, bans: &[Ban]) -> BTreeSet<String> {
    // The files directly in `src` that the layers share come before them all.
    let rank = |module: &str| LAYERS.iter().position(|layer| *layer == folder_of(module));
    let mut wrong = BTreeSet::new();
    for module in sources.modules().filter(|module| !["", "api", "main"].contains(module)) {
        for import in sources.imports(module) {
            if rank(&import.module) > rank(module) {
                wrong.insert(format!("{module} imports {import}, from a later layer"));
            }
            let is_shared = SHARED_WITH_FRONT_ENDS.iter().any(|item| sources.is_within(&import, item));
            if is_shared && FRONT_ENDS.contains(&folder_of(module)) {
                continue;
            }
            for ban in bans.iter().filter(|ban| ban.folders.contains(&folder_of(module))) {
                if ban.targets.iter().any(|target| sources.is_within(&import, target)) {
                    wrong.insert(format!("{module} imports {import}, but {}", ban.why));
                }
            }
        }
    }
    wrong
}

#[test]
fn imports_run_one_way() {
    let sources = sources();
    let wrong = wrong_imports(&sources, BANS);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_geometry_does_no_io_and_only_os_is_unsafe() {
    let sources = sources();
    for module in sources.modules() {
        let text = sources.text(module);
        let does_io = ["std::fs", "std::io", "std::net", "std::process"].iter().any(|name| text.contains(name));
        assert!(!(does_io && PURE.contains(&folder_of(module))), "{module} does input or output");
        assert!(folder_of(module) == "os" || !text.contains("unsafe_code"), "{module} allows unsafe code");
    }
}

#[test]
fn every_folder_is_a_layer_and_on_the_contributors_page() {
    let page = std::fs::read_to_string(root().join("docs/contributing.md")).unwrap();
    for entry in std::fs::read_dir(root().join("src")).unwrap().flatten().filter(|entry| entry.path().is_dir()) {
        let folder = entry.file_name().into_string().unwrap();
        assert!(LAYERS.contains(&folder.as_str()), "{folder} has no place among the layers");
        assert!(page.contains(&format!("| `{folder}`")), "docs/contributing.md lacks {folder}");
    }
}

#[test]
fn a_planted_import_against_the_layers_or_a_ban_is_found() {
    let sources = Sources::of(&[
        ("", "pub use playtest::Recorder;"),
        ("game", "use crate::{playtest::{Incident}};"),
        ("playtest", "mod recorder; pub use recorder::Recorder; pub struct Incident;"),
        ("playtest::recorder", "pub struct Recorder;"),
        ("cli", "use crate::playtest; fn record(_: playtest::Incident) { playtest::Recorder::new(); }"),
        ("patch", "pub struct Edit;"),
        ("tui", "use crate::patch::{self, Edit}; use crate::playtest::Incident;"),
    ]);
    let wrong = Vec::from_iter(wrong_imports(&sources, BANS));
    assert_eq!(wrong.len(), 2, "{wrong:#?}");
    assert!(wrong[0].starts_with("cli imports playtest::recorder::Recorder, but the front ends"), "{wrong:#?}");
    assert_eq!(wrong[1], "game imports playtest::Incident, from a later layer");
}
