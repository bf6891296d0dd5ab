//! Shorter lists for the queries. Each cell is cut into tiles, seen from above, and a tile keeps only those entries of
//! a list that can matter near it, in their order. A tile that still has many, as under several storeys, is also cut
//! into layers. The answers stay the same.

use super::face::Face;
use crate::collision::touch::{Point, TINY};
use crate::collision::{Class, Grid};

const TILE: f32 = 64.0;
const MOST_ACROSS: usize = 16;
/// A list this short is not worth cutting up.
const SHORT: usize = 3;
/// Nor is a tile with no more entries than this worth its layers.
const CROWDED: usize = 8;
const LAYER: f32 = 128.0;
/// How far above or below its layer a query may look.
pub(super) const LAYER_MARGIN: f32 = 48.0;
/// No more lists are cut up once their tiles have this many entries.
const MOST_ENTRIES: usize = 16 << 20;
const WHOLE: u32 = u32::MAX;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Tiles {
    /// Along x and z, in each cell.
    across: [usize; 2],
    per_unit: [f32; 2],
    lists: Vec<TiledList>,
    tiles: Vec<Tile>,
    /// The entries of every tile and then of its layers, one after another, and where each starts.
    entries: Vec<u16>,
    starts: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Tile {
    /// Where its entries start and end.
    all: [u32; 2],
    /// The place of its lowest layer in `starts`.
    first_layer: u32,
    layers: u16,
    /// The height of the lowest, in layers.
    lowest: i16,
}

/// A tile's entries: all of them, and those that can matter within [`LAYER_MARGIN`] of a height.
pub(super) struct Near<'a> {
    pub all: &'a [u16],
    pub at_height: &'a [u16],
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct TiledList {
    first_tile: u32,
    /// The least x and z of its cell.
    corner: [f32; 2],
}

/// How far from its tile a query may look. The player is wide only to walls.
fn margin(class: Class) -> f32 {
    if class == Class::Wall { 44.0 } else { 8.0 }
}

/// The least and greatest x and z at which a query can meet a triangle. A line meets its stored plane, wherever that is.
fn reach(face: &Face) -> [[f32; 2]; 2] {
    let mut reach = [[face.min[0] - 1.0, face.min[2] - 1.0], [face.max[0] + 1.0, face.max[2] + 1.0]];
    for (side, axis) in [(0, 0), (1, 2)].into_iter().filter(|&(_, axis)| face.normal[axis].abs() > 0.5 - TINY) {
        let other = 2 - axis;
        for y in [face.min[1] - 1.0, face.max[1] + 1.0] {
            for along in [face.min[other] - 1.0, face.max[other] + 1.0] {
                let on_plane = -(face.normal[1] * y + face.normal[other] * along + face.dist) / face.normal[axis];
                reach[0][side] = reach[0][side].min(on_plane - 1.0);
                reach[1][side] = reach[1][side].max(on_plane + 1.0);
            }
        }
    }
    reach
}

/// The same for y. A floor or a ceiling is as high as its stored plane.
fn heights(face: &Face) -> [f32; 2] {
    let mut heights = [face.min[1], face.max[1]];
    for (x, z) in [face.min[0] - 1.0, face.max[0] + 1.0]
        .into_iter()
        .flat_map(|x| [(x, face.min[2] - 1.0), (x, face.max[2] + 1.0)])
    {
        if face.normal[1].abs() >= TINY {
            let on_plane = -(face.normal[0] * x + face.normal[2] * z + face.dist) / face.normal[1];
            heights = [heights[0].min(on_plane), heights[1].max(on_plane)];
        }
    }
    [heights[0] - 2.0, heights[1] + 2.0]
}

fn layer_at(y: f32) -> i16 {
    (y.clamp(-33_000.0, 33_000.0) / LAYER).floor() as i16
}

impl Tiles {
    /// `lists` are the game's: each cell's floors, walls and ceilings.
    pub fn new<'a>(grid: &Grid, faces: &[Face], lists: impl Iterator<Item = &'a [u16]>) -> Self {
        let across = [0, 2].map(|k| ((grid.length[k] / TILE) as usize).clamp(1, MOST_ACROSS));
        let per_unit = [across[0] as f32 / grid.length[0], across[1] as f32 / grid.length[2]];
        let mut tiles = Self { across, per_unit, starts: vec![0], ..Self::default() };
        let mut scratch = vec![Vec::new(); across[0] * across[1]];
        for (number, list) in lists.enumerate() {
            let middle = grid.middle(number / 3);
            let corner = [0, 2].map(|k| middle[k] - grid.length[k] / 2.0);
            let is_cut = list.len() > SHORT && tiles.entries.len() < MOST_ENTRIES;
            let tiled = TiledList { first_tile: if is_cut { tiles.tiles.len() as u32 } else { WHOLE }, corner };
            tiles.lists.push(tiled);
            if is_cut {
                tiles.deal_out(tiled, list, faces, margin(Class::ALL[number % 3]), &mut scratch);
            }
        }
        tiles
    }

    fn deal_out(&mut self, tiled: TiledList, list: &[u16], faces: &[Face], margin: f32, scratch: &mut [Vec<u16>]) {
        let mut lowest_later = f32::MAX;
        for &entry in list.iter().rev() {
            let face = &faces[usize::from(entry)];
            // A query leaves a list at the first entry above it, so one that is out of order matters everywhere.
            let [least, greatest] = if face.key > lowest_later { [[f32::MIN; 2], [f32::MAX; 2]] } else { reach(face) };
            lowest_later = lowest_later.min(face.min[1]);
            let [first, last] =
                [least.map(|v| v - margin), greatest.map(|v| v + margin)].map(|p| self.tile_at(tiled, p));
            for z in first[1]..=last[1] {
                scratch[z * self.across[0]..][first[0]..=last[0]].iter_mut().for_each(|tile| tile.push(entry));
            }
        }
        for tile in scratch {
            tile.reverse();
            self.add_tile(tile, faces);
            tile.clear();
        }
    }

    fn add_tile(&mut self, list: &[u16], faces: &[Face]) {
        let all = [self.entries.len(), self.entries.len() + list.len()].map(|at| at as u32);
        let mut tile = Tile { all, first_layer: self.starts.len() as u32, layers: 0, lowest: 0 };
        self.add_entries(list);
        let face = |entry: &u16| &faces[usize::from(*entry)];
        if list.len() > CROWDED && self.entries.len() < MOST_ENTRIES {
            tile.lowest = layer_at(list.iter().map(|entry| face(entry).min[1]).fold(f32::MAX, f32::min));
            let highest = layer_at(list.iter().map(|entry| face(entry).max[1]).fold(f32::MIN, f32::max));
            let mut layers = vec![Vec::new(); usize::from(highest.abs_diff(tile.lowest)) + 1];
            let mut lowest_later = f32::MAX;
            for entry in list.iter().rev() {
                let [low, high] =
                    if face(entry).key > lowest_later { [f32::MIN, f32::MAX] } else { heights(face(entry)) };
                lowest_later = lowest_later.min(face(entry).min[1]);
                let [first, last] = [low - LAYER_MARGIN, high + LAYER_MARGIN]
                    .map(|y| usize::try_from(layer_at(y).min(highest) - tile.lowest).unwrap_or(0));
                layers[first..=last].iter_mut().for_each(|layer| layer.push(*entry));
            }
            tile.layers = layers.len() as u16;
            for mut layer in layers {
                layer.reverse();
                self.add_entries(&layer);
            }
        }
        self.tiles.push(tile);
    }

    fn add_entries(&mut self, list: &[u16]) {
        self.entries.extend(list);
        self.starts.push(self.entries.len() as u32);
    }

    /// The tiles at a cell's edges go on for ever.
    fn tile_at(&self, tiled: TiledList, [x, z]: [f32; 2]) -> [usize; 2] {
        let step =
            |k: usize, v: f32| (((v - tiled.corner[k]) * self.per_unit[k]) as u8 as usize).min(self.across[k] - 1);
        [step(0, x), step(1, z)]
    }

    /// The entries of a list that can matter within `radius` of `p`; `None` if the whole list has to serve.
    #[inline(always)]
    pub fn near(&self, cell: usize, class: Class, p: Point, radius: f32) -> Option<Near<'_>> {
        let tiled = *self.lists.get(3 * cell + class as usize)?;
        if tiled.first_tile == WHOLE || radius > margin(class) - 1.0 {
            return None;
        }
        let [x, z] = self.tile_at(tiled, [p[0], p[2]]);
        let tile = self.tiles[tiled.first_tile as usize + z * self.across[0] + x];
        let all = &self.entries[tile.all[0] as usize..tile.all[1] as usize];
        if tile.layers == 0 {
            return Some(Near { all, at_height: all });
        }
        let layer =
            tile.first_layer as usize + (layer_at(p[1]) - tile.lowest).clamp(0, tile.layers as i16 - 1) as usize;
        Some(Near { all, at_height: &self.entries[self.starts[layer] as usize..self.starts[layer + 1] as usize] })
    }
}
