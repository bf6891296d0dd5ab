//! Which triangle the "Why" line is about. `explore` has the rules and the words.

use super::state::State;
use crate::collision::Item;
use crate::collision::queries::Touch;
use crate::explore::{Explainer, Why};
use crate::session::CurrentScene;

pub fn explainer(shown: &CurrentScene) -> Explainer<'_> {
    let items = shown.walk().map_or(&[Item::Hookshot][..], |walk| &walk.items);
    let actors = shown.checked.scene.level.headers.first().and_then(|header| header.actors.as_deref());
    Explainer::new(&shown.checked.world, shown.moving(), shown.body())
        .carrying(items, actors.unwrap_or_default())
        .knowing(&shown.checked.findings)
}

/// The selection, or else the wall ahead of the player, or else his floor.
pub fn of_the_moment(state: &State) -> Option<Why> {
    let shown = state.shown.as_ref()?;
    let player = shown.player().filter(|_| state.selected().is_none());
    player.and_then(|player| explainer(shown).ahead(player.position, player.facing)).or_else(|| of_target(state, shown))
}

/// The selection, or else the player's floor.
pub fn of_target(state: &State, shown: &CurrentScene) -> Option<Why> {
    match state.selected() {
        // The pool lacks a triangle whose actor has switched its collision off.
        Some(Touch::Moving { triangle, .. }) if shown.moving().pool.corners(triangle).is_none() => None,
        Some(touch) => explainer(shown).triangle(touch),
        None => explainer(shown).underfoot(shown.player()?.floor?, shown.player()?.position),
    }
}
