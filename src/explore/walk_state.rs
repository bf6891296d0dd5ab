//! A walk under way: every place that the player can reach, and the moves between them.
//!
//! He first goes everywhere that he can by running, and through doors. Then he tries the weak spots that he has come
//! upon, and last the hookshot, lifts and teleporters. Each batch of moves is played on all cores, and its outcomes are
//! taken in by one, in the batch's own order. So the result is the same on any number of threads.

use super::bins::{Bin, Bins};
use super::off_mesh::OffMeshLink;
use super::outcome::{Clip, Fall};
use super::probes::{Edges, Gap, SpotKey, WeakSpot};
use super::runner::{Ending, Runner, Stance};
use super::scout::{Feat, Report, Scout, Way};
use super::terrain::{Terrain, apart, level};
use super::trail::{Recall, TryKey};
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
/// Places are looked up in squares of this size.
const SQUARE: f32 = 128.0;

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
pub(super) struct Probe {
    pub spot: WeakSpot,
    pub from: Place,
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
    centred: Vec<FromPlace<(Runner, bool)>>,
    discoveries: Vec<FromPlace<Discovery>>,
    walks: Vec<[PlaceId; 2]>,
    frames: u64,
    frames_recalled: u64,
}

impl JobResult {
    fn with_frames_of(self, scout: &Scout) -> Self {
        Self { frames: scout.frames, frames_recalled: scout.frames_recalled, ..self }
    }
}

pub(super) struct WalkState<'a> {
    pub terrain: &'a Terrain<'a>,
    pub recall: Option<&'a Recall<'a>>,
    pub bins: Bins,
    edges: Edges,
    pub places: Vec<Place>,
    pub in_bin: FxHashMap<Bin, PlaceId>,
    /// These are in no bin, and lead only to the place that is.
    pub starts: Vec<PlaceId>,
    /// Those of them that are at a landmark, each with its number.
    pub assumed_starts: Vec<(PlaceId, usize)>,
    /// From one place to another, by plain running, swimming or climbing.
    pub walks: Vec<[PlaceId; 2]>,
    pub feats: Vec<([PlaceId; 2], Feat)>,
    pub falls: Vec<FromPlace<Fall>>,
    pub clips: Vec<FromPlace<Clip>>,
    pub exits_taken: Vec<FromPlace<u8>>,
    pub gaps: Vec<Gap>,
    pub stood_on: Vec<AtomicBool>,
    pub frames: u64,
    pub frames_recalled: u64,
    /// The places from this one on have not been left yet.
    next_place: usize,
    /// The places that have been left, by their squares.
    squares: FxHashMap<[i32; 2], Vec<PlaceId>>,
    doors: OffMeshLinks,
    /// A place has the room that he first brings there, so where rooms change, a new one that takes a leap waits here
    /// until he has run on and opened the doors.
    landings: Vec<(PlaceId, Bin, Place, Feat)>,
    aids: OffMeshLinks,
    /// The places of traps from which he has tried the aids once more.
    retried: FxHashSet<PlaceId>,
    spots_to_try: BTreeMap<SpotKey, FromPlace<Probe>>,
    spots_taken: FxHashSet<SpotKey>,
    /// Those that lead only to where he has been.
    spots_put_off: Vec<FromPlace<Probe>>,
}

#[derive(Default)]
struct OffMeshLinks {
    links: Vec<OffMeshLink>,
    /// They have not been tried from the places from this one on.
    next_place: PlaceId,
}

impl Place {
    pub fn runner(&self, terrain: &Terrain) -> Runner {
        Runner { heading: self.heading, ..Runner::new(terrain, self.position, self.stance, self.room) }
    }

