//! What the controller does to the player in one frame, which depends on what he is in the middle of.

use super::body::InDeepWater;
use super::goron::{Ball, CURL_FRAMES};
use super::ledge::Ledge;
use super::pad::Pad;
use super::runner::{Runner, STEEP_PULL, Stance};
use super::terrain::{Terrain, facing, level};
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::{FLOOR_PROPERTY, FLOOR_TYPE};
use crate::collision::{Item, Move};
use glam::Vec2;

const SPEEDS_UP_BY: f32 = 2.0;
const SLOWS_BY: f32 = 1.5;
const BRAKES_BY: f32 = 8.0;
/// The cosine of the angle from which he stops before he turns.
const ABOUT_TURN: f32 = -std::f32::consts::FRAC_1_SQRT_2;
/// Against a wall he keeps his speed from this angle between his heading and straight into it, in radians.
const GLANCING: f32 = 1.199;
const INDOOR_SPEED: f32 = 5.0;
/// In the hover boots, and in the iron boots under water.
const SPEED_IN_BOOTS: f32 = 5.5;
/// He hovers for so many frames, and keeps the speed of a roll for the first of them.
const HOVER_FRAMES: u8 = 18;
const HOVERS_FAST_FOR: u8 = 9;
pub(super) const ROLL_FRAMES: u8 = 11;
const BONK_FRAMES: u8 = 15;
const SPIN_FRAMES: u8 = 15;
const FASTEST_SLIDE: f32 = 10.0;
/// His strokes come to this part of his run.
const SWIM: f32 = 0.73;
/// He takes this long to get going in the water.
const STROKE_FRAMES: f32 = 15.0;
const ZORA_SWIM: f32 = 9.0;
const NO_JUMPING: u32 = 7;
const SLIDES_ALONG_THE_EDGE: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Action {
    Stand,
    Run,
    /// The numbers count frames.
    Roll(u8),
    /// He has rolled into a wall, and is thrown back.
    Bonk(u8),
    Spin(u8),
    Curl(u8),
    Ball(Ball),
    Slide {
        faces_uphill: bool,
    },
    /// Also the rise of a jump. He takes a ledge only once he has put his hands out.
    Fall {
        is_reaching: bool,
    },
    /// To the side or backwards.
    Hop,
    Slash,
    Land {
        may_roll: bool,
    },
    /// He has just pulled himself onto a ledge.
    Mantle,
    Swim,
    /// Beyond an edge in the hover boots.
    Hover(u8),
    /// By the hookshot, to this point.
    Pulled(Point),
}

/// `value` a step nearer to `target`.
pub(super) fn approach(value: f32, target: f32, up: f32, down: f32) -> f32 {
    target.clamp(value - down, value + up)
}

/// `heading` turned by at most `rate`, which is in the games' angles and, like a speed, counts one and a half times.
pub(super) fn turned(heading: Vec2, towards: Vec2, rate: f32) -> Vec2 {
    if heading == towards {
        return towards;
    }
    let step = Vec2::from_angle(rate * 1.5 * std::f32::consts::PI / 32768.0);
    match heading.dot(towards) >= step.x {
        true => towards,
        false => heading.rotate(Vec2::new(step.x, step.y.copysign(heading.perp_dot(towards)))),
    }
}

