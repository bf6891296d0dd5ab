//! The real dashboard in a terminal, against the stand-in.

use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn an_evening_with_the_dashboard() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "--no-explore", (80, 24), &[]);
    terminal.shows("Waiting for an emulator");
    let mut game = sandbox.stand_in("--fps 100");
    terminal.shows("NONE: Link is falling").shows(" errors");
    terminal.press("n").shows("Triangle 70").shows("error: zero-normal");
    terminal.press("F").shows("wall → floor").press("\r").shows("changed triangles 70, 71, 126, 130").shows("0 found");
    until("the player to walk round", || game.count("laps") > 0);
    terminal.press("u").shows(" errors").press("U").shows("0 found");

    game.order("pause");
    terminal
        .press("/96\r")
        .shows("/96: 1,")
        .press("/120\r")
        .shows("/120: 1,")
        .press("w")
        .shows("Warped to")
        .shows("Floor #120");
    game.order("next");
    terminal.shows("Tower Yard");
    game.order("next");
    terminal.shows("its edits went back in").shows("Broken Garden").shows("0 found");
    terminal.press("K").shows("Edits stay out");
    game.order("reload");
    terminal
        .shows("without its edits")
        .shows(" errors")
        .press("K")
        .shows("Edits go back in")
        .press("U")
        .shows("0 found");
    terminal.press("E\r").shows("Wrote collision.patch");
    game.assert_unharmed();

    drop(game);
    terminal.shows("The emulator is gone");
    let again = sandbox.stand_in("");
    terminal.shows(&format!("pid {}", again.pid)).shows("not the process that was chosen").press("q").ends_cleanly();
    assert_eq!(sandbox.json(&format!("history {}", again.source))["edits"], serde_json::json!([]));
}

#[test]
fn the_demo_is_mended_by_one_key_and_ends_with_the_dashboard() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "demo --no-explore --fps 60", (160, 48), &[("NO_COLOR", "1")]);
    terminal.shows("DEMO").press("R\r").shows("REC").shows("fell-through").shows("Press f to mend these");
    terminal
        .press("f")
        .shows("0 found")
        .shows("Floor #7")
        .press("m<b>odd</b>\r")
        .shows("Marked")
        .press("N")
        .shows("Tower Yard");
    let pid: u32 = terminal.screen().split("pid ").nth(1).unwrap().split(')').next().unwrap().parse().unwrap();
    terminal.press("\x03").ends_cleanly();
    assert_eq!(plumb64::os::process(pid), None);
    assert!(sandbox.json("report playtest.plog")["incidents"].to_string().contains("<b>odd</b>"));
}

#[test]
fn the_dashboard_loads_a_watched_file_and_shows_its_errors() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    sandbox.save("mesh.obj", &hills(3));
    let mut terminal = Terminal::open(&sandbox, &format!("--watch mesh.obj {}", game.source), (100, 30), &[]);
    terminal.shows("Loaded mesh.obj, which removed 4 findings");
    sandbox.write("mesh.obj", format!("{}f 1 2 99\n", sandbox.text("mesh.obj")));
    terminal.shows("the face names vertex 99").press("3").shows("Triangles: 18").press("u").shows("Triangles: 154");
}

#[test]
fn a_second_emulator_does_not_take_over_between_scenes() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.stand_in("");
    let mut terminal = Terminal::open(&sandbox, "", (80, 24), &[]);
    terminal.shows("Broken Garden");
    let mut second = sandbox.stand_in("");
    first.order("menu");
    terminal.shows("Waiting for a scene");
    second.run_frames(40);
    first.order("next");
    terminal.shows("Tower Yard").shows(&format!("pid {}", first.pid));
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    game.order("pause");
    let mut terminal = Terminal::open(&sandbox, &game.source, (80, 24), &[]);
    terminal.shows("PAUSED");
    until("the walk to end", || !terminal.screen().contains("WALKING"));
    let drawn_after = |milliseconds| {
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        terminal.seen.lock().unwrap().1
    };
    assert_eq!(drawn_after(1000), drawn_after(2500));
}

#[cfg(unix)]
#[test]
fn sigterm_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "", (80, 24), &[]);
    terminal.shows("Waiting");
    assert_eq!(
        ran(sandbox.tool("sh").args(["-c", &format!("kill -TERM {}", terminal.child.process_id().unwrap())])).code,
        0
    );
    terminal.ends_cleanly();
}

#[cfg(unix)]
#[test]
fn run_keeps_the_emulators_output_off_the_screen_and_leaves_it_running() {
    let sandbox = Sandbox::new();
    sandbox.write("wrapper.sh", format!("echo noise; '{PROGRAM}' demo --headless"));
    let mut terminal = Terminal::open(&sandbox, "run -- sh wrapper.sh", (80, 24), &[]);
    assert!(!terminal.shows("Broken Garden").screen().contains("noise"));
    terminal.press("q").ends_cleanly();
    let log = sandbox.text("state/emulator.log");
    let pid = log.strip_prefix("noise\npid ").unwrap().trim();
    let reached = sandbox.run(&format!("info --pid {pid}"));
    ran(sandbox.tool("sh").args(["-c", &format!("kill {pid}")]));
    assert!(reached.code == 0 && terminal.shows("still running").screen().contains("--pid"), "{reached:?}");
}

#[test]
fn with_no_terminal_it_points_to_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.refuses("demo", "needs a terminal");
    sandbox.refuses("--read-only", "plumb64 info");
    assert!(
        sandbox.ok("completions bash").out.contains("move-vertex") && sandbox.ok("man").out.contains(".TH plumb64")
    );
}
