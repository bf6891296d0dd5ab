//! Everything that a move depends on, and that no move changes.

use super::body::{Abilities, Body};
use crate::collision::queries::{Face, LineHit, LineTest, Moving, Point, Touch, World};
use crate::collision::surface::{Field, WALL_TYPE};
use crate::level::Door;
use glam::{Vec2, Vec3, Vec3Swizzles};

pub struct Terrain<'a> {
    pub(super) world: &'a World,
    pub(super) moving: &'a Moving,
    pub(super) doors: &'a [Door],
    pub(super) body: &'static Abilities,
    pub indoor_rooms: &'a [u8],
    /// A speed to try besides the body's own.
    pub(super) sprint: Option<f32>,
    /// Below this there is nothing left to land on.
    pub(super) bottom: f32,
}

/// A point's x and z.
pub(super) fn level(p: Point) -> Vec2 {
    Vec3::from(p).xz()
}

/// `p` moved by `step` along x and z, and by `rise` along y.
pub(super) fn moved(p: Point, step: Vec2, rise: f32) -> Point {
    [p[0] + step.x, p[1] + rise, p[2] + step.y]
}

/// To whole units, and never -0.
pub(super) fn rounded(p: Point) -> Point {
    p.map(|v| v.round() + 0.0)
}

pub(super) fn to_a_hundredth(p: Point) -> Point {
    p.map(|v| (v * 100.0).round() / 100.0 + 0.0)
}

pub(crate) fn apart(a: Point, b: Point) -> f32 {
    Vec3::from(a).distance(b.into())
}

/// The direction in x and z of an angle of the games', where 65536 is a full turn and 0 faces +z.
pub(super) fn direction(yaw: i16) -> Vec2 {
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    Vec2::new(sin, cos)
}

/// The angle of a direction, as finely as the games' table of sines tells them apart.
pub(super) fn yaw_of(direction: Vec2) -> i16 {
    ((direction.x.atan2(direction.y) * 2048.0 / std::f32::consts::PI).round() as i32 * 16) as i16
}

/// A triangle's cut at height `y`, seen from above.
pub(super) fn cut(corners: [Point; 3], y: f32) -> Option<[Vec2; 2]> {
    let crossing = |k: usize| {
        let (a, b) = (corners[k], corners[(k + 1) % 3]);
        ((a[1] <= y) != (b[1] <= y)).then(|| level(a).lerp(level(b), (y - a[1]) / (b[1] - a[1])))
    };
    let mut crossings = (0..3).filter_map(crossing);
    Some([crossings.next()?, crossings.next()?])
}

/// The point between two ends that is nearest to `p`.
pub(super) fn nearest_on([a, b]: [Vec2; 2], p: Vec2) -> Vec2 {
    a.lerp(b, ((p - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0))
}

/// The way that a wall faces, seen from above.
pub(super) fn facing(wall: &Face) -> Vec2 {
    level(wall.normal).normalize_or_zero()
}

impl<'a> Terrain<'a> {
    pub fn new(world: &'a World, moving: &'a Moving, doors: &'a [Door], body: Body) -> Self {
        let solid = world.faces.iter().filter(|face| !face.is_skipped).map(|face| face.min[1]);
        let bottom = solid.chain(moving.platforms.iter().map(|platform| platform.min_y)).fold(f32::MAX, f32::min);
        Self { world, moving, doors, body: body.abilities(), indoor_rooms: &[], sprint: None, bottom: bottom - 60.0 }
    }

    pub(super) fn normal(&self, touch: Touch) -> [f32; 3] {
        match touch {
            Touch::Scene(index) => self.world.faces[index].normal,
            Touch::Moving { .. } => self.face(touch).normal,
        }
    }

    pub(super) fn face(&self, touch: Touch) -> Face {
        self.world.face(touch, self.moving)
    }

    pub(super) fn field(&self, touch: Touch, field: Field) -> u32 {
        field.get(self.world.surface(touch, self.moving))
    }

    /// The wall that the player finds within an arm's length, `height` above his feet.
    pub(super) fn wall_ahead(&self, feet: Point, heading: Vec2, height: f32) -> Option<LineHit> {
        let from = moved(feet, Vec2::ZERO, height);
        self.world.line(from, moved(from, heading * (self.body.shape.radius + 10.0), 0.0), LineTest::WALLS, self.moving)
    }

    pub(super) fn wall_type(&self, wall: Touch) -> u32 {
        self.field(wall, WALL_TYPE)
    }
}
