//! The recorder, its incidents and its report.

use crate::support::play::Play;
use crate::support::*;
use plumb64::collision::surface::{FLOOR_PROPERTY, WALL_TYPE};
use plumb64::demo::{Builder, DemoScene, garden, tower};
use plumb64::game::player::{CRAWLING, IN_DOOR};
use plumb64::playtest::Summary;
use plumb64::{Plane, Triangle};

/// A lane along x for each event. It is 200 wide, and has its obstacle at x = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lane {
    BadFloor(usize),
    BadWall(usize),
    Ledge,
    Pit,
    Chasm,
    VoidOut,
    Door,
    Crawlspace,
    Curtain,
    FalseFloor,
    Warp,
    State,
}

/// Returns the level, and each lane's obstacle.
fn course(lanes: &[Lane]) -> (DemoScene, Vec<usize>) {
    let (mut b, mut obstacles) = (Builder::default(), Vec::new());
    for (lane, z) in lanes.iter().zip((0..).step_by(300)) {
        b.surface(&[]).floor([-300, z], [0, z + 200], 0);
        b.floor([if *lane == Lane::Chasm { 70 } else { 200 }, z], [500, z + 200], 0);
        if matches!(lane, Lane::Ledge | Lane::Pit | Lane::VoidOut) {
            b.wall([200, z], [200, z + 200], [-500, 0]);
        }
        let floor = |b: &mut Builder, y: i16| b.floor([0, z], [200, z + 200], y);
        obstacles.push(match lane {
            Lane::Ledge => floor(&mut b, -100),
            Lane::Pit => floor(&mut b, -500),
            Lane::Chasm => 0,
            Lane::VoidOut => floor(b.surface(&[(FLOOR_PROPERTY, 12)]), -300),
            Lane::BadFloor(_) => floor(&mut b, 0),
            Lane::FalseFloor => [floor(&mut b, 0), floor(&mut b, -100)][0],
            _ => [
                floor(&mut b, 0),
                b.surface(&[(WALL_TYPE, if *lane == Lane::Crawlspace { 5 } else { 0 })]).wall(
                    [0, z],
                    [0, z + 200],
                    [0, 200],
                ),
            ][1],
        });
    }
    let mut mesh = b.finish();
    let spoil = |triangle: &mut Triangle, how: usize| {
        let Plane { normal, dist } = triangle.plane;
        triangle.plane = [
            Plane::default(),
            Plane { normal, dist: dist + 400 },
            Plane { normal: normal.map(|v| -v), dist },
            Plane { normal: [0, 0, 32767], dist: 900 },
        ][how];
    };
    for (lane, &first) in lanes.iter().zip(&obstacles) {
        mesh.triangles[first..first + 2].iter_mut().for_each(|triangle| match *lane {
            Lane::BadFloor(how) | Lane::BadWall(how) => spoil(triangle, how),
            Lane::Curtain | Lane::FalseFloor => triangle.words[0] |= 0x4000,
            _ => {}
        });
    }
    (DemoScene { id: 1, mesh, start: [-100.0, 0.0, 100.0], route: Vec::new(), platform: None }, obstacles)
}

#[test]
fn twenty_faults_are_caught_with_their_triangle_and_two_hundred_innocent_events_are_not() {
    use Lane::*;
    let lanes: Vec<Lane> = (0..4)
        .flat_map(|how| [BadFloor(how), BadWall(how)])
        .chain([Ledge, Pit, Chasm, VoidOut, Door, Crawlspace, Curtain, FalseFloor, Warp, State])
        .collect();
    let (sandbox, (level, obstacles), mut random) = (Sandbox::new(), course(&lanes), fastrand::Rng::with_seed(8));
    let mut play = Play::new(&sandbox, "log", level);
    let mut events: Vec<usize> = (0..8).cycle().take(20).chain((8..18).cycle().take(200)).collect();
    random.shuffle(&mut events);
    for k in events {
        let (lane, side) = (lanes[k], random.usize(..2));
        let z = 300.0 * k as f32 + [160.0, 5.0][side] + random.f32() * 5.0;
        play.send([-60.0 - random.f32() * 7.0, 0.0, z], [400.0, z]);
        play.run(8);
        match lane {
            Ledge | Chasm => play.console.walker.jump(&play.console.ram).unwrap(),
            Door => play.console.walker.state[0] = IN_DOOR,
            Crawlspace => play.console.walker.state[1] = CRAWLING,
            Warp => play.send([30.0, 0.0, z], [100.0, z]),
            State => {
                // A state from beyond the wall is loaded while he stands before it.
                play.send([10.0, 0.0, z], [100.0, z]);
                let state = play.console.save().unwrap();
                play.send([-10.0, 0.0, z], [-10.0, z]);
                play.run(3);
                play.console.restore(&state).unwrap();
            }
            _ => {}
        }
        play.run(if matches!(lane, BadFloor(_) | Pit | VoidOut) { 36 } else { 24 });
        let causes: Vec<bool> = play.incidents.iter().map(|incident| incident.cause.is_some()).collect();
        let expected = match lane {
            BadFloor(_) => vec![("fell-through", vec![obstacles[k] + side])],
            BadWall(_) => vec![("wall-clip", vec![obstacles[k] + side])],
            _ => Vec::new(),
        };
        assert_eq!((play.take(), causes), (expected.clone(), vec![true; expected.len()]), "{lane:?}");
    }
}

