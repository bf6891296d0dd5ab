//! What the Rice plugin draws from display lists, on the images of the whole engines.

mod frame;
mod window;
mod xvfb;

use crate::support::engines::{EngineImage, HACKEROOT, OOT};
use crate::support::*;
use frame::{Camera, Layout, ON_SURFACE, OPAQUE, Quad, THROUGH_WALLS};
use plumb64::Vertex;
use plumb64::render::ink;
use window::{Shot, Window};
use xvfb::Colour;

/// The player stands at 100 0 100 on triangle 38, which is half of the square from 0 0 0 to 400 0 400.
const CAMERA: Camera = Camera { eye: [-60, 330, 760], target: [60, 0, 150] };

const SKY: Colour = [0; 3];
const LIGHT_GROUND: Colour = [170; 3];
const DARK_GROUND: Colour = [90; 3];
const SCREEN: Colour = [130; 3];

/// Two points of triangle 38.
const ON_LIGHT_GROUND: Vertex = [50, 0, 220];
const ON_DARK_GROUND: Vertex = [50, 0, 350];
/// The same for triangle 29, in the next square to the left.
const BESIDE_ON_LIGHT_GROUND: Vertex = [-90, 0, 150];
const BESIDE_ON_DARK_GROUND: Vertex = [-35, 0, 325];
/// A point of triangle 36, whose stored plane is wrong.
const BEHIND_SCREEN: Vertex = [110, 0, -130];

fn level([left, far]: [i16; 2], [right, near]: [i16; 2], colour: Colour, alpha: u8) -> Quad {
    Quad { corners: [[left, 0, far], [left, 0, near], [right, 0, near], [right, 0, far]], colour, alpha }
}

/// The room's own model, all in grey: ground in two shades, and a screen that has no collision.
fn model(layout: &mut Layout) -> u32 {
    let corners = [[40, 0, -20], [240, 0, -20], [240, 110, -20], [40, 110, -20]];
    let screen = Quad { corners, colour: SCREEN, alpha: 255 };
    let light = level([-400, -400], [800, 300], LIGHT_GROUND, 255);
    let dark = level([-400, 300], [800, 600], DARK_GROUND, 255);
    layout.add_quads(OPAQUE, &[light, dark, screen])
}

/// The game with that model, and its picture before plumb64 has written anything.
fn open(sandbox: &Sandbox, engine: EngineImage) -> (Window, Shot) {
    let window = Window::open(sandbox, engine, CAMERA, |layout| [model(layout), 0]);
    let plain = window.shot("plain");
    (window, plain)
}

fn shot_after(sandbox: &Sandbox, window: &Window, command: &str) -> Shot {
    sandbox.ok(&format!("{command} {}", window.game.source));
    window.shot(&command.split(' ').take(2).collect::<Vec<_>>().join("-"))
}

fn brightness(colour: Colour) -> u32 {
    colour.into_iter().map(u32::from).sum()
}

/// Whether it is the ink, however shaded and whatever grey shows through it.
fn has_hue(colour: Colour, ink: ink::Ink) -> bool {
    let without_grey = |colour: Colour| {
        let channels = glam::Vec3::from(colour.map(f32::from));
        channels - channels.element_sum() / 3.0
    };
    let (found, wanted) = (without_grey(colour), without_grey(ink.rgb));
    found.length() > 10.0 && found.angle_between(wanted) < 0.2
}

#[track_caller]
fn assert_hue(colour: Colour, ink: ink::Ink) {
    assert!(has_hue(colour, ink), "{colour:?} is not the colour for {}", ink.name);
}

fn distance(a: Colour, b: Colour) -> u8 {
    (0..3).map(|k| a[k].abs_diff(b[k])).max().unwrap()
}

