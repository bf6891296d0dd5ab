//! `misplaced-actor`: an actor that needs ground and has none, and a door that is off its floor.

use super::actor_facts::ActorKind;
use super::actors::{Actor, Door};
use super::contents::SceneHeader;
use super::floors::{ABOVE, Floors};
use super::tables::{add_once, of_header};
use crate::collision::queries::Point;
use crate::collision::{Finding, Remedy, Rule};
use glam::Vec3;
use std::collections::BTreeMap;

/// An actor that is deeper than this under a floor is on a storey of its own, or outside.
const DEEPEST_BURIAL: f32 = 200.0;
/// An actor that may have a floor of its own may hold another that is this far away.
const SIZE_OF_A_BLOCK: f32 = 150.0;
const SIZE_OF_A_PLATFORM: f32 = 400.0;
/// He opens a door from about this far away, if his feet are within so much of its height.
const AT_A_DOOR: [f32; 2] = [25.0, 45.0];
const DOORSTEP: f32 = 20.0;

/// Those whose floor the rule asks for.
pub(super) fn points(header: &SceneHeader) -> impl Iterator<Item = Point> {
    let actors = header.actors.iter().flatten().filter(|actor| actor.what.needs_ground());
    let doors = header.doors.iter().flatten().filter(|door| door.opens());
    actors.map(|actor| actor.position.map(f32::from)).chain(doors.flat_map(doorsteps))
}

fn doorsteps(door: &Door) -> impl Iterator<Item = Point> {
    (0..2).flat_map(|side| AT_A_DOOR.map(|distance| door.beside(side, distance)))
}

pub(super) fn check(header: &SceneHeader, floors: &Floors, findings: &mut Vec<Finding>) {
    let mut report = |position: Point, effect: String, advice: &str| {
        if !floors.is_spoilt_at(position) && !may_stand_on_an_actor(header, position) {
            add_once(findings, Finding::at(position, Rule::MisplacedActor, &effect, Remedy::advice(advice)));
        }
    };
    let mut by_room: BTreeMap<Option<u8>, Vec<&Actor>> = BTreeMap::new();
    for actor in header.actors.iter().flatten().filter(|actor| actor.what.needs_ground()) {
        by_room.entry(actor.room).or_default().push(actor);
    }
    let has_no_floor = |actor: &&Actor| floors.below(actor.position.map(f32::from), DEEPEST_BURIAL).is_none();
    for (_, actors) in by_room.extract_if(.., |_, actors| actors.len() > 2 && actors.iter().all(has_no_floor)) {
        let (first, more) = (actors[0], actors.len() - 1);
        let effect = format!(
            "{}{} has no floor below it, and nor have the {more} others there that need one.",
            first.title(),
            of_header(header)
        );
        report(first.position.map(f32::from), effect, "Add the room's collision, or move its actors to where that is.");
    }
    for actor in by_room.into_values().flatten() {
        let (position, subject) = (actor.position.map(f32::from), actor.title() + &of_header(header));
        if floors.below(position, ABOVE).is_some() {
            continue;
        }
        match floors.below(position, DEEPEST_BURIAL) {
            Some(floor) => {
                let depth = floor.y - position[1];
                let effect = format!("{subject} is buried {depth:.0} under the floor, so Link never sees it.");
                report(position, effect, &format!("Raise it to y {:.0}.", floor.y));
            }
            None => {
                let effect = format!("{subject} has no floor below it, so it vanishes, falls or is out of reach.");
                report(position, effect, "Move it onto a floor.");
            }
        }
    }
    for (index, door) in header.doors.iter().flatten().enumerate().filter(|(_, door)| door.opens()) {
        let position = door.position.map(f32::from);
        let rises = doorsteps(door).flat_map(|p| [DOORSTEP, DEEPEST_BURIAL].map(|above| floors.below(p, above)));
        let nearest = rises.flatten().map(|floor| position[1] - floor.y).min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let fault = match nearest {
            Some(rise) if rise.abs() < DOORSTEP => continue,
            Some(rise) => format!("is {:.0} {} the floor", rise.abs(), if rise > 0.0 { "above" } else { "below" }),
            None => "has no floor on either side".to_owned(),
        };
        let effect = format!("{}{} {fault}, so Link cannot open it.", door.title(index), of_header(header));
        report(position, effect, "Put it on the floor.");
    }
}

/// Whether an actor that may have a floor of its own is about below a point.
pub(super) fn may_stand_on_an_actor(header: &SceneHeader, position: Point) -> bool {
    header.actors.iter().flatten().any(|platform| {
        let usual_size = match platform.what.kind() {
            ActorKind::Barrier | ActorKind::Target => SIZE_OF_A_BLOCK,
            ActorKind::Lift | ActorKind::Helper | ActorKind::Unknown => SIZE_OF_A_PLATFORM,
            _ => return false,
        };
        let size = platform.what.facts.as_ref().and_then(|facts| facts.reach).map_or(usual_size, f32::from);
        let at = platform.position.map(f32::from);
        let is_itself = at == position && platform.what.needs_ground();
        !is_itself && Vec3::from(at).distance(position.into()) < size
    })
}
