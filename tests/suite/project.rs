//! `check` on a whole project: the search, `plumb64.toml`, the baseline, annotations and the order of the report.

use crate::support::*;
use plumb64::Mesh;
use serde_json::{Value, json};
use std::path::Path;

/// A row of floor triangles at height `y`, which tells one mesh from another.
fn floor(y: i16) -> Mesh {
    let tile = |x: i16| [[x, y, 0], [x, y, 100], [x + 100, y, 0]];
    mesh_of(&[tile(0), tile(200), tile(400)])
}

/// Its first triangle has a `zero-normal`.
fn broken(y: i16) -> Mesh {
    let mut mesh = floor(y);
    mesh.triangles[0].plane.normal = [0; 3];
    mesh
}

fn with_duplicate(mut mesh: Mesh) -> Mesh {
    mesh.triangles.push(mesh.triangles[2]);
    mesh
}

/// Two floors with a `gap` between them.
fn slit_obj(group: &str, y: i16) -> String {
    let corners = [(0, 0), (0, 100), (100, 0), (-5, 0), (-105, 0), (-5, 100)];
    let vertices: String = corners.iter().map(|(x, z)| format!("v {x} {y} {z}\n")).collect();
    format!("{vertices}vt 0 0\ng {group}\nf 1 2 3\nf 4 5 6\n")
}

fn files(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("check {arguments}"))["files"].to_string().replace("\\\\", "/").parse().unwrap()
}

/// Each finding as `file rule`.
fn found(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let document = sandbox.json(&format!("check {arguments}"));
    let line = |finding: &Value| {
        format!("{} {}", finding["file"].as_str().unwrap().replace('\\', "/"), finding["rule"].as_str().unwrap())
    };
    document["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_search_finds_collision_and_passes_over_the_rest_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.save("scenes/a_col.c", &broken(1));
    sandbox.save("scenes/b.zscene", &floor(2));
    sandbox.save("build/c.zscene", &broken(3));
    sandbox.save(".vanilla/d.zscene", &broken(4));
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("src/door.c", "extern CollisionHeader gDoor;\nvoid f(void) { CollisionHeader* header = NULL; ' }");
    sandbox.write("src/compiled.obj", [0x4C, 1, 0, 0]);
    sandbox.write("objects/link.zobj", [7; 4096]);
    assert_eq!(files(&sandbox, "."), json!(["scenes/a_col.c", "scenes/b.zscene"]));
    let ran = sandbox.run("check .");
    assert!(ran.code == 1 && ran.err.is_empty(), "{ran:?}");
    assert_eq!(found(&sandbox, "build/c.zscene"), ["build/c.zscene zero-normal"]);
    sandbox.refuses("check src", "nothing was checked");
    sandbox.refuses("check nowhere", "cannot read nowhere");
    sandbox.refuses("check . --pid 1", "give one source");
}

#[test]
fn what_git_tracks_is_not_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.c\n");
    sandbox.save("added.c", &floor(1));
    sandbox.save("extracted.c", &floor(2));
    for line in ["init -q", "add --force added.c"] {
        let mut git = sandbox.tool("git");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        assert_eq!(ran(git.args(words(line))).code, 0);
    }
    assert_eq!(files(&sandbox, "."), json!(["added.c"]));
}

#[test]
fn only_the_model_that_a_sharpocarina_scene_names_is_checked_and_at_its_scale() {
    let sandbox = Sandbox::new();
    let scene = "<ZScene><Scale>2</Scale><CollisionFilename>E:\\maps\\A&amp;B.obj</CollisionFilename></ZScene>";
    sandbox.write("cave/cave.xml", scene);
    sandbox.write("cave/a&b.obj", slit_obj("Ground", 1));
    sandbox.write("cave/room.obj", slit_obj("Ground#Room0", 2));
    sandbox.write("props/barrel.obj", slit_obj("Barrel", 3));
    sandbox.write("tagged.obj", slit_obj("Ground#Stone", 4));
    assert_eq!(files(&sandbox, "."), json!(["cave/a&b.obj", "tagged.obj"]));
    let report = sandbox.ok("check .").out;
    assert!(report.contains("a slit 10.0 wide") && report.ends_with("2 visible models.\n"), "{report}");
    assert!(sandbox.ok("check . --full").err.contains("barrel.obj: taken for a visible model"));
    assert_eq!(found(&sandbox, "props/barrel.obj"), ["props/barrel.obj gap"]);
}

