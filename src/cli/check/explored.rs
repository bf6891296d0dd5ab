//! What a report says of a walk: the routes to its findings, and how far it got.

use crate::check::CheckDocument;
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
    let walks = &document.explored;
    if !full && walks.len() > MOST_SCENES {
        let mean = walks.iter().map(|walk| walk.floor_reached).sum::<f64>() / walks.len() as f64;
        let (count, floor) = (walks.len(), text::percent(mean));
        return vec![format!("Walked {count} scenes, and reached {floor} of the floor on average; --full lists them.")];
    }
    let mut lines = Vec::new();
    for walk in walks {
        let title = document.scenes[walk.scene].title();
        let which = if document.scenes.len() > 1 { format!(" {title}") } else { String::new() };
        let (body, starts, floor) =
            (walk.body.name(), text::count(walk.starts, "start"), text::percent(walk.floor_reached));
        lines.push(format!("Walked{which} as {body} from {starts}, and reached {floor} of the floor."));
    }
    lines
}
