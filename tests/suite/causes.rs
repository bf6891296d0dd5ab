//! What a report says of each fall: its place, its cause, its build and who met it.

use crate::support::play::Play;
use crate::support::*;
use plumb64::collision::WaterBox;
use plumb64::demo::{Builder, DemoScene, tower};
use plumb64::game::AttachedGame;
use plumb64::level::{SceneHeader, Spawn};
use plumb64::playtest::Recorder;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

pub fn yard_logs() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["yard-falls.plog", "yard-other-build.plog"] {
        sandbox
            .write(name, std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).unwrap());
    }
    sandbox
}

pub fn each(list: &Value, pick: impl Fn(&Value) -> Value) -> Value {
    list.as_array().unwrap().iter().map(pick).collect()
}

fn rounded(point: &Value) -> Value {
    each(point, |v| json!(v.as_f64().unwrap().round() as i64))
}

#[test]
fn the_five_falls_in_the_yard_have_their_pins_and_causes() {
    let report = yard_logs().json("report yard-falls.plog");
    let told = each(&report["incidents"], |fall| {
        let found = &fall["diagnosis"];
        json!([found["cause"], rounded(&fall["pin"]), found["triangles"], found["width"]])
    });
    let flipped = json!(["flipped-face", [-100, -120, 200], [54, 55], null]);
    let expected = json!([
        flipped,
        ["missing-floor", [-300, -120, 400], [35, 44, 56], 200.0],
        ["slit", [3, -120, -200], [51, 62], 6.0],
        ["slit", [-188, -120, -200], [41, 50], 25.0],
        flipped,
    ]);
    assert_eq!(told, expected);
    let first = &report["incidents"][0];
    assert_eq!(json!([first["position"], first["triangles"]]), json!([[-100.0, -333.5, 226.4], [52]]));
    assert_eq!(each(&report["causes"], |cause| cause["incidents"].clone()), json!([2, 1, 1, 1]));
}

#[test]
fn builds_of_one_scene_stay_apart() {
    let sandbox = yard_logs();
    let report = sandbox.json("report yard-falls.plog yard-other-build.plog");
    let scenes = each(&report["scenes"], |scene| json!([scene["scene_id"], scene["frames"]]));
    assert_eq!(scenes.as_array().unwrap().len(), 4, "{scenes}");
    assert_eq!(report["scenes"][0], sandbox.json("report yard-falls.plog")["scenes"][0]);
    let (first, last) = (&report["incidents"][0], &report["incidents"][5]);
    assert!(first["pin"] == last["pin"] && first["build"] != last["build"], "{first} {last}");
    assert_eq!(
        each(&report["causes"], |cause| json!(cause["testers"].as_array().unwrap().len())),
        json!([1, 1, 1, 1, 1])
    );
}

#[test]
fn the_page_has_the_leaks_that_nobody_met() {
    let report = yard_logs().json("report yard-falls.plog --output page.html");
    let leaks = each(&report["scenes"][0]["unmet_leaks"], |leak| leak["triangles"].clone());
    let has = |triangle: u64| {
        leaks.as_array().unwrap().iter().any(|leak| leak.as_array().unwrap().contains(&json!(triangle)))
    };
    // The south edge, the slot in the north wall and the east wall.
    assert!(leaks.as_array().unwrap().len() == 3 && has(68) && has(102) && has(106), "{leaks}");
}

/// The water of room 1 stands over the pen's walls, so only from that room does he swim out.
#[test]
fn the_reports_walk_counts_only_the_water_of_the_room_that_he_is_in() {
    let report_with_a_spawn_in = |room: Option<u8>| {
        let (sandbox, mut mesh) = (Sandbox::new(), crate::exploring::pen(400, 100));
        mesh.water_boxes.push(WaterBox { corner: [-300, 700, -300], size: [600, 600], properties: 1 << 13 });
        let mut play = Play::with_no_log(DemoScene { mesh, start: [0.0; 3], route: Vec::new(), platform: None, id: 1 });
        play.run(3);
        let mut snapshot = play.poll();
        let spawns = Some(Vec::from_iter(room.map(|_| Spawn { position: [0; 3], yaw: 0, room, ..Spawn::default() })));
        Arc::make_mut(&mut snapshot.checked).scene.level.headers = vec![SceneHeader { spawns, ..Default::default() }];
        let mut recorder = Recorder::default();
        recorder.start_log(&sandbox.path("a.plog"), None).unwrap();
        let game = AttachedGame {
            ram: play.console.ram.clone(),
            origin: Default::default(),
            chain: play.console.chain().unwrap(),
        };
        recorder.observe(&snapshot, &game);
        recorder.stop_log().unwrap();
        let leaks = sandbox.json("report a.plog --output page.html")["scenes"][0]["unmet_leaks"].clone();
        (leaks.as_array().map(|leaks| !leaks.is_empty()), sandbox.text("page.html").contains("No log tells its rooms"))
    };
    assert_eq!(report_with_a_spawn_in(Some(0)), (Some(false), false));
    assert_eq!(report_with_a_spawn_in(Some(1)), (Some(true), false));
    assert_eq!(report_with_a_spawn_in(None), (Some(false), true));
}

