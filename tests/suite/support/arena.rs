//! Random levels to explore: a walled polygon of any size and turn, with something built into each of its sides.

use super::mesh_of;
use glam::Vec2;
use plumb64::{Mesh, Rule, Surface, Vertex};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature {
    MissingWall,
    ReversedWall,
    Slit,
    LowFence,
    SharpCorner,
    Pit,
    HighExit,
    // These are never faults.
    LadderPit,
    VoidPit,
    Pond,
    PlainWall,
}

pub struct Arena {
    pub mesh: Mesh,
    pub start: [f32; 3],
    /// Each fault, with its middle and how far from that its finding may be.
    pub faults: Vec<(Feature, [f32; 3], f32)>,
}

impl Feature {
    pub fn is_told_by(self, rule: Rule) -> bool {
        match self {
            Self::Pit => rule == Rule::Trap,
            Self::HighExit => rule == Rule::UnreachableExit,
            _ => matches!(rule, Rule::Leak | Rule::Clip),
        }
    }
}

#[derive(Default)]
struct Builder {
    triangles: Vec<[Vertex; 3]>,
    surfaces: Vec<Surface>,
    ground: f32,
}

impl Builder {
    fn vertex(&self, p: Vec2, height: f32) -> Vertex {
        [p.x, self.ground + height, p.y].map(|v| v.round() as i16)
    }

    fn floor(&mut self, corners: &[Vec2], height: f32, word: u32) {
        for pair in corners[1..].windows(2) {
            self.triangles.push([corners[0], pair[1], pair[0]].map(|p| self.vertex(p, height)));
            self.surfaces.push(Surface([word, 0]));
        }
    }

    /// It faces the inside of an outline that runs from `a` to `b`.
    fn wall(&mut self, a: Vec2, b: Vec2, [low, high]: [f32; 2], word: u32) {
        let [a, b, c, d] = [(a, low), (b, low), (b, high), (a, high)].map(|(p, height)| self.vertex(p, height));
        self.triangles.extend([[a, b, c], [a, c, d]]);
        self.surfaces.extend([Surface([word, 0]); 2]);
    }

    /// A room of this outline behind the side from its first corner to its last, with its floor at `height`.
    fn alcove(&mut self, outline: &[Vec2], height: f32, floor_word: u32, step_word: u32) {
        let (first, last) = (outline[0], outline[outline.len() - 1]);
        self.floor(outline, height, floor_word);
        outline.windows(2).for_each(|side| self.wall(side[0], side[1], [height.min(0.0), WALL], 0));
        if height > 0.0 {
            self.wall(first, last, [0.0, height], step_word);
        } else if height < 0.0 {
            self.wall(last, first, [height, 0.0], step_word);
        }
    }
}

const WALL: f32 = 400.0;

/// The same seed gives the same level with its faults, and mended.
pub fn arena(seed: u64, is_mended: bool) -> Arena {
    use Feature::*;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut features =
        [MissingWall, ReversedWall, Slit, LowFence, SharpCorner, Pit, HighExit, LadderPit, VoidPit, Pond, PlainWall];
    random.shuffle(&mut features);
    let mut between = |least: f32, most: f32| least + random.f32() * (most - least);
    let (middle, radius, turn) =
        (Vec2::new(between(-3e3, 3e3), between(-3e3, 3e3)), between(1e3, 1800.0), between(0.0, 6.3));
    let corner =
        |k: usize| (middle + Vec2::from_angle(turn + (k % 11) as f32 * std::f32::consts::TAU / 11.0) * radius).round();
    let mut b = Builder { ground: between(-500.0, 500.0).round(), ..Builder::default() };
    let (mut faults, mut water_boxes) = (Vec::new(), Vec::new());
    for (k, feature) in features.into_iter().enumerate() {
        let along = (corner(k + 1) - corner(k)).normalize();
        let (out, centre) = (-along.perp(), corner(k).lerp(corner(k + 1), between(0.45, 0.55)));
        let is_near_an_axis = along.abs().max_element() > 0.96;
        let width = match feature {
            Slit if is_near_an_axis => between(6.0, 9.0),
            Slit => between(28.0, 34.0),
            MissingWall | ReversedWall => between(50.0, 120.0),
            SharpCorner => between(70.0, 90.0),
            _ => between(180.0, 260.0),
        };
        let [left, right] = [-0.5, 0.5].map(|side| (centre + along * width * side).round());
        let room = |depth: f32| [left, left + out * depth, right + out * depth, right];
        [[corner(k), left], [left, right], [right, corner(k + 1)]]
            .iter()
            .for_each(|&[p, q]| b.floor(&[middle.round(), p, q], 0.0, 0));
        b.wall(corner(k), left, [0.0, WALL], 0);
        b.wall(right, corner(k + 1), [0.0, WALL], 0);
        let (depth, drop) = (between(200.0, 300.0), between(200.0, 320.0));
        let spike = width / 2.0 / between(4.0, 5.0).to_radians().tan();
        match (feature, is_mended) {
            (MissingWall | Slit, false) => {}
            (ReversedWall, false) => b.wall(right, left, [0.0, WALL], 0),
            (LowFence, false) => {
                b.wall(left, right, [0.0, 50.0], 0);
                b.floor(&room(30.0), 50.0, 0);
            }
            (SharpCorner, false) => b.alcove(&[left, centre + out * spike, right], 0.0, 0, 0),
            (SharpCorner, true) => b.alcove(&room(spike), 0.0, 0, 0),
            (Pit, _) => b.alcove(&room(depth), if is_mended { -60.0 } else { -drop }, 0, 0),
            (HighExit, _) => b.alcove(&room(depth), if is_mended { 60.0 } else { 200.0 }, 1 << 8, 0),
            (LadderPit, _) => b.alcove(&room(depth), -drop, 0, 2 << 21),
            (VoidPit, _) => b.alcove(&room(depth), -drop - 100.0, 12 << 26, 0),
            (Pond, _) => {
                b.alcove(&room(depth), -drop, 0, 0);
                let corner = b.vertex(centre + out * depth / 2.0 - 220.0, -15.0);
                water_boxes.push(plumb64::WaterBox { corner, size: [440, 440], properties: 0x3F << 13 });
            }
            _ => b.wall(left, right, [0.0, WALL], 0),
        }
        let (at, slack) = match feature {
            SharpCorner => (centre + out * spike * 0.75, spike * 0.5),
            Pit | HighExit => (centre + out * depth / 2.0, 200.0),
            LadderPit | VoidPit | Pond | PlainWall => continue,
            _ => (centre, width / 2.0 + 60.0),
        };
        faults.extend((!is_mended).then_some((feature, [at.x, b.ground, at.y], slack)));
    }
    let mut mesh = mesh_of(&b.triangles);
    mesh.triangles.iter_mut().zip(0..).for_each(|(triangle, index)| triangle.surface = index);
    (mesh.surfaces, mesh.water_boxes) = (b.surfaces, water_boxes);
    Arena { mesh, start: [middle.x, b.ground, middle.y], faults }
}
