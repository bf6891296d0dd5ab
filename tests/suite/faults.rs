//! Kills, scene changes, rivals and full disks in the middle of edits.

use crate::support::*;
use plumb64::collision::Lists;
use std::process::Stdio;
use std::time::{Duration, Instant};

fn edit(round: usize) -> String {
    match round % 4 {
        0 => format!("load {}.zscene", 5 + round / 4 % 3),
        1 => format!("move-vertex {} {} 40 {}", round % 30, 1300 + round, round % 700),
        2 => "flip 0-49".into(),
        _ => "undo --all".into(),
    }
}

fn prepared(options: &str) -> (Sandbox, StandIn) {
    let sandbox = Sandbox::new();
    (5..8).for_each(|side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
    let game = sandbox.stand_in(options);
    (sandbox, game)
}

fn start(sandbox: &Sandbox, line: &str) -> Owned {
    Owned(sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

/// Waits until an editor has written its rollback record, and so is about to write the game. `false` if it ends first.
fn wait_for_commit(sandbox: &Sandbox, editor: &mut Owned) -> bool {
    let records =
        || ["d0", "d1"].map(|id| sandbox.files_named(&format!("state/journal/oot-00{id}/unfinished"), ".json"));
    let (start, before) = (Instant::now(), records());
    while editor.0.try_wait().unwrap().is_none() {
        assert!(start.elapsed() < PATIENCE, "the editor never ended");
        if records() != before {
            return true;
        }
        std::thread::yield_now();
    }
    false
}

#[track_caller]
fn assert_whole(game: &mut StandIn) {
    let scene = game.attach().collision().unwrap();
    assert!(
        scene.lists == Lists::build(&scene.mesh, &scene.context.grid, scene.engine()),
        "the lists are not a fresh load's"
    );
    game.assert_unharmed();
}

#[test]
fn a_thousand_kills_never_stop_the_game_and_the_next_run_makes_it_whole() {
    let ((sandbox, mut game), mut random) = (prepared("--fps 200"), fastrand::Rng::with_seed(6));
    let (source, attached, free) = (game.source.clone(), game.attach(), game.count("heap_free"));
    let (original, records) = (attached.collision().unwrap(), "state/journal/oot-00d0/unfinished");
    let has_record = || !sandbox.files_named(records, ".json").is_empty();
    let (mut in_commit, mut rolled_back) = (0, 0);
    for round in 0..1000 {
        let (before, mut victim) = (
            attached.ram.read(original.chain.context, 0x50).unwrap(),
            start(&sandbox, &format!("{} {source}", edit(round))),
        );
        let cells = attached.collision().unwrap().context.cells;
        let heads = attached.ram.read(cells, 6144).unwrap();
        // A third die at any time, a third within the commit, and a third as soon as memory changes.
        let (born, life) = (Instant::now(), Duration::from_micros(random.u64(..20_000)));
        let is_time = || match round % 3 {
            0 => born.elapsed() > life,
            1 => has_record(),
            _ => {
                attached.ram.read(original.chain.context, 0x50).unwrap() != before
                    || attached.ram.read(cells, 6144).unwrap() != heads
            }
        };
        while !is_time() && victim.0.try_wait().unwrap().is_none() {
            assert!(born.elapsed() < PATIENCE, "round {round} never ended");
            std::thread::yield_now();
        }
        std::thread::sleep(if round % 3 == 1 { life / 4 } else { Duration::ZERO });
        drop(victim);
        in_commit += usize::from(has_record());
        game.run_frames(1);
        rolled_back += usize::from(sandbox.ok(&format!("set 0 --surface soft=0 {source}")).err.contains("rolled back"));
        assert_whole(&mut game);
        sandbox.files_named(records, ".json").iter().for_each(|orphan| std::fs::remove_file(orphan).unwrap());
    }
    sandbox.ok(&format!("undo --all {source}"));
    assert!(attached.collision().unwrap().mesh == original.mesh && game.count("heap_free") == free);
    println!("{in_commit} kills came within a commit, and {rolled_back} between its writes");
    assert!(in_commit >= 100 && rolled_back >= 10, "the kills missed the commits");
}

#[test]
fn scene_changes_and_loaded_states_in_mid_edit_write_nothing_astray() {
    let ((sandbox, mut game), mut random) = (prepared("--fps 200"), fastrand::Rng::with_seed(7));
    let source = game.source.clone();
    game.order("save");
    let mut refused_in_commit = 0;
    for round in 0..90 {
        let mut editor = start(&sandbox, &format!("{} {source}", edit(round)));
        // Some changes come at any time, and the others between a plan and its writes.
        let is_in_commit = random.bool() && wait_for_commit(&sandbox, &mut editor);
        std::thread::sleep(Duration::from_micros(if is_in_commit { 0 } else { random.u64(..20_000) }));
        game.order(["next", "reload", "load"][round % 3]);
        let code = editor.exit_code();
        assert!(matches!(code, 0 | 2));
        refused_in_commit += usize::from(is_in_commit && code == 2);
        assert_whole(&mut game);
    }
    assert!(refused_in_commit > 0, "no change came between a plan and its writes");
}

#[test]
fn an_emulator_that_quits_in_mid_edit_is_an_ordinary_failure() {
    let mut failed_in_commit = 0;
    for round in 0..12 {
        let (sandbox, game) = prepared("");
        let mut editor = start(&sandbox, &format!("{} {}", edit(round % 3), game.source));
        let is_in_commit = round % 2 == 0 && wait_for_commit(&sandbox, &mut editor);
        std::thread::sleep(Duration::from_millis(if is_in_commit { 0 } else { 6 * round as u64 }));
        drop(game);
        let code = editor.exit_code();
        assert!(matches!(code, 0 | 2));
        failed_in_commit += usize::from(is_in_commit && code == 2);
        let mut next = sandbox.stand_in("--fps 200");
        sandbox.ok(&format!("fix {}", next.source));
        assert_whole(&mut next);
    }
    assert!(failed_in_commit > 0, "no emulator quit within a commit");
}

#[test]
fn two_at_once_take_turns() {
    let (sandbox, mut game) = prepared("--fps 200");
    let source = game.source.clone();
    std::thread::scope(|threads| {
        for first in [0, 20] {
            let (sandbox, source) = (&sandbox, &source);
            threads.spawn(move || (first..first + 20).for_each(|i| drop(sandbox.ok(&format!("flip {i} {source}")))));
        }
    });
    assert_eq!(sandbox.json(&format!("history {source}"))["edits"].as_array().unwrap().len(), 40);
    assert_whole(&mut game);
}

#[test]
fn without_a_journal_nothing_is_written() {
    let (sandbox, game) = prepared("--fps 200");
    let (fix, before) = (format!("fix {}", game.source), game.attach().collision().unwrap());
    // A file where the folder should be stops root too, which a read-only folder does not.
    sandbox.write("state", "");
    sandbox.refuses(&fix, "nothing was changed");
    sandbox.ok("fix --file @scenes/courtyard-broken.zscene --output out.zscene");
    std::fs::remove_file(sandbox.path("state")).unwrap();
    #[cfg(unix)]
    for blocks in [0, 1, 2] {
        // The limit makes a write fail as a full disk does.
        let full =
            ran(sandbox.tool("sh").args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec '{PROGRAM}' {fix}")]));
        assert!(full.code == 2 && full.err.contains("nothing was changed"), "{full:?}");
    }
    assert!(game.attach().collision().unwrap() == before);
    sandbox.ok(&fix);
    let journals = sandbox.files_named("state", "journal.json");
    journals.iter().for_each(|journal| std::fs::write(journal, "{\"version\":2,").unwrap());
    sandbox.refuses(&format!("undo {}", game.source), "journal.json is damaged");
}
