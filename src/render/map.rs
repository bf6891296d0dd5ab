//! The scene from above: x to the right, z down.

use super::ink::{self, Ink};
use super::{Drawing, Facet, Form, ScreenPoint, Shape, on_top};
use crate::collision::{Bounds, Grid, Vertex};
use glam::{Vec2, Vec3, Vec3Swizzles};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MapView {
    /// The x and z in the middle.
    pub centre: [f32; 2],
    /// Units of the world in one pixel.
    pub scale: f32,
    /// What lies wholly above this height is cut away.
    pub cut: f32,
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
            cut: f32::MAX,
            water: true,
            grid: None,
        }
    }

    pub fn project(&self, [width, height]: [f32; 2], [x, y, z]: [f32; 3]) -> ScreenPoint {
        [(x - self.centre[0]) / self.scale + width / 2.0, (z - self.centre[1]) / self.scale + height / 2.0, y]
    }

    /// The shapes of the scene in a picture of `size` pixels, in which a wall's tick is `tick` long. Faces come first.
    pub fn draw_scene(&self, drawing: &Drawing, size: [f32; 2], tick: f32, draw: &mut impl FnMut(Shape)) {
        let mut lines = self.faces(drawing, drawing.triangles(), size, tick, draw);
        self.guides(drawing, &|p| self.project(size, p), draw);
        lines.sort_by_key(|line| line.ink.is_alarm());
        for line in lines {
            draw(line);
            if let (Form::Line([a, b]), true) = (line.form, line.ink.is_alarm())
                && Vec2::new(a[0] - b[0], a[1] - b[1]).length() > tick * 1.1
            {
                draw(Shape { form: Form::Mark([0, 1, 2].map(|k| (a[k] + b[k]) / 2.0)), ..line });
            }
        }
    }

    /// The shapes of what moves, and the selection.
    pub fn draw_actors(&self, drawing: &Drawing, size: [f32; 2], tick: f32, draw: &mut impl FnMut(Shape)) {
        self.faces(drawing, drawing.platforms(), size, tick, draw).into_iter().for_each(&mut *draw);
        drawing.overlay(&|p| self.project(size, p), draw);
    }

    /// Draws the triangles that have an area from above, and returns the lines of those that have little.
    fn faces(
        &self,
        drawing: &Drawing,
        facets: impl Iterator<Item = Facet>,
        size: [f32; 2],
        tick: f32,
        draw: &mut impl FnMut(Shape),
    ) -> Vec<Shape> {
        let bounds = drawing.mesh.bounds;
        let (low, height) = (f32::from(bounds.min[1]), bounds.size()[1].max(1) as f32);
        let half = size.map(|pixels| (pixels / 2.0 + tick) * self.scale);
        let window = [-1.0, 1.0].map(|side| [0, 1].map(|k| (self.centre[k] + side * half[k]) as i16));
        let in_view = |[a, b, c]: &[Vertex; 3]| {
            let meets =
                |k: usize| a[k].max(b[k]).max(c[k]) >= window[0][k / 2] && a[k].min(b[k]).min(c[k]) <= window[1][k / 2];
            meets(0) && meets(2) && f32::from(a[1].min(b[1]).min(c[1])) <= self.cut
        };
        let mut lines = Vec::new();
        for Facet { corners, normal: stored, ink, triangle } in facets.filter(|facet| in_view(&facet.corners)) {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.map(f32::from)));
            let normal = (b - a).cross(c - b).normalize_or_zero();
            let points = [a, b, c].map(|p| self.project(size, p.into()));
            if normal.y.abs() > 0.1 && (stored.y > 0.0 || (ink.is_alarm() && normal.y > 0.0)) {
                // Height, slope and a little noise tell neighbours apart.
                let raised = (((a.y + b.y + c.y) / 3.0 - low) / height).clamp(0.0, 1.0);
                let light =
                    0.8 + 0.3 * raised + 0.3 * (stored.x + stored.z) + triangle.map_or(0.0, |i| (i % 2) as f32 * 0.05);
                let light = if normal.y.abs() < 0.5 { light * 0.55 } else { light };
                draw(Shape {
                    form: Form::Face(points),
                    ink: if ink.is_alarm() { ink } else { ink.shaded(light) },
                    triangle,
                });
            }
            if normal.y.abs() < 0.5 {
                wall(points, stored.xz().normalize_or_zero() * tick, |ends| {
                    lines.push(Shape { form: Form::Line(ends), ink, triangle })
                });
            } else if (ink.is_alarm() && normal.y < 0.0) || ink == ink::CEILING {
                lines.extend((0..3).map(|k| Shape {
                    form: Form::Line([points[k], points[(k + 1) % 3]]),
                    ink,
                    triangle,
                }));
            }
        }
        lines
    }

    fn guides(&self, drawing: &Drawing, project: &impl Fn([f32; 3]) -> ScreenPoint, draw: &mut impl FnMut(Shape)) {
        let mut line = |ends: [[f32; 2]; 2], ink: Ink| {
            draw(Shape { form: Form::Line(ends.map(|[x, z]| on_top(project([x, 0.0, z])))), ink, triangle: None });
        };
        if let Some(Grid { min, max, cells, length, .. }) = self.grid {
            (0..=cells[0])
                .map(|n| min[0] + n as f32 * length[0])
                .for_each(|x| line([[x, min[2]], [x, max[2]]], ink::GRID));
            (0..=cells[2])
                .map(|n| min[2] + n as f32 * length[2])
                .for_each(|z| line([[min[0], z], [max[0], z]], ink::GRID));
        }
        let waters = drawing.mesh.water_boxes.iter().filter(|_| self.water).map(|water| {
            let ([x, _, z], [dx, dz]) = (water.corner.map(f32::from), water.size.map(f32::from));
            [[x, z], [x + dx, z], [x + dx, z + dz], [x, z + dz]]
        });
        waters.clone().for_each(|corners| (0..4).for_each(|k| line([corners[k], corners[(k + 1) % 4]], ink::WATER)));
        for [[x0, z0], _, [x1, z1], _] in waters {
            draw(Shape {
                form: Form::Mark(project([(x0 + x1) / 2.0, 0.0, (z0 + z1) / 2.0])),
                ink: ink::WATER,
                triangle: None,
            });
        }
    }
}

/// A wall is its longest side from above, at the height of its top, with a tick on the side that it faces.
fn wall(points: [ScreenPoint; 3], tick: Vec2, mut line: impl FnMut([ScreenPoint; 2])) {
    let top = points[0][2].max(points[1][2]).max(points[2][2]);
    let [a, b, c] = points.map(|p| Vec2::new(p[0], p[1]));
    let longest = |best: [Vec2; 2], side: [Vec2; 2]| {
        if side[0].distance_squared(side[1]) > best[0].distance_squared(best[1]) { side } else { best }
    };
    let [from, to] = [[b, c], [c, a]].into_iter().fold([a, b], longest);
    line([from, to].map(|p| [p.x, p.y, top]));
    if from.distance(to) > 2.0 * tick.length() {
        line([from.midpoint(to), from.midpoint(to) + tick].map(|p| [p.x, p.y, top]));
    }
}