impl Runner {
    pub(super) fn act(&mut self, terrain: &Terrain, pad: &Pad) {
        if self.presses_on_to_a_ledge(terrain, pad) {
            return;
        }
        match self.action {
            Action::Stand if self.stance == Stance::Climbing => self.leap(0.0, 0.0),
            Action::Stand => self.stand(terrain, pad),
            Action::Run => self.run(terrain, pad),
            Action::Roll(frames) => self.roll(terrain, pad, frames + 1),
            Action::Bonk(frames) => {
                self.speed = approach(self.speed, 0.0, 2.0, 2.0);
                self.action = if frames < BONK_FRAMES { Action::Bonk(frames + 1) } else { Action::Stand };
            }
            Action::Spin(frames) => self.spin(terrain, pad, frames),
            Action::Curl(frames) => {
                self.speed = approach(self.speed, 0.0, BRAKES_BY, BRAKES_BY);
                self.action =
                    if frames < CURL_FRAMES { Action::Curl(frames + 1) } else { Action::Ball(Ball::default()) };
            }
            Action::Ball(ball) => ball.roll(self, terrain, pad),
            Action::Slide { .. } => self.slide(terrain),
            Action::Fall { .. } | Action::Hop | Action::Slash => self.fly(terrain, pad),
            Action::Land { may_roll: true } if pad.is_tilted() && self.heading.dot(pad.heading) > -ABOUT_TURN => {
                self.action = Action::Roll(0);
            }
            Action::Land { .. } | Action::Mantle => {
                self.speed = approach(self.speed, 0.0, 1.0, 1.0);
                self.action = Action::Stand;
            }
            Action::Swim => self.swim(terrain, pad),
            Action::Hover(HOVER_FRAMES) => self.action = Action::Fall { is_reaching: true },
            Action::Hover(frames) => {
                self.speed = if frames < HOVERS_FAST_FOR { self.speed } else { self.speed.min(SPEED_IN_BOOTS) };
                self.action = Action::Hover(frames + 1);
            }
            Action::Pulled(_) => {}
        }
    }

    /// The fastest that he runs where he is.
    pub(super) fn run_speed(&self, terrain: &Terrain) -> f32 {
        match self.item {
            Some(Item::IronBoots | Item::HoverBoots) => SPEED_IN_BOOTS,
            _ if self.is_indoors(terrain) => INDOOR_SPEED,
            _ => terrain.body.run_speed,
        }
    }

    /// The speed that the stick alone brings him to, on level ground or in the water.
    pub(super) fn cruising_speed(&self, terrain: &Terrain, pad: &Pad) -> f32 {
        match (self.stance, pad.kind) {
            (Stance::Water, Move::ZoraSwim) if terrain.body.swims_fast => ZORA_SWIM,
            (Stance::Water, _) => (pad.in_flight * terrain.body.stick).min(self.run_speed(terrain)) * SWIM,
            (_, Move::Sprint) => terrain.sprint.unwrap_or_default(),
            _ => (pad.on_foot * terrain.body.stick).min(self.run_speed(terrain)),
        }
    }

    /// What the stick alone has him do.
    pub(super) fn plain_move(&self) -> Move {
        if self.stance == Stance::Water { Move::Swim } else { Move::Run }
    }

    fn is_indoors(&self, terrain: &Terrain) -> bool {
        self.room.is_some_and(|room| terrain.indoor_rooms.contains(&room))
    }

    /// Whether he can start this move from where he stands or floats.
    pub(super) fn can(&self, terrain: &Terrain, kind: Move) -> bool {
        let (body, is_standing) = (terrain.body, self.stance == Stance::Ground);
        let may_hop = || {
            let floor_forbids =
                FLOOR_TYPE.get(self.surface) == NO_JUMPING || FLOOR_PROPERTY.get(self.surface) == SLIDES_ALONG_THE_EDGE;
            is_standing && !floor_forbids && !self.is_indoors(terrain) && self.steep_floor(terrain).is_none()
        };
        match kind {
            Move::Run | Move::Jog | Move::Walk => is_standing,
            _ if self.item == Some(Item::IronBoots) => false,
            Move::Sprint => is_standing && terrain.sprint.is_some(),
            Move::Roll | Move::GoronRoll | Move::Spin => is_standing && body.dash == kind,
            Move::SideHop | Move::Backflip => may_hop(),
            Move::JumpSlash => body.slash.is_some() && may_hop(),
            Move::Swim | Move::Dive => self.stance == Stance::Water,
            Move::ZoraSwim => self.stance == Stance::Water && body.swims_fast,
            Move::Wait | Move::Steer | Move::Climb | Move::LetGo | Move::Crawl | Move::Door => false,
            Move::Hookshot | Move::Ride | Move::Leap | Move::Teleport | Move::Sink | Move::Rise => false,
        }
    }

