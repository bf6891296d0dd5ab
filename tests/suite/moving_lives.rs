//! An actor's edited collision through its life: rooms, deleted actors, later spawns, states, and a plumb64 that is killed.

use crate::support::platforms::*;
use crate::support::served::Served;
use crate::support::*;
use plumb64::demo::PlatformKind;
use plumb64::game::{AttachedGame, Slot, SlotTable};
use serde_json::Value;
use std::process::Stdio;
use std::time::{Duration, Instant};

fn start(sandbox: &Sandbox, line: &str) -> Owned {
    Owned(sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

#[track_caller]
fn until_sizes(game: &StandIn, sizes: &[u16]) {
    assert!(holds_within(PATIENCE, || game.slot_sizes() == sizes), "the slots have {:?}", game.slot_sizes());
}

fn slots(game: &AttachedGame) -> SlotTable {
    SlotTable::read(&game.ram.view(), &game.chain).unwrap()
}

#[test]
fn one_watch_follows_a_scene_and_two_actors_through_rooms_and_spawns() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 100");
    for (name, mesh) in [("scene.c", hills(3)), ("crate.c", strip(10)), ("lift.obj", strip(4))] {
        sandbox.save(name, &mesh);
    }
    let _watch = start(
        &sandbox,
        &format!("load scene.c --watch --no-explore --also 1=crate.c --also Obj_Lift=lift.obj {}", game.source),
    );
    until_sizes(&game, &[2, 20, 20, 8]);
    until("the scene's load", || game.scene().mesh.triangles.len() == 18);
    sandbox.save("crate.c", &strip(11));
    until_sizes(&game, &[2, 22, 22, 8]);
    game.settle("spawn crate 0 300 0");
    until_sizes(&game, &[2, 22, 22, 8, 22]);
    until("one block for each mesh", || game.moving_blocks() == 2);

    // The gate has the crate's slot, and its header lies where the crate's did.
    game.settle("door");
    until("the blocks to be freed", || game.moving_blocks() == 0);
    sandbox.save("lift.obj", &strip(7));
    game.run_frames(30);
    assert_eq!(game.slot_sizes(), [2, 12]);
    game.settle("door");
    until_sizes(&game, &[2, 22, 22, 14]);
    game.settle("reload");
    until_sizes(&game, &[2, 22, 22, 14]);

    // What is undone stays out.
    sandbox.ok(&format!("undo --all --slot {CRATE} {}", game.source));
    game.settle("door");
    game.settle("door");
    until_sizes(&game, &[2, 12, 12, 14]);
    game.run_frames(30);
    assert!(game.slot_sizes() == [2, 12, 12, 14] && game.moving_blocks() == 1);
    game.assert_unharmed();
}

#[test]
fn a_watch_needs_its_slot_to_be_in_use() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    sandbox.save("crate.c", &strip(2));
    sandbox.refuses(&format!("load crate.c --slot 1 --watch {}", game.source), "no actor has slot 1");
    sandbox.refuses(&format!("load crate.c --watch --also crate.c {}", game.source), "such as 2=crate.c");
}

#[test]
fn a_session_puts_edits_back_unless_it_is_told_not_to() {
    for (option, told) in [("", "its edits went back in"), (" --no-reapply", "without its edits")] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.furnished("--fps 100");
        let mut served = Served::start(&sandbox, &format!("--no-explore {}{option}", game.source));
        served.result("flip 0 --slot 1", &Value::Null);
        served.event("findings", |event| {
            event["findings"].as_array().unwrap().iter().any(|finding| finding["slot"] == 1)
        });
        for orders in [&["door", "door"][..], &["close-menu"]].into_iter().take(if option.is_empty() { 2 } else { 1 }) {
            orders.iter().for_each(|order| game.settle(order));
            served.event("note", |event| event["message"].as_str().unwrap().contains(told));
            assert_eq!(sandbox.history(&format!("--slot 1 {}", game.source)).len(), usize::from(option.is_empty()));
        }
        game.assert_unharmed();
    }
}

