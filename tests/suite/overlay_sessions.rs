//! The overlay under the dashboard, a watch and its own command, and over the network.

use crate::overlay::SOLID;
use crate::support::drawn::{drawn_in_image, try_drawn};
use crate::support::servers::{debug_server, retroarch, running};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::render::ink::{self, Rgb};

fn shows_colour(game: &StandIn, rgb: Rgb) -> bool {
    let has_it = |triangle: &plumb64::demo::DrawnTriangle| triangle.colours.iter().any(|colour| colour[..3] == rgb);
    try_drawn(&game.attach()).is_ok_and(|drawn| drawn.triangles.iter().any(has_it))
}

#[track_caller]
fn assert_gone(game: &mut StandIn, free_heap: u64) {
    game.run_frames(2);
    assert_eq!([game.count("rooms_hooked"), game.count("heap_free")], [0, free_heap]);
    game.assert_unharmed();
}

#[test]
fn the_dashboard_steps_through_the_modes_shows_its_selection_and_takes_it_along_when_it_ends() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let free_heap = game.count("heap_free");
    let mut terminal = Terminal::open(&sandbox, &format!("--triangles 100 {}", game.source), (80, 24), &[]);
    terminal.shows("error").press("o").shows("Overlay all: 100 triangles").shows("OVERLAY all -58");
    assert!(!shows_colour(&game, ink::SELECTED.rgb));
    terminal.press("n");
    until("the selection", || shows_colour(&game, ink::SELECTED.rgb));
    terminal
        .press("o")
        .shows("Overlay faults")
        .press("o")
        .shows("Overlay changes: 0")
        .press("o")
        .shows("Overlay solid");
    until("the model to go", || game.order("status")["own_model"] == false);
    terminal.press("o").shows("The overlay is off");
    assert_gone(&mut game, free_heap);
    terminal.press("o").shows("Overlay all").press("q").ends_cleanly();
    assert_gone(&mut game, free_heap);
}

#[test]
fn a_watch_shows_each_save_and_ctrl_c_removes_the_overlay() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let free_heap = game.count("heap_free");
    sandbox.save("mesh.c", &hills(3));
    let line = format!("load mesh.c --watch --overlay changes {}", game.source);
    let mut terminal = Terminal::open(&sandbox, &line, (120, 40), &[]);
    terminal.shows("overlay changes: 172 triangles");
    sandbox.save("mesh.c", &hills(4));
    terminal.shows("overlay changes: 186 triangles").press("\x03");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 0);
    sandbox.ok(&format!("undo --all {}", game.source));
    assert_gone(&mut game, free_heap);
}

#[test]
fn a_watch_draws_again_what_once_has_left() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 60");
    sandbox.ok(&format!("overlay changes --once {}", game.source));
    assert!(!shows_colour(&game, ink::GONE.rgb));
    sandbox.save("mesh.c", &hills(3));
    let _terminal = Terminal::open(&sandbox, &format!("load mesh.c --watch {}", game.source), (120, 40), &[]);
    until("the garden to be shown as gone", || shows_colour(&game, ink::GONE.rgb));
}

#[test]
fn the_last_command_wins() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let free_heap = game.count("heap_free");
    let keep = |mode: &str| Terminal::open(&sandbox, &format!("overlay {mode} {}", game.source), (120, 24), &[]);
    let mut first = keep("all");
    first.shows("overlay all: 158 triangles");
    let mut second = keep("solid");
    second.shows("overlay solid");
    first.shows("has taken the overlay over");
    assert_eq!(first.child.wait().unwrap().exit_code(), 0);
    until("the model to go", || game.order("status")["own_model"] == false);
    sandbox.ok(&format!("overlay off {}", game.source));
    assert_eq!(second.child.wait().unwrap().exit_code(), 0);
    assert_gone(&mut game, free_heap);
}

#[test]
fn a_paused_game_keeps_the_block_until_it_has_run() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let (free_heap, off) = (game.count("heap_free"), format!("overlay off {}", game.source));
    sandbox.ok(&format!("overlay --once {}", game.source));
    game.run_frames(2);
    game.order("pause");
    assert!(sandbox.ok(&off).err.contains("the game is paused"));
    assert!(game.count("heap_free") < free_heap && !try_drawn(&game.attach()).unwrap().is_hooked);
    game.order("resume");
    sandbox.ok(&off);
    assert_gone(&mut game, free_heap);
}

#[test]
fn read_only_forbids_it() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    let free_heap = game.count("heap_free");
    for command in ["overlay", "overlay --once", "overlay off"] {
        sandbox.refuses(&format!("{command} --read-only {}", game.source), "--read-only forbids");
    }
    let mut terminal = Terminal::open(&sandbox, &format!("--read-only {}", game.source), (80, 24), &[]);
    terminal.shows("error").press("o").shows("This dashboard is read-only");
    assert_gone(&mut game, free_heap);
}

#[test]
fn retroarch_must_be_paused_and_the_debug_server_need_not() {
    let (sandbox, original) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    let game = running("engine/engine-oot-standing");
    let is_drawn = || !drawn_in_image(&game.lock().unwrap().ram).triangles.is_empty();
    let once = format!("overlay --once {}", retroarch(&game, true, u32::MAX));
    sandbox.refuses(&once, "only while the emulator is paused");
    assert!(!is_drawn());
    game.lock().unwrap().paused = true;
    sandbox.ok(&once);
    assert!(is_drawn());

    game.lock().unwrap().paused = false;
    let source = debug_server(&game, false);
    sandbox.ok(&format!("overlay solid --once {source}"));
    assert!(drawn_in_image(&game.lock().unwrap().ram).triangles.iter().any(|triangle| triangle.render_mode == SOLID));
    sandbox.ok(&format!("overlay off {source}"));
    assert!(!is_drawn() && heap_of(&game.lock().unwrap().ram) == heap_of(&original));
    assert_eq!(game.lock().unwrap().abuses, [""; 0]);
}
