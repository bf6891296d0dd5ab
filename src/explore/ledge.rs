//! The game's test for a ledge that the player can get onto.

use super::terrain::{Terrain, facing, moved};
use crate::collision::queries::{LineHit, Point};
use glam::Vec2;

/// He feels for a wall this far above his feet, and no lower ledge counts.
pub(super) const HAND_HEIGHT: f32 = 18.0;
/// The cosine of the widest angle at which he faces a wall, 67.5 degrees.
pub(super) const FACES_IT: f32 = 0.383;
pub(super) const UPRIGHT: f32 = 600.0;
const LADDER: u32 = 2;
/// The ledge is the floor this far behind the wall's plane.
pub(super) const DEPTH: f32 = 10.0;
/// No ceiling may be over him below this height above the ledge.
pub(super) const CLEARANCE: f32 = 20.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Ledge {
    /// Above his feet.
    pub height: f32,
    /// Where he ends if he climbs it.
    pub top: Point,
    /// Straight into its wall.
    pub heading: Vec2,
}

/// The first of the game's conditions that a wall fails. Heights are above his feet.
#[derive(Debug, Clone, Copy)]
pub(super) enum NoLedge {
    Forbidden,
    Leans,
    NotFaced,
    NoFloorInReach,
    UnderCeiling { height: f32 },
    WallGoesOn { height: f32 },
    TopSlopes { normal_y: f32 },
}

impl Ledge {
    /// `wall` is the one that he finds ahead at [`HAND_HEIGHT`].
    pub fn behind(terrain: &Terrain, wall: LineHit, feet: Point, heading: Vec2) -> Option<Self> {
        Self::or_why_not(terrain, wall, feet, heading).ok()
    }

    pub fn or_why_not(terrain: &Terrain, wall: LineHit, feet: Point, heading: Vec2) -> Result<Self, NoLedge> {
        let (world, body, face) = (terrain.world, terrain.body, terrain.face(wall.touch));
        let inward = -facing(&face);
        if matches!(terrain.wall_type(wall.touch), 1..=3) {
            return Err(NoLedge::Forbidden);
        }
        if face.stored[1].abs() >= UPRIGHT {
            return Err(NoLedge::Leans);
        }
        if inward.dot(heading) < FACES_IT {
            return Err(NoLedge::NotFaced);
        }
        let distance = face.distance(feet).abs();
        let floor = world.floor(moved(feet, inward * (distance + DEPTH), body.reach), terrain.moving);
        let floor = floor.ok_or(NoLedge::NoFloorInReach)?;
        let height = floor.y - feet[1];
        if height < HAND_HEIGHT {
            return Err(NoLedge::NoFloorInReach);
        }
        if world.ceiling(feet, height + CLEARANCE, terrain.moving).is_some() {
            return Err(NoLedge::UnderCeiling { height });
        }
        let goes_on = |above: &LineHit| {
            facing(&terrain.face(above.touch)).dot(inward) < 0.0 && terrain.wall_type(above.touch) != LADDER
        };
        if terrain.wall_ahead(feet, heading, height + 5.0).filter(goes_on).is_some() {
            return Err(NoLedge::WallGoesOn { height });
        }
        let normal_y = terrain.face(floor.touch).stored[1].abs();
        if height >= body.hops_under && normal_y <= world.engine.facts().least_ledge_normal {
            return Err(NoLedge::TopSlopes { normal_y });
        }
        let top = moved(feet, inward * (distance + 1.0), height);
        Ok(Self { height, top, heading: inward })
    }
}
