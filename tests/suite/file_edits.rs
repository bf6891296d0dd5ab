//! The editing commands on dumps, scene files and C.

use crate::support::*;
use plumb64::formats::{ByteOrder, image};
use serde_json::json;

#[test]
fn fix_and_move_vertex_give_what_a_fresh_load_would_and_undo_restores_every_byte() {
    for (from, edit, twin) in [
        ("oot-courtyard-broken", "fix --all", "oot-courtyard"),
        ("oot-courtyard-blank", "fix", "oot-courtyard"),
        ("oot-courtyard", "move-vertex 40 260 0 -20", "oot-courtyard-moved"),
    ] {
        let (sandbox, original) = (Sandbox::new(), ByteOrder::WordSwapped.swapped(&ram(from)));
        sandbox.write("0.ram", &original);
        sandbox.ok(&format!("{edit} --file 0.ram --output 1.ram"));
        assert_same_collision(&sandbox.read("1.ram"), &ram(twin));
        sandbox.ok("flip 3,7,20-25 --file 1.ram --output 2.ram");
        sandbox.ok("move-vertex 0 -2500 500 900 --file 2.ram --output 3.ram");
        assert_eq!(sandbox.json("history --file 3.ram")["edits"].as_array().unwrap().len(), 3);
        sandbox.ok("undo --file 3.ram --output back.ram");
        assert!(sandbox.read("back.ram") == sandbox.read("2.ram"));
        sandbox.ok("undo --all --file 3.ram --output back.ram");
        assert!(sandbox.read("back.ram") == original && sandbox.read("0.ram") == original, "{from}");
    }
}

#[test]
fn plain_fix_leaves_an_opposed_triangle_and_fix_all_says_that_it_turned_it() {
    let sandbox = Sandbox::new();
    let dry = sandbox.json("fix --dry-run --file @oot-courtyard-broken.ram.gz");
    assert_eq!((&dry["changed"], &dry["bytes_written"]), (&json!([18, 44, 48, 58]), &json!(0)));
    assert!(!sandbox.path("state").exists());
    assert!(
        sandbox
            .ok("fix --all --file @oot-courtyard-broken.ram.gz --output out.gz")
            .err
            .contains("turned over 1 triangle")
    );
    assert_same_collision(&image::gunzip(&sandbox.read("out.gz")).unwrap(), &ram("oot-courtyard"));
}

#[test]
fn a_rebuilt_rom_is_not_taken_for_the_edited_old_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("fix --all --file @oot-courtyard-broken.ram.gz --output fixed.gz");
    assert_eq!(sandbox.json("history --file @oot-courtyard.ram.gz")["edits"], json!([]));
    sandbox.ok("flip 1 --file @oot-courtyard.ram.gz --output flipped.gz");
    sandbox.ok("undo --all --file flipped.gz --output back.gz");
    assert!(image::gunzip(&sandbox.read("back.gz")).unwrap() == ram("oot-courtyard"));
    assert!(sandbox.ok("undo --file @oot-courtyard-moved.ram.gz --output x").out.contains("nothing to do"));
}

