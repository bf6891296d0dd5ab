//! What users have stored with a release opens in every later one. The files in `tests/stored` never change.

use crate::support::*;
use plumb64::formats::image;
use serde_json::json;
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().flatten() {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target)
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1"), &sandbox.path(""));
    sandbox
}

/// The dump has a tagged block, and the journal the `fix --all` and the `load` that led to it.
#[test]
fn a_journal_and_a_block_of_version_1_undo() {
    let sandbox = version_1();
    assert_eq!(sandbox.json("history --file loaded.ram.gz")["edits"][0]["command"], "fix --all");
    sandbox.ok("undo --all --file loaded.ram.gz --output back.gz");
    assert!(scene_of(&image::gunzip(&sandbox.read("back.gz")).unwrap()) == scene_of(&ram("oot-courtyard-broken")));
}

/// The dump was taken after the first of the pending writes.
#[test]
fn an_unfinished_step_of_version_1_is_reported_and_rolled_back() {
    let sandbox = version_1();
    assert!(sandbox.run("check --file unfinished.ram.gz").err.contains("unfinished"));
    assert!(sandbox.ok("undo --file unfinished.ram.gz --output back.gz").err.contains("rolled back"));
    assert!(scene_of(&image::gunzip(&sandbox.read("back.gz")).unwrap()) == scene_of(&ram("oot-gc-room")));
}

#[test]
fn a_patch_a_log_and_profiles_of_version_1_open() {
    let sandbox = version_1();
    sandbox.ok("apply fix.patch --file @scenes/courtyard-broken.zscene --output fixed.zscene");
    sandbox.ok("diff @scenes/courtyard.zscene --file fixed.zscene");
    let report = sandbox.json("report fall.plog");
    assert_eq!(
        json!([report["incidents"][0]["note"], report["incidents"][1]["triangles"]]),
        json!(["before the fall", [70]])
    );
    assert_eq!(sandbox.json("info --file @hack-hills.ram.gz")["scene_name"], "Rolling Downs");
    assert!(sandbox.run("info").err.contains("my-fork"));
    sandbox.write("newer.patch", sandbox.text("fix.patch").replace("version = 1", "version = 99"));
    sandbox.refuses("apply newer.patch --dry-run --file fixed.zscene", "upgrade plumb64");
}
