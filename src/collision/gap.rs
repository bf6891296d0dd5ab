//! Slits between neighbouring floors, found along open edges and confirmed with the game's own query.

use super::queries::{LineTest, Moving, World};
use super::{Class, Flag, Mesh, Vertex, cross, vector};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;

/// Anything wider is a pit that the author meant.
const WIDEST: f64 = 20.0;
/// Floors further apart in height are a ledge.
const STEP: f64 = 20.0;
/// A floor this close below the edges still catches the player.
const CATCHES: f32 = 60.0;
/// The cosine of the widest angle between the two sides of a slit.
const PARALLEL: f64 = 0.9;
/// The side of the squares that open edges are sorted into.
const BUCKET: f64 = 128.0;
/// Open edges kept in one square. Only a pile of thousands of loose triangles has more.
const CROWD: usize = 256;
/// No cell of a scene that plays at full speed has this many entries.
const PILE: usize = 1000;
/// The search ends after looking at this many pairs of edges and entries of lists, which only such a pile needs.
const MOST_WORK: usize = 60_000_000;

pub struct Gap {
    pub triangles: Vec<usize>,
    /// A point above the slit from which the query finds nothing near.
    pub point: [f32; 3],
    pub width: f64,
}

/// An edge that no other floor shares, wound as on a floor that faces up.
pub struct FloorEdge {
    pub triangle: usize,
    pub ends: [Vertex; 2],
}

pub struct Gaps {
    /// One for each run of slits that meet at a vertex.
    pub found: Vec<Gap>,
    /// Where the floors were so crowded that the search gave up.
    pub given_up_at: Option<usize>,
}

/// The game's queries, and a count of the work that has gone into them.
struct Prober<'a> {
    world: &'a World,
    work: Cell<usize>,
}

impl Prober<'_> {
    fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    fn floor(&self, p: [f32; 3]) -> Option<f32> {
        let cell = self.world.grid.cell_at(p);
        let entries = self.world.list(cell, Class::Floor).len() + self.world.list(cell, Class::Wall).len();
        // In a pile the query cannot dismiss an entry by its box, and takes many times as long over each.
        self.spend(if entries > PILE { 16 * entries } else { entries });
        self.world.floor(p, &Moving::default()).map(|hit| hit.y)
    }
}

pub fn find(mesh: &Mesh, world: &World) -> Gaps {
    let edges = open_edges(mesh);
    let mut buckets: FxHashMap<[i32; 2], Vec<u32>> = FxHashMap::default();
    let mut tried_with = vec![u32::MAX; edges.len()];
    let mut gaps: Vec<Gap> = Vec::new();
    let mut gap_at: FxHashMap<Vertex, usize> = FxHashMap::default();
    let prober = Prober { world, work: Cell::new(0) };
    let mut given_up_at = None;
    'edges: for (number, edge) in (0u32..).zip(&edges) {
        for square in edge.squares() {
            let bucket = buckets.entry(square).or_default();
            prober.spend(bucket.len());
            for other in bucket.iter().map(|&other| other as usize) {
                if std::mem::replace(&mut tried_with[other], number) == number {
                    continue;
                }
                if prober.work.get() > MOST_WORK {
                    given_up_at = Some(edge.triangle);
                    break 'edges;
                }
                let Some(gap) = slit(&prober, &edges[other], edge) else { continue };
                let ends = [edge.ends, edges[other].ends].concat();
                let at = ends.iter().find_map(|end| gap_at.get(end).copied()).unwrap_or(gaps.len());
                gap_at.extend(ends.into_iter().map(|end| (end, at)));
                match gaps.get_mut(at) {
                    Some(known) => known.join(gap),
                    None => gaps.push(gap),
                }
            }
            if bucket.len() < CROWD && bucket.last() != Some(&number) {
                bucket.push(number);
            }
        }
    }
    for gap in &mut gaps {
        gap.triangles.sort_unstable();
        gap.triangles.dedup();
    }
    Gaps { found: gaps, given_up_at }
}

impl Gap {
    fn join(&mut self, other: Gap) {
        self.triangles.extend(other.triangles);
        if other.width > self.width {
            (self.point, self.width) = (other.point, other.width);
        }
    }
}

