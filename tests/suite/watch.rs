//! `--watch`, and edits that go back in when their scene loads again.

use crate::flipped::turn_over;
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::formats::Document;
use serde_json::{Value, json};
use std::process::Stdio;

struct Watcher {
    process: Owned,
    lines: Lines,
}

impl Watcher {
    fn start(sandbox: &Sandbox, file: &str, game: &StandIn) -> Self {
        let mut command = sandbox.command(&format!("load {file} --watch --json {}", game.source));
        let mut process = Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        Self { lines: Lines::of(process.0.stdout.take().unwrap()), process }
    }

    #[track_caller]
    fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.next()).unwrap()
    }
}

/// A stand-in that has been given 18 triangles by a watch.
fn watched() -> (Sandbox, StandIn, Watcher) {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    sandbox.save("mesh.c", &hills(3));
    let mut watcher = Watcher::start(&sandbox, "mesh.c", &game);
    assert_eq!(watcher.next()["diff"]["added"].as_array().unwrap().len(), 18);
    (sandbox, game, watcher)
}

fn triangles(game: &StandIn) -> usize {
    game.scene().mesh.triangles.len()
}

#[test]
fn watch_follows_saves_errors_and_scene_changes() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let source = game.source.clone();
    let triangles = || sandbox.json(&format!("info {source}"))["triangles"].clone();
    sandbox.save("mesh.c", &hills(2));
    let mut watcher = Watcher::start(&sandbox, "mesh.c", &game);
    assert_eq!(watcher.next()["diff"]["added"].as_array().unwrap().len(), 8);

    // An editor that replaces the file, with one triangle gone and the indices shifted.
    let mut mesh = hills(2);
    mesh.triangles.remove(0);
    sandbox.save("new.c", &mesh);
    std::fs::rename(sandbox.path("new.c"), sandbox.path("mesh.c")).unwrap();
    assert_eq!(watcher.next()["diff"], json!({"added": [], "removed": [0], "changed": []}));

    // An exporter that stops half-way, and then goes on.
    sandbox.save("whole.c", &hills(3));
    let whole = sandbox.read("whole.c");
    sandbox.write("mesh.c", &whole[..whole.len() - 50]);
    assert!(watcher.next()["error"].as_str().unwrap().starts_with("mesh.c:"));
    assert_eq!(triangles(), 7);
    sandbox.write("mesh.c", &whole);
    assert!(watcher.next()["bytes_written"].as_u64() > Some(0) && triangles() == 18);

    game.order("next");
    // A save that races the change of scene is reported as waiting.
    game.run_frames(20);
    sandbox.save("mesh.c", &hills(4));
    game.run_frames(60);
    assert_eq!(triangles(), 40);
    game.order("next");
    assert!(watcher.next()["bytes_written"].as_u64() > Some(0) && triangles() == 32);
    sandbox.ok(&format!("undo {source}"));
    assert_eq!(triangles(), 154);
    game.assert_unharmed();
}

#[test]
fn a_refused_save_leaves_the_good_mesh_to_go_back_in() {
    let (sandbox, mut game, mut watcher) = watched();
    let mut deadly = hills(4);
    deadly.triangles[0].plane = Default::default();
    sandbox.save("mesh.c", &deadly);
    assert!(watcher.next()["error"].as_str().unwrap().contains("would crash"));
    game.order("reload");
    assert!(watcher.next()["bytes_written"].as_u64() > Some(0));
    assert_eq!(triangles(&game), 18);
}

#[test]
fn a_state_of_the_same_frame_is_noticed() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    let mut watcher = Watcher::start(&sandbox, "mesh.c", &game);
    assert!(watcher.next()["error"].is_string(), "there is no file yet");
    game.order("pause");
    let frames = game.order("save")["frames"].clone();
    sandbox.save("mesh.c", &hills(3));
    assert!(watcher.next()["bytes_written"].as_u64() > Some(0));
    assert_eq!(game.order("load")["frames"], frames, "the frame counter must give no sign of the load");
    assert!(watcher.next()["bytes_written"].as_u64() > Some(0));
    game.order("resume");
    assert_eq!(triangles(&game), 18);
}

#[test]
fn a_dump_can_be_watched_as_it_can_be_loaded() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    sandbox.write("other.ram", ram("oot-courtyard"));
    let first = Watcher::start(&sandbox, "other.ram", &game).next();
    assert_eq!(triangles(&game), 88, "{first}");
}

#[test]
fn live_edits_come_back_with_the_scene_and_a_save_says_that_it_replaces_them() {
    let (sandbox, mut game, mut watcher) = watched();
    sandbox.ok(&format!("flip 5 {}", game.source));
    let flipped = game.scene().mesh;
    game.order("reload");
    watcher.next();
    assert!(game.scene().mesh == flipped);

    sandbox.save("mesh.c", &hills(4));
    let notes = watcher.next()["notes"].to_string();
    assert!(notes.contains("replaces 1 live edit") && notes.contains("flip triangle 5"), "{notes}");
    sandbox.ok(&format!("undo {}", game.source));
    assert!(game.scene().mesh == flipped);
}

