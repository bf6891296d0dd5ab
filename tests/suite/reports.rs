//! A report over several logs and builds: what counts once, and what has been mended since.

use crate::causes::{each, yard, yard_logs};
use crate::support::play::Play;
use crate::support::*;
use plumb64::Plane;
use plumb64::demo::DemoScene;
use serde_json::json;

/// Across the yard's flipped floor.
fn cross(play: &mut Play) {
    play.send([-100.0, -120.0, 100.0], [-100.0, 500.0]);
    play.run(50);
}

/// The yard with these triangles turned over.
fn yard_with_flipped(triangles: &[usize]) -> DemoScene {
    let mut level = yard();
    for &index in triangles {
        level.mesh.triangles[index].words.swap(1, 2);
        level.mesh.triangles[index].plane = Plane::through(level.mesh.corners(index).unwrap()).unwrap();
    }
    level
}

pub fn log_of_mended_yard(sandbox: &Sandbox, name: &str) {
    cross(&mut Play::new(sandbox, name, yard_with_flipped(&[54, 55])));
}

#[test]
fn a_cause_is_probably_mended_once_a_later_build_that_differs_there_was_played_past_it() {
    let sandbox = yard_logs();
    log_of_mended_yard(&sandbox, "mended.plog");
    Play::new(&sandbox, "elsewhere.plog", yard_with_flipped(&[54, 55])).run(5);
    let mut unchanged = Play::new(&sandbox, "beside.plog", yard_with_flipped(&[106, 107]));
    unchanged.send([-100.0, -120.0, 150.0], [-100.0, 150.0]);
    unchanged.run(5);
    drop(unchanged);
    let mended_with = |logs: &str| {
        let causes = sandbox.json(&format!("report {logs}"))["causes"].clone();
        each(&causes, |cause| json!([cause["cause"], cause["probably_mended_in"].is_string()]))
    };
    let as_it_was = json!([["flipped-face", false], ["missing-floor", false], ["slit", false], ["slit", false]]);
    assert_eq!(mended_with("yard-falls.plog elsewhere.plog"), as_it_was);
    assert_eq!(mended_with("yard-falls.plog beside.plog"), as_it_was);
    let mended = json!([["missing-floor", false], ["slit", false], ["slit", false], ["flipped-face", true]]);
    assert_eq!(mended_with("mended.plog yard-falls.plog"), mended);
    assert!(sandbox.ok("report yard-falls.plog mended.plog --output page.html").out.contains("; probably mended in "));

    let scenes = sandbox.json("report yard-falls.plog mended.plog")["scenes"].clone();
    let [old, new] = [&scenes[0], scenes.as_array().unwrap().last().unwrap()];
    assert!(old["first_played"].as_u64() < old["last_played"].as_u64() && new["first_played"].is_u64(), "{scenes}");
}

#[test]
fn it_is_not_mended_if_a_still_later_build_has_it_again() {
    let sandbox = yard_logs();
    log_of_mended_yard(&sandbox, "mended.plog");
    cross(&mut Play::new(&sandbox, "again.plog", yard_with_flipped(&[106, 107])));
    let causes = sandbox.json("report yard-falls.plog mended.plog again.plog")["causes"].clone();
    assert_eq!(each(&causes, |cause| cause["probably_mended_in"].clone()), json!([null, null, null, null, null]));
}

#[test]
fn a_log_counts_once_however_it_comes_again_and_an_empty_one_gets_a_note() {
    let sandbox = yard_logs();
    let (log, once) = (sandbox.read("yard-falls.plog"), sandbox.json("report yard-falls.plog"));
    sandbox.write("copy.plog", &log);
    sandbox.write("so-far.plog", &log[..log.len() / 2]);
    sandbox.write("nothing.plog", "");
    let logs = "report so-far.plog yard-falls.plog yard-falls.plog copy.plog nothing.plog";
    assert_eq!(sandbox.json(logs), once);
    drop(Play::new(&sandbox, "idle.plog", yard()));
    let said = sandbox.ok(&format!("{logs} idle.plog --output page.html")).err;
    assert_eq!((said.matches("is counted once").count(), said.matches("is empty").count()), (3, 2), "{said}");
    let page = sandbox.text("page.html");
    assert!(page.contains("idle.plog is empty") && page.contains("by 1 tester."));
}

#[test]
fn unnamed_testers_with_logs_of_one_name_are_told_apart() {
    let sandbox = Sandbox::new();
    for (folder, frames) in [("ann", 1), ("bo", 2)] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        let mut play = Play::new(&sandbox, &format!("{folder}/play.plog"), yard());
        play.run(frames);
        cross(&mut play);
    }
    let report = sandbox.json("report ann/play.plog bo/play.plog");
    assert_eq!(report["causes"][0]["testers"], json!(["play.plog", "play.plog (2)"]));
}

#[test]
fn a_recording_that_starts_at_any_frame_of_a_fall_has_its_true_cause_or_none() {
    let sandbox = Sandbox::new();
    for (start, to, true_cause) in
        [([100.0, 520.0], [100.0, 900.0], "open-wall"), ([-100.0, 150.0], [-100.0, 500.0], "flipped-face")]
    {
        let mut with_no_cause = 0;
        for unseen in (0..30).step_by(2) {
            let (mut play, name) = (Play::with_no_log(yard()), format!("{true_cause}-{unseen}.plog"));
            play.send([100.0, -120.0, 100.0], [100.0, 100.0]);
            (0..30).for_each(|_| play.console.frame().unwrap());
            play.send([start[0], -120.0, start[1]], to);
            (0..unseen).for_each(|_| play.console.frame().unwrap());
            play.recorder.start_log(&sandbox.path(&name), None).unwrap();
            play.run(45 - unseen);
            let live = json!(play.incidents.iter().map(|one| Some(one.diagnosis.as_ref()?.cause)).collect::<Vec<_>>());
            drop(play);
            let incidents = sandbox.json(&format!("report {name}"))["incidents"].clone();
            assert_eq!(each(&incidents, |one| one["diagnosis"]["cause"].clone()), live, "{name}");
            assert!(
                live.as_array().unwrap().iter().all(|cause| cause.is_null() || cause == true_cause),
                "{name}: {live}"
            );
            with_no_cause += usize::from(live == json!([null]));
        }
        assert!((1..15).contains(&with_no_cause), "{true_cause}");
    }
}

#[test]
fn an_unmet_leak_has_a_route_and_a_warp_onto_a_floor_and_none_is_said() {
    let sandbox = yard_logs();
    let report = sandbox.json("report yard-falls.plog --output page.html");
    sandbox.save("yard.zscene", &yard().mesh);
    for leak in report["scenes"][0]["unmet_leaks"].as_array().unwrap() {
        let warp = leak["warp"].as_str().unwrap();
        let floor = sandbox.json(&warp.replace("plumb64 warp", "probe --file yard.zscene"));
        assert!(leak["route"].as_array().unwrap().len() > 1 && floor[0]["triangle"].is_u64(), "{leak}");
        assert!(sandbox.text("page.html").contains(warp));
    }
    let pen = DemoScene { mesh: crate::exploring::pen(2000, 400), start: [0.0; 3], ..yard() };
    Play::new(&sandbox, "pen.plog", pen).run(5);
    sandbox.ok("report pen.plog --output page.html");
    assert!(sandbox.text("page.html").contains("<p class=\"none\">None in "));
}
