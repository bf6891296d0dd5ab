//! A whole exploration: where it starts, how long it may go on, and what it has found.

use super::bins::Bins;
use super::body::Body;
use super::coverage::{self, Coverage};
use super::falls::FallClassifier;
use super::outcome::MoveOutcome;
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, direction, moved};
use super::walk_state::WalkState;
use super::{clips, exits, leaks, traps};
use crate::Result;
use crate::collision::queries::Point;
use crate::collision::{Finding, Rule};
use crate::level::{Door, Scene, playable};

/// The walk is cut short at this many places, which take about 200 MB.
pub const MOST_PLACES: usize = 1_200_000;
/// Or after this many frames of play, which is what bounds its time.
const MOST_FRAMES: u64 = 150_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Start {
    pub position: Point,
    pub yaw: i16,
    /// If it is not known, the water of every room counts.
    pub room: Option<u8>,
}

/// What to explore, and how.
#[derive(Debug, Clone)]
pub struct Walk {
    pub scene: Scene,
    pub starts: Vec<Start>,
    /// He starts here only once all else is done, and only if that has not brought him here. So where a running game's
    /// player happens to stand changes no finding.
    pub last_start: Option<Start>,
    pub doors: Vec<Door>,
    pub body: Body,
    /// A speed to try besides the body's own.
    pub speed: Option<f32>,
    pub most_places: usize,
    /// The game's own lists and small bins everywhere, for the benchmark to compare with.
    pub is_plain: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WalkResult {
    pub body: Body,
    /// Leaks, clips, traps and unreachable exits, in that order.
    pub findings: Vec<Finding>,
    /// The floor that he has stood on, or swum over.
    pub coverage: Coverage,
    /// The rule and position of each finding of the rules that he never comes near.
    pub out_of_reach: Vec<(Rule, Point)>,
    /// How many starts he came to rest from.
    pub starts: usize,
    pub places: usize,
    pub frames: u64,
    /// The budget ran out, so there may be more leaks and clips, and traps and exits were not judged.
    pub is_cut_short: bool,
}

impl Walk {
    /// From the spawns of the headers in which the player is free to move, with the doors of those.
    pub fn new(scene: Scene, body: Body) -> Self {
        let (mut starts, mut doors) = (Vec::new(), Vec::new());
        for header in playable(&scene.level, scene.engine()) {
            for spawn in header.spawns.iter().flatten() {
                let start = Start { position: spawn.position.map(f32::from), yaw: spawn.yaw, room: spawn.room };
                starts.extend(Some(start).filter(|start| !starts.contains(start)));
            }
            for door in header.doors.iter().flatten() {
                doors.extend(Some(*door).filter(|door| !doors.contains(door)));
            }
        }
        Self { scene, starts, last_start: None, doors, body, speed: None, most_places: MOST_PLACES, is_plain: false }
    }

    /// `goes_on` is told the number of places so far, many times a second. If it says no, the result is `None`.
    pub fn explore(self, goes_on: &mut dyn FnMut(usize) -> bool) -> Result<Option<WalkResult>> {
        if self.starts.is_empty() && self.last_start.is_none() {
            bail!("it has no spawn to start from");
        }
        let world = if self.is_plain { self.scene.world() } else { self.scene.world().tiled() };
        let terrain = Terrain::new(&world, &self.scene.moving, &self.doors, self.body);
        let bins = if self.is_plain { Bins::small() } else { Bins::fitted_to(&terrain) };
        let mut walk = WalkState::new(&terrain, bins, self.speed);
        let arrivals: Vec<Runner> = self.starts.iter().filter_map(|start| arrive(&walk, start)).collect();
        let mut last_arrival = self.last_start.and_then(|start| arrive(&walk, &start));
        let starts = arrivals.len() + usize::from(last_arrival.is_some());
        if starts == 0 {
            bail!("there is no floor or water below any start");
        }
        arrivals.iter().for_each(|runner| walk.start_at(runner));

        let mut is_cut_short = false;
        while !is_cut_short {
            if !walk.next_wave() {
                match last_arrival.take() {
                    Some(runner) if !walk.has_been_at(&runner) => walk.start_at(&runner),
                    _ => break,
                }
            }
            if !goes_on(walk.places.len()) {
                return Ok(None);
            }
            is_cut_short = walk.places.len() > self.most_places || walk.frames > MOST_FRAMES;
        }

        let mut findings = leaks::findings(&walk, &FallClassifier::new(&self.scene, &world));
        findings.extend(clips::findings(&walk, &findings));
        if !is_cut_short {
            findings.extend(traps::findings(&walk));
            findings.extend(exits::findings(&walk));
        }
        Ok(Some(WalkResult {
            body: self.body,
            findings,
            coverage: coverage::of_walk(&walk),
            out_of_reach: Vec::new(),
            starts,
            places: walk.places.len(),
            frames: walk.frames,
            is_cut_short,
        }))
    }
}

/// Him at rest below a start. A spawn often lies on the exit that leads back, and the game walks him off that.
fn arrive(walk: &WalkState, start: &Start) -> Option<Runner> {
    let terrain = walk.terrain;
    (0..20).find_map(|steps| {
        let position = moved(start.position, direction(start.yaw) * (steps as f32 * 15.0), 0.0);
        let mut runner = Runner::new(terrain, position, Stance::Air, start.room);
        let is_on_an_exit = matches!(runner.frame(terrain), Some(Ending::Exit(_)));
        let mut mover = walk.mover();
        mover.settle(runner);
        match mover.outcomes.pop() {
            _ if is_on_an_exit => None,
            Some(MoveOutcome::Reached(runner)) => Some(Some(runner)),
            Some(MoveOutcome::Left(Ending::Exit(_))) => None,
            _ => Some(None),
        }
    })?
}
