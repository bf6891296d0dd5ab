//! Where a route leaves the level proper. Ground often goes on outside the walls, so he may fall well past the hole.

use super::runner::Stance;
use super::terrain::{apart, moved};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::{LineTest, Moving, Point};
use glam::Vec2;

/// A hole further back than this may have nothing to do with the fall.
const FURTHEST_BACK: f32 = 1000.0;
const EITHER_SIDE: LineTest = LineTest { one_sided: false, ..LineTest::WALLS };

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Breakout {
    pub wall: usize,
    /// At his feet.
    pub at: Point,
    /// Otherwise he has gone under it.
    pub is_from_behind: bool,
}

/// The last wall that his head passes through on the way to a place, while he walks.
pub(super) fn before(walk: &WalkState, place: PlaceId) -> Option<Breakout> {
    let (terrain, end) = (walk.terrain, &walk.places[place as usize]);
    let head = terrain.body.shape.ceiling_height - 8.0;
    let mut later = end;
    while later.route_length > 0.0 && end.route_length - later.route_length < FURTHEST_BACK {
        let earlier = &walk.places[later.parent as usize];
        let is_a_walk = [earlier.stance, later.stance] == [Stance::Ground; 2]
            && (earlier.position[1] - later.position[1]).abs() < 18.0
            && apart(earlier.position, later.position) < 40.0;
        let [from, to] = [earlier, later].map(|place| moved(place.position, Vec2::ZERO, head));
        if is_a_walk
            && let Some(hit) = terrain.world.line(from, to, EITHER_SIDE, &Moving::default())
            && let Some(wall) = hit.touch.scene()
        {
            let is_from_behind = terrain.world.faces[wall].distance(from) < 0.0;
            return Some(Breakout { wall, at: moved(hit.at, Vec2::ZERO, -head), is_from_behind });
        }
        later = earlier;
    }
    None
}
