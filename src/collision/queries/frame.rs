//! One frame of the player's check against the collision: walls, ceiling, floor and water, in that order.

use super::face::{Hit, Touch};
use super::floor::NO_FLOOR;
use super::moving::Moving;
use super::world::World;
use crate::collision::touch::Point;

/// The bits of `bgCheckFlags`.
pub mod flags {
    pub const ON_GROUND: u16 = 1;
    pub const JUST_LANDED: u16 = 2;
    pub const JUST_LEFT: u16 = 4;
    pub const AT_WALL: u16 = 8;
    pub const AT_CEILING: u16 = 0x10;
    pub const IN_WATER: u16 = 0x20;
    pub const CRUSHED: u16 = 0x100;
}

/// The floor is asked for from this far above where the feet were.
const FLOOR_QUERY_HEIGHT: f32 = 50.0;
/// He counts as on a floor that is no further below him than this.
const STEP_DOWN: f32 = -11.0;

/// The player's size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shape {
    pub radius: f32,
    /// How far above his feet he meets walls.
    pub check_height: f32,
    pub ceiling_height: f32,
}

/// Where his velocity has taken him in one frame, before collision has its say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Motion {
    pub from: Point,
    pub to: Point,
    pub velocity_y: f32,
    pub was_on_ground: bool,
    /// `None` if it is not known, and so the water of every room counts.
    pub room: Option<u8>,
}

/// What the check leaves in the player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Checked {
    pub position: Point,
    pub velocity_y: f32,
    pub flags: u16,
    pub wall: Option<Touch>,
    /// The floor below, even in mid-air.
    pub floor: Option<Hit>,
    pub ceiling: Option<Touch>,
    /// The surface of the water, even if he is above it.
    pub water: Option<f32>,
}

impl Checked {
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

impl World {
    pub fn check_frame(&self, shape: Shape, motion: Motion, moving: &Moving) -> Checked {
        let (facts, from) = (self.engine.facts(), motion.from);
        let rise = motion.to[1] - from[1];
        let pushed = self.walls(from, motion.to, shape.radius, shape.check_height, moving);
        let mut checked = Checked {
            position: pushed.position,
            velocity_y: motion.velocity_y,
            flags: if pushed.wall.is_some() { flags::AT_WALL } else { 0 },
            wall: pushed.wall,
            floor: None,
            ceiling: None,
            water: None,
        };

        let ([x, _, z], lift) = (pushed.position, facts.ceiling_test_height);
        if let Some(hit) = self.ceiling([x, from[1] + lift, z], (shape.ceiling_height + rise) - lift, moving) {
            checked.flags |= flags::AT_CEILING;
            checked.ceiling = Some(hit.touch);
            checked.position[1] = (hit.y + rise) - lift;
        }

        checked.floor = self.floor([x, from[1] + FLOOR_QUERY_HEIGHT, z], moving);
        self.meet_floor(&mut checked, motion);

        checked.water = self.water(checked.position, motion.room, moving);
        let depth = checked.water.map(|surface| surface - checked.position[1]);
        if depth.is_some_and(|depth| depth > 0.0 || (depth == 0.0 && facts.surface_counts_as_water)) {
            checked.flags |= flags::IN_WATER;
        }
        checked
    }

    fn meet_floor(&self, checked: &mut Checked, motion: Motion) {
        let snaps_down = self.engine.facts().snaps_down_to_floors;
        let above_feet = checked.floor.map_or(NO_FLOOR, |hit| hit.y - checked.position[1]);
        let is_close = motion.was_on_ground && above_feet >= STEP_DOWN;
        let stands = above_feet >= 0.0 || (snaps_down && is_close && checked.velocity_y < 0.0);
        let Some(floor) = checked.floor.filter(|_| stands) else {
            if is_close && !snaps_down {
                checked.flags |= flags::ON_GROUND;
            } else if motion.was_on_ground {
                checked.flags |= flags::JUST_LEFT;
                checked.velocity_y = if checked.velocity_y < 0.0 { 0.0 } else { checked.velocity_y };
            }
            return;
        };

        match checked.ceiling {
            Some(ceiling) if ceiling.slot() == floor.touch.slot() => {
                checked.position[0] = motion.from[0];
                checked.position[2] = motion.from[2];
            }
            Some(_) if above_feet > 15.0 => checked.flags |= flags::CRUSHED,
            _ => {}
        }
        checked.position[1] = floor.y;
        if motion.was_on_ground {
            checked.flags |= flags::ON_GROUND;
            checked.velocity_y = if checked.velocity_y <= 0.0 { -4.0 } else { checked.velocity_y };
        } else if checked.velocity_y <= 0.0 {
            checked.flags |= flags::ON_GROUND | flags::JUST_LANDED;
        }
    }
}
