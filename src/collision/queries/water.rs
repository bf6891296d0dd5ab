//! The water query.

use super::moving::Moving;
use super::world::World;
use crate::collision::WaterBox;
use crate::collision::touch::Point;

fn covers(water: &WaterBox, p: Point) -> bool {
    let within = |least: i16, length: i16, v: f32| f32::from(least) < v && v < f32::from(least) + f32::from(length);
    !water.is_switched_off()
        && within(water.corner[0], water.size[0], p[0])
        && within(water.corner[2], water.size[1], p[2])
}

impl World {
    /// The height of the water's surface at `p`, for someone in `room`, or in any. A box has no bottom.
    pub fn water(&self, p: Point, room: Option<u8>, moving: &Moving) -> Option<f32> {
        let own = self
            .mesh
            .water_boxes
            .iter()
            .filter(|water| water.room().is_none_or(|only| room.is_none_or(|room| only == room)));
        let on_platforms = moving.platforms.iter().flat_map(|platform| &platform.water_boxes);
        own.chain(on_platforms).find(|water| covers(water, p)).map(|water| water.corner[1].into())
    }
}
