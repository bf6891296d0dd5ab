//! Outputs that would destroy an input, terminals that go away, exit statuses, and dry runs.

use crate::support::servers::*;
use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn no_output_takes_the_place_of_a_file_that_an_input_includes() {
    let sandbox = Sandbox::new();
    let (vertices, rest) = C.split_once('\n').unwrap();
    sandbox.write("vertices.c", vertices);
    sandbox.write("scene.c", format!("#include \"vertices.c\"\n{rest}"));
    for command in [
        "export vertices.c --file scene.c",
        "map vertices.c --file scene.c",
        "flip 0 --file scene.c --output vertices.c",
        "load scene.c --file @scenes/courtyard.zscene --output vertices.c",
        "load scene.c --file @oot-courtyard.ram.gz --output vertices.c",
    ] {
        sandbox.refuses(command, "never changes");
        assert_eq!(sandbox.text("vertices.c"), vertices);
    }
}

#[test]
fn no_output_takes_the_place_of_a_playtest_log() {
    let sandbox = Sandbox::new();
    let log = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1/fall.plog")).unwrap();
    ["ann.plog", "bob.plog"].iter().for_each(|name| sandbox.write(name, &log));
    sandbox.refuses("report ann.plog --output bob.plog", "is a playtest log");
    sandbox.refuses("dump bob.plog --file @oot-courtyard.ram.gz", "is a playtest log");
    assert!(sandbox.read("bob.plog") == log);
    sandbox.write("page.html", "an earlier page");
    sandbox.ok("report ann.plog --output page.html --force");
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_whose_result_cannot_be_printed_does_not_claim_that_nothing_changed() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    let to_full_disk =
        |command: &str| ran(sandbox.tool("sh").args(["-c", &format!("'{PROGRAM}' {command} >/dev/full")]));
    let flipped = to_full_disk(&format!("flip 1 {}", game.source));
    assert!(flipped.code == 0 && flipped.err.contains("could not be printed"), "{flipped:?}");
    assert_eq!(sandbox.history(&game.source).len(), 1);
    assert_eq!(to_full_disk(&format!("info {}", game.source)).code, 2);
}

#[test]
fn a_dry_run_of_undo_says_what_undo_does() {
    let sandbox = Sandbox::new();
    sandbox.write("0.ram", ram("oot-courtyard-broken"));
    let steps = ["fix", "set 3 --surface hookshot=1", "flip 9", "load @scenes/courtyard-grown.zscene", "flip 100"];
    for (number, step) in steps.iter().enumerate() {
        sandbox.ok(&format!("{step} --file {number}.ram --output {}.ram", number + 1));
        for undo in ["undo", "undo --all"] {
            let command = format!("{undo} --file {}.ram", number + 1);
            let foretold = sandbox.ok(&format!("{command} --dry-run")).out;
            let foretold = foretold.replace("would change", "changed").replace("would be written", "written");
            assert_eq!(foretold, sandbox.ok(&format!("{command} --output back.ram")).out, "{undo} after {step}");
        }
    }
}

#[test]
fn a_dry_run_looks_past_an_unfinished_edit_and_leaves_it() {
    let (sandbox, game) = (Sandbox::new(), running("oot-gc-room"));
    let (source, scene) = (debug_server(&game, false), || scene_of(&game.lock().unwrap().ram));
    sandbox.ok(&format!("flip 2 {source}"));
    game.lock().unwrap().writes_left = Some(6);
    assert_eq!(sandbox.run(&format!("flip 13,58 {source}")).code, 2);
    game.lock().unwrap().writes_left = None;
    let cut_off = scene();

    let foretold = sandbox.json(&format!("undo --dry-run {source}"));
    assert!(scene() == cut_off);
    let done = sandbox.json(&format!("undo {source}"));
    assert!(done["notes"].to_string().contains("rolled back"));
    assert_eq!([&foretold["changed"], &done["changed"]], [&serde_json::json!([2]); 2]);
}

#[cfg(unix)]
#[test]
fn a_terminal_that_hangs_up_ends_the_dashboard_without_a_panic() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    assert_eq!(crate::support::terminal::hang_up_on(&sandbox, &game.source, "Broken Garden"), 0);
}

#[test]
fn q_ends_the_dashboard_while_its_session_is_busy_and_drops_what_was_queued() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (80, 24), &[]);
    terminal.shows(" errors");
    // Each edit waits five seconds for this lock, so together they outlast any patience of the test's.
    sandbox.write("state/journal/oot-00d0/lock", "");
    let lock = std::fs::File::options().append(true).open(sandbox.path("state/journal/oot-00d0/lock")).unwrap();
    lock.lock().unwrap();
    terminal.press(&"fu".repeat(15)).press("q").ends_cleanly();
    drop(lock);
    assert_eq!(sandbox.findings(&game.source).len(), 4);
}
