//! What `map` writes: each storey from above, with its findings listed beside it.

use super::ink::{self, Colouring, Ink};
use super::map::MapView;
use super::markers::{self, LIST_WIDTH, Marker};
use super::markup::{LIGHT, colour, label};
use super::storeys::{self, Storey};
use super::svg::{self, SIZE};
use super::{PlayerMark, walk};
use crate::check::Findings;
use crate::collision::queries::Moving;
use crate::collision::{Finding, Game, Mesh, Rule};
use crate::text;

const WIDTH: f32 = SIZE[0] + LIST_WIDTH;
const LINE: f32 = 24.0;
const KEYS_IN_A_ROW: usize = 8;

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
    /// It has a size of its own, so that a browser scrolls through the storeys and does not shrink them into one screen.
    pub fn to_svg(&self) -> String {
        let inks = self.colouring.inks(self.mesh, self.game, &self.findings.with_causes());
        let placed: Vec<&Finding> = self.findings.listed.iter().filter(|found| found.rule != Rule::NotWalked).collect();
        let whole = MapView::around(self.mesh, placed.iter().map(|finding| finding.position), SIZE);
        let (storeys, (mut body, mut top)) = (storeys::of(self.mesh), self.heading(&inks));
        let mut markers_before = 0;
        for index in (0..storeys.len()).rev() {
            let view = MapView { storey: storeys[index], ..whole };
            let is_here = |finding: &&Finding| storeys::at_height(&storeys, finding.position[1]) == index;
            let findings: Vec<&Finding> = placed.iter().copied().filter(is_here).collect();
            let markers = markers::gather(&findings, &view, markers_before);
            let (list, list_height) = markers::list(&markers);
            body += &format!(
                "<g transform=\"translate(0 {top})\"><path d=\"M0 0H{WIDTH}\" stroke=\"#3a4150\"/>{}\
                 <svg y=\"{LINE}\" width=\"{}\" height=\"{}\">\n{}</svg>\n<g transform=\"translate({} {LINE})\">\n{list}</g></g>\n",
                label([16.0, 20.0], LIGHT, &storeys::caption(&storeys, index), "start"),
                SIZE[0],
                SIZE[1],
                self.map(&view, &storeys, &inks, &findings, &markers),
                SIZE[0],
            );
            top += LINE + list_height.max(SIZE[1]);
            markers_before += markers.len();
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{top}\" viewBox=\"0 0 {WIDTH} {top}\" \
             style=\"max-width:100%;height:auto\" font-family=\"sans-serif\" font-size=\"14\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n{body}</svg>\n",
            colour(ink::BACKDROP)
        )
    }

    fn map(
        &self,
        view: &MapView,
        storeys: &[Storey],
        inks: &[Ink],
        findings: &[&Finding],
        markers: &[Marker],
    ) -> String {
        let coverage = self.findings.walk.result().map(|walk| &walk.coverage);
        let player =
            self.player.filter(|player| storeys[storeys::at_height(storeys, player.position[1])] == view.storey);
        let scene = svg::elements(self.mesh, view, inks, coverage, self.moving, player);
        scene + &walk::routes(findings, view, SIZE) + &markers.iter().map(Marker::element).collect::<String>()
    }

    /// The title and the legend, and their height.
    fn heading(&self, inks: &[Ink]) -> (String, f32) {
        let triangles = text::count(self.mesh.triangles.len(), "triangle");
        let mut lines = vec![format!("{}: {triangles}; x to the right, z down", self.title)];
        lines.extend(self.findings.walk.result().map(walk::caption));
        lines.push(format!("Legend: {}", self.colouring.name()));
        let (mut heading, mut y) = (walk::STRIPES.to_owned(), LINE);
        for line in lines {
            heading += &label([16.0, y], LIGHT, &line, "start");
            y += LINE;
        }
        for row in self.legend(inks).chunks(KEYS_IN_A_ROW) {
            for ((sample, name), x) in row.iter().zip((24..).step_by(WIDTH as usize / KEYS_IN_A_ROW)) {
                let name = label([16.0, 5.0], LIGHT, name, "start");
                heading += &format!("<g transform=\"translate({x} {})\">{sample}{name}</g>\n", y - 5.0);
            }
            y += LINE;
        }
        (heading, y - LINE / 2.0)
    }

    /// Each entry is a sample, drawn about the origin, and its name.
    fn legend(&self, inks: &[Ink]) -> Vec<(String, &'static str)> {
        let mut used = ink::legend(inks);
        used.extend(self.findings.listed.iter().map(|finding| ink::of_severity(finding.severity)));
        let extras = [
            (!self.mesh.water_boxes.is_empty(), ink::WATER),
            (!self.moving.platforms.is_empty(), ink::MOVING),
            (self.player.is_some(), ink::PLAYER),
        ];
        used.extend(extras.into_iter().filter(|(is_drawn, _)| *is_drawn).map(|(_, ink)| ink));
        let swatch = |ink: Ink| {
            (format!("<rect x=\"-8\" y=\"-8\" width=\"16\" height=\"16\" fill=\"{}\"/>", colour(ink.rgb)), ink.name)
        };
        let of_walk = self.findings.walk.result().map(|walk| walk::legend(&self.findings.of_walk(), walk));
        ink::legend(&used).into_iter().map(swatch).chain(of_walk.into_iter().flatten()).collect()
    }
}
