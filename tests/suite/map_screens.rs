//! The map's storeys, layers and clicks, and its pictures in pixels.

use crate::screens::Screen;
use crate::support::terminal::Terminal;
use crate::support::*;
use crossterm::event::{MouseButton, MouseEventKind};
use glam::Vec2;
use plumb64::Engine;
use plumb64::check::{self, CheckedScene, FindingFilter, Findings, Interrupt, WalkOptions};
use plumb64::collision::Game;
use plumb64::collision::surface::EXIT;
use plumb64::level::{Actor, ActorType, Door, DoorKind, SceneHeader, Spawn};
use plumb64::level::{FileKind, Scene};
use plumb64::render::encode::{Protocol, Tile};
use plumb64::render::map::MapView;
use plumb64::render::orbit::Orbit;
use plumb64::render::{outlines, pick, storeys};
use plumb64::session::{CurrentScene, Event};
use plumb64::tui::{Palette, Settings};
use plumb64::{Mesh, Surface, Vertex};
use std::sync::Arc;

fn floor([x0, z0]: [i16; 2], [x1, z1]: [i16; 2], y: i16) -> [[Vertex; 3]; 2] {
    [[[x0, y, z0], [x0, y, z1], [x1, y, z1]], [[x0, y, z0], [x1, y, z1], [x1, y, z0]]]
}

/// It faces to the right of the way from one end to the other, seen from above.
fn wall([x0, z0]: [i16; 2], [x1, z1]: [i16; 2], [low, high]: [i16; 2]) -> [[Vertex; 3]; 2] {
    [[[x0, low, z0], [x1, low, z1], [x1, high, z1]], [[x0, low, z0], [x1, high, z1], [x0, high, z0]]]
}

/// Two rooms with an exit, a gallery over the western one, and no southern wall. Triangles 0 and 1 are the western
/// floor, 2 and 3 the gallery, and 4 and 5 its underside.
fn house() -> Mesh {
    let quads = [
        floor([0, 0], [800, 800], 0),
        floor([0, 0], [800, 400], 300),
        floor([0, 0], [800, 400], 280).map(|[a, b, c]| [a, c, b]),
        floor([800, 0], [1500, 800], 0),
        floor([1500, 0], [1600, 800], 0),
        wall([0, 0], [800, 0], [0, 200]),
        wall([0, 0], [800, 0], [200, 500]),
        wall([800, 0], [1600, 0], [0, 200]),
        wall([0, 800], [0, 0], [0, 500]),
        wall([800, 0], [800, 500], [0, 200]),
    ];
    let mut mesh = mesh_of(quads.as_flattened());
    mesh.surfaces.push(Surface([EXIT.bits(1), 0]));
    mesh.triangles[8..10].iter_mut().for_each(|triangle| triangle.surface = 1);
    mesh
}

/// The dashboard on a file with this mesh and the house's level, once it has been walked.
fn opened(mesh: &Mesh, size: (u16, u16)) -> Screen {
    let mut scene = Scene { named_engine: Some(Engine::Oot), ..Scene::new(FileKind::Zscene, mesh.clone()) };
    let actor = |id, name: Option<&str>, position| Actor {
        what: ActorType::new(id, name.map(String::from), None, Game::Oot),
        position,
        yaw: 0,
        room: Some(0),
    };
    scene.level.headers = vec![SceneHeader {
        spawns: Some(vec![Spawn { position: [200, 0, 600], yaw: 0x4000, room: Some(0), ..Spawn::default() }]),
        doors: Some(vec![Door {
            kind: DoorKind::Plane,
            position: [800, 0, 680],
            yaw: 0x4000,
            rooms: [0, 1],
            ..Door::default()
        }]),
        actors: Some(vec![
            actor(Some(0x0A), None, [1100, 0, 200]),
            actor(Some(0x0FFF), None, [300, 0, 600]),
            actor(None, Some("ACTOR_MY\x1b[2JOWN"), [1000, 0, 600]),
            actor(Some(0x111), None, [300, 300, 200]),
        ]),
        ..SceneHeader::default()
    }];
    let walk =
        check::walk(&scene, &Default::default(), WalkOptions::default(), &Interrupt::default(), &|_| {}).unwrap();
    let checked = Arc::new(CheckedScene { findings: Vec::new(), ..CheckedScene::new(scene, "house".into()) });
    let findings = Arc::new(Findings::of_checked(&checked, walk, &FindingFilter::default()));
    Screen::new(Settings { palette: Palette::None, is_on_files: true, ..Settings::default() }, size)
        .tell(Event::Scene(Box::new(CurrentScene { checked, findings, game: None })))
}

