//! The `explore` command, on files, projects and games.

use crate::support::arena::arena;
use crate::support::*;
use serde_json::{Value, json};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");
const TRAPS: &str = "@scenes/traps.zscene --from -254 -204 447";

fn point(value: &Value) -> [f64; 3] {
    [0, 1, 2].map(|k| value[k].as_f64().unwrap())
}

fn of_rule<'a>(document: &'a Value, rule: &str) -> Vec<&'a Value> {
    document["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule).collect()
}

#[test]
fn the_faulty_yard_has_one_leak_at_each_mistake_and_the_good_one_none() {
    let sandbox = Sandbox::new();
    let document = sandbox.json(&format!("explore {CASES}/yard-faulty --from 100 -120 100"));
    let mistakes = [
        ([-200.0, 0.0], [200.0, 400.0], "a floor that faces down"),
        ([600.0, 600.0], [-600.0, 600.0], "a wall that faces away"),
        ([-100.0, 600.0], [600.0, 600.0], "an open edge"),
        ([-20.0, 30.0], [-600.0, -600.0], "an opening 50 wide between two walls"),
        ([-400.0, -200.0], [400.0, 600.0], "a hole in the floor that is 200 across"),
        ([0.0, 6.0], [-200.0, 0.0], "a slit 6 wide"),
        ([-200.0, -175.0], [-200.0, 0.0], "a slit 25 wide"),
    ];
    let leaks = of_rule(&document, "leak");
    assert_eq!(leaks.len(), mistakes.len(), "{leaks:#?}");
    for (x, z, cause) in mistakes {
        let is_within = |value: f64, [least, most]: [f64; 2]| (least - 10.0..=most + 10.0).contains(&value);
        let is_there = |p: [f64; 3]| is_within(p[0], x) && is_within(p[2], z);
        let leak = leaks.iter().find(|leak| is_there(point(&leak["position"])));
        let leak = leak.unwrap_or_else(|| panic!("none at {x:?}, {z:?}: {leaks:#?}"));
        assert!(leak["message"].as_str().unwrap().contains(cause), "{leak}");
        assert!(leak["line"].is_u64() && leak["severity"] == "error", "{leak}");
        assert_eq!(point(&leak["route"][0]), [100.0, -120.0, 100.0]);
    }
    assert!(of_rule(&document, "flipped").iter().all(|finding| finding.get("route").is_none()));

    let good = sandbox.ok(&format!("explore {CASES}/yard-good --strict")).out;
    assert!(
        good.starts_with("Walked as adult from 1 start, and reached 94% of the floor.\n0 errors, 0 warn"),
        "{good}"
    );
    assert!(good.ends_with("holes in walls and floors. Not looked at: actors' own collision.\n"), "{good}");
}

#[test]
fn a_source_that_cannot_be_walked_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write("floor.obj", "v 0 0 0\nv 0 0 100\nv 100 0 0\nf 1 2 3\n");
    let why_not = |line: &str| of_rule(&sandbox.json(line), "not-walked")[0]["message"].to_string();
    assert!(why_not("explore floor.obj").contains("it has no spawn to start from"));
    assert!(why_not("explore floor.obj --from 500 0 0").contains("no floor or water below any start"));
    sandbox.refuses("explore floor.obj --actor", "no scene to explore");
    assert!(why_not(&format!("explore {CASES}/yard-faulty")).contains("no floor or water below any start"));
    sandbox.refuses("explore --file @mm-courtyard.ram.gz --as child", "--as takes human, deku, goron, zora, deity");
    sandbox.refuses("explore floor.obj --from 1e9 0 0", "from -32768 to 32767");
    sandbox.refuses("explore floor.obj --speed 1000", "from 1 to 100");
    assert_eq!(sandbox.json("explore floor.obj --from 20 0 20 --as Goron")["explored"][0]["body"], "goron");

    // Among others, it does not stop the rest.
    let document = sandbox.json(&format!("explore floor.obj {CASES}/yard-good"));
    assert_eq!(document["explored"].as_array().unwrap().len(), 1);
    assert_eq!(of_rule(&document, "not-walked")[0]["file"], "floor.obj");
    assert!(document["not_looked_at"].to_string().contains("holes in 1 of 2 scenes"), "{document}");
}

