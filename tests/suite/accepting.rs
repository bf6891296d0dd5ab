//! Ids, `accept`, baselines of walked findings, scenes that are never played, and entries that match nothing.

use crate::support::served::{Served, inline};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::Mesh;
use plumb64::demo::Builder;
use serde_json::{Value, json};
use std::path::Path;

const FROM: &str = "--from 0 0 0";
const NORTH: usize = 0;
const EAST: usize = 1;

/// A square yard of two triangles, without these walls.
fn yard(missing: &[usize]) -> Mesh {
    let corners = [[-400, -400], [400, -400], [400, 400], [-400, 400]];
    let mut builder = Builder::default();
    builder.surface(&[]).floor(corners[0], corners[2], 0);
    for side in (0..4).filter(|side| !missing.contains(side)) {
        builder.wall(corners[side], corners[(side + 1) % 4], [0, 300]);
    }
    builder.finish()
}

/// Two triangles with a `zero-normal` each, and a sound one at height `y`.
fn broken(y: i16) -> Mesh {
    let tile = |x: i16, y: i16| [[x, y, 0], [x, y, 100], [x + 100, y, 0]];
    let mut mesh = mesh_of(&[tile(0, 0), tile(200, 0), tile(400, y)]);
    mesh.triangles[..2].iter_mut().for_each(|triangle| triangle.plane.normal = [0; 3]);
    mesh
}

#[track_caller]
fn listed(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox.json(line)["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn ids(sandbox: &Sandbox, line: &str) -> Vec<String> {
    listed(sandbox, line).iter().map(|finding| finding["id"].as_str().unwrap().to_owned()).collect()
}

fn entries(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(&sandbox.text(name)).unwrap()["findings"].as_array().unwrap().clone()
}

fn unmatched(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let entries = sandbox.json(line)["unmatched_entries"].clone();
    entries.as_array().unwrap().iter().map(|one| one["entry"].as_str().unwrap().to_owned()).collect()
}

fn with_stored(folder: &str) -> Sandbox {
    let (sandbox, stored) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(folder));
    for name in ["yard.obj", "baseline.json"] {
        sandbox.write(name, std::fs::read(stored.join(name)).unwrap());
    }
    sandbox.write("plumb64.toml", "version = 1\nbaseline = 'baseline.json'\n");
    sandbox
}

#[test]
fn an_id_outlasts_a_reordered_export_and_a_moved_start() {
    let sandbox = Sandbox::new();
    let mut mesh = yard(&[NORTH]);
    mesh.triangles.push(mesh.triangles[3]);
    sandbox.save("a.c", &mesh);
    let first = ids(&sandbox, &format!("explore a.c {FROM}"));
    assert!(first.len() == 2 && sandbox.run(&format!("explore a.c {FROM}")).out.contains(&format!("id {}", first[0])));
    mesh.triangles.reverse();
    sandbox.save("b.zscene", &mesh);
    for from in [FROM, "--from 5 0 5", "--from -170 0 233"] {
        assert_eq!(ids(&sandbox, &format!("explore b.zscene {from}")), first, "{from}");
    }
    sandbox.save("a.c", &yard(&[EAST]));
    assert_ne!(ids(&sandbox, &format!("explore a.c {FROM}"))[0], first[0]);
}

#[test]
fn scenes_with_the_same_fault_have_ids_of_their_own_and_each_is_accepted_alone() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &broken(1));
    sandbox.save("b.c", &broken(2));
    let (all, alone) = (ids(&sandbox, "check ."), ids(&sandbox, "check b.c"));
    assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), 4);
    sandbox.refuses(&format!("accept {} .", alone[0]), &format!("{} in b.c", all[2]));
    sandbox.ok(&format!("accept {} b.c", all[2]));
    assert_eq!(ids(&sandbox, "check ."), [&all[..2], &all[3..]].concat());
    sandbox.ok(&format!("accept {} a.c", alone[1].to_uppercase()));
    assert_eq!(ids(&sandbox, "check ."), [all[0].clone(), all[3].clone()]);
}

#[test]
fn accept_sets_up_a_baseline_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.save("maps/a.c", &broken(1));
    sandbox.save("maps/a.zscene", &broken(1));
    let [first, second] = &ids(&sandbox, "check .")[..] else { panic!() };
    let ran = sandbox.ok(&format!("accept {first} . --reason scenery"));
    assert!(ran.out.starts_with(&format!("accepted zero-normal {first}")) && ran.err.contains("wrote plumb64.toml"));
    assert_eq!(ids(&sandbox, "check maps/a.zscene"), std::slice::from_ref(second), "a copy has it too");

    sandbox.write("plumb64.toml", "# Ours.\r\nversion = 1 # Yes.\r\n[[scene]]\r\nid = 5\r\nplayed = false");
    assert!(sandbox.ok(&format!("accept {second} --file maps/a.c")).err.contains("added a line to plumb64.toml"));
    let line = "baseline = \"plumb64-baseline.json\"";
    assert_eq!(
        sandbox.text("plumb64.toml"),
        format!("# Ours.\r\nversion = 1 # Yes.\r\n{line}\r\n[[scene]]\r\nid = 5\r\nplayed = false")
    );
    sandbox.ok("check maps/a.c");

    let before = sandbox.text("plumb64-baseline.json");
    assert!(sandbox.ok(&format!("accept {first} {second} maps/a.c")).err.is_empty());
    assert_eq!(sandbox.text("plumb64-baseline.json"), before, "nothing is added twice, and no reason is lost");
}

