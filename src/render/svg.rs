//! One storey from above, as elements of SVG.

use super::ink::{self, Ink};
use super::map::MapView;
use super::markup::{colour, label, points};
use super::{Drawing, Form, Paper, PlayerMark, ScreenShape, outlines, walk};
use crate::collision::queries::Moving;
use crate::collision::{Class, Mesh};
use crate::explore::Coverage;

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
