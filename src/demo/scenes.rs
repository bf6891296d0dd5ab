//! The stand-in's scenes, which are plumb64's own.

use crate::collision::surface::*;
use crate::collision::{Bounds, Mesh, Plane, Triangle, Vertex, WaterBox};
use rustc_hash::FxHashMap;

#[derive(Debug, Clone)]
pub struct DemoScene {
    pub id: u16,
    pub mesh: Mesh,
    pub start: [f32; 3],
    /// The x and z that the player walks to, in turn and for ever.
    pub route: Vec<[f32; 2]>,
    /// Where a moving platform hovers.
    pub platform: Option<Vertex>,
}

#[derive(Default)]
pub struct Builder {
    mesh: Mesh,
    known: FxHashMap<Vertex, u16>,
    surface: u16,
}

impl Builder {
    /// Sets the surface of what follows.
    pub fn surface(&mut self, fields: &[(Field, u32)]) -> &mut Self {
        let mut surface = Surface::default();
        fields.iter().for_each(|&(field, value)| field.set(&mut surface, value));
        let known = self.mesh.surfaces.iter().position(|known| *known == surface);
        self.surface = known.unwrap_or(self.mesh.surfaces.len()) as u16;
        self.mesh.surfaces.extend(known.is_none().then_some(surface));
        self
    }

    /// Two triangles that face the side from which the corners run anticlockwise. Returns the first one's index.
    pub fn quad(&mut self, [a, b, c, d]: [Vertex; 4]) -> usize {
        if self.mesh.surfaces.is_empty() {
            self.surface(&[]);
        }
        for corners in [[a, b, c], [a, c, d]] {
            let words = corners.map(|corner| {
                *self.known.entry(corner).or_insert_with(|| {
                    self.mesh.vertices.push(corner);
                    self.mesh.vertices.len() as u16 - 1
                })
            });
            self.mesh.triangles.push(Triangle {
                surface: self.surface,
                words,
                plane: Plane::through(corners).unwrap_or_default(),
            });
        }
        self.mesh.triangles.len() - 2
    }

    pub fn floor(&mut self, [x0, z0]: [i16; 2], [x1, z1]: [i16; 2], y: i16) -> usize {
        self.quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
    }

    /// A wall along +x faces +z.
    pub fn wall(&mut self, [x0, z0]: [i16; 2], [x1, z1]: [i16; 2], [low, high]: [i16; 2]) -> usize {
        self.quad([[x0, low, z0], [x1, low, z1], [x1, high, z1], [x0, high, z0]])
    }

    /// Four walls that face inwards; with the corners' x swapped, outwards.
    pub fn pen(&mut self, [x0, z0]: [i16; 2], [x1, z1]: [i16; 2], heights: [i16; 2]) -> usize {
        let corners = [[x0, z0], [x1, z0], [x1, z1], [x0, z1]];
        [0, 1, 2, 3].map(|k| self.wall(corners[k], corners[(k + 1) % 4], heights))[0]
    }

    fn block(&mut self, low: [i16; 2], high: [i16; 2], heights: [i16; 2]) -> usize {
        self.floor(low, high, heights[1]);
        self.pen([high[0], low[1]], [low[0], high[1]], heights)
    }

    pub fn finish(mut self) -> Mesh {
        self.mesh.surfaces.truncate(self.mesh.surfaces_in_use());
        Mesh { bounds: Bounds::around(self.mesh.vertices.iter().copied()), ..self.mesh }
    }
}