#[test]
fn what_would_harm_the_game_is_refused() {
    let sandbox = Sandbox::new();
    let file = "--file @oot-courtyard.ram.gz --output out";
    let [_, b, _] = scene_of(&ram("oot-courtyard")).mesh.corners(0).unwrap();
    sandbox.refuses(&format!("set 0 --normal 0 0 0 {file}"), "zero normal");
    sandbox.refuses(&format!("set 0 --normal 0 1 0 --dist 40000 {file}"), "40000");
    sandbox.refuses(&format!("set 0,1 --normal 0 1 0 {file}"), "one triangle");
    sandbox.refuses(&format!("move-vertex 0 {} {} {} {file}", b[0], b[1], b[2]), "no area");
    sandbox.refuses(&format!("move-vertex 72 0 0 0 {file}"), "no vertex 72");
    sandbox.refuses(&format!("flip 80-99999999999 {file}"), "the mesh has 88");
    sandbox.refuses(&format!("set 0 --surface exit=32 {file}"), "0 to 31");
    sandbox.refuses("fix --file @oot-courtyard.ram.gz", "--output");
    sandbox.write("same.ram", ram("oot-courtyard"));
    sandbox.refuses("fix --file same.ram --output ./same.ram", "never changes");
    sandbox.refuses("fix --file same.ram --pid 1", "one source");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_material_that_does_not_exist_is_refused_with_those_that_do() {
    let sandbox = Sandbox::new();
    sandbox.save("0.zscene", &mesh_of(&[LEDGE]));
    let set = "set 0 --surface material=marble --file 0.zscene --output 1.zscene";
    sandbox.refuses(set, "there is no material `marble`; give a number, or dirt, sand, stone");
}

#[test]
fn set_flip_and_move_vertex_store_the_right_numbers() {
    let sandbox = Sandbox::new();
    sandbox.save("0.zscene", &mesh_of(&[LEDGE]));
    sandbox.ok("set 0 --surface ignore-camera=1 conveyor=on material=stone exit=0x3 --file 0.zscene --output 1.zscene");
    sandbox.ok("flip 0 --file 1.zscene --output 2.zscene");
    let expected = json!([{"index": 0, "vertices": [0, 2, 1], "corners": [[0, 20, 0], [100, 20, 0], [0, 20, 100]], "normal": [0, -32767, 0],
        "dist": 20, "class": "ceiling", "surface": 0, "surface_words": [0x300, 2], "flags": ["ignore-camera", "conveyor"]}]);
    assert_eq!(sandbox.json("list --file 2.zscene"), expected);
    sandbox.ok("set 0 --normal -3e200 4e200 0 --file 0.zscene --output 3.zscene");
    assert_eq!(sandbox.mesh("3.zscene").triangles[0].plane.to_string(), "-19660 26214 0 d -16");
    sandbox.ok("move-vertex 2 300 20 -7 --file 0.zscene --output 4.zscene");
    assert_eq!(sandbox.mesh("4.zscene").bounds, plumb64::Bounds { min: [0, 20, -7], max: [300, 20, 100] });
    assert_eq!(
        sandbox.json("probe 10 50 10 --file 4.zscene"),
        json!([{"point": [10.0, 50.0, 10.0], "floor_y": 20.0, "triangle": 0}])
    );
}

#[test]
fn a_lookup_that_another_tool_left_stale_is_found_and_relinked() {
    let (sandbox, mut stale, healthy) = (Sandbox::new(), ram("oot-courtyard-blank"), ram("oot-courtyard"));
    let triangles = scene_of(&healthy).triangle_address(0).offset();
    poke(&mut stale, triangles, &healthy[triangles..triangles + 88 * 16]);
    sandbox.write("stale.ram", &stale);
    // The spawn of that image lies outside the courtyard.
    let findings = sandbox.findings("--file stale.ram --allow bad-spawn");
    assert!(findings.len() == 1 && findings[0].starts_with("error stale-lookup [0,1,"), "{findings:?}");
    sandbox.ok("fix --file stale.ram --output fixed.ram");
    assert_same_collision(&sandbox.read("fixed.ram"), &healthy);
    sandbox.ok("undo --file fixed.ram --output back.ram");
    assert!(sandbox.read("back.ram") == stale);
}

#[test]
fn the_games_own_changes_to_water_and_flags_survive_an_undo() {
    let sandbox = Sandbox::new();
    sandbox.ok("set 5 --surface ignore-camera=1 --file @oot-courtyard.ram.gz --output 1.gz");
    sandbox.ok("flip 9 --file 1.gz --output 2.gz");
    let mut played = image::gunzip(&sandbox.read("2.gz")).unwrap();
    let scene = scene_of(&played);
    poke(&mut played, scene.header.water_boxes as usize % (1 << 24) + 2, &77i16.to_be_bytes());
    played[scene.triangle_address(9).offset() + 2] |= 0x80;
    sandbox.write("played.ram", played);
    assert_eq!(sandbox.json("undo --all --file played.ram --output back.ram")["changed"], json!([5, 9]));
    let mut wanted = scene_of(&ram("oot-courtyard")).mesh;
    (wanted.water_boxes[0].corner[1], wanted.triangles[9].words[0]) = (77, wanted.triangles[9].words[0] | 0x8000);
    assert_eq!(scene_of(&sandbox.read("back.ram")).mesh, wanted);
}

#[test]
fn fix_changes_only_the_planes_of_a_scene_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("fix --all --file @scenes/courtyard-broken.zscene --output fixed.zscene");
    assert!(sandbox.read("fixed.zscene") == std::fs::read(golden("scenes/courtyard.zscene")).unwrap());
}

