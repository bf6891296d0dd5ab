//! The rules about having something to stand on: `no-ground` and `bad-spawn`.

use super::contents::{Level, Spawn};
use super::tables::{of_header, playable};
use crate::collision::lint::Setting;
use crate::collision::queries::{Moving, World};
use crate::collision::surface::Special;
use crate::collision::{Bounds, Class, Engine, Finding, Lists, Mesh, Remedy, Rule, Severity, Vertex};

/// Below this height the player voids out, whatever he stands on.
const VOID_HEIGHT: i16 = -4000;
/// The game asks for his floor from this far above his feet.
const ABOVE: i16 = 50;
/// The floor query accepts no point farther than this from a triangle's box.
const REACH: i32 = 8;

/// `of_triangles` are the findings so far, which may already explain why a floor is missing.
pub(super) fn check(mesh: &Mesh, level: &Level, setting: &Setting, of_triangles: &[Finding]) -> Vec<Finding> {
    let mut is_faulty = vec![false; mesh.triangles.len()];
    let spoils_floor = |finding: &&Finding| finding.severity == Severity::Error || finding.rule == Rule::Flipped;
    for &triangle in of_triangles.iter().filter(spoils_floor).flat_map(|finding| &finding.triangles) {
        is_faulty[triangle] = true;
    }
    if mesh.triangles.iter().any(|triangle| triangle.plane.class() == Class::Floor) {
        let mut findings = bad_spawns(mesh, level, setting, &is_faulty);
        findings.extend(floors_in_the_void(mesh, setting.engine));
        return findings;
    }
    if is_faulty.contains(&true) {
        return Vec::new();
    }
    let effect = "No triangle is a floor, so the player falls as soon as he arrives.";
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
    let effect = format!("The floor lies below y {VOID_HEIGHT}, where the player voids out before he can stand on it.");
    let remedy = Remedy::advice("Move the scene up, or give the floor a void property if it is the bottom of a pit.");
    (!triangles.is_empty()).then(|| Finding::new(mesh, Rule::NoGround, Severity::Warning, triangles, &effect, remedy))
}

/// Whether a triangle's box reaches under a spawn.
fn may_be_under(corners: [Vertex; 3], spawn: &Spawn) -> bool {
    let Bounds { min, max } = Bounds::around(corners);
    let spans = |k: usize| (i32::from(min[k]) - REACH..=i32::from(max[k]) + REACH).contains(&spawn.position[k].into());
    spans(0) && spans(2) && min[1] <= spawn.position[1].saturating_add(ABOVE)
}

fn bad_spawns(mesh: &Mesh, level: &Level, setting: &Setting, is_faulty: &[bool]) -> Vec<Finding> {
    let spawns: Vec<&Spawn> =
        playable(level, setting.engine).flat_map(|header| header.spawns.iter().flatten()).collect();
    if spawns.is_empty() {
        return Vec::new();
    }
    // A lookup of only the triangles under the spawns gives the same answers there, and costs next to nothing.
    let mut near = Mesh { triangles: Vec::new(), ..mesh.clone() };
    let mut faulty = Vec::new();
    for (index, triangle, corners) in mesh.whole() {
        if spawns.iter().any(|spawn| may_be_under(corners, spawn)) {
            near.triangles.push(*triangle);
            faulty.extend(is_faulty[index].then_some(corners));
        }
    }
    let world = World::new(&near, &setting.grid, &Lists::build(&near, &setting.grid, setting.engine), setting.engine);
    let is_explained = |spawn: &Spawn| faulty.iter().any(|&corners| may_be_under(corners, spawn));

    let mut findings: Vec<Finding> = Vec::new();
    for header in playable(level, setting.engine) {
        for (index, spawn) in header.spawns.iter().flatten().enumerate() {
            let position = spawn.position.map(f32::from);
            let is_reported = findings.iter().any(|finding| finding.position == position);
            if is_reported || is_held(&world, spawn) || is_explained(spawn) {
                continue;
            }
            let effect = format!(
                "Spawn {index}{} has neither floor nor water below it, so the player falls out of the world as he \
                 arrives, unless an actor holds him.",
                of_header(header)
            );
            let remedy = Remedy::advice("Move the spawn onto a floor.");
            findings.push(Finding::at(position, Rule::BadSpawn, &effect, remedy));
        }
    }
    findings
}

fn is_held(world: &World, spawn: &Spawn) -> bool {
    let [x, y, z] = spawn.position.map(f32::from);
    let no_actors = Moving::default();
    world.floor([x, y + f32::from(ABOVE), z], &no_actors).is_some()
        || world.water([x, y, z], spawn.room, &no_actors).is_some()
}
