//! The shape of the source: imports run one way, and the architecture page matches the folders.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 11] =
    ["collision", "formats", "os", "memory", "game", "demo", "patch", "playtest", "render", "tui", "cli"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_run_one_way() {
    for (rank, layer) in LAYERS.into_iter().enumerate() {
        let extra: &[&str] = match layer {
            "collision" => &["files", "api"],
            "os" => &["collision", "formats"],
            "patch" | "playtest" | "render" => &["demo"],
            _ => &[],
        };
        for path in sources(&root().join("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            let grouped = text
                .split("crate::{")
                .skip(1)
                .flat_map(|rest| rest.split('}').next().unwrap().split(',').map(str::trim));
            let named = text
                .split("crate::")
                .skip(1)
                .chain(grouped)
                .map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
            for name in named {
                assert!(
                    !LAYERS[rank + 1..].contains(&name) && !extra.contains(&name),
                    "{} imports {name}",
                    path.display()
                );
            }
            assert!(
                layer != "collision" || !["std::fs", "std::io", "std::net"].iter().any(|io| text.contains(io)),
                "{}",
                path.display()
            );
            assert!(layer == "os" || !text.contains("unsafe_code"), "{}", path.display());
        }
    }
}

#[test]
fn the_architecture_page_names_every_folder() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let folders: Vec<_> =
        std::fs::read_dir(root().join("src")).unwrap().flatten().filter(|entry| entry.path().is_dir()).collect();
    assert_eq!(folders.len(), LAYERS.len());
    LAYERS.iter().for_each(|layer| assert!(page.contains(&format!("| `{layer}`")), "{layer}"));
}
