//! The floor query.

use super::face::{Face, Hit};
use super::moving::Moving;
use super::tiles::LAYER_MARGIN;
use super::world::World;
use crate::collision::Class;
use crate::collision::geometry::height_at;
use crate::collision::surface::SOFT;
use crate::collision::touch::{LOOSE, Point};

/// The height that stands for "no floor".
pub const NO_FLOOR: f32 = -32000.0;

impl World {
    /// The floor that the player's own query finds below `p`.
    pub fn floor(&self, p: Point, moving: &Moving) -> Option<Hit> {
        let mut best = self.scene_floor(p);
        for platform in moving.platforms.iter().filter(|platform| platform.min_y <= p[1] && platform.is_around(p)) {
            for class in [Class::Floor, Class::Wall] {
                if class == Class::Wall && best.is_some() {
                    break;
                }
                for (touch, face) in moving.faces(platform, class).filter(|(_, face)| can_hold(face, class)) {
                    if let Some(y) = face.height(p, LOOSE).filter(|&y| beats(y, best, p)) {
                        best = Some(Hit { y, touch });
                    }
                }
            }
        }
        best.map(|hit| Hit { y: hit.y - SOFT.get(self.surface(hit.touch, moving)) as f32, ..hit })
    }

    fn scene_floor(&self, p: Point) -> Option<Hit> {
        let (grid, mut best) = (&self.grid, None);
        let mut y = p[1];
        // From far above, skip the empty steps that the game would take one by one.
        if y > grid.max[1] + 3.0 * grid.length[1] {
            let empty_steps = ((y - grid.max[1]) / grid.length[1] - 2.0).floor();
            y = (y - empty_steps * grid.length[1]).min(grid.max[1] + 4.0 * grid.length[1]);
        }
        while y >= grid.min[1] && best.is_none() {
            let at = [p[0], y, p[2]];
            if grid.reaches(at) {
                // The player asks from 50 above his feet.
                let (cell, lower) = (grid.cell_at(at), [p[0], p[1] - LAYER_MARGIN, p[2]]);
                let (floors, walls) =
                    (self.near(cell, Class::Floor, lower, 0.0), self.near(cell, Class::Wall, lower, 0.0));
                self.best_floor_of([floors.at_height, walls.at_height], p, &mut best);
                let has_all = floors.at_height.len() + walls.at_height.len() == floors.all.len() + walls.all.len();
                if !has_all && best.is_none_or(|hit: Hit| hit.y < lower[1] - LAYER_MARGIN) {
                    best = None;
                    self.best_floor_of([floors.all, walls.all], p, &mut best);
                }
            }
            y -= grid.length[1];
        }
        best
    }

    fn best_floor_of(&self, [floors, walls]: [&[u16]; 2], p: Point, best: &mut Option<Hit>) {
        self.best_floor_in(floors, Class::Floor, p, best);
        self.best_floor_in(walls, Class::Wall, p, best);
    }

    fn best_floor_in(&self, list: &[u16], class: Class, p: Point, best: &mut Option<Hit>) {
        let uses_corners = self.engine.facts().floors_use_corners;
        for (touch, face) in self.listed(list).filter(|(_, face)| can_hold(face, class)) {
            if face.min[1] > p[1] {
                break;
            }
            let height = match uses_corners {
                true => height_at(face.corners.map(|corner| corner.map(|v| v as i16)), p),
                false => face.height(p, 0.0),
            };
            if let Some(y) = height.filter(|&y| beats(y, *best, p)) {
                *best = Some(Hit { y, touch });
            }
        }
    }
}

fn can_hold(face: &Face, class: Class) -> bool {
    !face.is_skipped && (class != Class::Wall || face.stored[1] >= 0.0)
}

fn beats(y: f32, best: Option<Hit>, p: Point) -> bool {
    best.map_or(NO_FLOOR, |hit| hit.y) < y && y < p[1]
}
