//! The hookshot: where it can take hold, what a shot hits, and how it pulls him there.

use super::actions::Action;
use super::attempt::Attempt;
use super::equipment::chain_length;
use super::points::{all_over, cell};
use super::runner::{Runner, Stance};
use super::terrain::{Terrain, direction, level, moved};
use crate::collision::queries::{LineTest, Motion, Point, Touch};
use crate::collision::surface::HOOKSHOT;
use crate::collision::{Item, Move};
use crate::level::{Actor, ActorKind, offset};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;

/// He aims from this part of his height. Aimed straight up, it reaches less far by the second part of that.
const SHOULDER: f32 = 0.8;
const LEAN: f32 = 0.4;
/// He cannot aim further up or down, in the games' angles.
const STEEPEST_AIM: f32 = 14_000.0;
/// It pulls him this far in a frame.
const PULL: f32 = 30.0;
/// The hook stays this far in front of a wall, and he ends with his feet twice so much below it.
const OFF_THE_WALL: f32 = 10.0;
const DROP: f32 = 20.0;
/// A shot that passes an actor's hook within this takes hold of it.
const TARGET_SIZE: f32 = 20.0;
/// Surfaces are aimed at in points this far apart, or further if that would make more than so many.
const SPACING: f32 = 48.0;
const MOST_POINTS: f32 = 1500.0;
const FROM_THE_FRONT: LineTest = LineTest { one_sided: true, ..LineTest::ANYTHING };

/// Points all over the surfaces that it takes hold of, each with the way that its surface faces.
pub(super) fn points_on_surfaces(terrain: &Terrain) -> Vec<(Point, Vec3)> {
    let faces = terrain.world.faces.iter().enumerate().filter(|(_, face)| !face.is_skipped);
    let faces: Vec<_> = faces.filter(|&(index, _)| terrain.field(Touch::Scene(index), HOOKSHOT) != 0).collect();
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
    let whole_area: f32 = faces.iter().map(|(_, face)| area(face.corners.map(Vec3::from))).sum();
    let (spacing, mut points) = (SPACING.max((whole_area / MOST_POINTS).sqrt()), BTreeMap::new());
    for (_, face) in faces {
        let (centre, normal) = (face.corners.map(Vec3::from).into_iter().sum::<Vec3>() / 3.0, Vec3::from(face.normal));
        for point in all_over(face.corners, spacing).map(|point| Vec3::from(point).move_towards(centre, 6.0)) {
            // The highest of each cube is the likeliest to get him onto something.
            let key = (cell(point.into(), spacing), cell(face.normal, 0.7));
            let kept: &mut (Point, Vec3) = points.entry(key).or_insert((point.into(), normal));
            if point.y > kept.0[1] {
                *kept = (point.into(), normal);
            }
        }
    }
    points.into_values().collect()
}

/// An actor that it takes hold of, and where.
pub(super) struct Target {
    pub at: Point,
    pub room: Option<u8>,
    pub kind: ActorKind,
}

pub(super) fn targets(actors: &[Actor]) -> Vec<Target> {
    let target = |actor: &Actor| {
        let hook = actor.what.facts.as_ref()?.hook?.map(f32::from);
        Some(Target { at: offset(actor.position, actor.yaw, hook), room: actor.room, kind: actor.what.kind() })
    };
    actors.iter().filter_map(target).collect()
}

pub(super) fn shoulder(terrain: &Terrain, feet: Point) -> Vec3 {
    Vec3::from(feet) + Vec3::Y * terrain.body.shape.ceiling_height * SHOULDER
}

/// His shot at a point from where he stands, if it takes hold of anything.
pub(super) fn shot(terrain: &Terrain, runner: &Runner, at: Point, item: Item) -> Option<Attempt> {
    let way = Vec3::from(at) - shoulder(terrain, runner.position);
    let pitch = way.y.atan2(level(way.into()).length()) * 32768.0 / std::f32::consts::PI;
    let level_shot = Attempt::new(runner, Move::Hookshot, level(way.into()), 0);
    let shot = Attempt { item: Some(item), pitch: pitch.clamp(-STEEPEST_AIM, STEEPEST_AIM) as i16, ..level_shot };
    matches!(shot.runner(terrain).action, Action::Pulled(_)).then_some(shot)
}

/// Where the hook comes to rest, if it holds.
fn hook_of(terrain: &Terrain, shooter: &Runner, pitch: i16) -> Option<Point> {
    let ([rise, run], heading) = (direction(pitch).to_array(), shooter.heading);
    let hand = shoulder(terrain, shooter.position);
    let aim = Vec3::new(heading.x * run, rise, heading.y * run);
    let length =
        chain_length(shooter.item?, terrain.world.engine.game()) - (hand.y - shooter.position[1]) * LEAN * rise;
    let hit = terrain.world.line(hand.into(), (hand + aim * length).into(), FROM_THE_FRONT, terrain.moving);
    let free_length = hit.map_or(length, |hit| hand.distance(hit.at.into()) + TARGET_SIZE).min(length);
    let is_in_line = |target: &&Target| {
        let along = (Vec3::from(target.at) - hand).dot(aim);
        (0.0..free_length).contains(&along) && (hand + aim * along).distance(target.at.into()) < TARGET_SIZE
    };
    let mut targets = terrain.targets.iter().filter(|target| terrain.has_actors_of(target.room, shooter.room));
    if let Some(target) = targets.find(is_in_line) {
        return Some(moved(target.at, -heading * (TARGET_SIZE + OFF_THE_WALL), 0.0));
    }
    let hit = hit.filter(|hit| terrain.field(hit.touch, HOOKSHOT) != 0)?;
    Some(moved(hit.at, level(terrain.normal(hit.touch)) * OFF_THE_WALL, 0.0))
}

impl Runner {
    /// He fires the item that he holds the way that he faces, and `pitch` up. `false` if it takes hold of nothing.
    pub fn shoot(&mut self, terrain: &Terrain, pitch: i16) -> bool {
        let hook = hook_of(terrain, self, pitch);
        self.action = hook.map_or(self.action, Action::Pulled);
        hook.is_some()
    }

    /// One frame on the chain. Nothing stops him on the way, and the game checks only where he is let go.
    pub(super) fn be_pulled(&mut self, terrain: &Terrain, hook: Point) {
        let left = Vec3::from(hook) - shoulder(terrain, self.position);
        self.stance = Stance::Air;
        if left.length() > PULL {
            self.position = (Vec3::from(self.position) + left.clamp_length_max(PULL)).into();
            return;
        }
        let end = moved(hook, Vec2::ZERO, -DROP);
        let motion = Motion { from: end, to: end, velocity_y: 0.0, was_on_ground: false, room: self.room };
        let checked = terrain.world.check_frame(terrain.body.shape, motion, terrain.moving);
        (self.position, self.floor) = (checked.position, checked.floor);
        self.position[1] -= self.height_above_floor().clamp(0.0, DROP);
        (self.speed, self.velocity_y, self.takeoff) = (1.0, 0.0, self.position);
        self.action = Action::Fall { is_reaching: false };
    }
}
