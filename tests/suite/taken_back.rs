//! Loads that the emulator takes back, as a data cache or run-ahead does, and loads that fail half-way.

use crate::support::servers::*;
use crate::support::*;

/// A stand-in with 1,800 triangles loaded, under a profile that says it has a data cache.
fn loaded(heap: Option<u32>) -> (Sandbox, StandIn) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "config/emulators/cached.toml",
        "version = 1\nname = \"cached\"\nprocesses = [\"plumb64\"]\ndata_cache = true\n",
    );
    [30, 31].iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
    let mut game = sandbox.stand_in("--fps 50");
    heap.iter().for_each(|free| drop(game.order(&format!("shrink-heap {free}"))));
    sandbox.ok(&format!("load 30.zscene {}", game.source));
    (sandbox, game)
}

/// Room for one of the two meshes beside the actors' reserve, and not for both.
const TIGHT: Option<u32> = Some(180_000);

#[track_caller]
fn assert_keeps_the_first_load(sandbox: &Sandbox, game: &mut StandIn, free: u64) {
    game.run_frames(10);
    assert_eq!(game.count("switches_taken_back"), 1);
    assert!(game.scene().mesh == hills(30));
    assert_eq!(sandbox.history(&game.source), ["load 30.zscene"]);
    assert_eq!(game.count("heap_free"), free);
    game.assert_unharmed();
}

#[test]
fn a_second_load_that_is_taken_back_leaves_the_first_allocated() {
    let (sandbox, mut game) = loaded(None);
    let free = game.order("take-back")["heap_free"].as_u64().unwrap();
    sandbox.refuses(&format!("load 31.zscene {}", game.source), "did not hold");
    assert_keeps_the_first_load(&sandbox, &mut game, free);
}

#[cfg(target_os = "linux")]
#[test]
fn retroarch_as_a_process_is_checked_for_run_ahead() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(PROGRAM, sandbox.path("retroarch")).unwrap();
    let mut command = sandbox.tool(sandbox.path("retroarch"));
    command.args(words("demo --headless --with-parent --fps 50"));
    let mut game = StandIn::start(command);
    assert_eq!(sandbox.json(&format!("info {}", game.source))["source"]["emulator"], "retroarch");
    sandbox.save("30.zscene", &hills(30));
    game.order("take-back");
    sandbox.refuses(&format!("load 30.zscene {}", game.source), "Turn off run-ahead");
    game.assert_unharmed();
}

#[test]
fn an_undo_that_is_taken_back_leaves_the_load_allocated() {
    let (sandbox, mut game) = loaded(None);
    let free = game.order("take-back")["heap_free"].as_u64().unwrap();
    sandbox.refuses(&format!("undo {}", game.source), "did not hold");
    assert_keeps_the_first_load(&sandbox, &mut game, free);
}

#[test]
fn a_load_that_fails_before_or_after_stepping_back_to_the_scene_file_keeps_the_previous_one() {
    for switches_that_stand in [0, 1] {
        let (sandbox, mut game) = loaded(TIGHT);
        let free = game.order(&format!("take-back {switches_that_stand}"))["heap_free"].as_u64().unwrap();
        sandbox.refuses(&format!("load 31.zscene {}", game.source), "did not hold");
        assert_keeps_the_first_load(&sandbox, &mut game, free);
        sandbox.ok(&format!("load 31.zscene {}", game.source));
        assert!(game.scene().mesh == hills(31));
    }
}

#[test]
fn nothing_is_freed_while_a_pause_hides_whether_a_switch_holds() {
    let (sandbox, mut game) = loaded(None);
    let free = game.order("take-back")["heap_free"].as_u64().unwrap();
    game.order("pause");
    sandbox.ok(&format!("load 31.zscene {}", game.source));
    game.order("resume");
    game.run_frames(2);
    // The next editing command frees the block that the game never took up.
    sandbox.ok(&format!("fix {}", game.source));
    assert_keeps_the_first_load(&sandbox, &mut game, free);
}

#[test]
fn a_paused_game_with_room_for_one_mesh_is_refused_and_keeps_it() {
    let (sandbox, mut game) = loaded(TIGHT);
    game.order("pause");
    sandbox.refuses(&format!("load 31.zscene {}", game.source), "Let it run");
    assert!(game.scene().mesh == hills(30));
}

#[test]
fn over_retroarch_blocks_do_not_pile_up_though_every_load_is_made_in_a_pause() {
    let (sandbox, game) = (Sandbox::new(), running("oot-courtyard"));
    let (source, now) = (retroarch(&game, true, u32::MAX), || game.lock().unwrap().ram.clone());
    let used_blocks = || heap_of(&now()).nodes.iter().filter(|node| !node.free).count();
    let own_blocks = used_blocks();
    [3, 4].iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
    let in_a_pause = |command: &str| {
        let frames = game_of(&now()).frames().unwrap();
        game.lock().unwrap().paused = false;
        until("a frame", || game_of(&now()).frames().unwrap() > frames);
        game.lock().unwrap().paused = true;
        sandbox.ok(&format!("{command} {source}"));
        assert!(used_blocks() <= own_blocks + 2, "{command}");
    };
    for command in ["load 3.zscene", "load 4.zscene", "load 3.zscene", "undo --all", "load 4.zscene", "undo", "undo"] {
        in_a_pause(command);
    }
    assert_eq!(used_blocks(), own_blocks);
}
