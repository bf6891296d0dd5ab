//! Which room is loaded: how doors and loading planes change it.

use super::terrain::{apart, direction, level};
use crate::collision::queries::Point;
use crate::level::{Door, DoorKind, LoadingPlane};
use glam::Vec2;

/// A transition actor of a kind that is not known may load any room within this distance.
const UNKNOWN_REACH: f32 = 150.0;

/// A transition actor, ready to be asked where a point lies.
#[derive(Debug, Clone)]
pub(super) struct Doorway {
    /// Its number among the scene's transition actors.
    pub index: usize,
    pub door: Door,
    pub origin: Point,
    forward: Vec2,
    pub plane: Option<LoadingPlane>,
}

/// A point as a doorway sees it.
pub(super) struct AtDoor {
    /// Positive on the side that it faces.
    pub ahead: f32,
    pub aside: f32,
    pub above: f32,
}

impl Doorway {
    pub fn new(index: usize, door: &Door) -> Self {
        let (origin, forward) = (door.position.map(f32::from), direction(door.yaw));
        Self { index, door: door.clone(), origin, forward, plane: door.plane() }
    }

    pub fn title(&self) -> String {
        self.door.title(self.index)
    }

    pub fn sees(&self, p: Point) -> AtDoor {
        let offset = level(p) - level(self.origin);
        AtDoor {
            ahead: offset.dot(self.forward),
            aside: offset.perp_dot(self.forward).abs(),
            above: p[1] - self.origin[1],
        }
    }

    /// Whether it may change the room of someone who passes it, without his doing anything.
    pub fn acts_by_itself(&self) -> bool {
        matches!(self.door.kind, DoorKind::Plane | DoorKind::Other)
    }

    /// The game has it only while one of its rooms is loaded.
    pub fn exists_in(&self, room: u8) -> bool {
        (0..2).any(|side| self.door.room(side) == Some(room))
    }

    /// For a point within a plane's width and height grown by `margin`: its side, and its distance from the plane.
    pub fn place_in_plane(&self, p: Point, margin: f32) -> Option<(usize, f32)> {
        let (plane, at) = (self.plane?, self.sees(p));
        let [bottom, top] = plane.heights;
        let (is_within, side, distance) = match plane.radius {
            Some(radius) => (at.ahead.hypot(at.aside) < radius + margin, at.above <= 0.0 || plane.only_down, at.above),
            None => {
                let is_at_its_height = bottom - margin < at.above && at.above < top + margin;
                (at.aside < plane.half_width + margin && is_at_its_height, at.ahead >= 0.0, at.ahead)
            }
        };
        (is_within && distance.abs() < plane.loads[1] + margin).then_some((side.into(), distance.abs()))
    }

    /// The room once he has opened it from `side`. A door whose rooms are the wrong way round has a finding of its own,
    /// and the walk goes on as it was meant.
    pub fn room_beyond(&self, side: usize, room: Option<u8>) -> Option<u8> {
        let is_swapped = room.is_some() && room == self.door.room(1 - side);
        self.door.room(if is_swapped { side } else { 1 - side }).filter(|_| self.door.loads()).or(room)
    }
}

/// The room that is loaded once he has been at a point. `None` is for not known.
pub(super) fn room_at(planes: &[Doorway], p: Point, room: Option<u8>) -> Option<u8> {
    let room = room?;
    for doorway in planes.iter().filter(|doorway| doorway.exists_in(room)) {
        match (doorway.plane, doorway.place_in_plane(p, 0.0)) {
            (None, _) if apart(doorway.origin, p) < UNKNOWN_REACH => return None,
            (Some(plane), Some((side, distance))) if distance >= plane.loads[0] => {
                if let Some(other) = doorway.door.room(side).filter(|&other| other != room) {
                    return Some(other);
                }
            }
            _ => {}
        }
    }
    Some(room)
}

/// Whether a point is just outside a level plane that would load another room.
pub(super) fn grazes_a_plane(planes: &[Doorway], p: Point, room: Option<u8>) -> bool {
    const NEAR_MISS: f32 = 60.0;
    let mut level_planes = planes.iter().filter(|doorway| doorway.plane.is_some_and(|plane| plane.radius.is_some()));
    level_planes.any(|doorway| {
        let is_below = doorway.place_in_plane(p, NEAR_MISS).is_some_and(|(side, _)| side == 1);
        is_below && room.is_some() && room == doorway.door.room(0) && room != doorway.door.room(1)
    })
}
