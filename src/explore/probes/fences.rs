//! Walls that have no ledge, and that end or have a hole low enough for a hop to lift him over.

use super::{Fan, is_beyond};
use crate::collision::Move;
use crate::collision::queries::{Face, LineTest, Point};
use crate::explore::attempt::Attempt;
use crate::explore::outcome::Outcome;
use crate::explore::runner::Runner;
use crate::explore::scout::{Scout, Way};
use crate::explore::terrain::{Terrain, facing, level, moved};
use glam::Vec2;

/// Where he looks for an opening, above his chest and to the side. A backflip lifts him by the first height, and spends
/// some frames above the second.
const OPENINGS: [(f32, f32); 4] = [(20.9, 0.0), (8.0, 0.0), (20.9, 8.0), (20.9, -8.0)];
/// Against the wall, it holds him back until he is above it. Only the highest need him to start further off.
const RUN_UPS: [f32; 10] = [0.0, 12.0, 15.0, 18.0, 20.0, 22.0, 24.0, 27.0, 30.0, 33.0];
/// A hole may be so small that he must start at the right unit along the wall, up to this far to the side, or else slide
/// to it at one of these angles, in radians.
const ASIDE: i8 = 10;
const ASKEW: [f32; 6] = [0.2, -0.2, 0.45, -0.45, 0.7, -0.7];
/// An opening that goes on for this far to each side is no small hole.
const WIDE: f32 = 24.0;

#[derive(Debug, Clone, Copy)]
pub(in crate::explore) struct Fence {
    /// At its foot.
    pub at: Point,
    pub inward: Vec2,
    is_a_hole: bool,
}

impl Fence {
    /// The wall that he touches, if it is one.
    pub fn of(terrain: &Terrain, runner: &Runner, wall: &Face) -> Option<Self> {
        let (inward, shape) = (-facing(wall), terrain.body.shape);
        let is_open = |(lift, aside): (f32, f32)| {
            let from = moved(runner.position, inward.perp() * aside, shape.check_height + lift);
            let to = moved(from, inward * ((wall.distance(from) / wall.flat).clamp(0.0, 60.0) + 6.0), 0.0);
            terrain.world.line(from, to, LineTest::WALLS, terrain.moving).is_none()
        };
        let has_a_ledge = || {
            let facing_it = Runner { heading: inward, ..*runner };
            Runner { wall_ahead: terrain.wall_ahead(runner.position, inward, 18.0), ..facing_it }.ledge_ahead(terrain)
        };
        let is_one =
            runner.can(terrain, Move::Backflip) && OPENINGS.into_iter().any(is_open) && has_a_ledge().is_none();
        is_one.then(|| Self {
            at: moved(runner.position, inward * shape.radius, 0.0),
            inward,
            is_a_hole: ![0.0, WIDE, -WIDE].into_iter().all(|aside| is_open((OPENINGS[0].0, aside))),
        })
    }

    /// With one move, from where he touches it.
    pub fn attempts(&self, terrain: &Terrain, runner: &Runner, kind: Move) -> impl Iterator<Item = Attempt> {
        let run_ups = if kind == Move::Backflip { &RUN_UPS[..] } else { &RUN_UPS[..1] };
        let mut aims: Vec<_> = run_ups.iter().map(|&back| (back, 0.0, 0.0)).collect();
        if kind == Move::Backflip && self.is_a_hole {
            aims.extend((1..=ASIDE).flat_map(|aside| [aside, -aside]).map(|aside| (0.0, f32::from(aside), 0.0)));
            aims.extend(ASKEW.into_iter().flat_map(|angle| [(0.0, 0.0, angle), (20.0, 0.0, angle)]));
        }
        aims.into_iter().map(move |(back, aside, angle)| {
            let heading = self.inward.rotate(Vec2::from_angle(angle));
            let start = level(runner.position) + self.inward.perp() * aside - heading * back;
            Attempt::new(&runner.step_towards(terrain, start), kind, heading, 4)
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