#[test]
fn fix_keeps_the_comments_macros_and_layout_of_c() {
    let sandbox = Sandbox::new();
    let file = |planes: [&str; 3]| {
        format!(
            "\u{FEFF}// Ledge\r\nVec3s v[] = {{ {{0,20,0}}, {{0,20,100}}, {{100,60,0}} }};\r\nSurfaceType s[] = {{ {{0,0}} }};\r\nCollisionPoly p[] = {{\r\n\
             \t{{ 0, COLPOLY_VTX(0, 0), 1, 2, {} }}, /* one */\r\n  {{0x0000, 0x0000, 0x0001, 0x0002, {}}},\r\n{}\r\n}};\r\n\
             CollisionHeader h = {{ 0, 20, 0, 100, 60, 100, 3, v, 3, p, s, 0, 0, 0 }};",
            planes[0], planes[1], planes[2]
        )
    };
    sandbox.write("third.inc.c", "{ 0, 0, 1, 2, 0, 0, 0, 0 }, // last");
    sandbox.write(
        "in.c",
        file([
            "{ COLPOLY_SNORMAL(0.0), /* up */ COLPOLY_SNORMAL(1.0), COLPOLY_SNORMAL(0.0) }, -20",
            "0x0000, 0x7fff, 0x0000, 0xffec",
            "#include \"third.inc.c\"",
        ]),
    );
    sandbox.ok("fix --file in.c --output out.c");
    let first = "{ COLPOLY_SNORMAL(-0.3713950), /* up */ COLPOLY_SNORMAL(0.9284799), COLPOLY_SNORMAL(0.0) }, -19";
    assert_eq!(
        sandbox.text("out.c"),
        file([first, "0xd077, 0x76d7, 0x0000, 0xffed", "{ 0, 0, 1, 2, -12169, 30423, 0, -19 }, // last"])
    );
}

#[test]
fn a_patch_goes_only_onto_the_mesh_that_it_was_made_on() {
    let sandbox = Sandbox::new();
    sandbox.ok("fix --all --file @oot-courtyard-broken.ram.gz --output 1.gz");
    sandbox.ok("set 3 --surface hookshot=1 --file 1.gz --output 2.gz");
    sandbox.ok("export fix.patch --file 2.gz");
    sandbox.ok("apply fix.patch --file @scenes/courtyard-broken.zscene --output patched.zscene");
    sandbox.ok("diff patched.zscene --file 2.gz");
    assert_eq!(sandbox.json("apply fix.patch --dry-run --file 2.gz")["changed"], json!([]));
    sandbox.refuses("apply fix.patch --dry-run --file @oot-courtyard-moved.ram.gz", "was made on mesh");
    sandbox.write("edited.patch", sandbox.text("fix.patch").replace("32767", "32766"));
    sandbox.refuses("apply edited.patch --dry-run --file @oot-courtyard-broken.ram.gz", "was edited");
    sandbox.refuses("export codes.gs --file 2.gz", "a cheat cannot take");
}

#[test]
fn diff_matches_by_geometry() {
    let (sandbox, mut shuffled) = (Sandbox::new(), scene_of(&ram("oot-courtyard")).mesh);
    shuffled.triangles.reverse();
    shuffled.triangles[0].words.rotate_left(1);
    sandbox.save("shuffled.c", &shuffled);
    sandbox.ok("diff shuffled.c --file @oot-courtyard.ram.gz");
    let found = sandbox.json("diff @scenes/courtyard-broken.zscene --file shuffled.c");
    assert_eq!(
        [&found["added"], &found["removed"], &found["changed"]],
        [&json!([]), &json!([]), &json!([4, 18, 44, 48, 58])]
    );
    let grown = sandbox.run("diff @scenes/courtyard-grown.zscene --file shuffled.c");
    assert!(grown.code == 1 && grown.out.contains("124 triangles added, 0 removed"), "{grown:?}");
}

