//! Giving triangles new surfaces. Triangles share surface types by number, and two scenes with the same geometry
//! may number them differently, so a patch's own numbers are followed only where they harm no other triangle.

use crate::Result;
use crate::collision::delta::{Counts, Delta, TriangleChange};
use crate::collision::{Mesh, Surface};
use rustc_hash::FxHashMap;

/// Each triangle's surface. A type past the table counts as all zero.
pub fn of_each_triangle(mesh: &Mesh) -> Vec<Surface> {
    (0..mesh.triangles.len()).map(|i| mesh.surface(i).unwrap_or_default()).collect()
}

/// `mesh` with the changes made exactly as they are numbered.
pub fn as_numbered(changes: &Delta, mesh: &Mesh) -> Result<Mesh> {
    let mut changed = mesh.clone();
    changes.apply(&mut changed)?;
    Ok(changed)
}

/// The part of `changes` that leaves the surface types of `mesh`, and each triangle's choice of one, as they are.
pub fn without_types(changes: &Delta, mesh: &Mesh) -> Delta {
    let keep_type = |change: &TriangleChange| TriangleChange { surface: None, ..change.clone() };
    Delta {
        counts: changes.counts.map(|counts| Counts { surfaces: mesh.surfaces.len() as u32, ..counts }),
        triangles: changes.triangles.iter().map(keep_type).collect(),
        surfaces: Vec::new(),
        ..changes.clone()
    }
}

/// Gives each triangle of `mesh` its `wanted` surface. If the types of `model` do that, they are copied, so that
/// a patch on its own mesh gives the very bytes that it was made from.
pub fn assign(mesh: &mut Mesh, wanted: &[Surface], model: Option<Mesh>) -> Result<()> {
    if let Some(model) = model.filter(|model| of_each_triangle(model) == wanted) {
        for (triangle, modelled) in mesh.triangles.iter_mut().zip(&model.triangles) {
            triangle.surface = modelled.surface;
        }
        mesh.surfaces = model.surfaces;
        return Ok(());
    }
    change_whole_types(mesh, wanted);
    add_types(mesh, wanted)?;
    match of_each_triangle(mesh).iter().zip(wanted).position(|(found, wanted)| found != wanted) {
        Some(i) => bail!("triangle {i} names a surface type past the table, and would take one of the patch's"),
        None => Ok(()),
    }
}

/// Changes a type in place where all of its triangles want the same surface.
fn change_whole_types(mesh: &mut Mesh, wanted: &[Surface]) {
    let mut agreed: FxHashMap<u16, Option<Surface>> = FxHashMap::default();
    for (triangle, &surface) in mesh.triangles.iter().zip(wanted) {
        let so_far = agreed.entry(triangle.surface).or_insert(Some(surface));
        if *so_far != Some(surface) {
            *so_far = None;
        }
    }
    for (number, stored) in (0..=u16::MAX).zip(&mut mesh.surfaces) {
        if let Some(&Some(surface)) = agreed.get(&number) {
            *stored = surface;
        }
    }
}

/// Moves each triangle that still lacks its surface to a new type. The game rewrites some types in play, so an
/// old one that happens to be equal will not do.
fn add_types(mesh: &mut Mesh, wanted: &[Surface]) -> Result<()> {
    let present = of_each_triangle(mesh);
    let mut added: FxHashMap<Surface, usize> = FxHashMap::default();
    for (i, &surface) in wanted.iter().enumerate() {
        if present[i] == surface {
            continue;
        }
        let number = *added.entry(surface).or_insert_with(|| {
            mesh.surfaces.push(surface);
            mesh.surfaces.len() - 1
        });
        mesh.triangles[i].surface = u16::try_from(number).map_err(|_| error!("the table of surface types is full"))?;
    }
    Ok(())
}
