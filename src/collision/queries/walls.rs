//! The wall test, which keeps a sphere on the front side of walls.

use super::face::{Face, Touch, minus};
use super::line::{LineHit, LineTest};
use super::moving::{Moving, Platform};
use super::world::World;
use crate::collision::Class;
use crate::collision::surface::WALL_DAMAGE;
use crate::collision::touch::{LOOSE, Point, TINY};

/// A wall pushes along z in one pass through its list, and along x in the next.
const PASSES: [usize; 2] = [2, 0];
/// A sphere whose centre is further behind a wall than this is through it.
const DEEPEST: f32 = 4.0;

/// Walls seldom push him further than this in one frame, so those that are further off can be left out at first.
const DRIFT: f32 = 15.0;

/// Where the walls have left the feet, and the wall that counts as touched.
pub(super) struct Pushed {
    pub position: Point,
    pub wall: Option<Touch>,
}

struct Sphere<'a> {
    world: &'a World,
    moving: &'a Moving,
    radius: f32,
    /// Of its centre above the feet.
    height: f32,
    feet: Point,
    wall: Option<Touch>,
}

impl World {
    pub(super) fn walls(&self, from: Point, to: Point, radius: f32, height: f32, moving: &Moving) -> Pushed {
        let mut sphere = Sphere { world: self, moving, radius, height, feet: to, wall: None };
        sphere.stop_at_crossed_wall(from, to);
        let mut needs_second_look = sphere.wall.is_some_and(|wall| wall.slot().is_some());

        let mut platform_pushed = false;
        for platform in &moving.platforms {
            platform_pushed |= sphere.is_near(platform) && sphere.push_by_platform(platform);
        }
        if self.grid.reaches(to) && sphere.push_by_scene() && self.engine.facts().last_pusher_is_the_wall {
            needs_second_look = false;
        }
        // A platform must not push him through the scene.
        if (platform_pushed || needs_second_look)
            && let Some(hit) = self.line(from, sphere.feet, LineTest::WALLS, &Moving::default())
        {
            sphere.back_off(hit);
        }
        Pushed { position: sphere.feet, wall: sphere.wall }
    }
}

impl Sphere<'_> {
    fn centre(&self) -> Point {
        [self.feet[0], self.feet[1] + self.height, self.feet[2]]
    }

    fn stop_at_crossed_wall(&mut self, from: Point, to: Point) {
        let [dx, dy, dz] = minus(to, from);
        if dx == 0.0 && dz == 0.0 {
            return;
        }
        if self.height + dy < 5.0 {
            return self.stop_a_fast_fall(from, to);
        }
        let is_long = self.radius * self.radius < dx * dx + dz * dz;
        let test = if is_long { LineTest::WALLS_AND_FLOORS } else { LineTest::WALLS };
        let [from, to] = [from, to].map(|[x, _, z]| [x, to[1] + self.height, z]);
        if let Some(hit) = self.world.line(from, to, test, self.moving) {
            self.back_off(hit);
        }
    }

    fn stop_a_fast_fall(&mut self, from: Point, to: Point) {
        let Some(LineHit { at, touch }) = self.world.line(from, to, LineTest::WALLS_AND_FLOORS, self.moving) else {
            return;
        };
        let normal = self.world.face(touch, self.moving).normal;
        self.wall = Some(touch);
        self.feet = match normal[1] > 0.5 {
            true => [at[0], at[1] - self.height.min(1.0), at[2]],
            false => [0, 1, 2].map(|k| self.radius * normal[k] + at[k]),
        };
    }

    fn back_off(&mut self, hit: LineHit) {
        let face = self.world.face(hit.touch, self.moving);
        if face.flat >= TINY {
            let step = self.radius * (1.0 / face.flat);
            self.feet[0] = step * face.normal[0] + hit.at[0];
            self.feet[2] = step * face.normal[2] + hit.at[2];
            self.wall = Some(hit.touch);
        }
    }

    fn is_near(&self, platform: &Platform) -> bool {
        let centre = self.centre();
        let [x, y, z] = minus(platform.middle(), centre).map(|v| v * v);
        let reach = (f32::from(platform.radius) + self.radius.trunc()).powi(2);
        (platform.min_y..=platform.max_y).contains(&centre[1]) && x + z <= reach && (x + y <= reach || y + z <= reach)
    }

    fn push_by_platform(&mut self, platform: &Platform) -> bool {
        let (moving, mut has_pushed) = (self.moving, false);
        for axis in PASSES {
            for (touch, face) in moving.faces(platform, Class::Wall) {
                has_pushed |= self.push(touch, &face, axis);
            }
        }
        has_pushed
    }

    fn push_by_scene(&mut self) -> bool {
        let (world, feet, wall) = (self.world, self.feet, self.wall);
        let cell = world.grid.cell_at(feet);
        if let Some(has_pushed) =
            self.push_by_list(world.list_near(cell, Class::Wall, self.centre(), self.radius + DRIFT), DRIFT)
        {
            return has_pushed;
        }
        (self.feet, self.wall) = (feet, wall);
        self.push_by_list(world.list(cell, Class::Wall), f32::INFINITY) == Some(true)
    }

    /// `None` if the pushes take him further than `drift` along an axis.
    fn push_by_list(&mut self, list: &[u16], drift: f32) -> Option<bool> {
        let (world, start, mut has_pushed) = (self.world, self.centre(), false);
        for axis in PASSES {
            for (touch, face) in world.listed(list).take_while(|(_, face)| face.min[1] <= start[1]) {
                if face.is_skipped || !self.push(touch, face, axis) {
                    continue;
                }
                has_pushed = true;
                if (self.feet[0] - start[0]).abs() > drift || (self.feet[2] - start[2]).abs() > drift {
                    return None;
                }
            }
        }
        Some(has_pushed)
    }

    #[inline(always)]
    fn push(&mut self, touch: Touch, face: &Face, axis: usize) -> bool {
        let (c, radius, [nx, ny, nz]) = (self.centre(), self.radius, face.normal);
        let is_beside_it = face.spans(2 - axis, c) & face.spans(1, c);
        if !is_beside_it | (c[axis] < face.min[axis] - radius) | (c[axis] > face.max[axis] + radius) {
            return false;
        }
        let (distance, inverse) = (face.distance(c), 1.0 / face.flat);
        let squareness = face.normal[axis].abs() * inverse;
        let faces_this_axis = squareness >= 0.4 && face.normal[axis].abs() >= TINY;
        if distance.abs() > radius || !faces_this_axis || !face.covers(axis, c, LOOSE) {
            return false;
        }
        let to_plane = match axis {
            2 => ((-nx * c[0] - ny * c[1]) - face.dist) / nz - c[2],
            _ => ((-ny * c[1] - nz * c[2]) - face.dist) / nx - c[0],
        };
        if to_plane.abs() > radius / squareness || to_plane * face.normal[axis] > DEEPEST {
            return false;
        }
        let step = (radius - distance) * inverse;
        self.feet[0] += step * nx;
        self.feet[2] += step * nz;
        if self.wall.is_none_or(|wall| self.gives_way(wall)) {
            self.wall = Some(touch);
        }
        true
    }

    /// Whether a wall that pushes later takes this one's place. The game looks in the scene's surfaces for any wall.
    fn gives_way(&self, wall: Touch) -> bool {
        let world = self.world;
        world.engine.facts().last_pusher_is_the_wall
            && WALL_DAMAGE.get(world.face(wall, self.moving).surface_in(&world.mesh.surfaces)) == 0
    }
}