    /// The sine of the angle at which the floor rises the way that he heads.
    pub(super) fn climb_rate(&self, terrain: &Terrain) -> f32 {
        let Some(floor) = self.floor.filter(|_| self.stance == Stance::Ground) else { return 0.0 };
        let normal = terrain.normal(floor.touch);
        let rise = -level(normal).dot(self.heading);
        if rise == 0.0 { 0.0 } else { rise / (rise * rise + normal[1] * normal[1]).sqrt() }
    }

    /// The cosine between his heading and straight into a wall.
    fn squareness_to(&self, terrain: &Terrain, wall: Touch) -> f32 {
        -level(terrain.normal(wall)).normalize_or_zero().dot(self.heading)
    }

    pub(super) fn squareness_to_wall_ahead(&self, terrain: &Terrain) -> Option<f32> {
        self.wall_ahead.map(|wall| self.squareness_to(terrain, wall.touch))
    }

    /// What is left of the speed that the stick asks for by a slope, a wall and his body.
    pub(super) fn allowed_speed(&self, terrain: &Terrain, asked: f32) -> f32 {
        if asked == 0.0 {
            return 0.0;
        }
        let (climb, mut limit) = (self.climb_rate(terrain), self.run_speed(terrain));
        let climb = if terrain.body.handling.is_slowed_by_any_slope { climb } else { climb.clamp(0.0, 0.6) };
        if let Some(touched) = self.wall.filter(|_| self.stance == Stance::Ground) {
            let wall = self.wall_ahead.map_or(touched, |ahead| ahead.touch);
            let squareness = self.squareness_to(terrain, wall);
            limit = (limit * (squareness.clamp(-1.0, 1.0).acos() / GLANCING).min(1.0)).max(0.1);
        }
        (asked * terrain.body.stick - 8.0 * climb * climb).clamp(0.0, limit)
    }

    fn stand(&mut self, terrain: &Terrain, pad: &Pad) {
        self.speed = approach(self.speed, 0.0, BRAKES_BY, BRAKES_BY);
        if !self.starts_a_move(terrain, pad) && pad.on_foot > 0.0 {
            (self.heading, self.action) = (pad.heading, Action::Run);
        }
    }

    fn run(&mut self, terrain: &Terrain, pad: &Pad) {
        if self.starts_a_move(terrain, pad) {
            return;
        }
        if pad.kind == Move::Sprint {
            (self.heading, self.speed) = (pad.heading, self.cruising_speed(terrain, pad));
            return;
        }
        self.steer_on_foot(terrain, pad, self.allowed_speed(terrain, pad.on_foot));
        if self.speed == 0.0 {
            self.action = Action::Stand;
        }
    }

    fn steer_on_foot(&mut self, terrain: &Terrain, pad: &Pad, wanted: f32) {
        if pad.is_tilted() && self.heading.dot(pad.heading) < ABOUT_TURN {
            self.speed = approach(self.speed, 0.0, BRAKES_BY, BRAKES_BY);
            return;
        }
        self.speed = approach(self.speed, wanted, SPEEDS_UP_BY, SLOWS_BY);
        if pad.is_tilted() {
            self.heading = turned(self.heading, pad.heading, terrain.body.turns_by);
        }
    }

