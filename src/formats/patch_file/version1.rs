//! Patches of version 1, which give surface types only by number and have no mark at their end. What such a patch
//! means for each triangle is worked out from how the edits that made it number their types.

use super::surfaces;
use crate::Result;
use crate::collision::delta::Delta;
use crate::collision::{Mesh, Surface};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const REMEDY: &str = "Make its edits again, and `export` a new patch";

/// `geometry_is_in` says that the patch changes geometry, and that `mesh` has those changes already.
pub fn apply(changes: &Delta, mesh: &Mesh, geometry_is_in: bool) -> Result<Mesh> {
    let numbered = surfaces::as_numbered(changes, mesh)?;
    let changes_nothing = numbered == *mesh;
    if promises_surfaces(changes, mesh) && !(geometry_is_in && changes_nothing) {
        bail!("the patch is cut short: its counts promise a surface type that it does not give. {REMEDY}");
    }
    if changes_nothing {
        return Ok(numbered);
    }
    match types_added_by_set(changes, mesh) {
        Some(added) => apply_by_triangle(changes, mesh, added, numbered),
        None => refuse_bystanders(changes, mesh, &numbered).map(|()| numbered),
    }
}

fn keeps_counts_of_geometry(changes: &Delta, mesh: &Mesh) -> bool {
    changes.counts.is_none_or(|counts| {
        usize::from(counts.vertices) == mesh.vertices.len() && usize::from(counts.triangles) == mesh.triangles.len()
    })
}

/// Whether the patch changes the number of surface types, but ends before the list of them.
fn promises_surfaces(changes: &Delta, mesh: &Mesh) -> bool {
    let Some(counts) = changes.counts else { return false };
    let changes_table = keeps_counts_of_geometry(changes, mesh) || counts.surfaces as usize > mesh.surfaces.len();
    changes_table && changes.surfaces.is_empty() && changes.water_boxes.is_none()
}

/// The types that the patch moves triangles to.
fn chosen_types(changes: &Delta) -> FxHashSet<usize> {
    changes.triangles.iter().filter_map(|change| change.surface).map(usize::from).collect()
}

/// `set --surface` moves triangles only to types that it adds at the end of the table. These are those types, or
/// `None` if the patch adds none or came from a `load`.
fn types_added_by_set(changes: &Delta, mesh: &Mesh) -> Option<Range<usize>> {
    let chosen = chosen_types(changes);
    let added = *chosen.iter().min()?..changes.counts?.surfaces as usize;
    let are_the_last = chosen.len() == added.len() && chosen.iter().all(|number| added.contains(number));
    let follow_the_old = (1..=mesh.surfaces.len()).contains(&added.start);
    (are_the_last && follow_the_old && keeps_counts_of_geometry(changes, mesh)).then_some(added)
}

/// Gives the `added` types only to the triangles that the patch names, whatever has their numbers here.
fn apply_by_triangle(changes: &Delta, mesh: &Mesh, added: Range<usize>, numbered: Mesh) -> Result<Mesh> {
    let given: FxHashMap<usize, Surface> =
        changes.surfaces.iter().map(|change| (change.index, Surface(change.words))).collect();
    let mut wanted = surfaces::of_each_triangle(mesh);
    for (triangle, surface) in mesh.triangles.iter().zip(&mut wanted) {
        let number = usize::from(triangle.surface);
        if number < added.start {
            *surface = given.get(&number).copied().unwrap_or(*surface);
        }
    }
    for change in &changes.triangles {
        let Some(number) = change.surface.map(usize::from) else { continue };
        wanted[change.index] = match given.get(&number) {
            Some(&surface) => surface,
            // An added type that is all zero was left out.
            None if number >= mesh.surfaces.len() => Surface::default(),
            None => bail!("this patch of version 1 does not say what surface triangle {} gets. {REMEDY}", change.index),
        };
    }
    let mut patched = surfaces::as_numbered(&surfaces::without_types(changes, mesh), mesh)?;
    let model = (mesh.surfaces.len() == added.start).then_some(numbered);
    surfaces::assign(&mut patched, &wanted, model)?;
    Ok(patched)
}

/// Refuses to retype a triangle that the patch does not name, through a type that it drops or gives to others.
fn refuse_bystanders(changes: &Delta, mesh: &Mesh, numbered: &Mesh) -> Result<()> {
    let chosen = chosen_types(changes);
    let named: FxHashSet<usize> = changes.triangles.iter().map(|change| change.index).collect();
    for (i, triangle) in numbered.triangles.iter().enumerate().take(mesh.triangles.len()) {
        let number = usize::from(triangle.surface);
        let is_taken = chosen.contains(&number) || number >= numbered.surfaces.len();
        if is_taken && !named.contains(&i) && numbered.surface(i) != mesh.surface(i) {
            bail!(
                "this patch of version 1 would change the surface of triangle {i}, which it does not name, since both \
                 use type {number}. {REMEDY}"
            );
        }
    }
    Ok(())
}
