//! From the spots at which he leaves a floor to the stretches of its sides that are open.

use super::change::point;
use super::site::{CHEST, Site, distance_to_line, flat};
use crate::collision::{Escape, EscapeWay};
use crate::explore::nearest_between;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A side is looked along in steps of this length.
const STEP: f32 = 6.0;
/// A stretch reaches at least this far to each side of a spot, and goes on to a corner that is as near.
const MARGIN: f32 = 16.0;
/// He jumps off a floor if the next is this much lower.
const DROP: f32 = 20.0;
/// Water with no floor is walled off to this depth, which no dive reaches.
const DEEPEST_DIVE: f32 = 400.0;

/// A part of a floor's side, or of the edge of a water box. The inside is to the left of the way from end to end.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    pub floor: Option<usize>,
    pub ends: [Vec3; 2],
    /// How far above it his feet have been.
    pub feet_above: f32,
    pub spots: Vec<Vec3>,
}

impl Stretch {
    pub fn along_side(floor: usize, ends: [Vec3; 2]) -> Self {
        Self { floor: Some(floor), ends, feet_above: 0.0, spots: Vec::new() }
    }

    pub fn outward(&self) -> Vec2 {
        -(self.ends[1] - self.ends[0]).xz().perp().normalize_or_zero()
    }

    pub fn length(&self) -> f32 {
        self.ends[0].xz().distance(self.ends[1].xz())
    }

    /// The point that is so far along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], distance / self.length().max(1e-3))
    }

    /// Whether a wall goes down from it, as one does around a pit that is meant.
    pub fn has_a_cliff(&self, site: &Site) -> bool {
        let below = self.at(self.length() / 2.0) - Vec3::Y * 50.0;
        site.wall_between(below + flat(self.outward()) * 40.0, below - flat(self.outward()) * 20.0).is_some()
    }

    /// Whether a floor lies across from it that he may be meant to jump to.
    pub fn faces_a_floor(&self, site: &Site) -> bool {
        let (chest, outward) = (self.at(self.length() / 2.0) + Vec3::Y * CHEST, flat(self.outward()));
        let ahead = (2..=12).map(|step| chest + outward * (20.0 * step as f32));
        let mut open = ahead.take_while(|&p| !site.meets_a_back(chest, p) && site.wall_between(chest, p).is_none());
        open.any(|p| site.floor_at(p - Vec3::Y * 60.0, 100.0).is_some_and(|(floor, _)| !site.is_void(floor)))
    }

    /// Whether he gets out at a point of it, in the way that he did at `escape`.
    fn is_open(&self, site: &Site, p: Vec3, escape: &Escape, feet_above: f32) -> bool {
        let (beyond, chest) = (flat(self.outward()), p + Vec3::Y * (feet_above + CHEST));
        let has_ended = match escape.way {
            EscapeWay::Slope => true,
            EscapeWay::Leap => site.floor_at(p + beyond * 3.0, DROP).is_none(),
            _ => site.floor_below(chest + beyond * 3.0).is_none(),
        };
        has_ended && site.wall_between(chest - beyond * 20.0, chest + beyond * 4.0).is_none()
    }

    /// The part of it that is open, around a spot.
    fn open_part(&self, site: &Site, spot: Vec3, escape: &Escape) -> Self {
        let (length, feet_above) = (self.length(), (escape.feet - spot.y).max(0.0));
        let start = nearest_between(self.ends.map(Vec3::xz), spot.xz()) * length;
        let ends = [-1.0, 1.0].map(|way: f32| {
            let mut reached = start + way * MARGIN;
            while (0.0..length).contains(&reached) && self.is_open(site, self.at(reached), escape, feet_above) {
                reached += way * STEP;
            }
            let is_by_a_corner = !(0.0..length).contains(&(reached + way * MARGIN));
            if is_by_a_corner { self.ends[usize::from(way > 0.0)] } else { self.at(reached) }
        });
        Self { floor: self.floor, ends, feet_above, spots: vec![escape.at] }
    }

    /// Takes in another part of the same side, if they meet.
    fn take_in(&mut self, other: &Self) -> bool {
        let (start, way) = (self.ends[0], (self.ends[1] - self.ends[0]).xz().normalize_or_zero());
        let distance = |p: Vec3| (p - start).xz().dot(way);
        let is_in_line =
            |p: Vec3| (p - start).xz().perp_dot(way).abs() < 0.6 && (self.at(distance(p)).y - p.y).abs() < 8.0;
        let [first, last] = other.ends.map(distance);
        if first >= last || first > self.length() + MARGIN || last < -MARGIN || !other.ends.into_iter().all(is_in_line)
        {
            return false;
        }
        self.ends[1] = if last > self.length() { other.ends[1] } else { self.ends[1] };
        self.ends[0] = if first < 0.0 { other.ends[0] } else { self.ends[0] };
        self.feet_above = self.feet_above.max(other.feet_above);
        self.spots.extend(&other.spots);
        true
    }
}