/// Runs the codes as a cheat device does.
fn cheat(ram: &mut [u8], codes: &str) {
    let mut allowed = true;
    for line in codes.lines() {
        let (at, value) = (
            usize::from_str_radix(&line[2..8], 16).unwrap(),
            u16::from_str_radix(&line[9..], 16).unwrap().to_be_bytes(),
        );
        match &line[..2] {
            "81" if std::mem::replace(&mut allowed, true) => poke(ram, at, &value),
            "81" => {}
            test => allowed &= (ram[at..at + 2] == value) == (test == "D1"),
        }
    }
}

#[test]
fn cheats_carry_the_lookup_and_touch_no_other_scene() {
    let sandbox = Sandbox::new();
    sandbox.ok("fix --all --file @oot-courtyard-broken.ram.gz --output fixed.gz");
    sandbox.ok("export fix.gs --file fixed.gz");
    let (codes, mut game, healthy) =
        (sandbox.text("fix.gs"), ram("oot-courtyard-broken"), scene_of(&ram("oot-courtyard")));
    for untouched in [ram("oot-jumble"), ram("oot-courtyard-grown")] {
        let mut other = untouched.clone();
        cheat(&mut other, &codes);
        assert!(other == untouched);
    }
    cheat(&mut game, &codes);
    assert!(scene_of(&game).mesh == healthy.mesh && scene_of(&game).lists == healthy.lists);
    sandbox.write("game.z64", cartridge::cartridge("oot-courtyard", 0));
    sandbox.ok("export fix.cht --rom game.z64 --file fixed.gz");
    assert_eq!(
        sandbox.text("fix.cht"),
        format!("[00000000-00000000-C:45]\nName=PLUMB64 TEST\n\n$Collision\\fix\nNote=Made by plumb64\n{codes}")
    );
    sandbox.refuses("export none.gs --file @oot-courtyard-broken.ram.gz", "no edits");
}

/// `a.zscene` and `b.zscene` are the courtyard with a zero normal each, in triangles 3 and 5.
fn two_faulty_twins() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, triangle) in [("a.zscene", 3), ("b.zscene", 5)] {
        let mut mesh = plumb64::read_mesh(golden("scenes/courtyard.zscene"), &Default::default()).unwrap();
        mesh.triangles[triangle].plane = Default::default();
        sandbox.save(name, &mesh);
    }
    sandbox
}

#[test]
fn two_files_that_were_mended_to_one_mesh_keep_their_own_histories() {
    let sandbox = two_faulty_twins();
    sandbox.ok("fix --file a.zscene --output a-fixed.zscene");
    sandbox.ok("fix --file b.zscene --output b-fixed.zscene");
    assert!(sandbox.read("a-fixed.zscene") == sandbox.read("b-fixed.zscene"));
    for name in ["a", "b"] {
        sandbox.ok(&format!("flip 7 --file {name}-fixed.zscene --output {name}-flipped.zscene"));
    }
    for (name, edited) in [("a", "a-fixed"), ("b", "b-fixed"), ("a", "a-flipped"), ("b", "b-flipped")] {
        sandbox.ok(&format!("undo --all --file {edited}.zscene --output back.zscene"));
        assert!(sandbox.read("back.zscene") == sandbox.read(&format!("{name}.zscene")), "{edited}");
    }
    sandbox.write("copy.zscene", sandbox.read("a-fixed.zscene"));
    sandbox.refuses("undo --file copy.zscene --output back.zscene", "a-fixed.zscene");
}

#[test]
fn an_output_that_was_moved_over_its_input_keeps_its_history() {
    let sandbox = two_faulty_twins();
    let originals = ["a.zscene", "b.zscene"].map(|name| (name, sandbox.read(name)));
    for (name, _) in &originals {
        sandbox.ok(&format!("fix --file {name} --output new.zscene"));
        std::fs::rename(sandbox.path("new.zscene"), sandbox.path(name)).unwrap();
    }
    for (name, original) in originals {
        sandbox.ok(&format!("undo --file {name} --output back.zscene"));
        assert!(sandbox.read("back.zscene") == original, "{name}");
    }
}