/// The first cell of the map that has these words.
fn place_of(screen: &Screen, words: &str) -> (u16, u16) {
    let text = screen.text();
    let mut rows = text.lines().enumerate().skip_while(|(_, line)| !line.contains("Map:"));
    let found = rows.find_map(|(row, line)| Some((line[..line.find(words)?].chars().count() as u16, row as u16)));
    found.unwrap_or_else(|| panic!("no `{words}` in\n{text}"))
}

fn click(screen: Screen, (column, row): (u16, u16)) -> Screen {
    let [down, up] = [MouseEventKind::Down(MouseButton::Left), MouseEventKind::Up(MouseButton::Left)];
    screen.mouse(down, column, row).mouse(up, column, row)
}

#[test]
fn storeys_and_layers_at_both_sizes() {
    for size in [(80, 24), (160, 48)] {
        let screens =
            [("level", ""), ("upstairs", "]"), ("fitted", "]z"), ("actors", "L"), ("reach", "]LL"), ("route", "nz")];
        for (name, keys) in screens {
            insta::assert_snapshot!(format!("{name}-{}x{}", size.0, size.1), opened(&house(), size).press(keys).text());
        }
    }
}

#[test]
fn only_floors_that_hide_each_other_make_storeys() {
    let [lower, upper] = storeys::of(&house())[..] else { panic!("{:?}", storeys::of(&house())) };
    assert!(lower.holds(0.0) && upper.holds(300.0) && !upper.holds(0.0));
    let terraces: Vec<_> = (0..5).flat_map(|k| floor([800 * k, 0], [800 * k + 800, 800], 400 * k)).collect();
    assert_eq!(storeys::of(&mesh_of(&terraces)).len(), 1);
    let tower: Vec<_> = (0..5).flat_map(|k| floor([0, 0], [800, 800], 400 * k)).collect();
    let heights: Vec<f32> = storeys::of(&mesh_of(&tower)).iter().map(|storey| storey.middle.round()).collect();
    assert_eq!(heights, [0.0, 400.0, 800.0, 1200.0, 1600.0]);
    for mesh in [Mesh::default(), pile(3000), hills(20), mesh_of(&floor([-32768; 2], [32767; 2], -32768))] {
        assert_eq!((storeys::of(&mesh).len(), outlines::of(&mesh).len()), (1, mesh.triangles.len()));
    }
}

#[test]
fn a_wall_of_two_tiers_has_one_foot_and_a_level_floor_no_crease() {
    let outlines = outlines::of(&house());
    let feet: Vec<_> = outlines[10..14].iter().map(|outline| outline.feet).collect();
    assert_eq!(feet, [[true, false, false], [false; 3], [false; 3], [false; 3]]);
    assert_eq!(outlines[0].creases, [true, true, false]);
    assert!(outlines.iter().all(|outline| !outline.is_upside_down));
}

#[test]
fn a_storey_shows_only_its_own_actors_and_a_name_stays_text() {
    let downstairs = opened(&house(), (160, 48)).press("L");
    let map = |screen: &Screen| screen.text().lines().flat_map(|line| line.chars().take(70)).collect::<String>();
    for name in ["En_Box", "0x0FFF", "[2JOWN", "storey 1 of 2"] {
        assert!(map(&downstairs).contains(name), "{name}\n{}", downstairs.text());
    }
    assert!(!downstairs.text().contains('\x1b') && !map(&downstairs).contains("Obj_Tsubo"));
    let upstairs = downstairs.press("]]");
    assert!(map(&upstairs).contains("Obj_Tsubo") && !map(&upstairs).contains("En_Box"));
    assert!(upstairs.text().contains("This is the highest storey."));
}

#[test]
fn a_flipped_floor_is_clicked_at_once_and_a_ceiling_by_clicking_again() {
    let mut quads = [floor([0, 0], [800, 800], 0), floor([0, 0], [800, 800], -40)];
    quads[0][1].swap(1, 2);
    let screen = opened(&mesh_of(quads.as_flattened()), (160, 48));
    let (column, row) = place_of(&screen, "vvvvvvvvvvvv");
    assert!(click(screen, (column + 10, row + 1)).text().contains(" Triangle 1 "));

    let mut screen = opened(&house(), (160, 48)).press("]L");
    let at = place_of(&screen, "Obj_Tsubo");
    for triangle in [2, 4, 1, 2] {
        screen = click(screen, at);
        let text = screen.text();
        assert!(
            text.contains(&format!(" Triangle {triangle} ")) && text.contains("storey 2 of 2"),
            "{triangle}\n{text}"
        );
    }
}