    pub fn of(&Runner { position, heading, stance, room, .. }: &Runner) -> Self {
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
    pub fn new(terrain: &'a Terrain<'a>, bins: Bins, edges: Edges, aids: Vec<OffMeshLink>) -> Self {
        Self {
            terrain,
            recall: None,
            bins,
            edges,
            places: Vec::new(),
            in_bin: FxHashMap::default(),
            starts: Vec::new(),
            assumed_starts: Vec::new(),
            walks: Vec::new(),
            feats: Vec::new(),
            falls: Vec::new(),
            clips: Vec::new(),
            exits_taken: Vec::new(),
            gaps: Vec::new(),
            stood_on: terrain.world.faces.iter().map(|_| AtomicBool::new(false)).collect(),
            frames: 0,
            frames_recalled: 0,
            next_place: 0,
            squares: FxHashMap::default(),
            doors: OffMeshLinks { links: OffMeshLink::doors(terrain), next_place: 0 },
            aids: OffMeshLinks { links: aids, next_place: 0 },
            landings: Vec::new(),
            retried: FxHashSet::default(),
            spots_to_try: BTreeMap::new(),
            spots_taken: FxHashSet::default(),
            spots_put_off: Vec::new(),
        }
    }

    pub fn position(&self, place: PlaceId) -> Point {
        self.places[place as usize].position
    }

    pub fn place_of(&self, runner: &Runner) -> Option<PlaceId> {
        self.place_at(runner.position, runner.stance)
    }

    pub fn place_at(&self, position: Point, stance: Stance) -> Option<PlaceId> {
        self.in_bin.get(&self.bins.at(position, stance)).copied()
    }

    /// Those that he has left and that are within `reach` of a point, seen from above.
    pub fn places_near(&self, p: Point, reach: f32) -> impl Iterator<Item = PlaceId> {
        let [first, last] = [-reach, reach].map(|offset| square(level(p) + offset));
        let squares = (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |z| [x, z]));
        let places = squares.filter_map(|square| self.squares.get(&square)).flatten().copied();
        places.filter(move |&place| level(self.position(place)).distance_squared(level(p)) < reach * reach)
    }

    /// `landmark` is the number of the one that he starts at, if it is not a spawn.
    pub fn start_at(&mut self, runner: &Runner, landmark: Option<usize>) {
        let start = self.places.len() as PlaceId;
        self.assumed_starts.extend(landmark.map(|landmark| (start, landmark)));
        self.places.push(Place { is_way_out: true, ..Place::of(runner) });
        self.starts.push(start);
        let in_its_bin = self.add_place(self.bins.at(runner.position, runner.stance), Place::of(runner));
        self.walks.extend([[start, in_its_bin], [in_its_bin, start]]);
    }

    /// Plays the moves from some of the places that are left, or else at some links or weak spots. `false` if there are none.
    pub fn next_batch(&mut self) -> bool {
        let first = self.next_place;
        self.next_place = self.places.len().min(first + PLACES_IN_A_BATCH);
        if first < self.next_place {
            let jobs = self.places[first..self.next_place].par_chunks(PLACES_IN_A_JOB).enumerate();
            let results = jobs.map(|(job, places)| self.leave(first + job * PLACES_IN_A_JOB, places)).collect();
            self.take_in(results);
            return true;
        }
        self.take_links(|walk| &mut walk.doors)
            || self.land()
            || self.try_next_spots()
            || self.take_links(|walk| &mut walk.aids)
    }

    fn land(&mut self) -> bool {
        let has_landings = !self.landings.is_empty();
        for (from, bin, place, feat) in std::mem::take(&mut self.landings) {
            let to = self.add_place(bin, place);
            self.feats.push(([from, to], feat));
        }
        has_landings
    }

    fn take_links(&mut self, which: fn(&mut Self) -> &mut OffMeshLinks) -> bool {
        let (OffMeshLinks { links, next_place }, end) = (std::mem::take(which(self)), self.places.len() as PlaceId);
        let has_new_places = next_place < end && !links.is_empty();
        if has_new_places {
            self.take_in(self.try_links(&links, |place| place >= next_place));
        }
        *which(self) = OffMeshLinks { links, next_place: end };
        has_new_places
    }

    fn try_links(&self, links: &[OffMeshLink], is_wanted: impl Fn(PlaceId) -> bool + Sync) -> Vec<JobResult> {
        let try_link = |link: &OffMeshLink| {
            let (mut scout, mut result) = (self.scout(), JobResult::default());
            for approach in link.approaches(self, &is_wanted) {
                let mut takes_it =
                    |&place: &PlaceId| link.take(&mut scout, &self.places[place as usize].runner(self.terrain));
                if let Some(place) = approach.into_iter().find(&mut takes_it) {
                    self.sift(place, &mut scout, &mut result);
                }
            }
            result.with_frames_of(&scout)
        };
        links.par_iter().map(try_link).collect()
    }

    fn try_next_spots(&mut self) -> bool {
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
        let trapped =
            (0..is_free.len() as PlaceId).filter(|&place| !is_free[place as usize] && !self.aids.links.is_empty());
        let untried: FxHashSet<PlaceId> = trapped.filter(|&place| self.retried.insert(place)).collect();
        if !untried.is_empty() {
            self.take_in(self.try_links(&self.aids.links, |place| untried.contains(&place)));
        }
        self.try_spots(&probes) || !untried.is_empty()
    }

