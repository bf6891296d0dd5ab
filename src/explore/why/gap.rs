//! The gap on a straight way, and how wide a one his jump clears.

use crate::collision::queries::Point;
use crate::explore::actions::Action;
use crate::explore::attempt::Attempt;
use crate::explore::pad::Pad;
use crate::explore::probes::Edge;
use crate::explore::runner::{JUMPS_OVER, Runner, Stance};
use crate::explore::terrain::{Terrain, level, moved};
use glam::Vec2;

/// The floor is sounded at every unit of the way, but at no more points than this.
const MOST_SOUNDINGS: f32 = 4000.0;
/// The game's floor query counts a point this far outside a triangle as on it.
const OVERHANG: f32 = 1.0;
const LONGEST_FALL: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub(super) struct FloorGap {
    pub width: f32,
    pub near_edge: Point,
    /// From there to the far edge.
    pub rise: f32,
}

/// The most that any move from a gap's near edge can do.
pub(super) struct Jump {
    /// The widest gap with this rise.
    pub longest: f32,
    /// The highest far edge.
    pub highest: f32,
}

impl FloorGap {
    /// The widest stretch between two points of floor that lies well below both of them.
    pub fn widest(terrain: &Terrain, from: Point, to: Point) -> Option<Self> {
        let length = level(from).distance(level(to));
        let soundings = length.ceil().clamp(1.0, MOST_SOUNDINGS);
        let (mut edge, mut missed, mut widest) = (from, 0.0, None::<Self>);
        for k in 0..=soundings as usize {
            let at = level(from).lerp(level(to), ((k as f32 + 0.5) / soundings).min(1.0));
            let floor = terrain.world.floor([at.x, edge[1].max(to[1]) + JUMPS_OVER, at.y], terrain.moving);
            let Some(floor) = floor.filter(|floor| floor.y >= edge[1].min(to[1]) - JUMPS_OVER) else {
                missed += length / soundings;
                continue;
            };
            let width = missed + 2.0 * OVERHANG;
            if missed > 0.0 && widest.is_none_or(|gap| width > gap.width) {
                widest = Some(Self { width, near_edge: edge, rise: floor.y - edge[1] });
            }
            (edge, missed) = ([at.x, floor.y, at.y], 0.0);
        }
        widest
    }

    /// Whether feet at this height are down in it.
    pub fn holds(&self, y: f32) -> bool {
        y < self.near_edge[1] + self.rise.min(0.0) - JUMPS_OVER
    }

    /// The moves with which the walk would leave its near edge, straight on.
    pub fn leaps(&self, terrain: &Terrain, heading: Vec2) -> Vec<Attempt> {
        let edge = Edge { at: moved(self.near_edge, -heading * OVERHANG / 2.0, 0.0), outward: heading };
        let at_the_brink = Runner::new(terrain, moved(edge.at, -heading, 0.0), Stance::Ground, None);
        let mut leaps = edge.attempts(terrain, &at_the_brink);
        leaps.retain(|leap| leap.steer == 0 && leap.heading().dot(heading) > 0.99);
        leaps
    }

    /// `None` if none of them takes him off the ground.
    pub fn jump(&self, terrain: &Terrain, leaps: &[Attempt]) -> Option<Jump> {
        let best = |one: Jump, other: Jump| Jump {
            longest: one.longest.max(other.longest),
            highest: one.highest.max(other.highest),
        };
        leaps.iter().flat_map(|leap| self.reaches(terrain, leap)).reduce(best)
    }

    /// What he could land on or take hold of, in each frame of a flight.
    fn reaches(&self, terrain: &Terrain, leap: &Attempt) -> Vec<Jump> {
        let (body, pad, mut leaving) = (terrain.body, Pad::of(leap.kind, leap.heading(), false), None);
        leap.play(terrain, |runner, _, _| {
            let is_off = runner.stance == Stance::Air && runner.height_above_floor() > JUMPS_OVER;
            leaving = leaving.or(is_off.then_some(*runner));
        });
        let flight = std::iter::successors(leaving, |runner| Some(runner.flown_on(terrain, &pad))).take(LONGEST_FALL);
        let lowest = self.near_edge[1] + self.rise.min(0.0) - body.reach - body.shape.check_height;
        let flight: Vec<Runner> = flight.take_while(|runner| runner.position[1] > lowest).collect();
        let reach = |(frame, runner): (usize, &Runner)| {
            let across = (level(runner.position) - level(self.near_edge)).dot(leap.heading()) + OVERHANG / 2.0;
            let chest = runner.position[1] + body.shape.check_height - self.near_edge[1];
            // Against a wall he waits until he is falling, and then puts out his hands.
            let grabs_from = match runner.action {
                Action::Fall { is_reaching: true } => Some(runner),
                Action::Fall { .. } => flight[frame..].iter().filter(|later| later.velocity_y < 0.0).nth(1),
                _ => None,
            };
            let hands = grabs_from.filter(|_| body.grabs_over.is_some());
            let hands = hands.map_or(f32::MIN, |from| from.position[1] + body.reach - self.near_edge[1]);
            let longest = match self.rise {
                rise if hands > rise => across + body.shape.radius,
                rise if chest > rise => across + OVERHANG,
                _ => 0.0,
            };
            Jump { longest, highest: hands.max(chest) }
        };
        flight.iter().enumerate().map(reach).collect()
    }
}
