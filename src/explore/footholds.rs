//! Where a walk has been, to tell whether a change to the mesh has shut him out of somewhere that he belongs.

use super::landmarks::Landmark;
use super::outlands::Outlands;
use super::points::cell;
use super::routes::Access;
use super::scout::Feat;
use super::terrain::{apart, level, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::text;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A new wall keeps him this much further from a place that he has stood in.
const PUSHED_OFF: f32 = 40.0;
const SQUARE: f32 = 128.0;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Foothold {
    position: Point,
    /// Of its bin.
    width: f32,
    access: Access,
    is_in_an_outland: bool,
    room: Option<u8>,
}

/// A way from place to place that is more than a run, and no trick.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Leap {
    ends: [PlaceId; 2],
    /// Where he leaves the ground.
    at: Point,
    access: Access,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Footholds {
    places: Vec<Foothold>,
    starts: Vec<(PlaceId, Access)>,
    walks: Vec<[PlaceId; 2]>,
    leaps: Vec<Leap>,
    /// Each exit, door and actor that he gets to, in words, with his places there.
    goals: BTreeMap<String, Vec<PlaceId>>,
}

/// What he gets to inside the level and with no trick, and how much help that takes.
pub struct ProperReach {
    places: Vec<Foothold>,
    goals: Vec<(String, Access)>,
}

impl Footholds {
    pub(super) fn of(
        walk: &WalkState,
        landmarks: &[Landmark],
        outlands: &Outlands,
        access: impl Fn(PlaceId) -> Access,
    ) -> Self {
        let foothold = |place: PlaceId| {
            let (position, is_in_an_outland) = (walk.position(place), outlands.number(place).is_some());
            Foothold {
                position,
                width: walk.bins.square_at(position).1,
                access: access(place),
                is_in_an_outland,
                room: walk.places[place as usize].room,
            }
        };
        let mut goals: BTreeMap<String, Vec<PlaceId>> = BTreeMap::new();
        walk.exits_taken
            .iter()
            .for_each(|exit| goals.entry(format!("exit {}", exit.what)).or_default().push(exit.place));
        for landmark in landmarks {
            let name = format!("{} at {}", landmark.title, text::point(landmark.position));
            goals.entry(name).or_default().extend(landmark.places(walk));
        }
        let leap = |&(ends, feat): &([PlaceId; 2], Feat)| Leap {
            ends,
            at: feat.at,
            access: if feat.attempt.is_helped() { Access::Helped } else { Access::Unaided },
        };
        let is_assumed = |start: PlaceId| walk.assumed_starts.iter().any(|&(place, _)| place == start);
        let start = |&start: &PlaceId| (start, if is_assumed(start) { Access::Assumed } else { Access::Unaided });
        Self {
            places: (0..walk.places.len() as PlaceId).map(foothold).collect(),
            starts: walk.starts.iter().map(start).collect(),
            walks: walk.walks.clone(),
            leaps: walk.feats.iter().filter(|(_, feat)| !feat.way.is_a_trick()).map(leap).collect(),
            goals,
        }
    }

    /// The room that is loaded at the place which is nearest to a point.
    pub fn room_at(&self, p: Point) -> Option<u8> {
        let inside = self.places.iter().filter(|place| !place.is_in_an_outland);
        inside.min_by(|a, b| apart(a.position, p).total_cmp(&apart(b.position, p)))?.room
    }

    /// What he gets to only by a leap from a spot that `is_a_fault` is left out.
    pub fn proper_reach(&self, is_a_fault: impl Fn(Point) -> bool) -> ProperReach {
        let mut reached: Vec<Option<Access>> = vec![None; self.places.len()];
        let sound: Vec<&Leap> = self.leaps.iter().filter(|leap| !is_a_fault(leap.at)).collect();
        let mut links: Vec<([PlaceId; 2], Access)> = self.walks.iter().map(|&ends| (ends, Access::Unaided)).collect();
        links.extend(sound.iter().map(|leap| (leap.ends, leap.access)));
        links.sort_unstable_by_key(|&([from, _], _)| from);
        let mut pending = self.starts.clone();
        for access in [Access::Unaided, Access::Helped, Access::Assumed] {
            let mut now: Vec<PlaceId> =
                pending.extract_if(.., |(_, needs)| *needs <= access).map(|(place, _)| place).collect();
            while let Some(place) = now.pop() {
                if self.places[place as usize].is_in_an_outland || reached[place as usize].is_some() {
                    continue;
                }
                reached[place as usize] = Some(access);
                let onward = links[links.partition_point(|&([from, _], _)| from < place)..].iter();
                for &([_, to], needs) in onward.take_while(|&&([from, _], _)| from == place) {
                    if needs <= access { now.push(to) } else { pending.push((to, needs)) }
                }
            }
        }
        let places = self
            .places
            .iter()
            .zip(&reached)
            .filter_map(|(place, &access)| Some(Foothold { access: access?, ..*place }));
        let goal = |(name, places): (&String, &Vec<PlaceId>)| {
            Some((name.clone(), places.iter().filter_map(|&place| reached[place as usize]).min()?))
        };
        ProperReach { places: places.collect(), goals: self.goals.iter().filter_map(goal).collect() }
    }
}

impl ProperReach {
    /// In words, something that in a `later` walk he does not get to, or only with more help.
    pub fn lost_in(&self, later: &Footholds, may_go: impl Fn(Point) -> bool) -> Option<String> {
        let is_reached = |name: &String, access: Access| {
            later
                .goals
                .get(name)
                .is_some_and(|places| places.iter().any(|&place| later.places[place as usize].access <= access))
        };
        if let Some((name, _)) = self.goals.iter().find(|(name, access)| !is_reached(name, *access)) {
            return Some(name.clone());
        }
        let key = |p: Point| rounded(p).map(|value| value as i32);
        let unmoved: FxHashMap<_, Access> = later.places.iter().map(|new| (key(new.position), new.access)).collect();
        let mut squares: FxHashMap<[i32; 2], Vec<&Foothold>> = FxHashMap::default();
        for new in &later.places {
            let [x, _, z] = cell(new.position, SQUARE);
            squares.entry([x, z]).or_default().push(new);
        }
        let is_kept = |old: &Foothold| {
            let stands_for_it = |new: &&Foothold| {
                let reach = new.width / 2.0 + PUSHED_OFF;
                (level(new.position) - level(old.position)).abs().max_element() <= reach
                    && (new.position[1] - old.position[1]).abs() <= reach
                    && new.access <= old.access
            };
            let [x, _, z] = cell(old.position, SQUARE);
            let mut around = (0..9).filter_map(|k| squares.get(&[x + k % 3 - 1, z + k / 3 - 1]));
            unmoved.get(&key(old.position)).is_some_and(|&access| access <= old.access)
                || around.any(|square| square.iter().any(stands_for_it))
        };
        let lost = self.places.iter().find(|old| !is_kept(old) && !may_go(old.position))?;
        Some(format!("the floor at {}", text::point(rounded(lost.position))))
    }
}
