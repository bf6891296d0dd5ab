//! An edit that is shown, and can be adjusted by keys, before it is written.

use super::keys;
use super::shown::Shown;
use crate::Result;
use crate::collision::delta::changed_triangles;
use crate::collision::surface::FIELDS;
use crate::collision::{Flag, Mesh};
use crate::patch::{Assignment, Edit, Edited};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use glam::{DQuat, DVec3};

pub struct Draft {
    pub edit: Edit,
    pub outcome: Result<Edited>,
    pub changed: Vec<usize>,
    /// The triangle that it started from.
    pub triangle: usize,
    /// The corner that is nudged, or the row of the surface editor.
    pub cursor: usize,
}

/// The rows of the surface editor: the flags, then the fields, with their values on a triangle.
pub fn surface_rows(mesh: &Mesh, i: usize) -> Vec<Assignment> {
    let triangle = &mesh.triangles[i];
    let surface = mesh.surface(i).unwrap_or_default();
    let flags = Flag::ALL.map(|flag| Assignment::Flag(flag, flag.on(triangle)));
    flags.into_iter().chain(FIELDS.map(|field| Assignment::Field(field, field.get(surface)))).collect()
}

impl Draft {
    pub fn new(shown: &Shown, edit: Edit, triangle: usize, cursor: usize) -> Self {
        let mesh = shown.mesh();
        let outcome = edit.apply(mesh, shown.engine());
        let changed = outcome.as_ref().map_or(Vec::new(), |edited| changed_triangles(mesh, &edited.mesh));
        Self { edit, outcome, changed, triangle, cursor }
    }

    pub fn tilt(shown: &Shown, triangle: usize) -> Self {
        let mesh = shown.mesh();
        let computed = || mesh.computed_plane(triangle).ok()?.direction().try_normalize();
        let direction =
            mesh.triangles[triangle].plane.direction().try_normalize().or_else(computed).unwrap_or(DVec3::Y).to_array();
        Self::new(shown, Edit::Normal { triangle, direction, dist: None }, triangle, 0)
    }

    pub fn nudge(shown: &Shown, triangle: usize, corner: usize) -> Self {
        let mesh = shown.mesh();
        let index = usize::from(mesh.triangles[triangle].indices()[corner]);
        Self::new(
            shown,
            Edit::MoveVertex { index, to: mesh.vertices.get(index).copied().unwrap_or_default() },
            triangle,
            corner,
        )
    }

    /// The keys that adjust this kind of draft.
    pub fn hint(&self) -> &'static str {
        match self.edit {
            Edit::Normal { .. } => "arrows tilt 1° (Shift 10°)",
            Edit::MoveVertex { .. } => "arrows x z, PgUp PgDn y (Shift 10), Tab corner",
            Edit::Surface { .. } => "↑↓ field, ←→ value",
            _ => "",
        }
    }

    pub fn adjusted(&self, shown: &Shown, key: KeyEvent) -> Option<Self> {
        let step = if key.modifiers.contains(KeyModifiers::SHIFT) { 10 } else { 1 };
        let code = if let KeyCode::Char(c) = key.code { KeyCode::Char(c.to_ascii_lowercase()) } else { key.code };
        let arrow = keys::direction(code);
        let mut edit = self.edit.clone();
        let mut cursor = self.cursor;
        match (&mut edit, code) {
            (Edit::MoveVertex { .. }, KeyCode::Tab) => {
                return Some(Self::nudge(shown, self.triangle, (cursor + 1) % 3));
            }
            (Edit::MoveVertex { to, .. }, KeyCode::PageUp) => to[1] = to[1].saturating_add(step),
            (Edit::MoveVertex { to, .. }, KeyCode::PageDown) => to[1] = to[1].saturating_sub(step),
            (Edit::MoveVertex { to, .. }, _) => {
                let (right, down) = arrow?;
                to[0] = to[0].saturating_add(right as i16 * step);
                to[2] = to[2].saturating_add(down as i16 * step);
            }
            (Edit::Normal { direction, .. }, _) => {
                let (right, down) = arrow?;
                let normal = DVec3::from_array(*direction).try_normalize()?;
                // A floor leans the way that the arrow points on the map; a wall turns, or leans back and forth.
                let axis = match (normal.y.abs() > 0.5, right) {
                    (true, _) => DVec3::new(down.into(), 0.0, (-right).into()) * normal.y.signum(),
                    (false, 0) => DVec3::Y.cross(normal).normalize() * f64::from(down),
                    (false, _) => DVec3::Y * f64::from(right),
                };
                *direction = (DQuat::from_axis_angle(axis, f64::from(step).to_radians()) * normal).to_array();
            }
            (Edit::Surface { assignments, .. }, _) => {
                let (right, down) = if code == KeyCode::Char(' ') { (1, 0) } else { arrow? };
                let original = surface_rows(shown.mesh(), self.triangle);
                let mut rows =
                    surface_rows(self.outcome.as_ref().map_or(shown.mesh(), |edited| &edited.mesh), self.triangle);
                cursor = (cursor as i32 + down).rem_euclid(rows.len() as i32) as usize;
                match &mut rows[cursor] {
                    Assignment::Flag(_, on) => *on ^= right != 0,
                    Assignment::Field(field, value) => *value = value.wrapping_add_signed(right) & field.most(),
                }
                rows.retain(|row| !original.contains(row));
                *assignments = rows;
            }
            _ => return None,
        }
        Some(Self::new(shown, edit, self.triangle, cursor))
    }
}