#[test]
fn a_mesh_in_several_files_is_reported_once_where_it_has_lines() {
    let sandbox = Sandbox::new();
    sandbox.save("built.zscene", &broken(1));
    sandbox.save("source.c", &broken(1));
    assert_eq!(found(&sandbox, ". . source.c"), ["source.c zero-normal"]);
    assert!(sandbox.run("check .").out.contains("1 error, 0 warnings in 3 triangles and 1 copy"));

    let mut worse = broken(1);
    worse.triangles[1].plane.dist = 500;
    sandbox.save("built.zscene", &worse);
    assert_eq!(found(&sandbox, "."), ["built.zscene off-plane", "source.c zero-normal"]);
}

#[test]
fn c_among_the_objects_is_an_actors_collision() {
    let sandbox = Sandbox::new();
    sandbox.save("assets/objects/object_lift/lift.c", &broken(1));
    sandbox.save("custom/raft.c", &broken(2));
    assert_eq!(found(&sandbox, "."), ["custom/raft.c zero-normal"]);
    assert_eq!(found(&sandbox, ". --no-actor").len(), 2);
    sandbox.write("plumb64.toml", "version = 1\nactors = ['custom']");
    assert!(found(&sandbox, ".").is_empty());
}

#[test]
fn an_unreadable_file_fails_the_check_but_does_not_stop_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zscene", [9; 40]);
    sandbox.refuses("check .", "a.zscene");
    sandbox.save("b.c", &with_duplicate(floor(1)));
    sandbox.write("c.c", "CollisionHeader gCol = {\n#include \"assets/gCol.inc.c\"\n};");
    let ran = sandbox.run("check .");
    assert!(ran.code == 1 && ran.err.contains("a.zscene") && !ran.err.contains("c.c"), "{ran:?}");
    assert!(ran.out.contains("1 duplicate") && ran.out.contains("1 C file whose assets are not extracted"), "{ran:?}");
    let named = sandbox.run("check --file a.zscene --file b.c");
    assert!(named.code == 1 && named.err.contains("a.zscene") && named.out.contains("1 duplicate"), "{named:?}");
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for scene in 0..40 {
        sandbox.save(&format!("{scene}.c"), &broken(scene / 2));
        sandbox.write(&format!("{scene}.zscene"), "cut");
    }
    let [one, many] = ["1", "7"].map(|threads| ran(sandbox.command("check .").env("RAYON_NUM_THREADS", threads)));
    assert!(one.out.contains("20 errors") && one.err.lines().count() == 40, "{one:?}");
    assert_eq!((one.out, one.err), (many.out, many.err));
}

#[test]
fn the_worst_comes_first_and_housekeeping_is_counted() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &with_duplicate(floor(1)));
    sandbox.write("b.obj", slit_obj("Ground#Stone", 2));
    sandbox.save("c.c", &broken(3));
    let report = sandbox.run("check .").out;
    assert!(report.starts_with("c.c\n  error: zero-normal") && report.contains("warning: gap"), "{report}");
    assert!(report.contains("Housekeeping: 1 duplicate") && !report.contains("a.c"), "{report}");
    assert!(report.contains("1 error, 2 warnings"), "{report}");
    for flag in ["--full", "--strict"] {
        let report = sandbox.run(&format!("check . {flag}")).out;
        assert!(report.find("warning: gap").unwrap() < report.find("warning: duplicate").unwrap(), "{report}");
    }
    let last = "Looked at triangles, slits. Not looked at: holes in walls and floors (`explore` finds them), spawns (unknown), exits (unknown)";
    assert!(sandbox.ok("check b.obj").out.lines().last().unwrap().starts_with(last));
}

