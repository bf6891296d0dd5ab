//! `missing-object`: an actor whose object is not loaded, and a room with more objects than there are slots.

use super::actor_table::ActorTable;
use super::actors::Actor;
use super::contents::SceneHeader;
use super::tables::{add_once, of_header, place_of_room};
use crate::collision::{Engine, Finding, Remedy, Rule};
use crate::text;
use std::collections::BTreeMap;

/// The gameplay keep and Link's own object are loaded for every scene.
const ALWAYS_LOADED: usize = 2;

/// `slots` is how many the hack has, if that is known.
pub(super) fn check(header: &SceneHeader, engine: Engine, slots: Option<usize>, findings: &mut Vec<Finding>) {
    let mut lacking: BTreeMap<(u8, &String), Vec<&Actor>> = BTreeMap::new();
    for actor in header.actors.iter().flatten() {
        let (Some(room), Some(facts)) = (actor.room, &actor.what.facts) else { continue };
        if let Some(object) = facts.objects().find(|object| is_missing(object, header, room, engine)) {
            lacking.entry((room, object)).or_default().push(actor);
        }
    }
    for ((room, object), actors) in lacking {
        add_once(findings, missing(header, room, object, &actors));
    }

    let taken = ALWAYS_LOADED + header.keep.as_ref().map_or(0, Vec::len).min(1);
    let slots = slots.unwrap_or(engine.facts().object_slots).saturating_sub(taken);
    for (&room, objects) in header.objects.iter().filter(|(_, objects)| objects.len() > slots) {
        let effect = format!(
            "Room {room}{} has {} objects, and the game has slots for {slots}. The rest are written over other memory, so \
             their actors do not appear and the game may crash.",
            of_header(header),
            objects.len()
        );
        let remedy = Remedy::advice("Take out the objects that no actor of the room needs, or split the room.");
        add_once(findings, Finding::at(place_of_room(header, Some(room)), Rule::MissingObject, &effect, remedy));
    }
}

fn is_a_keep(object: &str) -> bool {
    object.ends_with("_KEEP")
}

fn is_missing(object: &str, header: &SceneHeader, room: u8, engine: Engine) -> bool {
    let Some(listed) = header.objects.get(&room) else { return false };
    let may_be_loaded_anyway = object.ends_with("GAMEPLAY_KEEP") || object.starts_with("OBJECT_LINK_");
    if may_be_loaded_anyway || (is_a_keep(object) && header.keep.is_none()) {
        return false;
    }
    // A hack's own object may go by its name in one place and by its number in another.
    let (table, is_a_number) = (ActorTable::of(engine.game()), |name: &str| name.starts_with("0x"));
    let may_be_it = |other: &String| is_a_number(other) != is_a_number(object) && !table.has_object(other);
    let mut loaded = listed.iter().chain(header.keep.iter().flatten()).chain(inherited(header, room));
    !loaded.clone().any(|other| other == object) && (table.has_object(object) || !loaded.any(may_be_it))
}

/// A room with no list keeps the objects of the room that he comes from.
fn inherited(header: &SceneHeader, room: u8) -> impl Iterator<Item = &String> + Clone {
    let doors = header.doors.iter().flatten().filter(move |_| header.objects[&room].is_empty());
    let sides = doors.map(|door| [door.room(0), door.room(1)]).filter(move |sides| sides.contains(&Some(room)));
    sides.flatten().filter_map(|other| header.objects.get(&other?)).flatten()
}

fn missing(header: &SceneHeader, room: u8, object: &str, actors: &[&Actor]) -> Finding {
    let (object, first) = (text::one_line(object), actors[0]);
    let others = match actors.len() - 1 {
        0 => String::new(),
        more => format!(" The same goes for {}.", text::count(more, "more actor")),
    };
    let effect = format!(
        "{}{} needs the object {object}, which is not loaded there, so it never appears.{others}",
        first.title(),
        of_header(header)
    );
    let advice = match is_a_keep(&object) {
        true => format!("Make {object} the scene's special object, or use an actor that does without it."),
        false => format!("Add {object} to the objects of room {room}."),
    };
    Finding::at(first.position.map(f32::from), Rule::MissingObject, &effect, Remedy::advice(&advice))
}
