//! The stand-in's player. He runs, jumps off edges and falls as adult Link does, on the planes and lists in memory.
//! He goes round a route by himself, unless the controller tells him otherwise.

use super::build::BuildFacts;
use super::pads::{self, FrameInput};
use super::setup::{PLAYER, put};
use super::{DemoScene, GameBuild};
use crate::Result;
use crate::collision::Move;
use crate::collision::queries::{Checked, Motion, NO_FLOOR, Shape, Touch, World, flags};
use crate::collision::surface::Special;
use crate::explore::{Body, Ending, Pad, Runner, Stance, Terrain, direction};
use crate::formats::records::{Fields, TRIANGLE, floats, words};
use crate::game::LiveCollision;
use crate::game::moving::Pools;
use crate::game::player::*;
use crate::memory::{Addr, Rdram};

const SHAPE: Shape = Shape { radius: 18.0, check_height: 26.0, ceiling_height: 56.0 };
const SPEED: f32 = 6.0;
/// A frame moves him by this many times his velocity.
const FRAME: f32 = 1.5;
const JUMP: f32 = 7.5;
const GRAVITY: f32 = -1.0;
const FASTEST_FALL: f32 = -20.0;
/// Below this height he has fallen out of the world, and starts again.
const FALLEN: f32 = -700.0;
const SCENE_BG_ID: u8 = 50;

#[derive(Debug, Clone, Default)]
pub struct Walker {
    pub start: [f32; 3],
    pub route: Vec<[f32; 2]>,
    /// stateFlags1 and stateFlags2, which turn tests off as they do in the game.
    pub state: [u32; 2],
    pub falls: u64,
    /// Frames in which a void plane or an exit would have taken him while he obeyed the stick.
    pub voids: u64,
    pub laps: u64,
    build: GameBuild,
    waypoint: usize,
    pub last: [f32; 3],
    /// Him while he obeys the stick.
    runner: Option<Runner>,
    resting: u32,
    blocked: u32,
}

impl Walker {
    pub fn enter(&mut self, ram: &Rdram, build: GameBuild, level: &DemoScene) -> Result<()> {
        self.build = build;
        self.start = level.start;
        self.route = level.route.clone();
        initialise(ram, build.facts())?;
        self.respawn(ram)
    }

    pub fn respawn(&mut self, ram: &Rdram) -> Result<()> {
        let facts = self.build.facts();
        self.waypoint = 0;
        self.last = self.start;
        self.state = [0; 2];
        self.blocked = 0;
        self.resting = 0;
        self.runner = None;
        for field in [HOME, POSITION, PREVIOUS + facts.actor_shift] {
            put(ram, PLAYER + field, &floats(&self.start))?;
        }
        put(ram, PLAYER + facts.fall_start, &words(&[u32::from(self.start[1] as i16 as u16) << 16]))?;
        put(ram, PLAYER + facts.forward_speed, &[0; 4])?;
        put(ram, PLAYER + VELOCITY + facts.actor_shift, &[0; 16])
    }

    pub fn jump(&self, ram: &Rdram) -> Result<()> {
        put(ram, PLAYER + VELOCITY + self.build.facts().actor_shift + 4, &floats(&[JUMP]))
    }

    /// His velocity along x and z.
    fn stride(&mut self, [x, _, z]: [f32; 3]) -> [f32; 2] {
        self.resting = self.resting.saturating_sub(1);
        let Some(&[to_x, to_z]) = self.route.get(self.waypoint).filter(|_| self.resting == 0) else { return [0.0; 2] };
        let distance = (to_x - x).hypot(to_z - z);
        let has_arrived = distance <= SPEED * FRAME;
        if has_arrived || self.blocked % 20 == 19 {
            self.waypoint = (self.waypoint + 1) % self.route.len();
            self.laps += u64::from(self.waypoint == 0 && has_arrived);
        }
        [to_x - x, to_z - z].map(|d| d * SPEED / distance.max(SPEED * FRAME))
    }

    pub fn step(&mut self, ram: &Rdram, scene: &LiveCollision, world: &World, pools: &Pools) -> Result<()> {
        let facts = self.build.facts();
        let actor = ram.read(PLAYER, facts.fall_start + 4)?;
        let (previous, p) = (actor.f32s_at(HOME), actor.f32s_at(POSITION));
        if p[1] < FALLEN || self.blocked > 200 {
            self.falls += u64::from(p[1] < FALLEN);
            self.respawn(ram)?;
            return self.step(ram, scene, world, pools);
        }
        let input = pads::of_this_frame(ram, self.build)?;
        let (checked, [vx, vz]) = match input.held & pads::ON_HIS_ROUNDS {
            0 => self.obey(input, &actor, world, pools),
            _ => self.go_round(&actor, world, pools),
        };
        let p = checked.position;
        write_contacts(ram, facts, scene, pools, &checked)?;
        write_motion(ram, facts, [vx, checked.velocity_y, vz], input.held & pads::Z != 0)?;
        let height = p[1] as i16;
        let fall_start = actor.u16_at(facts.fall_start) as i16;
        let distance = fall_start.wrapping_sub(height);
        let fall_start = if checked.has(flags::ON_GROUND) { height } else { fall_start };
        put(ram, PLAYER + facts.fall_start, &[fall_start.to_be_bytes(), distance.to_be_bytes()].concat())?;
        put(ram, PLAYER + facts.state_flags, &words(&self.state))?;
        self.last = p;
        put(ram, PLAYER + PREVIOUS + facts.actor_shift, &floats(&previous))?;
        put(ram, PLAYER + POSITION, &floats(&p))?;
        put(ram, PLAYER + HOME, &floats(&p))
    }

