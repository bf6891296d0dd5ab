//! Naming and measuring the empty space that the player has dropped into.

use super::diagnosis::{Cause, Diagnosis, to_a_tenth};
use super::surroundings::{Border, Surroundings, on_plan};
use crate::collision::queries::Point;
use glam::Vec2;

/// The player is 36 wide, so nobody means him to go down anything narrower.
const WIDEST_SLIT: f32 = 36.0;
/// A slit runs along one of the borders that are nearest to him.
const BORDERS_TRIED: usize = 8;
/// A wall this close to the line of a floor's edge stands on that edge.
const ON_THE_EDGE: f32 = 25.0;
/// Walls further apart than this have no slot between them, but a wall missing.
const WIDEST_SLOT: f32 = 300.0;

/// Where he left the last floor that was below him.
#[derive(Clone, Copy)]
pub struct Rim {
    pub at: Point,
    pub floor: usize,
    pub heading: Vec2,
}

/// A line across a hole, with what it meets at each end.
struct Span {
    width: f32,
    heading: Vec2,
    ends: [Border; 2],
}

fn first_met(borders: &[Border], from: Vec2, heading: Vec2) -> Option<(f32, Border)> {
    let met = borders.iter().filter_map(|border| Some((border.met_after(from, heading)?, *border)));
    met.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn span(borders: &[Border], from: Vec2, heading: Vec2) -> Option<Span> {
    let ((ahead, one), (behind, other)) = (first_met(borders, from, heading)?, first_met(borders, from, -heading)?);
    Some(Span { width: ahead + behind, heading, ends: [one, other] })
}

/// `inside` is where he sank below the rim.
pub fn diagnose(surroundings: &Surroundings, rim: Rim, inside: Point) -> Diagnosis {
    let just_past = on_plan(rim.at) + rim.heading * 0.5;
    let just_past = [just_past.x, rim.at[1], just_past.y];
    let [out, back] = [30.0, -4.0].map(|by| on_plan(rim.at) + rim.heading * by).map(|p| [p.x, rim.at[1] + 5.0, p.y]);
    if let Some(wall) = surroundings.wall_between(back, out).filter(|wall| wall.top() < rim.at[1] + 120.0) {
        let message =
            format!("He went over a wall {:.0} high, and there is no floor beyond it.", wall.top() - rim.at[1]);
        let remedy = "Raise it, or put a floor or a void plane beyond it.";
        return Diagnosis::new(Cause::OpenWall, rim.at, vec![wall.triangle], message, remedy);
    }
    let inside = if surroundings.floor_at(inside, true).is_some() { just_past } else { inside };
    hole(surroundings, rim.at, inside).unwrap_or_else(|| open_edge(surroundings, rim))
}

/// A slit that he passes at `p`, having come from no floor.
pub fn slit_at(surroundings: &Surroundings, p: Point) -> Option<Diagnosis> {
    hole(surroundings, p, p).filter(|hole| hole.cause == Cause::Slit)
}

fn hole(surroundings: &Surroundings, pin: Point, inside: Point) -> Option<Diagnosis> {
    let (borders, from) = (surroundings.borders(inside), on_plan(inside));
    // The nearest is a side of the hole. Others may only be seams between floors, and would measure it askew.
    let is_a_side = |border: &&Border| {
        let towards = border.nearest_to(from) - from;
        let is_square = towards.normalize_or_zero().dot(border.along()).abs() < 0.01;
        is_square
            && first_met(&borders, from, towards.normalize_or_zero())
                .is_some_and(|(met, _)| met > towards.length() - 0.1)
    };
    let sides = borders.first().into_iter().chain(borders.iter().take(BORDERS_TRIED).filter(is_a_side));
    let headings = sides.flat_map(|border| [border.along().perp(), border.along()]);
    // The back of a wall is the outside of the level, and no side of a hole.
    let faces_him = |border: &Border| {
        let front = surroundings.piece(border.triangle).map_or(Vec2::ZERO, |piece| on_plan(piece.front.into()));
        !border.is_wall || front.dot(from - border.ends[0]) > 0.0
    };
    let spans = headings.filter_map(|heading| span(&borders, from, heading));
    let narrowest = spans.filter(|span| span.ends.iter().all(faces_him)).min_by(|a, b| a.width.total_cmp(&b.width))?;
    let (width, mut triangles) = (to_a_tenth(narrowest.width), narrowest.ends.map(|end| end.triangle).to_vec());
    let diagnosis = if width <= WIDEST_SLIT {
        let sides = if narrowest.ends.iter().any(|end| end.is_wall) { "a floor and a wall" } else { "two floors" };
        let message = format!("He dropped through a slit {width} wide between {sides}.");
        Diagnosis::new(Cause::Slit, pin, triangles, message, "Weld the vertices along it.")
    } else {
        let aside = [1.0, -1.0].map(|sign| first_met(&borders, from, narrowest.heading.perp() * sign));
        triangles.extend(aside.into_iter().flatten().map(|(_, border)| border.triangle));
        let message = format!("He dropped into a hole {width:.0} across, which has no floor.");
        let remedy = "Add the floor between these triangles, or a void plane below it.";
        Diagnosis::new(Cause::MissingFloor, pin, triangles, message, remedy)
    };
    Some(diagnosis.with_width(width))
}

fn open_edge(surroundings: &Surroundings, rim: Rim) -> Diagnosis {
    let (borders, at) = (surroundings.borders(rim.at), on_plan(rim.at));
    let along = borders.iter().find(|border| border.triangle == rim.floor).map_or(rim.heading.perp(), Border::along);
    let wall_towards = |side: Vec2| {
        let ends = borders.iter().filter(|border| border.is_wall).map(|wall| (wall.nearest_to(at) - at, wall.triangle));
        let mut on_the_edge = ends.filter(|(to_end, _)| to_end.perp_dot(side).abs() < ON_THE_EDGE);
        on_the_edge.find(|(to_end, _)| to_end.dot(side) > 0.0).map(|(to_end, wall)| (to_end.dot(side), wall))
    };
    match (wall_towards(along), wall_towards(-along)) {
        (Some((ahead, one)), Some((behind, other))) if ahead + behind < WIDEST_SLOT => {
            let message = format!("He went out through an opening {:.0} wide between two walls.", ahead + behind);
            let remedy = "Close it, and weld the walls together.";
            Diagnosis::new(Cause::OpenWall, rim.at, vec![one, other], message, remedy).with_width(ahead + behind)
        }
        _ => {
            let message = "The floor ends here with no wall, and there is nothing beyond it.";
            let remedy = "Add a wall along this edge, or a void plane below it.";
            Diagnosis::new(Cause::OpenWall, rim.at, vec![rim.floor], message, remedy)
        }
    }
}
