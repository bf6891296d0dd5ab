//! A whole exploration: where it starts, how long it may go on, and what it has found.

use super::bins::{Bins, OpenSide};
use super::body::Body;
use super::coverage::{self, Coverage};
use super::falls::FallClassifier;
use super::findings::findings;
use super::pad::Pad;
use super::probes::Edges;
use super::reach::out_of_reach;
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, direction, moved};
use super::traps::Traps;
use super::walk_state::WalkState;
use crate::Result;
use crate::collision::queries::Point;
use crate::collision::{Finding, Move, Rule};
use crate::level::{Door, Scene, playable};

/// The walk is cut short at this many places, which take about 200 MB.
pub const MOST_PLACES: usize = 1_200_000;
/// Or after this many frames of play, which is what bounds its time.
const MOST_FRAMES: u64 = 150_000_000;
/// From a start he has landed, or come up in the water, within so many frames.
const LONGEST_ARRIVAL: usize = 1500;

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
    pub indoor_rooms: Vec<u8>,
    /// The starts are all that the scene has, so the walk can say which findings of the rules he never comes near.
    pub has_every_start: bool,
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
                doors.extend(Some(door.clone()).filter(|door| !doors.contains(door)));
            }
        }
        // A room that is indoors in only some headers is walked as the faster one.
        let mut indoor_rooms: Vec<u8> = (0..=u8::MAX).filter(|_| !starts.is_empty()).collect();
        for header in playable(&scene.level, scene.engine()) {
            indoor_rooms.retain(|room| header.indoor_rooms.contains(room));
        }
        let (last_start, has_every_start, speed) = Default::default();
        Self {
            scene,
            starts,
            last_start,
            doors,
            indoor_rooms,
            has_every_start,
            body,
            speed,
            most_places: MOST_PLACES,
            is_plain: false,
        }
    }

    /// `goes_on` is told the number of places so far, many times a second. If it says no, the result is `None`.
    pub fn explore(self, goes_on: &mut dyn FnMut(usize) -> bool) -> Result<Option<WalkResult>> {
        if self.starts.is_empty() && self.last_start.is_none() {
            bail!("it has no spawn to start from");
        }
        let (world, of_the_rules) = rayon::join(
            || if self.is_plain { self.scene.world() } else { self.scene.world().tiled() },
            || self.scene.rule_findings(),
        );
        let terrain = Terrain {
            indoor_rooms: &self.indoor_rooms,
            sprint: self.speed,
            ..Terrain::new(&world, &self.scene.moving, &self.doors, self.body)
        };
        let open_sides = OpenSide::all(&terrain);
        let bins = if self.is_plain { Bins::small() } else { Bins::fitted_to(&terrain, &open_sides) };
        let edges = Edges::along(&open_sides, &bins);
        let mut walk = WalkState::new(&terrain, bins, edges);
        let arrivals: Vec<Runner> = self.starts.iter().filter_map(|start| arrive(&terrain, start)).collect();
        let mut last_arrival = self.last_start.and_then(|start| arrive(&terrain, &start));
        let starts = arrivals.len() + usize::from(last_arrival.is_some());
        if starts == 0 {
            bail!("there is no floor or water below any start");
        }
        arrivals.iter().for_each(|runner| walk.start_at(runner));

        let traps = loop {
            if !walk.next_batch() {
                let traps = Traps::of(&walk);
                if !walk.try_to_escape(&traps.is_free, traps.tight_places()) {
                    match last_arrival.take() {
                        Some(runner) if !walk.has_reached(runner.position) => walk.start_at(&runner),
                        _ => break Some(traps.merged(&walk)),
                    }
                }
            }
            if !goes_on(walk.places.len()) {
                return Ok(None);
            }
            if walk.places.len() > self.most_places || walk.frames > MOST_FRAMES {
                break None;
            }
        };

        let is_cut_short = traps.is_none();
        let judge = || {
            let classifier = FallClassifier::new(&self.scene, &world, &of_the_rules);
            let (findings, outlands) = findings(&walk, &classifier, traps.as_deref());
            let suspects = if self.has_every_start && !is_cut_short { &of_the_rules[..] } else { &[] };
            (out_of_reach(&walk, &outlands, suspects, &findings), findings)
        };
        let ((out_of_reach, findings), coverage) = rayon::join(judge, || coverage::of_walk(&walk));
        Ok(Some(WalkResult {
            body: self.body,
            findings,
            coverage,
            out_of_reach,
            starts,
            places: walk.places.len(),
            frames: walk.frames,
            is_cut_short,
        }))
    }
}

/// Him where he lands below a start. A spawn often lies on the exit that leads back, and the game walks him off that.
fn arrive(terrain: &Terrain, start: &Start) -> Option<Runner> {
    let pad = Pad::of(Move::Wait, direction(start.yaw), false);
    (0..20).find_map(|steps| {
        let position = moved(start.position, pad.heading * (steps as f32 * 15.0), 0.0);
        let mut runner = Runner::new(terrain, position, Stance::Air, start.room);
        for _ in 0..LONGEST_ARRIVAL {
            let (height, ending) = (runner.position[1], runner.frame(terrain, &pad));
            let is_afloat = runner.stance == Stance::Water && (runner.position[1] - height).abs() < 0.5;
            match ending {
                Some(Ending::Exit(_)) => return None,
                Some(_) => break,
                None if is_afloat || runner.stance == Stance::Ground => return Some(Some(runner)),
                None => {}
            }
        }
        Some(None)
    })?
}
