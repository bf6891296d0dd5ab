//! Vetting a file's mesh before it replaces a scene's.

use super::edit::Edited;
use super::plan::FreshLoad;
use super::report::Skipped;
use super::untagged::keep_surfaces;
use crate::collision::diff::Diff;
use crate::collision::lint::Owner;
use crate::collision::queries::{Moving, World};
use crate::collision::{Class, Engine, Grid, Mesh, NoPlane, Surface, lint};
use crate::game::{AttachedGame, LiveCollision};
use crate::level::{FileKind, Scene};
use crate::{Result, level, text};

/// A bad index, or a wall with no nx and nz, by whose length the game's wall check divides.
pub fn would_crash(mesh: &Mesh, i: usize) -> bool {
    let plane = mesh.triangles[i].plane;
    mesh.corners(i).is_none() || (plane.class() == Class::Wall && plane.normal[0] == 0 && plane.normal[2] == 0)
}

/// `replaced` is whose collision the file's mesh would take the place of.
pub fn refuse_an_actor_for_a_scene(file: &Scene, replaced: Owner) -> Result<()> {
    if file.owner == Owner::Actor && replaced == Owner::Scene {
        bail!(
            "this is an actor's collision, and would replace all of the scene's. Nothing was loaded; if it is meant \
             as the scene's, give --no-actor"
        );
    }
    Ok(())
}

/// The file's mesh made fit for the game, or why it would crash it. `cells` is the grid that it will get.
pub fn vet(file: &Scene, running: &Mesh, engine: Engine, cells: [u32; 3], fix: bool) -> Result<Edited> {
    let mut mesh = file.mesh.clone();
    let (mut skipped, mut notes) = (Vec::new(), file.source.notes.clone());
    notes.extend(keep_surfaces(&mut mesh, &file.source.untagged, running, Owner::Scene));
    let (mut deadly, mut faulty, mut fixed) = (Vec::new(), Vec::new(), Vec::new());
    for i in 0..mesh.triangles.len() {
        let is_error = lint::is_error(&mesh, i, engine);
        match mesh.computed_plane(i) {
            Err(why @ NoPlane::NoArea) if file.source.kind == FileKind::Obj => {
                skipped.push(Skipped { triangle: i, reason: format!("dropped: {why}") })
            }
            _ if !is_error => {}
            Ok(plane) if fix => {
                mesh.triangles[i].plane = plane;
                fixed.push(i);
            }
            Err(why) if fix => skipped.push(Skipped { triangle: i, reason: format!("dropped: {why}") }),
            _ if would_crash(&mesh, i) => deadly.push(i),
            _ => faulty.push(i),
        }
    }
    let refuse = |triangles: &[usize], what: &str, remedy: &str| {
        let place = file
            .source
            .lines
            .get(triangles[0])
            .map_or(String::new(), |place| format!(" ({}:{})", place.file, place.line));
        error!(
            "the mesh would crash the game: {what} in {}{place}. Nothing was loaded; --fix {remedy}",
            text::triangles(triangles)
        )
    };
    if !deadly.is_empty() {
        return Err(refuse(
            &deadly,
            "a bad vertex index, a zero normal, or an upright one too short to count as a floor",
            "recomputes or drops them",
        ));
    }
    let grid = Grid::new(mesh.bounds, cells);
    let strays: Vec<usize> =
        mesh.whole().filter(|(_, _, corners)| !corners.iter().all(|&p| grid.holds(p))).map(|(i, ..)| i).collect();
    if !strays.is_empty() && !fix {
        return Err(refuse(&strays, "a corner outside the lookup grid", "widens the bounds"));
    }
    if !strays.is_empty() {
        let extent = mesh.extent();
        mesh.bounds = mesh.bounds.with(extent.min).with(extent.max);
        notes.push("widened the bounds to hold every corner".into());
    }
    if !fixed.is_empty() {
        notes.push(format!("recomputed the plane of {}", text::triangles(&fixed)));
    }
    if !faulty.is_empty() {
        notes.push(format!("the plane is wrong in {}; --fix recomputes it", text::triangles(&faulty)));
    }
    let is_kept = |i: &usize| skipped.binary_search_by_key(i, |dropped| dropped.triangle).is_err();
    mesh.triangles = (0..mesh.triangles.len()).filter(is_kept).map(|i| mesh.triangles[i]).collect();
    if mesh.triangles.is_empty() {
        bail!("the mesh has no triangles, so Link would fall; nothing was loaded");
    }
    mesh.surfaces.resize(mesh.surfaces_in_use(), Surface::default());
    if file.source.lacks_water {
        mesh.water_boxes.clone_from(&running.water_boxes);
    }
    Ok(Edited { mesh, skipped, notes })
}

/// What the author should know about a mesh before relying on it.
pub fn warnings(game: &AttachedGame, scene: &LiveCollision, loaded: &FreshLoad, diff: &Diff) -> Result<Vec<String>> {
    let FreshLoad { mesh: new, grid, lists } = loaded;
    let mut warnings = Vec::new();

    let budget = game.node_budget(scene, new.triangles.len())?;
    if lists.entries() > budget {
        let needed = lists.entries();
        warnings.push(format!("the mesh needs {needed} lookup nodes, and a real build gives this scene about {budget}: it would crash there"));
    }

    for finding in level::check_tables(new, &game.level(scene), scene.engine(), Some(game.chain.scene_id)) {
        let place =
            if finding.triangles.is_empty() { "a water box".into() } else { text::triangles(&finding.triangles) };
        let rule = finding.rule.name();
        warnings.push(format!("{rule} in {place}, by the running scene's tables: {}", finding.message));
    }

    let [old_size, new_size] = [&scene.mesh, new].map(|mesh| mesh.extent().size());
    let [old_span, new_span] = [old_size, new_size].map(|size| size.into_iter().max().unwrap_or(0).max(1));
    let sizes = format!("it measures {}, and the scene {}", text::join(new_size, " x "), text::join(old_size, " x "));
    if diff.removed.len() * 10 > scene.mesh.triangles.len() * 9 {
        let rescaled = new_span > 3 * old_span || old_span > 3 * new_span;
        let guess = if rescaled { "another scale (see --scale) or another scene" } else { "another scene" };
        warnings.push(format!("the mesh looks like {guess}: hardly a triangle is the same; {sizes}"));
    }

    let (pools, player) = game.actors(scene)?;
    let world = World::new(new, grid, lists, scene.engine());
    let has_floor = |[x, y, z]: [f32; 3], moving: &Moving| world.floor([x, y + 50.0, z], moving).is_some();
    if let Some(player) = player.filter(|player| !has_floor(player.position, &pools.moving)) {
        warnings.push(format!("Link, at {}, is left with no floor; `warp` moves him", text::point(player.position)));
    }
    Ok(warnings)
}
