//! The "Why" line, the ruler, the inspector and the filters, on the screen and through the real program.

use crate::screens::{Screen, snapshot};
use crate::support::terminal::Terminal;
use crate::support::*;
use crossterm::event::{MouseButton, MouseEventKind};

const YARD: &str = "--file yard_scene_col.c";

fn with_the_faulty_yard() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/yard-faulty")).unwrap().flatten() {
        sandbox.write(&entry.file_name().to_string_lossy(), std::fs::read(entry.path()).unwrap());
    }
    sandbox
}

fn courtyard(size: (u16, u16)) -> Screen {
    Screen::of_image(&ram("oot-courtyard"), size)
}

fn with_player_at(screen: Screen, position: [f32; 3], facing: i16) -> Screen {
    let mut snapshot = snapshot(&ram("oot-courtyard"));
    let player = snapshot.player.as_mut().unwrap();
    let floor = snapshot.checked.world.floor([position[0], position[1] + 1.0, position[2]], &Default::default());
    (player.position, player.facing, player.floor) = (position, facing, floor.map(|floor| floor.touch));
    screen.tell(scene_event(snapshot))
}

fn row(screen: &Screen, row: usize) -> String {
    screen.text().lines().nth(row).unwrap().to_owned()
}

#[test]
fn the_new_screens_at_both_sizes() {
    for size in [(80, 24), (160, 48)] {
        let before_the_terrace = || with_player_at(courtyard(size), [-550.0, 0.0, -340.0], i16::MIN);
        let screens = [
            ("ahead", before_the_terrace()),
            ("exit", courtyard(size).press("/exit=1\n1")),
            ("ruler-out", courtyard(size).press("r")),
            ("ruler-start", with_player_at(courtyard(size).press("rr"), [-100.0, 0.0, -300.0], 0)),
            ("ruler", with_player_at(before_the_terrace().press("rr"), [-550.0, 160.0, -500.0], 0).press("r")),
            ("bad-filter", courtyard(size).press("/wall-type=rope\n")),
        ];
        for (name, screen) in screens {
            insta::assert_snapshot!(format!("{name}-{}x{}", size.0, size.1), screen.text());
        }
    }
}

#[test]
fn two_clicks_measure_a_third_starts_afresh_and_esc_puts_the_ruler_away() {
    let click = |screen: Screen, column| {
        screen.mouse(MouseEventKind::Down(MouseButton::Left), column, 22).mouse(
            MouseEventKind::Up(MouseButton::Left),
            column,
            22,
        )
    };
    let screen = click(click(courtyard((160, 48)).press("r"), 30), 50);
    assert!(row(&screen, 1).contains(" apart: ") && row(&screen, 2).starts_with(" Why "), "{}", screen.text());
    let screen = click(screen, 40);
    assert!(row(&screen, 1).contains("to Link") && row(&screen, 2).contains("click its end"));
    assert!(row(&screen.press("\x1b"), 1).starts_with(" Floor #58"));
}

#[test]
fn the_ledge_and_the_ramp_of_the_faulty_yard_get_their_lines() {
    let sandbox = with_the_faulty_yard();
    let mut terminal = Terminal::open(&sandbox, YARD, (80, 24), &[]);
    let (ledge, ramp) = ("this ledge is 130 high; adult Link reaches 111", "63 degrees: a wall, not a floor");
    terminal.shows("select a wall or a floor").press("/96\r").shows(ledge).press("/20\r").shows(ramp);
    terminal.press("/92\r").shows(ledge).press("/exit=5\r").shows("/exit=5: 2,").press("1").shows("exit 5, which");
    terminal.press("/110\r").press("rr").shows("from 267 -220 333").press("/111\r").shows("to the selection, 94 apart");
    terminal.press("r").shows("adult Link swims there").press("\x1b").shows("No game is running");
    terminal.press("/colour=red").shows("there is no field `colour`").press("\rq").ends_cleanly();
}

#[test]
fn a_flipped_wall_is_said_to_be_so_and_x_flips_all_of_a_finding() {
    let sandbox = with_the_faulty_yard();
    let mut terminal = Terminal::open(&sandbox, YARD, (100, 30), &[]);
    terminal.shows("select a wall or a floor").press("/106\r").shows("this face is flipped");
    terminal.press("4/flipped\r").shows("Finding").press("x\r").shows("UNSAVED");
    terminal.press("E\r").shows("Wrote yard_scene_col-edited.c").press("q").ends_cleanly();
    sandbox.ok("flip 54-55 --file yard_scene_col.c --output both.c");
    assert_eq!(sandbox.text("yard_scene_col-edited.c"), sandbox.text("both.c"));
}

#[test]
fn the_demo_explains_a_wall_and_measures_from_the_player() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "demo", (80, 24), &[]);
    terminal.shows(" errors").press("f").shows("0 found");
    terminal.press("/wall wall-type=climbable\r").shows("a climbable wall: adult Link climbs it to a floor 140 up");
    terminal.press("/hookshot=1 floor\r1").shows("wood floor, hookshot target").shows("this ledge is 80 high");
    terminal.press("rr").shows("to Link").press("r").shows("Why   ").press("q").ends_cleanly();
}

#[test]
fn list_filters_by_any_field_and_refuses_what_it_does_not_know() {
    let sandbox = Sandbox::new();
    sandbox.write("park.zscene", std::fs::read(golden("engine/park.zscene")).unwrap());
    sandbox.ok("set 7 --surface wall-type=2 ignore-camera=1 exit=2 --file park.zscene --output edited.zscene");
    let list = |filter: &str| format!("list --file edited.zscene --filter {filter}");
    let found = |filter: &str| -> Vec<u64> {
        sandbox.json(&list(filter)).as_array().unwrap().iter().map(|row| row["index"].as_u64().unwrap()).collect()
    };
    for filter in ["exit=2", "exit=0x2", "wall-type=ladder", "WALL_TYPE=2", "ignore-camera=1", "ignore-camera=on"] {
        assert_eq!(found(filter), [7], "{filter}");
    }
    assert_eq!(found("exit=1,2"), [7, 56, 57]);
    assert_eq!(found("exit=on"), found("exit"));
    assert_eq!(found("floor-property=void"), [84, 85]);
    assert_eq!(found("material=stone"), found("material=2"));
    assert_eq!(found("material=stone"), found("stone"));
    assert_eq!(found("ignore-camera=0").len() + 1, found("camera=0").len());
    sandbox.refuses(&list("colour=red"), "there is no field `colour`, only camera, exit");
    sandbox.refuses(
        &list("material=marble"),
        "material has no value `marble`; give a number from 0 to 15, or one of dirt",
    );
    sandbox.refuses(&list("exit=32"), "from 0 to 31");
    sandbox.refuses(&list("exit="), "exit needs a value");
    sandbox.refuses(&list("conveyor=2"), "conveyor is 0 or 1");
}

#[test]
fn a_field_filters_findings_by_their_triangles() {
    for (filter, rows) in [("material=wood", 1), ("material=lava", 0)] {
        let text =
            Screen::of_image(&ram("oot-courtyard-broken"), (80, 24)).press(&format!("4/error {filter}\n")).text();
        assert!(text.contains(&format!("Findings /error {filter}: {rows},")), "{text}");
    }
}
