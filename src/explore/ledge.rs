//! The game's test for a ledge that the player can get onto.

use super::terrain::{Terrain, facing, moved};
use crate::collision::queries::{LineHit, Point};
use glam::Vec2;

/// He feels for a wall this far above his feet, and no lower ledge counts.
pub(super) const HAND_HEIGHT: f32 = 18.0;
/// The cosine of the widest angle at which he faces a wall, 67.5 degrees.
pub(super) const FACES_IT: f32 = 0.383;
const UPRIGHT: f32 = 600.0;
const LADDER: u32 = 2;

#[derive(Debug, Clone, Copy)]
pub(super) struct Ledge {
    /// Above his feet.
    pub height: f32,
    /// Where he ends if he climbs it.
    pub top: Point,
    /// Straight into its wall.
    pub heading: Vec2,
}

impl Ledge {
    /// `wall` is the one that he finds ahead at [`HAND_HEIGHT`].
    pub fn behind(terrain: &Terrain, wall: LineHit, feet: Point, heading: Vec2) -> Option<Self> {
        let (world, body, face) = (terrain.world, terrain.body, terrain.face(wall.touch));
        let inward = -facing(&face);
        let forbids_it = matches!(terrain.wall_type(wall.touch), 1..=3);
        if forbids_it || face.stored[1].abs() >= UPRIGHT || inward.dot(heading) < FACES_IT {
            return None;
        }
        let distance = face.distance(feet).abs();
        let floor = world.floor(moved(feet, inward * (distance + 10.0), body.reach), terrain.moving)?;
        let height = floor.y - feet[1];
        if height < HAND_HEIGHT || world.ceiling(feet, height + 20.0, terrain.moving).is_some() {
            return None;
        }
        let goes_on = |above: &LineHit| {
            facing(&terrain.face(above.touch)).dot(inward) < 0.0 && terrain.wall_type(above.touch) != LADDER
        };
        if terrain.wall_ahead(feet, heading, height + 5.0).filter(goes_on).is_some() {
            return None;
        }
        let is_level = terrain.face(floor.touch).stored[1].abs() > world.engine.facts().least_ledge_normal;
        let top = moved(feet, inward * (distance + 1.0), height);
        (height < body.hops_under || is_level).then_some(Self { height, top, heading: inward })
    }
}
