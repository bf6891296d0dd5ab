//! Repairs that let him fall, and have a void plane take him back.

use crate::collision::{Bounds, Escape, EscapeWay, Vertex};
use crate::mend::change::{Draft, point, vertex};
use crate::mend::rims::{Stretch, stretches};
use crate::mend::site::{Site, flat};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A void plane takes him once he has fallen 200, and by then a leap has carried him less far than this.
const REACH: f32 = 350.0;
/// A new one lies this far below the rim, and the second below every floor.
const BELOW_THE_RIM: f32 = 300.0;
const BELOW_ALL: f32 = 20.0;
/// A pit has a far side within this.
const WIDEST_PIT: f32 = 1500.0;
/// In these he only falls, and has passed no wall that was meant to stop him.
const FALLS: [EscapeWay; 5] =
    [EscapeWay::OffAnEdge, EscapeWay::OutOfWater, EscapeWay::BetweenWalls, EscapeWay::OverWall, EscapeWay::Beyond];

/// The least and the greatest x and z.
type Rectangle = [Vec2; 2];

fn around<'a>(escapes: impl Iterator<Item = &'a Escape>) -> Option<Rectangle> {
    let squares = escapes.map(|escape| [escape.at.xz() - REACH, escape.at.xz() + REACH]);
    squares.reduce(|[least, greatest], [one, other]| [least.min(one), greatest.max(other)])
}

fn corners_at([least, greatest]: Rectangle, y: f32) -> [Vertex; 4] {
    let corners = [least, least.with_y(greatest.y), greatest, greatest.with_y(least.y)];
    corners.map(|corner| vertex(flat(corner).with_y(y)))
}

fn overlaps([least, greatest]: Rectangle, min: [f32; 3], max: [f32; 3]) -> bool {
    least.cmple(Vec3::from(max).xz()).all() && Vec3::from(min).xz().cmple(greatest).all()
}

/// A plane that is a rectangle on its own has its corners moved, and any other gets a piece added.
pub fn widen(site: &Site, draft: &mut Draft) {
    let (mesh, faces) = (&site.world.mesh, &site.world.faces);
    let voids: Vec<usize> =
        (0..faces.len()).filter(|&face| faces[face].normal[1] > 0.9 && site.is_void(face)).collect();
    let void_by = |escape: &Escape| {
        let near = [escape.at.xz() - REACH, escape.at.xz() + REACH];
        voids
            .iter()
            .copied()
            .find(|&void| faces[void].min[1] < escape.at.y + 1.0 && overlaps(near, faces[void].min, faces[void].max))
    };
    let passed = |escape: &Escape| escape.triangle.filter(|&floor| site.is_void(floor));
    let Some(void) = site.escapes_by(&FALLS).find_map(passed) else { return };
    let by_it = || site.escapes_by(&FALLS).filter(|escape| void_by(escape).is_some());
    let Some([least, greatest]) = around(by_it()) else { return };
    draft.meant_for.extend(by_it().map(|escape| escape.at));

    let own = mesh.corners(void).unwrap_or_default();
    let joined: Vec<_> =
        mesh.whole().filter(|(_, _, corners)| corners.iter().any(|corner| own.contains(corner))).collect();
    let bounds = Bounds::around(joined.iter().flat_map(|&(_, _, corners)| corners));
    let (old, y) = ([bounds.min, bounds.max].map(|corner| point(corner).xz()), faces[void].min[1]);
    let corners = corners_at(old, y);
    let users = mesh.whole().filter(|(_, _, used)| used.iter().any(|corner| corners.contains(corner))).count();
    let is_a_lone_rectangle = users == 2
        && joined
            .iter()
            .all(|(face, _, used)| site.is_void(*face) && used.iter().all(|corner| corners.contains(corner)));
    if is_a_lone_rectangle {
        let wider = corners_at([old[0].min(least), old[1].max(greatest)], y);
        corners.into_iter().zip(wider).for_each(|(from, to)| _ = draft.move_corner(from, to));
    } else {
        draft.add_floor(&corners_at([least, greatest], y), void);
    }
}

/// Walls go down from its rim, so the author means him to fall there.
pub fn in_pit(site: &Site, draft: &mut Draft) {
    let rims = stretches(site, &FALLS);
    let is_of_a_pit = |rim: &&Stretch| {
        let below = rim.at(rim.length() / 2.0) - Vec3::Y * 50.0 + flat(rim.outward()) * 40.0;
        rim.has_a_cliff(site) && site.wall_between(below, below + flat(rim.outward()) * WIDEST_PIT).is_some()
    };
    let in_a_pit: usize = rims.iter().filter(is_of_a_pit).map(|rim| rim.spots.len()).sum();
    if 5 * in_a_pit >= 4 * site.escapes.len() {
        below(site, draft);
    }
}

pub fn below(site: &Site, draft: &mut Draft) {
    use EscapeWay::*;
    // Where he gets out through a wall or a door, a void beyond it would only hide that.
    if site.escapes_by(&[ThroughFloor, BehindWall, UnderWall, Door, Clip]).count() * 4 > site.escapes.len() {
        return;
    }
    let Some(mut rectangle) = around(site.escapes_by(&FALLS)) else { return };
    // Over a void plane he swims on, to wherever the water ends.
    for water in &site.world.mesh.water_boxes {
        let (least, size) = (point(water.corner), Vec2::from(water.size.map(f32::from)));
        let is_in_it = |escape: &Escape| {
            escape.at.y < least.y
                && overlaps([least.xz(), least.xz() + size], (escape.at - 20.0).into(), (escape.at + 20.0).into())
        };
        if site.escapes_by(&FALLS).any(is_in_it) {
            rectangle = [rectangle[0].min(least.xz() - REACH), rectangle[1].max(least.xz() + size + REACH)];
        }
    }
    let rim = site.escapes_by(&FALLS).map(|escape| escape.at.y).fold(f32::MAX, f32::min);
    let above = site.world.faces.iter().enumerate().filter(|&(index, face)| {
        !face.is_skipped && face.normal[1] > 0.1 && !site.is_void(index) && overlaps(rectangle, face.min, face.max)
    });
    let y = above.map(|(_, face)| face.min[1] - BELOW_ALL).fold(rim - BELOW_THE_RIM, f32::min);
    if draft.add_void(&corners_at(rectangle, y), site.escapes.iter().find_map(|escape| escape.triangle)) {
        draft.meant_for.extend(site.escapes_by(&FALLS).map(|escape| escape.at));
    }
}
