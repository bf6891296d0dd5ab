//! `replay` in the stand-in, and the controller that must always come back.

use crate::mending::{wall_with_a_gap, whole_wall, yard};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::demo::{Builder, garden};
use plumb64::game::{Cameras, PadManager};
use plumb64::{Bounds, Mesh, Plane};
use serde_json::Value;
use std::process::Stdio;
use std::time::Duration;

/// Held on the stand-in's own controller, this has its player stand still.
const HELD: u64 = 0x10;

/// Moves a mesh so that its point -200 0 200 is at the stand-in's spawn.
pub fn around_the_spawn(mut mesh: Mesh) -> Mesh {
    let [x, _, z] = garden().start.map(|value| value as i16);
    mesh.vertices.iter_mut().for_each(|vertex| *vertex = [vertex[0] + x + 200, vertex[1], vertex[2] + z - 200]);
    for index in 0..mesh.triangles.len() {
        mesh.triangles[index].plane = Plane::through(mesh.corners(index).unwrap()).unwrap();
    }
    mesh.bounds = Bounds::around(mesh.vertices.clone());
    mesh
}

fn game_with(sandbox: &Sandbox, options: &str, mesh: Mesh) -> StandIn {
    let mut game = sandbox.stand_in_with_spawns(options);
    sandbox.save("level.zscene", &around_the_spawn(mesh));
    game.order(&format!("pad {HELD}"));
    game.order("build level.zscene");
    game.run_frames(3);
    game
}

fn verdicts(document: &Value) -> Vec<&str> {
    document["replays"].as_array().unwrap().iter().map(|row| row["verdict"].as_str().unwrap()).collect()
}

fn has_its_controller(game: &mut StandIn) -> bool {
    game.count("buttons") == HELD
}

