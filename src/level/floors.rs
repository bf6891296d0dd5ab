//! The game's floor query for a few points, at next to no cost: the lookup has only the triangles above and below them.

use crate::collision::lint::Setting;
use crate::collision::queries::{Moving, Point, World};
use crate::collision::{Bounds, Finding, Lists, Mesh, Rule, Severity, Surface, Vertex};

/// The game asks for an actor's floor from this far above its feet.
pub(super) const ABOVE: f32 = 50.0;
/// The floor query accepts no point farther than this from a triangle's box.
const REACH: f32 = 8.0;

pub(super) struct Floors {
    world: World,
    /// The triangles that a finding already says hold nobody.
    faulty: Vec<Bounds>,
}

#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub y: f32,
    pub surface: Surface,
}

fn spans(bounds: &Bounds, axis: usize, p: Point) -> bool {
    (f32::from(bounds.min[axis]) - REACH..=f32::from(bounds.max[axis]) + REACH).contains(&p[axis])
}

/// For each triangle, whether one of the findings says that it holds nobody.
pub(super) fn spoilt(mesh: &Mesh, of_triangles: &[Finding]) -> Vec<bool> {
    let mut is_spoilt = vec![false; mesh.triangles.len()];
    let spoils_floor = |finding: &&Finding| finding.severity == Severity::Error || finding.rule == Rule::Flipped;
    for &triangle in of_triangles.iter().filter(spoils_floor).flat_map(|finding| &finding.triangles) {
        is_spoilt[triangle] = true;
    }
    is_spoilt
}

impl Floors {
    /// It answers only for the x and z of these points.
    pub fn at(mut points: Vec<Point>, mesh: &Mesh, setting: &Setting, is_spoilt: &[bool]) -> Self {
        points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let is_at_a_point = |corners: [Vertex; 3]| {
            let bounds = Bounds::around(corners);
            let first = points.partition_point(|p| p[0] < f32::from(bounds.min[0]) - REACH);
            points[first..].iter().take_while(|&&p| spans(&bounds, 0, p)).any(|&p| spans(&bounds, 2, p))
        };
        let (mut near, mut faulty) = (Mesh { triangles: Vec::new(), ..mesh.clone() }, Vec::new());
        for (index, triangle, corners) in mesh.whole().filter(|&(_, _, corners)| is_at_a_point(corners)) {
            near.triangles.push(*triangle);
            faulty.extend(is_spoilt[index].then(|| Bounds::around(corners)));
        }
        let lists = Lists::build(&near, &setting.grid, setting.engine);
        Self { world: World::new(&near, &setting.grid, &lists, setting.engine), faulty }
    }

    /// The highest that is less than `above` over a point.
    pub fn below(&self, [x, y, z]: Point, above: f32) -> Option<Floor> {
        let no_actors = Moving::default();
        let hit = self.world.floor([x, y + above, z], &no_actors)?;
        Some(Floor { y: hit.y, surface: self.world.surface(hit.touch, &no_actors) })
    }

    /// The height of its surface.
    pub fn water(&self, p: Point, room: Option<u8>) -> Option<f32> {
        self.world.water(p, room, &Moving::default())
    }

    /// Whether a triangle that has its own finding may be meant as the floor here.
    pub fn is_spoilt_at(&self, p: Point) -> bool {
        let is_below = |bounds: &Bounds| f32::from(bounds.min[1]) <= p[1] + ABOVE;
        self.faulty.iter().any(|bounds| spans(bounds, 0, p) && spans(bounds, 2, p) && is_below(bounds))
    }
}
