//! Whether the player ever comes near what a rule has found. A flipped face at the back of a pillar, or a slit inside a
//! door's block, is true and harms nobody.

use super::outlands::Outlands;
use super::scout::headings;
use super::terrain::{Terrain, level, moved};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::geometry::nearest_on_triangle;
use crate::collision::queries::{Face, LineTest, Point};
use crate::collision::{Class, Finding, Rule};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// From where he stands, a jump may take him this far, and this high.
const JUMP_LENGTH: f32 = 160.0;
const JUMP_HEIGHT: f32 = 40.0;
/// The floor beside a slit is sound, so if he can get to the slit he has stood this near.
const BESIDE: f32 = 48.0;

/// What he has to get to.
struct Target {
    corners: [Point; 3],
    /// How far from it he may stand, and how far below it.
    within: f32,
    below: f32,
}

/// The rule and position of each flipped face and slit that he has no free line to, from near enough to meet it.
pub(super) fn out_of_reach(
    walk: &WalkState,
    outlands: &Outlands,
    of_the_rules: &[Finding],
    walked: &[Finding],
) -> Vec<(Rule, Point)> {
    let terrain = walk.terrain;
    let suspects: Vec<_> =
        of_the_rules.iter().filter(|found| matches!(found.rule, Rule::Flipped | Rule::Gap)).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let inner = (0..walk.places.len() as PlaceId).filter(|&place| outlands.number(place).is_none());
    let mut places: Vec<Point> = inner.map(|place| walk.position(place)).collect();
    places.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let is_met = |suspect: &Finding| {
        let is_its_cause = |(rule, triangle)| rule == suspect.rule && suspect.triangles.contains(&triangle);
        let mut faces =
            suspect.triangles.iter().map(|&triangle| Target::flipped(terrain, &terrain.world.faces[triangle]));
        let slit = Target { corners: [suspect.position; 3], within: BESIDE, below: JUMP_HEIGHT };
        walked.iter().any(|finding| finding.walked.cause.is_some_and(is_its_cause))
            || match suspect.rule {
                Rule::Gap if is_at_a_brink(terrain, suspect.position) => false,
                Rule::Gap => slit.seen_from(terrain, &places).any(|feet| !is_behind_a_wall(terrain, feet)),
                _ => faces.any(|face| face.seen_from(terrain, &places).next().is_some()),
            }
    };
    suspects.par_iter().filter(|suspect| !is_met(suspect)).map(|suspect| (suspect.rule, suspect.position)).collect()
}

impl Target {
    /// He would land on what was meant as a floor, go through what was meant as a wall, and hit his head on the rest.
    fn flipped(terrain: &Terrain, face: &Face) -> Self {
        let shape = terrain.body.shape;
        let below = match -face.stored[1] {
            meant if meant >= f32::from(Class::LEAST_FLOOR_NORMAL) => terrain.body.reach,
            meant if meant > -26_000.0 => shape.check_height,
            _ => shape.ceiling_height,
        };
        Self { corners: face.corners, within: JUMP_LENGTH, below: below + JUMP_HEIGHT }
    }

    /// `places` are in the order of their x.
    fn seen_from(&self, terrain: &Terrain, places: &[Point]) -> impl Iterator<Item = Point> {
        let [a, b, c] = self.corners.map(Vec3::from);
        let (least, greatest) = (a.min(b).min(c) - self.within, a.max(b).max(c) + self.within);
        let [first, last] = [least.x, greatest.x].map(|x| places.partition_point(|place| place[0] < x));
        let is_clear = |from: Vec3, to: Vec3| {
            terrain.world.line(from.into(), to.into(), LineTest::ANYTHING, terrain.moving).is_none()
        };
        places[first..last].iter().copied().filter(move |feet| (least.z..greatest.z).contains(&feet[2])).filter(
            move |&feet| {
                let chest = Vec3::from(feet) + Vec3::Y * terrain.body.shape.check_height;
                // Its very edge is also its neighbour's, so he looks a little further in.
                let nearest =
                    nearest_on_triangle(self.corners, chest.into()).as_vec3().move_towards((a + b + c) / 3.0, 4.0);
                let eye = chest.with_y(chest.y.max(nearest.y + 8.0));
                level(feet).distance(level(nearest.into())) < self.within
                    && nearest.y < feet[1] + self.below
                    && is_clear(eye, nearest.move_towards(eye, 2.0))
                    && is_clear(chest, eye)
            },
        )
    }
}

/// A notch in the edge of an open drop takes nobody who would not go over that edge.
fn is_at_a_brink(terrain: &Terrain, slit: Point) -> bool {
    // No slit is so wide that more than one of these points on each side lies in it.
    let is_open = |&heading: &Vec2| {
        let beside = moved(slit, heading * 40.0, 0.0);
        terrain
            .world
            .floor(moved(beside, Vec2::ZERO, 40.0), terrain.moving)
            .is_none_or(|floor| floor.y < slit[1] - 70.0)
            && terrain.world.line(slit, beside, LineTest::WALLS_FROM_EITHER_SIDE, terrain.moving).is_none()
    };
    headings(12).filter(is_open).count() > 2
}

/// Then he is within a block or a prop, by a fault that is a finding of its own.
fn is_behind_a_wall(terrain: &Terrain, feet: Point) -> bool {
    let chest = moved(feet, Vec2::ZERO, terrain.body.shape.check_height);
    headings(4).any(|heading| {
        let wall = terrain.world.line(
            chest,
            moved(chest, heading * BESIDE, 0.0),
            LineTest::WALLS_FROM_EITHER_SIDE,
            terrain.moving,
        );
        wall.is_some_and(|wall| terrain.face(wall.touch).distance(chest) < 0.0)
    })
}
