//! The player from one frame to the next: where his speed takes him, and what the floor, the walls and the water there
//! do to him.

use super::actions::{Action, approach};
use super::body::InDeepWater;
use super::equipment::dive_depth;
use super::ledge::HAND_HEIGHT;
use super::pad::Pad;
use super::rooms;
use super::terrain::{Terrain, direction, facing, level, moved};
use crate::collision::queries::{Checked, Face, Hit, LineHit, LineTest, Motion, Moving, NO_FLOOR, Point, Touch, flags};
use crate::collision::surface::{CONVEYOR_DIRECTION, CONVEYOR_SPEED, EXIT, FLOOR_EFFECT, FLOOR_PROPERTY, FLOOR_TYPE};
use crate::collision::{Flag, Item, Move, Surface};
use glam::Vec2;

/// A frame moves him by this many times his velocity.
pub(super) const FRAME: f32 = 1.5;
pub(super) const FASTEST_FALL: f32 = -20.0;
const FASTEST_DIVE: f32 = 2.0;
/// In iron boots he sinks no faster.
const FASTEST_SINKING: f32 = -2.4;
pub const VOID_BELOW: f32 = -4000.0;
/// An exit or a void plane takes him from this far above it.
pub const PLANE_REACH: f32 = 100.0;
pub(super) const STEEP: u32 = 1;
/// A steep floor pulls at this many times what its normal's y lacks of 1.
pub(super) const STEEP_PULL: f32 = 40.0;
/// The cosine between his way and downhill from which he slides.
const SLIDES_FROM: f32 = 0.0367;
/// He jumps off an edge if the floor beyond is further down than this.
pub(super) const JUMPS_OVER: f32 = 20.0;
const VOIDS_ON_TOUCH: u32 = 9;
const BELT_SPEEDS: [f32; 3] = [0.5, 1.0, 3.0];
const CURRENT_SPEEDS: [f32; 3] = [2.0, 4.0, 7.0];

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
    pub(super) action: Action,
    pub room: Option<u8>,
    /// The one that he has on or holds.
    pub item: Option<Item>,
    pub velocity_y: f32,
    /// What a slope, a conveyor or a current adds to his velocity.
    pub(super) drift: Vec2,
    /// The floor below him, even in mid-air, and its surface.
    pub floor: Option<Hit>,
    pub(super) surface: Surface,
    /// The game goes by the last floor that was below him, even once there is none.
    pub(super) was_above_a_void: bool,
    pub wall: Option<Touch>,
    /// While he touches any wall, the one that his hands find.
    pub(super) wall_ahead: Option<LineHit>,
    /// A wall of the scene that he has been pushed through, and is still behind.
    pub(super) behind: Option<usize>,
    /// A wall that he has come through from behind in this frame.
    pub(super) came_through: Option<usize>,
    pub(super) is_diving: bool,
    /// Where he last stood, swam or held on.
    pub(super) takeoff: Point,
    pub(super) water: Option<f32>,
    pub(super) water_hops: u8,
    pub(super) frames_at_ledge: u8,
}

impl Runner {
    /// At rest, but for what carries him along.
    pub fn new(terrain: &Terrain, position: Point, stance: Stance, room: Option<u8>) -> Self {
        let floor = terrain.world.floor(moved(position, Vec2::ZERO, 50.0), terrain.moving);
        let water = terrain.world.water(position, room, terrain.moving);
        let is_on_the_bottom =
            stance == Stance::Ground && water.is_some_and(|surface| surface - position[1] > terrain.body.deep_water);
        let runner = Self {
            position,
            heading: Vec2::Y,
            speed: 0.0,
            stance,
            action: Action::Stand,
            room,
            item: Some(Item::IronBoots).filter(|&boots| is_on_the_bottom && terrain.equipment.has(boots)),
            velocity_y: 0.0,
            drift: Vec2::ZERO,
            floor,
            surface: floor.map_or(Surface::default(), |floor| terrain.world.surface(floor.touch, terrain.moving)),
            was_above_a_void: false,
            wall: None,
            wall_ahead: None,
            behind: None,
            came_through: None,
            is_diving: false,
            takeoff: position,
            water,
            water_hops: 0,
            frames_at_ledge: 0,
        };
        runner.stopped(terrain)
    }

