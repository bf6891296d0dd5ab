//! Which triangles each cell holds, and in what order: what a fresh load of a mesh builds.

use super::touch::touches;
use super::{Class, Engine, Grid, Mesh};
use std::collections::BTreeMap;

/// Far past what any game can hold; filing stops here so that a hostile mesh cannot exhaust memory.
const MOST_ENTRIES: usize = 1 << 20;

/// The triangles of every cell's floor, wall and ceiling list. List `3 * cell + class`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lists(pub Vec<Vec<u16>>);

/// The heights that decide a triangle's place in a list.
#[derive(Clone, Copy, Default)]
struct Heights {
    lowest: i16,
    /// The height by which the game inserts it, which is not always its lowest.
    key: i16,
}

impl Lists {
    /// Files every triangle as the game does at load. One with a bad index is left out.
    pub fn build(mesh: &Mesh, grid: &Grid, engine: Engine) -> Self {
        let mut lists = vec![Vec::new(); 3 * grid.count()];
        let mut heights = vec![Heights::default(); mesh.triangles.len()];
        let mut entries = 0;
        for (i, triangle, corners) in mesh.whole() {
            let lowest = corners[0][1].min(corners[1][1]).min(corners[2][1]);
            let by_corner_a =
                engine.facts().sorts_level_by_corner_a && triangle.plane.normal[1].unsigned_abs() == 32767;
            heights[i] = Heights { lowest, key: if by_corner_a { corners[0][1] } else { lowest } };
            let points = corners.map(|corner| corner.map(f32::from));
            let [xs, ys, zs] = [0, 1, 2].map(|k| grid.range(k, corners));
            for z in zs {
                for y in ys.clone() {
                    for cell in xs.clone().map(|x| [x, y, z]) {
                        if touches(&points, &triangle.plane, &grid.cell_box(cell)) {
                            lists[3 * grid.number(cell) + triangle.plane.class() as usize].push(i as u16);
                            entries += 1;
                        }
                    }
                }
            }
            if entries > MOST_ENTRIES {
                break;
            }
        }
        lists.iter_mut().for_each(|list| sort(list, &heights));
        Self(lists)
    }

    pub fn get(&self, cell: usize, class: Class) -> &[u16] {
        &self.0[3 * cell + class as usize]
    }

    /// The number of nodes that these lists take.
    pub fn entries(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The triangles that `self` lacks where `fresh` has them, or files under another class than their plane's.
    pub fn stale(&self, fresh: &Self, mesh: &Mesh) -> Vec<usize> {
        let mut stale = vec![false; mesh.triangles.len()];
        let mut last_seen_in = vec![usize::MAX; mesh.triangles.len()];
        for (number, (have, want)) in self.0.iter().zip(&fresh.0).enumerate() {
            for i in have.iter().map(|&i| usize::from(i)) {
                last_seen_in[i] = number;
                stale[i] |= mesh.triangles[i].plane.class() != Class::ALL[number % 3];
            }
            for i in want.iter().map(|&i| usize::from(i)) {
                stale[i] |= last_seen_in[i] != number;
            }
        }
        (0..stale.len()).filter(|&i| stale[i]).collect()
    }
}

/// The game puts each new triangle before the first entry that lies wholly above its key. That entry lies higher than
/// all before it, so the list is a rising series of such entries, each followed by those that were put in behind it.
fn sort(list: &mut [u16], heights: &[Heights]) {
    let of = |i: u16| heights[usize::from(i)];
    if list.iter().all(|&i| of(i).lowest == of(i).key) {
        return list.sort_by_key(|&i| of(i).lowest);
    }
    let mut series: BTreeMap<i16, Vec<u16>> = BTreeMap::new();
    for &new in list.iter() {
        let Heights { lowest, key } = of(new);
        let follows = series.range(..=key).next_back().map_or(lowest, |(&height, _)| height.max(lowest));
        series.entry(follows).or_default().push(new);
    }
    list.copy_from_slice(&series.into_values().flatten().collect::<Vec<u16>>());
}
