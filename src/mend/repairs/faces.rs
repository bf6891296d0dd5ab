//! Repairs of a triangle that is there, and does not stop him.

use crate::collision::{Class, EscapeWay, Flag, Repair, Rule, Triangle};
use crate::mend::change::Draft;
use crate::mend::site::Site;
use std::collections::BTreeSet;

const THROUGH_A_FACE: [EscapeWay; 2] = [EscapeWay::ThroughFloor, EscapeWay::BehindWall];

pub fn turn_over(site: &Site, draft: &mut Draft) {
    let mut triangles: BTreeSet<usize> = BTreeSet::new();
    for fault in &site.faults {
        match &fault.remedy.command {
            _ if fault.rule == Rule::Flipped => triangles.extend(&fault.triangles),
            Some(Repair::Flip(flipped)) => triangles.extend(flipped),
            _ => {}
        }
    }
    triangles.into_iter().for_each(|triangle| draft.turn_over(triangle));
}

pub fn correct(site: &Site, draft: &mut Draft) {
    for fault in site.faults.iter().filter(|fault| fault.rule != Rule::Flipped) {
        match &fault.remedy.command {
            Some(Repair::Fix(triangles)) => triangles.iter().for_each(|&triangle| draft.recompute(triangle)),
            // A leak has the command of its cause, and other triangles.
            Some(Repair::FixErrors) if !fault.is_walked() => {
                fault.triangles.iter().for_each(|&triangle| draft.recompute(triangle))
            }
            Some(Repair::ClearFlag(flag, triangles)) => {
                triangles.iter().for_each(|&triangle| flag.set(&mut draft.mesh.triangles[triangle], false))
            }
            _ => {}
        }
    }
}

/// With each face goes the other half of its quad.
pub fn make_two_sided(site: &Site, draft: &mut Draft) {
    let (mesh, mut faces) = (&site.world.mesh, BTreeSet::new());
    for escape in site.escapes_by(&THROUGH_A_FACE) {
        let Some((face, corners)) = escape.triangle.and_then(|face| Some((face, mesh.corners(face)?))) else {
            continue;
        };
        let plane = mesh.triangles[face].plane;
        let is_alike = |other: &Triangle| other.plane.direction().dot(plane.direction()) > 0.999;
        let joined = mesh.whole().filter(|(_, other, own)| {
            own.iter().filter(|corner| corners.contains(corner)).count() >= 2 && is_alike(other)
        });
        faces.extend(joined.map(|(index, _, own)| (index, own)));
        draft.meant_for.push(escape.at);
    }
    for (face, [a, b, c]) in faces.into_iter().filter(|&(face, _)| !Flag::IGNORE_ACTORS.on(&mesh.triangles[face])) {
        match mesh.triangles[face].plane.class() {
            Class::Ceiling => draft.add_floor(&[a, c, b], face),
            _ => draft.add_wall(&[a, c, b], Some(face)) || draft.add_floor(&[a, c, b], face),
        };
    }
}