#[test]
fn leaving_the_world_and_standing_on_a_fault_are_each_told_once() {
    let sandbox = Sandbox::new();
    let (mut level, _) = course(&[Lane::Ledge, Lane::Ledge]);
    level.mesh.triangles[8].plane.dist = -14;
    let mut play = Play::new(&sandbox, "log", level);
    play.send([-150.0, 0.0, 180.0], [-150.0, 250.0]);
    play.run(40);
    assert_eq!(play.take(), [("no-floor", vec![0])]);
    play.send([-280.0, 0.0, 100.0], [-900.0, 100.0]);
    play.run(40);
    assert_eq!(play.take(), [("out-of-bounds", vec![0])]);
    play.send([-280.0, 0.0, 480.0], [-200.0, 480.0]);
    play.run(40);
    assert_eq!(play.take(), [("on-finding", vec![8])]);
}

#[test]
fn an_hour_makes_a_small_log_and_a_log_cut_at_any_byte_opens() {
    let sandbox = Sandbox::new();
    let mut play = Play::new(&sandbox, "hour.plog", garden());
    play.run(200);
    let start = sandbox.read("hour.plog");
    let mut last = (0, 0);
    for cut in 0..=start.len() {
        let mut summary = Summary::default();
        summary.add("cut", &start[..cut]).unwrap();
        let now = summary.scenes.first().map_or((0, 0), |scene| (scene.frames, scene.incidents.len()));
        assert!(now >= last);
        last = now;
    }
    assert!(last.0 > 150 && last.1 == 3, "{last:?}");
    for minute in 0..60 {
        play.enter(if minute % 6 == 0 { garden() } else { tower() });
        play.run(1200);
    }
    drop(play);
    let size = sandbox.read("hour.plog").len();
    println!("an hour takes {size} bytes");
    assert!(size < 5_000_000);
    assert_eq!(sandbox.json("report hour.plog")["frames"], 72_200);
}

#[test]
fn a_reloaded_mesh_is_stored_as_its_difference_however_it_is_renumbered() {
    let sandbox = Sandbox::new();
    let mut play = Play::new(&sandbox, "a.plog", DemoScene { mesh: hills(30), ..tower() });
    play.run(1);
    let whole = sandbox.read("a.plog").len();
    play.reload(play.console.level.clone(), 20);
    let last = play.console.level.mesh.clone();
    play.enter(garden());
    play.run(1);
    drop(play);
    let log = sandbox.read("a.plog");
    assert!(log.len() < 2 * whole, "{} bytes, and {whole} for one mesh", log.len());
    let mut summary = Summary::default();
    summary.add("a", &log).unwrap();
    let meshes: Vec<_> = summary.scenes.iter().filter_map(|scene| scene.mesh.as_deref()).collect();
    assert!(summary.scenes.len() == 22 && meshes == [&last, &garden().mesh]);
}

/// More records than the reader once kept, in meshes that pack far better than frames do.
#[test]
fn a_version_1_log_of_many_whole_meshes_opens() {
    let mut mesh = hills(2);
    mesh.triangles.resize(30_000, mesh.triangles[0]);
    let zscene = hex::encode(plumb64::write_mesh(&mesh, plumb64::Format::Zscene, "").unwrap());
    let member = |record: serde_json::Value| plumb64::formats::image::gzip(record.to_string().as_bytes());
    let mut log = member(serde_json::json!({"start": {"format": "plumb64-playtest", "version": 1, "time": 0}}));
    log.extend(member(serde_json::json!({"mesh": {"id": "a", "zscene": zscene}})).repeat(150));
    log.extend(member(serde_json::json!({"scene": {"game": "oot", "scene_id": 1, "name": null, "mesh": "a"}})));
    let mut summary = Summary::default();
    summary.add("old", &log).unwrap();
    assert!(summary.scenes[0].mesh.as_deref() == Some(&mesh));
}

