//! The maps of a report: one for each storey of each build.

use super::ink::{self, Ink};
use super::map::MapView;
use super::markup::{points, tip};
use super::storeys::{self, Storey};
use super::svg::{self, SIZE};
use crate::collision::{Class, Finding, Mesh, lint};
use crate::explore::Coverage;
use crate::playtest::{IncidentGroup, LoggedIncident, SceneSummary};

/// A cause gets a pin for so many of its incidents, and the way there for fewer.
const MOST_PINS: usize = 200;
const MOST_LEAD_UPS: usize = 20;
const MOST_BLAMED: usize = 200;

/// What goes on the maps of one build.
pub struct Marks<'a> {
    /// Its index among the report's scenes.
    pub number: usize,
    pub scene: &'a SceneSummary,
    /// Each with its rank.
    pub groups: Vec<(usize, &'a IncidentGroup<'a>)>,
    pub unmet_leaks: &'a [Finding],
}

/// The attributes by which the page's filters know an incident. They hold numbers and plumb64's own words only.
pub fn filter_keys(scene: usize, logged: &LoggedIncident) -> String {
    format!("data-tester=\"{}\" data-kind=\"{}\" data-build=\"{scene}\"", logged.tester, logged.incident.kind.name())
}

impl Marks<'_> {
    /// The highest storey comes first.
    pub fn figures(&self, mesh: &Mesh) -> String {
        let ink_of = |i: usize| match mesh.triangles[i].plane.class() {
            _ if lint::is_error(mesh, i, self.scene.game.engine()) => ink::ERROR.shaded(0.6),
            Class::Floor => ink::FLOOR,
            _ => ink::WALL,
        };
        let inks: Vec<Ink> = (0..mesh.triangles.len()).map(ink_of).collect();
        let coverage = self.scene.coverage();
        let (storeys, [width, height]) = (storeys::of(mesh), SIZE);
        let figure = |(index, storey): (usize, &Storey)| {
            let ([low, high], number) = (storey.floors, index + 1);
            let caption = match storeys.len() {
                1 => String::new(),
                count => format!(
                    "<figcaption>Storey {number} of {count}, with floors from y {low:.0} to {high:.0}</figcaption>"
                ),
            };
            let map = self.map(mesh, &inks, coverage.as_ref(), storey);
            format!("<figure>{caption}<svg viewBox=\"0 0 {width} {height}\">\n{map}</svg></figure>\n")
        };
        storeys.iter().enumerate().rev().map(figure).collect()
    }

    fn map(&self, mesh: &Mesh, inks: &[Ink], coverage: Option<&Coverage>, storey: &Storey) -> String {
        let view = MapView { storey: *storey, ..MapView::fitting(mesh.extent(), SIZE) };
        let mut map = svg::elements(mesh, &view, inks, coverage, &Default::default(), None);
        let line = |attributes: &str, path: &[[f32; 3]]| {
            format!("<polyline {attributes} points=\"{}\"/>\n", points(path.iter().map(|&p| view.project(SIZE, p))))
        };
        let pin = |p: [f32; 3], shape: &str, label: &str| {
            let [x, y, _] = view.project(SIZE, p);
            let [x, y] = [x.clamp(14.0, SIZE[0] - 14.0), y.clamp(14.0, SIZE[1] - 14.0)];
            format!(
                "<g transform=\"translate({x:.1} {y:.1})\"><g class=\"pin\" tabindex=\"0\" role=\"button\">{shape}\
                 <text y=\"5\">{label}</text></g></g>"
            )
        };
        for path in &self.scene.paths {
            let attributes = format!("class=\"walked\" data-tester=\"{}\"", path.tester);
            let stretches = path.points.split(|p| !storey.holds(p[1])).filter(|stretch| stretch.len() > 1);
            map.extend(stretches.map(|stretch| line(&attributes, stretch)));
        }
        for (index, leak) in self.unmet_leaks.iter().enumerate().filter(|(_, leak)| storey.holds(leak.position[1])) {
            let pin = pin(leak.position, "<path d=\"M0-15 15 0 0 15-15 0z\"/>", "?");
            map += &format!("<g class=\"unmet\" data-place=\"leak-{}-{index}\">{}{pin}</g>\n", self.number, tip(leak));
        }
        for (rank, group) in &self.groups {
            let blamed = group.diagnosis().into_iter().flat_map(|found| found.triangles.iter().take(MOST_BLAMED));
            for corners in
                blamed.filter_map(|&triangle| mesh.corners(triangle)).filter(|&corners| storey.meets(corners))
            {
                let corners = points(corners.map(|corner| view.project(SIZE, corner.map(f32::from))));
                map += &format!("<polygon class=\"blamed\" data-place=\"cause-{rank}\" points=\"{corners}\"/>\n");
            }
        }
        for (rank, group) in self.groups.iter().rev() {
            for (index, logged) in group.members.iter().enumerate().take(MOST_PINS) {
                let (incident, keys) = (&logged.incident, filter_keys(self.number, logged));
                if storey.holds(incident.pin()[1]) {
                    let lead_up = (index < MOST_LEAD_UPS).then(|| line("class=\"lead-up\"", &incident.path));
                    let pin = pin(incident.pin(), "<circle r=\"13\"/>", &rank.to_string());
                    let lead_up = lead_up.unwrap_or_default();
                    map += &format!("<g class=\"spot\" data-place=\"cause-{rank}\" {keys}>{lead_up}{pin}</g>\n");
                }
            }
        }
        map
    }
}
