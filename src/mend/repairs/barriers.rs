//! A wall straight across his way, for the nooks and passages whose own walls lean and cross too much to build on.

use crate::collision::{Escape, EscapeWay, Groups};
use crate::mend::change::{Draft, vertex};
use crate::mend::site::{CHEST, OUT_OF_REACH, Site, flat};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Spots this close together, which he passes in about one direction, get one wall.
const ONE_WAY: f32 = 90.0;
/// It stands this far before the first of them.
const SET_BACK: f32 = 22.0;
/// It goes on to a wall that is within the first to its side, and otherwise by the second.
const TO_A_WALL: f32 = 140.0;
const OVERHANG: f32 = 40.0;
/// A finding with more spots is no nook or passage.
const MOST_SPOTS: usize = 300;
const MOST_WALLS: usize = 6;

pub fn across(site: &Site, draft: &mut Draft) {
    use EscapeWay::*;
    let ways = [Clip, BetweenWalls, OverWall, UnderWall, BehindWall, Leap, Slope];
    let spots: Vec<Escape> = site
        .escapes_by(&ways)
        .take(MOST_SPOTS + 1)
        .map(|escape| Escape { outward: way_in(site, escape), ..*escape })
        .collect();
    let mut groups = Groups::new(spots.len());
    for (k, one) in spots.iter().enumerate() {
        let is_beside = |other: &Escape| one.at.distance(other.at) < ONE_WAY && one.outward.dot(other.outward) > 0.5;
        (0..k).filter(|&other| is_beside(&spots[other])).for_each(|other| groups.join(k, other));
    }
    let is_a_nook = spots.len() <= MOST_SPOTS;
    let groups = groups.split(spots);
    if is_a_nook && groups.len() <= MOST_WALLS {
        groups.iter().for_each(|spots| wall_before(site, spots, draft));
    }
}

/// A clip throws him anywhere, so the way into its nook is taken to be towards the walls around it.
fn way_in(site: &Site, escape: &Escape) -> Vec2 {
    let chest = escape.at + Vec3::Y * CHEST;
    let ways = (0..16).map(|k| Vec2::from_angle(k as f32 * std::f32::consts::TAU / 16.0));
    let walled = ways
        .filter(|&way| escape.way == EscapeWay::Clip && site.wall_between(chest, chest + flat(way) * 70.0).is_some());
    walled.sum::<Vec2>().normalize_or(escape.outward)
}

fn wall_before(site: &Site, spots: &[Escape], draft: &mut Draft) {
    let outward = spots.iter().map(|spot| spot.outward).sum::<Vec2>().normalize_or(spots[0].outward);
    let least = |value: &dyn Fn(&Escape) -> f32| spots.iter().map(value).fold(f32::MAX, f32::min);
    let (depth, ground) = (least(&|spot| spot.at.xz().dot(outward)) - SET_BACK, least(&|spot| spot.at.y));
    let feet = -least(&|spot| -spot.feet);
    let ends = [-outward.perp(), outward.perp()].map(|aside| {
        let last = flat(outward * depth - aside * least(&|spot| -spot.at.xz().dot(aside))).with_y(ground);
        let chest = last + Vec3::Y * CHEST;
        let wall = site.wall_between(chest, chest + flat(aside) * TO_A_WALL);
        let end = last + flat(aside) * wall.map_or(OVERHANG, |(_, at)| at.distance(chest) + 8.0);
        site.floor_at(end, 60.0).map_or(end, |(_, floor)| end.with_y(floor.y.min(ground)))
    });
    let top = site.headroom(ends[0].midpoint(ends[1]).with_y(feet), feet + OUT_OF_REACH + CHEST);
    let [a, b] = ends;
    if draft.add_wall(&[a, b, b.with_y(top), a.with_y(top)].map(vertex), spots[0].triangle) {
        draft.meant_for.extend(spots.iter().map(|spot| spot.at));
    }
}
