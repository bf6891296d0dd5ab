//! Seeing and editing actors' collision with `--slot`.

use crate::support::platforms::*;
use crate::support::play::Play;
use crate::support::served::{Served, inline};
use crate::support::*;
use plumb64::demo::{Builder, DemoScene, PlatformOrder, garden};
use plumb64::game::{AttachedGame, Origin};
use plumb64::patch::{Change, Edit, JournalFolder, MovingEditor, StepRequest};
use serde_json::{Value, json};

const IMAGES: [&str; 6] =
    ["oot-standing", "oot-door", "hackeroot-standing", "hackeroot-door", "mm-standing", "mm-goron"];

fn floor_at(sandbox: &Sandbox, game: &mut StandIn, point: &str) -> Value {
    game.run_frames(2);
    sandbox.json(&format!("probe {point} {}", game.source))[0]["floor_y"].clone()
}

fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn the_engines_images_list_three_moving_meshes_and_each_export_reads_back_the_same() {
    let sandbox = Sandbox::new();
    for name in IMAGES {
        sandbox.write("game.ram", ram(&format!("engine/engine-{name}")));
        let level = sandbox.json("level --file game.ram");
        assert_eq!(column(&level["moving"], "triangles"), [12; 3], "{name}");
        for (slot, row) in level["moving"].as_array().unwrap().iter().enumerate() {
            assert_eq!(row["slot"], slot);
            assert_eq!(level["actors"][row["actor"].as_u64().unwrap() as usize]["name"], row["name"]);
            let listed = sandbox.json(&format!("list --slot {slot} --file game.ram"));
            for file in ["mesh.c", "mesh.obj", "mesh.zobj"] {
                sandbox.ok(&format!("export {file} --slot {slot} --file game.ram"));
                sandbox.ok(&format!("diff {file} --slot {slot} --file game.ram"));
                let back = sandbox.json(&format!("list --file {file}"));
                for field in ["corners", "surface_words", "flags", "class"] {
                    assert_eq!(column(&back, field), column(&listed, field), "{name} {slot} {file}");
                }
            }
        }
        assert!(column(&sandbox.json("check game.ram")["findings"], "slot").iter().all(Value::is_null));
    }
}

#[test]
fn a_models_corners_in_the_world_are_those_that_the_engines_have_computed() {
    for name in IMAGES.map(|name| format!("engine/engine-{name}")).into_iter().chain(["mm-courtyard".into()]) {
        let game = game_of(&ram(&name));
        let (pools, player) = game.actors(&game.collision().unwrap()).unwrap();
        let (all, left_out) = game.actor_meshes(player.as_ref()).unwrap();
        assert!(left_out.is_none() && all.meshes.len() == pools.slots.len(), "{name}");
        for (one, slot) in all.meshes.iter().zip(&pools.slots) {
            for i in 0..one.mesh.triangles.len() {
                let (own, games) =
                    (one.corners_in_world(i).unwrap(), pools.moving.pool.corners(slot.first_triangle + i));
                let apart = own.as_flattened().iter().zip(games.unwrap().concat()).map(|(a, b)| a.abs_diff(b)).max();
                assert!(apart <= Some(1), "{name}, slot {}: {own:?} and {games:?}", slot.number);
            }
        }
    }
}

#[test]
fn an_edit_that_fits_takes_no_block_and_its_undo_restores_every_byte_of_the_object() {
    let (sandbox, original) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    sandbox.write("a.ram", &original);
    assert!(sandbox.ok("flip 0-1 --slot 1 --file a.ram --output b.ram").err.contains("1 actor has this collision"));
    sandbox.ok("move-vertex 0 -40 5 -40 --slot obj_kibako2 --file b.ram --output c.ram");
    assert_eq!(heap_of(&sandbox.read("c.ram")), heap_of(&original));
    assert_eq!(sandbox.history("--slot 1 --file c.ram"), ["flip triangles 0, 1", "move vertex 0 to -40 5 -40"]);
    assert!(sandbox.history("--file c.ram").is_empty() && sandbox.history("--slot 0 --file c.ram").is_empty());
    sandbox.ok("undo --all --slot 1 --file c.ram --output d.ram");
    let (back, request) = (sandbox.read("d.ram"), scene_of(&original).chain.context.offset() + 0x50);
    assert_eq!(Vec::from_iter((0..back.len()).filter(|&at| back[at] != original[at])), [request]);
}

