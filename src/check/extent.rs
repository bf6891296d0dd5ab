//! The ground that a walked finding covers. No two walks give the same points, so such a finding is known by lying
//! where a known one does. The baseline, a watch's news, the dashboard and a playtest's report all go by this.

use crate::collision::queries::Point;
use crate::collision::{Bounds, Finding, Rule, Severity, Vertex, Walked};
use crate::formats::baseline::MOST_BOXES;
use glam::Vec3;
use std::collections::BTreeMap;

/// A point this near an extent is a part of it.
pub const TOLERANCE: f32 = 2.0 * Walked::EXTENT_SPACING;

/// A few boxes around many points. A straight rim along an axis is one, and so is a square floor.
#[derive(Debug, Clone, PartialEq)]
pub struct Extent {
    boxes: Vec<Bounds>,
    around: Bounds,
}

/// A box around the points in a block of the grid's cubes.
#[derive(Clone, Copy)]
struct Block {
    first_cube: [i32; 3],
    last_cube: [i32; 3],
    points: Bounds,
}

impl Extent {
    pub fn of_boxes(boxes: Vec<Bounds>) -> Self {
        Self { around: Bounds::around(boxes.iter().flat_map(|one| [one.min, one.max])), boxes }
    }

    /// Points that would take too many boxes get larger ones.
    pub fn of_points(points: &[Point]) -> Self {
        let mut side = TOLERANCE as i32;
        loop {
            let blocks = [0, 2, 1].into_iter().fold(cubes(points, side), join_along);
            if blocks.len() <= MOST_BOXES {
                let mut boxes: Vec<Bounds> = blocks.into_iter().map(|block| block.points).collect();
                boxes.sort_by_key(|one| (one.min, one.max));
                return Self::of_boxes(boxes);
            }
            side += side / 2;
        }
    }

    pub fn boxes(&self) -> &[Bounds] {
        &self.boxes
    }

    pub fn is_near(&self, point: Point) -> bool {
        let is_near = |one: &Bounds| distance_to_box(one, point) <= TOLERANCE;
        is_near(&self.around) && self.boxes.iter().any(is_near)
    }

    pub fn touches(&self, other: &Self) -> bool {
        are_near(&self.around, &other.around)
            && self.boxes.iter().any(|one| other.boxes.iter().any(|another| are_near(one, another)))
    }

    /// Whether they differ only as two walks of one scene do.
    pub fn is_about(&self, other: &Self) -> bool {
        let is_close = |a: Vertex, b: Vertex| (0..3).all(|k| f32::from(a[k].abs_diff(b[k])) <= Walked::EXTENT_SPACING);
        let are_close = |(a, b): (&Bounds, &Bounds)| is_close(a.min, b.min) && is_close(a.max, b.max);
        self.boxes.len() == other.boxes.len() && self.boxes.iter().zip(&other.boxes).all(are_close)
    }
}

fn cubes(points: &[Point], side: i32) -> Vec<Block> {
    let mut cubes: BTreeMap<[i32; 3], Bounds> = BTreeMap::new();
    for point in points.iter().map(|point| point.map(|value| value.round() as i16)) {
        // Floors lie at round heights, and would be split between two layers of cubes.
        let cube = point.map(|value| (i32::from(value) + side / 3).div_euclid(side));
        cubes.entry(cube).and_modify(|one| *one = one.with(point)).or_insert(Bounds { min: point, max: point });
    }
    cubes.into_iter().map(|(cube, points)| Block { first_cube: cube, last_cube: cube, points }).collect()
}

/// Joins the blocks that follow each other along an axis, and are alike across it.
fn join_along(mut blocks: Vec<Block>, axis: usize) -> Vec<Block> {
    let across = |block: &Block| [1, 2].map(|k| (block.first_cube[(axis + k) % 3], block.last_cube[(axis + k) % 3]));
    blocks.sort_by_key(|block| (across(block), block.first_cube[axis]));
    let mut joined: Vec<Block> = Vec::new();
    for block in blocks {
        match joined.last_mut() {
            Some(last) if across(last) == across(&block) && last.last_cube[axis] + 1 == block.first_cube[axis] => {
                last.last_cube = block.last_cube;
                last.points = last.points.with(block.points.min).with(block.points.max);
            }
            _ => joined.push(block),
        }
    }
    joined
}

