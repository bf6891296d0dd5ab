//! Repairs that put a wall where one is missing or ends too soon.

use crate::collision::{Escape, EscapeWay, Vertex};
use crate::explore::{facing, nearest_between, nearest_on};
use crate::mend::change::{Draft, point, vertex};
use crate::mend::rims::{Stretch, stretches};
use crate::mend::site::{CHEST, CutEnd, OUT_OF_REACH, Site, WallCut, distance_to_line, flat};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Walls whose ends are further apart have no gap between them, but a rim.
const WIDEST_GAP: f32 = 700.0;
/// A wider gap is closed only where the floor ends too.
const WIDEST_SLOT: f32 = 100.0;
/// A gap's new wall passes this near to where he gets out.
const IN_THE_GAP: f32 = 30.0;
/// Ends of walls that are this close are joined.
const JOINED: f32 = 1.5;
/// No new wall is lower.
const LOWEST: f32 = 120.0;
/// With more stretches than this, a void plane is the smaller change.
const MOST_STRETCHES: usize = 150;

/// From the free end of one wall to the free start of the next, on their own corners.
pub fn close_gaps(site: &Site, draft: &mut Draft) {
    let (mut closed, mut tried): (Vec<[Vec2; 2]>, Vec<Vec3>) = Default::default();
    for escape in site.escapes_by(&[EscapeWay::BetweenWalls, EscapeWay::OffAnEdge]) {
        let is_closed =
            |closed: &[[Vec2; 2]]| closed.iter().any(|&line| distance_to_line(line, escape.at.xz()) < IN_THE_GAP);
        if !is_closed(&closed) && !tried.iter().any(|spot| spot.distance(escape.at) < 2.0 * IN_THE_GAP) {
            tried.push(escape.at);
            if let Some((from, to, wall)) = gap_at(site, escape)
                && draft.add_wall(&[from.side[0], to.side[0], to.side[1], from.side[1]], Some(wall))
            {
                closed.push([from.at, to.at]);
            }
        }
        draft.meant_for.extend(is_closed(&closed).then_some(escape.at));
    }
}

/// The two ends of the shortest wall that would close it, and a wall beside it.
fn gap_at(site: &Site, escape: &Escape) -> Option<(CutEnd, CutEnd, usize)> {
    let cuts = site.cuts_near(escape.at + Vec3::Y * CHEST, WIDEST_GAP);
    let is_free = |end: Vec2, next: fn(&WallCut) -> Vec2| !cuts.iter().any(|other| next(other).distance(end) < JOINED);
    let ends = cuts.iter().filter(|cut| is_free(cut.end.at, |other| other.start.at)).map(|cut| (cut.end, cut.triangle));
    let starts: Vec<CutEnd> =
        cuts.iter().map(|cut| cut.start).filter(|start| is_free(start.at, |other| other.end.at)).collect();
    // A wall may also stop short of the middle of another.
    let onto_walls = |free: CutEnd| {
        let feet = cuts.iter().map(move |cut| nearest_on(cut.ends(), free.at));
        feet.map(move |at| CutEnd { at, side: free.side.map(|corner| vertex(flat(at).with_y(corner[1].into()))) })
    };
    let mut gaps: Vec<(CutEnd, CutEnd, usize, f32)> = Vec::new();
    for (end, wall) in ends {
        gaps.extend(starts.iter().map(|&start| (end, start, wall, 0.0)));
        gaps.extend(onto_walls(end).map(|start| (end, start, wall, IN_THE_GAP)));
    }
    for &start in &starts {
        let wall = cuts.iter().find(|cut| cut.start.at == start.at)?.triangle;
        gaps.extend(onto_walls(start).map(|end| (end, start, wall, IN_THE_GAP)));
    }
    gaps.retain(|&(from, to, ..)| {
        let (line, way) = ([from.at, to.at], to.at - from.at);
        let along = (escape.at.xz() - from.at).dot(way.normalize_or_zero());
        (JOINED..WIDEST_GAP).contains(&way.length())
            && way.perp().normalize().dot(escape.outward) < -0.3
            && distance_to_line(line, escape.at.xz()) < IN_THE_GAP
            && (-12.0..way.length() + 12.0).contains(&along)
            && (way.length() < WIDEST_SLOT || is_on_a_rim(site, line, escape.at.y))
    });
    let cost = |&(from, to, _, more): &(CutEnd, CutEnd, usize, f32)| from.at.distance(to.at) + more;
    gaps.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(from, to, wall, _)| (from, to, wall))
}

/// Whether the floor ends at a line all along it. A wall anywhere else would stand in the middle of a room.
fn is_on_a_rim(site: &Site, [from, to]: [Vec2; 2], y: f32) -> bool {
    let inward = flat((to - from).perp().normalize_or_zero()) * IN_THE_GAP;
    [0.15, 0.5, 0.85]
        .map(|part| flat(from.lerp(to, part)).with_y(y))
        .into_iter()
        .all(|p| site.floor_at(p + inward, 60.0).is_some() && site.floor_at(p - inward, 60.0).is_none())
}