#[test]
fn a_flipped_top_holds_nobody_check_names_it_and_undo_mends_it() {
    for build in ["oot", "mm"] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.furnished(&format!("--fps 200 --build {build}"));
        let source = game.source.clone();
        for (slot, over) in [(CRATE, "300 110 -500"), (LIFT, "-700 110 0")] {
            assert_eq!(floor_at(&sandbox, &mut game, over), 100.0);
            sandbox.ok(&format!("flip 0-1 --slot {slot} {source}"));
            assert_eq!(floor_at(&sandbox, &mut game, over), 0.0);
            let mut found = sandbox.json(&format!("check {source}"))["findings"].as_array().unwrap().clone();
            found.retain(|finding| !finding["slot"].is_null());
            assert_eq!(found.len(), 1);
            assert_eq!([&found[0]["rule"], &found[0]["triangles"]], [&json!("flipped"), &json!([0, 1])]);
            assert_eq!(found[0]["remedy"]["command"], json!(["flip", "0-1", "--slot", slot.to_string()]));
            game.run_frames(9);
            let id = found[0]["id"].as_str().unwrap();
            assert!(sandbox.run(&format!("check {source}")).out.contains(id), "its id has changed as it moved");
            sandbox.ok(&format!("undo --slot {slot} {source}"));
            assert_eq!(floor_at(&sandbox, &mut game, over), 100.0);
        }
        game.assert_unharmed();
    }
}

#[test]
fn floor_means_the_moving_triangle_underfoot() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 200");
    let source = game.source.clone();
    game.order("pad 0");
    sandbox.ok(&format!("warp 0 2 -500 {source}"));
    game.run_frames(3);
    sandbox.refuses(&format!("list --slot floor {source}"), "not above moving collision");
    sandbox.ok(&format!("warp 320 102 -530 {source}"));
    game.run_frames(3);
    let row = &sandbox.json(&format!("list floor {source}"))[0];
    assert_eq!([&row["index"], &row["slot"]], [1, OTHER_CRATE]);
    assert_eq!(row["world_corners"], json!([[250, 100, -550], [350, 100, -450], [350, 100, -550]]));
    sandbox.refuses(&format!("flip floor {source}"), "give --slot 2");
    sandbox.refuses(&format!("flip floor --slot {LIFT} {source}"), "no part of this moving mesh");
    let edit = sandbox.json(&format!("set floor --slot floor --surface material=ice {source}"));
    assert_eq!([&edit["changed"], &edit["slot"]], [&json!([1]), &json!(OTHER_CRATE)]);
    assert_eq!(edit["notes"][0], "2 actors share this collision: Obj_Kibako2, in slots 1, 2");
    let words = column(&sandbox.json(&format!("list 0-1 --slot {CRATE} {source}")), "surface_words");
    assert_eq!(words, [json!([0, 10]), json!([0, 12])]);
}