/// A walled garden with four planted faults, the first of them in the player's path.
pub fn garden() -> DemoScene {
    const TILES: [&str; 6] = ["gggggEgg", "gppppppg", "gpgwwgpl", "gpgwwgpl", "gppppppg", "vgggsssg"];
    let mut b = Builder::default();
    let mut on_path = 0;
    for (row, z) in TILES.iter().zip((-600..).step_by(200)) {
        for (tile, x) in row.bytes().zip((-800..).step_by(200)) {
            let (y, fields): (i16, &[(Field, u32)]) = match tile {
                b'p' => (0, &[(MATERIAL, 2)]),
                b's' => (0, &[(MATERIAL, 1)]),
                b'w' => (-90, &[(MATERIAL, 4)]),
                b'l' => (0, &[(MATERIAL, 7), (FLOOR_TYPE, 3)]),
                b'v' => (-400, &[(FLOOR_PROPERTY, 12)]),
                b'E' => (0, &[(MATERIAL, 10), (EXIT, 1)]),
                _ => (0, &[(MATERIAL, 8)]),
            };
            let first = b.surface(fields).floor([x, z], [x + 200, z + 200], y);
            on_path = if (x, z) == (-200, 200) { first } else { on_path };
        }
    }
    b.surface(&[(MATERIAL, 2)]);
    b.pen([-800, -600], [800, 600], [0, 280]);
    b.pen([-200, -200], [200, 200], [-90, 0]);
    b.pen([-800, 400], [-600, 600], [-400, 0]);
    let terrace = b.block([-760, -580], [-420, -420], [0, 120]);
    let ramp =
        b.surface(&[(MATERIAL, 10)]).quad([[-420, 120, -580], [-420, 120, -420], [-60, 0, -420], [-60, 0, -580]]);
    b.quad([[200, 150, -600], [400, 150, -600], [400, 150, -420], [200, 150, -420]]);
    b.surface(&[(MATERIAL, 8), (WALL_TYPE, 4)]).block([260, -60], [340, 60], [0, 140]);
    b.surface(&[(MATERIAL, 10), (HOOKSHOT, 1)]).block([-340, -40], [-260, 40], [0, 80]);
    let mut mesh = b.finish();
    mesh.water_boxes.push(WaterBox { corner: [-200, -20, -200], size: [400, 400], properties: 0x3F << 13 });

    mesh.triangles[on_path].plane = Plane::default();
    mesh.triangles[on_path + 1].plane.normal = [30000, 13180, 0];
    mesh.triangles[ramp].plane.dist += 45;
    mesh.triangles[terrace + 4].plane.normal = mesh.triangles[terrace + 4].plane.normal.map(|v| v / 2);
    let route = vec![[500.0, 300.0], [500.0, -300.0], [-500.0, -300.0], [-500.0, 300.0]];
    DemoScene { id: 0xD0, mesh, start: [-440.0, 0.0, 300.0], route, platform: Some([0, 30, 0]) }
}

/// A sound scene, for changing to.
pub fn tower() -> DemoScene {
    let mut b = Builder::default();
    b.surface(&[(MATERIAL, 1)]).floor([-500, -500], [500, 500], 0);
    b.surface(&[(MATERIAL, 2)]).pen([-500, -500], [500, 500], [0, 120]);
    for (half, top) in [(200, 60), (140, 180), (70, 320)] {
        b.block([-half, -half], [half, half], [0, top]);
    }
    let route = vec![[350.0, 350.0], [350.0, -350.0], [-350.0, -350.0], [-350.0, 350.0]];
    DemoScene { id: 0xD1, mesh: b.finish(), start: [-350.0, 0.0, 350.0], route, platform: None }
}

/// Rolling ground of `2 * side * side` triangles, for benchmarks and for loading.
pub fn hills(side: i16, spacing: i16) -> Mesh {
    let mut b = Builder::default();
    let at = |i: i16, k: i16| {
        let [x, z] = [i, k].map(|n| (n - side / 2) * spacing);
        [x, ((f32::from(x) / 310.0).sin() * (f32::from(z) / 270.0).cos() * 40.0) as i16 - 20, z]
    };
    for (i, k) in (0..side).flat_map(|i| (0..side).map(move |k| (i, k))) {
        b.surface(&[(MATERIAL, if (i / 8 + k / 8) % 2 == 0 { 8 } else { 0 })]).quad([
            at(i, k),
            at(i, k + 1),
            at(i + 1, k + 1),
            at(i + 1, k),
        ]);
    }
    b.finish()
}
