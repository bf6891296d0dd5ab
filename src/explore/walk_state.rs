//! A walk under way: every place that the player can reach, and the moves between them.
//!
//! He first goes everywhere that he can by running, and only then tries the weak spots that he has come upon. Each
//! batch of moves is played on all cores, and its outcomes are taken in by one, in the batch's own order. So the result
//! is the same on any number of threads.

use super::bins::{Bin, Bins};
use super::outcome::{Clip, Fall};
use super::probes::{Edges, Gap, SpotKey, WeakSpot};
use super::runner::{Ending, Runner, Stance};
use super::scout::{Feat, Report, Scout};
use super::terrain::{Terrain, apart};
use crate::collision::Move;
use crate::collision::queries::Point;
use glam::Vec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::atomic::AtomicBool;

/// So many places, or weak spots, are taken at a time.
const PLACES_IN_A_BATCH: usize = 4096;
const SPOTS_IN_A_BATCH: usize = 512;
const PLACES_IN_A_JOB: usize = 16;

pub(super) type PlaceId = u32;

/// Where he stands for a whole bin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub position: Point,
    pub heading: Vec2,
    pub stance: Stance,
    pub room: Option<u8>,
    /// He can start here, or leave the level from here.
    pub is_way_out: bool,
    /// A run from here brings him to the front of a wall.
    pub is_by_a_wall: bool,
}

/// Something that happened on a move from a place.
#[derive(Debug, Clone, Copy)]
pub(super) struct FromPlace<T> {
    pub place: PlaceId,
    pub what: T,
}

/// A weak spot, and him where he came upon it.
#[derive(Clone, Copy)]
struct Probe {
    spot: WeakSpot,
    from: Place,
}

/// What is new in a report, as far as one thread can tell.
enum Discovery {
    Place(Bin, Place, Option<Feat>),
    Left(Ending),
    Fell(Fall),
    Clipped(Clip),
    WeakSpot(SpotKey, Probe),
}

#[derive(Default)]
struct JobResult {
    /// Where he has stepped to in each bin, and whether that is by a wall.
    centred: Vec<FromPlace<(Point, bool)>>,
    discoveries: Vec<FromPlace<Discovery>>,
    walks: Vec<[PlaceId; 2]>,
    frames: u64,
}

pub(super) struct WalkState<'a> {
    pub terrain: &'a Terrain<'a>,
    pub bins: Bins,
    edges: Edges,
    pub places: Vec<Place>,
    pub in_bin: FxHashMap<Bin, PlaceId>,
    /// These are in no bin, and lead only to the place that is.
    pub starts: Vec<PlaceId>,
    /// From one place to another, by plain running, swimming or climbing.
    pub walks: Vec<[PlaceId; 2]>,
    pub feats: Vec<([PlaceId; 2], Feat)>,
    pub falls: Vec<FromPlace<Fall>>,
    pub clips: Vec<FromPlace<Clip>>,
    pub exits_taken: Vec<FromPlace<u8>>,
    pub gaps: Vec<Gap>,
    pub stood_on: Vec<AtomicBool>,
    pub frames: u64,
    /// The places from this one on have not been left yet.
    next_place: usize,
    spots_to_try: BTreeMap<SpotKey, FromPlace<Probe>>,
    spots_taken: FxHashSet<SpotKey>,
    /// Those that lead only to where he has been.
    spots_put_off: Vec<FromPlace<Probe>>,
}

impl Place {
    pub fn runner(&self, terrain: &Terrain) -> Runner {
        Runner { heading: self.heading, ..Runner::new(terrain, self.position, self.stance, self.room) }
    }

    fn of(&Runner { position, heading, stance, room, .. }: &Runner) -> Self {
        Self { position, heading, stance, room, is_way_out: false, is_by_a_wall: false }
    }
}

impl Probe {
    /// Of those who come upon a spot, the nearest tries it, whoever came first.
    fn is_nearer_than(&self, other: &Self) -> bool {
        let order = |probe: &Self| (apart(probe.from.position, probe.spot.position()), probe.from.position);
        order(self) < order(other)
    }
}