#[test]
fn what_would_harm_the_game_or_do_nothing_is_refused() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 200");
    let source = game.source.clone();
    let refuses = |line: &str, cause: &str| sandbox.refuses(&format!("{line} {source}"), cause);
    refuses("set 0 --normal 0 1 0 --slot 1", "recomputes a moving mesh's planes");
    refuses("list --slot 9", "no actor has slot 9");
    refuses("list --slot Obj_Switch", "no Obj_Switch has moving collision");
    refuses("check --slot 1", "--slot goes with");
    refuses("export a.gs --slot 1", "a cheat cannot change");
    refuses("flip 0 --slot 1 --read-only", "--read-only");
    sandbox.refuses("list --slot 0 --file @engine/park.zscene", "--slot needs a running game");

    // Two crates of 250 fill the pool, with the deck and the lift.
    sandbox.save("fits.c", &strip(125));
    sandbox.save("large.c", &strip(126));
    refuses("load large.c --slot 1", "it has 252 triangles, for 2 actors, the other actors have 12");
    let mut sliver = strip(2);
    let far = sliver.vertices.len() as u16;
    sliver.vertices.extend([[0, 0, 900], [0, 0, 904], [300, 0, 900]]);
    sliver.triangles.push(plumb64::Triangle { words: [far, far + 1, far + 2], ..sliver.triangles[0] });
    sandbox.save("sliver.c", &sliver);
    refuses("load sliver.c --slot 1", "would crash the game at triangle 4");
    refuses("move-vertex 1 -499 0 -495 --slot 0", "would crash the game at triangle 0");
    sandbox.ok(&format!("load fits.c --slot 1 --dry-run {source}"));
    assert!(game.slot_sizes() == [2, 12, 12, 10] && !sandbox.path("state/journal/oot-00d0/moving").exists());

    assert_eq!(sandbox.json(&format!("load sliver.c --fix --slot 1 {source}"))["skipped"][0]["triangle"], 4);
    assert!(sandbox.ok(&format!("load fits.c --slot 1 {source}")).err.contains("left with room for 0 triangles"));
    game.run_frames(2);
    game.assert_unharmed();
    game.settle("spawn deck 0 200 0");
    let findings = sandbox.findings(&source);
    assert!(findings.contains(&"error pool-budget []".into()), "{findings:?}");
}

#[test]
fn check_finds_a_level_face_that_has_no_area_at_its_actors_scale() {
    let (sandbox, mut ram) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    let crates_slot = scene_of(&ram).chain.context.offset() + 0x54 + 0x64;
    poke(&mut ram, crates_slot + 0x34, &0.0f32.to_be_bytes());
    sandbox.write("a.ram", ram);
    let findings = sandbox.json("check a.ram")["findings"].clone();
    let found = findings.as_array().unwrap().iter().find(|finding| finding["slot"] == 1).unwrap();
    assert!(found["rule"] == "zero-normal" && found["triangles"].as_array().unwrap().len() == 4, "{found}");
}

#[test]
fn what_the_pause_menu_has_overwritten_is_neither_judged_nor_written() {
    let (sandbox, mut ram) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    let game = game_of(&ram);
    let slots = game.actors(&game.collision().unwrap()).unwrap().0.slots;
    poke(&mut ram, slots[0].header_at.offset(), &[0x77; 0x2C]);
    poke(&mut ram, slots[1].header.triangles as usize & 0xFF_FFFF, &[0x01; 12 * 16]);
    sandbox.write("a.ram", ram);
    let checked = sandbox.run("check a.ram --json");
    assert!(
        checked.err.contains("nothing could be read in slots 0, 1") && !checked.out.contains("\"slot\""),
        "{checked:?}"
    );
    for slot in [0, 1] {
        sandbox.refuses(&format!("flip 0 --slot {slot} --file a.ram --output b.ram"), "pause menu");
    }
}

#[test]
fn a_file_has_the_models_units_unless_a_scale_gives_the_worlds() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 200");
    let source = game.source.clone();
    let far_corner = || sandbox.json(&format!("list 0 --slot 1 {source}"))[0]["world_corners"][2].clone();
    sandbox.write("plumb64.toml", "version = 1\nscale = 7\n");
    sandbox.write("a.obj", "v 0 0 0\nv 0 0 300\nv 300 0 0\nf 1 2 3\n");
    sandbox.ok(&format!("load a.obj --slot 1 {source}"));
    assert_eq!(far_corner(), json!([-270, 100, -500]));
    assert!(sandbox.ok(&format!("load a.obj --scale 2 --slot 1 {source}")).err.contains("looks like another scale"));
    assert_eq!(far_corner(), json!([300, 100, -500]));
    sandbox.ok(&format!("diff a.obj --scale 2 --slot 1 {source}"));

    let mut served = Served::start(&sandbox, &format!("--no-explore {source}"));
    let listed = served.event("moving", |_| true);
    assert_eq!(listed["meshes"][LIFT], json!({"slot": LIFT, "id": 0x12C, "name": "Obj_Lift", "triangles": 10}));
    let mut mesh = inline(&mesh_of(&[[[0, 0, 0], [0, 0, 5], [5, 0, 0]]]));
    mesh["scale"] = 10.into();
    served.result("load --slot ACTOR_OBJ_KIBAKO2", &mesh);
    assert_eq!(far_corner(), json!([-250, 100, -500]));
    game.assert_unharmed();
}

