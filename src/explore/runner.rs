//! The player from one frame to the next: running, jumping off edges, falling, sliding, swimming and taking ledges.

use super::body::InDeepWater;
use super::ledge::{HAND_HEIGHT, Ledge};
use super::terrain::{Terrain, facing, level, moved};
use crate::collision::queries::{Checked, Hit, LineTest, Motion, Moving, NO_FLOOR, Point, Touch, flags};
use crate::collision::surface::{EXIT, FLOOR_EFFECT, FLOOR_PROPERTY, FLOOR_TYPE};
use glam::Vec2;

/// A frame moves him by this many times his velocity.
pub(super) const FRAME: f32 = 1.5;
pub(super) const FASTEST_FALL: f32 = -20.0;
const FASTEST_SLIDE: f32 = 10.0;
const FASTEST_DIVE: f32 = 2.0;
const VOID_BELOW: f32 = -4000.0;
/// An exit or a void plane takes him from this far above it.
const PLANE_REACH: f32 = 100.0;
pub(super) const STEEP: u32 = 1;
/// A steep floor pulls at this many times what its normal's y lacks of 1.
pub(super) const STEEP_PULL: f32 = 40.0;
/// He jumps off an edge if the floor beyond is further down than this.
pub(super) const JUMPS_OVER: f32 = 20.0;
const VOIDS_ON_TOUCH: u32 = 9;
/// Against a wall he keeps his speed from this angle between his heading and straight into it, in radians.
const GLANCING: f32 = 1.199;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Ground,
    Air,
    Water,
    Climbing,
}

/// What takes him out of the level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exit(u8),
    Void,
    FellOut,
}

#[derive(Debug, Clone, Copy)]
pub struct Runner {
    pub position: Point,
    /// A unit vector in x and z.
    pub heading: Vec2,
    pub speed: f32,
    pub stance: Stance,
    pub(super) room: Option<u8>,
    pub(super) velocity_y: f32,
    /// The floor below him, even in mid-air.
    pub(super) floor: Option<Hit>,
    pub(super) wall: Option<Touch>,
    /// A wall of the scene that he has been pushed through, and is still behind.
    pub(super) behind: Option<usize>,
    pub(super) is_diving: bool,
    /// Where he last stood, swam or held on.
    pub(super) takeoff: Point,
    pub(super) water: Option<f32>,
    pub(super) water_hops: u8,
    pub(super) frames_at_ledge: u8,
}

impl Runner {
    pub fn new(terrain: &Terrain, position: Point, stance: Stance, room: Option<u8>) -> Self {
        Self {
            position,
            heading: Vec2::Y,
            speed: 0.0,
            stance,
            room,
            velocity_y: if stance == Stance::Ground { -4.0 } else { 0.0 },
            floor: terrain.world.floor(moved(position, Vec2::ZERO, 50.0), terrain.moving),
            wall: None,
            behind: None,
            is_diving: false,
            takeoff: position,
            water: terrain.world.water(position, room, terrain.moving),
            water_hops: 0,
            frames_at_ledge: 0,
        }
    }

    /// A frame as it is played: he takes a ledge only after pressing against it for a moment.
    pub fn played_frame(&mut self, terrain: &Terrain) -> Option<Ending> {
        let ending = self.frame(terrain);
        let Some(ledge) = self.ledge_ahead(terrain) else {
            self.frames_at_ledge = 0;
            return ending;
        };
        self.frames_at_ledge += 1;
        let delay = match ledge.height {
            _ if self.stance == Stance::Air => 0,
            height if height < terrain.body.hops_under => 3,
            height if height < terrain.body.leaps_from => 6,
            _ => 11,
        };
        if self.frames_at_ledge > delay {
            self.frames_at_ledge = 0;
            self.take(ledge, terrain);
        }
        ending
    }

