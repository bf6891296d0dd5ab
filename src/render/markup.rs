//! Small pieces of SVG.

use super::ink::Rgb;
use crate::collision::Finding;
use crate::text::{self, markup};

/// The colour of text on the backdrop.
pub const LIGHT: &str = "#dde6f5";

pub fn colour([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn points(points: impl IntoIterator<Item = [f32; 3]>) -> String {
    text::join(points.into_iter().map(|p| format!("{:.1},{:.1}", p[0], p[1])), " ")
}

pub fn label([x, y]: [f32; 2], colour: &str, words: &str, anchor: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"{colour}\" stroke=\"none\" text-anchor=\"{anchor}\">{}</text>\n",
        markup(words)
    )
}

/// What a viewer shows when the pointer rests on a finding.
pub fn tip(finding: &Finding) -> String {
    let triangles = Some(&finding.triangles).filter(|all| !all.is_empty()).map(|all| text::triangles(all));
    let subject = text::join([finding.rule.name().to_owned()].into_iter().chain(triangles), ", ");
    format!("<title>{}</title>", markup(&format!("{subject}: {} (id {})", finding.message, finding.listing.id)))
}
