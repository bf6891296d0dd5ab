//! The map as SVG.

use super::ink::{self, Colouring, Ink};
use super::map::MapView;
use super::markup::{self, LIGHT, colour, label, points};
use super::{Drawing, Form, Paper, PlayerMark, ScreenShape, outlines, walk};
use crate::check::Findings;
use crate::collision::queries::Moving;
use crate::collision::{Class, Game, Mesh, Severity};
use crate::explore::Coverage;
use crate::text;

pub const SIZE: [f32; 2] = [1000.0, 760.0];

/// The elements of the view's storey, the lowest first. The floor that `coverage` lacks is striped.
pub fn elements(
    mesh: &Mesh,
    view: &MapView,
    inks: &[Ink],
    coverage: Option<&Coverage>,
    moving: &Moving,
    player: Option<PlayerMark>,
) -> String {
    let mut shapes: Vec<ScreenShape> = Vec::new();
    let (outlines, paper) = (outlines::of(mesh), Paper::of_pixels(SIZE, 1.0));
    let drawing = Drawing { player, ..Drawing::new(mesh, &outlines, inks, moving) };
    view.draw_scene(&drawing, paper, &mut |shape| shapes.push(shape));
    view.draw_platforms(&drawing, paper, &mut |shape| shapes.push(shape));
    drawing.overlay(paper, &|point| view.project(SIZE, point), &mut |shape| shapes.push(shape));
    shapes.retain(|shape| shape.ink.name != ink::BELOW.name);
    let height = |shape: &ScreenShape| match shape.form {
        Form::Face([a, b, c]) => (a[2] + b[2] + c[2]) / 3.0,
        Form::Line([a, _]) | Form::Water([a, _]) => a[2] + 1.0,
        Form::Mark(_) | Form::Letter(_) => f32::MAX,
    };
    shapes.sort_by(|a, b| height(a).total_cmp(&height(b)));
    let element = |shape: &ScreenShape| {
        let colour = colour(shape.ink.rgb);
        let floor = shape.triangle.filter(|&i| mesh.triangles[i].plane.class() == Class::Floor);
        let is_unreached = coverage.zip(floor).is_some_and(|(coverage, i)| !coverage.reached[i]);
        let missed_parts = coverage.zip(floor).and_then(|(coverage, i)| coverage.missed_parts.get(&i));
        let helped_parts = coverage.zip(floor).and_then(|(coverage, i)| coverage.helped_parts.get(&i));
        let remark = match missed_parts {
            Some(_) => ", reached in part",
            None if is_unreached => ", not reached",
            None if helped_parts.is_some() => ", reached with help",
            None => "",
        };
        let tip = shape.triangle.map(|i| format!("<title>triangle {i}: {}{remark}</title>", shape.ink.name));
        let tip = tip.unwrap_or_default();
        match shape.form {
            Form::Face(corners) if is_unreached && !shape.ink.is_alarm() => {
                walk::unreached_face(&points(corners), &colour, &tip)
            }
            Form::Face(corners) => {
                let project = |part: &[[f32; 3]; 3]| part.map(|corner| view.project(SIZE, corner));
                let [helped, missed] =
                    [helped_parts, missed_parts].map(|parts| parts.filter(|_| !shape.ink.is_alarm()));
                let tint = helped.map(|parts| walk::helped_parts(parts.iter().map(project))).unwrap_or_default();
                let stripes = missed.map(|parts| walk::unreached_parts(parts.iter().map(project))).unwrap_or_default();
                format!("<polygon points=\"{}\" fill=\"{colour}\">{tip}</polygon>\n{tint}{stripes}", points(corners))
            }
            Form::Line(ends) => format!("<polyline points=\"{}\" stroke=\"{colour}\">{tip}</polyline>\n", points(ends)),
            Form::Water([[x0, y0, _], [x1, y1, _]]) => format!(
                "<path d=\"M{x0:.1} {y0:.1}H{x1:.1}V{y1:.1}H{x0:.1}z\" fill=\"{colour}\" fill-opacity=\"0.3\" \
                 pointer-events=\"none\"/>\n"
            ),
            Form::Mark([x, y, _]) | Form::Letter([x, y, _]) => {
                label([x, y + 5.0], &colour, &shape.ink.glyph.to_string(), "middle")
            }
        }
    };
    let body: String = shapes.iter().map(element).collect();
    format!("<g stroke=\"#00000030\" stroke-linecap=\"round\">\n{body}</g>\n")
}