fn begin_replay(sandbox: &Sandbox, game: &mut StandIn) -> Owned {
    let mut command = sandbox.command(&format!("replay {}", game.source));
    let replay = Owned(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    until("the controller to be taken", || !has_its_controller(game));
    replay
}

#[test]
fn a_leak_happens_and_after_its_mend_it_does_not() {
    for build in ["oot", "mm"] {
        let sandbox = Sandbox::new();
        let mut game = game_with(&sandbox, &format!("--fps 60 --build {build}"), yard(true, wall_with_a_gap));
        let (source, before) = (game.source.clone(), game.order("status"));
        let ran = sandbox.run(&format!("replay --json {source}"));
        let document: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"));
        assert_eq!((ran.code, verdicts(&document)), (1, vec!["happened"]), "{ran:?}");
        assert_eq!(document["replays"][0]["incident"]["diagnosis"]["cause"], "open-wall");
        game.run_frames(2);
        let after = game.order("status");
        for same in ["position", "falls", "voids", "buttons", "heap_free"] {
            assert_eq!(after[same], before[same], "{same}");
        }

        sandbox.ok(&format!("mend {source}"));
        let id = document["replays"][0]["id"].as_str().unwrap();
        let ran = sandbox.ok(&format!("replay {id} {source}"));
        assert!(ran.out.contains("did not happen after its mend: a wall, triangle 2"), "{ran:?}");
        game.assert_unharmed();
    }
}

#[test]
fn he_hops_a_fence_and_runs_on_to_where_he_falls() {
    let sandbox = Sandbox::new();
    let over_the_fence = |b: &mut Builder| {
        b.wall([-300, -300], [300, -300], [0, 40]);
        b.floor([-300, -600], [300, -300], 0);
    };
    let game = game_with(&sandbox, "--fps 60", yard(true, over_the_fence));
    let findings = sandbox.json(&format!("explore {}", game.source))["findings"].clone();
    let moves = findings[0]["moves"].as_array().unwrap();
    assert!(moves.iter().filter(|step| step["from_rest"] == true).count() >= 2, "{findings}");
    assert_eq!(verdicts(&sandbox.json(&format!("replay {}", game.source))), ["happened"]);
}

#[test]
fn with_nothing_to_try_or_no_leave_to_write_the_controller_is_not_taken() {
    let sandbox = Sandbox::new();
    let game = game_with(&sandbox, "--fps 60", yard(true, whole_wall));
    assert!(sandbox.ok(&format!("replay {}", game.source)).out.contains("no leak or clip"));
    sandbox.refuses(&format!("replay --read-only {}", game.source), "--read-only");
    sandbox.refuses(&format!("replay abcdef {}", game.source), "no finding abcdef");
    sandbox.refuses("replay --file level.zscene", "needs a running game");
    assert!(sandbox.ok(&format!("doctor {}", game.source)).out.contains("ok replay"));
    assert!(sandbox.files_named("state/journal/steering", "").is_empty());
}

#[test]
fn it_waits_for_a_paused_game_and_says_so() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 60", yard(true, wall_with_a_gap));
    game.order("pause");
    let mut command = sandbox.command(&format!("replay {}", game.source));
    let mut replay = Owned(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut said = Lines::of(replay.0.stderr.take().unwrap());
    assert!(said.next().contains("the game is paused, so this waits until it runs"));
    game.order("resume");
    until("the controller to be taken", || !has_its_controller(&mut game));
    game.order("pause");
    assert!(said.next().contains("paused"));
    game.order("resume");
    assert_eq!(replay.exit_code(), 1);
}

#[test]
fn an_actor_that_has_come_to_cover_the_hole_is_named() {
    let (sandbox, mut b) = (Sandbox::new(), Builder::default());
    let lines = [-300, -30, 30, 300];
    for [i, k] in (0..9).filter(|&tile| tile != 4).map(|tile| [tile % 3, tile / 3]) {
        b.floor([lines[i], lines[k]], [lines[i + 1], lines[k + 1]], 0);
    }
    b.pen([-300, -300], [300, 300], [0, 300]);
    let mut game = game_with(&sandbox, "--fps 60", b.finish());
    game.order("park 2000 0 0");
    game.order("pause");
    let mut command = sandbox.command(&format!("replay {}", game.source));
    let mut replay = Owned(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut table = Lines::of(replay.0.stdout.take().unwrap());
    assert!(Lines::of(replay.0.stderr.take().unwrap()).next().contains("paused"));
    game.order("park -240 0 100");
    let [_, row] = [table.next(), table.next()];
    assert!(row.contains("did not happen: the collision of ") && row.contains("held him up"), "{row}");
    assert_eq!(replay.exit_code(), 0);
}

#[test]
fn a_game_that_never_waits_gives_no_wrong_verdict() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 100", yard(true, wall_with_a_gap));
    game.order("lag");
    let ran = sandbox.run(&format!("replay {}", game.source));
    assert!(ran.code == 1 || ran.err.contains("could not be tried"), "{ran:?}");
    until("the controller", || has_its_controller(&mut game));
}

#[test]
fn a_scene_change_ends_it_and_gives_the_controller_back() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 20", yard(true, wall_with_a_gap));
    let mut replay = begin_replay(&sandbox, &mut game);
    game.order("next");
    assert_eq!(replay.exit_code(), 2);
    game.run_frames(2);
    assert!(has_its_controller(&mut game));
    game.assert_unharmed();
}

#[test]
fn an_edit_from_elsewhere_ends_it_and_he_is_put_back() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 10", yard(true, wall_with_a_gap));
    let home = game.order("status")["position"].clone();
    let mut replay = begin_replay(&sandbox, &mut game);
    until("him to be put at the start", || game.order("status")["position"] != home);
    sandbox.ok(&format!("load level.zscene {}", game.source));
    sandbox.ok(&format!("flip 17 {}", game.source));
    assert_eq!(replay.exit_code(), 2);
    game.run_frames(2);
    assert!(has_its_controller(&mut game) && game.order("status")["position"] == home);
    game.assert_unharmed();
}

#[cfg(unix)]
#[test]
fn ctrl_c_puts_him_back_and_a_stall_gives_the_controller_back() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 20", yard(true, wall_with_a_gap));
    let signal = |replay: &Owned, name: &str| ran(sandbox.tool("kill").args([name, &replay.0.id().to_string()]));
    let home = game.order("status")["position"].clone();
    let mut replay = begin_replay(&sandbox, &mut game);
    until("him to be put at the start", || game.order("status")["position"] != home);
    signal(&replay, "-INT");
    assert_eq!(replay.exit_code(), 2);
    game.run_frames(2);
    assert!(has_its_controller(&mut game) && game.order("status")["position"] == home);

    let mut replay = begin_replay(&sandbox, &mut game);
    signal(&replay, "-STOP");
    until("the guard to give the controller back", || has_its_controller(&mut game));
    signal(&replay, "-CONT");
    assert_eq!(replay.exit_code(), 2);
}

