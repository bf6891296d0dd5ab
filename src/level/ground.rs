//! The rules about having something to stand on: `no-ground`, `bad-spawn` and `misplaced-actor`.

use super::actors::offset;
use super::contents::{Level, SceneHeader, Spawn};
use super::floors::{self, ABOVE, Floor, Floors};
use super::placement;
use super::tables::{add_once, of_header, playable};
use crate::collision::lint::Setting;
use crate::collision::queries::Point;
use crate::collision::surface::{EXIT, FLOOR_PROPERTY, Special};
use crate::collision::{Class, Engine, Finding, Mesh, Remedy, Rule, Severity};

/// Below this height the player voids out, whatever he stands on.
const VOID_HEIGHT: i16 = -4000;
/// A spawn that is no deeper than this under a floor was meant to be on it.
const DEEPEST_BURIAL: f32 = 400.0;
/// The start modes in which he stands still or walks in, and the furthest that each takes him.
const WALKS_IN: [(u8, f32); 3] = [(0xD, 0.0), (0xE, 49.0), (0xF, 155.0)];

/// `of_triangles` are the findings so far, which may already explain why a floor is missing.
pub(super) fn check(mesh: &Mesh, level: &Level, setting: &Setting, of_triangles: &[Finding]) -> Vec<Finding> {
    let is_spoilt = floors::spoilt(mesh, of_triangles);
    if mesh.triangles.iter().any(|triangle| triangle.plane.class() == Class::Floor) {
        let mut findings = spawns_and_actors(mesh, level, setting, &is_spoilt);
        findings.extend(floors_in_the_void(mesh, setting.engine));
        return findings;
    }
    if is_spoilt.contains(&true) {
        return Vec::new();
    }
    let effect = "No triangle is a floor, so Link falls as soon as he arrives.";
    let remedy = Remedy::advice(
        "The game's y is up: if the model has z up, export it with y up, and if its faces \
         point down, turn them over.",
    );
    vec![Finding::at(mesh.extent().middle(), Rule::NoGround, effect, remedy)]
}

/// A floor that voids him or is an exit is meant to be fallen onto, at any depth.
fn floors_in_the_void(mesh: &Mesh, engine: Engine) -> Option<Finding> {
    let mut triangles = Vec::new();
    for (index, triangle, corners) in mesh.whole() {
        if triangle.plane.class() == Class::Floor && corners.iter().all(|corner| corner[1] < VOID_HEIGHT) {
            let special = mesh.surface(index).and_then(|surface| Special::of(surface, engine.game()));
            if !matches!(special, Some(Special::Void | Special::Exit)) {
                triangles.push(index);
            }
        }
    }
    let effect = format!("The floor lies below y {VOID_HEIGHT}, where Link voids out before he can stand on it.");
    let remedy = Remedy::advice("Move the scene up, or give the floor a void property if it is the bottom of a pit.");
    (!triangles.is_empty()).then(|| Finding::new(mesh, Rule::NoGround, Severity::Warning, triangles, &effect, remedy))
}

fn spawns_and_actors(mesh: &Mesh, level: &Level, setting: &Setting, is_spoilt: &[bool]) -> Vec<Finding> {
    let mut points = Vec::new();
    for header in playable(level, setting.engine) {
        for (_, spawn) in header.placed_spawns() {
            points.push(spawn.position.map(f32::from));
            points.extend(end_of_arrival(spawn));
        }
        points.extend(placement::points(header));
    }
    if points.is_empty() {
        return Vec::new();
    }
    let (floors, mut findings) = (Floors::at(points, mesh, setting, is_spoilt), Vec::new());
    for header in playable(level, setting.engine) {
        for (index, spawn) in header.placed_spawns() {
            let position = spawn.position.map(f32::from);
            let fault = fault_of(spawn, header, &floors, setting).filter(|_| !floors.is_spoilt_at(position));
            if let Some((fault, advice)) = fault {
                let effect = format!("Spawn {index}{} {fault}.", of_header(header));
                add_once(&mut findings, Finding::at(position, Rule::BadSpawn, &effect, Remedy::advice(&advice)));
            }
        }
        placement::check(header, &floors, &mut findings);
    }
    findings
}

/// Where the game has walked him to when he gets control. `None` if he arrives in another way, such as by a warp.
fn end_of_arrival(spawn: &Spawn) -> Option<Point> {
    let (_, distance) = WALKS_IN.into_iter().find(|&(mode, _)| spawn.start_mode == Some(mode))?;
    Some(offset(spawn.position, spawn.yaw, [0.0, 0.0, distance]))
}

/// What is wrong with a spawn, and the advice.
fn fault_of(spawn: &Spawn, header: &SceneHeader, floors: &Floors, setting: &Setting) -> Option<(String, String)> {
    let (position, facts) = (spawn.position.map(f32::from), setting.engine.facts());
    let Some(floor) = floors.below(position, ABOVE) else {
        let advice = match floors.below(position, DEEPEST_BURIAL) {
            Some(above) => format!("It is {:.0} under the floor; raise it to y {:.0}.", above.y - position[1], above.y),
            None => "Move the spawn onto a floor.".to_owned(),
        };
        let fault = "has neither floor nor water below it, so Link falls out of the world as he arrives, unless \
            an actor holds him";
        return floors.water(position, spawn.room).is_none().then(|| (fault.into(), advice));
    };
    let is_void = |floor: Floor| facts.void_properties.contains(&FLOOR_PROPERTY.get(floor.surface));
    let exit_of = |floor: Floor| Some(EXIT.get(floor.surface)).filter(|&exit| facts.takes_exit(setting.scene, exit));
    let last_floor = floors.below(end_of_arrival(spawn)?, ABOVE)?;
    if placement::may_stand_on_an_actor(header, position) && position[1] - floor.y > ABOVE {
        return None;
    }
    let is_afloat = floors.water(position, spawn.room).is_some_and(|surface| surface > floor.y);
    match exit_of(floor) {
        // A fall onto an exit is a way of passing him on to another scene.
        Some(exit) if exit_of(last_floor) == Some(exit) && position[1] - floor.y < ABOVE => Some((
            format!("leaves Link on exit {exit}, so he is sent away as soon as he has arrived"),
            "Move the spawn off the exit, or make the exit shorter.".into(),
        )),
        None if is_void(floor) && is_void(last_floor) && !is_afloat => Some((
            "is above a void plane, so Link voids out as he arrives, and is put back there again and again".into(),
            "Move the spawn onto an ordinary floor.".into(),
        )),
        _ => None,
    }
}
