//! What a walk adds to the SVG map: stripes on the floor not reached, and the routes.

use super::ink;
use super::map::MapView;
use super::markup::{self, colour, points};
use crate::collision::Finding;
use crate::explore::WalkResult;

pub const STRIPES: &str = "<defs><pattern id=\"stripes\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\" \
    patternTransform=\"rotate(45)\"><rect width=\"1.5\" height=\"7\" fill=\"#9aa5b8\"/></pattern></defs>\n";

/// It is faint, so that a floor under it, which he may have reached, shows through.
pub fn unreached_face(points: &str, colour: &str, tip: &str) -> String {
    format!(
        "<g class=\"not-reached\">{tip}<polygon points=\"{points}\" fill=\"{colour}\" fill-opacity=\"0.25\"/>\
         <polygon points=\"{points}\" fill=\"url(#stripes)\" fill-opacity=\"0.7\"/></g>\n"
    )
}

/// One path shows no seams between the parts.
fn outline(parts: impl Iterator<Item = [[f32; 3]; 3]>) -> String {
    parts.map(|corners| format!("M{}z", points(corners))).collect()
}

/// Goes over what it takes an item, an actor or another start to reach.
pub fn helped_parts(parts: impl Iterator<Item = [[f32; 3]; 3]>) -> String {
    let (outline, colour) = (outline(parts), colour(ink::HELPED.rgb));
    format!("<path class=\"with-help\" d=\"{outline}\" fill=\"{colour}\" stroke=\"none\" pointer-events=\"none\"/>\n")
}

/// Goes over a floor that he has been on only some of.
pub fn unreached_parts(parts: impl Iterator<Item = [[f32; 3]; 3]>) -> String {
    let outline = outline(parts);
    format!(
        "<g class=\"not-reached\" stroke=\"none\" pointer-events=\"none\"><path d=\"{outline}\" fill=\"{}\" \
         fill-opacity=\"0.75\"/><path d=\"{outline}\" fill=\"url(#stripes)\" fill-opacity=\"0.7\"/></g>\n",
        colour(ink::BACKDROP)
    )
}

/// The findings' routes, and their starts.
pub fn routes(findings: &[&Finding], view: &MapView, size: [f32; 2]) -> String {
    let (mut routes, mut starts) = (String::new(), Vec::new());
    for finding in findings.iter().rev() {
        let corners: Vec<[f32; 3]> = finding.route.iter().map(|&point| view.project(size, point)).collect();
        if let Some(&[x, y, _]) = corners.first() {
            routes += &format!("<g class=\"route\">{}{}</g>\n", markup::tip(finding), route(&points(corners)));
            starts.extend(Some(start([x, y])).filter(|start| !starts.contains(start)));
        }
    }
    routes + &starts.concat()
}

/// Each entry is a sample, drawn about the origin, and its name.
pub fn legend(findings: &[&Finding], walk: &WalkResult) -> Vec<(String, &'static str)> {
    let (square, floor) = ("-8,-8 8,-8 8,8 -8,8", colour(ink::FLOOR.rgb));
    let mut entries = vec![
        (format!("<polygon points=\"{square}\" fill=\"{floor}\"/>"), "reached (solid)"),
        (unreached_face(square, &floor, ""), "not reached"),
    ];
    if !walk.coverage.helped_parts.is_empty() {
        entries.insert(
            1,
            (format!("<polygon points=\"{square}\" fill=\"{}\"/>", colour(ink::HELPED.rgb)), "reached with help"),
        );
    }
    if findings.iter().any(|finding| !finding.route.is_empty()) {
        entries.extend([(route("-8,0 8,0"), "route"), (start([0.0; 2]), "start of a route")]);
    }
    entries
}

pub fn caption(walk: &WalkResult) -> String {
    let ending = if walk.is_cut_short { ", and was cut short" } else { "" };
    format!("Walked as {}, and {}{ending}.", walk.body.name(), walk.coverage.in_words())
}

/// A dark edge sets it off from a floor of any colour.
fn route(points: &str) -> String {
    let line = |rgb: ink::Rgb, width: u8| {
        format!(
            "<polyline points=\"{points}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\" stroke-linejoin=\"round\"/>",
            colour(rgb)
        )
    };
    line(ink::BACKDROP, 4) + &line(ink::TRAIL.rgb, 2)
}

fn start([x, y]: [f32; 2]) -> String {
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"8\" fill=\"none\" stroke=\"{}\" stroke-width=\"3\"/>\n",
        colour(ink::TRAIL.rgb)
    )
}
