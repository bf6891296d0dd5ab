//! The map and the 3D view as shapes, and shapes as terminal cells, pixels, SVG and HTML.

pub mod encode;
pub mod in_game;
pub mod ink;
pub mod layers;
pub mod map;
mod markers;
mod markup;
pub mod orbit;
pub mod outlines;
pub mod page;
mod page_maps;
pub mod pick;
pub mod pixmap;
pub mod raster;
pub mod sheet;
pub mod storeys;
pub mod svg;
mod walk;

use crate::collision::Mesh;
use crate::collision::queries::Moving;
use crate::explore::Coverage;
use glam::{Vec2, Vec3};
use ink::Ink;
use outlines::Outline;

/// x to the right, y down, and a depth that grows towards the viewer.
pub type ScreenPoint = [f32; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Face([ScreenPoint; 3]),
    Line([ScreenPoint; 2]),
    /// A level rectangle between two corners, which tints the faces below it.
    Water([ScreenPoint; 2]),
    /// A glyph on top of everything.
    Mark(ScreenPoint),
    /// One letter of a name.
    Letter(ScreenPoint),
}

impl Form {
    pub fn moved(self, to: impl Fn(ScreenPoint) -> ScreenPoint) -> Self {
        match self {
            Self::Face(corners) => Self::Face(corners.map(to)),
            Self::Line(ends) => Self::Line(ends.map(to)),
            Self::Water(corners) => Self::Water(corners.map(to)),
            Self::Mark(at) => Self::Mark(to(at)),
            Self::Letter(at) => Self::Letter(to(at)),
        }
    }
}

/// The size of a picture, and of what is legible on it, in its own pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paper {
    pub size: [f32; 2],
    pub letter: [f32; 2],
    /// The length of a wall's tick.
    pub tick: f32,
    /// Lines are much thinner than letters, so there is room for creases.
    pub is_fine: bool,
}

impl Paper {
    /// A terminal's cell is two pixels, one above the other.
    pub fn of_cells(columns: u16, rows: u16) -> Self {
        Self { size: [columns.into(), 2.0 * f32::from(rows)], letter: [1.0, 2.0], tick: 1.0, is_fine: false }
    }

    /// `zoom` enlarges letters and marks, for a dense screen.
    pub fn of_pixels(size: [f32; 2], zoom: f32) -> Self {
        Self { size, letter: [8.0 * zoom, 12.0 * zoom], tick: 5.0 * zoom, is_fine: true }
    }
}

/// What shapes are drawn on.
pub trait Canvas: Clone {
    fn blank(paper: Paper) -> Self;

    fn draw(&mut self, shape: ScreenShape);

    /// The scene is drawn, and only what moves is still to come.
    fn finish_scene(&mut self);
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScreenShape {
    pub form: Form,
    pub ink: Ink,
    /// The scene's triangle that a click here selects.
    pub triangle: Option<usize>,
}

/// A triangle of the scene or of a moving platform.
struct Facet {
    corners: [crate::Vertex; 3],
    /// As stored.
    normal: Vec3,
    ink: Ink,
    /// Its index, if it is the scene's.
    triangle: Option<usize>,
    outline: Option<Outline>,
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
    pub outlines: &'a [Outline],
    pub moving: &'a Moving,
    pub selection: Option<usize>,
    /// The corners of a moving triangle that is selected instead.
    pub moving_selection: Option<[crate::Vertex; 3]>,
    pub player: Option<PlayerMark>,
    pub trail: &'a [[f32; 3]],
    /// The way to the selected finding.
    pub route: &'a [[f32; 3]],
    /// The ends of the ruler.
    pub ruler: &'a [[f32; 3]],
    /// The parts that it has missed or that take help are drawn over their floors.
    pub coverage: Option<&'a Coverage>,
}

/// The depth of what nothing hides.
const ON_TOP: f32 = 1e9;

fn on_top([x, y, _]: ScreenPoint) -> ScreenPoint {
    [x, y, ON_TOP]
}

/// The part of a line that is within a picture, so that no more is walked, however long the line.
fn clip([a, b]: [ScreenPoint; 2], size: [f32; 2]) -> Option<[Vec3; 2]> {
    let (mut from, mut to) = (0f32, 1f32);
    for (k, most) in size.into_iter().enumerate() {
        let [first, second] = [-1.0, most + 1.0].map(|edge| (edge - a[k]) / (b[k] - a[k] + f32::MIN_POSITIVE));
        (from, to) = (from.max(first.min(second)), to.min(first.max(second)));
    }
    (from <= to).then(|| [from, to].map(|part| Vec3::from(a) + (Vec3::from(b) - Vec3::from(a)) * part))
}

/// The glyph that points along a direction on the screen.
fn arrow(dx: f32, dy: f32) -> char {
    let eighth = (dx.atan2(-dy) / std::f32::consts::FRAC_PI_4).round() as i32;
    ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][eighth.rem_euclid(8) as usize]
}