/// Those by which he gets out in one of these ways. Parts that lie in one line are one.
pub(super) fn stretches(site: &Site, ways: &[EscapeWay]) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for escape in site.escapes_by(ways) {
        let Some((side, spot)) = side_of_floor(site, escape).or_else(|| side_of_water(site, escape)) else { continue };
        let is_known = |known: &&mut Stretch| {
            let line = known.ends.map(Vec3::xz);
            known.floor == side.floor
                && known.outward().dot(side.outward()) > 0.999
                && distance_to_line(line, spot.xz()) < 4.0
        };
        match stretches.iter_mut().find(is_known) {
            Some(known) => {
                known.feet_above = known.feet_above.max(escape.feet - spot.y);
                known.spots.push(escape.at);
            }
            None => stretches.push(side.open_part(site, spot, escape)),
        }
    }
    let mut joined: Vec<Stretch> = Vec::new();
    for mut stretch in stretches {
        while let Some(known) = joined.iter().position(|known| stretch.take_in(known)) {
            joined.swap_remove(known);
        }
        joined.push(stretch);
    }
    joined
}

/// The side of a floor that he leaves it by, and the last point of that floor on his way.
fn side_of_floor(site: &Site, escape: &Escape) -> Option<(Stretch, Vec3)> {
    let way = flat(escape.outward);
    let floor_behind = |back: u8| match escape.way {
        EscapeWay::OutOfWater => site.floor_below(escape.at - way * f32::from(back)),
        _ => site.floor_at(escape.at - way * f32::from(back), 30.0 + f32::from(back)),
    };
    let (mut floor, mut spot) = (0..40).step_by(2).find_map(floor_behind)?;
    let slope = |floor: usize| site.world.faces[floor].normal[1];
    for _ in 0..24 {
        let is_alike = |next: usize| escape.way != EscapeWay::Slope || (slope(next) - slope(floor)).abs() < 0.02;
        let Some(next) = site.floor_at(spot + way * 2.0, DROP).filter(|&(next, _)| is_alike(next)) else { break };
        (floor, spot) = next;
    }
    let corners = site.world.mesh.corners(floor).filter(|_| !site.is_void(floor))?.map(point);
    let side = |k: usize| {
        let [a, b, c] = [0, 1, 2].map(|corner| corners[(k + corner) % 3]);
        Stretch::along_side(floor, if (b - a).xz().perp_dot((c - a).xz()) > 0.0 { [a, b] } else { [b, a] })
    };
    let off = |side: &Stretch| distance_to_line(side.ends.map(Vec3::xz), spot.xz());
    let sides = (0..3).map(side).filter(|side| side.outward().dot(escape.outward) > 0.0 && off(side) < MARGIN);
    Some((sides.min_by(|one, other| off(one).total_cmp(&off(other)))?, spot))
}

fn side_of_water(site: &Site, escape: &Escape) -> Option<(Stretch, Vec3)> {
    let spot = escape.at - Vec3::Y * DEEPEST_DIVE;
    let boxes = site.world.mesh.water_boxes.iter().filter(|_| escape.way == EscapeWay::OutOfWater);
    let sides = boxes.flat_map(|water| {
        let (least, [width, depth]) = (point(water.corner).with_y(spot.y), water.size.map(f32::from));
        let corners =
            [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]].map(|offset| least + flat(offset.into()));
        (0..4).map(move |k| Stretch { floor: None, ..Stretch::along_side(0, [corners[k], corners[(k + 1) % 4]]) })
    });
    let off = |side: &Stretch| distance_to_line(side.ends.map(Vec3::xz), spot.xz());
    let side = sides.filter(|side| off(side) < 2.0 * MARGIN).min_by(|one, other| off(one).total_cmp(&off(other)))?;
    Some((side, spot))
}
