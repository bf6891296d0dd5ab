//! The game's tests of a triangle against a point and against a box, with its rounding and its two slips.

use super::Plane;

/// A position in the game's own precision.
pub type Point = [f32; 3];
/// Least and greatest corner.
type Box3 = [Point; 2];

/// The game treats anything smaller as zero.
pub const TINY: f32 = 0.008;
/// The slack, in doubled area, of its looser point-in-triangle test.
pub const LOOSE: f32 = 300.0;

/// One face of a box.
struct BoxFace {
    axis: usize,
    /// 0 for the low face on that axis, and 1 for the high one.
    side: usize,
    /// Its two triangles. Bits 2, 1 and 0 of a corner pick the high x, y and z.
    halves: [[u8; 3]; 2],
}

const FACES: [BoxFace; 6] = [
    BoxFace { axis: 0, side: 0, halves: [[0b000, 0b001, 0b011], [0b000, 0b011, 0b010]] },
    BoxFace { axis: 0, side: 1, halves: [[0b111, 0b100, 0b110], [0b111, 0b101, 0b100]] },
    BoxFace { axis: 1, side: 0, halves: [[0b000, 0b100, 0b101], [0b000, 0b101, 0b001]] },
    BoxFace { axis: 1, side: 1, halves: [[0b111, 0b010, 0b011], [0b111, 0b110, 0b010]] },
    BoxFace { axis: 2, side: 0, halves: [[0b000, 0b010, 0b110], [0b000, 0b110, 0b100]] },
    // The game's second half of this face has no area.
    BoxFace { axis: 2, side: 1, halves: [[0b011, 0b001, 0b111], [0b111, 0b001, 0b111]] },
];

/// Whether a face, edge or corner of the box separates it from all the points.
fn outside(points: &[Point], [lo, hi]: &Box3) -> bool {
    const STEPS: [f32; 3] = [0.0, 1.0, -1.0];
    let separates = |s: Point| {
        let reach: f32 = (0..3).map(|k| (s[k] * lo[k]).max(s[k] * hi[k])).sum();
        points.iter().all(|p| s[0] * p[0] + s[1] * p[1] + s[2] * p[2] > reach)
    };
    // The game never tries the direction (1, -1, -1).
    (1..27).map(|n| [STEPS[n % 3], STEPS[n / 3 % 3], STEPS[n / 9]]).any(|s| s != [1.0, -1.0, -1.0] && separates(s))
}

/// Whether `q` is in a triangle seen along axis `k`. `normal_k` is the normal's component on that axis.
#[inline(always)]
pub fn inside(corners: &[Point; 3], k: usize, q: Point, tolerance: f32, normal_k: f32) -> bool {
    let flat = |p: Point| [p[(k + 1) % 3], p[(k + 2) % 3]];
    // Written out, since `map` is not inlined here and the walk spends much of its time in this.
    let (t, q) = ([flat(corners[0]), flat(corners[1]), flat(corners[2])], flat(q));
    let near =
        |i: usize| q[i] >= t[0][i].min(t[1][i]).min(t[2][i]) - 1.0 && q[i] <= t[0][i].max(t[1][i]).max(t[2][i]) + 1.0;
    if !near(0) || !near(1) {
        return false;
    }
    let from_q = |a: [f32; 2]| [a[0] - q[0], a[1] - q[1]];
    let r = [from_q(t[0]), from_q(t[1]), from_q(t[2])];
    let sides = [(0, 1), (1, 2), (2, 0)];
    let area = |a: usize, b: usize| r[a][0] * r[b][1] - r[a][1] * r[b][0];
    let areas = [area(0, 1), area(1, 2), area(2, 0)];
    if areas.iter().all(|&d| d <= tolerance) || areas.iter().all(|&d| d >= -tolerance) {
        return true;
    }
    if r.iter().any(|a| a[0] * a[0] + a[1] * a[1] < 1.0) {
        return true;
    }
    normal_k.abs() > 0.5
        && sides.iter().any(|&(a, b)| {
            let (twice_area, a, b) = (areas[a], t[a], t[b]);
            let e = [b[0] - a[0], b[1] - a[1]];
            let m = e[0] * e[0] + e[1] * e[1];
            // It is then over 4 from the side's line, whatever the rounding.
            if twice_area * twice_area > 16.0 * m + 1e4 {
                return false;
            }
            let along = ((q[0] - a[0]) * e[0] + (q[1] - a[1]) * e[1]) / m;
            let w = [(e[0] * along + a[0]) - q[0], (e[1] * along + a[1]) - q[1]];
            m >= TINY && (0.0..=1.0).contains(&along) && w[0] * w[0] + w[1] * w[1] < 1.0
        })
}

