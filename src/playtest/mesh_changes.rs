//! A mesh as its difference from the one before. An exporter renumbers all that follows a new vertex or triangle, so
//! each array is told as runs of the old one's records, wherever they lay, and of new ones.

use crate::Result;
use crate::collision::{Bounds, Mesh, Triangle};
use crate::formats::records::{Record, encode, parse_all};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// No array of a mesh is longer.
const MOST_RECORDS: usize = 1 << 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MeshChanges {
    bounds: Bounds,
    vertices: Vec<RecordRun>,
    surfaces: Vec<RecordRun>,
    /// Of the old triangles once they have their vertices' and surfaces' new numbers.
    triangles: Vec<RecordRun>,
    water_boxes: Vec<RecordRun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RecordRun {
    Old {
        first: u16,
        count: u32,
    },
    /// Records as the games store them.
    New(#[serde(with = "hex")] Vec<u8>),
}

impl MeshChanges {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let (vertices, surfaces) = (runs(&old.vertices, &new.vertices), runs(&old.surfaces, &new.surfaces));
        Self {
            bounds: new.bounds,
            triangles: runs(&renumbered(old, &vertices, &surfaces), &new.triangles),
            water_boxes: runs(&old.water_boxes, &new.water_boxes),
            vertices,
            surfaces,
        }
    }

    pub fn apply(&self, old: &Mesh) -> Result<Mesh> {
        Ok(Mesh {
            bounds: self.bounds,
            vertices: join(&old.vertices, &self.vertices)?,
            surfaces: join(&old.surfaces, &self.surfaces)?,
            triangles: join(&renumbered(old, &self.vertices, &self.surfaces), &self.triangles)?,
            water_boxes: join(&old.water_boxes, &self.water_boxes)?,
        })
    }
}

fn runs<T: Record>(old: &[T], new: &[T]) -> Vec<RecordRun> {
    let (old, new) = (encode(old), encode(new));
    let old: Vec<&[u8]> = old.chunks(T::SIZE).collect();
    let first_places: FxHashMap<&[u8], usize> =
        old.iter().enumerate().rev().map(|(at, &record)| (record, at)).collect();
    let mut runs = Vec::new();
    for record in new.chunks(T::SIZE) {
        match (runs.last_mut(), first_places.get(record)) {
            (Some(RecordRun::Old { first, count }), _)
                if old.get(usize::from(*first) + *count as usize) == Some(&record) =>
            {
                *count += 1
            }
            (_, Some(&first)) => runs.push(RecordRun::Old { first: first as u16, count: 1 }),
            (Some(RecordRun::New(bytes)), None) => bytes.extend(record),
            (_, None) => runs.push(RecordRun::New(record.to_vec())),
        }
    }
    runs
}

fn join<T: Record + Clone>(old: &[T], runs: &[RecordRun]) -> Result<Vec<T>> {
    let mut joined = Vec::new();
    for run in runs {
        match run {
            RecordRun::New(bytes) => joined.extend(parse_all(bytes)),
            RecordRun::Old { first, count } => {
                match old.get(usize::from(*first)..).and_then(|rest| rest.get(..*count as usize)) {
                    Some(records) => joined.extend_from_slice(records),
                    None => bail!("it takes records that the mesh before it does not have"),
                }
            }
        }
        if joined.len() > MOST_RECORDS {
            bail!("it has an array of more than {MOST_RECORDS} records");
        }
    }
    Ok(joined)
}

/// Where each record of an old array is in the new one. One that is gone keeps its number.
fn new_numbers<T: Record>(old: &[T], runs: &[RecordRun]) -> Vec<u16> {
    let mut numbers: Vec<u16> = (0..=u16::MAX).take(old.len()).collect();
    let mut next = 0;
    for run in runs {
        match *run {
            RecordRun::New(ref bytes) => next += bytes.len() / T::SIZE,
            RecordRun::Old { first, count } => {
                for number in numbers.iter_mut().skip(first.into()).take(count as usize) {
                    *number = next as u16;
                    next += 1;
                }
            }
        }
    }
    numbers
}

fn renumbered(old: &Mesh, vertex_runs: &[RecordRun], surface_runs: &[RecordRun]) -> Vec<Triangle> {
    let (vertices, surfaces) = (new_numbers(&old.vertices, vertex_runs), new_numbers(&old.surfaces, surface_runs));
    let renumber = |numbers: &[u16], index: u16| numbers.get(usize::from(index)).copied().unwrap_or(index);
    let mut triangles = old.triangles.clone();
    for triangle in &mut triangles {
        triangle.surface = renumber(&surfaces, triangle.surface);
        triangle.set_words(triangle.indices().map(|index| renumber(&vertices, index)), triangle.flag_bits());
    }
    triangles
}
