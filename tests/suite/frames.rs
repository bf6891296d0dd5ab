//! Whole frames, in a game that raises its frame counter after the update and in one that raises it before.

use crate::support::play::Play;
use crate::support::*;
use plumb64::demo::{Builder, DemoScene, GameBuild, tower};
use plumb64::game::attach::attach;
use plumb64::game::{Profiles, Source, Timing, Window};
use std::process::Stdio;

const BUILDS: [GameBuild; 2] = [GameBuild::Oot, GameBuild::Mm];
const WALL: usize = 2;

/// He runs along x, through a wall at x = 0 whose plane lies elsewhere.
fn run_at_a_bad_wall(sandbox: &Sandbox, name: &str, build: GameBuild) -> Play {
    let mut builder = Builder::default();
    builder.floor([-300, 0], [3000, 200], 0);
    assert_eq!(builder.wall([0, 0], [0, 200], [0, 200]), WALL);
    let mut mesh = builder.finish();
    mesh.triangles[WALL..].iter_mut().for_each(|triangle| triangle.plane.dist += 400);
    let mut play = Play::of_build(DemoScene { mesh, platform: None, ..tower() }, build);
    play.recorder.start_log(&sandbox.path(name), None).unwrap();
    play.send([-50.0, 0.0, 100.0], [2900.0, 100.0]);
    play.run(1);
    play
}

fn kinds(play: &mut Play) -> Vec<&'static str> {
    play.take().into_iter().map(|(kind, _)| kind).collect()
}

#[test]
fn a_poll_within_a_frame_loses_neither_that_frame_nor_a_crossing() {
    let sandbox = Sandbox::new();
    for (build, first) in BUILDS.into_iter().flat_map(|build| [(build, 0), (build, 1)]) {
        let mut play = run_at_a_bad_wall(&sandbox, &format!("{build:?}{first}.plog"), build);
        for frame in first..first + 12 {
            let before = play.poll();
            if frame % 2 == 0 {
                let update = match frame % 4 {
                    0 => play.console.stop_in_update(),
                    _ => play.console.stop_for_a_file(),
                };
                assert_eq!(play.poll().frame_status.frames, before.frame_status.frames, "{build:?}");
                play.console.finish(update.unwrap()).unwrap();
            } else {
                play.console.frame().unwrap();
            }
            let after = play.poll();
            assert_eq!(after.frame_status.frames, before.frame_status.frames + 1);
            assert_eq!(after.player.unwrap().previous, Some(before.player.unwrap().position));
        }
        assert_eq!(kinds(&mut play), ["wall-clip"], "{build:?}");
        let recorded = play.recorder.stop_log().unwrap();
        assert_eq!((recorded.frames, recorded.missed), (13, 0), "{build:?}");
    }
}

#[test]
fn a_frame_that_is_seen_only_in_its_update_counts_as_missed() {
    let sandbox = Sandbox::new();
    for build in BUILDS {
        let mut play = run_at_a_bad_wall(&sandbox, &format!("{build:?}.plog"), build);
        for _ in 0..2 {
            let update = play.console.stop_in_update().unwrap();
            play.poll();
            play.console.finish(update).unwrap();
        }
        play.poll();
        let recorded = play.recorder.stop_log().unwrap();
        assert_eq!((recorded.frames, recorded.missed), (2, 1), "{build:?}");
    }
}

#[test]
fn a_game_that_never_rests_is_still_followed_with_every_second_frame_missed() {
    let sandbox = Sandbox::new();
    for build in BUILDS {
        let mut play = run_at_a_bad_wall(&sandbox, &format!("{build:?}.plog"), build);
        let mut update = play.console.stop_in_update().unwrap();
        play.poll();
        std::thread::sleep(plumb64::game::PAUSED_AFTER);
        for _ in 0..12 {
            play.console.finish(update).unwrap();
            update = play.console.stop_in_update().unwrap();
            play.poll();
        }
        assert_eq!(kinds(&mut play), ["wall-clip"], "{build:?}");
        let recorded = play.recorder.stop_log().unwrap();
        assert_eq!((recorded.frames, recorded.missed), (7, 6), "{build:?}");
    }
}

#[test]
fn the_main_job_runs_in_either_order() {
    for build in ["oot", "mm"] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.stand_in(&format!("--build {build} --fps 100"));
        assert_eq!(sandbox.json("info")["game"], build);
        let recorder =
            Owned(sandbox.command("record a.plog").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        until("a fall in the log", || sandbox.run("report a.plog --json").out.contains("fell-through"));
        drop(recorder);

        assert_eq!(sandbox.run("check").code, 1);
        sandbox.ok("fix");
        sandbox.ok("check");
        until("a lap", || game.count("laps") > 0);
        game.order("pause");
        sandbox.ok("warp 10 50 20");
        assert_eq!(sandbox.json("info")["player_position"], serde_json::json!([10.0, 50.0, 20.0]));
        game.assert_unharmed();
    }
}

#[test]
fn a_lease_and_a_stop_begin_at_the_end_of_a_frame_and_not_at_the_rise_of_the_counter() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--build mm");
    game.order("busy");
    let attached = attach(&Source::Pid(game.pid), &Profiles::with_folder(None).unwrap(), None).unwrap();
    let timing = Timing::of(&attached).unwrap();
    let is_between_frames = || timing.thread().unwrap().is_between_frames(&attached).unwrap();
    until("a lease that lasts", || {
        let Some(lease) = timing.lease().unwrap() else { return false };
        let was_between_frames = is_between_frames();
        let is_valid = lease.is_valid().unwrap();
        assert!(was_between_frames || !is_valid);
        is_valid
    });
    // On a busy machine, the next frame may have begun by the time of the stop.
    until("a stop between frames", || timing.stop(Window::Waiting).is_ok_and(|_stop| is_between_frames()));
}

#[test]
fn the_end_of_a_frame_is_seen_in_a_game_that_was_attached_in_mid_update() {
    let sandbox = Sandbox::new();
    let mut stand_in = sandbox.stand_in("--build mm");
    stand_in.order("pause-mid");
    let game = stand_in.attach();
    let thread = Timing::of(&game).unwrap().thread().unwrap();
    assert!(!thread.is_between_frames(&game).unwrap());
    stand_in.order("pause");
    assert!(thread.is_between_frames(&game).unwrap());
}