    /// Him as if he had been standing, floating or holding on where he is.
    pub(super) fn stopped(self, terrain: &Terrain) -> Self {
        let action = match self.stance {
            Stance::Ground | Stance::Climbing => Action::Stand,
            Stance::Air => Action::Fall { is_reaching: true },
            Stance::Water => Action::Swim,
        };
        Self {
            speed: 0.0,
            action,
            velocity_y: if self.stance == Stance::Ground { -4.0 } else { 0.0 },
            drift: self.conveyor(terrain).unwrap_or_default(),
            wall: None,
            wall_ahead: None,
            is_diving: false,
            takeoff: self.position,
            water_hops: 0,
            frames_at_ledge: 0,
            ..self
        }
    }

    /// Him already going as fast as this pad takes him.
    pub(super) fn under_way(self, terrain: &Terrain, pad: &Pad) -> Self {
        let action = if self.action == Action::Stand { Action::Run } else { self.action };
        Self { heading: pad.heading, speed: self.cruising_speed(terrain, pad), action, ..self }
    }

    /// He takes in the controller, and moves.
    pub fn frame(&mut self, terrain: &Terrain, pad: &Pad) -> Option<Ending> {
        if let Action::Pulled(hook) = self.action {
            self.be_pulled(terrain, hook);
            self.room = rooms::room_at(&terrain.planes, self.position, self.room);
            return None;
        }
        self.act(terrain, pad);
        let ending = self.advance(terrain, self.heading * self.speed + self.drift);
        self.wall_ahead = self.wall.and_then(|_| terrain.wall_ahead(self.position, self.heading, HAND_HEIGHT));
        ending
    }

    /// Him at rest at `goal`, or where a wall holds him off it, if he gets there in a straight line with no jump, climb or
    /// slide.
    pub(super) fn step_to(&self, terrain: &Terrain, goal: Vec2) -> Option<Self> {
        let mut runner = self.stopped(terrain);
        runner.steps_all_the_way(terrain, goal).then_some(runner)
    }

    /// As far as he gets that way, to within a few units.
    pub(super) fn step_towards(&self, terrain: &Terrain, goal: Vec2) -> Self {
        let mut runner = self.stopped(terrain);
        if runner.steps_all_the_way(terrain, goal) {
            return runner;
        }
        let nearer = |step: f32| runner.step_to(terrain, level(runner.position).move_towards(goal, step));
        nearer(6.0).or_else(|| nearer(3.0)).unwrap_or(runner)
    }

    fn steps_all_the_way(&mut self, terrain: &Terrain, goal: Vec2) -> bool {
        let stride = self.run_speed(terrain).min(6.0) * FRAME;
        loop {
            let (mut next, left) = (*self, goal - level(self.position));
            let ending = next.advance(terrain, left.clamp_length_max(stride) / FRAME);
            if self.stance == Stance::Ground && next.stance != Stance::Water && next.height_above_floor() <= JUMPS_OVER
            {
                next.position[1] -= next.height_above_floor().max(0.0);
                next.stance = Stance::Ground;
            }
            let has_passed_a_wall = next.behind.or(next.came_through).is_some();
            if ending.is_some() || next.stance != self.stance || has_passed_a_wall || next.is_on_a_slope(terrain) {
                return false;
            }
            *self = next.stopped(terrain);
            // A position that is no number gets no nearer either.
            let gets_nearer = level(self.position).distance(goal) < left.length() - 2.0;
            if left.length() <= stride || !gets_nearer {
                return left.length() <= stride;
            }
        }
    }

