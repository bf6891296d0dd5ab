//! The exits that no move has fired.

use super::points::middle;
use super::terrain::{apart, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Touch;
use crate::collision::surface::EXIT;
use crate::collision::{Finding, Remedy, Rule};
use std::collections::BTreeMap;

pub(super) fn findings(walk: &WalkState) -> Vec<Finding> {
    let mut floors_by_exit: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    // Only the floor below him is asked for its exit, and the floor query finds whatever does not face down.
    for (index, _) in walk.terrain.world.faces.iter().enumerate().filter(|(_, face)| face.normal[1] > 0.1) {
        let exit = walk.terrain.field(Touch::Scene(index), EXIT) as u8;
        if exit != 0 && !walk.exits_taken.contains(&exit) {
            floors_by_exit.entry(exit).or_default().push(index);
        }
    }
    floors_by_exit.into_iter().filter_map(|(exit, floors)| finding(walk, exit, floors)).collect()
}

fn finding(walk: &WalkState, exit: u8, triangles: Vec<usize>) -> Option<Finding> {
    let position = middle(walk.terrain.world.faces[triangles[0]].corners.into_iter());
    let distances = walk.places.iter().map(|place| apart(place.position, position)).zip(0..);
    let (distance, nearest): (f32, PlaceId) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let effect = format!("No move of the player's reaches exit {exit}; he gets within {distance:.0} of it.");
    let remedy = Remedy::advice("Unless an actor or an item takes him there, add a way to it.");
    let finding = Finding::at(rounded(position), Rule::UnreachableExit, &effect, remedy);
    Some(Finding { triangles, route: walk.route(nearest, &[]), ..finding })
}
