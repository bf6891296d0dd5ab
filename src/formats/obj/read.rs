//! An OBJ's lines as a mesh.

use super::tags::Group;
use super::triangulate::triangulate;
use crate::collision::{Bounds, MAX_TRIANGLES, MAX_VERTICES, Mesh, Surface, Triangle, Vertex, cross};
use crate::error::{Context, Result};
use crate::formats::{FileKind, MeshFile, Place};
use glam::DVec3;
use rustc_hash::FxHashMap;

const MOST_CORNERS: usize = 256;

/// Whether text has a vertex line. C never starts a line that way.
pub fn looks_like(text: &[u8]) -> bool {
    let starts = std::iter::once(0).chain(memchr::memchr2_iter(b'\n', b'\r', text).map(|at| at + 1));
    starts.into_iter().any(|start| {
        let mut rest = text[start..].iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
        matches!((rest.next(), rest.next()), (Some(b'v' | b'V'), Some(b' ' | b'\t')))
            && matches!(rest.find(|byte| !matches!(byte, b' ' | b'\t')), Some(b'0'..=b'9' | b'-' | b'+' | b'.'))
    })
}

struct Face {
    /// Indices into the file's positions.
    corners: [usize; 3],
    /// With its surface and flags, but no vertices or plane yet.
    record: Triangle,
    line: usize,
}

#[derive(Default)]
struct Reader {
    /// Scaled and rounded, but not yet known to fit: only those that collision uses have to.
    positions: Vec<DVec3>,
    group: Group,
    faces: Vec<Face>,
    surfaces: FxHashMap<Surface, u16>,
    polytypes: bool,
    tagged_objects: bool,
}

pub fn read(text: &str, name: &str, scale: f64, _game: crate::collision::Game) -> Result<MeshFile> {
    let mut reader = Reader::default();
    let mut joined = String::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.trim();
        if let Some(part) = line.strip_suffix('\\').filter(|_| !joined.is_empty() || line.starts_with(['f', 'v'])) {
            joined.extend([part, " "]);
            continue;
        }
        let whole =
            if joined.is_empty() { line.into() } else { std::borrow::Cow::from(std::mem::take(&mut joined) + line) };
        reader.line(&whole, number, scale).context(format_args!("{name}:{number}"))?;
    }
    reader.finish(name).context(name)
}

impl Reader {
    fn line(&mut self, line: &str, number: usize, scale: f64) -> Result<()> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut words = rest.split('#').next().unwrap_or_default().split_whitespace();
        match keyword {
            "v" | "V" => {
                let mut coordinate = || {
                    let word = words.next().ok_or_else(|| error!("a vertex needs three numbers"))?;
                    let value = word.parse::<f64>().ok().filter(|value| value.is_finite());
                    value.ok_or_else(|| error!("`{word}` is not a number; decimals take a point"))
                };
                self.positions.push((DVec3::new(coordinate()?, coordinate()?, coordinate()?) * scale).round());
            }
            "g" | "G" => self.group = Group::named(rest),
            "o" | "O" => self.tagged_objects |= rest.contains('#'),
            "f" | "F" if !self.group.no_collision => {
                let corners: Vec<usize> =
                    words.take(MOST_CORNERS + 1).map(|word| self.corner(word)).collect::<Result<_>>()?;
                self.face(&corners, number)?;
            }
            _ if keyword.starts_with(['v', 'f']) && keyword.contains([',', ';']) => {
                bail!("OBJ separates values with spaces, not with commas or semicolons");
            }
            _ => {}
        }
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<usize> {
        let count = self.positions.len() as i64;
        let index: i64 =
            word.split('/').next().unwrap_or(word).parse().map_err(|_| error!("`{word}` is not a vertex index"))?;
        let at = if index < 0 { count + index } else { index - 1 };
        if !(0..count).contains(&at) {
            bail!("the face names vertex {index}, but {count} have been given so far");
        }
        let position = self.positions[at as usize];
        if position.min_element() < -32768.0 || position.max_element() > 32767.0 {
            bail!("vertex {index} comes to {position}, outside -32768..32767; check --scale");
        }
        Ok(at as usize)
    }

    fn vertex(&self, at: usize) -> Vertex {
        self.positions[at].to_array().map(|v| v as i16)
    }

    fn face(&mut self, corners: &[usize], line: usize) -> Result<()> {
        if !(3..=MOST_CORNERS).contains(&corners.len()) {
            bail!("a face needs 3 to {MOST_CORNERS} corners");
        }
        let next = self.surfaces.len() as u16;
        let record = Triangle { surface: *self.surfaces.entry(self.group.surface).or_insert(next), ..self.group.flags };
        self.polytypes |= self.group.polytype;
        for [a, b, c] in triangulate(&corners.iter().map(|&at| self.vertex(at)).collect::<Vec<_>>()) {
            self.faces.push(Face { corners: [corners[a], corners[b], corners[c]], record, line });
            if self.group.two_sided {
                self.faces.push(Face { corners: [corners[a], corners[c], corners[b]], record, line });
            }
        }
        if self.faces.len() > MAX_TRIANGLES {
            bail!("the mesh has more than the {MAX_TRIANGLES} triangles that the game can index; simplify it");
        }
        Ok(())
    }

    fn finish(self, name: &str) -> Result<MeshFile> {
        if self.faces.is_empty() {
            bail!("it has no faces that give collision");
        }
        let mut used: Vec<usize> = self.faces.iter().flat_map(|face| face.corners).collect();
        used.sort_unstable();
        let mut mesh = Mesh::default();
        let mut welded: FxHashMap<Vertex, usize> = FxHashMap::default();
        for vertex in used.into_iter().map(|at| self.vertex(at)) {
            welded.entry(vertex).or_insert_with(|| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() - 1
            });
        }
        if mesh.vertices.len() > MAX_VERTICES {
            mesh.within_limits()?;
        }
        mesh.bounds = Bounds::around(mesh.vertices.iter().copied());
        mesh.surfaces = vec![Surface::default(); self.surfaces.len()];
        self.surfaces.iter().for_each(|(&surface, &index)| mesh.surfaces[usize::from(index)] = surface);
        for &Face { corners, mut record, .. } in &self.faces {
            let corners = corners.map(|at| self.vertex(at));
            record.set_words(corners.map(|corner| welded[&corner] as u16), record.flag_bits());
            // Where `dist` does not fit, the normal is still right, and `check` names the overflow.
            let direction = || crate::Plane::facing(cross(corners), [0; 3]);
            record.plane = crate::Plane::through(corners).or_else(|_| direction()).unwrap_or_default();
            mesh.triangles.push(record);
        }
        let mut file = MeshFile::new(FileKind::Obj, mesh);
        let name: std::sync::Arc<str> = name.into();
        file.places = self.faces.iter().map(|face| Place { file: name.clone(), line: face.line }).collect();
        if self.polytypes {
            let note = "#Polytype names a surface of the SharpOcarina project, which the OBJ does not hold; use #Raw";
            file.notes.push(note.into());
        }
        if self.tagged_objects {
            file.notes.push("tags on `o` lines are ignored, as in SharpOcarina; export with object groups".into());
        }
        Ok(file)
    }
}
