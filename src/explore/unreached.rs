//! The exits that no move has fired.

use super::points::{middle, thinned};
use super::routes::Routes;
use super::terrain::{apart, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::{Point, Touch};
use crate::collision::surface::EXIT;
use crate::collision::{Finding, Remedy, Rule, Walked};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};

/// An exit's extent has no more than about the square of this many points for each triangle.
const MOST_ACROSS: f32 = 16.0;

/// Each with its floors.
pub(super) fn unreached(walk: &WalkState) -> Vec<(u8, Vec<usize>)> {
    let taken: BTreeSet<u8> = walk.exits_taken.iter().map(|exit| exit.what).collect();
    let mut floors_by_exit: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    // Only the floor below him is asked for its exit, and the floor query finds whatever does not face down.
    for (index, _) in walk.terrain.world.faces.iter().enumerate().filter(|(_, face)| face.normal[1] > 0.1) {
        let exit = walk.terrain.field(Touch::Scene(index), EXIT) as u8;
        if exit != 0 && !taken.contains(&exit) {
            floors_by_exit.entry(exit).or_default().push(index);
        }
    }
    floors_by_exit.into_iter().collect()
}

pub(super) fn finding(walk: &WalkState, routes: &Routes, (exit, triangles): (u8, Vec<usize>)) -> Option<Finding> {
    let corners = |triangle: &usize| walk.terrain.world.faces[*triangle].corners;
    let position = middle(corners(&triangles[0]).into_iter());
    let distances = walk.places.iter().map(|place| apart(place.position, position)).zip(0..);
    let (distance, nearest): (f32, PlaceId) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let effect = format!("No move of the player's reaches exit {exit}; he gets within {distance:.0} of it.");
    let remedy = Remedy::advice("Unless an actor or an item takes him there, add a way to it.");
    let ((route, moves), extent) =
        (routes.to(nearest).finish(&[]), thinned(triangles.iter().map(corners).flat_map(all_over)));
    let finding = Finding::at(rounded(position), Rule::UnreachableExit, &effect, remedy);
    Some(Finding { triangles, route, walked: Walked { moves, extent, ..Walked::default() }, ..finding })
}

fn all_over(corners: [Point; 3]) -> impl Iterator<Item = Point> {
    let [a, b, c] = corners.map(Vec3::from);
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let parts = (longest / Walked::EXTENT_SPACING).ceil().clamp(1.0, MOST_ACROSS) as usize;
    let point = move |i: usize, k: usize| (a + ((b - a) * i as f32 + (c - a) * k as f32) / parts as f32).into();
    (0..=parts).flat_map(move |i| (0..=parts - i).map(move |k| point(i, k)))
}