/// A side of a wall that he passes above or below, from its start to its end, with that wall.
fn side_passed(site: &Site, escape: &Escape, is_top: bool) -> Option<([Vertex; 2], usize)> {
    let mut sides = Vec::new();
    for (wall, face, corners) in site.walls_near(escape.at.xz(), 2.0 * IN_THE_GAP) {
        let front = facing(face);
        for k in (0..3).filter(|_| front.dot(escape.outward) < -0.3) {
            let ends = [corners[k], corners[(k + 1) % 3]];
            let [a, b] = ends.map(point);
            // Its corners run anticlockwise, so the top runs backwards.
            let runs_backwards = (b - a).xz().perp().dot(front) < 0.0;
            let on_it = a.lerp(b, nearest_between([a.xz(), b.xz()], escape.at.xz()));
            let past = on_it + Vec3::Y * if is_top { 3.0 } else { -3.0 };
            let along = flat((b - a).xz().normalize_or_zero());
            let past = past + along * (along.dot((a + b) / 2.0 - past)).clamp(-3.0, 3.0);
            let is_an_end = || site.wall_between(past + flat(front) * 8.0, past - flat(front) * 8.0).is_none();
            let is_at_his_height = (escape.at.y - 30.0..escape.feet + 150.0).contains(&on_it.y);
            let off = on_it.xz().distance(escape.at.xz());
            if runs_backwards == is_top
                && a.xz().distance(b.xz()) > 2.0
                && is_at_his_height
                && off < 45.0
                && is_an_end()
            {
                sides.push((
                    off + (on_it.y - escape.feet).abs() / 10.0,
                    if is_top { [ends[1], ends[0]] } else { ends },
                    wall,
                ));
            }
        }
    }
    sides.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ends, wall)| (ends, wall))
}

pub fn raise(site: &Site, draft: &mut Draft) {
    let mut tops: Vec<Stretch> = Vec::new();
    for escape in site.escapes_by(&[EscapeWay::OverWall]) {
        let Some((ends, wall)) = side_passed(site, escape, true) else { continue };
        let ends = ends.map(point);
        let known = tops.iter().position(|top| top.ends == ends).unwrap_or_else(|| {
            tops.push(Stretch::along_side(wall, ends));
            tops.len() - 1
        });
        tops[known].feet_above = tops[known].feet_above.max(escape.feet - ends[0].y.min(ends[1].y));
        tops[known].spots.push(escape.at);
    }
    stand_walls_on(site, &tops, draft);
}

pub fn lower(site: &Site, draft: &mut Draft) {
    let mut done = Vec::new();
    for escape in site.escapes_by(&[EscapeWay::UnderWall, EscapeWay::BetweenWalls]) {
        let Some(([a, b], wall)) = side_passed(site, escape, false) else { continue };
        let ground = site.floor_below(escape.at + Vec3::Y * CHEST).map_or(escape.at.y, |(_, floor)| floor.y);
        let foot = |top: Vertex| {
            let own = site.floor_below(point(top) - Vec3::Y).map_or(ground, |(_, floor)| floor.y.max(ground - 200.0));
            vertex(point(top).with_y(own.min(ground).min(top[1].into()).floor()))
        };
        if done.contains(&[a, b])
            || (a[1].max(b[1]) as f32 > ground + 10.0 && draft.add_wall(&[foot(a), foot(b), b, a], Some(wall)))
        {
            done.push([a, b]);
            draft.meant_for.push(escape.at);
        }
    }
}

pub fn along_rims(site: &Site, draft: &mut Draft) {
    use EscapeWay::*;
    let rims = stretches(site, &[OffAnEdge, BetweenWalls, OverWall, UnderWall, BehindWall, OutOfWater, Leap, Slope]);
    // A wall around a pit would keep him from jumping it.
    let is_of_a_pit = |rim: &&Stretch| rim.length() > WIDEST_SLOT && rim.faces_a_floor(site);
    let at_a_pit: usize = rims.iter().filter(is_of_a_pit).map(|rim| rim.spots.len()).sum();
    let is_a_pit = site.escapes_by(&[Beyond]).next().is_none() && 2 * at_a_pit > site.escapes.len();
    if rims.len() <= MOST_STRETCHES && !is_a_pit {
        stand_walls_on(site, &rims, draft);
    }
}

/// Walls that share a corner are as high as each other there.
fn stand_walls_on(site: &Site, stretches: &[Stretch], draft: &mut Draft) {
    let mut tops: FxHashMap<Vertex, f32> = FxHashMap::default();
    for stretch in stretches {
        let height = ((stretch.feet_above + OUT_OF_REACH) / 20.0).ceil() * 20.0;
        for (end, inside) in stretch.ends.into_iter().zip([4.0, stretch.length() - 4.0]) {
            let top = site.headroom(stretch.at(inside) - flat(stretch.outward()) * 4.0, end.y + height.max(LOWEST));
            tops.entry(vertex(end)).and_modify(|known| *known = known.max(top)).or_insert(top);
        }
    }
    for stretch in stretches {
        let [a, b] = stretch.ends.map(vertex);
        let top = |foot: Vertex| vertex(point(foot).with_y(tops[&foot]));
        if draft.add_wall(&[a, b, top(b), top(a)], stretch.floor) {
            draft.meant_for.extend(&stretch.spots);
        }
    }
}
