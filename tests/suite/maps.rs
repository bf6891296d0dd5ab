//! The walk on a map.

use crate::support::*;

const YARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/yard-faulty/yard_scene_col.c");
const TRAPS: &str = "--file @scenes/traps.zscene --from -254 -204 447";

fn groups(svg: &str, class: &str) -> usize {
    svg.matches(&format!("<g class=\"{class}\"><title>")).count()
}

#[test]
fn a_map_has_each_walked_finding_with_its_route_and_its_legend_entry() {
    let sandbox = Sandbox::new();
    for source in [&format!("--file {YARD} --from 100 -120 100"), &format!("{TRAPS} --as child --speed 12")] {
        let explored = sandbox.json(&format!("explore {source}"));
        let findings = explored["findings"].as_array().unwrap();
        assert_eq!(sandbox.json(&format!("map map.svg {source}"))["notes"], serde_json::json!([]));
        let svg = sandbox.text("map.svg");
        for rule in ["leak", "clip", "trap", "unreachable-exit"] {
            let found = findings.iter().filter(|finding| finding["rule"] == rule).count();
            assert_eq!(groups(&svg, rule), found, "{source}: {rule}");
            assert_eq!(svg.contains(&format!(">{rule}</text>")), found > 0, "{source}: {rule}");
        }
        let routes = findings.iter().filter(|finding| finding["route"].is_array()).count();
        assert!(routes > 0 && groups(&svg, "route") == routes && svg.contains(">route</text>"));
        assert!(svg.contains(&format!("Walked as {},", explored["explored"][0]["body"].as_str().unwrap())));
    }
}

#[test]
fn only_the_floor_that_he_cannot_reach_is_striped() {
    let sandbox = Sandbox::new();
    let floor = |x: i16, y: i16| [[x, y, 0], [x, y, 400], [x + 400, y, 0]];
    sandbox.save("two.zscene", &mesh_of(&[floor(0, 0), floor(1000, 500)]));
    sandbox.ok("map map.svg --file two.zscene --from 100 10 100");
    let svg = sandbox.text("map.svg");
    assert_eq!(groups(&svg, "not-reached"), 1);
    assert!(svg.contains("<g class=\"not-reached\"><title>triangle 1:") && svg.contains(">not reached</text>"));
}

#[test]
fn a_floor_is_striped_outside_the_pen_that_he_is_in() {
    let sandbox = Sandbox::new();
    sandbox.save("pen.zscene", &crate::exploring::pen(5000, 100));
    sandbox.ok("map map.svg --file pen.zscene --from 0 0 0");
    let svg = sandbox.text("map.svg");
    assert!(svg.contains("reached 0% of the floor") && svg.matches(", reached in part</title>").count() == 2);
    assert_eq!(svg.matches("pointer-events=\"none\"><path").count(), 2);
}

#[test]
fn a_map_is_walked_when_there_is_a_start_and_drawn_without_one() {
    let sandbox = Sandbox::new();
    let is_walked = || sandbox.text("map.svg").contains("Walked as");
    assert!(sandbox.ok("map map.svg --file @oot-courtyard.ram.gz").err.is_empty() && is_walked());
    assert!(sandbox.ok("map map.svg --file @oot-courtyard.ram.gz --no-explore").err.is_empty() && !is_walked());
    let floorless = sandbox.ok("map map.svg --file @oot-courtyard-blank.ram.gz").err;
    assert!(floorless.contains("the map shows no walk") && !is_walked(), "{floorless}");

    sandbox.save("hills.obj", &hills(4));
    assert!(sandbox.ok("map map.svg --file hills.obj").err.contains("--from X Y Z would add a walk") && !is_walked());
    sandbox.refuses("map new.svg --file hills.obj --from 30000 0 30000", "no floor or water below");
    sandbox.refuses("map new.svg --file hills.obj --from 0 0 0 --no-explore", "cannot be used with");
    sandbox.refuses("map new.svg --file @oot-courtyard.ram.gz --as goron", "no goron body");
    assert!(!sandbox.path("new.svg").exists());
}

#[test]
fn ctrl_c_stops_the_walk_of_a_map_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.save("wide.zscene", &plumb64::demo::hills(80, 700));
    let line = "map map.svg --file wide.zscene --from 0 50 0";
    let mut terminal = terminal::Terminal::open(&sandbox, line, (80, 24), &[("TERM", "xterm")]);
    terminal.shows(" places").press("\x03").shows("stopped before the end");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
    assert!(!sandbox.path("map.svg").exists());
}
