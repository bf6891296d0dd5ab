//! `load`.

use crate::support::*;
use plumb64::formats::records::words;

#[test]
fn a_load_builds_a_fresh_scene_in_the_heap_and_undo_gives_it_all_back() {
    let grown = scene_of(&ram("oot-courtyard-grown"));
    for name in ["oot-courtyard", "hackeroot-courtyard", "z64rom-courtyard", "mm-courtyard", "oot-gc-room"] {
        let (sandbox, original) = (Sandbox::new(), ram(name));
        sandbox.write("0.ram", &original);
        sandbox.ok("flip 58 --file 0.ram --output 1.ram");
        sandbox.ok("load @scenes/hills.zscene --file 1.ram --output 2.ram");
        sandbox.ok("load @scenes/courtyard-grown.zscene --file 2.ram --output 3.ram");
        let (loaded, before) = (sandbox.read("3.ram"), scene_of(&original));
        let (scene, heap) = (scene_of(&loaded), heap_of(&loaded));
        assert!(scene.mesh == grown.mesh && scene.context.grid.cells == before.context.grid.cells, "{name}");
        assert_eq!(sandbox.findings("--file 3.ram"), [""; 0], "{name}");
        let table = scene.context.check_table;
        let used = |heap: &plumb64::game::Heap| heap.nodes.iter().filter(|node| !node.free).count();
        assert!(heap.is_tidy() && used(&heap) == used(&heap_of(&original)) + 1 + usize::from(table.0 != 0), "{name}");
        // The scratch table has a block, where there is one; and what follows the context's head is untouched.
        let block = heap.node_holding(table).filter(|node| !node.free).map(|node| heap.span(&node));
        assert_eq!(
            block.is_some_and(|block| block.contains(&(table + 211))),
            !["hackeroot-courtyard", "z64rom-courtyard"].contains(&name)
        );
        let rest = before.chain.context.offset() + before.chain.layout.head();
        assert!(
            loaded[rest..rest + 0x1400] == original[rest..rest + 0x1400]
                && scene.header.cameras == before.header.cameras
        );

        sandbox.ok("undo --file 3.ram --output back.ram");
        sandbox.ok("diff @scenes/hills.zscene --file back.ram");
        sandbox.ok("undo --all --file 3.ram --output back.ram");
        assert!(
            scene_of(&sandbox.read("back.ram")) == before && heap_of(&sandbox.read("back.ram")) == heap_of(&original),
            "{name}"
        );
    }
}

#[test]
fn a_mesh_that_would_crash_the_game_is_refused_or_mended_on_the_way_in() {
    let sandbox = Sandbox::new();
    let game = "--file @oot-courtyard.ram.gz --output out.gz";
    sandbox.refuses(&format!("load @scenes/courtyard-broken.zscene {game}"), "triangles 18, 48");
    let mut mesh = mesh_of(&[LEDGE, [[0; 3]; 3], LEDGE]);
    (mesh.triangles[2].words[0], mesh.triangles[0].plane.dist) = (99, 500);
    mesh.surfaces[0].0[0] = 0x0905;
    sandbox.save("bad.c", &mesh);
    sandbox.refuses(&format!("load bad.c {game}"), "triangles 1, 2 (bad.c:");
    let mended = sandbox.ok(&format!("load bad.c --fix {game}"));
    for warning in
        ["skipped triangle 2", "recomputed the plane of triangle 0", "camera 5", "another", "left with no floor"]
    {
        assert!(mended.err.contains(warning), "{warning}: {mended:?}");
    }
    assert_eq!(sandbox.json("list --file out.gz").as_array().unwrap().len(), 1);

    sandbox.write("flat.obj", "v 0 20 0\nv 0 20 100\nv 100 20 0\nf 1 1 2\nf 1 2 3\n");
    assert_eq!(sandbox.json(&format!("load flat.obj {game}"))["skipped"][0]["triangle"], 0);
    let info = sandbox.json("info --file out.gz");
    assert_eq!([&info["triangles"], &info["water_boxes"]], [1, 1]);
}

#[test]
fn a_full_heap_says_what_is_lacking_and_a_tight_one_still_reloads() {
    let (sandbox, mut ram) = (Sandbox::new(), ram("oot-courtyard"));
    let last = heap_of(&ram).nodes.last().unwrap().at.offset();
    poke(&mut ram, last + 4, &words(&[0x2_0000]));
    sandbox.write("full.ram", &ram);
    sandbox.refuses("load @scenes/hills.zscene --file full.ram --output out", "bytes are lacking");
    poke(&mut ram, last + 4, &words(&[0x7_0000]));
    sandbox.write("tight.ram", &ram);
    sandbox.ok("load @scenes/hills.zscene --file tight.ram --output 1.ram");
    sandbox.ok("flip 7 --file @scenes/hills.zscene --output second.zscene");
    sandbox.ok("load second.zscene --file 1.ram --output 2.ram");
    let compared = sandbox.ok("diff second.zscene --file 2.ram");
    assert!(compared.err.contains("as a load leaves those as they are"), "{compared:?}");
}

#[test]
fn a_smaller_mesh_leaves_room_for_the_games_fixed_indices() {
    let sandbox = Sandbox::new();
    sandbox.save("small.zscene", &mesh_of(&[LEDGE]));
    sandbox.write("0.ram", ram("oot-courtyard"));
    sandbox.ok("load small.zscene --file 0.ram --output 1.ram");
    let (old, new) = (scene_of(&sandbox.read("0.ram")), scene_of(&sandbox.read("1.ram")));
    let header = new.header;
    assert!(
        header.surfaces - header.triangles >= 88 * 16
            && (header.water_boxes - header.surfaces) as usize >= 8 * old.mesh.surfaces.len()
    );
    assert!(new.context.check_table.0 - header.water_boxes >= 16);
}

#[test]
fn five_hundred_reloads_leak_nothing_and_never_trip_the_game() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(2));
    let mut game = sandbox.stand_in("--fps 200");
    let (source, original, free) = (game.source.clone(), game.attach().collision().unwrap(), game.count("heap_free"));
    let sides = [2, 3, 5, 8, 12, 17, 24];
    sides.iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
    let mut k = 0;
    for round in 0..500 {
        // Three loads in a row go into a game that is paused in the middle of its update.
        match round % 50 {
            10 => drop(game.order("pause-mid")),
            13 => drop(game.order("resume")),
            _ => {}
        }
        k = (k + random.usize(1..sides.len())) % sides.len();
        sandbox.ok(&format!("load {}.zscene {source}", sides[k]));
        assert!(free - game.count("heap_free") < 100_000, "round {round}");
    }
    sandbox.ok(&format!("set 0 --surface hookshot=1 {source}"));
    sandbox.ok(&format!("undo --all {source}"));
    assert!(game.attach().collision().unwrap() == original);
    assert_eq!(game.count("heap_free"), free);
    game.assert_unharmed();
}

#[test]
fn an_actors_mesh_replaces_a_scenes_only_when_it_is_said_to_be_one() {
    let sandbox = Sandbox::new();
    sandbox.write("lift.c", format!("{C}void Init() {{ CollisionHeader_GetVirtual(&h, &header); }}"));
    let game = sandbox.stand_in("");
    let original = game.scene().mesh;
    sandbox.refuses("load lift.c", "--no-actor");
    sandbox.refuses("load lift.c --dry-run --file @scenes/courtyard.zscene", "--no-actor");
    assert!(game.scene().mesh == original);

    sandbox.ok("load lift.c --dry-run --file lift.c");
    sandbox.ok("load lift.c --no-actor");
    assert_eq!(game.scene().mesh.triangles.len(), 1);
}
