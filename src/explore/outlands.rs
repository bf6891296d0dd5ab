//! The parts of a scene that the player reaches only after getting out, and the breaches that lead to them.
//!
//! An author leaves the ground beyond his walls unfinished, so one way out brings dozens of leaks and traps. The
//! breaches are the narrowest passages that shut all those off from the starts, the doors and the exits: a least cut.

use super::least_cut::{Network, SINK, SOURCE};
use super::plateaus::{Passage, Plateaus};
use super::points::{cell, clusters};
use super::routes::{Links, Routes};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::Groups;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Rims and passages are measured in cells of this size.
const CELL: f32 = 32.0;
/// What a cut pays for a cell of open rim or a trap that it leaves in, for a cell of passage that it closes, and for a
/// place by a wall that it leaves out, since what is walled in looks finished.
const RIM: i64 = 8;
const TRAP: i64 = 64;
const PASSAGE: u32 = 32;
const WALL: i64 = 3;
const UNCUTTABLE: u32 = 1 << 30;
/// Ground that he gets to by a jump, a ledge or a slope may well be meant, unless it has this many cells of open rim
/// or this many traps for each way in.
const UNFINISHED_RIM: usize = 30;
const UNFINISHED_TRAPS: usize = 3;
/// Passages this close together are one breach.
const ONE_BREACH: f32 = 200.0;
const MOST_ROUNDS: usize = 24;

#[derive(Default)]
pub(super) struct Outlands {
    /// For each place, the outland that it is in.
    numbers: Vec<Option<u32>>,
    /// For each outland, the passages of each of its breaches.
    pub breaches: Vec<Vec<Vec<Passage>>>,
}

/// What is wrong on each plateau.
struct Faults {
    rims: FxHashMap<usize, FxHashSet<[i32; 3]>>,
    traps: FxHashMap<usize, usize>,
}

impl Faults {
    fn has_any_on(&self, plateau: usize) -> bool {
        self.rims.contains_key(&plateau) || self.traps.contains_key(&plateau)
    }
}

/// Plateaus beyond a cut that hang together, and the passages into them.
#[derive(Default)]
struct Region {
    plateaus: Vec<usize>,
    entries: Vec<Passage>,
}

impl Outlands {
    /// `traps` has a place of each.
    pub fn find(walk: &WalkState, leaving: &Links, routes: &Routes, traps: &[PlaceId]) -> Self {
        if walk.falls.is_empty() && traps.len() < 2 {
            return Self::default();
        }
        let plateaus =
            Plateaus::of(walk, leaving, routes, walk.falls.iter().map(|fall| fall.place).chain(traps.to_vec()));
        let mut faults = Faults { rims: FxHashMap::default(), traps: FxHashMap::default() };
        for fall in &walk.falls {
            faults.rims.entry(plateaus.number(fall.place)).or_default().insert(cell(fall.what.rim(), CELL));
        }
        traps.iter().for_each(|&trap| *faults.traps.entry(plateaus.number(trap)).or_default() += 1);
        let mut is_meant = vec![false; plateaus.count];
        meant_places(walk, routes, &plateaus).for_each(|place| is_meant[plateaus.number(place)] = true);

        // What is no outland as a whole may yet have one within it.
        let mut accepted = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let is_cut_off = least_cut(walk, &plateaus, &faults, &is_meant);
            let mut regions = regions(walk, &plateaus, &is_meant, &is_cut_off);
            regions.retain(|region| region.plateaus.iter().any(|&plateau| faults.has_any_on(plateau)));
            accepted = regions.extract_if(.., |region| region.is_outland(&faults)).collect();
            if regions.is_empty() {
                break;
            }
            let entries = regions.iter().flat_map(|region| &region.entries).filter(|entry| !entry.way.is_a_trick());
            entries.for_each(|entry| is_meant[plateaus.ends(walk, entry)[1]] = true);
        }

        let mut of_plateau = vec![None; plateaus.count];
        for (region, number) in accepted.iter().zip(0..) {
            region.plateaus.iter().for_each(|&plateau| of_plateau[plateau] = Some(number));
        }
        let numbers = (0..walk.places.len() as PlaceId).map(|place| of_plateau[plateaus.number(place)]).collect();
        Self { numbers, breaches: accepted.iter().map(Region::breaches).collect() }
    }

    pub fn number(&self, place: PlaceId) -> Option<usize> {
        Some((*self.numbers.get(place as usize)?)? as usize)
    }
}

/// The starts, both sides of each door, and where he most easily takes each exit, unless it takes a trick to get there.
fn meant_places(walk: &WalkState, routes: &Routes, plateaus: &Plateaus) -> impl Iterator<Item = PlaceId> {
    let tricks = plateaus.passages.iter().filter(|passage| passage.way.is_a_trick());
    let tricks: FxHashSet<_> = tricks.map(|passage| passage.link).collect();
    let mut by_exit: BTreeMap<u8, PlaceId> = BTreeMap::new();
    for taken in &walk.exits_taken {
        let best = by_exit.entry(taken.what).or_insert(taken.place);
        if routes.effort(taken.place) < routes.effort(*best) {
            *best = taken.place;
        }
    }
    let ways_on = walk.ways_through_doors().flatten().chain(by_exit.into_values());
    let takes_no_trick = move |&place: &PlaceId| !routes.back_from(place).any(|link| tricks.contains(&link));
    walk.starts.iter().copied().chain(ways_on.filter(takes_no_trick))
}

