//! What the overlay shows at one moment: the faces nearest to the player, and the triangles that stand out.

use super::display_list;
use super::face::{Back, DrawnFace, Finish};
use super::marks;
use super::scenery::Scenery;
use crate::collision::Mesh;
use crate::collision::queries::{Moving, Touch};
use crate::game::Player;
use crate::game::overlay_block::OverlayMode;
use crate::memory::Addr;
use crate::patch::Picture;
use crate::render::ink::{self, Ink};
use glam::Vec3;

/// On a large floor, the arrow stays within this distance of the player.
const ARROW_WITHIN: f32 = 80.0;

pub struct InGamePicture<'a> {
    scenery: &'a [DrawnFace],
    moving: Vec<DrawnFace>,
    /// The floor underfoot and the selection. The budget does not count them.
    marks: [Vec<DrawnFace>; 2],
    centre: Vec3,
    budget: usize,
    /// The room's own model is not drawn, so what is left out would look like a hole.
    stands_alone: bool,
}

impl<'a> InGamePicture<'a> {
    /// `mesh` is the one that `scenery` was made from.
    pub fn new(
        scenery: &'a Scenery,
        mesh: &Mesh,
        moving: &Moving,
        player: Option<&Player>,
        selection: Option<usize>,
        budget: usize,
    ) -> Self {
        let centre = player.map_or(Vec3::ZERO, |player| player.position.into());
        let underfoot = player.and_then(|player| player.floor).and_then(|floor| match floor {
            Touch::Scene(i) => highlight(mesh, i, ink::PLAYER, Finish::Translucent, Some(centre)),
            Touch::Moving { triangle, .. } => {
                highlight(&moving.pool, triangle, ink::PLAYER, Finish::Translucent, Some(centre))
            }
        });
        let selected = selection.and_then(|i| highlight(mesh, i, ink::SELECTED, Finish::ThroughWalls, None));
        let moving = match scenery.mode {
            OverlayMode::All | OverlayMode::Solid => platforms(moving),
            OverlayMode::Faults | OverlayMode::Changes => Vec::new(),
        };
        let marks = [underfoot, selected].map(Option::unwrap_or_default);
        let stands_alone = scenery.mode == OverlayMode::Solid;
        Self { scenery: &scenery.faces, moving, marks, centre, budget, stands_alone }
    }

    /// So many at most. If they stand alone and are not all, fog hides whatever is as far as the first that is left out.
    fn faces(&self, count: usize) -> Vec<DrawnFace> {
        if !self.stands_alone || count >= self.triangles() || count < 2 * marks::FOG_FACES {
            return self.nearest(count).into_iter().copied().collect();
        }
        let mut faces: Vec<DrawnFace> = self.nearest(count - marks::FOG_FACES).into_iter().copied().collect();
        let furthest = faces.iter().map(|face| face.distance_squared(self.centre)).fold(0.0, f32::max);
        faces.extend(marks::fog(self.centre, furthest.sqrt()));
        faces
    }

    fn nearest(&self, count: usize) -> Vec<&DrawnFace> {
        let faces = self.scenery.iter().chain(&self.moving).enumerate();
        // The bits of a float that is not negative sort as it does, and whole numbers sort much faster.
        let rank = |(number, face): (usize, &DrawnFace)| {
            u64::from(face.distance_squared(self.centre).to_bits()) << 32 | number as u64
        };
        let mut ranks: Vec<u64> = faces.map(rank).collect();
        if count < ranks.len() {
            ranks.select_nth_unstable(count);
            ranks.truncate(count);
        }
        let face =
            |number: usize| self.scenery.get(number).unwrap_or_else(|| &self.moving[number - self.scenery.len()]);
        ranks.into_iter().map(|rank| face(rank as u32 as usize)).collect()
    }
}

/// The arrow stands on the triangle's centre, or on the way there from `near`, which is above the triangle.
fn highlight(mesh: &Mesh, triangle: usize, ink: Ink, finish: Finish, near: Option<Vec3>) -> Option<Vec<DrawnFace>> {
    let normal = mesh.triangles.get(triangle)?.plane.floats().into();
    let face = DrawnFace::of(mesh, triangle, ink.rgb, finish)?;
    let foot = near.map_or(face.centre(), |near| {
        let up = face.normal();
        let below = near - Vec3::Y * (near - face.centre()).dot(up) / up.y.max(0.01);
        below + (face.centre() - below).clamp_length_max(ARROW_WITHIN)
    });
    Some(marks::highlight(face, normal, foot, if near.is_some() { marks::SHORT_ARROW } else { marks::LONG_ARROW }))
}

/// An actor draws its own model, and moves on between two of the overlay's updates, so these are never solid.
fn platforms(moving: &Moving) -> Vec<DrawnFace> {
    let listed = moving.platforms.iter().flat_map(|platform| platform.lists.iter().flatten());
    let faces = listed.filter_map(|&i| DrawnFace::of(&moving.pool, i.into(), ink::MOVING.rgb, Finish::Translucent));
    faces.map(|face| DrawnFace { back: Back::Faint, ..face.shaded() }).collect()
}

impl Picture for InGamePicture<'_> {
    fn triangles(&self) -> usize {
        self.scenery.len() + self.moving.len()
    }

    fn size(capacity: usize) -> usize {
        display_list::size(capacity)
    }

    fn lists(&self, at: Addr, capacity: usize, old: &[u8]) -> Vec<u8> {
        let faces = self.faces(capacity.min(self.budget));
        let layer = |finish: Finish| faces.iter().filter(|face| face.finish == finish).copied().collect();
        let mut layers: Vec<Vec<DrawnFace>> =
            [Finish::Solid, Finish::Translucent, Finish::ThroughWalls].map(layer).into();
        layers.extend(self.marks.clone());
        display_list::write(&layers, at, capacity, old)
    }
}