#[test]
fn the_report_has_the_start_and_the_end_of_a_route_and_with_full_all_of_it() {
    let sandbox = Sandbox::new();
    let short = sandbox.run(&format!("explore {TRAPS}"));
    assert_eq!(short.code, 1);
    assert!(short.out.contains("      route: -254 -204 447 > ") && short.out.contains(" more) > "), "{}", short.out);
    assert!(!sandbox.run(&format!("explore {TRAPS} --full")).out.contains(" more) > "));
}

#[test]
fn settings_a_baseline_and_annotations_cover_what_was_walked() {
    let sandbox = Sandbox::new();
    let explore = format!("explore {CASES}/yard-faulty --from 100 -120 100");
    let annotations = sandbox.run(&format!("{explore} --output-format github")).out;
    assert_eq!(annotations.matches("title=plumb64 leak::").count(), 7, "{annotations}");
    sandbox.ok(&format!("{explore} --write-baseline known.json"));
    assert_eq!(sandbox.json(&format!("{explore} --baseline known.json"))["findings"], json!([]));

    let level = arena(1, false);
    let [x, y, z] = level.start;
    let explore = format!("explore . --from {x} {y} {z}");
    sandbox.save("arena.zscene", &level.mesh);
    assert!(!of_rule(&sandbox.json(&explore), "trap").is_empty());
    sandbox.write("plumb64.toml", "version = 1\nallow = [\"trap\"]\n");
    let document = sandbox.json(&explore);
    assert!(of_rule(&document, "trap").is_empty() && !of_rule(&document, "leak").is_empty(), "{document}");
}

#[test]
fn a_game_is_walked_from_the_player_too_in_his_own_body() {
    let sandbox = Sandbox::new();
    for name in ["engine/engine-oot-standing", "engine/engine-hackeroot-standing"] {
        let mut ram = ram(name);
        let (game, scene) = (game_of(&ram), scene_of(&ram));
        let player = game.actors(&scene).unwrap().1.unwrap();
        assert_eq!(player.body, Some(plumb64::explore::Body::Adult));
        let properties = game.ram.view().word(player.at + player.fields.state_flags.unwrap() - 4).unwrap();
        poke(&mut ram, properties as usize & 0xFF_FFFF, &40_f32.to_be_bytes());
        sandbox.write("child.ram", &ram);
        let walk = &sandbox.json("explore --file child.ram")["explored"][0];
        assert_eq!((&walk["body"], &walk["starts"]), (&json!("child"), &json!(2)));
    }
    assert_eq!(sandbox.json("explore --file @mm-courtyard.ram.gz")["explored"][0]["body"], "human");

    let game = sandbox.stand_in("--fps 200");
    let floors_that_drop_him = || {
        let document = sandbox.json(&format!("explore {}", game.source));
        of_rule(&document, "leak").iter().filter(|leak| leak["message"].to_string().contains("wrong plane")).count()
    };
    assert!(floors_that_drop_him() > 0);
    sandbox.ok(&format!("fix {}", game.source));
    assert_eq!(floors_that_drop_him(), 0);
}

#[test]
fn a_terminal_sees_progress_and_ctrl_c_stops_a_long_walk() {
    let sandbox = Sandbox::new();
    sandbox.save("wide.zscene", &plumb64::demo::hills(80, 700));
    let line = "explore --file wide.zscene --from 0 50 0 --write-baseline known.json";
    let mut terminal = terminal::Terminal::open(&sandbox, line, (80, 24), &[("TERM", "xterm")]);
    terminal.shows(" places").press("\x03").shows("stopped before the end");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
    assert!(!sandbox.path("known.json").exists());
}

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn the_leak_in_a_community_dungeon_is_found() {
    let abyss = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/samples/so-abyss-large.zscene");
    let document = Sandbox::new().json(&format!("explore {abyss}"));
    let is_near = |[x, y, z]: [f64; 3]| (x - 841.0).hypot(y + 20.0).hypot(z + 675.0) < 50.0;
    assert!(of_rule(&document, "leak").iter().any(|leak| is_near(point(&leak["position"]))), "{document}");
}