    /// A frame by the stick, A and Z. Returns where it ends, and his velocity along x and z.
    fn obey(&mut self, input: FrameInput, actor: &[u8], world: &World, pools: &Pools) -> (Checked, [f32; 2]) {
        let facts = self.build.facts();
        let terrain = Terrain::new(world, &pools.moving, Body::usual(facts.game));
        let (p, facing) = (actor.f32s_at(POSITION), actor.u16_at(FACING + facts.actor_shift) as i16);
        let speed = f32::from_bits(actor.u32_at(facts.forward_speed));
        let was_not_warped = |runner: &Runner| runner.position == p && (speed != 0.0 || runner.speed == 0.0);
        let mut runner =
            self.runner.filter(was_not_warped).unwrap_or_else(|| Runner::new(&terrain, p, Stance::Ground, None));
        if runner.speed == 0.0 {
            runner.heading = direction(facing);
        }
        let is_pressed = input.pressed & pads::A != 0;
        let (kind, yaw) = match input.yaw.wrapping_sub(facing).unsigned_abs() {
            _ if !is_pressed => (Move::Run, input.yaw),
            _ if input.held & pads::Z == 0 => (Move::Roll, input.yaw),
            _ if input.tilt == 0.0 => (Move::JumpSlash, facing),
            0x6000.. => (Move::Backflip, input.yaw),
            _ => (Move::SideHop, input.yaw),
        };
        let ending = runner.frame(&terrain, &Pad::of(kind, direction(yaw), is_pressed).tilted(input.tilt));
        self.voids += u64::from(matches!(ending, Some(Ending::Void | Ending::Exit(_))));
        self.state[0] = if runner.stance == Stance::Water { SWIMMING } else { 0 };
        self.runner = Some(runner);
        let Runner { position, velocity_y, wall, floor, .. } = runner;
        let flags = if runner.stance == Stance::Ground { flags::ON_GROUND } else { 0 } | wall.map_or(0, |_| AT_WALL);
        let checked = Checked { position, velocity_y, flags, wall, floor, ceiling: None, water: None };
        (checked, (runner.heading * runner.speed).to_array())
    }

    /// Likewise, on his route.
    fn go_round(&mut self, actor: &[u8], world: &World, pools: &Pools) -> (Checked, [f32; 2]) {
        let facts = self.build.facts();
        let (previous, p) = (actor.f32s_at(HOME), actor.f32s_at(POSITION));
        if self.runner.take().is_some() {
            self.state[0] &= !SWIMMING;
        }
        // After a warp he stands for a while, so that it can be seen.
        self.resting = if p == self.last { self.resting } else { 60 };
        let [vx, vz] = if p[1] < self.start[1] - 120.0 { [0.0; 2] } else { self.stride(p) };
        let vy = (actor.f32s_at(VELOCITY + facts.actor_shift)[1] + GRAVITY).max(FASTEST_FALL);
        let to = [p[0] + FRAME * vx, p[1] + FRAME * vy, p[2] + FRAME * vz];
        let was_on_ground = actor.u16_at(BG_FLAGS + facts.actor_shift) & flags::ON_GROUND != 0;
        let mut checked =
            self.check(world, pools, Motion { from: previous, to, velocity_y: vy, was_on_ground, room: None });

        let p = checked.position;
        let drop = p[1] - checked.floor.map_or(NO_FLOOR, |floor| floor.y);
        if checked.has(flags::AT_CEILING) {
            checked.velocity_y = 0.0;
        }
        if checked.has(flags::JUST_LEFT) && vy < 0.0 && vx.hypot(vz) > 3.0 && drop > 20.0 {
            checked.velocity_y = JUMP;
        }
        let surface = checked.floor.map(|floor| world.surface(floor.touch, &pools.moving));
        if surface.is_some_and(|surface| Special::of(surface, facts.game) == Some(Special::Void)) && drop < 100.0 {
            self.state[0] |= VOIDING;
        }
        let is_stuck = checked.wall.is_some() && (p[0] - previous[0]).hypot(p[2] - previous[2]) < 1.0;
        self.blocked = if is_stuck { self.blocked + 1 } else { 0 };
        (checked, [vx, vz])
    }

