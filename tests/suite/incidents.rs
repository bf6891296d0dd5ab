//! Incidents with no log being written, crashes, and a player who is stuck.

use crate::support::play::Play;
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::collision::surface::EXIT;
use plumb64::demo::{Builder, DemoScene, garden, tower};
use plumb64::formats::image;
use plumb64::game::{AttachedGame, GameSnapshot, Profiles};
use plumb64::playtest::{Recorder, Summary};
use serde_json::Value;
use std::process::Stdio;
use std::time::Duration;

fn kinds(report: &Value) -> Vec<&str> {
    report["incidents"].as_array().into_iter().flatten().map(|incident| incident["kind"].as_str().unwrap()).collect()
}

#[test]
fn the_dashboard_catches_a_fall_and_a_mark_before_it_records_and_then_writes_them() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "demo --no-explore --tester Ann", (160, 48), &[("NO_COLOR", "1")]);
    terminal.shows("DEMO").press("6").shows("fell-through").press("mbefore the log\r").shows("Marked");
    terminal.press("N").shows("Tower Yard").press("R\r").shows("REC").press("\x03").ends_cleanly();
    let report = sandbox.json("report playtest.plog");
    let first = &report["incidents"][0];
    assert!(first["kind"] == "fell-through" && first["tester"] == "Ann" && first["scene_id"] == 0xD0, "{first}");
    assert!(kinds(&report).contains(&"mark") && report["scenes"][0]["frames"].as_u64() > Some(0));
}

#[test]
fn the_backlog_keeps_the_latest_within_its_limits_and_goes_into_one_log_only() {
    let sandbox = Sandbox::new();
    let mut play = Play::with_no_log(garden());
    play.run(80);
    assert_eq!(play.take().len(), 1);
    play.reload(tower(), 100);
    let chain = play.console.chain().unwrap();
    let game = AttachedGame { ram: play.console.ram.clone(), origin: Default::default(), chain };
    let mut snapshot = snapshot_of(&game);
    for _ in 0..37_000 {
        snapshot.frame_status.frames += 1;
        play.recorder.observe(&snapshot, &game);
    }
    play.recorder.start_log(&sandbox.path("a.plog"), None).unwrap();
    assert_eq!(play.recorder.stop_log().unwrap().frames, 36_000);
    let mut summary = Summary::default();
    summary.add("a", &sandbox.read("a.plog")).unwrap();
    assert!(summary.scenes.len() == 64 && summary.scenes[0].incidents.len() == 1);

    (0..1100).for_each(|number| play.mark(&number.to_string()));
    assert!(play.recorder.start_log(&sandbox.path("a.plog"), None).is_err());
    play.recorder.start_log(&sandbox.path("b.plog"), None).unwrap();
    let second = play.recorder.stop_log().unwrap();
    assert_eq!((second.frames, second.incidents.len()), (0, 1000));
    assert_eq!(second.incidents[0].note.as_deref(), Some("100"));
}

#[test]
fn a_fault_and_a_hang_are_crashes_once_each() {
    for (order, words) in [
        ("fault", "crashed (a read of a bad address"),
        ("fault-loading", "crashed (a read of a bad address"),
        ("hang", "hung"),
    ] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.stand_in("");
        game.order("next");
        let _recorder =
            Owned(sandbox.command("record a.plog").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let report = || serde_json::from_str(&sandbox.run("report a.plog --json").out).unwrap_or(Value::Null);
        until("frames", || report()["frames"].as_u64() > Some(0));
        game.order(order);
        until("the crash", || !kinds(&report()).is_empty());
        let frames = report()["frames"].as_u64();
        game.order("reload");
        until("more frames", || report()["frames"].as_u64() > frames);
        let report = report();
        assert_eq!(kinds(&report), ["crash"], "{order}");
        let found = &report["incidents"][0]["diagnosis"];
        assert!(found["message"].as_str().unwrap().contains(words) && found["triangles"][0].is_u64(), "{found}");
    }
}

fn snapshot_of(game: &AttachedGame) -> GameSnapshot {
    GameSnapshot::read(game, &Profiles::default()).unwrap()
}

#[test]
fn a_pause_is_no_crash_however_long_and_wherever_it_falls() {
    let sandbox = Sandbox::new();
    for order in ["pause", "pause-mid"] {
        let mut stand_in = sandbox.stand_in("");
        stand_in.order("next");
        stand_in.run_frames(2);
        stand_in.order(order);
        let (game, mut recorder) = (stand_in.attach(), Recorder::default());
        let mut snapshot = snapshot_of(&game);
        for tenths in 0..6000 {
            snapshot.frame_status.still = Duration::from_millis(100 * tenths);
            assert_eq!(recorder.observe(&snapshot, &game), None);
        }
        stand_in.order("menu");
        assert_eq!(recorder.observe_no_scene(), None);
        stand_in.order("fault");
        assert!(recorder.observe_no_scene().is_some());
    }
}

