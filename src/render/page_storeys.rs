//! Splitting a report's map where floors lie over floors.

use crate::collision::geometry::height_at;
use crate::collision::{Class, Mesh, Vertex, centre};
use std::ops::Range;

/// The plan is sampled at so many points along each side.
const SAMPLES: usize = 48;
/// A floor this far over another has room for the player between them.
const HEADROOM: f32 = 80.0;
/// A storey ends where floors cover this share of it.
const COVERED: f32 = 0.15;
/// A storey begins this far under its floor.
const BELOW_THE_FLOOR: f32 = 30.0;
const MOST_STOREYS: usize = 8;

/// The heights of each storey, the lowest first. Together they are all heights.
pub fn of(mesh: &Mesh) -> Vec<Range<f32>> {
    let floors = mesh.whole().filter(|(_, triangle, _)| triangle.plane.class() == Class::Floor);
    let mut floors: Vec<[Vertex; 3]> = floors.map(|(_, _, corners)| corners).collect();
    floors.sort_by(|a, b| centre(*a)[1].total_cmp(&centre(*b)[1]));
    let extent = mesh.extent();
    let step = extent.size().map(|length| (length as f32 / SAMPLES as f32).max(1.0));
    let place = |axis: usize, sample: usize| f32::from(extent.min[axis]) + (sample as f32 + 0.47) * step[axis];
    let samples = |axis: usize, corners: [Vertex; 3]| {
        let at = corners.map(|corner| ((f32::from(corner[axis]) - f32::from(extent.min[axis])) / step[axis]) as usize);
        at[0].min(at[1]).min(at[2])..=at[0].max(at[1]).max(at[2]).min(SAMPLES - 1)
    };

    let mut cuts = vec![f32::MIN];
    let mut heights: Vec<Option<f32>> = vec![None; SAMPLES * SAMPLES];
    // The height of each floor that lies over another of this storey, once for each sample.
    let (mut area, mut covering) = (0, Vec::new());
    for corners in floors {
        for (x, z) in samples(0, corners).flat_map(|x| samples(2, corners).map(move |z| (x, z))) {
            let Some(y) = height_at(corners, [place(0, x), 0.0, place(2, z)]) else { continue };
            match heights[x * SAMPLES + z].replace(y) {
                None => area += 1,
                Some(below) if y - below >= HEADROOM => covering.push(centre(corners)[1]),
                Some(_) => {}
            }
        }
        if covering.len() as f32 > (COVERED * area as f32).max(8.0) && cuts.len() < MOST_STOREYS {
            let cut = covering[covering.len() / 2] - BELOW_THE_FLOOR;
            heights.iter_mut().for_each(|height| *height = height.filter(|&y| y >= cut));
            area = heights.iter().flatten().count();
            covering.clear();
            cuts.extend(Some(cut).filter(|cut| cuts.last().is_some_and(|last| cut > last)));
        }
    }
    cuts.push(f32::MAX);
    cuts.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// The mesh with only one storey's floors and walls. The others lose their corners, so that all keep their numbers.
pub fn only(mesh: &Mesh, storey: &Range<f32>) -> Mesh {
    let mut part = mesh.clone();
    for (index, triangle, corners) in mesh.whole() {
        let [a, b, c] = corners.map(|corner| f32::from(corner[1]));
        let is_in_it = match triangle.plane.class() {
            Class::Wall => a.max(b).max(c) > storey.start + BELOW_THE_FLOOR && a.min(b).min(c) < storey.end,
            _ => storey.contains(&centre(corners)[1]),
        };
        if !is_in_it {
            part.triangles[index].words = [u16::MAX; 3];
        }
    }
    part.water_boxes.retain(|water| storey.contains(&f32::from(water.corner[1])));
    part
}
