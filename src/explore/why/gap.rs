//! The gap on a straight way, and how wide a one his jump clears.

use crate::collision::queries::Point;
use crate::explore::body::Abilities;
use crate::explore::runner::{FASTEST_FALL, FRAME, JUMPS_OVER};
use crate::explore::terrain::{Terrain, level};

/// The floor is sounded at every unit of the way, but at no more points than this.
const MOST_SOUNDINGS: f32 = 4000.0;
/// The game's floor query counts a point this far outside a triangle as on it.
const OVERHANG: f32 = 1.0;
/// He has jumped within this many strides of an edge.
const LATEST_JUMP: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct FloorGap {
    pub width: f32,
    pub near_edge: Point,
    /// From there to the far edge.
    pub rise: f32,
}

/// The most that a jump from a gap's near edge can do.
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

    /// `None` unless one of the `jumps` that he made was from this gap's edge.
    pub fn jump(&self, body: &Abilities, jumps: &[Point]) -> Option<Jump> {
        let stride = body.run_speed * FRAME;
        let strides_past = |jump: Point| level(jump).distance(level(self.near_edge)) / stride;
        let start = *jumps.iter().find(|&&jump| strides_past(jump) < LATEST_JUMP)?;
        let grab = body.grabs_over.map_or(0.0, |_| body.reach);
        let hands = || arc(body).map(|height| start[1] - self.near_edge[1] + height + grab);
        let frames = hands().enumerate().filter(|&(_, height)| height > self.rise).last().map_or(0, |(k, _)| k + 1);
        // At best his last step on the ground is at the very edge.
        let longest = (strides_past(start).ceil() + frames as f32) * stride + body.shape.radius;
        Some(Jump { longest, highest: hands().fold(0.0, f32::max) })
    }
}

/// His height after each frame of a full jump, until he is far below any floor.
fn arc(body: &Abilities) -> impl Iterator<Item = f32> {
    const LONGEST_FALL: usize = 1000;
    let velocities = std::iter::successors(body.jump, |velocity| Some((velocity + body.gravity).max(FASTEST_FALL)));
    velocities.skip(1).take(LONGEST_FALL).scan(0.0, |height, velocity| {
        *height += velocity * FRAME;
        Some(*height)
    })
}