    fn advance(&mut self, terrain: &Terrain, velocity: Vec2) -> Option<Ending> {
        let before = *self;
        self.velocity_y = self.next_velocity_y(terrain);
        let to = moved(self.position, velocity * FRAME, self.velocity_y * FRAME);
        let was_on_ground = self.stance == Stance::Ground;
        let motion = Motion { from: self.position, to, velocity_y: self.velocity_y, was_on_ground, room: self.room };
        let checked = terrain.world.check_frame(terrain.body.shape, motion, terrain.moving);

        self.position = checked.position;
        self.room = rooms::room_at(&terrain.planes, self.position, self.room);
        self.velocity_y = if checked.has(flags::AT_CEILING) { 0.0 } else { checked.velocity_y };
        self.was_above_a_void =
            if self.floor.is_some() { self.is_above_a_void(terrain) } else { self.was_above_a_void };
        self.floor = checked.floor;
        self.surface =
            self.floor.map_or(Surface::default(), |floor| terrain.world.surface(floor.touch, terrain.moving));
        self.wall = checked.wall;
        self.water = checked.water;
        self.note_crossed_wall(terrain, motion);
        if let Some(ending) = self.change_stance(terrain, &checked, &before) {
            return Some(ending);
        }
        if self.stance != Stance::Air {
            self.takeoff = self.position;
        }
        self.be_carried(terrain, velocity);
        self.ending(terrain)
    }

    /// Him a frame later, if he met nothing.
    pub(super) fn flown_on(mut self, terrain: &Terrain, pad: &Pad) -> Self {
        (self.wall, self.wall_ahead, self.water) = (None, None, None);
        self.act(terrain, pad);
        self.velocity_y = self.next_velocity_y(terrain);
        Self { position: moved(self.position, self.heading * self.speed * FRAME, self.velocity_y * FRAME), ..self }
    }

    fn next_velocity_y(&self, terrain: &Terrain) -> f32 {
        let body = terrain.body;
        if let (Stance::Water, InDeepWater::Swims(swimming), Some(surface)) =
            (self.stance, body.in_deep_water, self.water)
        {
            let depth = if self.is_diving {
                self.item.and_then(dive_depth).unwrap_or(swimming.dives_to)
            } else {
                swimming.floats_at
            };
            return ((surface - depth - self.position[1]) / FRAME).clamp(-FASTEST_DIVE, FASTEST_DIVE);
        }
        let gravity = match (self.action, body.slash) {
            (Action::Hover(_), _) => return 0.0,
            _ if self.is_weighed_down(terrain) => return (self.velocity_y + body.gravity).max(FASTEST_SINKING),
            (Action::Slash, Some(slash)) => slash.gravity,
            (Action::Ball(ball), _) if ball.has_spikes() && self.stance == Stance::Air => -1.0,
            _ => body.gravity,
        };
        (self.velocity_y + gravity).max(FASTEST_FALL)
    }

    /// The floor that he stands on, if it is marked steep and has a downhill.
    pub(super) fn steep_floor(&self, terrain: &Terrain) -> Option<Face> {
        let floor = self.floor.filter(|_| self.stance == Stance::Ground && FLOOR_EFFECT.get(self.surface) == STEEP)?;
        Some(terrain.face(floor.touch)).filter(|face| face.flat > 0.02)
    }

    /// Whether he stands on a steep floor, or on the top of a leaning wall. He does not stay on either.
    pub(super) fn is_on_a_slope(&self, terrain: &Terrain) -> bool {
        let is_a_wall = |floor: Hit| terrain.normal(floor.touch)[1] <= 0.5;
        (self.stance == Stance::Ground && self.floor.is_some_and(is_a_wall)) || self.steep_floor(terrain).is_some()
    }

    /// Whether he is in deep water with the iron boots on.
    pub(super) fn is_weighed_down(&self, terrain: &Terrain) -> bool {
        let is_deep = |surface: f32| surface - self.position[1] > terrain.body.deep_water / 2.0;
        self.item == Some(Item::IronBoots) && self.water.is_some_and(is_deep)
    }

    /// Him at the surface of the deep water that he is in, if nothing is in between.
    pub(super) fn afloat(&self, terrain: &Terrain) -> Option<Self> {
        let InDeepWater::Swims(swimming) = terrain.body.in_deep_water else { return None };
        let surface = self.water.filter(|surface| surface - self.position[1] > terrain.body.deep_water)?;
        let feet = [self.position[0], surface - swimming.floats_at, self.position[2]];
        terrain
            .is_clear(self.position, moved(feet, Vec2::ZERO, swimming.floats_at))
            .then(|| Self::new(terrain, feet, Stance::Water, self.room))
    }

    /// Whether he floats with no floor anywhere below him.
    pub(super) fn is_adrift(&self) -> bool {
        self.stance == Stance::Water && self.floor.is_none()
    }

