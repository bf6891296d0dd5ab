//! A walk under way: every place that the player can reach, the nearest first, and the moves between them.
//!
//! Each wave's moves are played on all cores, and their outcomes are taken in by one, in the wave's own order. So the
//! result is the same on any number of threads.

use super::bins::{Bin, Bins};
use super::moves::{Attempt, Mover, headings};
use super::outcome::{Clip, Fall, MoveOutcome, Pace};
use super::probes::WeakSpot;
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, apart};
use crate::collision::queries::Point;
use glam::Vec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

/// Places whose routes differ by less than this in length are in one wave.
const WAVE: f32 = 48.0;
const TASKS_PER_JOB: usize = 16;
/// Falls that leave the floor within this of each other are one.
const SAME_FALL: f32 = 24.0;

pub(super) type PlaceId = u32;

/// The first position that he reached in a bin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub position: Point,
    pub heading: Vec2,
    pub stance: Stance,
    pub room: Option<u8>,
    /// He can start here, or leave the level from here.
    pub is_way_out: bool,
    /// The place before it on the shortest route known; itself for a start.
    pub parent: PlaceId,
    pub route_length: f32,
}

/// Something that happened on a move from a place.
#[derive(Debug, Clone, Copy)]
pub(super) struct FromPlace<T> {
    pub place: PlaceId,
    pub what: T,
}

/// A weak spot, and him where he came upon it.
struct Probe {
    spot: WeakSpot,
    runner: Runner,
}

enum WaveTask {
    Moves(PlaceId),
    Probe(FromPlace<Box<Probe>>),
}

/// What is new in an outcome, as far as one thread can tell.
enum Discovery {
    Place(Bin, Place),
    Left(Ending),
    Fell(Fall),
    Clipped(Clip),
    WeakSpot(Box<Probe>),
}

#[derive(Default)]
struct JobResult {
    discoveries: Vec<FromPlace<Discovery>>,
    moves: Vec<[PlaceId; 2]>,
    frames: u64,
}

pub(super) struct WalkState<'a> {
    pub terrain: &'a Terrain<'a>,
    pub bins: Bins,
    /// A speed to try besides his own.
    faster: Option<f32>,
    pub places: Vec<Place>,
    pub in_bin: FxHashMap<Bin, PlaceId>,
    /// From one place to another.
    pub moves: Vec<[PlaceId; 2]>,
    pub falls: Vec<FromPlace<Fall>>,
    pub clips: Vec<FromPlace<Clip>>,
    pub exits_taken: FxHashSet<u8>,
    pub stood_on: Vec<AtomicBool>,
    pub frames: u64,
    waves: BTreeMap<u32, Vec<WaveTask>>,
    wave: u32,
    weak_spots: FxHashSet<[i32; 4]>,
    fall_at: FxHashMap<[i32; 3], usize>,
    clip_at: FxHashMap<(usize, bool, Bin), usize>,
}

impl Place {
    pub fn runner(&self, terrain: &Terrain) -> Runner {
        Runner { heading: self.heading, ..Runner::new(terrain, self.position, self.stance, self.room) }
    }

    fn of(runner: &Runner, parent: PlaceId, route_length: f32) -> Self {
        let Runner { position, heading, stance, room, .. } = *runner;
        Self { position, heading, stance, room, is_way_out: false, parent, route_length }
    }
}

impl<'a> WalkState<'a> {
    pub fn new(terrain: &'a Terrain<'a>, bins: Bins, faster: Option<f32>) -> Self {
        Self {
            terrain,
            bins,
            faster,
            places: Vec::new(),
            in_bin: FxHashMap::default(),
            moves: Vec::new(),
            falls: Vec::new(),
            clips: Vec::new(),
            exits_taken: FxHashSet::default(),
            stood_on: terrain.world.faces.iter().map(|_| AtomicBool::new(false)).collect(),
            frames: 0,
            waves: BTreeMap::new(),
            wave: 0,
            weak_spots: FxHashSet::default(),
            fall_at: FxHashMap::default(),
            clip_at: FxHashMap::default(),
        }
    }

