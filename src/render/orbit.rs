//! The neighbourhood of a point in 3D, with normals as arrows.

use super::ink::{self, Ink};
use super::{Drawing, Facet, Form, Paper, ScreenPoint, ScreenShape, arrow, on_top};
use crate::collision::centre;
use glam::Vec3;

/// Sound normals are shown only for this many of the nearest triangles, and wrong ones for this many.
const ARROWS: usize = 12;
/// What is within this many radii of the focus is drawn.
const REACH: f32 = 1.6;
/// From lit to dark.
const SHADES: [char; 6] = ['.', '·', ':', '-', '=', '#'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    pub focus: [f32; 3],
    /// Radians around the vertical, and above the level.
    pub yaw: f32,
    pub pitch: f32,
    /// How far from the focus is shown.
    pub radius: f32,
}

struct Nearby {
    triangle: usize,
    /// From the focus.
    distance: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { focus: [0.0; 3], yaw: 0.5, pitch: 0.6, radius: 420.0 }
    }
}

impl Orbit {
    /// The direction from the focus to the viewer.
    fn toward(&self) -> Vec3 {
        Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    /// Whether a point is near enough to be shown.
    pub fn reaches(&self, point: [f32; 3]) -> bool {
        Vec3::from(self.focus).distance(point.into()) <= self.radius * REACH
    }

    pub fn projection(&self, [width, height]: [f32; 2]) -> impl Fn([f32; 3]) -> ScreenPoint + use<> {
        let right = Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin());
        let toward = self.toward();
        let up = toward.cross(right);
        let focus = Vec3::from(self.focus);
        let zoom = width.min(height * 1.5) / (2.0 * self.radius);
        move |p| {
            let p = Vec3::from(p) - focus;
            [width / 2.0 + p.dot(right) * zoom, height / 2.0 - p.dot(up) * zoom, p.dot(toward)]
        }
    }

    pub fn draw_scene(&self, drawing: &Drawing, paper: Paper, draw: &mut impl FnMut(ScreenShape)) {
        let shown = self.faces(drawing, drawing.triangles(), paper, draw);
        let (alarms, sound): (Vec<_>, Vec<_>) =
            shown.into_iter().partition(|nearby| drawing.ink(nearby.triangle).is_alarm());
        let nearest = |mut all: Vec<Nearby>| {
            if all.len() > ARROWS {
                all.select_nth_unstable_by(ARROWS, |a, b| a.distance.total_cmp(&b.distance));
            }
            all.into_iter().take(ARROWS).map(|nearby| nearby.triangle)
        };
        for i in nearest(sound).chain(nearest(alarms)).chain(drawing.selection) {
            normals(drawing, i, self.radius * 0.4, &self.projection(paper.size), draw);
        }
    }

    pub fn draw_platforms(&self, drawing: &Drawing, paper: Paper, draw: &mut impl FnMut(ScreenShape)) {
        self.faces(drawing, drawing.platforms(), paper, draw);
    }

    /// Draws the triangles in reach, and returns the scene's among them.
    fn faces(
        &self,
        drawing: &Drawing,
        facets: impl Iterator<Item = Facet>,
        paper: Paper,
        draw: &mut impl FnMut(ScreenShape),
    ) -> Vec<Nearby> {
        let project = self.projection(paper.size);
        let toward = self.toward();
        let focus = Vec3::from(self.focus);
        let reach = self.radius * REACH;
        let sun = Vec3::new(0.35, 0.85, 0.4).normalize();
        let (mut shown, mut creases) = (Vec::new(), Vec::new());
        for Facet { corners, normal: stored, ink, triangle, outline } in facets {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.map(f32::from)));
            let distance = focus.distance(focus.clamp(a.min(b).min(c), a.max(b).max(c)));
            // The backs of sound triangles are left out, so that one can look into a room.
            let is_selected = triangle.is_some() && triangle == drawing.selection;
            if distance > reach || !(stored.dot(toward) > 0.0 || ink.is_alarm() || is_selected) {
                continue;
            }
            let light = 0.4 + 0.6 * (b - a).cross(c - b).normalize_or_zero().dot(sun).abs();
            // Without colour, the glyph is all the shading there is.
            let glyph = if ink.is_alarm() || triangle.is_none() {
                ink.glyph
            } else {
                SHADES[(((1.0 - light) * 10.0) as usize).min(SHADES.len() - 1)]
            };
            let ink = Ink { glyph, ..ink.shaded(light * (1.0 - 0.35 * distance / reach)) };
            let points = [a, b, c].map(|p| project(p.into()));
            draw(ScreenShape { form: Form::Face(points), ink, triangle });
            for k in (0..3).filter(|&k| paper.is_fine && outline.is_none_or(|outline| outline.creases[k])) {
                let form = Form::Line([points[k], points[(k + 1) % 3]]);
                creases.push(ScreenShape { form, ink: ink.shaded(0.55), triangle: None });
            }
            if let Some(triangle) = triangle {
                shown.push(Nearby { triangle, distance: focus.distance((a + b + c) / 3.0) });
            }
        }
        creases.into_iter().for_each(draw);
        shown
    }
}

/// The stored normal stands on the stored plane, so that a wrong `dist` shows as well as a wrong direction or length.
fn normals(
    drawing: &Drawing,
    i: usize,
    length: f32,
    project: &impl Fn([f32; 3]) -> ScreenPoint,
    draw: &mut impl FnMut(ScreenShape),
) {
    let Some(corners) = drawing.mesh.corners(i) else { return };
    let (plane, middle) = (drawing.mesh.triangles[i].plane, Vec3::from(centre(corners)));
    let (stored, is_alarm) = (plane.direction().as_vec3(), drawing.ink(i).is_alarm());
    let stands_out = is_alarm || drawing.selection == Some(i);
    let length = if stands_out { length } else { length * 0.55 };
    let foot = middle
        - stored.normalize_or_zero() * (plane.distance(middle.as_dvec3()) as f32).clamp(-length / 2.0, length / 2.0);
    let mut shaft = |from: Vec3, direction: Vec3, ink: Ink, head: Option<char>| {
        let ends = [from, from + direction * length]
            .map(|p| project(p.into()))
            .map(|p| if stands_out { on_top(p) } else { p });
        let glyph = head.unwrap_or_else(|| arrow(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]));
        draw(ScreenShape { form: Form::Line(ends), ink, triangle: Some(i) });
        draw(ScreenShape { form: Form::Mark(ends[1]), ink: Ink { glyph, ..ink }, triangle: Some(i) });
    };
    let computed = drawing.mesh.computed_plane(i).ok().map(|plane| plane.direction().as_vec3());
    if let Some(computed) = computed.filter(|computed| computed.distance(stored) > 0.05 || foot.distance(middle) > 3.0)
    {
        shaft(middle, computed, ink::COMPUTED, Some(ink::COMPUTED.glyph));
    }
    shaft(foot, stored, if is_alarm { ink::PLAYER } else { ink::STORED }, (stored == Vec3::ZERO).then_some('0'));
}