pub fn yard() -> DemoScene {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/yard-faulty/yard_scene_col.c");
    let mesh = plumb64::read_mesh(path, &Default::default()).unwrap();
    DemoScene { id: 0x55, mesh, start: [100.0, -120.0, 100.0], route: Vec::new(), platform: None }
}

#[test]
fn the_yards_walls_are_named_as_they_let_him_out() {
    let mut play = Play::with_no_log(yard());
    for (start, to, expected) in [
        ([520.0, 100.0], [900.0, 100.0], json!(["flipped-face", [600, -120, 100], [106, 107], null])),
        ([100.0, 520.0], [100.0, 900.0], json!(["open-wall", [100, -120, 600], [68], null])),
        ([5.0, -520.0], [5.0, -900.0], json!(["open-wall", [5, -120, -600], [102, 105], 50.0])),
    ] {
        play.send([start[0], -120.0, start[1]], to);
        play.run(45);
        let found = json!(play.incidents.drain(..).map(|incident| incident.diagnosis).collect::<Vec<_>>());
        let told = each(&found, |it| json!([it["cause"], rounded(&it["pin"]), it["triangles"], it["width"]]));
        assert_eq!(told, json!([expected]));
    }
}

#[test]
fn a_sharp_corner_is_a_clip_and_his_way_back_in_is_no_flipped_face() {
    let [a, b, c] = [[0, 0], [600, 0], [600, 100]];
    let mut builder = Builder::default();
    builder.floor([-300, -300], [900, 400], 0);
    let [south, ..] = [[a, b], [b, c], [c, a]].map(|[from, to]| builder.wall(from, to, [0, 300]));
    let mut play = Play::with_no_log(DemoScene { mesh: builder.finish(), platform: None, ..tower() });
    play.send([500.0, 0.0, 40.0], [-200.0, -16.0]);
    play.run(48);
    assert!(play.position()[2] < 0.0, "the corner squeezes him out");
    play.run(4);
    assert!(play.position()[2] > 0.0, "he comes back through the same wall, and is out of the other at once");
    for (to, frames) in [([-200.0, -16.0], 40), ([400.0, -100.0], 75), ([400.0, 40.0], 20)] {
        play.console.walker.route = vec![to];
        play.run(frames);
    }
    assert!(play.position()[2] > 10.0, "he walks in from behind: {:?}", play.position());
    let found = json!(play.incidents.drain(..).map(|incident| incident.diagnosis).collect::<Vec<_>>());
    assert_eq!(each(&found, |it| json!([it["cause"], it["triangles"]])), json!([["clip", [south]]]));
}

#[test]
fn nobody_is_told_to_flip_a_sound_wall_that_was_crossed_from_behind() {
    let log = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/moves/wall-from-behind.plog");
    let sandbox = Sandbox::new();
    sandbox.write("a.plog", std::fs::read(log).unwrap());
    let report = sandbox.json("report a.plog --output page.html");
    let told = each(&report["causes"], |it| json!([it["cause"], it["triangles"], it["command"]]));
    assert_eq!(told, json!([["one-sided", [12], null]]));
    assert!(!report.to_string().contains("flip") && !sandbox.text("page.html").contains("flip"));
}

#[test]
fn the_side_of_a_thin_wall_that_faces_its_other_side_is_to_be_flipped() {
    let mut b = Builder::default();
    b.floor([-300, -300], [300, 300], 0);
    let [near, _] = [0, 4].map(|z| b.wall([-200, z], [200, z], [0, 200]));
    let mut play = Play::with_no_log(DemoScene { mesh: b.finish(), platform: None, ..tower() });
    play.send([0.0, 0.0, -100.0], [0.0, 200.0]);
    play.run(30);
    let found = play.incidents[0].diagnosis.clone().unwrap();
    assert_eq!(found.command.unwrap(), ["flip", &format!("{near}-{}", near + 1)]);
}

#[test]
fn the_command_that_a_fall_is_given_is_checks_and_ends_the_fall() {
    let sandbox = Sandbox::new();
    let falls = |mesh: plumb64::Mesh| {
        let [x, y, z] = plumb64::collision::centre(mesh.corners(17).unwrap());
        let mut play = Play::new(&sandbox, "a.plog", DemoScene { mesh, platform: None, ..tower() });
        play.send([x, y + 30.0, z], [x, z]);
        play.run(30);
        drop(play);
        let causes = sandbox.json("report a.plog")["causes"].clone();
        std::fs::remove_file(sandbox.path("a.plog")).unwrap();
        each(&causes, |cause| json!([cause["cause"], cause["command"]]))
    };
    let park = plumb64::read_mesh(golden("engine/park-faulty.zscene"), &Default::default()).unwrap();
    assert_eq!(falls(park), json!([["flipped-face", ["fix", "16-17"]]]));
    sandbox.ok("fix 16-17 --file @engine/park-faulty.zscene --output mended.zscene");
    assert_eq!(falls(sandbox.mesh("mended.zscene")), json!([]));
}

