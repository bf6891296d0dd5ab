//! The line test.

use super::face::{Face, Touch, dot, minus};
use super::moving::{Moving, Platform};
use super::tiles::LAYER_MARGIN;
use super::world::World;
use crate::collision::Class;
use crate::collision::touch::{Point, TINY, line_meets_box};
use rustc_hash::FxHashSet;

/// What a line can hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineTest {
    pub floors: bool,
    pub walls: bool,
    pub ceilings: bool,
    /// It passes through a triangle from behind.
    pub one_sided: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LineHit {
    pub at: Point,
    pub touch: Touch,
}

impl LineTest {
    /// As the player meets walls.
    pub const WALLS: Self = Self { floors: false, walls: true, ceilings: false, one_sided: true };
    pub const WALLS_FROM_EITHER_SIDE: Self = Self { one_sided: false, ..Self::WALLS };
    pub const WALLS_AND_FLOORS: Self = Self { floors: true, ..Self::WALLS };
    pub const ANYTHING: Self = Self { floors: true, walls: true, ceilings: true, one_sided: false };

    fn takes(self, class: Class) -> bool {
        match class {
            Class::Floor => self.floors,
            Class::Wall => self.walls,
            Class::Ceiling => self.ceilings,
        }
    }
}

/// A line test under way. Each hit shortens the line.
struct Line {
    from: Point,
    to: Point,
    test: LineTest,
    hit: Option<LineHit>,
    /// The square of the distance to the hit.
    nearest: f32,
}

impl Line {
    #[inline(always)]
    fn try_face(&mut self, touch: Touch, face: &Face) {
        let (a, b) = (self.from, self.to);
        let ahead = |p: Point| dot(face.stored, p) * (1.0 / 32767.0) + face.dist;
        let (da, db) = (ahead(a), ahead(b));
        let is_from_behind = da < 0.0 && 0.0 < db;
        if (da >= 0.0) == (db >= 0.0) || (da - db).abs() < TINY || (self.test.one_sided && is_from_behind) {
            return;
        }
        let q = [0, 1, 2].map(|k| (b[k] - a[k]) * (da / (da - db)) + a[k]);
        let back = minus(a, q);
        if dot(back, back) < self.nearest && (0..3).any(|k| face.normal[k].abs() > 0.5 && face.covers(k, q, 0.0)) {
            self.nearest = dot(back, back);
            self.to = q;
            self.hit = Some(LineHit { at: q, touch });
        }
    }

    fn meets(&self, platform: &Platform) -> bool {
        let (a, b, middle, radius) = (self.from, self.to, platform.middle(), f32::from(platform.radius));
        if a[1].max(b[1]) < platform.min_y || a[1].min(b[1]) > platform.max_y {
            return false;
        }
        let holds = |p: Point| dot(minus(middle, p), minus(middle, p)).sqrt() < radius;
        let along = minus(b, a);
        let t = dot(minus(middle, a), along) / dot(along, along);
        let aside = [0, 1, 2].map(|k| (along[k] * t + a[k]) - middle[k]);
        let passes = dot(along, along) >= TINY && (0.0..=1.0).contains(&t) && dot(aside, aside) <= radius * radius;
        holds(a) || holds(b) || passes
    }
}

/// The triangles that a line has met in the cells so far. Most lines meet only a few.
#[derive(Default)]
struct Seen {
    few: [u16; 24],
    count: usize,
    others: FxHashSet<u16>,
}

impl Seen {
    fn is_new(&mut self, touch: Touch) -> bool {
        let index = touch.scene().unwrap_or_default() as u16;
        if self.few[..self.count].contains(&index) {
            return false;
        }
        let Some(place) = self.few.get_mut(self.count) else { return self.others.insert(index) };
        *place = index;
        self.count += 1;
        true
    }
}

impl World {
    /// The nearest triangle that the game finds on the way from one point to another.
    pub fn line(&self, from: Point, to: Point, test: LineTest, moving: &Moving) -> Option<LineHit> {
        let mut line = Line { from, to, test, hit: None, nearest: f32::MAX };
        let (first, last) = (self.grid.steps_at(from), self.grid.steps_at(to));
        if first != last {
            self.walk_block(&mut line, first, last);
        } else if self.grid.reaches(from) {
            self.walk_cell(&mut line, self.grid.number(first), |_| true);
        } else {
            return None;
        }
        for platform in &moving.platforms {
            if !line.meets(platform) {
                continue;
            }
            for class in [Class::Wall, Class::Floor, Class::Ceiling].into_iter().filter(|&class| test.takes(class)) {
                moving.faces(platform, class).for_each(|(touch, face)| line.try_face(touch, &face));
            }
        }
        line.hit
    }

    fn walk_block(&self, line: &mut Line, first: [u32; 3], last: [u32; 3]) {
        let [xs, ys, zs] = [0, 1, 2].map(|k| first[k].min(last[k])..=first[k].max(last[k]));
        let mut seen = Seen::default();
        for z in zs {
            for y in ys.clone() {
                for cell in xs.clone().map(|x| [x, y, z]) {
                    if line_meets_box(line.from, line.to, &self.grid.own_box(cell)) {
                        self.walk_cell(line, self.grid.number(cell), |touch| seen.is_new(touch));
                    }
                }
            }
        }
    }

    /// `is_new` says whether this line meets a triangle for the first time.
    fn walk_cell(&self, line: &mut Line, cell: usize, mut is_new: impl FnMut(Touch) -> bool) {
        let middle = [0, 1, 2].map(|k| (line.from[k] + line.to[k]) * 0.5);
        let radius = (line.to[0] - middle[0]).abs().max((line.to[2] - middle[2]).abs());
        for class in Class::ALL {
            if !line.test.takes(class) {
                continue;
            }
            let near = self.near(cell, class, middle, radius);
            let is_level = (line.to[1] - middle[1]).abs() < LAYER_MARGIN;
            for (touch, face) in self.listed(if is_level { near.at_height } else { near.all }) {
                if face.is_skipped || !is_new(touch) {
                    continue;
                }
                if face.key > line.from[1] && face.key > line.to[1] {
                    break;
                }
                line.try_face(touch, face);
            }
        }
    }
}