#[test]
fn a_finding_has_its_place_in_blender() {
    let sandbox = Sandbox::new();
    let mut mesh = mesh_of(&[[[0, 50, 0], [0, 50, 600], [300, 50, 0]], [[0, 0, 0], [0, 0, 9], [9, 0, 0]]]);
    mesh.triangles[0].plane.dist = 0;
    sandbox.save("a.c", &mesh);
    assert_eq!(sandbox.json("check a.c")["findings"][0]["blender_position"], json!([10.0, -20.0, 5.0]));
    let scaled = sandbox.run("check a.c --scale 100");
    assert!(scaled.out.contains("at 100 50 200 (Blender 1 -2 0.5)") && scaled.err.is_empty(), "{scaled:?}");

    sandbox.write("b.obj", slit_obj("Ledge", 20));
    let finding = sandbox.json("check b.obj")["findings"][0].clone();
    assert_eq!((&finding["group"], &finding["blender_position"]), (&json!("Ledge"), &json!([-2.5, -50.0, 30.0])));
    assert!(sandbox.ok("check b.obj").out.contains("b.obj:9: triangles 0, 1 of Ledge at -2.5 30 50"));
}

#[test]
fn each_file_goes_by_the_nearest_settings_and_a_flag_overrides_them() {
    let sandbox = Sandbox::new();
    for (y, name) in (1..).zip(["a.c", "inn/b.c", "old/c.c", "other/d.c"]) {
        sandbox.save(name, &with_duplicate(broken(y)));
    }
    let scene = "[[scene]]\npath = 'inn'\nallow = ['zero-normal']";
    sandbox.write("plumb64.toml", format!("version = 1\nexclude = ['old/']\nallow = ['duplicate']\n{scene}"));
    sandbox.write("old/plumb64.toml", "not read");
    sandbox.write("other/plumb64.toml", "version = 1\nallow = ['zero-normal']");
    assert_eq!(found(&sandbox, "."), ["a.c zero-normal", "other/d.c duplicate"]);
    assert_eq!(ran(sandbox.command("check b.c --strict").current_dir(sandbox.path("inn"))).code, 0);

    sandbox.write("a.c", format!("#if DEBUG\n{}\n#endif\n", sandbox.text("a.c")));
    sandbox.write("plumb64.toml", "version = 1\ndefines = ['DEBUG=1']");
    assert_eq!(found(&sandbox, "a.c").len(), 2);
    sandbox.refuses("check a.c -D DEBUG=0", "is left out");
}

#[test]
fn faulty_settings_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &floor(1));
    for (settings, cause) in [
        ("game = 'oot'", "version = 1"),
        ("version = 2\nnew = 1", "update plumb64"),
        ("version = 1\nexlude = []", "line 2: unknown field `exlude`"),
        ("version = 1\nallow = ['gaps']", "`gaps`, which is no rule"),
        ("version = 1\nscale = nan", "above 0"),
        ("version = 1\ngame = 'MM'\nengine = 'z64rom'", "give only one"),
        ("version = 1\nexclude = ['a{']", "as in .gitignore"),
        ("version = 1\n[[scene]]\nallow = []", "needs a `path` or an `id`"),
        ("version = 1\nbaseline = 'none.json'", "--write-baseline"),
    ] {
        sandbox.write("plumb64.toml", settings);
        sandbox.refuses("check .", cause);
    }
}

#[test]
fn only_new_findings_fail_and_renumbered_ones_are_not_new() {
    let sandbox = Sandbox::new();
    let mut mesh = broken(1);
    sandbox.save("maps/a.c", &mesh);
    sandbox.save("maps/b.c", &broken(2));
    assert!(sandbox.ok("check . --write-baseline known.json").out.contains("Wrote 2 findings"));
    sandbox.ok("check maps/a.c --write-baseline known.json");

    mesh.triangles.reverse();
    mesh.triangles[2].words.rotate_left(1);
    sandbox.save("maps/a.c", &mesh);
    assert_eq!(sandbox.json("check . --baseline known.json")["in_baseline"], 2);
    assert_eq!(ran(sandbox.command("check . --baseline ../known.json").current_dir(sandbox.path("maps"))).code, 0);

    mesh.triangles[0].plane.normal = [0; 3];
    sandbox.save("maps/a.c", &mesh);
    sandbox.write("plumb64.toml", "version = 1\nbaseline = 'known.json'");
    assert_eq!(sandbox.findings("."), ["error zero-normal [0]"]);
    assert_eq!(sandbox.run("check .").code, 1);
    assert_eq!(found(&sandbox, ". --no-baseline").len(), 3);
}

