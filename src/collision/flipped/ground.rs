//! Whether a patch faces the places where a player can be.

use super::faces::OrientedFace;
use super::patches::Patch;
use crate::collision::Class;
use crate::collision::queries::{Moving, World};
use glam::DVec3;

/// How many places on a patch are looked at.
const SAMPLES: usize = 16;
/// How far from a wall the floor is looked for.
const BESIDE: f64 = 8.0;
/// Nobody gets under a face that has less room than this below it.
const HEADROOM: f64 = 20.0;
/// After this many entries of the game's lists, which only a pile of triangles takes, no more floors are looked for.
const MOST_WORK: usize = 20_000_000;

/// The game's floor query.
pub struct Ground<'a> {
    /// An actor has none, since the floors around it are not its own.
    world: Option<&'a World>,
    work: usize,
}

impl<'a> Ground<'a> {
    pub fn new(world: Option<&'a World>) -> Self {
        Self { world, work: 0 }
    }

    /// From 1 if all of a patch faces the player, to -1 if all of it has its back to him.
    pub fn support(&mut self, patch: &Patch, faces: &[OrientedFace]) -> f64 {
        let share = patch.area / SAMPLES as f64;
        let (mut area_so_far, mut samples_so_far, mut sum) = (0.0, 0.0, 0.0);
        for face in patch.faces.iter().map(|&face| &faces[face]) {
            area_so_far += face.area;
            let samples = (area_so_far / share).round() - samples_so_far;
            if samples > 0.0 {
                sum += samples * self.support_of_face(face);
                samples_so_far += samples;
            }
        }
        sum / SAMPLES as f64
    }

    /// Whether a patch faces up with nowhere for the player to be below it, as the ground does that is left inside a
    /// pillar. Turned over, it would stop nobody.
    pub fn is_a_base(&mut self, patch: &Patch, faces: &[OrientedFace]) -> bool {
        let is_level = patch.faces.iter().all(|&face| faces[face].normal.y >= 0.8);
        let mut samples = patch.faces.iter().step_by(patch.faces.len().div_ceil(SAMPLES).max(1));
        self.world.is_some()
            && is_level
            && !samples.any(|&face| self.has_floor_below(faces[face].centre() - DVec3::Y * HEADROOM))
    }

    fn support_of_face(&mut self, face: &OrientedFace) -> f64 {
        let centre = face.centre();
        if face.normal.y > 0.5 {
            return 1.0;
        }
        if face.normal.y < -0.5 {
            // Over a floor it may be a ceiling, or the upper storey's floor.
            return if self.has_floor_below(centre - DVec3::Y) { 0.0 } else { -1.0 };
        }
        let step = face.normal.with_y(0.0).normalize() * BESIDE;
        match [centre + step, centre - step].map(|point| self.has_floor_below(point)) {
            [true, false] => 1.0,
            [false, true] => -1.0,
            _ => 0.0,
        }
    }

    fn has_floor_below(&mut self, point: DVec3) -> bool {
        let Some(world) = self.world.filter(|_| self.work < MOST_WORK) else { return false };
        let point = point.as_vec3().to_array();
        let cell = world.grid.cell_at(point);
        self.work += world.list(cell, Class::Floor).len() + world.list(cell, Class::Wall).len();
        world.floor(point, &Moving::default()).is_some()
    }
}
