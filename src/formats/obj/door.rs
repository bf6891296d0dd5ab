//! The two walls that SharpOcarina makes of a `#Door` group.

use super::face::ObjFace;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// How far each wall is moved, in the OBJ's own units.
const DISTANCE: f64 = 10.0;

/// The front wall's faces, then the back wall's. Their corners are added to `positions`.
pub fn walls(door: &[ObjFace], positions: &mut Vec<DVec3>, scale: f64) -> Vec<ObjFace> {
    let mut faces = moved(door, positions, DISTANCE * scale);
    for mut back in moved(door, positions, -DISTANCE * scale) {
        back.corners.reverse();
        faces.push(back);
    }
    faces
}

/// Each face moved level along its own normal. A shared corner goes with the first face that uses it.
fn moved(door: &[ObjFace], positions: &mut Vec<DVec3>, distance: f64) -> Vec<ObjFace> {
    let mut copies = FxHashMap::default();
    let mut faces = door.to_vec();
    for face in &mut faces {
        let normal = face.exact_normal(positions);
        let yaw = normal.x.atan2(normal.z);
        let step = DVec3::new(yaw.sin(), 0.0, yaw.cos()) * distance;
        for corner in &mut face.corners {
            let position = positions[*corner] + step;
            *corner = *copies.entry(*corner).or_insert_with(|| {
                positions.push(position);
                positions.len() - 1
            });
        }
    }
    faces
}