#[test]
fn the_stand_in_runs_down_stairs_and_off_a_ledge_exactly_as_link_does() {
    let sandbox = Sandbox::new();
    for (name, first, frames) in [("oot-adult-stairs-down-15", 9, 30), ("oot-adult-fault-low-plane", 6, 28)] {
        let trace = trace::Trace::read(name);
        let path: Vec<[f32; 3]> =
            trace.rows().iter().map(|row| ["x", "y", "z"].map(|axis| row[axis].parse().unwrap())).collect();
        let mesh = plumb64::read_mesh(golden(&format!("engine/{}.zscene", trace.scene)), &Default::default()).unwrap();
        let mut play = Play::new(&sandbox, name, DemoScene { mesh, ..tower() });
        let [x, y, z] = path[first];
        play.send([x, y, z], [x, z - 1000.0]);
        play.console.walker.start[1] = -1000.0;
        for wanted in &path[first + 1..][..frames] {
            play.run(1);
            assert_eq!(play.position(), *wanted, "{name}");
        }
    }
}

#[test]
fn record_follows_a_restart_counts_missed_frames_and_never_overwrites() {
    let sandbox = Sandbox::new();
    // Far faster than the recorder polls.
    let game = sandbox.stand_in("--fps 1000");
    let recorder = Owned(
        sandbox
            .command("record a.plog")
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    let report = || serde_json::from_str(&sandbox.run("report a.plog --json").out).unwrap_or(serde_json::Value::Null);
    until("missed frames", || report()["missed_frames"].as_u64() > Some(0));
    drop(game);
    let mut game = sandbox.stand_in("");
    game.order("next");
    until("the second game", || report()["scenes"][1]["frames"].as_u64() > Some(0));
    drop(recorder);
    let log = sandbox.read("a.plog");
    sandbox.refuses("record a.plog", "never overwritten");
    assert_eq!(sandbox.read("a.plog"), log);
    sandbox.refuses("report @oot-courtyard.ram.gz --json", "not a playtest log");
}

#[test]
fn a_note_that_is_not_utf8_is_kept_and_so_are_those_after_it() {
    use std::io::Write;
    use std::process::Stdio;
    let sandbox = Sandbox::new();
    let _game = sandbox.stand_in("");
    let mut command = sandbox.command("record a.plog");
    let mut recorder =
        Owned(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let report = || sandbox.run("report a.plog --json").out;
    until("a frame", || serde_json::from_str::<serde_json::Value>(&report()).is_ok_and(|log| log["frames"] != 0));
    recorder.0.stdin.as_mut().unwrap().write_all(b"caf\xE9\r\nthe stairs\n").unwrap();
    until("both marks", || ["\"caf\u{FFFD}\"", "\"the stairs\""].iter().all(|note| report().contains(note)));
}

/// Two testers' logs, with falls at one place and a note that is markup.
pub fn two_logs(sandbox: &Sandbox) {
    for name in ["ann.plog", "bo.plog"] {
        let mut play = Play::with_no_log(garden());
        play.recorder.start_log(&sandbox.path(name), Some(name.into())).unwrap();
        play.run(3);
        play.mark("<img src=x onerror=alert(1)> </script>");
        play.run(70);
        play.enter(tower());
        play.run(300);
    }
}

#[test]
fn logs_merge_into_one_page() {
    let sandbox = Sandbox::new();
    two_logs(&sandbox);
    let report = sandbox.json("report ann.plog bo.plog --output page.html");
    let fall = &report["incidents"][1];
    assert_eq!((report["incidents"].as_array().unwrap().len(), report["scenes"].as_array().unwrap().len()), (4, 2));
    assert!(fall["kind"] == "fell-through" && fall["scene_id"] == 0xD0 && fall["triangles"][0] == 71, "{fall}");
    let page = sandbox.text("page.html");
    assert!(
        page.contains("&lt;img src=x")
            && !page.contains("<img")
            && !page.contains("http://")
            && page.contains(fall["warp"].as_str().unwrap())
    );
}