/// For each plateau, whether it lies beyond the cheapest cut between what is meant and the faults. Of equal cuts it
/// takes the one that is nearest to the faults.
fn least_cut(walk: &WalkState, plateaus: &Plateaus, faults: &Faults, is_meant: &[bool]) -> Vec<bool> {
    let mut pulls: Vec<i64> = vec![0; plateaus.count];
    for (_, place) in walk.places.iter().zip(0..).filter(|(place, _)| place.is_by_a_wall) {
        pulls[plateaus.number(place)] -= WALL;
    }
    faults.rims.iter().for_each(|(&plateau, rim)| pulls[plateau] += rim.len() as i64 * RIM);
    faults.traps.iter().for_each(|(&plateau, &traps)| pulls[plateau] += traps as i64 * TRAP);
    let mut entries: Vec<Vec<&Passage>> = vec![Vec::new(); plateaus.count];
    for passage in plateaus.passages.iter().filter(|passage| !passage.way.is_a_trick()) {
        entries[plateaus.ends(walk, passage)[1]].push(passage);
    }

    // Only the plateaus that lead to a fault matter, so the graph is built backwards from those.
    let mut network = Network::new();
    let mut nodes: Vec<Option<usize>> = is_meant.iter().map(|&is_meant| is_meant.then_some(SOURCE)).collect();
    let mut pending: Vec<usize> =
        (0..plateaus.count).filter(|&plateau| pulls[plateau] > 0 && !is_meant[plateau]).collect();
    pending.iter().for_each(|&plateau| nodes[plateau] = Some(network.add_node()));
    let mut gates = FxHashMap::default();
    while let Some((plateau, node)) = pending.pop().and_then(|plateau| Some((plateau, nodes[plateau]?))) {
        let [from, to] = if pulls[plateau] > 0 { [node, SINK] } else { [SOURCE, node] };
        network.add_edge(from, to, pulls[plateau].unsigned_abs() as u32);
        let mut its_gates = FxHashSet::default();
        for passage in &entries[plateau] {
            let earlier = plateaus.ends(walk, passage)[0];
            let from = *nodes[earlier].get_or_insert_with(|| {
                pending.push(earlier);
                network.add_node()
            });
            // A cell of passage is closed once, wherever it leads.
            let gate = *gates.entry((from, cell(passage.at, CELL))).or_insert_with(|| {
                let gate = network.add_node();
                network.add_edge(from, gate, PASSAGE);
                gate
            });
            if its_gates.insert(gate) {
                network.add_edge(gate, node, UNCUTTABLE);
            }
        }
    }
    let is_beyond = network.cut();
    nodes.into_iter().map(|node| node.is_some_and(|node| is_beyond[node])).collect()
}

/// With the plateaus that are cut off goes whatever he reaches only by way of them.
fn regions(walk: &WalkState, plateaus: &Plateaus, is_meant: &[bool], is_cut_off: &[bool]) -> Vec<Region> {
    let mut leads_to = vec![Vec::new(); plateaus.count];
    for passage in &plateaus.passages {
        let [from, to] = plateaus.ends(walk, passage);
        leads_to[from].push((to, passage.way));
    }
    let mut is_inside = is_meant.to_vec();
    let mut pending: Vec<usize> = (0..plateaus.count).filter(|&plateau| is_meant[plateau]).collect();
    while let Some(plateau) = pending.pop() {
        let next = leads_to[plateau].iter().filter(|&&(to, way)| !is_cut_off[to] && !way.is_a_trick());
        pending.extend(next.map(|&(to, _)| to).filter(|&to| !std::mem::replace(&mut is_inside[to], true)));
    }

    let mut groups = Groups::new(plateaus.count);
    for from in (0..plateaus.count).filter(|&from| !is_inside[from]) {
        leads_to[from].iter().filter(|&&(to, _)| !is_inside[to]).for_each(|&(to, _)| groups.join(from, to));
    }
    let mut regions: BTreeMap<usize, Region> = BTreeMap::new();
    for plateau in (0..plateaus.count).filter(|&plateau| !is_inside[plateau]) {
        regions.entry(groups.first(plateau)).or_default().plateaus.push(plateau);
    }
    for passage in &plateaus.passages {
        let [from, to] = plateaus.ends(walk, passage);
        if is_inside[from] && !is_inside[to] {
            regions.entry(groups.first(to)).or_default().entries.push(*passage);
        }
    }
    regions.into_values().collect()
}

impl Region {
    fn is_outland(&self, faults: &Faults) -> bool {
        let rim: FxHashSet<_> = self.plateaus.iter().filter_map(|plateau| faults.rims.get(plateau)).flatten().collect();
        let traps: usize = self.plateaus.iter().filter_map(|plateau| faults.traps.get(plateau)).sum();
        let ways_in = self.breaches().len();
        self.entries.iter().all(|entry| entry.way.is_a_trick())
            || rim.len() >= UNFINISHED_RIM * ways_in
            || traps >= UNFINISHED_TRAPS * ways_in
    }

    fn breaches(&self) -> Vec<Vec<Passage>> {
        clusters(self.entries.clone(), ONE_BREACH, |entry| entry.at)
    }
}