    fn starts_a_move(&mut self, terrain: &Terrain, pad: &Pad) -> bool {
        if !pad.is_pressed || !self.can(terrain, pad.kind) {
            return false;
        }
        let (action, leap) = match pad.kind {
            Move::Roll => (Action::Roll(0), None),
            Move::Spin => (Action::Spin(0), None),
            Move::GoronRoll => (Action::Curl(1), None),
            Move::SideHop => (Action::Hop, Some((3.5, 8.5))),
            Move::Backflip => (Action::Hop, Some((5.8, 6.0))),
            Move::JumpSlash => (Action::Slash, terrain.body.slash.map(|slash| (slash.velocity_y, slash.speed))),
            _ => return false,
        };
        if leap.is_some() || self.action == Action::Stand {
            self.heading = pad.heading;
        }
        if let Some((velocity_y, speed)) = leap {
            self.leap(velocity_y, speed);
        }
        self.action = action;
        true
    }

    fn roll(&mut self, terrain: &Terrain, pad: &Pad, frames: u8) {
        let handling = terrain.body.handling;
        if self.speed >= handling.bonks_from && self.squareness_to_wall_ahead(terrain) > Some(handling.head_on) {
            (self.speed, self.action) = (-self.speed, Action::Bonk(1));
        } else if frames >= ROLL_FRAMES {
            self.action = Action::Stand;
        } else {
            let wanted = (self.allowed_speed(terrain, pad.on_foot) * 1.5).max(3.0);
            (self.speed, self.action) = (approach(self.speed, wanted, SPEEDS_UP_BY, SLOWS_BY), Action::Roll(frames));
        }
    }

    /// It begins much faster than his run, and ends a little slower.
    fn spin(&mut self, terrain: &Terrain, pad: &Pad, frames: u8) {
        let turning = 20_000.0 - 800.0 * f32::from(frames);
        self.steer_on_foot(terrain, pad, self.allowed_speed(terrain, pad.on_foot) * (0.1 + 0.9 * turning / 11_100.0));
        self.action = if frames + 1 < SPIN_FRAMES { Action::Spin(frames + 1) } else { Action::Run };
    }

    fn slide(&mut self, terrain: &Terrain) {
        let Some(slope) = self.steep_floor(terrain) else {
            self.speed = approach(self.speed, 0.0, 1.0, self.floor.map_or(1.0, |f| terrain.normal(f.touch)[1]) * 10.0);
            if self.speed == 0.0 {
                self.action = Action::Stand;
            }
            return;
        };
        let wanted = ((1.0 - slope.normal[1]) * STEEP_PULL).clamp(0.0, FASTEST_SLIDE);
        self.speed = approach(self.speed, wanted, (wanted * wanted * 0.015).max(1.0), slope.normal[1].abs() * 0.01);
        let downhill = facing(&slope);
        let askew = self.heading.dot(downhill).clamp(-1.0, 1.0).acos() * 32768.0 / std::f32::consts::PI;
        self.heading = turned(self.heading, downhill, (askew / 10.0).clamp(800.0, 4000.0) / 1.5);
    }

    fn fly(&mut self, terrain: &Terrain, pad: &Pad) {
        let (body, limit) = (terrain.body, self.run_speed(terrain));
        self.hop_on_water(terrain);
        if let Action::Fall { is_reaching } = &mut self.action {
            *is_reaching |= self.velocity_y < 0.0 && (self.wall.is_some() || self.position[1] < self.takeoff[1]);
        }
        if self.action == Action::Hop && !body.handling.steers_in_a_hop {
            return;
        }
        let mut slowing = 1.0;
        if !body.handling.keeps_speed_in_the_air {
            self.speed = self.speed.clamp(-limit, limit);
        } else if self.speed.abs() > 1.5 * limit {
            slowing = 4.0;
        }
        let control = body.air_control;
        if pad.is_tilted() && self.heading.dot(pad.heading) < ABOUT_TURN {
            self.speed = approach(self.speed, 0.0, control.brakes_by * slowing, control.brakes_by * slowing);
            self.heading = if self.speed == 0.0 { pad.heading } else { self.heading };
            return;
        }
        let wanted = (pad.in_flight * body.stick).min(limit) * control.part_of_a_run;
        self.speed = approach(self.speed, wanted, control.speeds_up_by, 0.1 * slowing);
        if pad.is_tilted() && self.action != Action::Slash {
            self.heading = turned(self.heading, pad.heading, control.turns_by);
        }
    }