    /// A door or a crawlspace takes him through walls, and on the way into a void nothing stops him.
    fn check(&self, world: &World, pools: &Pools, motion: Motion) -> Checked {
        let is_carried = self.state[0] & IN_DOOR != 0 || self.state[1] & CRAWLING != 0;
        if is_carried {
            let from = [motion.to[0], motion.from[1], motion.to[2]];
            return world.check_frame(Shape { radius: 0.0, ..SHAPE }, Motion { from, ..motion }, &pools.moving);
        }
        let checked = world.check_frame(SHAPE, motion, &pools.moving);
        if self.state[0] & VOIDING != 0 {
            return Checked { position: motion.to, velocity_y: motion.velocity_y, flags: 0, wall: None, ..checked };
        }
        checked
    }
}

/// Fills in what the real player has from his first frame on, by which plumb64 finds his fields.
fn initialise(ram: &Rdram, facts: &BuildFacts) -> Result<()> {
    // Nothing follows these pointers, so there need be no code at them.
    const CODE: u32 = 0x8002_4000;
    const OVERLAY: u32 = 0x8003_0000;
    let scale = (0x50, floats(&[0.01; 3]));
    let gravity = (0x6C, floats(&[GRAVITY, FASTEST_FALL]));
    let bg_ids = (BG_IDS, vec![SCENE_BG_ID; 2]);
    let floor_height = (0x80, floats(&[NO_FLOOR]));
    let shadow = (0xC0, [words(&[CODE]), floats(&[90.0])].concat());
    let culling_volume = (0xF4, floats(&[1000.0, 350.0, 700.0]));
    let actor_functions = (0x12C, words(&[CODE + 0x40, CODE + 0x80, CODE + 0xC0]));
    let action = (facts.action_function, words(&[OVERLAY]));
    let age = (facts.state_flags - 4, words(&[OVERLAY + 0x4000]));
    let secret_distance = (facts.secret_distance, floats(&[f32::MAX]));
    let upper_action = (facts.forward_speed - 12, words(&[OVERLAY + 0x40]));
    let stick_at_rest = (facts.forward_speed + 15, vec![0xFF; 8]);
    let hand_matrix = (facts.hand_matrix, floats(&glam::Mat4::from_scale(glam::Vec3::splat(0.01)).to_cols_array()));
    let in_actor = [scale, gravity, bg_ids, floor_height, shadow, culling_volume, actor_functions];
    let in_player = [action, age, secret_distance, upper_action, stick_at_rest, hand_matrix];
    for (offset, bytes) in
        in_actor.map(|(offset, bytes)| (offset + facts.actor_shift, bytes)).into_iter().chain(in_player)
    {
        put(ram, PLAYER + offset, &bytes)?;
    }
    Ok(())
}

fn write_contacts(
    ram: &Rdram,
    facts: &BuildFacts,
    scene: &LiveCollision,
    pools: &Pools,
    checked: &Checked,
) -> Result<()> {
    let touched = [checked.wall, checked.floor.map(|floor| floor.touch)];
    let [wall, floor] = touched.map(|touch| match touch {
        Some(Touch::Scene(i)) => scene.triangle_address(i),
        Some(Touch::Moving { triangle, .. }) => pools.triangles_at + TRIANGLE * triangle,
        None => Addr(0),
    });
    let [wall_id, floor_id] = touched.map(|touch| touch.and_then(Touch::slot).map_or(SCENE_BG_ID, |slot| slot as u8));
    let bg_ids = u32::from_be_bytes([wall_id, floor_id, 0, 0]);
    let floor_height = checked.floor.map_or(NO_FLOOR, |floor| floor.y);
    put(ram, PLAYER + WALL + facts.actor_shift, &words(&[wall.0, floor.0, bg_ids, floor_height.to_bits()]))?;
    put(ram, PLAYER + BG_FLAGS + facts.actor_shift, &checked.flags.to_be_bytes())
}

/// Writes his velocity, and the speeds and angles that the game keeps in step with it.
fn write_motion(ram: &Rdram, facts: &BuildFacts, [dx, dy, dz]: [f32; 3], keeps_facing: bool) -> Result<()> {
    let speed = dx.hypot(dz);
    put(ram, PLAYER + VELOCITY + facts.actor_shift, &floats(&[dx, dy, dz, speed]))?;
    put(ram, PLAYER + facts.forward_speed, &floats(&[speed]))?;
    if speed > 0.0 && !keeps_facing {
        let angle = (dx.atan2(dz) * 32768.0 / std::f32::consts::PI) as i32 as i16;
        for field in [HEADING, FACING + facts.actor_shift, facts.forward_speed + 4] {
            put(ram, PLAYER + field, &angle.to_be_bytes())?;
        }
    }
    Ok(())
}
