//! Edits that land while the game is inside its collision routines, or that nothing holds it for.

use crate::support::servers::*;
use crate::support::*;
use plumb64::Mesh;
use plumb64::collision::Lists;
use plumb64::demo::Builder;
use plumb64::game::Timing;

/// Floors and walls in a shuffled order, so that a number of one mesh means something else in the next.
fn pillars(side: i16) -> Mesh {
    let mut builder = Builder::default();
    for (i, k) in (0..side).flat_map(|i| (0..side).map(move |k| (i, k))) {
        let [x, z] = [i, k].map(|n| (n - side / 2) * 200);
        builder.floor([x, z], [x + 200, z + 200], 0);
        builder.wall([x, z + 100], [x + 60, z + 100], [0, 90]);
    }
    let mut mesh = builder.finish();
    fastrand::Rng::with_seed(side as u64).shuffle(&mut mesh.triangles);
    mesh
}

fn prepared(options: &str) -> (Sandbox, StandIn) {
    let sandbox = Sandbox::new();
    [4, 9, 16].iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &pillars(side)));
    let game = sandbox.stand_in(options);
    (sandbox, game)
}

/// Each kind of switch: into a block, down the heap, up it again, and back into the scene file.
const SWITCHES: [&str; 7] =
    ["load 9.zscene", "load 16.zscene", "load 4.zscene", "undo", "undo", "undo", "load 16.zscene"];

#[track_caller]
fn assert_fresh_lists(game: &StandIn) {
    let scene = game.scene();
    assert!(scene.lists == Lists::build(&scene.mesh, &scene.context.grid, scene.engine()), "the lists are stale");
}

#[track_caller]
fn assert_all_comes_back(sandbox: &Sandbox, game: &mut StandIn, original: &plumb64::game::LiveCollision, free: u64) {
    game.order("pause");
    sandbox.ok(&format!("undo --all {}", game.source));
    let scene = game.scene();
    assert!(scene.mesh == original.mesh && scene.lists == original.lists);
    assert_eq!((scene.context, scene.stamp), (original.context, original.stamp));
    assert_eq!(game.count("heap_free"), free);
    game.assert_unharmed();
}

/// On a busy machine a lagging stand-in may make no frame for so long that it counts as paused, and then an edit that
/// needs a frame is rightly refused. A user would try again.
#[track_caller]
fn edit_lagging(sandbox: &Sandbox, game: &StandIn, command: &str) {
    let line = format!("{command} {}", game.source);
    for _ in 0..10 {
        let ran = sandbox.run(&line);
        if ran.code == 0 {
            return;
        }
        assert!(ran.code == 2 && ran.err.contains("pause"), "{line}: {ran:?}");
    }
    sandbox.ok(&line);
}

/// Repeats `edits` until `wanted` of their writes have landed inside a lagging game's routines. A write follows the
/// start of a frame at once, so on a busy machine it may land before the stand-in has got into them, and show nothing.
fn until_writes_interrupt(game: &mut StandIn, wanted: u64, edits: impl Fn(&StandIn)) {
    let enough = game.count("interrupted_writes") + wanted;
    for _ in 0..30 {
        edits(game);
        game.run_frames(2);
        if game.count("interrupted_writes") >= enough {
            return;
        }
    }
    panic!("the writes missed the routines");
}

#[test]
fn loads_and_undos_are_safe_under_routines_that_are_paused_half_way() {
    let (sandbox, mut game) = prepared("--fps 100");
    let (original, free) = (game.scene(), game.count("heap_free"));
    for command in SWITCHES {
        game.order("pause-mid");
        sandbox.ok(&format!("{command} {}", game.source));
        game.order("resume");
        game.assert_unharmed();
        assert_fresh_lists(&game);
    }
    assert_eq!(game.count("interrupted_writes"), SWITCHES.len() as u64);
    assert_all_comes_back(&sandbox, &mut game, &original, free);
}

#[test]
fn so_are_many_in_one_pause() {
    let (sandbox, mut game) = prepared("--fps 100");
    let (original, free) = (game.scene(), game.count("heap_free"));
    sandbox.ok(&format!("load 9.zscene {}", game.source));
    game.order("pause-mid");
    for command in SWITCHES.into_iter().chain(["flip 0-30", "undo --all"]) {
        sandbox.ok(&format!("{command} {}", game.source));
    }
    assert!(game.scene().mesh == original.mesh);
    assert_eq!(game.order("resume")["interrupted_writes"], 1);
    assert_all_comes_back(&sandbox, &mut game, &original, free);
}

#[test]
fn an_edit_that_takes_a_wall_from_under_a_paused_wall_test_is_built_beside_it() {
    let (sandbox, mut game) = prepared("--fps 100");
    game.order("next");
    let (original, free) = (game.scene(), game.count("heap_free"));
    // Triangles 2 and 3 are a wall, and vertex 4 is its upper corner. Turning a wall round leaves it where it is.
    for (command, moves) in [("flip 2-3", false), ("set 2 --normal 0 1 0", true), ("move-vertex 4 -100 20 -450", true)]
    {
        game.order("pause-mid");
        sandbox.ok(&format!("{command} {}", game.source));
        game.order("resume");
        game.assert_unharmed();
        assert_eq!(game.scene().context.header != original.context.header, moves, "{command}");
        assert_fresh_lists(&game);
        assert_all_comes_back(&sandbox, &mut game, &original, free);
    }
    assert_eq!(game.count("interrupted_writes"), 3);
}