#[test]
fn a_leak_through_a_flipped_crate_has_that_for_its_cause_and_mend_leaves_it() {
    let (sandbox, mut ring) = (Sandbox::new(), Builder::default());
    for (x, z) in [-150, -50, 50].into_iter().flat_map(|x| [-150, -50, 50].map(|z| (x, z))) {
        if (x, z) != (-50, -50) {
            ring.floor([x, z], [x + 100, z + 100], 0);
        }
    }
    ring.pen([-150, -150], [150, 150], [0, 400]);
    sandbox.save("ring.zscene", &ring.finish());
    let mut game = sandbox.stand_in("--fps 200");
    let from = format!("--from 100 0 100 {}", game.source);
    game.order("build ring.zscene");
    game.order("park 3000 0 0");
    game.settle("spawn crate 0 0 0");
    assert_eq!(sandbox.json(&format!("explore {from}"))["findings"], json!([]));
    sandbox.ok(&format!("flip 0-1 --slot 1 {}", game.source));
    game.run_frames(2);
    let findings = sandbox.json(&format!("explore {from}"))["findings"].clone();
    assert_eq!(column(&findings, "rule"), ["leak", "flipped"]);
    assert!(findings[0]["message"].as_str().unwrap().contains("`flipped`, on triangles 0, 1 of Obj_Kibako2"));
    let mend = sandbox.json(&format!("mend {from}"));
    assert_eq!(mend["bytes_written"], 0);
    let says_how = |reason: &Value| reason.as_str().unwrap().contains("`flip 0-1 --slot 1`");
    assert_eq!(column(&mend["not_mended"], "reason").iter().filter(|reason| says_how(reason)).count(), 2);
}

#[test]
fn a_fall_through_a_crate_is_one_incident_that_names_the_actor_and_the_triangles() {
    let sandbox = Sandbox::new();
    let mut ground = Builder::default();
    ground.floor([-900, -900], [900, 900], 0);
    let mut play = Play::new(&sandbox, "a.plog", DemoScene { mesh: ground.finish(), platform: None, ..garden() });
    play.console.platforms.order(PlatformOrder::Furnish);
    play.run(2);
    // He walks off its edge, and then jumps against its bottom.
    play.send([-300.0, 100.0, -500.0], [-180.0, -500.0]);
    play.run(40);
    play.send([-300.0, 0.0, -500.0], [-300.0, -500.0]);
    play.run(3);
    play.console.walker.jump(&play.console.ram).unwrap();
    play.run(20);
    play.send([-300.0, 100.0, -500.0], [-300.0, -500.0]);
    play.run(5);
    assert_eq!(play.take(), []);

    let game =
        AttachedGame { ram: play.console.ram.clone(), origin: Origin::default(), chain: play.console.chain().unwrap() };
    let live = game.actor_mesh(&play.poll().player.unwrap(), 0).unwrap();
    let editor = MovingEditor::open(&game, &JournalFolder::in_state_folder(&sandbox.path("state"))).unwrap();
    editor.make(&live, Change::Step(StepRequest::Edit(&Edit::Flip(vec![0, 1]))), None).unwrap();
    play.run(30);
    assert_eq!(play.take(), [("fell-through", vec![])]);
    play.recorder.stop_log().unwrap();
    let cause = &sandbox.json("report a.plog")["causes"][0];
    assert_eq!(
        cause["message"],
        "He went through a floor of Obj_Kibako2 that faces down: triangles 0, 1 of its collision."
    );
    assert_eq!(
        [&cause["command"], &cause["pin"]],
        [&json!(["flip", "0-1", "--slot", "0"]), &json!([-300.0, 100.0, -500.0])]
    );
}
