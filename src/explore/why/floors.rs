//! What a floor or a ceiling does to him.

use super::trial::headroom;
use super::words::{Why, beside, degrees, link, passes, stops, tenths};
use crate::collision::Class;
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::{FLOOR_EFFECT, FLOOR_PROPERTY};
use crate::explore::body::Body;
use crate::explore::moves::LEAST_PROGRESS;
use crate::explore::runner::{FRAME, STEEP, STEEP_PULL};
use crate::explore::terrain::{Terrain, moved};
use glam::Vec2;

/// In degrees.
pub(super) fn steepest_floor() -> f32 {
    degrees(Class::LEAST_FLOOR_NORMAL.into()).round()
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
        // There the floor's pull leaves nothing of his run.
        let limit = (1.0 - (terrain.body.run_speed - LEAST_PROGRESS / FRAME) / STEEP_PULL).acos().to_degrees();
        let (shown, most) = (beside(slope, limit), tenths(limit));
        return match slope < limit {
            true => passes(format!("{shown} degrees and marked steep: {link} runs up it, as far as {most}")),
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