/// Whether the game files a triangle in the cell with this box. The stored plane has a say.
pub fn touches(corners: &[Point; 3], plane: &Plane, cell: &Box3) -> bool {
    if corners.iter().any(|&p| holds(cell, p)) {
        return true;
    }
    !outside(corners, cell)
        && ((0..3).any(|k| box_edge_pierces(corners, plane, cell, k))
            || (0..3).any(|i| side_pierces(corners[i], corners[(i + 1) % 3], cell)))
}

/// Whether a line test walks the cell with this box.
pub fn line_meets_box(a: Point, b: Point, cell: &Box3) -> bool {
    holds(cell, a) || holds(cell, b) || side_pierces(a, b, cell)
}

fn holds(cell: &Box3, p: Point) -> bool {
    (0..3).all(|k| cell[0][k] <= p[k] && p[k] <= cell[1][k])
}

fn box_edge_pierces(corners: &[Point; 3], plane: &Plane, cell: &Box3, k: usize) -> bool {
    let n = plane.floats();
    let (u, v) = ((k + 1) % 3, (k + 2) % 3);
    n[k].abs() >= TINY
        && (0..4).any(|edge| {
            let ends = cell.map(|mut p| {
                (p[u], p[v]) = (cell[edge & 1][u], cell[edge >> 1][v]);
                p
            });
            let [a, b] = ends.map(|p| ((n[0] * p[0] + n[1] * p[1]) + n[2] * p[2]) + f32::from(plane.dist));
            let one_side = (a > 0.0 && b > 0.0) || (a < 0.0 && b < 0.0);
            !one_side && inside(corners, k, ends[0], LOOSE, n[k])
        })
}

fn side_pierces(a: Point, b: Point, cell: &Box3) -> bool {
    let corner = |bits: u8| [0, 1, 2].map(|k| cell[usize::from(bits >> (2 - k) & 1)][k]);
    !outside(&[a, b], cell)
        && FACES.iter().any(|&BoxFace { axis: k, side, halves }| {
            let (da, db) = (a[k] - cell[side][k], b[k] - cell[side][k]);
            if da * db > 0.0 || (da - db).abs() < TINY {
                return false;
            }
            let q = if db == 0.0 { b } else { [0, 1, 2].map(|i| (b[i] - a[i]) * (da / (da - db)) + a[i]) };
            halves.iter().any(|half| inside(&half.map(corner), k, q, LOOSE, 1.0))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELL: Box3 = [[0.0; 3], [250.0; 3]];

    #[test]
    fn one_corner_of_the_box_separates_nothing() {
        let beyond = [[300.0, 10.0, 10.0], [240.0, -50.0, 10.0], [240.0, 10.0, -50.0]];
        assert!(!outside(&beyond, &CELL));
        assert!(outside(&beyond.map(|[x, y, z]| [250.0 - x, y, z]), &CELL));
    }

    #[test]
    fn half_of_the_far_z_face_is_missing() {
        let pokes = |x: f32, y: f32, from: f32| side_pierces([x, y, from], [x, y, 125.0], &CELL);
        assert!(pokes(50.0, 200.0, 300.0) && pokes(200.0, 50.0, -50.0));
        assert!(!pokes(200.0, 50.0, 300.0));
    }
}
