//! The edits, as functions from a mesh to a mesh.

use super::report::Skipped;
use crate::collision::delta::Delta;
use crate::collision::lint;
use crate::collision::surface::{FIELDS, Field, MATERIAL, MATERIALS};
use crate::collision::{Engine, Flag, Mesh, NoPlane, Plane, Vertex};
use crate::{Result, text};
use glam::DVec3;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    /// Recompute the planes that `check` calls errors.
    FixErrors,
    FixAll,
    Fix(Vec<usize>),
    Normal {
        triangle: usize,
        direction: [f64; 3],
        dist: Option<i16>,
    },
    Surface {
        triangles: Vec<usize>,
        assignments: Vec<Assignment>,
    },
    Flip(Vec<usize>),
    MoveVertex {
        index: usize,
        to: Vertex,
    },
    /// What `mend` has worked out for this very mesh. It may add triangles.
    Mend {
        label: String,
        delta: Box<Delta>,
    },
}

/// One `FIELD=VALUE` of `set --surface`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assignment {
    Field(Field, u32),
    Flag(Flag, bool),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edited {
    pub mesh: Mesh,
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

impl std::str::FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let text = text.to_ascii_lowercase().replace('_', "-");
        let (name, value) = text.split_once('=').ok_or_else(|| format!("`{text}` is not FIELD=VALUE"))?;
        let field = FIELDS.into_iter().find(|field| field.name == name);
        let number = match (value, MATERIALS.iter().position(|material| *material == value)) {
            ("true" | "on" | "yes", _) => Ok(1),
            ("false" | "off" | "no", _) => Ok(0),
            (_, Some(material)) if field == Some(MATERIAL) => Ok(material as u32),
            _ if field == Some(MATERIAL) => text::number::<u32>(value)
                .map_err(|_| format!("there is no material `{value}`; give a number, or {}", MATERIALS.join(", "))),
            _ => text::number::<u32>(value),
        };
        match (field, Flag::ALL.into_iter().find(|flag| flag.name == name)) {
            (Some(field), _) if number.clone()? <= field.most() => Ok(Self::Field(field, number?)),
            (Some(field), _) => Err(format!("{name} goes from 0 to {}", field.most())),
            (_, Some(flag)) if number.clone()? <= 1 => Ok(Self::Flag(flag, number? == 1)),
            (_, Some(_)) => Err(format!("{name} is 0 or 1")),
            (None, None) => {
                let names = FIELDS.iter().map(|field| field.name).chain(Flag::ALL.map(|flag| flag.name));
                Err(format!("there is no field `{name}`, only {}", text::join(names, ", ")))
            }
        }
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Field(field, value) => write!(f, "{}={value}", field.name),
            Self::Flag(flag, on) => write!(f, "{}={}", flag.name, u8::from(on)),
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FixErrors => write!(f, "fix"),
            Self::FixAll => write!(f, "fix --all"),
            Self::Fix(triangles) => write!(f, "fix {}", text::triangles(triangles)),
            Self::Normal { triangle, .. } => write!(f, "set the normal of triangle {triangle}"),
            Self::Surface { triangles, assignments } => {
                write!(f, "set {} on {}", text::join(assignments, " "), text::triangles(triangles))
            }
            Self::Flip(triangles) => write!(f, "flip {}", text::triangles(triangles)),
            Self::MoveVertex { index, to } => write!(f, "move vertex {index} to {}", text::join(to, " ")),
            Self::Mend { label, .. } => f.write_str(label),
        }
    }
}

impl Edit {
    fn named(&self) -> &[usize] {
        match self {
            Self::Fix(triangles) | Self::Flip(triangles) | Self::Surface { triangles, .. } => triangles,
            Self::Normal { triangle, .. } => std::slice::from_ref(triangle),
            Self::FixErrors | Self::FixAll | Self::MoveVertex { .. } | Self::Mend { .. } => &[],
        }
    }

    pub fn apply(&self, mesh: &Mesh, engine: Engine) -> Result<Edited> {
        let count = mesh.triangles.len();
        if let Some(past) = self.named().iter().find(|&&i| i >= count) {
            bail!("there is no triangle {past}; the mesh has {count}, numbered from 0");
        }
        let mut edited = Edited { mesh: mesh.clone(), ..Edited::default() };
        match self {
            Self::FixErrors => {
                edited.recompute((0..count).filter(|&i| lint::is_error(mesh, i, engine)));
            }
            Self::FixAll => edited.recompute(0..count),
            Self::Fix(triangles) => edited.recompute(triangles.iter().copied()),
            Self::Normal { triangle, direction, dist } => edited.set_normal(*triangle, *direction, *dist)?,
            Self::Surface { triangles, assignments } => edited.set_surface(triangles, assignments)?,
            Self::Flip(triangles) => triangles.iter().try_for_each(|&i| edited.flip(i))?,
            Self::MoveVertex { index, to } => edited.move_vertex(*index, *to)?,
            Self::Mend { delta, .. } => delta.apply(&mut edited.mesh)?,
        }
        Ok(edited)
    }
}