#[test]
fn a_game_that_lags_and_never_waits_gets_every_load_and_lives() {
    let (sandbox, mut game) = prepared("--fps 30");
    let (original, free) = (game.scene(), game.count("heap_free"));
    game.order("lag");
    until_writes_interrupt(&mut game, 14, |game| {
        for command in SWITCHES {
            edit_lagging(&sandbox, game, command);
            assert_fresh_lists(game);
        }
    });
    assert_all_comes_back(&sandbox, &mut game, &original, free);
}

/// As in the whole engine, whose heap holds one mesh of 9,000 triangles.
#[test]
fn a_lagging_game_with_room_for_one_mesh_gets_every_load_too() {
    let (sandbox, mut game) = prepared("--fps 30");
    [29, 30].iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &pillars(side)));
    let original = game.scene();
    let free = game.order("shrink-heap 250000")["heap_free"].as_u64().unwrap();
    sandbox.ok(&format!("load 29.zscene {}", game.source));
    assert!(game.count("heap_free") < 140_000, "a second mesh must not fit beside the first");
    game.order("lag");
    until_writes_interrupt(&mut game, 4, |game| {
        for (command, side) in [("load 30.zscene", 30), ("load 29.zscene", 29), ("undo", 30), ("undo", 29)] {
            edit_lagging(&sandbox, game, command);
            assert!(game.scene().mesh == pillars(side), "{command}");
            assert_fresh_lists(game);
        }
    });
    assert_all_comes_back(&sandbox, &mut game, &original, free);
}

#[test]
fn a_load_that_fills_the_heap_under_a_hold_can_be_undone_once_the_game_lags() {
    let (sandbox, mut game) = prepared("--fps 30");
    sandbox.save("30.zscene", &pillars(30));
    let original = game.scene();
    let free = game.count("heap_free");
    sandbox.ok(&format!("load 30.zscene {}", game.source));
    let table = game.scene().context.check_table;
    game.order("lag");
    edit_lagging(&sandbox, &game, "undo");
    assert_eq!(game.scene().context.check_table, table, "the undo must need no new table, as there may be no room");
    assert_all_comes_back(&sandbox, &mut game, &original, free);
}

/// One has walls only where the other has floors, so no triangle number is harmless to a wall test in both.
#[test]
fn meshes_with_no_wall_number_in_common_wait_for_a_frame_to_end() {
    let (sandbox, mut game) = prepared("--fps 30");
    let mut mesh = pillars(9);
    mesh.triangles.sort_by_key(|triangle| triangle.plane.normal[1]);
    sandbox.save("walls-first.zscene", &mesh);
    mesh.triangles.reverse();
    sandbox.save("floors-first.zscene", &mesh);
    sandbox.ok(&format!("load walls-first.zscene {}", game.source));

    game.order("pause-mid");
    sandbox.refuses(&format!("load floors-first.zscene {}", game.source), "pause it at another moment");
    game.order("lag");
    until_writes_interrupt(&mut game, 1, |game| {
        edit_lagging(&sandbox, game, "load floors-first.zscene");
        assert!(game.scene().mesh == mesh);
        assert_fresh_lists(game);
        edit_lagging(&sandbox, game, "undo");
    });
    game.assert_unharmed();
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_hold_the_check_table_never_moves_up_and_nothing_piles_up() {
    let (sandbox, mut game) = prepared("--fps 100 --no-hold");
    assert!(sandbox.ok("doctor").out.contains("cannot be held"));
    let (original, free) = (game.scene(), game.count("heap_free"));
    let mut table = original.context.check_table;
    for command in SWITCHES.into_iter().chain(["flip 3", "undo --all"]).cycle().take(45) {
        sandbox.ok(&format!("{command} {}", game.source));
        let now = game.scene().context.check_table;
        assert!(now <= table, "{command} moved the table from {table} to {now}");
        table = now;
        assert_fresh_lists(&game);
    }
    game.order("pause");
    sandbox.ok(&format!("undo --all {}", game.source));
    let scene = game.scene();
    assert!(scene.mesh == original.mesh && scene.context.header == original.context.header);
    // Only the longer table stays, until the scene ends.
    assert!((1024..2048).contains(&(free - game.count("heap_free"))));
    game.assert_unharmed();
}

#[test]
fn the_games_thread_is_found_in_the_whole_engines_and_not_made_up_elsewhere() {
    let thread = |name: &str| Timing::of(&game_of(&ram(name))).unwrap().thread().map(|thread| thread.at.0);
    assert_eq!(thread("engine/engine-oot-door"), Some(0x800C_D4D8));
    assert_eq!(thread("engine/engine-hackeroot-standing"), Some(0x8010_0788));
    index().keys().for_each(|name| assert_eq!(thread(name), None, "{name}"));
}

/// The real engine's memory, paused with its thread interrupted and then waiting, behind a debug server.
#[test]
fn only_a_halt_with_the_thread_waiting_gives_the_engine_its_own_table_back() {
    const THREAD_STATE: usize = 0xC_D4E8;
    let (sandbox, original) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    let game = running("engine/engine-oot-standing");
    let (source, now) = (debug_server(&game, false), || game.lock().unwrap().ram.clone());
    sandbox.save("large.zscene", &pillars(16));
    sandbox.ok(&format!("load large.zscene {source}"));
    let table = scene_of(&now()).context.check_table;

    poke(&mut game.lock().unwrap().ram, THREAD_STATE, &[0, 2]);
    sandbox.ok(&format!("undo {source}"));
    assert!(scene_of(&now()).mesh == scene_of(&original).mesh && scene_of(&now()).context.check_table <= table);

    poke(&mut game.lock().unwrap().ram, THREAD_STATE, &[0, 8]);
    sandbox.ok(&format!("undo {source}"));
    assert!(scene_of(&now()) == scene_of(&original));
    assert_eq!(heap_of(&now()), heap_of(&original));
}
