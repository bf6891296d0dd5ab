//! Cutting a face into triangles.

use super::{Vertex, cross, vector};
use glam::DVec3;

/// A fan, as SharpOcarina makes, unless the face is concave and a fan would cover what the face does not.
pub fn triangulate(corners: &[Vertex]) -> Vec<[usize; 3]> {
    let fan = |ring: &[usize]| (1..ring.len() - 1).map(|k| [ring[0], ring[k], ring[k + 1]]).collect::<Vec<_>>();
    let area = |t: [usize; 3]| cross(t.map(|k| corners[k]));
    let mut ring: Vec<usize> = (0..corners.len()).collect();
    let normal: DVec3 = fan(&ring).into_iter().map(area).sum();
    let turn = |t: [usize; 3]| area(t).dot(normal);
    let mut triangles = Vec::new();
    while fan(&ring).into_iter().any(|t| turn(t) < 0.0) {
        let around = |k: usize| [ring[(k + ring.len() - 1) % ring.len()], ring[k], ring[(k + 1) % ring.len()]];
        let is_ear = |&k: &usize| {
            let [a, b, c] = around(k);
            let apart = |p: usize| [a, b, c].iter().all(|&corner| vector(corners[corner]) != vector(corners[p]));
            let within = |p: usize| [[a, b, p], [b, c, p], [c, a, p]].into_iter().all(|t| turn(t) >= 0.0);
            turn([a, b, c]) > 0.0 && !ring.iter().any(|&p| apart(p) && within(p))
        };
        let Some(ear) = (0..ring.len()).find(is_ear).filter(|_| ring.len() > 3) else { break };
        triangles.push(around(ear));
        ring.remove(ear);
    }
    triangles.extend(fan(&ring));
    triangles
}
