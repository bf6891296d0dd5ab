//! Playing one straight run with the model, to see how it ends.

use crate::collision::Move;
use crate::collision::queries::Point;
use crate::explore::body::InDeepWater;
use crate::explore::climbing;
use crate::explore::pad::Pad;
use crate::explore::runner::{Ending, JUMPS_OVER, Runner, Stance};
use crate::explore::terrain::{Terrain, apart, moved};
use glam::Vec2;

/// As the walk climbs.
const RUNG: f32 = 16.0;
const MOST_RUNGS: usize = 500;
/// He has come to a stop once he has stayed in one place for this many frames.
const PATIENCE: usize = 6;

/// What he did on a run.
#[derive(Debug, Clone)]
pub(super) struct Trial {
    pub runner: Runner,
    pub has_arrived: bool,
    pub ending: Option<Ending>,
    pub has_jumped: bool,
    pub has_dropped: bool,
    /// From the ground or the water; a grab at the end of a jump is part of the jump.
    pub has_climbed: bool,
    pub has_swum: bool,
    /// The lowest that he has stood.
    pub lowest: f32,
}

/// Him at rest on the floor below `p`, or afloat above that floor.
pub(super) fn at_rest(terrain: &Terrain, p: Point) -> Option<Runner> {
    let floor = terrain.world.floor(p, terrain.moving).map(|floor| floor.y);
    let surface = terrain.world.water(p, None, terrain.moving);
    let deep = surface.filter(|surface| floor.is_none_or(|floor| surface - floor > terrain.body.deep_water));
    let (y, stance) = match (deep, terrain.body.in_deep_water) {
        (Some(surface), InDeepWater::Swims(swimming)) => {
            (floor.unwrap_or(f32::MIN).max(surface - swimming.floats_at), Stance::Water)
        }
        _ => (floor?, Stance::Ground),
    };
    Some(Runner::new(terrain, [p[0], y, p[2]], stance, None))
}

/// Him as far up a ladder or vines as he gets: on the floor at the top, or still holding on.
pub(super) fn climb_up(terrain: &Terrain, mut climber: Runner) -> Runner {
    for _ in 0..MOST_RUNGS {
        match climbing::climb(terrain, &climber, RUNG, 0.0).filter(|_| climber.stance == Stance::Climbing) {
            Some(higher) => climber = higher,
            None => break,
        }
    }
    climber
}

impl Trial {
    /// Runs, jogs or walks him for at most `frames`, and takes every ledge and ladder that he meets. Whenever he is not in
    /// the air, `steer` gives his heading, or `None` if he has arrived.
    pub fn run(
        terrain: &Terrain,
        start: Runner,
        pace: Move,
        frames: usize,
        steer: impl Fn(&Runner) -> Option<Vec2>,
    ) -> Self {
        let mut pad = Pad::of(pace, start.heading, false);
        let mut trial = Self {
            runner: start.under_way(terrain, &pad),
            has_arrived: false,
            ending: None,
            has_jumped: false,
            has_dropped: false,
            has_climbed: false,
            has_swum: false,
            lowest: start.position[1],
        };
        let (mut last_place, mut still) = (start.position, 0);
        for _ in 0..frames {
            if trial.runner.stance != Stance::Air {
                trial.lowest = trial.lowest.min(trial.runner.position[1]);
                let Some(heading) = steer(&trial.runner) else { return Self { has_arrived: true, ..trial } };
                (trial.runner.heading, pad.heading) = (heading, heading);
            }
            trial.frame(terrain, &pad);
            (last_place, still) = match apart(last_place, trial.runner.position) < 1.0 {
                true => (last_place, still + 1),
                false => (trial.runner.position, 0),
            };
            if trial.ending.is_some() || trial.runner.stance == Stance::Climbing || still > PATIENCE {
                break;
            }
        }
        trial
    }

    fn frame(&mut self, terrain: &Terrain, pad: &Pad) {
        let runner = &mut self.runner;
        let was_on_ground = runner.stance == Stance::Ground;
        self.ending = runner.frame(terrain, pad);
        let has_left = was_on_ground && runner.stance == Stance::Air && runner.height_above_floor() > JUMPS_OVER;
        self.has_jumped |= has_left && runner.velocity_y > 0.0;
        self.has_dropped |= has_left;
        self.has_swum |= runner.stance == Stance::Water;
        let Some(wall) = runner.wall_ahead.filter(|_| self.ending.is_none()) else { return };
        if let Some(way) = climbing::way_on(terrain, wall, runner) {
            self.has_climbed |= way.stance == Stance::Climbing;
            *runner = Runner { heading: runner.heading, ..climb_up(terrain, way) };
        } else if let Some(ledge) = runner.ledge_ahead(terrain).filter(|_| runner.stance != Stance::Air) {
            self.has_climbed = true;
            runner.take(ledge, terrain);
        }
    }
}

/// How far above `feet` the ceiling is, if it is nearer than `within`.
pub(super) fn headroom(terrain: &Terrain, feet: Point, within: f32) -> Option<f32> {
    let from = moved(feet, Vec2::ZERO, 1.0);
    terrain.world.ceiling(from, within - 1.0, terrain.moving).map(|hit| hit.y + within - 1.0 - feet[1])
}
