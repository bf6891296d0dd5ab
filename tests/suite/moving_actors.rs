//! `move-actor`, and moving collision in the dashboard.

use crate::screens::Screen;
use crate::support::platforms::*;
use crate::support::terminal::Terminal;
use crate::support::*;
use crossterm::event::{MouseButton, MouseEventKind};
use plumb64::render::ink;
use serde_json::json;

#[test]
fn an_actor_moves_with_its_home_and_its_collision_and_one_that_goes_back_is_told_of() {
    for build in ["oot", "mm"] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.furnished(&format!("--fps 200 --build {build}"));
        let source = game.source.clone();
        let index = |slot: usize| sandbox.json(&format!("level {source}"))["moving"][slot]["actor"].clone();
        let floor = |point: &str| sandbox.json(&format!("probe {point} {source}"))[0]["floor_y"].clone();
        let moved = sandbox.json(&format!("move-actor {} 500 200 -500 --yaw 45deg {source}", index(CRATE)));
        assert_eq!([&moved["from"], &moved["went_back"]], [&json!([-300.0, 100.0, -500.0]), &json!(false)]);
        assert_eq!(
            ["565 210 -500", "545 210 -545", "-300 210 -500"].map(|point| floor(point).as_f64() > Some(90.0)),
            [true, false, false]
        );
        // It swings further than it is moved.
        assert_eq!(sandbox.json(&format!("move-actor {} -700 104 0 {source}", index(LIFT)))["went_back"], false);
        assert_eq!(floor("-700 110 0"), 104.0);

        game.settle("door");
        let back = sandbox.ok(&format!("move-actor {} 0 300 0 {source}", index(1)));
        assert!(back.err.contains("goes back by itself, and is at -300 100 -500"), "{back:?}");
        game.order("pause");
        assert!(sandbox.json(&format!("move-actor {} 0 300 0 {source}", index(1)))["went_back"].is_null());
        game.assert_unharmed();
    }
}

#[test]
fn an_actor_is_chosen_by_its_name_and_its_home_and_never_guessed() {
    let sandbox = Sandbox::new();
    let game = sandbox.furnished("--fps 200");
    let refuses = |line: &str, cause: &str| sandbox.refuses(&format!("move-actor {line} {}", game.source), cause);
    refuses("4 0 0 0", "`warp` moves him");
    refuses("99 0 0 0", "there is no actor 99");
    refuses("Obj_Kibako2 0 0 0", "actors 1, 2 are all Obj_Kibako2");
    refuses("Obj_Kibako2 0 0 0 --near 0 100 -500", "no Obj_Kibako2 has its home near there");
    refuses("1 0 0 0 --yaw north", "no angle");
    refuses("1 0 0 0 --read-only", "--read-only");
    let line =
        format!("move-actor ACTOR_OBJ_KIBAKO2 0 90 0 --yaw -0x4000 --near 0 90 0 --near 310 0 -500 {}", game.source);
    assert_eq!([sandbox.json(&line), sandbox.json(&line)].map(|moved| moved["actor"].clone()), [2, 2]);
}

#[test]
fn a_click_picks_a_moving_triangle_and_the_inspector_has_it_in_both_spaces() {
    let mut screen = Screen::of_image(&ram("mm-courtyard"), (160, 48)).press("cg");
    let text = screen.text();
    // The second platform, on the map.
    let (row, line) = text.lines().enumerate().find(|(_, line)| line.contains("⢸m⡇mmm")).unwrap();
    let column = line[..line.find("mmm").unwrap()].chars().count() + 1;
    let click = |screen: Screen| {
        let buttons = [MouseEventKind::Down, MouseEventKind::Up];
        buttons
            .into_iter()
            .fold(screen, |screen, kind| screen.mouse(kind(MouseButton::Left), column as u16, row as u16))
    };
    screen = click(screen);
    insta::assert_snapshot!(screen.text());
    assert!(screen.text().contains("Slot 1, triangle"));
    // Its bottom lies under its top, and the scene's floor under that.
    assert!(click(click(screen)).text().contains("╭ Triangle "));
}

#[test]
fn the_dashboard_flips_what_link_stands_on_undoes_it_and_moves_the_actor() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.furnished("");
    let source = game.source.clone();
    game.order("pad 0");
    sandbox.ok(&format!("warp 320 102 -530 {source}"));
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {source}"), (160, 48), &[]);
    let history = || sandbox.history(&format!("--slot 1 {source}"));
    terminal.shows("#1 of slot 2, Obj_Kibako2").press("x").shows("floor → ceiling").press("\r");
    terminal.shows("warning: flipped").shows("2 actors share");
    assert_eq!(history(), ["flip triangle 1"]);
    terminal.press("u").shows("undo: changed");
    assert!(history().is_empty());
    terminal.press("U").shows("redo: changed");
    terminal.press("A").shows("Move an actor").press("\r").shows("[YAW]: 300 100 -500");
    terminal.press("\x15300 250 -500\r").shows("Moved Obj_Kibako2 from 300 100 -500 to 300 250 -500");
    game.settle("door");
    game.settle("door");
    terminal.shows("its edits went back in");
    assert_eq!(history(), ["flip triangle 1"]);
    game.assert_unharmed();
}

#[test]
fn the_colour_of_moving_collision_is_far_from_that_of_a_back_face() {
    let [red, green, _] = [0, 1, 2].map(|k| ink::MOVING.rgb[k].abs_diff(ink::BACK.rgb[k]));
    assert!(red > 200 && green > 200);
}
