//! What a move can come to.

use super::attempt::Attempt;
use super::runner::{Ending, Runner};
use super::terrain::apart;
use crate::collision::queries::{Hit, Point};

#[derive(Debug, Clone, Copy)]
pub(super) struct Played {
    pub outcome: Outcome,
    /// Where he last left the ground or the water.
    pub takeoff: Option<Point>,
    /// That was for a ledge.
    pub has_climbed: bool,
    /// A wall that he has come through from behind, and where he was before that.
    pub came_through: Option<(usize, Point)>,
    /// The furthest that he has got along his heading.
    pub progress: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Outcome {
    Reached(Runner),
    /// By an exit or a void plane, which is a way on; with the floor below him.
    Left(Ending, Option<Hit>),
    Fell(Fall),
    Clipped(Clip),
    /// He hangs between walls, or is stopped under water.
    Nothing,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Fall {
    pub attempt: Attempt,
    pub takeoff: Point,
    /// The last floor that was below him, and the first place that had none.
    pub last_floor: Option<Hit>,
    pub lost_at: Point,
    /// It was water that he last had below him, and no floor.
    pub was_swimming: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Clip {
    pub attempt: Attempt,
    pub wall: usize,
    /// Where he was last in front of the wall, and first well behind it.
    pub before: Point,
    pub beyond: Point,
    pub falls_out: bool,
    /// He was in a fall, or well clear of any floor.
    pub is_in_flight: bool,
    /// Where he next stands or swims.
    pub landing: Option<Point>,
}

impl Fall {
    /// Where he passes the end of the floor, at that floor's height.
    pub(super) fn rim(&self) -> Point {
        [self.lost_at[0], self.last_floor.map_or(self.takeoff[1], |floor| floor.y), self.lost_at[2]]
    }

    /// How far he flies before there is nothing below him, beyond the last step.
    pub(super) fn flight(&self) -> f32 {
        (apart(self.takeoff, self.lost_at) - 20.0).max(0.0)
    }

    /// A fall is easy to repeat if he simply runs off the edge.
    pub(super) fn difficulty(&self) -> f32 {
        self.flight() * 3.0 + self.attempt.difficulty() + (apart(self.attempt.from, self.takeoff) - 60.0).max(0.0)
    }
}
