//! What a move can come to.

use super::runner::{Ending, Runner};
use super::terrain::apart;
use crate::collision::queries::{Hit, Point};
use glam::Vec2;

/// How fast he takes a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pace {
    Run,
    Walk,
    Jog,
    Roll,
    /// The speed that the user has asked for.
    Faster,
}

impl Pace {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Run => "at a run",
            Self::Walk => "at a walk",
            Self::Jog => "at a jog",
            Self::Roll => "with a roll",
            Self::Faster => "at the speed of --speed",
        }
    }
}

/// The last part of a route.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approach {
    /// From here he keeps one heading.
    pub start: Point,
    pub heading: Vec2,
    pub pace: Pace,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Fall {
    pub approach: Approach,
    pub takeoff: Point,
    /// The last floor that was below him, and the first place that had none.
    pub last_floor: Option<Hit>,
    pub lost_at: Point,
    /// It was water that he last had below him, and no floor.
    pub was_swimming: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Clip {
    pub approach: Approach,
    pub wall: usize,
    /// Where he was last in front of the wall, and first well behind it.
    pub before: Point,
    pub beyond: Point,
    pub falls_out: bool,
}

pub(super) enum MoveOutcome {
    Reached(Runner),
    /// By an exit or a void plane, which is a way on.
    Left(Ending),
    Fell(Fall),
    Clipped(Clip),
    /// He stands against a wall, which may have a weak spot nearby.
    Touched(Runner),
}

impl Fall {
    /// Where he passes the end of the floor, at that floor's height.
    pub(super) fn rim(&self) -> Point {
        [self.lost_at[0], self.last_floor.map_or(self.takeoff[1], |floor| floor.y), self.lost_at[2]]
    }

    /// A fall is easy to repeat if he simply runs off the edge.
    pub(super) fn difficulty(&self) -> f32 {
        let flight = (apart(self.takeoff, self.lost_at) - 20.0).max(0.0);
        let pace = match self.approach.pace {
            Pace::Run => 0.0,
            Pace::Walk => 40.0,
            Pace::Jog => 80.0,
            Pace::Roll => 200.0,
            Pace::Faster => 400.0,
        };
        flight * 3.0 + pace
    }
}