#[test]
fn accept_changes_nothing_unless_it_can_do_all_of_it() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &broken(1));
    let (id, source) = (&ids(&sandbox, "check a.c")[0], sandbox.text("a.c"));
    sandbox.write("damaged.json", "{\"version\": 2, \"findings\": [");
    for (arguments, cause) in [
        (format!("{id} 000000 a.c"), "no finding has the id 000000"),
        (format!("{id} leak a.c"), "`leak` is neither"),
        ("a.c".into(), "name a finding by its id"),
        (format!("{id} a.c --reason {}", "x".repeat(1001)), "past the limit"),
        (format!("{id} a.c --baseline a.c --force"), "does not read as a baseline"),
        (format!("{id} a.c --baseline damaged.json"), "does not read as a baseline"),
    ] {
        sandbox.refuses(&format!("accept {arguments}"), cause);
    }
    assert!(sandbox.text("a.c") == source && sandbox.files_named(".", "plumb64.toml").is_empty());
    assert!(!sandbox.path("plumb64-baseline.json").exists());
}

#[test]
fn an_accepted_wall_does_not_hide_the_next_and_keeps_its_reason() {
    let sandbox = Sandbox::new();
    let explore = format!("explore a.c {FROM}");
    sandbox.save("a.c", &yard(&[NORTH]));
    sandbox.ok(&format!("accept {} a.c {FROM} --reason cliff", ids(&sandbox, &explore).join(" ")));
    let accepted = sandbox.text("plumb64-baseline.json");
    assert_eq!(entries(&sandbox, "plumb64-baseline.json")[0]["body"], "adult");
    sandbox.ok("explore a.c --from 5 0 5 --strict");
    sandbox.ok(&format!("{explore} --write-baseline plumb64-baseline.json"));
    assert_eq!(sandbox.text("plumb64-baseline.json"), accepted);

    sandbox.save("a.c", &yard(&[NORTH, EAST]));
    let new = listed(&sandbox, &explore);
    let at = |leak: &Value| leak.get("new_part").filter(|part| !part.is_null()).unwrap_or(&leak["position"]).clone();
    assert!(!new.is_empty() && new.iter().all(|leak| at(leak)[0].as_f64().unwrap() > 300.0), "{new:?}");
    sandbox.ok(&format!("{explore} --write-baseline plumb64-baseline.json"));
    assert!(entries(&sandbox, "plumb64-baseline.json").iter().any(|entry| entry["reason"] == "cliff"));
    sandbox.save("a.c", &yard(&[EAST]));
    sandbox.ok(&explore);
}

#[test]
fn stored_baselines_of_a_walk_still_apply_and_lose_nothing_when_they_are_added_to() {
    for folder in ["walked-v1", "walked-v2"] {
        let sandbox = with_stored(folder);
        let (explore, stored) = (format!("explore yard.obj {FROM} --strict"), entries(&sandbox, "baseline.json"));
        let document = sandbox.json(&explore);
        assert_eq!([&document["findings"], &document["unmatched_entries"]], [&json!([]); 2], "{folder}");
        assert_eq!(document["in_baseline"], 2);

        sandbox.save("a.c", &broken(1));
        sandbox.ok(&format!("accept {} a.c", ids(&sandbox, "check a.c")[0]));
        sandbox.ok("check yard.obj --write-baseline baseline.json");
        let now = entries(&sandbox, "baseline.json");
        assert!(now.len() == 3 && stored.iter().all(|entry| now.contains(entry)), "{now:?}");
        assert!(sandbox.text("baseline.json").starts_with("{\"version\": 2"));
        sandbox.ok(&explore);
    }
}

#[test]
fn a_damaged_extent_is_refused() {
    let sandbox = with_stored("walked-v1");
    for (extent, cause) in [
        (json!([[9, 0, 0, 0, 0, 0]]), "inside out"),
        (json!(vec![[0; 6]; 257]), "limit of 256"),
        (json!([[0, 0, 0, 0, 0, 40_000]]), "does not read as a baseline"),
    ] {
        let entry =
            json!({"file": null, "scene_id": 1, "rule": "leak", "severity": "error", "extent": extent, "hashes": []});
        sandbox.write("baseline.json", json!({"version": 2, "findings": [entry]}).to_string());
        sandbox.refuses("check yard.obj", cause);
    }
}

