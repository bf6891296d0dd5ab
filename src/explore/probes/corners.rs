//! Sharp corners and pinches, where one wall can push him through another.

use super::lead::Lead;
use super::{FAST_MOVES, Fan, chest};
use crate::collision::queries::{Face, Point};
use crate::collision::{Class, Move};
use crate::explore::outcome::Outcome;
use crate::explore::runner::{FRAME, Runner};
use crate::explore::scout::{Scout, Way};
use crate::explore::terrain::{Terrain, cut, facing, level, nearest_on};
use glam::Vec2;

/// No corner is clipped that is wider than this many radians for each radius that he moves in a frame.
const WIDEST: f32 = 1.15;
/// How far he heads into a wall that he follows, as a slope.
const LEANS: [f32; 4] = [0.0, 0.12, 0.3, 0.55];
/// It may take this many frames of pushing.
const FRAMES: u16 = 36;
/// Parts of a stride by which he starts further back.
const PHASES: [f32; 2] = [0.0, 0.5];

#[derive(Debug, Clone, Copy)]
pub(in crate::explore) struct Corner {
    /// Where he touches both walls.
    pub at: Point,
    /// Down its middle.
    pub inward: Vec2,
    normals: [Vec2; 2],
}

impl Corner {
    /// Those that a wall which he touches makes with others within his reach.
    pub(super) fn around(terrain: &Terrain, runner: &Runner, wall: &Face) -> impl Iterator<Item = Self> {
        let (world, chest, outward) = (terrain.world, chest(terrain, runner), facing(wall));
        let reach = terrain.body.shape.radius + 4.0;
        let fastest = terrain.body.fastest().max(terrain.sprint.unwrap_or_default());
        let sharp = -widest(terrain, fastest * FRAME).cos();
        let others = world.list_near(world.grid.cell_at(runner.position), Class::Wall, chest, reach).iter();
        others.map(|&other| &world.faces[usize::from(other)]).filter_map(move |other| {
            if other.is_skipped || level(other.normal).dot(outward) >= sharp * other.flat {
                return None;
            }
            let is_near = nearest_on(cut(other.corners, chest[1])?, level(chest)).distance(level(chest)) < reach;
            let inward = (-outward - facing(other)).normalize_or(outward.perp());
            let corner = Self { at: runner.position, inward, normals: [outward, facing(other)] };
            (is_near && other.distance(chest) >= 0.0).then_some(corner)
        })
    }

    /// Down the middle, along each wall, and into each.
    pub(super) fn run_into(&self, scout: &mut Scout, runner: &Runner) {
        let (terrain, angle) = (scout.terrain, (-self.normals[0].dot(self.normals[1])).clamp(-1.0, 1.0).acos());
        let mut headings = vec![self.inward];
        for lean in LEANS {
            for normal in self.normals {
                let along = normal.perp() * normal.perp().dot(self.inward).signum();
                headings.push((along - normal * lean).normalize_or(self.inward));
            }
        }
        let deep_in = runner.step_towards(terrain, level(self.at) + self.inward * 60.0);
        let mut fan = Fan::new(scout, (Way::Squeeze, self.at), |outcome| matches!(outcome, Outcome::Clipped(_)));
        fan.with_each(runner, &FAST_MOVES, |fan, lead: Lead| {
            if angle > widest(terrain, lead.stride) || lead.kind == Move::Backflip {
                return None;
            }
            let frames = if matches!(lead.kind, Move::Roll | Move::Spin | Move::SideHop) { 8 } else { FRAMES };
            let run_in = PHASES.into_iter().find_map(|phase| {
                let back = lead.distance + lead.stride * phase;
                let start = runner.step_towards(terrain, level(self.at) - self.inward * back);
                headings.iter().find_map(|&heading| fan.try_out(lead.attempt(&start, heading, frames)))
            });
            run_in.or_else(|| fan.sweep(&deep_in, lead, self.inward, angle / 2.0 + 0.5))
        });
    }
}

/// The widest corner that a stride of this length may take him through.
fn widest(terrain: &Terrain, stride: f32) -> f32 {
    (WIDEST * stride / terrain.body.shape.radius).min(1.67)
}