pub struct Sheet<'a> {
    pub title: &'a str,
    pub mesh: &'a Mesh,
    pub game: Game,
    pub findings: &'a Findings,
    pub moving: &'a Moving,
    /// Position and facing.
    pub player: Option<PlayerMark>,
    pub colouring: Colouring,
}

impl Sheet<'_> {
    pub fn to_svg(&self) -> String {
        let inks = self.colouring.inks(self.mesh, self.game, &self.findings.with_causes());
        let coverage = self.findings.walk.result().map(|walk| &walk.coverage);
        let view = MapView::fitting(self.mesh.extent(), SIZE);
        let mut body = elements(self.mesh, &view, &inks, coverage, self.moving, self.player);
        for finding in self.findings.of_rules().iter().rev() {
            let [x, y, _] = view.project(SIZE, finding.position);
            let ink = ink::of_severity(finding.severity);
            let glyph = label([x, y + 5.0], "#000", &ink.glyph.to_string(), "middle");
            body += &format!(
                "<g>{}<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"9\" fill=\"{}\" stroke=\"#fff\"/>{glyph}</g>\n",
                markup::tip(finding),
                colour(ink.rgb)
            );
        }
        let title =
            format!("{}: {}; x to the right, z down", self.title, text::count(self.mesh.triangles.len(), "triangle"));
        let (mut heading, mut top) = (label([16.0, 24.0], LIGHT, &title, "start"), 36.0);
        if let Some(walk) = self.findings.walk.result() {
            body += &walk::elements(&self.findings.of_walk(), &view, SIZE);
            heading += walk::STRIPES;
            heading += &label([16.0, 44.0], LIGHT, &walk::caption(walk), "start");
            top += 20.0;
        }
        let ([width, height], backdrop) = (SIZE, colour(ink::BACKDROP));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\" font-family=\"sans-serif\" font-size=\"14\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{backdrop}\"/>\n{heading}\
             <svg y=\"{top}\" width=\"{width}\" height=\"{height}\">\n{body}</svg>\n<g transform=\"translate({width} {top})\">\n{}</g>\n</svg>\n",
            width + 180.0,
            height + top,
            self.legend(inks),
        )
    }

    fn legend(&self, mut used: Vec<Ink>) -> String {
        let warned = self.findings.of_rules().iter().any(|finding| finding.severity == Severity::Warning);
        let extras = [
            (warned, ink::WARNING),
            (!self.mesh.water_boxes.is_empty(), ink::WATER),
            (!self.moving.platforms.is_empty(), ink::MOVING),
            (self.player.is_some(), ink::PLAYER),
        ];
        used.extend(extras.into_iter().filter(|(is_drawn, _)| *is_drawn).map(|(_, ink)| ink));
        let swatch = |ink: Ink| {
            (format!("<rect x=\"-8\" y=\"-8\" width=\"16\" height=\"16\" fill=\"{}\"/>", colour(ink.rgb)), ink.name)
        };
        let mut entries: Vec<(String, &str)> = ink::legend(&used).into_iter().map(swatch).collect();
        if let Some(walk) = self.findings.walk.result() {
            entries.extend(walk::legend(&self.findings.of_walk(), walk));
        }
        let mut legend = label([10.0, 20.0], LIGHT, &format!("Legend: {}", self.colouring.name()), "start");
        for ((sample, name), y) in entries.iter().zip((44..).step_by(24)) {
            let name = label([16.0, 5.0], LIGHT, name, "start");
            legend += &format!("<g transform=\"translate(18 {y})\">{sample}{name}</g>\n");
        }
        legend
    }
}
