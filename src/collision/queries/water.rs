//! The water query.

use super::moving::Moving;
use super::world::World;
use crate::collision::WaterBox;
use crate::collision::touch::Point;

/// With no more boxes than this, the query goes through them all.
const FEW: usize = 8;
const MOST_ACROSS: usize = 64;

/// The boxes that reach into each square of a grid over all of them, in their order.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct WaterSquares {
    corner: [f32; 2],
    per_unit: [f32; 2],
    across: usize,
    squares: Vec<Vec<WaterBox>>,
}

impl WaterSquares {
    /// `None` if there are few, or so many large ones that they would fill every square.
    pub fn of(boxes: &[WaterBox]) -> Option<Self> {
        let least = |water: &WaterBox| [water.corner[0], water.corner[2]].map(f32::from);
        let greatest = |water: &WaterBox| [0, 1].map(|k| least(water)[k] + f32::from(water.size[k].max(0)));
        let corner = [0, 1].map(|k| boxes.iter().map(|water| least(water)[k]).fold(f32::MAX, f32::min));
        let end = [0, 1].map(|k| boxes.iter().map(|water| greatest(water)[k]).fold(f32::MIN, f32::max));
        let across = (2 * boxes.len().isqrt()).min(MOST_ACROSS);
        let per_unit = [0, 1].map(|k| across as f32 / (end[k] - corner[k]).max(1.0));
        let mut grid = Self { corner, per_unit, across, squares: vec![Vec::new(); across * across] };
        let mut room = (boxes.len() > FEW).then_some(1_usize << 20)?;
        for water in boxes {
            let [first, last] = [least(water), greatest(water)].map(|p| grid.square_at(p));
            room = room.checked_sub((last[0] - first[0] + 1) * (last[1] - first[1] + 1))?;
            for z in first[1]..=last[1] {
                grid.squares[z * across..][first[0]..=last[0]].iter_mut().for_each(|square| square.push(*water));
            }
        }
        Some(grid)
    }

    fn square_at(&self, p: [f32; 2]) -> [usize; 2] {
        [0, 1].map(|k| (((p[k] - self.corner[k]) * self.per_unit[k]) as usize).min(self.across - 1))
    }

    fn near(&self, p: Point) -> &[WaterBox] {
        let [x, z] = self.square_at([p[0], p[2]]);
        &self.squares[z * self.across + x]
    }
}

fn covers(water: &WaterBox, p: Point) -> bool {
    let within = |least: i16, length: i16, v: f32| f32::from(least) < v && v < f32::from(least) + f32::from(length);
    !water.is_switched_off()
        && within(water.corner[0], water.size[0], p[0])
        && within(water.corner[2], water.size[1], p[2])
}

impl World {
    /// The height of the water's surface at `p`, for someone in `room`, or in any. A box has no bottom.
    pub fn water(&self, p: Point, room: Option<u8>, moving: &Moving) -> Option<f32> {
        let boxes = self.water_squares.as_ref().map_or(&self.mesh.water_boxes[..], |squares| squares.near(p));
        let own = boxes.iter().filter(|water| water.room().is_none_or(|only| room.is_none_or(|room| only == room)));
        let on_platforms = moving.platforms.iter().flat_map(|platform| &platform.water_boxes);
        own.chain(on_platforms).find(|water| covers(water, p)).map(|water| water.corner[1].into())
    }
}
