//! Everything that a move depends on, and that no move changes.

use super::body::{Abilities, Body};
use super::equipment::Equipment;
use super::hookshot::Target;
use super::lifts::{Lift, Stop};
use super::rooms::{self, Doorway};
use crate::collision::queries::{Face, LineHit, LineTest, Moving, Point, Touch, World};
use crate::collision::surface::{Field, WALL_TYPE};
use glam::{Vec2, Vec3, Vec3Swizzles};

pub struct Terrain<'a> {
    pub(super) world: &'a World,
    pub(super) moving: &'a Moving,
    /// Its id, if that is known.
    pub(super) scene: Option<u16>,
    /// All transition actors, and those of them that act by themselves.
    pub(super) doorways: Vec<Doorway>,
    pub(super) planes: Vec<Doorway>,
    /// Where the hookshot takes hold of actors.
    pub(super) targets: Vec<Target>,
    pub(super) lifts: &'a [Lift],
    pub(super) stops: Vec<Stop>,
    pub equipment: Equipment,
    pub(super) body: &'static Abilities,
    pub indoor_rooms: &'a [u8],
    /// A speed to try besides the body's own.
    pub(super) sprint: Option<f32>,
    /// Below this there is nothing left to land on.
    pub(super) bottom: f32,
}

/// A point's x and z.
pub(crate) fn level(p: Point) -> Vec2 {
    Vec3::from(p).xz()
}

/// `p` moved by `step` along x and z, and by `rise` along y.
pub(crate) fn moved(p: Point, step: Vec2, rise: f32) -> Point {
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
pub(crate) fn direction(yaw: i16) -> Vec2 {
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    Vec2::new(sin, cos)
}

/// The angle of a direction, as finely as the games' table of sines tells them apart.
pub(crate) fn yaw_of(direction: Vec2) -> i16 {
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

/// How far from one end to the other the point lies that is nearest to `p`, from 0 to 1.
pub(crate) fn nearest_between([a, b]: [Vec2; 2], p: Vec2) -> f32 {
    ((p - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0)
}

/// That point.
pub(crate) fn nearest_on([a, b]: [Vec2; 2], p: Vec2) -> Vec2 {
    a.lerp(b, nearest_between([a, b], p))
}

/// The way that a wall faces, seen from above.
pub(crate) fn facing(wall: &Face) -> Vec2 {
    level(wall.normal).normalize_or_zero()
}

impl<'a> Terrain<'a> {
    /// With no doors, actors or items.
    pub fn new(world: &'a World, moving: &'a Moving, body: Body) -> Self {
        let lowest =
            world.faces.iter().filter(|face| !face.is_skipped).map(|face| face.min[1]).fold(f32::MAX, f32::min);
        Self::above(lowest, world, moving, body)
    }

    /// The same, given a height below which the scene has nothing.
    pub(super) fn above(lowest: f32, world: &'a World, moving: &'a Moving, body: Body) -> Self {
        let bottom = moving.platforms.iter().map(|platform| platform.min_y).fold(lowest, f32::min) - 60.0;
        let (scene, doorways, planes, targets, lifts, stops, equipment, indoor_rooms, sprint) = Default::default();
        Self {
            world,
            moving,
            scene,
            doorways,
            planes,
            targets,
            lifts,
            stops,
            equipment,
            body: body.abilities(),
            indoor_rooms,
            sprint,
            bottom,
        }
    }

    pub(super) fn takes_exit(&self, exit: u32) -> bool {
        self.world.engine.facts().takes_exit(self.scene, exit)
    }

    /// Whether nothing is in the way of his chest between two places of his feet.
    pub(super) fn is_clear(&self, from: Point, to: Point) -> bool {
        let [from, to] = [from, to].map(|feet| moved(feet, Vec2::ZERO, self.body.shape.check_height));
        self.world.line(from, to, LineTest::ANYTHING, self.moving).is_none()
    }

    /// Whether the actors of a room may exist while one is `loaded`. A room that no door leads to has a finding of its own,
    /// and the walk goes on as it was meant.
    pub(super) fn has_actors_of(&self, room: Option<u8>, loaded: Option<u8>) -> bool {
        let has_a_door = |room: u8| self.doorways.iter().any(|doorway| doorway.exists_in(room));
        room.zip(loaded).is_none_or(|(own, loaded)| own == loaded || !has_a_door(own))
    }

    /// The room that is loaded once he has gone straight from one point to another.
    pub fn room_after(&self, from: Point, to: Point, room: Option<u8>) -> Option<u8> {
        const STRIDE: f32 = 16.0;
        let count = (apart(from, to) / STRIDE).ceil().max(1.0);
        let points = (1..=count as usize).map(|k| Vec3::from(from).lerp(to.into(), k as f32 / count));
        points.fold(room, |room, point| rooms::room_at(&self.planes, point.into(), room))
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
