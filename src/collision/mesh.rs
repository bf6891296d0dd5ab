//! A scene's collision, as the games store it.

use super::{NoPlane, Plane, Surface, Vertex};
use serde::{Deserialize, Serialize};

/// A vertex word has 13 bits for the index.
pub const MAX_VERTICES: usize = 8192;
/// A lookup node names its triangle with a signed halfword.
pub const MAX_TRIANGLES: usize = 32767;
const INDEX_BITS: u16 = 0x1FFF;

/// A scene's collision, number for number as the games store it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mesh {
    /// The box that the game lays its lookup grid over.
    pub bounds: Bounds,
    /// The positions that triangles refer to.
    pub vertices: Vec<Vertex>,
    /// The triangles, in stored order.
    pub triangles: Vec<Triangle>,
    /// The surface types that triangles refer to.
    pub surfaces: Vec<Surface>,
    /// The bodies of water.
    pub water_boxes: Vec<WaterBox>,
}

/// A box along the axes, faces included.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// The least corner.
    pub min: Vertex,
    /// The greatest corner.
    pub max: Vertex,
}

/// One triangle record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Triangle {
    /// An index into [`Mesh::surfaces`].
    pub surface: u16,
    /// Corners A, B and C: a vertex index in the low 13 bits, and flags above it.
    pub words: [u16; 3],
    /// The plane as stored, which need not fit the corners.
    pub plane: Plane,
}

/// A rectangle of water.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterBox {
    /// The least x, the height of the surface, and the least z.
    pub corner: Vertex,
    /// The lengths along x and z.
    pub size: [i16; 2],
    /// Camera, light and room, packed as stored.
    pub properties: u32,
}

/// A named bit of a vertex word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flag {
    pub name: &'static str,
    word: usize,
    bit: u16,
}

impl Flag {
    pub const IGNORE_CAMERA: Self = Self { name: "ignore-camera", word: 0, bit: 0x2000 };
    pub const IGNORE_ACTORS: Self = Self { name: "ignore-actors", word: 0, bit: 0x4000 };
    pub const IGNORE_PROJECTILES: Self = Self { name: "ignore-projectiles", word: 0, bit: 0x8000 };
    pub const CONVEYOR: Self = Self { name: "conveyor", word: 1, bit: 0x2000 };
    /// Majora's Mask: the Deku can dive into this floor.
    pub const DEKU_FLOWER: Self = Self { name: "deku-flower", word: 1, bit: 0x4000 };
    /// Majora's Mask: only the player and the camera meet it.
    pub const PLAYER_ONLY: Self = Self { name: "player-only", word: 1, bit: 0x8000 };
    pub const IN_BOTH_GAMES: [Self; 4] =
        [Self::IGNORE_CAMERA, Self::IGNORE_ACTORS, Self::IGNORE_PROJECTILES, Self::CONVEYOR];
    pub const ALL: [Self; 6] = [
        Self::IGNORE_CAMERA,
        Self::IGNORE_ACTORS,
        Self::IGNORE_PROJECTILES,
        Self::CONVEYOR,
        Self::DEKU_FLOWER,
        Self::PLAYER_ONLY,
    ];

    pub fn on(self, triangle: &Triangle) -> bool {
        triangle.words[self.word] & self.bit != 0
    }

    pub fn set(self, triangle: &mut Triangle, on: bool) {
        let word = &mut triangle.words[self.word];
        *word = if on { *word | self.bit } else { *word & !self.bit };
    }

    pub fn names(triangle: &Triangle) -> Vec<&'static str> {
        Self::ALL.iter().filter(|flag| flag.on(triangle)).map(|flag| flag.name).collect()
    }
}

impl Triangle {
    /// The vertex indices of A, B and C.
    pub fn indices(&self) -> [u16; 3] {
        self.words.map(|word| word & INDEX_BITS)
    }

    /// The three bits above each index.
    pub(crate) fn flag_bits(&self) -> [u16; 3] {
        self.words.map(|word| word >> 13)
    }

    /// Swaps B and C, and leaves the flags in place and the plane as it is.
    pub(crate) fn reverse(&mut self) {
        let [a, b, c] = self.indices();
        self.set_words([a, c, b], self.flag_bits());
    }