#[track_caller]
fn assert_near(found: Colour, wanted: Colour) {
    assert!(distance(found, wanted) <= 3, "{found:?} is not {wanted:?}");
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn the_cartridge_draws_the_rooms_lists_with_depth_and_blending() {
    let half_red = |ground: Colour| [(255 + u16::from(ground[0])).div_ceil(2) as u8, ground[1] / 2, ground[2] / 2];
    let red = || [level([0, -200], [200, 400], [255, 0, 0], 128)];
    for (engine, mode, hidden) in [(OOT, ON_SURFACE, SCREEN), (HACKEROOT, THROUGH_WALLS, half_red(SCREEN))] {
        let sandbox = Sandbox::new();
        let window = Window::open(&sandbox, engine, CAMERA, |layout| [model(layout), layout.add_quads(mode, &red())]);
        let shot = window.shot("red");
        assert_near(shot.at([200, 0, -1000]), SKY);
        assert_near(shot.at([300, 0, 200]), LIGHT_GROUND);
        assert_near(shot.at(ON_LIGHT_GROUND), half_red(LIGHT_GROUND));
        assert_near(shot.at(ON_DARK_GROUND), half_red(DARK_GROUND));
        assert_near(shot.at(BEHIND_SCREEN), hidden);
        assert_eq!(sandbox.json(&format!("info {}", window.game.source))["player_floor"], 38);
    }
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn all_tints_the_floors_and_off_gives_the_picture_back() {
    for engine in [OOT, HACKEROOT] {
        let sandbox = Sandbox::new();
        let (window, plain) = open(&sandbox, engine);
        let all = shot_after(&sandbox, &window, "overlay all --once --colour class");
        for (ink, points) in [
            (ink::PLAYER, [ON_LIGHT_GROUND, ON_DARK_GROUND]),
            (ink::FLOOR, [BESIDE_ON_LIGHT_GROUND, BESIDE_ON_DARK_GROUND]),
        ] {
            let [light, dark] = points.map(|point| all.at(point));
            assert!(brightness(light) > brightness(dark) + 60, "the ground does not show in {light:?} and {dark:?}");
            if ink == ink::FLOOR {
                assert_hue(light, ink);
            } else {
                assert!(light[0] > light[2] + 30 && light[1] > light[2] + 30, "{light:?} is not yellow");
            }
        }

        // Triangles 28 and 29 meet in the middle of this line.
        let across = all.along([-224, 0, 200], [1, 0, 0], 40);
        let edge = across.iter().copied().map(brightness).min().unwrap();
        assert_near(across[0], across[40]);
        assert!(edge < brightness(across[0]) * 2 / 3, "no edge in {across:?}");

        let off = shot_after(&sandbox, &window, "overlay off");
        assert_eq!(off.changed_since(&plain).len(), 0);
    }
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn solid_is_opaque_and_shaded_and_leaves_out_the_model() {
    let sandbox = Sandbox::new();
    let (window, plain) = open(&sandbox, OOT);
    let solid = shot_after(&sandbox, &window, "overlay solid --once --colour class");
    let floor = solid.at(BESIDE_ON_LIGHT_GROUND);
    assert_hue(floor, ink::FLOOR);
    assert_near(solid.at(BESIDE_ON_DARK_GROUND), floor);
    assert!(brightness(floor) > brightness(ink::FLOOR.rgb) * 4 / 5, "the sky shows through {floor:?}");
    assert_hue(solid.at(BEHIND_SCREEN), ink::ERROR);

    // Two walls of the hut with the crawlspace, which have one ink and face different ways.
    let [south, west] = [[260, 40, 500], [200, 50, 440]].map(|point| solid.at(point));
    assert!(distance(south, SKY) > 100 && distance(west, SKY) > 100, "{south:?} and {west:?}");
    assert!(distance(south, west) > 8, "{south:?} and {west:?} have one shade");

    let off = shot_after(&sandbox, &window, "overlay off");
    assert_eq!(off.changed_since(&plain).len(), 0);
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn a_flipped_floor_shows_its_back_from_above() {
    let sandbox = Sandbox::new();
    let (window, _) = open(&sandbox, HACKEROOT);
    let all = shot_after(&sandbox, &window, "overlay all --once --colour class");
    assert_hue(all.at(BESIDE_ON_LIGHT_GROUND), ink::FLOOR);
    assert_hue(shot_after(&sandbox, &window, "flip 29").at(BESIDE_ON_LIGHT_GROUND), ink::BACK);
    assert_hue(
        shot_after(&sandbox, &window, "overlay solid --once --colour class").at(BESIDE_ON_LIGHT_GROUND),
        ink::BACK,
    );
    assert_hue(shot_after(&sandbox, &window, "undo").at(BESIDE_ON_LIGHT_GROUND), ink::FLOOR);
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn only_faults_shows_a_faulty_triangle_through_a_wall() {
    let sandbox = Sandbox::new();
    let (window, plain) = open(&sandbox, OOT);
    let in_the_open = [300, 0, -60];
    assert_near(plain.at(BEHIND_SCREEN), SCREEN);

    let all = shot_after(&sandbox, &window, "overlay all --once");
    assert_hue(all.at(in_the_open), ink::ERROR);
    assert_near(all.at(BEHIND_SCREEN), SCREEN);

    let faults = shot_after(&sandbox, &window, "overlay faults --once");
    assert_hue(faults.at(in_the_open), ink::ERROR);
    assert_hue(faults.at(BEHIND_SCREEN), ink::ERROR);
    assert_near(faults.at(BESIDE_ON_LIGHT_GROUND), LIGHT_GROUND);
}

#[test]
#[ignore = "needs mupen64plus, its Rice plugin and Xvfb"]
fn changes_shows_only_the_floor_underfoot_with_its_arrow_until_a_floor_is_loaded() {
    let sandbox = Sandbox::new();
    let (window, plain) = open(&sandbox, OOT);
    let before = shot_after(&sandbox, &window, "overlay changes --once --colour class");
    let drawn = before.changed_since(&plain);
    assert!(!drawn.is_empty() && drawn.iter().all(|&colour| has_hue(colour, ink::PLAYER)));

    // The arrow stands 80 from the player, towards the middle of the floor. Unlike the floor's tint, it is opaque.
    let on_arrow = before.at([116, 4, 178]);
    assert!(on_arrow[2] <= ink::PLAYER.rgb[2] && before.at(ON_LIGHT_GROUND)[2] > ink::PLAYER.rgb[2], "{on_arrow:?}");

    let mut mesh = scene_of(&ram(OOT.name)).mesh;
    let ledge = mesh_of(&[[[-260, 40, 120], [-260, 40, 420], [-40, 40, 420]]]);
    let first = mesh.vertices.len() as u16;
    mesh.triangles.push(plumb64::Triangle { words: [first, first + 1, first + 2], ..ledge.triangles[0] });
    mesh.vertices.extend(ledge.vertices);
    sandbox.save("ledge.zscene", &mesh);
    let after = shot_after(&sandbox, &window, "load ledge.zscene");
    let [over_light, over_dark] = [[-235, 40, 200], [-120, 40, 390]];
    assert_near(before.at(over_light), LIGHT_GROUND);
    assert_near(before.at(over_dark), DARK_GROUND);
    assert_hue(after.at(over_light), ink::FLOOR);
    assert_near(after.at(over_dark), after.at(over_light));
    assert_near(after.at([500, 0, 100]), LIGHT_GROUND);
}