    pub(super) fn frame(&mut self, terrain: &Terrain) -> Option<Ending> {
        let before = *self;
        self.velocity_y = self.next_velocity_y(terrain);
        let to = moved(self.position, self.level_velocity(terrain) * FRAME, self.velocity_y * FRAME);
        let was_on_ground = self.stance == Stance::Ground;
        let motion = Motion { from: self.position, to, velocity_y: self.velocity_y, was_on_ground, room: self.room };
        let checked = terrain.world.check_frame(terrain.body.shape, motion, terrain.moving);

        self.position = checked.position;
        self.velocity_y = if checked.has(flags::AT_CEILING) { 0.0 } else { checked.velocity_y };
        self.floor = checked.floor;
        self.wall = checked.wall;
        self.water = checked.water;
        self.note_crossed_wall(terrain, motion);
        if let Some(ending) = self.change_stance(terrain, &checked, &before) {
            return Some(ending);
        }
        if self.stance != Stance::Air {
            self.takeoff = self.position;
        }
        self.ending(terrain)
    }

    fn next_velocity_y(&self, terrain: &Terrain) -> f32 {
        match (self.stance, terrain.body.in_deep_water, self.water) {
            (Stance::Water, InDeepWater::Swims(swimming), Some(surface)) => {
                let depth = if self.is_diving { swimming.dives_to } else { swimming.floats_at };
                ((surface - depth - self.position[1]) / FRAME).clamp(-FASTEST_DIVE, FASTEST_DIVE)
            }
            _ => (self.velocity_y + terrain.body.gravity).max(FASTEST_FALL),
        }
    }

    /// A steep floor holds him back if he heads up it, and otherwise takes him down.
    fn level_velocity(&self, terrain: &Terrain) -> Vec2 {
        let is_steep = |floor: &Hit| self.stance == Stance::Ground && terrain.field(floor.touch, FLOOR_EFFECT) == STEEP;
        let Some(slope) = self.floor.filter(is_steep).map(|floor| terrain.face(floor.touch)) else {
            return self.heading * self.speed;
        };
        let (downhill, pull) = (facing(&slope), (1.0 - slope.normal[1]) * STEEP_PULL);
        if self.heading.dot(downhill) < -0.38 || downhill == Vec2::ZERO {
            self.heading * self.speed + downhill * pull
        } else {
            downhill * pull.min(FASTEST_SLIDE)
        }
    }

    /// Only a push can take him through the front of a wall, as the game stops his own step there.
    fn note_crossed_wall(&mut self, terrain: &Terrain, motion: Motion) {
        let height = motion.to[1] + terrain.body.shape.check_height;
        let [from, to] = [motion.from, self.position].map(|[x, _, z]| [x, height, z]);
        self.behind = self.behind.filter(|&wall| terrain.world.faces[wall].distance(to) < 0.0);
        if self.wall.is_some() && self.behind.is_none() && height > motion.from[1] + 5.0 {
            let crossed = terrain.world.line(from, to, LineTest::WALLS, &Moving::default());
            self.behind = crossed.and_then(|hit| hit.touch.scene());
        }
    }

    fn change_stance(&mut self, terrain: &Terrain, checked: &Checked, before: &Self) -> Option<Ending> {
        let depth = checked.water.map_or(f32::MIN, |surface| surface - self.position[1]);
        let is_deep = depth > terrain.body.deep_water;
        match terrain.body.in_deep_water {
            InDeepWater::Swims(swimming)
                if is_deep || (self.stance == Stance::Water && depth >= swimming.stands_under) =>
            {
                self.stance = Stance::Water;
                return None;
            }
            InDeepWater::Hops(most) if is_deep && self.velocity_y <= 0.0 => {
                self.stance = Stance::Air;
                self.velocity_y = 8.0;
                self.water_hops += 1;
                return (self.water_hops > most).then_some(Ending::Void);
            }
            _ => {}
        }
        self.stance = if checked.has(flags::ON_GROUND) { Stance::Ground } else { Stance::Air };
        if checked.has(flags::JUST_LEFT) {
            self.leave_edge(terrain, before);
        }
        None
    }

    fn leave_edge(&mut self, terrain: &Terrain, before: &Self) {
        let body = terrain.body;
        match before.floor.map_or(0, |floor| terrain.field(floor.touch, FLOOR_PROPERTY)) {
            7 | 8 => *self = Self { speed: 0.0, ..*before },
            6 | 9 => {}
            _ if self.speed > 3.0 && self.height_above_floor() > JUMPS_OVER => {
                let Some(full_jump) = body.jump else { return };
                let is_full_run = self.speed > body.run_speed - 0.1;
                let jump = if is_full_run { full_jump } else { 1.25 + self.speed * body.slow_jump };
                self.velocity_y = jump.max(body.least_jump.min(full_jump));
                self.speed = self.speed.min(body.run_speed);
            }
            _ => {}
        }
    }