    /// The velocity of the conveyor that he stands on, or of the current that he is in.
    pub(super) fn conveyor(&self, terrain: &Terrain) -> Option<Vec2> {
        let speed = (CONVEYOR_SPEED.get(self.surface) as usize).checked_sub(1)?.min(2);
        let triangle = self.floor?.touch.scene().map(|index| &terrain.world.mesh.triangles[index]);
        let speed = match self.stance {
            _ if triangle.is_none_or(|triangle| Flag::CONVEYOR.on(triangle)) => {
                (self.stance == Stance::Ground).then_some(BELT_SPEEDS[speed])?
            }
            Stance::Water => CURRENT_SPEEDS[speed],
            _ => (self.water? - self.position[1] > 20.0).then_some(CURRENT_SPEEDS[speed] / 4.0)?,
        };
        Some(direction((CONVEYOR_DIRECTION.get(self.surface) << 10) as i16) * speed)
    }

    /// A steep floor holds him back more and more if he goes up it, and otherwise takes him down.
    fn be_carried(&mut self, terrain: &Terrain, velocity: Vec2) {
        let handling = terrain.body.handling;
        let keeps_his_grip = matches!(self.action, Action::Slide { .. } | Action::Ball(_));
        if let Some(slope) = self.steep_floor(terrain).filter(|_| !keeps_his_grip) {
            let (downhill, way) = (facing(&slope), velocity.normalize_or(Vec2::Y));
            if way.dot(downhill) < SLIDES_FROM {
                let pull = (1.0 - slope.normal[1]) * STEEP_PULL;
                let step = match handling.slopes_catch_him {
                    true => ((pull + self.speed.abs()).powi(2) * 0.011).max(2.2),
                    false => (pull * pull * 0.015).max(1.2),
                };
                self.drift = downhill * approach(self.drift.length(), pull, step, step);
            } else {
                self.action = Action::Slide { faces_uphill: self.heading.dot(downhill) <= 0.0 };
                (self.heading, self.speed) =
                    (if handling.slopes_catch_him { downhill } else { way }, velocity.length());
            }
        }
        match self.conveyor(terrain) {
            Some(carried) => self.drift = self.drift.move_towards(carried, carried.length() * 0.1),
            None if self.drift == Vec2::ZERO => {}
            None => {
                self.drift = self
                    .drift
                    .move_towards(Vec2::ZERO, if self.stance == Stance::Water { 0.5 } else { handling.drift_fades_by })
            }
        }
    }

    /// Only a push can take him through the front of a wall, as the game stops his own step there. Once he is close to
    /// the back of one, it pulls him through.
    fn note_crossed_wall(&mut self, terrain: &Terrain, motion: Motion) {
        let height = motion.to[1] + terrain.body.shape.check_height;
        let [from, to] = [motion.from, self.position].map(|[x, _, z]| [x, height, z]);
        let was_behind = self.behind;
        self.behind = self.behind.filter(|&wall| terrain.world.faces[wall].distance(to) < 0.0);
        if self.wall.is_some() && self.behind.is_none() && height > motion.from[1] + 5.0 {
            let crossed = terrain.world.line(from, to, LineTest::WALLS, &Moving::default());
            self.behind = crossed.and_then(|hit| hit.touch.scene());
        }
        let is_pulled_on = (level(to) - level(motion.to)).dot(level(motion.to) - level(from)) > 1.0;
        let passed = is_pulled_on.then(|| terrain.world.line(to, from, LineTest::WALLS, &Moving::default())).flatten();
        self.came_through = passed.and_then(|hit| hit.touch.scene()).filter(|_| was_behind.is_none());
    }

