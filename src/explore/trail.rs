//! What came of each try of a walk, so that the next walk plays again only what a change to the mesh can affect.
//!
//! That walk still goes everywhere, in the same order. But where it comes to a try that the trail has, and that stayed
//! clear of every triangle which has changed, it takes the outcome from there.

use super::outcome::Fall;
use super::runner::{Runner, Stance};
use super::scout::{Report, Way};
use super::terrain::Terrain;
use super::walk::Walk;
use crate::collision::Mesh;
use crate::collision::diff::Diff;
use crate::collision::queries::{Point, Touch};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

/// What lies this near to him counts: he feels for walls and ledges, goes back for a run-up, and the bins around him
/// take their size from it.
const NEARBY: f32 = 170.0;
/// A change to more triangles than this is walked afresh.
const MOST_CHANGED: usize = 1000;
/// A trail keeps no more tries, which take about 150 MB.
const MOST_RECORDS: usize = 400_000;

/// Stands for one try: what he does, and from where.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TryKey(u64);

impl TryKey {
    pub fn of(from: &Runner, what: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        // On the ground and in the water he turns wherever he likes.
        let heading = matches!(from.stance, Stance::Climbing | Stance::Air).then_some(from.heading);
        let heading = heading.map(|heading| heading.to_array().map(f32::to_bits));
        (Self::point(from.position), heading, from.stance as u8, from.room, what).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// The way that he came by moves the middle of a bin by a rounding error.
    pub fn point(p: Point) -> [i32; 3] {
        p.map(|value| (value * 16.0).round() as i32)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    least: Vec3,
    greatest: Vec3,
}

impl Area {
    pub const NONE: Self = Self { least: Vec3::MAX, greatest: Vec3::MIN };

    pub fn around(p: Point, reach: f32) -> Self {
        Self { least: Vec3::from(p) - reach, greatest: Vec3::from(p) + reach }
    }

    fn with(self, p: Vec3) -> Self {
        Self { least: self.least.min(p), greatest: self.greatest.max(p) }
    }

    /// With him, and all between him and the floor below.
    pub fn with_runner(self, runner: &Runner) -> Self {
        let feet = Vec3::from(runner.position);
        self.with(feet).with(feet.with_y(runner.floor.map_or(f32::MIN, |floor| floor.y)))
    }

    fn touches(&self, other: &Self) -> bool {
        self.least.cmple(other.greatest).all() && other.least.cmple(self.greatest).all()
    }
}

/// All that came of one try.
#[derive(Clone)]
pub(super) struct Record {
    pub reports: Box<[Report]>,
    pub stood_on: Box<[usize]>,
    pub frames: u64,
    pub answer: bool,
    /// Where he went.
    pub area: Area,
}

pub struct Trail {
    walk: Walk,
    /// The game's lists were not those of the mesh, which the next change mends everywhere.
    had_stale_lookup: bool,
    had_hooks: bool,
    records: FxHashMap<TryKey, Arc<Record>>,
}

impl std::fmt::Debug for Trail {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a trail of {} tries", self.records.len())
    }
}

impl PartialEq for Trail {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// An earlier walk's trail, and how the mesh has changed since.
struct Earlier<'a> {
    trail: &'a Trail,
    changed: Vec<Area>,
    around_all: Area,
    /// The new number of each triangle, unless they all keep theirs.
    renumbered: Option<Vec<Option<usize>>>,
}

/// Looks tries up in the earlier trail, and collects those of the next.
pub(super) struct Recall<'a> {
    earlier: Option<Earlier<'a>>,
    records: Mutex<Vec<(TryKey, Arc<Record>)>>,
    has_stale_lookup: bool,
    has_hooks: bool,
}