    pub(super) fn height_above_floor(&self) -> f32 {
        self.position[1] - self.floor.map_or(NO_FLOOR, |floor| floor.y)
    }

    fn ending(&self, terrain: &Terrain) -> Option<Ending> {
        let (facts, y) = (terrain.world.engine.facts(), self.position[1]);
        let Some(floor) = self.floor else {
            return match self.stance {
                Stance::Water => facts.voids_in_bottomless_water.then_some(Ending::Void),
                _ => (y < terrain.bottom || y < VOID_BELOW).then_some(Ending::FellOut),
            };
        };
        let surface = terrain.world.surface(floor.touch, terrain.moving);
        let is_near = self.height_above_floor() < PLANE_REACH;
        if EXIT.get(surface) != 0 && (is_near || self.stance == Stance::Water) {
            return Some(Ending::Exit(EXIT.get(surface) as u8));
        }
        let is_void_plane = facts.void_properties.contains(&FLOOR_PROPERTY.get(surface));
        let is_deadly = FLOOR_TYPE.get(surface) == VOIDS_ON_TOUCH && self.stance == Stance::Ground;
        let voids = is_void_plane && (is_near || self.takeoff[1] - y > 200.0);
        (voids || is_deadly || y < VOID_BELOW).then_some(Ending::Void)
    }

    /// Brings his speed towards `wanted`, or towards the less that a wall leaves him.
    pub(super) fn speed_up(&mut self, terrain: &Terrain, wanted: f32) {
        let wall = self.wall.filter(|_| self.stance == Stance::Ground);
        let angle =
            wall.map_or(GLANCING, |wall| (-facing(&terrain.face(wall)).dot(self.heading)).clamp(-1.0, 1.0).acos());
        let limit = (wanted * (angle / GLANCING).min(1.0)).max(0.1);
        self.speed = limit.clamp(self.speed - 1.5, self.speed + 2.0);
    }

    /// The ledge of the wall that he touches, if he can take it as he now is.
    pub(super) fn ledge_ahead(&self, terrain: &Terrain) -> Option<Ledge> {
        self.wall?;
        let body = terrain.body;
        if self.stance == Stance::Air && (self.velocity_y >= 0.0 || body.grabs_over.is_none()) {
            return None;
        }
        let wall = terrain.wall_ahead(self.position, self.heading, HAND_HEIGHT)?;
        let ledge = Ledge::behind(terrain, wall, self.position, self.heading)?;
        let is_beyond_a_hop = ledge.height >= body.hops_under;
        let can_take = match (self.stance, body.in_deep_water) {
            (Stance::Air, _) => is_beyond_a_hop && Some(ledge.height + self.height_above_floor()) > body.grabs_over,
            (Stance::Water, InDeepWater::Swims(swimming)) => {
                let is_afloat = self.water.is_some_and(|surface| surface - self.position[1] < swimming.floats_at + 5.0);
                is_afloat && is_beyond_a_hop && ledge.height <= swimming.reach
            }
            _ => true,
        };
        can_take.then_some(ledge)
    }

    /// He hops onto a low ledge, leaps to grab a high one, and climbs any other.
    pub(super) fn take(&mut self, ledge: Ledge, terrain: &Terrain) {
        let body = terrain.body;
        if self.stance == Stance::Ground && ledge.height < body.hops_under {
            self.leap(ledge.height * 0.08 + 5.5, 2.5);
        } else if self.stance == Stance::Ground && ledge.height >= body.leaps_from {
            self.heading = ledge.heading;
            self.leap(ledge.height * 0.072 + body.extra_leap, 1.0);
        } else {
            *self = Self { heading: ledge.heading, ..Self::new(terrain, ledge.top, Stance::Ground, self.room) };
        }
    }

    fn leap(&mut self, velocity_y: f32, speed: f32) {
        self.stance = Stance::Air;
        self.velocity_y = velocity_y;
        self.speed = speed;
    }

    /// How far he has come from `p`, seen from above.
    pub(super) fn progress_from(&self, p: Point) -> f32 {
        level(self.position).distance(level(p))
    }
}
