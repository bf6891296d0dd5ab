//! Changing a copy of the mesh, and saying afterwards what has changed. Every triangle and vertex keeps its number.

use crate::collision::lint::is_opposed;
use crate::collision::surface::{CAMERA, FLOOR_PROPERTY, LIGHT_SETTING, MATERIAL, Special, behaviours};
use crate::collision::{Class, Flag, Game, Mesh, Plane, Surface, Triangle, Vertex};
use glam::Vec3;
use std::ops::Range;

/// The floor property that takes him back to where he last came in.
const VOID: u32 = 12;

/// A repair in the making.
pub(super) struct Draft {
    pub mesh: Mesh,
    game: Game,
    /// The spots that it is to close.
    pub meant_for: Vec<Vec3>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NewTriangle {
    pub index: usize,
    pub corners: [Vertex; 3],
    pub surface: Surface,
    pub record: Triangle,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MeshChange {
    pub added: Vec<NewTriangle>,
    pub flipped: Vec<usize>,
    /// Each with where it was and where it is.
    pub moved: Vec<(usize, [Vertex; 2])>,
    /// Triangles that have another plane or other flags, and the same corners.
    pub corrected: Vec<usize>,
}

impl MeshChange {
    pub(super) fn between(old: &Mesh, new: &Mesh) -> Self {
        let added = new.whole().skip_while(|&(index, ..)| index < old.triangles.len());
        let new_triangle = |(index, &record, corners)| NewTriangle {
            index,
            corners,
            surface: new.surface(index).unwrap_or_default(),
            record,
        };
        let vertices = old.vertices.iter().zip(&new.vertices).map(|(&from, &to)| [from, to]).enumerate();
        let changed = (0..old.triangles.len()).filter(|&i| old.triangles[i] != new.triangles[i]);
        let (flipped, mut corrected): (Vec<usize>, Vec<usize>) =
            changed.partition(|&i| old.triangles[i].indices() != new.triangles[i].indices());
        corrected.retain(|&i| old.corners(i) == new.corners(i));
        let moved = vertices.filter(|(_, [from, to])| from != to).collect();
        Self { added: added.map(new_triangle).collect(), flipped, moved, corrected }
    }
}

pub(super) fn point(vertex: Vertex) -> Vec3 {
    vertex.map(f32::from).into()
}

pub(super) fn vertex(p: Vec3) -> Vertex {
    p.round().to_array().map(|value| value as i16)
}

impl Draft {
    pub fn of(mesh: &Mesh, game: Game) -> Self {
        Self { mesh: mesh.clone(), game, meant_for: Vec::new() }
    }

    /// A wall that stops the player and not the camera. It faces the side from which its corners run anticlockwise,
    /// and sounds as the triangle `beside` it. `false` if nothing of it is a wall.
    pub fn add_wall(&mut self, corners: &[Vertex], beside: Option<usize>) -> bool {
        let mut record = Triangle::default();
        Flag::IGNORE_CAMERA.set(&mut record, true);
        self.add_face(corners, Class::Wall, record, self.plain_surface(beside))
    }

    /// It carries on the floor `beside` it.
    pub fn add_floor(&mut self, corners: &[Vertex], beside: usize) -> bool {
        let (record, surface) = (self.mesh.triangles[beside], self.mesh.surface(beside).unwrap_or_default());
        self.add_face(corners, Class::Floor, record, surface)
    }

    pub fn add_void(&mut self, corners: &[Vertex], beside: Option<usize>) -> bool {
        let is_void = |surface: &Surface| {
            Special::of(*surface, self.game) == Some(Special::Void) && FLOOR_PROPERTY.get(*surface) != 0
        };
        let mut in_use = (0..self.mesh.triangles.len()).filter_map(|triangle| self.mesh.surface(triangle));
        let mut own = self.plain_surface(beside);
        FLOOR_PROPERTY.set(&mut own, VOID);
        let surface = in_use.find(is_void).unwrap_or(own);
        self.add_face(corners, Class::Floor, Triangle::default(), surface)
    }

    /// That of a triangle, less all that it does to the player.
    fn plain_surface(&self, triangle: Option<usize>) -> Surface {
        let surface = self.mesh.surface(triangle.unwrap_or(0)).unwrap_or_default();
        if Special::of(surface, self.game).is_none() && behaviours(surface, self.game).is_empty() {
            return surface;
        }
        let mut plain = Surface::default();
        [CAMERA, MATERIAL, LIGHT_SETTING].into_iter().for_each(|field| field.set(&mut plain, field.get(surface)));
        plain
    }

    /// Those triangles of a fan that are of this class, with the flags of `record`.
    fn add_face(&mut self, corners: &[Vertex], class: Class, record: Triangle, surface: Surface) -> bool {
        let count = self.mesh.triangles.len();
        for pair in corners[1..].windows(2) {
            let mut corners = [corners[0], pair[0], pair[1]];
            // Ocarina of Time sorts a level triangle by its first corner.
            let lowest = (0..3).min_by_key(|&k| corners[k][1]).unwrap_or(0);
            corners.rotate_left(lowest);
            let Some(plane) = Plane::through(corners).ok().filter(|plane| plane.class() == class) else { continue };
            add_triangle(&mut self.mesh, Triangle { plane, ..record }, corners, surface);
        }
        self.mesh.triangles.len() > count
    }

    pub fn recompute(&mut self, triangle: usize) {
        if let Ok(plane) = self.mesh.computed_plane(triangle) {
            self.mesh.triangles[triangle].plane = plane;
        }
    }

    /// Where only the stored plane is turned, the winding is right already.
    pub fn turn_over(&mut self, triangle: usize) {
        let Some(corners) = self.mesh.corners(triangle) else { return };
        if !is_opposed(&self.mesh.triangles[triangle].plane, corners) {
            self.mesh.triangles[triangle].reverse();
        }
        self.recompute(triangle);
    }

    /// Every vertex that lies at `from`. `false`, with nothing moved, if a triangle would turn over or lose its area.
    pub fn move_corner(&mut self, from: Vertex, to: Vertex) -> bool {
        let mut planes = Vec::new();
        for (index, triangle, corners) in self.mesh.whole().filter(|(_, _, corners)| corners.contains(&from)) {
            match Plane::through(corners.map(|corner| if corner == from { to } else { corner })) {
                Ok(plane) if plane.direction().dot(triangle.plane.direction()) > 0.8 => planes.push((index, plane)),
                _ => return false,
            }
        }
        self.mesh.vertices.iter_mut().filter(|vertex| **vertex == from).for_each(|vertex| *vertex = to);
        planes.into_iter().for_each(|(index, plane)| self.mesh.triangles[index].plane = plane);
        self.mesh.bounds = self.mesh.bounds.with(to);
        true
    }
}

/// `mended` without some of the triangles that it has added to `old`, and without the vertices that only those had.
pub(super) fn without_added(old: &Mesh, mended: &Mesh, left_out: &Range<usize>) -> Mesh {
    let mut mesh = mended.clone();
    mesh.triangles.truncate(old.triangles.len());
    mesh.vertices.truncate(old.vertices.len());
    mesh.surfaces.truncate(old.surfaces.len());
    for (index, &triangle, corners) in
        mended.whole().filter(|(index, ..)| *index >= old.triangles.len() && !left_out.contains(index))
    {
        add_triangle(&mut mesh, triangle, corners, mended.surface(index).unwrap_or_default());
    }
    let changed = mesh.vertices.iter().enumerate().filter(|&(index, vertex)| old.vertices.get(index) != Some(vertex));
    mesh.bounds = changed.fold(old.bounds, |bounds, (_, &vertex)| bounds.with(vertex));
    mesh
}

fn add_triangle(mesh: &mut Mesh, record: Triangle, corners: [Vertex; 3], surface: Surface) {
    let mut triangle = Triangle { surface: number_of(&mut mesh.surfaces, surface), ..record };
    triangle.set_words(corners.map(|corner| number_of(&mut mesh.vertices, corner)), record.flag_bits());
    mesh.bounds = corners.into_iter().fold(mesh.bounds, |bounds, corner| bounds.with(corner));
    mesh.triangles.push(triangle);
}

/// It is added if the list lacks it. Whoever takes the mesh checks that its lists are not too long.
fn number_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> u16 {
    let known = list.iter().position(|known| *known == item);
    known.unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    }) as u16
}
