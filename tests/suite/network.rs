//! `--retroarch` and `--gdb` against servers that misbehave as the real ones can.

use crate::support::servers::*;
use crate::support::*;
use std::net::{TcpListener, UdpSocket};

fn fix_and_undo(sandbox: &Sandbox, game: &Shared, source: &str) {
    let now = || game.lock().unwrap().ram.clone();
    sandbox.ok(&format!("fix --all {source}"));
    assert_same_collision(&now(), &ram("oot-courtyard"));
    sandbox.ok(&format!("undo {source}"));
    assert!(scene_of(&now()) == scene_of(&ram("oot-courtyard-broken")));
    assert_eq!(game.lock().unwrap().abuses, [""; 0]);
}

#[test]
fn retroarch_fixes_and_undoes_through_lost_and_late_replies() {
    for mapped in [true, false] {
        let (sandbox, game) = (Sandbox::new(), running("oot-courtyard-broken"));
        let source = retroarch(&game, mapped, 12);
        assert_eq!(sandbox.json(&format!("info {source}"))["source"]["kind"], "retroarch");
        fix_and_undo(&sandbox, &game, &source);
    }
}

#[test]
fn over_retroarch_a_hack_is_found_and_a_long_edit_asks_for_a_pause() {
    let (sandbox, game) = (Sandbox::new(), running("hackeroot-courtyard"));
    let load = format!("load @scenes/courtyard-grown.zscene {}", retroarch(&game, true, u32::MAX));
    sandbox.refuses(&load, "Pause the emulator");
    assert!(scene_of(&game.lock().unwrap().ram) == scene_of(&ram("hackeroot-courtyard")));
    game.lock().unwrap().paused = true;
    sandbox.ok(&load);
    assert_same_collision(&game.lock().unwrap().ram, &ram("oot-courtyard-grown"));
}

#[test]
fn an_edit_that_does_not_hold_is_reported_and_taken_out() {
    let (sandbox, game, original) = (Sandbox::new(), running("oot-courtyard-broken"), ram("oot-courtyard-broken"));
    let (source, at) = (retroarch(&game, true, u32::MAX), scene_of(&original).triangle_address(44).offset());
    game.lock().unwrap().reverts = Some((at, original[at..at + 16].to_vec()));
    sandbox.refuses(&format!("fix {source}"), "taken out");
    assert!(scene_of(&game.lock().unwrap().ram) == scene_of(&original));
}

#[test]
fn a_freeze_is_recorded_and_a_pause_is_not() {
    for (frozen, expected) in [(true, "\"freeze\""), (false, "null")] {
        let (sandbox, game) = (Sandbox::new(), running("oot-courtyard"));
        let source = retroarch(&game, true, u32::MAX);
        *game.lock().unwrap() = Game { ram: ram("oot-courtyard"), paused: !frozen, frozen, ..Game::default() };
        let incident = &sandbox.json(&format!("record log --seconds 5 {source}"))["incidents"][0];
        assert_eq!(incident["kind"].to_string(), expected);
        assert!(!frozen || incident["triangles"][0] == 58);
    }
}

#[test]
fn a_server_that_is_not_there_is_named() {
    let (sandbox, silent) = (Sandbox::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    sandbox.refuses(&format!("info --retroarch={}", silent.local_addr().unwrap()), "Network Commands");
    sandbox.refuses("info --retroarch=nonsense", "HOST:PORT");
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("info --gdb={}", rude.local_addr().unwrap());
    std::thread::spawn(move || drop(rude.accept()));
    sandbox.refuses(&source, "stopped answering");
}

#[test]
fn the_debug_server_is_halted_for_a_fix_and_an_undo() {
    for old in [false, true] {
        let game = running("oot-courtyard-broken");
        let source = debug_server(&game, old);
        fix_and_undo(&Sandbox::new(), &game, &source);
    }
}

/// A kill seldom lands between two writes, so here the connection is cut after each in turn.
#[test]
fn an_edit_cut_off_after_any_write_is_safe_and_the_next_run_makes_it_whole() {
    let mut rolled_back = 0;
    for edit in ["flip 13,58", "move-vertex 40 2600 0 -20", "load small.zscene", "undo"] {
        for cut in 0.. {
            let (sandbox, game) = (Sandbox::new(), running("oot-gc-room"));
            let (source, now) = (debug_server(&game, false), || game.lock().unwrap().ram.clone());
            sandbox.save("small.zscene", &hills(3));
            if edit.starts_with("load") || edit == "undo" {
                sandbox.ok(&format!("load @scenes/courtyard-grown.zscene {source}"));
            }
            game.lock().unwrap().writes_left = Some(cut);
            let finished = sandbox.run(&format!("{edit} {source}")).code == 0;
            game.lock().unwrap().writes_left = None;
            // Only between the header's bounds and the context's grid is there no scene to read, and the lists are empty.
            if let Ok(scene) = game_of(&now()).collision() {
                let walls = (0..8).flat_map(|cell| scene.lists.get(cell, plumb64::Class::Wall));
                assert!(
                    walls
                        .into_iter()
                        .all(|&i| scene.mesh.triangles[usize::from(i)].plane.class() == plumb64::Class::Wall),
                    "{edit}: {cut}"
                );
            } else {
                assert!(edit.starts_with("move-vertex"), "{edit}: {cut}");
            }
            rolled_back += usize::from(sandbox.ok(&format!("undo --all {source}")).err.contains("rolled back"));
            let original = ram("oot-gc-room");
            assert!(scene_of(&now()) == scene_of(&original), "{edit}: {cut}");
            assert_eq!(heap_of(&now()), heap_of(&original), "{edit}: {cut}");
            if finished {
                break;
            }
        }
    }
    println!("{rolled_back} cuts were rolled back");
    assert!(rolled_back > 10);
}