impl<'a> WalkState<'a> {
    pub fn new(terrain: &'a Terrain<'a>, bins: Bins, edges: Edges) -> Self {
        Self {
            terrain,
            bins,
            edges,
            places: Vec::new(),
            in_bin: FxHashMap::default(),
            starts: Vec::new(),
            walks: Vec::new(),
            feats: Vec::new(),
            falls: Vec::new(),
            clips: Vec::new(),
            exits_taken: Vec::new(),
            gaps: Vec::new(),
            stood_on: terrain.world.faces.iter().map(|_| AtomicBool::new(false)).collect(),
            frames: 0,
            next_place: 0,
            spots_to_try: BTreeMap::new(),
            spots_taken: FxHashSet::default(),
            spots_put_off: Vec::new(),
        }
    }

    pub fn position(&self, place: PlaceId) -> Point {
        self.places[place as usize].position
    }

    pub fn place_of(&self, runner: &Runner) -> Option<PlaceId> {
        self.in_bin.get(&self.bins.at(runner.position, runner.stance)).copied()
    }

    pub fn start_at(&mut self, runner: &Runner) {
        let start = self.places.len() as PlaceId;
        self.places.push(Place { is_way_out: true, ..Place::of(runner) });
        self.starts.push(start);
        let in_its_bin = self.add_place(self.bins.at(runner.position, runner.stance), Place::of(runner));
        self.walks.extend([[start, in_its_bin], [in_its_bin, start]]);
    }

    /// Plays the moves from some of the places that are left, or else at some weak spots. `false` if there are none.
    pub fn next_batch(&mut self) -> bool {
        let first = self.next_place;
        self.next_place = self.places.len().min(first + PLACES_IN_A_BATCH);
        if first < self.next_place {
            let jobs = self.places[first..self.next_place].par_chunks(PLACES_IN_A_JOB).enumerate();
            let results = jobs.map(|(job, places)| self.leave(first + job * PLACES_IN_A_JOB, places)).collect();
            self.take_in(results);
            return true;
        }
        let mut probes = Vec::new();
        while let Some((key, probe)) = self.spots_to_try.pop_first() {
            self.spots_taken.insert(key);
            if let WeakSpot::Gap(gap) = probe.what.spot {
                self.gaps.push(gap);
            }
            match probe.what.spot.far_side(self.terrain).is_some_and(|beyond| self.has_reached(beyond)) {
                true => self.spots_put_off.push(probe),
                false => probes.push(probe),
            }
            let is_last_of_its_kind = self.spots_to_try.first_key_value().is_none_or(|(next, _)| next[0] != key[0]);
            if probes.len() == SPOTS_IN_A_BATCH || (is_last_of_its_kind && !probes.is_empty()) {
                break;
            }
        }
        self.try_spots(&probes)
    }

    /// He tries all that he has put off in the places that he cannot leave, and everything in those that are `tight`.
    /// `false` if he has already.
    pub fn try_to_escape(&mut self, is_free: &[bool], tight: impl Iterator<Item = PlaceId>) -> bool {
        let mut probes: Vec<_> = self.spots_put_off.extract_if(.., |probe| !is_free[probe.place as usize]).collect();
        for place in tight {
            let from = self.places[place as usize];
            let spot = WeakSpot::Wedge(from.position);
            probes
                .extend(self.spots_taken.insert(spot.key()).then_some(FromPlace { place, what: Probe { spot, from } }));
        }
        self.try_spots(&probes)
    }