impl<'a> Recall<'a> {
    pub fn new(walk: &Walk, terrain: &Terrain, earlier: Option<&'a Trail>, has_stale_lookup: bool) -> Self {
        let has_hooks = terrain.equipment.longest_hookshot().is_some();
        let is_of_use = |trail: &&Trail| {
            !has_stale_lookup && !trail.had_stale_lookup && trail.had_hooks == has_hooks && trail.walk.is_like(walk)
        };
        let earlier = earlier.filter(is_of_use).and_then(|trail| Earlier::of(trail, &walk.scene.mesh));
        Self { earlier, records: Mutex::default(), has_stale_lookup, has_hooks }
    }

    /// What came of a try before, if that still holds.
    pub fn find(&self, key: TryKey) -> Option<Arc<Record>> {
        let Earlier { trail, changed, around_all, renumbered } = self.earlier.as_ref()?;
        let record = trail.records.get(&key)?;
        if around_all.touches(&record.area) && changed.iter().any(|area| area.touches(&record.area)) {
            return None;
        }
        match renumbered {
            None => Some(record.clone()),
            Some(numbers) => record.renumbered(numbers).map(Arc::new),
        }
    }

    pub fn keep(&self, records: &mut Vec<(TryKey, Arc<Record>)>) {
        if let Some(mut kept) = self.records.lock().ok().filter(|kept| kept.len() < MOST_RECORDS) {
            kept.append(records);
        }
    }

    pub fn into_trail(self, walk: &Walk) -> Trail {
        Trail {
            walk: Walk { earlier: None, ..walk.clone() },
            had_stale_lookup: self.has_stale_lookup,
            had_hooks: self.has_hooks,
            records: self.records.into_inner().unwrap_or_default().into_iter().collect(),
        }
    }
}

impl<'a> Earlier<'a> {
    fn of(trail: &'a Trail, new: &Mesh) -> Option<Self> {
        let old = &trail.walk.scene.mesh;
        let Diff { added, removed, changed, mut successor } = Diff::between(old, new);
        let corners = (added.iter().chain(changed.iter().map(|(_, index)| index)).map(|&index| new.corners(index)))
            .chain(removed.iter().map(|&index| old.corners(index)));
        let area = |corners: [[i16; 3]; 3]| {
            let tight = corners.into_iter().fold(Area::NONE, |area, corner| area.with(corner.map(f32::from).into()));
            Area { least: tight.least - NEARBY, greatest: tight.greatest + NEARBY }
        };
        let areas: Vec<Area> = corners.flatten().map(area).collect();
        let around_all = areas.iter().fold(Area::NONE, |all, one| all.with(one.least).with(one.greatest));
        changed.iter().for_each(|&(index, _)| successor[index] = None);
        let is_renumbered = successor.iter().enumerate().any(|(old, new)| new.is_some_and(|new| new != old));
        let renumbered = is_renumbered.then_some(successor);
        (areas.len() <= MOST_CHANGED).then_some(Self { trail, changed: areas, around_all, renumbered })
    }
}

impl Record {
    /// `None` if it names a triangle that has gone.
    fn renumbered(&self, numbers: &[Option<usize>]) -> Option<Self> {
        let mut record = self.clone();
        let mut triangles: Vec<&mut usize> = record.stood_on.iter_mut().collect();
        for report in &mut record.reports {
            match report {
                Report::Reached(_, Some(feat)) => {
                    if let Way::UnderWall(wall) | Way::BackOfWall(wall) = &mut feat.way {
                        triangles.push(wall);
                    }
                }
                Report::Fell(fall) => {
                    let Fall { last_floor, .. } = &mut **fall;
                    if let Some(Touch::Scene(floor)) = last_floor.as_mut().map(|floor| &mut floor.touch) {
                        triangles.push(floor);
                    }
                }
                Report::Clipped(clip) => triangles.push(&mut clip.wall),
                Report::Reached(_, None) | Report::Left(..) | Report::WeakSpot(_) => {}
            }
        }
        for triangle in triangles {
            *triangle = (*numbers.get(*triangle)?)?;
        }
        Some(record)
    }
}