pub fn distance_to_box(bounds: &Bounds, point: Point) -> f32 {
    let [min, max] = [bounds.min, bounds.max].map(|corner| Vec3::from(corner.map(f32::from)));
    Vec3::from(point).max(min).min(max).distance(point.into())
}

fn are_near(a: &Bounds, b: &Bounds) -> bool {
    let gap = |k: usize| (f32::from(a.min[k].max(b.min[k])) - f32::from(a.max[k].min(b.max[k]))).max(0.0);
    Vec3::new(gap(0), gap(1), gap(2)).length() <= TOLERANCE
}

/// A walked finding that is known already.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownPlace {
    pub rule: Rule,
    pub severity: Severity,
    pub extent: Extent,
}

impl KnownPlace {
    pub fn of(finding: &Finding) -> Self {
        Self { rule: finding.rule, severity: finding.severity, extent: Extent::of_points(finding.extent()) }
    }

    pub fn may_stand_for(&self, finding: &Finding) -> bool {
        may_stand_for((self.rule, self.severity), finding)
    }
}

/// A warning never stands for an error. One walk may call a leak what another calls a clip that he falls out by.
pub fn may_stand_for((rule, severity): (Rule, Severity), finding: &Finding) -> bool {
    let falls_out =
        |rule: Rule, severity: Severity| matches!(rule, Rule::Leak | Rule::Clip) && severity == Severity::Error;
    (rule == finding.rule && severity >= finding.severity)
        || (falls_out(rule, severity) && falls_out(finding.rule, finding.severity))
}

/// The points of a finding that none of these extents is near. With none left, it is known.
pub fn new_points<'a>(finding: &Finding, known: impl IntoIterator<Item = &'a Extent>) -> Vec<Point> {
    let mut points = finding.extent().to_vec();
    for extent in known {
        points.retain(|&point| !extent.is_near(point));
    }
    points
}

/// If these points are only a part of a finding: the one of them that is nearest to their middle.
pub fn middle_of_part(finding: &Finding, part: &[Point]) -> Option<Point> {
    let middle = part.iter().map(|&point| Vec3::from(point)).sum::<Vec3>() / part.len() as f32;
    let off_middle = |point: &Point| middle.distance((*point).into());
    let central = part.iter().copied().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
    central.filter(|_| part.len() < finding.extent().len()).map(|point| point.map(f32::round))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(from: Point, to: Point) -> Vec<Point> {
        let steps = (Vec3::from(from).distance(to.into()) / 40.0).ceil();
        (0..=steps as usize).map(|k| Vec3::from(from).lerp(to.into(), k as f32 / steps).into()).collect()
    }

    #[test]
    fn a_straight_rim_and_a_square_floor_are_one_box_each() {
        let rim = Extent::of_points(&line([-900.0, 0.0, 7.0], [900.0, 0.0, 7.0]));
        assert_eq!(rim.boxes(), [Bounds { min: [-900, 0, 7], max: [900, 0, 7] }]);
        let rows = (0..60).flat_map(|z| line([0.0, 0.0, z as f32 * 40.0], [2000.0, 0.0, z as f32 * 40.0]));
        assert_eq!(Extent::of_points(&rows.collect::<Vec<_>>()).boxes().len(), 1);
    }

    #[test]
    fn a_turned_rim_covers_only_itself_and_its_own_storey() {
        let rim = Extent::of_points(&line([0.0; 3], [2000.0, 0.0, 1300.0]));
        assert!(line([10.0, 5.0, -10.0], [1990.0, 0.0, 1310.0]).into_iter().all(|point| rim.is_near(point)));
        for beside in [[1000.0, 0.0, 850.0], [1000.0, 100.0, 650.0], [2070.0, 0.0, 1340.0]] {
            assert!(!rim.is_near(beside), "{beside:?}");
        }
    }

    #[test]
    fn any_points_fit_in_the_most_boxes_and_stay_covered() {
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<Point> = (0..20_000).map(|_| [(); 3].map(|()| random.i16(..).into())).collect();
        let extent = Extent::of_points(&points);
        assert!(extent.boxes().len() <= MOST_BOXES && points.iter().all(|&point| extent.is_near(point)));
    }
}