pub fn open_edges(mesh: &Mesh) -> Vec<FloorEdge> {
    let mut edges = Vec::new();
    for (triangle, record, [a, b, c]) in mesh.whole() {
        // A floor with a broken plane still closes its neighbours' edges: that fault has a finding of its own.
        let n = cross([a, b, c]);
        let floor = record.plane.class() == Class::Floor || n.y > 0.5 * n.length();
        if floor && n.y != 0.0 && !Flag::IGNORE_ACTORS.on(record) {
            let sides = if n.y > 0.0 { [[a, b], [b, c], [c, a]] } else { [[b, a], [c, b], [a, c]] };
            edges.extend(sides.map(|ends| FloorEdge { triangle, ends }));
        }
    }
    let all: FxHashSet<[Vertex; 2]> = edges.iter().map(|edge| edge.ends).collect();
    edges.retain(|edge| !all.contains(&[edge.ends[1], edge.ends[0]]));
    edges
}

impl FloorEdge {
    fn line(&self) -> (DVec3, DVec3) {
        (vector(self.ends[0]), vector(self.ends[1]) - vector(self.ends[0]))
    }

    /// The squares within half the widest slit of this edge; some come more than once.
    fn squares(&self) -> impl Iterator<Item = [i32; 2]> {
        let (start, along) = self.line();
        let pieces = (along.xz().length() / BUCKET).ceil().max(1.0);
        (0..pieces as u32).flat_map(move |piece| {
            let [a, b] = [piece, piece + 1].map(|k| (start + along * (f64::from(k) / pieces)).xz());
            let square = |p: DVec2| [p.x, p.y].map(|v| (v / BUCKET).floor() as i32);
            let (lo, hi) = (square(a.min(b) - WIDEST / 2.0), square(a.max(b) + WIDEST / 2.0));
            (lo[0]..=hi[0]).flat_map(move |x| (lo[1]..=hi[1]).map(move |z| [x, z]))
        })
    }
}

fn slit(prober: &Prober, near: &FloorEdge, far: &FloorEdge) -> Option<Gap> {
    let ((start, along), (far_start, far_along)) = (near.line(), far.line());
    let length = along.xz().length();
    let forward = along.xz() / length;
    let far_run = forward.dot(far_along.xz());
    if far_run > -PARALLEL * far_along.xz().length() || near.triangle == far.triangle {
        return None;
    }
    // The stretch of `near` that `far` lies beside, and the two points that face each other at a place on it.
    let far_from = forward.dot((far_start - start).xz());
    let (first, last) = ((far_from + far_run).max(0.0), far_from.min(length));
    let on_near = |s: f64| start + along * (s / length);
    let on_far = |s: f64| far_start + far_along * ((s - far_from) / far_run);
    let outward = forward.perp();
    let width = |s: f64| outward.dot((on_far(s) - on_near(s)).xz());
    let widest = width(first).max(width(last));
    if last - first < 1.0 || widest <= 0.0 || widest > WIDEST {
        return None;
    }
    let mut places = [0.5, 0.3, 0.7, 0.15, 0.85, 0.05, 0.95].map(|t| first + (last - first) * t);
    places.sort_by(|&a, &b| width(b).total_cmp(&width(a)));
    let (point, width) = places.into_iter().filter(|&s| width(s) > 0.0).find_map(|s| {
        let point = drop_between(prober, on_near(s), on_far(s), DVec3::new(outward.x, 0.0, outward.y))?;
        Some((point, width(s)))
    })?;
    let mut triangles = vec![near.triangle, far.triangle];
    triangles.sort_unstable();
    Some(Gap { triangles, point, width })
}

/// The point between two facing edge points, if a player who walks from one floor to the other drops there.
fn drop_between(prober: &Prober, a: DVec3, b: DVec3, outward: DVec3) -> Option<[f32; 3]> {
    let lifted = |p: DVec3, by: f64| (p + DVec3::Y * by).to_array().map(|v| ((v * 100.0).round() / 100.0) as f32);
    let low = a.y.min(b.y) as f32;
    let holds = |p: [f32; 3]| prober.floor(p).is_some_and(|y| y > low - CATCHES);
    let middle = a.midpoint(b).with_y(a.y.max(b.y));
    let (before, after) = (a - outward, b + outward);
    // An actor asks from 50 above his feet, and meets walls 26 above them.
    let drops = (a.y - b.y).abs() <= STEP
        && !holds(lifted(middle, 50.0))
        && !holds(lifted(middle, 10.0))
        && holds(lifted(a, 50.0)) | holds(lifted(before, 50.0))
        && prober
            .world
            .line(lifted(before, 26.0), lifted(after, 26.0), LineTest::WALLS_FROM_EITHER_SIDE, &Moving::default())
            .is_none();
    drops.then(|| lifted(middle, 10.0))
}