#[test]
fn entries_that_match_nothing_are_named_only_where_they_were_judged() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &yard(&[NORTH]));
    sandbox.save("gone.c", &broken(1));
    let leak = ids(&sandbox, &format!("explore a.c {FROM}")).join(" ");
    let reason = "a\u{1b}[2J\n::error::b";
    assert_eq!(ran(sandbox.command(&format!("accept {leak} a.c {FROM} --reason")).arg(reason)).code, 0);
    sandbox.ok(&format!("accept {} gone.c", ids(&sandbox, "check gone.c")[0]));
    assert!(unmatched(&sandbox, &format!("explore . {FROM}")).is_empty());

    sandbox.save("a.c", &yard(&[]));
    std::fs::remove_file(sandbox.path("gone.c")).unwrap();
    let scenes = "[[scene]]\npath = 'old/'\nplayed = false\n[[scene]]\npath = 'a.c'\nallow = ['gap']\n";
    sandbox.write("plumb64.toml", sandbox.text("plumb64.toml") + "allow = ['trap', 'stale-lookup']\n" + scenes);
    for line in ["check a.c".into(), format!("explore a.c {FROM} --as child")] {
        assert!(unmatched(&sandbox, &line).is_empty(), "{line}");
    }
    let by_check = ["zero-normal in gone.c", "[[scene]] old/, which fits no scene", "allow `gap` of [[scene]] a.c"];
    assert_eq!(unmatched(&sandbox, "check ."), by_check);
    let by_walk = unmatched(&sandbox, &format!("explore . {FROM}"));
    assert!(by_walk.len() == 5 && by_walk[0].starts_with("leak at") && by_walk[2] == "allow `trap`", "{by_walk:?}");
    let report = sandbox.ok(&format!("explore . {FROM} --strict --output-format github")).out;
    assert!(report.contains("in a.c (a\u{FFFD}[2J ::error::b)\n") && !report.contains("\n::"), "{report}");
}

#[test]
fn a_scene_that_is_never_played_is_checked_but_not_walked() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("yard-faulty", "tests/yard");
    assert!(listed(&sandbox, "explore .").iter().any(|finding| finding["rule"] == "not-walked"));
    sandbox.write("plumb64.toml", "version = 1\n[[scene]]\npath = 'tests/'\nplayed = false\n");
    let document = sandbox.json("explore .");
    assert_eq!((&document["findings"], &document["explored"]), (&sandbox.json("check .")["findings"], &json!([])));
    assert!(document["never_played"][0].as_str().unwrap().ends_with("yard_scene_col.c"));
    assert!(sandbox.run("explore .").out.contains("never played: tests"));
}

#[test]
fn what_is_accepted_in_the_game_holds_in_its_file_and_in_no_other() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    game.order("pause");
    let mut mesh = yard(&[NORTH]);
    sandbox.save("a.c", &mesh);
    sandbox.ok(&format!("load a.c {}", game.source));
    let mut leaks = listed(&sandbox, &format!("explore {} {FROM}", game.source));
    leaks.retain(|finding| finding["rule"] == "leak");
    let [leak] = &leaks[..] else { panic!("{leaks:?}") };
    let mut served = Served::start(&sandbox, &format!("{} --no-explore", game.source));
    assert_eq!(served.result(&format!("explore {FROM}"), &inline(&mesh))["findings"][0]["id"], leak["id"]);
    let accepted = served.result(&format!("accept {} {FROM}", leak["id"].as_str().unwrap()), &Value::Null);
    assert_eq!(accepted["accepted"][0]["baseline"], "plumb64-baseline.json");

    sandbox.ok(&format!("explore a.c {FROM}"));
    mesh.vertices.iter_mut().for_each(|vertex| vertex[0] = vertex[0] / 10 * 9);
    sandbox.save("other.obj", &mesh);
    assert_eq!(listed(&sandbox, &format!("explore other.obj {FROM}"))[0]["rule"], "leak");
}

#[test]
fn the_dashboard_accepts_the_finding_under_the_cursor_with_a_reason() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &broken(1));
    let all = ids(&sandbox, "check a.c");
    let mut terminal = Terminal::open(&sandbox, "--file a.c --no-explore", (80, 24), &[]);
    terminal.shows("2 errors").press("a").shows("Select a finding to accept");
    terminal.press("4").shows(&all[1]).press("ja").shows(&format!("Accept zero-normal {}, because:", all[1]));
    terminal.press("a quiet corner\r").shows("Accepted zero-normal").shows("1 error").press("q").ends_cleanly();
    assert_eq!(entries(&sandbox, "plumb64-baseline.json")[0]["reason"], "a quiet corner");
    assert_eq!(ids(&sandbox, "check a.c"), all[..1]);
}