#[test]
fn a_click_meets_the_very_point_that_is_drawn_there() {
    let (mut random, size) = (fastrand::Rng::with_seed(16), [300.0, 200.0]);
    let ramp = [[0, 0, 0], [0, 100, 400], [400, 40, 0]];
    let map = MapView::fitting(house().bounds, size);
    for _ in 0..200 {
        let (u, v) = (random.f32() / 2.0, random.f32() / 2.0);
        let point = [400.0 * v, 100.0 * u + 40.0 * v, 400.0 * u];
        let orbit = Orbit { yaw: 6.0 * random.f32(), ..Orbit::default() }.projection(size);
        let views: [&dyn Fn([f32; 3]) -> [f32; 3]; 2] = [&orbit, &|point| map.project(size, point)];
        for project in views {
            let hit = pick::hit(ramp, Vec2::from_slice(&project(point)), &project);
            assert!(glam::Vec3::from(hit.point).distance(point.into()) < 0.1, "{hit:?} {point:?}");
        }
    }
}

#[test]
fn the_rulers_ends_are_drawn_where_they_were_clicked_and_in_the_3d_view() {
    let screen = opened(&house(), (160, 48));
    let (column, row) = place_of(&screen, "S");
    let screen = click(click(screen.press("LLLr"), (column + 2, row - 2)), (column + 9, row - 2));
    let text = screen.text();
    let cells = |line: &str, from: u16, count: usize| line.chars().skip(from.into()).take(count).collect::<String>();
    let ruler = cells(text.lines().nth(usize::from(row) - 2).unwrap(), column + 2, 8);
    assert!(ruler.starts_with('1') && ruler.ends_with('2'), "{text}");
    let orbit: String = text.lines().skip(8).take(20).map(|line| cells(line, 72, 45)).collect();
    assert!(orbit.contains('1') && orbit.contains('2'), "{text}");
}

#[test]
fn a_running_games_actors_are_read_while_their_layer_is_on() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "demo", (160, 48), &[]);
    terminal.shows("Map:").press("zL").shows("the actors that exist now").shows("a\u{A0}actor");
    terminal.press("L").shows("Layer: reach").press("q").ends_cleanly();
}

/// The pixels of a Sixel picture, in percent.
fn from_sixel(sixel: &str, width: usize, height: usize) -> Vec<[usize; 3]> {
    let mut rest =
        sixel.strip_prefix(&format!("\x1bP9;1q\"1;1;{width};{height}")).unwrap().strip_suffix("\x1b\\").unwrap();
    let (mut pixels, mut palette) = (vec![[999; 3]; width * height], [[0; 3]; 256]);
    let (mut x, mut y, mut colour, mut repeat) = (0, 0, 0, 1);
    while let Some(&sign) = rest.as_bytes().first() {
        let end = rest[1..].find(|c| !matches!(c, '0'..='9' | ';')).map_or(rest.len(), |end| end + 1);
        let numbers: Vec<usize> = rest[1..end].split(';').filter_map(|number| number.parse().ok()).collect();
        match (sign, &numbers[..]) {
            (b'#', &[number, 2, r, g, b]) => palette[number] = [r, g, b],
            (b'#', &[number]) => colour = number,
            (b'!', &[count]) => repeat = count,
            (b'$', []) => x = 0,
            (b'-', []) => (x, y) = (0, y + 6),
            (b'?'..=b'~', []) => {
                for bit in (0..6).filter(|bit| (sign - b'?') >> bit & 1 == 1) {
                    pixels[(y + bit) * width..][x..x + repeat].fill(palette[colour]);
                }
                (x, repeat) = (x + repeat, 1);
            }
            other => panic!("{other:?}"),
        }
        rest = &rest[end..];
    }
    pixels
}

