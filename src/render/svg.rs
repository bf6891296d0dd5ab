//! The map as SVG.

use super::ink::{self, Colouring, Ink, Rgb};
use super::map::MapView;
use super::{Drawing, Form, PlayerMark, Shape};
use crate::collision::lint::{Finding, Severity};
use crate::collision::queries::Moving;
use crate::collision::{Game, Mesh};
use crate::text::{self, markup};

pub const SIZE: [f32; 2] = [1000.0, 760.0];

pub fn colour([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn points(points: impl IntoIterator<Item = [f32; 3]>) -> String {
    text::join(points.into_iter().map(|p| format!("{:.1},{:.1}", p[0], p[1])), " ")
}

/// The whole scene's elements, the lowest first, and the view that they were drawn in.
pub fn elements(mesh: &Mesh, inks: &[Ink], moving: &Moving, player: Option<PlayerMark>) -> (String, MapView) {
    let view = MapView::fitting(mesh.extent(), SIZE);
    let mut shapes: Vec<Shape> = Vec::new();
    let drawing = Drawing { mesh, inks, moving, selection: None, player, trail: &[] };
    view.draw_scene(&drawing, SIZE, 6.0, &mut |shape| shapes.push(shape));
    view.draw_actors(&drawing, SIZE, 6.0, &mut |shape| shapes.push(shape));
    let height = |shape: &Shape| match shape.form {
        Form::Face([a, b, c]) => (a[2] + b[2] + c[2]) / 3.0,
        Form::Line([a, _]) => a[2] + 1.0,
        Form::Mark(_) => f32::MAX,
    };
    shapes.sort_by(|a, b| height(a).total_cmp(&height(b)));
    let element = |shape: &Shape| {
        let colour = colour(shape.ink.rgb);
        let tip = shape.triangle.map(|i| format!("<title>triangle {i}: {}</title>", shape.ink.name));
        let tip = tip.unwrap_or_default();
        match shape.form {
            Form::Face(corners) => {
                format!("<polygon points=\"{}\" fill=\"{colour}\">{tip}</polygon>\n", points(corners))
            }
            Form::Line(ends) => format!("<polyline points=\"{}\" stroke=\"{colour}\">{tip}</polyline>\n", points(ends)),
            Form::Mark([x, y, _]) => label([x, y + 5.0], &colour, &shape.ink.glyph.to_string(), "middle"),
        }
    };
    let body: String = shapes.iter().map(element).collect();
    (format!("<g stroke=\"#00000030\" stroke-linecap=\"round\">\n{body}</g>\n"), view)
}

fn label([x, y]: [f32; 2], colour: &str, words: &str, anchor: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"{colour}\" stroke=\"none\" text-anchor=\"{anchor}\">{}</text>\n",
        markup(words)
    )
}

pub struct Sheet<'a> {
    pub title: &'a str,
    pub mesh: &'a Mesh,
    pub game: Game,
    pub findings: &'a [Finding],
    pub moving: &'a Moving,
    /// Position and facing.
    pub player: Option<PlayerMark>,
    pub colouring: Colouring,
}

impl Sheet<'_> {
    pub fn to_svg(&self) -> String {
        const LIGHT: &str = "#dde6f5";
        let inks = self.colouring.inks(self.mesh, self.game, self.findings);
        let (mut body, view) = elements(self.mesh, &inks, self.moving, self.player);
        for finding in self.findings.iter().rev() {
            let [x, y, _] = view.project(SIZE, finding.position);
            let ink = if finding.severity == Severity::Error { ink::ERROR } else { ink::WARNING };
            let tip = markup(&format!(
                "{}, {}: {}",
                finding.rule.name(),
                text::triangles(&finding.triangles),
                finding.message
            ));
            let glyph = label([x, y + 5.0], "#000", &ink.glyph.to_string(), "middle");
            body += &format!(
                "<g><title>{tip}</title><circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"9\" fill=\"{}\" stroke=\"#fff\"/>{glyph}</g>\n",
                colour(ink.rgb)
            );
        }
        let warned = self.findings.iter().any(|finding| finding.severity == Severity::Warning);
        let extras = [
            (warned, ink::WARNING),
            (!self.mesh.water_boxes.is_empty(), ink::WATER),
            (!self.moving.platforms.is_empty(), ink::MOVING),
            (self.player.is_some(), ink::PLAYER),
        ];
        let mut used = inks;
        for (is_drawn, ink) in extras {
            if is_drawn {
                used.push(ink);
            }
        }
        let mut legend = label([10.0, 20.0], LIGHT, &format!("Legend: {}", self.colouring.name()), "start");
        for (ink, y) in ink::legend(&used).iter().zip((36..).step_by(24)) {
            legend += &format!("<rect x=\"10\" y=\"{y}\" width=\"16\" height=\"16\" fill=\"{}\"/>", colour(ink.rgb));
            legend += &label([34.0, y as f32 + 13.0], LIGHT, ink.name, "start");
        }
        let heading =
            format!("{}: {}; x to the right, z down", self.title, text::count(self.mesh.triangles.len(), "triangle"));
        let ([width, height], backdrop) = (SIZE, colour(ink::BACKDROP));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\" font-family=\"sans-serif\" font-size=\"14\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{backdrop}\"/>\n{}\
             <svg y=\"36\" width=\"{width}\" height=\"{height}\">\n{body}</svg>\n<g transform=\"translate({width} 36)\">\n{legend}</g>\n</svg>\n",
            width + 180.0,
            height + 36.0,
            label([16.0, 24.0], LIGHT, &heading, "start"),
        )
    }
}
