//! Ladders, vines and crawlspaces: where the game moves the player along a set path.

use super::ledge::{FACES_IT, HAND_HEIGHT, Ledge};
use super::runner::{FRAME, Runner, Stance};
use super::terrain::{Terrain, facing, level, moved};
use crate::collision::queries::{LineHit, LineTest, Motion, Point, Shape};
use glam::Vec2;

pub(super) const LADDER: u32 = 2;
pub(super) const VINES: u32 = 4;
const GRIP_HEIGHT: f32 = 26.0;
/// He takes a ledge that is lower than this in place of a climb.
const LOW_LEDGE: f32 = 79.0;
const CRAWLING: Shape = Shape { radius: 10.0, check_height: 15.0, ceiling_height: 30.0 };
const LONGEST_CRAWL: usize = 1000;

/// Him on the wall that he has found at `hit`, with his feet at height `y`.
fn on_wall(terrain: &Terrain, hit: LineHit, y: f32, room: Option<u8>) -> Runner {
    let outward = facing(&terrain.face(hit.touch));
    let feet = moved([hit.at[0], y, hit.at[2]], outward * terrain.body.shape.radius, 0.0);
    Runner { heading: -outward, ..Runner::new(terrain, feet, Stance::Climbing, room) }
}

/// Where the wall that his hands find takes him, if it is a ladder, vines or a crawlspace.
pub(super) fn way_on(terrain: &Terrain, wall: LineHit, runner: &Runner) -> Option<Runner> {
    let wall_type = terrain.wall_type(wall.touch);
    if wall_type < LADDER || -facing(&terrain.face(wall.touch)).dot(runner.heading) < FACES_IT {
        return None;
    }
    if matches!(wall_type, LADDER | VINES) {
        let ledge = Ledge::behind(terrain, wall, runner.position, runner.heading);
        let climbs = ledge.is_none_or(|ledge| ledge.height >= LOW_LEDGE.min(terrain.body.reach));
        return climbs.then(|| on_wall(terrain, wall, runner.position[1], runner.room));
    }
    let is_crawlspace = terrain.world.engine.facts().crawlspace_wall_types.contains(&wall_type);
    (is_crawlspace && terrain.body.crawls && runner.stance == Stance::Ground).then(|| crawl(terrain, runner, wall))?
}

/// One step of a climber: `rise` up, or `aside` to his right. He may end on the floor at the top or at the bottom.
pub(super) fn climb(terrain: &Terrain, climber: &Runner, rise: f32, aside: f32) -> Option<Runner> {
    let (world, feet, heading) = (terrain.world, climber.position, climber.heading);
    let stand_at = |[x, _, z]: Point, y: f32| Runner::new(terrain, [x, y, z], Stance::Ground, climber.room);
    let over_the_top =
        moved(feet, heading * GRIP_HEIGHT.max(terrain.body.shape.radius + 8.0), terrain.body.climbs_off_within);
    if rise > 0.0
        && let Some(top) = world.floor(over_the_top, terrain.moving).filter(|floor| floor.y > feet[1] + HAND_HEIGHT)
    {
        return Some(stand_at(over_the_top, top.y));
    }
    let to = moved(feet, heading.perp() * aside, rise);
    if let Some(floor) = climber.floor.filter(|floor| rise < 0.0 && floor.y >= to[1]) {
        return Some(stand_at(feet, floor.y));
    }
    let chest = moved(feet, Vec2::ZERO, GRIP_HEIGHT);
    let shoulder = moved(chest, heading.perp() * (aside + terrain.body.shape.radius.copysign(aside)), 0.0);
    let is_blocked = (aside != 0.0
        && world.line(chest, shoulder, LineTest::WALLS_AND_FLOORS, terrain.moving).is_some())
        || (rise > 0.0 && world.ceiling(to, terrain.body.shape.ceiling_height, terrain.moving).is_some());
    let grip = terrain.wall_ahead(to, heading, GRIP_HEIGHT).filter(|_| !is_blocked)?;
    let wall_type = terrain.wall_type(grip.touch);
    let holds = if aside == 0.0 { (LADDER..=VINES).contains(&wall_type) } else { wall_type == VINES };
    holds.then(|| on_wall(terrain, grip, to[1], terrain.room_after(feet, to, climber.room)))
}

/// Straight through from the middle of the opening, until he can stand up again.
fn crawl(terrain: &Terrain, runner: &Runner, opening: LineHit) -> Option<Runner> {
    const STEP: f32 = 4.0 * FRAME;
    let (world, face) = (terrain.world, terrain.face(opening.touch));
    let (inward, middle) = (-facing(&face), level(face.min).midpoint(level(face.max)));
    let mut feet = moved([middle.x, runner.position[1], middle.y], inward * STEP, 0.0);
    for _ in 0..LONGEST_CRAWL {
        let to = moved(feet, inward * STEP, -STEP);
        let motion = Motion { from: feet, to, velocity_y: -4.0, was_on_ground: true, room: runner.room };
        let checked = world.check_frame(CRAWLING, motion, terrain.moving);
        let is_opening = |wall| world.engine.facts().crawlspace_wall_types.contains(&terrain.wall_type(wall));
        let is_at_far_end =
            checked.wall.is_some_and(|wall| is_opening(wall) && facing(&terrain.face(wall)).dot(inward) < 0.0);
        if is_at_far_end || world.ceiling(checked.position, terrain.body.shape.ceiling_height, terrain.moving).is_none()
        {
            let beyond = CRAWLING.radius + terrain.body.shape.radius + STEP;
            let end = moved(checked.position, inward * beyond, 0.0);
            return Some(Runner::new(terrain, end, Stance::Air, terrain.room_after(runner.position, end, runner.room)));
        }
        if level(checked.position).distance(level(feet)) < 0.5 {
            return None;
        }
        feet = checked.position;
    }
    None
}