    fn scout(&self) -> Scout<'_> {
        let (reports, touched, mounted) = Default::default();
        Scout {
            terrain: self.terrain,
            bins: &self.bins,
            stood_on: &self.stood_on,
            reports,
            frames: 0,
            touched,
            mounted,
        }
    }

    fn leave(&self, first: usize, places: &[Place]) -> JobResult {
        let (mut scout, mut result) = (self.scout(), JobResult::default());
        for (place, id) in
            places.iter().zip(first as PlaceId..).filter(|(_, id)| self.starts.binary_search(id).is_err())
        {
            let runner = scout.centred(place.runner(self.terrain));
            scout.all_from(runner);
            result.centred.push(FromPlace { place: id, what: (runner.position, !scout.touched.is_empty()) });
            let bin = self.bins.at(place.position, place.stance);
            self.edges
                .near(self.terrain, bin, &runner, |spot, there| scout.reports.push(Report::WeakSpot(spot, there)));
            self.sift(id, &mut scout, &mut result);
        }
        JobResult { frames: scout.frames, ..result }
    }

    fn try_spots(&mut self, probes: &[FromPlace<Probe>]) -> bool {
        let try_spot = |&FromPlace { place, what: Probe { spot, from } }: &FromPlace<Probe>| {
            let (mut scout, mut result) = (self.scout(), JobResult::default());
            spot.try_from(&mut scout, &from.runner(self.terrain));
            self.sift(place, &mut scout, &mut result);
            JobResult { frames: scout.frames, ..result }
        };
        self.take_in(probes.par_iter().map(try_spot).collect());
        !probes.is_empty()
    }

    /// Leaves out of a scout's reports what is known already.
    fn sift(&self, place: PlaceId, scout: &mut Scout, result: &mut JobResult) {
        let first_walk = result.walks.len();
        for report in scout.reports.drain(..) {
            let what = match report {
                Report::Reached(runner, feat) => {
                    let bin = self.bins.at(runner.position, runner.stance);
                    match self.in_bin.get(&bin) {
                        Some(&to) if to == place || result.walks[first_walk..].contains(&[place, to]) => continue,
                        Some(&to) if feat.is_none() => {
                            result.walks.push([place, to]);
                            continue;
                        }
                        _ => Discovery::Place(bin, Place::of(&runner), feat),
                    }
                }
                Report::WeakSpot(spot, runner) => match spot.key() {
                    key if self.spots_taken.contains(&key) => continue,
                    key => Discovery::WeakSpot(key, Probe { spot, from: Place::of(&runner) }),
                },
                Report::Left(ending) => Discovery::Left(ending),
                Report::Fell(fall) => Discovery::Fell(fall),
                Report::Clipped(clip) => Discovery::Clipped(clip),
            };
            result.discoveries.push(FromPlace { place, what });
        }
    }

    fn take_in(&mut self, results: Vec<JobResult>) {
        for JobResult { centred, discoveries, walks, frames } in results {
            self.frames += frames;
            self.walks.extend(walks);
            for FromPlace { place, what } in centred {
                let place = &mut self.places[place as usize];
                (place.position, place.is_by_a_wall) = what;
            }
            discoveries.into_iter().for_each(|discovery| self.add(discovery));
        }
    }

    fn add(&mut self, FromPlace { place, what }: FromPlace<Discovery>) {
        match what {
            Discovery::Place(bin, new, feat) => {
                let ends = [place, self.add_place(bin, new)];
                match feat {
                    Some(feat) => self.feats.push((ends, feat)),
                    None => self.walks.push(ends),
                }
            }
            Discovery::Left(ending) => {
                self.places[place as usize].is_way_out = true;
                if let Ending::Exit(exit) = ending {
                    self.exits_taken.push(FromPlace { place, what: exit });
                }
            }
            Discovery::Fell(fall) => {
                self.places[place as usize].is_way_out = true;
                self.falls.push(FromPlace { place, what: fall });
            }
            Discovery::Clipped(clip) => self.clips.push(FromPlace { place, what: clip }),
            Discovery::WeakSpot(key, probe) => match self.spots_to_try.entry(key) {
                Entry::Vacant(spot) => drop(spot.insert(FromPlace { place, what: probe })),
                Entry::Occupied(mut known) if probe.is_nearer_than(&known.get().what) => {
                    known.insert(FromPlace { place, what: probe });
                }
                Entry::Occupied(_) => {}
            },
        }
    }

    fn add_place(&mut self, bin: Bin, place: Place) -> PlaceId {
        let id = *self.in_bin.entry(bin).or_insert(self.places.len() as PlaceId);
        if id as usize == self.places.len() {
            self.places.push(place);
        }
        id
    }

    /// The places from which he opens a door, and where it leaves him.
    pub fn ways_through_doors(&self) -> impl Iterator<Item = [PlaceId; 2]> {
        self.feats.iter().filter(|(_, feat)| feat.attempt.kind == Move::Door).map(|&(ends, _)| ends)
    }

    /// Whether he gets to about this point by any move.
    pub fn has_reached(&self, p: Point) -> bool {
        let around = [[0.0, 0.0], [6.0, 0.0], [-6.0, 0.0], [0.0, 6.0], [0.0, -6.0]];
        let near = around.into_iter().flat_map(|[x, z]| [0.0, -10.0, 10.0].map(|y| [p[0] + x, p[1] + y, p[2] + z]));
        near.flat_map(|p| [Stance::Ground, Stance::Water].map(|stance| self.bins.at(p, stance)))
            .any(|bin| self.in_bin.contains_key(&bin))
    }
}