#[test]
fn each_protocol_carries_the_pixels() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let (mut random, width, height) = (fastrand::Rng::with_seed(6), 200, 121);
    for (colours, tolerance) in [(40, 0), (5000, 64)] {
        let colour = |k: usize| [k * 8 % 256, k / 32 * 8 % 256, k * 40 % 256].map(|channel| channel as u8);
        let runs = std::iter::repeat_with(|| vec![colour(random.usize(..colours)); random.usize(1..7)]);
        let pixels: Vec<[u8; 3]> = runs.flatten().take(width * height).collect();
        let sent = |protocol: Protocol| {
            let mut out = Vec::new();
            protocol.show(&Tile { pixels: &pixels, width, columns: 16, rows: 6, number: 7 }, &mut out).unwrap();
            String::from_utf8(out).unwrap()
        };
        let is_close = |got: Vec<usize>, slack: usize| {
            got.len() == 3 * pixels.len()
                && got
                    .iter()
                    .zip(pixels.as_flattened())
                    .all(|(got, &wanted)| got.abs_diff(wanted.into()) <= tolerance + slack)
        };
        let percents = from_sixel(&sent(Protocol::Sixel), width, height);
        assert!(is_close(percents.as_flattened().iter().map(|percent| percent * 255 / 100).collect(), 2));

        let (kitty, iterm2) = (sent(Protocol::Kitty), sent(Protocol::Iterm2));
        let pieces: Vec<_> = kitty.split_terminator("\x1b\\").map(|piece| piece.split_once(';').unwrap()).collect();
        assert!(pieces[0].0.starts_with("\x1b_Ga=T,f=100,i=7,") && pieces.len() > 1);
        for (k, (head, piece)) in pieces.iter().enumerate() {
            assert!(piece.len() <= 4096 && head.ends_with("m=0") == (k + 1 == pieces.len()));
        }
        let encoded: String = pieces.iter().map(|piece| piece.1).collect();
        assert!(iterm2.ends_with(&format!(":{encoded}\x07")));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(BASE64_STANDARD.decode(encoded).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut decoded = vec![0; 3 * width * height];
        decoder.read_info().unwrap().next_frame(&mut decoded).unwrap();
        assert!(is_close(decoded.into_iter().map(usize::from).collect(), 0));
    }
}

const SIXEL: &str = "\x1bP9;1q";

fn times_written(terminal: &Terminal, sequence: &str) -> usize {
    String::from_utf8_lossy(&terminal.written.lock().unwrap()).matches(sequence).count()
}

fn on_the_house(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Terminal {
    sandbox.save("house.zscene", &house());
    Terminal::open(sandbox, "--file house.zscene --no-explore", (80, 24), variables)
}

/// The answer is there before the question, so that a slow machine cannot make it late.
#[cfg(unix)]
fn answered(sandbox: &Sandbox, answer: &str) -> Terminal {
    let mut terminal = on_the_house(sandbox, &[]);
    terminal.answer(answer);
    terminal
}

#[test]
#[cfg(unix)]
fn a_terminal_gets_sixel_only_if_it_says_that_it_has_it() {
    let sandbox = Sandbox::new();
    let answers = [
        ("\x1b[?1;0;256S\x1b[6;17;8t\x1b[?62;4;22c", true),
        ("\x1b[6;17;8t\x1b[?62;22c", false),
        ("\x1b[?1;0;16S\x1b[6;17;8t\x1b[?62;4c", false),
        ("\x1b[6;60000;60000t\x1b[?62;4c", false),
        ("", false),
    ];
    for (answer, has_sixel) in answers {
        let mut terminal = answered(&sandbox, answer);
        terminal.shows("Map:").press("q").ends_cleanly();
        assert_eq!(times_written(&terminal, SIXEL) > 0, has_sixel, "{answer:?}");
    }
}

#[test]
#[cfg(unix)]
fn keys_that_come_while_the_terminal_is_asked_are_kept_and_a_late_answer_is_no_keys() {
    let sandbox = Sandbox::new();
    let mut terminal = answered(&sandbox, "\x1b[6;17;8t?");
    terminal.shows("any key closes this").press(" ").shows("storey 1 of 2");
    terminal.answer("\x1b[?1;0;256S\x1b[?1;0;256S\x1b[6;17;8t\x1b[?62;4c").press("]").shows("storey 2 of 2, material");
    terminal.press("q").ends_cleanly();
}

#[test]
#[cfg(unix)]
fn pixels_are_sent_when_they_change_and_never_over_the_help() {
    let sandbox = Sandbox::new();
    for (protocol, start) in [("sixel", SIXEL), ("kitty", "\x1b_Ga=T"), ("iterm2", "\x1b]1337;File=")] {
        let mut terminal = on_the_house(&sandbox, &[("PLUMB64_PICTURES", protocol)]);
        // Each count follows a later screen, by when the tiles of the one before are all out.
        terminal.shows("storey 1 of 2").press("[").shows("lowest storey");
        let whole = times_written(&terminal, start);
        terminal.press("o").shows("needs a running game").press("?").shows("any key closes this");
        assert!(whole > 0 && times_written(&terminal, start) == whole, "{protocol}");
        terminal.press(" ").shows("storey 1 of 2").press("[").shows("lowest storey");
        assert_eq!(times_written(&terminal, start), 2 * whole, "{protocol}");
        assert_eq!(times_written(&terminal, "\x1b_Ga=d"), if protocol == "kitty" { whole } else { 0 });
        terminal.press("]").shows("storey 2 of 2").press("q").ends_cleanly();
        assert!(times_written(&terminal, start) > 2 * whole, "{protocol}");
    }
    on_the_house(&sandbox, &[("PLUMB64_PICTURES", "oil")]).shows("must be auto, cells");
}
