//! Repairs of a floor that has a slit or a hole in it.

use crate::collision::geometry::height_at;
use crate::collision::{Class, EscapeWay, FloorEdge, Plane, Rule, Vertex, centre, cross, open_edges, triangulate};
use crate::mend::change::{Draft, point, vertex};
use crate::mend::rims::{Stretch, stretches};
use crate::mend::site::{CHEST, Site, distance_to_line, flat};
use glam::{Vec3, Vec3Swizzles};

const OFF_A_FLOOR: [EscapeWay; 2] = [EscapeWay::OffAnEdge, EscapeWay::BetweenWalls];
/// Corners this close together were meant to be one.
const WIDEST_WELD: f32 = 24.0;
/// He is wider than this, so nobody means him to go down anything narrower.
const WIDEST_SLIT: f32 = 36.0;
/// Floor is carried no further than this, over no more than so many corners.
const WIDEST_HOLE: f32 = 420.0;
const MOST_CORNERS: usize = 32;
/// Floors this close in height are one.
const LEVEL: f32 = 40.0;

fn is_of_a_gap(site: &Site, edge: &FloorEdge) -> bool {
    site.faults.iter().any(|fault| fault.rule == Rule::Gap && fault.triangles.contains(&edge.triangle))
}

/// The open sides that he falls past, and those of the slits that the rules have found.
fn sides_at_fault<'a>(site: &'a Site, open: &'a [FloorEdge]) -> impl Iterator<Item = &'a FloorEdge> {
    open.iter().filter(|edge| {
        let ends = edge.ends.map(point);
        let is_beside = |at: Vec3| {
            let (low, high) = (ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y));
            distance_to_line(ends.map(Vec3::xz), at.xz()) < WIDEST_WELD && (low - LEVEL..high + LEVEL).contains(&at.y)
        };
        is_of_a_gap(site, edge) || site.escapes_by(&OFF_A_FLOOR).any(|escape| is_beside(escape.at))
    })
}

/// Two sides that face each other, with their corners close together, become one.
pub fn weld(site: &Site, draft: &mut Draft) {
    let open = open_edges(&site.world.mesh);
    let sides: Vec<&FloorEdge> = sides_at_fault(site, &open).collect();
    let mut kept: Vec<Vertex> = Vec::new();
    for (k, one) in sides.iter().enumerate() {
        for other in sides[k + 1..].iter().filter(|other| other.triangle != one.triangle) {
            let pairs = [[one.ends[0], other.ends[1]], [one.ends[1], other.ends[0]]];
            let length = point(one.ends[0]).distance(point(one.ends[1]));
            let is_close =
                |[stays, moves]: [Vertex; 2]| point(stays).distance(point(moves)) < WIDEST_WELD.min(length / 2.0);
            if pairs.into_iter().all(is_close) {
                for [stays, moves] in pairs.into_iter().filter(|[stays, moves]| stays != moves) {
                    if !kept.contains(&moves) && draft.mesh.vertices.contains(&stays) && draft.move_corner(moves, stays)
                    {
                        kept.push(stays);
                    }
                }
                let is_in_it = |at: &Vec3| distance_to_line(one.ends.map(|end| point(end).xz()), at.xz()) < WIDEST_WELD;
                draft.meant_for.extend(site.escapes.iter().map(|escape| escape.at).filter(is_in_it));
            }
        }
    }
}

/// The sides that lead from one back to it, each taking the sharpest turn into the hole.
fn ring_from<'a>(first: &'a FloorEdge, open: &'a [FloorEdge]) -> Option<Vec<&'a FloorEdge>> {
    let (mut ring, way) = (vec![first], |edge: &FloorEdge| (point(edge.ends[1]) - point(edge.ends[0])).xz());
    while ring.len() <= MOST_CORNERS {
        let last = ring[ring.len() - 1];
        if last.ends[1] == first.ends[0] {
            return Some(ring);
        }
        let turn = |next: &&FloorEdge| way(last).angle_to(way(next));
        ring.push(open.iter().filter(|next| next.ends[0] == last.ends[1]).max_by(|a, b| turn(a).total_cmp(&turn(b)))?);
    }
    None
}

