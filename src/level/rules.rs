//! Every rule of `check`: those of the triangles, and then those of the level. `docs/rules.md` explains the latter.

use super::contents::Level;
use super::{ground, objects, references, tables};
use crate::collision::lint::{self, Owner, Setting};
use crate::collision::{Engine, Finding, Mesh, Remedy, Rule, Severity, Stage};
use crate::text;

/// What the level does not tell raises nothing.
pub fn check(mesh: &Mesh, level: &Level, setting: &Setting) -> Vec<Finding> {
    check_again(mesh, level, setting, lint::check(mesh, setting))
}

/// The same, given earlier `findings` that still hold for the triangles.
pub fn check_again(mesh: &Mesh, level: &Level, setting: &Setting, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|finding| finding.rule.facts().stage == Stage::Mesh);
    match setting.owner {
        Owner::Scene => {
            findings.extend(ground::check(mesh, level, setting, &findings));
            findings.extend(tables::check_tables(mesh, level, setting.engine, setting.scene));
            findings.extend(tables::cameras_of_scene(mesh, level, setting.engine));
            findings.extend(bad_water(mesh, level));
            let mut of_headers = Vec::new();
            for header in tables::playable(level, setting.engine) {
                references::check(mesh, header, setting, &mut of_headers);
                objects::check(header, setting.engine, level.object_slots, &mut of_headers);
            }
            findings.extend(of_headers);
        }
        Owner::Actor => findings.extend(pool_budget(mesh, setting.engine)),
    }
    findings.extend(tables::bad_surfaces(mesh, level));
    findings
}

fn bad_water(mesh: &Mesh, level: &Level) -> Vec<Finding> {
    let rooms = level.headers.iter().filter_map(|header| header.rooms).max();
    let mut findings = Vec::new();
    for (index, water) in mesh.water_boxes.iter().enumerate() {
        let [width, depth] = water.size;
        let (fault, advice) = match (water.room(), rooms) {
            _ if width <= 0 || depth <= 0 => (
                format!("measures {width} by {depth}"),
                "Give it a positive length along both x and z; a mirrored box has a negative one.",
            ),
            (Some(room), Some(rooms)) if usize::from(room) >= rooms => (
                format!("is in room {room}, but the scene has {}, numbered from 0", text::count(rooms, "room")),
                "Give it the room that it lies in, or 63 for every room.",
            ),
            _ => continue,
        };
        let effect = format!("Water box {index} {fault}, so Link never swims in it.");
        findings.push(Finding::at(tables::middle_of(water), Rule::BadWater, &effect, Remedy::advice(advice)));
    }
    findings
}

fn pool_budget(mesh: &Mesh, engine: Engine) -> Option<Finding> {
    let pools = engine.facts().largest_pools();
    let (count, most, what) = if mesh.triangles.len() > pools.triangles {
        (mesh.triangles.len(), pools.triangles, "triangles")
    } else if mesh.vertices.len() > pools.vertices {
        (mesh.vertices.len(), pools.vertices, "vertices")
    } else {
        return None;
    };
    let effect = format!(
        "This actor's collision has {count} {what}, and {} has room for {most} among all the actors of a scene. The \
         game writes past that pool when the actor appears, and may crash.",
        engine.title()
    );
    let remedy = Remedy::advice("Simplify the mesh, or make it part of the scene's.");
    Some(Finding::new(mesh, Rule::PoolBudget, Severity::Error, Vec::new(), &effect, remedy))
}