    /// Each hop is higher than the last.
    fn hop_on_water(&mut self, terrain: &Terrain) {
        let (InDeepWater::Hops(most), Some(surface)) = (terrain.body.in_deep_water, self.water) else { return };
        let depth = surface - self.position[1];
        let is_over_deep_water = depth + self.height_above_floor() > terrain.body.deep_water;
        if self.velocity_y < 0.0 && depth > 0.0 && is_over_deep_water && self.water_hops < most {
            let strength = if self.speed > 5.9 { 7.5 } else { 8.0 };
            self.position[1] = surface;
            self.leap((strength * (0.3 + 0.18 * f32::from(self.water_hops))).max(4.0), self.speed);
            self.water_hops += 1;
            if self.water_hops == most {
                self.action = Action::Hop;
            }
        }
    }

    fn swim(&mut self, terrain: &Terrain, pad: &Pad) {
        self.is_diving = pad.kind == Move::Dive;
        if pad.is_tilted() {
            self.heading = if self.speed == 0.0 { pad.heading } else { turned(self.heading, pad.heading, 1600.0) };
        }
        let wanted = self.cruising_speed(terrain, pad);
        let is_stopped_short =
            wanted == ZORA_SWIM && self.squareness_to_wall_ahead(terrain) > Some(terrain.body.handling.head_on);
        let slowing = self.speed.abs() * 0.02 + 0.05;
        self.speed = if is_stopped_short { 0.0 } else { approach(self.speed, wanted, wanted / STROKE_FRAMES, slowing) };
    }

    /// He takes a ledge only after he has pressed against it for a moment.
    fn presses_on_to_a_ledge(&mut self, terrain: &Terrain, pad: &Pad) -> bool {
        let is_free_to = match self.action {
            Action::Run | Action::Swim => pad.is_tilted() && !self.is_diving,
            Action::Fall { is_reaching } => is_reaching && self.speed > 0.0,
            _ => false,
        };
        let Some(ledge) = is_free_to.then(|| self.ledge_ahead(terrain)).flatten() else {
            self.frames_at_ledge = 0;
            return false;
        };
        self.frames_at_ledge += 1;
        let delay = match ledge.height {
            _ if self.stance == Stance::Air => 0,
            height if height < terrain.body.hops_under => 3,
            height if height < terrain.body.leaps_from => 6,
            _ => 11,
        };
        let takes_it = self.frames_at_ledge > delay;
        if takes_it {
            self.take(ledge, terrain);
        }
        takes_it
    }

    /// The ledge of the wall that he touches, if he can take it as he now is.
    pub(super) fn ledge_ahead(&self, terrain: &Terrain) -> Option<Ledge> {
        let (body, wall) = (terrain.body, self.wall_ahead?);
        if self.stance == Stance::Air && (self.velocity_y >= 0.0 || body.grabs_over.is_none()) {
            return None;
        }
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
        self.frames_at_ledge = 0;
        if self.stance == Stance::Ground && ledge.height < body.hops_under {
            self.leap(ledge.height * 0.08 + 5.5, 2.5);
        } else if self.stance == Stance::Ground && ledge.height >= body.leaps_from {
            self.heading = ledge.heading;
            self.leap(ledge.height * 0.072 + body.extra_leap, 1.0);
        } else {
            let on_top = Self::new(terrain, ledge.top, Stance::Ground, self.room);
            *self = Self { heading: ledge.heading, action: Action::Mantle, ..on_top };
        }
    }

    pub(super) fn leap(&mut self, velocity_y: f32, speed: f32) {
        (self.stance, self.action) = (Stance::Air, Action::Fall { is_reaching: false });
        (self.velocity_y, self.speed) = (velocity_y, speed);
    }
}
