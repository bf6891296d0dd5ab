//! The collision of actors, as the game has it in its pools.

use super::face::{Face, Touch};
use crate::collision::touch::Point;
use crate::collision::{Class, Engine, Mesh, Surface, Vertex, WaterBox};

/// The collision of actors, in world space.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Moving {
    /// The shared pools. Surface types and water belong to each platform.
    pub pool: Mesh,
    pub platforms: Vec<Platform>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Platform {
    pub slot: usize,
    pub actor_id: Option<u16>,
    /// Pool triangles in the floor, wall and ceiling list.
    pub lists: [Vec<u16>; 3],
    pub surfaces: Vec<Surface>,
    /// Only Majora's Mask has moving water.
    pub water_boxes: Vec<WaterBox>,
    pub centre: Vertex,
    pub radius: i16,
    pub min_y: f32,
    pub max_y: f32,
}

impl Moving {
    /// A triangle of the pool, if any platform lists it.
    pub fn touch(&self, triangle: usize) -> Option<Touch> {
        let lists_it = |platform: &&Platform| platform.lists.iter().flatten().any(|&i| usize::from(i) == triangle);
        self.platforms.iter().find(lists_it).map(|platform| Touch::Moving { slot: platform.slot, triangle })
    }

    /// The triangles of one of a platform's lists that the player's queries do not pass over.
    pub(super) fn faces(&self, platform: &Platform, class: Class) -> impl Iterator<Item = (Touch, Face)> {
        let list = platform.lists[class as usize].iter().map(|&i| usize::from(i));
        let faces = list.map(|triangle| (Touch::Moving { slot: platform.slot, triangle }, self.face(triangle)));
        faces.filter(|(_, face)| !face.is_skipped)
    }

    /// These lists are not sorted, so the engine makes no difference.
    pub(super) fn face(&self, triangle: usize) -> Face {
        Face::of(&self.pool, triangle, Engine::default())
    }
}

impl Platform {
    pub(super) fn middle(&self) -> Point {
        self.centre.map(f32::from)
    }

    /// Whether its sphere holds `p`, seen from above.
    pub(super) fn is_around(&self, p: Point) -> bool {
        let [dx, dz] = [0, 2].map(|k| self.middle()[k] - p[k]);
        dx * dx + dz * dz <= f32::from(self.radius) * f32::from(self.radius)
    }
}
