//! Walls that have no ledge, and that end or have a hole low enough for a hop to lift him over.

use super::{Fan, is_beyond};
use crate::collision::Move;
use crate::collision::queries::{Face, LineTest, Point};
use crate::explore::attempt::Attempt;
use crate::explore::ledge::HAND_HEIGHT;
use crate::explore::outcome::Outcome;
use crate::explore::runner::Runner;
use crate::explore::scout::{Scout, Way};
use crate::explore::terrain::{Terrain, facing, level, moved};
use glam::Vec2;

/// A backflip lifts him by the first, and spends some frames above the second.
const LIFTS: [f32; 2] = [20.9, 8.0];
/// Against the wall, it holds him back until he is above it. Only the highest need him to start further off.
const RUN_UPS: [f32; 10] = [0.0, 12.0, 15.0, 18.0, 20.0, 22.0, 24.0, 27.0, 30.0, 33.0];
/// A hole may be so small that he must start at the right unit along the wall, up to this far to the side.
const ASIDE: i8 = 10;
/// An opening that goes on for this far to either side is no small hole.
const WIDE: f32 = 32.0;

#[derive(Debug, Clone, Copy)]
pub(in crate::explore) struct Fence {
    /// At its foot.
    pub at: Point,
    pub inward: Vec2,
    is_a_small_hole: bool,
}

impl Fence {
    /// The wall that he touches, if it is one.
    pub fn of(terrain: &Terrain, runner: &Runner, wall: &Face) -> Option<Self> {
        let (inward, shape) = (-facing(wall), terrain.body.shape);
        let is_open = |lift: f32, aside: f32| {
            let from = moved(runner.position, inward.perp() * aside, shape.check_height + lift);
            let to = moved(from, inward * ((wall.distance(from) / wall.flat).clamp(0.0, 60.0) + 6.0), 0.0);
            terrain.world.line(from, to, LineTest::WALLS, terrain.moving).is_none()
        };
        let is_small_at = |lift: f32| {
            let is_open_at = |aside: f32| is_open(lift, aside);
            let ends = |side: f32| !is_open_at(side * WIDE / 2.0) || !is_open_at(side * WIDE);
            ends(1.0) && ends(-1.0) && [0, ASIDE, -ASIDE].map(f32::from).into_iter().any(is_open_at)
        };
        let has_a_ledge = || {
            let facing_it = Runner { heading: inward, ..*runner };
            Runner { wall_ahead: terrain.wall_ahead(runner.position, inward, HAND_HEIGHT), ..facing_it }
                .ledge_ahead(terrain)
        };
        let is_one = runner.can(terrain, Move::Backflip)
            && LIFTS.into_iter().any(|lift| is_open(lift, 0.0))
            && has_a_ledge().is_none();
        is_one.then(|| Self {
            at: moved(runner.position, inward * shape.radius, 0.0),
            inward,
            is_a_small_hole: LIFTS.into_iter().any(is_small_at),
        })
    }

    /// With one move, from where he touches it.
    pub fn attempts(&self, terrain: &Terrain, runner: &Runner, kind: Move) -> impl Iterator<Item = Attempt> {
        let run_ups = if kind == Move::Backflip { &RUN_UPS[..] } else { &RUN_UPS[..1] };
        let most_aside = if kind == Move::Backflip && self.is_a_small_hole { ASIDE } else { 0 };
        let asides = (1..=most_aside).flat_map(|aside| [aside, -aside]).map(f32::from);
        let starts = run_ups.iter().map(|&back| -self.inward * back).chain(asides.map(|far| self.inward.perp() * far));
        starts.map(move |offset| {
            Attempt::new(&runner.step_towards(terrain, level(runner.position) + offset), kind, self.inward, 4)
        })
    }

    pub fn is_cleared(&self, outcome: &Outcome) -> bool {
        is_beyond(outcome, self.at, self.inward)
    }

    pub(super) fn hop_over(&self, scout: &mut Scout, runner: &Runner) {
        let terrain = scout.terrain;
        let mut fan = Fan::new(scout, (Way::Hop, self.at), |outcome| self.is_cleared(outcome));
        fan.with_each(runner, &[Move::SideHop, Move::Backflip, Move::JumpSlash], |fan, lead| {
            self.attempts(terrain, runner, lead.kind).find_map(|attempt| fan.try_out(attempt))
        });
    }
}