fn assert_survives_kills(kills: usize) {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(kills as u64));
    let mut platform = Builder::default();
    platform.floor([-240, 160], [-160, 240], 0);
    let mut game = game_with(&sandbox, "--fps 200", platform.finish());
    let mut in_time = 0;
    while in_time < kills {
        game.order("reload");
        let mut replay = begin_replay(&sandbox, &mut game);
        std::thread::sleep(Duration::from_millis(random.u64(..100)));
        let was_taken = !has_its_controller(&mut game);
        replay.0.kill().unwrap();
        in_time += usize::from(was_taken && replay.exit_code() != 1);
        assert!(holds_within(Duration::from_secs(1), || has_its_controller(&mut game)), "after kill {in_time}");
    }
    game.assert_unharmed();
}

#[test]
fn the_controller_comes_back_after_a_kill() {
    assert_survives_kills(5);
}

#[test]
#[ignore = "it starts 200 replays"]
fn the_controller_comes_back_after_each_of_200_kills() {
    assert_survives_kills(200);
}

#[test]
fn a_state_that_was_saved_meanwhile_is_mended_at_the_next_attach() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 40", yard(true, wall_with_a_gap));
    let mut replay = begin_replay(&sandbox, &mut game);
    game.order("save");
    assert!(!sandbox.ok(&format!("info {}", game.source)).err.contains("replay"));
    assert_eq!(replay.exit_code(), 1);

    game.order("load");
    game.run_frames(2);
    // The mark is in users' states, so these bytes must stay known.
    let attached = game.attach();
    assert_eq!(attached.ram.read(PadManager::find(&attached).unwrap().inputs + 0x50, 4).unwrap(), b"p6\x01\x04");
    assert!(sandbox.ok(&format!("info --read-only {}", game.source)).err.contains("its controller is dead"));
    assert!(!has_its_controller(&mut game));
    assert!(sandbox.ok(&format!("info {}", game.source)).err.contains("its controller works again"));
    game.run_frames(2);
    assert!(has_its_controller(&mut game));
}

#[test]
fn a_replayed_fall_is_no_part_of_a_playtest_and_its_route_is_drawn() {
    let sandbox = Sandbox::new();
    let mut game = game_with(&sandbox, "--fps 30", yard(true, wall_with_a_gap));
    let mut recorder = served::Served::start(&sandbox, &format!("--no-explore {}", game.source));
    recorder.result("record ann.plog", &Value::Null);
    recorder.event("player", |_| true);
    let mut replay = begin_replay(&sandbox, &mut game);
    until("the route to be drawn", || game.count("foreign_triangles") > 5);
    assert_eq!(replay.exit_code(), 1);
    game.run_frames(3);
    assert_eq!(game.count("foreign_triangles"), 0);
    assert_eq!(recorder.result("stop-recording", &Value::Null)["incidents"], serde_json::json!([]));
}

#[test]
fn the_demo_shows_a_leak_its_replay_its_mend_and_the_replay_failing() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "demo --fps 60", (160, 48), &[("NO_COLOR", "1")]);
    terminal.press("4").shows("leak: ").press("1").press("y").shows("REPLAY").shows("happened: ");
    terminal.press("M").shows("Enter write").press("\r").shows("changed triangle");
    terminal.press("y").shows("did not happen after its mend");
    terminal.press("q").ends_cleanly();
}

#[test]
fn the_pad_manager_and_the_camera_are_found_in_the_whole_engines() {
    for name in ["oot-standing", "hackeroot-standing", "mm-standing"] {
        let game = game_of(&ram(&format!("engine/engine-{name}")));
        assert_eq!(PadManager::find(&game).unwrap().read_count(&game.ram), Ok(4), "{name}");
        let view = game.ram.view();
        let before_context = game.chain.context.since(Cameras::find(&view, &game.chain).unwrap().pointers);
        assert_eq!(before_context, 0x30, "{name}");
    }
}
