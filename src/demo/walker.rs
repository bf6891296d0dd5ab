//! The stand-in's player. He knows only the planes and lists in memory, as the game's does.

use super::Level;
use super::setup::{PLAYER, put};
use crate::Result;
use crate::collision::raycast::{Touch, crossing, widen};
use crate::collision::surface::Special;
use crate::collision::{Class, Flag, Game};
use crate::formats::records::{Fields, TRIANGLE, floats, words};
use crate::game::Scene;
use crate::game::moving::Pools;
use crate::game::player::*;
use crate::memory::Rdram;

const SPEED: f32 = 7.0;
const STATE: usize = 0x66C;
const FALLEN: f32 = -700.0;

#[derive(Debug, Clone, Default)]
pub struct Walker {
    pub start: [f32; 3],
    pub route: Vec<[f32; 2]>,
    /// stateFlags1 and stateFlags2, which turn tests off as they do in the game.
    pub state: [u32; 2],
    pub falls: u64,
    pub laps: u64,
    waypoint: usize,
    last: [f32; 3],
    resting: u32,
    blocked: u32,
}

impl Walker {
    pub fn enter(&mut self, ram: &Rdram, level: &Level) -> Result<()> {
        (self.start, self.route) = (level.start, level.route.clone());
        self.respawn(ram)
    }

    pub fn respawn(&mut self, ram: &Rdram) -> Result<()> {
        (self.waypoint, self.last, self.state, self.blocked, self.resting) = (0, self.start, [0; 2], 0, 0);
        [HOME, POSITION, PREVIOUS].iter().try_for_each(|&field| put(ram, PLAYER + field, &floats(&self.start)))?;
        put(ram, PLAYER + VELOCITY, &[0; 12])
    }

    pub fn jump(&self, ram: &Rdram) -> Result<()> {
        put(ram, PLAYER + VELOCITY + 4, &floats(&[9.0]))
    }

    /// Where he means to go this frame.
    fn stride(&mut self, [x, _, z]: [f32; 3]) -> [f32; 2] {
        self.resting = self.resting.saturating_sub(1);
        let Some(&[to_x, to_z]) = self.route.get(self.waypoint).filter(|_| self.resting == 0) else { return [0.0; 2] };
        let distance = (to_x - x).hypot(to_z - z);
        if distance <= SPEED || self.blocked % 20 == 19 {
            self.waypoint = (self.waypoint + 1) % self.route.len();
            self.laps += u64::from(self.waypoint == 0 && distance <= SPEED);
        }
        [to_x - x, to_z - z].map(|d| d * SPEED / distance.max(SPEED))
    }

    pub fn step(&mut self, ram: &Rdram, scene: &Scene, pools: &Pools) -> Result<()> {
        let actor = ram.read(PLAYER, 0x110)?;
        let (previous, mut p) = (actor.f32s_at(HOME), actor.f32s_at(POSITION));
        if p[1] < FALLEN || self.blocked > 200 {
            self.falls += u64::from(p[1] < FALLEN);
            self.respawn(ram)?;
            return self.step(ram, scene, pools);
        }
        // After a warp he stands for a while, so that it can be seen.
        self.resting = if p == self.last { self.resting } else { 60 };
        let [dx, dz] = if p[1] < self.start[1] - 120.0 { [0.0; 2] } else { self.stride(p) };
        let mut fall = (actor.f32s_at(VELOCITY)[1] - 1.2).max(-20.0);
        p = [p[0] + dx, p[1] + fall, p[2] + dz];

        let (solid, through_walls) =
            (self.state[0] & VOIDING == 0, self.state[0] & IN_DOOR != 0 || self.state[1] & CRAWLING != 0);
        let wall = wall_crossed(scene, previous, p).filter(|_| solid && !through_walls);
        self.blocked = if wall.is_some() { self.blocked + 1 } else { 0 };
        if wall.is_some() {
            (p[0], p[2]) = (previous[0], previous[2]);
        }
        let floor = scene.world().floor([p[0], previous[1] + 50.0, p[2]], &pools.moving);
        let surface = floor.and_then(|hit| scene.mesh.surface(hit.touch.scene()?));
        if surface.is_some_and(|surface| Special::of(surface, Game::Oot) == Some(Special::Void))
            && floor.is_some_and(|hit| p[1] - hit.y < 100.0)
        {
            self.state[0] |= VOIDING;
        }
        let was_grounded = actor.u16_at(BG_FLAGS) & ON_GROUND != 0 && fall < 0.0;
        let landed =
            floor.filter(|hit| self.state[0] & VOIDING == 0 && p[1] <= hit.y + if was_grounded { 10.0 } else { 0.0 });
        if let Some(hit) = landed {
            (p[1], fall) = (hit.y, 0.0);
        }

        let (floor_at, bg_id) = match floor.map(|hit| hit.touch) {
            Some(Touch::Scene(i)) => (scene.triangle_address(i).0, 50),
            Some(Touch::Moving { slot, triangle }) => ((pools.triangles_at + TRIANGLE * triangle).0, slot as u32),
            None => (0, 50),
        };
        let flags = if landed.is_some() { ON_GROUND } else { 0 } | if wall.is_some() { AT_WALL } else { 0 };
        put(
            ram,
            PLAYER + WALL,
            &words(&[wall.map_or(0, |i| scene.triangle_address(i).0), floor_at, 50 << 24 | bg_id << 16]),
        )?;
        put(ram, PLAYER + BG_FLAGS, &flags.to_be_bytes())?;
        put(ram, PLAYER + VELOCITY, &floats(&[dx, fall, dz]))?;
        if [dx, dz] != [0.0; 2] {
            put(ram, PLAYER + FACING, &((dx.atan2(dz) * 32768.0 / std::f32::consts::PI) as i32 as i16).to_be_bytes())?;
        }
        put(ram, PLAYER + STATE, &words(&self.state))?;
        self.last = p;
        [(PREVIOUS, previous), (POSITION, p), (HOME, p)]
            .iter()
            .try_for_each(|(field, point)| put(ram, PLAYER + *field, &floats(point)))
    }
}

/// The game's one-sided line test, 26 above the feet: a listed wall stops him only if its stored plane does.
fn wall_crossed(scene: &Scene, from: [f32; 3], to: [f32; 3]) -> Option<usize> {
    let [from, to] = [from, to].map(|[x, y, z]| [x, y + 26.0, z]);
    let listed = scene.lists.get(scene.context.grid.cell_at(from), Class::Wall).iter().map(|&i| usize::from(i));
    listed.filter(|&i| !Flag::IGNORE_ACTORS.on(&scene.mesh.triangles[i])).find(|&i| {
        let plane = scene.mesh.triangles[i].plane;
        let stops = plane.normal != [0; 3] && plane.distance(widen(from)) >= 0.0 && plane.distance(widen(to)) <= 0.0;
        stops && scene.mesh.corners(i).is_some_and(|corners| crossing(corners, from, to).is_some())
    })
}
