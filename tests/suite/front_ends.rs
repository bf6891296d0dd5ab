//! Every front end has the same findings, and writes only to the game that was chosen.

use crate::support::drawn::try_drawn;
use crate::support::served::{Served, inline};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::Mesh;
use plumb64::demo::Builder;
use serde_json::{Value, json};

const YARD: [[i16; 2]; 4] = [[-900, -500], [500, -500], [500, 900], [-900, 900]];

/// A yard around the stand-in's spawn with a slot in two opposite walls, and three faulty triangles high above it.
fn yard(has_second_slot: bool, has_second_bad_plane: bool) -> Mesh {
    let mut builder = Builder::default();
    for x in (-900..500).step_by(200) {
        for z in (-500..900).step_by(200) {
            builder.surface(&[]).floor([x, z], [x + 200, z + 200], 0);
        }
    }
    let [a, b, c, d] = YARD;
    let far_end = if has_second_slot { [-240, 900] } else { [-160, 900] };
    for (from, to) in [(a, [-240, -500]), ([-160, -500], b), (b, c), (c, [-160, 900]), (far_end, d), (d, a)] {
        builder.wall(from, to, [0, 300]);
    }
    for x in [-600, -200, 200] {
        builder.floor([x, 0], [x + 100, 100], 600);
    }
    let mut mesh = builder.finish();
    let last = mesh.triangles.len() - 1;
    mesh.triangles[last].plane.dist -= 50;
    mesh.triangles[last - 2].plane.dist -= if has_second_bad_plane { 50 } else { 0 };
    mesh.triangles.push(mesh.triangles[last - 4]);
    mesh
}

/// Each finding's rule and position.
fn places(findings: &Value) -> Vec<(String, [i64; 3])> {
    let place = |finding: &Value| {
        let position = [0, 1, 2].map(|k| finding["position"][k].as_f64().unwrap().round() as i64);
        (finding["rule"].as_str().unwrap_or("leak").to_owned(), position)
    };
    findings.as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_scene_with_settings_and_a_baseline_has_the_same_findings_everywhere() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--build oot");
    let source = game.source.clone();
    game.order("pause");
    sandbox.write("plumb64.toml", "version = 1\nallow = ['duplicate', 'bad-spawn']\nbaseline = 'known.json'");
    sandbox.save("yard.c", &yard(false, false));
    sandbox.ok(&format!("load yard.c {source}"));
    sandbox.ok(&format!("warp -440 0 300 {source}"));
    sandbox.ok(&format!("explore {source} --write-baseline known.json"));
    let accepted = places(&sandbox.json(&format!("explore {source} --no-baseline"))["findings"]);
    assert_eq!(accepted.iter().map(|(rule, _)| rule).collect::<Vec<_>>(), ["off-plane", "leak"]);

    sandbox.save("yard.c", &yard(true, true));
    let loaded = sandbox.json(&format!("load yard.c {source}"));
    let listed = places(&sandbox.json(&format!("explore {source}"))["findings"]);
    let [(_, plane), (_, leak)] = &listed[..] else { panic!("{listed:?}") };
    assert!(listed[0].0 == "off-plane" && plane[0] < 0 && listed[1].0 == "leak" && leak[2] > 800, "{listed:?}");
    assert_eq!(places(&loaded["findings"]["brought"]), listed[..1]);

    let mut served = Served::start(&sandbox, &source);
    let event = served.event("findings", |event| event["walked"] == true);
    assert_eq!((places(&event["findings"]), &event["in_baseline"]), (listed.clone(), &json!(2)));
    let sent = served.result("explore --from -440 0 300", &inline(&yard(true, true)));
    assert!(
        places(&sent["findings"]).iter().all(|(rule, at)| rule == "leak" && at[2] > 800) && sent["in_baseline"] == 1
    );
    drop(served);

    let mut terminal = Terminal::open(&sandbox, &source, (160, 40), &[]);
    terminal.shows("Findings").press("4").shows(&format!("{} {} {}", leak[0], leak[1], leak[2])).shows("Findings: 2");
    assert!(terminal.screen().contains("off-plane") && !terminal.screen().contains("duplicate"));
    terminal.press("q").ends_cleanly();

    sandbox.ok(&format!("overlay faults --once {source}"));
    let drawn = try_drawn(&game.attach()).unwrap().triangles;
    let is_marked = |at: &[i64; 3]| {
        let is_near = |corner: &[i16; 3]| (0..3).all(|k| (i64::from(corner[k]) - at[k]).abs() < 70);
        drawn.iter().any(|triangle| triangle.corners.iter().any(is_near))
    };
    assert!(listed.iter().all(|(_, at)| is_marked(at)) && !accepted.iter().any(|(_, at)| is_marked(at)));

    let mut recorder = Served::start(&sandbox, &format!("{source} --no-explore"));
    recorder.event("scene", |_| true);
    recorder.result("record play.plog", &Value::Null);
    game.order("resume");
    game.run_frames(5);
    game.order("pause");
    recorder.result("stop-recording", &Value::Null);
    let report = sandbox.json("report play.plog --output page.html");
    assert_eq!(places(&report["scenes"][0]["unmet_leaks"]), listed[1..]);
}

