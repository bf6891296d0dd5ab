//! Repairs of the places where one wall pushes him through another.

use crate::collision::{Escape, EscapeWay};
use crate::explore::facing;
use crate::mend::change::{Draft, point, vertex};
use crate::mend::site::{CHEST, OUT_OF_REACH, Site, WallCut, distance_to_line, flat};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::collections::BTreeSet;

/// A corner is cut off where it is this wide, so that he never touches both of its walls.
const CUT_AT_WIDTH: f32 = 50.0;
/// The wall that pushes him is this near.
const NEAR: f32 = 50.0;
/// Walls that take longer than this to part so far have no corner, but a passage.
const LONGEST_TIP: f32 = 900.0;
/// A wall this far behind another pushes him back in front of that.
const BEHIND: f32 = 10.0;

pub fn blunt(site: &Site, draft: &mut Draft) {
    let mut tips: Vec<(Vec2, Vec2)> = Vec::new();
    for escape in site.escapes_by(&[EscapeWay::Clip]) {
        let Some(walls) = corner_at(site, escape) else { continue };
        let [one, other] = walls.map(|wall| wall.front());
        let along = one.perp();
        let tip = walls[0].start.at + along * (walls[1].start.at - walls[0].start.at).dot(other) / along.dot(other);
        let (outward, half_angle) =
            ((one + other).normalize_or_zero(), (-one.dot(other)).clamp(-1.0, 1.0).acos() / 2.0);
        let depth = CUT_AT_WIDTH / 2.0 / half_angle.tan();
        if !(depth < LONGEST_TIP && tip.distance(escape.at.xz()) < LONGEST_TIP) {
            continue;
        }
        draft.meant_for.push(escape.at);
        if tips.iter().any(|(known, way)| known.distance(tip) < NEAR && way.dot(outward) > 0.7) {
            continue;
        }
        tips.push((tip, outward));
        let middle = flat(tip + outward * depth).with_y(escape.at.y);
        let ground = site.floor_at(middle, 80.0).map_or(middle, |(_, floor)| floor);
        let lower_top = walls.map(|wall| site.world.faces[wall.triangle].max[1]).into_iter().fold(f32::MAX, f32::min);
        let top = site.headroom(ground, lower_top.max(escape.feet + OUT_OF_REACH));
        // It reaches a little into both, so that rounding leaves no slit.
        let half = flat(-outward.perp()) * (CUT_AT_WIDTH / 2.0 + 2.0);
        let [a, b] = [middle - half, middle + half].map(|end| end.with_y(ground.y.min(escape.at.y)));
        draft.add_wall(&[a, b, b.with_y(top), a.with_y(top)].map(vertex), Some(walls[0].triangle));
    }
}

/// The wall that he goes through, and the nearest that faces it.
fn corner_at(site: &Site, escape: &Escape) -> Option<[WallCut; 2]> {
    let passed = facing(&site.world.faces[escape.triangle?]);
    let cuts = site.cuts_near(escape.at + Vec3::Y * CHEST, NEAR);
    let nearest = |fits: &dyn Fn(&WallCut) -> bool| {
        let off = |cut: &&WallCut| distance_to_line(cut.ends(), escape.at.xz());
        cuts.iter().filter(|cut| fits(cut)).min_by(|a, b| off(a).total_cmp(&off(b))).copied()
    };
    let faces_him = |cut: &WallCut| cut.front().dot(escape.at.xz() - cut.start.at) > -4.0;
    Some([
        nearest(&|cut| cut.front().dot(passed) > 0.98)?,
        nearest(&|cut| faces_him(cut) && cut.front().dot(passed) < 0.2)?,
    ])
}

pub fn wall_behind(site: &Site, draft: &mut Draft) {
    let walls: BTreeSet<usize> = site.escapes_by(&[EscapeWay::Clip]).filter_map(|escape| escape.triangle).collect();
    for wall in walls {
        let back = flat(facing(&site.world.faces[wall])) * -BEHIND;
        let corners = site.world.mesh.corners(wall).unwrap_or_default();
        draft.add_wall(&corners.map(|corner| vertex(point(corner) + back)), Some(wall));
    }
    draft.meant_for.extend(site.escapes_by(&[EscapeWay::Clip]).map(|escape| escape.at));
}