    pub(crate) fn set_words(&mut self, indices: [u16; 3], flag_bits: [u16; 3]) {
        self.words = [0, 1, 2].map(|k| flag_bits[k] << 13 | indices[k] & INDEX_BITS);
    }
}

impl WaterBox {
    pub(crate) fn camera(&self) -> u8 {
        self.properties as u8
    }

    /// The one room that it is in; `None` if it is in all.
    pub(crate) fn room(&self) -> Option<u8> {
        Some((self.properties >> 13 & 0x3F) as u8).filter(|&room| room != 0x3F)
    }

    /// The usual water query passes over a box with this flag.
    pub(crate) fn is_switched_off(&self) -> bool {
        self.properties & 1 << 19 != 0
    }
}

impl Bounds {
    #[doc(hidden)]
    pub fn middle(self) -> [f32; 3] {
        [0, 1, 2].map(|k| (f32::from(self.min[k]) + f32::from(self.max[k])) / 2.0)
    }

    /// The least box that holds every point; all zero if there is none.
    pub fn around(points: impl IntoIterator<Item = Vertex>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, Self::with)
    }

    pub(crate) fn with(self, p: Vertex) -> Self {
        Self { min: [0, 1, 2].map(|k| self.min[k].min(p[k])), max: [0, 1, 2].map(|k| self.max[k].max(p[k])) }
    }

    pub(crate) fn contains(&self, p: Vertex) -> bool {
        (0..3).all(|k| self.min[k] <= p[k] && p[k] <= self.max[k])
    }

    pub(crate) fn size(&self) -> [i32; 3] {
        [0, 1, 2].map(|k| i32::from(self.max[k]) - i32::from(self.min[k]))
    }
}

impl Mesh {
    /// The corners of a triangle, or `None` if its index or one of its vertex indices is out of range.
    pub fn corners(&self, triangle: usize) -> Option<[Vertex; 3]> {
        let [a, b, c] = self.triangles.get(triangle)?.indices().map(|i| self.vertices.get(usize::from(i)).copied());
        Some([a?, b?, c?])
    }

    /// The plane that the plane rule gives a triangle.
    pub fn computed_plane(&self, triangle: usize) -> Result<Plane, NoPlane> {
        Plane::through(self.corners(triangle).ok_or(NoPlane::BadIndex)?)
    }

    /// A triangle's surface type, if the table reaches that far.
    pub fn surface(&self, triangle: usize) -> Option<Surface> {
        self.surfaces.get(usize::from(self.triangles.get(triangle)?.surface)).copied()
    }

    /// A triangle's corners in a fixed order, which is the same however a mesh numbers or winds it.
    pub(crate) fn place(&self, triangle: usize) -> Option<[Vertex; 3]> {
        let mut corners = self.corners(triangle)?;
        corners.sort_unstable();
        Some(corners)
    }

    /// Each triangle whose corners exist, with its index and corners.
    pub(crate) fn whole(&self) -> impl Iterator<Item = (usize, &Triangle, [Vertex; 3])> {
        self.triangles.iter().enumerate().filter_map(|(i, triangle)| Some((i, triangle, self.corners(i)?)))
    }

    /// The least box around the triangles, which may be far smaller than the bounds.
    pub(crate) fn extent(&self) -> Bounds {
        Bounds::around(self.whole().flat_map(|(_, _, corners)| corners))
    }

    /// No count of surface types is stored; the highest index in use gives one.
    pub(crate) fn surfaces_in_use(&self) -> usize {
        self.triangles.iter().map(|triangle| usize::from(triangle.surface) + 1).max().unwrap_or(0)
    }

    /// Refuses counts that the games' records cannot hold.
    pub(crate) fn within_limits(&self) -> crate::Result<()> {
        let counts = [
            (self.vertices.len(), MAX_VERTICES, "vertices"),
            (self.triangles.len(), MAX_TRIANGLES, "triangles"),
            (self.surfaces.len(), 1 << 16, "surface types"),
            (self.water_boxes.len(), usize::from(u16::MAX), "water boxes"),
        ];
        match counts.into_iter().find(|(n, most, _)| n > most) {
            Some((n, most, what)) => bail!("the mesh has {n} {what}, and the game can index only {most}; simplify it"),
            None => Ok(()),
        }
    }
}
