//! An emulator that pauses when its window loses focus.

use crate::support::served::{Served, inline};
use crate::support::terminal::Terminal;
use crate::support::*;
use serde_json::Value;

const ADVICE: &str = "Click sleepy's window. To keep it running behind other windows, untick Sleep";

fn sleepy_game(sandbox: &Sandbox) -> StandIn {
    let profile = "version = 1\nname = 'sleepy'\nprocesses = ['plumb64']\ndata_cache = true\n";
    sandbox.write("config/emulators/sleepy.toml", format!("{profile}focus_setting = 'untick Sleep'"));
    sandbox.stand_in("--fps 60")
}

/// It has room for only one of two meshes, and cannot take the second until it has run.
fn paused_with_no_room(sandbox: &Sandbox) -> StandIn {
    let mut game = sleepy_game(sandbox);
    [30, 31].iter().for_each(|&side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
    game.order("shrink-heap 180000");
    sandbox.ok(&format!("load 30.zscene {}", game.source));
    game.order("pause");
    game
}

#[test]
fn the_emulators_that_do_so_by_default_each_name_their_setting() {
    let profiles = plumb64::game::Profiles::with_folder(None).unwrap();
    let mut names = profiles.emulator_names();
    names.retain(|name| profiles.emulator_called(name).unwrap().pause_advice().is_some());
    assert_eq!(names, ["project64", "rmg", "retroarch", "ares"]);
}

#[test]
fn doctor_and_each_command_that_writes_name_the_setting_and_only_in_a_pause() {
    let sandbox = Sandbox::new();
    let mut game = sleepy_game(&sandbox);
    for is_paused in [false, true] {
        game.order(if is_paused { "pause" } else { "resume" });
        let doctor = sandbox.ok(&format!("doctor {}", game.source)).out;
        assert_eq!((doctor.contains("all is well"), doctor.contains("untick Sleep")), (!is_paused, is_paused));
        for command in ["flip 5", "warp 0 50 0", "overlay --once", "move-actor 0 10 20 30"] {
            let said = sandbox.ok(&format!("{command} {}", game.source)).err;
            assert_eq!(said.contains(ADVICE), is_paused, "{command}: {said}");
        }
    }
    let mut served = Served::start(&sandbox, &game.source);
    assert_eq!(served.event("attached", |_| true)["pause_advice"], ADVICE);
    served.event("note", |note| note["message"] == format!("the game is paused. {ADVICE}"));
}

#[test]
fn a_load_that_must_wait_is_refused_in_a_script_and_goes_in_by_itself_at_a_terminal() {
    let sandbox = Sandbox::new();
    let mut game = paused_with_no_room(&sandbox);
    let load = format!("load 31.zscene {}", game.source);
    sandbox.refuses(&load, ADVICE);
    let mut served = Served::start(&sandbox, &game.source);
    assert_eq!(served.ask("load", &inline(&hills(31)))["try_again"], true);
    assert_eq!(served.ask("flip 99999", &Value::Null).get("try_again"), None);
    drop(served);

    let mut terminal = Terminal::open(&sandbox, &load, (200, 24), &[]);
    terminal.shows("this waits until it runs");
    assert!(game.scene().mesh == hills(30));
    game.order("resume");
    terminal.ends_cleanly();
    assert!(game.scene().mesh == hills(31));
    game.assert_unharmed();
}

#[test]
fn a_waiting_load_never_goes_into_the_next_scene() {
    let sandbox = Sandbox::new();
    let mut game = paused_with_no_room(&sandbox);
    let mut terminal = Terminal::open(&sandbox, &format!("load 31.zscene {}", game.source), (200, 24), &[]);
    terminal.shows("this waits until it runs");
    game.order("next");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
    assert!(game.scene().mesh != hills(31));
}

#[test]
fn an_overlay_that_was_ended_in_a_pause_gives_its_memory_back_at_the_next_chance() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let (source, free) = (game.source.clone(), game.count("heap_free"));
    let end_one_in_a_pause = |game: &mut StandIn| {
        sandbox.ok(&format!("overlay --once {source}"));
        game.run_frames(2);
        game.order("pause");
        sandbox.ok(&format!("overlay off {source}"));
        assert!(game.count("heap_free") < free);
        game.order("resume");
    };
    end_one_in_a_pause(&mut game);
    sandbox.ok(&format!("info {source}"));
    assert!(game.count("heap_free") < free, "a command that only reads has written");
    sandbox.ok(&format!("warp 0 50 0 {source}"));
    assert_eq!(game.count("heap_free"), free);

    let mut served = Served::start(&sandbox, &format!("--no-explore {source}"));
    served.event("scene", |_| true);
    end_one_in_a_pause(&mut game);
    until("the session to free the block", || game.count("heap_free") == free);
    game.assert_unharmed();
}