#[test]
fn a_slit_is_measured_whichever_way_it_runs() {
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..40 {
        let (width, angle) = (random.f32() * 24.0 + 8.0, random.f32() * std::f32::consts::TAU);
        let turned = |x: f32, z: f32| [x * angle.cos() - z * angle.sin(), x * angle.sin() + z * angle.cos()];
        let mut b = Builder::default();
        for [x0, z0, x1, z1] in [[-400.0, -200.0, 400.0, 0.0], [-400.0, 0.0, 0.0, 700.0], [width, 0.0, 400.0, 700.0]] {
            let corners = [turned(x0, z0), turned(x0, z1), turned(x1, z1), turned(x1, z0)];
            b.quad(corners.map(|[x, z]| [x.round() as i16, 0, z.round() as i16]));
        }
        let mut play = Play::with_no_log(DemoScene { mesh: b.finish(), platform: None, ..tower() });
        let [x, z] = turned(width / 2.0, -60.0);
        play.send([x, 0.0, z], turned(width / 2.0, 600.0));
        play.run(45);
        let found = play.incidents[0].diagnosis.clone().unwrap();
        assert!(found.cause.name() == "slit" && (found.width.unwrap() - width).abs() < 1.5, "{width}: {found:?}");
    }
}

/// Ann and `<b>Bo</b>` go off the south edge. Ann also goes through the east wall three times, and marks a place.
pub fn two_testers(sandbox: &Sandbox) {
    for (name, tester, east) in [("a.plog", "Ann", 2), ("b.plog", "<b>Bo</b>", 0), ("c.plog", "Ann", 1)] {
        let mut play = Play::with_no_log(yard());
        play.recorder.start_log(&sandbox.path(name), Some(tester.into())).unwrap();
        for _ in 0..east {
            play.send([520.0, -120.0, 100.0], [900.0, 100.0]);
            play.run(45);
        }
        play.send([100.0, -120.0, 520.0], [100.0, 900.0]);
        if name == "c.plog" {
            play.run(2);
            play.mark("here");
        } else {
            play.run(45);
        }
    }
}

#[test]
fn causes_are_ranked_by_their_testers_before_their_incidents() {
    let (sandbox, before) = (Sandbox::new(), std::time::UNIX_EPOCH.elapsed().unwrap().as_secs());
    two_testers(&sandbox);
    let report = sandbox.json("report a.plog b.plog c.plog");
    let ranked = each(&report["causes"], |cause| json!([cause["cause"], cause["testers"], cause["incidents"]]));
    assert_eq!(ranked, json!([["open-wall", ["Ann", "<b>Bo</b>"], 2], ["flipped-face", ["Ann"], 3]]));
    let first = &report["incidents"][0];
    assert!(first["tester"] == "Ann" && first["time"].as_u64() >= Some(before), "{first}");
    let said = sandbox.ok("report a.plog b.plog c.plog --output page.html").out;
    assert!(said.starts_with("1. open-wall at 100 -120 600, triangle 68"), "{said}");
    assert!(sandbox.text("page.html").contains("&lt;b&gt;Bo") && !sandbox.text("page.html").contains("<b>Bo"));
}

#[test]
fn floors_over_floors_get_maps_of_their_own() {
    let (sandbox, mut b) = (Sandbox::new(), Builder::default());
    for y in [0, 200, 400] {
        b.floor([-300, -300], [300, 300], y);
    }
    let level = DemoScene { mesh: b.finish(), start: [0.0, 200.0, 0.0], route: Vec::new(), platform: None, id: 1 };
    let mut play = Play::new(&sandbox, "a.plog", level);
    play.run(3);
    play.mark("on the middle floor");
    drop(play);
    sandbox.ok("report a.plog --output page.html");
    let page = sandbox.text("page.html");
    let maps: Vec<_> = page.split("<figure ").skip(1).map(|map| map.split("</figure>").next().unwrap()).collect();
    let holds = |words: &str| maps.iter().map(|map| map.contains(words)).collect::<Vec<_>>();
    assert_eq!(holds("class=\"spot\""), [false, true, false]);
    assert_eq!(holds("triangle 4:"), [true, false, false]);
}

#[test]
fn a_few_steps_on_a_large_floor_do_not_visit_all_of_it() {
    let sandbox = Sandbox::new();
    let level = DemoScene { mesh: crate::exploring::pen(2000, 2000), platform: None, ..tower() };
    let mut play = Play::new(&sandbox, "a.plog", level);
    play.send([-100.0, 0.0, 0.0], [100.0, 0.0]);
    play.run(30);
    drop(play);
    let scene = &sandbox.json("report a.plog --output page.html")["scenes"][0];
    assert_eq!(json!([scene["floors"], scene["floors_visited"]]), json!([2, 2]));
    assert!((0.001..0.01).contains(&scene["floor_visited"].as_f64().unwrap()), "{scene}");
    assert!(sandbox.text("page.html").contains(" 0% of the floor visited"));
}
