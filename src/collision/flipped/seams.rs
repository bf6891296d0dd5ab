//! Where exactly two faces meet, along a whole edge or, at a T-junction, along part of one.

use super::faces::OrientedFace;
use crate::collision::{Vertex, vector};
use glam::DVec3;
use std::collections::BTreeMap;

pub struct Seam {
    pub faces: [usize; 2],
    pub length: f64,
    /// The two run along it in opposite directions, as neighbours do whose fronts are on the same side.
    pub agrees: bool,
}

/// A face's edge from one corner to the next.
#[derive(Clone, Copy)]
struct SeamEdge {
    /// The welded numbers of its ends, which are the same in either direction.
    ends: u32,
    face: u32,
    corner: u8,
    runs_forward: bool,
}

/// An endless line, in a form that every edge on it shares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeamLine {
    direction: [i64; 3],
    moment: [i64; 3],
}

/// One end of an edge that no other face shares whole.
struct End {
    line: SeamLine,
    /// How far along the line it is, times the length of the line's direction.
    at: i64,
    opens: bool,
    face: usize,
    runs_forward: bool,
}

/// An edge with three or more faces, as where a wall stands between two floors, says nothing about any of them.
pub fn find(faces: &[OrientedFace]) -> Vec<Seam> {
    let mut edges = Vec::with_capacity(3 * faces.len());
    for (face, index) in faces.iter().zip(0..) {
        for corner in 0..3 {
            let [from, to] = [corner, (corner + 1) % 3].map(|k| u32::from(face.welded[usize::from(k)]));
            edges.push(SeamEdge {
                ends: from.min(to) << 16 | from.max(to),
                face: index,
                corner,
                runs_forward: from < to,
            });
        }
    }
    edges.sort_unstable_by_key(|edge| edge.ends);

    let mut seams = Vec::with_capacity(edges.len() / 2);
    let mut ends = Vec::new();
    for shared in edges.chunk_by(|a, b| a.ends == b.ends) {
        match shared {
            [alone] => ends.extend(alone.ends_on_line(faces)),
            [a, b] => {
                let [from, to] = a.positions(faces).map(vector);
                let faces = [a.face as usize, b.face as usize];
                seams.push(Seam { faces, length: from.distance(to), agrees: a.runs_forward != b.runs_forward });
            }
            _ => {}
        }
    }
    ends.sort_unstable_by_key(|end| (end.line, end.at, end.opens));
    for on_one_line in ends.chunk_by(|a, b| a.line == b.line) {
        add_overlaps(on_one_line, &mut seams);
    }
    seams
}

impl SeamEdge {
    fn positions(&self, faces: &[OrientedFace]) -> [Vertex; 2] {
        let corner = usize::from(self.corner);
        [corner, (corner + 1) % 3].map(|k| faces[self.face as usize].corners[k])
    }

    fn ends_on_line(&self, faces: &[OrientedFace]) -> [End; 2] {
        let [from, to] = self.positions(faces);
        let [first, last] = [from.min(to), from.max(to)].map(vector);
        // All of these are whole numbers that a float holds exactly.
        let whole = |v: DVec3| v.to_array().map(|component| component as i64);
        let along = last - first;
        let direction = along / whole(along.abs()).into_iter().fold(0, greatest_common_divisor) as f64;
        let line = SeamLine { direction: whole(direction), moment: whole(first.cross(direction)) };
        let (face, runs_forward) = (self.face as usize, from < to);
        let end = |p: DVec3, opens: bool| End { line, at: p.dot(direction) as i64, opens, face, runs_forward };
        [end(first, true), end(last, false)]
    }
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Walks along a line, and adds a seam for each stretch that exactly two edges cover.
fn add_overlaps(ends: &[End], seams: &mut Vec<Seam>) {
    // A face has one edge at most on a line.
    let mut covering = BTreeMap::new();
    for (end, next) in ends.iter().zip(&ends[1..]) {
        if end.opens {
            covering.insert(end.face, end.runs_forward);
        } else {
            covering.remove(&end.face);
        }
        let mut edges = covering.iter();
        if let (Some((&a, a_forward)), Some((&b, b_forward)), None) = (edges.next(), edges.next(), edges.next())
            && next.at > end.at
        {
            let length = (next.at - end.at) as f64 / DVec3::from_array(end.line.direction.map(|v| v as f64)).length();
            seams.push(Seam { faces: [a, b], length, agrees: a_forward != b_forward });
        }
    }
}