#[test]
fn a_warning_that_has_become_an_error_is_new() {
    let sandbox = Sandbox::new();
    let mut mesh = floor(0);
    mesh.triangles[0].plane.dist = 5;
    sandbox.save("a.c", &mesh);
    sandbox.ok("check . --write-baseline known.json");
    sandbox.ok("check . --strict --baseline known.json");
    mesh.triangles[0].plane.dist = 50;
    sandbox.save("a.c", &mesh);
    assert_eq!(found(&sandbox, ". --baseline known.json"), ["a.c off-plane"]);
}

#[test]
fn a_baseline_never_replaces_another_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.save("a.c", &broken(1));
    let before = sandbox.read("a.c");
    sandbox.refuses("check . --write-baseline a.c", "is not a baseline");
    assert_eq!(sandbox.read("a.c"), before);
    sandbox.write("new.json", r#"{"version": 3, "other": []}"#);
    sandbox.refuses("check . --baseline new.json", "update plumb64");
}

#[test]
fn stored_settings_and_baselines_of_version_1_still_apply() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/project-v1");
    let sandbox = Sandbox::new();
    let check = |flags: &str| {
        let ran = ran(sandbox.command(&format!("check . --json {flags}")).current_dir(&stored));
        serde_json::from_str::<Value>(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"))
    };
    let document = check("--strict");
    assert_eq!((&document["findings"], &document["in_baseline"]), (&json!([]), &json!(1)));
    assert_eq!(document["files"], json!(["allowed.obj", "slit.obj"]));
    assert!(check("--no-baseline")["findings"][0]["message"].as_str().unwrap().contains("10.0 wide"));
}

#[cfg(unix)]
#[test]
fn annotations_are_on_the_line_and_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/a,b:100%\n::error::.obj", slit_obj("Ground#Stone", 20));
    sandbox.write("maps/x\n::stop-commands::.zscene", "cut");
    let mut check = sandbox.command("check . --output-format github");
    let ran = ran(check.current_dir(sandbox.path("maps")).env("GITHUB_WORKSPACE", sandbox.path("")));
    let commands: Vec<&str> = ran.out.lines().filter(|line| line.starts_with("::")).collect();
    assert!(ran.code == 1 && ran.err.is_empty() && commands.len() == 2, "{ran:?}");
    assert!(commands[0].starts_with("::error title=plumb64::x%0A::stop-commands::.zscene"), "{ran:?}");
    let start = "::warning file=maps/a%2Cb%3A100%25%0A%3A%3Aerror%3A%3A.obj,line=9,title=plumb64 gap::";
    assert!(commands[1].starts_with(start), "{ran:?}");
    sandbox.refuses("check . --output-format github --json", "not both");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_a_progress_bar_and_ctrl_c_stops_with_nothing_written() {
    let sandbox = Sandbox::new();
    sandbox.save("0.zscene", &pile(1000));
    for scene in 1..3000 {
        std::fs::hard_link(sandbox.path("0.zscene"), sandbox.path(&format!("{scene}.zscene"))).unwrap();
    }
    let line = "check . --write-baseline known.json";
    let variables = [("RAYON_NUM_THREADS", "1"), ("TERM", "xterm")];
    let mut terminal = terminal::Terminal::open(&sandbox, line, (80, 24), &variables);
    terminal.shows("of 3000 files").press("\x03").shows("stopped before the end");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
    assert!(!sandbox.path("known.json").exists());
}
