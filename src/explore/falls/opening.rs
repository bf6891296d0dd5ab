//! Naming and measuring the empty space that the player has dropped into.

use super::classifier::{Departure, Explanation};
use super::diagnosis::{Cause, to_a_tenth};
use super::surroundings::{PlanLine, Surroundings};
use crate::collision::Remedy;
use crate::collision::queries::Point;
use crate::explore::terrain::level;
use glam::Vec2;

/// The player is 36 wide, so nobody means him to go down anything narrower.
const WIDEST_SLIT: f32 = 36.0;
/// A slit runs along one of the borders that are nearest to him.
const BORDERS_TRIED: usize = 8;
/// A wall this close to the line of a floor's edge stands on that edge.
const ON_THE_EDGE: f32 = 25.0;
/// Walls further apart than this have no slot between them, but a wall missing.
const WIDEST_SLOT: f32 = 300.0;

/// A line across a hole, with what it meets at each end.
struct LineAcross {
    width: f32,
    heading: Vec2,
    ends: [PlanLine; 2],
}

fn first_met(borders: &[PlanLine], from: Vec2, heading: Vec2) -> Option<(f32, PlanLine)> {
    let met = borders.iter().filter_map(|border| Some((border.met_after(from, heading)?, *border)));
    met.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn span(borders: &[PlanLine], from: Vec2, heading: Vec2) -> Option<LineAcross> {
    let ((ahead, one), (behind, other)) = (first_met(borders, from, heading)?, first_met(borders, from, -heading)?);
    Some(LineAcross { width: ahead + behind, heading, ends: [one, other] })
}

/// `None` if the opening has no far side and no wall at each end.
pub fn measure(surroundings: &Surroundings, departure: &Departure) -> Option<Explanation> {
    let has_crossed_it = surroundings.floor_at(departure.inside, true).is_some();
    let inside = if has_crossed_it { departure.rim } else { departure.inside };
    hole(surroundings, inside).or_else(|| between_walls(surroundings, departure))
}

/// A slit that he passes at `p`, having come from no floor.
pub fn slit_at(surroundings: &Surroundings, p: Point) -> Option<Explanation> {
    hole(surroundings, p).filter(|hole| hole.cause == Cause::Slit)
}

fn hole(surroundings: &Surroundings, inside: Point) -> Option<Explanation> {
    let (borders, from) = (surroundings.borders(inside), level(inside));
    // The nearest is a side of the hole. Others may only be seams between floors, and would measure it askew.
    let is_a_side = |border: &&PlanLine| {
        let towards = border.nearest_to(from) - from;
        let is_square = towards.normalize_or_zero().dot(border.along()).abs() < 0.01;
        is_square
            && first_met(&borders, from, towards.normalize_or_zero())
                .is_some_and(|(met, _)| met > towards.length() - 0.1)
    };
    let sides = borders.first().into_iter().chain(borders.iter().take(BORDERS_TRIED).filter(is_a_side));
    let headings = sides.flat_map(|border| [border.along().perp(), border.along()]);
    // The back of a wall is the outside of the level, and no side of a hole.
    let faces_him = |border: &PlanLine| {
        let front = surroundings.piece(border.triangle).map_or(Vec2::ZERO, |piece| level(piece.front.into()));
        !border.is_wall || front.dot(from - border.ends[0]) > 0.0
    };
    let spans = headings.filter_map(|heading| span(&borders, from, heading));
    let narrowest = spans.filter(|span| span.ends.iter().all(faces_him)).min_by(|a, b| a.width.total_cmp(&b.width))?;
    let (width, mut triangles) = (to_a_tenth(narrowest.width), narrowest.ends.map(|end| end.triangle).to_vec());
    let explanation = if width <= WIDEST_SLIT {
        let sides = if narrowest.ends.iter().any(|end| end.is_wall) { "a floor and a wall" } else { "two floors" };
        let how = format!("through a slit {width} wide between {sides}");
        Explanation { remedy: Remedy::of_slit(), ..Explanation::new(Cause::Slit, triangles, how, "") }
    } else {
        let aside = [1.0, -1.0].map(|sign| first_met(&borders, from, narrowest.heading.perp() * sign));
        triangles.extend(aside.into_iter().flatten().map(|(_, border)| border.triangle));
        let how = format!("through a hole in the floor that is {width:.0} across");
        Explanation::new(Cause::MissingFloor, triangles, how, "Add the missing floor, or a void plane below.")
    };
    Some(Explanation { width: Some(width), ..explanation })
}

fn between_walls(surroundings: &Surroundings, departure: &Departure) -> Option<Explanation> {
    let (borders, at) = (surroundings.borders(departure.rim), level(departure.rim));
    let floor = departure.floor.and_then(|floor| floor.scene());
    let edge = borders.iter().find(|border| Some(border.triangle) == floor);
    let along = edge.map_or(departure.heading.perp(), PlanLine::along);
    let wall_towards = |side: Vec2| {
        let ends = borders.iter().filter(|border| border.is_wall).map(|wall| (wall.nearest_to(at) - at, wall.triangle));
        let mut on_the_edge = ends.filter(|(to_end, _)| to_end.perp_dot(side).abs() < ON_THE_EDGE);
        on_the_edge.find(|(to_end, _)| to_end.dot(side) > 0.0).map(|(to_end, wall)| (to_end.dot(side), wall))
    };
    let ((ahead, one), (behind, other)) = (wall_towards(along)?, wall_towards(-along)?);
    let width = Some(ahead + behind).filter(|&width| width < WIDEST_SLOT)?;
    let how = format!("through an opening {width:.0} wide between two walls");
    let explanation = Explanation::new(Cause::OpenWall, [one, other], how, "Close it, and weld the walls together.");
    Some(Explanation { width: Some(width), ..explanation })
}
