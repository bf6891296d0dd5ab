//! Finding where a fall began in a tester's path. Only the path and the mesh are needed, which logs of any age have.

use super::classifier::{Departure, Explanation, FallClassifier};
use super::diagnosis::Diagnosis;
use super::opening;
use super::surroundings::{CHEST, NearTriangle, Surroundings};
use crate::collision::geometry::height_at;
use crate::collision::queries::{Point, Touch};
use crate::explore::terrain::{level, moved};
use glam::Vec3;

/// A wall that he passed further than this from where he fell may have nothing to do with it.
const FURTHEST_WALL: f32 = 400.0;

/// The last point between two that `holds`, which the first does and the second does not.
fn last_that(from: Point, to: Point, holds: impl Fn(Point) -> bool) -> Point {
    let (mut from, mut to) = (Vec3::from(from), Vec3::from(to));
    for _ in 0..12 {
        let middle = from.midpoint(to);
        if holds(middle.into()) { from = middle } else { to = middle }
    }
    from.into()
}

/// A step as the line that his chest follows.
fn at_chest(from: Point, to: Point) -> [Point; 2] {
    [from, to].map(|[x, _, z]| [x, to[1] + CHEST, z])
}

impl FallClassifier<'_> {
    /// For him at `p`, under a floor. `None` if the mesh has no such triangle.
    pub fn under_a_floor(&self, floor: usize, p: Point) -> Option<Diagnosis> {
        Some(self.of_floor(&NearTriangle::of(self.scene, floor)?, p))
    }

    /// For a step that has taken him through a wall. `None` if the mesh has no such triangle.
    pub fn through_a_wall(&self, wall: usize, from: Point, to: Point) -> Option<Diagnosis> {
        Some(self.of_crossing(&NearTriangle::of(self.scene, wall)?, from, to))
    }

    /// For a path that has led him to `end`, with no floor below him or outside the grid.
    pub fn off_the_floor(&self, path: &[Point], end: Point) -> Diagnosis {
        let around = Surroundings::of(self.scene, end);
        let mut latest_first = path.iter().enumerate().rev();
        let Some((last, (floor, _))) = latest_first.find_map(|(k, &p)| Some((k, around.floor_below(p)?))) else {
            return self.with_no_floor_behind(&around, path, end);
        };
        let Some(&next) = path.get(last + 1) else { return self.of_floor(floor, path[last]) };
        let step = [next[0], path[last][1].max(next[1]), next[2]];
        let edge = last_that(path[last], step, |p| around.floor_below(p).is_some());
        let (floor, height) = around.floor_below(edge).unwrap_or((floor, edge[1]));
        let pin = [edge[0], height, edge[2]];
        // He dips below the rim for a frame before he jumps.
        let sunk = path.iter().rposition(|p| p[1] > height - 2.0).map_or(0, |k| k + 1).clamp(last + 1, path.len() - 1);
        if let Some(diagnosis) = self.wall_on_the_way(&around, &path[..=sunk], pin) {
            return diagnosis;
        }
        let heading = (level(next) - level(path[last])).normalize_or_zero();
        let departure = Departure {
            rim: moved(pin, heading * 0.5, 0.0),
            inside: [path[sunk][0], height, path[sunk][2]],
            chest: next[1] + CHEST,
            heading,
            floor: Some(Touch::Scene(floor.triangle)),
            was_swimming: false,
        };
        self.explain(&departure, self.blame(&departure)).pinned_at(pin)
    }

    fn of_floor(&self, floor: &NearTriangle, p: Point) -> Diagnosis {
        self.explain_floor(floor.triangle).pinned_at([p[0], height_at(floor.corners, p).unwrap_or(p[1]), p[2]])
    }

    fn of_crossing(&self, wall: &NearTriangle, from: Point, to: Point) -> Diagnosis {
        let [a, b, c] = wall.points();
        let side = |p: Point| (b - a).cross(c - a).dot(Vec3::from(p) + Vec3::Y * CHEST - a) > 0.0;
        let [x, _, z] = last_that(from, to, |p| side(p) != side(to));
        let is_from_behind = wall.front.dot(Vec3::from(to) - Vec3::from(from)) > 0.0;
        self.explain_face(wall.triangle, is_from_behind).pinned_at([x, from[1], z])
    }

    /// Ground often goes on outside the walls, so he may fall well past the one that let him out.
    fn wall_on_the_way(&self, around: &Surroundings, path: &[Point], rim: Point) -> Option<Diagnosis> {
        let mut steps = path.windows(2).rev().take_while(|step| level(step[1]).distance(level(rim)) < FURTHEST_WALL);
        steps.find_map(|step| {
            let [from, to] = at_chest(step[0], step[1]);
            Some(self.of_crossing(around.wall_between(from, to)?, step[0], step[1]))
        })
    }

    /// He stood on an actor, or was put in the air. Either way a floor may lie in his way that does not hold.
    fn with_no_floor_behind(&self, around: &Surroundings, path: &[Point], end: Point) -> Diagnosis {
        if let Some((floor, p)) = path.iter().find_map(|&p| Some((around.floor_at(p, false)?, p))) {
            return self.of_floor(floor, p);
        }
        let slit = path.iter().find_map(|&p| Some(opening::slit_at(around, p)?.pinned_at(p)));
        slit.unwrap_or_else(|| Explanation::with_no_floor().pinned_at(path.first().copied().unwrap_or(end)))
    }
}
