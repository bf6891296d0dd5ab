//! The scene from above: x to the right, z down.

use super::ink::{self, Ink};
use super::outlines::{self, Outline};
use super::storeys::Storey;
use super::{Drawing, Facet, Form, Paper, ScreenPoint, ScreenShape, on_top};
use crate::collision::{Bounds, Grid, Mesh, Vertex};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Walls have ticks only while a tick is no longer than this many units of the world.
const LONGEST_TICK: f32 = 24.0;
/// Joined walls are left out if they are narrower than this many ticks.
const NARROWEST_WALLS: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MapView {
    /// The x and z in the middle.
    pub centre: [f32; 2],
    /// Units of the world in one pixel.
    pub scale: f32,
    pub storey: Storey,
    pub water: bool,
    pub grid: Option<Grid>,
}

impl MapView {
    pub fn fitting(bounds: Bounds, [width, height]: [f32; 2]) -> Self {
        let [x, _, z] = bounds.size().map(|length| length as f32);
        let centre = [f32::from(bounds.min[0]) + x / 2.0, f32::from(bounds.min[2]) + z / 2.0];
        Self {
            centre,
            scale: ((x / width.max(1.0)).max(z / height.max(1.0)) * 1.06).max(0.05),
            storey: Storey::whole(bounds),
            water: true,
            grid: None,
        }
    }

    /// It takes in these points as well as the mesh.
    pub fn around(mesh: &Mesh, points: impl Iterator<Item = [f32; 3]>, size: [f32; 2]) -> Self {
        Self::fitting(points.map(|point| point.map(|value| value as i16)).fold(mesh.extent(), Bounds::with), size)
    }

    pub fn project(&self, [width, height]: [f32; 2], [x, y, z]: [f32; 3]) -> ScreenPoint {
        [(x - self.centre[0]) / self.scale + width / 2.0, (z - self.centre[1]) / self.scale + height / 2.0, y]
    }

    /// The shapes of the scene. Faces come first.
    pub fn draw_scene(&self, drawing: &Drawing, paper: Paper, draw: &mut impl FnMut(ScreenShape)) {
        let mut lines = self.faces(drawing.triangles(), paper, draw);
        self.guides(drawing, paper, draw);
        lines.sort_by_key(|line| (line.ink.is_alarm(), line.triangle.is_some()));
        for line in lines {
            draw(line);
            if let (Form::Line([a, b]), true) = (line.form, line.ink.is_alarm())
                && Vec2::new(a[0] - b[0], a[1] - b[1]).length() > paper.letter[0] * 1.7
            {
                draw(ScreenShape { form: Form::Mark([0, 1, 2].map(|k| (a[k] + b[k]) / 2.0)), ..line });
            }
        }
    }

    pub fn draw_platforms(&self, drawing: &Drawing, paper: Paper, draw: &mut impl FnMut(ScreenShape)) {
        self.faces(drawing.platforms(), paper, draw).into_iter().for_each(draw);
    }

    /// Draws the triangles that have an area from above, and returns the lines that go over them.
    fn faces(
        &self,
        facets: impl Iterator<Item = Facet>,
        paper: Paper,
        draw: &mut impl FnMut(ScreenShape),
    ) -> Vec<ScreenShape> {
        let half = paper.size.map(|pixels| (pixels / 2.0 + paper.tick) * self.scale);
        let window = [-1.0, 1.0].map(|side| [0, 1].map(|k| (self.centre[k] + side * half[k]) as i16));
        let in_view = |[a, b, c]: &[Vertex; 3]| {
            let meets =
                |k: usize| a[k].max(b[k]).max(c[k]) >= window[0][k / 2] && a[k].min(b[k]).min(c[k]) <= window[1][k / 2];
            meets(0) && meets(2) && f32::from(a[1].min(b[1]).min(c[1])) <= self.storey.top
        };
        let mut lines = Vec::new();
        for facet in facets.filter(|facet| in_view(&facet.corners)) {
            let Facet { ink, triangle, .. } = facet;
            let corners = facet.corners.map(|corner| Vec3::from(corner.map(f32::from)));
            // A wrong normal says nothing of where its triangle should face.
            let facing = outlines::facing(corners, if ink.is_alarm() { Vec3::ZERO } else { facet.normal });
            let points = corners.map(|p| self.project(paper.size, p.into()));
            let is_upside_down = facet.outline.is_some_and(|outline| outline.is_upside_down);
            let is_below = !self.storey.meets(facet.corners);
            if facing.y > 0.1 || is_upside_down {
                let ink = match () {
                    _ if ink.is_alarm() => ink,
                    _ if is_below => self.dimmed(corners),
                    _ => self.lit(ink, corners, facing),
                };
                draw(ScreenShape { form: Form::Face(points), ink, triangle });
            }
            let side = |k: usize| Form::Line([points[k], points[(k + 1) % 3]]);
            if is_below && !ink.is_alarm() {
                continue;
            } else if outlines::is_wall(facing) {
                self.wall(&facet, points, paper, &mut lines);
            } else if ink.is_alarm() && facing.y < 0.0 {
                lines.extend((0..3).map(|k| ScreenShape { form: side(k), ink, triangle }));
            } else if let Some(Outline { creases, .. }) = facet.outline {
                let creases = (0..3).filter(|&k| creases[k]).map(side);
                if ink == ink::CEILING {
                    lines.extend(creases.map(|form| ScreenShape { form, ink, triangle }));
                } else if paper.is_fine && facing.y > 0.0 {
                    let ink = self.lit(ink, corners, facing).shaded(0.7);
                    lines.extend(creases.map(|form| ScreenShape { form, ink, triangle: None }));
                }
            }
        }
        lines
    }