#[test]
fn an_actor_that_spawns_later_gets_an_edit_in_place_by_itself_and_no_mesh_that_the_pools_cannot_hold() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 100");
    sandbox.ok(&format!("flip 0 --slot 1 {}", game.source));
    game.settle("spawn crate 0 300 0");
    assert_eq!(sandbox.history(&format!("--slot 4 {}", game.source)), ["flip triangle 0"]);

    let mut served = Served::start(&sandbox, &format!("--no-explore {}", game.source));
    sandbox.save("large.c", &strip(75));
    served.result("load large.c --slot 1", &Value::Null);
    game.settle("spawn crate 200 300 0");
    served.event("note", |event| event["message"].as_str().unwrap().contains("would overflow the game's pools"));
    assert_eq!(game.slot_sizes(), [2, 150, 150, 10, 150, 12]);
    game.settle("kill 2");
    until_sizes(&game, &[2, 150, 10, 150, 150]);
    game.assert_unharmed();
}

#[test]
fn undo_goes_back_to_a_header_that_the_pause_menu_has_loaded_again() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 200");
    sandbox.save("a.c", &strip(9));
    for line in ["flip 3", "load a.c", "flip 0"] {
        sandbox.ok(&format!("{line} --slot 1 {}", game.source));
    }
    game.settle("close-menu");
    for (sizes, left) in [([2, 18, 18, 10], 2), ([2, 12, 12, 10], 1), ([2, 12, 12, 10], 0)] {
        sandbox.ok(&format!("undo --slot 1 {}", game.source));
        game.run_frames(2);
        assert_eq!(
            (game.slot_sizes(), sandbox.history(&format!("--slot 2 {}", game.source)).len()),
            (sizes.into(), left)
        );
    }
    assert_eq!(game.moving_blocks(), 0);
    game.assert_unharmed();
}

#[test]
fn a_game_that_is_paused_in_its_rebuild_takes_the_mesh_and_keeps_the_old_block_until_it_has_run() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("--fps 200");
    let load = |game: &StandIn, tiles: i16| {
        sandbox.save("a.c", &strip(tiles));
        sandbox.ok(&format!("load a.c --slot 1 {}", game.source));
    };
    load(&game, 8);
    game.order("pause-mid");
    [9, 10].into_iter().for_each(|tiles| load(&game, tiles));
    assert_eq!((game.slot_sizes(), game.moving_blocks()), (vec![2, 20, 20, 10], 2));
    game.order("resume");
    game.run_frames(2);
    assert_eq!(sandbox.json(&format!("probe 190 110 -500 {}", game.source))[0]["floor_y"], 100.0);
    // An author who always edits in a pause leaves no more than that behind.
    for tiles in 3..6 {
        game.order("pause-mid");
        load(&game, tiles);
        assert_eq!(game.moving_blocks(), 2);
    }
    game.order("lag");
    load(&game, 11);
    game.order("resume");
    sandbox.ok(&format!("fix --slot 1 {}", game.source));
    assert_eq!(game.moving_blocks(), 1);
    game.assert_unharmed();
}

#[test]
fn the_stand_in_trips_on_a_stale_write() {
    let sandbox = Sandbox::new();
    for trip in ["the object at", "slot 1 was written", "which is free memory", "another count of triangles"] {
        let mut game = sandbox.furnished("--fps 200");
        let attached = game.attach();
        let [_, own, _, lift] = slots(&attached).slots[..] else { panic!("the room has other actors") };
        let pointer = own.header_pointer(&attached.chain);
        let (at, word, is_gone) = match trip {
            "the object at" => (own.header_at, 7, true),
            "slot 1 was written" => (pointer, lift.header_at.0, true),
            "which is free memory" => (pointer, 0x8030_0000, false),
            _ => (pointer, lift.header_at.0, false),
        };
        ["kill 1", "kill 2"].into_iter().filter(|_| is_gone).for_each(|order| game.settle(order));
        game.order("pause");
        attached.ram.write([(at, &word.to_be_bytes()[..])]).unwrap();
        game.order("resume");
        game.run_frames(2);
        let status = game.order("status");
        assert!(status["first_trip"].as_str().is_some_and(|first| first.contains(trip)), "{trip}: {status}");
    }
}

