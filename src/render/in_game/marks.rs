//! What the overlay draws beside collision: arrows, pins, routes and fog. There are no lines, so darts stand for them.

use super::face::{Back, DrawnFace, Finish, LIFT};
use crate::render::ink::{self, Rgb};
use glam::Vec3;

/// The arrow underfoot is always in view, and only up to Link's knee. That of the selection must be seen from afar.
pub const SHORT_ARROW: f32 = 18.0;
pub const LONG_ARROW: f32 = 50.0;
const PIN_HEIGHT: f32 = 80.0;
/// So much of a route's end is drawn, in darts of at most this length.
const LAST_STRETCH: f32 = 400.0;
const ROUTE_DART: f32 = 40.0;

fn dart(base: Vec3, tip: Vec3, half_width: Vec3, colour: Rgb, finish: Finish) -> DrawnFace {
    let face = DrawnFace::new([base - half_width, base + half_width, tip], colour, finish);
    DrawnFace { alpha: 0xFF, edge: ink::shade(colour, 0.6), back: Back::LikeFront, lift: 0.0, ..face }
}

/// Two darts that cross, so that it is seen from every side.
fn arrow(base: Vec3, tip: Vec3, width: f32, colour: Rgb, finish: Finish) -> [DrawnFace; 2] {
    let (one, other) = (tip - base).normalize_or(Vec3::Y).any_orthonormal_pair();
    [one, other].map(|side| dart(base, tip, side * width / 2.0, colour, finish))
}

/// A triangle that stands out, and an arrow from `foot` along its stored normal, unless that is zero.
pub fn highlight(face: DrawnFace, normal: Vec3, foot: Vec3, length: f32) -> Vec<DrawnFace> {
    let mut faces = vec![DrawnFace { alpha: 0x50, edge: face.fill, lift: LIFT + 1.0, ..face }];
    if let Some(direction) = normal.try_normalize() {
        faces.extend(arrow(foot, foot + direction * length, 4.5 + 0.15 * length, face.fill, face.finish));
    }
    faces
}

/// So many faces close in what is drawn.
pub const FOG_FACES: usize = 20;

/// An icosahedron that is seen only from inside, with its corners at `radius`.
pub fn fog(centre: Vec3, radius: f32) -> Vec<DrawnFace> {
    let rim = |k: usize| {
        let (sine, cosine) = (k as f32 * std::f32::consts::TAU / 10.0).sin_cos();
        Vec3::new(2.0 * cosine, if k.is_multiple_of(2) { 1.0 } else { -1.0 }, 2.0 * sine).normalize()
    };
    let pole = |k: usize| Vec3::Y * rim(k).y.signum();
    let sides = (0..10).flat_map(|k| [[rim(k), rim(k + 1), rim(k + 2)], [rim(k), rim(k + 2), pole(k)]]);
    let facing_in = |[a, b, c]: [Vec3; 3]| if (b - a).cross(c - b).dot(a) < 0.0 { [a, b, c] } else { [a, c, b] };
    let face = |corners: [Vec3; 3]| {
        let face = DrawnFace::new(corners.map(|corner| centre + corner * radius), ink::FOG.rgb, Finish::Solid);
        DrawnFace { edge: ink::FOG.rgb, back: Back::Hidden, lift: 0.0, ..face }
    };
    sides.map(facing_in).map(face).collect()
}

/// It points down at a place.
pub fn pin(place: Vec3, colour: Rgb) -> [DrawnFace; 2] {
    arrow(place + Vec3::Y * PIN_HEIGHT, place, 30.0, colour, Finish::ThroughWalls)
}

/// Darts along the end of a route, each pointing the way.
pub fn last_stretch(route: &[[f32; 3]]) -> Vec<DrawnFace> {
    let (mut darts, mut left) = (Vec::new(), LAST_STRETCH);
    for pair in route.windows(2).rev() {
        let (from, to) = (Vec3::from(pair[0]), Vec3::from(pair[1]));
        let (way, length) = ((to - from).normalize_or_zero(), from.distance(to).min(left));
        let half_width = way.cross(Vec3::Y).normalize_or(Vec3::X) * 10.0;
        let count = (length / ROUTE_DART).ceil();
        for number in 0..count as usize {
            let tip = to - way * (length / count * number as f32) + Vec3::Y * LIFT;
            darts.push(dart(tip - way * (length / count), tip, half_width, ink::TRAIL.rgb, Finish::ThroughWalls));
        }
        left -= length;
    }
    darts
}
