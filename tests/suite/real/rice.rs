//! What the Rice plugin draws from display lists, on the images of the whole engines.

mod frame;
mod window;
mod xvfb;

use crate::support::*;
use frame::{Camera, Layout, ON_SURFACE, OPAQUE, Quad, THROUGH_WALLS};
use plumb64::Vertex;
use window::{HACKEROOT, OOT, Window};
use xvfb::Colour;

/// The player stands at 100 0 100 on triangle 38, which is half of the square from 0 0 0 to 400 0 400.
const CAMERA: Camera = Camera { eye: [330, 300, 720], target: [180, 0, 120] };

const SKY: Colour = [0; 3];
const LIGHT_GROUND: Colour = [170; 3];
const DARK_GROUND: Colour = [90; 3];
const SCREEN: Colour = [130; 3];

/// Two points of triangle 38.
const ON_LIGHT_GROUND: Vertex = [50, 0, 220];
const ON_DARK_GROUND: Vertex = [50, 0, 350];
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