    fn scout(&self) -> Scout<'_> {
        Scout::new(self, &self.stood_on)
    }

    fn leave(&self, first: usize, places: &[Place]) -> JobResult {
        let (mut scout, mut result) = (self.scout(), JobResult::default());
        for (place, id) in
            places.iter().zip(first as PlaceId..).filter(|(_, id)| self.starts.binary_search(id).is_err())
        {
            let runner = scout.centred(place.runner(self.terrain));
            let bin = self.bins.at(place.position, place.stance);
            let is_by_a_wall = scout.recall_or(&runner, bin, 0.0, |scout| {
                scout.all_from(runner);
                self.edges.near(self.terrain, bin, &runner, |spot, there| {
                    scout.reports.push(Report::weak_spot(spot, &there))
                });
                !scout.touched.is_empty()
            });
            result.centred.push(FromPlace { place: id, what: (runner, is_by_a_wall) });
            self.sift(id, &mut scout, &mut result);
        }
        result.with_frames_of(&scout)
    }

    fn try_spots(&mut self, probes: &[FromPlace<Probe>]) -> bool {
        let try_spot = |&FromPlace { place, what: Probe { spot, from } }: &FromPlace<Probe>| {
            let (mut scout, mut result) = (self.scout(), JobResult::default());
            let runner = from.runner(self.terrain);
            scout.recall_or(&runner, (spot.key(), TryKey::point(spot.position())), 0.0, |scout| {
                spot.try_from(scout, &runner);
                true
            });
            self.sift(place, &mut scout, &mut result);
            result.with_frames_of(&scout)
        };
        self.take_in(probes.par_iter().map(try_spot).collect());
        !probes.is_empty()
    }

    /// Leaves out of a scout's reports what is known already.
    fn sift(&self, place: PlaceId, scout: &mut Scout, result: &mut JobResult) {
        let first_walk = result.walks.len();
        for report in scout.reports.drain(..) {
            let what = match report {
                Report::Reached(there, feat) => {
                    let bin = self.bins.at(there.position, there.stance);
                    match self.in_bin.get(&bin) {
                        Some(&to) if to == place || result.walks[first_walk..].contains(&[place, to]) => continue,
                        Some(&to) if feat.is_none() => {
                            result.walks.push([place, to]);
                            continue;
                        }
                        _ => Discovery::Place(bin, there, feat.map(|feat| *feat)),
                    }
                }
                Report::WeakSpot(probe) => match probe.spot.key() {
                    key if self.spots_taken.contains(&key) => continue,
                    key => Discovery::WeakSpot(key, *probe),
                },
                Report::Left(ending, _) => Discovery::Left(ending),
                Report::Fell(fall) => Discovery::Fell(*fall),
                Report::Clipped(clip) => Discovery::Clipped(*clip),
            };
            result.discoveries.push(FromPlace { place, what });
        }
    }

    fn take_in(&mut self, results: Vec<JobResult>) {
        for JobResult { centred, discoveries, walks, frames, frames_recalled } in results {
            self.frames_recalled += frames_recalled;
            self.frames += frames;
            self.walks.extend(walks);
            for FromPlace { place: id, what: (runner, is_by_a_wall) } in centred {
                let place = &mut self.places[id as usize];
                (place.position, place.room, place.is_by_a_wall) = (runner.position, runner.room, is_by_a_wall);
                self.squares.entry(square(level(runner.position))).or_default().push(id);
            }
            discoveries.into_iter().for_each(|discovery| self.add(discovery));
        }
    }

    fn add(&mut self, FromPlace { place, what }: FromPlace<Discovery>) {
        match what {
            Discovery::Place(bin, new, Some(feat)) if feat.way != Way::Built && !self.terrain.doorways.is_empty() => {
                self.landings.push((place, bin, new, feat));
            }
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
                // A lift's size and way are guesses, so they count only where he has boarded it by way of a spawn.
                if self.places[place as usize].stance != Stance::Air || self.assumed_starts.is_empty() {
                    self.falls.push(FromPlace { place, what: fall });
                }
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

/// Points beyond any mesh share the outermost squares, so a reach that an author has given cannot make a search endless.
fn square(p: Vec2) -> [i32; 2] {
    p.to_array().map(|value| (f32::from(value as i16) / SQUARE).floor() as i32)
}