    /// The higher in its storey, the lighter. Slopes are lit from the top left, and steep ones are dark.
    fn lit(&self, ink: Ink, [a, b, c]: [Vec3; 3], facing: Vec3) -> Ink {
        let [low, high] = self.storey.floors;
        let raised = 0.5 + ((a.y + b.y + c.y) / 3.0 - low.midpoint(high)) / (high - low).max(160.0);
        let raised = raised.clamp(0.0, 1.0);
        let slope = if outlines::is_wall(facing) { 0.5 } else { 1.0 - 0.2 * (facing.x + facing.z) };
        let paled = ink::blend(ink.rgb, [0xFF, 0xF6, 0xE0], 0.16 * raised * raised);
        Ink { rgb: ink::shade(paled, (0.66 + 0.46 * raised) * slope), ..ink }
    }

    /// What lies below the storey has no colour, and fades with its depth.
    fn dimmed(&self, [a, b, c]: [Vec3; 3]) -> Ink {
        let depth = self.storey.bottom - (a.y + b.y + c.y) / 3.0;
        ink::BELOW.shaded(0.8 + 0.5 / (1.0 + depth / 400.0))
    }

    /// A plain wall is the line that it stands on. Any other is its longest side from above, so that none is missed.
    /// Both are at the height of its top, with a tick on the side that it faces.
    fn wall(&self, facet: &Facet, points: [ScreenPoint; 3], paper: Paper, lines: &mut Vec<ScreenShape>) {
        let top = points[0][2].max(points[1][2]).max(points[2][2]);
        let side = |k: usize| [points[k], points[(k + 1) % 3]].map(|p| Vec2::new(p[0], p[1]));
        let length = |k: usize| side(k)[0].distance(side(k)[1]);
        let mut ink = facet.ink;
        let drawn = match facet.outline.filter(|_| ink == ink::WALL) {
            Some(Outline { feet, walls, .. }) => {
                let ([width, height, depth], tick) =
                    (walls.size().map(|length| length as f32), paper.tick * self.scale);
                if width.max(depth) < NARROWEST_WALLS * tick || (height < tick / 2.0 && !paper.is_fine) {
                    return;
                }
                // A kerb is fainter than a wall, and so is a wall that stands on a lower storey.
                let is_rising = facet.corners.iter().any(|corner| f32::from(corner[1]) <= self.storey.bottom);
                ink = if height < 40.0 || is_rising { ink.shaded(0.62) } else { ink };
                feet
            }
            None => {
                let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)));
                [0, 1, 2].map(|k| Some(k) == longest)
            }
        };
        let mut line = |ends: [Vec2; 2]| {
            lines.push(ScreenShape { form: Form::Line(ends.map(|p| [p.x, p.y, top])), ink, triangle: facet.triangle })
        };
        let has_ticks = paper.tick * self.scale <= LONGEST_TICK || facet.ink.is_alarm();
        for k in (0..3).filter(|&k| drawn[k]) {
            let [from, to] = side(k);
            line([from, to]);
            if has_ticks && length(k) > 5.0 * paper.tick {
                line([from.midpoint(to), from.midpoint(to) + facet.normal.xz().normalize_or_zero() * paper.tick]);
            }
        }
    }

    fn guides(&self, drawing: &Drawing, paper: Paper, draw: &mut impl FnMut(ScreenShape)) {
        let project = |point| self.project(paper.size, point);
        let mut line = |ends: [[f32; 2]; 2], ink: Ink| {
            draw(ScreenShape {
                form: Form::Line(ends.map(|[x, z]| on_top(project([x, 0.0, z])))),
                ink,
                triangle: None,
            });
        };
        if let Some(Grid { min, max, cells, length, .. }) = self.grid {
            (0..=cells[0])
                .map(|n| min[0] + n as f32 * length[0])
                .for_each(|x| line([[x, min[2]], [x, max[2]]], ink::GRID));
            (0..=cells[2])
                .map(|n| min[2] + n as f32 * length[2])
                .for_each(|z| line([[min[0], z], [max[0], z]], ink::GRID));
        }
        let waters = drawing.mesh.water_boxes.iter();
        for water in waters.filter(|water| self.water && self.storey.holds(water.corner[1].into())) {
            let ([x, y, z], [dx, dz]) = (water.corner.map(f32::from), water.size.map(f32::from));
            let corners = [[x, z], [x + dx, z], [x + dx, z + dz], [x, z + dz]].map(|[x, z]| project([x, y, z]));
            let mut put = |form: Form| draw(ScreenShape { form, ink: ink::WATER, triangle: None });
            put(Form::Water([corners[0], corners[2]]));
            if dx.min(dz) > 4.0 * paper.letter[1] * self.scale {
                put(Form::Mark(project([x + dx / 2.0, y, z + dz / 2.0])));
            }
            if paper.is_fine || paper.tick * self.scale <= 3.0 * LONGEST_TICK {
                (0..4).for_each(|k| put(Form::Line([corners[k], corners[(k + 1) % 4]])));
            }
        }
    }
}