#[test]
fn a_baseline_that_was_written_from_a_file_counts_in_the_game_and_is_read_again_when_it_changes() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    game.order("pause");
    sandbox.save("yard.c", &yard(false, false));
    sandbox.ok(&format!("load yard.c {}", game.source));
    let mut served = Served::start(&sandbox, &format!("{} --no-explore", game.source));
    let has_bad_plane = |event: &Value| places(&event["findings"]).iter().any(|(rule, _)| rule == "off-plane");
    served.event("findings", has_bad_plane);
    sandbox.ok("check yard.c --write-baseline known.json");
    sandbox.write("plumb64.toml", "version = 1\nbaseline = 'known.json'");
    assert_eq!(served.event("findings", |event| !has_bad_plane(event))["in_baseline"], 2);

    sandbox.write("plumb64.toml", "version = 1\nbaselin = 'known.json'");
    served.event("note", |note| note["message"].as_str().unwrap().contains("baselin"));
    served.event("findings", has_bad_plane);
}

#[test]
fn serve_says_which_game_it_has_before_anything_about_it() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("");
    let mut served = Served::start(&sandbox, &game.source);
    served.event("history", |_| true);
    let before: Vec<&Value> = served.events.iter().map(|event| &event["event"]).collect();
    assert_eq!(before[..3], ["hello", "attached", "scene"]);
}

#[test]
fn serve_writes_to_the_next_game_only_once_it_is_asked_to_attach() {
    for names_the_process in [true, false] {
        let sandbox = Sandbox::new();
        let first = sandbox.stand_in("--fps 100");
        let mut served = Served::start(&sandbox, if names_the_process { &first.source } else { "" });
        served.event("attached", |_| true);
        served.result("load", &inline(&hills(3)));
        served.result("overlay", &Value::Null);
        drop(first);
        let mut next = sandbox.stand_in("--fps 100");
        let (own, free) = (next.scene().mesh, next.count("heap_free"));
        served.event("attached", |event| event["source"]["pid"] == next.pid);
        served.event("ended", |_| true);
        served.refuses("load", &inline(&hills(3)), "`attach`");
        for line in ["flip 5", "warp 0 0 0", "overlay", "overlay --once", "undo"] {
            served.refuses(line, &Value::Null, "`attach`");
        }
        next.run_frames(30);
        assert!(next.scene().mesh == own && next.count("heap_free") == free);
        served.result("info", &Value::Null);

        served.result("attach", &Value::Null);
        served.result("load", &inline(&hills(4)));
        assert_eq!(next.scene().mesh.triangles.len(), 32);
    }
}

#[test]
fn a_watch_that_found_its_game_by_itself_ends_rather_than_load_into_the_next() {
    let sandbox = Sandbox::new();
    let first = sandbox.stand_in("--fps 100");
    sandbox.save("mesh.c", &hills(3));
    let mut watch = Owned(sandbox.command("load mesh.c --watch").stdout(std::process::Stdio::null()).spawn().unwrap());
    until("the load", || first.scene().mesh.triangles.len() == 18);
    drop(first);
    let next = sandbox.stand_in("--fps 100");
    until("the watch to end", || watch.0.try_wait().unwrap().is_some());
    assert_eq!(next.scene().mesh.triangles.len(), 154);
}

#[test]
fn a_copy_is_made_from_the_file_as_it_is_now_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.save("hack/a.c", &hills(3));
    sandbox.save("hack/b.c", &hills(4));
    let mut terminal = Terminal::open(&sandbox, "--file hack --no-explore", (160, 30), &[]);
    terminal.shows("Pick a scene").press("a.c\r3").shows("Triangles: 18").press("x\r").shows("UNSAVED");
    terminal.press("p").shows("Pick a scene").press("b.c\r").shows("Triangles: 32");
    sandbox.write("hack/a.c", sandbox.text("hack/a.c") + "// Saved meanwhile.\n");
    terminal.press("p").shows("Pick a scene").press("a.c\r").shows("Triangles: 18").shows("is not read again");
    terminal.press("E\x15first.c\r").shows("Wrote first.c");
    assert!(sandbox.text("first.c").contains("Saved meanwhile") && sandbox.mesh("first.c") != sandbox.mesh("hack/a.c"));

    sandbox.save("hack/a.c", &hills(5));
    terminal.press("E\x15second.c\r").shows("has changed since it was read");
    assert!(!sandbox.path("second.c").exists());
    terminal.press("E\x15flip.patch\r").shows("Wrote flip.patch").press("u").shows("Triangles: 50");
}
