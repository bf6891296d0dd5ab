//! `bad-reference`: an index or a count that is past its list.

use super::contents::{Destination, Overrun, SceneHeader};
use super::tables::{add_once, exits_in_use, numbered, of_header, place_of_room};
use crate::collision::lint::Setting;
use crate::collision::queries::Point;
use crate::collision::{Finding, Mesh, Remedy, Rule, Severity};
use crate::text;

pub(super) fn check(mesh: &Mesh, header: &SceneHeader, setting: &Setting, findings: &mut Vec<Finding>) {
    let mut report = |position: Point, effect: String, advice: &str| {
        let finding = Finding::at(position, Rule::BadReference, &effect, Remedy::advice(advice));
        add_once(findings, Finding { severity: Severity::Error, ..finding });
    };
    spawns(header, &mut report);
    doors(header, &mut report);
    paths(header, &mut report);
    for &Overrun { entry, room, count, length } in &header.overruns {
        let owner = room.map_or("The scene".into(), |room| format!("Room {room}")) + &of_header(header);
        let effect = format!(
            "{owner} counts {}, but its list has {length}. The game takes the bytes after it for more, and may crash.",
            text::count(count, entry)
        );
        report(place_of_room(header, room), effect, &format!("Make the count {length}."));
    }
    entrances(mesh, header, setting).into_iter().for_each(|finding| add_once(findings, finding));
}

/// Words for a room that the scene lacks.
fn past_the_rooms(header: &SceneHeader, room: Option<u8>) -> Option<String> {
    let (room, rooms) = room.zip(header.rooms).filter(|&(room, rooms)| usize::from(room) >= rooms)?;
    Some(format!("names room {room}, but the scene has {}", numbered(rooms, "room")))
}

fn spawns(header: &SceneHeader, report: &mut impl FnMut(Point, String, &str)) {
    let mut has_named_a_cutscene = false;
    for (index, spawn) in header.spawns.iter().flatten().enumerate() {
        let (subject, position) = (format!("Spawn {index}{}", of_header(header)), spawn.position.map(f32::from));
        if let Some(entry) = spawn.missing_entry {
            let effect = format!(
                "{subject} names player entry {entry}, which is past the list. The game takes other bytes for Link, and \
                 crashes or puts him anywhere."
            );
            report(place_of_room(header, spawn.room), effect, "Add the entry, or name one that exists.");
        } else if let Some(fault) = past_the_rooms(header, spawn.room) {
            let effect = format!("{subject} {fault}. The game crashes as Link arrives.");
            report(position, effect, "Give it the room that it lies in.");
        } else if let Some((cutscene, count)) = spawn.cutscene.zip(header.cutscenes)
            && usize::from(cutscene) >= count
            && !std::mem::replace(&mut has_named_a_cutscene, true)
        {
            let effect = format!(
                "{subject} names cutscene {cutscene} for Link, but the scene has {}. The game follows other bytes as he \
                 arrives, and may hang or crash.",
                numbered(count, "actor cutscene")
            );
            report(position, effect, "Add the scene's actor cutscenes, or give the spawn cutscene 0x7F for none.");
        }
    }
}

fn doors(header: &SceneHeader, report: &mut impl FnMut(Point, String, &str)) {
    for (index, door) in header.doors.iter().flatten().enumerate() {
        if let Some(fault) = (0..2).find_map(|side| past_the_rooms(header, door.room(side))) {
            let effect =
                format!("{}{} {fault}. The game crashes when it loads that.", door.title(index), of_header(header));
            report(door.position.map(f32::from), effect, "Give it the rooms on its two sides, or 255 for none.");
        }
    }
}

fn paths(header: &SceneHeader, report: &mut impl FnMut(Point, String, &str)) {
    let Some(paths) = &header.paths else { return };
    for actor in header.actors.iter().flatten() {
        if let Some(path) = actor.what.path().filter(|&path| path >= paths.len()) {
            let effect = format!(
                "{}{} follows path {path}, but the scene has {}. The game may crash when the room loads.",
                actor.title(),
                of_header(header),
                numbered(paths.len(), "path")
            );
            report(actor.position.map(f32::from), effect, "Add the path, or correct the actor's parameters.");
        }
    }
}

fn entrances(mesh: &Mesh, header: &SceneHeader, setting: &Setting) -> Vec<Finding> {
    let lacks_its_spawn = |to: &&Destination| to.spawns.is_some_and(|spawns| to.spawn >= spawns);
    let exits = header.exits.as_deref().unwrap_or_default();
    if !exits.iter().any(|exit| exit.leads_to.as_ref().filter(lacks_its_spawn).is_some()) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for (exit, triangles) in exits_in_use(mesh, setting.engine, setting.scene) {
        let Some(to) = exits.get(exit - 1).and_then(|exit| exit.leads_to.as_ref()).filter(lacks_its_spawn) else {
            continue;
        };
        let effect = format!(
            "Exit {exit}{} leads to spawn {} of {}, which has {}. The game crashes there, or puts Link anywhere.",
            of_header(header),
            to.spawn,
            text::one_line(&to.scene),
            numbered(to.spawns.unwrap_or_default(), "spawn")
        );
        let remedy = Remedy::advice("Add the spawn to that scene, or give the exit another entrance.");
        findings.push(Finding::new(mesh, Rule::BadReference, Severity::Error, triangles, &effect, remedy));
    }
    findings
}
