//! The ceiling test.

use super::face::{Face, Hit};
use super::moving::Moving;
use super::tiles::LAYER_MARGIN;
use super::world::World;
use crate::collision::Class;
use crate::collision::touch::{LOOSE, Point, TINY};

/// Where the feet of someone `tall` go, if this triangle is within that height above `y`.
fn cap(face: &Face, p: Point, y: f32, tall: f32) -> Option<f32> {
    let height = face.height(p, LOOSE).filter(|_| face.normal[1] <= -TINY)?;
    (0.0 < height - y && height - y < tall).then_some(height - tall)
}

impl World {
    /// The ceiling that someone `tall` hits at `p`, with the height at which his feet are clear of it.
    pub fn ceiling(&self, p: Point, tall: f32, moving: &Moving) -> Option<Hit> {
        if !self.grid.reaches(p) {
            return None;
        }
        let feet = |hit: Option<Hit>| hit.map_or(p[1], |hit| hit.y);
        let mut in_scene = None;
        let near = self.near(self.grid.cell_at(p), Class::Ceiling, [p[0], p[1] + tall / 2.0, p[2]], 0.0);
        // Each hit lowers him, and may bring a lower ceiling into play.
        let is_clear = near.at_height.len() < near.all.len()
            && tall < 2.0 * LAYER_MARGIN
            && self.listed(near.at_height).all(|(_, face)| cap(face, p, p[1], tall).is_none());
        for (touch, face) in self.listed(if is_clear { &[] } else { near.all }) {
            if let Some(y) = cap(face, p, feet(in_scene), tall).filter(|_| !face.is_skipped) {
                in_scene = Some(Hit { y, touch });
            }
        }
        let mut lowest = in_scene;
        for platform in moving.platforms.iter().filter(|platform| platform.is_around(p)) {
            let mut own = in_scene;
            for (touch, face) in moving.faces(platform, Class::Ceiling) {
                let is_near = face.distance([p[0], feet(own), p[2]]).abs() <= tall;
                if let Some(y) = cap(&face, p, feet(own), tall).filter(|_| is_near) {
                    own = Some(Hit { y, touch });
                }
            }
            if feet(own) < feet(lowest) {
                lowest = own;
            }
        }
        lowest
    }

    /// The nearest of the scene's ceilings above `p`, however far, with its own height. The game has no such query.
    pub fn ceiling_above(&self, p: Point) -> Option<Hit> {
        let column = (0..self.grid.cells[1]).map(|y| self.grid.min[1] + (y as f32 + 0.5) * self.grid.length[1]);
        let lists = column.map(|y| self.list(self.grid.cell_at([p[0], y, p[2]]), Class::Ceiling));
        let faces = lists.flat_map(|list| self.listed(list)).filter(|(_, face)| !face.is_skipped);
        let hits = faces.filter_map(|(touch, face)| Some(Hit { y: face.height(p, LOOSE)?, touch }));
        hits.filter(|hit| hit.y > p[1]).min_by(|a, b| a.y.total_cmp(&b.y))
    }
}
