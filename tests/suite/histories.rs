//! Which history a game or a file is in, and histories that must stay out of each other's way.

use crate::support::servers::*;
use crate::support::*;

#[test]
fn a_rom_rebuilt_with_the_fix_has_nothing_to_undo() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    // The first changes no list, so that not even the lookup tells the rebuild from the edit.
    for edit in ["fix 126", "fix"] {
        sandbox.ok(&format!("{edit} {}", game.source));
        sandbox.ok(&format!("export fixed.zscene {}", game.source));
        game.order("build fixed.zscene");
        let rebuilt = game.scene();
        assert_eq!(sandbox.history(&game.source), [""; 0]);
        assert!(sandbox.ok(&format!("undo {}", game.source)).out.contains("nothing to do"));
        assert!(game.scene() == rebuilt);
    }
}

#[test]
fn a_rebuild_that_changed_only_surfaces_keeps_them() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let mut rebuilt = game.scene().mesh;
    rebuilt.surfaces[0].0[1] |= 0x2_0000;
    sandbox.save("rebuilt.zscene", &rebuilt);
    sandbox.ok(&format!("fix {}", game.source));

    game.order("build rebuilt.zscene");
    sandbox.ok(&format!("fix {}", game.source));
    sandbox.ok(&format!("export fix.patch {}", game.source));
    sandbox.ok("apply fix.patch --file rebuilt.zscene --output patched.zscene");
    assert_eq!(sandbox.mesh("patched.zscene").surfaces, rebuilt.surfaces);
    for side in [3, 4] {
        sandbox.save("hills.zscene", &hills(side));
        sandbox.ok(&format!("load hills.zscene {}", game.source));
    }
    sandbox.ok(&format!("undo --all {}", game.source));
    assert!(game.scene().mesh == rebuilt);
}

#[test]
fn a_file_that_was_rebuilt_with_other_surfaces_gets_its_own_back() {
    let sandbox = Sandbox::new();
    let mut mesh = hills(3);
    sandbox.save("other.zscene", &hills(4));
    for hookshot in [0, 0x2_0000] {
        mesh.surfaces[0].0[1] |= hookshot;
        sandbox.save("built.zscene", &mesh);
        sandbox.ok("load other.zscene --file built.zscene --output loaded.zscene");
        sandbox.ok("undo --file loaded.zscene --output back.zscene");
        assert_eq!(sandbox.mesh("back.zscene").surfaces, mesh.surfaces);
    }
}

#[test]
fn a_save_state_is_undone_along_its_own_branch() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let source = game.source.clone();
    // Two ways to the very same mesh.
    let edits = ["set 5 --surface ignore-camera=1", "set 9 --surface ignore-camera=1"];
    edits.iter().for_each(|edit| drop(sandbox.ok(&format!("{edit} {source}"))));
    game.order("save");
    sandbox.ok(&format!("undo --all {source}"));
    edits.iter().rev().for_each(|edit| drop(sandbox.ok(&format!("{edit} {source}"))));
    game.order("load");
    assert_eq!(sandbox.json(&format!("undo {source}"))["changed"], serde_json::json!([9]));
}

#[test]
fn the_stamp_reaches_no_export_and_an_undo_puts_back_what_the_padding_held() {
    let (sandbox, mut image) = (Sandbox::new(), ram("oot-courtyard-broken"));
    let header = scene_of(&image).context.header.offset();
    [0x0E, 0x16, 0x26].iter().for_each(|at| poke(&mut image, header + at, &[0xFF, 0xFF]));
    sandbox.write("0.ram", &image);
    sandbox.ok("fix --all --file 0.ram --output 1.ram");
    assert_ne!(scene_of(&sandbox.read("1.ram")).stamp, scene_of(&image).stamp);

    sandbox.ok("export edited.zscene --file 1.ram");
    sandbox.ok("export fresh.zscene --file @oot-courtyard.ram.gz");
    assert!(sandbox.read("edited.zscene") == sandbox.read("fresh.zscene"));
    sandbox.ok("export fix.gs --file 1.ram");
    let written = |at: usize| sandbox.text("fix.gs").contains(&format!("81{:06X}", header + at));
    assert!(![0x0E, 0x16, 0x26].into_iter().any(written));
    sandbox.ok("undo --file 1.ram --output back.ram");
    assert!(sandbox.read("back.ram") == image);
}

#[test]
fn a_second_emulator_on_the_same_scene_leaves_the_first_ones_rollback_alone() {
    let (sandbox, original) = (Sandbox::new(), scene_of(&ram("oot-gc-room")));
    let games = [running("oot-gc-room"), running("oot-gc-room")];
    let [first, second] = games.each_ref().map(|game| debug_server(game, false));
    let scene = |number: usize| scene_of(&games[number].lock().unwrap().ram);
    games[0].lock().unwrap().writes_left = Some(3);
    assert_eq!(sandbox.run(&format!("flip 13,58 {first}")).code, 2);
    games[0].lock().unwrap().writes_left = None;
    assert!(scene(0).lists != original.lists, "the cut must fall between the writes");

    for command in ["flip 13,58", "flip 2"] {
        assert!(!sandbox.ok(&format!("{command} {second}")).err.contains("rolled back"));
    }
    assert!(sandbox.ok(&format!("undo {first}")).err.contains("rolled back"));
    assert!(scene(0) == original);
    assert_eq!(sandbox.history(&second).len(), 2);
}

#[test]
fn a_damaged_history_blocks_no_other_and_not_even_the_next_edit() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let source = game.source.clone();
    sandbox.ok("flip 1 --file @scenes/courtyard.zscene --output flipped.zscene");
    sandbox.ok(&format!("flip 1 {source}"));
    let journals = sandbox.files_named("state", "journal.json");
    assert_eq!(journals.len(), 2);
    journals.iter().for_each(|journal| std::fs::write(journal, "{\"version\":").unwrap());

    sandbox.ok("fix --all --file @scenes/courtyard-broken.zscene --output fixed.zscene");
    sandbox.ok("undo --file fixed.zscene --output back.zscene");
    sandbox.ok("diff @scenes/courtyard-broken.zscene --file back.zscene");
    sandbox.refuses("undo --file flipped.zscene --output back.zscene", "is damaged");
    assert!(sandbox.ok(&format!("flip 2 {source}")).err.contains("a new history starts here"));
    assert_eq!(sandbox.history(&source), ["flip triangle 2"]);
    game.order("reload");
    assert_eq!(sandbox.ok(&format!("flip 3 {source}")).err, "");
}

#[test]
fn every_scene_of_a_large_rom_is_fixed_and_can_be_undone() {
    let sandbox = Sandbox::new();
    sandbox.write("hack.z64", rom::of_broken_scenes(300));
    let fixed = sandbox.json("fix --all --file hack.z64 --output fixed.z64");
    assert_eq!((fixed["scenes"].as_array().unwrap().len(), &fixed["dry_run"]), (300, &false.into()));
    sandbox.ok("check --strict --allow node-budget --file fixed.z64");
    assert_eq!(sandbox.history("--file fixed.z64 --scene 299"), ["fix --all"]);
    sandbox.ok("undo --file fixed.z64 --scene 180 --output back.z64");
    assert_eq!(sandbox.findings("--allow node-budget --file back.z64").len(), 6);
}
