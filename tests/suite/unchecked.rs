//! What a check has not looked at never passes in silence, and what it has not judged stays in the baseline.

use crate::support::*;
use plumb64::Mesh;
use plumb64::demo::Builder;
use serde_json::{Value, json};

fn floor(y: i16) -> Mesh {
    mesh_of(&[[[0, y, 0], [0, y, 100], [100, y, 0]]])
}

fn broken(y: i16) -> Mesh {
    let mut mesh = mesh_of(&[[[0, y, 0], [0, y, 100], [100, y, 0]], [[200, y, 0], [200, y, 100], [300, y, 0]]]);
    mesh.triangles[0].plane.normal = [0; 3];
    mesh
}

/// Each finding as `severity rule`.
fn found(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let name =
        |finding: &Value| format!("{} {}", finding["severity"].as_str().unwrap(), finding["rule"].as_str().unwrap());
    sandbox.json(line)["findings"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn a_named_folder_is_checked_whatever_git_ignores_above_it_or_in_it() {
    let sandbox = Sandbox::new();
    assert_eq!(ran(sandbox.tool("git").env_remove("GIT_DIR").args(["init", "-q"])).code, 0);
    sandbox.write("assets/.gitignore", "*.c\n");
    sandbox.save("assets/scenes/cave/cave_col.c", &broken(1));
    sandbox.save("assets/scenes/cave/door.zscene", &floor(2));
    assert_eq!(found(&sandbox, "check assets/scenes/cave"), ["error zero-normal"]);
    std::fs::remove_file(sandbox.path("assets/scenes/cave/door.zscene")).unwrap();
    for folder in ["assets", "."] {
        assert_eq!(found(&sandbox, &format!("check {folder}")), ["error zero-normal"]);
    }
}

#[test]
fn an_ignored_scene_beside_others_is_named_and_fails_a_strict_check_until_it_is_excluded() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "new/\nbuild/\n");
    sandbox.save("old.c", &floor(1));
    sandbox.save("build/made.zscene", &broken(2));
    assert!(sandbox.ok("check . --strict").out.contains("1 file with collision that git ignores (build"));

    sandbox.save("new/cave.c", &broken(3));
    assert!(sandbox.ok("check .").out.contains("2 files with collision that git ignores (new"));
    assert_eq!(sandbox.json("check .")["ignored"].as_array().unwrap().len(), 2);
    let strict = sandbox.run("check . --strict");
    assert!(strict.code == 1 && strict.out.contains("`exclude` it"), "{strict:?}");
    assert_eq!(found(&sandbox, "check . new"), ["error zero-normal"]);
    sandbox.write("plumb64.toml", "version = 1\nexclude = ['new']");
    sandbox.ok("check . --strict");
}

#[cfg(unix)]
#[test]
fn linked_scenes_are_checked_once_and_a_broken_link_to_one_fails() {
    let sandbox = Sandbox::new();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    sandbox.save("hack/own.c", &floor(1));
    sandbox.save("shared/cave.c", &broken(2));
    sandbox.save("other/pit/pit.c", &broken(3));
    link("../shared/cave.c", "hack/cave.c");
    link("../other/pit", "hack/pit");
    link("own.c", "hack/same.c");
    link("..", "hack/up");
    link("tools/differ/diff.py", "hack/diff.py");
    let document = sandbox.json("check hack");
    assert_eq!(document["files"], json!(["hack/cave.c", "hack/own.c", "hack/pit/pit.c"]));
    assert_eq!(document["unreadable"], json!([]));

    link("../gone.zscene", "hack/gone.zscene");
    let ran = sandbox.run("check hack --allow zero-normal");
    assert!(ran.code == 1 && ran.err.contains("gone.zscene"), "{ran:?}");
}

#[test]
fn a_run_that_looked_at_nothing_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "nothing");
    sandbox.write("vanilla/c.c", "CollisionHeader gCol = {\n#include \"assets/gCol.inc.c\"\n};");
    for command in ["check", "explore", "check --file"] {
        sandbox.refuses(&format!("{command} empty"), "nothing was checked");
        sandbox.refuses(&format!("{command} vanilla"), "1 C file whose assets are not extracted");
    }
}

#[test]
fn only_a_missing_asset_counts_as_not_extracted() {
    let sandbox = Sandbox::new();
    sandbox.save("sound.c", &floor(1));
    sandbox.write("mine.c", "CollisionHeader gCol = {\n#include \"assets/gCol.inc.c\"\n};");
    sandbox.ok("check . --strict");
    sandbox.write("assets/gCol.inc.c", "{ 0, 0, 0 }, { 1, 1, 1 }, 3, gNowhere, 1, gNeither, gNor, NULL, 0, NULL");
    let ran = sandbox.run("check .");
    assert!(ran.code == 1 && !ran.out.contains("not extracted") && ran.err.contains("gNowhere"), "{ran:?}");
    sandbox.write("mine.c", "CollisionHeader gCol = {\n#include \"mistyped.h\"\n};");
    assert_eq!(sandbox.run("check .").code, 1);
}

#[test]
fn the_folders_above_a_project_make_no_actors_of_its_scenes() {
    let sandbox = Sandbox::new();
    sandbox.save("objects/hack/level.c", &broken(1));
    assert_eq!(found(&sandbox, "check objects/hack"), ["error zero-normal"]);
    assert_eq!(ran(sandbox.command("check level.c").current_dir(sandbox.path("objects/hack"))).code, 1);
    sandbox.write("objects/hack/plumb64.toml", "version = 1");
    sandbox.save("objects/hack/objects/lift/lift.c", &broken(2));
    for paths in [".", "objects", "objects/hack/level.c objects/hack/objects/lift", "--file objects/hack/level.c"] {
        assert_eq!(found(&sandbox, &format!("check {paths}")), ["error zero-normal"], "{paths}");
    }
}

