//! Which sides of a mesh's triangles are worth a line. It is worked out once for each mesh.

use crate::collision::{Bounds, Groups, Mesh, Vertex};
use glam::{Vec3, Vec3Swizzles};

/// The cosine of the least angle between two faces that is a crease.
const CREASE: f32 = 0.82;

/// What one triangle adds to the outlines. Side 0 runs from corner A to B.
#[derive(Debug, Clone, Copy, Default)]
pub struct Outline {
    /// The surface folds or ends at these sides.
    pub creases: [bool; 3],
    /// A wall stands on these sides.
    pub feet: [bool; 3],
    /// For a wall, the box around all the walls that it is joined to.
    pub walls: Bounds,
    /// It faces down, and yet carries on from a floor.
    pub is_upside_down: bool,
}

struct Side {
    /// In a fixed order.
    ends: [Vertex; 2],
    triangle: u32,
    number: u8,
}

/// The direction that a triangle faces: square to its corners, on the side of its stored normal.
pub fn facing([a, b, c]: [Vec3; 3], stored: Vec3) -> Vec3 {
    let normal = (b - a).cross(c - b).normalize_or_zero();
    if normal.dot(stored) < 0.0 { -normal } else { normal }
}

pub fn is_wall(facing: Vec3) -> bool {
    facing.y.abs() < 0.5
}

fn point(vertex: Vertex) -> Vec3 {
    vertex.map(f32::from).into()
}

/// One for each triangle.
pub fn of(mesh: &Mesh) -> Vec<Outline> {
    let count = mesh.triangles.len();
    let (mut normals, mut sides) = (vec![Vec3::ZERO; count], Vec::with_capacity(3 * count));
    for (i, triangle, corners) in mesh.whole() {
        normals[i] = facing(corners.map(point), triangle.plane.floats().into());
        for k in (0..3).filter(|_| normals[i] != Vec3::ZERO) {
            let (from, to) = (corners[k], corners[(k + 1) % 3]);
            sides.push(Side { ends: [from.min(to), from.max(to)], triangle: i as u32, number: k as u8 });
        }
    }
    sides.sort_unstable_by_key(|side| (side.ends, side.triangle));
    let mut outlines = vec![Outline::default(); count];
    let mut groups = Groups::new(count);
    for shared in sides.chunk_by(|a, b| a.ends == b.ends) {
        let [from, to] = shared[0].ends.map(point);
        // From the side to the triangle's third corner, square to the side.
        let inwards = |side: &Side| {
            let third = mesh.corners(side.triangle as usize).unwrap_or_default()[(usize::from(side.number) + 2) % 3];
            (point(third) - from).reject_from(to - from)
        };
        for side in shared {
            let (i, k) = (side.triangle as usize, usize::from(side.number));
            // A pile may have any number of triangles on one side.
            let others = || shared.iter().take(6).filter(|other| other.triangle != side.triangle);
            let normal_of = |other: &Side| normals[other.triangle as usize];
            outlines[i].creases[k] = others().all(|other| normal_of(other).dot(normals[i]) < CREASE);
            if is_wall(normals[i]) {
                let walls = || others().filter(|other| is_wall(normal_of(other)));
                walls().for_each(|other| groups.join(i, other.triangle as usize));
                let is_level = (to - from).xz().length() > (to.y - from.y).abs() * 0.5;
                outlines[i].feet[k] = is_level && inwards(side).y > 0.0 && walls().all(|other| inwards(other).y > 0.0);
            } else if normals[i].y < 0.0 {
                let carries_on =
                    |other: &Side| normal_of(other).y >= 0.5 && inwards(other).xz().dot(inwards(side).xz()) < 0.0;
                let is_only_neighbour = shared.len() == 2;
                outlines[i].is_upside_down |= is_only_neighbour && others().any(carries_on);
            }
        }
    }
    let mut boxes: Vec<Option<Bounds>> = vec![None; count];
    for (i, _, corners) in mesh.whole() {
        let around = &mut boxes[groups.first(i)];
        *around = Some(corners.into_iter().fold(around.unwrap_or(Bounds::around(corners)), Bounds::with));
    }
    for (i, outline) in outlines.iter_mut().enumerate() {
        outline.walls = boxes[groups.first(i)].unwrap_or_default();
    }
    outlines
}
