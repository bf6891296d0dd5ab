//! The maps of a report: one for each storey of each build.

use super::ink::{self, Ink};
use super::map::MapView;
use super::markup::points;
use super::storeys::{self, Storey};
use super::svg::{self, SIZE};
use crate::collision::queries::Point;
use crate::collision::{Class, Finding, Mesh, lint};
use crate::playtest::{IncidentGroup, SceneSummary, VISITED_BOX};
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};

/// The page shows a pin for so many of a cause's incidents, and the way there for fewer. Any filter leaves whole
/// testers and kinds, so it has enough if there are this many for each pair of those.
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

/// One storey. Its lines and outlines are as SVG's attributes have them.
#[derive(Serialize, Default)]
pub struct Figure {
    caption: String,
    /// Elements, which hold only numbers and plumb64's own words.
    scene: String,
    visits: Vec<Visit>,
    spots: Vec<Spot>,
}

/// The floor that a tester has visited is where his floors and his boxes overlap.
#[derive(Serialize)]
struct Visit {
    tester: usize,
    floors: String,
    boxes: String,
    paths: Vec<String>,
}

/// An incident, or a leak that nobody has met.
#[derive(Serialize)]
struct Spot {
    /// What the list calls its entry.
    place: String,
    label: String,
    at: [f32; 2],
    /// The tester and the kind of an incident.
    keys: Option<(usize, &'static str)>,
    way: String,
    blamed: String,
}

impl Marks<'_> {
    /// The highest storey comes first.
    pub fn figures(&self, mesh: &Mesh) -> Vec<Figure> {
        let ink_of = |i: usize| match mesh.triangles[i].plane.class() {
            _ if lint::is_error(mesh, i, self.scene.game.engine()) => ink::ERROR.shaded(0.6),
            Class::Floor => ink::UNREACHED,
            _ => ink::WALL,
        };
        let inks: Vec<Ink> = (0..mesh.triangles.len()).map(ink_of).collect();
        let pins = self.scene.incidents.iter().map(|logged| logged.incident.pin());
        let whole = MapView::around(mesh, pins.chain(self.unmet_leaks.iter().map(|leak| leak.position)), SIZE);
        let storeys = storeys::of(mesh);
        let figure = |(index, storey): (usize, &Storey)| {
            let view = MapView { storey: *storey, ..whole };
            Figure {
                caption: storeys::caption(&storeys, index),
                scene: svg::elements(mesh, &view, &inks, None, &Default::default(), None),
                visits: self.visits(mesh, &view),
                spots: Vec::new(),
            }
        };
        let mut figures: Vec<Figure> = storeys.iter().enumerate().map(figure).collect();
        for (height, spot) in self.spots(mesh, &whole) {
            figures[storeys::at_height(&storeys, height)].spots.push(spot);
        }
        figures.reverse();
        figures
    }

    fn visits(&self, mesh: &Mesh, view: &MapView) -> Vec<Visit> {
        let mut visits = Vec::new();
        for (&tester, play) in &self.scene.plays {
            let floors = BTreeSet::from_iter(play.floors.iter().copied()).into_iter().filter_map(|i| mesh.corners(i));
            let is_in_storey = |&&[_, y, _]: &&[i32; 3]| {
                y as f32 * VISITED_BOX <= view.storey.top && (y + 1) as f32 * VISITED_BOX > view.storey.bottom
            };
            let squares = BTreeSet::from_iter(play.boxes.iter().filter(is_in_storey).map(|&[x, _, z]| (z, x)));
            let squares = Vec::from_iter(squares);
            let rows = squares.chunk_by(|a, b| (a.0, a.1 + 1) == *b).map(|row| {
                let ((z, west), east) = (row[0], row[row.len() - 1].1 + 1);
                [(west, z), (east, z), (east, z + 1), (west, z + 1)]
                    .map(|(x, z)| [x, 0, z].map(|k| k as f32 * VISITED_BOX))
            });
            let paths = self.scene.paths.iter().filter(|path| path.tester == tester);
            let stretches = paths.flat_map(|path| path.points.split(|p| !view.storey.holds(p[1])));
            visits.push(Visit {
                tester,
                floors: outline(view, floors.filter(|&corners| view.storey.meets(corners)).map(as_points)),
                boxes: outline(view, rows),
                paths: stretches.filter(|stretch| stretch.len() > 1).map(|stretch| line(view, stretch)).collect(),
            });
        }
        visits
    }

    /// Each with its height. The later is drawn over the earlier, so the first cause comes last.
    fn spots(&self, mesh: &Mesh, view: &MapView) -> Vec<(f32, Spot)> {
        let at = |point: Point| {
            let [x, y, _] = view.project(SIZE, point);
            [x.clamp(0.0, SIZE[0]), y.clamp(0.0, SIZE[1])].map(f32::round)
        };
        let mut spots = Vec::new();
        for (index, leak) in self.unmet_leaks.iter().enumerate() {
            let (place, way) = (format!("leak-{}-{index}", self.number), line(view, &leak.route));
            let spot = Spot { place, label: "?".into(), at: at(leak.position), keys: None, way, blamed: String::new() };
            spots.push((leak.position[1], spot));
        }
        for (rank, group) in self.groups.iter().rev() {
            let mut counts: HashMap<_, usize> = HashMap::new();
            for logged in &group.members {
                let (incident, keys) = (&logged.incident, (logged.tester, logged.incident.kind.name()));
                let count = *counts.entry(keys).and_modify(|count| *count += 1).or_insert(1);
                if count > MOST_PINS {
                    continue;
                }
                let (mut way, mut blamed) = Default::default();
                if count <= MOST_LEAD_UPS {
                    let triangles =
                        incident.diagnosis.iter().flat_map(|found| found.triangles.iter().take(MOST_BLAMED));
                    blamed = outline(view, triangles.filter_map(|&triangle| mesh.corners(triangle)).map(as_points));
                    way = line(view, &incident.path);
                }
                let (place, label) = (format!("cause-{rank}"), rank.to_string());
                let spot = Spot { place, label, at: at(incident.pin()), keys: Some(keys), way, blamed };
                spots.push((incident.pin()[1], spot));
            }
        }
        spots
    }
}

fn as_points(corners: [crate::collision::Vertex; 3]) -> [Point; 3] {
    corners.map(|corner| corner.map(f32::from))
}

fn line(view: &MapView, path: &[Point]) -> String {
    points(path.iter().map(|&point| view.project(SIZE, point)))
}

fn outline<const N: usize>(view: &MapView, shapes: impl Iterator<Item = [Point; N]>) -> String {
    shapes.map(|corners| format!("M{}z", line(view, &corners))).collect()
}
