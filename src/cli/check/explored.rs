//! What a report says of a walk: the routes to its findings, and how far it got.

use crate::session::documents::{CheckDocument, CheckedMesh, Explored};
use crate::text;

/// With more scenes than this, a short report sums them up.
const MOST_SCENES: usize = 5;

/// The points of a route in whole units, each of which `warp` takes. A short report has the start and the last stretch.
pub fn route_pieces(route: &[[f32; 3]], full: bool) -> Vec<String> {
    const LAST_STRETCH: usize = 4;
    let mut points: Vec<String> = route.iter().map(|point| text::point(point.map(f32::round))).collect();
    points.dedup();
    if !full && points.len() > LAST_STRETCH + 2 {
        let left_out = 1..points.len() - LAST_STRETCH;
        points.splice(left_out.clone(), [format!("({} more)", left_out.len())]);
    }
    let piece = |(index, point): (usize, String)| format!("{} {point}", if index == 0 { "route:" } else { ">" });
    points.into_iter().enumerate().map(piece).collect()
}

pub fn summary(document: &CheckDocument, full: bool) -> Vec<String> {
    let scenes: Vec<(&CheckedMesh, &Explored)> = document.explored().collect();
    let mut lines = Vec::new();
    if full || scenes.len() <= MOST_SCENES {
        for (mesh, explored) in &scenes {
            let which = if document.meshes.len() > 1 { format!(" {}", mesh.title()) } else { String::new() };
            let (body, starts) = (explored.body.name(), text::count(explored.starts, "start"));
            let floor = text::percent(explored.floor_reached);
            lines.push(format!("Walked{which} as {body} from {starts}, and reached {floor} of the floor."));
        }
    } else {
        let mean = scenes.iter().map(|(_, explored)| explored.floor_reached).sum::<f64>() / scenes.len() as f64;
        let (count, floor) = (scenes.len(), text::percent(mean));
        lines.push(format!("Walked {count} scenes, and reached {floor} of the floor on average; --full lists them."));
    }
    for (mesh, explored) in scenes.iter().filter(|(_, explored)| explored.cut_short) {
        lines.push(format!(
            "The walk of {} was cut short at {} places: there may be more leaks, and traps and exits were not judged.",
            mesh.title(),
            explored.places
        ));
    }
    lines
}