    fn change_stance(&mut self, terrain: &Terrain, checked: &Checked, before: &Self) -> Option<Ending> {
        let depth = checked.water.map_or(f32::MIN, |surface| surface - self.position[1]);
        let is_deep = depth > terrain.body.deep_water;
        match terrain.body.in_deep_water {
            _ if self.item == Some(Item::IronBoots) => {}
            InDeepWater::Swims(swimming)
                if is_deep || (self.stance == Stance::Water && depth >= swimming.stands_under) =>
            {
                if self.stance != Stance::Water {
                    self.speed = self.speed.clamp(0.0, 0.8 * self.run_speed(terrain));
                }
                (self.stance, self.action) = (Stance::Water, Action::Swim);
                return None;
            }
            InDeepWater::Hops(most) if is_deep && self.velocity_y < 0.0 => {
                self.leap(self.velocity_y, self.speed);
                return (self.water_hops == most).then_some(Ending::Void);
            }
            _ => {}
        }
        let is_aloft = matches!(self.action, Action::Fall { .. } | Action::Hop | Action::Slash | Action::Hover(_));
        if checked.has(flags::ON_GROUND) {
            (self.stance, self.water_hops) = (Stance::Ground, 0);
            if is_aloft {
                let is_a_long_way_down = (80.0..800.0).contains(&(self.takeoff[1] - self.position[1]));
                let can_roll = terrain.body.dash == Move::Roll && matches!(self.action, Action::Fall { .. });
                self.speed = if self.action == Action::Slash { 0.0 } else { self.speed };
                self.action = Action::Land { may_roll: is_a_long_way_down && can_roll };
            } else if self.action == Action::Swim {
                self.action = Action::Run;
            }
        } else {
            self.stance = Stance::Air;
            if !is_aloft && !matches!(self.action, Action::Ball(_)) {
                self.leave_edge(terrain, before);
            }
        }
        None
    }

    fn leave_edge(&mut self, terrain: &Terrain, before: &Self) {
        let body = terrain.body;
        let goes_forwards =
            !matches!(self.action, Action::Swim | Action::Spin(_) | Action::Slide { faces_uphill: true });
        self.action = Action::Fall { is_reaching: true };
        match (FLOOR_PROPERTY.get(before.surface), body.jump) {
            (7 | 8, _) if before.stance == Stance::Ground => *self = Self { speed: 0.0, ..*before },
            _ if self.item == Some(Item::HoverBoots) => {
                self.action = Action::Hover(0);
            }
            (6 | 9, _) => {}
            _ if self.item == Some(Item::IronBoots) => {}
            (_, Some(full_jump)) if goes_forwards && self.speed > 3.0 && self.height_above_floor() > JUMPS_OVER => {
                let is_full_run = self.speed > body.run_speed.min(6.0) - 0.1;
                let jump = if is_full_run { full_jump } else { 1.25 + self.speed * body.slow_jump };
                self.leap(jump.max(body.least_jump.min(full_jump)), self.speed);
            }
            _ => {}
        }
    }

    pub(super) fn height_above_floor(&self) -> f32 {
        self.position[1] - self.floor.map_or(NO_FLOOR, |floor| floor.y)
    }

    fn is_above_a_void(&self, terrain: &Terrain) -> bool {
        terrain.world.engine.facts().void_properties.contains(&FLOOR_PROPERTY.get(self.surface))
    }

    fn ending(&self, terrain: &Terrain) -> Option<Ending> {
        let (facts, y, surface) = (terrain.world.engine.facts(), self.position[1], self.surface);
        let has_fallen_far = self.takeoff[1] - y > facts.void_fall(terrain.scene);
        if self.floor.is_none() {
            return match self.stance {
                Stance::Water => facts.voids_in_bottomless_water.then_some(Ending::Void),
                _ if self.was_above_a_void => has_fallen_far.then_some(Ending::Void),
                _ => (y < terrain.bottom || y < VOID_BELOW).then_some(Ending::FellOut),
            };
        }
        let is_near = self.height_above_floor() < PLANE_REACH;
        if terrain.takes_exit(EXIT.get(surface)) && (is_near || self.stance == Stance::Water) {
            return Some(Ending::Exit(EXIT.get(surface) as u8));
        }
        let is_deadly = FLOOR_TYPE.get(surface) == VOIDS_ON_TOUCH && self.stance == Stance::Ground;
        let voids = self.is_above_a_void(terrain) && (is_near || has_fallen_far);
        (voids || is_deadly || y < VOID_BELOW).then_some(Ending::Void)
    }

    /// How far he has come from `p`, seen from above.
    pub(super) fn progress_from(&self, p: Point) -> f32 {
        level(self.position).distance(level(p))
    }
}
