//! What the dashboard keeps hold of while the scene changes: saved positions, the cursor and the selection.

use crate::screens::{Screen, snapshot};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::formats::positions::{self, SavedPosition};
use plumb64::session::Event;

/// The courtyard's RAM after some commands.
fn after(commands: &[&str], sandbox: &Sandbox) -> Vec<u8> {
    sandbox.write("game.ram", ram("oot-courtyard-broken"));
    for command in commands {
        sandbox.ok(&format!("{command} --file game.ram --output next.ram"));
        sandbox.write("game.ram", sandbox.read("next.ram"));
    }
    sandbox.read("game.ram")
}

fn shown(screen: Screen, ram: &[u8]) -> Screen {
    screen.tell(scene_event(snapshot(ram)))
}

fn under_cursor(screen: &Screen) -> String {
    let text = screen.text();
    text.lines().find_map(|line| line.strip_prefix("│>")).expect("a cursor").to_owned()
}

#[test]
fn the_cursor_stays_on_its_finding_while_others_come_and_go_and_returns_to_it() {
    let (sandbox, broken) = (Sandbox::new(), ram("oot-courtyard-broken"));
    let screen = Screen::of_image(&broken, (80, 24)).press("4jj");
    let chosen = under_cursor(&screen);
    assert!(chosen.contains(" 44"), "{chosen}");
    let screen = shown(screen, &after(&["fix 18"], &sandbox));
    assert_eq!(under_cursor(&screen), chosen);
    let screen = shown(screen, &after(&["set 2 --normal 0 1 0 --dist 90", "flip 30"], &sandbox));
    assert_eq!(under_cursor(&screen), chosen);

    let screen = shown(shown(screen, &broken), &after(&["fix 44"], &sandbox));
    assert!(under_cursor(&screen).contains(" 58"), "it goes to the next, and not to the top");
    assert_eq!(under_cursor(&shown(screen, &broken)), chosen);
}

#[test]
fn the_cursor_and_the_selection_follow_a_triangle_that_a_load_renumbers() {
    let (sandbox, broken) = (Sandbox::new(), ram("oot-courtyard-broken"));
    let mut mesh = scene_of(&broken).mesh;
    mesh.triangles.drain(..3);
    sandbox.save("less.zscene", &mesh);
    let screen = Screen::of_image(&broken, (160, 48)).press("3jjjjjjjj");
    assert!(under_cursor(&screen).starts_with("    8 ") && screen.text().contains("Triangle 8 "));
    let screen = shown(screen, &after(&["load less.zscene --fix"], &sandbox));
    assert!(under_cursor(&screen).starts_with("    5 ") && screen.text().contains("Triangle 5 "), "{}", screen.text());
}

#[test]
fn the_list_of_positions_at_both_sizes() {
    let saved = |name: &str, at| SavedPosition { name: name.into(), at };
    for size in [(80, 24), (160, 48)] {
        let positions = vec![saved("under the \x1b[2Jbridge", [120, 1, -300]), saved("ledge", [-400, 161, 80])];
        let screen = Screen::of_image(&ram("oot-courtyard"), size).tell(Event::Positions(positions, 85));
        insta::assert_snapshot!(format!("positions-{}x{}", size.0, size.1), screen.text());
        assert_eq!(screen.press("LED\n").warp(), Some(([-400.0, 161.0, 80.0], 85)));
    }
}

#[test]
fn a_saved_position_outlasts_the_game_and_belongs_to_its_scene() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    game.order("pause");
    sandbox.ok(&format!("warp 500 0 -300 {}", game.source));
    let mut terminal = Terminal::open(&sandbox, &game.source, (100, 30), &[]);
    terminal.shows("500 0 -300").press("G").shows("no saved positions");
    terminal.press("Pby the \"lava\"\r").shows("Saved the position").press("q").ends_cleanly();
    drop(game);

    let mut game = sandbox.stand_in("");
    let mut terminal = Terminal::open(&sandbox, &game.source, (100, 30), &[]);
    terminal.shows("Floor").press("G").shows("by the \"lava\"").press("\r").shows("Warped to 500 1 -300");
    game.order("next");
    terminal.shows("Tower Yard").press("G").shows("no saved positions");
    game.order("next");
    terminal.shows("Broken Garden").press("G").shows("Del remove").press("\x1b[3~").shows("no saved positions");
    until("it to be removed", || positions::parse(&sandbox.text("state/positions/oot-00d0.toml")).unwrap().is_empty());
}
