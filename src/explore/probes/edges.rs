//! The edges of floors, and the ways to leave one besides a plain running jump.

use super::lead::Lead;
use super::{WeakSpot, goron_rolls};
use crate::collision::queries::Point;
use crate::collision::surface::FLOOR_PROPERTY;
use crate::collision::{Item, Move};
use crate::explore::attempt::Attempt;
use crate::explore::bins::{Bin, Bins, OpenSide};
use crate::explore::runner::{JUMPS_OVER, Runner, Stance};
use crate::explore::terrain::{Terrain, level, moved};
use glam::{Vec2, Vec3};

const SPACING: f32 = 32.0;
/// A mesh with more edge than this many times that has them further apart.
const MOST_EDGES: f32 = 400_000.0;
/// The game's floor query reaches 1 beyond a triangle.
const JUST_BEYOND: f32 = 1.2;
/// In radians from square on: a jump that can be steered back to the same floor, and a walk into a slit.
const GLANCING_JUMP: f32 = 1.31;
const ALONG_A_SLIT: f32 = 1.5;

#[derive(Debug, Clone, Copy)]
pub(in crate::explore) struct Edge {
    pub at: Point,
    pub outward: Vec2,
}

/// Points along each side of a floor that no other floor joins, by the bins from which he can get to them.
pub(in crate::explore) struct Edges(Vec<(Bin, Edge)>);

impl Edges {
    pub fn along(sides: &[OpenSide], bins: &Bins) -> Self {
        let length = |side: &OpenSide| level(side.ends[0]).distance(level(side.ends[1]));
        let spacing = SPACING.max(sides.iter().map(length).sum::<f32>() / MOST_EDGES);
        let mut edges = Vec::new();
        for side in sides {
            let count = (length(side) / spacing).ceil();
            for k in 0..count as usize {
                let at = Vec3::from(side.ends[0]).lerp(side.ends[1].into(), (k as f32 + 0.5) / count).into();
                let edge = Edge { at, outward: side.outward };
                let [near, far] = [4.0, 18.0].map(|inside| {
                    bins.at(moved(at, -side.outward * inside, side.rise_inward * inside), Stance::Ground)
                });
                edges.push((near, edge));
                edges.extend((far != near).then_some((far, edge)));
            }
        }
        edges.sort_by_key(|&(bin, _)| bin);
        Self(edges)
    }

    /// Those that he can step up to from a place in this bin, and that have a drop beyond them.
    pub fn near(&self, terrain: &Terrain, bin: Bin, runner: &Runner, mut found: impl FnMut(WeakSpot, Runner)) {
        let first = self.0.partition_point(|&(other, _)| other < bin);
        for (_, edge) in self.0[first..].iter().take_while(|&&(other, _)| other == bin) {
            let brink = level(edge.at) - edge.outward;
            let is_there = |there: &Runner| level(there.position).distance(brink) < 6.0;
            if (edge.drops(terrain, JUST_BEYOND) || edge.drops(terrain, 16.0))
                && let Some(there) = runner.step_to(terrain, brink).filter(is_there)
            {
                found(WeakSpot::Edge(*edge), there);
            }
        }
    }
}

impl Edge {
    fn drops(&self, terrain: &Terrain, beyond: f32) -> bool {
        let floor = terrain.world.floor(moved(self.at, self.outward * beyond, 50.0), terrain.moving);
        floor.is_none_or(|floor| floor.y < self.at[1] - JUMPS_OVER)
    }

    /// `runner` stands at the brink.
    pub fn attempts(&self, terrain: &Terrain, runner: &Runner) -> Vec<Attempt> {
        let (outward, mut attempts) = (self.outward, Vec::new());
        // His last step on the ground is at the very edge.
        let aimed = |lead: Lead, heading: Vec2| {
            let run_up = if lead.distance > 0.0 { lead.distance + lead.stride } else { 0.0 };
            let start = runner.step_towards(terrain, level(self.at) - heading * run_up);
            lead.attempt(&start, heading, 8)
        };
        let (run, walk) = (Lead::of(terrain, runner, Move::Run), Lead::of(terrain, runner, Move::Walk));
        if !self.drops(terrain, 2.0 * terrain.body.shape.radius) {
            for askew in [ALONG_A_SLIT, -ALONG_A_SLIT] {
                attempts.push(walk.attempt(runner, outward.rotate(Vec2::from_angle(askew)), 40));
            }
        }
        let jump = aimed(run, outward);
        attempts.push(jump);
        if runner.item.is_none() && terrain.equipment.has(Item::HoverBoots) {
            let in_boots = Runner { item: Some(Item::HoverBoots), ..*runner };
            let hover =
                |kind: Move| Attempt { item: in_boots.item, ..aimed(Lead::of(terrain, &in_boots, kind), outward) };
            attempts.extend([Move::Run, Move::Roll].map(hover));
        }
        attempts.push(walk.attempt(runner, outward, 20));
        for steer in [1, -1] {
            attempts.push(Attempt { steer, ..jump });
            // A yaw turns the other way round from an angle in x and z.
            let glancing = outward.rotate(Vec2::from_angle(-GLANCING_JUMP * f32::from(steer)));
            attempts.push(Attempt { steer, ..aimed(run, glancing) });
        }

        let has_a_high_jump = terrain.body.jump > Some(5.8) && !matches!(FLOOR_PROPERTY.get(runner.surface), 6..=9);
        let is_worth_it = |kind: Move| match kind {
            Move::Backflip => !has_a_high_jump,
            Move::Roll => terrain.body.handling.keeps_speed_in_the_air,
            _ => true,
        };
        for kind in [Move::Jog, Move::SideHop, Move::Backflip, Move::Roll, Move::Spin] {
            if is_worth_it(kind) && runner.can(terrain, kind) {
                attempts.push(aimed(Lead::of(terrain, runner, kind), outward));
            }
        }
        if runner.can(terrain, Move::GoronRoll) {
            attempts.extend(goron_rolls(terrain, runner, level(self.at), outward, 6));
        }
        attempts
    }
}
