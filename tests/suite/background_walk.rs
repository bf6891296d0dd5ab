//! The walk that follows each save and edit, under `--watch` and in the dashboard.

use crate::screens::{Screen, snapshot};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::check::{self, FindingFilter, Findings, Interrupt, WalkOptions, WalkStatus};
use plumb64::collision::Mesh;
use plumb64::demo::Builder;
use plumb64::session::{CurrentScene, Event, WalkNews};
use plumb64::tui::Settings;
use serde_json::Value;
use std::process::Stdio;
use std::sync::Arc;

/// A small yard around the stand-in's player, with the first `walls` of its four walls.
fn yard(walls: usize) -> Mesh {
    let corners = [[-560, 180], [-320, 180], [-320, 420], [-560, 420]];
    let mut builder = Builder::default();
    builder.surface(&[]).floor(corners[0], corners[2], 0);
    for k in 0..walls {
        builder.wall(corners[k], corners[(k + 1) % 4], [0, 300]);
    }
    builder.finish()
}

/// Its walk goes on until the budget runs out.
fn endless_plain() -> Mesh {
    let mut builder = Builder::default();
    builder.surface(&[]).floor([-30000, -30000], [30000, 30000], 0);
    builder.finish()
}

/// A paused stand-in that has the closed yard, with the player in its middle.
fn in_the_yard() -> (Sandbox, StandIn) {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    game.order("pause");
    sandbox.save("mesh.c", &yard(4));
    sandbox.ok(&format!("load mesh.c {}", game.source));
    sandbox.ok(&format!("warp -440 0 300 {}", game.source));
    (sandbox, game)
}

struct Watcher {
    _process: Owned,
    out: Lines,
    err: Lines,
}

impl Watcher {
    fn start(sandbox: &Sandbox, game: &StandIn, options: &str) -> Self {
        let mut command = sandbox.command(&format!("load mesh.c --watch {}{options}", game.source));
        let mut process = Owned(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let (out, err) = (Lines::of(process.0.stdout.take().unwrap()), Lines::of(process.0.stderr.take().unwrap()));
        Self { _process: process, out, err }
    }

    fn next_load(&mut self) -> Value {
        let document: Value = serde_json::from_str(&self.out.next()).unwrap();
        assert!(document["bytes_written"].is_u64(), "{document}");
        document
    }
}

fn next_news(lines: &mut Lines) -> String {
    let is_news = |line: &String| ["walking the", " opened ", " closed "].iter().any(|words| line.contains(words));
    let line = std::iter::repeat_with(|| lines.next()).find(is_news).unwrap();
    line.trim_start_matches("plumb64: ").into()
}

#[test]
fn a_save_says_which_leak_it_opened_and_closed_and_no_other() {
    let (sandbox, game) = in_the_yard();
    let mut watcher = Watcher::start(&sandbox, &game, "");
    assert_eq!(next_news(&mut watcher.out), "walking the scene found nothing");
    let mut mesh = yard(3);
    sandbox.save("mesh.c", &mesh);
    let opened = next_news(&mut watcher.out);
    assert!(opened.starts_with("this save opened a leak at -5") && !opened.contains(','), "{opened}");

    sandbox.ok(&format!("warp -350 0 390 {}", game.source));
    mesh.triangles.reverse();
    sandbox.save("mesh.c", &mesh);
    assert_eq!(next_news(&mut watcher.out), "this save opened no leak; the walk still has 1 finding");
    sandbox.ok(&format!("set 6,7 --surface material=2 {}", game.source));
    assert_eq!(next_news(&mut watcher.out), "this edit opened no leak; the walk still has 1 finding");

    sandbox.save("mesh.c", &yard(4));
    let closed = next_news(&mut watcher.out);
    assert!(closed.starts_with("this save closed the leak at -5") && !closed.contains(','), "{closed}");
}

#[test]
fn a_load_does_not_wait_for_a_walk_and_a_stale_walk_says_nothing() {
    let (sandbox, game) = in_the_yard();
    let mut watcher = Watcher::start(&sandbox, &game, " --json");
    watcher.next_load();
    assert_eq!(next_news(&mut watcher.err), "walking the scene found nothing");

    sandbox.save("mesh.c", &endless_plain());
    watcher.next_load();
    sandbox.save("mesh.c", &yard(3));
    watcher.next_load();
    let news = next_news(&mut watcher.err);
    assert!(news.starts_with("the last 2 saves opened a leak at -5"), "{news}");
    sandbox.save("mesh.c", &yard(4));
    watcher.next_load();
}

#[test]
fn a_leak_is_not_blamed_on_a_save_if_the_scene_before_it_was_never_walked() {
    let (sandbox, game) = in_the_yard();
    sandbox.save("mesh.c", &endless_plain());
    sandbox.ok(&format!("load mesh.c {}", game.source));
    let mut watcher = Watcher::start(&sandbox, &game, " --json");
    watcher.next_load();
    sandbox.save("mesh.c", &yard(3));
    let news = next_news(&mut watcher.err);
    assert!(news.starts_with("walking the scene found a leak at -5"), "{news}");
}

#[test]
fn the_dashboard_lists_a_leak_until_an_undo_closes_it() {
    let (sandbox, game) = in_the_yard();
    let mut terminal = Terminal::open(&sandbox, &format!("--watch mesh.c {}", game.source), (80, 24), &[]);
    terminal.shows("Loaded mesh.c").press("4").shows("No findings. The walk leaves out");
    sandbox.save("mesh.c", &yard(3));
    terminal.shows("This save opened a leak at -5").shows("1 error").shows("error    leak");
    terminal.press("\r").shows("Finding 1 of 1: leak").shows("X\u{A0}error").press("w").shows("Warped to");
    terminal.press("u").shows("This edit closed the leak at -5").shows("0 found").press("q").ends_cleanly();
}

#[test]
fn the_news_of_a_quick_walk_outlasts_the_whole_walk_but_not_the_next_change() {
    let checked = snapshot(&ram("oot-courtyard")).checked;
    let walk = || {
        let options = WalkOptions { from: vec![[-200.0, 80.0, -550.0]], ..WalkOptions::default() };
        check::walk(&checked.scene, &Default::default(), options, &Interrupt::default(), &|_| {}).unwrap()
    };
    let scene_with = |status: WalkStatus| {
        let findings = Arc::new(Findings::of_checked(&checked, status, &FindingFilter::default()));
        Event::Scene(Box::new(CurrentScene { checked: checked.clone(), findings, game: None }))
    };
    let news = WalkNews { words: "this edit opened a leak".into(), is_all_quiet: false, is_bad: true };
    let screen = Screen::new(Settings::default(), (80, 24)).tell(scene_with(walk())).tell(Event::WalkNews(news));

    let screen = screen.tell(scene_with(walk()));
    assert!(screen.text().contains("This edit opened a leak."), "{}", screen.text());
    assert!(!screen.tell(scene_with(WalkStatus::UnderWay)).text().contains("opened a leak"));
}

#[test]
fn no_explore_leaves_the_scene_unwalked() {
    let (sandbox, game) = in_the_yard();
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (80, 24), &[]);
    terminal.shows("0 found").press("4").shows("Holes are not looked for");
    sandbox.refuses("load mesh.c --no-explore", "--watch");
}
