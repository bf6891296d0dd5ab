//! The rules about numbers that index the scene's tables: exits, cameras and surface types.

use super::actors::DoorKind;
use super::contents::{Level, SceneHeader};
use crate::collision::surface::{CAMERA, EXIT, Field};
use crate::collision::{Class, Engine, Finding, Mesh, Remedy, Rule, Severity, WaterBox};
use crate::text;
use std::collections::BTreeMap;

pub fn middle_of(water: &WaterBox) -> [f32; 3] {
    let [x, y, z] = water.corner.map(f32::from);
    [x + f32::from(water.size[0]) / 2.0, y, z + f32::from(water.size[1]) / 2.0]
}

/// The headers in which the player is free to move.
pub fn playable(level: &Level, engine: Engine) -> impl Iterator<Item = &SceneHeader> {
    level.headers.iter().filter(move |header| header.layer < engine.facts().first_cutscene_layer)
}

/// Words that follow a thing's name to say which header has it. The main one needs none.
pub(super) fn of_header(header: &SceneHeader) -> String {
    if header.layer == 0 { String::new() } else { format!(" of alternate header {}", header.layer) }
}

/// Alternate headers mostly repeat the main one, and its faults.
pub(super) fn add_once(findings: &mut Vec<Finding>, new: Finding) {
    let is_the_same =
        |known: &Finding| (known.rule, known.position, &known.remedy) == (new.rule, new.position, &new.remedy);
    if !findings.iter().any(is_the_same) {
        findings.push(new);
    }
}

/// A point that stands for a room, or for the whole scene: a spawn, a door or an actor of it.
pub fn place_of_room(header: &SceneHeader, room: Option<u8>) -> [f32; 3] {
    let spawns = header.placed_spawns().map(|(_, spawn)| (spawn.room, spawn.position));
    let doors = header.doors.iter().flatten().flat_map(|door| [0, 1].map(|side| (door.room(side), door.position)));
    let actors = header.actors.iter().flatten().map(|actor| (actor.room, actor.position));
    let mut places = spawns.chain(doors).chain(actors);
    let place = places.clone().find(|&(its_room, _)| its_room == room).or_else(|| places.next());
    place.map_or([0.0; 3], |(_, position)| position.map(f32::from))
}

/// The triangles of each exit that the game takes in the scene with this id.
pub(super) fn exits_in_use(mesh: &Mesh, engine: Engine, scene: Option<u16>) -> BTreeMap<usize, Vec<usize>> {
    let mut triangles = triangles_by(EXIT, mesh);
    triangles.retain(|&exit, _| engine.facts().takes_exit(scene, exit as u32));
    triangles
}

/// The floors and walls that have each value of a surface field. The game reads no exit or camera from a ceiling.
fn triangles_by(field: Field, mesh: &Mesh) -> BTreeMap<usize, Vec<usize>> {
    let mut triangles: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, triangle) in mesh.triangles.iter().enumerate() {
        if let Some(surface) = mesh.surface(index).filter(|_| triangle.plane.class() != Class::Ceiling) {
            triangles.entry(field.get(surface) as usize).or_default().push(index);
        }
    }
    triangles
}

/// The exits and cameras that a mesh names and that the level lacks. It is all that depends on which mesh is loaded.
pub fn check_tables(mesh: &Mesh, level: &Level, engine: Engine, scene: Option<u16>) -> Vec<Finding> {
    let mut findings = bad_exits(mesh, level, engine, scene);
    for (camera, triangles) in triangles_by(CAMERA, mesh) {
        if let Some((effect, remedy)) = past_camera_table("The surface", camera, level) {
            findings.push(Finding::new(mesh, Rule::BadCamera, Severity::Warning, triangles, &effect, remedy));
        }
    }
    for (index, water) in mesh.water_boxes.iter().enumerate() {
        let fault = past_camera_table(&format!("Water box {index}"), water.camera().into(), level);
        findings.extend(fault.map(|(effect, remedy)| Finding::at(middle_of(water), Rule::BadCamera, &effect, remedy)));
    }
    findings
}

pub(super) fn bad_exits(mesh: &Mesh, level: &Level, engine: Engine, scene: Option<u16>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (exit, triangles) in exits_in_use(mesh, engine, scene) {
        let lacks_it = |header: &&SceneHeader| header.exits.as_ref().is_some_and(|exits| exit > exits.len());
        let Some(header) = playable(level, engine).find(lacks_it) else { continue };
        let listed = header.exits.iter().flatten().filter(|exit| !exit.may_be_padding).count();
        let list = match listed {
            0 => format!("the exit list{} is missing or blank", of_header(header)),
            _ => format!("the exit list{} has {}", of_header(header), text::count(listed, "exit")),
        };
        let effect = format!(
            "The surface has exit {exit}, but {list}. The game crashes when Link touches it, or sends him \
             somewhere at random."
        );
        let remedy = Remedy::advice("Add the exit to the scene, or change the surface's exit.");
        findings.push(Finding::new(mesh, Rule::BadExit, Severity::Error, triangles, &effect, remedy));
    }
    findings
}