impl Edited {
    fn recompute(&mut self, triangles: impl Iterator<Item = usize>) {
        let mut turned = Vec::new();
        for i in triangles {
            match self.mesh.computed_plane(i) {
                Ok(plane) => {
                    let old = std::mem::replace(&mut self.mesh.triangles[i].plane, plane);
                    turned.extend((old.direction().dot(plane.direction()) < 0.0).then_some(i));
                }
                Err(why) => self.skipped.push(Skipped { triangle: i, reason: why.to_string() }),
            }
        }
        if !turned.is_empty() {
            let (n, which) = (text::count(turned.len(), "triangle"), text::triangles(&turned));
            self.notes.push(format!("turned over {n} whose plane faced against the winding: {which}"));
        }
    }

    fn set_normal(&mut self, i: usize, direction: [f64; 3], dist: Option<i16>) -> Result<()> {
        let [a, ..] = self.mesh.corners(i).ok_or_else(|| error!("triangle {i}: {}", NoPlane::BadIndex))?;
        // Any length will do, even one whose square is past a float's range.
        let (direction, from) = (DVec3::from_array(direction), if dist.is_some() { [0; 3] } else { a });
        let plane = Plane::facing(direction / direction.abs().max_element(), from).map_err(|why| match why {
            NoPlane::NoArea => error!("a normal needs a direction: a zero normal makes the game divide by zero"),
            overflow => error!("triangle {i}: {overflow}"),
        })?;
        self.mesh.triangles[i].plane = Plane { dist: dist.unwrap_or(plane.dist), ..plane };
        Ok(())
    }

    fn flip(&mut self, i: usize) -> Result<()> {
        self.mesh.triangles[i].reverse();
        self.mesh.triangles[i].plane =
            self.mesh.computed_plane(i).map_err(|why| error!("triangle {i} cannot be flipped: {why}"))?;
        Ok(())
    }

    fn move_vertex(&mut self, index: usize, to: Vertex) -> Result<()> {
        let mesh = &mut self.mesh;
        let users =
            (0..mesh.triangles.len()).filter(|&i| mesh.triangles[i].indices().iter().any(|&v| usize::from(v) == index));
        let users: Vec<(usize, bool)> = users.map(|i| (i, mesh.computed_plane(i).is_ok())).collect();
        let count = mesh.vertices.len();
        *mesh
            .vertices
            .get_mut(index)
            .ok_or_else(|| error!("there is no vertex {index}; the mesh has {count}, numbered from 0"))? = to;
        mesh.bounds = mesh.bounds.with(to);
        for (i, had_plane) in users {
            match mesh.computed_plane(i) {
                Ok(plane) => mesh.triangles[i].plane = plane,
                Err(why) if had_plane => bail!("vertex {index} cannot go there, because of triangle {i}: {why}"),
                Err(why) => self.skipped.push(Skipped { triangle: i, reason: why.to_string() }),
            }
        }
        Ok(())
    }

    fn set_surface(&mut self, triangles: &[usize], assignments: &[Assignment]) -> Result<()> {
        let mesh = &mut self.mesh;
        let mut by_surface: BTreeMap<u16, Vec<usize>> = BTreeMap::new();
        triangles.iter().for_each(|&i| by_surface.entry(mesh.triangles[i].surface).or_default().push(i));
        for (index, named) in by_surface {
            let Some(old) = mesh.surface(named[0]) else {
                bail!("triangle {}'s surface type {index} is past the table", named[0]);
            };
            let mut new = old;
            for assignment in assignments {
                match *assignment {
                    Assignment::Field(field, value) => field.set(&mut new, value),
                    Assignment::Flag(flag, on) => named.iter().for_each(|&i| flag.set(&mut mesh.triangles[i], on)),
                }
            }
            let others = mesh.triangles.iter().filter(|triangle| triangle.surface == index).count() - named.len();
            if others == 0 || new == old {
                mesh.surfaces[usize::from(index)] = new;
                continue;
            }
            let own = u16::try_from(mesh.surfaces.len()).map_err(|_| error!("the table of surface types is full"))?;
            mesh.surfaces.push(new);
            named.iter().for_each(|&i| mesh.triangles[i].surface = own);
            let others = text::count(others, "other triangle");
            self.notes.push(format!(
                "surface type {index} is shared with {others}, so the change goes in a copy, type {own}"
            ));
        }
        Ok(())
    }
}