    pub fn mover(&self) -> Mover<'_> {
        Mover { terrain: self.terrain, bins: &self.bins, stood_on: &self.stood_on, outcomes: Vec::new(), frames: 0 }
    }

    pub fn has_been_at(&self, runner: &Runner) -> bool {
        self.in_bin.contains_key(&self.bins.at(runner.position, runner.stance))
    }

    pub fn start_at(&mut self, runner: &Runner) {
        let start = Place::of(runner, self.places.len() as PlaceId, 0.0);
        let id = self.add_place(self.bins.at(runner.position, runner.stance), start);
        self.places[id as usize].is_way_out = true;
    }

    /// Plays the moves of the nearest places that are left. `false` if there are none.
    pub fn next_wave(&mut self) -> bool {
        let Some((wave, tasks)) = self.waves.pop_first() else { return false };
        self.wave = wave;
        let results: Vec<JobResult> = tasks.par_chunks(TASKS_PER_JOB).map(|tasks| self.play(tasks)).collect();
        for JobResult { discoveries, moves, frames } in results {
            self.frames += frames;
            self.moves.extend(moves);
            discoveries.into_iter().for_each(|discovery| self.take_in(discovery));
        }
        true
    }

    fn play(&self, tasks: &[WaveTask]) -> JobResult {
        let (mut mover, mut result, mut spots) = (self.mover(), JobResult::default(), Vec::new());
        for task in tasks {
            let place = match task {
                WaveTask::Moves(place) => {
                    self.play_moves_from(&mut mover, self.places[*place as usize].runner(self.terrain));
                    *place
                }
                WaveTask::Probe(FromPlace { place, what }) => {
                    what.spot.try_from(&mut mover, what.runner, self.faster);
                    *place
                }
            };
            let first_move = result.moves.len();
            for outcome in mover.outcomes.drain(..) {
                let what = match outcome {
                    MoveOutcome::Reached(runner) => {
                        let bin = self.bins.at(runner.position, runner.stance);
                        match self.in_bin.get(&bin) {
                            Some(&to) if to == place || result.moves[first_move..].contains(&[place, to]) => continue,
                            Some(&to) => {
                                result.moves.push([place, to]);
                                continue;
                            }
                            None => Discovery::Place(bin, self.place_after(place, &runner)),
                        }
                    }
                    MoveOutcome::Touched(runner) => {
                        WeakSpot::near(self.terrain, &runner, self.faster.is_some(), &mut spots);
                        let new = spots.drain(..).filter(|spot| !self.weak_spots.contains(&spot.key(&runner)));
                        result.discoveries.extend(new.map(|spot| FromPlace {
                            place,
                            what: Discovery::WeakSpot(Box::new(Probe { spot, runner })),
                        }));
                        continue;
                    }
                    MoveOutcome::Left(ending) => Discovery::Left(ending),
                    MoveOutcome::Fell(fall) => Discovery::Fell(fall),
                    MoveOutcome::Clipped(clip) => Discovery::Clipped(clip),
                };
                result.discoveries.push(FromPlace { place, what });
            }
        }
        JobResult { frames: mover.frames, ..result }
    }

    fn play_moves_from(&self, mover: &mut Mover, runner: Runner) {
        mover.all_from(runner);
        if let Some(speed) = self.faster.filter(|_| runner.stance == Stance::Ground) {
            headings(8).for_each(|heading| mover.run(Attempt::new(runner, heading, speed, Pace::Faster), 2));
        }
    }

    fn place_after(&self, parent: PlaceId, runner: &Runner) -> Place {
        let before = &self.places[parent as usize];
        Place::of(runner, parent, before.route_length + apart(before.position, runner.position))
    }

    fn take_in(&mut self, FromPlace { place, what }: FromPlace<Discovery>) {
        match what {
            Discovery::Place(bin, new) => {
                let to = self.add_place(bin, new);
                self.moves.push([place, to]);
            }
            Discovery::Left(ending) => {
                self.places[place as usize].is_way_out = true;
                if let Ending::Exit(exit) = ending {
                    self.exits_taken.insert(exit);
                }
            }
            Discovery::Fell(fall) => {
                self.places[place as usize].is_way_out = true;
                self.add_fall(FromPlace { place, what: fall });
            }
            Discovery::Clipped(clip) => {
                let key = (clip.wall, clip.falls_out, self.bins.at(clip.beyond, Stance::Ground));
                let index = *self.clip_at.entry(key).or_insert(self.clips.len());
                match self.clips.get_mut(index) {
                    Some(known) if clip.approach.pace < known.what.approach.pace => {
                        *known = FromPlace { place, what: clip }
                    }
                    Some(_) => {}
                    None => self.clips.push(FromPlace { place, what: clip }),
                }
            }
            Discovery::WeakSpot(what) if self.weak_spots.insert(what.spot.key(&what.runner)) => {
                self.waves.entry(self.wave + 1).or_default().push(WaveTask::Probe(FromPlace { place, what }));
            }
            Discovery::WeakSpot(_) => {}
        }
    }

    fn add_place(&mut self, bin: Bin, place: Place) -> PlaceId {
        let id = *self.in_bin.entry(bin).or_insert(self.places.len() as PlaceId);
        if id as usize == self.places.len() {
            self.places.push(place);
            let wave = ((place.route_length / WAVE) as u32).max(self.wave + 1);
            self.waves.entry(wave).or_default().push(WaveTask::Moves(id));
        }
        id
    }

    /// Of the falls at one spot, only the easiest to repeat is kept.
    fn add_fall(&mut self, fall: FromPlace<Fall>) {
        let key = fall.what.rim().map(|v| (v / SAME_FALL).floor() as i32);
        let index = *self.fall_at.entry(key).or_insert(self.falls.len());
        match self.falls.get_mut(index) {
            Some(known) if fall.what.difficulty() < known.what.difficulty() => *known = fall,
            Some(_) => {}
            None => self.falls.push(fall),
        }
    }

    /// The positions from a start to a place, and then `ending`, less those that lie on a straight line.
    pub fn route(&self, to: PlaceId, ending: &[Point]) -> Vec<Point> {
        let parent = |&id: &PlaceId| Some(self.places[id as usize].parent).filter(|&parent| parent != id);
        let mut points: Vec<Point> =
            std::iter::successors(Some(to), parent).map(|id| self.places[id as usize].position).collect();
        points.reverse();
        let mut route: Vec<Point> = Vec::new();
        for point in points {
            if let [.., a, b] = route[..]
                && apart(a, b) + apart(b, point) - apart(a, point) < 0.05
            {
                route.pop();
            }
            route.push(point);
        }
        route.extend(ending);
        route.dedup_by(|next, last| apart(*last, *next) < 0.01);
        route.into_iter().map(|point| point.map(|v| (v * 100.0).round() / 100.0 + 0.0)).collect()
    }

    /// Whether he gets to about this point by any move.
    pub fn has_reached(&self, p: Point) -> bool {
        let around = [[0.0, 0.0], [6.0, 0.0], [-6.0, 0.0], [0.0, 6.0], [0.0, -6.0]];
        let near = around.into_iter().flat_map(|[x, z]| [-10.0, 0.0, 10.0].map(|y| [p[0] + x, p[1] + y, p[2] + z]));
        near.flat_map(|p| [Stance::Ground, Stance::Water].map(|stance| self.bins.at(p, stance)))
            .any(|bin| self.in_bin.contains_key(&bin))
    }
}