/// The bytes are those that zeldaret/oot's thread had after the yard's exit 5, when the next scene faulted as it loaded.
#[test]
fn the_whole_engines_fault_after_the_yards_bad_exit_names_it() {
    let sandbox = Sandbox::new();
    let yard = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/yard-faulty/yard_scene_col.c");
    sandbox.write("yard.c", std::fs::read(yard).unwrap());
    sandbox.ok("load yard.c --file @engine/engine-oot-standing.ram.gz --output a.gz");
    let game = game_of(&image::gunzip(&sandbox.read("a.gz")).unwrap());
    let (mut recorder, mut snapshot) = (Recorder::default(), snapshot_of(&game));
    let player = snapshot.player.as_mut().unwrap();
    (player.position, player.floor) = ([-402.0, -120.0, 100.0], Some(plumb64::collision::queries::Touch::Scene(24)));
    assert_eq!((recorder.observe(&snapshot, &game), recorder.observe_no_scene()), (None, None));

    let thread = plumb64::game::GameThread::find(&game.ram, &game.chain).unwrap().unwrap().at;
    let [state, exception] =
        ["0001000200000004", "2000ff03800681cc0000000800000000"].map(|it| hex::decode(it).unwrap());
    game.ram.write([(thread + 0x10, &state[..]), (thread + 0x118, &exception[..])]).unwrap();
    let crash = recorder.observe_no_scene().unwrap();
    let found = crash.diagnosis.unwrap();
    assert_eq!((crash.kind.name(), found.cause.name(), found.exit), ("crash", "bad-exit", Some(5)));
    assert_eq!((found.triangles, found.pin), (vec![24, 25], [-402.0, -120.0, 100.0]));
    assert!(found.message.contains("past the scene's exit list"), "{}", found.message);
    assert_eq!(recorder.observe_no_scene(), None);
}

/// He runs off a ledge into a square pit, and then at its walls in turn, or stands still.
fn kinds_in_a_pit(depth: i16, has_an_exit: bool, tries: bool) -> Vec<&'static str> {
    let mut b = Builder::default();
    b.surface(&[]).floor([-300, 0], [0, 300], 0);
    b.floor([0, 0], [260, 300], -depth);
    let corners = [[0, 0], [300, 0], [300, 300], [0, 300]];
    for k in 0..4 {
        b.wall(corners[k], corners[(k + 1) % 4], [-depth, if k == 3 { 0 } else { 300 }]);
    }
    b.surface(&[(EXIT, has_an_exit.into())]).floor([260, 0], [300, 100], -depth);
    b.surface(&[]).floor([260, 100], [300, 300], -depth);
    let mut play = Play::with_no_log(DemoScene { mesh: b.finish(), platform: None, ..tower() });
    play.send([-60.0, 0.0, 200.0], [150.0, 200.0]);
    play.console.walker.start[1] = -1000.0;
    play.run(40);
    for to in [[150.0, 900.0], [900.0, 200.0], [100.0, -900.0], [100.0, 900.0], [-900.0, 200.0]].repeat(3) {
        if tries {
            play.console.walker.route = vec![to];
        }
        play.run(30);
    }
    play.take().into_iter().map(|(kind, _)| kind).collect()
}

#[test]
fn he_is_stuck_only_in_a_pit_that_he_tries_to_leave_and_cannot() {
    assert_eq!(kinds_in_a_pit(200, false, true), ["stuck"]);
    assert_eq!(kinds_in_a_pit(90, false, true), [""; 0]);
    assert_eq!(kinds_in_a_pit(200, true, true), [""; 0]);
    assert_eq!(kinds_in_a_pit(200, false, false), [""; 0]);
}

#[test]
fn he_is_stuck_if_he_hangs_in_the_air_unless_the_pause_menu_holds_him_or_he_swims() {
    let game = game_of(&ram("engine/engine-oot-standing"));
    for (shakes_by, state, expected) in [(0.5, 0, 1), (0.0, 0, 0), (0.5, 1 << 27, 0)] {
        let (mut recorder, mut snapshot, mut stuck) = (Recorder::default(), snapshot_of(&game), 0);
        let [x, y, z] = snapshot.player.unwrap().position;
        for frame in 0..400 {
            let player = snapshot.player.as_mut().unwrap();
            (player.previous, player.on_ground, player.state[0]) = (Some(player.position), false, state);
            player.position = [x, y + 30.0 + shakes_by * (frame % 2) as f32, z];
            snapshot.frame_status.frames += 1;
            stuck += recorder.observe(&snapshot, &game).filter(|it| it.kind.name() == "stuck").iter().count();
        }
        assert_eq!(stuck, expected, "{shakes_by} {state:#x}");
    }
}