/// Such as "2 rooms, numbered from 0".
pub(super) fn numbered(count: usize, noun: &str) -> String {
    if count == 0 { format!("no {noun}s") } else { format!("{}, numbered from 0", text::count(count, noun)) }
}

/// Camera 0 is what everything has that was given none, so a scene with no table may name it.
fn past_camera_table(subject: &str, camera: usize, level: &Level) -> Option<(String, Remedy)> {
    let count = level.cameras.as_ref()?.len();
    if camera == 0 || camera < count {
        return None;
    }
    let table = numbered(count, "camera");
    let effect = format!(
        "{subject} names camera {camera}, but the scene has {table}. The game takes whatever bytes lie there for a \
         camera, so the view may jump or stick."
    );
    Some((effect, Remedy::advice("Add the camera, or name one that exists.")))
}

/// The cameras that spawns and doors name, and the settings of the cameras themselves.
pub(super) fn cameras_of_scene(mesh: &Mesh, level: &Level, engine: Engine) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut report = |subject: String, camera: u8, position: [i16; 3]| {
        let position = position.map(f32::from);
        // Alternate headers mostly repeat the main one's spawns and doors.
        if !findings.iter().any(|finding| finding.position == position) {
            let fault = past_camera_table(&subject, camera.into(), level);
            findings.extend(fault.map(|(effect, remedy)| Finding::at(position, Rule::BadCamera, &effect, remedy)));
        }
    };
    for header in playable(level, engine) {
        for (index, spawn) in header.placed_spawns() {
            if let Some(camera) = spawn.camera {
                report(format!("Spawn {index}{}", of_header(header)), camera, spawn.position);
            }
        }
        // A plane never changes the camera, and a negative number asks for the usual one.
        for (index, door) in header.doors.iter().flatten().enumerate().filter(|(_, door)| door.kind != DoorKind::Plane)
        {
            for camera in door.cameras.into_iter().filter_map(|camera| u8::try_from(camera).ok()) {
                report(format!("Door {index}{}", of_header(header)), camera, door.position);
            }
        }
    }
    findings.extend(bad_settings(mesh, level, engine));
    findings
}

fn bad_settings(mesh: &Mesh, level: &Level, engine: Engine) -> Vec<Finding> {
    let settings = engine.facts().camera_settings;
    let mut findings = Vec::new();
    for (index, camera) in level.cameras.iter().flatten().enumerate() {
        let Some(setting) = camera.setting.filter(|&setting| setting >= settings) else { continue };
        let effect = format!(
            "Camera {index} has setting {setting:#04X}, and those of {} end at {:#04X}. Unless your hack adds it, the \
             game ignores the camera and the view stays as it was.",
            engine.title(),
            settings - 1
        );
        let remedy = Remedy::advice("Choose a setting of this game.");
        let names_it = |&i: &usize| mesh.surface(i).is_some_and(|surface| CAMERA.get(surface) as usize == index);
        let triangles = (0..mesh.triangles.len()).filter(names_it).collect();
        findings.push(Finding::new(mesh, Rule::BadCamera, Severity::Warning, triangles, &effect, remedy));
    }
    findings
}

pub(super) fn bad_surfaces(mesh: &Mesh, level: &Level) -> Vec<Finding> {
    let Some(count) = level.surface_count else { return Vec::new() };
    let mut past: BTreeMap<u16, Vec<usize>> = BTreeMap::new();
    for (index, triangle) in mesh.triangles.iter().enumerate() {
        if usize::from(triangle.surface) >= count {
            past.entry(triangle.surface).or_default().push(index);
        }
    }
    let finding = |(surface, triangles): (u16, Vec<usize>)| {
        let effect = format!(
            "The surface index is {surface}, but the array has {}, numbered from 0. The game takes the bytes after it \
             for a surface, which may be an exit, a void or lava.",
            text::count(count, "surface type")
        );
        let remedy = Remedy::advice("Add the surface type, or correct the index.");
        Finding::new(mesh, Rule::BadSurface, Severity::Warning, triangles, &effect, remedy)
    };
    past.into_iter().map(finding).collect()
}
