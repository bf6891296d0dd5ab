//! The map and the 3D view as shapes, and shapes as terminal cells, SVG and HTML.

pub mod in_game;
pub mod ink;
pub mod map;
mod markup;
pub mod orbit;
pub mod page;
pub mod raster;
pub mod svg;
mod walk;

use crate::collision::Mesh;
use crate::collision::queries::Moving;
use ink::Ink;

/// x to the right, y down, and a depth that grows towards the viewer.
pub type ScreenPoint = [f32; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Face([ScreenPoint; 3]),
    Line([ScreenPoint; 2]),
    /// A glyph on top of everything.
    Mark(ScreenPoint),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shape {
    pub form: Form,
    pub ink: Ink,
    /// The scene's triangle that a click here selects.
    pub triangle: Option<usize>,
}

/// A triangle of the scene or of a moving platform.
struct Facet {
    corners: [crate::Vertex; 3],
    /// As stored.
    normal: glam::Vec3,
    ink: Ink,
    /// Its index, if it is the scene's.
    triangle: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub struct PlayerMark {
    pub position: [f32; 3],
    pub facing: i16,
}

/// What both views show.
pub struct Drawing<'a> {
    pub mesh: &'a Mesh,
    /// One for each triangle.
    pub inks: &'a [Ink],
    pub moving: &'a Moving,
    pub selection: Option<usize>,
    pub player: Option<PlayerMark>,
    pub trail: &'a [[f32; 3]],
}

/// The depth of what nothing hides.
const ON_TOP: f32 = 1e9;

fn on_top([x, y, _]: ScreenPoint) -> ScreenPoint {
    [x, y, ON_TOP]
}

/// The glyph that points along a direction on the screen.
fn arrow(dx: f32, dy: f32) -> char {
    let eighth = (dx.atan2(-dy) / std::f32::consts::FRAC_PI_4).round() as i32;
    ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][eighth.rem_euclid(8) as usize]
}

impl Drawing<'_> {
    fn triangles(&self) -> impl Iterator<Item = Facet> {
        self.mesh.whole().map(|(i, record, corners)| Facet {
            corners,
            normal: record.plane.floats().into(),
            ink: self.inks[i],
            triangle: Some(i),
        })
    }

    fn platforms(&self) -> impl Iterator<Item = Facet> {
        let pool = &self.moving.pool;
        let listed = self.moving.platforms.iter().flat_map(|platform| platform.lists.iter().flatten());
        listed.filter_map(|&i| {
            let corners = pool.corners(i.into())?;
            let normal = pool.triangles[usize::from(i)].plane.floats().into();
            Some(Facet { corners, normal, ink: ink::MOVING, triangle: None })
        })
    }

    /// The selection's outline, the trail and the player.
    fn overlay(&self, project: &impl Fn([f32; 3]) -> ScreenPoint, draw: &mut impl FnMut(Shape)) {
        let mut put = |form: Form, ink: Ink| draw(Shape { form, ink, triangle: None });
        for pair in self.trail.windows(2) {
            put(Form::Line([pair[0], pair[1]].map(|p| on_top(project(p)))), ink::TRAIL);
        }
        if let Some(corners) = self.selection.and_then(|i| self.mesh.corners(i)) {
            let points = corners.map(|corner| on_top(project(corner.map(f32::from))));
            for (k, glyph) in ['A', 'B', 'C'].into_iter().enumerate() {
                put(Form::Line([points[k], points[(k + 1) % 3]]), ink::SELECTED);
                put(Form::Mark(points[k]), Ink { glyph, ..ink::SELECTED });
            }
        }
        if let Some(PlayerMark { position: [x, y, z], facing }) = self.player {
            let (sin, cos) = (f32::from(facing) * std::f32::consts::PI / 32768.0).sin_cos();
            let (at, ahead) = (project([x, y, z]), project([x + 50.0 * sin, y, z + 50.0 * cos]));
            let way = glam::Vec2::new(ahead[0] - at[0], ahead[1] - at[1]).normalize_or_zero() * 2.0;
            put(Form::Mark([at[0] + way.x, at[1] + way.y, ON_TOP]), Ink { glyph: arrow(way.x, way.y), ..ink::PLAYER });
            put(Form::Mark(at), ink::PLAYER);
        }
    }
}
