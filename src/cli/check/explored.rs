//! What a report says of a walk: the routes to its findings, and how far it got.

use crate::check::CheckDocument;
use crate::collision::Step;
use crate::explore::reach_in_words;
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

/// A line for each move. A short report has those since the player was last at rest.
pub fn move_lines(moves: &[Step], full: bool) -> Vec<String> {
    let last_stretch = moves.iter().rposition(|step| step.from_rest).unwrap_or(moves.len().saturating_sub(1));
    let first = if full { 0 } else { last_stretch };
    let line = |step: &Step| {
        let (start, from) = (if step.from_rest { "from rest at" } else { "from" }, text::point(step.from));
        let frames = text::count(step.frames.into(), "frame");
        format!("{} {start} {from}, yaw {}, {frames}", step.kind.name(), step.yaw)
            + &step.item.map_or(String::new(), |item| format!(", with {}", item.words()))
    };
    let left_out = (first > 0).then(|| format!("({first} before these)"));
    let lines = left_out.into_iter().chain(moves[first..].iter().map(line));
    lines.enumerate().map(|(index, line)| format!("{:<6} {line}", if index == 0 { "moves:" } else { "" })).collect()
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
        let (body, starts) = (walk.body.name(), text::count(walk.starts, "start"));
        let items = text::join(walk.items.iter().map(|item| item.words()), " and ");
        let with = if items.is_empty() { items } else { format!(" with {items}") };
        let reach = reach_in_words(walk.floor_reached, walk.floor_reached_unaided);
        lines.push(format!("Walked{which} as {body}{with} from {starts}, and {reach}."));
        if walk.extra_starts > 0 {
            let others = text::count(walk.extra_starts, "more place");
            lines.push(format!("It also started at {others}, at doors and actors that it found no way to."));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::Move;

    #[test]
    fn a_short_report_has_the_moves_since_he_was_last_at_rest() {
        let step = |kind, from_rest| Step {
            kind,
            from: [1.5, 0.0, -2.0],
            yaw: -16384,
            frames: 12,
            from_rest,
            is_plain_way: false,
            item: None,
            pitch: None,
        };
        let moves =
            [step(Move::Run, true), step(Move::Run, false), step(Move::SideHop, true), step(Move::Steer, false)];
        let short = [
            "moves: (2 before these)",
            "       side-hop from rest at 1.5 0 -2, yaw -16384, 12 frames",
            "       steer from 1.5 0 -2, yaw -16384, 12 frames",
        ];
        assert_eq!(move_lines(&moves, false), short);
        assert_eq!(move_lines(&moves, true).len(), 4);
        assert!(move_lines(&[], false).is_empty());
    }
}
