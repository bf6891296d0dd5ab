//! What differs between two versions of a triangle or of the water, field by field.

use super::surface::FIELDS;
use super::{Flag, Mesh, Plane, WaterBox, cross};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::hash::Hash;

#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct FieldChange {
    pub field: &'static str,
    pub from: Value,
    pub to: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Value {
    /// The room of a water box that is in all of them.
    AllRooms,
    Switch(bool),
    Number(u32),
    Numbers(Vec<i16>),
    Name(String),
    Plane {
        normal: [i16; 3],
        dist: i16,
    },
}

/// Two versions of one thing, by their indices. A side that lacks it has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    pub old: Option<usize>,
    pub new: Option<usize>,
}

/// The fields that differ, in the order in which they are compared.
#[derive(Default)]
pub struct Changes(pub Vec<FieldChange>);

impl Changes {
    /// Only if both sides tell it.
    pub fn compare_known<T: Into<u32>>(&mut self, field: &'static str, versions: [Option<T>; 2]) {
        if let [Some(from), Some(to)] = versions {
            self.compare(field, [from, to], |number| Value::Number(number.into()));
        }
    }

    pub fn compare<T>(&mut self, field: &'static str, versions: [T; 2], value: impl Fn(T) -> Value) {
        let [from, to] = versions.map(value);
        if from != to {
            self.0.push(FieldChange { field, from, to });
        }
    }
}

/// Between two triangles in the same place.
pub fn of_triangle(old: &Mesh, old_index: usize, new: &Mesh, new_index: usize) -> Vec<FieldChange> {
    let mut changes = Changes::default();
    let records = [old.triangles[old_index], new.triangles[new_index]];
    let planes = records.map(|record| record.plane);
    changes.compare("plane", planes, |Plane { normal, dist }| Value::Plane { normal, dist });
    if let (Some(before), Some(after)) = (old.corners(old_index), new.corners(new_index)) {
        changes.compare("reversed", [false, cross(before).dot(cross(after)) < 0.0], Value::Switch);
    }
    match [old.surface(old_index), new.surface(new_index)] {
        [Some(before), Some(after)] => {
            for field in FIELDS {
                changes.compare(field.name, [before, after], |surface| Value::Number(field.get(surface)));
            }
            changes.compare("unused-surface-bits", [before, after], |surface| Value::Number(surface.0[1] >> 28));
        }
        surfaces => changes.compare("has-surface", surfaces, |surface| Value::Switch(surface.is_some())),
    }
    for flag in Flag::ALL {
        changes.compare(flag.name, records, |record| Value::Switch(flag.on(&record)));
    }
    changes.compare("unused-flag-bits", records, |record| Value::Number(record.flag_bits()[2].into()));
    changes.0
}

pub fn of_water_box(old: WaterBox, new: WaterBox) -> Vec<FieldChange> {
    let mut changes = Changes::default();
    let boxes = [old, new];
    changes.compare("corner", boxes, |water| Value::Numbers(water.corner.into()));
    changes.compare("size", boxes, |water| Value::Numbers(water.size.into()));
    changes.compare("room", boxes, |water| water.room().map_or(Value::AllRooms, |room| Value::Number(room.into())));
    changes.compare("camera", boxes, |water| Value::Number(water.properties & 0xFF));
    changes.compare("light-setting", boxes, |water| Value::Number(water.properties >> 8 & 0x1F));
    changes.compare("switched-off", boxes, |water| Value::Switch(water.is_switched_off()));
    changes.compare("unused-bits", boxes, |water| Value::Number(water.properties >> 20));
    changes.0
}

/// The water boxes that have no equal on the other side. Those in the same place are paired, and the rest in order.
pub fn differing_water(old: &[WaterBox], new: &[WaterBox]) -> Vec<Pair> {
    let mut unpaired = Unpaired::of(old, new);
    unpaired.pair_by(|_, water| (water.corner, water.size, water.properties));
    let mut pairs = unpaired.pair_by(|_, water| (water.corner, water.size));
    pairs.extend(unpaired.pair_by(|_, _| ()));
    unpaired.with_the_rest(pairs)
}

/// The entries of two lists that have no partner yet.
pub struct Unpaired<'a, T> {
    old: &'a [T],
    new: &'a [T],
    in_old: Vec<usize>,
    in_new: Vec<usize>,
}

impl<'a, T> Unpaired<'a, T> {
    pub fn of(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, in_old: (0..old.len()).collect(), in_new: (0..new.len()).collect() }
    }

    /// `pairs` in order, and then the entries that only one side has.
    pub fn with_the_rest(self, mut pairs: Vec<Pair>) -> Vec<Pair> {
        pairs.sort_by_key(|pair| pair.old);
        pairs.extend(self.in_old.into_iter().map(|index| Pair { old: Some(index), new: None }));
        pairs.extend(self.in_new.into_iter().map(|index| Pair { old: None, new: Some(index) }));
        pairs
    }

    /// Takes out the entries whose keys are equal. `key` is given the index too.
    pub fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(usize, &T) -> K) -> Vec<Pair> {
        let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for &index in self.in_new.iter().rev() {
            waiting.entry(key(index, &self.new[index])).or_default().push(index);
        }
        let mut pairs = Vec::new();
        self.in_old.retain(|&index| {
            let partner = waiting.get_mut(&key(index, &self.old[index])).and_then(Vec::pop);
            if partner.is_some() {
                pairs.push(Pair { old: Some(index), new: partner });
            }
            partner.is_none()
        });
        self.in_new = waiting.into_values().flatten().collect();
        self.in_new.sort_unstable();
        pairs
    }
}
