//! What users have stored with a release opens in every later one. The files in `tests/stored` never change.

use crate::support::*;
use plumb64::formats::image;
use plumb64::game::LiveCollision;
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

/// A sandbox that has the files and the state folder of one version.
fn stored(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(version), &sandbox.path(""));
    sandbox
}

fn dump(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    image::gunzip(&sandbox.read(name)).unwrap()
}

fn scene_in(sandbox: &Sandbox, name: &str) -> LiveCollision {
    scene_of(&dump(sandbox, name))
}

/// The version in the tag of the block that holds a dump's collision.
fn block_version(ram: &[u8]) -> u32 {
    let at = scene_of(ram).block.expect("a tagged block").tag.at.offset();
    u32::from_be_bytes(ram[at + 8..at + 12].try_into().unwrap())
}

/// The dump has a tagged block, and the journal the `fix --all` and the `load` that led to it.
fn journal_and_block_undo(sandbox: &Sandbox, version: u32) {
    assert_eq!(block_version(&dump(sandbox, "loaded.ram.gz")), version);
    let history = sandbox.history("--file loaded.ram.gz");
    assert!(history.len() == 2 && history[0] == "fix --all" && history[1].starts_with("load "), "{history:?}");

    sandbox.ok("undo --all --file loaded.ram.gz --output back.gz");
    let original = ram("oot-courtyard-broken");
    assert!(scene_in(sandbox, "back.gz") == scene_of(&original));
    assert_eq!(heap_of(&dump(sandbox, "back.gz")), heap_of(&original));
}

#[test]
fn a_journal_and_a_block_of_version_1_undo() {
    journal_and_block_undo(&stored("v1"), 1);
}

#[test]
fn a_journal_and_a_block_of_version_2_undo() {
    journal_and_block_undo(&stored("v2"), 2);
}

#[test]
fn a_journal_of_version_1_takes_a_new_edit_and_still_undoes_to_the_original() {
    let sandbox = stored("v1");
    sandbox.ok("undo --file loaded.ram.gz --output fixed.gz");
    assert_same_collision(&dump(&sandbox, "fixed.gz"), &ram("oot-courtyard"));

    sandbox.ok("flip 3 --file fixed.gz --output flipped.gz");
    assert_eq!(sandbox.history("--file flipped.gz"), ["fix --all", "flip triangle 3"]);

    sandbox.ok("undo --all --file flipped.gz --output back.gz");
    assert!(scene_in(&sandbox, "back.gz") == scene_of(&ram("oot-courtyard-broken")));
}

/// The dump was taken between two writes of an edit.
fn unfinished_step_is_rolled_back(sandbox: &Sandbox) {
    let original = scene_of(&ram("oot-gc-room"));
    assert!(scene_in(sandbox, "unfinished.ram.gz").lists != original.lists);
    assert!(sandbox.run("check --file unfinished.ram.gz").err.contains("unfinished"));
    assert!(sandbox.ok("undo --file unfinished.ram.gz --output back.gz").err.contains("rolled back"));
    assert!(scene_in(sandbox, "back.gz") == original);
}

#[test]
fn an_unfinished_step_of_version_1_is_reported_and_rolled_back() {
    unfinished_step_is_rolled_back(&stored("v1"));
}

#[test]
fn an_unfinished_step_of_version_2_is_reported_and_rolled_back() {
    unfinished_step_is_rolled_back(&stored("v2"));
}

/// The file is the broken courtyard after `fix` and `set 5 --surface hookshot=1`.
fn history_of_a_file_undoes(sandbox: &Sandbox) {
    let history = sandbox.history("--file edited.zscene");
    assert!(history.len() == 2 && history[0] == "fix" && history[1].contains("hookshot"), "{history:?}");

    sandbox.ok("undo --file edited.zscene --output fixed.zscene");
    assert_eq!(sandbox.history("--file fixed.zscene"), ["fix"]);

    sandbox.ok("undo --all --file edited.zscene --output back.zscene");
    let original = plumb64::read_mesh(golden("scenes/courtyard-broken.zscene"), &Default::default()).unwrap();
    assert!(sandbox.mesh("back.zscene") == original);
}

#[test]
fn a_files_history_of_version_1_undoes() {
    history_of_a_file_undoes(&stored("v1"));
}

#[test]
fn a_files_history_of_version_2_undoes() {
    history_of_a_file_undoes(&stored("v2"));
}

