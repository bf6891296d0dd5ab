//! Gaps between walls. A wall pushes only along the axes, and only while he is beside it as seen along one. So he gets
//! through far less than his own width, if one step takes him from clear of the walls to between their ends.

use super::lead::Lead;
use super::{FAST_MOVES, Fan, chest, is_beyond};
use crate::collision::queries::{Face, LineTest, Point};
use crate::collision::{Class, Move};
use crate::explore::runner::Runner;
use crate::explore::scout::{Scout, Way};
use crate::explore::terrain::{Terrain, cut, facing, level, moved, nearest_on};
use glam::Vec2;

/// A wall's end counts as near within this much along the wall.
const NEAR: f32 = 30.0;
/// Each wall reaches 1 beyond its end, and the walk's own runs get through more than the widest.
const WIDTHS: std::ops::Range<f32> = 2.0..43.0;
/// In a straight wall, a side hop slides into no narrower gap than it could be aimed at.
const SLIDES_INTO: f32 = 10.0;
/// From square on, in radians.
const ANGLES: [f32; 9] = [0.0, 0.2, -0.2, 0.42, -0.42, 0.68, -0.68, 0.95, -0.95];
/// A slower move is tried at only so many headings.
const SQUAREST: usize = 4;
/// From the middle, as parts of the width.
const OFFSETS: [f32; 5] = [0.0, 0.17, -0.17, 0.36, -0.36];
/// Parts of a stride by which he starts further back.
const PHASES: [f32; 4] = [0.0, 0.5, 0.25, 0.75];

#[derive(Debug, Clone, Copy)]
pub(in crate::explore) struct Gap {
    /// Its middle, at his feet.
    pub at: Point,
    pub through: Vec2,
    pub width: f32,
    /// Its walls are not in one line, so he may have no room to line up.
    is_in_a_corner: bool,
}

impl Gap {
    /// Those at the ends of a wall that he touches.
    pub(super) fn beside(terrain: &Terrain, runner: &Runner, wall: &Face) -> impl Iterator<Item = Self> {
        let (chest, outward) = (chest(terrain, runner), facing(wall));
        let ends = cut(wall.corners, chest[1]).into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        ends.filter_map(move |(end, other_end)| {
            let past = outward.perp() * outward.perp().dot(end - other_end).signum();
            if (end - level(chest)).dot(past).abs() > NEAR {
                return None;
            }
            let end = [end.x, chest[1], end.y];
            // A wall reaches 1 further along each axis that it faces.
            let clear = if past.abs().max_element() > 0.87 { 1.5 } else { 3.2 };
            let [from, to] = [4.0, -4.0].map(|out| moved(end, past * clear + outward * out, 0.0));
            if terrain.world.line(from, to, LineTest::WALLS, terrain.moving).is_some() {
                return None;
            }
            Self::at_the_end(terrain, runner, end, past, outward)
        })
    }

    /// The narrowest opening that a line passes through, between the end of a wall and another wall.
    fn at_the_end(terrain: &Terrain, runner: &Runner, end: Point, past: Vec2, outward: Vec2) -> Option<Self> {
        let world = terrain.world;
        let walls = world.list_near(world.grid.cell_at(end), Class::Wall, end, WIDTHS.end).iter();
        let cuts = walls.map(|&wall| &world.faces[usize::from(wall)]).filter(|wall| !wall.is_skipped);
        let spans =
            cuts.filter_map(|wall| cut(wall.corners, end[1])).map(|cut| nearest_on(cut, level(end)) - level(end));
        let gaps = spans.filter(|span| WIDTHS.contains(&span.length()) && span.dot(past) > 1.0).filter_map(|span| {
            let across = span.normalize().perp();
            let (middle, through) = (moved(end, span / 2.0, 0.0), across * -across.dot(outward - past * 0.01).signum());
            let [from, to] = [-8.0, 8.0].map(|along| moved(middle, through * along, 0.0));
            let is_open = world.line(from, to, LineTest::WALLS_FROM_EITHER_SIDE, terrain.moving).is_none();
            let is_in_a_corner = span.normalize().dot(past) < 0.95;
            is_open.then(|| Self {
                at: [middle[0], runner.position[1], middle[2]],
                through,
                width: span.length(),
                is_in_a_corner,
            })
        });
        gaps.min_by(|a, b| a.width.total_cmp(&b.width))
    }

    /// Whether the way between two points leads through it, in either direction.
    pub fn lies_between(&self, a: Point, b: Point) -> bool {
        let [from, to] = [a, b].map(|p| level(p) - level(self.at));
        let [before, after] = [from, to].map(|p| p.dot(self.through));
        let crossing = from.lerp(to, before / (before - after));
        before * after < 0.0 && (a[1] - self.at[1]).abs() < 32.0 && crossing.length() < self.width / 2.0 + 8.0
    }

    pub(super) fn squeeze_through(&self, scout: &mut Scout, runner: &Runner) {
        let (terrain, radius) = (scout.terrain, scout.terrain.body.shape.radius);
        let axes = [Vec2::X, Vec2::Y].map(|axis| axis * axis.dot(self.through).signum());
        let mut headings: Vec<Vec2> = ANGLES.map(|angle| self.through.rotate(Vec2::from_angle(angle))).into();
        headings.splice(1..1, axes.into_iter().filter(|axis| (0.5..0.9999).contains(&axis.dot(self.through))));
        let before_it = runner.step_towards(terrain, level(self.at) - self.through * (radius + 8.0));
        let up_against_it = before_it.step_towards(terrain, level(self.at) - self.through * (radius - 4.0));

        let mut fan = Fan::new(scout, (Way::Squeeze, self.at), |outcome| is_beyond(outcome, self.at, self.through));
        fan.with_each(runner, &FAST_MOVES, |fan, lead: Lead| {
            // What a slower move gets him through only from far to the side, a roll or a side hop does too.
            let has_a_faster = matches!(lead.kind, Move::Run | Move::Backflip) && runner.can(terrain, Move::Roll);
            let aimed = headings.iter().take(if has_a_faster { SQUAREST } else { usize::MAX }).find_map(|&heading| {
                // With no phase, a step at full speed begins just clear of the walls.
                let clear = (radius + 0.05) / heading.dot(self.through);
                let (mut start, frames) = (before_it, lead.frames_for(2.0 * clear) + 2);
                // In a hop the walls do not slow him, and so line him up by themselves.
                let phases = if lead.distance == 0.0 { &PHASES[..2] } else { &PHASES };
                let mut aims = OFFSETS.iter().flat_map(|offset| phases.iter().map(move |phase| (offset, phase)));
                aims.find_map(|(offset, phase)| {
                    let aim = level(self.at) + self.through.perp() * offset * self.width;
                    let last = start.position;
                    start = start.step_towards(terrain, aim - heading * (clear + lead.distance + lead.stride * phase));
                    (start.position != last).then(|| fan.try_out(lead.attempt(&start, heading, frames)))?
                })
            });
            let may_slide_in = self.is_in_a_corner || (lead.kind == Move::SideHop && self.width >= SLIDES_INTO);
            aimed.or_else(|| may_slide_in.then(|| fan.sweep(&up_against_it, lead, self.through, 1.0))?)
        });
    }
}