fn random_edit(random: &mut fastrand::Rng) -> String {
    let edit = match random.u8(..9) {
        0 | 1 => format!("flip {}", random.u8(..2)),
        2 => format!("set 0 --surface material={}", random.u8(..12)),
        3 => format!("move-vertex 0 -450 {} -450", random.i16(-100..100)),
        4..=6 => format!("load strip{}.zscene", random.u8(..4)),
        7 => "undo".into(),
        _ => "undo --all".into(),
    };
    format!("{edit} --slot {}", random.u8(..4))
}

fn random_order(random: &mut fastrand::Rng, slots_in_use: usize) -> String {
    match random.u8(..10) {
        0..=2 => "door".into(),
        3 | 4 => format!("kill {}", random.u8(1..6)),
        5 | 6 if slots_in_use < 7 => format!("spawn {} 0 300 0", ["crate", "lift", "gate", "deck"][random.usize(..4)]),
        7 => "save".into(),
        8 => "load".into(),
        _ => ["close-menu", "reload"][random.usize(..2)].into(),
    }
}

#[test]
fn five_hundred_edits_among_rooms_deaths_and_states_with_a_hundred_kills_leave_the_game_whole() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(25));
    let mut game = sandbox.furnished("--fps 200");
    let (source, attached) = (game.source.clone(), game.attach());
    (0..4).for_each(|k| sandbox.save(&format!("strip{k}.zscene"), &strip(1 + 6 * k)));
    let has_record = || !sandbox.files_named("state/journal/oot-00d0/moving/unfinished", ".json").is_empty();
    game.order("save");
    let mut session = Served::start(&sandbox, &format!("--no-explore {source}"));
    let (mut made, mut kills, mut killed_in_commit) = (0, 0, 0);
    for round in 0..500 {
        let (line, is_doomed) = (format!("{} {source}", random_edit(&mut random)), round % 5 == 0);
        let (before, born, life) =
            (slots(&attached).slots, Instant::now(), Duration::from_micros(random.u64(..25_000)));
        let mut editor = start(&sandbox, &line);
        // A third of what happens comes at any time, a third within a commit, and a third as soon as a slot changes.
        let has_written = || !Slot::have_same_contents(&before, &slots(&attached).slots);
        let is_time =
            || if round % 3 == 0 { born.elapsed() > life } else { has_written() || (round % 3 == 1 && has_record()) };
        while !is_time() && editor.0.try_wait().unwrap().is_none() {
            assert!(born.elapsed() < PATIENCE, "`{line}` never ended");
            std::thread::sleep(Duration::from_micros(100));
        }
        if is_doomed {
            killed_in_commit += usize::from(editor.0.try_wait().unwrap().is_none() && round % 3 != 0);
            kills += 1;
            drop(editor);
        } else {
            game.order(&random_order(&mut random, before.len()));
            let code = editor.exit_code();
            assert!(matches!(code, 0 | 2), "`{line}` ended with {code}");
            made += usize::from(code == 0);
        }
        let status = game.order("status");
        assert!(status["trips"] == 0, "after `{line}` in round {round}: {status}");
        // The session's lines must be read, or it waits.
        if round % 25 == 0 {
            session.ask("history", &Value::Null);
            session.events.clear();
        }
    }
    println!("{made} edits were made, and {killed_in_commit} of {kills} kills came within a commit");
    assert!(made >= 150 && killed_in_commit >= 15, "the test missed the edits or their commits");

    drop(session);
    game.settle("resume");
    for slot in slots(&attached).slots {
        sandbox.ok(&format!("undo --all --slot {} {source}", slot.number));
    }
    let player = attached.actors(&attached.collision().unwrap()).unwrap().1;
    let originals =
        [PlatformKind::Deck, PlatformKind::Crate, PlatformKind::Lift, PlatformKind::Gate].map(PlatformKind::mesh);
    assert!(attached.actor_meshes(player.as_ref()).unwrap().0.meshes.iter().all(|one| originals.contains(&one.mesh)));
    game.run_frames(2);
    assert_eq!(game.moving_blocks(), 0);
    game.assert_unharmed();
}