#[test]
fn a_patch_a_log_and_profiles_of_version_1_open() {
    let sandbox = stored("v1");
    sandbox.ok("apply fix.patch --file @scenes/courtyard-broken.zscene --output fixed.zscene");
    sandbox.ok("diff @scenes/courtyard.zscene --file fixed.zscene");
    let report = sandbox.json("report fall.plog");
    assert_eq!(
        json!([report["incidents"][0]["note"], report["incidents"][1]["triangles"]]),
        json!(["before the fall", [70]])
    );
    assert_eq!(report["incidents"][1]["diagnosis"]["cause"], "bad-triangle");
    assert_eq!(sandbox.json("info --file @hack-hills.ram.gz")["scene_name"], "Rolling Downs");
    assert!(sandbox.run("info").err.contains("my-fork"));
    sandbox.write("newer.patch", sandbox.text("fix.patch").replace("version = 1", "version = 99"));
    sandbox.refuses("apply newer.patch --dry-run --file fixed.zscene", "upgrade plumb64");
}

/// It has the garden, a fall and a mark in it, and then the garden as `fix` left it.
#[test]
fn a_log_of_version_2_opens() {
    let sandbox = stored("v2");
    let report = sandbox.json("report fall.plog");
    assert_eq!(json!([report["incidents"][0]["triangles"], report["incidents"][1]["kind"]]), json!([[71], "mark"]));
    assert_eq!(json!([report["frames"], report["scenes"][1]["floors"]]), json!([93, 104]));
    assert_eq!(report["incidents"][0]["diagnosis"]["cause"], "bad-triangle");
}

/// It was recorded in zeldaret/oot, where Link walked onto the yard's exit 5.
#[test]
fn a_log_of_version_3_opens() {
    let crash = &stored("v3").json("report crash.plog")["incidents"][0];
    assert_eq!(json!([crash["kind"], crash["tester"], crash["diagnosis"]["exit"]]), json!(["crash", "Ann", 5]));
    assert!(crash["time"].is_u64() && crash["diagnosis"]["triangles"] == json!([24, 25]), "{crash}");
}

/// `engine-oot-standing` after `overlay solid --once --triangles 40`.
#[test]
fn an_overlay_of_version_1_is_drawn_again_and_taken_back() {
    let sandbox = stored("overlay-v1");
    sandbox.ok("flip floor --file solid.ram.gz --output flipped.gz");
    let [before, after] = ["solid.ram.gz", "flipped.gz"].map(|name| drawn::drawn_in_image(&dump(&sandbox, name)));
    assert!(before.triangles.len() == after.triangles.len() && before.triangles != after.triangles);
    assert!(after.triangles.iter().any(|triangle| triangle.render_mode == crate::overlay::SOLID));

    sandbox.ok("overlay off --file solid.ram.gz --output off.gz");
    let (off, original) = (dump(&sandbox, "off.gz"), ram("engine/engine-oot-standing"));
    assert!(!drawn::drawn_in_image(&off).is_hooked && heap_of(&off) == heap_of(&original));
}

#[test]
fn positions_of_version_1_are_listed_and_a_newer_file_is_left_alone() {
    let sandbox = stored("positions-v1");
    let game = sandbox.stand_in("");
    let mut terminal = terminal::Terminal::open(&sandbox, &game.source, (100, 30), &[]);
    terminal.shows("Floor").press("G").shows("the pool's edge").press("terrace\r").shows("Warped to -600 121 -500");

    let newer = sandbox.text("state/positions/oot-00d0.toml").replace("version = 1", "version = 2");
    sandbox.write("state/positions/oot-00d0.toml", &newer);
    terminal.press("Pnew\r").shows("it has version 2");
    assert_eq!(sandbox.text("state/positions/oot-00d0.toml"), newer);
}

/// The crate in slot 1 has had a flip in its object, and then a load into a block.
#[test]
fn a_moving_meshes_block_and_journal_undo() {
    let sandbox = stored("moving-v1");
    assert_eq!(sandbox.history("--slot 1 --file loaded.ram.gz"), ["flip triangle 0", "load ledge.obj"]);
    assert_eq!(
        sandbox.json("list --slot 1 --file loaded.ram.gz")[0]["corners"],
        json!([[0, 0, 0], [0, 0, 90], [90, 0, 0]])
    );
    sandbox.ok("undo --all --slot 1 --file loaded.ram.gz --output back.gz");
    assert_eq!(sandbox.json("list --slot 1 --file back.gz"), sandbox.json("list --slot 1 --file @mm-courtyard.ram.gz"));
    assert_eq!(heap_of(&dump(&sandbox, "back.gz")), heap_of(&ram("mm-courtyard")));
}
