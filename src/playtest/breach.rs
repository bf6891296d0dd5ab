//! Whether one frame's move has taken the player through a triangle. The corners decide, as the stored plane and the
//! game's lists may be what is wrong.

use super::IncidentKind;
use crate::check::CheckedScene;
use crate::collision::geometry::{crossing, height_at, widen};
use crate::collision::lint::is_opposed;
use crate::collision::queries::{Face, Point};
use crate::collision::surface::{Special, is_crawlspace};
use crate::collision::{Vertex, cross, vector};
use crate::explore::CHEST;
use crate::game::Player;
use glam::DVec3;

/// The game puts him on any floor that is less than this above where his feet were.
pub const LIFT: f32 = 50.0;
/// A sound plane may lie this far under its corners. On the ground, a low ceiling can hold him lower still.
pub const SLACK_IN_AIR: f32 = 6.0;
const SLACK_ON_GROUND: f32 = 16.0;

/// A triangle that he is on the wrong side of.
pub struct Breach {
    pub kind: IncidentKind,
    pub triangle: usize,
    /// It is a wall, and he has passed through its back.
    pub is_back_of_wall: bool,
    /// A point of the triangle, and the direction that he came from.
    corner: DVec3,
    side: DVec3,
}

/// The triangles around the player, so that a frame need not look at all of a large mesh.
#[derive(Default)]
pub struct Vicinity {
    centre: Option<Point>,
    triangles: Vec<usize>,
}

impl Vicinity {
    /// They are gathered again when he has gone this far, and as far again holds any one step of his.
    const LEASH: f32 = 300.0;

    pub fn follow(&mut self, checked: &CheckedScene, p: Point) {
        if self.centre.is_some_and(|centre| (0..3).all(|k| (centre[k] - p[k]).abs() < Self::LEASH)) {
            return;
        }
        let (faces, reach) = (&checked.world.faces, 2.0 * Self::LEASH);
        let is_near = |face: &Face| (0..3).all(|k| face.min[k] - reach <= p[k] && p[k] <= face.max[k] + reach);
        *self = Self { centre: Some(p), triangles: (0..faces.len()).filter(|&i| is_near(&faces[i])).collect() };
    }
}

fn lifted([x, y, z]: Point, by: f32) -> Point {
    [x, y + by, z]
}

impl Breach {
    pub fn is_front_of_wall(&self) -> bool {
        self.kind == IncidentKind::WallClip && !self.is_back_of_wall
    }

    /// Whether he is still on the wrong side of its plane.
    pub fn lasts(&self, now: &Player) -> bool {
        let height = if self.kind == IncidentKind::WallClip { CHEST } else { SLACK_IN_AIR };
        self.side.dot(widen(lifted(now.position, height)) - self.corner) <= 0.0
    }

    /// A floor that he is under, though the game would have put him on it if it were sound. Where he is at the end of
    /// the frame is all that counts, as in the game: on the way down stairs, his path cuts the edge of every step.
    pub fn of_floor(checked: &CheckedScene, vicinity: &Vicinity, from: Point, now: &Player) -> Option<Self> {
        let slack = if now.on_ground { SLACK_ON_GROUND } else { SLACK_IN_AIR };
        let stands_on = now.floor.and_then(|floor| floor.scene()).filter(|_| now.on_ground);
        solid_near(checked, vicinity, lifted(from, LIFT), now.position).find_map(|(triangle, corners)| {
            let normal = cross(corners).try_normalize().filter(|normal| normal.y.abs() > 0.5)?;
            let plane = &checked.scene.mesh.triangles[triangle].plane;
            // One that faces down in every way may be a ceiling, which he is under by rights unless he came from above.
            let faces_up = normal.y > 0.0 || is_opposed(plane, corners);
            let highest = from[1] + if faces_up { LIFT } else { SLACK_IN_AIR };
            let height = height_at(corners, now.position)?;
            let came_from_above = faces_up || normal.dot(widen(lifted(from, SLACK_IN_AIR)) - vector(corners[0])) < 0.0;
            let is_under = now.position[1] + slack < height && height < highest && stands_on != Some(triangle);
            let side = normal * normal.y.signum();
            (is_under && came_from_above).then(|| Self {
                kind: IncidentKind::FellThrough,
                triangle,
                is_back_of_wall: false,
                corner: vector(corners[0]),
                side,
            })
        })
    }

    /// The first wall that his chest has passed through, from either side: a flipped one is crossed from behind.
    pub fn of_wall(checked: &CheckedScene, vicinity: &Vicinity, from: Point, now: &Player) -> Option<Self> {
        let [from, to] = [from, now.position].map(|[x, _, z]| [x, now.position[1] + CHEST, z]);
        let crossed = solid_near(checked, vicinity, from, to).filter_map(|(triangle, corners)| {
            let normal = cross(corners).try_normalize().filter(|normal| normal.y.abs() <= 0.5)?;
            let is_with_winding = crossing(corners, from, to)?;
            let side = if is_with_winding { normal } else { -normal };
            let is_back_of_wall = is_with_winding == is_opposed(&checked.scene.mesh.triangles[triangle].plane, corners);
            Some(Self { kind: IncidentKind::WallClip, triangle, is_back_of_wall, corner: vector(corners[0]), side })
        });
        let distance = |breach: &Self| breach.side.dot(widen(from) - breach.corner);
        crossed.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// The triangles that are meant to stop him, and whose box meets the one around two points.
fn solid_near(
    checked: &CheckedScene,
    vicinity: &Vicinity,
    a: Point,
    b: Point,
) -> impl Iterator<Item = (usize, [Vertex; 3])> {
    let (mesh, game) = (&checked.scene.mesh, checked.scene.engine().game());
    let is_near = move |face: &Face| (0..3).all(|k| face.min[k] <= a[k].max(b[k]) && a[k].min(b[k]) <= face.max[k]);
    let is_solid_and_near = move |face: &Face| is_near(face) && !face.is_skipped;
    let near = vicinity.triangles.iter().filter(move |&&i| checked.world.faces.get(i).is_some_and(is_solid_and_near));
    near.filter_map(move |&triangle| {
        let surface = mesh.surface(triangle).unwrap_or_default();
        let lets_through = Special::of(surface, game) == Some(Special::Void) || is_crawlspace(surface, game);
        Some((triangle, mesh.corners(triangle).filter(|_| !lets_through)?))
    })
}
