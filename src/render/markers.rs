//! The findings on the SVG map: markers that never cover each other, and the list that says what each stands for.

use super::ink;
use super::map::MapView;
use super::markup::{self, LIGHT, colour, label};
use super::svg::SIZE;
use crate::collision::Finding;

pub const LIST_WIDTH: f32 = 360.0;
const ROW: f32 = 21.0;
/// No marker is larger than this, so findings that are no further apart share one.
const LARGEST: [f32; 2] = [54.0, 22.0];

pub struct Marker<'a> {
    name: String,
    at: [f32; 2],
    /// The worst comes first, and the marker is at its place.
    findings: Vec<&'a Finding>,
}

/// A, B and so on, and after Z, AA.
fn letters(number: usize) -> String {
    let last = char::from(b'A' + (number % 26) as u8);
    (number / 26).checked_sub(1).map_or(last.into(), |rest| format!("{}{last}", letters(rest)))
}

/// `findings` are ranked. The names go on from those of so many markers `before`.
pub fn gather<'a>(findings: &[&'a Finding], view: &MapView, before: usize) -> Vec<Marker<'a>> {
    let mut markers: Vec<Marker> = Vec::new();
    for &finding in findings {
        let projected = view.project(SIZE, finding.position);
        let at = [0, 1].map(|k| projected[k].clamp(LARGEST[k] / 2.0, SIZE[k] - LARGEST[k] / 2.0));
        match markers.iter_mut().find(|marker| (0..2).all(|k| (marker.at[k] - at[k]).abs() <= LARGEST[k])) {
            Some(marker) => marker.findings.push(finding),
            None => markers.push(Marker { name: letters(before + markers.len()), at, findings: vec![finding] }),
        }
    }
    markers
}

impl Marker<'_> {
    pub fn element(&self) -> String {
        let words = match self.findings.len() {
            1 => self.name.clone(),
            count @ ..100 => format!("{}×{count}", self.name),
            _ => format!("{}×99+", self.name),
        };
        let ([x, y], height) = (self.at, LARGEST[1]);
        let width = (9.0 * words.chars().count() as f32 + 8.0).clamp(height, LARGEST[0]);
        let worst = self.findings.iter().map(|finding| finding.severity).max().unwrap_or(self.findings[0].severity);
        format!(
            "<g class=\"marker\">{}<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{width}\" height=\"{height}\" rx=\"11\" \
             fill=\"{}\" stroke=\"#fff\"/>{}</g>\n",
            markup::tip(self.findings[0]),
            x - width / 2.0,
            y - height / 2.0,
            colour(ink::of_severity(worst).rgb),
            label([x, y + 5.0], "#000", &words, "middle"),
        )
    }
}

/// A row for each finding, and the height of them all.
pub fn list(markers: &[Marker]) -> (String, f32) {
    if markers.is_empty() {
        return (label([12.0, ROW], LIGHT, "No finding here.", "start"), ROW);
    }
    let (mut rows, mut y) = (String::new(), ROW);
    for (marker, finding) in markers.iter().flat_map(|marker| marker.findings.iter().map(move |&one| (marker, one))) {
        let (rule, shade) = (finding.rule.name(), colour(ink::of_severity(finding.severity).rgb));
        let cells = [
            label([12.0, y], &shade, &marker.name, "start"),
            label([48.0, y], LIGHT, rule, "start"),
            label([196.0, y], LIGHT, &finding.listing.id.to_string(), "start"),
            label([LIST_WIDTH - 12.0, y], LIGHT, &format!("y {}", finding.position[1].round() + 0.0), "end"),
        ];
        rows += &format!("<g class=\"{rule}\">{}{}</g>\n", markup::tip(finding), cells.concat());
        y += ROW;
    }
    (rows, y)
}