#[test]
fn a_file_means_the_same_as_a_path_and_as_a_source_and_to_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write("plumb64.toml", "version = 1\nscale = 2");
    sandbox.save("assets/objects/lift/lift.c", &broken(1));
    sandbox.save("cave/cave.obj", &floor(5));
    sandbox.write("cave/bad.zscene", [9; 40]);
    for path in ["assets/objects/lift/lift.c", "cave/cave.obj", "cave", "cave/bad.zscene", "missing.c"] {
        for command in ["check", "explore"] {
            let [named, source] = ["", "--file "].map(|flag| sandbox.run(&format!("{command} {flag}{path} --json")));
            assert_eq!((named.code, named.out, named.err), (source.code, source.out, source.err), "{command} {path}");
        }
    }
    assert_eq!(sandbox.json("fix --dry-run --file assets/objects/lift/lift.c")["changed"], json!([]));
    assert_eq!(sandbox.json("probe 20 50 20 --file cave/cave.obj")[0]["floor_y"], 10.0);
}

#[test]
fn a_scene_that_cannot_be_walked_says_so_beside_the_findings_of_check() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("yard-faulty", "faulty");
    sandbox.copy_case("yard-good", "good");
    for paths in ["faulty", "faulty good"] {
        let findings = found(&sandbox, &format!("explore {paths}"));
        assert!(
            findings.contains(&"error not-walked".into()) && findings.contains(&"error bad-exit".into()),
            "{findings:?}"
        );
    }
    assert_eq!(sandbox.run("explore faulty good --allow bad-exit").code, 1);

    sandbox.save("bare/pad.obj", &floor(1));
    assert_eq!(found(&sandbox, "explore bare good"), ["warning not-walked"]);
    assert_eq!([sandbox.run("explore bare good").code, sandbox.run("explore bare good --strict").code], [0, 1]);
    sandbox.ok("export bare/pad.obj --force --file good/yard_scene_col.c");
    assert!(found(&sandbox, "explore bare good").is_empty(), "a copy of a walked scene needs no walk");
}

#[test]
fn a_walk_that_is_cut_short_fails() {
    use plumb64::check::{FindingFilter, Findings, WalkStatus};
    use plumb64::explore::{Body, Start, Walk};
    let mut builder = Builder::default();
    builder.surface(&[]).floor([-3000, -3000], [3000, 3000], 0);
    let scene = plumb64::level::Scene { mesh: builder.finish(), ..Default::default() };
    let starts = vec![Start { position: [0.0; 3], yaw: 0, room: None }];
    let walk = Walk { starts, most_places: 20, ..Walk::new(scene.clone(), Body::Adult) };
    let status = WalkStatus::Finished(walk.explore(&mut |_| true).unwrap().unwrap().into());
    let [finding] = &Findings::of_scene(&scene, status, &FindingFilter::default()).listed[..] else { panic!() };
    assert_eq!((finding.rule, finding.severity), (plumb64::Rule::NotWalked, plumb64::Severity::Error));
    assert!(finding.message.contains("cut short"), "{finding:?}");
}

#[test]
fn writing_a_baseline_keeps_what_the_run_has_not_judged() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("yard-faulty", "yard");
    let main = sandbox.text("yard/yard_scene_main.c");
    sandbox.write("yard/yard_scene_main.c", main.replace("900, -120, 100", "100, -120, 100"));
    sandbox.ok("explore yard --write-baseline known.json");
    let whole = sandbox.text("known.json");
    assert!(whole.contains("\"leak\"") && whole.contains("\"flipped\""));
    for part in ["check yard", "check yard --allow flipped", "explore yard --from 5000 0 0 --allow not-walked"] {
        sandbox.ok(&format!("{part} --write-baseline known.json"));
        assert_eq!(sandbox.text("known.json"), whole, "{part}");
    }
    sandbox.ok("explore yard --as child --write-baseline known.json");
    sandbox.ok("explore yard --baseline known.json --strict");

    sandbox.copy_case("yard-good", "yard");
    sandbox.ok("explore yard --write-baseline known.json");
    assert!(!sandbox.text("known.json").contains("\"adult\""), "what is mended goes");
    sandbox.ok("explore yard --as child --write-baseline known.json");
    assert!(!sandbox.text("known.json").contains("\"rule\""), "and what only the child met goes after his walk");
}

#[test]
fn a_baseline_that_names_a_scene_by_its_folder_still_counts() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("yard-faulty", "yard");
    sandbox.ok("check yard --write-baseline known.json");
    sandbox.write("known.json", sandbox.text("known.json").replace("yard/yard_scene_col.c", "yard"));
    sandbox.ok("check --file yard --baseline known.json --strict");
}

#[test]
fn a_project_tells_its_game_and_a_finding_says_when_nothing_does() {
    let sandbox = Sandbox::new();
    sandbox.save("hack/assets/floor.zscene", &mesh_of(&[[[0, 4, 0], [0, 0, 1000], [1000, 4, 0]]]));
    let says_so = |line: &str| sandbox.json(line)["findings"][0]["message"].as_str().unwrap().contains("--game mm");
    assert!(says_so("check hack") && !says_so("check hack --game oot"));
    sandbox.write("hack/src/code/z_onepointdemo.c", "");
    assert!(!says_so("check hack"));
    std::fs::rename(sandbox.path("hack/src/code/z_onepointdemo.c"), sandbox.path("hack/src/code/z_sub_s.c")).unwrap();
    assert!(found(&sandbox, "check hack").is_empty());
    assert_eq!(sandbox.json("info --file hack/assets/floor.zscene")["game"], "mm");
}
