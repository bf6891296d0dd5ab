//! What a floor or a ceiling does to him.

use super::trial::headroom;
use super::words::{Why, beside, degrees, link, passes, stops, tenths};
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::{FLOOR_EFFECT, FLOOR_PROPERTY};
use crate::collision::{Class, Move};
use crate::explore::body::Body;
use crate::explore::pad::Pad;
use crate::explore::runner::{FRAME, STEEP, STEEP_PULL};
use crate::explore::scout::LEAST_PROGRESS;
use crate::explore::terrain::{Terrain, moved};
use glam::Vec2;

/// In degrees.
pub(super) fn steepest_floor() -> f32 {
    degrees(Class::LEAST_FLOOR_NORMAL.into()).round()
}

/// In degrees: where a steep floor's pull, once it has grown to its full strength, leaves nothing of his run.
fn steepest_ascent(terrain: &Terrain) -> f32 {
    let gets_on = |degrees: &f32| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let speed = (Pad::of(Move::Run, Vec2::Y, false).on_foot * terrain.body.stick - 8.0 * sine * sine)
            .min(terrain.body.run_speed);
        speed - ((1.0 - cosine) * STEEP_PULL - terrain.body.handling.drift_fades_by) > LEAST_PROGRESS / FRAME
    };
    (0..600).map(|tenths| tenths as f32 / 10.0).take_while(gets_on).last().unwrap_or_default()
}

/// For him standing on it at `feet`.
pub(super) fn floor(terrain: &Terrain, body: Body, floor: Touch, feet: Point) -> Why {
    let (link, face, tall) = (link(body), terrain.face(floor), terrain.body.shape.ceiling_height);
    let (slope, game) = (degrees(face.stored[1]), body.game());
    let property = terrain.field(floor, FLOOR_PROPERTY);
    if terrain.world.engine.facts().void_properties.contains(&property) {
        return stops(format!("a void plane (floor-property {property}): he does not stay on it"));
    }
    if let Some(room) = headroom(terrain, feet, tall) {
        return stops(format!("the ceiling is {} above this floor; {link} needs {tall}", beside(room, tall)));
    }
    if terrain.field(floor, FLOOR_EFFECT) == STEEP && face.flat > 0.0 {
        let limit = steepest_ascent(terrain);
        let (shown, most) = (beside(slope, limit), tenths(limit));
        return match slope < limit {
            true => passes(format!("{shown} degrees and marked steep: {link} runs up it, as far as {most}")),
            false if terrain.body.dash == Move::GoronRoll => {
                passes(format!("{shown} degrees and marked steep: he slides, but can roll up it"))
            }
            false => stops(format!("{shown} degrees and marked steep: he slides; {link} runs up {most}")),
        };
    }
    let limit = steepest_floor();
    match FLOOR_PROPERTY.meaning(property, game) {
        Some(meaning) => passes(format!("floor-property {property} replaces his usual jump: {meaning}")),
        None if slope < 0.5 => passes("a level floor: he walks on it"),
        None => passes(format!("{} degrees: a floor that he walks up; walls start at {limit}", beside(slope, limit))),
    }
}

/// For him below it at `at`.
pub(super) fn ceiling(terrain: &Terrain, body: Body, at: Point) -> Why {
    let (link, tall) = (link(body), terrain.body.shape.ceiling_height);
    match terrain.world.floor(moved(at, Vec2::ZERO, -1.0), terrain.moving).map(|floor| at[1] - floor.y) {
        None => stops("this faces down, with no floor below: from above, he falls through it"),
        Some(room) if room < tall => stops(format!("this ceiling is {} up; {link} needs {tall}", beside(room, tall))),
        Some(room) => passes(format!("a ceiling {room:.0} up, and he needs {tall}; from above, he falls through it")),
    }
}