#[test]
fn a_load_that_was_undone_stays_out_until_the_next_save() {
    let (sandbox, mut game, mut watcher) = watched();
    sandbox.ok(&format!("undo {}", game.source));
    game.order("reload");
    game.run_frames(100);
    assert_eq!(triangles(&game), 154);
    sandbox.save("mesh.c", &hills(4));
    assert_eq!(watcher.next()["diff"]["removed"].as_array().unwrap().len(), 154);
}

#[test]
fn the_dashboard_does_not_bring_back_an_edit_that_a_command_has_undone() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (80, 24), &[]);
    terminal.shows(" errors").press("f").shows("0 found");
    sandbox.ok(&format!("undo {}", game.source));
    game.order("reload");
    game.run_frames(150);
    assert_eq!(sandbox.findings(&game.source).len(), 4);
}

#[test]
fn edits_go_back_onto_a_rebuild_with_other_surfaces_and_undo_keeps_those() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let mut rebuilt = game.scene().mesh;
    rebuilt.surfaces[0].0[1] |= 0x2_0000;
    sandbox.save("rebuilt.zscene", &rebuilt);
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (120, 30), &[]);
    terminal.shows(" errors").press("f").shows("0 found");
    game.order("build rebuilt.zscene");
    terminal.shows("its edits went back in");
    assert_eq!(game.scene().mesh.surfaces, rebuilt.surfaces);
    assert_eq!(sandbox.findings(&game.source), [""; 0]);
    sandbox.ok(&format!("undo --all {}", game.source));
    assert!(game.scene().mesh == rebuilt);
}

#[test]
fn a_watch_with_a_pid_ends_with_that_process() {
    let (sandbox, game, mut watcher) = watched();
    drop(game);
    let next = sandbox.stand_in("--fps 100");
    assert_eq!(watcher.process.exit_code(), 0);
    assert_eq!(triangles(&next), 154);
}

#[test]
fn a_dashboard_with_a_pid_shows_the_next_emulator_but_writes_nothing_into_it() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    sandbox.save("mesh.c", &hills(3));
    let mut terminal = Terminal::open(&sandbox, &format!("--watch mesh.c {}", game.source), (160, 30), &[]);
    terminal.shows("Loaded mesh.c").press("3").shows("Triangles: 18");
    drop(game);
    terminal.shows("The emulator is gone");
    let mut next = sandbox.stand_in("--fps 100");
    terminal.shows(&format!("pid {}", next.pid));
    sandbox.save("mesh.c", &hills(4));
    next.run_frames(150);
    assert_eq!(triangles(&next), 154);
    terminal.shows("not the process that was chosen");
}

#[test]
fn a_save_says_which_findings_it_brought_and_removed_whatever_their_numbers() {
    let (sandbox, _game, mut watcher) = watched();
    let mut mesh = hills(3);
    turn_over(&mut mesh, 8);
    sandbox.save("mesh.c", &mesh);
    let news = watcher.next()["findings"].clone();
    assert_eq!((&news["brought"][0]["rule"], &news["brought"][0]["triangles"]), (&json!("flipped"), &json!([8])));
    assert_eq!(news["removed"], json!([]));

    mesh.triangles.insert(0, mesh.triangles[0]);
    sandbox.save("mesh.c", &mesh);
    let only_a_duplicate = json!({"brought": [], "removed": [], "housekeeping_brought": 1, "housekeeping_removed": 0});
    assert_eq!(watcher.next()["findings"], only_a_duplicate);

    sandbox.save("mesh.c", &hills(3));
    let news = watcher.next()["findings"].clone();
    assert_eq!((&news["removed"][0]["triangles"], &news["housekeeping_removed"]), (&json!([9]), &json!(1)));
}

#[test]
fn a_load_and_the_dashboard_put_new_findings_into_words() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    let mut faulty = hills(3);
    turn_over(&mut faulty, 8);
    sandbox.save("faulty.c", &faulty);
    let said = sandbox.ok(&format!("load faulty.c {}", game.source)).out;
    assert!(said.contains("+ warning: flipped, triangle 8 at") && said.contains("- error: zero-normal"), "{said}");

    sandbox.save("mesh.c", &hills(3));
    let mut terminal = Terminal::open(&sandbox, &format!("--watch mesh.c {}", game.source), (160, 30), &[]);
    terminal.shows("Loaded mesh.c, which removed 1 finding (flipped)");
}

/// A watch loads such a file as soon as it reads well, without waiting for it to settle.
#[test]
fn no_first_part_of_c_or_of_a_scene_file_reads_as_another_mesh() {
    let c = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/yard-faulty/yard_scene_col.c");
    let sandbox = Sandbox::new();
    sandbox.save("ours.c", &scene_of(&ram("oot-courtyard")).mesh);
    for path in [c.into(), sandbox.path("ours.c"), golden("scenes/courtyard.zscene"), golden("engine/park.zscene")] {
        let (bytes, name) = (std::fs::read(&path).unwrap(), sandbox.path("alone").join(path.file_name().unwrap()));
        let read = |length: usize| Document::parse(&name, bytes[..length].to_vec())?.mesh(&Default::default());
        let whole = read(bytes.len()).unwrap().mesh;
        for length in (0..bytes.len()).rev().step_by(13) {
            assert!(read(length).ok().is_none_or(|part| part.mesh == whole), "{length} bytes of {}", path.display());
        }
    }
}