/// The direction in the picture of something that faces `yaw`.
fn heading([x, y, z]: [f32; 3], yaw: i16, project: &impl Fn([f32; 3]) -> ScreenPoint) -> Vec2 {
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    let (at, ahead) = (project([x, y, z]), project([x + 50.0 * sin, y, z + 50.0 * cos]));
    Vec2::new(ahead[0] - at[0], ahead[1] - at[1]).normalize_or_zero()
}

/// An arrow beside a mark.
fn pointer(at: ScreenPoint, way: Vec2, ink: Ink, paper: Paper) -> ScreenShape {
    let tip = Vec2::new(at[0], at[1]) + way * paper.letter[1];
    ScreenShape {
        form: Form::Mark([tip.x, tip.y, ON_TOP]),
        ink: Ink { glyph: arrow(way.x, way.y), ..ink },
        triangle: None,
    }
}

impl<'a> Drawing<'a> {
    /// Only the collision.
    pub fn new(mesh: &'a Mesh, outlines: &'a [Outline], inks: &'a [Ink], moving: &'a Moving) -> Self {
        Self {
            mesh,
            inks,
            outlines,
            moving,
            selection: None,
            moving_selection: None,
            player: None,
            trail: &[],
            route: &[],
            ruler: &[],
            coverage: None,
        }
    }

    /// A draft may add triangles, which have none of their own.
    fn ink(&self, triangle: usize) -> Ink {
        self.inks.get(triangle).copied().unwrap_or(ink::ADDED)
    }

    fn triangles(&self) -> impl Iterator<Item = Facet> {
        let whole = self.mesh.whole().map(|(i, record, corners)| Facet {
            corners,
            normal: record.plane.floats().into(),
            ink: self.ink(i),
            triangle: Some(i),
            outline: self.outlines.get(i).copied(),
        });
        whole.chain(self.missed_parts())
    }

    fn missed_parts(&self) -> impl Iterator<Item = Facet> {
        let layers = self.coverage.into_iter().flat_map(|coverage| {
            [(&coverage.helped_parts, ink::HELPED, 2.0), (&coverage.missed_parts, ink::UNREACHED, 3.0)]
        });
        let floors = layers.flat_map(|(floors, ink, lift)| floors.iter().map(move |(&i, parts)| (i, parts, ink, lift)));
        let floors = floors.filter(|&(i, ..)| self.inks.get(i).is_some_and(|ink| !ink.is_alarm()));
        floors.flat_map(move |(i, parts, ink, lift)| {
            parts.iter().map(move |part| Facet {
                // Just over the floor, however its corners are rounded.
                corners: part.map(|[x, y, z]| [x, y + lift, z].map(|v| v.round() as i16)),
                normal: self.mesh.triangles.get(i).map_or(Vec3::Y, |floor| floor.plane.floats().into()),
                ink,
                triangle: None,
                outline: self.outlines.get(i).map(|&outline| Outline { creases: [false; 3], ..outline }),
            })
        })
    }

    fn platforms(&self) -> impl Iterator<Item = Facet> {
        let pool = &self.moving.pool;
        let listed = self.moving.platforms.iter().flat_map(|platform| platform.lists.iter().flatten());
        listed.filter_map(|&i| {
            let corners = pool.corners(i.into())?;
            let normal = pool.triangles[usize::from(i)].plane.floats().into();
            Some(Facet { corners, normal, ink: ink::MOVING, triangle: None, outline: None })
        })
    }

    /// The trail, the route, the selection's outline, the ruler and the player.
    pub fn overlay(
        &self,
        paper: Paper,
        project: &impl Fn([f32; 3]) -> ScreenPoint,
        draw: &mut impl FnMut(ScreenShape),
    ) {
        let mut put = |form: Form, ink: Ink| draw(ScreenShape { form, ink, triangle: None });
        for (points, ink) in [(self.trail, ink::TRAIL), (self.route, ink::ROUTE), (self.ruler, ink::RULER)] {
            for pair in points.windows(2) {
                put(Form::Line([pair[0], pair[1]].map(|p| on_top(project(p)))), ink);
            }
        }
        if let Some(&end) = self.route.last() {
            put(Form::Mark(project(end)), ink::ROUTE);
        }
        if let Some(corners) = self.selection.and_then(|i| self.mesh.corners(i)).or(self.moving_selection) {
            let points = corners.map(|corner| on_top(project(corner.map(f32::from))));
            for (k, glyph) in ['A', 'B', 'C'].into_iter().enumerate() {
                put(Form::Line([points[k], points[(k + 1) % 3]]), ink::SELECTED);
                put(Form::Mark(points[k]), Ink { glyph, ..ink::SELECTED });
            }
        }
        for (&end, glyph) in self.ruler.iter().zip(['1', '2']) {
            put(Form::Mark(project(end)), Ink { glyph, ..ink::RULER });
        }
        if let Some(PlayerMark { position, facing }) = self.player {
            let arrow = pointer(project(position), heading(position, facing, project), ink::PLAYER, paper);
            put(arrow.form, arrow.ink);
            put(Form::Mark(project(position)), ink::PLAYER);
        }
    }
}
