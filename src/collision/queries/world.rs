//! A scene's collision, laid out for the queries.

use super::face::{Face, Touch};
use super::moving::Moving;
use super::tiles::{Near, Tiles};
use super::water::WaterSquares;
use crate::collision::touch::Point;
use crate::collision::{Class, Engine, Grid, Lists, Mesh, Surface};

#[derive(Debug, Clone, PartialEq)]
pub struct World {
    pub mesh: Mesh,
    pub grid: Grid,
    pub engine: Engine,
    /// One for each triangle of the mesh.
    pub faces: Vec<Face>,
    /// Every list, one after another, and where each starts.
    entries: Vec<u16>,
    starts: Vec<u32>,
    tiles: Tiles,
    pub(super) water_squares: Option<WaterSquares>,
}

impl World {
    pub fn new(mesh: &Mesh, grid: &Grid, lists: &Lists, engine: Engine) -> Self {
        let mut starts = vec![0];
        let mut entries = Vec::with_capacity(lists.entries());
        for list in &lists.0 {
            entries.extend(list);
            starts.push(entries.len() as u32);
        }
        Self {
            mesh: mesh.clone(),
            grid: *grid,
            engine,
            faces: (0..mesh.triangles.len()).map(|i| Face::of(mesh, i, engine)).collect(),
            entries,
            starts,
            tiles: Tiles::default(),
            water_squares: None,
        }
    }

    /// The same world, prepared for millions of queries. That takes as long as some tens of thousands of them.
    pub fn tiled(mut self) -> Self {
        let lists = self.starts.windows(2).map(|ends| &self.entries[ends[0] as usize..ends[1] as usize]);
        self.tiles = Tiles::new(&self.grid, &self.faces, lists);
        self.water_squares = WaterSquares::of(&self.mesh.water_boxes);
        self
    }

    /// One of a cell's lists, perhaps less the entries that cannot matter within `radius` of `p`, at about its height.
    pub fn list_near(&self, cell: usize, class: Class, p: Point, radius: f32) -> &[u16] {
        self.near(cell, class, p, radius).at_height
    }

    #[inline(always)]
    pub(super) fn near(&self, cell: usize, class: Class, p: Point, radius: f32) -> Near<'_> {
        self.tiles.near(cell, class, p, radius).unwrap_or_else(|| {
            let all = self.list(cell, class);
            Near { all, at_height: all }
        })
    }

    /// The lookup nodes that its lists take.
    pub fn entries(&self) -> usize {
        self.entries.len()
    }

    /// One of a cell's lists.
    pub fn list(&self, cell: usize, class: Class) -> &[u16] {
        let number = 3 * cell + class as usize;
        &self.entries[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    pub(super) fn listed<'a>(&'a self, list: &'a [u16]) -> impl Iterator<Item = (Touch, &'a Face)> {
        list.iter().map(|&i| (Touch::Scene(i.into()), &self.faces[usize::from(i)]))
    }

    pub fn face(&self, touch: Touch, moving: &Moving) -> Face {
        match touch {
            Touch::Scene(i) => self.faces[i],
            Touch::Moving { triangle, .. } => moving.face(triangle),
        }
    }

    /// A surface past the end of its table has every field 0.
    pub fn surface(&self, touch: Touch, moving: &Moving) -> Surface {
        match touch {
            Touch::Scene(i) => self.faces[i].surface_in(&self.mesh.surfaces),
            Touch::Moving { slot, triangle } => {
                let platform = moving.platforms.iter().find(|platform| platform.slot == slot);
                moving.face(triangle).surface_in(platform.map_or(&[], |platform| &platform.surfaces))
            }
        }
    }
}