/// A hole that has floor all round gets the faces that it lacks, on the corners that it has.
pub fn fill_holes(site: &Site, draft: &mut Draft) {
    let open = open_edges(&site.world.mesh);
    let mut done: Vec<[Vertex; 2]> = Vec::new();
    for first in sides_at_fault(site, &open) {
        let Some(ring) = ring_from(first, &open).filter(|ring| ring.len() >= 3 && !done.contains(&first.ends)) else {
            continue;
        };
        done.extend(ring.iter().map(|edge| edge.ends));
        let corners: Vec<Vertex> = ring.iter().rev().map(|edge| edge.ends[0]).collect();
        let faces: Vec<[Vertex; 3]> = triangulate(&corners).into_iter().map(|face| face.map(|k| corners[k])).collect();
        let sides: Vec<Stretch> = ring.iter().map(|edge| stretch_of(edge)).collect();
        let area: f32 = faces.iter().map(|face| cross(*face).y as f32 / 2.0).sum();
        let width = 4.0 * area / sides.iter().map(Stretch::length).sum::<f32>();
        let is_missing = |face: &[Vertex; 3]| {
            Plane::through(*face).ok().is_none_or(|plane| plane.class() == Class::Floor)
                && (width < WIDEST_SLIT || site.floor_at(centre(*face).into(), LEVEL).is_none())
        };
        let is_a_pit =
            width > WIDEST_SLIT && 2 * sides.iter().filter(|side| side.has_a_cliff(site)).count() > sides.len();
        if !(0.0..WIDEST_HOLE).contains(&width) || is_a_pit || !faces.iter().all(is_missing) {
            continue;
        }
        let longest = sides.iter().max_by(|a, b| a.length().total_cmp(&b.length())).and_then(|side| side.floor);
        for face in &faces {
            draft.add_floor(face, longest.unwrap_or(first.triangle));
            let spots = site.escapes.iter().map(|escape| escape.at);
            draft.meant_for.extend(spots.filter(|&at| height_at(*face, at.into()).is_some()));
        }
    }
}

fn stretch_of(edge: &FloorEdge) -> Stretch {
    Stretch::along_side(edge.triangle, [edge.ends[1], edge.ends[0]].map(point))
}

/// How far it is from a point of a rim to the floor or the wall across from it, and the height there.
fn across(site: &Site, p: Vec3, outward: Vec3, widest: f32) -> Option<(f32, f32)> {
    let chest = p + Vec3::Y * CHEST;
    let wall = site.wall_between(chest, chest + outward * widest).map(|(_, at)| (at.distance(chest), p.y));
    let distances = std::iter::successors(Some(1.5), |&distance: &f32| Some(distance + 1.0 + distance / 40.0));
    let mut distances = distances.take_while(|&distance| distance < wall.map_or(widest, |(distance, _)| distance));
    let far =
        distances.find_map(|distance| Some((distance, site.floor_at(p + outward * distance, LEVEL)?.1.y))).or(wall);
    far.filter(|&(distance, _)| {
        distance < WIDEST_WELD || !site.meets_a_back(chest, chest + outward * (distance + WIDEST_WELD))
    })
}

/// Where the far side has other corners, or is a wall, a strip of floor goes straight across to it.
pub fn fill_slits(site: &Site, draft: &mut Draft) {
    let open = open_edges(&site.world.mesh);
    let mut rims = stretches(site, &OFF_A_FLOOR);
    rims.extend(open.iter().filter(|edge| is_of_a_gap(site, edge)).map(stretch_of));
    rims.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let first_new = draft.mesh.triangles.len();
    for rim in rims {
        let outward = flat(rim.outward());
        let is_covered = |p: Vec3| {
            let mut new = (first_new..draft.mesh.triangles.len()).filter_map(|face| draft.mesh.corners(face));
            new.any(|face| height_at(face, p.into()).is_some_and(|y| (y - p.y).abs() < LEVEL))
        };
        let widest = if rim.spots.is_empty() || rim.has_a_cliff(site) { WIDEST_SLIT } else { WIDEST_HOLE };
        let count = (rim.length() / 12.0).ceil().clamp(4.0, 64.0) as usize;
        let points = (0..count).map(|k| rim.at(rim.length() * (k as f32 + 0.5) / count as f32));
        let is_open = |&p: &Vec3| {
            [0.5, 1.5].iter().any(|&beyond| site.floor_at(p + outward * beyond, LEVEL).is_none())
                && !is_covered(p + outward * 1.5)
        };
        let spans: Vec<Option<(f32, f32)>> = points
            .clone()
            .filter(is_open)
            .map(|p| across(site, p, outward, widest).map(|(distance, y)| (distance, y - p.y)))
            .collect();
        let found: Vec<(f32, f32)> = spans.iter().flatten().copied().collect();
        let Some(&(width, rise)) = found.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            draft.meant_for.extend(rim.spots.iter().filter(|_| spans.is_empty()));
            continue;
        };
        if 4 * found.len() < 3 * spans.len() {
            continue;
        }
        // A step is left as it is, as a face that went up it would be a wall.
        let far = outward * (width + 1.0) + Vec3::Y * if rise.abs() < width / 2.0 { rise } else { 0.0 };
        let [a, b] = rim.ends;
        let [near_a, near_b, far_b, far_a] = [a, b, b + far, a + far].map(vertex);
        if rim.floor.is_some_and(|floor| draft.add_floor(&[near_a, near_b, far_b, far_a], floor)) {
            draft.meant_for.extend(&rim.spots);
        }
    }
}
